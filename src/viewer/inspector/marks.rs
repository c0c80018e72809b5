//! Lines drawn over the scene.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::{DVec2, DVec3};

use super::ACCENT;
use crate::{
    editor::Editor,
    scene::{NodeId, Scene, planes::Quad},
};

/// More lines than this show nothing but lines.
const MOST: usize = 3000;
const BOUNDS: Color32 = Color32::from_rgb(110, 200, 255);
const LINKS: Color32 = Color32::from_rgb(140, 255, 170);
const JOINTS: Color32 = Color32::from_rgb(255, 110, 190);

#[derive(Default)]
pub(super) struct Overlays {
    pub bounds: bool,
    pub links: bool,
    pub joints: bool,
    pub frames: bool,
    pub overdraw: bool,
    pub exploded: bool,
}

/// Draws on a scene whose window lies at `place`.
struct Pen<'a> {
    painter: &'a Painter,
    place: Rect,
    window: DVec2,
}

pub(in crate::viewer) fn outline_selection(painter: &Painter, editor: &mut Editor, place: Rect) {
    show(painter, editor, place, &Overlays::default());
}

pub(super) fn show(painter: &Painter, editor: &mut Editor, place: Rect, overlays: &Overlays) {
    let (selection, scene) = (editor.selection, editor.scene_mut());
    let pen = Pen { painter, place, window: scene.viewport().window.as_dvec2() };
    let boxes =
        if overlays.bounds || overlays.joints || selection.is_some() { scene.boxes_in_view() } else { Vec::new() };
    for (node, quad) in boxes.iter().rev().take(MOST) {
        let repeats = scene[*node].layer().map_or([false; 2], |layer| layer.repeat.axes());
        if overlays.bounds {
            pen.node(scene, *node, quad, Stroke::new(1.0, BOUNDS));
        }
        for (_, end) in
            [(repeats[0], quad.v), (repeats[1], quad.u)].into_iter().filter(|(repeats, _)| overlays.joints && *repeats)
        {
            pen.line(&[quad.origin, quad.origin + end], Stroke::new(1.5, JOINTS));
        }
    }
    if overlays.links {
        for (node, target) in scene.layout_links().into_iter().take(MOST) {
            let Ok((own, other)) = scene.placed(node).and_then(|own| Ok((own, scene.placed(target)?))) else {
                continue;
            };
            let [from, to] = [own, other].map(|placed| pen.world(scene, placed.to_world(placed.size / 2.0)));
            pen.line(&[from, to], Stroke::new(1.5, LINKS));
            pen.point(to).inspect(|&to| _ = painter.circle_filled(to, 3.0, LINKS));
        }
    }
    if overlays.frames {
        let (viewport, design) =
            (*scene.viewport(), crate::base::Rect { min: DVec2::ZERO, max: scene.settings().design_size });
        for (frame, name, color, corner) in
            [(design, "design", BOUNDS, Align2::RIGHT_BOTTOM), (viewport.visible, "visible", LINKS, Align2::LEFT_TOP)]
        {
            let [a, b] = [frame.min, frame.max].map(|point| pen.point(pen.world(scene, point)).unwrap_or_default());
            let frame = Rect::from_two_pos(a, b).shrink(1.0);
            painter.rect_stroke(frame, 0.0, Stroke::new(2.0, color), egui::StrokeKind::Middle);
            let spot = corner.pos_in_rect(&frame.intersect(painter.clip_rect()).shrink(6.0));
            painter.text(spot, corner, name, FontId::proportional(13.0), color);
        }
    }
    for (node, quad) in boxes.iter().filter(|(node, _)| Some(*node) == selection).take(MOST) {
        pen.node(scene, *node, quad, Stroke::new(1.5, ACCENT));
    }
}

impl Pen<'_> {
    fn node(&self, scene: &Scene, node: NodeId, quad: &Quad, stroke: Stroke) {
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)];
        self.line(&corners.map(|(s, t)| quad.point(s, t)), stroke);
        let anchor = scene[node].anchor();
        self.point(quad.point(anchor.x, 1.0 - anchor.y))
            .inspect(|&anchor| _ = self.painter.circle_filled(anchor, 3.0, stroke.color));
    }

    /// On a dark one, so that it shows on any art.
    fn line(&self, points: &[DVec3], stroke: Stroke) {
        let Some(points) = points.iter().map(|&point| self.point(point)).collect::<Option<Vec<_>>>() else { return };
        self.painter.add(Shape::line(points.clone(), Stroke::new(stroke.width + 1.5, Color32::from_black_alpha(110))));
        self.painter.add(Shape::line(points, stroke));
    }

    fn world(&self, scene: &Scene, point: DVec2) -> DVec3 {
        scene.viewport().to_pixel(point).extend(1.0)
    }

    /// From screen space. `None` behind the eye.
    fn point(&self, point: DVec3) -> Option<Pos2> {
        let fraction = (point.truncate() / point.z / self.window).as_vec2();
        (point.z > 0.0 && fraction.is_finite())
            .then(|| self.place.min + self.place.size() * vec2(fraction.x, fraction.y))
    }
}
