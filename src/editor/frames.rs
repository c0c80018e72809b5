//! Where nodes show in the window, for their handles and for snapping.

use glam::{DMat2, DVec2, DVec3};

use super::Editor;
use crate::{
    base::Rect,
    scene::{Content, Node, NodeId, Rotation, planes::Quad},
};

/// The parallelogram around a node's paint, in pixels: `origin + u × s + v × t`, from the node's top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub origin: DVec2,
    pub u: DVec2,
    pub v: DVec2,
}

impl Frame {
    pub fn point(&self, fraction: DVec2) -> DVec2 {
        self.origin + self.u * fraction.x + self.v * fraction.y
    }

    /// The inverse of [`Self::point`].
    pub fn fraction(&self, pixel: DVec2) -> DVec2 {
        DMat2::from_cols(self.u, self.v).inverse_or_zero() * (pixel - self.origin)
    }

    pub fn bounds(&self) -> Rect {
        Rect::around(Rect::UNIT.corners().map(|corner| self.point(corner)))
    }

    /// `part` is in fractions of `quad`. `None` if some of it lies behind the eye.
    fn of(quad: &Quad, part: Rect) -> Option<Self> {
        let flat = |point: DVec3| (point.z > 0.0).then(|| point.truncate() / point.z);
        let [origin, right, below, _] = part.corners().map(|corner| flat(quad.point(corner.x, corner.y)));
        Some(Self { origin: origin?, u: right? - origin?, v: below? - origin? })
    }
}

impl From<Rect> for Frame {
    fn from(rect: Rect) -> Self {
        Self { origin: rect.min, u: rect.size().with_y(0.0), v: rect.size().with_x(0.0) }
    }
}

impl Editor {
    /// Of every copy of every drawn node that is in view, from the back to the front.
    pub(super) fn frames_in_view(&mut self) -> Vec<(NodeId, Frame)> {
        let boxes = self.scene.boxes_in_view();
        boxes
            .iter()
            .filter_map(|(node, quad)| Some((*node, Frame::of(quad, painted_part(&self.scene[*node]))?)))
            .collect()
    }

    /// Of the copy that shows most. A layer that repeats gets one around all its copies in view, and a node that draws
    /// nothing one around all that shows under it.
    pub(crate) fn frame(&mut self, node: NodeId) -> Option<Frame> {
        let frames = self.frames_in_view();
        self.frame_among(node, &frames)
    }

    /// Of the selected nodes that are in view.
    pub(crate) fn selected_frames(&mut self) -> Vec<(NodeId, Frame)> {
        let selected = self.selected();
        let frames = if selected.is_empty() { Vec::new() } else { self.frames_in_view() };
        selected.into_iter().filter_map(|node| Some((node, self.frame_among(node, &frames)?))).collect()
    }

    pub(super) fn frame_among(&self, node: NodeId, frames: &[(NodeId, Frame)]) -> Option<Frame> {
        if !self.scene.node(node).ok()?.draws() {
            let under = frames.iter().filter(|(other, _)| self.scene.lineage(*other).any(|above| above == node));
            return under.map(|(_, frame)| frame.bounds()).reduce(Rect::union).map(Frame::from);
        }
        let own = &self.scene[node];
        let repeats = own.layer().is_some_and(|layer| layer.repeat.axes() != [false; 2]);
        if repeats && own.rotation() == Rotation::Angle(0.0) {
            return copies(node, frames).map(|frame| frame.bounds()).reduce(Rect::union).map(Frame::from);
        }
        self.prominent_copy(node, frames)
    }

    fn prominent_copy(&self, node: NodeId, frames: &[(NodeId, Frame)]) -> Option<Frame> {
        copies(node, frames).max_by(|a, b| self.prominence(a).total_cmp(&self.prominence(b)))
    }

    /// From the node's first copy to the one that shows most, in the world.
    pub(super) fn shift_of_copy(&mut self, node: NodeId) -> DVec2 {
        let repeats = |node: NodeId| self.scene[node].layer().is_some_and(|layer| layer.repeat.axes() != [false; 2]);
        if !self.scene.lineage(node).any(repeats) || !self.scene[node].draws() {
            return DVec2::ZERO;
        }
        let frames = self.frames_in_view();
        let Some((frame, placed)) = self.prominent_copy(node, &frames).zip(self.scene.placed(node).ok()) else {
            return DVec2::ZERO;
        };
        let middle = painted_part(&self.scene[node]).point(DVec2::splat(0.5));
        let first = placed.to_world(placed.size * middle.with_y(1.0 - middle.y));
        self.scene.viewport().to_world(frame.point(DVec2::splat(0.5))) - first
    }

    /// -1 on each axis of the window on which the node's `frame` is that of a mirrored copy, and otherwise 1.
    pub(super) fn mirroring(&mut self, node: NodeId, frame: &Frame) -> DVec2 {
        let mirrors = |above: NodeId| self.scene[above].layer().is_some_and(|layer| layer.mirror);
        let may_be_mirrored = self.scene[node].draws() && self.scene.lineage(node).skip(1).any(mirrors);
        let Some(placed) = self.scene.placed(node).ok().filter(|_| may_be_mirrored) else { return DVec2::ONE };
        // The frame starts at the top and counts down, as the window does.
        let own = DMat2::from_mat3(placed.transform.matrix3);
        let [u, v] = [own.x_axis * DVec2::new(1.0, -1.0), own.y_axis * DVec2::new(-1.0, 1.0)];
        (frame.u * u + frame.v * v).signum()
    }

    /// Its area in view. Of equals, the one that the pointer was last near counts for more.
    fn prominence(&self, frame: &Frame) -> f64 {
        let view = self.scene.viewport().content_area();
        let bounds = frame.bounds();
        let area = bounds.intersect(view).map_or(0.0, |shown| shown.size().element_product());
        let attention = self.attention.unwrap_or(view.point(DVec2::splat(0.5)));
        area.round() / (1.0 + bounds.clamp(attention).distance(attention))
    }
}

fn copies(node: NodeId, frames: &[(NodeId, Frame)]) -> impl Iterator<Item = Frame> {
    frames.iter().filter(move |(other, _)| *other == node).map(|&(_, frame)| frame)
}

/// In fractions of the node's box, from its top left. Copies meet at the box, so on an axis that repeats it is all of it.
pub(super) fn painted_part(node: &Node) -> Rect {
    let Content::Image(image) = node.content() else { return Rect::UNIT };
    if node.region().is_some() || node.shader().is_some() || image.paint_bounds().size.min_element() == 0 {
        return Rect::UNIT;
    }
    let paint = image.paint_bounds();
    let size = image.size().as_dvec2();
    let repeats = node.layer().map_or([false; 2], |layer| layer.repeat.axes()).into();
    Rect {
        min: DVec2::select(repeats, DVec2::ZERO, paint.origin.as_dvec2() / size),
        max: DVec2::select(repeats, DVec2::ONE, paint.end().as_dvec2() / size),
    }
}
