//! Reading and changing the tree. A change that is refused leaves it as it was.

use std::any::Any;

use super::{Content, Layer, Node, NodeId, Placement, ROOT, Scene, Slot};

/// Why an operation on the tree was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TreeError {
    /// The node was cleaned up, or belongs to another scene.
    #[error("the node no longer exists, or belongs to another scene")]
    StaleId,
    /// A node has one parent at most.
    #[error("the node already has a parent")]
    AlreadyAdded,
    /// The new parent is the node itself or lies under it.
    #[error("a node cannot be added under itself")]
    UnderItself,
    /// A child of a parallax node needs a [`Layer`].
    #[error("a parallax node takes only layers")]
    PlainChildOfParallax,
    /// Only a child of a parallax node has a [`Layer`].
    #[error("only a parallax node takes layers")]
    LayerOutsideParallax,
    /// A layer's position comes from its ratio and offset.
    #[error("a layer is placed by its offset, and not by marks or a layout")]
    PlacedLayer,
    /// The root's properties come from the [`Settings`](super::Settings).
    #[error("the root cannot be edited, added or removed")]
    Root,
}

/// What becomes of a subtree that is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cleanup {
    /// Its actions, timers and callbacks end, and its ids go stale.
    Yes,
    /// It is kept, paused, to be added again.
    No,
}

type Result<T> = std::result::Result<T, TreeError>;

/// Building and changing the tree.
///
/// ```
/// use multiplane::{Cleanup, Layer, Node, Scene, TreeError};
///
/// let mut scene = Scene::default();
/// let world = scene.spawn(scene.root(), Node::new_parallax())?;
/// let hills = scene.create(Node::new().with_name("hills").with_tag(7).with_z(-1));
/// assert_eq!(scene.add_child(world, hills), Err(TreeError::PlainChildOfParallax));
/// scene.add_layer(world, hills, Layer::new((0.5, 0.0), (0.0, 40.0)))?;
/// assert_eq!(scene.child_by_tag(world, 7)?, Some(hills));
///
/// scene.edit(hills, |node| node.set_opacity(0.5))?;
/// scene.remove(hills, Cleanup::No)?;
/// scene.add_child(scene.root(), hills)?;
/// assert_eq!(scene.node(hills)?.layer(), None);
/// # Ok::<(), TreeError>(())
/// ```
impl Scene {
    /// Creates a node that has no parent yet.
    pub fn create(&mut self, node: Node) -> NodeId {
        let slot = self.tree.insert(node);
        self.animations.track(slot, self.tree.node(slot));
        self.tree.id(slot)
    }

    /// Creates a node and adds it to `parent`.
    pub fn spawn(&mut self, parent: NodeId, node: Node) -> Result<NodeId> {
        check_pair(self.node(parent)?, &node)?;
        let child = self.create(node);
        self.add_child(parent, child)?;
        Ok(child)
    }

    /// Adds `child` as the latest arrival among the children of `parent`.
    pub fn add_child(&mut self, parent: NodeId, child: NodeId) -> Result<()> {
        self.add_child_with(parent, child, |_| {})
    }

    /// Adds `child` to a parallax node.
    pub fn add_layer(&mut self, parent: NodeId, child: NodeId, layer: Layer) -> Result<()> {
        self.add_child_with(parent, child, |node| node.set_layer(layer))
    }

    /// Adds `child` and, in the same step, changes it: to give it a z, a tag or a name, say.
    pub fn add_child_with(&mut self, parent: NodeId, child: NodeId, change: impl FnOnce(&mut Node)) -> Result<()> {
        let parent = self.tree.slot(parent)?;
        let slot = self.slot_below_root(child)?;
        if self.tree.parent(slot).is_some() {
            return Err(TreeError::AlreadyAdded);
        }
        let has_children = self.tree.children(slot).next().is_some();
        if parent == slot || has_children && self.tree.lineage(parent).any(|above| above == slot) {
            return Err(TreeError::UnderItself);
        }
        self.change(slot, Some(parent), change)?;
        self.tree.link(parent, slot);
        self.layouts.note_member(parent, self.tree.node(slot));
        self.planes.note_order();
        self.enter(child);
        Ok(())
    }

    /// Changes a node's properties. A new `z` renews its order of arrival.
    pub fn edit<T>(&mut self, id: NodeId, change: impl FnOnce(&mut Node) -> T) -> Result<T> {
        let z = self.node(id)?.z();
        let result = self.edit_in_place(id, change)?;
        if self.tree.node(id.slot).z() != z {
            self.renew_arrival(id.slot);
        }
        Ok(result)
    }

    /// As an edit to a scene file would: the order of arrival stays.
    pub(crate) fn edit_in_place<T>(&mut self, id: NodeId, change: impl FnOnce(&mut Node) -> T) -> Result<T> {
        let slot = self.slot_below_root(id)?;
        self.change(slot, self.tree.parent(slot), change)
    }

    /// Sets `z` and makes the node the latest arrival, so it is drawn last among siblings of that `z`.
    pub fn reorder(&mut self, id: NodeId, z: i32) -> Result<()> {
        self.edit(id, |node| node.set_z(z))?;
        self.renew_arrival(id.slot);
        Ok(())
    }

    /// `siblings` are all the children of one parent.
    pub(crate) fn set_arrival_order(&mut self, siblings: &[NodeId]) {
        for sibling in siblings {
            self.renew_arrival(sibling.slot);
        }
    }

    /// Takes a node from its parent, if it has one. A layer loses its ratio and offset.
    pub fn remove(&mut self, id: NodeId, cleanup: Cleanup) -> Result<()> {
        let slot = self.slot_below_root(id)?;
        let parent = self.tree.parent(slot);
        // A callback may itself have removed the node, and even added it again. What it did then stands.
        let is_in_place =
            |scene: &Self| scene.contains(id) && scene.tree.parent(slot) == parent && scene.has_exited(slot);
        self.exit(id);
        if cleanup == Cleanup::Yes && is_in_place(self) {
            self.clean_up(id);
        }
        if !is_in_place(self) {
            return Ok(());
        }
        if let Some(parent) = parent {
            self.layouts.note_member(parent, self.tree.node(slot));
            self.planes.forget(self.tree.walk(slot).map(|(slot, _)| slot));
            self.tree.unlink(parent, slot);
            if self.tree.node(slot).layer().is_some() {
                self.tree.node_mut(slot).set_layer(None);
            }
        }
        if cleanup == Cleanup::Yes {
            self.release(slot);
        }
        Ok(())
    }

    /// Removes the first child with this tag, and tells whether there was one.
    pub fn remove_child_by_tag(&mut self, parent: NodeId, tag: i64, cleanup: Cleanup) -> Result<bool> {
        let Some(child) = self.child_by_tag(parent, tag)? else { return Ok(false) };
        self.remove(child, cleanup)?;
        Ok(true)
    }

    /// Removes the first child with this name, and tells whether there was one.
    pub fn remove_child_by_name(&mut self, parent: NodeId, name: &str, cleanup: Cleanup) -> Result<bool> {
        let Some(child) = self.child_by_name(parent, name)? else { return Ok(false) };
        self.remove(child, cleanup)?;
        Ok(true)
    }

    /// Removes every child that `parent` has now.
    pub fn remove_children(&mut self, parent: NodeId, cleanup: Cleanup) -> Result<()> {
        let children: Vec<_> = self.children(parent)?.collect();
        for child in children {
            if self.parent(child) == Ok(Some(parent)) {
                self.remove(child, cleanup)?;
            }
        }
        Ok(())
    }

    /// Attaches a value of the program's own to a node, in place of any earlier one.
    pub fn set_user_data(&mut self, id: NodeId, value: impl Any + Send + Sync) -> Result<()> {
        self.user_data.insert(self.tree.slot(id)?, Box::new(value));
        Ok(())
    }

    /// The node's user data, if it has some of this type.
    pub fn user_data_mut<T: Any>(&mut self, id: NodeId) -> Result<Option<&mut T>> {
        Ok(self.user_data.get_mut(&self.tree.slot(id)?).and_then(|value| value.downcast_mut()))
    }

    /// Applies `change` if the result may be a child of `parent`, and notes what it affects.
    fn change<T>(&mut self, slot: Slot, parent: Option<Slot>, change: impl FnOnce(&mut Node) -> T) -> Result<T> {
        let mut node = self.tree.node(slot).clone();
        let result = change(&mut node);
        if let Some(parent) = parent {
            check_pair(self.tree.node(parent), &node)?;
        }
        if let Some(child) = self.tree.children(slot).next() {
            check_pair(&node, self.tree.node(child))?;
        }
        let old = std::mem::replace(self.tree.node_mut(slot), node);
        if let Some(parent) = parent
            && old.z() != self.tree.node(slot).z()
        {
            self.tree.invalidate_z_order(parent);
            self.planes.note_order();
        }
        let node = self.tree.node(slot);
        if old.global_z() != node.global_z() {
            self.planes.note_order();
        }
        if old.actions() != node.actions() || old.along() != node.along() {
            self.animations.track(slot, node);
        }
        if let Some(parent) = parent
            && (old.name() != node.name() || old.placement() != node.placement())
        {
            self.layouts.note_member(parent, node);
        }
        self.layouts.note_change(slot, parent);
        self.touch(slot);
        Ok(result)
    }

    fn renew_arrival(&mut self, slot: Slot) {
        if let Some(parent) = self.tree.parent(slot) {
            self.tree.unlink(parent, slot);
            self.tree.link(parent, slot);
            // A layout's target is the first sibling of its name.
            self.layouts.note_member(parent, self.tree.node(slot));
            self.planes.note_order();
        }
    }

    fn release(&mut self, top: Slot) {
        for (slot, _) in self.tree.walk(top).collect::<Vec<_>>() {
            self.behaviors.forget(slot);
            self.tree.release(slot);
            self.animations.track(slot, self.tree.node(slot));
            self.layouts.forget(slot);
            self.user_data.remove(&slot);
            self.concealed.remove(&slot);
        }
    }

    fn slot_below_root(&self, id: NodeId) -> Result<Slot> {
        match self.tree.slot(id)? {
            ROOT => Err(TreeError::Root),
            slot => Ok(slot),
        }
    }
}

/// Reading the tree.
impl Scene {
    /// Whether `id` names a node of this scene, with or without a parent.
    pub fn contains(&self, id: NodeId) -> bool {
        self.tree.slot(id).is_ok()
    }

    /// A node's properties.
    pub fn node(&self, id: NodeId) -> Result<&Node> {
        Ok(self.tree.node(self.tree.slot(id)?))
    }

    /// The node's parent, if it has one.
    pub fn parent(&self, id: NodeId) -> Result<Option<NodeId>> {
        Ok(self.tree.parent(self.tree.slot(id)?).map(|parent| self.tree.id(parent)))
    }

    /// The children, in order of arrival.
    pub fn children(&self, parent: NodeId) -> Result<impl Iterator<Item = NodeId>> {
        Ok(self.tree.children(self.tree.slot(parent)?).map(|child| self.tree.id(child)))
    }

    /// The number of children.
    pub fn child_count(&self, parent: NodeId) -> Result<usize> {
        Ok(self.children(parent)?.count())
    }

    /// The first child with this tag.
    pub fn child_by_tag(&self, parent: NodeId, tag: i64) -> Result<Option<NodeId>> {
        Ok(self.children(parent)?.find(|child| self.tree.node(child.slot).tag() == Some(tag)))
    }

    /// The first child with this name.
    pub fn child_by_name(&self, parent: NodeId, name: &str) -> Result<Option<NodeId>> {
        Ok(self.children(parent)?.find(|child| self.tree.node(child.slot).name() == name))
    }

    /// The node's user data, if it has some of this type.
    pub fn user_data<T: Any>(&self, id: NodeId) -> Result<Option<&T>> {
        Ok(self.user_data.get(&self.tree.slot(id)?).and_then(|value| value.downcast_ref()))
    }

    /// One line about a node, such as `layer "hills", tag 7, image 960×200, ratio (0.5, 0), 2 children`.
    pub fn describe(&self, id: NodeId) -> Result<String> {
        let node = self.node(id)?;
        let kind = match (node.layer(), node.parallax()) {
            _ if id.slot == ROOT => "root",
            (Some(_), Some(_)) => "parallax layer",
            (Some(_), None) => "layer",
            (None, Some(_)) => "parallax",
            (None, None) => "node",
        };
        let mut parts = match node.name() {
            "" => vec![kind.to_owned()],
            name => vec![format!("{kind} {name:?}")],
        };
        if let Some(tag) = node.tag() {
            parts.push(format!("tag {tag}"));
        }
        let size = format!("{}×{}", node.size().x as f32, node.size().y as f32);
        match node.content() {
            Content::None => {}
            Content::Image(_) => parts.push(format!("image {size}")),
            Content::Fill(color) => parts.push(format!("fill {color} {size}")),
            Content::Gradient(_) => parts.push(format!("gradient {size}")),
            Content::Tiles(_) => parts.push(format!("tiles {size}")),
            Content::Text(text) => parts.push(format!("text {:?}", text.string())),
        }
        if node.shader().is_some() {
            parts.push("shader".to_owned());
        }
        if let Some(layer) = node.layer() {
            parts.push(format!("ratio ({}, {})", layer.ratio.x, layer.ratio.y));
        }
        if !node.visible() {
            parts.push("hidden".to_owned());
        }
        match self.child_count(id)? {
            0 => {}
            1 => parts.push("1 child".to_owned()),
            children => parts.push(format!("{children} children")),
        }
        Ok(parts.join(", "))
    }
}

/// Whether `child` may stand under `parent`.
fn check_pair(parent: &Node, child: &Node) -> Result<()> {
    match (parent.parallax(), child.layer()) {
        (Some(_), None) => Err(TreeError::PlainChildOfParallax),
        (None, Some(_)) => Err(TreeError::LayerOutsideParallax),
        (Some(_), Some(_)) if *child.placement() != Placement::Position => Err(TreeError::PlacedLayer),
        _ => Ok(()),
    }
}
