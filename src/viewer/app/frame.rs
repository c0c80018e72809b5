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
        overlay::Messages,
        panels,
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
                    self.workspace.panels.forget_textures();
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
        let has_preview = self.workspace.has_preview();
        let scene = self.workspace.editor.scene_mut();
        if !has_preview {
            scene.set_window(size);
        }
        scene.update();
        self.workspace.camera.set_space(CameraSpace::of(scene));
        *scene.view_mut() = self.workspace.camera.view;
        let has_gui = self.lay_out(size, window);

        let Some(screen) = &mut self.screen else { return };
        match panics::catch(|| screen.draw(size, self.workspace.editor.scene_mut(), self.picture.as_ref(), has_gui)) {
            Ok(Outcome::Shown(stats)) => {
                let fault = stats.fault.map(Diagnostic::from);
                self.workspace.status.frame = self.now.elapsed();
                self.workspace.status.draw_calls = stats.draw_calls;
                let is_playing = !self.workspace.is_paused && self.workspace.editor.scene_mut().is_animated();
                if fault != self.draw_fault || self.workspace.is_moving() || is_playing {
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

    /// Lays out the panels and the messages, and tells whether there are any.
    pub(super) fn lay_out(&mut self, size: [u32; 2], window: &Window) -> bool {
        let gui_need = self.gui_need();
        self.picture = None;
        self.buttons.clear();
        let file_faults: Vec<_> = self.draw_fault.iter().chain(&self.diagnostics.0).collect();
        if gui_need == Need::Messages && Messages::of(&self.workspace, &file_faults).is_empty() {
            return false;
        }
        let Some(screen) = &mut self.screen else { return false };

        let workspace = &mut self.workspace;
        let revision = workspace.editor.revision();
        let delay = screen.lay_out(size, gui_need, |ui, textures| {
            self.picture = panels::show(ui, workspace, textures);
            let room = self.picture.as_ref().map_or(ui.max_rect(), |picture| picture.room);
            self.buttons = Messages::of(workspace, &file_faults).paint(ui.ctx(), room);
        });
        let has_acted = self.workspace.run_clicked() | self.meet_requests(window);
        self.workspace.poll();
        self.next_frame = self.now.checked_add(delay.max(self.frame_time));
        if has_acted || self.gui_need() != gui_need || self.workspace.editor.revision() != revision {
            self.next_frame = Some(self.now);
        }
        true
    }

    /// The next frame makes a new screen, unless that has failed for too long and no edit would go with the window.
    fn handle_lost_screen(&mut self, cause: Diagnostic) {
        // Taking down what was on a lost device may panic too.
        drop(panics::catch(|| drop(self.screen.take())));
        self.next_frame = Some(self.now + RETRY);
        if self.lost_since.get_or_insert(self.now).elapsed() > RECOVERY && !self.workspace.editor.is_unsaved() {
            self.failure = Some(cause);
        }
    }
}
