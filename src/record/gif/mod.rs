//! Writes a recording as a GIF, within a limit on its bytes.

mod difference;
mod lzw;
mod palette;

use std::{
    fs::File,
    io::{self, BufWriter, Seek, SeekFrom, Write},
};

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use glam::UVec2;
use image::RgbaImage;

use self::{difference::FrameEncoder, palette::Palette};
use super::{OutputFile, frames::FrameSource};
use crate::{base::Diagnostic, scene::Filter};

/// How many levels a pixel may be off to save bytes. Beyond the last one streaks show, and a smaller picture is better.
const TOLERANCES: [u8; 6] = [0, 6, 8, 10, 12, 15];
/// The share of the limit that is aimed for, since the size is estimated from a few frames.
const TARGET_SHARE: f64 = 0.94;
/// A GIF is not shrunk to a longest side below this.
const SMALLEST_SIDE: f64 = 96.0;
/// The frames that the palette is fitted to, and the most pixels that they may have.
const MAX_SAMPLES: u32 = 16;
const MAX_SAMPLE_PIXELS: u32 = 8 << 20;
/// The size is estimated from this many runs of this many frames.
const TRIAL_RUNS: u32 = 5;
const TRIAL_FRAMES: u32 = 3;
/// Where the palette starts in the file.
const PALETTE_OFFSET: u64 = 13;

#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub bytes: u64,
    /// Whether the picture may be made smaller for it.
    pub may_shrink: bool,
}

/// The search for the best GIF within a limit.
struct SizeSearch {
    limit: Limit,
    /// What estimates are multiplied by. It grows when one was too low.
    estimate_factor: f64,
}

/// What to do next so that the GIF fits its limit.
enum Step {
    /// It should fit at this tolerance, and at no lower one.
    Encode { tolerance: u8 },
    /// It fits at no tolerance, and is to be tried at this size.
    Shrink { size: UVec2 },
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

pub(super) fn write(source: &mut FrameSource<'_>, output: &OutputFile, limit: Option<Limit>) -> Result<(), Diagnostic> {
    let usual_size = source.size();
    let max_bytes = limit.map_or(u64::MAX, |limit| limit.bytes);
    let mut search = limit.map(|limit| SizeSearch { limit, estimate_factor: 1.0 });
    loop {
        let mut draft = output.draft()?;
        let mut palette = fit_palette(source)?;
        let mut tolerance = 0;
        if let Some(search) = &search {
            match search.next_step(source, &mut palette)? {
                Step::Encode { tolerance: least } => tolerance = least,
                Step::Shrink { size } => {
                    source.scene.set_window(size);
                    continue;
                }
            }
        }

        let mut writer = draft.attempt(|file| Writer::new(file.try_clone()?, source, &mut palette, tolerance))?;
        let encoded = source.play(|picture| writer.add(&picture, max_bytes))?;
        let share_written = f64::from(writer.count) / f64::from(source.frames());
        let outcome = encoded.and_then(|()| writer.finish(max_bytes));
        if let Some(search) = &mut search
            && outcome.as_ref().is_err_and(is_past_limit)
        {
            search.estimate_factor /= share_written * TARGET_SHARE;
            continue;
        }
        draft.attempt(|_| outcome)?;
        if let Some(note) = describe_loss(source.size(), usual_size, tolerance, max_bytes) {
            source.notes.push(note);
        }
        return draft.commit();
    }
}

fn describe_loss(size: UVec2, usual_size: UVec2, tolerance: u8, max_bytes: u64) -> Option<String> {
    let mut losses = Vec::new();
    if size != usual_size {
        losses.push(format!("it is shrunk to {}×{}", size.x, size.y));
    }
    if tolerance > 0 {
        losses.push(format!("a pixel may be off by {tolerance} levels"));
    }
    if losses.is_empty() {
        return None;
    }
    Some(format!("to fit in {max_bytes} bytes, {}", losses.join(", and ")))
}

fn fit_palette(source: &mut FrameSource<'_>) -> Result<Palette, Diagnostic> {
    // In pixel art, a colour that shows in few frames has no near one to stand in for it.
    let wanted = if is_pixel_art(source) { MAX_SAMPLES } else { source.frames() / 16 };
    let count = (MAX_SAMPLE_PIXELS / source.size().element_product()).min(wanted).clamp(4, MAX_SAMPLES);
    let dissolve_frames = source.plan.dissolve_frames;
    let plain_frames = source.frames() - dissolve_frames;
    let mut spread = |first: u32, frames: u32, count: u32| -> Result<Vec<_>, _> {
        let count = count.min(frames);
        (0..count).map(|number| source.sample(first + (2 * number + 1) * frames / (2 * count))).collect()
    };
    let samples = spread(0, plain_frames, count)?;
    let dissolving = spread(plain_frames, dissolve_frames, count / 4)?;

    let is_translucent = |pixel: &&image::Rgba<u8>| (8..248).contains(&pixel[3]);
    let translucent = samples[0].pixels().filter(is_translucent).count();
    // An earlier try, at another size, may have left the same note.
    source.notes.clear();
    if translucent * 100 > samples[0].pixels().len() {
        source
            .notes
            .push("a GIF's pixel is either there or not; a .webp or .apng keeps what is see-through".to_owned());
    }
    Ok(Palette::new(&samples, &dissolving, !source.is_opaque()))
}

fn is_pixel_art(source: &FrameSource<'_>) -> bool {
    source.scene.settings().effective_filter() == Filter::Nearest
}

impl SizeSearch {
    fn next_step(&self, source: &mut FrameSource<'_>, palette: &mut Palette) -> Result<Step, Diagnostic> {
        let design = source.scene.settings().design_size;
        let side = f64::from(source.size().max_element());
        // Magnified pixel art loses nothing by a lower magnification.
        let is_magnified = self.limit.may_shrink && is_pixel_art(source) && side > design.max_element() * 1.5;
        let tolerances = if is_magnified { &TOLERANCES[..1] } else { &TOLERANCES };
        let runs = trial_runs(source)?;
        let mut excess = 0.0;
        for &tolerance in tolerances {
            let bytes = estimate(&runs, palette, tolerance, source.frames()) * self.estimate_factor;
            excess = bytes / (self.limit.bytes as f64 * TARGET_SHARE);
            if excess <= 1.0 {
                return Ok(Step::Encode { tolerance });
            }
        }
        if !self.limit.may_shrink || (side <= SMALLEST_SIDE && !is_magnified) {
            return Err(Diagnostic::error(format!("the GIF does not fit in {} bytes", self.limit.bytes))
                .hint("give a higher limit, a shorter duration or a smaller size, or record a .webp"));
        }
        let smaller = if is_magnified {
            side - design.max_element()
        } else {
            // Detail grows denser as the picture shrinks, so bytes fall more slowly than pixels.
            ((side * excess.powf(-0.6) / 16.0).floor() * 16.0).max(SMALLEST_SIDE)
        };
        let size = (design * smaller / design.max_element()).round().as_uvec2().max(UVec2::ONE);
        Ok(Step::Shrink { size })
    }
}

/// Runs of neighbouring frames from all over the part that does not dissolve.
fn trial_runs(source: &mut FrameSource<'_>) -> Result<Vec<Vec<RgbaImage>>, Diagnostic> {
    let frames = source.frames() - source.plan.dissolve_frames;
    let length = TRIAL_FRAMES.min(frames);
    let starts = (0..TRIAL_RUNS).map(|run| (2 * run + 1) * (frames - length) / (2 * TRIAL_RUNS));
    starts.map(|start| (start..start + length).map(|frame| source.sample(frame)).collect()).collect()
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
    fn new(file: File, source: &FrameSource<'_>, palette: &'a mut Palette, tolerance: u8) -> io::Result<Self> {
        let size = source.size().as_u16vec2();
        let mut file = Encoder::new(BufWriter::new(file), size.x, size.y, &palette.bytes()).map_err(to_io)?;
        if source.plan.loops() {
            file.set_repeat(Repeat::Infinite).map_err(to_io)?;
        }
        Ok(Self {
            file,
            frames: FrameEncoder::new(palette, tolerance),
            delay: (100.0 / source.plan.fps).round() as u16,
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
        out.seek(SeekFrom::Start(PALETTE_OFFSET))?;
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

fn is_past_limit(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<PastLimit>())
}

fn to_io(error: gif::EncodingError) -> io::Error {
    if let gif::EncodingError::Io(error) = error { error } else { io::Error::other(error) }
}
