//! The thread that records a loop while the window goes on.

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
};

use crate::{
    base::{Diagnostic, panics, printable},
    record::{Options, Recording},
    render::Gpu,
    scene::Scene,
};

/// Dropping it stops the recording, and leaves no file.
pub(super) struct Recorder {
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Recorder {
    /// `deliver` gets what the window is to tell of it.
    pub fn start(
        scene: Scene,
        path: PathBuf,
        deliver: impl FnOnce(Result<String, Diagnostic>) + Send + 'static,
    ) -> Self {
        let is_stopped = Arc::new(AtomicBool::new(false));
        let flag = is_stopped.clone();
        let thread = thread::spawn(move || {
            let outcome = panics::catch(|| record(scene, &path, &flag));
            deliver(outcome.unwrap_or_else(|cause| Err(Diagnostic::error(format!("the recording failed: {cause}")))));
        });
        Self { is_stopped, thread: Some(thread) }
    }
}

fn record(scene: Scene, path: &Path, is_stopped: &AtomicBool) -> Result<String, Diagnostic> {
    let recording = Recording::new(&scene, path, &Options::default())?;
    drop(scene);
    let mut notes = recording.notes().to_vec();
    // A device of its own, since the window cannot be resized while another thread submits to its device.
    let recorded = recording.write(&Gpu::headless()?, |_| !is_stopped.load(Ordering::Relaxed))?;
    notes.extend(recorded.notes);

    let notes: Vec<_> = notes.iter().map(|note| printable(note)).collect();
    super::tell(&format!("note: {}", notes.join("\nnote: ")));
    Ok(format!("Saved {}\n{}", printable(&recorded.path.to_string_lossy()), notes.join("\n")))
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take() {
            drop(thread.join());
        }
    }
}
