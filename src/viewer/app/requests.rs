//! Does what the workspace asks of the window.

use std::path::{Path, PathBuf};

use glam::DVec2;
use winit::window::{Fullscreen, Window};

use super::App;
use crate::{
    base::{Color, Diagnostic},
    files::{Existing, Guard},
    open::Source,
    viewer::{
        screen::Screen,
        wording::file_name,
        workspace::{Departure, Purpose, Request},
    },
};

impl App {
    /// Tells whether there were any.
    pub(super) fn meet_requests(&mut self, window: &Window) -> bool {
        let had_any = !self.workspace.requests.is_empty();
        while !self.workspace.requests.is_empty() {
            let request = self.workspace.requests.remove(0);
            if let Err(fault) = self.meet(request, window) {
                // It is told again even if it is the one that shows.
                self.workspace.fault = None;
                self.workspace.complain(fault);
            }
        }
        had_any
    }

    fn meet(&mut self, request: Request, window: &Window) -> Result<(), Diagnostic> {
        let is_untitled = self.workspace.shown == Some(Source::Empty);
        match request {
            Request::Depart(Departure::Quit) => self.has_quit = true,
            Request::Depart(Departure::Open(source)) => self.reloader.open(source),
            Request::Save if is_untitled => self.choose(Purpose::SaveAs),
            Request::Save => self.save(None)?,
            Request::SaveAndLeave(departure) if is_untitled => self.choose(Purpose::SaveAndLeave(departure)),
            Request::SaveAndLeave(departure) => {
                self.save(None)?;
                self.workspace.leave(departure);
            }
            Request::Choose(purpose) => self.choose(purpose),
            Request::Screenshot => {
                let path = self.workspace.free_name("screenshot", ".png");
                Guard::default().save_picture(&path, &self.take_picture()?, Existing::Keep)?;
                self.workspace.announce(&format!("Saved {}", file_name(&path)));
            }
            Request::PickColor(pixel) => self.pick_color(pixel)?,
            Request::Copy(text) => {
                if let Some(screen) = &mut self.screen {
                    screen.gui().set_clipboard(text);
                }
            }
            Request::Paste => {
                let Some(gui) = self.screen.as_mut().map(Screen::gui) else { return Ok(()) };
                match gui.clipboard().filter(|text| !text.is_empty()) {
                    Some(text) => self.workspace.paste(&text),
                    None => self.workspace.paste_picture(gui.clipboard_picture())?,
                }
            }
            Request::ToggleFullScreen if window.fullscreen().is_none() => {
                window.set_fullscreen(Some(Fullscreen::Borderless(None)))
            }
            Request::ToggleFullScreen | Request::LeaveFullScreen => window.set_fullscreen(None),
            Request::MakeRoomForPanels => self.make_room_for_panels(window),
        }
        Ok(())
    }

    /// Into its own file, or else as `chosen`. Fails if any edit is still unsaved afterwards.
    pub(super) fn save(&mut self, chosen: Option<&Path>) -> Result<(), Diagnostic> {
        let had_edits = self.workspace.editor.is_unsaved();
        let new_file = match chosen {
            Some(chosen) => Some(self.save_as(chosen)?),
            None => self.workspace.editor.save()?,
        };
        if let Some(path) = &new_file {
            self.follow_new_file(Source::File(path.clone()));
        }
        if self.workspace.editor.is_unsaved() {
            let hint = "put the nodes back, or give those edits up; any other edits are saved";
            return Err(Diagnostic::error("not saved: the edits that no longer have a node").hint(hint));
        }
        match new_file {
            Some(path) => self.workspace.announce(&format!("Saved as {}, which is open from now on", path.display())),
            None if had_edits => self.workspace.announce("Saved"),
            None => self.workspace.announce("There are no edits to save"),
        }
        self.workspace.fault = None;
        Ok(())
    }

    /// The dialog has asked before it gave a file that is there. It has not asked about one whose name we complete.
    fn save_as(&mut self, chosen: &Path) -> Result<PathBuf, Diagnostic> {
        let is_complete = crate::art::has_extension(chosen, &["ron"]);
        let path = if is_complete { chosen.to_owned() } else { chosen.with_added_extension("ron") };
        self.workspace.editor.save_as(&path, if is_complete { Existing::Replace } else { Existing::Keep })?;
        Ok(path)
    }

    fn pick_color(&mut self, pixel: DVec2) -> Result<(), Diagnostic> {
        let picture = self.take_picture()?;
        let at = pixel.as_uvec2();
        if let Some((eyedropper, color)) = self.workspace.eyedropper.as_mut().zip(picture.get_pixel_checked(at.x, at.y))
        {
            eyedropper.picked = Some(Color(color.0));
        }
        Ok(())
    }

    /// Of the scene alone.
    fn take_picture(&mut self) -> Result<image::RgbaImage, Diagnostic> {
        let screen = self.screen.as_ref().ok_or_else(|| Diagnostic::error("there is no GPU to draw with"))?;
        Ok(screen.picture(self.workspace.editor.scene_mut())?)
    }
}
