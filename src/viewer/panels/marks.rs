//! Lines drawn over the scene: the overlays, the selection with its handles, and the place of a finding.

use egui::{Align2, Color32, CursorIcon, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};
use glam::{DVec2, DVec3};

use super::{icons::Icon, widgets::to_gui};
use crate::{
    base,
    check::Spot,
    editor::{Frame, Handle},
    scene::{NodeId, Scene, planes::Quad},
    viewer::{
        style::{ACCENT, BAD, ON_ACCENT, SMALL_SIZE},
        workspace::Workspace,
    },
};

/// Of each kind. More would hide the scene.
const MAX_SHAPES: usize = 3000;
const MOST_NAMED: usize = 24;
const BOUNDS: Color32 = Color32::from_rgb(110, 200, 255);
const LINKS: Color32 = Color32::from_rgb(140, 255, 170);
const JOINTS: Color32 = Color32::from_rgb(255, 110, 190);
const SHADOW: Color32 = Color32::from_black_alpha(110);
/// How far the mark of a finding keeps from it.
const CLEARANCE: f32 = 24.0;

#[derive(Default)]
pub(in crate::viewer) struct Overlays {
    pub bounds: bool,
    pub links: bool,
    pub joints: bool,
    pub frames: bool,
    pub overdraw: bool,
    pub exploded: bool,
    pub statistics: bool,
}

/// Draws on a scene whose window lies at `place`.
pub(super) struct Pen<'a> {
    pub painter: &'a Painter,
    place: Rect,
    window: DVec2,
}

pub(super) fn outline_selection(painter: &Painter, workspace: &mut Workspace, place: Rect) {
    let pen = Pen::new(painter, place, workspace.editor.scene());
    let frames = workspace.editor.selected_frames();
    for (node, frame) in &frames {
        pen.outline(frame);
        // The outlines of several layers are mere lines across the picture, unless they are named.
        if (2..=MOST_NAMED).contains(&frames.len()) {
            let name = painter.layout_no_wrap(workspace.title(*node), FontId::proportional(SMALL_SIZE), ON_ACCENT);
            let tag = Rect::from_min_size(pen.to_gui(frame.bounds().min).max(place.min), name.size() + vec2(8.0, 2.0));
            painter.rect_filled(tag, 0.0, ACCENT);
            painter.galley(tag.min + vec2(4.0, 1.0), name, ON_ACCENT);
        }
    }
}

pub(super) fn show(pen: &Pen<'_>, workspace: &mut Workspace) {
    overlays(pen, workspace.editor.scene_mut(), &workspace.overlays);
    match workspace.findings.spotlight.as_ref().and_then(|spotlight| spotlight.spot) {
        // An outline would lie on the very edge that is to be seen.
        Some(spot) => pen.spot(spot),
        None if workspace.play.figure.is_some() => {}
        None => outline_selection(pen.painter, workspace, pen.place),
    }
    if let Some(grip) = &workspace.grip {
        for guide in &grip.guides {
            let ends = [0.0, 1.0]
                .map(|end| pen.window * DVec2::AXES[1 - guide.axis] * end + DVec2::AXES[guide.axis] * guide.at);
            pen.painter.line_segment(ends.map(|end| pen.to_gui(end)), Stroke::new(1.0, JOINTS));
        }
    } else if workspace.shows_handles() {
        for (handle, pixel) in workspace.editor.handles(workspace.reach) {
            pen.handle(handle, pen.to_gui(pixel));
        }
    }
    if let Some(pointer) = workspace.pointer {
        if workspace.eyedropper.is_some() {
            let scene = workspace.editor.scene_mut();
            let hits = scene.pixel_hits(pointer);
            let color = to_gui(base::Color::from_vec4(scene.blended(hits.iter()).with_w(1.0)));
            pen.painter.circle(pen.to_gui(pointer) + vec2(26.0, -26.0), 16.0, color, Stroke::new(2.0, Color32::WHITE));
        }
        let cursor = match workspace.handle_at(pointer) {
            _ if workspace.eyedropper.is_some() => CursorIcon::Crosshair,
            Some(Handle::Move) => CursorIcon::Move,
            Some(Handle::Turn) => CursorIcon::Grab,
            Some(Handle::Stretch(DVec2 { x: 0.5, .. })) => CursorIcon::ResizeVertical,
            Some(Handle::Stretch(DVec2 { y: 0.5, .. })) => CursorIcon::ResizeHorizontal,
            Some(Handle::Stretch(corner)) if corner.x == corner.y => CursorIcon::ResizeNwSe,
            Some(Handle::Stretch(_)) => CursorIcon::ResizeNeSw,
            None => return,
        };
        pen.painter.ctx().set_cursor_icon(cursor);
    }
}

fn overlays(pen: &Pen<'_>, scene: &mut Scene, overlays: &Overlays) {
    let boxes = if overlays.bounds || overlays.joints { scene.boxes_in_view() } else { Vec::new() };
    for (node, quad) in boxes.iter().rev().take(MAX_SHAPES) {
        if overlays.bounds {
            pen.node(scene, *node, quad);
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
}

impl<'a> Pen<'a> {
    pub fn new(painter: &'a Painter, place: Rect, scene: &Scene) -> Self {
        Self { painter, place, window: scene.viewport().window.as_dvec2() }
    }

    /// From the scene's pixels.
    pub fn to_gui(&self, pixel: DVec2) -> Pos2 {
        let fraction = (pixel / self.window).as_vec2();
        self.place.min + self.place.size() * vec2(fraction.x, fraction.y)
    }

    fn outline(&self, frame: &Frame) {
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y, DVec2::ZERO];
        self.line(&corners.map(|corner| frame.point(corner).extend(1.0)), Stroke::new(1.5, ACCENT));
    }

    fn handle(&self, handle: Handle, at: Pos2) {
        match handle {
            Handle::Stretch(_) => {
                let square = Rect::from_center_size(at, Vec2::splat(8.0));
                self.painter.rect(square, 1.5, Color32::WHITE, Stroke::new(1.0, ON_ACCENT), StrokeKind::Outside);
            }
            Handle::Turn | Handle::Move => {
                self.painter.circle(at, 10.0, ACCENT, Stroke::new(1.0, ON_ACCENT));
                let icon = if handle == Handle::Turn { Icon::Reset } else { Icon::Move };
                icon.paint(self.painter, at, ON_ACCENT);
            }
        }
    }

    /// Around it, and well clear of it.
    fn spot(&self, Spot { area, .. }: Spot) {
        let ring = Rect::from_two_pos(self.to_gui(area.min), self.to_gui(area.max)).expand(CLEARANCE);
        self.painter.rect_stroke(ring, CLEARANCE, Stroke::new(4.5, SHADOW), StrokeKind::Middle);
        self.painter.rect_stroke(ring, CLEARANCE, Stroke::new(2.5, BAD), StrokeKind::Middle);
    }

    fn node(&self, scene: &Scene, node: NodeId, quad: &Quad) {
        let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)];
        self.line(&corners.map(|(s, t)| quad.point(s, t)), Stroke::new(1.0, BOUNDS));
        let anchor = scene[node].anchor();
        self.dot(quad.point(anchor.x, 1.0 - anchor.y), BOUNDS);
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
        let [from, to] =
            [own, other].map(|placed| scene.viewport().to_pixel(placed.to_world(placed.size / 2.0)).extend(1.0));
        self.line(&[from, to], Stroke::new(1.5, LINKS));
        self.dot(to, LINKS);
    }

    /// A rectangle of the world, with its name in one corner.
    fn frame(&self, scene: &Scene, rect: base::Rect, name: &str, color: Color32, corner: Align2) {
        let [min, max] = [rect.min, rect.max].map(|point| self.to_gui(scene.viewport().to_pixel(point)));
        let frame = Rect::from_two_pos(min, max).shrink(1.0);
        self.painter.rect_stroke(frame, 0.0, Stroke::new(2.0, color), StrokeKind::Middle);
        let label_position = corner.pos_in_rect(&frame.intersect(self.painter.clip_rect()).shrink(6.0));
        self.painter.text(label_position, corner, name, FontId::proportional(13.0), color);
    }

    fn dot(&self, point: DVec3, color: Color32) {
        if let Some(center) = self.project(point) {
            self.painter.circle_filled(center, 3.0, color);
        }
    }

    /// Over a wider dark line, so that it shows on any art.
    fn line(&self, points: &[DVec3], stroke: Stroke) {
        let Some(points) = points.iter().map(|&point| self.project(point)).collect::<Option<Vec<_>>>() else { return };
        self.painter.add(Shape::line(points.clone(), Stroke::new(stroke.width + 1.5, SHADOW)));
        self.painter.add(Shape::line(points, stroke));
    }

    /// From screen space. `None` behind the eye.
    fn project(&self, point: DVec3) -> Option<Pos2> {
        Some(self.to_gui(point.truncate() / point.z)).filter(|at| point.z > 0.0 && at.is_finite())
    }
}
