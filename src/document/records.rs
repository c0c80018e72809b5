//! The types of fields that hold named values. One that is at its default is not printed.

use std::{cmp::Ordering, fmt};

use glam::{DVec2, Vec2, Vec3, Vec4};
use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, Visitor},
};

use super::{
    field_types::{FieldType, Hex, Invalid, Number, Pair, Str, Untyped, color, field_types, finite, require},
    form::Form,
    print::literals::{Record, exact, identifier, list, quoted, tidy, tuple, widen},
    shot::{self, KeyRecord},
};
use crate::{
    art::Param,
    base::{Color, Rect},
    scene::{Gradient, Layout, LayoutIn, Margin, Settings, ShotKey},
};

pub(super) const RECORD: &str = "named values in parentheses";

field_types! {
    struct GradientRecord(Gradient) from GradientFields, takes RECORD;
    read |GradientFields { top, bottom }| Ok(Gradient { top: top.0, bottom: bottom.0 });
    print |Gradient { top, bottom }| Record::default().add("top", Hex::print(top)).add("bottom", Hex::print(bottom)).text();

    struct MarginRecord(Margin) from MarginFields, takes RECORD;
    read |MarginFields { top, bottom, left, right }| Ok(Margin { top: top.0, bottom: bottom.0, left: left.0, right: right.0 });
    print |&Margin { top, bottom, left, right }| {
        Record::default().number("top", top).number("bottom", bottom).number("left", left).number("right", right).text()
    };
    check |margin| finite(&[margin.top, margin.bottom, margin.left, margin.right]);

    struct LayoutRecord(Layout) from LayoutFields, takes RECORD;
    read |LayoutFields { point, target, target_point, offset }| {
        Ok(Layout { point: point.0, target, target_point: target_point.0, offset: offset.0 })
    };
    print |layout| {
        let record = Record::default().pair("point", layout.point).add("target", quoted(&layout.target));
        record.pair("target_point", layout.target_point).pair("offset", layout.offset).text()
    };
    check |layout| [layout.point, layout.target_point, layout.offset].iter().try_for_each(Pair::check);

    struct LayoutInRecord(LayoutIn) from LayoutInFields, takes RECORD;
    read |LayoutInFields { point, parent_point, offset }| {
        Ok(LayoutIn { point: point.0, parent_point: parent_point.0, offset: offset.0 })
    };
    print |&LayoutIn { point, parent_point, offset }| {
        Record::default().pair("point", point).pair("parent_point", parent_point).pair("offset", offset).text()
    };
    check |layout| [layout.point, layout.parent_point, layout.offset].iter().try_for_each(Pair::check);

    struct CameraRecord(Camera) from CameraFields, takes RECORD;
    read |fields| Ok(fields.into());
    print Camera::print;
    check Camera::check;
    tidy |camera| {
        let bounds = Rect { min: camera.bounds.min.map(tidy), max: camera.bounds.max.map(tidy) };
        Camera { start: camera.start.map(tidy), bounds, ..camera.clone() }
    };

    /// A shader's parameters, in file order.
    struct ParamsRecord(Vec<(String, Param)>) from ParamsFields, takes RECORD;
    read |ParamsFields(params)| Ok(params);
    print |params| {
        let add = |record: Record, (name, value): &(String, Param)| record.add(&identifier(name), print_param(*value));
        params.iter().fold(Record::default(), add).text()
    };
    check |params| params.iter().try_for_each(|&(_, value)| finite(&numbers(value)));
}

/// How to spell out the default of a record's value, which printing leaves out. `printed` is another value of it.
pub(super) fn default_part(name: &str, printed: &str) -> &'static str {
    match (name, printed) {
        ("min" | "max", _) => "None",
        ("from", _) => "(0, 1)",
        ("colors" | "uv" | "shot", _) => "[]",
        ("saturation" | "brightness" | "contrast", _) => "1",
        (_, "true") => "false",
        _ if printed.starts_with('(') => "(0, 0)",
        _ => "0",
    }
}

/// The part of the [`Settings`] that the field `camera` holds.
#[derive(Clone, PartialEq)]
pub(super) struct Camera {
    start: DVec2,
    bounds: Rect,
    holds_edges: bool,
    anchor: DVec2,
    shot: Vec<ShotKey>,
}

impl Camera {
    pub fn of(settings: &Settings) -> Self {
        Self {
            start: settings.camera_start,
            bounds: settings.camera_bounds,
            holds_edges: settings.camera_holds_edges,
            anchor: settings.camera_anchor,
            shot: settings.shot.clone(),
        }
    }

    pub fn put(self, settings: &mut Settings) {
        settings.camera_start = self.start;
        settings.camera_bounds = self.bounds;
        settings.camera_holds_edges = self.holds_edges;
        settings.camera_anchor = self.anchor;
        settings.shot = self.shot;
    }

    pub fn go_through(&mut self, form: &mut Form) {
        let room = self.bounds.size();
        let before = room.x.total_cmp(&room.y);
        let mut direction = before;
        let directions = [(Ordering::Greater, "Across"), (Ordering::Less, "Up"), (Ordering::Equal, "Free")];
        form.choice("Direction", &mut direction, &directions);
        form.explain("The way that the camera mainly travels. Choosing one sets the limits below.");
        if direction != before {
            let open = Rect::EVERYTHING.span(0);
            self.bounds = match direction {
                Ordering::Greater => Rect::from_spans(0, open, [self.start.y; 2]),
                Ordering::Less => Rect::from_spans(1, open, [self.start.x; 2]),
                Ordering::Equal => Rect::EVERYTHING,
            };
        }
        form.numbers("Starts at", self.start.as_mut());
        form.explain("Where the camera is when the scene opens.");
        form.bounds(&mut self.bounds);
        form.switch("Limits are the level's size", &mut self.holds_edges);
        form.explain("On, the whole view stays within the limits. Off, they hold only its lower left corner.");
        form.numbers("Stays put", self.anchor.as_mut());
        form.explain("The point of the view that shows the same place on a screen of any shape. 0.5 is the middle.");
    }

    fn print(&self) -> String {
        let mut record = with_bounds(Record::default().pair("start", self.start), self.bounds);
        if self.holds_edges {
            record = record.add("edges", "true");
        }
        let shot = (!self.shot.is_empty()).then(|| list(self.shot.iter().map(KeyRecord::print)));
        record.pair("anchor", self.anchor).optional("shot", shot).text()
    }

    fn check(&self) -> Result<(), Invalid> {
        let Rect { min, max } = self.bounds;
        check_bounds(self.bounds)?;
        shot::check(&self.shot)?;
        [self.start, self.anchor].iter().try_for_each(Pair::check)?;
        require(min.cmple(max).all(), "the camera's `min` is above its `max`", Some("swap them"))
    }
}

/// A side that is `None` is open.
pub(super) type Corner = (Option<Number>, Option<Number>);

pub(super) fn bounds_of(min: Option<Corner>, max: Option<Corner>) -> Rect {
    let corner = |corner: Option<Corner>, open: f64| {
        let (x, y) = corner.unwrap_or_default();
        DVec2::from([x, y].map(|side| side.map_or(open, |Number(side)| side)))
    };
    Rect { min: corner(min, f64::NEG_INFINITY), max: corner(max, f64::INFINITY) }
}

/// Adds `min` and `max`, unless they are open on both axes.
pub(super) fn with_bounds(mut record: Record, bounds: Rect) -> Record {
    for (name, corner) in [("min", bounds.min), ("max", bounds.max)] {
        if corner.x.is_finite() || corner.y.is_finite() {
            let [x, y] = corner.to_array().map(|side| if side.is_finite() { exact(side) } else { "None".to_owned() });
            record = record.add(name, format!("({x}, {y})"));
        }
    }
    record
}

/// Each side is open or finite.
pub(super) fn check_bounds(Rect { min, max }: Rect) -> Result<(), Invalid> {
    let lower = min.to_array().into_iter().filter(|&side| side != f64::NEG_INFINITY);
    let upper = max.to_array().into_iter().filter(|&side| side != f64::INFINITY);
    finite(&lower.chain(upper).collect::<Vec<_>>())
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Camera")]
struct CameraFields {
    start: Option<Pair>,
    min: Option<Corner>,
    max: Option<Corner>,
    edges: Option<bool>,
    anchor: Option<Pair>,
    shot: Option<Vec<KeyRecord>>,
}

impl From<CameraFields> for Camera {
    fn from(fields: CameraFields) -> Self {
        Self {
            start: fields.start.unwrap_or_default().0,
            bounds: bounds_of(fields.min, fields.max),
            anchor: fields.anchor.unwrap_or_default().0,
            shot: fields.shot.into_iter().flatten().map(|key| key.0).collect(),
            holds_edges: fields.edges.unwrap_or(false),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Margin")]
struct MarginFields {
    top: Number,
    bottom: Number,
    left: Number,
    right: Number,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Layout")]
struct LayoutFields {
    #[serde(default)]
    point: Pair,
    target: String,
    #[serde(default)]
    target_point: Pair,
    #[serde(default)]
    offset: Pair,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "LayoutIn")]
struct LayoutInFields {
    point: Pair,
    parent_point: Pair,
    offset: Pair,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Gradient")]
struct GradientFields {
    top: Hex,
    bottom: Hex,
}

struct ParamsFields(Vec<(String, Param)>);

impl<'de> Deserialize<'de> for ParamsFields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ParamsVisitor).map(Self)
    }
}

struct ParamsVisitor;

impl<'de> Visitor<'de> for ParamsVisitor {
    type Value = Vec<(String, Param)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("named values")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Vec::new())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut params = Vec::new();
        while let Some((Str(name), value)) = map.next_entry()? {
            params.push((name.into_owned(), read_param(value).map_err(de::Error::custom)?));
        }
        Ok(params)
    }
}

fn read_param(value: Untyped) -> Result<Param, Invalid> {
    match value {
        Untyped::Number(number) => Ok(Param::Number(number as f32)),
        Untyped::Text(text) => Ok(Param::Vec4(color(&text)?.to_vec4())),
        Untyped::Numbers(numbers) => match *numbers.iter().map(|&number| number as f32).collect::<Vec<_>>() {
            [x, y] => Ok(Param::Vec2(Vec2::new(x, y))),
            [x, y, z] => Ok(Param::Vec3(Vec3::new(x, y, z))),
            [x, y, z, w] => Ok(Param::Vec4(Vec4::new(x, y, z, w))),
            _ => Err(Invalid::new("a parameter is a number, two to four of them, or a colour", None)),
        },
    }
}

/// The colour that reads as exactly these numbers, if there is one.
pub(super) fn exact_color(numbers: Vec4) -> Option<Color> {
    Some(Color::from_vec4(numbers)).filter(|color| color.to_vec4() == numbers)
}

fn print_param(value: Param) -> String {
    if let Param::Vec4(numbers) = value
        && numbers.fract() != Vec4::ZERO
        && let Some(color) = exact_color(numbers)
    {
        return Hex::print(&color);
    }
    match *numbers(value) {
        [number] => exact(number),
        ref several => tuple(several),
    }
}

fn numbers(value: Param) -> Vec<f64> {
    let singles: &[f32] = match &value {
        Param::Number(number) => std::slice::from_ref(number),
        Param::Vec2(vector) => vector.as_ref(),
        Param::Vec3(vector) => vector.as_ref(),
        Param::Vec4(vector) => vector.as_ref(),
    };
    singles.iter().copied().map(widen).collect()
}
