//! Turning another crate's panic into an error.

use std::{
    cell::Cell,
    panic::{self, AssertUnwindSafe},
};

thread_local! {
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this crate will catch a panic on this thread, and report it as an error.
///
/// A damaged file or a lost GPU can make a dependency panic. This crate installs no panic hook, so yours sees
/// those panics too, and can ask this to pass over them:
///
/// ```
/// let usual_hook = std::panic::take_hook();
/// std::panic::set_hook(Box::new(move |info| {
///     if !multiplane::is_catching_panics() {
///         usual_hook(info);
///     }
/// }));
/// ```
pub fn is_catching_panics() -> bool {
    IS_CATCHING.get()
}

/// Runs `work`, and returns the message of a panic in it.
pub(crate) fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let was_catching = IS_CATCHING.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_CATCHING.set(was_catching);
    outcome.map_err(|panic| match panic.downcast::<String>() {
        Ok(text) => *text,
        Err(panic) => panic.downcast_ref::<&str>().copied().unwrap_or("it failed").to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    thread_local! {
        /// What the hook was told on this thread, when it last ran.
        static SEEN_AS_CAUGHT: Cell<Option<bool>> = const { Cell::new(None) };
    }

    #[test]
    fn the_hosts_hook_sees_a_caught_panic_and_can_tell_it_from_others() {
        let usual_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            SEEN_AS_CAUGHT.set(Some(is_catching_panics()));
            usual_hook(info);
        }));
        assert_eq!(catch::<()>(|| panic!("damaged")), Err("damaged".to_owned()));
        assert_eq!(SEEN_AS_CAUGHT.get(), Some(true));
        assert!(panic::catch_unwind(|| panic!("a bug")).is_err());
        assert_eq!(SEEN_AS_CAUGHT.get(), Some(false));
    }
}
