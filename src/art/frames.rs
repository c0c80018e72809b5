//! The pixels of an animation, whose frames share what stands still.

use std::sync::Arc;

use glam::UVec2;

use super::{
    Region,
    pixels::{Pixel, Pixels, Row},
};

/// Frames of one size, which are read as one image with each frame under the one before.
pub(super) struct Frames {
    frame_size: UVec2,
    frames: Vec<Frame>,
}

/// Its coordinates count from its own top left.
pub(super) struct Frame {
    /// Shared with the frames that differ from this one only in their patches.
    pub base: Arc<Pixels>,
    /// They do not overlap.
    pub patches: Vec<Patch>,
}

/// Within `area`, `pixels` take the place of a frame's base, transparent ones too.
pub(super) struct Patch {
    pub area: Region,
    pub pixels: Pixels,
}

impl Frames {
    pub fn new(frame_size: UVec2, frames: Vec<Frame>) -> Self {
        Self { frame_size, frames }
    }

    /// Of all frames together.
    pub fn size(&self) -> UVec2 {
        self.frame_size.with_y(self.frame_size.y * self.frames.len() as u32)
    }

    pub fn pixel(&self, at: UVec2) -> Pixel {
        let Some((frame, y)) = self.locate(at.y) else { return Pixel::default() };
        let is_patched = |patch: &&Patch| patch.area.columns().contains(&at.x) && patch.area.rows().contains(&y);
        match frame.patches.iter().find(is_patched) {
            Some(patch) => patch.pixels.row(y).get(at.x),
            None => frame.base.row(y).get(at.x),
        }
    }

    /// A row that a patch crosses is put together anew at each call.
    pub fn row(&self, y: u32) -> Row<'_> {
        let Some((frame, y)) = self.locate(y) else { return Row::default() };
        let mut row = frame.base.row(y);
        for patch in &frame.patches {
            if patch.area.rows().contains(&y) {
                row.overwrite(patch.area.columns(), &patch.pixels.row(y));
            }
        }
        row
    }

    /// A region within `limit` that holds all the paint there.
    pub fn bounds(&self, limit: Region) -> Option<Region> {
        let height = self.frame_size.y;
        let first = limit.origin.y / height;
        let end = limit.end().y.div_ceil(height).min(self.frames.len() as u32);
        let bounds_in_frame = |number: u32| {
            let corner = UVec2::new(0, number * height);
            let shared = limit.intersection(Region { origin: corner, size: self.frame_size })?;
            let paint = self.frames[number as usize].bounds(Region { origin: shared.origin - corner, ..shared })?;
            Some(Region { origin: paint.origin + corner, ..paint })
        };
        (first..end).filter_map(bounds_in_frame).reduce(Region::union)
    }

    /// See [`Pixels::keyed`]. `stored` must be of the same layers, and so have the same bases and patches.
    pub fn keyed(&self, stored: &Self, key: Pixel) -> Self {
        let mut keyed_bases = foldhash::HashMap::default();
        let mut frames = Vec::new();
        for (frame, stored) in self.frames.iter().zip(&stored.frames) {
            let base = keyed_bases
                .entry(Arc::as_ptr(&frame.base))
                .or_insert_with(|| Arc::new(frame.base.keyed(&stored.base, key)));
            let mut patches = Vec::new();
            for (patch, stored) in frame.patches.iter().zip(&stored.patches) {
                patches.push(Patch { area: patch.area, pixels: patch.pixels.keyed(&stored.pixels, key) });
            }
            frames.push(Frame { base: Arc::clone(base), patches });
        }
        Self::new(self.frame_size, frames)
    }

    /// The frame that holds the row `y`, and the row's number in it.
    fn locate(&self, y: u32) -> Option<(&Frame, u32)> {
        let frame = self.frames.get((y / self.frame_size.y) as usize)?;
        Some((frame, y % self.frame_size.y))
    }
}

impl Frame {
    fn bounds(&self, limit: Region) -> Option<Region> {
        let patched = self.patches.iter().filter_map(|patch| patch.pixels.bounds(limit));
        patched.chain(self.base.bounds(limit)).reduce(Region::union)
    }
}
