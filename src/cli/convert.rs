//! `multiplane convert`.

use std::{io::Write, path::Path};

use multiplane::{Diagnostic, Diagnostics, Existing, FileFormat, Guard, Loader, Opened, Source, printable};

use super::{Outcome, output};

pub fn run(source: &Source, path: &Path, force: bool) -> Outcome {
    let existing = if force { Existing::Replace } else { Existing::Keep };
    let opened = Loader::default().open_for(source, path.parent().unwrap_or(path));
    output::report(&opened)?;
    let outcome = if FileFormat::written_as(path).is_some_and(FileFormat::exports) {
        export(&opened, path, existing)
    } else if source.is_imported() {
        write_scene(&opened, path, existing)
    } else {
        let message = format!("`{}` is a scene file already", source.path().display());
        let hint = format!("convert it to a {}", FileFormat::list_written_extensions(FileFormat::exports));
        Err(Diagnostic::error(message).hint(hint).into())
    };
    outcome.map_err(|errors| suggest_force(errors, &opened.guard(), path))
}

fn write_scene(opened: &Opened, path: &Path, existing: Existing) -> Outcome {
    opened.guard().save(path, opened.text().as_bytes(), existing)?;
    print_line(&format!("wrote {}", path.display()))
}

fn export(opened: &Opened, path: &Path, existing: Existing) -> Outcome {
    let exported = opened.export(path, existing)?;
    output::tell(&exported.warnings);
    let mut summary = format!("wrote {}", path.display());
    if let Some(folder) = exported.images.first().and_then(|image| image.parent()) {
        summary += &format!(", and {} of its images to {}", exported.images.len(), folder.display());
    }
    print_line(&summary)?;
    for image in &exported.removed_images {
        print_line(&format!("removed {}, which only an earlier export used", image.display()))?;
    }
    Ok(())
}

/// Names `--force` in the error that a file is in the way, if the flag would let that file be replaced.
fn suggest_force(mut errors: Diagnostics, guard: &Guard, path: &Path) -> Diagnostics {
    if let Err(in_the_way) = guard.check(path, Existing::Keep)
        && guard.check(path, Existing::Replace).is_ok()
        && let Some(error) = errors.0.iter_mut().find(|error| **error == in_the_way)
    {
        error.hint = Some("name another file, or add `--force` to overwrite it".to_owned());
    }
    errors
}

fn print_line(line: &str) -> Outcome {
    output::print(|out| writeln!(out, "{}", printable(line)))
}
