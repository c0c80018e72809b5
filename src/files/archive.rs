//! A zip archive as a folder: `pack.zip/layers/sky.png` names a file in it.

use std::path::{Path, PathBuf};

use super::source::normalize;
use crate::art::has_extension;

pub(crate) const EXTENSIONS: &[&str] = &["zip"];

/// The archive that `path` is or leads through, and the rest of the path.
pub(crate) fn split(path: &Path) -> Option<(&Path, PathBuf)> {
    let archive = path.ancestors().find(|file| has_extension(file, EXTENSIONS) && file.is_file())?;
    Some((archive, normalize(path.strip_prefix(archive).ok()?)))
}

/// The archive that `path` lies within.
pub(crate) fn around(path: &Path) -> Option<&Path> {
    split(path).filter(|(_, member)| !member.as_os_str().is_empty()).map(|(archive, _)| archive)
}
