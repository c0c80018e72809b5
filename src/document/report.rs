//! Gathers the faults of one file.

use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Document, Field, Index, syntax::spans};
use crate::base::{Diagnostic, Severity};

/// More errors, or more warnings, than this are only counted. Placing each takes a pass over the text.
const SHOWN: usize = 50;

pub(crate) struct Report {
    /// As messages name it.
    file: PathBuf,
    /// Empty if the nodes have no text.
    pub(super) text: Arc<String>,
    /// Where each node starts in that.
    pub(super) starts: Arc<Vec<u32>>,
    /// Without a text, a fault is placed by its node's name in this, given the document's order.
    names: Option<(Document, Option<Arc<Vec<Index>>>)>,
    found: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

/// Where a fault lies.
pub(crate) enum Place {
    Bytes(Range<usize>),
    /// A field's name, in the node whose first field starts at this byte.
    Key(u32, Field),
    /// A field's value, in this node of the table.
    Value(Index, Field),
}

impl Report {
    /// For a text that is yet to be parsed.
    pub fn of_text(file: &Path, text: Arc<String>) -> Self {
        let file = file.to_owned();
        Self { file, text, starts: Arc::default(), names: None, found: Vec::new(), errors: 0, warnings: 0 }
    }

    /// For a document that is as its text has it.
    pub fn of_source(file: &Path, document: &Document) -> Self {
        let text = document.source.clone().unwrap_or_default();
        Self { starts: document.original.starts.clone(), ..Self::of_text(file, text) }
    }

    /// For a document that was imported or edited, whose [`Document::order`] is `order`.
    pub fn of_names(file: &Path, document: &Document, order: Option<Arc<Vec<Index>>>) -> Self {
        Self { names: Some((document.clone(), order)), ..Self::of_text(file, Arc::default()) }
    }

    pub fn add(&mut self, place: Place, diagnostic: Diagnostic) {
        self.add_with(place, diagnostic.severity, || diagnostic);
    }

    /// As `add`, for a diagnostic that is costly to word.
    pub fn add_with(&mut self, place: Place, severity: Severity, diagnostic: impl FnOnce() -> Diagnostic) {
        let count = match severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        *count += 1;
        if *count > SHOWN {
            return;
        }
        let placed = match place {
            Place::Value(node, _) if self.names.is_some() => diagnostic().in_node(&self.file, self.name_of(node)),
            _ => diagnostic().at(&self.file, &self.text, self.span(place)),
        };
        self.found.push(placed);
    }

    /// For an error of the whole file.
    pub fn add_unplaced(&mut self, error: Diagnostic) {
        self.errors += 1;
        self.found.push(error);
    }

    /// A node's file and line, or its file and name.
    pub fn describe(&self, node: Index) -> String {
        let file = self.file.display();
        if self.names.is_some() {
            return format!("`{}` in {file}", self.name_of(node).unwrap_or_default());
        }
        let before = &self.text[..self.starts[node as usize] as usize];
        format!("{file}:{}", before.matches('\n').count() + 1)
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn is_empty(&self) -> bool {
        self.errors + self.warnings == 0
    }

    pub(super) fn clear(&mut self) {
        self.found.clear();
        self.errors = 0;
        self.warnings = 0;
    }

    /// In file order.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.found.sort_by(|a, b| a.location.cmp(&b.location));
        let file = self.file.display();
        if self.errors > SHOWN {
            self.found.push(Diagnostic::error(format!("{} more errors in {file}", self.errors - SHOWN)));
        }
        if self.warnings > SHOWN {
            self.found.push(Diagnostic::warning(format!("{} more warnings in {file}", self.warnings - SHOWN)));
        }
        self.found
    }

    fn name_of(&self, node: Index) -> Option<&str> {
        let (document, order) = self.names.as_ref()?;
        document.nearest_name(order.as_ref().map_or(node, |order| order[node as usize]))
    }

    fn span(&self, place: Place) -> Range<usize> {
        let field = |start: u32, field: Field| spans::field(&self.text, start as usize, field.name());
        let (start, found) = match place {
            Place::Bytes(span) => return span,
            Place::Key(start, name) => (start, field(start, name).map(|field| field.key.span())),
            Place::Value(node, name) => {
                let start = self.starts[node as usize];
                (start, field(start, name).map(|field| field.value))
            }
        };
        let start = start as usize;
        found.or_else(|| spans::token(&self.text, start)).unwrap_or(start..start)
    }
}

impl Diagnostic {
    /// Places a fault that has no text to point at. A message that names a file of its own stays as it is.
    pub(crate) fn in_node(self, file: &Path, name: Option<&str>) -> Self {
        if !self.is_error() && self.message.starts_with("in `") {
            return self;
        }
        let node = name.map_or_else(String::new, |name| format!(", at `{name}`"));
        Self { message: format!("in `{}`{node}: {}", file.display(), self.message), ..self }
    }
}
