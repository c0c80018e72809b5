//! Importing and exporting, in a build that has the feature `formats`.

use std::path::Path;

use super::{Imported, Opened, Source};
pub(super) use crate::formats::{import::takes as is_for_importer, paint::decode as decode_painting, reword};
use crate::{
    base::Diagnostics,
    files::{AssetCache, Existing, FileReader},
    formats::{
        Exported, export,
        import::{Importer, Request},
    },
};

/// The document's paths are written for a file in `folder`.
pub(super) fn import(source: &Source, folder: &Path, files: &FileReader, cache: &AssetCache) -> Imported {
    let request = Request {
        paths: source.paths(),
        level: if let Source::Level { level, .. } = source { Some(level) } else { None },
        reversed: matches!(source, Source::Art { reversed: true, .. }),
    };
    let mut importer = Importer::new(files, cache, folder);
    let outline = importer.import(request);
    let document = outline.and_then(|outline| outline.into_document(source.path(), importer.color_profiles));
    let sets = importer.sets.into_iter().map(|set| (set.name, Source::from_paths(set.paths))).collect();
    Imported { document, notes: importer.notes, warnings: importer.warnings, sets }
}

impl Opened {
    /// Writes the scene to `path`, in the [`FileFormat`](crate::FileFormat) that this is named for.
    ///
    /// What an earlier export wrote there is renewed if it is unchanged, and `existing` decides on any other file at
    /// `path`. The files that the scene reads, and images that someone else made or changed, are never replaced.
    pub fn export(&self, path: &Path, existing: Existing) -> Result<Exported, Diagnostics> {
        let scene = self.scene.as_ref().ok_or_else(|| self.diagnostics.clone())?;
        let inputs = export::Inputs { image_files: &self.origins.image_files, guard: &self.guard() };
        Ok(export::export(scene, inputs, path, existing)?)
    }
}
