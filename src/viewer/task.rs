//! Work on another thread, whose results the window picks up.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, Sender, channel},
    },
    thread::{self, JoinHandle},
};

use crate::base::{Diagnostic, panics};

/// In bytes. Building and exporting recurse through the tree.
const STACK_SIZE: usize = 16 << 20;

/// Makes the window look at its tasks.
pub(super) type Waker = Arc<dyn Fn() + Send + Sync>;

/// Dropping it asks the work to stop.
pub(super) struct Task<T> {
    reports: Receiver<Result<T, Diagnostic>>,
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
    /// Whether dropping it waits for the work, which must not be cut off while it writes files.
    is_awaited: bool,
}

/// The work's end of a task.
pub(super) struct Reporter<T> {
    reports: Sender<Result<T, Diagnostic>>,
    is_stopped: Arc<AtomicBool>,
    waker: Waker,
}

impl<T: Send + 'static> Task<T> {
    /// What `work` returns is its last report. A panic is reported as an error.
    pub fn start(waker: &Waker, work: impl FnOnce(&Reporter<T>) -> Result<T, Diagnostic> + Send + 'static) -> Self {
        let (sender, reports) = channel();
        let is_stopped = Arc::new(AtomicBool::new(false));
        let reporter = Reporter { reports: sender, is_stopped: is_stopped.clone(), waker: waker.clone() };
        let run = move || {
            let outcome = panics::catch(|| work(&reporter));
            drop(
                reporter
                    .reports
                    .send(outcome.unwrap_or_else(|cause| Err(Diagnostic::error(format!("it failed: {cause}"))))),
            );
            (reporter.waker)();
        };
        let thread = thread::Builder::new().stack_size(STACK_SIZE).spawn(run).expect("a thread can be started");
        Self { reports, is_stopped, thread: Some(thread), is_awaited: false }
    }

    /// For work that writes files.
    pub fn awaited(mut self) -> Self {
        self.is_awaited = true;
        self
    }

    pub fn next_report(&mut self) -> Option<Result<T, Diagnostic>> {
        self.reports.try_recv().ok()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
        if let Some(thread) = self.thread.take().filter(|_| self.is_awaited) {
            drop(thread.join());
        }
    }
}

impl<T> Reporter<T> {
    pub fn report(&self, report: T) {
        drop(self.reports.send(Ok(report)));
        (self.waker)();
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }
}
