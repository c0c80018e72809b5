//! The state of the dialog that records, and the recording that runs while the window goes on.

use std::{path::PathBuf, sync::Arc};

use glam::{DVec2, UVec2};

use super::{
    Dialog, Workspace,
    export::{Forecast, OutputPath, make_folder_for},
};
use crate::{
    base::{Diagnostic, printable},
    editor::Snapshot,
    files::Existing,
    record::{Options, Recording, Travel, usual_size},
    render::Gpu,
    scene::View,
    viewer::{
        panels::Screen,
        task::{Reporter, Task},
        tell,
        wording::{file_name, sentence},
    },
};

const FORMATS: [(&str, &str); 5] =
    [("gif", "GIF"), ("apng", "APNG"), ("mp4", "MP4"), ("webm", "WebM"), ("webp", "WebP")];
/// Widths over heights. `None` is the design's.
pub(in crate::viewer) const SHAPES: [(Option<f64>, &str); 6] = [
    (None, "Design"),
    (Some(16.0 / 9.0), "16:9"),
    (Some(21.0 / 9.0), "21:9"),
    (Some(4.0 / 3.0), "4:3"),
    (Some(1.0), "Square"),
    (Some(9.0 / 16.0), "9:16"),
];
/// The progress is told this many times.
const REPORTS: u32 = 50;

pub(in crate::viewer) struct RecordDialog {
    pub output: OutputPath,
    pub choices: Choices,
    pub forecast: Forecast<(PathBuf, Choices), Planned>,
    snapshot: Arc<Snapshot>,
    /// As it was when the dialog opened.
    view: View,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::viewer) struct Choices {
    pub shape: Option<f64>,
    /// In pixels.
    pub height: Option<u32>,
    pub seconds: Option<f64>,
    pub travel: Travel,
    pub is_exact: bool,
    pub starts_here: bool,
}

pub(in crate::viewer) struct Planned {
    pub frames: u32,
    /// A GIF may yet shrink to keep to its limit.
    pub size: UVec2,
    pub notes: Vec<String>,
}

pub(in crate::viewer) struct Recorder {
    pub name: String,
    /// From 0 to 1.
    pub progress: f32,
    task: Task<Progress>,
}

enum Progress {
    Share(f32),
    Done(Vec<String>),
}

impl RecordDialog {
    pub fn wish(&self) -> (PathBuf, Choices) {
        (self.output.path(), self.choices)
    }

    fn options(&self) -> Options {
        let Choices { shape, height, seconds, travel, is_exact, starts_here } = self.choices;
        let settings = self.snapshot.scene.settings();
        let usual_height = || Some(usual_size(settings, &self.output.path())?.y).filter(|_| shape.is_some());
        let shape = shape.unwrap_or(settings.design_size.x / settings.design_size.y);
        // Video wants even sides.
        let size =
            |height: u32| ((DVec2::new(shape, 1.0) * f64::from(height) / 2.0).round().max(DVec2::ONE) * 2.0).as_uvec2();
        let size = height.or_else(usual_height).map(size);
        let view = starts_here.then_some(self.view);
        Options {
            size,
            duration: seconds,
            travel,
            exact: is_exact,
            from: view.map(|view| view.camera),
            zoom: view.map(|view| view.zoom.factor),
            dolly: view.map(|view| view.dolly.factor),
            ..Options::default()
        }
    }
}

impl Workspace {
    pub fn open_record(&mut self) {
        let snapshot = match self.editor.snapshot() {
            Ok(snapshot) => snapshot,
            Err(fault) => return self.complain(fault),
        };
        let output = OutputPath::new(&self.free_name("loop", ".gif"), FORMATS.into());
        let is_previewed = |shape: &f64| matches!(self.screen, Screen::Pixels([width, height]) if (f64::from(width) / f64::from(height) - shape).abs() < 0.01);
        let shape = SHAPES.into_iter().find_map(|(shape, _)| shape.filter(is_previewed));
        let dialog = RecordDialog {
            output,
            choices: Choices { shape, ..Choices::default() },
            forecast: Forecast::new(),
            snapshot,
            view: self.camera.view,
        };
        self.dialog = Some(Dialog::Record(dialog));
    }

    /// With the options of the dialog, which it closes.
    pub fn start_recording(&mut self) {
        if let Some(Dialog::Record(dialog)) = self.dialog.take() {
            self.record(dialog.snapshot.clone(), dialog.output.path(), dialog.options());
        }
    }

    /// The loop that `multiplane record` would make, with the unsaved edits in it.
    pub fn record_loop(&mut self) {
        match self.editor.snapshot() {
            Ok(snapshot) => self.record(snapshot, self.free_name("loop", ".gif"), Options::default()),
            Err(fault) => self.complain(fault),
        }
    }

    /// It leaves no file.
    pub fn stop_recording(&mut self) {
        self.recorder = None;
    }

    pub(super) fn poll_recording(&mut self) {
        if let Some(Dialog::Record(dialog)) = &mut self.dialog {
            let snapshot = dialog.snapshot.clone();
            let options = dialog.options();
            let plan = move |path: PathBuf| {
                snapshot.guard.check(&path, Existing::Replace)?;
                let recording = Recording::new(&snapshot.scene, &path, &options)?;
                Ok(Planned { frames: recording.frames(), size: recording.size(), notes: recording.notes().to_vec() })
            };
            dialog.forecast.follow(&dialog.wish(), |(path, _)| Task::start(&self.waker, move |_| plan(path)));
        }
        while let Some(recorder) = &mut self.recorder
            && let Some(report) = recorder.task.next_report()
        {
            match report {
                Ok(Progress::Share(share)) => recorder.progress = share,
                Ok(Progress::Done(notes)) => {
                    let mut lines = vec![format!("Saved {}", recorder.name)];
                    lines.extend(notes.iter().map(|note| sentence(note)));
                    self.recorder = None;
                    self.announce(&lines.join("\n"));
                }
                Err(fault) => {
                    self.recorder = None;
                    self.complain(fault);
                }
            }
        }
    }

    fn record(&mut self, snapshot: Arc<Snapshot>, path: PathBuf, options: Options) {
        let name = file_name(&path);
        let task = Task::start(&self.waker, move |reporter| {
            let recording = Recording::new(&snapshot.scene, &path, &options)?.with_guard(snapshot.guard.clone());
            drop(snapshot);
            make_folder_for(&path)?;
            write(recording, reporter).map(Progress::Done)
        });
        self.notice = None;
        self.recorder = Some(Recorder { name, progress: 0.0, task: task.awaited() });
    }
}

/// Returns its notes.
fn write(recording: Recording, reporter: &Reporter<Progress>) -> Result<Vec<String>, Diagnostic> {
    let mut notes = recording.notes().to_vec();
    let frames = recording.frames();
    let on_progress = |done: u32| {
        if done.is_multiple_of(frames.div_ceil(REPORTS).max(1)) {
            reporter.report(Progress::Share(done as f32 / frames as f32));
        }
        !reporter.is_stopped()
    };
    // A device of its own, since the window cannot be resized while another thread submits to its device.
    notes.extend(recording.write(&Gpu::headless()?, on_progress)?.notes);
    let lines: Vec<_> = notes.iter().map(|note| format!("note: {}", printable(note))).collect();
    tell(&lines.join("\n"));
    Ok(notes)
}
