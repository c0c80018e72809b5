//! The nodes that are selected, locked or hidden while editing. None of that changes a property, so it is never saved.

use std::collections::BTreeSet;

use foldhash::HashSet;
use glam::DVec2;

use super::Editor;
use crate::{document::SpecId, scene::NodeId};

/// The most nodes that can be selected at once.
const MAX_SELECTED: usize = 1000;

/// The nodes that the user has picked out, each named by an `N`.
pub(super) struct Picks<N: Ord> {
    /// They count only while [`Editor::selection`] is one of them.
    pub several: BTreeSet<N>,
    pub locked: BTreeSet<N>,
    pub hidden: BTreeSet<N>,
    pub solo: Option<N>,
    /// The node in front of which nothing is drawn.
    pub uncovered: Option<N>,
}

impl<N: Ord> Default for Picks<N> {
    fn default() -> Self {
        Self { several: BTreeSet::new(), locked: BTreeSet::new(), hidden: BTreeSet::new(), solo: None, uncovered: None }
    }
}

impl<N: Ord + Copy> Picks<N> {
    /// Those for which `rename` gives `None` are dropped.
    pub fn renamed<M: Ord>(&self, mut rename: impl FnMut(N) -> Option<M>) -> Picks<M> {
        let mut rename_all = |nodes: &BTreeSet<N>| nodes.iter().copied().filter_map(&mut rename).collect();
        Picks {
            several: rename_all(&self.several),
            locked: rename_all(&self.locked),
            hidden: rename_all(&self.hidden),
            solo: self.solo.and_then(&mut rename),
            uncovered: self.uncovered.and_then(&mut rename),
        }
    }
}

impl Editor {
    /// Whether the node is hidden in this editor only. That is never saved.
    pub fn is_hidden(&self, node: NodeId) -> bool {
        self.picks.hidden.contains(&node)
    }

    /// Hides the node with its subtree, or shows it again. See [`Self::is_hidden`].
    pub fn toggle_hidden(&mut self, node: NodeId) {
        toggle(&mut self.picks.hidden, node);
        self.conceal();
    }

    /// The node that is shown without all those beside it, if there is one.
    pub fn solo(&self) -> Option<NodeId> {
        self.picks.solo
    }

    /// Makes the node the [`Self::solo`] one or, if it is that already, shows all again.
    pub fn toggle_solo(&mut self, node: NodeId) {
        self.picks.solo = if self.picks.solo == Some(node) { None } else { Some(node) };
        self.conceal();
    }

    /// Leaves out all that is drawn in front of `node`, or with `None` brings that back.
    pub(crate) fn uncover(&mut self, node: Option<NodeId>) {
        self.picks.uncovered = node;
        self.conceal();
    }

    /// A locked node, and all under it, cannot be picked, dragged or deleted.
    pub(crate) fn toggle_lock(&mut self, node: NodeId) {
        toggle(&mut self.picks.locked, node);
    }

    pub(crate) fn has_own_lock(&self, node: NodeId) -> bool {
        self.picks.locked.contains(&node)
    }

    pub(crate) fn is_locked(&self, node: NodeId) -> bool {
        self.scene.lineage(node).any(|node| self.has_own_lock(node))
    }

    /// Whether it, or a node under it, has a lock of its own.
    pub(crate) fn holds_lock(&self, node: NodeId) -> bool {
        self.picks.locked.iter().any(|&locked| self.scene.lineage(locked).any(|above| above == node))
    }

    /// The topmost node that has paint at `pixel` and is not locked.
    pub(crate) fn pick(&mut self, pixel: DVec2) -> Option<NodeId> {
        self.scene.painted_nodes(pixel, 0.0).into_iter().find(|&node| !self.is_locked(node))
    }

    /// The selection, and then any others that are selected with it.
    pub(crate) fn selected(&self) -> Vec<NodeId> {
        let Some(first) = self.selection.filter(|&node| self.scene.contains(node)) else { return Vec::new() };
        let others = self.picks.several.iter().copied().filter(|&node| node != first && self.is_selected(node));
        std::iter::once(first).chain(others).collect()
    }

    pub(crate) fn is_selected(&self, node: NodeId) -> bool {
        let several = &self.picks.several;
        self.selection.is_some_and(|first| first == node || several.contains(&first) && several.contains(&node))
    }

    /// The selected nodes that lie under no other selected one.
    pub(crate) fn selected_tops(&self) -> Vec<NodeId> {
        let mut tops = self.selected();
        tops.retain(|&node| !self.scene.lineage(node).skip(1).any(|above| self.is_selected(above)));
        // Those that an included file has made from one written node would each get every edit.
        let mut written = HashSet::default();
        tops.retain(|&node| written.insert(self.origin(node)));
        tops
    }

    /// The same without those that are locked.
    pub(crate) fn movable(&self) -> Vec<NodeId> {
        let mut tops = self.selected_tops();
        tops.retain(|&node| !self.is_locked(node));
        tops
    }

    /// The first of them becomes the [selection](Self::selection).
    pub(crate) fn select(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        let root = self.scene.root();
        let nodes: Vec<_> = nodes.into_iter().filter(|&node| node != root).take(MAX_SELECTED).collect();
        self.selection = nodes.first().copied();
        self.picks.several = nodes.into_iter().collect();
    }

    /// Adds `node` to those that are selected, or takes it from them.
    pub(crate) fn toggle_selected(&mut self, node: NodeId) {
        let mut selected = self.selected();
        if self.is_selected(node) {
            selected.retain(|&other| other != node);
        } else {
            selected.insert(0, node);
        }
        self.select(selected);
    }

    pub(super) fn select_written(&mut self, ids: &[SpecId]) {
        let nodes: Vec<_> = ids.iter().rev().take(MAX_SELECTED).filter_map(|&id| self.first_instance(id)).collect();
        self.select(nodes);
    }

    /// Tells the scene which subtrees are left out. Call it after the picks change, and for a new scene.
    pub(super) fn conceal(&mut self) {
        let mut concealed: Vec<NodeId> = self.picks.hidden.iter().copied().collect();
        if let Some(solo) = self.picks.solo {
            let lineage: Vec<NodeId> = self.scene.lineage(solo).collect();
            for &ancestor in lineage.iter().skip(1) {
                concealed.extend(self.scene.children(ancestor).expect("an ancestor of a live node exists"));
            }
            concealed.retain(|node| !lineage.contains(node));
        }
        for node in self.picks.uncovered.into_iter().flat_map(|node| self.scene.lineage(node)) {
            concealed.extend(self.siblings(node).into_iter().skip_while(|&sibling| sibling != node).skip(1));
        }
        self.scene.set_concealed(concealed);
    }
}

fn toggle(nodes: &mut BTreeSet<NodeId>, node: NodeId) {
    if !nodes.remove(&node) {
        nodes.insert(node);
    }
}
