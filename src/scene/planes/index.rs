//! A plane's spatial index: a balanced tree of boxes, each halved along its longer side.
//!
//! Levels are thousands of screens long and one high. Halving the longer side keeps a search
//! logarithmic there, where a space-filling curve over the whole extent would not.

use glam::{DVec3, Vec2};

use super::{
    Slot,
    geometry::{Bounds, Frustum, Quad},
};

/// The most slots in a box that has no children.
const LEAF: usize = 32;

#[derive(Default)]
pub(super) struct Index {
    /// Each box of the tree holds a run of these, and its children hold the two halves.
    slots: Vec<Slot>,
    /// The children of box `n` are `2n + 1` and `2n + 2`.
    boxes: Vec<Bounds>,
}

impl Index {
    pub fn new(slots: impl Iterator<Item = Slot>, quad: impl Fn(Slot) -> Quad) -> Self {
        let centre = |slot| quad(slot).point(0.5, 0.5).truncate().as_vec2();
        let mut entries: Vec<(Vec2, Slot)> = slots.map(|slot| (centre(slot), slot)).collect();
        let mut boxes = vec![Bounds::EMPTY; 2 * entries.len().div_ceil(LEAF).next_power_of_two() - 1];
        let mut low = Vec2::INFINITY;
        let mut high = Vec2::NEG_INFINITY;
        for &(centre, _) in &entries {
            low = low.min(centre);
            high = high.max(centre);
        }
        split(&mut entries, [low, high], &mut boxes, 0, &quad);
        Self { slots: entries.iter().map(|&(_, slot)| slot).collect(), boxes }
    }

    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.slots.iter().copied()
    }

    /// Around all the quads, if there are any.
    pub fn bounds(&self) -> Option<&Bounds> {
        self.boxes.first()
    }

    /// Calls `found` for every slot that `frustum` sees, and for some near them.
    pub fn search(&self, frustum: &Frustum, found: &mut impl FnMut(Slot)) {
        self.descend(0, &self.slots, frustum, found);
    }

    fn descend(&self, number: usize, slots: &[Slot], frustum: &Frustum, found: &mut impl FnMut(Slot)) {
        if !frustum.sees_box(&self.boxes[number]) {
            return;
        }
        if slots.len() <= LEAF {
            for &slot in slots {
                found(slot);
            }
            return;
        }
        let (first, second) = slots.split_at(slots.len() / 2);
        self.descend(2 * number + 1, first, frustum, found);
        self.descend(2 * number + 2, second, frustum, found);
    }
}

/// Orders `entries`, whose centres lie between `low` and `high`, and fills box `number` and those under it.
fn split(
    entries: &mut [(Vec2, Slot)],
    [low, high]: [Vec2; 2],
    boxes: &mut [Bounds],
    number: usize,
    quad: &impl Fn(Slot) -> Quad,
) {
    if entries.len() <= LEAF {
        boxes[number] = entries.iter().fold(Bounds::EMPTY, |all, &(_, slot)| all.union(&quad(slot).bounds()));
        return;
    }
    let size = high - low;
    let axis = if size.y > size.x { 1 } else { 0 };
    let half = entries.len() / 2;
    let (_, &mut (median, _), _) = entries.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    let middle = median[axis];
    let mut first_high = high;
    let mut second_low = low;
    first_high[axis] = middle;
    second_low[axis] = middle;
    let (first, second) = entries.split_at_mut(half);
    split(first, [low, first_high], boxes, 2 * number + 1, quad);
    split(second, [second_low, high], boxes, 2 * number + 2, quad);
    boxes[number] = boxes[2 * number + 1].union(&boxes[2 * number + 2]);
}

impl Bounds {
    const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };
}
