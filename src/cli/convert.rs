//! `multiplane convert`.

use std::{io::Write, path::Path};

use multiplane::{Diagnostic, Existing, Loader, Source, printable};

use super::{Outcome, output};

pub fn run(source: &Source, path: &Path, force: bool) -> Outcome {
    let existing = if force { Existing::Replace } else { Existing::Keep };
    let opened = Loader::default().open_for(source, path.parent().unwrap_or(path));
    output::report(&opened)?;
    let mut images = String::new();
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
        let exported = opened.export(path, existing)?;
        output::tell(&exported.warnings);
        if let Some(folder) = exported.images.first().and_then(|image| image.parent()) {
            images = format!(", and {} of its images to {}", exported.images.len(), folder.display());
        }
    } else if source.is_imported() {
        opened.guard().save(path, opened.text().as_bytes(), existing)?;
    } else {
        let message = format!("`{}` is a scene file already", source.path().display());
        return Err(Diagnostic::error(message).hint("convert it to a .tscn, a .tmx or a .cpp").into());
    }
    output::print(|out| writeln!(out, "{}", printable(&format!("wrote {}{images}", path.display()))))
}
