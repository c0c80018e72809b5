//! Access to the tree for the rest of the crate: by id for all modules, and by slot for `render` and `check`.

use super::{Node, NodeId, ROOT, Scene, Slot, lifecycle::Phase};

/// For an id that is known to be live.
impl std::ops::Index<NodeId> for Scene {
    type Output = Node;

    /// # Panics
    ///
    /// If the id is stale. [`Scene::node`] returns an error instead.
    fn index(&self, id: NodeId) -> &Node {
        self.node(id).expect("the node exists")
    }
}

impl Scene {
    /// Every node under the root, parents first.
    pub(crate) fn node_ids(&self) -> impl Iterator<Item = NodeId> {
        self.slots().map(|slot| self.tree.id(slot))
    }

    /// Where a node stood in the list that the scene was made from. `None` for one that was added later.
    pub(crate) fn built_index(&self, id: NodeId) -> Option<u32> {
        (self.built_node(id.slot) == Some(id)).then_some(id.slot)
    }

    /// The inverse of [`Self::built_index`]. `None` if that node has been cleaned up.
    pub(crate) fn built_node(&self, index: u32) -> Option<NodeId> {
        self.tree.first_id(index)
    }

    /// The same nodes under the same ids, to work on elsewhere. It has no behaviours, and its window, view and clock are new.
    pub(crate) fn duplicate(&self) -> Self {
        let mut copy = Self::new(self.settings.clone());
        copy.tree = self.tree.clone();
        copy.tree.node_mut(ROOT).set_size(copy.viewport.design);
        for (slot, _) in self.tree.walk(ROOT) {
            let links = copy.tree.links_mut(slot);
            links.phase = Phase::Out;
            links.touched = slot == ROOT;
            copy.animations.track(slot, self.tree.node(slot));
            if let Some(parent) = self.tree.parent(slot) {
                copy.layouts.note_member(parent, self.tree.node(slot));
            }
        }
        copy
    }

    /// Every node under the root, parents first.
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.tree.walk(ROOT).skip(1).map(|(slot, _)| slot)
    }

    pub(crate) fn parent_of(&self, slot: Slot) -> Option<Slot> {
        self.tree.parent(slot)
    }

    /// The node, then its parent, and so on.
    pub(crate) fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.tree.slot(node).into_iter().flat_map(|slot| self.tree.lineage(slot)).map(|slot| self.tree.id(slot))
    }

    pub(crate) fn id_at(&self, slot: Slot) -> NodeId {
        self.tree.id(slot)
    }

    pub(crate) fn node_at(&self, slot: Slot) -> &Node {
        self.tree.node(slot)
    }
}
