//! The readers of paint files. Each fills a [`Painting`].

mod archive;
mod aseprite;
mod colors;
mod krita;
mod openraster;
mod psd;

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{IVec2, UVec2};

use self::archive::Archive;
use crate::{
    art::{
        Image, ImageError, Painting,
        painting::{Cel, MAX_CANVAS_PIXELS, MAX_STORED_PIXELS},
    },
    base::panics,
};

/// Groups within groups, beyond which a file is refused.
const MAX_NESTING: usize = 64;

/// The pixels that a file's layers and masks have taken so far.
#[derive(Default)]
struct PixelBudget(AtomicU64);

/// The format is told from the first bytes, whatever the file's name.
pub(crate) fn decode(bytes: &[u8]) -> Result<Painting, ImageError> {
    let read = match bytes {
        [b'8', b'B', b'P', b'S', ..] => psd::read,
        [b'P', b'K', ..] => read_archive,
        [_, _, _, _, 0xe0, 0xa5, ..] => aseprite::read,
        _ => return Err(damaged("it is no Aseprite, Photoshop, Krita or OpenRaster file")),
    };
    let painting = panics::catch(|| read(bytes)).map_err(ImageError::Damaged)??;
    check_pixels(0, painting.canvas, painting.all_layers().len())?;
    Ok(painting)
}

fn read_archive(bytes: &[u8]) -> Result<Painting, ImageError> {
    let archive = Archive::open(bytes)?;
    if krita::is_krita(&archive) { krita::read(&archive) } else { openraster::read(&archive) }
}

impl PixelBudget {
    /// Called before a picture of this size is made.
    fn spend(&self, size: UVec2) -> Result<(), ImageError> {
        let pixels = size.as_u64vec2().element_product().min(MAX_STORED_PIXELS + 1);
        check_pixels(self.0.fetch_add(pixels, Ordering::Relaxed) + pixels, UVec2::ZERO, 0)
    }
}

/// The whole canvas in one colour, which has straight alpha.
fn filled(canvas: UVec2, color: [u8; 4]) -> Cel {
    Cel { image: Image::from_rgba(image::RgbaImage::from_pixel(canvas.x, canvas.y, color.into())), origin: IVec2::ZERO }
}

fn damaged(cause: impl ToString) -> ImageError {
    ImageError::Damaged(cause.to_string())
}

fn check_nesting(depth: usize) -> Result<(), ImageError> {
    if depth > MAX_NESTING {
        Err(damaged(format!("its groups are nested more than {MAX_NESTING} deep")))
    } else {
        Ok(())
    }
}

/// For `layer_count` layers that hold `stored_pixels` in all.
fn check_pixels(stored_pixels: u64, canvas: UVec2, layer_count: usize) -> Result<(), ImageError> {
    let canvas_pixels = canvas.as_u64vec2().element_product().saturating_mul(layer_count as u64);
    if stored_pixels > MAX_STORED_PIXELS || canvas_pixels > MAX_CANVAS_PIXELS {
        return Err(ImageError::TooManyLayers);
    }
    Ok(())
}
