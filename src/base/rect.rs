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

    /// The part that spans these `fractions` of it.
    pub(crate) fn part(self, fractions: Self) -> Self {
        Self { min: self.point(fractions.min), max: self.point(fractions.max) }
    }

    /// `None` if they share no area.
    pub(crate) fn intersect(self, other: Self) -> Option<Self> {
        let min = self.min.max(other.min);
        let max = self.max.min(other.max);
        if min.cmplt(max).all() { Some(Self { min, max }) } else { None }
    }

    /// With Y down: top left, top right, bottom left and bottom right.
    #[inline]
    pub(crate) fn corners(self) -> [DVec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max.with_x(self.min.x), self.max]
    }

    /// Its low and its high end on `axis`.
    pub(crate) fn span(self, axis: usize) -> [f64; 2] {
        [self.min[axis], self.max[axis]]
    }

    /// With `along` on `axis`, and `across` on the other one.
    pub(crate) fn from_spans(axis: usize, along: [f64; 2], across: [f64; 2]) -> Self {
        let [x, y] = if axis == 0 { [along, across] } else { [across, along] };
        Self { min: DVec2::new(x[0], y[0]), max: DVec2::new(x[1], y[1]) }
    }

    /// The unit square, in fractions of this rectangle.
    pub(crate) fn inverse(self) -> Self {
        Self { min: -self.min / self.size(), max: (1.0 - self.min) / self.size() }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The smallest one that holds `points`.
    pub(crate) fn around(points: [DVec2; 4]) -> Self {
        let [a, b, c, d] = points;
        Self { min: a.min(b).min(c).min(d), max: a.max(b).max(c).max(d) }
    }
}
