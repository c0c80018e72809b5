//! From an SVG file to an [`Image`].

use resvg::{tiny_skia, usvg};

use super::{Image, ImageError, decode::check_size};

/// Whether `bytes` start as XML does.
pub(super) fn is_markup(bytes: &[u8]) -> bool {
    bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start().starts_with(b"<")
}

/// Draws it at its own size, without its text and the pictures that it holds or names.
pub(super) fn decode(bytes: &[u8]) -> Result<Image, ImageError> {
    // The library's own resolver would read any file that the drawing names.
    let image_href =
        usvg::ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };
    let resolvers = usvg::Resolvers { image_href };
    let tree = usvg::Tree::from_data(bytes, &usvg::Options::default(), &resolvers);
    let tree = tree.map_err(|error| ImageError::Damaged(error.to_string()))?;
    let whole_size = tree.size().to_int_size();
    let size = check_size(whole_size.width(), whole_size.height())?;
    let mut pixmap = tiny_skia::Pixmap::new(size.x, size.y).ok_or(ImageError::TooLarge(size.x, size.y))?;
    let scale =
        tiny_skia::Transform::from_scale(size.x as f32 / tree.size().width(), size.y as f32 / tree.size().height());
    resvg::render(&tree, scale, &mut pixmap.as_mut());
    Ok(Image::from_premultiplied(size, pixmap.data().as_chunks().0.to_vec()))
}
