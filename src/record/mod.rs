//! Records a scene as a loop with no jump, at the depth that it was given.
//!
//! ```no_run
//! use multiplane::{Gpu, record::{Options, Recording}};
//! let scene = multiplane::open("forest.ron")?;
//! let recording = Recording::new(&scene, "forest.gif".as_ref(), &Options::default())?;
//! for note in recording.notes() {
//!     println!("{note}");
//! }
//! recording.write(&Gpu::headless()?, |_frames_done| true)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod closing;
mod cycles;
mod ffmpeg;
mod format;
mod frames;
mod gif;
mod movers;
mod plan;
mod planner;
mod png;
mod route;

use std::path::{Path, PathBuf};

use glam::{DVec2, UVec2};

use self::{format::Format, frames::FrameSource, plan::Plan};
use crate::{
    base::Diagnostic,
    files::{Existing, Guard, save::Draft},
    render::Gpu,
    scene::{Magnification, Policy, Scene, Settings},
};

const MAX_FRAMES: u32 = 1_000_000;
/// To close a loop, no speed is changed by more than this factor, and no two speeds move further apart.
const MAX_CHANGE: f64 = 1.1;

/// What is wanted of a recording. All that is left open is chosen so that the scene shows as it is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// In pixels. The default has the design's shape, and is as large as `max_bytes` allows.
    pub size: Option<UVec2>,
    /// In seconds.
    pub duration: Option<f64>,
    /// Frames a second: 25 for a GIF or WebP, and otherwise 30.
    pub fps: Option<f64>,
    /// Of the camera, in points a second. Below 0, it goes the other way.
    pub speed: Option<f64>,
    /// Where the camera starts.
    pub from: Option<DVec2>,
    /// Where it ends or turns back.
    pub to: Option<DVec2>,
    /// Changes no ratio, autoscroll or action at all, where the default allows 10%.
    pub exact: bool,
    /// How the camera travels.
    pub travel: Travel,
    /// Magnifies all layers about the view's centre.
    pub zoom: Option<f64>,
    /// Moves into the scene until layers of ratio 1 are this many times as large.
    pub dolly: Option<f64>,
    /// The most that a GIF may take. The default is [`Self::USUAL_MAX_BYTES`], or no limit if a `size` is given.
    pub max_bytes: Option<u64>,
}

/// How the camera travels in a recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Travel {
    /// One way if the layers come round at a pleasant speed, and otherwise there and back.
    #[default]
    Automatic,
    /// One way, and the layers that do not come round dissolve into their beginning.
    OneWay,
    /// One way and once. Nothing is changed or dissolved, and the file does not repeat.
    NoLoop,
    /// As `NoLoop`, by the keys of the scene's [shot](Scene::shot_view). That sets the duration, the zoom and the dolly.
    Shot,
}

/// A recording that has been planned, and a copy of the scene to draw it from.
pub struct Recording {
    scene: Scene,
    plan: Plan,
    file: OutputFile,
    format: Format,
    limit: Option<gif::Limit>,
}

/// What was written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Recorded {
    /// The file, or the first of the numbered ones.
    pub path: PathBuf,
    /// In pixels.
    pub size: UVec2,
    /// Of all the files.
    pub bytes: u64,
    /// An older numbered picture that follows the last of these, and would spoil the loop. It is left alone.
    pub leftover: Option<PathBuf>,
    /// What the format, or its limit, has cost the picture.
    pub notes: Vec<String>,
}

/// Where a recording goes.
struct OutputFile {
    path: PathBuf,
    guard: Guard,
}

impl Options {
    /// The limit on a GIF whose size is left open.
    pub const USUAL_MAX_BYTES: u64 = 5_000_000;

    fn check(&self, format: Format) -> Result<(), Diagnostic> {
        if self.to.is_some() && self.speed.is_some() && self.duration.is_some() {
            let message = "an end point, a speed and a duration cannot all be kept";
            return Err(Diagnostic::error(message).hint("give two of them"));
        }
        if self.max_bytes.is_some() && format != Format::Gif {
            return Err(Diagnostic::error("only a GIF takes a limit on its bytes").hint("leave out the limit"));
        }
        Ok(())
    }

    fn gif_limit(&self) -> Option<gif::Limit> {
        if self.size.is_some() {
            self.max_bytes.map(|bytes| gif::Limit { bytes, may_shrink: false })
        } else {
            Some(gif::Limit { bytes: self.max_bytes.unwrap_or(Self::USUAL_MAX_BYTES), may_shrink: true })
        }
    }

    /// The factor by which a speed may change.
    fn max_change(&self) -> f64 {
        if self.exact { 1.0 } else { MAX_CHANGE }
    }
}

impl Recording {
    /// Plans a recording of `scene`. The extension of `path` gives the format: `gif`, `apng`, `png` for numbered
    /// pictures, or, through ffmpeg, `mp4`, `webm` or `webp`. A folder gets numbered pictures.
    pub fn new(scene: &Scene, path: &Path, options: &Options) -> Result<Self, Diagnostic> {
        let format = Format::of(path)?;
        options.check(format)?;
        if options.travel == Travel::Shot {
            scene.require_shot()?;
        }
        let size = options.size.unwrap_or_else(|| format.usual_size(scene.settings()));
        format.check(size)?;

        let mut scene = scene.duplicate();
        if options.size.is_none() && matches!(scene.settings().policy, Policy::NoScale | Policy::PixelPerfect) {
            // These would crop the design, or frame it, at a size that no one asked for.
            let filter = Some(scene.settings().effective_filter());
            scene.set_settings(Settings { policy: Policy::NoBorder, filter, ..scene.settings().clone() });
        }
        scene.set_window(size);
        scene.view_mut().zoom = Magnification::new(options.zoom.unwrap_or(1.0));
        scene.view_mut().dolly = Magnification::new(options.dolly.unwrap_or(1.0));

        let limit = if format == Format::Gif { options.gif_limit() } else { None };
        let fps = format.nearest_fps(options.fps);
        let mut plan = Plan::new(&mut scene, options, fps);
        if plan.frames > MAX_FRAMES {
            let (subject, hint) = match options.travel {
                Travel::Shot => ("shot", "give its last key an earlier `time`, which is in seconds"),
                _ => ("loop", "give a higher speed or a shorter duration"),
            };
            return Err(Diagnostic::error(format!("the {subject} would have more than a million frames")).hint(hint));
        }
        if options.fps.is_some_and(|wanted| (wanted - fps).abs() > 1e-9) {
            plan.notes.push(format!("it plays at {fps:.1} frames a second, the nearest that a GIF can"));
        }
        let file = OutputFile { path: path.to_owned(), guard: Guard::default() };
        Ok(Self { scene, plan, file, format, limit })
    }

    /// Makes it refuse to replace the files of `guard`, which [`Opened::guard`](crate::Opened::guard) gives.
    #[must_use]
    pub fn with_guard(mut self, guard: Guard) -> Self {
        self.file.guard = guard;
        self
    }

    /// How the camera travels, and what was nudged or dissolves to close the loop.
    pub fn notes(&self) -> &[String] {
        &self.plan.notes
    }

    /// In pixels, before a GIF shrinks to keep to its limit.
    pub fn size(&self) -> UVec2 {
        self.scene.viewport().window
    }

    /// The number of frames.
    pub fn frames(&self) -> u32 {
        self.plan.frames
    }

    /// Draws and writes the frames. `on_progress` is told how many are done, and stops the work by returning `false`.
    /// After that, as after any failure, nothing is written and an older file is intact.
    pub fn write(self, gpu: &Gpu, mut on_progress: impl FnMut(u32) -> bool) -> Result<Recorded, Diagnostic> {
        let mut source = FrameSource::new(self.scene, self.plan, gpu, &mut on_progress);
        let mut paths = vec![self.file.path.clone()];
        let mut leftover = None;
        match self.format {
            Format::Gif => gif::write(&mut source, &self.file, self.limit)?,
            Format::Apng => png::write_animated(&mut source, &self.file)?,
            Format::Video(codec) => ffmpeg::write(&mut source, &self.file, codec)?,
            Format::Pngs => {
                let names = png::Numbering::new(&self.file.path, source.frames());
                paths = png::write_numbered(&mut source, &self.file, &names)?;
                let next = names.path(source.frames() + 1);
                if next.exists() {
                    leftover = Some(next);
                }
            }
        }
        let bytes = paths.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum();
        Ok(Recorded { path: paths.swap_remove(0), size: source.size(), bytes, leftover, notes: source.notes })
    }
}

impl OutputFile {
    fn draft(&self) -> Result<Draft, Diagnostic> {
        self.guard.draft(&self.path, Existing::Replace)
    }
}

/// That of a recording to `path` whose size is left open. `None` if `path` is of no format.
pub(crate) fn usual_size(settings: &Settings, path: &Path) -> Option<UVec2> {
    Some(Format::of(path).ok()?.usual_size(settings))
}

/// To three significant digits, but with all those before the point, and without a sign on zero.
fn round_for_note(number: f64) -> f64 {
    let scale = 10_f64.powf((2.0 - number.abs().log10().floor()).clamp(0.0, 6.0));
    (number * scale).round() / scale + 0.0
}
