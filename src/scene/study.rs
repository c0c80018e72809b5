//! Ways to look into a scene that are no part of it, for the inspector.

use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::{NodeId, Scene, Slot, pose::Motion};

#[derive(Default)]
pub(super) struct Study {
    /// Not drawn, whatever their properties say.
    pub concealed: HashSet<Slot>,
    /// Only the planes of these depths are drawn.
    pub pane: Option<RangeInclusive<f64>>,
}

impl Scene {
    /// Keeps these subtrees, and no others, from being drawn.
    pub(crate) fn conceal(&mut self, nodes: Vec<NodeId>) {
        let concealed: HashSet<_> = nodes.into_iter().filter_map(|node| self.tree.slot(node).ok()).collect();
        for slot in concealed.symmetric_difference(&std::mem::take(&mut self.study.concealed)) {
            self.touch(*slot);
        }
        self.study.concealed = concealed;
    }

    /// Draws only the planes whose X ratio lies in `depths`. The HUD's is infinite.
    pub(crate) fn show_pane(&mut self, depths: Option<RangeInclusive<f64>>) {
        self.study.pane = depths;
    }

    /// The X ratios of the planes that have something to draw, in rising order.
    pub(crate) fn depths(&mut self) -> Vec<f64> {
        self.update();
        let mut depths: Vec<_> = self.planes.motions_in_use().map(Motion::depth).collect();
        depths.sort_by(f64::total_cmp);
        depths.dedup();
        depths
    }

    /// How much zoom and dolly magnify a node. Valid after an update.
    pub(crate) fn magnification(&self, node: NodeId) -> f64 {
        self.displace(self.planes.motion_of(node.slot)).map_or(1.0, |transform| transform.matrix3.x_axis.x)
    }
}
