//! Blend modes, and their maths on the CPU. All colours here are premultiplied, with channels from 0 to 1.

use glam::Vec4;
use serde::{Deserialize, Serialize};

/// How what a node draws combines with what lies behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Blend {
    /// Source over.
    #[default]
    Normal,
    /// Adds light.
    Add,
    /// Darkens.
    Multiply,
    /// Lightens, and never past white.
    Screen,
}

impl Blend {
    /// `front` drawn over `back`, as the renderer draws it.
    #[inline]
    pub(crate) fn draw(self, front: Vec4, back: Vec4) -> Vec4 {
        match self {
            // A GPU clamps the sum after the front's alpha is applied, and a paint program before.
            Self::Add => (front + back).min(Vec4::ONE),
            Self::Normal | Self::Multiply | Self::Screen => {
                self.overlap(front, back) + front * (1.0 - back.w) + back * (1.0 - front.w)
            }
        }
    }

    /// The share of the result from where both have paint.
    #[inline]
    pub(crate) fn overlap(self, front: Vec4, back: Vec4) -> Vec4 {
        match self {
            Self::Normal => front * back.w,
            Self::Multiply => front * back,
            Self::Screen => front * back.w + back * front.w - front * back,
            Self::Add => (front * back.w + back * front.w).min(Vec4::splat(front.w * back.w)),
        }
    }
}
