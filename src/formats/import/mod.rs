//! What has no scene file: a folder of layers, some images, a paint file, or another tool's map or scene.
//!
//! An importer only makes an [`Outline`]. The scene that opens and the text that `convert` writes both come from that,
//! so they cannot differ.

pub(super) mod godot;
pub(super) mod ldtk;
mod level;
mod outline;
mod pack;
mod painting;
mod speeds;
mod stack;
pub(super) mod tiled;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use foldhash::HashMap;

pub(crate) use self::{outline::Outline, pack::LayerSet};
use crate::{
    art::{ColorProfiles, Image, Painting},
    base::Diagnostic,
    files::{AssetCache, FileError, FileReader, archive, paths, suggest, unread},
    formats::{
        omissions::{Omissions, listed},
        table::{FileFormat, Reader},
    },
};

/// How the files of one format are opened.
pub(super) struct FormatImporter {
    pub import: fn(&mut Importer<'_>, &Path) -> Result<Outline, Diagnostic>,
    /// What that program makes of an image's profile or gamma.
    pub color_profiles: ColorProfiles,
    /// Whether one file holds several levels to choose from.
    pub has_levels: bool,
}

/// What is to be imported.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    /// Several images, or else one file or folder.
    pub paths: &'a [PathBuf],
    /// Of a project that has several.
    pub level: Option<&'a str>,
    /// Turns the order of the layers round.
    pub reversed: bool,
}

pub(crate) struct Importer<'a> {
    files: &'a FileReader,
    cache: &'a AssetCache,
    /// Where the scene's text is to lie.
    folder: &'a Path,
    /// Of a project that has several.
    level: Option<&'a str>,
    pub color_profiles: ColorProfiles,
    /// What [`Self::relative_path`] has returned for each file.
    relative_paths: HashMap<PathBuf, String>,
    omitted: Omissions,
    /// Each with the layers that would show it.
    missing_images: BTreeMap<PathBuf, BTreeSet<String>>,
    /// What was guessed and what was left out.
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    /// Of a pack that has several, with the one that was opened first.
    pub sets: Vec<LayerSet>,
}

/// Whether `path` is for an importer, rather than a scene file.
pub(crate) fn takes(path: &Path) -> bool {
    let reader = FileFormat::of(path).and_then(|format| format.reader.as_ref());
    is_folder(path) || matches!(reader, Some(Reader::Image | Reader::Painting | Reader::Importer(_)))
}

/// Whether `path` opens as a folder of layers: it is a folder, an archive, or a folder in one.
pub(crate) fn is_folder(path: &Path) -> bool {
    match FileFormat::of(path) {
        _ if path.is_dir() => true,
        Some(format) => matches!(format.reader, Some(Reader::Folder)),
        None => archive::around(path).is_some() && unread::refusal(path).is_none(),
    }
}

fn format_importer(path: &Path) -> Option<&'static FormatImporter> {
    if path.is_dir() { None } else { FileFormat::of(path)?.format_importer() }
}

impl<'a> Importer<'a> {
    pub fn new(files: &'a FileReader, cache: &'a AssetCache, folder: &'a Path) -> Self {
        Self {
            files,
            cache,
            folder,
            level: None,
            color_profiles: ColorProfiles::default(),
            relative_paths: HashMap::default(),
            omitted: Omissions::default(),
            missing_images: BTreeMap::new(),
            notes: Vec::new(),
            warnings: Vec::new(),
            sets: Vec::new(),
        }
    }

    pub fn import(&mut self, request: Request<'a>) -> Result<Outline, Diagnostic> {
        let Request { paths, level, reversed } = request;
        let path = paths.first().map_or(Path::new(""), PathBuf::as_path);
        if level.is_some() && !FileFormat::of(path).is_some_and(has_levels) {
            let message = format!("`{}` has no levels", path.display());
            let hint = format!("a level can be chosen only in {} files", FileFormat::list_names(has_levels));
            return Err(Diagnostic::error(message).hint(hint));
        }
        self.level = level;
        let outline = match format_importer(path) {
            Some(_) if paths.len() == 1 && reversed => {
                let message = format!("`{}` gives the order of its own layers", path.display());
                return Err(Diagnostic::error(message).hint("only art without a scene file can be reversed"));
            }
            Some(importer) if paths.len() == 1 => {
                self.color_profiles = importer.color_profiles;
                (importer.import)(self, path)?
            }
            _ => {
                let mut stack = match paths {
                    [path] if is_folder(path) => self.folder(path)?,
                    [path] if Painting::has_known_extension(path) => self.painting(path)?,
                    paths => self.images(paths)?,
                };
                self.guess_ratios(&mut stack, reversed);
                stack.into_outline()
            }
        };
        self.warnings.extend(self.missing_images.iter().map(|(file, layers)| missing_image(file, layers)));
        self.warnings.extend(self.omitted.warnings(path));
        Ok(outline)
    }

    /// The path by which the scene names `file`.
    fn relative_path(&mut self, file: &Path) -> String {
        if !self.relative_paths.contains_key(file) {
            self.relative_paths.insert(file.to_owned(), paths::relative_or_absolute(file, self.folder));
        }
        self.relative_paths[file].clone()
    }

    /// As [`Self::relative_path`], or `None` if the image is missing. That costs only what shows it, on the layer `layer`.
    fn found_image(&mut self, file: &Path, layer: &str) -> Option<String> {
        let is_known = self.relative_paths.contains_key(file);
        if self.missing_images.contains_key(file) || (!is_known && self.files.is_missing(file)) {
            self.missing_images.entry(file.to_owned()).or_default().insert(format!("`{layer}`"));
            return None;
        }
        Some(self.relative_path(file))
    }

    /// `kind` is what an error calls the file.
    fn read_text(&self, path: &Path, kind: &str) -> Result<String, Diagnostic> {
        self.files.text(path).map_err(|fault| fault.diagnostic(kind))
    }

    /// Of a paint file, the first frame.
    fn image(&self, path: &Path) -> Result<Image, Diagnostic> {
        if Painting::has_known_extension(path) {
            let painting = self.cache.painting(self.files, path).map_err(|fault| fault.diagnostic("paint file"))?;
            let picture = painting.picture(None, self.color_profiles).expect("only a layer can be absent");
            let picture = picture.map_err(|error| FileError::image(path, error).diagnostic("paint file"))?;
            return Ok(picture.first_frame());
        }
        self.cache.image(self.files, path, self.color_profiles).map_err(|fault| fault.diagnostic("image"))
    }
}

fn has_levels(format: &FileFormat) -> bool {
    format.format_importer().is_some_and(|importer| importer.has_levels)
}

fn missing_image(file: &Path, layers: &BTreeSet<String>) -> Diagnostic {
    let layers = listed(&Vec::from_iter(layers));
    let message =
        format!("the image `{}` is missing, so what shows it is left out, on the layers: {layers}", file.display());
    Diagnostic::warning(message).hint(suggest(file))
}

/// A fault in a file that `tool` has written.
fn damaged(path: &Path, tool: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{}`: {cause}", path.display()))
        .hint(format!("open it in {tool}, and save it again"))
}
