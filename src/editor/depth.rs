//! Changing how far away layers are, while each keeps its place in the present view.

use glam::DVec2;

use super::{Destination, Editor, gestures::Pin};
use crate::{
    document::{EditError, Property, Value},
    scene::NodeId,
};

/// Layers whose ratios are being dragged. It is one undo step.
pub(crate) struct DepthGrip(Vec<Held>);

struct Held {
    layer: NodeId,
    ratio: DVec2,
    /// Its depth over its own ratio: the product of the ratios above it.
    outer_depth: f64,
    pin: Pin,
}

impl Editor {
    /// Those of `nodes` that are layers and not locked.
    pub(crate) fn grip_depths(&mut self, nodes: &[NodeId]) -> DepthGrip {
        self.end_step();
        self.scene.update();
        let middle = self.scene.viewport().visible.point(DVec2::splat(0.5));
        let hold = |&layer: &NodeId| {
            let ratio = self.scene.node(layer).ok()?.layer().filter(|_| !self.is_locked(layer))?.ratio;
            let outer_depth = self.scene.depth_of(self.parent_of(layer)?)?;
            Some(Held { layer, ratio, outer_depth, pin: self.pin_at(layer, middle)? })
        };
        DepthGrip(nodes.iter().filter_map(hold).collect())
    }

    pub(crate) fn grip_all_depths(&mut self) -> DepthGrip {
        let layers: Vec<_> = self.scene.node_ids().filter(|&node| self.scene[node].layer().is_some()).collect();
        self.grip_depths(&layers)
    }

    /// Puts them at `depth`. The ratio on Y keeps its proportion to that on X.
    pub(crate) fn set_depth(&mut self, grip: &DepthGrip, depth: f64) {
        for held in grip.0.iter().filter(|held| held.outer_depth != 0.0) {
            let x = depth / held.outer_depth;
            let y = match held.ratio {
                ratio if ratio.x == ratio.y => x,
                ratio if ratio.x == 0.0 => ratio.y,
                ratio => ratio.y * x / ratio.x,
            };
            self.set_ratio_in_place(held, DVec2::new(x, y));
        }
    }

    /// Ends a drag: each layer is drawn beyond the siblings that it has passed, as part of the same undo step.
    pub(crate) fn restack_by_depth(&mut self, grip: &DepthGrip) -> Result<(), EditError> {
        for held in &grip.0 {
            let Some(destination) = self.place_by_depth(held) else { continue };
            self.batch(|batch| {
                let ids = batch.ids(&[held.layer])?;
                let berth = batch.berth(destination, &ids)?;
                batch.move_all(&ids, berth)
            })?;
        }
        Ok(())
    }

    fn place_by_depth(&self, held: &Held) -> Option<Destination> {
        let ratio = |layer: NodeId| Some(self.scene.node(layer).ok()?.layer()?.ratio.x);
        let [from, to] = [held.ratio.x, ratio(held.layer)?];
        let mut siblings = self.siblings(held.layer);
        if to < from {
            siblings.reverse();
        }
        let is_passed =
            |&sibling: &NodeId| ratio(sibling).is_some_and(|other| other != to && (other - from) * (to - other) >= 0.0);
        let last =
            siblings.into_iter().skip_while(|&sibling| sibling != held.layer).skip(1).take_while(is_passed).last()?;
        Some(if to < from { Destination::Behind(last) } else { Destination::InFrontOf(last) })
    }

    /// Raises each ratio to `power`: above 1 that spreads them, and below 1 it flattens them. 0 and 1 stay.
    pub(crate) fn spread(&mut self, grip: &DepthGrip, power: f64) {
        for held in &grip.0 {
            // No layer comes to a stop, since it could not be brought back from there.
            let raise = |ratio: f64| match ratio {
                ..=0.0 => ratio,
                ..=1.0 => ratio.powf(power).max(ratio.min(0.001)),
                // A power would send a near layer racing.
                _ => 1.0 + (ratio - 1.0) * power.sqrt(),
            };
            self.set_ratio_in_place(held, held.ratio.map(raise));
        }
    }

    fn set_ratio_in_place(&mut self, held: &Held, ratio: DVec2) {
        let short = DVec2::select(ratio.cmpeq(held.ratio), ratio, (ratio * 1000.0).round() / 1000.0);
        self.set(held.layer, Property::Ratio, Value::Numbers(short.to_array().into()));
        self.hold(held.layer, held.pin, 1.0);
    }
}
