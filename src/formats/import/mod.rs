//! What has no scene file: a folder of layers, some images, a paint file, or another tool's map or scene.
//!
//! An importer only makes an [`Outline`]. That is written as a scene's text and read like any other,
//! so what opens and what `convert` writes cannot differ.

mod godot;
mod ldtk;
mod level;
mod outline;
mod pack;
mod painting;
mod stack;
mod tiled;

use std::path::{Path, PathBuf};

use foldhash::HashMap;

pub(crate) use self::outline::Outline;
use crate::{
    art::{ColorProfiles, Image, Painting, has_extension, painting::undrawn},
    base::Diagnostic,
    files::{AssetCache, FileReader, paths},
    formats::omissions::{Omissions, listed},
};

/// Another program whose files open.
struct Tool {
    extensions: &'static [&'static str],
    import: fn(&mut Importer<'_>, &Path) -> Result<Outline, Diagnostic>,
    /// What that program makes of an image's profile or gamma.
    color_profiles: ColorProfiles,
}

/// A new format is a module and a row here.
static TOOLS: [Tool; 3] = [
    Tool { extensions: &["tmx", "tmj"], import: tiled::import, color_profiles: ColorProfiles::Ignore },
    Tool { extensions: &["ldtk"], import: ldtk::import, color_profiles: ColorProfiles::Convert },
    Tool { extensions: &["tscn"], import: godot::import, color_profiles: ColorProfiles::GammaOnly },
];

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
    /// Each file as the text names it.
    written: HashMap<PathBuf, String>,
    skipped: Omissions,
    /// What was guessed and what was left out.
    pub notes: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

/// Whether `path` is for an importer, rather than a scene file.
pub(crate) fn takes(path: &Path) -> bool {
    path.is_dir() || Painting::is_named(path) || Image::is_named(path) || tool(path).is_some()
}

fn tool(path: &Path) -> Option<&'static Tool> {
    TOOLS.iter().find(|tool| has_extension(path, tool.extensions) && !path.is_dir())
}

impl<'a> Importer<'a> {
    pub fn new(files: &'a FileReader, cache: &'a AssetCache, folder: &'a Path) -> Self {
        let (written, skipped, notes, warnings) = Default::default();
        Self {
            files,
            cache,
            folder,
            level: None,
            color_profiles: ColorProfiles::default(),
            written,
            skipped,
            notes,
            warnings,
        }
    }

    pub fn import(&mut self, request: Request<'a>) -> Result<Outline, Diagnostic> {
        let Request { paths, level, reversed } = request;
        let path = paths.first().map_or(Path::new(""), PathBuf::as_path);
        self.level = level;
        if self.level.is_some() && !has_extension(path, &["ldtk"]) {
            return Err(
                Diagnostic::error(format!("`{}` has no levels", path.display())).hint("`--level` is for LDtk projects")
            );
        }
        let outline = match tool(path).filter(|_| paths.len() == 1 && !reversed) {
            Some(tool) => {
                self.color_profiles = tool.color_profiles;
                (tool.import)(self, path)?
            }
            None => {
                let stack = match paths {
                    [path] if path.is_dir() => self.folder(path),
                    [path] if Painting::is_named(path) => self.painting(path),
                    paths => self.images(paths),
                };
                self.outline_of(stack?, reversed)
            }
        };
        self.warnings.extend(self.skipped.warnings(path));
        Ok(outline)
    }

    fn written(&mut self, file: &Path) -> Result<String, Diagnostic> {
        if !self.written.contains_key(file) {
            self.written.insert(file.to_owned(), paths::relative(file, self.folder)?);
        }
        Ok(self.written[file].clone())
    }

    fn read(&self, path: &Path, kind: &str) -> Result<String, Diagnostic> {
        self.files.text(path).map_err(|fault| fault.diagnostic(kind))
    }

    fn image(&self, path: &Path) -> Result<Image, Diagnostic> {
        self.cache.image(self.files, path, self.color_profiles).map_err(|fault| fault.diagnostic("image"))
    }
}

/// A fault in a file that `tool` has written.
fn damaged(path: &Path, tool: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{}`: {cause}", path.display()))
        .hint(format!("open it in {tool}, and save it again"))
}
