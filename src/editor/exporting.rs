//! Exporting the scene with its unsaved edits.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use foldhash::HashMap;

use super::Editor;
use crate::{
    base::Diagnostic,
    files::{Existing, Guard},
    formats::{
        Exported,
        export::{self, ExportPreview, Inputs},
    },
    scene::Scene,
};

/// The scene as it was at one moment, to be written on another thread.
pub(crate) struct Snapshot {
    pub scene: Scene,
    pub guard: Guard,
    image_files: HashMap<usize, PathBuf>,
}

impl Editor {
    /// Fails if art is missing, since its stand-in would be written in its place.
    pub(crate) fn snapshot(&self) -> Result<Arc<Snapshot>, Diagnostic> {
        if let Some(file) = self.missing_art().first() {
            return Err(
                Diagnostic::error(format!("`{}` is missing", file.display())).hint("relink it, or delete its layer")
            );
        }
        let image_files = self.origins.image_files.clone();
        Ok(Arc::new(Snapshot { scene: self.scene.duplicate(), guard: self.guard(), image_files }))
    }
}

impl Snapshot {
    pub fn preview_export(&self, path: &Path) -> Result<ExportPreview, Diagnostic> {
        export::preview(&self.scene, self.inputs(), path)
    }

    pub fn export(&self, path: &Path, existing: Existing) -> Result<Exported, Diagnostic> {
        export::export(&self.scene, self.inputs(), path, existing)
    }

    fn inputs(&self) -> Inputs<'_> {
        Inputs { image_files: &self.image_files, guard: &self.guard }
    }
}
