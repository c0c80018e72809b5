//! Drawing one frame, and getting the GPU back if that fails.

use std::{sync::Arc, time::Duration};

use winit::{event_loop::ActiveEventLoop, window::Window};

use super::App;
use crate::{
    base::{Diagnostic, panics},
    render::DrawError,
    viewer::{
        camera::CameraSpace,
        gui::Need,
        inspector,
        overlay::Messages,
        screen::{Outcome, Screen},
    },
};

/// The wait before trying again to draw a frame that could not be.
const RETRY: Duration = Duration::from_millis(30);
/// A GPU that was reset may take this long to come back.
const RECOVERY: Duration = Duration::from_secs(10);

impl App {
    pub(super) fn redraw(&mut self, event_loop: &ActiveEventLoop, window: &Arc<Window>) {
        self.last_frame = self.now;
        self.next_frame = None;
        if self.screen.is_none() {
            match Screen::new(window.clone(), event_loop.owned_display_handle()) {
                Ok(screen) => {
                    self.screen = Some(screen);
                    // Its thumbnails went with the old one.
                    self.inspector.follow_reload(&self.editor);
                }
                Err(error) => return self.handle_lost_screen(error.into()),
            }
        }
        let Some(screen) = &self.screen else { return };
        // The system asks for a frame when the window shows again.
        if self.is_occluded || window.is_minimized() == Some(true) {
            return;
        }
        let Some(size) = screen.drawable(self.size) else { return };
        let scene = self.editor.scene_mut();
        if !self.inspector.is_open {
            scene.set_window(size);
        }
        scene.update();
        self.camera.set_space(CameraSpace::of(scene));
        *scene.view_mut() = self.camera.view;
        let has_gui = self.lay_out(size, window);

        let Some(screen) = &mut self.screen else { return };
        match panics::catch(|| screen.draw(size, self.editor.scene_mut(), self.picture.as_ref(), has_gui)) {
            Ok(Outcome::Shown(stats)) => {
                let fault = stats.fault.map(Diagnostic::from);
                self.inspector.status.frame = self.now.elapsed();
                self.inspector.status.draw_calls = stats.draw_calls;
                let is_playing = !self.inspector.is_paused && self.editor.scene_mut().is_animated();
                if fault != self.draw_fault || self.camera.is_moving() || is_playing {
                    self.next_frame = Some(self.now + self.frame_time);
                }
                self.draw_fault = fault;
                self.lost_since = None;
            }
            Ok(Outcome::Skipped) => self.next_frame = Some(self.now + RETRY),
            Ok(Outcome::Lost) => self.handle_lost_screen(
                Diagnostic::error("the GPU stopped drawing to the window").hint("restart multiplane"),
            ),
            Err(cause) => self.handle_lost_screen(DrawError::Gpu(cause).into()),
        }
    }

    /// Lays out the inspector and the messages, and tells whether there are any.
    fn lay_out(&mut self, size: [u32; 2], window: &Window) -> bool {
        let gui_need = self.gui_need();
        let is_bare = self.options.bare;
        let mut diagnostics: Vec<_> =
            self.command_fault.iter().chain(&self.draw_fault).chain(&self.diagnostics.0).collect();
        if is_bare || diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
            diagnostics.retain(|diagnostic| diagnostic.is_error());
        }
        let notice = self.notice.as_ref().map(|notice| notice.text.as_str());
        let shows_button = !is_bare && gui_need != Need::Panels && self.shown.is_some();
        let messages = Messages { diagnostics, notice, shows_keys: self.shows_keys, shows_button };
        self.picture = None;
        self.button = None;
        if gui_need == Need::Messages && messages.is_empty() {
            return false;
        }
        let Some(screen) = &mut self.screen else { return false };

        let mut commands = Vec::new();
        let mut answer = None;
        let delay = screen.lay_out(size, gui_need, |ui, textures| {
            if gui_need == Need::Panels {
                self.picture = Some(self.inspector.show(ui, &mut self.editor, textures, &mut commands));
            }
            let room = self.picture.as_ref().map_or(ui.max_rect(), |picture| picture.room);
            if shows_button && self.editor.selection.is_some() {
                inspector::outline_selection(ui.painter(), &mut self.editor, room);
            }
            self.button = messages.paint(&ui.painter_at(room), room);
            answer = inspector::ask(ui.ctx(), &mut self.editor, self.departure.is_some()).or(answer);
        });
        self.next_frame = self.now.checked_add(delay.max(self.frame_time));
        if !commands.is_empty() || answer.is_some() || self.gui_need() != gui_need {
            self.next_frame = Some(self.now);
        }
        for command in commands {
            self.run_command(command, window);
        }
        if let Some(answer) = answer {
            self.answer(answer);
        }
        true
    }

    /// The next frame makes a new screen, unless that has failed for too long and no edit would go with the window.
    fn handle_lost_screen(&mut self, cause: Diagnostic) {
        // Taking down what was on a lost device may panic too.
        drop(panics::catch(|| drop(self.screen.take())));
        self.next_frame = Some(self.now + RETRY);
        if self.lost_since.get_or_insert(self.now).elapsed() > RECOVERY && !self.editor.is_unsaved() {
            self.failure = Some(cause);
        }
    }
}
