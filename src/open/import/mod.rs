//! Art that has no scene file: a folder of layers, some images, or a paint file.
//!
//! An importer only makes an [`Outline`]. That is written as a scene's text and read like any other,
//! so what opens and what `convert` writes cannot differ.

mod outline;
mod pack;
mod painting;

use std::path::{Path, PathBuf};

use self::outline::Outline;
use super::{files::Files, library::Library};
use crate::{Diagnostic, Image, art::Painting};

pub(super) struct Importer<'a> {
    files: &'a Files,
    library: &'a Library,
    /// What was guessed and what was left out.
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

/// Whether `path` is for an importer, rather than a scene file.
pub(super) fn takes(path: &Path) -> bool {
    path.is_dir() || Painting::is_named(path) || Image::is_named(path)
}

impl<'a> Importer<'a> {
    pub fn new(files: &'a Files, library: &'a Library) -> Self {
        Self { files, library, notes: Vec::new(), warnings: Vec::new() }
    }

    /// The text of a scene file in `folder` that shows `paths`.
    pub fn text(&mut self, paths: &[PathBuf], reversed: bool, folder: &Path) -> Result<String, Diagnostic> {
        let mut outline = self.outline(paths)?;
        if reversed {
            outline.layers.reverse();
        }
        let names: Vec<_> = outline.layers.iter().map(|layer| layer.name.as_str()).collect();
        let (size, kind) = (outline.size, if outline.is_pixel_art { " of pixel art" } else { "" });
        self.notes.splice(
            ..0,
            [
                format!("layers from the back to the front: {}", listed(&names)),
                format!("{}×{}{kind}; each layer scrolls faster than the one behind it", size.x, size.y),
            ],
        );
        outline.text(folder)
    }

    fn outline(&mut self, paths: &[PathBuf]) -> Result<Outline, Diagnostic> {
        match paths {
            [path] if Painting::is_named(path) && !path.is_dir() => self.painting(path),
            [path] if path.is_dir() => self.folder(path),
            _ => self.images(paths),
        }
    }
}

pub(super) fn undrawn(file: &Path, what: &str) -> Diagnostic {
    Diagnostic::warning(format!("in `{}`, {what}", file.display())).hint("merge or rasterise it in the paint program")
}

/// A long list is cut short.
fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 24;
    let shown: Vec<_> = names.iter().take(SHOWN).map(AsRef::as_ref).collect();
    match names.len().saturating_sub(SHOWN) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
