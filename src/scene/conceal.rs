//! A mask that keeps subtrees out of drawing and picking, without a change to any node.
//!
//! It is held by the scene because it decides which items the planes have. A duplicate has none, so checks and
//! exports see every node.

use foldhash::HashSet;

use super::{NodeId, Scene, Slot};

impl Scene {
    /// Conceals these subtrees, and no others. Stale ids are ignored.
    pub(crate) fn set_concealed(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        let after: HashSet<Slot> = nodes.into_iter().filter_map(|node| self.tree.slot(node).ok()).collect();
        let before = std::mem::take(&mut self.concealed);
        for &slot in after.symmetric_difference(&before) {
            self.touch(slot);
        }
        self.concealed = after;
    }
}
