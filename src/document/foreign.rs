//! Where an imported node is written in another tool's file.

use std::{path::PathBuf, sync::Arc};

use crate::base::Diagnostic;

#[derive(Debug)]
pub(crate) struct ForeignFile {
    pub path: PathBuf,
    pub text: String,
}

#[derive(Clone, Debug)]
pub(crate) struct ForeignPlace {
    pub file: Arc<ForeignFile>,
    /// The byte at which the node's first line starts.
    pub start: usize,
    /// What that tool calls such a node, where a remedy depends on it.
    pub kind: &'static str,
}

impl ForeignPlace {
    /// Points `diagnostic` at the node's first line.
    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(&self.file.path, &self.file.text, self.start..self.file.text.len())
    }
}
