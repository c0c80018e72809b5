//! Decoded pixels, shared between nodes.

use std::{
    fmt,
    ops::Range,
    sync::{Arc, Weak},
};

use glam::{DVec2, UVec2, UVec4, Vec4};
use rayon::prelude::*;

use super::Coverage;
use crate::{Color, color::straight};

/// Red, green, blue and alpha, premultiplied.
pub(crate) type Pixel = [u8; 4];

/// A picture in memory. Clones share the pixels, and two images are equal if they share them.
#[derive(Clone)]
pub struct Image(Arc<Bitmap>);

struct Bitmap {
    size: UVec2,
    /// The rows of `coverage.bounds` only: most parallax layers are empty above or below.
    pixels: Vec<Pixel>,
    coverage: Arc<Coverage>,
}

/// A rectangle of an image, in pixels from its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Region {
    /// The top left corner.
    pub origin: UVec2,
    /// Width and height.
    pub size: UVec2,
}

/// What lies beyond an image's edge on one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Edge {
    Clamp,
    Wrap,
    Mirror,
}

/// Tells whether an image is still in use, and keeps its [`Image::id`] from being reused.
pub(crate) struct WeakImage(Weak<Bitmap>);

impl Image {
    /// Takes pixels with straight alpha.
    pub fn from_rgba(image: image::RgbaImage) -> Self {
        let size = UVec2::from(image.dimensions());
        let mut pixels: Vec<Pixel> =
            bytemuck::try_cast_vec(image.into_raw()).unwrap_or_else(|(_, bytes)| bytes.as_chunks().0.to_vec());
        for pixel in &mut pixels {
            // Two channels at a time, each rounded exactly, in a form that vectorises.
            let (rgba, alpha) = (u32::from_le_bytes(*pixel), u32::from(pixel[3]));
            let scale = |pair: u32| {
                let product = (pair & 0x00ff_00ff) * alpha + 0x0080_0080;
                (product + (product >> 8 & 0x00ff_00ff)) >> 8 & 0x00ff_00ff
            };
            *pixel = (scale(rgba) | scale(rgba >> 8 & 0xff) << 8 | alpha << 24).to_le_bytes();
        }
        Self::from_premultiplied(size, pixels)
    }

    pub(crate) fn from_premultiplied(size: UVec2, mut pixels: Vec<Pixel>) -> Self {
        let coverage = Arc::new(Coverage::of(size, &pixels));
        let (rows, width) = (coverage.bounds.rows(), size.x as usize);
        pixels.truncate(rows.end as usize * width);
        pixels.drain(..rows.start as usize * width);
        pixels.shrink_to_fit();
        Self(Arc::new(Bitmap { size, pixels, coverage }))
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.0.size
    }

    /// The region that is the whole image.
    pub fn whole(&self) -> Region {
        Region { origin: UVec2::ZERO, size: self.size() }
    }

    pub(crate) fn coverage(&self) -> &Arc<Coverage> {
        &self.0.coverage
    }

    pub(crate) fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn downgrade(&self) -> WeakImage {
        WeakImage(Arc::downgrade(&self.0))
    }

    /// One row, or `None` if it is wholly transparent.
    pub(crate) fn row(&self, y: u32) -> Option<&[Pixel]> {
        let width = self.size().x as usize;
        let start = y.checked_sub(self.coverage().bounds.origin.y)? as usize * width;
        self.0.pixels.get(start..start + width)
    }

    /// Transparent outside the image.
    pub(crate) fn pixel(&self, at: UVec2) -> Pixel {
        self.row(at.y).and_then(|row| row.get(at.x as usize)).copied().unwrap_or_default()
    }

    /// Premultiplied and unfiltered, at a fraction of `region` from its top left.
    pub(crate) fn color_at(&self, region: Region, at: DVec2) -> Vec4 {
        Color(self.pixel(region.origin.saturating_add((at * region.size.as_dvec2()).as_uvec2()))).to_vec4()
    }

    pub(crate) fn is_opaque(&self, region: Region) -> bool {
        let columns = region.origin.x as usize..region.end().x as usize;
        region
            .rows()
            .all(|y| self.row(y).is_some_and(|row| row[columns.clone()].iter().all(|pixel| pixel[3] == u8::MAX)))
    }

    /// With the opaque pixels of this colour made transparent.
    pub(crate) fn keyed(&self, key: Color) -> Self {
        let pixel = |at: UVec2| Some(self.pixel(at)).filter(|pixel| *pixel != key.0).unwrap_or_default();
        let places = (0..self.size().y).flat_map(|y| (0..self.size().x).map(move |x| UVec2::new(x, y)));
        Self::from_premultiplied(self.size(), places.map(pixel).collect())
    }

    /// `region` with straight alpha.
    pub(crate) fn to_rgba(&self, region: Region) -> image::RgbaImage {
        let pixel = |x, y| image::Rgba(straight(self.pixel(region.origin + UVec2::new(x, y))));
        image::RgbaImage::from_fn(region.size.x, region.size.y, pixel)
    }

    /// With this many transparent pixels on each side.
    pub(crate) fn padded(&self, padding: UVec2) -> Self {
        let size = self.size() + 2 * padding;
        let mut pixels = vec![[0; 4]; size.element_product() as usize];
        for (to, y) in pixels.chunks_mut(size.x as usize).skip(padding.y as usize).zip(0..) {
            self.row(y).inspect(|row| to[padding.x as usize..][..row.len()].copy_from_slice(row));
        }
        Self::from_premultiplied(size, pixels)
    }

    /// `region`, which must lie inside the image, as an image of its own, averaged down to `size`.
    ///
    /// Each pixel counts in exactly one box. A resizing library finds the boxes in floats, which at
    /// some odd sizes loses or doubles a column.
    pub(crate) fn cut(&self, region: Region, size: UVec2) -> Self {
        if region == self.whole() && size == region.size {
            return self.clone();
        }
        let [columns, rows] = [0, 1].map(|axis| {
            let (from, to) = (region.size[axis] as usize, size[axis] as usize);
            let first = |number: usize| (2 * number * from + to) / (2 * to);
            (0..to).map(|number| first(number)..first(number + 1)).collect::<Vec<_>>()
        });
        let mut pixels = vec![[0; 4]; columns.len() * rows.len()];
        let sums = || vec![[0_u32; 4]; region.size.x as usize];
        pixels.par_chunks_mut(columns.len()).zip(rows).with_min_len(64).for_each_init(
            sums,
            |sums, (averages, rows)| {
                sums.fill([0; 4]);
                for row in rows.clone().filter_map(|y| self.row(region.origin.y + y as u32)) {
                    let channels = row[region.origin.x as usize..].as_flattened();
                    sums.as_flattened_mut()
                        .iter_mut()
                        .zip(channels)
                        .for_each(|(sum, &channel)| *sum += u32::from(channel));
                }
                for (average, columns) in averages.iter_mut().zip(&columns) {
                    let sum: Vec4 =
                        sums[columns.clone()].iter().map(|&sum| UVec4::from(sum).as_ivec4().as_vec4()).sum();
                    *average =
                        (sum / (columns.len() * rows.len()) as f32 + 0.5).to_array().map(|channel| channel as u8);
                }
            },
        );
        Self::from_premultiplied(size, pixels)
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.size().x, self.size().y)
    }
}

impl WeakImage {
    pub(crate) fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }
}

impl Region {
    /// A region from its left, top, width and height.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { origin: UVec2::new(x, y), size: UVec2::new(width, height) }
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

    pub(crate) fn end(self) -> UVec2 {
        self.origin.saturating_add(self.size)
    }

    pub(crate) fn rows(self) -> Range<u32> {
        self.origin.y..self.end().y
    }
}

impl Edge {
    /// The pixel that is read at `index`, which may lie one beyond either end of `0..length`.
    pub(crate) fn resolve(self, index: i64, length: u32) -> u32 {
        match self {
            Self::Wrap => index.rem_euclid(length.into()) as u32,
            Self::Clamp | Self::Mirror => index.clamp(0, i64::from(length) - 1) as u32,
        }
    }
}
