//! How far away planes are. A plane's depth is its X ratio, and the HUD's is infinite.

use crate::scene::{NodeId, Scene};

impl Scene {
    /// The depths of the planes that have something to draw, in rising order.
    pub(crate) fn depths(&mut self) -> Vec<f64> {
        self.update();
        let planes = &self.planes;
        let indexed = planes.planes.iter().flatten().filter(|plane| !plane.index.is_empty());
        let loose = planes.loose.iter().map(|&slot| planes.plane_of(slot));
        let mut depths: Vec<f64> = indexed.chain(loose).map(|plane| plane.motion.depth()).collect();
        depths.sort_by(f64::total_cmp);
        depths.dedup();
        depths
    }

    /// How much zoom and dolly magnify a node at its depth. Valid after an update.
    pub(crate) fn magnification(&self, node: NodeId) -> f64 {
        let motion = &self.planes.plane_of(node.slot).motion;
        self.plane_transform(motion).map_or(1.0, |transform| transform.matrix3.x_axis.x)
    }
}
