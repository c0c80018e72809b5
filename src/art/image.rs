//! Decoded pixels, shared between nodes.

use std::{
    fmt,
    sync::{Arc, OnceLock, Weak},
};

use glam::{DVec2, UVec2, Vec4};
use rayon::prelude::*;

use super::{
    Coverage, Region,
    downscale::downscale,
    frames::Frames,
    pixels::{Pixel, Pixels, Row, premultiply_all},
};
use crate::base::{Color, Tone, color::unpremultiply};

/// A picture in memory. Clones share the pixels, and two images are equal if they share them.
#[derive(Clone)]
pub struct Image(Arc<Bitmap>);

struct Bitmap {
    size: UVec2,
    storage: Storage,
    paint_bounds: Region,
    coverage: OnceLock<Arc<Coverage>>,
    /// Whether its file has a colour profile or gamma, on which programs differ.
    is_color_tagged: bool,
}

enum Storage {
    Still(Pixels),
    Animated(Frames),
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
        Self(Arc::new(Bitmap::from_rgba(image)))
    }

    /// As [`Self::from_rgba`], for pixels from a file that has a colour profile or gamma.
    pub(super) fn from_color_tagged(image: image::RgbaImage) -> Self {
        Self(Arc::new(Bitmap { is_color_tagged: true, ..Bitmap::from_rgba(image) }))
    }

    pub(crate) fn from_premultiplied(size: UVec2, pixels: Vec<Pixel>) -> Self {
        Self::from_pixels(size, Pixels::new(Region::of_size(size), pixels))
    }

    pub(super) fn from_pixels(size: UVec2, pixels: Pixels) -> Self {
        Self(Arc::new(Bitmap::new(size, Storage::Still(pixels))))
    }

    pub(super) fn from_frames(frames: Frames) -> Self {
        Self(Arc::new(Bitmap::new(frames.size(), Storage::Animated(frames))))
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.0.size
    }

    /// The region that is the whole image.
    pub fn whole(&self) -> Region {
        Region::of_size(self.size())
    }

    pub(crate) fn coverage(&self) -> &Arc<Coverage> {
        self.0.coverage.get_or_init(|| Arc::new(Coverage::of(self)))
    }

    /// The smallest region that holds every pixel that is not transparent.
    pub(crate) fn paint_bounds(&self) -> Region {
        self.0.paint_bounds
    }

    /// Whether other programs may show its file in other colours than these.
    pub(crate) fn is_color_tagged(&self) -> bool {
        self.0.is_color_tagged
    }

    /// Whether it is the frames of an animation. All of it may be far too large for a file or a texture.
    pub(crate) fn holds_frames(&self) -> bool {
        matches!(self.0.storage, Storage::Animated(_))
    }

    /// Unique among the images that are alive.
    pub(crate) fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn downgrade(&self) -> WeakImage {
        WeakImage(Arc::downgrade(&self.0))
    }

    #[inline]
    pub(crate) fn row(&self, y: u32) -> Row<'_> {
        match &self.0.storage {
            Storage::Still(pixels) => pixels.row(y),
            Storage::Animated(frames) => frames.row(y),
        }
    }

    /// Transparent outside the image.
    pub(crate) fn pixel(&self, at: UVec2) -> Pixel {
        match &self.0.storage {
            Storage::Still(pixels) => pixels.row(at.y).get(at.x),
            Storage::Animated(frames) => frames.pixel(at),
        }
    }

    /// Premultiplied and unfiltered, at a fraction of `region` from its top left.
    pub(crate) fn color_at(&self, region: Region, at: DVec2) -> Vec4 {
        let in_region = (at * region.size.as_dvec2()).as_uvec2();
        Color(self.pixel(region.origin.saturating_add(in_region))).to_vec4()
    }

    pub(crate) fn is_opaque(&self, region: Region) -> bool {
        region.rows().all(|y| {
            let row = self.row(y);
            let pixels = row.part(region.columns()).pixels;
            pixels.len() == region.size.x as usize && pixels.iter().all(|pixel| pixel[3] == u8::MAX)
        })
    }

    /// Transparent wherever `stored`, which is this image before its colours were converted, has the opaque colour `key`.
    pub(crate) fn keyed(&self, stored: &Self, key: Color) -> Self {
        match (&self.0.storage, &stored.0.storage) {
            (Storage::Still(pixels), Storage::Still(stored)) => {
                Self::from_pixels(self.size(), pixels.keyed(stored, key.0))
            }
            (Storage::Animated(frames), Storage::Animated(stored)) => Self::from_frames(frames.keyed(stored, key.0)),
            // Converting colours does not change how an image is stored.
            _ => self.clone(),
        }
    }

    /// With `tone` applied to each pixel. Its alpha is the same.
    pub(crate) fn toned(&self, tone: &Tone) -> Self {
        const FEWEST_ROWS: usize = 16;
        let paint = self.paint_bounds();
        let mut pixels = vec![Pixel::default(); paint.pixel_count() as usize];
        let width = paint.size.x.max(1) as usize;
        pixels.par_chunks_mut(width).with_min_len(FEWEST_ROWS).enumerate().for_each(|(y, toned)| {
            let row = self.row(paint.origin.y + y as u32);
            // Art is mostly runs of one colour.
            let mut last = [Pixel::default(); 2];
            for (toned, &pixel) in
                toned.iter_mut().skip(row.start.saturating_sub(paint.origin.x) as usize).zip(&*row.pixels)
            {
                if pixel != last[0] {
                    let color = tone.apply(Vec4::from_array(pixel.map(f32::from))) + 0.5;
                    last = [pixel, color.to_array().map(|channel| channel as u8)];
                }
                *toned = last[1];
            }
        });
        Self::from_pixels(self.size(), Pixels::new(paint, pixels))
    }

    /// `region` with straight alpha.
    pub(crate) fn to_rgba(&self, region: Region) -> image::RgbaImage {
        let mut pixels = self.copy_of(region);
        for pixel in &mut pixels {
            *pixel = unpremultiply(*pixel);
        }
        image::RgbaImage::from_raw(region.size.x, region.size.y, pixels.into_flattened()).expect("it has that size")
    }

    /// The rows of `region`, with their transparent pixels.
    pub(super) fn copy_of(&self, region: Region) -> Vec<Pixel> {
        let mut pixels = Vec::with_capacity(region.pixel_count() as usize);
        for y in region.rows() {
            self.row(y).copy_to(&mut pixels, region.columns());
        }
        pixels
    }

    /// With this many transparent pixels on each side.
    pub(crate) fn padded(&self, padding: UVec2) -> Self {
        let paint = self.paint_bounds();
        let moved = Region { origin: paint.origin + padding, ..paint };
        Self::from_pixels(self.size() + 2 * padding, Pixels::new(moved, self.copy_of(paint)))
    }

    /// `region`, which must lie inside the image, as an image of its own, averaged down to `size`.
    pub(crate) fn cut(&self, region: Region, size: UVec2) -> Self {
        if region == self.whole() && size == region.size {
            return self.clone();
        }
        let Some(paint) = self.0.storage.bounds(region) else { return Self::from_pixels(size, Pixels::default()) };
        let paint_in_region = Region { origin: paint.origin - region.origin, ..paint };
        if size == region.size {
            Self::from_pixels(size, Pixels::new(paint_in_region, self.copy_of(paint)))
        } else {
            Self::from_pixels(size, downscale(self, region, paint_in_region, size))
        }
    }
}

impl Bitmap {
    fn new(size: UVec2, storage: Storage) -> Self {
        let paint_bounds = storage.bounds(Region::of_size(size)).unwrap_or_default();
        Self { size, storage, paint_bounds, coverage: OnceLock::new(), is_color_tagged: false }
    }

    fn from_rgba(image: image::RgbaImage) -> Self {
        let size = UVec2::from(image.dimensions());
        // The cast reuses the memory. It fails if the capacity is not a whole number of pixels.
        let mut pixels: Vec<Pixel> =
            bytemuck::try_cast_vec(image.into_raw()).unwrap_or_else(|(_, bytes)| bytes.as_chunks().0.to_vec());
        premultiply_all(&mut pixels);
        Self::new(size, Storage::Still(Pixels::new(Region::of_size(size), pixels)))
    }
}

impl Storage {
    /// A region within `limit` that holds all the paint there.
    fn bounds(&self, limit: Region) -> Option<Region> {
        match self {
            Self::Still(pixels) => pixels.bounds(limit),
            Self::Animated(frames) => frames.bounds(limit),
        }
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

impl Edge {
    /// The pixel that is read at `index`, which may lie one beyond either end of `0..length`.
    pub(crate) fn resolve(self, index: i64, length: u32) -> u32 {
        match self {
            Self::Wrap => index.rem_euclid(length.into()) as u32,
            Self::Clamp | Self::Mirror => index.clamp(0, i64::from(length) - 1) as u32,
        }
    }
}
