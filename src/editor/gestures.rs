//! Edits that are made by a key or a drag, and may set several properties.

use glam::{DMat2, DVec2};

use super::Editor;
use crate::{
    document::{Property, Value},
    scene::{HorizontalMark, Marks, NodeId, Placement, VerticalMark},
};

/// What decides a node's turn to be drawn among its siblings.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sibling {
    z: i64,
    arrival: i64,
    id: NodeId,
}

impl Editor {
    /// The selection if it is a layer, or else the nearest layer that it lies in.
    pub fn selected_layer(&self) -> Option<NodeId> {
        self.scene.lineage(self.selection?).find(|&node| self.get(node, Property::Ratio).is_some())
    }

    /// Adds to the selected layer's X ratio, as one undo step. A ratio that is one number stays one.
    pub fn nudge_ratio(&mut self, by: f64) {
        let Some(layer) = self.selected_layer() else { return };
        let is_one_number = self.scene[layer].layer().is_some_and(|layer| layer.ratio.x == layer.ratio.y);
        self.end_step();
        self.add_to(layer, Property::Ratio, &[by, if is_one_number { by } else { 0.0 }]);
        self.end_step();
    }

    /// Moves the selection by about `pixels` across the window, through whatever places it.
    /// It goes by whole points, and returns the pixels that were left over.
    pub fn drag(&mut self, pixels: DVec2) -> DVec2 {
        let Some((node, parent)) = self.selection_and_parent() else { return DVec2::ZERO };
        self.scene.update();
        let Ok(above) = self.scene.placed(parent) else { return DVec2::ZERO };
        // A dolly scales a layer by another factor than its parent.
        let magnification = self.scene.magnification(node) / self.scene.magnification(parent);
        let to_world = DMat2::from_mat3(above.transform.matrix3) * magnification;
        let to_pixels = DMat2::from_diagonal(self.scene.viewport().scale * DVec2::new(1.0, -1.0)) * to_world;
        let step = (to_pixels.inverse_or_zero() * pixels).round();

        match *self.scene[node].placement() {
            _ if self.scene[node].layer().is_some() => self.add_to(node, Property::Offset, step.as_ref()),
            Placement::Position => self.add_to(node, Property::Position, step.as_ref()),
            Placement::Normalized(_) => self.add_to(node, Property::NormalizedPosition, (step / above.size).as_ref()),
            Placement::Layout(_) => self.add_to(node, Property::LayoutOffset, step.as_ref()),
            Placement::LayoutIn(_) => self.add_to(node, Property::LayoutInOffset, step.as_ref()),
            Placement::Marks(marks) => self.drag_marked(node, marks, step),
        }
        pixels - to_pixels * step
    }

    /// Lets the selection trade places with the sibling that is drawn next after it or before it, by
    /// changing as few `z` values as it can.
    pub fn reorder(&mut self, to_front: bool) {
        let Some((node, parent)) = self.selection_and_parent() else { return };
        let children = self.scene.children(parent).into_iter().flatten();
        let mut order: Vec<_> =
            children.zip(0..).map(|(id, arrival)| Sibling { z: self.scene[id].z().into(), arrival, id }).collect();
        order.sort();
        let place = order.iter().position(|sibling| sibling.id == node).unwrap_or(0);
        let other = if to_front { place + 1 } else { place.wrapping_sub(1) };
        if other >= order.len() {
            return;
        }
        order.swap(place, other);

        let raised = raise_into_order(order.iter().copied());
        let lowered = raise_into_order(order.iter().rev().map(Sibling::negated));
        let lowered: Vec<_> = lowered.iter().map(Sibling::negated).collect();
        // Below 0, a node goes behind its parent.
        let may_lower = !self.scene[parent].draws() && lowered.len() < raised.len();
        self.end_step();
        for sibling in if may_lower { lowered } else { raised } {
            self.set(sibling.id, Property::Z, Value::Numbers(vec![sibling.z as f64]));
        }
        self.end_step();
    }

    /// A marked axis moves by its margins, and a free one by the position.
    fn drag_marked(&mut self, node: NodeId, marks: Marks, step: DVec2) {
        let (top, bottom, y) = match marks.vertical {
            Some(VerticalMark::Top) => (-step.y, 0.0, 0.0),
            Some(VerticalMark::Center) => (-step.y, step.y, 0.0),
            Some(VerticalMark::Bottom) => (0.0, step.y, 0.0),
            None => (0.0, 0.0, step.y),
        };
        let (left, right, x) = match marks.horizontal {
            Some(HorizontalMark::Left) => (step.x, 0.0, 0.0),
            Some(HorizontalMark::Center) => (step.x, -step.x, 0.0),
            Some(HorizontalMark::Right) => (0.0, -step.x, 0.0),
            None => (0.0, 0.0, step.x),
        };
        self.add_to(node, Property::Margin, &[top, bottom, left, right]);
        self.add_to(node, Property::Position, &[x, y]);
    }

    fn add_to(&mut self, node: NodeId, property: Property, amounts: &[f64]) {
        let Some(old) = self.get(node, property) else { return };
        let sums = old.numbers().iter().zip(amounts).map(|(old, amount)| old + amount).collect();
        self.set(node, property, Value::Numbers(sums));
    }

    fn selection_and_parent(&self) -> Option<(NodeId, NodeId)> {
        let node = self.selection?;
        Some((node, self.scene.parent(node).ok()??))
    }
}

impl Sibling {
    /// Turns the order round, so that raising stands for lowering.
    fn negated(&self) -> Self {
        Self { z: -self.z, arrival: -self.arrival, id: self.id }
    }
}

/// The siblings whose `z` must rise for them to be drawn in the order given, each by as little as it can.
fn raise_into_order(order: impl Iterator<Item = Sibling>) -> Vec<Sibling> {
    let mut raised = Vec::new();
    let mut previous: Option<Sibling> = None;
    for mut sibling in order {
        if let Some(previous) = previous {
            let least = if sibling.arrival < previous.arrival { previous.z + 1 } else { previous.z };
            if sibling.z < least {
                sibling.z = least;
                raised.push(sibling);
            }
        }
        previous = Some(sibling);
    }
    raised
}
