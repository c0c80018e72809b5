//! Rectangles of whole pixels.

use std::ops::Range;

use glam::UVec2;

use super::Image;

/// A rectangle of an image, in pixels from its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Region {
    /// The top left corner.
    pub origin: UVec2,
    /// Width and height.
    pub size: UVec2,
}

impl Region {
    /// A region from its left, top, width and height.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { origin: UVec2::new(x, y), size: UVec2::new(width, height) }
    }

    /// With its origin at the top left.
    pub(crate) fn of_size(size: UVec2) -> Self {
        Self { origin: UVec2::ZERO, size }
    }

    /// Whether the region has pixels, and all of them lie inside `image`.
    pub fn fits(self, image: &Image) -> bool {
        self.size.min_element() > 0 && self.end().cmple(image.size()).all()
    }

    /// Cell number `frame` of a sprite sheet whose first cell is this region, in reading order.
    pub(crate) fn cell(self, frame: u16, sheet: &Image) -> Self {
        let columns = (sheet.size().x.saturating_sub(self.origin.x) / self.size.x.max(1)).max(1);
        let cell = UVec2::new(u32::from(frame) % columns, u32::from(frame) / columns);
        Self { origin: self.origin.saturating_add(cell.saturating_mul(self.size)), ..self }
    }

    pub(crate) fn pixel_count(self) -> u64 {
        self.size.as_u64vec2().element_product()
    }

    /// The corner opposite `origin`, just outside the region.
    pub(crate) fn end(self) -> UVec2 {
        self.origin.saturating_add(self.size)
    }

    pub(crate) fn rows(self) -> Range<u32> {
        self.origin.y..self.end().y
    }

    pub(crate) fn columns(self) -> Range<u32> {
        self.origin.x..self.end().x
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let origin = self.origin.min(other.origin);
        Self { origin, size: self.end().max(other.end()) - origin }
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let origin = self.origin.max(other.origin);
        let size = self.end().min(other.end()).saturating_sub(origin);
        if size.min_element() > 0 { Some(Self { origin, size }) } else { None }
    }
}
