//! Keeps the journal in step with the editor, and brings its edits back.

use std::time::{Duration, Instant};

use super::App;
use crate::{base::Diagnostic, editor::Journal, open::Source, viewer::tell};

/// Each change is written at once, unless the journal would then take more than this share of the time.
const TIME_SHARE: f64 = 0.1;
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// The journal of the scene that is shown.
pub(super) struct Recovery {
    journal: Journal,
    /// The editor's revision that was last written.
    written: Option<u64>,
    not_before: Instant,
    has_failed: bool,
}

impl Recovery {
    fn new(source: &Source) -> Self {
        Self { journal: Journal::new(source), written: None, not_before: Instant::now(), has_failed: false }
    }
}

impl App {
    /// For a scene that has just been opened. Returns what the user is to be told.
    pub(super) fn recover_edits(&mut self, source: &Source) -> Option<String> {
        let recovery = self.recovery.insert(Recovery::new(source));
        let edits = match recovery.journal.recover(&mut self.workspace.editor) {
            0 => return None,
            1 => "1 unsaved edit".to_owned(),
            count => format!("{count} unsaved edits"),
        };
        let notice = format!("Recovered {edits} from the last time. Ctrl+S saves, and Ctrl+Z goes back to the file.");
        tell(&format!("note: {notice}"));
        Some(notice)
    }

    /// The scene has been saved under a new name.
    pub(super) fn move_journal(&mut self, source: &Source) {
        if let Some(recovery) = &mut self.recovery {
            recovery.journal.rename(source);
            recovery.written = None;
        }
    }

    /// Returns when to call it again, if a write has to wait.
    pub(super) fn write_journal(&mut self) -> Option<Instant> {
        let revision = self.workspace.editor.revision();
        let recovery = self.recovery.as_mut().filter(|recovery| recovery.written != Some(revision))?;
        let started = Instant::now();
        if self.workspace.editor.is_unsaved() && started < recovery.not_before {
            return Some(recovery.not_before);
        }
        let outcome = recovery.journal.write(&self.workspace.editor);
        recovery.written = Some(revision);
        recovery.not_before = started + started.elapsed().div_f64(TIME_SHARE).min(LONGEST_WAIT);
        let had_failed = std::mem::replace(&mut recovery.has_failed, outcome.is_err());
        if let Err(error) = outcome
            && !had_failed
        {
            let message = format!("unsaved edits would not outlive a crash: cannot write their journal: {error}");
            self.workspace
                .complain(Diagnostic::error(message).hint("save often, or set XDG_STATE_HOME to a folder with room"));
            self.want_frame();
        }
        None
    }
}
