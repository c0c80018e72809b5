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

use self::output::Output;
use crate::{Diagnostic, Diagnostics, Existing, Opened, Scene, art::has_extension};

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

impl Opened {
    /// Writes the scene to `path`: a `.tscn` for Godot 4, a `.tmx` for Tiled, or a `.cpp` for cocos2d-x.
    ///
    /// What an earlier export wrote there is renewed if it is unchanged, and `existing` decides on any other file at
    /// `path`. The files that the scene reads, and images that someone else made or changed, are never replaced.
    pub fn export(&self, path: &Path, existing: Existing) -> Result<Exported, Diagnostics> {
        let scene = self.scene.as_ref().ok_or_else(|| self.diagnostics.clone())?;
        let target = TARGETS.iter().find(|target| has_extension(path, &[target.extension])).ok_or_else(|| {
            Diagnostic::error(format!("`{}` is of no format that can be exported", path.display()))
                .hint("end its name in .tscn, .tmx or .cpp")
        })?;
        let existing = if seal::is_intact(path, target.comment) { Existing::Replace } else { existing };
        let guard = self.guard();
        guard.check(path, existing)?;
        let mut output = Output::new(path, &self.origins, &guard);
        let text = (target.write)(scene, &mut output)?;
        Ok(output.finish(&seal::add(text, path, target.comment), existing)?)
    }
}
