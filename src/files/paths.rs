//! Naming one file in another.

use std::path::{Path, PathBuf};

use crate::base::Diagnostic;

/// In a folder of images that an export wrote, the list of them.
pub(crate) const ART_MANIFEST: &str = ".multiplane.json";

/// With forward slashes, and by way of the real folders, so that `..` leads where it seems to.
pub(crate) fn relative(file: &Path, folder: &Path) -> Result<String, Diagnostic> {
    let real = |path: &Path| {
        let path = Path::new(".").join(path);
        let existing = path.ancestors().find(|folder| folder.is_dir())?;
        Some(existing.canonicalize().ok()?.join(path.strip_prefix(existing).ok()?))
    };
    let path = || {
        let path = pathdiff::diff_paths(real(file)?, real(folder)?)?;
        Some(path.iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>()?.join("/"))
    };
    path().ok_or_else(|| {
        Diagnostic::error(format!("a file in `{}` cannot name `{}`", folder.display(), file.display()))
            .hint("check that the folder exists, and that the file's path is valid Unicode")
    })
}

/// The folder of the nearest `project.godot`, where `res://` starts.
pub(crate) fn godot_root(file: &Path) -> Option<PathBuf> {
    let folder = Path::new(".").join(file.parent()?).canonicalize().ok()?;
    folder.ancestors().find(|folder| folder.join("project.godot").is_file()).map(Path::to_owned)
}
