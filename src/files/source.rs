//! Where a scene's files come from, when that is not the file system.

use std::{
    collections::HashMap,
    hash::BuildHasher,
    io,
    path::{Component, Path, PathBuf},
};

/// A scene's files, from memory or an archive. [`Loader::with_assets`](crate::Loader::with_assets) takes one.
///
/// ```
/// use std::{collections::HashMap, path::PathBuf};
/// use multiplane::{Loader, Source};
///
/// let files = HashMap::from([
///     (PathBuf::from("levels/one.ron"), br#"(children: [(include: "../sky.ron")])"#.to_vec()),
///     (PathBuf::from("sky.ron"), br##"(children: [(fill: "#88ccff", size: (64, 64))])"##.to_vec()),
/// ]);
/// let scene = Loader::with_assets(files).open(&Source::File("levels/one.ron".into())).into_result()?;
/// # Ok::<(), multiplane::Diagnostics>(())
/// ```
pub trait AssetSource: Send + Sync {
    /// The whole file. `path` starts as that of the scene does, and has no `.` or `..` that could be taken out.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;
}

impl<S: BuildHasher + Send + Sync> AssetSource for HashMap<PathBuf, Vec<u8>, S> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// By its text alone, since a source has no links.
pub(super) fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}
