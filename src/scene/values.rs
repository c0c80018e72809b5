//! The values of a node's properties: what it draws, how it is turned and blended, and how it moves as a layer.

use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{Layout, LayoutIn, Marks, Placement};
use crate::{
    art::{Image, Text, Tiles},
    base::{Color, Rect},
};

/// What a node draws, stretched to its size.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// Nothing, unless the node has a shader.
    #[default]
    None,
    /// An image, or the node's region of it.
    Image(Image),
    /// A solid rectangle.
    Fill(Color),
    /// A rectangle that blends from one colour to another.
    Gradient(Gradient),
    /// Shaped text.
    Text(Text),
    /// A grid of tiles.
    Tiles(Tiles),
}

/// The colours at the top and the bottom of a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct Gradient {
    pub top: Color,
    pub bottom: Color,
}

/// A rotation about the anchor. Angles are in degrees, clockwise about Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rotation {
    /// In the plane.
    Angle(f64),
    /// Turns the Y axis by `x` and the X axis by `y`.
    Skew(DVec2),
    /// About X, then Y, then Z.
    Euler(DVec3),
    /// Normalised before use.
    Quaternion(DQuat),
}

/// Makes a node a parallax node, whose children are all layers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Parallax {
    /// The point of the view that the layers are measured from, as a fraction of the design size.
    pub reference: DVec2,
}

/// How a child of a parallax node moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// 0 stands still, and 1 moves with the parallax node.
    pub ratio: DVec2,
    /// Stands in for the node's position.
    pub offset: DVec2,
    /// The axes on which the layer and its subtree repeat.
    pub repeat: Repeat,
    /// Flips every other copy.
    pub mirror: bool,
    /// Points a second, added to the offset.
    pub autoscroll: DVec2,
}

/// Ends a repeat after a few copies, as many engines do. They go along with the view, one period at a time.
///
/// Copies are counted to the right and downwards, from the last one that starts at the point `from` or before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Copies {
    /// How many are drawn before that one.
    pub before: u32,
    /// How many are drawn after it.
    pub after: u32,
    /// A fraction of the effective design size.
    pub from: DVec2,
    /// The points that are added to `from`.
    pub offset: DVec2,
    /// How `from` follows the camera: as a layer of this ratio would.
    pub ratio: DVec2,
}

/// The axes on which a layer repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[expect(missing_docs)]
pub enum Repeat {
    #[default]
    No,
    X,
    Y,
    XY,
}

/// The kinds of [`Finding`](crate::Finding).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
#[serde(rename_all(serialize = "lowercase"))]
#[non_exhaustive]
pub enum FindingKind {
    /// The background shows where the scene was meant to be covered, or a layer's cut edge comes into view.
    Gap,
    /// The two edges of a repeating image do not meet.
    Seam,
    /// A node with marks leaves the window.
    Offscreen,
    /// A layer shows at no camera.
    Unseen,
    /// A layer moves slower than the one behind it.
    Slower,
    /// A view holds more copies or tiles than can be drawn.
    Overflow,
}

impl Content {
    /// For one that may paint beyond its node's box: how far, in fractions of that from its top left.
    #[inline]
    pub(crate) fn paint_extent(&self) -> Option<Rect> {
        match self {
            Self::Text(text) => Some(text.bounds()),
            Self::Tiles(tiles) => Some(tiles.bounds()),
            _ => None,
        }
    }
}

impl Layer {
    /// A layer that neither repeats nor scrolls by itself.
    pub fn new(ratio: impl Into<DVec2>, offset: impl Into<DVec2>) -> Self {
        Self { ratio: ratio.into(), offset: offset.into(), repeat: Repeat::No, mirror: false, autoscroll: DVec2::ZERO }
    }
}

impl Default for Layer {
    fn default() -> Self {
        Self::new(DVec2::ONE, DVec2::ZERO)
    }
}

impl Default for Copies {
    /// One copy, which starts at the view's top left or before it.
    fn default() -> Self {
        Self { before: 0, after: 0, from: DVec2::Y, offset: DVec2::ZERO, ratio: DVec2::ZERO }
    }
}

impl Repeat {
    /// The inverse of [`Self::axes`].
    pub(crate) fn from_axes(axes: [bool; 2]) -> Self {
        match axes {
            [false, false] => Self::No,
            [true, false] => Self::X,
            [false, true] => Self::Y,
            [true, true] => Self::XY,
        }
    }

    /// Whether X repeats, and whether Y does.
    pub fn axes(self) -> [bool; 2] {
        [matches!(self, Self::X | Self::XY), matches!(self, Self::Y | Self::XY)]
    }
}

macro_rules! conversions {
    ($($from:ty => $to:ident::$variant:ident,)*) => {$(
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

conversions! {
    f64 => Rotation::Angle,
    Image => Content::Image,
    Color => Content::Fill,
    Gradient => Content::Gradient,
    Text => Content::Text,
    Tiles => Content::Tiles,
    Marks => Placement::Marks,
    Layout => Placement::Layout,
    LayoutIn => Placement::LayoutIn,
}
