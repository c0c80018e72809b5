//! From a path to a live scene: reading the files, decoding the art, and putting included scenes together.

use std::path::{Path, PathBuf};

use glam::UVec2;

use crate::{
    base::{Diagnostic, Diagnostics, panics},
    build::{self, Origins, Resolver, Unsaved},
    check::{Checked, Finding},
    files::{AssetCache, Existing, FileReader, FileStamp, Guard, demo},
    formats::{
        self, Exported, export,
        import::{self, Importer, Request},
    },
    scene::Scene,
};

/// Opens a scene file, a folder of layers or a paint file. Use a [`Loader`] to get the warnings too, or to open it again.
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
    /// A scene file, a folder of layers, a paint file, one image, or a Tiled, LDtk or Godot file.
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
}

impl Source {
    /// One file or folder, or several images.
    pub fn from_paths(paths: Vec<PathBuf>) -> Self {
        <[_; 1]>::try_from(paths).map_or_else(|paths| Self::Art { paths, reversed: false }, |[path]| Self::File(path))
    }

    /// The path that messages name.
    pub fn path(&self) -> &Path {
        match self {
            Self::File(path) | Self::Text { path, .. } | Self::Level { path, .. } => path,
            Self::Art { paths, .. } => paths.first().map_or(Path::new(""), PathBuf::as_path),
            Self::Demo => Path::new(demo::SCENE),
        }
    }

    /// The files and folders that were named.
    pub fn paths(&self) -> &[PathBuf] {
        match self {
            Self::File(path) | Self::Level { path, .. } => std::slice::from_ref(path),
            Self::Art { paths, .. } => paths,
            Self::Text { .. } | Self::Demo => &[],
        }
    }

    /// The path, less its extension, that files made from this source are named after. They lie beside it.
    pub(crate) fn base(&self) -> PathBuf {
        match self.path() {
            path if !path.is_dir() => path.with_extension(""),
            // `..` and a link lead elsewhere than their text says.
            path => path.canonicalize().unwrap_or_else(|_| path.to_owned()),
        }
    }

    /// Whether the scene is made up from art, and not read from a scene file.
    pub fn is_imported(&self) -> bool {
        matches!(self, Self::Art { .. } | Self::Level { .. }) || self.paths().iter().any(|path| import::takes(path))
    }
}

/// Opens scenes, and keeps their decoded art so that opening one again decodes only what changed.
pub struct Loader {
    cache: AssetCache,
    memories: Option<build::Memories>,
}

/// The outcome of opening a scene.
#[derive(Debug)]
#[non_exhaustive]
pub struct Opened {
    /// `None` if there are errors. It is stopped, at its start camera and in a window of its design size.
    pub scene: Option<Scene>,
    /// Errors and warnings.
    pub diagnostics: Diagnostics,
    /// For art without a scene file, a few lines on what was guessed and what was left out.
    pub notes: Vec<String>,
    /// Every file that was read or missed: those to watch.
    pub files: Vec<FileStamp>,
    pub(crate) origins: Origins,
}

impl Default for Loader {
    fn default() -> Self {
        Self { cache: AssetCache::new(formats::paint::decode), memories: None }
    }
}

impl Loader {
    /// One that keeps a copy of each scene file's nodes too, so that after an edit to one value it reads only that node.
    pub fn remembering() -> Self {
        Self { memories: Some(Default::default()), ..Self::default() }
    }

    /// Reads `source` and all that it names.
    pub fn open(&mut self, source: &Source) -> Opened {
        self.open_for(source, source.base().parent().unwrap_or(Path::new("")))
    }

    /// As [`Self::open`], but the [text](Opened::text) of imported art is written to be saved in `folder`.
    pub fn open_for(&mut self, source: &Source, folder: &Path) -> Opened {
        let (files, is_imported) = (FileReader::new(*source == Source::Demo), source.is_imported());
        let mut importer = Importer::new(&files, &self.cache, folder);
        let mut resolver = Resolver::new(&files, &self.cache, self.memories.as_mut());
        // A font, an image or a map may trip up the library that reads it, and the window must go on reloading.
        let tripped = |cause| {
            Diagnostic::error(format!("a file that `{}` uses could not be read: {cause}", source.path().display()))
                .hint("undo the latest change to its art or text")
        };
        let text = match source {
            Source::Text { text, .. } => Ok(text.clone()),
            _ if is_imported => panics::catch(|| {
                importer
                    .import(Request {
                        paths: source.paths(),
                        level: if let Source::Level { level, .. } = source { Some(level) } else { None },
                        reversed: matches!(source, Source::Art { reversed: true, .. }),
                    })
                    .map(|outline| outline.text(importer.color_profiles))
            })
            .unwrap_or_else(|cause| Err(tripped(cause))),
            _ => files.text(source.path()).map_err(|fault| fault.diagnostic("scene")),
        };
        let path = if is_imported { &folder.join("imported") } else { source.path() };
        let (text, mut diagnostics) = text.map_or_else(|fault| (None, vec![fault]), |text| (Some(text), Vec::new()));
        let scene = panics::catch(|| resolver.open(path, text?)).unwrap_or_else(|cause| {
            resolver.diagnostics.push(tripped(cause));
            None
        });

        // No one has seen an imported scene's text, so places in it would tell nothing.
        let placed = |found: Diagnostic| Diagnostic { location: found.location.filter(|_| !is_imported), ..found };
        diagnostics.extend(importer.warnings);
        diagnostics.extend(resolver.diagnostics.into_iter().map(placed));
        let (notes, mut origins) = (importer.notes, resolver.origins);
        origins.unsaved_name = match source {
            Source::Demo => Some(Unsaved::Demo),
            _ => is_imported.then(|| Unsaved::Beside(folder.join(source.base().file_name().unwrap_or_default()))),
        };
        if *source == Source::Demo {
            origins.images.clear();
        }
        let scene = scene.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
        if scene.is_some() {
            self.cache.drop_unused();
            let is_used = |path: &PathBuf| origins.files.iter().any(|file| file.path == *path);
            self.memories.iter_mut().for_each(|memories| memories.retain(|path, _| is_used(path)));
        }
        let notes = notes.iter().map(|note| crate::base::diagnostic::printable(note)).collect();
        Opened { scene, diagnostics: Diagnostics(diagnostics), notes, files: files.into_stamps(), origins }
    }
}

impl Opened {
    /// The scene's RON text, which for imported art is in no file.
    pub fn text(&self) -> &str {
        self.origins.files.first().map_or("", |file| &file.text)
    }

    /// Writes files, but none of those that the scene reads.
    pub fn guard(&self) -> Guard {
        Guard::new(self.files.iter().map(|file| file.path.as_path()))
    }

    /// As [`Scene::check`], with each finding's place in its file.
    pub fn check(&self, sizes: &[UVec2]) -> Vec<Finding> {
        self.check_in_full(sizes).findings
    }

    /// As [`Self::check`], with notes on what it may have missed.
    pub fn check_in_full(&self, sizes: &[UVec2]) -> Checked {
        let mut checked = self.scene.as_ref().map(|scene| scene.duplicate().into_checked(sizes)).unwrap_or_default();
        self.origins.locate(&mut checked.findings);
        checked
    }

    /// Writes the scene to `path`: a `.tscn` for Godot 4, a `.tmx` for Tiled, or a `.cpp` for cocos2d-x.
    ///
    /// What an earlier export wrote there is renewed if it is unchanged, and `existing` decides on any other file at
    /// `path`. The files that the scene reads, and images that someone else made or changed, are never replaced.
    pub fn export(&self, path: &Path, existing: Existing) -> Result<Exported, Diagnostics> {
        let scene = self.scene.as_ref().ok_or_else(|| self.diagnostics.clone())?;
        let inputs = export::Inputs { image_files: &self.origins.images, guard: &self.guard() };
        Ok(export::export(scene, inputs, path, existing)?)
    }

    /// The scene without its warnings, or else all the diagnostics.
    pub fn into_result(self) -> Result<Scene, Diagnostics> {
        self.scene.ok_or(self.diagnostics)
    }
}
