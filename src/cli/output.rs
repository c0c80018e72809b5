//! Writing to the terminal and to files.

use std::{
    fs,
    io::{self, BufWriter, StdoutLock, Write},
    path::Path,
};

use clap::builder::styling::AnsiColor;
use multiplane::{Diagnostic, Diagnostics, Opened, Scene};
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
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// To standard error, in colour if that is a terminal that wants it.
pub fn tell(diagnostics: &Diagnostics) {
    for diagnostic in &diagnostics.0 {
        let style = if diagnostic.is_error() { AnsiColor::Red } else { AnsiColor::Yellow }.on_default().bold();
        let text = diagnostic.to_string();
        let (headline, details) = text.split_at(text.find('\n').unwrap_or(text.len()));
        // There is nowhere left to report a failure to.
        let _ = writeln!(anstream::stderr(), "{style}{headline}{style:#}{details}\n");
    }
}

/// Tells what was guessed in opening a scene, and its faults. Returns the scene if it has no errors.
pub fn report(opened: Opened) -> Result<Scene, Diagnostics> {
    for note in opened.notes.iter().filter(|_| opened.scene.is_some()) {
        let _ = writeln!(io::stderr(), "note: {note}");
    }
    tell(&opened.diagnostics);
    opened.scene.ok_or_else(Diagnostics::default)
}

/// What becomes of a file that is in the way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

/// A write that fails leaves an older file whole.
pub fn save(path: &Path, bytes: &[u8], existing: Existing) -> Outcome {
    let write = || -> io::Result<()> {
        let old = fs::metadata(path).ok().filter(|_| existing == Existing::Replace);
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            // Such as /dev/stdout, which must not be replaced.
            return fs::write(path, bytes);
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let create = |temporary: &Path| fs::File::create_new(temporary);
        let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
        file.write_all(bytes)?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(if existing == Existing::Keep { file.persist_noclobber(&path) } else { file.persist(&path) }.map(drop)?)
    };
    write().map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => Diagnostic::error(format!("`{}` already exists", path.display()))
            .hint("name another file, or add `--force` to overwrite it")
            .into(),
        _ => Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))
            .hint("check that its folder exists, has room and may be written to")
            .into(),
    })
}
