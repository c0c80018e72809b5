//! What an import or an export leaves out, so that each kind of thing is told once.

use std::{collections::BTreeMap, path::Path};

use crate::base::Diagnostic;

const LISTED: usize = 24;

/// For each thing that is lost, the names of what has it.
#[derive(Default)]
pub(crate) struct Omissions(BTreeMap<String, Vec<String>>);

impl Omissions {
    /// `what` is a statement that a list of names may follow.
    pub fn add(&mut self, what: impl Into<String>, name: &str) {
        let name = if name.is_empty() { "one without a name".to_owned() } else { format!("`{name}`") };
        let names = self.0.entry(what.into()).or_default();
        if !names.iter().rev().take(LISTED).any(|known| *known == name) {
            names.push(name);
        }
    }

    pub fn warnings(&self, file: &Path) -> Vec<Diagnostic> {
        let warning =
            |(what, names): (&String, &Vec<String>)| format!("in `{}`, {what}: {}", file.display(), listed(names));
        self.0.iter().map(warning).map(Diagnostic::warning).collect()
    }
}

/// A long list is cut short.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    let shown: Vec<_> = names.iter().take(LISTED).map(AsRef::as_ref).collect();
    match names.len().saturating_sub(LISTED) {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
