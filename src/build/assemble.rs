//! Joins a scene file and those that it includes into one tree.

use std::{ops::Range, rc::Rc};

use glam::DVec2;

use crate::{
    document::{self, Document, Entry, Field, MAX_DEPTH, MAX_NODES, Place, Report},
    scene::{Filter, Policy, ROOT, Scene, Slot},
};

/// One file's nodes with their art. Includes are copied in only at the end, so that a few small
/// files that would multiply past the limits are refused before they cost anything.
pub(super) struct Subtree {
    /// Its number among the files that were read.
    file: usize,
    document: Document,
    includes: Vec<(Slot, Rc<Subtree>)>,
    /// Both with the includes, and without the root.
    nodes: usize,
    depth: u16,
}

impl Subtree {
    /// Leaves out, and reports, an include that goes past a limit.
    pub fn new(file: usize, document: Document, mut includes: Vec<(Slot, Rc<Self>)>, report: &mut Report<'_>) -> Self {
        let mut nodes = document.nodes.len() - 1;
        let mut depth = document.entries.iter().map(|entry| entry.depth).max().unwrap_or(0);
        let first_refused = includes.iter().position(|(slot, included)| {
            let entry = document.entries[*slot as usize];
            (nodes, depth) = (nodes + included.nodes, depth.max(entry.depth + included.depth));
            let fault = (depth > MAX_DEPTH).then(document::too_deep).or((nodes > MAX_NODES).then(document::too_many));
            fault.map(|fault| report.add(Place::Value(entry.at, Field::Include), fault)).is_some()
        });
        if first_refused.is_some() {
            includes.clear();
            (nodes, depth) = (0, 0);
        }
        Self { file, document, includes, nodes, depth }
    }

    pub fn design_size(&self) -> DVec2 {
        self.document.settings.design_size
    }

    pub fn entries(&self) -> &[Entry] {
        &self.document.entries
    }

    /// This file's own nodes alone.
    pub fn own_scene(&self) -> Scene {
        let Document { settings, nodes, entries, .. } = &self.document;
        Scene::from_nodes(settings.clone(), nodes.clone(), entries[1..].iter().map(|entry| entry.parent))
    }

    /// The whole tree, and the entries of this file's own nodes, which come first in it. Each file's nodes are added to `runs`.
    pub fn into_scene(self, runs: &mut Vec<(Range<Slot>, usize)>) -> (Scene, Vec<Entry>) {
        let Document { settings, mut nodes, entries, .. } = self.document;
        nodes.reserve_exact((self.nodes + 1).saturating_sub(nodes.len()));
        runs.push((1..nodes.len() as Slot, self.file));
        let mut parents = Vec::new();
        let mut waiting: Vec<(Slot, &Self, Option<Filter>)> =
            self.includes.iter().map(|(holder, included)| (*holder, &**included, None)).collect();
        while let Some((holder, Self { file, document, includes, .. }, outer_filter)) = waiting.pop() {
            let base = nodes.len() as Slot - 1;
            let moved = |slot| if slot == ROOT { holder } else { base + slot };
            // Pixel art stays crisp in a smooth scene, and the other way round.
            let has_filter = document.settings.filter.is_some() || document.settings.policy == Policy::PixelPerfect;
            let filter = has_filter.then(|| document.settings.effective_filter()).or(outer_filter);
            nodes.extend(document.nodes[1..].iter().cloned().map(|node| match node.filter() {
                None if filter.is_some() => node.with_filter(filter),
                _ => node,
            }));
            runs.push((base + 1..nodes.len() as Slot, *file));
            parents.extend(document.entries[1..].iter().map(|entry| moved(entry.parent)));
            waiting.extend(includes.iter().map(|(slot, included)| (moved(*slot), &**included, filter)));
        }
        let parents = entries[1..].iter().map(|entry| entry.parent).chain(parents);
        (Scene::from_nodes(settings, nodes, parents), entries)
    }
}
