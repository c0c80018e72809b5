//! The tree compiled for drawing.
//!
//! All that sits in one layer moves by one vector, and such a group is a *plane*. Each node's quad
//! is worked out once, at rest, and kept until the node or an ancestor changes. Scrolling is then
//! no change to the scene, and a frame costs what is visible plus what changed.

mod cull;
mod depth;
mod geometry;
mod index;
mod item;
mod lattice;
mod lines;
mod overflow;
mod picking;
mod survey;

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DMat2, DVec2};
use rayon::prelude::*;

pub(crate) use cull::{Budget, Culler, VisibleItem};
pub(crate) use geometry::{Frustum, Quad};
pub(crate) use lattice::Lattice;
pub(crate) use lines::Lines;
pub(crate) use picking::PixelHit;
pub(crate) use survey::{NodeSnapshot, PlaneSnapshot};

use self::{
    index::Index,
    item::{Activity, Item, Storage},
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
    /// By number. `None` for a number that waits in `free_planes`.
    planes: Vec<Option<Plane>>,
    free_planes: Vec<u32>,
    /// The items that are in no index, because they change. In draw order.
    loose: Vec<Slot>,
    /// How many items are in an index.
    indexed: usize,
    /// Changes whenever what the indexes hold does, and is never the same for two scenes.
    revision: u64,
    /// Whether an item has changed since the loose ones were last reviewed.
    loose_changed: bool,
}

struct Plane {
    /// The node that starts it: a layer, an outermost parallax node, or the root.
    owner: Slot,
    motion: Motion,
    lattice: Lattice,
    /// Whether the window's size changes the plane, by way of a reference point or a stretch.
    depends_on_window: bool,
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
            self.loose_changed = true;
        }
    }

    /// Drops what is kept of nodes that leave the tree.
    pub(super) fn forget(&mut self, slots: impl Iterator<Item = Slot>) {
        for slot in slots {
            if (slot as usize) < self.items.len() {
                self.close_plane(slot);
                self.set_item(slot, Item::NONE);
            }
        }
    }

    pub(super) fn depends_on_window(&self) -> Vec<Slot> {
        self.planes.iter().flatten().filter(|plane| plane.depends_on_window).map(|plane| plane.owner).collect()
    }

    /// How the first parallax node, and so a layer of ratio 1 in it, moves for a step of the camera.
    pub fn by_camera(&self) -> Option<DMat2> {
        self.planes.iter().flatten().find(|plane| !plane.motion.is_hud()).map(|plane| plane.motion.by_camera())
    }

    pub(super) fn follows_clock(&self, tree: &Tree) -> bool {
        let has_autoscroll = self.planes.iter().flatten().any(|plane| plane.motion.follows_clock());
        let reads_clock = |&slot: &Slot| {
            let node = tree.node(slot);
            node.has_animated_tiles() || node.shader().is_some_and(|shader| shader.reads_time())
        };
        has_autoscroll || self.loose.iter().any(reads_clock)
    }

    /// Recomputes the subtrees that `scene` has touched.
    pub(super) fn recompute_touched(&mut self, scene: &Scene) {
        let tree = &scene.tree;
        self.items.resize(tree.slots(), Item::NONE);
        let mut poses = Vec::new();
        // Siblings tend to change together, and share the way down to their parent.
        for siblings in scene.touched.chunk_by(|&a, &b| tree.parent(a) == tree.parent(b)) {
            let parent = tree.parent(siblings[0]);
            let Some(inherited) = Self::clean_pose(scene, parent) else { continue };
            // Plain leaves depend on nothing else that changes here, so many of them can be worked out at once.
            let leaf = |&slot: &Slot| {
                let node = tree.node(slot);
                let plane = self.item(parent?).plane;
                let is_plain = self.item(slot).plane == plane && node.layer().is_none() && node.parallax().is_none();
                if !is_plain || tree.children(slot).next().is_some() {
                    return None;
                }
                Some(Item::new(node, &scene.pose(slot, &inherited), plane))
            };
            let leaves: Vec<_> = siblings.par_iter().with_min_len(PARALLEL_SHARE).map(leaf).collect();
            for (&top, leaf) in siblings.iter().zip(leaves) {
                let is_in_tree = parent.is_some() || top == ROOT;
                if let Some(item) = leaf {
                    self.set_item(top, item);
                } else if is_in_tree {
                    for (slot, depth) in tree.walk(top) {
                        poses.truncate(depth);
                        poses.push(self.refresh(scene, slot, poses.last().unwrap_or(&inherited)));
                    }
                }
            }
        }
        if std::mem::take(&mut self.loose_changed) {
            self.review_loose();
        }
    }

    /// `None` if the node is out of the tree, or will be reached from one that was touched.
    fn clean_pose(scene: &Scene, slot: Option<Slot>) -> Option<Pose> {
        let Some(slot) = slot else { return Some(Pose::NONE) };
        let is_clean = scene.tree.lineage(slot).all(|slot| !scene.tree.links(slot).touched);
        if !is_clean || scene.tree.lineage(slot).last() != Some(ROOT) {
            return None;
        }
        Some(scene.pose_from_root(slot))
    }

    /// Works out a node's item again, and returns its pose for its children.
    fn refresh(&mut self, scene: &Scene, slot: Slot, parent: &Pose) -> Pose {
        let pose = scene.pose(slot, parent);
        let plane = self.assign_plane(scene, slot, parent, &pose);
        let item = Item::new(scene.tree.node(slot), &pose, plane);
        // Haze and grades are no part of the items, so what is kept of those under the node may be out of date.
        if scene.tree.links(slot).touched && pose.has_atmosphere && !pose.animated {
            self.invalidate();
        }
        // What the node draws is no part of its item, and may have changed if it was touched itself.
        if scene.tree.links(slot).touched || !item.looks_like(self.item(slot)) {
            self.set_item(slot, item);
        }
        pose
    }

    /// The plane of a node: its parent's, or one of its own, which this brings up to date.
    fn assign_plane(&mut self, scene: &Scene, slot: Slot, parent: &Pose, pose: &Pose) -> u32 {
        let node = scene.tree.node(slot);
        let Some(above) = scene.tree.parent(slot) else {
            return self.set_plane(slot, Motion::STILL, Lattice::NONE, false);
        };
        let outer = self.plane_of(above);
        let Some(motion) = outer.motion.of_child(node, parent) else {
            self.close_plane(slot);
            return self.item(above).plane;
        };
        let lattice = outer.lattice.of_child(node, parent, pose, &motion);
        let reference = scene.tree.node(above).parallax().unwrap_or_default().reference;
        self.set_plane(slot, motion, lattice, reference != DVec2::ZERO || node.stretch() != DVec2::ZERO)
    }

    /// Makes or updates the plane that `owner` starts, and returns its number. Its index is kept.
    fn set_plane(&mut self, owner: Slot, motion: Motion, lattice: Lattice, depends_on_window: bool) -> u32 {
        let number = match self.own_plane(owner).or_else(|| self.free_planes.pop()) {
            Some(number) => number,
            None => {
                self.planes.push(None);
                self.planes.len() as u32 - 1
            }
        };
        let old = self.planes[number as usize].take();
        if old.as_ref().is_none_or(|old| old.lattice != lattice && !old.index.is_empty()) {
            self.invalidate();
        }
        let index = old.map(|old| old.index).unwrap_or_default();
        self.planes[number as usize] = Some(Plane { owner, motion, lattice, depends_on_window, index });
        number
    }

    /// The number of the plane that the node starts, if it starts one.
    fn own_plane(&self, slot: Slot) -> Option<u32> {
        let number = self.item(slot).plane;
        let plane = self.planes.get(number as usize)?.as_ref()?;
        (plane.owner == slot).then_some(number)
    }

    fn close_plane(&mut self, owner: Slot) {
        if let Some(number) = self.own_plane(owner) {
            self.planes[number as usize] = None;
            self.free_planes.push(number);
        }
    }

    pub(super) fn motion_of(&self, slot: Slot) -> &Motion {
        &self.plane_of(slot).motion
    }

    fn plane_of(&self, slot: Slot) -> &Plane {
        self.plane(self.item(slot).plane)
    }

    fn plane(&self, number: u32) -> &Plane {
        self.planes[number as usize].as_ref().expect("a node in the tree has a plane")
    }

    /// Replaces an item, which thereby leaves its index.
    fn set_item(&mut self, slot: Slot, mut item: Item) {
        let was = self.item(slot).storage;
        if was == Storage::Index {
            self.indexed -= 1;
            self.invalidate();
        }
        if was != Storage::Nowhere && item.activity == Activity::Resting {
            item.activity = Activity::Moving;
        }
        if was == Storage::Loose || item.activity != Activity::Hidden {
            item.storage = Storage::Loose;
            if was != Storage::Loose {
                self.loose.push(slot);
            }
        }
        // An animated item that moves on gives no cause to review the loose ones.
        self.loose_changed |= was != Storage::Loose || item.activity != Activity::Animated;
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
                Activity::Hidden => {
                    item.storage = Storage::Nowhere;
                    return false;
                }
                Activity::Resting if settles => {
                    arrivals[item.plane as usize].push(slot);
                    return false;
                }
                Activity::Moving => {
                    item.activity = Activity::Resting;
                    self.loose_changed = true;
                }
                Activity::Resting | Activity::Animated | Activity::Live => {}
            }
            item.storage == Storage::Loose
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
            if let Some(plane) = plane
                && !arrivals.is_empty()
            {
                let staying = plane.index.slots().filter(|&slot| items[slot as usize].is_indexed_in(number));
                plane.index = Index::new(staying.chain(arrivals.iter().copied()), |slot| items[slot as usize].quad);
            }
        });
        for &slot in arrivals.iter().flatten() {
            self.items[slot as usize].storage = Storage::Index;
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
