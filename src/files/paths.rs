//! Real paths, and naming one file in another.

use std::{
    io,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;

use super::escapes;
use crate::base::Diagnostic;

/// In a folder of images that an export wrote, the list of them.
pub(crate) const ART_MANIFEST: &str = ".multiplane.json";

/// The absolute form of `path`, with links resolved as far as it exists. The rest stays as it is written.
pub(crate) fn real(path: &Path) -> PathBuf {
    // A relative path's last ancestor is empty, and that cannot be resolved.
    let anchored = Path::new(".").join(path);
    for ancestor in anchored.ancestors() {
        if let Ok(mut resolved) = ancestor.canonicalize() {
            resolved.extend(anchored.components().skip(ancestor.components().count()));
            return resolved;
        }
    }
    path.to_owned()
}

/// Like [`real`], but a link at `path` itself is not followed, since a file's relative paths start at the link.
pub(crate) fn real_folder(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => real(folder).join(name),
        _ => real(path),
    }
}

/// With forward slashes, and by way of the real folders, so that `..` leads where it seems to.
pub(crate) fn relative(file: &Path, folder: &Path) -> Result<String, Diagnostic> {
    let path = pathdiff::diff_paths(real_folder(file), real(folder));
    path.as_deref().and_then(with_forward_slashes).ok_or_else(|| {
        Diagnostic::error(format!("a file in `{}` cannot name `{}`", folder.display(), file.display()))
            .hint("check that the folder exists, and that the file's path is valid Unicode")
    })
}

/// How a scene in `folder` names `file`: as [`relative`] does, and also if the path is not Unicode.
/// It is the whole path where there is no way from `folder`, as to another drive.
pub(crate) fn relative_or_absolute(file: &Path, folder: &Path) -> String {
    let file = real_folder(file);
    written(&pathdiff::diff_paths(&file, real(folder)).unwrap_or(file))
}

/// As a scene names it.
pub(crate) fn written(path: &Path) -> String {
    let text = escapes::escape(path);
    // Windows takes forward slashes, but not after the mark of a verbatim path.
    if cfg!(windows) { text.trim_start_matches(r"\\?\").replace('\\', "/") } else { text }
}

/// `None` if `path` is not valid Unicode.
fn with_forward_slashes(path: &Path) -> Option<String> {
    let parts: Option<Vec<_>> = path.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}

/// The folder of the nearest `project.godot`, where `res://` starts.
pub(crate) fn godot_root(file: &Path) -> Option<PathBuf> {
    let folder = real(file.parent()?);
    folder.ancestors().find(|folder| folder.join("project.godot").is_file()).map(Path::to_owned)
}

/// Where we keep what belongs to the user and to no scene.
pub(crate) fn state_folder() -> io::Result<PathBuf> {
    let base = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    Ok(base.state_dir().unwrap_or_else(|| base.data_dir()).join("multiplane"))
}
