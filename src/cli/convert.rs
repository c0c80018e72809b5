//! `multiplane convert`.

use std::{io::Write, path::Path};

use multiplane::{Diagnostic, Existing, Loader, Source, save};

use super::{Outcome, output};

pub fn run(source: &Source, path: &Path, force: bool) -> Outcome {
    let opened = Loader::default().open_for(source, path.parent().unwrap_or(path));
    let text = opened.text().to_owned();
    output::report(opened)?;
    if !source.is_imported() {
        let message = format!("`{}` is a scene file already", source.path().display());
        return Err(Diagnostic::error(message).hint("name a folder of layers, several images, or a paint file").into());
    }
    save(path, text.as_bytes(), if force { Existing::Replace } else { Existing::Keep })?;
    output::print(|out| writeln!(out, "wrote {}", path.display()))
}
