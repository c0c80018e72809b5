//! The arena that holds the nodes, and the links between them.

use std::sync::atomic::{AtomicU32, Ordering};

use super::{Node, TreeError, lifecycle::Phase};

/// Names a node of one scene. It goes stale when the node is cleaned up, and is never valid in another scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    pub(crate) slot: Slot,
    generation: u32,
}

/// A node's place in the arena.
pub(crate) type Slot = u32;
pub(crate) const ROOT: Slot = 0;
const NONE: Slot = Slot::MAX;
const FREE: u32 = 0;

/// Siblings are linked in order of arrival.
#[derive(Clone, Debug)]
pub(super) struct Links {
    generation: u32,
    parent: Slot,
    first_child: Slot,
    next: Slot,
    /// For a first child, the last one.
    previous: Slot,
    /// A second list of the children, by `z`. `NONE` until it is next needed after one came, went or was reordered.
    first_drawn: Slot,
    next_drawn: Slot,
    pub phase: Phase,
    /// Whether the node waits in `Scene::touched`.
    pub touched: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    links: Vec<Links>,
    free: Vec<Slot>,
}

impl Tree {
    /// Takes over `nodes` as they are, without links. The first is the root.
    pub fn new(nodes: Vec<Node>) -> Self {
        Self { links: vec![Links::unlinked(); nodes.len()], nodes, free: Vec::new() }
    }

    /// One more than the highest slot in use.
    pub fn slots(&self) -> usize {
        self.nodes.len()
    }

    pub fn insert(&mut self, node: Node) -> Slot {
        let Some(slot) = self.free.pop() else {
            self.nodes.push(node);
            self.links.push(Links::unlinked());
            return self.nodes.len() as Slot - 1;
        };
        *self.node_mut(slot) = node;
        *self.links_mut(slot) = Links::unlinked();
        slot
    }

    pub fn release(&mut self, slot: Slot) {
        *self.node_mut(slot) = Node::new();
        *self.links_mut(slot) = Links { generation: FREE, ..Links::unlinked() };
        self.free.push(slot);
    }

    pub fn slot(&self, id: NodeId) -> Result<Slot, TreeError> {
        match self.links.get(id.slot as usize) {
            Some(links) if links.generation == id.generation => Ok(id.slot),
            _ => Err(TreeError::StaleId),
        }
    }

    pub fn id(&self, slot: Slot) -> NodeId {
        NodeId { slot, generation: self.links(slot).generation }
    }

    /// The id that `slot` had when the tree was made, if it still has it. All of those are of the root's generation.
    pub fn first_id(&self, slot: Slot) -> Option<NodeId> {
        let id = NodeId { slot, generation: self.links(ROOT).generation };
        self.slot(id).is_ok().then_some(id)
    }

    pub fn node(&self, slot: Slot) -> &Node {
        &self.nodes[slot as usize]
    }

    pub fn node_mut(&mut self, slot: Slot) -> &mut Node {
        &mut self.nodes[slot as usize]
    }

    pub fn links(&self, slot: Slot) -> &Links {
        &self.links[slot as usize]
    }

    pub fn links_mut(&mut self, slot: Slot) -> &mut Links {
        &mut self.links[slot as usize]
    }

    pub fn parent(&self, slot: Slot) -> Option<Slot> {
        linked(self.links(slot).parent)
    }

    /// The node, then its parent, and so on.
    pub fn lineage(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(Some(slot), |&slot| self.parent(slot))
    }

    pub fn children(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        std::iter::successors(linked(self.links(slot).first_child), |&child| linked(self.links(child).next))
    }

    /// `top` and its subtree, parents first, each with its depth below `top`.
    pub fn walk(&self, top: Slot) -> impl Iterator<Item = (Slot, usize)> {
        self.walk_to(top, usize::MAX)
    }

    /// As [`Self::walk`], no further down than `max_depth`.
    pub fn walk_to(&self, top: Slot, max_depth: usize) -> impl Iterator<Item = (Slot, usize)> {
        std::iter::successors(Some((top, 0)), move |&(mut slot, mut depth)| {
            if depth < max_depth
                && let Some(child) = linked(self.links(slot).first_child)
            {
                return Some((child, depth + 1));
            }
            while slot != top {
                if let Some(next) = linked(self.links(slot).next) {
                    return Some((next, depth));
                }
                slot = self.links(slot).parent;
                depth -= 1;
            }
            None
        })
    }

    /// Makes `child`, which has no parent, the last child of `parent`.
    pub fn link(&mut self, parent: Slot, child: Slot) {
        self.invalidate_z_order(parent);
        let previous = match linked(self.links(parent).first_child) {
            Some(first) => {
                let last = std::mem::replace(&mut self.links_mut(first).previous, child);
                self.links_mut(last).next = child;
                last
            }
            None => {
                self.links_mut(parent).first_child = child;
                child
            }
        };
        let links = self.links_mut(child);
        links.parent = parent;
        links.previous = previous;
        links.next = NONE;
    }

    /// Discards the children's order by `z`, so that it is sorted again when next needed.
    pub fn invalidate_z_order(&mut self, parent: Slot) {
        self.links_mut(parent).first_drawn = NONE;
    }

    /// Takes `child` from `parent`.
    pub fn unlink(&mut self, parent: Slot, child: Slot) {
        self.invalidate_z_order(parent);
        let Links { next, previous, .. } = *self.links(child);
        let first = self.links(parent).first_child;
        self.links_mut(linked(next).unwrap_or(first)).previous = previous;
        if child == first {
            self.links_mut(parent).first_child = next;
        } else {
            self.links_mut(previous).next = next;
        }
        let links = self.links_mut(child);
        links.parent = NONE;
        links.previous = NONE;
        links.next = NONE;
    }

    /// Every node under the root, in the order of drawing: by global z, then by the in-order walk.
    pub fn draw_order(&mut self) -> Vec<Slot> {
        /// A node on the way from the root to the present one.
        struct Visit {
            /// `None` once the node itself has been listed.
            unlisted: Option<Slot>,
            next_child: Slot,
        }

        // Most nodes have a global z of 0, and need no sorting.
        let mut order = Vec::with_capacity(self.slots());
        let mut with_global_z = Vec::new();
        let mut scratch = Vec::new();
        let mut stack = vec![Visit { unlisted: Some(ROOT), next_child: self.sorted_children(ROOT, &mut scratch) }];
        while let Some(visit) = stack.last_mut() {
            let child = linked(visit.next_child);
            // A node comes after its children of negative `z`, and before the others.
            if let Some(slot) = visit.unlisted
                && child.is_none_or(|child| self.node(child).z() >= 0)
            {
                visit.unlisted = None;
                match self.node(slot).global_z() {
                    0.0 => order.push(slot),
                    global_z => with_global_z.push((global_z, slot)),
                }
            }
            if let Some(child) = child {
                visit.next_child = self.links(child).next_drawn;
                stack.push(Visit { unlisted: Some(child), next_child: self.sorted_children(child, &mut scratch) });
            } else {
                stack.pop();
            }
        }
        with_global_z.sort_by(|a, b| a.0.total_cmp(&b.0));
        let negative = with_global_z.partition_point(|&(global_z, _)| global_z < 0.0);
        let (below, above) = with_global_z.split_at(negative);
        order.splice(..0, below.iter().map(|&(_, slot)| slot));
        order.extend(above.iter().map(|&(_, slot)| slot));
        order
    }

    /// The first child by `z`, from which `next_drawn` leads to the others.
    fn sorted_children(&mut self, parent: Slot, scratch: &mut Vec<(i32, Slot)>) -> Slot {
        if self.links(parent).first_drawn == NONE {
            scratch.clear();
            scratch.extend(self.children(parent).map(|child| (self.node(child).z(), child)));
            scratch.sort_by_key(|&(z, _)| z);
            let mut next = NONE;
            for &(_, child) in scratch.iter().rev() {
                self.links_mut(child).next_drawn = next;
                next = child;
            }
            self.links_mut(parent).first_drawn = next;
        }
        self.links(parent).first_drawn
    }
}

impl Links {
    fn unlinked() -> Self {
        // One counter for all scenes, so that an id from before a reload is stale after it.
        static GENERATION: AtomicU32 = AtomicU32::new(FREE + 1);
        let generation = GENERATION.fetch_add(1, Ordering::Relaxed).max(FREE + 1);
        Self {
            generation,
            parent: NONE,
            first_child: NONE,
            next: NONE,
            previous: NONE,
            first_drawn: NONE,
            next_drawn: NONE,
            phase: Phase::Out,
            touched: false,
        }
    }
}

/// A link as an option.
fn linked(slot: Slot) -> Option<Slot> {
    (slot != NONE).then_some(slot)
}
