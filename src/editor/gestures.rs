//! Moving, stretching and turning a node, through whatever fields place it.

use glam::{DMat2, DVec2};

use super::{Editor, batch::Batch, frames::painted_part};
use crate::{
    document::{EditError, Property, Value},
    scene::{Content, HorizontalMark, Marks, NodeId, Placement, Rotation, VerticalMark},
};

/// A grain of points that no one can see.
pub(super) const FINE: f64 = 0.01;

/// A point of a node, and where in the world it is to stay.
#[derive(Clone, Copy)]
pub(super) struct Pin {
    pub local: DVec2,
    pub world: DVec2,
}

/// How a node shows, apart from what it is under.
#[derive(Clone, Copy)]
pub(super) struct Appearance {
    /// The middle of its box, in the copy that is in view.
    middle: Pin,
    /// From its own points to the world's.
    axes: DMat2,
}

/// What a stretch starts from.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    /// Of a plain rectangle, which has no size of its own to keep.
    Size(DVec2),
    Scale(DVec2),
}

impl Editor {
    /// The selection if it is a layer, or else the nearest layer that it lies in.
    pub fn selected_layer(&self) -> Option<NodeId> {
        self.scene.lineage(self.selection?).find(|&node| self.scene[node].layer().is_some())
    }

    /// Adds to the selected layer's X ratio, as one undo step. A ratio that is one number stays one.
    pub fn nudge_ratio(&mut self, by: f64) {
        let Some(layer) = self.selected_layer() else { return };
        let is_one_number = self.scene[layer].layer().is_some_and(|layer| layer.ratio.x == layer.ratio.y);
        self.step(|editor| editor.add_to(layer, Property::Ratio, &[by, if is_one_number { by } else { 0.0 }]));
    }

    /// Moves the selection by about `pixels` across the window, through whatever places it.
    /// It goes by whole points, and returns the pixels that were left over.
    pub fn drag(&mut self, pixels: DVec2) -> DVec2 {
        let Some(node) = self.selection else { return DVec2::ZERO };
        let Some(to_pixels) = self.step_to_pixels(node) else { return DVec2::ZERO };
        let step = (to_pixels.inverse_or_zero() * pixels).round();
        self.move_by(node, step);
        pixels - to_pixels * step
    }

    /// Moves the selected nodes by points of their parents, as one undo step.
    pub(crate) fn nudge(&mut self, step: DVec2) {
        self.step(|editor| editor.movable().into_iter().for_each(|node| editor.move_by(node, step)));
    }

    /// Mirrors each selected node about its own middle, as one undo step.
    pub(crate) fn flip(&mut self) -> Result<(), EditError> {
        self.step(|editor| {
            for node in editor.movable() {
                let placed = editor.scene.placed(node).map_err(|_| EditError::NoSuchNode)?;
                let local = placed.size * painted_part(&editor.scene[node]).point(DVec2::splat(0.5));
                let scale = editor.scene[node].scale() * DVec2::new(-1.0, 1.0);
                editor.try_set(node, Property::Scale, Value::Numbers(scale.to_array().into()))?;
                if let Rotation::Angle(angle) = editor.scene[node].rotation() {
                    editor.try_set(node, Property::Rotation, Value::Numbers(vec![0.0 - angle]))?;
                }
                editor.hold(node, Pin { local, world: placed.to_world(local) }, FINE);
            }
            Ok(())
        })
    }

    /// From a step in the space of the node's parent to the pixels that the node then moves.
    pub(super) fn step_to_pixels(&mut self, node: NodeId) -> Option<DMat2> {
        let to_world = self.step_to_world(node)?;
        Some(DMat2::from_diagonal(self.scene.viewport().scale * DVec2::new(1.0, -1.0)) * to_world)
    }

    pub(super) fn step_to_world(&mut self, node: NodeId) -> Option<DMat2> {
        let parent = self.parent_of(node)?;
        self.scene.update();
        let above = self.scene.placed(parent).ok()?;
        // A dolly scales a layer by another factor than its parent.
        let magnification = self.scene.magnification(node) / self.scene.magnification(parent);
        Some(DMat2::from_mat3(above.transform.matrix3) * magnification)
    }

    /// `step` is in the space of the node's parent.
    pub(super) fn move_by(&mut self, node: NodeId, step: DVec2) {
        let Some(parent) = self.parent_of(node) else { return };
        let room = self.scene[parent].size();
        match *self.scene[node].placement() {
            _ if self.scene[node].layer().is_some() => self.add_to(node, Property::Offset, step.as_ref()),
            Placement::Position => self.add_to(node, Property::Position, step.as_ref()),
            Placement::Normalized(_) => self.add_to(node, Property::NormalizedPosition, (step / room).as_ref()),
            Placement::Layout(_) => self.add_to(node, Property::LayoutOffset, step.as_ref()),
            Placement::LayoutIn(_) => self.add_to(node, Property::LayoutInOffset, step.as_ref()),
            Placement::Marks(marks) => self.move_marked(node, marks, step),
        }
    }

    /// Pins the point of `node` that is at `world` now.
    pub(super) fn pin_at(&mut self, node: NodeId, world: DVec2) -> Option<Pin> {
        Some(Pin { local: self.scene.placed(node).ok()?.to_local(world)?, world })
    }

    /// Moves `node` so that the pin holds, to within a `grain` of points.
    pub(super) fn hold(&mut self, node: NodeId, pin: Pin, grain: f64) {
        let Some(to_world) = self.step_to_world(node) else { return };
        let Ok(placed) = self.scene.placed(node) else { return };
        let step = to_world.inverse_or_zero() * (pin.world - placed.to_world(pin.local));
        self.move_by(node, (step / grain).round() * grain);
    }

    pub(super) fn extent(&self, node: NodeId) -> Extent {
        let node = &self.scene[node];
        let is_plain =
            matches!(node.content(), Content::Fill(_) | Content::Gradient(_) | Content::None) && node.draws();
        match node.own_size() {
            Some(size) if is_plain => Extent::Size(size),
            _ => Extent::Scale(node.scale()),
        }
    }

    /// Makes `node` `factor` times as large as `from`, about a pin that was set then.
    pub(super) fn stretch(&mut self, node: NodeId, from: Extent, factor: DVec2, mut pin: Pin) {
        match from {
            Extent::Size(size) => {
                let new = (size * factor).round().max(DVec2::ONE);
                pin.local *= new / size.max(DVec2::ONE);
                let resize = |batch: &mut Batch<'_>| {
                    let id = batch.id(node)?;
                    batch.change(id, |spec| spec.node.set_size(new))
                };
                self.batch(resize).ok();
            }
            Extent::Scale(scale) => {
                _ = self.set(node, Property::Scale, Value::Numbers((scale * factor).to_array().into()))
            }
        }
        self.hold(node, pin, FINE);
    }

    pub(super) fn appearance(&mut self, node: NodeId) -> Option<Appearance> {
        let placed = self.scene.placed(node).ok()?;
        let local = placed.size / 2.0;
        let world = placed.to_world(local) + self.shift_of_copy(node);
        Some(Appearance { middle: Pin { local, world }, axes: DMat2::from_mat3(placed.transform.matrix3) })
    }

    /// A slant that an old parent gave it is lost.
    pub(super) fn restore_appearance(&mut self, node: NodeId, before: Appearance) {
        let (Some(now), Some(to_world)) = (self.appearance(node), self.step_to_world(node)) else { return };
        let own = &self.scene[node];
        let is_plain = matches!(own.rotation(), Rotation::Angle(_)) && own.skew() == DVec2::ZERO;
        if is_plain && !now.axes.abs_diff_eq(before.axes, 1e-6) {
            let axes = to_world.inverse_or_zero() * before.axes;
            let scale = DVec2::new(axes.x_axis.length() * axes.determinant().signum(), axes.y_axis.length());
            // Clockwise, and by the Y axis, which a flip leaves alone.
            let angle = axes.y_axis.angle_to(DVec2::Y).to_degrees() + 0.0;
            self.set(node, Property::Scale, Value::Numbers(scale.to_array().into()));
            self.set(node, Property::Rotation, Value::Numbers(vec![angle]));
        }
        self.hold(node, before.middle, FINE);
        if let Some(parent) = self.parent_of(node)
            && self.scene[node].layer().is_none()
            && *self.scene[node].placement() == Placement::Position
        {
            let position = self.scene[node].position();
            self.move_by(node, self.within_period(parent, position) - position);
        }
    }

    /// A marked axis moves by its margins, and a free one by the position.
    fn move_marked(&mut self, node: NodeId, marks: Marks, step: DVec2) {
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
}
