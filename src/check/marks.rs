//! Nodes with marks that leave the window.

use std::collections::BTreeMap;

use super::{Fault, at_least, stage::Stage};
use crate::{
    base::Rect,
    scene::{Content, FindingKind, Placement, Scene, Slot},
};

/// Of a node's length, the share that may be cut off beyond what is at the design size.
const TOLERANCE: f64 = 0.02;

pub(super) struct Search(BTreeMap<Slot, Marked>);

struct Marked {
    /// How far it is cut off at the design size, on each axis.
    meant: [f64; 2],
    /// With the points that are cut off.
    worst: Option<(f64, Fault)>,
}

impl Search {
    /// `stage` has the design size.
    pub fn new(stage: &mut Stage<'_>) -> Self {
        let scene = &*stage.scene;
        // The camera and actions move nodes in and out of view on purpose.
        let stands_still = |slot: &Slot| {
            let mut lineage = scene.lineage(scene.id_at(*slot)).map(|node| scene.node_at(node.slot));
            lineage.all(|node| node.visible() && node.parallax().is_none() && node.actions().is_empty())
        };
        let marked = scene.slots().filter(|&slot| matches!(scene.node_at(slot).placement(), Placement::Marks(_)));
        let slots: Vec<_> = marked.filter(stands_still).collect();
        let visible = scene.viewport().visible;
        let meant = |slot| {
            (
                slot,
                Marked { meant: [0, 1].map(|axis| overhang(place(stage.scene, slot), visible, axis).0), worst: None },
            )
        };
        Self(slots.into_iter().map(meant).collect())
    }

    pub fn look(&mut self, stage: &mut Stage<'_>) {
        let visible = stage.scene.viewport().visible;
        for (&slot, Marked { meant, worst }) in &mut self.0 {
            let own = place(stage.scene, slot);
            let is_text = matches!(stage.scene.node_at(slot).content(), Content::Text(_));
            for axis in 0..2 {
                let ((points, is_high), length) = (overhang(own, visible, axis), own.size()[axis]);
                let is_gone = own.min[axis] >= visible.max[axis] || own.max[axis] <= visible.min[axis];
                // A backdrop or a bar is as wide as the widest window.
                let is_backdrop = !is_text && length >= visible.size()[axis];
                let is_cut = !is_backdrop && points > meant[axis] + (length * TOLERANCE).max(0.5);
                if points == 0.0 || !(is_gone || is_cut) || worst.as_ref().is_some_and(|worst| worst.0 >= points) {
                    continue;
                }
                let (edge, way) = [[("left", "right"), ("right", "left")], [("bottom", "up"), ("top", "down")]][axis]
                    [usize::from(is_high)];
                let fault = Fault {
                    kind: FindingKind::Offscreen,
                    slot,
                    message: format!("is {}off screen, past the {edge} edge", if is_gone { "" } else { "partly " }),
                    hint: format!(
                        "move it {} points {way}; marks follow the window only under a parent of the window's size",
                        at_least(points)
                    ),
                    witness: Some(stage.start()),
                };
                *worst = Some((points, fault));
            }
        }
    }

    pub fn finish(self) -> impl Iterator<Item = Fault> {
        self.0.into_values().filter_map(|marked| Some(marked.worst?.1))
    }
}

fn place(scene: &mut Scene, slot: Slot) -> Rect {
    scene.placed(scene.id_at(slot)).map_or(Rect::UNIT, |placed| placed.bounding_box())
}

/// How far `own` reaches beyond `visible` on `axis`, and whether that is at the high end.
fn overhang(own: Rect, visible: Rect, axis: usize) -> (f64, bool) {
    let (low, high) = (visible.min[axis] - own.min[axis], own.max[axis] - visible.max[axis]);
    (low.max(high).max(0.0), high > low)
}
