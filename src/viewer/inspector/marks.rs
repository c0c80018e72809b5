//! Lines drawn over the scene.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::{DVec2, DVec3};

use super::ACCENT;
use crate::{
    base,
    editor::Editor,
    scene::{NodeId, Scene, planes::Quad},
};

/// Of each kind. More would hide the scene.
const MAX_SHAPES: usize = 3000;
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
    let selection = editor.selection;
    let scene = editor.scene_mut();
    let pen = Pen { painter, place, window: scene.viewport().window.as_dvec2() };
    let boxes =
        if overlays.bounds || overlays.joints || selection.is_some() { scene.boxes_in_view() } else { Vec::new() };
    for (node, quad) in boxes.iter().rev().take(MAX_SHAPES) {
        if overlays.bounds {
            pen.node(scene, *node, quad, Stroke::new(1.0, BOUNDS));
        }
        if overlays.joints {
            pen.joints(scene, *node, quad);
        }
    }
    if overlays.links {
        for (node, target) in scene.layout_links().into_iter().take(MAX_SHAPES) {
            pen.link(scene, node, target);
        }
    }
    if overlays.frames {
        let design = base::Rect { min: DVec2::ZERO, max: scene.settings().design_size };
        pen.frame(scene, design, "design", BOUNDS, Align2::RIGHT_BOTTOM);
        pen.frame(scene, scene.viewport().visible, "visible", LINKS, Align2::LEFT_TOP);
    }
    for (node, quad) in boxes.iter().filter(|(node, _)| Some(*node) == selection).take(MAX_SHAPES) {
        pen.node(scene, *node, quad, Stroke::new(1.5, ACCENT));
    }
}

impl Pen<'_> {
    fn node(&self, scene: &Scene, node: NodeId, quad: &Quad, stroke: Stroke) {
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)];
        self.line(&corners.map(|(s, t)| quad.point(s, t)), stroke);
        let anchor = scene[node].anchor();
        self.dot(quad.point(anchor.x, 1.0 - anchor.y), stroke.color);
    }

    /// The edges along which a copy of a repeating layer meets the one before it.
    fn joints(&self, scene: &Scene, node: NodeId, quad: &Quad) {
        let Some(layer) = scene[node].layer() else { return };
        let [repeats_x, repeats_y] = layer.repeat.axes();
        let stroke = Stroke::new(1.5, JOINTS);
        if repeats_x {
            self.line(&[quad.origin, quad.origin + quad.v], stroke);
        }
        if repeats_y {
            self.line(&[quad.origin, quad.origin + quad.u], stroke);
        }
    }

    /// From the middle of `node` to the middle of what it is laid out against.
    fn link(&self, scene: &mut Scene, node: NodeId, target: NodeId) {
        let Ok(own) = scene.placed(node) else { return };
        let Ok(other) = scene.placed(target) else { return };
        let [from, to] = [own, other].map(|placed| self.world_to_screen(scene, placed.to_world(placed.size / 2.0)));
        self.line(&[from, to], Stroke::new(1.5, LINKS));
        self.dot(to, LINKS);
    }

    /// A rectangle of the world, with its name in one corner.
    fn frame(&self, scene: &Scene, rect: base::Rect, name: &str, color: Color32, corner: Align2) {
        let [min, max] = [rect.min, rect.max]
            .map(|point| self.screen_to_gui(self.world_to_screen(scene, point)).unwrap_or_default());
        let frame = Rect::from_two_pos(min, max).shrink(1.0);
        self.painter.rect_stroke(frame, 0.0, Stroke::new(2.0, color), egui::StrokeKind::Middle);
        let label_position = corner.pos_in_rect(&frame.intersect(self.painter.clip_rect()).shrink(6.0));
        self.painter.text(label_position, corner, name, FontId::proportional(13.0), color);
    }

    fn dot(&self, point: DVec3, color: Color32) {
        if let Some(center) = self.screen_to_gui(point) {
            self.painter.circle_filled(center, 3.0, color);
        }
    }

    /// Over a wider dark line, so that it shows on any art.
    fn line(&self, points: &[DVec3], stroke: Stroke) {
        let Some(points) = points.iter().map(|&point| self.screen_to_gui(point)).collect::<Option<Vec<_>>>() else {
            return;
        };
        self.painter.add(Shape::line(points.clone(), Stroke::new(stroke.width + 1.5, Color32::from_black_alpha(110))));
        self.painter.add(Shape::line(points, stroke));
    }

    fn world_to_screen(&self, scene: &Scene, point: DVec2) -> DVec3 {
        scene.viewport().to_pixel(point).extend(1.0)
    }

    /// `None` behind the eye.
    fn screen_to_gui(&self, point: DVec3) -> Option<Pos2> {
        let fraction = (point.truncate() / point.z / self.window).as_vec2();
        if point.z > 0.0 && fraction.is_finite() {
            Some(self.place.min + self.place.size() * vec2(fraction.x, fraction.y))
        } else {
            None
        }
    }
}
