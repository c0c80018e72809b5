//! Upright rectangles.

use glam::DVec2;

/// A rectangle with sides along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The corner with the lowest coordinates.
    pub min: DVec2,
    /// The opposite corner.
    pub max: DVec2,
}

impl Rect {
    /// The whole plane.
    pub const EVERYTHING: Self = Self { min: DVec2::NEG_INFINITY, max: DVec2::INFINITY };
    pub(crate) const UNIT: Self = Self { min: DVec2::ZERO, max: DVec2::ONE };

    /// Width and height.
    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    /// The point of the rectangle that is nearest to `point`.
    pub fn clamp(self, point: DVec2) -> DVec2 {
        point.max(self.min).min(self.max)
    }

    /// The point at `fraction` of the size from `min`.
    pub fn point(self, fraction: DVec2) -> DVec2 {
        self.min + self.size() * fraction
    }

    pub(crate) fn intersect(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmplt(max).all().then_some(Self { min, max })
    }

    pub(crate) fn around(points: [DVec2; 4]) -> Self {
        let [a, b, c, d] = points;
        Self { min: a.min(b).min(c).min(d), max: a.max(b).max(c).max(d) }
    }
}
