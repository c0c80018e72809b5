//! Decoded pixels, shared between nodes.

use std::{
    fmt,
    ops::Range,
    sync::{Arc, Weak},
};

use fast_image_resize::{FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer, images};
use glam::UVec2;

use super::Coverage;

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

    /// A copy of the pixels of `region`, which must lie inside the image.
    pub(crate) fn pixels(&self, region: Region) -> Vec<Pixel> {
        let width = region.size.x as usize;
        let mut pixels = Vec::with_capacity(width * region.size.y as usize);
        for y in region.rows() {
            match self.row(y) {
                Some(row) => pixels.extend_from_slice(&row[region.origin.x as usize..][..width]),
                None => pixels.resize(pixels.len() + width, [0; 4]),
            }
        }
        pixels
    }

    /// `region` as an image of its own, averaged down to `size`.
    pub(crate) fn cut(&self, region: Region, size: UVec2) -> Self {
        if region == self.whole() && size == region.size {
            return self.clone();
        }
        let pixels = self.pixels(region);
        if size == region.size {
            return Self::from_premultiplied(size, pixels);
        }
        let mut shrunk = vec![[0; 4]; size.x as usize * size.y as usize];
        let from = images::ImageRef::new(region.size.x, region.size.y, pixels.as_flattened(), PixelType::U8x4)
            .expect("the buffer has the region's size");
        let mut to = images::Image::from_slice_u8(size.x, size.y, shrunk.as_flattened_mut(), PixelType::U8x4)
            .expect("the buffer has the size asked for");
        let average = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Box)).use_alpha(false);
        Resizer::new().resize(&from, &mut to, &average).expect("the pixel types match");
        Self::from_premultiplied(size, shrunk)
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
