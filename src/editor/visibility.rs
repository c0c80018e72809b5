//! Hiding nodes while editing. It changes no property, so it is never saved.

use super::Editor;
use crate::scene::NodeId;

impl Editor {
    /// Whether the node is hidden in this editor only. That is never saved.
    pub fn is_hidden(&self, node: NodeId) -> bool {
        self.hidden.contains(&node)
    }

    /// Hides the node with its subtree, or shows it again. See [`Self::is_hidden`].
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

    /// Makes the node the [`Self::solo`] one or, if it is that already, shows all again.
    pub fn toggle_solo(&mut self, node: NodeId) {
        self.solo = if self.solo == Some(node) { None } else { Some(node) };
        self.conceal();
    }

    /// Tells the scene which subtrees `hidden` and `solo` leave out. Call it after either changes, and for a new scene.
    pub(super) fn conceal(&mut self) {
        let mut concealed: Vec<NodeId> = self.hidden.iter().copied().collect();
        if let Some(solo) = self.solo {
            let lineage: Vec<NodeId> = self.scene.lineage(solo).collect();
            for &ancestor in lineage.iter().skip(1) {
                concealed.extend(self.scene.children(ancestor).expect("an ancestor of a live node exists"));
            }
            concealed.retain(|node| !lineage.contains(node));
        }
        self.scene.set_concealed(concealed);
    }
}
