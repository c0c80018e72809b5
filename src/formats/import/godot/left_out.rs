//! What Godot would show and we do not, gathered so that it is told in a few lines.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use super::Importer;
use crate::{base::Diagnostic, files::suggest, formats::omissions::listed};

/// How many nodes of one kind are named.
const MAX_NAMED: usize = 3;

#[derive(Default)]
pub(super) struct LeftOut {
    /// By what they are.
    undrawn: BTreeMap<String, Nodes>,
    /// Those that a script or an animation may move, with the parallax nodes first.
    driven: [Nodes; 2],
    missing: BTreeSet<PathBuf>,
}

#[derive(Default)]
struct Nodes {
    /// The first few that differ.
    names: Vec<String>,
    count: usize,
}

impl LeftOut {
    /// `what` is a class, or a word or two.
    pub fn add(&mut self, what: &str, name: &str) {
        self.undrawn.entry(what.to_owned()).or_default().add(name);
    }

    pub fn add_driven(&mut self, name: &str, is_parallax: bool) {
        self.driven[usize::from(!is_parallax)].add(name);
    }

    pub fn add_missing(&mut self, file: &Path) {
        self.missing.insert(file.to_owned());
    }

    pub fn tell(self, scene: &Path, importer: &mut Importer<'_>) {
        let scene = scene.display();
        if let Some(first) = self.missing.first() {
            let files = Vec::from_iter(self.missing.iter().map(|file| format!("`{}`", file.display())));
            let message = format!("what needs these missing files is left out of `{scene}`: {}", listed(&files));
            importer.warnings.push(Diagnostic::warning(message).hint(suggest(first)));
        }
        if !self.undrawn.is_empty() {
            let kinds = Vec::from_iter(self.undrawn.iter().map(|(what, nodes)| format!("{what} ({nodes})")));
            importer
                .warnings
                .push(Diagnostic::warning(format!("in `{scene}`, these are left out: {}", listed(&kinds))));
        }
        let driven = Vec::from_iter(self.driven.iter().filter(|nodes| nodes.count > 0).map(Nodes::to_string));
        if !driven.is_empty() {
            let note =
                format!("scripts and animation players are not run, so these stand still: {}", driven.join("; "));
            importer.notes.push(note);
        }
    }
}

impl Nodes {
    fn add(&mut self, name: &str) {
        self.count += 1;
        if self.names.len() < MAX_NAMED && !self.names.iter().any(|known| known == name) {
            self.names.push(name.to_owned());
        }
    }
}

impl std::fmt::Display for Nodes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}`", self.names.join("`, `"))?;
        match self.count - self.names.len() {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}
