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
    event::{ElementState, KeyEvent, MouseButton, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy},
    keyboard::{Key, NamedKey},
    window::{Window, WindowId},
};

use super::{
    Options,
    camera::{Camera, Stage},
    gui::Need,
    input::{Command, Input, Reach},
    inspector::{self, Inspector, Picture},
    overlay::Messages,
    recorder::Recorder,
    reloader::{Loaded, Reloader},
    screen::{Outcome, Screen},
    tell,
};
use crate::{Diagnostic, Diagnostics, Editor, Filter, Policy, Source, diagnostic::printable};

const GREETING: &str = "Drag or use the arrow keys to scroll. F1 lists all the keys.";
const NOTICE_TIME: Duration = Duration::from_secs(5);
const LINE_TIME: Duration = Duration::from_secs(1);
/// Pixel art that has no size of its own on screen is magnified by a whole number, up to this.
const COMFORTABLE: DVec2 = DVec2::new(1440.0, 810.0);
/// The wait before trying again to draw a frame that could not be.
const RETRY: Duration = Duration::from_millis(30);
/// A GPU that was reset may take this long to come back.
const RECOVERY: Duration = Duration::from_secs(10);
/// Of the monitor, the most that a window takes unless it is given a size.
const MONITOR_SHARE: f64 = 0.92;

/// What other threads tell the loop.
pub(super) enum Message {
    Loaded(Box<Loaded>),
    /// The file dialog has closed, after this long.
    Chosen(Option<PathBuf>, Duration),
    Recorded(Result<PathBuf, Diagnostic>),
}

/// A way to leave the scene that is open.
pub(super) enum Departure {
    Quit,
    Open(Source),
}

pub(super) struct App {
    /// Why the loop ended, if it was not by closing the window.
    pub failure: Option<Diagnostic>,
    options: Options,
    pub reloader: Reloader,
    pub proxy: EventLoopProxy<Message>,
    pub screen: Option<Screen>,
    window: Option<Arc<Window>>,
    /// As last reported. Asking takes a trip to the X server, and panics once the window is destroyed.
    size: [u32; 2],

    pub editor: Editor,
    pub inspector: Inspector,
    /// Where the scene came from, once one has opened.
    pub shown: Option<Source>,
    pub camera: Camera,
    pub recorder: Option<Recorder>,
    input: Input,
    /// As last drawn: where the inspector shows the scene, and the button that opens it.
    picture: Option<Picture>,
    button: Option<egui::Rect>,
    /// The pixels of a Ctrl+drag that have not yet made a whole point.
    pub undragged: DVec2,
    /// Waits for the user to decide on the unsaved edits.
    pub departure: Option<Departure>,
    pub has_quit: bool,
    /// The name of what was last opened, and the title as it was last set.
    name: String,
    title: String,

    diagnostics: Diagnostics,
    draw_fault: Option<Diagnostic>,
    /// Why a command failed. It shows until the next one.
    pub own_fault: Option<Diagnostic>,
    notes: Vec<String>,
    pub notice: Option<(String, Instant)>,
    pub shows_keys: bool,
    pub is_choosing: bool,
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
    pub fn new(options: Options, reloader: Reloader, proxy: EventLoopProxy<Message>) -> Self {
        let editor = Editor::default();
        Self {
            failure: None,
            options,
            reloader,
            proxy,
            screen: None,
            window: None,
            size: [0, 0],
            camera: Camera::new(Stage::of(editor.scene())),
            editor,
            inspector: Inspector::default(),
            recorder: None,
            picture: None,
            button: None,
            undragged: DVec2::ZERO,
            departure: None,
            has_quit: false,
            name: String::new(),
            title: String::new(),
            own_fault: None,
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
            last_frame: Instant::now(),
            next_frame: None,
            frame_time: Duration::ZERO,
            is_occluded: false,
            lost_since: None,
        }
    }

    /// A failed opening leaves the last good scene up.
    fn show(&mut self, event_loop: &ActiveEventLoop, Loaded { source, mut opened, took }: Loaded) {
        if opened.diagnostics != self.diagnostics && !opened.diagnostics.0.is_empty() {
            tell(&opened.diagnostics);
        }
        self.diagnostics = std::mem::take(&mut opened.diagnostics);
        // `.` has a name too.
        let path = std::path::absolute(source.path()).unwrap_or_default();
        self.name = printable(&path.file_name().unwrap_or_default().to_string_lossy());
        let (notes, is_new) = (std::mem::take(&mut opened.notes), self.shown.as_ref() != Some(&source));
        if opened.scene.is_none() {
            self.notice = None;
        } else {
            if notes != self.notes && !notes.is_empty() {
                tell(&format!("note: {}", notes.join("\nnote: ")));
                self.announce(&notes.join("\n"));
            }
            if is_new {
                self.editor.forget();
            }
            self.editor.reload(opened).into_iter().for_each(|old| self.reloader.discard(old));
            self.inspector.follow_reload(&self.editor);
            (self.notes, self.inspector.status.reload) = (notes, took);
            if is_new {
                self.editor.scene_mut().set_time(0.0);
                self.camera = Camera::new(Stage::of(self.editor.scene()));
                if source == Source::Demo {
                    self.camera.toggle_drift();
                }
                self.shown = Some(source);
            }
        }
        if self.window.is_none() {
            self.failure = self.open_window(event_loop).err();
        }
    }

    fn wanted_title(&self) -> String {
        format!("{}{} - multiplane", if self.editor.is_unsaved() { "*" } else { "" }, self.name)
    }

    /// The window waits for the first opening, which gives it its size.
    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Diagnostic> {
        let size: Size = match self.options.size {
            Some(size) => PhysicalSize::new(size.x, size.y).into(),
            None => {
                let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
                let room = monitor.map(|monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()));
                let room = room.map_or(DVec2::splat(4096.0), |room| DVec2::new(room.width, room.height));
                let settings = self.editor.scene().settings();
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
        let window = event_loop
            .create_window(Window::default_attributes().with_title(self.wanted_title()).with_inner_size(size));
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

    /// A notice that `--bare` leaves out.
    pub fn announce(&mut self, text: &str) {
        if !self.options.bare || self.inspector.is_open {
            self.notify(text);
        }
    }

    pub fn notify(&mut self, text: &str) {
        self.notice = Some((text.to_owned(), self.now + NOTICE_TIME + LINE_TIME * text.matches('\n').count() as u32));
    }

    pub fn complain(&mut self, fault: Diagnostic) {
        tell(&fault);
        self.own_fault = Some(fault);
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
        if !self.inspector.is_paused {
            self.editor.scene_mut().advance(seconds);
        }
    }

    fn redraw(&mut self, event_loop: &ActiveEventLoop, window: &Arc<Window>) {
        (self.last_frame, self.next_frame) = (self.now, None);
        if self.screen.is_none() {
            match Screen::new(window.clone(), event_loop.owned_display_handle()) {
                Ok(screen) => {
                    self.screen = Some(screen);
                    // Its thumbnails went with the old one.
                    self.inspector.follow_reload(&self.editor);
                }
                Err(error) => return self.lose_screen(error.into()),
            }
        }
        let Some(screen) = &self.screen else { return };
        // The system asks for a frame when the window shows again.
        let Some(size) =
            screen.drawable(self.size).filter(|_| !self.is_occluded && window.is_minimized() != Some(true))
        else {
            return;
        };
        let scene = self.editor.scene_mut();
        if !self.inspector.is_open {
            scene.set_window(size);
        }
        scene.update();
        self.camera.set_stage(Stage::of(scene));
        *scene.view_mut() = self.camera.view;
        let has_gui = self.lay_out(size, window);

        let Some(screen) = &mut self.screen else { return };
        match screen.draw(size, self.editor.scene_mut(), self.picture.as_ref(), has_gui) {
            Outcome::Shown(stats) => {
                let (fault, status) = (stats.fault.map(Diagnostic::from), &mut self.inspector.status);
                (status.frame, status.draw_calls) = (self.now.elapsed(), stats.draw_calls);
                let is_playing = !self.inspector.is_paused && self.editor.scene_mut().is_animated();
                if fault != self.draw_fault || self.camera.is_moving() || is_playing {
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

    /// Lays out the inspector and the messages, and tells whether there are any.
    fn lay_out(&mut self, size: [u32; 2], window: &Window) -> bool {
        let (need, is_bare) = (self.need(), self.options.bare);
        let mut diagnostics: Vec<_> =
            self.own_fault.iter().chain(&self.draw_fault).chain(&self.diagnostics.0).collect();
        if is_bare || diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
            diagnostics.retain(|diagnostic| diagnostic.is_error());
        }
        let notice = self.notice.as_ref().map(|(text, _)| &**text);
        let shows_button = !is_bare && need != Need::Panels && self.shown.is_some();
        let messages = Messages { diagnostics, notice, shows_keys: self.shows_keys, shows_button };
        (self.picture, self.button) = (None, None);
        let Some(screen) = self.screen.as_mut().filter(|_| need != Need::Messages || !messages.is_empty()) else {
            return false;
        };

        let (mut commands, mut answer) = (Vec::new(), None);
        let delay = screen.lay_out(size, need, |ui, textures| {
            self.picture =
                (need == Need::Panels).then(|| self.inspector.show(ui, &mut self.editor, textures, &mut commands));
            let room = self.picture.as_ref().map_or(ui.max_rect(), |picture| picture.room);
            if shows_button && self.editor.selection.is_some() {
                inspector::outline_selection(ui.painter(), &mut self.editor, room);
            }
            self.button = messages.paint(&ui.painter_at(room), room);
            answer = inspector::ask(ui.ctx(), &mut self.editor, self.departure.is_some()).or(answer);
        });
        self.next_frame = self.now.checked_add(delay.max(self.frame_time));
        if !commands.is_empty() || answer.is_some() || self.need() != need {
            self.next_frame = Some(self.now);
        }
        commands.into_iter().for_each(|command| self.obey(command, window));
        answer.into_iter().for_each(|answer| self.answer(answer));
        true
    }

    fn need(&self) -> Need {
        let has_question =
            self.departure.is_some() || self.editor.clashes().next().is_some() || !self.editor.strays().is_empty();
        match (self.inspector.is_open, has_question) {
            (true, _) => Need::Panels,
            (false, true) => Need::Question,
            (false, false) => Need::Messages,
        }
    }

    /// Gives an event to egui, the camera or a command, as the pointer and the focus say.
    fn route(&mut self, event: &WindowEvent, window: &Window) {
        let (need, view) = (self.need(), self.camera.view);
        let (mut reach, mut wants_frame) =
            (Reach { origin: DVec2::ZERO, scale: 1.0, has_pointer: true, has_keys: true }, false);
        let mut is_on_button = false;
        if let Some(gui) = self.screen.as_mut().and_then(|screen| screen.gui.as_mut()) {
            let scale = gui.context.pixels_per_point();
            let pointer =
                self.input.window_pointer.map(|pointer| egui::pos2(pointer.x as f32, pointer.y as f32) / scale);
            is_on_button = self.button.zip(pointer).is_some_and(|(button, pointer)| button.contains(pointer));
            if need != Need::Messages {
                let is_free = |pointer| {
                    gui.context.layer_id_at(pointer).is_none_or(|layer| layer.order == egui::Order::Background)
                };
                reach.has_keys = !gui.context.text_edit_focused() && self.departure.is_none();
                reach.has_pointer = pointer.is_some_and(is_free);
                // Tab is ours, unless it goes from one text field to the next.
                let is_tab = matches!(
                    event,
                    WindowEvent::KeyboardInput { event: KeyEvent { logical_key: Key::Named(NamedKey::Tab), .. }, .. }
                );
                wants_frame = !(is_tab && reach.has_keys) && gui.hear(window, event);
            }
            if let Some(Picture { room, place, .. }) = self.picture {
                reach.has_pointer &= pointer.is_some_and(|pointer| room.contains(pointer));
                reach.origin = DVec2::new(place.left().into(), place.top().into()) * f64::from(scale);
                reach.scale = f64::from(self.editor.scene().viewport().window.x) / f64::from(place.width() * scale);
            }
        }
        let is_exploded = self.picture.as_ref().is_some_and(|picture| !picture.panes.is_empty());
        let command = match event {
            WindowEvent::MouseInput { state: ElementState::Pressed, button: MouseButton::Left, .. } if is_on_button => {
                Some(Command::ToggleInspector)
            }
            _ => self
                .input
                .handle(event, reach, &mut self.camera)
                .filter(|command| !(is_exploded && matches!(command, Command::Select(_)))),
        };
        if let Some(command) = command {
            self.own_fault = None;
            self.obey(command, window);
        }
        if wants_frame || command.is_some() || self.camera.view != view || self.camera.is_moving() {
            self.want_frame();
        }
    }

    /// The next frame makes a new screen, unless that has failed for too long.
    fn lose_screen(&mut self, cause: Diagnostic) {
        (self.screen, self.next_frame) = (None, Some(self.now + RETRY));
        if self.lost_since.get_or_insert(self.now).elapsed() > RECOVERY {
            self.failure = Some(cause);
        }
    }

    fn want_frame(&mut self) {
        let soonest = self.last_frame + self.frame_time;
        self.next_frame = Some(self.next_frame.map_or(soonest, |due| due.min(soonest)));
    }
}

impl ApplicationHandler<Message> for App {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        self.catch_up();
        match message {
            Message::Loaded(loaded) => self.show(event_loop, *loaded),
            Message::Chosen(path, after) => self.take_choice(path, after),
            Message::Recorded(outcome) => self.take_recording(outcome),
        }
        self.want_frame();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = self.window.clone() else { return };
        self.catch_up();
        match event {
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::CloseRequested => {
                self.depart(Departure::Quit);
                self.want_frame();
            }
            WindowEvent::RedrawRequested => self.redraw(event_loop, &window),
            WindowEvent::DroppedFile(path) => self.dropped.push(path),
            WindowEvent::Moved(_) => self.follow_monitor(),
            WindowEvent::Resized(size) => {
                self.size = size.into();
                self.want_frame();
            }
            WindowEvent::ScaleFactorChanged { .. } | WindowEvent::Focused(true) => {
                self.route(&event, &window);
                self.want_frame();
            }
            WindowEvent::Occluded(is_occluded) => {
                self.is_occluded = is_occluded;
                self.want_frame();
            }
            event => self.route(&event, &window),
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.failure.is_some() || self.has_quit {
            return event_loop.exit();
        }
        if !self.dropped.is_empty() {
            let source = Source::from_paths(std::mem::take(&mut self.dropped));
            self.depart(Departure::Open(source));
            self.want_frame();
        }
        if let Some(window) = self.window.as_ref().filter(|_| self.title != self.wanted_title()) {
            self.title = self.wanted_title();
            window.set_title(&self.title);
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
        (self.recorder, self.screen, self.window) = (None, None, None);
    }
}
