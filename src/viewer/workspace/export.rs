//! The state of the dialog that exports, and of the file that it or a recording is to write.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Dialog, Workspace};
use crate::{
    base::Diagnostic,
    editor::{ExportOptions, Snapshot},
    files::{Existing, save::cannot_write},
    formats::{Exported, FileFormat, export::ExportPreview},
    viewer::{
        task::Task,
        tell,
        wording::{counted, file_name},
    },
};

/// A path that the user may type, with one of some extensions.
pub(in crate::viewer) struct OutputPath {
    pub text: String,
    /// Each with the name of its format.
    pub formats: Vec<(&'static str, &'static str)>,
}

/// What would come of a dialog's options. It is worked out again whenever they change.
pub(in crate::viewer) struct Forecast<K, T> {
    pub latest: Option<Result<T, Diagnostic>>,
    /// The options that were last given to a task.
    asked_for: Option<K>,
    task: Option<Task<T>>,
}

pub(in crate::viewer) struct ExportDialog {
    pub output: OutputPath,
    pub copies_art: bool,
    pub forecast: Forecast<ExportOptions, ExportPreview>,
    pub task: Option<Task<Exported>>,
    /// Why the last attempt failed, and with which options.
    pub failure: Option<(ExportOptions, Diagnostic)>,
    snapshot: Arc<Snapshot>,
}

impl ExportDialog {
    pub fn options(&self) -> ExportOptions {
        ExportOptions { path: self.output.path(), copies_art: self.copies_art }
    }
}

impl OutputPath {
    pub fn new(path: &Path, formats: Vec<(&'static str, &'static str)>) -> Self {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        Self { text: path.to_string_lossy().into_owned(), formats }
    }

    pub fn path(&self) -> PathBuf {
        self.text.trim().into()
    }

    /// Its number among the formats.
    pub fn format(&self) -> Option<usize> {
        self.formats.iter().position(|(extension, _)| crate::art::has_extension(&self.path(), &[extension]))
    }

    pub fn set_format(&mut self, number: usize) {
        let extension = self.formats[number].0;
        let path = if self.format().is_some() {
            self.path().with_extension(extension)
        } else {
            self.path().with_added_extension(extension)
        };
        self.text = path.to_string_lossy().into_owned();
    }

    /// A name without an extension keeps the format.
    pub fn choose(&mut self, path: &Path) {
        let format = self.format().unwrap_or(0);
        self.text = path.to_string_lossy().into_owned();
        if self.format().is_none() {
            self.set_format(format);
        }
    }
}

impl<K: Clone + PartialEq, T: Send + 'static> Forecast<K, T> {
    pub fn new() -> Self {
        Self { latest: None, asked_for: None, task: None }
    }

    /// One task runs at a time.
    pub fn follow(&mut self, options: &K, start: impl FnOnce(K) -> Task<T>) {
        if let Some(report) = self.task.as_mut().and_then(Task::next_report) {
            self.latest = Some(report);
            self.task = None;
        }
        if self.task.is_none() && self.asked_for.as_ref() != Some(options) {
            self.asked_for = Some(options.clone());
            self.task = Some(start(options.clone()));
        }
    }

    /// `None` if there is an error, or it is not yet that of `options`.
    pub fn of(&self, options: &K) -> Option<&T> {
        let is_current = self.task.is_none() && self.asked_for.as_ref() == Some(options);
        self.latest.as_ref().filter(|_| is_current)?.as_ref().ok()
    }
}

impl Workspace {
    pub fn open_export(&mut self) {
        let snapshot = match self.editor.snapshot() {
            Ok(snapshot) => snapshot,
            Err(fault) => return self.complain(fault),
        };
        let exporting = FileFormat::all().iter().filter(|format| format.exports());
        let formats: Vec<_> =
            exporting.filter_map(|format| Some((format.written_extension()?, format.name()))).collect();
        let ExportOptions { path, copies_art } = self.panels.last_export.clone().unwrap_or_else(|| {
            let usual = self.base().with_added_extension(formats[0].0);
            // A scene that was opened from such a file must not be written over it.
            let is_free = snapshot.guard.check(&usual, Existing::Replace).is_ok();
            let path = if is_free { usual } else { self.free_name("export", &format!(".{}", formats[0].0)) };
            ExportOptions { path, copies_art: false }
        });
        let output = OutputPath::new(&path, formats);
        self.dialog = Some(Dialog::Export(ExportDialog {
            output,
            copies_art,
            forecast: Forecast::new(),
            task: None,
            failure: None,
            snapshot,
        }));
    }

    /// It replaces a file only if the dialog has said so.
    pub fn start_export(&mut self) {
        let Some(Dialog::Export(dialog)) = &mut self.dialog else { return };
        let options = dialog.options();
        let Some(preview) = dialog.forecast.of(&options).filter(|_| dialog.task.is_none()) else { return };
        let existing = if preview.replaces_other_file { Existing::Replace } else { Existing::Keep };
        let snapshot = dialog.snapshot.clone();
        dialog.task = Some(
            Task::start(&self.waker, move |_| {
                make_folder_for(&options.path)?;
                snapshot.export(&options, existing)
            })
            .awaited(),
        );
    }

    pub(super) fn poll_export(&mut self) {
        let Some(Dialog::Export(dialog)) = &mut self.dialog else { return };
        let options = dialog.options();
        let snapshot = dialog.snapshot.clone();
        dialog
            .forecast
            .follow(&options, |options| Task::start(&self.waker, move |_| snapshot.preview_export(&options)));
        match dialog.task.as_mut().and_then(Task::next_report) {
            None => {}
            Some(Err(fault)) => {
                dialog.task = None;
                dialog.failure = Some((options, fault));
            }
            Some(Ok(Exported { images, warnings, .. })) => {
                if !warnings.0.is_empty() {
                    tell(&warnings);
                }
                let beside = if images.is_empty() {
                    String::new()
                } else {
                    format!(", with {}", counted(images.len(), "image"))
                };
                self.notify(&format!("Exported {}{beside}", file_name(&options.path)));
                self.dialog = None;
            }
        }
    }
}

/// A path that was typed may lead through folders that are not there yet.
pub(super) fn make_folder_for(file: &Path) -> Result<(), Diagnostic> {
    let folder = file.with_file_name("");
    std::fs::create_dir_all(&folder).map_err(|error| cannot_write(&folder, &error))
}
