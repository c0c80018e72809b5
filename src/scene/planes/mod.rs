//! The tree compiled for drawing.
//!
//! All that sits in one layer moves by one vector, and such a group is a *plane*. Each node's quad
//! is worked out once, at rest, and kept until the node or an ancestor changes. Scrolling is then
//! no change to the scene, and a frame costs what is visible plus what changed.

mod cull;
mod index;
mod lattice;
mod lens;

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DAffine2, DMat2, DVec2, Vec3};
use rayon::prelude::*;

pub(crate) use cull::{Budget, Seen, Sight};
pub(crate) use lens::{Frustum, Quad};

use self::{index::Index, lattice::Lattice};
use super::{
    Content, ROOT, Scene, Slot,
    pose::{Motion, Pose},
    tree::Tree,
};
use crate::{Color, color::premultiply};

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

/// What is kept of each node for drawing it.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// From fractions of the node's size, from its top left, to the root's space at rest.
    flat: DAffine2,
    /// The z of the same: at the origin, and along each axis.
    depth: Vec3,
    /// The displayed colour, premultiplied.
    pub tint: Color,
    pub plane: u32,
    pub frame: u16,
    home: Home,
    activity: Activity,
}

/// Where culling finds an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Home {
    Nowhere,
    Index,
    Loose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Activity {
    /// Not drawn.
    Hidden,
    /// Changed once, so it may go into an index.
    Resting,
    /// Changed again in this update.
    Moving,
    /// It or an ancestor has actions, so it stays loose.
    Animated,
    /// Its quads are worked out for each frame, so it stays loose.
    Live,
}

impl Item {
    const NONE: Self = Self {
        flat: DAffine2::ZERO,
        depth: Vec3::ZERO,
        tint: Color::WHITE,
        plane: u32::MAX,
        frame: 0,
        home: Home::Nowhere,
        activity: Activity::Hidden,
    };

    fn quad(&self) -> Quad {
        let (DAffine2 { matrix2, translation }, depth) = (self.flat, self.depth.as_dvec3());
        Quad {
            origin: translation.extend(depth.x),
            u: matrix2.x_axis.extend(depth.y),
            v: matrix2.y_axis.extend(depth.z),
        }
    }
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
            || self.loose.iter().any(|&slot| tree.node(slot).shader().is_some_and(|shader| shader.reads_time()))
    }

    /// Recomputes the subtrees that `scene` has touched.
    pub(super) fn catch_up(&mut self, scene: &Scene) {
        let tree = &scene.tree;
        self.items.resize(tree.slots(), Item::NONE);
        // Siblings tend to change together, so the way down to their parent is kept. It is `None`
        // if the parent is out of the tree, or will be reached from a touched ancestor.
        let mut way_down: Option<(Option<Slot>, Option<Pose>)> = None;
        let mut poses = Vec::new();
        for &top in scene.touched.iter().filter(|&&slot| tree.links(slot).touched) {
            let parent = tree.parent(top);
            if way_down.as_ref().is_none_or(|(known, _)| *known != parent) {
                way_down = Some((parent, Self::clean_pose(scene, parent)));
            }
            let Some((_, Some(inherited))) = way_down.as_ref().filter(|_| parent.is_some() || top == ROOT) else {
                continue;
            };
            for (slot, depth) in tree.walk(top) {
                poses.truncate(depth);
                let pose = self.refresh(scene, slot, poses.last().unwrap_or(inherited));
                poses.push(pose);
            }
        }
        if std::mem::take(&mut self.stirred) {
            self.review_loose();
        }
    }

    fn clean_pose(scene: &Scene, slot: Option<Slot>) -> Option<Pose> {
        let Some(slot) = slot else { return Some(Pose::NONE) };
        let is_clean = scene.tree.lineage(slot).all(|slot| !scene.tree.links(slot).touched);
        (is_clean && scene.tree.lineage(slot).last() == Some(ROOT))
            .then(|| scene.descent(slot).fold(Pose::NONE, |parent, slot| scene.pose(slot, &parent)))
    }

    fn refresh(&mut self, scene: &Scene, slot: Slot, parent: &Pose) -> Pose {
        let (node, pose) = (scene.tree.node(slot), scene.pose(slot, parent));
        let plane = self.assign_plane(scene, slot, parent, &pose);
        let (size, axes) = (node.size(), pose.transform.matrix3);
        let origin = pose.transform.translation + axes.y_axis * size.y;
        let (u, v) = (axes.x_axis * size.x, axes.y_axis * -size.y);
        let is_drawn = pose.visible && node.draws() && pose.color.w > 0.0 && (origin + u + v).is_finite();
        let repeats = node.layer().is_some_and(|layer| layer.repeat.axes() != [false; 2]);
        let item = Item {
            flat: DAffine2::from_cols(u.truncate(), v.truncate(), origin.truncate()),
            depth: Vec3::new(origin.z as f32, u.z as f32, v.z as f32),
            tint: Color::from_vec4(premultiply(pose.color)),
            plane,
            frame: pose.frame,
            home: Home::Nowhere,
            activity: match is_drawn && size.x != 0.0 && size.y != 0.0 {
                false => Activity::Hidden,
                true if pose.animated => Activity::Animated,
                true if repeats || node.shader().is_some() => Activity::Live,
                true if matches!(node.content(), Content::Text(_)) => Activity::Live,
                true => Activity::Resting,
            },
        };
        let old = self.item(slot);
        let looks = |item: &Item| (item.flat, item.depth, item.tint, item.plane, item.frame, item.activity);
        if scene.tree.links(slot).touched || looks(old) != looks(&item) {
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
                (motion, outer.lattice.of_child(node, parent, pose), reference != DVec2::ZERO)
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
        self.planes[self.item(slot).plane as usize].as_ref().expect("a node in the tree has a plane")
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
        self.items[slot as usize] = item;
        self.stirred = true;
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
                plane.index = Index::new(staying.chain(arrivals.iter().copied()), |slot| items[slot as usize].quad());
            }
        });
        for &slot in arrivals.iter().flatten() {
            self.items[slot as usize].home = Home::Index;
            self.indexed += 1;
        }
        self.invalidate();
    }
}

impl Item {
    /// An index keeps listing an item that has left it until it is built again.
    fn is_indexed_in(&self, plane: usize) -> bool {
        self.home == Home::Index && self.plane as usize == plane
    }
}

/// Never 0, and never the same twice in a process.
pub(super) fn unique_number() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
