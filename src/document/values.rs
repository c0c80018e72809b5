//! The values of fields, each checked as it is read.

use std::{borrow::Cow, fmt};

use glam::{DQuat, DVec2, Vec2, Vec3, Vec4};
use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, SeqAccess, Visitor},
};

use super::syntax_error::HINT;
use crate::{
    art::Param,
    base::{Color, Rect},
    scene::{Gradient, HorizontalMark, Layout, LayoutIn, Margin, Marks, VerticalMark},
};

/// Declares a value that is read as `$raw` and then checked.
macro_rules! checked {
    ($($(#[$meta:meta])* $name:ident($type:ty) from $raw:ty, |$value:pat_param| $check:expr;)*) => {$(
        $(#[$meta])*
        pub(super) struct $name(pub $type);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let $value = <$raw>::deserialize(deserializer)?;
                let checked: Result<$type, String> = $check;
                checked.map(Self).map_err(de::Error::custom)
            }
        }
    )*};
}

checked! {
    #[derive(Clone, Copy, Default)]
    Number(f64) from f64, |number| finite(number);
    Positive(f64) from Number, |Number(number)| require(number > 0.0, number, "this must be above 0", None);
    Seconds(f64) from Number, |Number(seconds)| require(seconds >= 0.0, seconds, "a duration cannot be negative", None);
    Opacity(f32) from Number, |Number(opacity)| {
        let hint = "0 is invisible and 1 is solid; divide a value on the scale of 255 or 100 by that";
        require((0.0..=1.0).contains(&opacity), opacity as f32, "an opacity lies between 0 and 1", Some(hint))
    };
    #[derive(Clone, Copy, Default)]
    Pair(DVec2) from (Number, Number), |(x, y)| Ok(DVec2::new(x.0, y.0));
    Size(DVec2) from Pair, |Pair(size)| {
        require(size.min_element() >= 0.0, size, "a size cannot be negative", Some("flip a node with `scale: (-1, 1)`"))
    };
    DesignSize(DVec2) from Pair, |Pair(size)| {
        let fits = size.min_element() >= 0.001 && size.max_element() <= 1e9;
        require(fits, size, "a design size must be from 0.001 to 1000000000 on each side", None)
    };
    Quaternion(DQuat) from [Number; 4], |parts| {
        let quat = DQuat::from_array(parts.map(|part| part.0));
        require(quat.length() > 0.0, quat, "a quaternion of length 0 is no rotation", None)
    };
    Hex(Color) from String, |text| color(&text);
    MarkList(Marks) from Vec<Mark>, |marks| combine(&marks);
    CameraValue((DVec2, Rect, bool)) from CameraFields, |camera| camera.check();
}

fn finite(number: f64) -> Result<f64, String> {
    // The GPU works in `f32`, in which a larger number is infinite.
    require((number as f32).is_finite(), number, "this number is not finite", Some("use one between -3e38 and 3e38"))
}

fn color(text: &str) -> Result<Color, String> {
    text.parse().map_err(|error| format!("{error}{HINT}write `\"#rrggbb\"`, or `\"#rrggbbaa\"` with alpha"))
}

pub(super) fn require<T>(holds: bool, value: T, message: &str, hint: Option<&str>) -> Result<T, String> {
    match hint {
        _ if holds => Ok(value),
        Some(hint) => Err(format!("{message}{HINT}{hint}")),
        None => Err(message.to_owned()),
    }
}

/// A string that stays a slice of the text unless it has escapes.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Str<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// A number for both axes, or one for each.
pub(super) struct Factor(pub DVec2);

impl<'de> Deserialize<'de> for Factor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match deserializer.deserialize_any(Numbers)? {
            Loose::One(both) => Ok(Self(DVec2::splat(both))),
            Loose::Several(numbers) if numbers.len() == 2 => Ok(Self(DVec2::from_slice(&numbers))),
            _ => Err(de::Error::invalid_type(de::Unexpected::Other("something else"), &"a number or two")),
        }
    }
}

/// A shader's parameters, in file order.
pub(super) struct Params(pub Vec<(String, Param)>);

struct ParamValue(Param);

impl<'de> Deserialize<'de> for ParamValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match deserializer.deserialize_any(Numbers)? {
            Loose::One(number) => Param::Number(number as f32),
            Loose::Text(text) => Param::Vec4(color(&text).map_err(de::Error::custom)?.to_vec4()),
            Loose::Several(numbers) => match *numbers.iter().map(|&number| number as f32).collect::<Vec<_>>() {
                [x, y] => Param::Vec2(Vec2::new(x, y)),
                [x, y, z] => Param::Vec3(Vec3::new(x, y, z)),
                [x, y, z, w] => Param::Vec4(Vec4::new(x, y, z, w)),
                _ => return Err(de::Error::custom("a parameter is a number, two to four of them, or a colour")),
            },
        }))
    }
}

impl<'de> Deserialize<'de> for Params {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Entries;
        impl<'de> Visitor<'de> for Entries {
            type Value = Params;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("named values")
            }

            fn visit_unit<E>(self) -> Result<Params, E> {
                Ok(Params(Vec::new()))
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Params, A::Error> {
                let mut params = Vec::new();
                while let Some((Str(name), ParamValue(value))) = map.next_entry()? {
                    params.push((name.into_owned(), value));
                }
                Ok(Params(params))
            }
        }
        deserializer.deserialize_any(Entries)
    }
}

/// A value whose shape the field does not fix.
enum Loose {
    One(f64),
    Several(Vec<f64>),
    Text(String),
}

struct Numbers;

impl<'de> Visitor<'de> for Numbers {
    type Value = Loose;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("numbers")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Loose, E> {
        finite(number).map(Loose::One).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Loose, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Loose, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E>(self, text: &str) -> Result<Loose, E> {
        Ok(Loose::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Loose, A::Error> {
        let numbers = std::iter::from_fn(|| seq.next_element().transpose());
        numbers.map(|number| number.map(|Number(number)| number)).collect::<Result<_, _>>().map(Loose::Several)
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) enum Mark {
    Top,
    Bottom,
    VerticalCenter,
    Left,
    Right,
    HorizontalCenter,
}

fn combine(list: &[Mark]) -> Result<Marks, String> {
    let mut marks = Marks::default();
    for mark in list {
        let (axis, is_taken) = match mark {
            Mark::Top => ("vertical", marks.vertical.replace(VerticalMark::Top).is_some()),
            Mark::Bottom => ("vertical", marks.vertical.replace(VerticalMark::Bottom).is_some()),
            Mark::VerticalCenter => ("vertical", marks.vertical.replace(VerticalMark::Center).is_some()),
            Mark::Left => ("horizontal", marks.horizontal.replace(HorizontalMark::Left).is_some()),
            Mark::Right => ("horizontal", marks.horizontal.replace(HorizontalMark::Right).is_some()),
            Mark::HorizontalCenter => ("horizontal", marks.horizontal.replace(HorizontalMark::Center).is_some()),
        };
        if is_taken {
            return Err(format!("`{mark:?}` is a second mark on the {axis} axis{HINT}keep one mark for each axis"));
        }
    }
    Ok(marks)
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Camera")]
pub(super) struct CameraFields {
    start: Option<Pair>,
    min: Option<(Option<Number>, Option<Number>)>,
    max: Option<(Option<Number>, Option<Number>)>,
    edges: Option<bool>,
}

impl CameraFields {
    fn check(self) -> Result<(DVec2, Rect, bool), String> {
        let corner = |bound: Option<(Option<Number>, Option<Number>)>, open: f64| {
            DVec2::from(<[_; 2]>::from(bound.unwrap_or_default()).map(|side| side.map_or(open, |Number(side)| side)))
        };
        let bounds = Rect { min: corner(self.min, f64::NEG_INFINITY), max: corner(self.max, f64::INFINITY) };
        let camera = (self.start.unwrap_or_default().0, bounds, self.edges.unwrap_or(false));
        require(bounds.min.cmple(bounds.max).all(), camera, "the camera's `min` is above its `max`", Some("swap them"))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Margin")]
pub(super) struct MarginFields {
    top: Number,
    bottom: Number,
    left: Number,
    right: Number,
}

impl From<MarginFields> for Margin {
    fn from(MarginFields { top, bottom, left, right }: MarginFields) -> Self {
        Self { top: top.0, bottom: bottom.0, left: left.0, right: right.0 }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Layout")]
pub(super) struct LayoutFields {
    #[serde(default)]
    point: Pair,
    target: String,
    #[serde(default)]
    target_point: Pair,
    #[serde(default)]
    offset: Pair,
}

impl From<LayoutFields> for Layout {
    fn from(LayoutFields { point, target, target_point, offset }: LayoutFields) -> Self {
        Self { point: point.0, target, target_point: target_point.0, offset: offset.0 }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "LayoutIn")]
pub(super) struct LayoutInFields {
    point: Pair,
    parent_point: Pair,
    offset: Pair,
}

impl From<LayoutInFields> for LayoutIn {
    fn from(LayoutInFields { point, parent_point, offset }: LayoutInFields) -> Self {
        Self { point: point.0, parent_point: parent_point.0, offset: offset.0 }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Gradient")]
pub(super) struct GradientFields {
    top: Hex,
    bottom: Hex,
}

impl From<GradientFields> for Gradient {
    fn from(GradientFields { top, bottom }: GradientFields) -> Self {
        Self { top: top.0, bottom: bottom.0 }
    }
}
