//! Decoded pixels, shared between nodes.

use std::{
    fmt,
    ops::Range,
    sync::{Arc, OnceLock, Weak},
};

use glam::{DVec2, UVec2, UVec4, Vec4};
use rayon::prelude::*;

use super::{
    Coverage,
    pixels::{Pixel, Pixels, Row},
};
use crate::base::{Color, color::straight};

/// A picture in memory. Clones share the pixels, and two images are equal if they share them.
#[derive(Clone)]
pub struct Image(Arc<Bitmap>);

struct Bitmap {
    size: UVec2,
    pixels: Pixels,
    paint_bounds: Region,
    coverage: OnceLock<Arc<Coverage>>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Plain,
    /// Its file has a colour profile or gamma, on which programs differ.
    ColorTagged,
    /// The frames of an animation, one under another.
    Frames,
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
        Self::from_straight(image, Kind::Plain)
    }

    /// As [`Self::from_rgba`], for pixels from a file that has a colour profile or gamma.
    pub(super) fn from_color_tagged(image: image::RgbaImage) -> Self {
        Self::from_straight(image, Kind::ColorTagged)
    }

    pub(crate) fn from_premultiplied(size: UVec2, pixels: Vec<Pixel>) -> Self {
        Self::from_area(size, Region { origin: UVec2::ZERO, size }, pixels)
    }

    /// One that is transparent but for `area`, whose rows are `pixels`.
    pub(super) fn from_area(size: UVec2, area: Region, pixels: Vec<Pixel>) -> Self {
        Self::new(size, Pixels::new(area, pixels), Kind::Plain)
    }

    /// `frames`, which are each of the size `cell`, one under another.
    pub(super) fn from_frames(cell: UVec2, frames: Vec<Self>) -> Self {
        let size = cell.with_y(cell.y * frames.len() as u32);
        let mut pixels = Pixels::default();
        for (frame, number) in frames.into_iter().zip(0..) {
            pixels.append(&frame.0.pixels, number * cell.y);
        }
        Self::new(size, pixels, Kind::Frames)
    }

    fn from_straight(image: image::RgbaImage, kind: Kind) -> Self {
        let size = UVec2::from(image.dimensions());
        let mut pixels: Vec<Pixel> =
            bytemuck::try_cast_vec(image.into_raw()).unwrap_or_else(|(_, bytes)| bytes.as_chunks().0.to_vec());
        premultiply_all(&mut pixels);
        Self::new(size, Pixels::new(Region { origin: UVec2::ZERO, size }, pixels), kind)
    }

    fn new(size: UVec2, pixels: Pixels, kind: Kind) -> Self {
        let paint_bounds = pixels.bounds(Region { origin: UVec2::ZERO, size }).unwrap_or_default();
        Self(Arc::new(Bitmap { size, pixels, paint_bounds, coverage: OnceLock::new(), kind }))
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
        self.0.coverage.get_or_init(|| Arc::new(Coverage::of(self)))
    }

    /// The smallest region that holds every pixel that is not transparent.
    pub(crate) fn paint_bounds(&self) -> Region {
        self.0.paint_bounds
    }

    /// The pixels that it takes memory for.
    pub(crate) fn stored_pixels(&self) -> usize {
        self.0.pixels.count()
    }

    /// Whether other programs may show its file in other colours than these.
    pub(crate) fn is_color_tagged(&self) -> bool {
        self.0.kind == Kind::ColorTagged
    }

    /// Whether it is the frames of an animation. All of it may be far too large for a file or a texture.
    pub(crate) fn holds_frames(&self) -> bool {
        self.0.kind == Kind::Frames
    }

    pub(crate) fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn downgrade(&self) -> WeakImage {
        WeakImage(Arc::downgrade(&self.0))
    }

    #[inline]
    pub(crate) fn row(&self, y: u32) -> Row<'_> {
        self.0.pixels.row(y)
    }

    /// Transparent outside the image.
    pub(crate) fn pixel(&self, at: UVec2) -> Pixel {
        self.row(at.y).get(at.x)
    }

    /// Premultiplied and unfiltered, at a fraction of `region` from its top left.
    pub(crate) fn color_at(&self, region: Region, at: DVec2) -> Vec4 {
        Color(self.pixel(region.origin.saturating_add((at * region.size.as_dvec2()).as_uvec2()))).to_vec4()
    }

    pub(crate) fn is_opaque(&self, region: Region) -> bool {
        region.rows().all(|y| {
            let pixels = self.row(y).part(region.columns()).pixels;
            pixels.len() == region.size.x as usize && pixels.iter().all(|pixel| pixel[3] == u8::MAX)
        })
    }

    /// Transparent wherever `stored`, which is this image before its colours were converted, has the opaque colour `key`.
    pub(crate) fn keyed(&self, stored: &Self, key: Color) -> Self {
        let mut pixels = Pixels::default();
        for band in self.0.pixels.bands() {
            let mut kept = self.copy_of(band);
            for (pixel, stored) in kept.iter_mut().zip(stored.copy_of(band)) {
                if stored == key.0 {
                    *pixel = [0; 4];
                }
            }
            pixels.append(&Pixels::new(band, kept), 0);
        }
        let kind = if self.holds_frames() { Kind::Frames } else { Kind::Plain };
        Self::new(self.size(), pixels, kind)
    }

    /// `region` with straight alpha.
    pub(crate) fn to_rgba(&self, region: Region) -> image::RgbaImage {
        let mut pixels = self.copy_of(region);
        pixels.iter_mut().for_each(|pixel| *pixel = straight(*pixel));
        image::RgbaImage::from_raw(region.size.x, region.size.y, pixels.into_flattened()).expect("it has that size")
    }

    /// The rows of `region`, with their transparent pixels.
    pub(super) fn copy_of(&self, region: Region) -> Vec<Pixel> {
        let mut pixels = Vec::with_capacity(region.size.x as usize * region.size.y as usize);
        region.rows().for_each(|y| self.row(y).copy_to(&mut pixels, region.columns()));
        pixels
    }

    /// With this many transparent pixels on each side.
    pub(crate) fn padded(&self, padding: UVec2) -> Self {
        let paint = self.paint_bounds();
        let moved = Region { origin: paint.origin + padding, ..paint };
        Self::from_area(self.size() + 2 * padding, moved, self.copy_of(paint))
    }

    /// `region`, which must lie inside the image, as an image of its own, averaged down to `size`.
    ///
    /// Each pixel counts in exactly one box. A resizing library finds the boxes in floats, which at
    /// some odd sizes loses or doubles a column.
    pub(crate) fn cut(&self, region: Region, size: UVec2) -> Self {
        if region == self.whole() && size == region.size {
            return self.clone();
        }
        let Some(paint) = self.0.pixels.bounds(region) else {
            return Self::from_area(size, Region::default(), Vec::new());
        };
        let within = Region { origin: paint.origin - region.origin, ..paint };
        if size == region.size {
            return Self::from_area(size, within, self.copy_of(paint));
        }
        // The boxes that have paint, each with its number and its pixels.
        let [columns, rows] = [0, 1].map(|axis| {
            let first = |number: u32| {
                let half_steps = 2 * u64::from(number) * u64::from(region.size[axis]) + u64::from(size[axis]);
                (half_steps / (2 * u64::from(size[axis]))) as u32
            };
            let boxes = (0..size[axis]).map(|number| (number, first(number)..first(number + 1)));
            boxes
                .filter(|(_, span)| span.end > within.origin[axis] && span.start < within.end()[axis])
                .collect::<Vec<_>>()
        });
        let area = Region::new(columns[0].0, rows[0].0, columns.len() as u32, rows.len() as u32);
        let mut pixels = vec![[0; 4]; columns.len() * rows.len()];
        let new_sums = || vec![[0_u32; 4]; region.size.x as usize];
        let average_rows = |sums: &mut Vec<[u32; 4]>, (averages, (_, rows)): (&mut [Pixel], (u32, Range<u32>))| {
            sums.fill([0; 4]);
            for y in rows.clone() {
                let row = self.row(region.origin.y + y).part(region.columns());
                let channels = sums[row.start as usize..].as_flattened_mut().iter_mut().zip(row.pixels.as_flattened());
                channels.for_each(|(sum, &channel)| *sum += u32::from(channel));
            }
            for (average, (_, columns)) in averages.iter_mut().zip(&columns) {
                let sums = &sums[columns.start as usize..columns.end as usize];
                let sum: Vec4 = sums.iter().map(|&sum| UVec4::from(sum).as_ivec4().as_vec4()).sum();
                *average = (sum / (columns.len() * rows.len()) as f32 + 0.5).to_array().map(|channel| channel as u8);
            }
        };
        pixels.par_chunks_mut(columns.len()).zip(rows).with_min_len(64).for_each_init(new_sums, average_rows);
        Self::from_area(size, area, pixels)
    }
}

/// From straight alpha.
pub(super) fn premultiply_all(pixels: &mut [Pixel]) {
    for pixel in pixels {
        // Two channels at a time, each rounded exactly, in a form that vectorises.
        let rgba = u32::from_le_bytes(*pixel);
        let alpha = u32::from(pixel[3]);
        let scale = |pair: u32| {
            let product = (pair & 0x00ff_00ff) * alpha + 0x0080_0080;
            (product + (product >> 8 & 0x00ff_00ff)) >> 8 & 0x00ff_00ff
        };
        *pixel = (scale(rgba) | scale(rgba >> 8 & 0xff) << 8 | alpha << 24).to_le_bytes();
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
        (size.min_element() > 0).then_some(Self { origin, size })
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
