//! From a path to a live scene: reading the files, decoding the art, and putting included scenes together.

mod assemble;
mod checks;
mod files;
mod library;
mod resolve;

use std::path::{Path, PathBuf};

pub use files::FileStamp;

use self::{files::Files, library::Library, resolve::Resolver};
use crate::{Diagnostics, Scene, demo};

/// Opens a scene file. Use a [`Loader`] to get the warnings too, or to open it again.
pub fn open(path: impl AsRef<Path>) -> Result<Scene, Diagnostics> {
    Loader::default().open(&Source::File(path.as_ref().to_owned())).into_result()
}

impl std::str::FromStr for Scene {
    type Err = Diagnostics;

    /// Reads a scene from RON text, whose paths are relative to the working directory.
    fn from_str(text: &str) -> Result<Self, Diagnostics> {
        Loader::default().open(&Source::Text { path: "scene".into(), text: text.to_owned() }).into_result()
    }
}

/// Where a scene comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// A scene file.
    File(PathBuf),
    /// RON text, read as if it were the content of the file `path`.
    #[expect(missing_docs)]
    Text { path: PathBuf, text: String },
    /// The landscape that is built in.
    Demo,
}

impl Source {
    /// The path that messages name.
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) | Self::Text { path, .. } => path,
            Self::Demo => Path::new(demo::SCENE),
        }
    }
}

/// Opens scenes, and keeps their decoded art so that opening one again decodes only what changed.
#[derive(Default)]
pub struct Loader {
    library: Library,
}

/// The outcome of opening a scene.
#[derive(Debug)]
#[non_exhaustive]
pub struct Opened {
    /// `None` if there are errors. It is stopped, at its start camera and in a window of its design size.
    pub scene: Option<Scene>,
    /// Errors and warnings.
    pub diagnostics: Diagnostics,
    /// Every file that was read or missed: those to watch.
    pub files: Vec<FileStamp>,
}

impl Loader {
    /// Reads `source` and all that it names.
    pub fn open(&mut self, source: &Source) -> Opened {
        let mut resolver = Resolver::new(Files::new(*source == Source::Demo), &self.library);
        let scene = resolver.open(source);
        let (diagnostics, files) = resolver.finish();
        let scene = scene.filter(|_| !diagnostics.iter().any(|diagnostic| diagnostic.is_error()));
        if scene.is_some() {
            self.library.drop_unused();
        }
        Opened { scene, diagnostics: Diagnostics(diagnostics), files }
    }
}

impl Opened {
    /// The scene without its warnings, or else all the diagnostics.
    pub fn into_result(self) -> Result<Scene, Diagnostics> {
        self.scene.ok_or(self.diagnostics)
    }
}
