//! Edits that are made by a key or a drag, and may set several properties.

use glam::{DMat2, DVec2};

use super::Editor;
use crate::document::{Property, Value};
use crate::scene::{HorizontalMark, NodeId, Placement, VerticalMark};

impl Editor {
    /// The selection if it is a layer, or else the nearest layer that it lies in.
    pub fn selected_layer(&self) -> Option<NodeId> {
        self.scene.lineage(self.selection?).find(|&node| self.get(node, Property::Ratio).is_some())
    }

    /// Adds to the selected layer's X ratio, as one undo step. A ratio that is one number stays one.
    pub fn nudge_ratio(&mut self, by: f64) {
        let Some(layer) = self.selected_layer() else { return };
        if let Some(&[x, y]) = self.get(layer, Property::Ratio).as_ref().map(Value::numbers) {
            self.end_step();
            self.set(layer, Property::Ratio, Value::Numbers(vec![x + by, if x == y { y + by } else { y }]));
            self.end_step();
        }
    }

    /// Moves the selection by about `pixels` across the window, through whatever places it.
    /// It goes by whole points, and returns the pixels that were left over.
    pub fn drag(&mut self, pixels: DVec2) -> DVec2 {
        let Some((node, parent)) = self.selection.and_then(|node| Some((node, self.scene.parent(node).ok()??))) else {
            return DVec2::ZERO;
        };
        self.scene.update();
        let (Ok(own), Ok(above)) = (self.scene.placed(node), self.scene.placed(parent)) else { return DVec2::ZERO };
        // A dolly scales a layer by another factor than its parent.
        let magnification = self.scene.magnification(node) / self.scene.magnification(parent);
        let to_world = DMat2::from_mat3(above.transform.matrix3) * magnification;
        let to_pixels = DMat2::from_diagonal(self.scene.viewport().scale * DVec2::new(1.0, -1.0)) * to_world;
        let step = (to_pixels.inverse_or_zero() * pixels).round();

        let add = |editor: &mut Self, property, amounts: &[f64]| {
            let old = editor.get(own.id, property).unwrap_or(Value::Numbers(Vec::new()));
            editor.set(
                own.id,
                property,
                Value::Numbers(old.numbers().iter().zip(amounts).map(|(old, more)| old + more).collect()),
            )
        };
        match self.scene[node].placement().clone() {
            Placement::Position => {
                _ = add(self, Property::Offset, step.as_ref()) || add(self, Property::Position, step.as_ref())
            }
            Placement::Normalized(_) => _ = add(self, Property::NormalizedPosition, (step / above.size).as_ref()),
            Placement::Layout(_) => _ = add(self, Property::LayoutOffset, step.as_ref()),
            Placement::LayoutIn(_) => _ = add(self, Property::LayoutInOffset, step.as_ref()),
            Placement::Marks(marks) => {
                let (across, up) = (marks.horizontal, marks.vertical);
                let share = |is_felt: bool, amount: f64| if is_felt { amount } else { 0.0 };
                let margins = [
                    share(up.is_some_and(|mark| mark != VerticalMark::Bottom), -step.y),
                    share(up.is_some_and(|mark| mark != VerticalMark::Top), step.y),
                    share(across.is_some_and(|mark| mark != HorizontalMark::Right), step.x),
                    share(across.is_some_and(|mark| mark != HorizontalMark::Left), -step.x),
                ];
                add(self, Property::Margin, &margins);
                add(self, Property::Position, &[share(across.is_none(), step.x), share(up.is_none(), step.y)]);
            }
        }
        pixels - to_pixels * step
    }

    /// Lets the selection trade places with the sibling that is drawn next after it or before it, by
    /// changing as few `z` values as it can.
    pub fn reorder(&mut self, to_front: bool) {
        let Some((node, parent)) = self.selection.and_then(|node| Some((node, self.scene.parent(node).ok()??))) else {
            return;
        };
        let siblings = self.scene.children(parent).into_iter().flatten().zip(0_i64..);
        let mut order: Vec<_> = siblings.map(|(id, arrival)| (i64::from(self.scene[id].z()), arrival, id)).collect();
        order.sort();
        let place = order.iter().position(|&(.., id)| id == node).unwrap_or(0);
        let other = if to_front { place + 1 } else { place.wrapping_sub(1) };
        if other >= order.len() {
            return;
        }
        order.swap(place, other);
        // Going one way through the wanted order, each z moves only as far as it must.
        let settle = |sign: i64, order: &mut dyn Iterator<Item = &(i64, i64, NodeId)>| {
            let (mut last, mut changes) = (None, Vec::new());
            for &(z, arrival, id) in order {
                let least = last.map_or(i64::MIN, |(z, before)| z + i64::from(sign * arrival < before));
                last = Some(((sign * z).max(least), sign * arrival));
                changes.extend((least > sign * z).then(|| (id, sign * least)));
            }
            changes
        };
        let (raised, lowered) = (settle(1, &mut order.iter()), settle(-1, &mut order.iter().rev()));
        // Below 0, a node goes behind its parent.
        let may_lower = !self.scene[parent].draws() && lowered.len() < raised.len();
        self.end_step();
        for (id, z) in if may_lower { lowered } else { raised } {
            self.set(id, Property::Z, Value::Numbers(vec![z as f64]));
        }
        self.end_step();
    }
}
