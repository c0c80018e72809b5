//! What nodes are called in messages and reports.
//!
//! A node's *path* is the names from the root down, joined by `/`, with `#2` for a nameless third child.
//! Its *title* is its name or, without one, its path. Its *label* is its title in backticks.

use foldhash::HashMap;

use super::{Node, NodeId, Scene, Slot};

/// Names many nodes in linear time: the children of each parent are counted once.
pub(crate) struct NodePaths<'a> {
    scene: &'a Scene,
    /// The place of each nameless node among its siblings, for the parents that have been counted.
    places: HashMap<Slot, usize>,
}

impl NodePaths<'_> {
    pub fn path(&mut self, id: NodeId) -> String {
        let tree = &self.scene.tree;
        self.scene.join_names(id.slot, |parent, child| {
            if !self.places.contains_key(&child) {
                for (place, sibling) in tree.children(parent).enumerate() {
                    if tree.node(sibling).name().is_empty() {
                        self.places.insert(sibling, place);
                    }
                }
            }
            self.places[&child]
        })
    }

    pub fn title(&mut self, id: NodeId) -> String {
        match self.scene.node_at(id.slot).name() {
            "" => self.path(id),
            name => name.to_owned(),
        }
    }

    pub fn label(&mut self, id: NodeId) -> String {
        format!("`{}`", self.title(id))
    }
}

impl Scene {
    /// For the paths, titles and labels of many nodes.
    pub(crate) fn node_paths(&self) -> NodePaths<'_> {
        NodePaths { scene: self, places: HashMap::default() }
    }

    /// The path of one node. This counts the siblings of a nameless one, so use [`Self::node_paths`] in a loop.
    pub(crate) fn node_path(&self, id: NodeId) -> String {
        self.join_names(id.slot, |parent, child| {
            self.tree.children(parent).take_while(|&sibling| sibling != child).count()
        })
    }

    /// The title of one node, at the cost of [`Self::node_path`].
    pub(crate) fn node_title(&self, id: NodeId) -> String {
        match self.node_at(id.slot).name() {
            "" => self.node_path(id),
            name => name.to_owned(),
        }
    }

    /// The label of one node, at the cost of [`Self::node_path`].
    pub(crate) fn node_label(&self, id: NodeId) -> String {
        format!("`{}`", self.node_title(id))
    }

    /// `place` takes a parent and a nameless child, and gives the number of the child's earlier siblings.
    fn join_names(&self, slot: Slot, mut place: impl FnMut(Slot, Slot) -> usize) -> String {
        let mut path = String::new();
        for (depth, child) in self.descent(slot).enumerate() {
            if let Some(parent) = self.tree.parent(child) {
                self.tree.node(child).extend_path(&mut path, depth, || place(parent, child));
            }
        }
        path
    }
}

impl Node {
    /// Makes the path of its parent its own, as `dump` and findings give that: the names from the root down, joined
    /// by `/`, with `#2` for a nameless third child.
    ///
    /// `depth` is 1 for a child of the root, and `place` gives the number of its earlier siblings.
    pub fn extend_path(&self, path: &mut String, depth: usize, place: impl FnOnce() -> usize) {
        if depth > 1 {
            path.push('/');
        }
        match self.name() {
            "" => path.extend(["#", itoa::Buffer::new().format(place())]),
            name => path.push_str(name),
        }
    }
}
