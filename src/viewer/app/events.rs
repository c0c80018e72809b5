//! Passes each of the system's events to egui, the camera or a command.

use std::time::Instant;

use glam::DVec2;
use winit::{
    application::ApplicationHandler,
    event::{ElementState, KeyEvent, MouseButton, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow},
    keyboard::{Key, NamedKey},
    window::{Window, WindowId},
};

use super::{App, Departure, Message};
use crate::{
    open::Source,
    viewer::{
        gui::Need,
        input::{Command, Routing},
        inspector::Picture,
    },
};

impl ApplicationHandler<Message> for App {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, event_loop: &ActiveEventLoop, message: Message) {
        self.catch_up();
        match message {
            Message::Loaded(loaded) => self.show(event_loop, *loaded),
            Message::Chosen { path, open_for } => self.take_choice(path, open_for),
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
                self.leave(Departure::Quit);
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
        let journal_due = self.write_journal();
        if self.failure.is_some() || self.has_quit {
            return event_loop.exit();
        }
        if !self.dropped.is_empty() {
            let source = Source::from_paths(std::mem::take(&mut self.dropped));
            self.leave(Departure::Open(source));
            self.want_frame();
        }
        if let Some(window) = &self.window
            && self.title != self.wanted_title()
        {
            self.title = self.wanted_title();
            window.set_title(&self.title);
        }
        let now = Instant::now();
        if self.notice.take_if(|notice| notice.until <= now).is_some() {
            self.want_frame();
        }
        if let Some(window) = &self.window
            && self.next_frame.take_if(|due| *due <= now).is_some()
        {
            window.request_redraw();
        }
        let notice_ends = self.notice.as_ref().map(|notice| notice.until);
        let deadline = [self.next_frame, notice_ends, journal_due].into_iter().flatten().min();
        event_loop.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.recorder = None;
        // A surface must go before the connection to the display does.
        self.screen = None;
        self.window = None;
    }
}

impl App {
    /// Gives an event to egui, the camera or a command, as the pointer and the focus say.
    fn route(&mut self, event: &WindowEvent, window: &Window) {
        let gui_need = self.gui_need();
        let view_before = self.camera.view;
        let mut routing = Routing { origin: DVec2::ZERO, scale: 1.0, has_pointer: true, has_keys: true };
        let mut wants_frame = false;
        let mut is_on_button = false;
        if let Some(gui) = self.screen.as_mut().and_then(|screen| screen.gui.as_mut()) {
            let scale = gui.context.pixels_per_point();
            let pointer =
                self.input.window_pointer.map(|pointer| egui::pos2(pointer.x as f32, pointer.y as f32) / scale);
            is_on_button = self.button.zip(pointer).is_some_and(|(button, pointer)| button.contains(pointer));
            if gui_need != Need::Messages {
                let is_free = |pointer| {
                    gui.context.layer_id_at(pointer).is_none_or(|layer| layer.order == egui::Order::Background)
                };
                routing.has_keys = !gui.context.text_edit_focused() && self.departure.is_none();
                routing.has_pointer = pointer.is_some_and(is_free);
                // Tab is ours, unless it goes from one text field to the next.
                let is_tab = matches!(
                    event,
                    WindowEvent::KeyboardInput { event: KeyEvent { logical_key: Key::Named(NamedKey::Tab), .. }, .. }
                );
                if !(is_tab && routing.has_keys) {
                    wants_frame = gui.on_window_event(window, event);
                }
            }
            if let Some(Picture { room, place, .. }) = self.picture {
                routing.has_pointer &= pointer.is_some_and(|pointer| room.contains(pointer));
                routing.origin = DVec2::new(place.left().into(), place.top().into()) * f64::from(scale);
                routing.scale = f64::from(self.editor.scene().viewport().window.x) / f64::from(place.width() * scale);
            }
        }
        let is_exploded = self.picture.as_ref().is_some_and(|picture| !picture.panes.is_empty());
        let mut command = match event {
            WindowEvent::MouseInput { state: ElementState::Pressed, button: MouseButton::Left, .. } if is_on_button => {
                Some(Command::ToggleInspector)
            }
            _ => self.input.handle(event, routing, &mut self.camera),
        };
        // The exploded view does not show nodes where the scene has them.
        if is_exploded && matches!(command, Some(Command::Select(_))) {
            command = None;
        }
        if let Some(command) = command {
            self.command_fault = None;
            self.run_command(command, window);
            // A frame may come before the loop rests, and take long or never end.
            self.write_journal();
        }
        if wants_frame || command.is_some() || self.camera.view != view_before || self.camera.is_moving() {
            self.want_frame();
        }
    }
}
