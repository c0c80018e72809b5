//! What stands in for the importers, in a build that lacks the feature `formats`.

use std::path::Path;

use super::{Imported, Source};
use crate::{
    art::{ImageError, Painting, has_extension},
    base::Diagnostic,
    check::Finding,
    document::ForeignPlace,
    files::{AssetCache, FileReader},
    scene::Scene,
};

const LACK: &str = "multiplane was built without its feature `formats`";

/// With no table of formats, all but a scene file's name would need an importer.
pub(super) fn is_for_importer(path: &Path) -> bool {
    path.is_dir() || path.extension().is_some() && !has_extension(path, &["ron"])
}

pub(super) fn import(source: &Source, _: &Path, _: &FileReader, _: &AssetCache) -> Imported {
    Imported::failed(Diagnostic::error(format!("cannot import `{}`: {LACK}", source.path().display())))
}

pub(super) fn decode_painting(_: &[u8]) -> Result<Painting, ImageError> {
    Err(ImageError::Damaged(LACK.to_owned()))
}

/// Nothing is imported, so no node has such a place.
pub(super) fn reword(_: &mut Finding, _: &Scene, _: &ForeignPlace, _: Option<&Path>) {}
