//! What can be opened.

use std::path::{Path, PathBuf};

use super::formats::is_for_importer;
use crate::files::{archive, demo, paths};

/// Where a scene comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A folder or zip archive of layers, or a file of any format that opens: a scene, an image, a paint file, or another tool's.
    File(PathBuf),
    /// Art that has no scene file.
    Art {
        /// Several images, or else one folder or paint file.
        paths: Vec<PathBuf>,
        /// Turns the order of the layers round.
        reversed: bool,
    },
    /// One level of an LDtk project, by its name or its number from 0.
    #[expect(missing_docs)]
    Level { path: PathBuf, level: String },
    /// RON text, read as if it were the content of the file `path`.
    #[expect(missing_docs)]
    Text { path: PathBuf, text: String },
    /// The landscape that is built in.
    Demo,
    /// A new scene, with a parallax node that has no layers yet.
    Empty,
}

impl Source {
    /// One file or folder, or several images.
    pub fn from_paths(paths: Vec<PathBuf>) -> Self {
        match <[_; 1]>::try_from(paths) {
            Ok([path]) => Self::File(path),
            Err(paths) => Self::Art { paths, reversed: false },
        }
    }

    /// The path that messages name.
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) | Self::Text { path, .. } | Self::Level { path, .. } => path,
            Self::Art { paths, .. } => paths.first().map_or(Path::new(""), PathBuf::as_path),
            Self::Demo => Path::new(demo::SCENE),
            Self::Empty => Path::new("untitled.ron"),
        }
    }

    /// The files and folders that were named.
    pub fn paths(&self) -> &[PathBuf] {
        match self {
            Self::File(path) | Self::Level { path, .. } => std::slice::from_ref(path),
            Self::Art { paths, .. } => paths,
            Self::Text { .. } | Self::Demo | Self::Empty => &[],
        }
    }

    /// The path, less its extension, that files made from this source are named after. They lie beside it.
    pub(crate) fn base(&self) -> PathBuf {
        // Nothing can be written into an archive.
        if let Some(archive) = archive::around(self.path()) {
            let mut base = archive.with_extension("").into_os_string();
            base.push("-");
            base.push(self.path().file_stem().unwrap_or_default());
            return base.into();
        }
        match self.path() {
            path if !path.is_dir() => path.with_extension(""),
            // `..` and a link lead elsewhere than their text says.
            path => paths::real(path),
        }
    }

    /// Whether the scene is made up from art, and not read from a scene file.
    pub fn is_imported(&self) -> bool {
        matches!(self, Self::Art { .. } | Self::Level { .. }) || self.paths().iter().any(|path| is_for_importer(path))
    }
}
