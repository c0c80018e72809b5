//! The kinds of file that can be recorded, and their usual sizes and rates.

use std::path::Path;

use glam::{DVec2, UVec2};

use super::{ffmpeg::Codec, png};
use crate::{
    art::has_extension,
    base::Diagnostic,
    scene::{Filter, Settings},
};

/// The longest side of a picture and of a video, unless a size is given.
const PICTURE_SIDE: f64 = 640.0;
const VIDEO_SIDE: f64 = 1280.0;
const MAX_SIDE: u32 = 8192;
/// GIF delays are in hundredths of a second, and players slow down any that is shorter than two.
const SHORTEST_GIF_DELAY: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Gif,
    Apng,
    Pngs,
    Video(Codec),
}

impl Format {
    pub fn of(path: &Path) -> Result<Self, Diagnostic> {
        let known = [
            ("gif", Self::Gif),
            ("apng", Self::Apng),
            ("png", Self::Pngs),
            ("mp4", Self::Video(Codec::Mp4)),
            ("webm", Self::Video(Codec::Webm)),
            ("webp", Self::Video(Codec::Webp)),
        ];
        if let Some((_, format)) = known.into_iter().find(|(extension, _)| has_extension(path, &[extension])) {
            return Ok(format);
        }
        if png::is_folder(path) {
            return Ok(Self::Pngs);
        }
        Err(Diagnostic::error(format!("`{}` is of no format that can be recorded", path.display()))
            .hint("end its name in .gif, .apng, .mp4, .webm or .webp; or in .png or `/`, for numbered pictures"))
    }

    pub fn nearest_fps(self, wanted: Option<f64>) -> f64 {
        match (self, wanted) {
            (Self::Gif, Some(fps)) => 100.0 / (100.0 / fps).round().max(SHORTEST_GIF_DELAY),
            (_, Some(fps)) => fps,
            (Self::Gif | Self::Video(Codec::Webp), None) => 25.0,
            (_, None) => 30.0,
        }
    }

    /// Pixel art is magnified by a whole number, and shrunk only if it is very large.
    pub fn usual_size(self, settings: &Settings) -> UVec2 {
        let is_video = matches!(self, Self::Video(Codec::Mp4 | Codec::Webm));
        let side = if is_video || self == Self::Pngs { VIDEO_SIDE } else { PICTURE_SIDE };
        let fit = side / settings.design_size.max_element();
        let is_pixel_art = settings.effective_filter() == Filter::Nearest;
        let scale = if is_pixel_art && fit >= 0.5 { fit.floor().max(1.0) } else { fit.min(1.0) };
        // Video in 4:2:0 has even sides.
        let step = if is_video { 2.0 } else { 1.0 };
        ((settings.design_size * scale / step).round().max(DVec2::ONE) * step).as_uvec2()
    }

    pub fn check(self, size: UVec2) -> Result<(), Diagnostic> {
        if size.max_element() > MAX_SIDE {
            let message = format!("a recording has at most {MAX_SIDE} px a side");
            return Err(Diagnostic::error(message).hint("give a smaller size"));
        }
        if self == Self::Video(Codec::Mp4) && size % 2 != UVec2::ZERO {
            let even = size + size % 2;
            return Err(Diagnostic::error("players take an MP4 only with an even width and height")
                .hint(format!("give a size of {}x{}", even.x, even.y)));
        }
        Ok(())
    }
}
