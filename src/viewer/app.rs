//! The event loop. All state changes here, and it sleeps whenever nothing moves.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use glam::DVec2;
use winit::{
    application::ApplicationHandler,
    dpi::{LogicalSize, PhysicalSize, Size},
    event::WindowEvent,
    event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy},
    window::{Fullscreen, Window, WindowId},
};

use super::{
    Options,
    camera::{Camera, Stage},
    input::{Command, Input},
    overlay::Messages,
    reloader::{Loaded, Reloader},
    screen::{Outcome, Screen},
    tell,
};
use crate::{Diagnostic, Diagnostics, Filter, Policy, Scene, Source, diagnostic::printable};

const GREETING: &str = "Drag or use the arrow keys to scroll. F1 lists all the keys.";
const NO_DIALOG: &str = "This desktop has no file dialog. Install zenity, or drop a scene file on the window.";
const NOTICE_TIME: Duration = Duration::from_secs(5);
const LINE_TIME: Duration = Duration::from_secs(1);
/// Pixel art that has no size of its own on screen is magnified by a whole number, up to this.
const COMFORTABLE: DVec2 = DVec2::new(1440.0, 810.0);
/// No one cancels a dialog this fast, so it never opened.
const DIALOG_TIME: Duration = Duration::from_millis(400);
/// The wait before trying again to draw a frame that could not be.
const RETRY: Duration = Duration::from_millis(30);
/// A GPU that was reset may take this long to come back.
const RECOVERY: Duration = Duration::from_secs(10);
/// Of the monitor, the most that a window takes unless it is given a size.
const MONITOR_SHARE: f64 = 0.92;

/// What other threads tell the loop.
pub(super) enum Message {
    Loaded(Loaded),
    /// The file dialog has closed, after this long.
    Chosen(Option<PathBuf>, Duration),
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

    scene: Scene,
    /// Where `scene` came from, once one has opened.
    shown: Option<Source>,
    camera: Camera,
    input: Input,

    diagnostics: Diagnostics,
    draw_fault: Option<Diagnostic>,
    notes: Vec<String>,
    notice: Option<(String, Instant)>,
    shows_keys: bool,
    is_choosing: bool,
    /// Files that are dropped together come as events in a row.
    dropped: Vec<PathBuf>,

    /// The moment up to which the camera and the clock have run.
    now: Instant,
    next_frame: Option<Instant>,
    /// Paces frames where presenting does not wait for the monitor.
    frame_time: Duration,
    is_occluded: bool,
    lost_since: Option<Instant>,
}

impl App {
    pub fn new(options: Options, reloader: Reloader, proxy: EventLoopProxy<Message>) -> Self {
        let scene = Scene::default();
        Self {
            failure: None,
            options,
            reloader,
            proxy,
            screen: None,
            window: None,
            size: [0, 0],
            camera: Camera::new(Stage::of(&scene)),
            scene,
            shown: None,
            input: Input::default(),
            diagnostics: Diagnostics::default(),
            draw_fault: None,
            notes: Vec::new(),
            notice: None,
            shows_keys: false,
            is_choosing: false,
            dropped: Vec::new(),
            now: Instant::now(),
            next_frame: None,
            frame_time: Duration::ZERO,
            is_occluded: false,
            lost_since: None,
        }
    }

    /// A failed opening leaves the last good scene up.
    fn show(&mut self, event_loop: &ActiveEventLoop, Loaded { source, scene, diagnostics, notes }: Loaded) {
        if diagnostics != self.diagnostics && !diagnostics.0.is_empty() {
            tell(&diagnostics);
        }
        (self.diagnostics, self.notice) = (diagnostics, None);
        // `.` has a name too.
        let path = std::path::absolute(source.path()).unwrap_or_default();
        let title = format!("{} - multiplane", printable(&path.file_name().unwrap_or_default().to_string_lossy()));
        if let Some(scene) = scene {
            if notes != self.notes && !notes.is_empty() {
                tell(&format!("note: {}", notes.join("\nnote: ")));
                self.announce(&notes.join("\n"));
            }
            self.notes = notes;
            self.reloader.discard(self.scene.reload(*scene));
            if self.shown.as_ref() != Some(&source) {
                self.scene.set_time(0.0);
                self.camera = Camera::new(Stage::of(&self.scene));
                if source == Source::Demo {
                    self.camera.toggle_drift();
                }
                self.shown = Some(source);
            }
        }
        match &self.window {
            Some(window) => window.set_title(&title),
            None => self.failure = self.open_window(event_loop, title).err(),
        }
    }

    /// The window waits for the first opening, which gives it its size.
    fn open_window(&mut self, event_loop: &ActiveEventLoop, title: String) -> Result<(), Diagnostic> {
        let size: Size = match self.options.size {
            Some(size) => PhysicalSize::new(size.x, size.y).into(),
            None => {
                let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
                let room = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
                let room = room.map_or(DVec2::splat(4096.0), |room| DVec2::new(room.width, room.height));
                let settings = self.scene.settings();
                let mut wanted = settings.natural_window().as_dvec2();
                let is_imported = self.shown.as_ref().is_some_and(Source::is_imported);
                if settings.policy == Policy::PixelPerfect || is_imported && settings.filter == Some(Filter::Nearest) {
                    wanted *= (COMFORTABLE.min(room) / wanted).min_element().floor().max(1.0);
                }
                let fit = (room / wanted).min_element();
                let size = (wanted * if fit < 1.0 { fit * MONITOR_SHARE } else { 1.0 }).max(DVec2::ONE);
                LogicalSize::new(size.x, size.y).into()
            }
        };
        let window = event_loop.create_window(Window::default_attributes().with_title(title).with_inner_size(size));
        let window = Arc::new(window.map_err(|error| Diagnostic::error(format!("cannot open a window: {error}")))?);
        self.size = window.inner_size().into();
        self.screen = Some(Screen::new(window.clone(), event_loop.owned_display_handle())?);
        self.window = Some(window);
        self.follow_monitor();
        self.now = Instant::now();
        if self.shown.is_some() {
            self.announce(&[&self.notes[..], &[GREETING.to_owned()]].concat().join("\n"));
        }
        Ok(())
    }

    fn announce(&mut self, text: &str) {
        let time = NOTICE_TIME + LINE_TIME * text.matches('\n').count() as u32;
        self.notice = (!self.options.bare).then(|| (text.to_owned(), self.now + time));
    }

    fn follow_monitor(&mut self) {
        let rate = self.window.as_ref().and_then(|window| window.current_monitor()?.refresh_rate_millihertz());
        // A little short, so that it is the monitor that sets the pace where it can.
        self.frame_time = Duration::from_secs(900) / rate.filter(|&rate| rate > 0).unwrap_or(60_000);
    }

    /// Runs before each input too, so that a key counts for exactly as long as it was held.
    fn catch_up(&mut self) {
        let before = std::mem::replace(&mut self.now, Instant::now());
        let seconds = (self.now - before).as_secs_f64();
        self.camera.advance(seconds);
        self.scene.advance(seconds);
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop, window: &Arc<Window>) {
        self.next_frame = None;
        if self.screen.is_none() {
            match Screen::new(window.clone(), event_loop.owned_display_handle()) {
                Ok(screen) => self.screen = Some(screen),
                Err(error) => return self.lose_screen(error.into()),
            }
        }
        let Some(screen) = &mut self.screen else { return };
        // The system asks for a frame when the window shows again.
        let Some(size) =
            screen.drawable(self.size).filter(|_| !self.is_occluded && window.is_minimized() != Some(true))
        else {
            return;
        };
        self.scene.set_window(size);
        self.scene.update();
        self.camera.set_stage(Stage::of(&self.scene));
        *self.scene.view_mut() = self.camera.view;

        let mut diagnostics: Vec<_> = self.draw_fault.iter().chain(&self.diagnostics.0).collect();
        if self.options.bare || diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
            diagnostics.retain(|diagnostic| diagnostic.is_error());
        }
        let messages = Messages {
            diagnostics,
            notice: self.notice.as_ref().map(|(text, _)| &**text),
            shows_keys: self.shows_keys,
        };
        match screen.draw(&mut self.scene, &messages) {
            Outcome::Shown(fault) => {
                let fault = fault.map(Diagnostic::from);
                if fault != self.draw_fault || self.camera.is_moving() || self.scene.is_animated() {
                    self.next_frame = Some(self.now + self.frame_time);
                }
                (self.draw_fault, self.lost_since) = (fault, None);
            }
            Outcome::Skipped => self.next_frame = Some(self.now + RETRY),
            Outcome::Lost => {
                self.lose_screen(Diagnostic::error("the GPU stopped drawing to the window").hint("restart multiplane"))
            }
        }
    }

    /// The next frame makes a new screen, unless that has failed for too long.
    fn lose_screen(&mut self, cause: Diagnostic) {
        (self.screen, self.next_frame) = (None, Some(self.now + RETRY));
        if self.lost_since.get_or_insert(self.now).elapsed() > RECOVERY {
            self.failure = Some(cause);
        }
    }

    fn obey(&mut self, command: Command, window: &Window) {
        match command {
            Command::ToggleHelp => (self.shows_keys, self.notice) = (!self.shows_keys, None),
            Command::Back if self.shows_keys => self.shows_keys = false,
            Command::Back => window.set_fullscreen(None),
            Command::ToggleFullScreen => {
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
            }
            Command::ChooseFile if self.is_choosing => {}
            Command::ChooseFile => {
                let mut dialog = rfd::AsyncFileDialog::new().set_title("Open a scene").add_filter(
                    "Scenes and art",
                    &["ron", "aseprite", "ase", "psd", "psb", "ora", "png", "jpg", "jpeg", "webp"],
                );
                if let Some(Source::File(path)) = &self.shown
                    && let Ok(path) = std::path::absolute(path.with_file_name("."))
                {
                    dialog = dialog.set_directory(path);
                }
                let (choice, proxy, started) = (dialog.pick_file(), self.proxy.clone(), Instant::now());
                self.is_choosing = true;
                std::thread::spawn(move || {
                    let path = pollster::block_on(choice).map(PathBuf::from);
                    drop(proxy.send_event(Message::Chosen(path, started.elapsed())));
                });
            }
        }
    }

    fn want_frame(&mut self) {
        self.next_frame.get_or_insert(self.now);
    }
}

impl ApplicationHandler<Message> for App {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        self.catch_up();
        match message {
            Message::Loaded(loaded) => self.show(event_loop, loaded),
            Message::Chosen(path, after) => {
                self.is_choosing = false;
                match path {
                    Some(path) => self.reloader.open(Source::File(path)),
                    None if after < DIALOG_TIME => self.notice = Some((NO_DIALOG.to_owned(), self.now + NOTICE_TIME)),
                    None => {}
                }
            }
        }
        self.want_frame();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = self.window.clone() else { return };
        let view = self.camera.view;
        self.catch_up();
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => self.redraw(event_loop, &window),
            WindowEvent::DroppedFile(path) => self.dropped.push(path),
            WindowEvent::Moved(_) => self.follow_monitor(),
            WindowEvent::Resized(size) => {
                self.size = size.into();
                self.want_frame();
            }
            WindowEvent::ScaleFactorChanged { .. } | WindowEvent::Focused(true) => self.want_frame(),
            WindowEvent::Occluded(is_occluded) => {
                self.is_occluded = is_occluded;
                self.want_frame();
            }
            event => {
                let command = self.input.handle(&event, &mut self.camera);
                command.inspect(|&command| self.obey(command, &window));
                if command.is_some() || self.camera.view != view || self.camera.is_moving() {
                    self.want_frame();
                }
            }
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.failure.is_some() {
            return event_loop.exit();
        }
        if !self.dropped.is_empty() {
            self.reloader.open(Source::from_paths(std::mem::take(&mut self.dropped)));
        }
        let now = Instant::now();
        if self.notice.take_if(|(_, until)| *until <= now).is_some() {
            self.want_frame();
        }
        if let Some(window) = &self.window
            && self.next_frame.take_if(|due| *due <= now).is_some()
        {
            window.request_redraw();
        }
        let deadline = self.next_frame.into_iter().chain(self.notice.as_ref().map(|(_, until)| *until)).min();
        event_loop.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // A surface must go before the connection to the display does.
        (self.screen, self.window) = (None, None);
    }
}
