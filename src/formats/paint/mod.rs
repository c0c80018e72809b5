//! The readers of paint files. Each fills a [`Painting`].

mod aseprite;
mod openraster;
mod psd;

use glam::UVec2;

use crate::{
    art::{
        ImageError,
        painting::{Cel, MAX_CANVAS_PIXELS, MAX_STORED_PIXELS, Mask, Mix, Paint, PaintLayer, Painting},
    },
    base::panics,
};

/// Groups within groups, beyond which a file is refused.
const MAX_NESTING: usize = 64;

/// The format is told from the first bytes, whatever the file's name.
pub(crate) fn decode(bytes: &[u8]) -> Result<Painting, ImageError> {
    let read = match bytes {
        [b'8', b'B', b'P', b'S', ..] => psd::read,
        [b'P', b'K', ..] => openraster::read,
        [_, _, _, _, 0xe0, 0xa5, ..] => aseprite::read,
        _ => return Err(damaged("it is no Aseprite, Photoshop or OpenRaster file")),
    };
    let painting = panics::catch(|| read(bytes)).map_err(ImageError::Damaged)??;
    check_pixels(0, painting.canvas, painting.all_layers().len())?;
    Ok(painting)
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
