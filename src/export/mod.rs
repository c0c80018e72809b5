//! Writes an opened scene for another tool. Each target makes its text, and asks an [`Output`] for the files of its art.

mod cocos;
mod flat;
mod godot;
mod output;
mod tiled;

use std::path::{Path, PathBuf};

use self::output::Output;
use crate::{Diagnostic, Diagnostics, Existing, Opened, Scene, art::has_extension};

type Write = fn(&Scene, &mut Output<'_>) -> Result<String, Diagnostic>;

/// By their extensions. A new target is a module and a row here.
const TARGETS: [(&str, Write); 3] = [("tscn", godot::write), ("tmx", tiled::write), ("cpp", cocos::write)];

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
    pub fn export(&self, path: &Path, existing: Existing) -> Result<Exported, Diagnostics> {
        let scene = self.scene.as_ref().ok_or_else(|| self.diagnostics.clone())?;
        let (_, write) =
            TARGETS.into_iter().find(|(extension, _)| has_extension(path, &[extension])).ok_or_else(|| {
                Diagnostic::error(format!("`{}` is of no format that can be exported", path.display()))
                    .hint("end its name in .tscn, .tmx or .cpp")
            })?;
        let mut output = Output::new(path, &self.origins);
        let text = write(scene, &mut output)?;
        Ok(output.finish(&text, existing)?)
    }
}
