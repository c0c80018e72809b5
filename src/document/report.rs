//! Gathers the faults of one file.

use std::{ops::Range, path::Path};

use super::{Field, scan};
use crate::base::Diagnostic;

/// More errors, or more warnings, than this are only counted. Placing each takes a pass over the text.
const SHOWN: usize = 50;

pub(crate) struct Report<'a> {
    pub file: &'a Path,
    pub text: &'a str,
    found: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

/// Where a fault lies. A number is the byte at which a node's first field starts.
pub(crate) enum Place {
    Bytes(Range<usize>),
    Name(u32, Field),
    Value(u32, Field),
}

impl<'a> Report<'a> {
    pub fn new(file: &'a Path, text: &'a str) -> Self {
        Self { file, text, found: Vec::new(), errors: 0, warnings: 0 }
    }

    pub fn add(&mut self, place: Place, diagnostic: Diagnostic) {
        self.add_with(place, diagnostic.is_error(), || diagnostic);
    }

    /// As `add`, for a diagnostic that is costly to word.
    pub fn add_with(&mut self, place: Place, is_error: bool, diagnostic: impl FnOnce() -> Diagnostic) {
        let count = if is_error { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count > SHOWN {
            return;
        }
        let find = |at: u32, field: Field, part: usize| {
            let at = at as usize;
            // The images of a node's tiles are in a field of another name.
            let found = scan::field(self.text, at, field.name()).map(|spans| spans[part].clone());
            found.or_else(|| scan::token(self.text, at)).unwrap_or(at..at)
        };
        let span = match place {
            Place::Bytes(span) => span,
            Place::Name(at, field) => find(at, field, 0),
            Place::Value(at, field) => find(at, field, 1),
        };
        self.found.push(diagnostic().at(self.file, self.text, span));
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn is_empty(&self) -> bool {
        self.errors + self.warnings == 0
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.file, self.text);
    }

    /// The bytes of `part`, which must be a slice of the text.
    pub(super) fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// In file order.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.found.sort_by(|a, b| a.location.cmp(&b.location));
        let more = |count: usize, what| {
            Some(format!(
                "{} more {what} in {}",
                count.checked_sub(SHOWN).filter(|&more| more > 0)?,
                self.file.display()
            ))
        };
        self.found.extend(more(self.errors, "errors").map(Diagnostic::error));
        self.found.extend(more(self.warnings, "warnings").map(Diagnostic::warning));
        self.found
    }
}
