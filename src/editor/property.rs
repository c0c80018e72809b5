//! The properties that can be tuned: how each is read from a node, set on one, and written in a file.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::{
    base::{Blend, Color},
    document::{Change, Field},
    scene::{HorizontalMark, Layer, Margin, Marks, Node, Placement, Repeat, Rotation, Slot, VerticalMark},
};

/// A property of a node, named as its field is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[expect(missing_docs)]
pub enum Property {
    Ratio,
    Offset,
    Repeat,
    Autoscroll,
    Position,
    NormalizedPosition,
    Marks,
    /// Top, bottom, left and right.
    Margin,
    /// The `offset` of `layout`.
    LayoutOffset,
    /// The `offset` of `layout_in`.
    LayoutInOffset,
    PositionZ,
    Anchor,
    Scale,
    Rotation,
    RotationSkew,
    Rotation3d,
    Skew,
    Z,
    GlobalZ,
    Visible,
    Color,
    Opacity,
    Blend,
}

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

const SIDES: [&str; 4] = ["top", "bottom", "left", "right"];

impl Property {
    /// In the order in which they are shown.
    #[rustfmt::skip]
    pub const ALL: [Self; 23] = [
        Self::Ratio, Self::Offset, Self::Repeat, Self::Autoscroll, Self::Position, Self::NormalizedPosition,
        Self::Marks, Self::Margin, Self::LayoutOffset, Self::LayoutInOffset, Self::Color, Self::Opacity, Self::Blend,
        Self::Visible, Self::Z, Self::GlobalZ, Self::Scale, Self::Rotation, Self::RotationSkew, Self::Rotation3d,
        Self::Anchor, Self::Skew, Self::PositionZ,
    ];

    /// The field that holds it.
    pub fn name(self) -> &'static str {
        self.field().name()
    }

    /// `None` if a node of this kind does not have it.
    pub fn get(self, node: &Node) -> Option<Value> {
        let (pair, number) =
            (|pair: DVec2| Value::Numbers(pair.to_array().into()), |number| Value::Numbers(vec![number]));
        // By way of its shortest text, or 0.1 would come out as 0.10000000149.
        let single = |single: f32| number(single.to_string().parse().unwrap_or_default());
        let is_free = node.layer().is_none() && matches!(node.placement(), Placement::Position | Placement::Marks(_));
        let marks = if let Placement::Marks(marks) = node.placement() { *marks } else { Marks::default() };
        Some(match (self, node.placement(), node.rotation()) {
            (Self::Ratio, ..) => pair(node.layer()?.ratio),
            (Self::Offset, ..) => pair(node.layer()?.offset),
            (Self::Repeat, ..) => Value::Repeat(node.layer()?.repeat),
            (Self::Autoscroll, ..) => pair(node.layer()?.autoscroll),
            (Self::Position, ..) if is_free => pair(node.position()),
            (Self::Marks, ..) if is_free => Value::Marks(marks.horizontal, marks.vertical),
            (Self::Margin, ..) if is_free => {
                Value::Numbers(vec![marks.margin.top, marks.margin.bottom, marks.margin.left, marks.margin.right])
            }
            (Self::NormalizedPosition, Placement::Normalized(fraction), _) => pair(*fraction),
            (Self::LayoutOffset, Placement::Layout(rule), _) => pair(rule.offset),
            (Self::LayoutInOffset, Placement::LayoutIn(rule), _) => pair(rule.offset),
            (Self::PositionZ, ..) => number(node.position_z()),
            (Self::Anchor, ..) => pair(node.anchor()),
            (Self::Scale, ..) => pair(node.scale()),
            (Self::Rotation, _, Rotation::Angle(angle)) => number(angle),
            (Self::RotationSkew, _, Rotation::Skew(angles)) => pair(angles),
            (Self::Rotation3d, _, Rotation::Euler(angles)) => Value::Numbers(angles.to_array().into()),
            (Self::Skew, ..) => pair(node.skew()),
            (Self::Z, ..) => number(node.z().into()),
            (Self::GlobalZ, ..) => single(node.global_z()),
            (Self::Visible, ..) => Value::Switch(node.visible()),
            (Self::Color, ..) => Value::Color(node.color()),
            (Self::Opacity, ..) => single(node.opacity()),
            (Self::Blend, ..) => Value::Blend(node.blend()),
            _ => return None,
        })
    }

    /// `None`, and no change, if the node lacks the property or `value` is none of it.
    pub(super) fn set(self, node: &mut Node, value: &Value) -> Option<()> {
        self.get(node)?;
        let (layer, mut placement) = (node.layer().unwrap_or_default(), node.placement().clone());
        let marks = if let Placement::Marks(marks) = placement { marks } else { Marks::default() };
        match (self, value, value.numbers()) {
            (Self::Ratio, _, &[x, y]) => node.set_layer(Layer { ratio: DVec2::new(x, y), ..layer }),
            (Self::Offset, _, &[x, y]) => node.set_layer(Layer { offset: DVec2::new(x, y), ..layer }),
            (Self::Repeat, &Value::Repeat(repeat), _) => node.set_layer(Layer { repeat, ..layer }),
            (Self::Autoscroll, _, &[x, y]) => node.set_layer(Layer { autoscroll: DVec2::new(x, y), ..layer }),
            (Self::Position, _, &[x, y]) => node.set_position((x, y)),
            (Self::Marks, &Value::Marks(horizontal, vertical), _) => {
                node.set_placement(Marks { horizontal, vertical, ..marks })
            }
            (Self::Margin, _, &[top, bottom, left, right]) => {
                node.set_placement(Marks { margin: Margin { top, bottom, left, right }, ..marks });
            }
            (Self::NormalizedPosition | Self::LayoutOffset | Self::LayoutInOffset, _, &[x, y]) => {
                *match &mut placement {
                    Placement::Normalized(fraction) => fraction,
                    Placement::Layout(rule) => &mut rule.offset,
                    Placement::LayoutIn(rule) => &mut rule.offset,
                    Placement::Position | Placement::Marks(_) => return None,
                } = DVec2::new(x, y);
                node.set_placement(placement);
            }
            (Self::PositionZ, _, &[z]) => node.set_position_z(z),
            (Self::Anchor, _, &[x, y]) => node.set_anchor((x, y)),
            (Self::Scale, _, &[x, y]) => node.set_scale((x, y)),
            (Self::Rotation, _, &[angle]) => node.set_rotation(angle),
            (Self::RotationSkew, _, &[x, y]) => node.set_rotation(Rotation::Skew(DVec2::new(x, y))),
            (Self::Rotation3d, _, &[x, y, z]) => node.set_rotation(Rotation::Euler(DVec3::new(x, y, z))),
            (Self::Skew, _, &[x, y]) => node.set_skew((x, y)),
            (Self::Z, _, &[z]) => node.set_z(z.round() as i32),
            (Self::GlobalZ, _, &[z]) => node.set_global_z(z as f32),
            (Self::Visible, &Value::Switch(visible), _) => node.set_visible(visible),
            (Self::Color, &Value::Color(color), _) => node.set_color(color),
            (Self::Opacity, _, &[opacity]) => node.set_opacity(opacity.clamp(0.0, 1.0) as f32),
            (Self::Blend, &Value::Blend(blend), _) => node.set_blend(blend),
            _ => return None,
        }
        Some(())
    }

    /// As it is typed in a file.
    pub fn text(self, value: &Value) -> String {
        match value {
            Value::Numbers(numbers) => match (self, &numbers[..]) {
                (Self::Ratio | Self::Scale, [x, y]) if x == y => x.to_string(),
                (_, [number]) => number.to_string(),
                _ => format!("({})", numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(", ")),
            },
            Value::Switch(on) => on.to_string(),
            Value::Color(color) => format!("\"{color}\""),
            Value::Repeat(repeat) => format!("{repeat:?}"),
            Value::Blend(blend) => format!("{blend:?}"),
            Value::Marks(horizontal, vertical) => {
                let vertical = vertical.map(|mark| ["Bottom", "VerticalCenter", "Top"][mark as usize]);
                let horizontal = horizontal.map(|mark| ["Left", "HorizontalCenter", "Right"][mark as usize]);
                format!("[{}]", vertical.into_iter().chain(horizontal).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// What takes the text of the node in `slot` from `old` to `new`.
    pub(super) fn changes(self, slot: Slot, old: &Value, new: &Value) -> Vec<Change> {
        let parts = old.numbers().iter().zip(new.numbers()).map(|(old, new)| (old != new).then(|| new.to_string()));
        let whole =
            |field, inner, value| Change { slot, field, inner, value, parts: Vec::new(), only_if_absent: false };
        if self == Self::Margin {
            let sides = parts.zip(SIDES).filter_map(|(new, side)| Some(whole(Field::Margin, Some(side), new?)));
            // A margin without marks is an error.
            return sides
                .chain([Change { only_if_absent: true, ..whole(Field::Marks, None, "[]".to_owned()) }])
                .collect();
        }
        let inner = matches!(self, Self::LayoutOffset | Self::LayoutInOffset).then_some("offset");
        vec![Change { parts: parts.collect(), ..whole(self.field(), inner, self.text(new)) }]
    }

    fn field(self) -> Field {
        macro_rules! namesakes {
            ($($name:ident)*) => {
                match self {
                    $(Self::$name => Field::$name,)*
                    Self::LayoutOffset => Field::Layout,
                    Self::LayoutInOffset => Field::LayoutIn,
                }
            };
        }
        namesakes!(Ratio Offset Repeat Autoscroll Position NormalizedPosition Marks Margin PositionZ Anchor Scale Rotation
            RotationSkew Rotation3d Skew Z GlobalZ Visible Color Opacity Blend)
    }
}

impl Value {
    /// Empty unless it is numbers.
    pub fn numbers(&self) -> &[f64] {
        if let Self::Numbers(numbers) = self { numbers } else { &[] }
    }

    /// With the numbers that differ from those of `old` cut to four decimals, so that they are written short.
    pub(super) fn rounded(self, old: &Self) -> Option<Self> {
        let Self::Numbers(mut numbers) = self else { return Some(self) };
        for (number, _) in numbers.iter_mut().zip(old.numbers()).filter(|(number, old)| **number != **old) {
            *number = (*number * 1e4).round() / 1e4 + 0.0;
        }
        numbers.iter().all(|&number| (number as f32).is_finite()).then_some(Self::Numbers(numbers))
    }
}
