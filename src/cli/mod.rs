//! The commands.

mod arguments;
mod bench;
mod check;
mod convert;
mod dump;
mod output;
mod record;
mod render;
mod signals;

use std::{io::Write, process::ExitCode};

use multiplane::{Diagnostics, Gpu, Guard, Magnification, Offscreen, Scene, viewer};

pub use self::arguments::Arguments;
use self::arguments::{Command, SceneView};

/// The faults that ended a command, if they have yet to be told.
type Outcome = Result<(), Diagnostics>;

/// A scene, and what it is drawn with.
struct Drawable {
    scene: Scene,
    guard: Guard,
    gpu: Gpu,
    offscreen: Offscreen,
}

pub fn run(arguments: Arguments) -> ExitCode {
    let outcome = match arguments.command {
        None => viewer::run(arguments.scene.source(), viewer::Options { size: arguments.size, bare: arguments.bare }),
        Some(Command::New { folder }) => new(&folder),
        Some(Command::Convert { scene, output, force }) => convert::run(&scene.source(), &output, force),
        Some(Command::Render { view, output }) => render::run(&view, &output),
        Some(Command::Record { scene, output, options }) => record::run(&scene.source(), &output, &options.into()),
        Some(Command::Dump { view, json, find }) => dump::run(&view, json, find.as_ref()),
        Some(Command::Check { scene, size, json, strict }) => check::run(&scene.source(), &size, json, strict),
        Some(Command::Completions { shell }) => completions(shell),
        Some(Command::Bench { view, json, frames, step }) => bench::run(&view, json, frames, step),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(faults) => {
            output::tell(&faults);
            ExitCode::FAILURE
        }
    }
}

fn new(folder: &std::path::Path) -> Outcome {
    let scene = multiplane::write_demo(folder)?;
    let name = multiplane::printable(&scene.to_string_lossy());
    output::print(|out| writeln!(out, "wrote {name} and its art: open it with multiplane, and edit it as you watch"))
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    // The generator panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut <Arguments as clap::CommandFactory>::command(), "multiplane", &mut script);
    output::print(|out| out.write_all(&script))
}

/// Does `work` while another thread starts the GPU. It waits for that even after a fault:
/// a driver that is still loading when the process ends may crash it.
fn while_gpu_starts<T, G: Send>(start_gpu: impl FnOnce() -> G + Send, work: impl FnOnce() -> T) -> (T, G) {
    std::thread::scope(|scope| {
        let gpu_thread = scope.spawn(start_gpu);
        let result = work();
        let gpu = gpu_thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        (result, gpu)
    })
}

impl SceneView {
    /// Opens the scene as the arguments ask to see it, and tells its warnings.
    fn open(&self) -> Result<(Scene, Guard), Diagnostics> {
        let (mut scene, guard) = output::open(&self.scene.source())?;
        scene.set_window(self.size.unwrap_or(scene.viewport().window));
        scene.set_time(self.time);
        let camera = self.camera.unwrap_or(scene.start_camera());
        let view = scene.view_mut();
        view.camera = camera;
        view.zoom = Magnification::new(self.magnification.zoom);
        view.dolly = Magnification::new(self.magnification.dolly);
        if self.shot {
            scene.require_shot()?;
            *scene.view_mut() = scene.shot_view(self.time);
        }
        Ok((scene, guard))
    }

    /// As `open`, while the GPU starts beside it.
    fn open_with_gpu(&self) -> Result<Drawable, Diagnostics> {
        let start_gpu = || Gpu::headless().map(|gpu| (Offscreen::new(&gpu), gpu));
        let open = || {
            let (mut scene, guard) = self.open()?;
            scene.update();
            Ok::<_, Diagnostics>((scene, guard))
        };
        let (opened, started) = while_gpu_starts(start_gpu, open);
        let (scene, guard) = opened?;
        let (offscreen, gpu) = started?;
        arguments::check_size(scene.viewport().window).map_err(|limit| {
            multiplane::Diagnostic::error(format!("the design size is too large to draw: {limit}"))
                .hint("give a `--size`")
        })?;
        Ok(Drawable { scene, guard, gpu, offscreen })
    }
}
