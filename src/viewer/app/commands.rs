//! What the user's commands do to the scene and its files.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use glam::DVec2;
use winit::window::{Fullscreen, Window};

use super::{App, Departure, Message};
use crate::{
    base::{Diagnostic, diagnostic::printable},
    document::Property,
    files::{Existing, Guard, save::free_name},
    formats::FileFormat,
    open::Source,
    viewer::{input::Command, inspector::Answer, recorder::Recorder},
};

const NO_DIALOG: &str = "This desktop has no file dialog. Install zenity, or drop a scene file on the window.";
/// No one cancels a dialog this fast, so it never opened.
const DIALOG_TIME: Duration = Duration::from_millis(400);
const RATIO_STEP: f64 = 0.01;

impl App {
    pub(super) fn run_command(&mut self, command: Command, window: &Window) {
        match command {
            Command::ToggleHelp => {
                self.shows_keys = !self.shows_keys;
                self.notice = None;
            }
            Command::Back if self.shows_keys => self.shows_keys = false,
            Command::Back if self.editor.selection.is_some() => self.editor.selection = None,
            Command::Back => window.set_fullscreen(None),
            Command::ToggleFullScreen if window.fullscreen().is_some() => window.set_fullscreen(None),
            Command::ToggleFullScreen => window.set_fullscreen(Some(Fullscreen::Borderless(None))),
            Command::Quit => self.leave(Departure::Quit),
            Command::ChooseFile => self.choose_file(),
            Command::ToggleInspector => {
                self.inspector.toggle(&mut self.editor);
                self.notice = None;
            }
            Command::TogglePause => self.inspector.is_paused = !self.inspector.is_paused,
            Command::Select(pixel) => self.editor.selection = self.editor.scene_mut().pick(pixel),
            Command::Grab(pixel) => {
                if self.editor.selection.is_none() {
                    self.editor.selection = self.editor.scene_mut().pick(pixel);
                }
                self.editor.end_step();
                self.drag_remainder = DVec2::ZERO;
            }
            Command::Drag(pixels) => self.drag_remainder = self.editor.drag(self.drag_remainder + pixels),
            Command::Nudge(steps) => self.nudge_ratio(steps),
            Command::Undo => self.editor.undo(),
            Command::Redo => self.editor.redo(),
            Command::Save => self.save(),
            Command::GoTo(camera) => self.camera.jump(camera),
            Command::Record => self.record(),
            Command::Screenshot => match self.screenshot() {
                Ok(path) => self.announce(&format!("Saved {}", printable(&path.to_string_lossy()))),
                Err(fault) => self.complain(fault),
            },
        }
    }

    fn nudge_ratio(&mut self, steps: i8) {
        self.editor.nudge_ratio(f64::from(steps) * RATIO_STEP);
        let Some(layer) = self.editor.selected_layer() else {
            return self.announce("Click a layer first.");
        };
        // The inspector shows the ratio itself.
        if !self.inspector.is_open
            && let Some(ratio) = self.editor.get(layer, Property::Ratio)
        {
            let name = printable(self.editor.scene()[layer].name());
            self.announce(&format!("{name} ratio: {}", Property::Ratio.text(&ratio)));
        }
    }

    /// Leaves at once if no edit would be lost by it, and otherwise asks.
    pub(super) fn leave(&mut self, departure: Departure) {
        match departure {
            _ if self.editor.is_unsaved() => self.departure = Some(departure),
            Departure::Quit => self.has_quit = true,
            Departure::Open(source) => self.reloader.open(source),
        }
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        let Some(departure) = self.departure.take() else { return };
        match answer {
            Answer::Stay => return,
            Answer::Discard => self.editor.discard(),
            Answer::Save => {
                if let Err(fault) = self.try_save() {
                    return self.report_failed_save(fault);
                }
            }
        }
        self.leave(departure);
    }

    pub(super) fn take_choice(&mut self, path: Option<PathBuf>, open_for: Duration) {
        self.is_choosing = false;
        match path {
            Some(path) => self.leave(Departure::Open(Source::File(path))),
            None if open_for < DIALOG_TIME => self.notify(NO_DIALOG),
            None => {}
        }
    }

    fn save(&mut self) {
        if let Err(fault) = self.try_save() {
            self.report_failed_save(fault);
        }
    }

    /// Fails if any edit is still unsaved afterwards.
    fn try_save(&mut self) -> Result<(), Diagnostic> {
        let had_edits = self.editor.is_unsaved();
        let new_file = self.editor.save()?;
        if let Some(path) = &new_file {
            // It is the same scene, so the camera and the clock stay.
            let source = Source::File(path.clone());
            self.move_journal(&source);
            self.shown = Some(source.clone());
            self.reloader.open(source);
        }
        if self.editor.is_unsaved() {
            let hint = "put the nodes back, or give those edits up; any other edits are saved";
            return Err(Diagnostic::error("not saved: the edits that no longer have a node").hint(hint));
        }
        match new_file {
            Some(path) => self.announce(&format!("Saved as {}, which is open from now on", path.display())),
            None if had_edits => self.announce("Saved"),
            None => self.announce("There are no edits to save"),
        }
        self.command_fault = None;
        Ok(())
    }

    fn report_failed_save(&mut self, fault: Diagnostic) {
        // The notice of an earlier save may still be up.
        self.notice = None;
        self.complain(fault);
    }

    fn screenshot(&mut self) -> Result<PathBuf, Diagnostic> {
        let screen = self.screen.as_ref().ok_or_else(|| Diagnostic::error("there is no GPU to draw with"))?;
        let picture = screen.picture(self.editor.scene_mut())?;
        let path = self.free_name("screenshot", ".png");
        Guard::default().save_picture(&path, &picture, Existing::Keep)?;
        Ok(path)
    }

    /// Starts recording the loop that `multiplane record` would, with the unsaved edits in it.
    fn record(&mut self) {
        if self.recorder.is_some() {
            return self.announce("A loop is being recorded already");
        }
        let path = self.free_name("loop", ".gif");
        self.announce(&format!("Recording {}", printable(&path.to_string_lossy())));
        let proxy = self.proxy.clone();
        let deliver = move |outcome| drop(proxy.send_event(Message::Recorded(outcome)));
        self.recorder = Some(Recorder::start(self.editor.scene().duplicate(), path, deliver));
    }

    pub(super) fn take_recording(&mut self, outcome: Result<String, Diagnostic>) {
        self.recorder = None;
        match outcome {
            Ok(summary) => self.announce(&summary),
            Err(fault) => self.complain(fault),
        }
    }

    /// Beside the scene, and named after it.
    fn free_name(&self, kind: &str, extension: &str) -> PathBuf {
        let source = self.start_folder.resolve_source(self.shown.as_ref().unwrap_or(&Source::Demo));
        // The demo has no path to resolve, but its base is relative.
        let base = self.start_folder.resolve(&source.base());
        free_name(&base.with_added_extension(kind), extension)
    }

    fn choose_file(&mut self) {
        if self.is_choosing {
            return;
        }
        self.is_choosing = true;
        let readable = FileFormat::all().iter().filter(|format| format.reads());
        let extensions: Vec<_> = readable.flat_map(FileFormat::extensions).copied().collect();
        let mut dialog =
            rfd::AsyncFileDialog::new().set_title("Open a scene").add_filter("Scenes and art", &extensions);
        if let Some(Source::File(path)) = &self.shown
            && let Ok(path) = std::path::absolute(self.start_folder.resolve(path).with_file_name("."))
        {
            dialog = dialog.set_directory(path);
        }
        let choice = dialog.pick_file();
        let proxy = self.proxy.clone();
        let started = Instant::now();
        std::thread::spawn(move || {
            let path = pollster::block_on(choice).map(PathBuf::from);
            drop(proxy.send_event(Message::Chosen { path, open_for: started.elapsed() }));
        });
    }
}
