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
    editor::Property,
    files::{Existing, Guard, save::free_name},
    open::Source,
    viewer::{input::Command, inspector::Answer, recorder::Recorder},
};

const NO_DIALOG: &str = "This desktop has no file dialog. Install zenity, or drop a scene file on the window.";
/// No one cancels a dialog this fast, so it never opened.
const DIALOG_TIME: Duration = Duration::from_millis(400);
const RATIO_STEP: f64 = 0.01;

impl App {
    pub(super) fn obey(&mut self, command: Command, window: &Window) {
        match command {
            Command::ToggleHelp => (self.shows_keys, self.notice) = (!self.shows_keys, None),
            Command::Back if self.shows_keys => self.shows_keys = false,
            Command::Back if self.editor.selection.is_some() => self.editor.selection = None,
            Command::Back => window.set_fullscreen(None),
            Command::ToggleFullScreen => {
                window.set_fullscreen(window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
            }
            Command::Quit => self.depart(Departure::Quit),
            Command::ChooseFile => self.choose_file(),
            Command::ToggleInspector => {
                self.inspector.toggle(&mut self.editor);
                self.notice = None;
            }
            Command::TogglePause => self.inspector.is_paused ^= true,
            Command::Select(pixel) => self.editor.selection = self.editor.scene_mut().pick(pixel),
            Command::Grab(pixel) => {
                self.editor.selection = self.editor.selection.or_else(|| self.editor.scene_mut().pick(pixel));
                self.editor.end_step();
                self.undragged = DVec2::ZERO;
            }
            Command::Drag(pixels) => self.undragged = self.editor.drag(self.undragged + pixels),
            Command::Nudge(steps) => {
                self.editor.nudge_ratio(f64::from(steps) * RATIO_STEP);
                let layer = self.editor.selected_layer();
                match layer.and_then(|layer| Some((layer, self.editor.get(layer, Property::Ratio)?))) {
                    Some(_) if self.inspector.is_open => {}
                    Some((layer, ratio)) => {
                        let name = printable(self.editor.scene()[layer].name());
                        self.announce(&format!("{name} ratio: {}", Property::Ratio.text(&ratio)));
                    }
                    None => self.announce("Click a layer first."),
                }
            }
            Command::Undo => self.editor.undo(),
            Command::Redo => self.editor.redo(),
            Command::Save => _ = self.save(),
            Command::GoTo(camera) => self.camera.jump(camera),
            Command::Record => self.record(),
            Command::Screenshot => match self.screenshot() {
                Ok(path) => self.announce(&format!("Saved {}", printable(&path.to_string_lossy()))),
                Err(fault) => self.complain(fault),
            },
        }
    }

    /// Leaves at once if no edit would be lost by it, and otherwise asks.
    pub(super) fn depart(&mut self, departure: Departure) {
        match departure {
            _ if self.editor.is_unsaved() => self.departure = Some(departure),
            Departure::Quit => self.has_quit = true,
            Departure::Open(source) => self.reloader.open(source),
        }
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        let Some(departure) = self.departure.take().filter(|_| answer != Answer::Stay) else { return };
        if answer == Answer::Discard || self.save() {
            self.editor.discard();
            self.depart(departure);
        }
    }

    pub(super) fn take_choice(&mut self, path: Option<PathBuf>, after: Duration) {
        self.is_choosing = false;
        match path {
            Some(path) => self.depart(Departure::Open(Source::File(path))),
            None if after < DIALOG_TIME => self.notify(NO_DIALOG),
            None => {}
        }
    }

    /// Tells whether it worked.
    fn save(&mut self) -> bool {
        let had_edits = self.editor.is_unsaved();
        match self.editor.save() {
            Ok(Some(path)) => {
                self.announce(&format!("Saved as {}, which is open from now on", path.display()));
                // It is the same scene, so the camera and the clock stay.
                let source = Source::File(path);
                self.move_journal(&source);
                self.shown = Some(source.clone());
                self.reloader.open(source);
            }
            Ok(None) => self.announce(if had_edits { "Saved" } else { "There are no edits to save" }),
            Err(fault) => {
                self.complain(fault);
                return false;
            }
        }
        self.own_fault = None;
        true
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
            Ok(account) => self.announce(&account),
            Err(fault) => self.complain(fault),
        }
    }

    /// Beside the scene, and named after it.
    fn free_name(&self, kind: &str, extension: &str) -> PathBuf {
        free_name(&self.shown.as_ref().unwrap_or(&Source::Demo).base().with_added_extension(kind), extension)
    }

    fn choose_file(&mut self) {
        if std::mem::replace(&mut self.is_choosing, true) {
            return;
        }
        let extensions =
            ["ron", "tmx", "tmj", "ldtk", "tscn", "aseprite", "ase", "psd", "psb", "ora", "png", "jpg", "jpeg", "webp"];
        let mut dialog =
            rfd::AsyncFileDialog::new().set_title("Open a scene").add_filter("Scenes and art", &extensions);
        if let Some(Source::File(path)) = &self.shown
            && let Ok(path) = std::path::absolute(path.with_file_name("."))
        {
            dialog = dialog.set_directory(path);
        }
        let (choice, proxy, started) = (dialog.pick_file(), self.proxy.clone(), Instant::now());
        std::thread::spawn(move || {
            let path = pollster::block_on(choice).map(PathBuf::from);
            drop(proxy.send_event(Message::Chosen(path, started.elapsed())));
        });
    }
}
