//! The types of fields: how each is read, checked and printed. Those with named values are in `records`.

use std::fmt::{self, Debug, Display};

use glam::{DQuat, DVec2, DVec3};
use ron::value::RawValue;
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeOwned, IgnoredAny, SeqAccess, Visitor},
};

use super::{
    print::literals::{self, exact, tidy, tuple},
    syntax::{errors::HINT, lexer},
};
use crate::{
    art::Region,
    base::{Color, Diagnostic},
    scene::{FindingKind, HorizontalMark, VerticalMark},
};

/// A way to write a value. Reading one checks it.
pub(super) trait FieldType: DeserializeOwned {
    type Value: PartialEq;
    /// What the value is, in words.
    const TAKES: &'static str;

    fn into_value(self) -> Self::Value;

    /// RON that reads back as exactly `value`.
    fn print(value: &Self::Value) -> String;

    fn check(_value: &Self::Value) -> Result<(), Invalid> {
        Ok(())
    }

    /// With its numbers rounded as [`tidy`] does. `None` for a type that has nothing to round.
    fn tidied(_value: &Self::Value) -> Option<Self::Value> {
        None
    }
}

/// Where the value of one field comes from.
pub(super) trait ValueSource {
    type Error;

    /// `None` if the text says `None`, which means absent.
    fn value<T: DeserializeOwned>(self) -> Result<Option<T>, Self::Error>;
}

/// Why a value is none of its type.
#[derive(Debug)]
pub(super) struct Invalid {
    message: String,
    hint: Option<String>,
}

impl Invalid {
    pub fn new(message: impl Into<String>, hint: Option<&str>) -> Self {
        Self { message: message.into(), hint: hint.map(str::to_owned) }
    }
}

/// As it passes through serde, whose errors are text.
impl Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.hint {
            Some(hint) => write!(f, "{}{HINT}{hint}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl From<Invalid> for Diagnostic {
    fn from(Invalid { message, hint }: Invalid) -> Self {
        Self { hint, ..Self::error(message) }
    }
}

#[inline]
pub(super) fn require(holds: bool, message: &str, hint: Option<&str>) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid::new(message, hint)) }
}

/// Declares types that serde reads as `$raw`, from which `read` makes the value that `check` then checks.
macro_rules! field_types {
    ($(
        $(#[$meta:meta])*
        struct $name:ident($value:ty) from $raw:ty, takes $takes:expr;
        read $read:expr;
        print $print:expr;
        $(check $check:expr;)?
        $(tidy $tidy:expr;)?
    )*) => {$(
        $(#[$meta])*
        pub(in crate::document) struct $name(pub $value);

        impl<'de> serde::Deserialize<'de> for $name {
            #[inline]
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let read: fn($raw) -> Result<$value, Invalid> = $read;
                let value = read(<$raw>::deserialize(deserializer)?).map_err(serde::de::Error::custom)?;
                Self::check(&value).map_err(serde::de::Error::custom)?;
                Ok(Self(value))
            }
        }

        impl FieldType for $name {
            type Value = $value;
            const TAKES: &'static str = $takes;

            fn into_value(self) -> $value {
                self.0
            }

            fn print(value: &$value) -> String {
                let print: fn(&$value) -> String = $print;
                print(value)
            }

            $(#[inline]
            fn check(value: &$value) -> Result<(), Invalid> {
                let check: fn(&$value) -> Result<(), Invalid> = $check;
                check(value)
            })?

            $(fn tidied(value: &$value) -> Option<$value> {
                let tidy: fn(&$value) -> $value = $tidy;
                Some(tidy(value))
            })?
        }
    )*};
}
pub(super) use field_types;

const NUMBER: &str = "a number";
const PAIR: &str = "two numbers in parentheses";

field_types! {
    #[derive(Clone, Copy, Default)]
    struct Number(f64) from f64, takes NUMBER;
    read Ok;
    print |&number| exact(number);
    check |&number| finite(&[number]);
    tidy |&number| tidy(number);

    /// A number that is kept as an `f32`.
    struct Single(f32) from Number, takes NUMBER;
    read |Number(number)| Ok(number as f32);
    print |&number| exact(literals::widen(number));
    check |&number| finite(&[number.into()]);

    struct Positive(f64) from f64, takes NUMBER;
    read Ok;
    print Number::print;
    check |&number| finite(&[number]).and(require(number > 0.0, "this must be above 0", None));
    tidy |&number| tidy(number);

    struct Seconds(f64) from f64, takes NUMBER;
    read Ok;
    print Number::print;
    check |&seconds| finite(&[seconds]).and(require(seconds >= 0.0, "a duration cannot be negative", None));

    struct Opacity(f32) from Single, takes NUMBER;
    read |Single(opacity)| Ok(opacity);
    print Single::print;
    check |opacity| {
        let hint = "0 is invisible and 1 is solid; divide a value on the scale of 255 or 100 by that";
        require((0.0..=1.0).contains(opacity), "an opacity lies between 0 and 1", Some(hint))
    };
    tidy |opacity| (opacity * 1000.0).round() / 1000.0;

    #[derive(Clone, Copy, Default)]
    struct Pair(DVec2) from (Number, Number), takes PAIR;
    read |(x, y)| Ok(DVec2::new(x.0, y.0));
    print |pair| tuple(pair.as_ref());
    check |pair| finite(pair.as_ref());
    tidy |pair| pair.map(tidy);

    struct Size(DVec2) from Pair, takes PAIR;
    read |Pair(size)| Ok(size);
    print Pair::print;
    check |size| {
        Pair::check(size)?;
        require(size.min_element() >= 0.0, "a size cannot be negative", Some("flip a node with `scale: (-1, 1)`"))
    };
    tidy |size| size.map(tidy);

    struct DesignSize(DVec2) from Pair, takes PAIR;
    read |Pair(size)| Ok(size);
    print Pair::print;
    check |size| {
        let fits = size.to_array().iter().all(|side| (0.001..=1e9).contains(side));
        require(fits, "a design size must be from 0.001 to 1000000000 on each side", None)
    };
    tidy |size| size.map(tidy);

    /// A number for both axes, or one for each.
    struct Factor(DVec2) from OneOrTwo, takes "a number, or two in parentheses";
    read |OneOrTwo(factor)| Ok(factor);
    print |factor| if factor.x == factor.y { exact(factor.x) } else { Pair::print(factor) };
    check Pair::check;
    tidy |factor| factor.map(tidy);

    struct Triple(DVec3) from [Number; 3], takes "three numbers in parentheses";
    read |parts| Ok(parts.map(|part| part.0).into());
    print |triple| tuple(triple.as_ref());
    check |triple| finite(triple.as_ref());

    struct Quaternion(DQuat) from [Number; 4], takes "four numbers in parentheses";
    read |parts| Ok(DQuat::from_array(parts.map(|part| part.0)));
    print |quaternion| tuple(quaternion.as_ref());
    check |quaternion| {
        finite(quaternion.as_ref())?;
        require(quaternion.length() > 0.0, "a quaternion of length 0 is no rotation", None)
    };

    struct PixelRegion(Region) from [u32; 4], takes "four whole numbers in parentheses";
    read |[x, y, width, height]| Ok(Region::new(x, y, width, height));
    print |Region { origin, size }| tuple(&[origin.x, origin.y, size.x, size.y].map(f64::from));

    struct Switch(bool) from bool, takes "`true` or `false`";
    read Ok;
    print bool::to_string;

    struct Hex(Color) from String, takes "a colour in double quotes";
    read |text| color(&text);
    print |color| format!("\"{color}\"");

    struct Text(String) from String, takes "text in double quotes";
    read Ok;
    print |text| literals::quoted(text);

    struct Path(String) from String, takes "a path in double quotes";
    read Ok;
    print Text::print;

    struct Raw(String) from Box<RawValue>, takes "any RON value";
    read |raw| Ok(raw.trim().get_ron().to_owned());
    // A `Some` or `None` around the whole would be taken for the field's own.
    print |raw| match lexer::tokens(raw, 0).next() {
        Some(first) if matches!(first.text, "Some" | "None") => format!("Some({raw})"),
        _ => raw.clone(),
    };

    struct KindList(Vec<FindingKind>) from Vec<FindingKind>, takes "a list of kinds in square brackets";
    read Ok;
    print |kinds| format!("{kinds:?}");

    struct MarkList((Option<HorizontalMark>, Option<VerticalMark>)) from Vec<Mark>, takes "a list of marks in square brackets";
    read combine_marks;
    print print_marks;

    /// It only gives its rows their words. The parser reads the nodes itself.
    struct NodeList(()) from IgnoredAny, takes "a list of nodes in square brackets";
    read |_| Ok(());
    print |()| "[]".to_owned();
}

/// An enum whose variants have no values.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Word<T>(T);

impl<T: DeserializeOwned + Debug + PartialEq> FieldType for Word<T> {
    type Value = T;
    const TAKES: &'static str = "a word without quotes";

    fn into_value(self) -> T {
        self.0
    }

    fn print(value: &T) -> String {
        format!("{value:?}")
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Whole<T>(T);

impl<T: DeserializeOwned + Display + PartialEq> FieldType for Whole<T> {
    type Value = T;
    const TAKES: &'static str = "a whole number";

    fn into_value(self) -> T {
        self.0
    }

    fn print(value: &T) -> String {
        value.to_string()
    }
}

/// The GPU works in `f32`, in which a larger number is infinite.
#[inline]
pub(super) fn finite(numbers: &[f64]) -> Result<(), Invalid> {
    let are_finite = numbers.iter().all(|&number| (number as f32).is_finite());
    require(are_finite, "this number is not finite", Some("use one between -3e38 and 3e38"))
}

pub(super) fn color(text: &str) -> Result<Color, Invalid> {
    let hint = "write `\"#rrggbb\"`, or `\"#rrggbbaa\"` with alpha";
    text.parse::<Color>().map_err(|error| Invalid::new(error.to_string(), Some(hint)))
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

fn combine_marks(list: Vec<Mark>) -> Result<(Option<HorizontalMark>, Option<VerticalMark>), Invalid> {
    let mut horizontal = None;
    let mut vertical = None;
    for mark in list {
        let taken_axis = match mark {
            Mark::Top => vertical.replace(VerticalMark::Top).and(Some("vertical")),
            Mark::Bottom => vertical.replace(VerticalMark::Bottom).and(Some("vertical")),
            Mark::VerticalCenter => vertical.replace(VerticalMark::Center).and(Some("vertical")),
            Mark::Left => horizontal.replace(HorizontalMark::Left).and(Some("horizontal")),
            Mark::Right => horizontal.replace(HorizontalMark::Right).and(Some("horizontal")),
            Mark::HorizontalCenter => horizontal.replace(HorizontalMark::Center).and(Some("horizontal")),
        };
        if let Some(axis) = taken_axis {
            let message = format!("`{mark:?}` is a second mark on the {axis} axis");
            return Err(Invalid::new(message, Some("keep one mark for each axis")));
        }
    }
    Ok((horizontal, vertical))
}

fn print_marks(&(horizontal, vertical): &(Option<HorizontalMark>, Option<VerticalMark>)) -> String {
    let vertical = vertical.map(|mark| match mark {
        VerticalMark::Top => Mark::Top,
        VerticalMark::Center => Mark::VerticalCenter,
        VerticalMark::Bottom => Mark::Bottom,
    });
    let horizontal = horizontal.map(|mark| match mark {
        HorizontalMark::Left => Mark::Left,
        HorizontalMark::Center => Mark::HorizontalCenter,
        HorizontalMark::Right => Mark::Right,
    });
    let marks: Vec<_> = vertical.into_iter().chain(horizontal).collect();
    format!("{marks:?}")
}

pub(super) struct OneOrTwo(DVec2);

impl<'de> Deserialize<'de> for OneOrTwo {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Untyped::deserialize(deserializer)? {
            Untyped::Number(both) => Ok(Self(DVec2::splat(both))),
            Untyped::Numbers(numbers) if numbers.len() == 2 => Ok(Self(DVec2::from_slice(&numbers))),
            _ => Err(de::Error::invalid_type(de::Unexpected::Other("something else"), &"a number or two")),
        }
    }
}

/// A value whose shape the field does not fix.
pub(super) enum Untyped {
    Number(f64),
    Numbers(Vec<f64>),
    Text(String),
}

impl<'de> Deserialize<'de> for Untyped {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(UntypedVisitor)
    }
}

struct UntypedVisitor;

impl<'de> Visitor<'de> for UntypedVisitor {
    type Value = Untyped;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("numbers")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Untyped, E> {
        finite(&[number]).map_err(E::custom)?;
        Ok(Untyped::Number(number))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Untyped, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Untyped, E> {
        self.visit_f64(number as f64)
    }

    fn visit_str<E>(self, text: &str) -> Result<Untyped, E> {
        Ok(Untyped::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Untyped, A::Error> {
        let mut numbers = Vec::new();
        while let Some(Number(number)) = seq.next_element()? {
            numbers.push(number);
        }
        Ok(Untyped::Numbers(numbers))
    }
}

/// A string that stays a slice of the text unless it has escapes.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Str<'a>(#[serde(borrow)] pub std::borrow::Cow<'a, str>);
