//! Records a scene as a loop with no jump.
//!
//! ```no_run
//! use multiplane::{Gpu, record::{Options, Recording}};
//! let scene = multiplane::open("forest.ron")?;
//! let recording = Recording::new(&scene, "forest.gif".as_ref(), &Options::default())?;
//! recording.notes().iter().for_each(|note| println!("{note}"));
//! recording.write(&Gpu::headless()?, |_frames_done| true)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cycles;
mod ffmpeg;
mod film;
mod gif;
mod movers;
mod palette;
mod plan;
mod png;

use std::path::{Path, PathBuf};

use glam::{DVec2, UVec2};

use self::{ffmpeg::Codec, film::Film, plan::Plan};
use crate::{Diagnostic, Filter, Gpu, Policy, Scene, Settings, art::has_extension};

/// The longest side of a picture and of a video, unless a size is given.
const PICTURE_SIDE: f64 = 640.0;
const VIDEO_SIDE: f64 = 1280.0;
/// GIF delays are in hundredths of a second, and players slow down any that is shorter than two.
const SHORTEST_GIF_DELAY: f64 = 2.0;
const LARGEST_SIDE: u32 = 8192;
const MOST_FRAMES: u32 = 1_000_000;

/// What is wanted of a loop. All that is left open is chosen to keep the nudges small.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// In pixels. The default has the design's shape, and keeps a GIF under 5 MB.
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
    /// Keeps every ratio, and sweeps there and back if no loop closes that way.
    pub exact: bool,
}

/// The kinds of file that can be recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Format {
    Gif,
    Apng,
    Pngs,
    Video(Codec),
}

/// A loop that has been planned, and a copy of the scene to draw it from.
pub struct Recording {
    scene: Scene,
    plan: Plan,
    path: PathBuf,
    format: Format,
    fps: f64,
    may_shrink: bool,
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
}

impl Recording {
    /// Plans a loop of `scene`. The extension of `path` gives the format: `gif`, `apng`, `png` for numbered pictures,
    /// or, through ffmpeg, `mp4`, `webm` or `webp`. A folder gets numbered pictures.
    pub fn new(scene: &Scene, path: &Path, options: &Options) -> Result<Self, Diagnostic> {
        if options.to.is_some() && options.speed.is_some() && options.duration.is_some() {
            return Err(
                Diagnostic::error("`--to`, `--speed` and `--duration` cannot all be kept").hint("give two of them")
            );
        }
        let (format, mut scene) = (Format::of(path)?, scene.duplicate());
        let fps = match (format, options.fps) {
            (Format::Gif, Some(fps)) => 100.0 / (100.0 / fps).round().max(SHORTEST_GIF_DELAY),
            (_, Some(fps)) => fps,
            (Format::Gif | Format::Video(Codec::Webp), None) => 25.0,
            (_, None) => 30.0,
        };
        let size = options.size.unwrap_or_else(|| format.usual_size(scene.settings()));
        format.check(size)?;
        if options.size.is_none() && matches!(scene.settings().policy, Policy::NoScale | Policy::PixelPerfect) {
            // These would crop the design, or frame it, at a size that no one asked for.
            let filter = Some(scene.settings().effective_filter());
            scene.set_settings(Settings { policy: Policy::NoBorder, filter, ..scene.settings().clone() });
        }
        scene.set_window(size);
        let mut plan = Plan::new(&mut scene, options, fps);
        if plan.frames > MOST_FRAMES {
            return Err(Diagnostic::error("the loop would have more than a million frames")
                .hint("give a higher `--speed` or a shorter `--duration`"));
        } else if options.fps.is_some_and(|wanted| (wanted - fps).abs() > 1e-9) {
            plan.notes.push(format!("it plays at {fps:.1} frames a second, the nearest that a GIF can"));
        }
        Ok(Self { scene, plan, path: path.to_owned(), format, fps, may_shrink: options.size.is_none() })
    }

    /// How the camera travels, and what was nudged to close the loop.
    pub fn notes(&self) -> &[String] {
        &self.plan.notes
    }

    /// The number of frames.
    pub fn frames(&self) -> u32 {
        self.plan.frames
    }

    /// Draws and writes the frames. `goes_on` hears how many are done, and stops the work by returning `false`.
    /// After that, as after any failure, nothing is written and an older file is intact.
    pub fn write(self, gpu: &Gpu, mut goes_on: impl FnMut(u32) -> bool) -> Result<Recorded, Diagnostic> {
        let mut film = Film::new(self.scene, self.plan, self.fps, gpu, &mut goes_on);
        let next = (self.format == Format::Pngs).then(|| png::numbered(&self.path, film.frames() + 1, film.frames()));
        let paths = match self.format {
            Format::Gif => gif::write(&mut film, &self.path, self.may_shrink).map(|()| vec![self.path]),
            Format::Apng => png::write_animated(&mut film, &self.path).map(|()| vec![self.path]),
            Format::Pngs => png::write_numbered(&mut film, &self.path),
            Format::Video(codec) => ffmpeg::write(&mut film, &self.path, codec).map(|()| vec![self.path]),
        }?;
        let bytes = paths.iter().filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum();
        Ok(Recorded {
            path: paths.into_iter().next().unwrap_or_default(),
            size: film.size(),
            bytes,
            leftover: next.filter(|next| next.exists()),
        })
    }
}

impl Format {
    fn of(path: &Path) -> Result<Self, Diagnostic> {
        let known = [
            ("gif", Self::Gif),
            ("apng", Self::Apng),
            ("png", Self::Pngs),
            ("mp4", Self::Video(Codec::Mp4)),
            ("webm", Self::Video(Codec::Webm)),
            ("webp", Self::Video(Codec::Webp)),
        ];
        let named = known.into_iter().find(|(extension, _)| has_extension(path, &[extension]));
        named.map(|(_, format)| format).or(png::is_folder(path).then_some(Self::Pngs)).ok_or_else(|| {
            Diagnostic::error(format!("`{}` is of no format that can be recorded", path.display()))
                .hint("end its name in .gif, .apng, .mp4, .webm or .webp; or in .png or `/`, for numbered pictures")
        })
    }

    /// Pixel art is magnified by a whole number, and shrunk only if it is very large.
    fn usual_size(self, settings: &Settings) -> UVec2 {
        let is_video = matches!(self, Self::Video(Codec::Mp4 | Codec::Webm));
        let side = if is_video || self == Self::Pngs { VIDEO_SIDE } else { PICTURE_SIDE };
        let scale = match (settings.effective_filter(), side / settings.design_size.max_element()) {
            (Filter::Nearest, fit) if fit >= 0.5 => fit.floor().max(1.0),
            (_, fit) => fit.min(1.0),
        };
        let step = if is_video { 2.0 } else { 1.0 };
        ((settings.design_size * scale / step).round().max(DVec2::ONE) * step).as_uvec2()
    }

    fn check(self, size: UVec2) -> Result<(), Diagnostic> {
        match self {
            _ if size.max_element() > LARGEST_SIDE => {
                Err(Diagnostic::error(format!("a recording has at most {LARGEST_SIDE} px a side"))
                    .hint("give a smaller `--size`"))
            }
            Self::Video(codec) => codec.check(size),
            _ => Ok(()),
        }
    }
}

/// A number for a note: three digits that count, without zeros at the end.
fn brief(number: f64) -> f64 {
    let scale = 10_f64.powf((2.0 - number.abs().log10().floor()).clamp(0.0, 6.0));
    (number * scale).round() / scale + 0.0
}
