//! The tree by its slots, for the parts of this crate that go through every node.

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

    /// The names from the root down, joined by `/`, with `#2` for an unnamed third child.
    pub(crate) fn node_path(&self, id: NodeId) -> String {
        self.path(id.slot)
    }

    /// Its name or, without one, its path.
    pub(crate) fn node_title(&self, id: NodeId) -> String {
        self.name_or_path(id.slot)
    }

    /// What a message calls a node.
    pub(crate) fn node_label(&self, id: NodeId) -> String {
        self.label(id.slot)
    }

    /// Where a node stood in the list that the scene was made from. `None` for one that was added later.
    pub(crate) fn built_index(&self, id: NodeId) -> Option<u32> {
        Some(id.slot).filter(|&slot| self.built_node(slot) == Some(id))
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
            (links.phase, links.touched) = (Phase::Out, slot == ROOT);
            copy.animations.track(slot, self.tree.node(slot));
            self.tree.parent(slot).inspect(|&parent| copy.layouts.note_member(parent, self.tree.node(slot)));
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

    /// The names from the root down, joined by `/`, with `#2` for an unnamed third child.
    pub(crate) fn path(&self, slot: Slot) -> String {
        let name = |slot| match (self.tree.node(slot).name(), self.tree.parent(slot)) {
            ("", Some(parent)) => format!("#{}", self.tree.children(parent).take_while(|&other| other != slot).count()),
            (name, _) => name.to_owned(),
        };
        self.descent(slot).skip(1).map(name).collect::<Vec<_>>().join("/")
    }

    pub(crate) fn name_or_path(&self, slot: Slot) -> String {
        Some(self.tree.node(slot).name()).filter(|name| !name.is_empty()).map_or_else(|| self.path(slot), str::to_owned)
    }

    /// What a message calls a node.
    pub(crate) fn label(&self, slot: Slot) -> String {
        format!("`{}`", self.name_or_path(slot))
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
