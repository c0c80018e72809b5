//! Writes a loop as a GIF.

use std::{
    io::{self, BufWriter, Seek, SeekFrom, Write},
    path::Path,
};

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use glam::UVec2;
use image::RgbaImage;

use super::{film::Film, palette::Palette};
use crate::{Diagnostic, Filter, save::Draft};

/// What store pages commonly take, less a margin for the estimate's error.
const BUDGET: f64 = 4.6e6;
/// A GIF is not shrunk to a longest side below this for its budget.
const SMALLEST: f64 = 200.0;
/// The frames that the palette is fitted to, and the most pixels that they may have.
const SAMPLES: u32 = 16;
const SAMPLE_PIXELS: u32 = 8 << 20;
/// Where the palette starts in the file.
const PALETTE_AT: u64 = 13;

pub(super) fn write(film: &mut Film<'_>, path: &Path, may_shrink: bool) -> Result<(), Diagnostic> {
    let mut draft = Draft::new(path)?;
    // In pixel art, a colour that shows in few frames has no near one to stand in for it.
    let wanted = if film.scene.settings().effective_filter() == Filter::Nearest { SAMPLES } else { film.frames() / 16 };
    let palette = loop {
        let samples = film.samples((SAMPLE_PIXELS / film.size().element_product()).min(wanted).clamp(4, SAMPLES))?;
        let mut palette = Palette::new(&samples, !film.is_opaque());
        match may_shrink.then(|| smaller_size(film, &samples, &mut palette)).flatten() {
            Some(size) => film.scene.set_window(size),
            None => break palette,
        }
    };
    let mut writer =
        draft.attempt(|file| Writer::new(BufWriter::new(file.try_clone()?), film.size(), film.fps, palette))?;
    film.play(path, |picture| writer.add(&picture))?;
    draft.attempt(|_| writer.finish())?;
    draft.commit()
}

/// The size to try next, if the GIF would be over its budget.
fn smaller_size(film: &Film<'_>, samples: &[RgbaImage], palette: &mut Palette) -> Option<UVec2> {
    let (mut bytes, size) = (0, film.size());
    for sample in samples {
        let mut frame = Frame { buffer: palette.map(sample).into(), ..Frame::default() };
        frame.make_lzw_pre_encoded();
        bytes += frame.buffer.len();
    }
    let excess = bytes as f64 / samples.len() as f64 * f64::from(film.frames()) / BUDGET;
    let (settings, side) = (film.scene.settings(), f64::from(size.max_element()));
    let design = settings.design_size.max_element();
    let is_pixel_art = settings.effective_filter() == Filter::Nearest && design <= super::PICTURE_SIDE;
    // Detail grows denser as the picture shrinks, so bytes fall more slowly than pixels.
    let wanted =
        if is_pixel_art { (side - design).max(design) } else { (side * excess.powf(-0.6) / 16.0).floor() * 16.0 };
    let wanted = wanted.max(if is_pixel_art { design } else { SMALLEST });
    (excess > 1.0 && wanted < side - 1.0)
        .then(|| (settings.design_size * wanted / design).round().as_uvec2().max(UVec2::ONE))
}

struct Writer<W: Write> {
    encoder: Encoder<W>,
    palette: Palette,
    delay: u16,
    previous: Vec<u8>,
}

impl<W: Write + Seek> Writer<W> {
    fn new(out: W, size: UVec2, fps: f64, palette: Palette) -> io::Result<Self> {
        let mut encoder = Encoder::new(out, size.x as u16, size.y as u16, &palette.bytes()).map_err(to_io)?;
        encoder.set_repeat(Repeat::Infinite).map_err(to_io)?;
        Ok(Self { encoder, palette, delay: (100.0 / fps).round() as u16, previous: Vec::new() })
    }

    /// Writes only the rows from the first that has changed to the last.
    fn add(&mut self, picture: &RgbaImage) -> io::Result<()> {
        let (entries, width, has_clear) = (self.palette.map(picture), picture.width() as usize, self.palette.has_clear);
        let changed = || entries.chunks(width).zip(self.previous.chunks(width)).map(|(now, before)| now != before);
        let is_clear = has_clear && entries.contains(&0);
        let rows = match self.previous.is_empty() || has_clear {
            true => 0..picture.height() as usize,
            false => {
                changed().position(|differs| differs).unwrap_or(0)
                    ..changed().rposition(|differs| differs).unwrap_or(0) + 1
            }
        };
        let frame = Frame {
            delay: self.delay,
            dispose: if has_clear { DisposalMethod::Background } else { DisposalMethod::Keep },
            transparent: is_clear.then_some(0),
            top: rows.start as u16,
            width: width as u16,
            height: rows.len() as u16,
            buffer: entries[rows.start * width..rows.end * width].into(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(to_io)?;
        self.previous = entries;
        Ok(())
    }

    /// The palette may have grown since it was first written.
    fn finish(self) -> io::Result<()> {
        let mut out = self.encoder.into_inner().map_err(to_io)?;
        out.seek(SeekFrom::Start(PALETTE_AT))?;
        out.write_all(&self.palette.bytes())?;
        out.flush()
    }
}

fn to_io(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}
