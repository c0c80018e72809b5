//! Writes an opened scene for another tool. Each target makes its text, and asks an [`Output`] for the files of its art.

mod art_folder;
mod cocos;
mod copies;
mod flat;
mod godot;
mod output;
mod seal;
mod tiled;

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use self::output::Output;
use crate::{
    art::has_extension,
    base::{Diagnostic, Diagnostics},
    files::{Existing, Guard},
    scene::Scene,
};

/// A kind of file that can be exported.
struct Target {
    extension: &'static str,
    write: fn(&Scene, &mut Output<'_>) -> Result<String, Diagnostic>,
    comment: seal::Comment,
}

/// A new target is a module and a row here.
const TARGETS: [Target; 3] = [
    Target { extension: "tscn", write: godot::write, comment: ["; ", ""] },
    Target { extension: "tmx", write: tiled::write, comment: ["<!-- ", " -->"] },
    Target { extension: "cpp", write: cocos::write, comment: ["// ", ""] },
];

/// What an export has written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Exported {
    /// The images that had no file which the target can use. They lie in a folder beside the result.
    pub images: Vec<PathBuf>,
    /// What the target cannot express.
    pub warnings: Diagnostics,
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
    let target = TARGETS.iter().find(|target| has_extension(path, &[target.extension])).ok_or_else(|| {
        Diagnostic::error(format!("`{}` is of no format that can be exported", path.display()))
            .hint("end its name in .tscn, .tmx or .cpp")
    })?;
    let existing = if seal::is_intact(path, target.comment) { Existing::Replace } else { existing };
    inputs.guard.check(path, existing)?;
    let mut output = Output::new(path, inputs);
    let text = (target.write)(scene, &mut output)?;
    output.finish(&seal::add(text, path, target.comment), existing)
}
