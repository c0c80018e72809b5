//! The thread that records a loop while the window goes on.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
};

use crate::{
    Diagnostic, Gpu, Scene, printable,
    record::{Options, Recording},
};

/// Dropping it stops the recording, and leaves no file.
pub(super) struct Recorder {
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Recorder {
    pub fn start(
        scene: Scene,
        path: PathBuf,
        gpu: Gpu,
        deliver: impl FnOnce(Result<PathBuf, Diagnostic>) + Send + 'static,
    ) -> Self {
        let is_stopped = Arc::new(AtomicBool::new(false));
        let flag = is_stopped.clone();
        let record = move || {
            let recording = Recording::new(&scene, &path, &Options::default())?;
            drop(scene);
            super::tell(
                &recording
                    .notes()
                    .iter()
                    .map(|note| format!("note: {}", printable(note)))
                    .collect::<Vec<_>>()
                    .join("\n"),
            );
            recording.write(&gpu, |_| !flag.load(Ordering::Relaxed)).map(|recorded| recorded.path)
        };
        Self { is_stopped, thread: Some(thread::spawn(|| deliver(record()))) }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        drop(self.thread.take().map(JoinHandle::join));
    }
}
