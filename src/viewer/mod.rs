//! The window: it shows a scene, scrolls it, and reloads it on every save.

mod app;
mod camera;
mod input;
mod overlay;
mod reloader;
mod screen;

use std::{fmt::Display, io::Write};

use glam::UVec2;
use winit::event_loop::EventLoop;

use self::{
    app::{App, Message},
    reloader::Reloader,
};
use crate::{Diagnostic, Diagnostics, Loader, Source};

/// How the window opens.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// In pixels. The default is the design size, as far as the monitor has room.
    pub size: Option<UVec2>,
    /// Shows the scene and errors, without hints or warnings.
    pub bare: bool,
}

/// Shows `source` until the window is closed. Call it once, from the main thread.
///
/// A scene with errors opens all the same, and shows as soon as they are mended.
pub fn run(source: Source, options: Options) -> Result<(), Diagnostics> {
    // A mistyped path is better told where it was typed.
    if matches!(&source, Source::File(path) if !path.is_file()) {
        Loader::default().open(&source).into_result()?;
    }
    let event_loop = EventLoop::<Message>::with_user_event().build().map_err(|error| {
        // winit's own account starts with a place in its source.
        let cause = error.to_string();
        let cause = cause.split_once(": ").map_or(&*cause, |(_, cause)| cause);
        Diagnostic::error(format!("cannot open a window: {cause}"))
            .hint("run this on a desktop, or draw to a file with `multiplane render -o picture.png`")
    })?;
    let proxy = event_loop.create_proxy();
    let reloader = Reloader::start(source, move |loaded| drop(proxy.send_event(Message::Loaded(loaded))));
    let mut app = App::new(options, reloader, event_loop.create_proxy());
    event_loop.run_app(&mut app).map_err(|error| Diagnostic::error(format!("the window failed: {error}")))?;
    app.failure.map_or(Ok(()), |failure| Err(failure.into()))
}

/// Writes to the terminal, if there still is one.
fn tell(message: &impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}\n");
}
