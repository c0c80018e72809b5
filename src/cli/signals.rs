//! Lets a command remove its temporary files when a signal asks the process to end.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use signal_hook::consts::TERM_SIGNALS;

/// A flag that those signals raise, in place of ending the process.
pub struct StopRequest(Arc<AtomicBool>);

impl StopRequest {
    pub fn on_signals() -> Self {
        let request = Self(Arc::default());
        for &signal in TERM_SIGNALS {
            request.listen_to(signal);
        }
        // `nohup` has it ignored, so that the command outlives its terminal. A handler would undo that.
        #[cfg(unix)]
        if !is_ignored(libc::SIGHUP) {
            request.listen_to(libc::SIGHUP);
        }
        request
    }

    pub fn is_made(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    fn listen_to(&self, signal: i32) {
        // If this fails, the signal ends the process as usual.
        drop(signal_hook::flag::register(signal, self.0.clone()));
    }
}

#[cfg(unix)]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with a null new action the call only writes to `current`.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
