//! All that the user works on and with. It knows nothing of the window or the GPU, and asks for those by [`Request`]s.

mod actions;
mod canvas;
mod export;
mod files;
mod findings;
mod memory;
mod play;
mod record;
mod shot;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use glam::DVec2;

pub(super) use self::{
    actions::{NewLayer, Typing},
    export::{ExportDialog, OutputPath},
    files::{Departure, Offer, Purpose},
    findings::{Findings, Listed},
    play::{Build, Figure, Play},
    record::{RecordDialog, Recorder, SHAPES},
};
use super::{
    camera::{Camera, CameraSpace},
    commands::Command,
    panels::{Eyedropper, Overlays, Panels, Screen, Search},
    preferences::Preferences,
    start_folder::StartFolder,
    task::Waker,
    tell,
};
use crate::{
    base::Diagnostic,
    document::EditError,
    editor::{Editor, Grip},
    open::Source,
};

const NOTICE_TIME: Duration = Duration::from_secs(5);
const LINE_TIME: Duration = Duration::from_secs(1);

pub(super) struct Workspace {
    pub editor: Editor,
    /// Where the scene came from, once one has opened.
    pub shown: Option<Source>,
    pub start_folder: StartFolder,
    /// Where the user last chose a file.
    pub last_folder: Option<PathBuf>,
    pub camera: Camera,
    pub is_paused: bool,
    /// Whether the scene's shot has the camera.
    pub plays_shot: bool,
    pub preferences: Preferences,
    /// Whether the window is to show nothing but the scene and errors, unless the panels are opened.
    pub is_bare: bool,

    pub panels: Panels,
    pub overlays: Overlays,
    /// The one that is previewed, which a finding may have set, and the one that the user chose.
    pub screen: Screen,
    pub chosen_screen: Screen,
    pub findings: Findings,
    pub play: Play,
    pub recorder: Option<Recorder>,

    /// In the scene's pixels, while it is over the scene.
    pub pointer: Option<DVec2>,
    /// How near the pointer must be to a handle, in those pixels.
    pub reach: f64,
    pub grip: Option<Grip>,
    pub eyedropper: Option<Eyedropper>,
    pub typing: Option<Typing>,

    pub dialog: Option<Dialog>,
    pub offer: Option<Offer>,
    /// Art that has gone while the last good picture stays up.
    pub vanished_art: Vec<PathBuf>,
    pub shows_keys: bool,
    pub notice: Option<Notice>,
    /// Why a command failed. It shows until the next one.
    pub fault: Option<Diagnostic>,
    pub status: Status,

    /// Whether the scene is the first of the recent ones.
    is_recent: bool,
    pub requests: Vec<Request>,
    /// Those that were clicked in this frame. They wait, since they may change what is being laid out.
    clicked: Vec<Command>,
    waker: Waker,
}

/// What only the window can do.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Request {
    /// No edit stands in the way any more.
    Depart(Departure),
    Save,
    /// And then depart.
    SaveAndLeave(Departure),
    Choose(Purpose),
    Screenshot,
    /// Of the scene's picture, at this pixel.
    PickColor(DVec2),
    Copy(String),
    Paste,
    ToggleFullScreen,
    LeaveFullScreen,
    MakeRoomForPanels,
}

/// It takes all input until it is answered.
pub(super) enum Dialog {
    /// What is to become of the unsaved edits.
    Leaving(Departure),
    /// Whether a folder that was dropped is opened or added.
    Folder(PathBuf),
    Search(Search),
    Export(ExportDialog),
    Record(RecordDialog),
}

/// A few lines that show over the scene for a while.
pub(super) struct Notice {
    pub text: String,
    pub until: Instant,
}

/// What the status line tells of the window.
#[derive(Default)]
pub(super) struct Status {
    pub frame: Duration,
    pub draw_calls: usize,
    pub reload: Duration,
}

impl Workspace {
    pub fn new(preferences: Preferences, is_bare: bool, start_folder: StartFolder, waker: Waker) -> Self {
        let editor = Editor::default();
        Self {
            camera: Camera::new(CameraSpace::of(editor.scene())),
            editor,
            shown: None,
            start_folder,
            last_folder: None,
            is_paused: false,
            plays_shot: false,
            preferences,
            is_bare,
            panels: Panels::default(),
            overlays: Overlays::default(),
            screen: Screen::default(),
            chosen_screen: Screen::default(),
            is_recent: false,
            findings: Findings::default(),
            play: Play::default(),
            recorder: None,
            pointer: None,
            reach: 8.0,
            grip: None,
            eyedropper: None,
            typing: None,
            dialog: None,
            offer: None,
            vanished_art: Vec::new(),
            shows_keys: false,
            notice: None,
            fault: None,
            status: Status::default(),
            requests: Vec::new(),
            clicked: Vec::new(),
            waker,
        }
    }

    /// The editor has been given an unrelated scene. No way of looking at the last one goes over to it.
    pub fn start_afresh(&mut self, source: Source) {
        self.editor.scene_mut().set_time(0.0);
        self.editor.scene_mut().update();
        self.camera = Camera::new(CameraSpace::of(self.editor.scene()));
        if source == Source::Demo {
            self.camera.toggle_drift();
        }
        if source == Source::Empty && !self.preferences.shows_panels {
            self.toggle_panels();
        }
        self.is_paused = false;
        self.plays_shot = false;
        self.panels = Panels::default();
        self.overlays.exploded = false;
        self.preview(Screen::default());
        self.findings = Findings::default();
        self.play = Play::default();
        self.grip = None;
        self.eyedropper = None;
        self.typing = None;
        self.shown = Some(source);
        self.recall();
    }

    /// Does nothing if the command is not enabled.
    pub fn run(&mut self, command: Command) {
        self.finish_typing();
        let row = command.row();
        if (row.is_enabled)(self) {
            self.fault = None;
            // What the command does must not become part of a drag's undo step.
            self.let_go();
            let revision = self.editor.tree_revision();
            (row.run)(self);
            if self.editor.tree_revision() != revision {
                self.panels.layers.reveal_selection();
            }
        }
    }

    /// Runs it once the panels have been laid out.
    pub fn run_later(&mut self, command: Command) {
        self.clicked.push(command);
    }

    /// Tells whether there were any.
    pub fn run_clicked(&mut self) -> bool {
        let clicked = std::mem::take(&mut self.clicked);
        for &command in &clicked {
            self.run(command);
        }
        !clicked.is_empty()
    }

    pub fn request(&mut self, request: Request) {
        self.requests.push(request);
    }

    /// Makes an edit, and tells the user if it is refused.
    pub fn edit(&mut self, edit: impl FnOnce(&mut Editor) -> Result<(), EditError>) {
        self.try_edit(edit);
    }

    /// The same, with its outcome.
    pub fn try_edit<T>(&mut self, edit: impl FnOnce(&mut Editor) -> Result<T, EditError>) -> Option<T> {
        let fault = match edit(&mut self.editor) {
            Ok(outcome) => {
                self.fault = None;
                return Some(outcome);
            }
            Err(EditError::Invalid(faults)) if !faults.0.is_empty() => {
                Diagnostic { location: None, ..faults.0[0].clone() }
            }
            Err(other) => Diagnostic::error(other.to_string()),
        };
        self.complain(fault);
        None
    }

    pub fn advance(&mut self, seconds: f64) {
        self.camera.advance(seconds);
        self.play.advance(seconds, self.editor.scene(), &mut self.camera);
        if !self.is_paused {
            self.editor.scene_mut().advance(seconds);
        }
        self.follow_shot();
    }

    /// Whether the camera or the figure is on its way.
    pub fn is_moving(&self) -> bool {
        self.camera.is_moving() || self.play.is_moving() || self.plays_shot && !self.is_paused
    }

    /// Picks up what other threads have done.
    pub fn poll(&mut self) {
        self.findings.poll();
        self.poll_export();
        self.poll_recording();
        self.memorize();
    }

    /// Whether the scene is drawn by way of the panels' textures.
    pub fn has_preview(&self) -> bool {
        self.preferences.shows_panels || self.play.figure.is_some()
    }

    /// Whether something over the scene waits for an answer.
    pub fn has_question(&self) -> bool {
        let has_clash = self.editor.clashes().next().is_some() || self.editor.lost_edits().next().is_some();
        has_clash || self.dialog.is_some() || self.offer.is_some() || !self.missing_art().is_empty()
    }

    /// A notice that a bare window leaves out.
    pub fn announce(&mut self, text: &str) {
        if !self.is_bare || self.preferences.shows_panels {
            self.notify(text);
        }
    }

    pub fn notify(&mut self, text: &str) {
        let more_lines = text.matches('\n').count() as u32;
        self.notice =
            Some(Notice { text: text.to_owned(), until: Instant::now() + NOTICE_TIME + LINE_TIME * more_lines });
    }

    pub fn complain(&mut self, fault: Diagnostic) {
        if self.fault.as_ref() != Some(&fault) {
            tell(&fault);
        }
        // The notice of an earlier success may still be up.
        self.notice = None;
        self.fault = Some(fault);
    }
}
