//! Whether a view holds more than a frame may draw.

use std::ops::ControlFlow;

use foldhash::HashMap;

use super::{Budget, Culler, Frustum, Slot, VisibleItem};
use crate::scene::{Content, Scene};

impl Scene {
    /// The node that is most to blame, if the present view has too many copies or tiles to be drawn.
    pub(crate) fn overflowing_node(&mut self) -> Option<Slot> {
        self.update();
        let culler = Culler::new(self);
        let frustum = Frustum::new(self.viewport().content_area(), 0.0);
        let mut still_budget = Budget::new(Budget::COPIES);
        let mut loose_budget = Budget::new(Budget::COPIES);
        let mut seen = culler.still(&frustum, &mut still_budget);
        culler.loose(&frustum, &mut loose_budget, &mut seen);
        if still_budget.is_overdrawn() || loose_budget.is_overdrawn() {
            return self.layer_with_most_copies(&seen);
        }

        let mut tile_budget = Budget::new(Budget::TILES);
        for seen in &seen {
            let Content::Tiles(tiles) = self.node_at(seen.slot).content() else { continue };
            let Some(visible) = frustum.visible_range(&culler.quad(seen), [false; 2]) else { continue };
            let flow = tiles.try_for_each(tiles.bounds().part(visible), self.time(), |_, _| {
                if tile_budget.spend(1) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            if flow.is_break() {
                return Some(seen.slot);
            }
        }
        None
    }

    fn layer_with_most_copies(&self, seen: &[VisibleItem]) -> Option<Slot> {
        let mut copies: HashMap<Slot, usize> = HashMap::default();
        for seen in seen {
            let plane = self.planes.plane_of(seen.slot);
            if plane.lattice.repeats() {
                *copies.entry(plane.owner).or_default() += 1;
            }
        }
        copies.into_iter().max_by_key(|&(owner, count)| (count, owner)).map(|(owner, _)| owner)
    }
}
