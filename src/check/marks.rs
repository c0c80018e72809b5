//! Nodes with marks that leave the window.

use std::collections::BTreeMap;

use glam::DVec2;

use super::{RawFinding, Remedy, at_least, model::WindowModel};
use crate::{
    base::Rect,
    scene::{Content, FindingKind, Placement, Scene, Slot},
};

/// Of a node's length, the share that may be cut off beyond what is at the design size.
const TOLERANCE: f64 = 0.02;

/// The search for marked nodes that leave the window, over one window after another.
pub(super) struct Search(BTreeMap<Slot, Marked>);

struct Marked {
    /// How far it is cut off at the design size, on each axis.
    meant: [f64; 2],
    /// With the points that are cut off.
    worst: Option<(f64, RawFinding)>,
}

impl Search {
    /// `model` has the design size.
    pub fn new(model: &mut WindowModel<'_>) -> Self {
        let scene = &*model.scene;
        // The camera and actions move nodes in and out of view on purpose.
        let stands_still = |slot: &Slot| {
            let mut lineage = scene.lineage(scene.id_at(*slot)).map(|node| scene.node_at(node.slot));
            lineage.all(|node| node.visible() && node.parallax().is_none() && !node.has_actions())
        };
        let marked = scene.slots().filter(|&slot| matches!(scene.node_at(slot).placement(), Placement::Marks(_)));
        let slots: Vec<_> = marked.filter(stands_still).collect();
        let visible = scene.viewport().visible;
        let mut nodes = BTreeMap::new();
        for slot in slots {
            let own = place(model.scene, slot);
            let meant = [0, 1].map(|axis| overhang(own, visible, axis).0);
            nodes.insert(slot, Marked { meant, worst: None });
        }
        Self(nodes)
    }

    pub fn search_window(&mut self, model: &mut WindowModel<'_>) {
        let visible = model.scene.viewport().visible;
        for (&slot, Marked { meant, worst }) in &mut self.0 {
            let own = place(model.scene, slot);
            let is_text = matches!(model.scene.node_at(slot).content(), Content::Text(_));
            for (axis, &meant) in meant.iter().enumerate() {
                let (points, is_high) = overhang(own, visible, axis);
                let length = own.size()[axis];
                let is_gone = own.min[axis] >= visible.max[axis] || own.max[axis] <= visible.min[axis];
                // A backdrop or a bar is as wide as the widest window.
                let is_backdrop = !is_text && length >= visible.size()[axis];
                let is_cut = !is_backdrop && points > meant + (length * TOLERANCE).max(0.5);
                if points == 0.0 || !(is_gone || is_cut) || worst.as_ref().is_some_and(|worst| worst.0 >= points) {
                    continue;
                }
                let (edge, way) = match (axis, is_high) {
                    (0, false) => ("left", "right"),
                    (0, true) => ("right", "left"),
                    (_, false) => ("bottom", "up"),
                    (_, true) => ("top", "down"),
                };
                let points_back = at_least(points);
                let message = format!("is {}off screen, past the {edge} edge", if is_gone { "" } else { "partly " });
                let hint = format!(
                    "move it {points_back} points {way}; marks follow the window only under a parent of the window's size"
                );
                let shift = DVec2::AXES[axis] * if is_high { -points_back } else { points_back };
                let fault = RawFinding {
                    witness: Some(model.start()),
                    remedies: vec![Remedy::Shift(shift)],
                    ..RawFinding::new(FindingKind::Offscreen, slot, message, hint)
                };
                *worst = Some((points, fault));
            }
        }
    }

    pub fn finish(self) -> impl Iterator<Item = RawFinding> {
        self.0.into_values().filter_map(|marked| Some(marked.worst?.1))
    }
}

fn place(scene: &mut Scene, slot: Slot) -> Rect {
    scene.placed(scene.id_at(slot)).map_or(Rect::UNIT, |placed| placed.bounding_box())
}

/// How far `own` reaches beyond `visible` on `axis`, and whether that is at the high end.
fn overhang(own: Rect, visible: Rect, axis: usize) -> (f64, bool) {
    let low = visible.min[axis] - own.min[axis];
    let high = own.max[axis] - visible.max[axis];
    (low.max(high).max(0.0), high > low)
}
