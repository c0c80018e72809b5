//! The window: it shows a scene, scrolls it, lets it be built, and reloads it on every save.

mod app;
mod camera;
mod commands;
mod gui;
mod input;
mod keys;
mod overlay;
mod panels;
mod preferences;
mod reloader;
mod screen;
mod start_folder;
mod style;
mod surface;
mod task;
mod watcher;
mod wording;
mod workspace;

use std::{fmt::Display, io::Write};

use glam::UVec2;
use winit::event_loop::EventLoop;

use self::{
    app::{App, Message},
    reloader::Reloader,
    start_folder::StartFolder,
};
use crate::{
    base::{Diagnostic, Diagnostics, panics},
    open::{Loader, Source},
};

const NO_DISPLAY: &str = "run this on a desktop, or draw to a file with `multiplane render`";
const NO_LIBRARY: &str = "install the X11 libraries: \
    `sudo apt install libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0` on Debian and Ubuntu";

/// How the window opens.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// In pixels. The default is the size that the user last gave a window, or else the design size, as far as the monitor has room.
    pub size: Option<UVec2>,
    /// Shows the scene and errors, without hints, warnings or buttons. It neither uses nor changes what the window remembers.
    pub bare: bool,
}

/// Shows `source` until the window is closed. Call it once, from the main thread.
///
/// A scene with errors opens all the same, and shows as soon as they are mended.
pub fn run(source: Source, options: Options) -> Result<(), Diagnostics> {
    // A mistyped path is better told where it was typed.
    if source.paths().iter().any(|path| !path.is_file() && !path.is_dir()) {
        Loader::default().open(&source).into_result()?;
    }
    let event_loop = connect()?;
    let proxy = event_loop.create_proxy();
    let deliver = move |loaded| drop(proxy.send_event(Message::Loaded(Box::new(loaded))));
    let start_folder = StartFolder::current();
    let reloader = Reloader::start(source, start_folder.clone(), deliver);
    let mut app = App::new(options, start_folder, reloader, event_loop.create_proxy());
    event_loop.run_app(&mut app).map_err(|error| Diagnostic::error(format!("the window failed: {error}")))?;
    match app.failure {
        Some(failure) => Err(failure.into()),
        None => Ok(()),
    }
}

/// Connects to the display.
fn connect() -> Result<EventLoop<Message>, Diagnostic> {
    let mut builder = EventLoop::with_user_event();
    // That menu's Quit ends the process without asking about unsaved edits. Without it, Cmd+Q comes as a key.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    // Where libxkbcommon is missing, winit panics instead of returning an error.
    let report = match panics::catch(|| builder.build()) {
        Ok(Ok(event_loop)) => return Ok(event_loop),
        Ok(Err(error)) => error.to_string(),
        Err(message) => message,
    };
    // An error of the system's starts with a place in winit's source.
    let cause = report.strip_prefix("os error at ").and_then(|rest| Some(rest.split_once(": ")?.1));
    let cause = cause.unwrap_or(&report);
    let lacks_library = ["libxkbcommon", "shared libraries"].iter().any(|sign| cause.contains(sign));
    let hint = if lacks_library { NO_LIBRARY } else { NO_DISPLAY };
    Err(Diagnostic::error(format!("cannot open a window: {cause}")).hint(hint))
}

/// Writes to the terminal, if there still is one.
fn tell(message: &impl Display) {
    let _ = writeln!(std::io::stderr(), "{message}\n");
}
