//! How far away planes are. A plane's depth is its X ratio, and the HUD's is infinite.

use glam::DVec2;

use crate::scene::{NodeId, Scene};

impl Scene {
    /// For each plane that has something to draw, its depth and the node that starts it, by rising depth.
    pub(crate) fn depths(&mut self) -> Vec<(f64, NodeId)> {
        self.update();
        let planes = &self.planes;
        let indexed = planes.planes.iter().flatten().filter(|plane| !plane.index.is_empty());
        let loose = planes.loose.iter().map(|&slot| planes.plane_of(slot));
        let mut depths: Vec<_> =
            indexed.chain(loose).map(|plane| (plane.motion.depth(), self.tree.id(plane.owner))).collect();
        depths.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        depths.dedup();
        depths
    }

    /// `None` if the id is stale. Valid after an update.
    pub(crate) fn depth_of(&self, node: NodeId) -> Option<f64> {
        self.contains(node).then(|| self.planes.plane_of(node.slot).motion.depth())
    }

    /// Where a point of a layer of ratio 1 shows, in pixels.
    pub(crate) fn level_to_pixel(&self, point: DVec2) -> DVec2 {
        let magnify = self.view.magnify(1.0, &self.viewport).unwrap_or_default();
        self.viewport.to_pixel(magnify.transform_point3((point - self.view.camera).extend(0.0)).truncate())
    }

    /// How much zoom and dolly magnify a node at its depth. Valid after an update.
    pub(crate) fn magnification(&self, node: NodeId) -> f64 {
        let motion = &self.planes.plane_of(node.slot).motion;
        self.plane_transform(motion).map_or(1.0, |transform| transform.matrix3.x_axis.x)
    }
}
