//! Clicks and drags on the scene. All places are in its pixels.

use glam::DVec2;

use super::{Request, Workspace};
use crate::editor::{Handle, Restraint};

impl Workspace {
    /// Only the panels bring handles. Without them a drag scrolls wherever it starts.
    pub fn shows_handles(&self) -> bool {
        let is_busy = self.play.figure.is_some() || self.eyedropper.is_some() || self.findings.spotlight.is_some();
        self.preferences.shows_panels && !self.overlays.exploded && !is_busy
    }

    pub fn handle_at(&mut self, pixel: DVec2) -> Option<Handle> {
        if self.shows_handles() { self.editor.handle_at(pixel, self.reach) } else { None }
    }

    /// With `adds`, what is there joins those that are selected, or leaves them.
    pub fn click(&mut self, pixel: DVec2, adds: bool) {
        self.finish_typing();
        self.fault = None;
        if self.eyedropper.is_some() {
            return self.request(Request::PickColor(pixel));
        }
        self.end_spotlight();
        self.editor.attention = Some(pixel);
        match self.editor.pick(pixel) {
            Some(node) if adds => self.editor.toggle_selected(node),
            None if adds => {}
            picked => self.editor.select(picked),
        }
    }

    pub fn take_hold(&mut self, handle: Handle, pixel: DVec2) {
        self.finish_typing();
        self.camera.halt();
        self.editor.attention = Some(pixel);
        self.grip = self.editor.grip(handle, pixel, self.reach);
    }

    /// Starts to move the selection, or else what lies at `pixel`.
    pub fn take_hold_anywhere(&mut self, pixel: DVec2) {
        if self.editor.selection.is_none() {
            let picked = self.editor.pick(pixel);
            self.editor.select(picked);
        }
        self.take_hold(Handle::Move, pixel);
    }

    pub fn pull(&mut self, pixel: DVec2, restraint: Restraint) {
        if let Some(grip) = &mut self.grip {
            self.editor.pull(grip, pixel, restraint);
        }
    }

    pub fn let_go(&mut self) {
        self.grip = None;
        self.editor.end_step();
    }
}
