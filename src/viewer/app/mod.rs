//! The event loop. All state changes here, and it sleeps whenever nothing moves.

mod commands;
mod events;
mod frame;
mod recovery;

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use glam::DVec2;
use winit::{
    dpi::{LogicalSize, PhysicalSize, Size},
    event_loop::{ActiveEventLoop, EventLoopProxy},
    window::Window,
};

use self::recovery::Recovery;
use super::{
    Options,
    camera::{Camera, CameraSpace},
    gui::Need,
    input::Input,
    inspector::{Inspector, Picture},
    recorder::Recorder,
    reloader::{Loaded, Reloader},
    screen::Screen,
    start_folder::StartFolder,
    tell,
};
use crate::{
    base::{Diagnostic, Diagnostics, diagnostic::printable},
    editor::Editor,
    open::{Opened, Source},
    scene::{Filter, Policy},
};

const GREETING: &str = "Drag or use the arrow keys to scroll. F1 lists all the keys.";
const NOTICE_TIME: Duration = Duration::from_secs(5);
const LINE_TIME: Duration = Duration::from_secs(1);
/// Pixel art that has no size of its own on screen is magnified by a whole number, up to this.
const COMFORTABLE: DVec2 = DVec2::new(1440.0, 810.0);
/// Of the monitor, the most that a window takes unless it is given a size.
const MONITOR_SHARE: f64 = 0.92;

/// What other threads tell the loop.
pub(super) enum Message {
    Loaded(Box<Loaded>),
    /// The file dialog has closed.
    Chosen {
        path: Option<PathBuf>,
        open_for: Duration,
    },
    /// What is to be told of the recording.
    Recorded(Result<String, Diagnostic>),
}

/// A way to leave the scene that is open.
enum Departure {
    Quit,
    Open(Source),
}

/// A few lines that show over the scene for a while.
struct Notice {
    text: String,
    until: Instant,
}

pub(super) struct App {
    /// Why the loop ended, if it was not by closing the window.
    pub failure: Option<Diagnostic>,
    options: Options,
    start_folder: StartFolder,
    reloader: Reloader,
    proxy: EventLoopProxy<Message>,
    screen: Option<Screen>,
    window: Option<Arc<Window>>,
    /// As last reported. Asking takes a trip to the X server, and panics once the window is destroyed.
    size: [u32; 2],

    editor: Editor,
    inspector: Inspector,
    /// Where the scene came from, once one has opened.
    shown: Option<Source>,
    recovery: Option<Recovery>,
    camera: Camera,
    recorder: Option<Recorder>,
    input: Input,
    /// As last drawn: where the inspector shows the scene, and the button that opens it.
    picture: Option<Picture>,
    button: Option<egui::Rect>,
    /// The pixels of a Ctrl+drag that have not yet made a whole point.
    drag_remainder: DVec2,
    /// Waits for the user to decide on the unsaved edits.
    departure: Option<Departure>,
    has_quit: bool,
    /// The name of what was last opened, and the title as it was last set.
    name: String,
    title: String,

    diagnostics: Diagnostics,
    draw_fault: Option<Diagnostic>,
    /// Why a command failed. It shows until the next one.
    command_fault: Option<Diagnostic>,
    notes: Vec<String>,
    notice: Option<Notice>,
    shows_keys: bool,
    is_choosing: bool,
    /// Files that are dropped together come as events in a row.
    dropped: Vec<PathBuf>,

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
        let editor = Editor::default();
        Self {
            failure: None,
            options,
            start_folder,
            reloader,
            proxy,
            screen: None,
            window: None,
            size: [0, 0],
            camera: Camera::new(CameraSpace::of(editor.scene())),
            editor,
            inspector: Inspector::default(),
            recorder: None,
            picture: None,
            button: None,
            drag_remainder: DVec2::ZERO,
            departure: None,
            has_quit: false,
            name: String::new(),
            title: String::new(),
            command_fault: None,
            shown: None,
            recovery: None,
            input: Input::default(),
            diagnostics: Diagnostics::default(),
            draw_fault: None,
            notes: Vec::new(),
            notice: None,
            shows_keys: false,
            is_choosing: false,
            dropped: Vec::new(),
            now: Instant::now(),
            last_frame: Instant::now(),
            next_frame: None,
            frame_time: Duration::ZERO,
            is_occluded: false,
            lost_since: None,
        }
    }

    /// A failed opening leaves the last good scene up.
    fn show(&mut self, event_loop: &ActiveEventLoop, Loaded { source, mut opened, took }: Loaded) {
        if source != *self.reloader.source() {
            return;
        }
        // The scene that is up may have been edited while the other one was loading, or was broken.
        if let Some(shown) = self.shown.clone()
            && shown != source
            && opened.scene.is_some()
            && self.editor.is_unsaved()
        {
            self.reloader.open(shown);
            return self.leave(Departure::Open(source));
        }
        if opened.diagnostics != self.diagnostics && !opened.diagnostics.0.is_empty() {
            tell(&opened.diagnostics);
        }
        self.diagnostics = std::mem::take(&mut opened.diagnostics);
        // `.` has a name too.
        let path = std::path::absolute(source.path()).unwrap_or_default();
        self.name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        let mut recovery_notice = None;
        if opened.scene.is_none() {
            self.notice = None;
        } else {
            self.show_notes(std::mem::take(&mut opened.notes));
            self.inspector.status.reload = took;
            if self.shown.as_ref() == Some(&source) {
                self.replace_scene(opened);
            } else {
                recovery_notice = self.switch_scene(source, opened);
            }
            self.inspector.follow_reload(&self.editor);
        }
        if self.window.is_none() {
            self.failure = self.open_window(event_loop).err();
        }
        if let Some(notice) = recovery_notice {
            self.announce(&notice);
        }
    }

    /// Tells what an importer guessed, unless it is the same as the last time.
    fn show_notes(&mut self, notes: Vec<String>) {
        if notes != self.notes && !notes.is_empty() {
            tell(&format!("note: {}", notes.join("\nnote: ")));
            self.announce(&notes.join("\n"));
        }
        self.notes = notes;
    }

    /// The unsaved edits go over to `opened`.
    fn replace_scene(&mut self, opened: Opened) {
        if let Ok(old_scene) = self.editor.reload(opened) {
            self.reloader.discard(old_scene);
        }
    }

    /// Starts afresh with an unrelated scene. Returns what the user is to be told of any edits that were recovered.
    fn switch_scene(&mut self, source: Source, opened: Opened) -> Option<String> {
        self.editor.forget();
        self.write_journal();
        self.replace_scene(opened);
        let recovery_notice = self.recover_edits(&self.start_folder.resolve_source(&source));
        self.editor.scene_mut().set_time(0.0);
        self.camera = Camera::new(CameraSpace::of(self.editor.scene()));
        if source == Source::Demo {
            self.camera.toggle_drift();
        }
        self.shown = Some(source);
        recovery_notice
    }

    fn wanted_title(&self) -> String {
        format!("{}{} - multiplane", if self.editor.is_unsaved() { "*" } else { "" }, self.name)
    }

    /// The window waits for the first opening, which gives it its size.
    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Diagnostic> {
        let size: Size = match self.options.size {
            Some(size) => PhysicalSize::new(size.x, size.y).into(),
            None => self.comfortable_size(event_loop).into(),
        };
        let attributes = Window::default_attributes().with_title(self.wanted_title()).with_inner_size(size);
        let window = event_loop.create_window(attributes);
        let window = Arc::new(window.map_err(|error| Diagnostic::error(format!("cannot open a window: {error}")))?);
        self.size = window.inner_size().into();
        self.screen = Some(Screen::new(window.clone(), event_loop.owned_display_handle())?);
        self.window = Some(window);
        self.follow_monitor();
        self.now = Instant::now();
        if self.shown.is_some() {
            let mut lines = self.notes.clone();
            lines.push(GREETING.to_owned());
            self.announce(&lines.join("\n"));
        }
        Ok(())
    }

    fn comfortable_size(&self, event_loop: &ActiveEventLoop) -> LogicalSize<f64> {
        let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
        let room = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
        let room = room.map_or(DVec2::splat(4096.0), |room| DVec2::new(room.width, room.height));
        let settings = self.editor.scene().settings();
        let mut wanted = settings.natural_window().as_dvec2();
        let is_imported = self.shown.as_ref().is_some_and(Source::is_imported);
        if settings.policy == Policy::PixelPerfect || (is_imported && settings.filter == Some(Filter::Nearest)) {
            wanted *= (COMFORTABLE.min(room) / wanted).min_element().floor().max(1.0);
        }
        let fit = (room / wanted).min_element();
        let size = (wanted * if fit < 1.0 { fit * MONITOR_SHARE } else { 1.0 }).max(DVec2::ONE);
        LogicalSize::new(size.x, size.y)
    }

    /// A notice that `--bare` leaves out.
    fn announce(&mut self, text: &str) {
        if !self.options.bare || self.inspector.is_open {
            self.notify(text);
        }
    }

    fn notify(&mut self, text: &str) {
        let more_lines = text.matches('\n').count() as u32;
        self.notice = Some(Notice { text: text.to_owned(), until: self.now + NOTICE_TIME + LINE_TIME * more_lines });
    }

    fn complain(&mut self, fault: Diagnostic) {
        tell(&fault);
        self.command_fault = Some(fault);
    }

    fn follow_monitor(&mut self) {
        let millihertz = self.window.as_ref().and_then(|window| window.current_monitor()?.refresh_rate_millihertz());
        let millihertz = millihertz.filter(|&rate| rate > 0).unwrap_or(60_000);
        let refresh_time = Duration::from_secs(1000) / millihertz;
        // A little short, so that it is the monitor that sets the pace where it can.
        self.frame_time = refresh_time * 9 / 10;
    }

    /// Runs before each input too, so that a key counts for exactly as long as it was held.
    fn catch_up(&mut self) {
        let before = std::mem::replace(&mut self.now, Instant::now());
        let seconds = (self.now - before).as_secs_f64();
        self.camera.advance(seconds);
        if !self.inspector.is_paused {
            self.editor.scene_mut().advance(seconds);
        }
    }

    fn gui_need(&self) -> Need {
        let has_question =
            self.departure.is_some() || self.editor.clashes().next().is_some() || !self.editor.strays().is_empty();
        if self.inspector.is_open {
            Need::Panels
        } else if has_question {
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
