//! The tree compiled for drawing.
//!
//! All that sits in one layer moves by one vector, and such a group is a *plane*. Each node's quad
//! is worked out once, at rest, and kept until the node or an ancestor changes. Scrolling is then
//! no change to the scene, and a frame costs what is visible plus what changed.

mod cull;
mod depth;
mod index;
mod item;
mod lattice;
mod lens;
mod overflow;
mod picking;
mod survey;

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DMat2, DVec2};
use rayon::prelude::*;

pub(crate) use cull::{Budget, Seen, Sight};
pub(crate) use lens::{Frustum, Quad};

pub(crate) use lattice::Lattice;
pub(crate) use picking::Dab;
pub(crate) use survey::{Stamp, Surveyed};

use self::{
    index::Index,
    item::{Activity, Home, Item},
};
use super::{
    PARALLEL_SHARE, ROOT, Scene, Slot,
    pose::{Motion, Pose},
    tree::Tree,
};

/// The indexes are built again when this many loose items have come to rest, or a sixteenth of all.
const RESTING_LIMIT: usize = 2048;

#[derive(Default)]
pub(crate) struct Planes {
    /// By slot.
    items: Vec<Item>,
    /// Each slot's place in the draw order. Empty when the order has to be worked out again.
    ranks: Vec<u32>,
    planes: Vec<Option<Plane>>,
    free_planes: Vec<u32>,
    /// The items that are in no index, because they change. In draw order.
    loose: Vec<Slot>,
    indexed: usize,
    /// Changes whenever what the indexes hold does, and is never the same for two scenes.
    revision: u64,
    /// Whether an item has changed since the loose ones were last reviewed.
    stirred: bool,
}

struct Plane {
    owner: Slot,
    motion: Motion,
    lattice: Lattice,
    /// Whether the plane's place depends on the window's size by way of a reference point.
    measured_from_view: bool,
    index: Index,
}

impl Planes {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn item(&self, slot: Slot) -> &Item {
        &self.items[slot as usize]
    }

    /// Whether neither the camera nor an action moves the node.
    pub fn stands_still(&self, slot: Slot) -> bool {
        self.plane_of(slot).motion.is_hud() && self.item(slot).activity != Activity::Animated
    }

    pub fn has_index(&self, plane: usize) -> bool {
        self.planes[plane].as_ref().is_some_and(|plane| !plane.index.is_empty())
    }

    pub(super) fn invalidate(&mut self) {
        self.revision = unique_number();
    }

    pub(super) fn note_order(&mut self) {
        self.ranks.clear();
    }

    /// Works out the draw order again, if it may have changed.
    pub(super) fn rank(&mut self, tree: &mut Tree) {
        if self.ranks.is_empty() {
            self.ranks.resize(tree.slots(), 0);
            for (rank, slot) in (0..).zip(tree.draw_order()) {
                self.ranks[slot as usize] = rank;
            }
            self.invalidate();
            self.stirred = true;
        }
    }

    /// Drops what is kept of nodes that leave the tree.
    pub(super) fn forget(&mut self, slots: impl Iterator<Item = Slot>) {
        for slot in slots {
            if (slot as usize) < self.items.len() {
                self.close_plane(slot);
                self.put(slot, Item::NONE);
            }
        }
    }

    pub(super) fn measured_from_view(&self) -> Vec<Slot> {
        self.planes.iter().flatten().filter(|plane| plane.measured_from_view).map(|plane| plane.owner).collect()
    }

    /// How the first parallax node, and so a layer of ratio 1 in it, moves for a step of the camera.
    pub fn by_camera(&self) -> Option<DMat2> {
        self.planes.iter().flatten().find(|plane| !plane.motion.is_hud()).map(|plane| plane.motion.by_camera())
    }

    pub(super) fn follows_clock(&self, tree: &Tree) -> bool {
        self.planes.iter().flatten().any(|plane| plane.motion.follows_clock())
            || self
                .loose
                .iter()
                .map(|&slot| tree.node(slot))
                .any(|node| node.has_animated_tiles() || node.shader().is_some_and(|shader| shader.reads_time()))
    }

    /// Recomputes the subtrees that `scene` has touched.
    pub(super) fn catch_up(&mut self, scene: &Scene) {
        let tree = &scene.tree;
        self.items.resize(tree.slots(), Item::NONE);
        let mut poses = Vec::new();
        // Siblings tend to change together, and share the way down to their parent.
        for siblings in scene.touched.chunk_by(|&a, &b| tree.parent(a) == tree.parent(b)) {
            let parent = tree.parent(siblings[0]);
            let Some(inherited) = Self::clean_pose(scene, parent) else { continue };
            // Plain leaves depend on nothing else that changes here, so many of them can be worked out at once.
            let leaf = |&slot: &Slot| {
                let (node, plane) = (tree.node(slot), self.item(parent?).plane);
                let is_plain = self.item(slot).plane == plane && node.layer().is_none() && node.parallax().is_none();
                (is_plain && tree.children(slot).next().is_none())
                    .then(|| Item::new(node, &scene.pose(slot, &inherited), plane))
            };
            let leaves: Vec<_> = siblings.par_iter().with_min_len(PARALLEL_SHARE).map(leaf).collect();
            for (&top, leaf) in siblings.iter().zip(leaves) {
                match leaf {
                    Some(item) => self.put(top, item),
                    None if parent.is_none() && top != ROOT => {}
                    None => {
                        for (slot, depth) in tree.walk(top) {
                            poses.truncate(depth);
                            poses.push(self.refresh(scene, slot, poses.last().unwrap_or(&inherited)));
                        }
                    }
                }
            }
        }
        if std::mem::take(&mut self.stirred) {
            self.review_loose();
        }
    }

    /// `None` if the node is out of the tree, or will be reached from one that was touched.
    fn clean_pose(scene: &Scene, slot: Option<Slot>) -> Option<Pose> {
        let Some(slot) = slot else { return Some(Pose::NONE) };
        let is_clean = scene.tree.lineage(slot).all(|slot| !scene.tree.links(slot).touched);
        (is_clean && scene.tree.lineage(slot).last() == Some(ROOT))
            .then(|| scene.descent(slot).fold(Pose::NONE, |parent, slot| scene.pose(slot, &parent)))
    }

    fn refresh(&mut self, scene: &Scene, slot: Slot, parent: &Pose) -> Pose {
        let pose = scene.pose(slot, parent);
        let item = Item::new(scene.tree.node(slot), &pose, self.assign_plane(scene, slot, parent, &pose));
        // What the node draws is no part of its item, and may have changed if it was touched itself.
        if scene.tree.links(slot).touched || !item.looks_like(self.item(slot)) {
            self.put(slot, item);
        }
        pose
    }

    /// The plane of a node: its parent's, or one of its own, which this brings up to date.
    fn assign_plane(&mut self, scene: &Scene, slot: Slot, parent: &Pose, pose: &Pose) -> u32 {
        let node = scene.tree.node(slot);
        let (motion, lattice, measured_from_view) = match scene.tree.parent(slot) {
            None => (Motion::STILL, Lattice::NONE, false),
            Some(above) => {
                let outer = self.plane_of(above);
                let Some(motion) = outer.motion.of_child(node, parent) else {
                    self.close_plane(slot);
                    return self.item(above).plane;
                };
                let reference = scene.tree.node(above).parallax().unwrap_or_default().reference;
                (motion, outer.lattice.of_child(node, parent, pose, &motion), reference != DVec2::ZERO)
            }
        };
        let number = self.own_plane(slot).or_else(|| self.free_planes.pop()).unwrap_or_else(|| {
            self.planes.push(None);
            self.planes.len() as u32 - 1
        });
        let old = self.planes[number as usize].take();
        if old.as_ref().is_none_or(|old| old.lattice != lattice && !old.index.is_empty()) {
            self.invalidate();
        }
        let index = old.map(|old| old.index).unwrap_or_default();
        self.planes[number as usize] = Some(Plane { owner: slot, motion, lattice, measured_from_view, index });
        number
    }

    fn own_plane(&self, slot: Slot) -> Option<u32> {
        let number = self.item(slot).plane;
        self.planes.get(number as usize)?.as_ref().filter(|plane| plane.owner == slot).map(|_| number)
    }

    fn close_plane(&mut self, owner: Slot) {
        if let Some(number) = self.own_plane(owner) {
            self.planes[number as usize] = None;
            self.free_planes.push(number);
        }
    }

    fn plane_of(&self, slot: Slot) -> &Plane {
        self.plane(self.item(slot).plane)
    }

    fn plane(&self, number: u32) -> &Plane {
        self.planes[number as usize].as_ref().expect("a node in the tree has a plane")
    }

    /// Replaces an item, which thereby leaves its index.
    fn put(&mut self, slot: Slot, mut item: Item) {
        let was = self.item(slot).home;
        if was == Home::Index {
            self.indexed -= 1;
            self.invalidate();
        }
        if was != Home::Nowhere && item.activity == Activity::Resting {
            item.activity = Activity::Moving;
        }
        if was == Home::Loose || item.activity != Activity::Hidden {
            item.home = Home::Loose;
            self.loose.extend((was != Home::Loose).then_some(slot));
        }
        // An animated item that moves on gives no cause to review the loose ones.
        self.stirred |= was != Home::Loose || item.activity != Activity::Animated;
        self.items[slot as usize] = item;
    }

    /// Drops hidden items from the loose ones, and indexes the resting ones if that is worth it.
    fn review_loose(&mut self) {
        let resting = self.loose.iter().filter(|&&slot| self.item(slot).activity == Activity::Resting).count();
        let settles = resting > RESTING_LIMIT.min(self.indexed / 16);
        let mut arrivals = vec![Vec::new(); if settles { self.planes.len() } else { 0 }];
        self.loose.retain(|&slot| {
            let item = &mut self.items[slot as usize];
            match item.activity {
                Activity::Hidden => item.home = Home::Nowhere,
                Activity::Resting if settles => arrivals[item.plane as usize].push(slot),
                Activity::Moving => (item.activity, self.stirred) = (Activity::Resting, true),
                Activity::Resting | Activity::Animated | Activity::Live => {}
            }
            item.home == Home::Loose && !(settles && arrivals[item.plane as usize].last() == Some(&slot))
        });
        self.loose.shrink_to(2 * self.loose.len());
        self.loose.sort_by_key(|&slot| self.ranks[slot as usize]);
        if settles {
            self.settle(&arrivals);
        }
    }

    /// Builds the index of each plane that has `arrivals` again.
    fn settle(&mut self, arrivals: &[Vec<Slot>]) {
        let items = &self.items;
        self.planes.par_iter_mut().zip(arrivals).enumerate().for_each(|(number, (plane, arrivals))| {
            if let Some(plane) = plane.as_mut().filter(|_| !arrivals.is_empty()) {
                let staying = plane.index.slots().filter(|&slot| items[slot as usize].is_indexed_in(number));
                plane.index = Index::new(staying.chain(arrivals.iter().copied()), |slot| items[slot as usize].quad);
            }
        });
        for &slot in arrivals.iter().flatten() {
            self.items[slot as usize].home = Home::Index;
            self.indexed += 1;
        }
        self.invalidate();
    }
}

/// Never 0, and never the same twice in a process.
pub(super) fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
