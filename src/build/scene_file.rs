//! The scene files that a build starts from.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::document::{self, Document, Index, NodeTable, Report};

/// One of the files that a scene was built from.
#[derive(Clone, Debug, Default)]
pub(crate) struct SceneFile {
    /// The paths in it are relative to this.
    pub path: PathBuf,
    /// The same for every way to name it.
    pub real_path: PathBuf,
    /// Without a byte order mark. An imported scene has none.
    pub text: Option<Arc<String>>,
    /// Where each node starts in that.
    pub(super) starts: Arc<Vec<u32>>,
    /// A viewer that never edits keeps none. It can be made from the text again.
    pub(super) document: Option<Document>,
    /// The [`Document::order`] that it was built in.
    pub(super) order: Option<Arc<Vec<Index>>>,
}

/// A file's nodes, ready to be built, and the faults that reading them has found.
pub(crate) struct Reading {
    pub(super) file: SceneFile,
    /// `None` if the faults leave no tree to speak of.
    pub(super) table: Option<NodeTable>,
    pub(super) report: Report,
}

impl SceneFile {
    pub fn of_text(path: &Path, text: Arc<String>) -> Self {
        Self { path: path.to_owned(), text: Some(text), ..Self::default() }
    }

    /// The one that was kept, or else one parsed from the text. `None` if that has faults.
    pub fn to_document(&self) -> Option<Document> {
        if let Some(document) = &self.document {
            return Some(document.clone());
        }
        let text = self.text.clone()?;
        let mut report = Report::of_text(&self.path, text.clone());
        let table = document::parse(&mut report).filter(|_| report.is_empty())?;
        Some(Document::new(table, Some(text)))
    }
}

impl Reading {
    pub fn parse(path: &Path, text: Arc<String>) -> Self {
        let mut report = Report::of_text(path, text.clone());
        let table = document::parse(&mut report);
        let starts = table.as_ref().map(|table| table.starts.clone()).unwrap_or_default();
        let file = SceneFile { starts, ..SceneFile::of_text(path, text) };
        Self { file, table, report }
    }

    /// `named` is the file that messages name.
    pub fn of_document(path: &Path, named: &Path, document: &Document) -> Self {
        let order = document.order().map(Arc::new);
        let mut report = if document.is_as_its_source() {
            Report::of_source(named, document)
        } else {
            Report::of_names(named, document, order.clone())
        };
        let table = document.to_table().map_err(|fault| report.add_unplaced(fault)).ok();
        let file = SceneFile {
            path: path.to_owned(),
            real_path: PathBuf::new(),
            text: document.source().cloned(),
            starts: table.as_ref().map(|table| table.starts.clone()).unwrap_or_default(),
            document: Some(document.clone()),
            order,
        };
        Self { file, table, report }
    }

    /// Keeps a copy of the nodes that were parsed, unless they have faults, and returns it.
    pub fn keep_document(&mut self) -> Option<Document> {
        let table = self.table.as_ref().filter(|_| self.report.is_empty())?;
        self.file.document = Some(Document::new(table.clone(), self.file.text.clone()));
        self.file.document.clone()
    }
}
