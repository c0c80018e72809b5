//! From a path of any kind to a document and a scene, and the files to watch.

#[cfg_attr(feature = "formats", path = "with_formats.rs")]
#[cfg_attr(not(feature = "formats"), path = "without_formats.rs")]
mod formats;
mod origins;
mod source;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use foldhash::HashMap;
use glam::UVec2;

use self::origins::Assets;
pub(crate) use self::origins::{Origins, Unsaved};
pub use self::source::Source;
use crate::{
    base::{Diagnostic, Diagnostics, panics, printable},
    build::{self, Built, MissingArt, Reading},
    check::{Checked, Finding},
    document::Document,
    files::{AssetSource, FileReader, FileStamp, Guard, demo::DemoFiles, unread},
    scene::Scene,
};

const EMPTY_SCENE: &str = r##"Scene(
    design_size: (1280, 720),
    background: "#2b2f3a",
    camera: (min: (None, 0), max: (None, 0)),
    children: [
        (
            name: "world",
            layers: [],
        ),
    ],
)
"##;

/// Opens a scene file, a folder or zip archive of layers, or a paint file. Use a [`Loader`] to get the warnings too, or to open it again.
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

/// Opens scenes, and keeps their decoded art so that opening one again decodes only what changed.
#[derive(Default)]
pub struct Loader {
    assets: Assets,
    /// If it remembers: for each scene file, the latest document that had no fault.
    documents: Option<HashMap<PathBuf, Document>>,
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
    /// Of a pack that has several sets of layers, the name of each and what opens it. The first is the one that is open.
    pub(crate) sets: Vec<(String, Source)>,
    pub(crate) origins: Origins,
    /// An imported document is printed only if someone asks.
    printed: OnceLock<String>,
}

/// What an importer gives.
pub(crate) struct Imported {
    pub document: Result<Document, Diagnostic>,
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    pub sets: Vec<(String, Source)>,
}

/// What an importer had to choose, as [`Opened`] tells it.
#[derive(Default)]
struct Guesses {
    notes: Vec<String>,
    sets: Vec<(String, Source)>,
}

impl Loader {
    /// One that keeps each scene file's document too, so that after a change to one value it reads only that value.
    pub fn remembering() -> Self {
        Self { documents: Some(HashMap::default()), ..Self::default() }
    }

    /// Makes a scene whose only fault is missing art open with stand-ins for that. Its errors are still told.
    pub(crate) fn with_stand_ins(mut self) -> Self {
        self.assets.missing_art = MissingArt::StandIn;
        self
    }

    /// One that reads scene files and all that they name from `source`, and never from the file system.
    pub fn with_assets(source: impl AssetSource + 'static) -> Self {
        Self { assets: Assets { source: Some(Arc::new(source)), ..Assets::default() }, documents: None }
    }

    /// Reads `source` and all that it names.
    pub fn open(&mut self, source: &Source) -> Opened {
        self.open_for(source, source.base().parent().unwrap_or(Path::new("")))
    }

    /// As [`Self::open`], but the [text](Opened::text) of imported art is written to be saved in `folder`.
    pub fn open_for(&mut self, source: &Source, folder: &Path) -> Opened {
        let mut assets = self.assets.clone();
        let mut unsaved_name = None;
        if *source == Source::Demo {
            assets.source = Some(Arc::new(DemoFiles));
            assets.reads_absolute_paths = true;
            unsaved_name = Some(Unsaved::Demo);
        } else if *source == Source::Empty {
            unsaved_name = Some(Unsaved::Empty);
        } else if source.is_imported() {
            let base = folder.join(source.base().file_name().unwrap_or_default());
            unsaved_name = Some(Unsaved::Imported { from: source.path().to_owned(), base });
        }

        let files = assets.reader();
        let mut guesses = Guesses::default();
        // A font, an image or a map may trip up the library that reads it, and the window must go on reloading.
        let outcome = panics::catch(|| {
            let strict = self.build(source, folder, &files, MissingArt::Refuse, &mut guesses);
            if strict.missing_art.is_empty() || assets.missing_art == MissingArt::Refuse {
                return strict;
            }
            Built {
                diagnostics: strict.diagnostics,
                ..self.build(source, folder, &files, MissingArt::StandIn, &mut guesses)
            }
        });
        let mut built = outcome.unwrap_or_else(|cause| {
            let message = format!("a file that `{}` uses could not be read: {cause}", source.path().display());
            failure(Diagnostic::error(message).hint("undo the latest change to its art or text"))
        });
        if built.scene.is_some() {
            self.drop_unused(&built);
        }
        let mut origins = Origins { assets, unsaved_name, ..Origins::default() };
        origins.follow(&mut built);
        Opened {
            scene: built.scene,
            diagnostics: Diagnostics(built.diagnostics),
            notes: guesses.notes.iter().map(|note| printable(note)).collect(),
            sets: guesses.sets,
            files: files.into_stamps(),
            origins,
            printed: OnceLock::new(),
        }
    }

    fn build(
        &mut self,
        source: &Source,
        folder: &Path,
        files: &FileReader,
        missing_art: MissingArt,
        guesses: &mut Guesses,
    ) -> Built {
        let path = source.path();
        let mut warnings = Vec::new();
        let first = if let Source::Text { text, .. } = source {
            Ok(self.read(path, text.clone()))
        } else if *source == Source::Empty {
            Ok(self.read(path, EMPTY_SCENE.to_owned()))
        } else if source.is_imported() {
            let imported = self.import(source, folder, files);
            *guesses = Guesses { notes: imported.notes, sets: imported.sets };
            warnings = imported.warnings;
            imported.document.map(|document| Reading::of_document(&folder.join("imported"), path, &document))
        } else if let Some(refusal) = unread::refusal(path).filter(|_| !files.is_missing(path)) {
            Err(refusal.diagnostic("file"))
        } else {
            files.text(path).map(|text| self.read(path, text)).map_err(|fault| fault.diagnostic("scene"))
        };
        let cache = self.assets.cache.clone();
        let mut read_include = |path: &Path| Ok(self.read(path, files.text(path)?));
        match first {
            Ok(first) => {
                let mut built = build::build(first, files, &cache, missing_art, &mut read_include);
                built.diagnostics.splice(..0, warnings);
                built
            }
            Err(fault) => Built { diagnostics: [vec![fault], warnings].concat(), ..Built::default() },
        }
    }

    fn import(&self, source: &Source, folder: &Path, files: &FileReader) -> Imported {
        if self.assets.source.is_some() {
            let message =
                format!("`{}` is no scene file, and only those open from an asset source", source.path().display());
            return Imported::failed(Diagnostic::error(message).hint("convert it to one"));
        }
        formats::import(source, folder, files, &self.assets.cache)
    }

    fn read(&mut self, path: &Path, text: String) -> Reading {
        let text = Arc::new(text);
        let Some(documents) = &mut self.documents else { return Reading::parse(path, text) };
        if let Some(amended) = documents.get(path).and_then(|document| document.amended(&text)) {
            documents.insert(path.to_owned(), amended);
            return Reading::of_document(path, path, &documents[path]);
        }
        let mut reading = Reading::parse(path, text);
        if let Some(document) = reading.keep_document() {
            documents.insert(path.to_owned(), document);
        }
        reading
    }

    /// For an opening that succeeded. One that failed may not have got as far as all its files.
    fn drop_unused(&mut self, built: &Built) {
        self.assets.cache.drop_unused();
        if let Some(documents) = &mut self.documents {
            documents.retain(|path, _| built.map.files.iter().any(|file| file.path == *path));
        }
    }
}

fn failure(fault: Diagnostic) -> Built {
    Built { diagnostics: vec![fault], ..Built::default() }
}

impl Imported {
    fn failed(fault: Diagnostic) -> Self {
        Self { document: Err(fault), notes: Vec::new(), warnings: Vec::new(), sets: Vec::new() }
    }
}

impl Opened {
    /// The scene's RON text, which for imported art is in no file.
    pub fn text(&self) -> &str {
        let Some(file) = self.origins.map.files.first() else { return "" };
        match &file.text {
            Some(text) => text,
            None => {
                self.printed.get_or_init(|| file.to_document().map(|document| document.print()).unwrap_or_default())
            }
        }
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
        let Some(scene) = &self.scene else { return Checked::default() };
        let mut checked = scene.duplicate().into_checked(sizes);
        for finding in &mut checked.findings {
            finding.diagnostic = self.origins.map.locate(scene, finding.node, finding.diagnostic.clone());
            if let Some(place) = self.origins.map.foreign_place(scene, finding.node) {
                formats::reword(finding, scene, place, self.origins.image_file(&scene[finding.node]));
            }
        }
        checked
    }

    /// The scene without its warnings, or else all the diagnostics.
    pub fn into_result(self) -> Result<Scene, Diagnostics> {
        self.scene.ok_or(self.diagnostics)
    }
}
