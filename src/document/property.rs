//! The fields that can be tuned by a slider or a key, and their values.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{
    Control, Property,
    field_types::{Factor, FieldType, Hex, MarkList, Number, Opacity, Pair, Single, Switch, Triple, Whole, Word},
    print::literals::{exact, tuple, widen},
    records::{LayoutInRecord, LayoutRecord, MarginRecord},
};
use crate::{
    base::{Blend, Color},
    scene::{HorizontalMark, Layout, LayoutIn, Margin, Node, Repeat, VerticalMark},
};

/// The value of a [`Property`].
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[expect(missing_docs)]
pub enum Value {
    Numbers(Vec<f64>),
    Switch(bool),
    Color(Color),
    Repeat(Repeat),
    Blend(Blend),
    Marks(Option<HorizontalMark>, Option<VerticalMark>),
}

impl Property {
    /// The name of the field that holds it.
    pub fn name(self) -> &'static str {
        self.field().name()
    }

    /// `None` if a node of this kind does not have it.
    pub fn get(self, node: &Node) -> Option<Value> {
        self.of_spec(&node.clone().into())
    }

    /// As it is typed in a file.
    pub fn text(self, value: &Value) -> String {
        match value {
            Value::Numbers(numbers) => match numbers[..] {
                [number] => exact(number),
                [x, y] if self.field().presentation().is_some_and(|shown| shown.control == Control::Factor) => {
                    Factor::print(&DVec2::new(x, y))
                }
                _ => tuple(numbers),
            },
            Value::Switch(is_on) => Switch::print(is_on),
            Value::Color(color) => Hex::print(color),
            Value::Repeat(repeat) => Word::print(repeat),
            Value::Blend(blend) => Word::print(blend),
            Value::Marks(horizontal, vertical) => MarkList::print(&(*horizontal, *vertical)),
        }
    }
}

impl Value {
    /// Empty unless it is numbers.
    pub fn numbers(&self) -> &[f64] {
        if let Self::Numbers(numbers) = self { numbers } else { &[] }
    }

    /// With the numbers that differ from those of `old` cut to four decimals, so that they are written short.
    pub(crate) fn rounded(mut self, old: &Self) -> Self {
        if let Self::Numbers(numbers) = &mut self {
            for (number, old) in numbers.iter_mut().zip(old.numbers()) {
                if number != old {
                    *number = (*number * 1e4).round() / 1e4;
                }
            }
        }
        self
    }

    fn array<const N: usize>(&self) -> Option<[f64; N]> {
        self.numbers().try_into().ok()
    }

    fn number(&self) -> Option<f64> {
        self.array().map(|[number]| number).filter(|&number| (number as f32).is_finite())
    }
}

/// A type of field that a [`Property`] may have.
pub(super) trait Tunable: FieldType {
    fn to_value(field: &Self::Value) -> Value;

    /// `None` if `value` is of another kind.
    fn with_value(field: Self::Value, value: &Value) -> Option<Self::Value>;
}

macro_rules! tunable {
    ($($type:ty { to_value $to:expr; with_value $with:expr; })*) => {$(
        impl Tunable for $type {
            fn to_value(field: &Self::Value) -> Value {
                let to_value: fn(&Self::Value) -> Value = $to;
                to_value(field)
            }

            fn with_value(field: Self::Value, value: &Value) -> Option<Self::Value> {
                let with_value: fn(Self::Value, &Value) -> Option<Self::Value> = $with;
                with_value(field, value)
            }
        }
    )*};
}

tunable! {
    Number {
        to_value |&number| Value::Numbers(vec![number]);
        with_value |_, value| value.number();
    }
    Single {
        to_value |&number| Value::Numbers(vec![widen(number)]);
        with_value |_, value| Some(value.number()? as f32);
    }
    Opacity {
        to_value Single::to_value;
        with_value |_, value| Some(value.number()?.clamp(0.0, 1.0) as f32);
    }
    Whole<i32> {
        to_value |&number| Value::Numbers(vec![number.into()]);
        with_value |_, value| Some(value.number()?.round() as i32);
    }
    Pair {
        to_value |pair| Value::Numbers(pair.to_array().into());
        with_value |_, value| value.array().map(DVec2::from);
    }
    Factor {
        to_value Pair::to_value;
        with_value Pair::with_value;
    }
    Triple {
        to_value |triple| Value::Numbers(triple.to_array().into());
        with_value |_, value| value.array().map(DVec3::from);
    }
    MarginRecord {
        to_value |margin| Value::Numbers(vec![margin.top, margin.bottom, margin.left, margin.right]);
        with_value |_, value| value.array().map(|[top, bottom, left, right]| Margin { top, bottom, left, right });
    }
    LayoutRecord {
        to_value |layout| Pair::to_value(&layout.offset);
        with_value |layout, value| Some(Layout { offset: value.array()?.into(), ..layout });
    }
    LayoutInRecord {
        to_value |layout| Pair::to_value(&layout.offset);
        with_value |layout, value| Some(LayoutIn { offset: value.array()?.into(), ..layout });
    }
    Switch {
        to_value |&is_on| Value::Switch(is_on);
        with_value |_, value| if let Value::Switch(is_on) = *value { Some(is_on) } else { None };
    }
    Hex {
        to_value |&color| Value::Color(color);
        with_value |_, value| if let Value::Color(color) = *value { Some(color) } else { None };
    }
    Word<Repeat> {
        to_value |&repeat| Value::Repeat(repeat);
        with_value |_, value| if let Value::Repeat(repeat) = *value { Some(repeat) } else { None };
    }
    Word<Blend> {
        to_value |&blend| Value::Blend(blend);
        with_value |_, value| if let Value::Blend(blend) = *value { Some(blend) } else { None };
    }
    MarkList {
        to_value |&(horizontal, vertical)| Value::Marks(horizontal, vertical);
        with_value |_, value| if let Value::Marks(horizontal, vertical) = *value { Some((horizontal, vertical)) } else { None };
    }
}
