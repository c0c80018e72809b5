//! What an opened scene was made from. An editor needs it to build the scene again, and to save it.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::formats::decode_painting;
use crate::{
    build::SourceMap,
    files::{AssetCache, AssetSource, FileReader},
};

#[derive(Debug, Default)]
pub(crate) struct Origins {
    pub map: SourceMap,
    pub assets: Assets,
    /// Set while the scene is in no file.
    pub unsaved_name: Option<Unsaved>,
}

#[derive(Clone, Debug)]
pub(crate) enum Unsaved {
    Demo,
    Imported {
        from: PathBuf,
        /// Its scene file would have this path, with `.ron` added.
        base: PathBuf,
    },
}

/// Where files come from, and the art that has been decoded from them. Clones share both.
#[derive(Clone)]
pub(crate) struct Assets {
    /// `None` for the file system.
    pub(super) source: Option<Arc<dyn AssetSource>>,
    pub cache: Arc<AssetCache>,
}

impl Origins {
    /// The file that messages on the scene's own nodes name.
    pub fn named_path(&self) -> &Path {
        match &self.unsaved_name {
            Some(Unsaved::Imported { from, .. }) => from,
            _ => self.map.files.first().map_or(Path::new(""), |file| &file.path),
        }
    }

    /// The scene has been given the file `path`, with its art on disk beside that.
    pub fn move_to_file(&mut self, path: &Path) {
        path.clone_into(&mut self.map.files[0].path);
        self.assets.source = None;
        self.unsaved_name = None;
    }
}

impl Assets {
    pub fn reader(&self) -> FileReader {
        FileReader::new(self.source.clone())
    }
}

impl Default for Assets {
    fn default() -> Self {
        Self { source: None, cache: Arc::new(AssetCache::new(decode_painting)) }
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Assets").finish_non_exhaustive()
    }
}
