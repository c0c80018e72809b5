//! What an opened scene was made from. An editor needs it to build the scene again, and to save it.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
};

use foldhash::HashMap;

use super::{
    Imported, Source,
    formats::{self, decode_painting},
};
use crate::{
    build::{Built, MissingArt, SourceMap},
    files::{AssetCache, AssetSource, FileReader},
    scene::{Content, Node},
};

#[derive(Clone, Debug, Default)]
pub(crate) struct Origins {
    pub map: SourceMap,
    pub assets: Assets,
    /// Set while the scene is in no file.
    pub unsaved_name: Option<Unsaved>,
    /// The file of each image that is one, by the image's id.
    pub image_files: HashMap<usize, PathBuf>,
    /// The images and paint files that could not be found.
    pub missing_art: Vec<PathBuf>,
}

#[derive(Clone, Debug)]
pub(crate) enum Unsaved {
    Demo,
    Empty,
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
    /// Whether absolute paths lead to the file system all the same, as those of art that is added to the demo do.
    pub(super) reads_absolute_paths: bool,
    pub cache: Arc<AssetCache>,
    pub missing_art: MissingArt,
}

impl Origins {
    /// The file that messages on the scene's own nodes name.
    pub fn named_path(&self) -> &Path {
        match &self.unsaved_name {
            Some(Unsaved::Imported { from, .. }) => from,
            _ => self.map.files.first().map_or(Path::new(""), |file| &file.path),
        }
    }

    /// The file of the image that `node` draws, if that is one.
    pub fn image_file(&self, node: &Node) -> Option<&Path> {
        let Content::Image(image) = node.content() else { return None };
        self.image_files.get(&image.id()).map(PathBuf::as_path)
    }

    /// Takes over what a build has found out.
    pub fn follow(&mut self, built: &mut Built) {
        self.map = std::mem::take(&mut built.map);
        self.missing_art = std::mem::take(&mut built.missing_art);
        self.image_files = std::mem::take(&mut built.image_files);
        if self.assets.source.is_some() {
            // No other program could read those of the source.
            self.image_files.retain(|_, file| self.assets.reads_absolute_paths && file.is_absolute());
        }
    }

    /// Imports more art from the file system. The document's paths are written for a file in `folder`.
    pub fn import(&self, source: &Source, folder: &Path) -> Imported {
        formats::import(source, folder, &FileReader::new(None), &self.assets.cache)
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
        let mut reader = FileReader::new(self.source.clone());
        reader.reads_absolute_paths = self.reads_absolute_paths;
        reader
    }
}

impl Default for Assets {
    fn default() -> Self {
        Self {
            source: None,
            reads_absolute_paths: false,
            cache: Arc::new(AssetCache::new(decode_painting)),
            missing_art: MissingArt::Refuse,
        }
    }
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Assets").finish_non_exhaustive()
    }
}
