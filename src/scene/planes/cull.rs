//! Finding the items, and the copies of them, that a view sees.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec2, DVec3};

use super::{
    Lines, Planes, Slot,
    geometry::{Bounds, Frustum, Quad, projection},
    lattice::Lattice,
};
use crate::{
    art::Edge,
    scene::{Content, Scene},
};

/// A layer that would need more copies than this is drawn as one quad that wraps, where it can be.
const FEW_COPIES: usize = 64;

/// One copy of an item that a view sees.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VisibleItem {
    pub rank: u32,
    pub slot: Slot,
    /// Which copy of a repeating plane.
    pub(super) cell: DVec2,
    /// The axes on which this stands for all the copies at once.
    pub endless: [bool; 2],
    pub lines: Lines,
}

/// Bounds the work that the copies of tiny repeats may cause in one frame. It holds `None` once it is overdrawn.
pub(crate) struct Budget(Option<usize>);

impl Budget {
    /// The most copies of repeating nodes in one frame.
    pub const COPIES: usize = 1_000_000;
    /// The most tiles in one frame.
    pub const TILES: usize = 2_000_000;

    pub fn new(copies: usize) -> Self {
        Self(Some(copies))
    }

    /// Tells whether the budget had that many left.
    pub(super) fn spend(&mut self, quads: usize) -> bool {
        self.0 = self.0.and_then(|left| left.checked_sub(quads));
        self.0.is_some()
    }

    pub fn is_overdrawn(&self) -> bool {
        self.0.is_none()
    }
}

/// Finds what shows of a scene with its present window, view and clock.
pub(crate) struct Culler<'a> {
    pub scene: &'a Scene,
    /// For each plane that shows, from the root's space at rest to screen space.
    pub to_screen: Vec<Option<DAffine3>>,
    /// The lattices that change with the camera and the clock, by the numbers of their planes.
    pub moving_lattices: BTreeMap<u32, Lattice>,
    /// How far the top of each layer with a `ratio_top` has slid from its bottom, by the number of its plane.
    pub(super) slides: BTreeMap<u32, DVec3>,
    /// For each plane, the number of the range of depths that it is drawn in.
    pub depth_ranges: Vec<u32>,
}

impl<'a> Culler<'a> {
    /// With all planes in one range of depths. `scene` must be up to date.
    pub fn new(scene: &'a Scene) -> Self {
        Self::with_depth_ranges(scene, &[])
    }

    /// Each of `boundaries` is the first depth of a range. `scene` must be up to date.
    pub fn with_depth_ranges(scene: &'a Scene, boundaries: &[f64]) -> Self {
        let projection = projection(scene);
        let planes = &scene.planes.planes;
        let mut to_screen = vec![None; planes.len()];
        let mut moving_lattices = BTreeMap::new();
        let mut slides = BTreeMap::new();
        let mut depth_ranges = vec![0; planes.len()];
        for (number, plane) in planes.iter().enumerate() {
            let Some(plane) = plane else { continue };
            let displacement = scene.plane_transform(&plane.motion);
            to_screen[number] = displacement.map(|displacement| projection * displacement).filter(DAffine3::is_finite);

            if let Some(lattice) = plane.lattice.at_present(&plane.motion, scene) {
                moving_lattices.insert(number as u32, lattice);
            }
            if let Some(slide) = scene.slide_of_top(plane.owner) {
                slides.insert(number as u32, slide);
            }
            let depth = plane.motion.depth();
            depth_ranges[number] = boundaries.iter().filter(|&&boundary| boundary <= depth).count() as u32;
        }
        Self { scene, to_screen, moving_lattices, slides, depth_ranges }
    }

    /// The indexed items that `frustum` sees, in draw order.
    pub fn still(&self, frustum: &Frustum, budget: &mut Budget) -> Vec<VisibleItem> {
        let planes = self.planes();
        let mut seen = Vec::new();
        for (number, plane) in planes.planes.iter().enumerate() {
            let Some(plane) = plane else { continue };
            let Some(to_screen) = &self.to_screen[number] else { continue };
            let Some(bounds) = plane.index.bounds() else { continue };
            let mut search = |frustum: &Frustum, cell, may_take: &mut dyn FnMut(Slot) -> bool| {
                plane.index.search(frustum, &mut |slot| {
                    let item = planes.item(slot);
                    if item.is_indexed_in(number) && frustum.sees(&item.quad) && may_take(slot) {
                        seen.push(self.copy(slot, cell));
                    }
                });
            };
            let frustum = frustum.pulled_back(to_screen);
            let lattice = self.lattice(number as u32);
            if lattice.repeats() {
                lattice.cells(bounds, &frustum).visit(budget, |cell, budget| {
                    search(&frustum.pulled_back(&lattice.place(cell)), cell, &mut |slot| budget.spend(self.cost(slot)));
                });
            } else {
                search(&frustum, DVec2::ZERO, &mut |_| true);
            }
        }
        seen.sort_by_key(|seen| seen.rank);
        seen
    }

    /// Adds the loose items that `frustum` sees, in draw order.
    pub fn loose(&self, frustum: &Frustum, budget: &mut Budget, seen: &mut Vec<VisibleItem>) {
        let planes = self.planes();
        // Neighbours in the draw order mostly share a plane.
        for slots in planes.loose.chunk_by(|&a, &b| planes.item(a).plane == planes.item(b).plane) {
            let plane = planes.item(slots[0]).plane;
            let Some(to_screen) = &self.to_screen[plane as usize] else { continue };
            let slide = self.slides.get(&plane);
            let frustum = frustum.pulled_back(to_screen);
            if !self.lattice(plane).repeats() && slide.is_none() {
                let is_seen = |&&slot: &&Slot| frustum.sees(&planes.item(slot).quad);
                seen.extend(slots.iter().filter(is_seen).map(|&slot| self.copy(slot, DVec2::ZERO)));
                continue;
            }
            for &slot in slots {
                if let Some(&slide) = slide.filter(|_| slot == planes.plane(plane).owner) {
                    self.lines(slot, slide, &frustum, budget, seen);
                } else {
                    let bounds = planes.item(slot).quad.bounds();
                    self.copies(self.copy(slot, DVec2::ZERO), &bounds, &frustum, budget, seen);
                }
            }
        }
    }

    /// Adds the copies of `first`, which lies within `bounds`, that `frustum` may see.
    pub(super) fn copies(
        &self,
        first: VisibleItem,
        bounds: &Bounds,
        frustum: &Frustum,
        budget: &mut Budget,
        seen: &mut Vec<VisibleItem>,
    ) {
        let lattice = self.lattice(self.planes().item(first.slot).plane);
        let cells = lattice.cells(bounds, frustum);
        // Line scroll starts anew in each copy on Y.
        let can_wrap = self.can_be_endless(first.slot) && (first.lines == Lines::Rigid || !lattice.axes()[1]);
        if can_wrap && cells.are_more_than(FEW_COPIES) {
            seen.push(VisibleItem { endless: lattice.axes(), ..first });
            return;
        }
        cells.visit(budget, |cell, budget| {
            // The cell itself has been paid for with one quad.
            if budget.spend(self.cost(first.slot) - 1) {
                seen.push(VisibleItem { cell, ..first });
            }
        });
    }

    /// All that the item may paint, in screen space and from its top left.
    #[inline]
    pub fn quad(&self, seen: &VisibleItem) -> Quad {
        let item = self.planes().item(seen.slot);
        let quad = match seen.cell {
            DVec2::ZERO => item.quad,
            cell => item.quad.transformed(&self.lattice(item.plane).place(cell)),
        };
        let quad = if seen.lines == Lines::Rigid { quad } else { seen.lines.slid(quad, self.slides[&item.plane]) };
        quad.transformed(self.to_screen[item.plane as usize].as_ref().expect("only planes that show are searched"))
    }

    /// What filtering reads beyond the edges of a node's image.
    #[inline]
    pub fn edges(&self, slot: Slot) -> [Edge; 2] {
        let plane = self.planes().plane_of(slot);
        if plane.owner == slot { plane.lattice.edges(&self.planes().item(slot).quad) } else { [Edge::Clamp; 2] }
    }

    /// Whether one quad that wraps can stand for all the copies of the node.
    fn can_be_endless(&self, slot: Slot) -> bool {
        let node = self.scene.node_at(slot);
        let lattice = &self.planes().plane_of(slot).lattice;
        let axes = lattice.axes();
        let is_uniform = match node.content() {
            Content::Image(_) | Content::Fill(_) => true,
            Content::Gradient(_) => !axes[1],
            Content::None | Content::Text(_) | Content::Tiles(_) => false,
        };
        is_uniform
            && !lattice.has_end()
            && node.shader().is_none()
            && self.edges(slot).map(|edge| edge != Edge::Clamp) == axes
    }

    /// The quads of one copy.
    fn cost(&self, slot: Slot) -> usize {
        if let Content::Text(text) = self.scene.node_at(slot).content() { text.glyph_count().max(1) } else { 1 }
    }

    fn lattice(&self, plane: u32) -> &Lattice {
        self.moving_lattices.get(&plane).unwrap_or_else(|| &self.planes().plane(plane).lattice)
    }

    pub(super) fn copy(&self, slot: Slot, cell: DVec2) -> VisibleItem {
        VisibleItem { rank: self.planes().ranks[slot as usize], slot, cell, endless: [false; 2], lines: Lines::Rigid }
    }

    fn planes(&self) -> &'a Planes {
        &self.scene.planes
    }
}
