//! What an import or an export leaves out, so that each kind of thing is told once.

use std::{collections::BTreeMap, path::Path};

use crate::{
    base::Diagnostic,
    scene::{NodeId, Scene},
};

/// The most names that a message lists.
const MAX_LISTED: usize = 24;

/// For each statement of a loss, the things that it affects.
#[derive(Default)]
pub(crate) struct Omissions(BTreeMap<String, Affected>);

#[derive(Default)]
struct Affected {
    names: Vec<String>,
    /// How many nameless nodes have been added. Only the first [`MAX_LISTED`] are among `names`.
    nameless_nodes: usize,
}

impl Omissions {
    /// `what` is a statement that a list of names may follow.
    pub fn add(&mut self, what: impl Into<String>, name: &str) {
        self.0.entry(what.into()).or_default().add(name);
    }

    /// As [`Self::add`], with a nameless node listed by its path.
    pub fn add_node(&mut self, what: impl Into<String>, scene: &Scene, id: NodeId) {
        let affected = self.0.entry(what.into()).or_default();
        if scene[id].name().is_empty() {
            affected.nameless_nodes += 1;
            // Finding a path counts the node's earlier siblings, so doing it for all would take quadratic time.
            if affected.nameless_nodes > MAX_LISTED {
                return;
            }
        }
        affected.add(&scene.node_title(id));
    }

    /// Each loss, with the things that it affects.
    pub fn statements(&self) -> Vec<String> {
        let state = |(what, affected): (&String, &Affected)| {
            let names = listed_with_others(&affected.names, affected.nameless_nodes.saturating_sub(MAX_LISTED));
            format!("{what}: {names}")
        };
        self.0.iter().map(state).collect()
    }

    pub fn warnings(&self, file: &Path) -> Vec<Diagnostic> {
        let warn = |statement| Diagnostic::warning(format!("in `{}`, {statement}", file.display()));
        self.statements().into_iter().map(warn).collect()
    }
}

impl Affected {
    fn add(&mut self, name: &str) {
        let name = if name.is_empty() { "one without a name".to_owned() } else { format!("`{name}`") };
        let is_recent = self.names.iter().rev().take(MAX_LISTED).any(|known| *known == name);
        if !is_recent {
            self.names.push(name);
        }
    }
}

/// A long list is cut short.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    listed_with_others(names, 0)
}

/// `others` are counted with the names that are cut off.
fn listed_with_others(names: &[impl AsRef<str>], others: usize) -> String {
    let shown: Vec<_> = names.iter().take(MAX_LISTED).map(AsRef::as_ref).collect();
    match names.len() - shown.len() + others {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
