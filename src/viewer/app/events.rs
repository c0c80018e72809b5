//! Passes each of the system's events to egui or the workspace.

use std::time::{Duration, Instant};

use glam::DVec2;
use winit::{
    application::ApplicationHandler,
    event::{ElementState, MouseButton, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow},
    window::{Window, WindowId},
};

use super::{App, Dropped, Message};
use crate::viewer::{
    gui::Need,
    input::{Keyboard, Routing},
    panels::Picture,
    workspace::Departure,
};

/// How long a drop waits to learn where the pointer is.
const DROP_WAIT: Duration = Duration::from_millis(120);
/// In points: how far the panels' divider can be grabbed from the scene's side.
const DIVIDER_REACH: f32 = 6.0;

impl ApplicationHandler<Message> for App {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        self.catch_up();
        match message {
            Message::Loaded(loaded) => self.show(event_loop, *loaded),
            Message::Chosen(choice) => self.take_choice(choice).unwrap_or_else(|fault| self.workspace.complain(fault)),
            Message::Wake => self.workspace.poll(),
        }
        self.want_frame();
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window) = self.window.clone() else { return };
        self.catch_up();
        match event {
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::CloseRequested => {
                self.finish_text_field(&window);
                self.workspace.leave(Departure::Quit);
                self.want_frame();
            }
            WindowEvent::RedrawRequested => self.redraw(event_loop, &window),
            WindowEvent::DroppedFile(file) => {
                let dropped = Dropped { files: Vec::new(), due: self.now + DROP_WAIT };
                self.dropped.get_or_insert(dropped).files.push(file);
            }
            // egui would draw frames for as long as it takes a file to be hovering.
            WindowEvent::HoveredFile(_) | WindowEvent::HoveredFileCancelled => {}
            WindowEvent::Moved(_) => self.follow_monitor(),
            WindowEvent::Resized(size) => {
                self.follow_resize(size, &window);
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
        let now = Instant::now();
        if let Some(Dropped { files, .. }) = self.dropped.take_if(|dropped| dropped.due <= now) {
            self.workspace.take_drop(files);
            self.want_frame();
        }
        if let Some(window) = self.window.clone().filter(|_| !event_loop.exiting()) {
            if self.meet_requests(&window) {
                self.want_frame();
            }
            if self.title != self.wanted_title() {
                self.title = self.wanted_title();
                window.set_title(&self.title);
            }
        }
        let journal_due = self.write_journal();
        if self.failure.is_some() || self.has_quit {
            return event_loop.exit();
        }
        self.watch_added_art();
        let preferences_due = self.store_preferences(false);
        if self.workspace.notice.take_if(|notice| notice.until <= now).is_some() {
            self.want_frame();
        }
        if let Some(window) = &self.window
            && self.next_frame.take_if(|due| *due <= Instant::now()).is_some()
        {
            window.request_redraw();
        }
        let notice_ends = self.workspace.notice.as_ref().map(|notice| notice.until);
        let drop_due = self.dropped.as_ref().map(|dropped| dropped.due);
        let deadline =
            [self.next_frame, notice_ends, journal_due, preferences_due, drop_due].into_iter().flatten().min();
        event_loop.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.store_preferences(true);
        // These wait for the files that they are writing.
        self.workspace.recorder = None;
        self.workspace.dialog = None;
        // A surface must go before the connection to the display does.
        self.screen = None;
        self.window = None;
    }
}

impl App {
    /// Gives an event to egui or the workspace, as the pointer and the focus say.
    fn route(&mut self, event: &WindowEvent, window: &Window) {
        if let WindowEvent::CursorMoved { position, .. } = event {
            self.input.window_pointer = Some(DVec2::new(position.x, position.y));
        }
        let routing = self.routing();
        let view_before = self.workspace.camera.view;
        let is_for_gui = match event {
            WindowEvent::KeyboardInput { event, .. } if event.state == ElementState::Pressed => {
                let is_command = self.input.command(event, routing.keyboard).is_some();
                if is_command {
                    self.finish_text_field(window);
                }
                !is_command && self.gui_need() != Need::Messages
            }
            // egui must know what is held when it next has something to show.
            WindowEvent::ModifiersChanged(_) | WindowEvent::Focused(_) => true,
            _ => self.gui_need() != Need::Messages,
        };
        let gui = self.screen.as_mut().and_then(|screen| screen.gui.as_mut()).filter(|_| is_for_gui);
        let gui_wants_frame =
            gui.is_some_and(|gui| gui.on_window_event(window, event)) && self.gui_need() != Need::Messages;

        let is_press =
            matches!(event, WindowEvent::MouseInput { state: ElementState::Pressed, button: MouseButton::Left, .. });
        let pointer = self.gui_pointer().filter(|_| is_press && routing.keyboard != Keyboard::Dialog);
        let button = self.buttons.iter().find(|(place, _)| pointer.is_some_and(|pointer| place.contains(pointer)));
        let has_acted = match button {
            Some(&(_, command)) => {
                self.workspace.run(command);
                true
            }
            None => self.input.handle(event, routing, &mut self.workspace),
        };
        if has_acted {
            // The next key may rely on these, as a paste does on a copy.
            self.meet_requests(window);
            // A frame may come before the loop rests, and take long or never end.
            self.write_journal();
        }
        // egui takes all the events since its last pass as one moment. After a slow frame, two clicks would merge.
        if matches!(event, WindowEvent::MouseInput { .. } | WindowEvent::KeyboardInput { .. })
            && (gui_wants_frame || has_acted)
        {
            self.pass_input(window);
        }
        if gui_wants_frame || has_acted || self.workspace.camera.view != view_before || self.workspace.is_moving() {
            self.want_frame();
        }
    }

    /// Lets egui act on the events so far, without a frame.
    fn pass_input(&mut self, window: &Window) {
        let size = self.screen.as_ref().and_then(|screen| screen.drawable(self.size));
        if let Some(size) = size.filter(|_| self.gui_need() != Need::Messages) {
            self.lay_out(size, window);
        }
    }

    /// A field takes what was typed in it only as it loses the keyboard.
    fn finish_text_field(&mut self, window: &Window) {
        let gui = self.screen.as_ref().and_then(|screen| screen.gui.as_ref());
        if let Some(gui) = gui.filter(|gui| gui.context.text_edit_focused()) {
            gui.context.memory_mut(egui::Memory::stop_text_input);
            self.pass_input(window);
        }
    }

    fn routing(&self) -> Routing {
        let mut routing = Routing { origin: DVec2::ZERO, scale: 1.0, has_pointer: true, keyboard: Keyboard::Scene };
        let gui = self.screen.as_ref().and_then(|screen| screen.gui.as_ref());
        if let Some(context) = gui.map(|gui| &gui.context).filter(|_| self.gui_need() != Need::Messages) {
            let pointer = self.gui_pointer();
            let has_popup = egui::Popup::is_any_open(context);
            let is_free =
                |pointer| context.layer_id_at(pointer).is_none_or(|layer| layer.order == egui::Order::Background);
            routing.has_pointer = pointer.is_some_and(is_free) && !has_popup;
            if context.text_edit_focused() {
                routing.keyboard = Keyboard::TextField;
            } else if has_popup || context.memory(|memory| memory.focused().is_some()) {
                routing.keyboard = Keyboard::Widget;
            }
            if let Some(Picture { room, place, .. }) = self.picture {
                let scale = context.pixels_per_point();
                let free_room = room.with_max_x(room.right() - DIVIDER_REACH);
                // The exploded view does not show nodes where the scene has them.
                routing.has_pointer &=
                    pointer.is_some_and(|pointer| free_room.contains(pointer)) && !self.workspace.is_exploded();
                routing.origin = DVec2::new(place.left().into(), place.top().into()) * f64::from(scale);
                routing.scale =
                    f64::from(self.workspace.editor.scene().viewport().window.x) / f64::from(place.width() * scale);
            }
        }
        // These two hold from the moment of their command, before egui has drawn them.
        if self.workspace.dialog.is_some() {
            routing.keyboard = Keyboard::Dialog;
            routing.has_pointer = false;
        } else if self.workspace.typing.is_some() {
            routing.keyboard = Keyboard::TextField;
        }
        routing
    }

    /// In egui's points.
    fn gui_pointer(&self) -> Option<egui::Pos2> {
        let scale = self.screen.as_ref()?.gui.as_ref()?.context.pixels_per_point();
        self.input.window_pointer.map(|pointer| egui::pos2(pointer.x as f32, pointer.y as f32) / scale)
    }
}
