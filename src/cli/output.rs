//! Writing to the terminal.

use std::io::{self, BufWriter, StdoutLock, Write};

use clap::builder::styling::AnsiColor;
use multiplane::{Diagnostic, Diagnostics, Guard, Loader, Opened, Scene, Source};
use serde::Serialize;

use super::Outcome;

pub type Out = BufWriter<StdoutLock<'static>>;

/// A reader that has had enough, as `head` does, is no fault.
pub fn print(write: impl FnOnce(&mut Out) -> io::Result<()>) -> Outcome {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::error(format!("cannot write the output: {error}")).into())
        }
        _ => Ok(()),
    }
}

pub fn print_json(value: &impl Serialize) -> Outcome {
    print(|out| writeln!(out, "{}", safe_json(serde_json::to_string_pretty(value)?)))
}

/// JSON lets the upper control characters and the marks of writing direction stand as they are, and terminals obey them.
pub fn safe_json(json: String) -> String {
    if json.bytes().all(|byte| byte < 0x7f) {
        return json;
    }
    let mut safe = String::with_capacity(json.len());
    for c in json.chars() {
        // The line ends are the JSON's own.
        if c == '\n' || multiplane::is_printable(c) {
            safe.push(c);
        } else {
            safe += &format!("\\u{:04x}", u32::from(c));
        }
    }
    safe
}

pub fn tell(diagnostics: &Diagnostics) {
    for diagnostic in &diagnostics.0 {
        tell_one(diagnostic, &[]);
    }
}

/// To standard error, in colour if that is a terminal that wants it. The `remarks` follow the hint.
pub fn tell_one(diagnostic: &Diagnostic, remarks: &[String]) {
    let style = if diagnostic.is_error() { AnsiColor::Red } else { AnsiColor::Yellow }.on_default().bold();
    let text = diagnostic.to_string();
    let (headline, details) = text.split_at(text.find('\n').unwrap_or(text.len()));
    let gutter = diagnostic.location.as_ref().map_or(1, |location| location.line.to_string().len());
    let remarks: String = remarks.iter().map(|remark| format!("\n{:gutter$} = {remark}", "")).collect();
    // There is nowhere left to report a failure to.
    let _ = writeln!(anstream::stderr(), "{style}{headline}{style:#}{details}{remarks}\n");
}

pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "note: {}", multiplane::printable(text));
}

pub fn notes(texts: &[String]) {
    for text in texts {
        note(text);
    }
}

/// Tells what was guessed in opening a scene, and its faults. Fails if it has errors.
pub fn report(opened: &Opened) -> Outcome {
    if opened.scene.is_none() {
        tell(&opened.diagnostics);
        // They have been told, so none is passed on.
        return Err(Diagnostics::default());
    }
    notes(&opened.notes);
    tell(&opened.diagnostics);
    Ok(())
}

/// Opens a scene, and reports on that. The guard keeps a command from writing over the scene's files.
pub fn open(source: &Source) -> Result<(Scene, Guard), Diagnostics> {
    let opened = Loader::default().open(source);
    report(&opened)?;
    let guard = opened.guard();
    Ok((opened.into_result()?, guard))
}
