//! The thread that opens a scene, and opens it again whenever one of its files is saved.

use std::{
    sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    thread,
    time::{Duration, Instant},
};

use super::{start_folder::StartFolder, watcher};
use crate::{
    files::FileStamp,
    open::{Loader, Opened, Source},
    scene::Scene,
};

/// A save is several events. They count as over after this silence, or at the latest after the ceiling.
const QUIET: Duration = Duration::from_millis(5);
const CEILING: Duration = Duration::from_millis(50);
/// Both grow with the files, because reading half of a large one wastes far more time than waiting.
const MEGABYTES_PER_QUIET: u32 = 4;
/// A file is often missing or half written for a moment. An error shows only if it lasts this long.
const GRACE: Duration = Duration::from_millis(80);
/// How often files are looked at where the system cannot watch them.
const POLL: Duration = Duration::from_millis(250);
/// In bytes. Includes recurse.
const STACK_SIZE: usize = 16 << 20;

/// The outcome of one opening.
pub(super) struct Loaded {
    pub source: Source,
    /// Its scene is ready to draw.
    pub opened: Opened,
    pub took: Duration,
}

/// The thread ends when this is dropped.
pub(super) struct Reloader {
    requests: Sender<Request>,
    source: Source,
    /// For the files that only unsaved edits name. It reports for as long as it is kept.
    added_watcher: Option<notify::RecommendedWatcher>,
}

enum Request {
    Open(Source),
    Reload,
    Discard(Box<Scene>),
    Quit,
}

impl Reloader {
    pub fn start(source: Source, start_folder: StartFolder, deliver: impl FnMut(Loaded) + Send + 'static) -> Self {
        let (sender, requests) = channel();
        let worker =
            Worker { source: source.clone(), requests, request_sender: sender.clone(), has_quit: false, start_folder };
        thread::Builder::new()
            .name("reloader".into())
            .stack_size(STACK_SIZE)
            .spawn(|| worker.run(deliver))
            .expect("a thread can be started");
        Self { requests: sender, source, added_watcher: None }
    }

    /// What it was last told to open. An opening of anything else was under way by then.
    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn open(&mut self, source: Source) {
        self.source = source.clone();
        self.send(Request::Open(source));
    }

    /// Opens again when one of `files` changes too. They take the place of those of the last call.
    pub fn watch_also(&mut self, files: &[FileStamp]) {
        let sender = self.requests.clone();
        let watch = || watcher::watch(files, move || drop(sender.send(Request::Reload))).ok();
        self.added_watcher = if files.is_empty() { None } else { watch() };
    }

    /// Freeing a large scene takes longer than a frame.
    pub fn discard(&self, scene: Scene) {
        self.send(Request::Discard(Box::new(scene)));
    }

    fn send(&self, request: Request) {
        // If the thread is gone, the window carries on with what it has.
        let _ = self.requests.send(request);
    }
}

impl Drop for Reloader {
    fn drop(&mut self) {
        self.send(Request::Quit);
    }
}

struct Worker {
    source: Source,
    requests: Receiver<Request>,
    /// For the watcher.
    request_sender: Sender<Request>,
    has_quit: bool,
    start_folder: StartFolder,
}

impl Worker {
    fn run(mut self, mut deliver: impl FnMut(Loaded)) {
        let mut loader = Loader::remembering().with_stand_ins();
        // It reports for as long as it is kept.
        let mut _watcher = None;
        let mut failing_since = None;
        while !self.has_quit {
            let started = Instant::now();
            let resolved = self.start_folder.resolve_source(&self.source);
            let mut opened = loader.open(&resolved);
            let files = opened.files.clone();
            if let Some(scene) = &mut opened.scene {
                scene.update();
            }
            let loaded = Loaded { source: self.source.clone(), opened, took: started.elapsed() };
            let mut failure = None;
            if loaded.opened.scene.is_some() && loaded.opened.origins.missing_art.is_empty() {
                deliver(loaded);
                failing_since = None;
            } else {
                failure = Some(loaded);
            }

            // Watching anew each time also covers a folder that was deleted and made again.
            let sender = self.request_sender.clone();
            let new_watcher = watcher::watch(&files, move || drop(sender.send(Request::Reload)));
            let needs_polling = new_watcher.is_err() || files.iter().any(|file| watcher::changes_silently(&file.path));
            let poll_interval = if needs_polling { Some(POLL) } else { None };
            _watcher = new_watcher.ok();

            let mut has_changed = self.is_outdated(&resolved, &files);
            if let Some(failure) = failure {
                let due = *failing_since.get_or_insert_with(Instant::now) + GRACE;
                if !has_changed {
                    has_changed = self.wait(Some(due.saturating_duration_since(Instant::now())));
                }
                if !has_changed || Instant::now() >= due {
                    deliver(failure);
                    failing_since = None;
                }
            }
            while !has_changed {
                has_changed = self.wait(poll_interval) || self.is_outdated(&resolved, &files);
            }
            self.wait_for_end_of_save(&files);
        }
    }

    /// Whether the paths now lead elsewhere than when `resolved` was opened, or one of its `files` has changed.
    fn is_outdated(&self, resolved: &Source, files: &[FileStamp]) -> bool {
        self.start_folder.resolve_source(&self.source) != *resolved || files.iter().any(FileStamp::is_outdated)
    }

    /// One long write makes no event until it is done, so the files are looked at too.
    fn wait_for_end_of_save(&mut self, before: &[FileStamp]) {
        let saved: Vec<_> = before.iter().filter(|file| file.is_outdated()).collect();
        let megabytes = saved.iter().map(|file| file.length()).sum::<u64>() >> 20;
        let size_factor = 1 + megabytes.min(400) as u32 / MEGABYTES_PER_QUIET;
        let started = Instant::now();
        while !self.has_quit && started.elapsed() < CEILING * size_factor {
            let seen: Vec<_> = saved.iter().map(|file| file.renewed()).collect();
            if !self.wait(Some(QUIET * size_factor)) && !seen.iter().any(FileStamp::is_outdated) {
                return;
            }
        }
    }

    /// Tells whether there is cause to open again within `timeout`.
    fn wait(&mut self, timeout: Option<Duration>) -> bool {
        loop {
            match self.requests.recv_timeout(timeout.unwrap_or(Duration::MAX)) {
                Ok(Request::Discard(scene)) => drop(scene),
                Ok(Request::Reload) => return true,
                Ok(Request::Open(source)) => {
                    self.source = source;
                    return true;
                }
                Ok(Request::Quit) | Err(RecvTimeoutError::Disconnected) => {
                    self.has_quit = true;
                    return true;
                }
                Err(RecvTimeoutError::Timeout) => return false,
            }
        }
    }
}
