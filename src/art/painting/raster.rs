//! A rectangle of pixels that layers are blended into.

use glam::UVec2;

use super::modes::Blender;
use crate::{
    art::{
        Region,
        color_space::ColorSpace,
        pixels::{Pixel, premultiply_all},
    },
    base::color::unpremultiply,
};

/// All the pixels of `area`, row by row. There is no paint outside it.
#[derive(Default)]
pub(super) struct Raster {
    pub area: Region,
    pub pixels: Vec<Pixel>,
}

impl Raster {
    pub fn blank(area: Region) -> Self {
        Self { area, pixels: vec![[0; 4]; area.pixel_count() as usize] }
    }

    /// A copy of `area`, which may reach outside this one's.
    pub fn part(&self, area: Region) -> Self {
        let mut part = Self::blank(area);
        part.copy_from(self);
        part
    }

    /// As far as the two overlap.
    pub fn copy_from(&mut self, other: &Self) {
        self.for_each_shared_row(other, |to, from| to.copy_from_slice(from));
    }

    pub fn blend(&mut self, front: &Self, blender: Blender<'_>) {
        self.for_each_shared_row(front, |back, front| blender.blend_row(back, front));
    }

    /// From 0 to 1.
    pub fn alpha_at(&self, at: UVec2) -> f32 {
        let within = at.wrapping_sub(self.area.origin);
        if within.cmpge(self.area.size).any() {
            return 0.0;
        }
        f32::from(self.pixels[(within.y * self.area.size.x + within.x) as usize][3]) / 255.0
    }

    pub fn positions_mut(&mut self) -> impl Iterator<Item = (UVec2, &mut Pixel)> {
        let area = self.area;
        area.rows().flat_map(move |y| area.columns().map(move |x| UVec2::new(x, y))).zip(&mut self.pixels)
    }

    /// `None` is sRGB already.
    pub fn into_srgb(mut self, color_space: Option<&ColorSpace>) -> Self {
        if let Some(color_space) = color_space {
            for pixel in &mut self.pixels {
                *pixel = unpremultiply(*pixel);
            }
            color_space.convert(self.pixels.as_flattened_mut());
            premultiply_all(&mut self.pixels);
        }
        self
    }

    fn for_each_shared_row(&mut self, other: &Self, mut visit: impl FnMut(&mut [Pixel], &[Pixel])) {
        let Some(shared) = self.area.intersection(other.area) else { return };
        let indices = |area: Region, y: u32| {
            let row_start = (y - area.origin.y) as usize * area.size.x as usize;
            let start = row_start + (shared.origin.x - area.origin.x) as usize;
            start..start + shared.size.x as usize
        };
        for y in shared.rows() {
            visit(&mut self.pixels[indices(self.area, y)], &other.pixels[indices(other.area, y)]);
        }
    }
}
