//! Writes an opened scene for another tool. Each target makes its text, and asks an [`Output`] for the files of its art.

mod art_folder;
mod checksum_line;
pub(super) mod cocos;
mod copies;
mod flatten;
pub(super) mod godot;
mod output;
mod sprite;
pub(super) mod tiled;

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use self::output::Output;
use crate::{
    base::{Diagnostic, Diagnostics},
    files::{Existing, Guard},
    formats::table::{FileFormat, Writer},
    scene::Scene,
};

/// How a scene is written for an engine or a map editor.
pub(super) struct Exporter {
    /// Returns the text of the file.
    pub write: fn(&Scene, &mut Output<'_>) -> Result<String, Diagnostic>,
    pub comment: checksum_line::Comment,
}

/// What an export has written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exported {
    /// The images that had no file which the target can use. They lie in a folder beside the result.
    pub images: Vec<PathBuf>,
    /// The images that an earlier export wrote and this one removed as unused. A copy of that export may still name them.
    pub removed_images: Vec<PathBuf>,
    /// What the target cannot express.
    pub warnings: Diagnostics,
}

/// What an export would do.
pub(crate) struct ExportPreview {
    /// What the target cannot express, each with the nodes that it affects.
    pub left_out: Vec<String>,
    /// How many images it would keep in a folder beside the result.
    pub images: usize,
    /// How many images it would refer to outside its own folder, or its project's.
    pub images_elsewhere: usize,
    /// Whether a file is in the way that is no unchanged export.
    pub replaces_other_file: bool,
}

/// What an export must know of the files that its scene came from.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    /// The file of each image that is one, by the image's id.
    pub image_files: &'a HashMap<usize, PathBuf>,
    pub guard: &'a Guard,
}

/// Writes `scene` in the format that `path` is named for.
pub(crate) fn export(
    scene: &Scene,
    inputs: Inputs<'_>,
    path: &Path,
    existing: Existing,
) -> Result<Exported, Diagnostic> {
    let exporter = exporter_for(path)?;
    let existing = if checksum_line::is_intact(path, exporter.comment) { Existing::Replace } else { existing };
    inputs.guard.check(path, existing)?;
    let mut output = Output::new(path, inputs);
    let text = (exporter.write)(scene, &mut output)?;
    output.finish(&checksum_line::append(text, path, exporter.comment), existing)
}

/// What [`export`] would do. It writes nothing.
pub(crate) fn preview(scene: &Scene, inputs: Inputs<'_>, path: &Path) -> Result<ExportPreview, Diagnostic> {
    let exporter = exporter_for(path)?;
    inputs.guard.check(path, Existing::Replace)?;
    let mut output = Output::new(path, inputs);
    (exporter.write)(scene, &mut output)?;
    let replaces_other_file = path.exists() && !checksum_line::is_intact(path, exporter.comment);
    Ok(ExportPreview {
        left_out: output.omitted.statements(),
        images: output.image_count(),
        images_elsewhere: output.images_elsewhere(),
        replaces_other_file,
    })
}

fn exporter_for(path: &Path) -> Result<&'static Exporter, Diagnostic> {
    let writer = FileFormat::written_as(path).and_then(|format| format.writer.as_ref());
    let Some(Writer::Exporter(exporter)) = writer else {
        let message = format!("`{}` is of no format that can be exported", path.display());
        let hint = format!("end its name in {}", FileFormat::list_written_extensions(FileFormat::exports));
        return Err(Diagnostic::error(message).hint(hint));
    };
    Ok(exporter)
}
