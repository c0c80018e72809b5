//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use multiplane::{
    FileFormat, Pattern, Source,
    glam::{DVec2, UVec2},
    record,
};

const MAX_SIDE: u32 = 65_536;
const MAX_PIXELS: u64 = 1 << 28;

const EXAMPLES: &str = "Examples:
  multiplane                                  open the demo
  multiplane new lake                         write the demo to a folder
  multiplane lake/demo.ron                    open it; every save shows at once
  multiplane my-pack/                         open a folder or .zip of layers, or a paint file
  multiplane convert my-pack/ -o pack.ron     write a scene file for it
  multiplane render lake/demo.ron -o lake.png --size 1920x1080 --camera 400,0
  multiplane check lake/demo.ron              find its gaps and seams
  multiplane record lake/demo.ron -o lake.gif record a loop with no jump
  multiplane dump lake/demo.ron --find '//.*'";

/// A viewer for parallax scenes. Without a command, it opens SCENE in a window.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    #[command(flatten)]
    pub(super) scene: SceneFile,
    /// The window in pixels [default: the design size]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub(super) size: Option<UVec2>,
    /// Show the scene alone, and errors
    #[arg(long)]
    pub(super) bare: bool,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Write the demo and its art to a folder, ready to edit
    #[command(after_help = "Example:
  multiplane new lake")]
    New {
        /// It is made if need be, and nothing in it is overwritten
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
    #[command(about = format!("Write anything that opens as a scene file, or for {}", FileFormat::list_names(FileFormat::exports)))]
    #[command(mut_arg("paths", |paths| paths.required(true).value_name("PATH").help(what_opens())))]
    #[command(after_help = "Examples:
  multiplane convert my-pack/ -o pack.ron
  multiplane convert pack.ron -o game/background.tscn")]
    Convert {
        #[command(flatten)]
        scene: SceneFile,
        #[arg(short, long, value_name = "OUT", value_parser = scene_path, help = what_is_written())]
        output: PathBuf,
        /// Overwrite it even if it is not an unchanged export. Art and the scene's own files are never replaced
        #[arg(long)]
        force: bool,
    },
    /// Draw a scene to a picture
    #[command(after_help = "Example:
  multiplane render lake.ron -o lake.png --size 1920x1080 --camera 400,0")]
    Render {
        #[command(flatten)]
        view: SceneView,
        /// The PNG file to write
        #[arg(short, long, value_name = "OUT.png", value_parser = png_path)]
        output: PathBuf,
    },
    /// Record a loop with no jump
    #[command(after_help = "Examples:
  multiplane record my-pack/ -o pack.gif
  multiplane record my-pack/ -o pack.gif --one-way --max-bytes 3MB
  multiplane record lake.ron -o lake.mp4 --size 1920x1080 --duration 12
  multiplane record lake.ron -o trailer.mp4 --no-loop --to 3000,0 --dolly 1.2")]
    Record {
        #[command(flatten)]
        scene: SceneFile,
        /// A .gif or .apng; a .mp4, .webm or .webp, through ffmpeg; or a .png or a folder, for numbered pictures
        #[arg(short, long, value_name = "OUT")]
        output: PathBuf,
        #[command(flatten)]
        options: RecordOptions,
    },
    /// Print where each node ends up
    #[command(after_help = "Example:
  multiplane dump lake.ron --json --camera 400,0 --find '//tree.*'")]
    Dump {
        #[command(flatten)]
        view: SceneView,
        /// Print JSON instead of a tree
        #[arg(long)]
        json: bool,
        /// Only the nodes that match, such as `world/hill.*` or `//tree`
        #[arg(long, value_name = "PATTERN", allow_hyphen_values = true)]
        find: Option<Pattern>,
    },
    /// Report the faults in a scene's files, and the gaps and seams that a player would see
    #[command(after_help = "Examples:
  multiplane check lake.ron
  multiplane check level.tmx --strict --size 1280x720 --size 2560x1080")]
    Check {
        #[command(flatten)]
        scene: SceneFile,
        /// A window to try, in pixels; give it several times for more [default: shapes from 4:3 to 21:9]
        #[arg(long, value_name = "WxH", value_parser = size, value_delimiter = ',')]
        size: Vec<UVec2>,
        /// Exit with 1 on warnings too
        #[arg(long)]
        strict: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Time the drawing of a scene, off screen
    #[command(after_help = "Example:
  multiplane bench lake.ron --size 1920x1080 --frames 500")]
    Bench {
        #[command(flatten)]
        view: SceneView,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// How many frames to draw
        #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
        frames: u32,
        /// The camera's move in each frame
        #[arg(long, value_name = "DX,DY", default_value = "4,0", value_parser = pair, allow_hyphen_values = true)]
        step: DVec2,
    },
    /// Print a script that completes this program's commands and options in a shell
    #[command(after_help = "Examples:
  multiplane completions bash > ~/.local/share/bash-completion/completions/multiplane
  multiplane completions fish > ~/.config/fish/completions/multiplane.fish")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(super) struct SceneFile {
    #[arg(value_name = "SCENE", help = format!("{} [default: the built-in demo]", what_opens()))]
    paths: Vec<PathBuf>,
    /// Flip the order of the layers, for art that has no scene file
    #[arg(long, requires = "paths")]
    reverse: bool,
    /// The level of an LDtk project, by its name or its number from 0 [default: the first]
    #[arg(long, value_name = "NAME", requires = "paths", conflicts_with = "reverse")]
    level: Option<String>,
}

/// A scene, and how it is seen.
#[derive(Args)]
pub(super) struct SceneView {
    #[command(flatten)]
    pub scene: SceneFile,
    /// The window in pixels [default: the design size]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<UVec2>,
    /// Not held to the scene's bounds [default: its `camera.start`]
    #[arg(long, value_name = "X,Y", value_parser = pair, allow_hyphen_values = true)]
    pub camera: Option<DVec2>,
    /// The scene's clock
    #[arg(long, value_name = "SECONDS", default_value_t = 0.0, value_parser = number, allow_hyphen_values = true)]
    pub time: f64,
    /// Take the camera, zoom and dolly from the scene's shot, at --time
    #[arg(long, conflicts_with_all = ["camera", "zoom", "dolly"])]
    pub shot: bool,
    #[command(flatten)]
    pub magnification: ZoomAndDolly,
}

/// What is wanted of a loop.
#[derive(Args)]
pub(super) struct RecordOptions {
    /// In pixels [default: up to 640 wide, or 1280 for a video; a GIF shrinks to fit --max-bytes]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<UVec2>,
    /// [default: 4 to 8]
    #[arg(long, value_name = "SECONDS", value_parser = |text: &str| within(text, 0.01, 86_400.0), allow_hyphen_values = true)]
    duration: Option<f64>,
    /// Frames a second [default: 25 for a GIF or WebP, and otherwise 30]
    #[arg(long, value_name = "N", value_parser = |text: &str| within(text, 0.1, 240.0), allow_hyphen_values = true)]
    fps: Option<f64>,
    /// Of the camera, in points a second; below 0 it goes the other way
    #[arg(long, value_name = "POINTS", value_parser = |text: &str| within(text, -1e9, 1e9), allow_hyphen_values = true)]
    speed: Option<f64>,
    /// Where the camera starts [default: `camera.start`, or one end of its bounds in a sweep]
    #[arg(long, value_name = "X,Y", value_parser = pair, allow_hyphen_values = true)]
    from: Option<DVec2>,
    /// Where the camera ends, or turns back
    #[arg(long, value_name = "X,Y", value_parser = pair, allow_hyphen_values = true)]
    to: Option<DVec2>,
    /// Change no ratio, autoscroll or action to close the loop [default: by up to 10%]
    #[arg(long)]
    exact: bool,
    /// Loop one way, and dissolve the layers that are too slow to come round [default: sweep there and back if any is]
    #[arg(long)]
    one_way: bool,
    /// Play the scene's shot once, in place of a loop
    #[arg(long, conflicts_with_all = ["duration", "speed", "from", "to", "one_way", "zoom", "dolly"])]
    shot: bool,
    /// Move one way and once, with nothing changed or dissolved
    #[arg(long, conflicts_with = "one_way")]
    no_loop: bool,
    #[command(flatten)]
    magnification: ZoomAndDolly,
    /// The most that a GIF may take, such as 3000000 or 3MB, or `none` [default: 5MB, or none with --size]
    #[arg(long, value_name = "BYTES", value_parser = bytes)]
    max_bytes: Option<u64>,
}

#[derive(Args)]
pub(super) struct ZoomAndDolly {
    /// Magnify all layers about the view's centre
    #[arg(long, value_name = "Z", default_value_t = 1.0, value_parser = factor, allow_hyphen_values = true)]
    pub zoom: f64,
    /// Move into the scene until layers of ratio 1 are this many times as large
    #[arg(long, value_name = "Z", default_value_t = 1.0, value_parser = factor, allow_hyphen_values = true)]
    pub dolly: f64,
}

impl From<RecordOptions> for record::Options {
    fn from(options: RecordOptions) -> Self {
        let RecordOptions {
            size,
            duration,
            fps,
            speed,
            from,
            to,
            exact,
            one_way,
            shot,
            no_loop,
            magnification,
            max_bytes,
        } = options;
        let travel = if shot {
            record::Travel::Shot
        } else if one_way {
            record::Travel::OneWay
        } else if no_loop {
            record::Travel::NoLoop
        } else {
            record::Travel::Automatic
        };
        Self {
            size,
            duration,
            fps,
            speed,
            from,
            to,
            exact,
            travel,
            zoom: Some(magnification.zoom),
            dolly: Some(magnification.dolly),
            max_bytes,
        }
    }
}

impl SceneFile {
    pub fn source(&self) -> Source {
        if let [path] = &self.paths[..]
            && let Some(level) = &self.level
        {
            return Source::Level { path: path.clone(), level: level.clone() };
        }
        match self.paths.clone() {
            paths if paths.is_empty() => Source::Demo,
            paths if self.reverse => Source::Art { paths, reversed: true },
            paths => Source::from_paths(paths),
        }
    }
}

fn what_opens() -> String {
    let readable = FileFormat::all().iter().filter(|format| format.reads());
    let kinds: Vec<_> =
        readable.map(|format| format!("{} (.{})", format.name(), format.extensions().join(" ."))).collect();
    format!("A folder of layers, several images, or one file: {}", kinds.join(", "))
}

fn what_is_written() -> String {
    let kind = |format: &FileFormat| Some(format!("{} (.{})", format.name(), format.written_extension()?));
    let kinds: Vec<_> = FileFormat::all().iter().filter_map(kind).collect();
    format!("The file to write: {}", kinds.join(", "))
}

pub(super) fn check_size(size: UVec2) -> Result<UVec2, String> {
    let fits =
        size.min_element() > 0 && size.max_element() <= MAX_SIDE && size.as_u64vec2().element_product() <= MAX_PIXELS;
    if !fits {
        return Err(format!("a side is from 1 to {MAX_SIDE} px, and there are at most 268 million pixels"));
    }
    Ok(size)
}

fn size(text: &str) -> Result<UVec2, String> {
    let sides = text.split_once(['x', 'X', '×']).and_then(|(x, y)| x.trim().parse().ok().zip(y.trim().parse().ok()));
    check_size(sides.ok_or("write a width and a height in pixels, like 1280x720")?.into())
}

fn pair(text: &str) -> Result<DVec2, String> {
    let (x, y) = text.split_once(',').ok_or("write two numbers with a comma between them, like 400,0")?;
    Ok(DVec2::new(number(x)?, number(y)?))
}

fn number(text: &str) -> Result<f64, String> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(format!("{text:?} is not a finite number")),
    }
}

fn bytes(text: &str) -> Result<u64, String> {
    let text = text.to_lowercase();
    if text == "none" {
        return Ok(u64::MAX);
    }
    let units = [("mb", 1e6), ("m", 1e6), ("kb", 1e3), ("k", 1e3), ("", 1.0)];
    let count = units.into_iter().find_map(|(unit, bytes)| Some(number(text.strip_suffix(unit)?).ok()? * bytes));
    match count {
        Some(count) if count >= 1000.0 => Ok(count.round() as u64),
        _ => Err("write 1000 or more, like 3000000, 3MB or 500kB, or `none`".to_owned()),
    }
}

fn factor(text: &str) -> Result<f64, String> {
    within(text, 1e-6, 1e6)
}

fn within(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let number = number(text)?;
    if !(least..=most).contains(&number) {
        return Err(format!("it must be from {least} to {most}"));
    }
    Ok(number)
}

/// Also keeps a slip such as `-o scene.ron` from overwriting the scene.
fn png_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    let is_png = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
    if !is_png {
        return Err("the picture is a PNG, so its name must end in .png".to_owned());
    }
    Ok(path)
}

fn scene_path(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    if FileFormat::written_as(&path).is_none() {
        return Err(format!("its name must end in {}", FileFormat::list_written_extensions(FileFormat::writes)));
    }
    Ok(path)
}
