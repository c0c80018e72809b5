//! Hiding nodes for a look, which is never saved.

use super::Editor;
use crate::scene::NodeId;

impl Editor {
    /// Whether the node is hidden for a look, which is never saved.
    pub fn is_hidden(&self, node: NodeId) -> bool {
        self.hidden.contains(&node)
    }

    /// See [`Self::is_hidden`].
    pub fn toggle_hidden(&mut self, node: NodeId) {
        if !self.hidden.remove(&node) {
            self.hidden.insert(node);
        }
        self.conceal();
    }

    /// The node that is shown without all those beside it, if there is one.
    pub fn solo(&self) -> Option<NodeId> {
        self.solo
    }

    /// See [`Self::solo`].
    pub fn toggle_solo(&mut self, node: NodeId) {
        self.solo = Some(node).filter(|_| self.solo != Some(node));
        self.conceal();
    }

    pub(super) fn conceal(&mut self) {
        let lineage: Vec<_> = self.solo.into_iter().flat_map(|solo| self.scene.lineage(solo)).collect();
        let beside = lineage.iter().skip(1).flat_map(|&parent| self.scene.children(parent)).flatten();
        let concealed = beside.chain(self.hidden.iter().copied()).filter(|node| !lineage.contains(node)).collect();
        self.scene.conceal(concealed);
    }
}
