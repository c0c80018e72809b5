//! Writes a recording as a GIF, within a limit on its bytes.

mod frames;
mod lzw;
mod palette;

use std::{
    fs::File,
    io::{self, BufWriter, Seek, SeekFrom, Write},
};

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use glam::UVec2;
use image::RgbaImage;

use self::{frames::FrameEncoder, palette::Palette};
use super::{OutputFile, film::Film};
use crate::{base::Diagnostic, scene::Filter};

/// How many levels a pixel may be off to save bytes. Beyond the last one streaks show, and a smaller picture is better.
const TOLERANCES: [u8; 6] = [0, 6, 8, 10, 12, 15];
/// The share of the limit that is aimed for, since the size is estimated from a few frames.
const AIM: f64 = 0.94;
/// A GIF is not shrunk to a longest side below this.
const SMALLEST_SIDE: f64 = 96.0;
/// The frames that the palette is fitted to, and the most pixels that they may have.
const MAX_SAMPLES: u32 = 16;
const MAX_SAMPLE_PIXELS: u32 = 8 << 20;
/// The size is estimated from this many runs of this many frames.
const TRIAL_RUNS: u32 = 5;
const TRIAL_FRAMES: u32 = 3;
/// Where the palette starts in the file.
const PALETTE_AT: u64 = 13;

#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub bytes: u64,
    /// Whether the picture may be made smaller for it.
    pub may_shrink: bool,
}

/// The search for the best GIF within a limit.
struct Fitting {
    limit: Limit,
    /// What estimates are multiplied by. It grows when one was too low.
    caution: f64,
}

struct Writer<'a> {
    file: Encoder<BufWriter<File>>,
    frames: FrameEncoder<'a>,
    delay: u16,
    /// The latest frame waits, since the next one decides whether it is to be wiped.
    pending: Option<Frame<'static>>,
    starts_transparent: bool,
    count: u32,
}

pub(super) fn write(film: &mut Film<'_>, output: &OutputFile, limit: Option<Limit>) -> Result<(), Diagnostic> {
    let usual_size = film.size();
    let max_bytes = limit.map_or(u64::MAX, |limit| limit.bytes);
    let mut fitting = limit.map(|limit| Fitting { limit, caution: 1.0 });
    loop {
        let mut draft = output.draft()?;
        let mut palette = fit_palette(film)?;
        let tolerance = match &fitting {
            Some(fitting) => fitting.tolerance_or_shrink(film, &mut palette)?,
            None => Some(0),
        };
        let Some(tolerance) = tolerance else { continue };

        let mut writer = draft.attempt(|file| Writer::new(file.try_clone()?, film, &mut palette, tolerance))?;
        let encoded = film.play(|picture| writer.add(&picture, max_bytes))?;
        let share_written = f64::from(writer.count) / f64::from(film.frames());
        match (encoded.and_then(|()| writer.finish(max_bytes)), &mut fitting) {
            (Err(error), Some(fitting)) if error.get_ref().is_some_and(|cause| cause.is::<PastLimit>()) => {
                fitting.caution /= share_written * AIM;
            }
            (outcome, _) => {
                draft.attempt(|_| outcome)?;
                film.notes.extend(describe_loss(film.size(), usual_size, tolerance, max_bytes));
                return draft.commit();
            }
        }
    }
}

fn describe_loss(size: UVec2, usual_size: UVec2, tolerance: u8, max_bytes: u64) -> Option<String> {
    let smaller = (size != usual_size).then(|| format!("it is shrunk to {}×{}", size.x, size.y));
    let lossy = (tolerance > 0).then(|| format!("a pixel may be off by {tolerance} levels"));
    let losses: Vec<_> = smaller.into_iter().chain(lossy).collect();
    (!losses.is_empty()).then(|| format!("to fit in {max_bytes} bytes, {}", losses.join(", and ")))
}

fn fit_palette(film: &mut Film<'_>) -> Result<Palette, Diagnostic> {
    let is_pixel_art = is_pixel_art(film);
    // In pixel art, a colour that shows in few frames has no near one to stand in for it.
    let wanted = if is_pixel_art { MAX_SAMPLES } else { film.frames() / 16 };
    let count = (MAX_SAMPLE_PIXELS / film.size().element_product()).min(wanted).clamp(4, MAX_SAMPLES);
    let dissolve_frames = film.plan.dissolve_frames;
    let plain_frames = film.frames() - dissolve_frames;
    let mut spread = |first: u32, frames: u32, count: u32| -> Result<Vec<_>, _> {
        let count = count.min(frames);
        (0..count).map(|number| film.sample(first + (2 * number + 1) * frames / (2 * count))).collect()
    };
    let samples = spread(0, plain_frames, count)?;
    // Each dissolving frame mixes the few colours of pixel art into others of its own.
    let dissolving = spread(plain_frames, dissolve_frames, if is_pixel_art { count } else { count / 4 })?;

    let is_translucent = |pixel: &&image::Rgba<u8>| (8..248).contains(&pixel[3]);
    let translucent = samples[0].pixels().filter(is_translucent).count();
    film.notes.clear();
    if translucent * 100 > samples[0].pixels().len() {
        film.notes.push("a GIF's pixel is either there or not; a .webp or .apng keeps what is see-through".to_owned());
    }
    Ok(Palette::new(&samples, &dissolving, !film.is_opaque()))
}

fn is_pixel_art(film: &Film<'_>) -> bool {
    film.scene.settings().effective_filter() == Filter::Nearest
}

impl Fitting {
    /// The least tolerance at which the GIF should fit. Failing that, it makes the picture smaller for another try.
    fn tolerance_or_shrink(&self, film: &mut Film<'_>, palette: &mut Palette) -> Result<Option<u8>, Diagnostic> {
        let design = film.scene.settings().design_size;
        let side = f64::from(film.size().max_element());
        // Magnified pixel art loses nothing by a lower magnification.
        let is_magnified = self.limit.may_shrink && is_pixel_art(film) && side > design.max_element() * 1.5;
        let tolerances = if is_magnified { &TOLERANCES[..1] } else { &TOLERANCES };
        let runs = trial_runs(film)?;
        let mut excess = 0.0;
        for &tolerance in tolerances {
            let bytes = estimate(&runs, palette, tolerance, film.frames()) * self.caution;
            excess = bytes / (self.limit.bytes as f64 * AIM);
            if excess <= 1.0 {
                return Ok(Some(tolerance));
            }
        }
        if !self.limit.may_shrink || side <= SMALLEST_SIDE && !is_magnified {
            return Err(Diagnostic::error(format!("the GIF does not fit in {} bytes", self.limit.bytes))
                .hint("give a higher `--max-bytes`, a shorter `--duration` or a smaller `--size`, or record a .webp"));
        }
        let smaller = if is_magnified {
            side - design.max_element()
        } else {
            // Detail grows denser as the picture shrinks, so bytes fall more slowly than pixels.
            ((side * excess.powf(-0.6) / 16.0).floor() * 16.0).max(SMALLEST_SIDE)
        };
        film.scene.set_window((design * smaller / design.max_element()).round().as_uvec2().max(UVec2::ONE));
        Ok(None)
    }
}

/// Runs of neighbouring frames from all over the part that does not dissolve.
fn trial_runs(film: &mut Film<'_>) -> Result<Vec<Vec<RgbaImage>>, Diagnostic> {
    let frames = film.frames() - film.plan.dissolve_frames;
    let length = TRIAL_FRAMES.min(frames);
    let starts = (0..TRIAL_RUNS).map(|run| (2 * run + 1) * (frames - length) / (2 * TRIAL_RUNS));
    starts.map(|start| (start..start + length).map(|frame| film.sample(frame)).collect()).collect()
}

/// In bytes. The first frame of each run stands for the GIF's first, and the last one for all the others.
fn estimate(runs: &[Vec<RgbaImage>], palette: &mut Palette, tolerance: u8, frames: u32) -> f64 {
    let mut total = 0.0;
    for run in runs {
        let mut encoder = FrameEncoder::new(palette, tolerance);
        let sizes: Vec<_> = run.iter().map(|picture| encoder.encode(picture).frame.buffer.len() as f64).collect();
        total += sizes[0] + sizes[sizes.len() - 1] * f64::from(frames - 1);
    }
    total / runs.len() as f64
}

impl<'a> Writer<'a> {
    fn new(file: File, film: &Film<'_>, palette: &'a mut Palette, tolerance: u8) -> io::Result<Self> {
        let size = film.size().as_u16vec2();
        let mut file = Encoder::new(BufWriter::new(file), size.x, size.y, &palette.bytes()).map_err(to_io)?;
        if film.plan.loops() {
            file.set_repeat(Repeat::Infinite).map_err(to_io)?;
        }
        Ok(Self {
            file,
            frames: FrameEncoder::new(palette, tolerance),
            delay: (100.0 / film.plan.fps).round() as u16,
            pending: None,
            starts_transparent: false,
            count: 0,
        })
    }

    fn add(&mut self, picture: &RgbaImage, max_bytes: u64) -> io::Result<()> {
        let encoded = self.frames.encode(picture);
        if self.count == 0 {
            self.starts_transparent = encoded.has_transparent_pixels;
        }
        self.write_pending(encoded.needs_wipe)?;
        self.pending = Some(encoded.frame);
        self.count += 1;
        check_length(self.file.get_mut(), max_bytes)
    }

    fn write_pending(&mut self, is_wiped: bool) -> io::Result<()> {
        let Some(mut frame) = self.pending.take() else { return Ok(()) };
        frame.delay = self.delay;
        if is_wiped {
            frame.dispose = DisposalMethod::Background;
            // Without this, some players wipe it to a colour.
            frame.transparent = Some(palette::TRANSPARENT);
        }
        self.file.write_lzw_pre_encoded_frame(&frame).map_err(to_io)
    }

    /// The palette may have grown since it was first written.
    fn finish(mut self, max_bytes: u64) -> io::Result<()> {
        self.write_pending(self.starts_transparent)?;
        let mut out = self.file.into_inner().map_err(to_io)?;
        check_length(&mut out, max_bytes)?;
        out.seek(SeekFrom::Start(PALETTE_AT))?;
        out.write_all(&self.frames.palette.bytes())?;
        out.flush()
    }
}

fn check_length(out: &mut impl Seek, max_bytes: u64) -> io::Result<()> {
    if out.stream_position()? > max_bytes { Err(io::Error::other(PastLimit)) } else { Ok(()) }
}

#[derive(Debug, thiserror::Error)]
#[error("it is past its limit")]
struct PastLimit;

fn to_io(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}
