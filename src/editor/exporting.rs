//! Exporting the scene with its unsaved edits.

use std::{path::PathBuf, sync::Arc};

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

/// What is wanted of an export.
#[derive(Clone, PartialEq)]
pub(crate) struct ExportOptions {
    pub path: PathBuf,
    /// Whether images that have files of their own are written beside it too.
    pub copies_art: bool,
}

impl Snapshot {
    pub fn preview_export(&self, options: &ExportOptions) -> Result<ExportPreview, Diagnostic> {
        self.with_inputs(options, |inputs| export::preview(&self.scene, inputs, &options.path))
    }

    pub fn export(&self, options: &ExportOptions, existing: Existing) -> Result<Exported, Diagnostic> {
        self.with_inputs(options, |inputs| export::export(&self.scene, inputs, &options.path, existing))
    }

    fn with_inputs<T>(&self, options: &ExportOptions, work: impl FnOnce(Inputs<'_>) -> T) -> T {
        let none = HashMap::default();
        work(Inputs { image_files: if options.copies_art { &none } else { &self.image_files }, guard: &self.guard })
    }
}
