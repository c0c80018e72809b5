//! The `multiplane` program: a command line over the library.

mod cli;

use std::{panic, process::ExitCode};

use clap::Parser;

fn main() -> ExitCode {
    silence_caught_panics();
    cli::run(cli::Arguments::parse())
}

/// The library reports the panics that it catches as errors, so printing them would tell each twice.
fn silence_caught_panics() {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !multiplane::is_catching_panics() {
            usual_hook(info);
        }
    }));
}
