//! The event loop, and what the workspace needs a window for. It sleeps whenever nothing moves.

mod choosing;
mod events;
mod frame;
mod loading;
mod recovery;
mod requests;
mod window;

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use winit::{event_loop::EventLoopProxy, window::Window};

use self::{choosing::Choice, recovery::Recovery};
use super::{
    Options,
    commands::Command,
    gui::Need,
    input::Input,
    panels::Picture,
    preferences::Preferences,
    reloader::{Loaded, Reloader},
    screen::Screen,
    start_folder::StartFolder,
    workspace::Workspace,
};
use crate::base::{Diagnostic, Diagnostics};

/// What other threads tell the loop.
pub(super) enum Message {
    Loaded(Box<Loaded>),
    /// The file dialog has closed.
    Chosen(Choice),
    /// A task of the workspace's has something to report.
    Wake,
}

/// Files that were dropped together. They come as events in a row, and the pointer's place only after them.
struct Dropped {
    files: Vec<PathBuf>,
    due: Instant,
}

pub(super) struct App {
    /// Why the loop ended, if it was not by closing the window.
    pub failure: Option<Diagnostic>,
    options: Options,
    reloader: Reloader,
    proxy: EventLoopProxy<Message>,
    screen: Option<Screen>,
    window: Option<Arc<Window>>,
    /// As last reported. Asking takes a trip to the X server, and panics once the window is destroyed.
    size: [u32; 2],

    workspace: Workspace,
    recovery: Option<Recovery>,
    input: Input,
    /// As last drawn: where the panels show the scene, and the buttons that lie over it.
    picture: Option<Picture>,
    buttons: Vec<(egui::Rect, Command)>,
    has_quit: bool,
    /// The name of what was last opened, and the title as it was last set.
    name: String,
    title: String,
    /// As they were last written, and when that was.
    stored_preferences: (Preferences, Instant),

    diagnostics: Diagnostics,
    /// The missing art that the last opening which was shown had stand-ins for.
    known_missing: Vec<PathBuf>,
    /// The editor's tree revision for which its files were last watched.
    watched_revision: u64,
    draw_fault: Option<Diagnostic>,
    notes: Vec<String>,
    is_choosing: bool,
    dropped: Option<Dropped>,

    /// The moment up to which the camera and the clock have run.
    now: Instant,
    last_frame: Instant,
    next_frame: Option<Instant>,
    /// Paces frames where presenting does not wait for the monitor.
    frame_time: Duration,
    is_occluded: bool,
    lost_since: Option<Instant>,
}

impl App {
    pub fn new(
        options: Options,
        start_folder: StartFolder,
        reloader: Reloader,
        proxy: EventLoopProxy<Message>,
    ) -> Self {
        // A bare window is the same every time.
        let preferences = if options.bare { Preferences::default() } else { Preferences::load() };
        let waking = proxy.clone();
        let waker = Arc::new(move || drop(waking.send_event(Message::Wake)));
        Self {
            failure: None,
            workspace: Workspace::new(preferences.clone(), options.bare, start_folder, waker),
            options,
            reloader,
            proxy,
            screen: None,
            window: None,
            size: [0, 0],
            recovery: None,
            input: Input::default(),
            picture: None,
            buttons: Vec::new(),
            has_quit: false,
            name: String::new(),
            title: String::new(),
            stored_preferences: (preferences, Instant::now()),
            diagnostics: Diagnostics::default(),
            known_missing: Vec::new(),
            watched_revision: 0,
            draw_fault: None,
            notes: Vec::new(),
            is_choosing: false,
            dropped: None,
            now: Instant::now(),
            last_frame: Instant::now(),
            next_frame: None,
            frame_time: Duration::ZERO,
            is_occluded: false,
            lost_since: None,
        }
    }

    /// Runs before each input too, so that a key counts for exactly as long as it was held.
    fn catch_up(&mut self) {
        let before = std::mem::replace(&mut self.now, Instant::now());
        self.workspace.advance((self.now - before).as_secs_f64());
    }

    fn gui_need(&self) -> Need {
        if self.workspace.preferences.shows_panels {
            Need::Panels
        } else if self.workspace.has_question() || self.workspace.has_preview() {
            Need::Question
        } else {
            Need::Messages
        }
    }

    fn want_frame(&mut self) {
        let soonest = self.last_frame + self.frame_time;
        self.next_frame = Some(self.next_frame.map_or(soonest, |due| due.min(soonest)));
    }
}
