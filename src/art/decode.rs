//! From the bytes of a PNG, JPEG, WebP or SVG file to an [`Image`], and from a picture to a PNG.

use std::{io::Cursor, path::Path};

use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, metadata::Orientation};

use super::{ColorProfiles, Image, color_space::ColorTags};
use crate::base::Diagnostic;

const MAX_SIDE: u32 = 65_536;
const MAX_PIXELS: u64 = 1 << 28;

/// Why bytes could not be read as an image.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// The content is of no format that we read, whatever the file is called.
    #[error("it is not a PNG, JPEG or WebP image")]
    UnknownFormat,
    /// The image's width and height are past the limits.
    #[error("it is {0}×{1} px, past the limit of {MAX_SIDE} px a side or 268 million pixels")]
    TooLarge(u32, u32),
    /// A paint file's layers are past the limits, taken together.
    #[error("its layers are past the limit of 537 million pixels, or of 8.6 billion with each as large as the canvas")]
    TooManyLayers,
    /// The decoder gave up, for the reason given.
    #[error("it is damaged or only partly written ({0})")]
    Damaged(String),
}

impl Image {
    pub(crate) const EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "webp", "svg"];

    /// Whether `path` is named like a file that [`Self::decode`] reads.
    pub(crate) fn has_known_extension(path: &Path) -> bool {
        super::has_extension(path, Self::EXTENSIONS)
    }

    /// Decodes a PNG, JPEG or WebP file's content, turns it upright as its EXIF data says, and converts it to sRGB from its
    /// colour profile or gamma. With the feature `formats`, it also draws an SVG file at its own size.
    pub fn decode(bytes: &[u8]) -> Result<Self, ImageError> {
        Self::decode_with(bytes, ColorProfiles::Convert)
    }

    pub(crate) fn decode_with(bytes: &[u8], profiles: ColorProfiles) -> Result<Self, ImageError> {
        #[cfg(feature = "formats")]
        if super::svg::is_markup(bytes) {
            return super::svg::decode(bytes);
        }
        let format = image::guess_format(bytes)
            .ok()
            .filter(|format| matches!(format, ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP))
            .ok_or(ImageError::UnknownFormat)?;
        if is_cut_short(format, bytes) {
            return Err(ImageError::Damaged("its end is missing".to_owned()));
        }
        let damaged = |error: image::ImageError| ImageError::Damaged(error.to_string().trim().to_owned());
        let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
        let (width, height) = decoder.dimensions();
        check_size(width, height)?;
        let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
        let tags = match format {
            ImageFormat::Png => ColorTags::of_png(bytes),
            _ => ColorTags::of_icc(decoder.icc_profile().unwrap_or_default()),
        };
        let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
        image.apply_orientation(orientation);
        let pixels = tags.apply(image, profiles);
        let image = if tags.are_present() { Self::from_color_tagged(pixels) } else { Self::from_rgba(pixels) };
        // Computed here because decoding runs in parallel, and drawing, which needs it, does not.
        image.coverage();
        Ok(image)
    }
}

/// The content of a PNG file.
pub fn encode_png(picture: &image::RgbaImage) -> Result<Vec<u8>, Diagnostic> {
    let mut png = Vec::new();
    picture
        .write_with_encoder(image::codecs::png::PngEncoder::new(&mut png))
        .map_err(|error| Diagnostic::error(format!("cannot encode the picture: {error}")))?;
    Ok(png)
}

/// Refuses an image that is empty or past the limits.
pub(crate) fn check_size(width: u32, height: u32) -> Result<UVec2, ImageError> {
    if width.min(height) == 0 {
        Err(ImageError::Damaged("it has no pixels".to_owned()))
    } else if width.max(height) > MAX_SIDE || u64::from(width) * u64::from(height) > MAX_PIXELS {
        Err(ImageError::TooLarge(width, height))
    } else {
        Ok(UVec2::new(width, height))
    }
}

/// The JPEG and WebP decoders fill in what is missing, which would put a half-saved file on screen.
fn is_cut_short(format: ImageFormat, bytes: &[u8]) -> bool {
    match format {
        ImageFormat::Jpeg => is_jpeg_cut_short(bytes),
        ImageFormat::WebP => is_webp_cut_short(bytes),
        _ => false,
    }
}

fn is_jpeg_cut_short(bytes: &[u8]) -> bool {
    const FILL: u8 = 0xff;
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    // Steps over the segments before the scan, since a thumbnail in one has its own end marker.
    let mut at = 2;
    while let Some(&[0xff, marker, high, low]) = bytes.get(at..at + 4)
        && marker != START_OF_SCAN
    {
        at += if marker == FILL { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
    }
    let scan = bytes.get(at..).unwrap_or_default();
    !scan.windows(2).any(|pair| pair == END_OF_IMAGE)
}

/// The file starts with `RIFF` and the length of what follows.
fn is_webp_cut_short(bytes: &[u8]) -> bool {
    let [_, _, _, _, a, b, c, d, ref rest @ ..] = *bytes else { return true };
    let stated_length = u32::from_le_bytes([a, b, c, d]) as usize;
    // The last byte of an odd length may be missing.
    rest.len() < stated_length & !1
}
