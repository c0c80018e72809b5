//! `multiplane convert`.

use std::{io::Write, path::Path};

use multiplane::{Diagnostic, Loader, Source};

use super::{
    Outcome,
    output::{self, Existing},
};

pub fn run(source: &Source, path: &Path, force: bool) -> Outcome {
    let (opened, text) = Loader::default().open_with_text(source, path.parent().unwrap_or(path));
    output::report(opened)?;
    if !source.is_imported() {
        let message = format!("`{}` is a scene file already", source.path().display());
        return Err(Diagnostic::error(message).hint("name a folder of layers, several images, or a paint file").into());
    }
    output::save(path, text.as_bytes(), if force { Existing::Replace } else { Existing::Keep })?;
    output::print(|out| writeln!(out, "wrote {}", path.display()))
}
