//! Whether a view holds more than a frame may draw.

use foldhash::HashMap;

use super::{Budget, Frustum, Sight, Slot};
use crate::scene::{Content, Scene};

impl Scene {
    /// The node that is most to blame, if the present view has too many copies or tiles to be drawn.
    pub(crate) fn overflowing_node(&mut self) -> Option<Slot> {
        self.update();
        let sight = Sight::new(self);
        let frustum = Frustum::new(self.viewport().stage(), 0.0);
        let mut budgets = [Budget::new(Budget::COPIES), Budget::new(Budget::COPIES)];
        let mut seen = sight.still(&frustum, &mut budgets[0]);
        sight.loose(&frustum, &mut budgets[1], &mut seen);
        if budgets.iter().any(Budget::is_overdrawn) {
            let mut copies: HashMap<Slot, usize> = HashMap::default();
            let repeating =
                seen.iter().map(|seen| self.planes.plane_of(seen.slot)).filter(|plane| plane.lattice.repeats());
            repeating.for_each(|plane| *copies.entry(plane.owner).or_default() += 1);
            return copies.into_iter().max_by_key(|&(owner, count)| (count, owner)).map(|(owner, _)| owner);
        }

        let mut tiles_left = Budget::TILES;
        let overflows = |seen: &&super::Seen| {
            let Content::Tiles(tiles) = self.node_at(seen.slot).content() else { return false };
            let Some(visible) = frustum.visible_range(&sight.quad(seen), [false; 2]) else { return false };
            let count = |_: &_, _| tiles_left.checked_sub(1).map(|left| tiles_left = left);
            tiles.each(tiles.reach().part(visible), self.time(), count).is_none()
        };
        seen.iter().find(overflows).map(|seen| seen.slot)
    }
}
