//! The panes of a multiplane camera, seen from the side and a little above, and dragging them nearer or farther.

use std::ops::RangeInclusive;

use egui::{
    Color32, CursorIcon, Id, Mesh, Pos2, Rect, Role, Sense, Shape, Stroke, TextureId, Ui, UiBuilder, Vec2, WidgetInfo,
    epaint::{TextShape, Vertex},
    pos2, vec2,
};
use glam::DVec2;

use super::{controls::slider, widgets::clipped_text};
use crate::{
    editor::DepthGrip,
    scene::NodeId,
    viewer::{
        style::{ACCENT, SMALL_SIZE, SUNKEN, TEXT, WEAK_TEXT},
        workspace::Workspace,
    },
};

/// Beyond this many depths, neighbours share a pane.
pub(in crate::viewer) const MAX_PANES: usize = 14;
/// The depth at the near end of the rail, and how far along it the HUD lies.
const NEAREST: f64 = 2.0;
const HUD_PLACE: f32 = 1.0;
/// In heights of a pane: the way along the rail.
const RAIL: Vec2 = vec2(-2.2, 0.5);
const KNOB: f32 = 6.0;
const LABEL_ANGLE: f32 = 0.75;
const LABEL_LENGTH: f32 = 120.0;
/// Along the rail. The labels of panes that lie closer make way for each other.
const LABEL_SPACING: f32 = 17.0;
const TOP_STRIP: f32 = 40.0;
/// How many times the speed of the farthest layer doubles on the way to 1.
const SPREADS: RangeInclusive<f64> = 0.2..=7.0;

/// Ratios that are being dragged, by a pane or by the slider.
pub(super) struct DepthDrag {
    grip: DepthGrip,
    /// The pane's place on the rail, or the slider's value, when it began.
    from: f64,
}

struct Pane {
    depths: RangeInclusive<f64>,
    owners: Vec<NodeId>,
}

/// Where the panes lie in the window.
struct Stage {
    /// The top left corner of a pane at the far end.
    origin: Pos2,
    across: Vec2,
    down: Vec2,
    rail: Vec2,
}

impl Stage {
    fn new(room: Rect, aspect: f32) -> Self {
        let across = vec2(0.62 * aspect, 0.14 * aspect);
        let extent = across + Vec2::Y + RAIL.abs();
        let unit = (room.size() / extent).min_elem().max(1.0);
        let origin = room.center() - extent * unit / 2.0 - vec2(RAIL.x * unit, 0.0);
        Self { origin, across: across * unit, down: Vec2::Y * unit, rail: RAIL * unit }
    }

    /// `uv` is in fractions of the pane.
    fn point(&self, depth: f64, uv: Pos2) -> Pos2 {
        self.origin + self.rail * place_on_rail(depth) + self.across * uv.x + self.down * uv.y
    }

    fn knob(&self, depth: f64) -> Pos2 {
        self.point(depth, pos2(1.0, 1.0))
    }

    /// The inverse of [`Self::point`].
    fn uv(&self, depth: f64, point: Pos2) -> Vec2 {
        let from_corner = point - self.point(depth, Pos2::ZERO);
        let u = from_corner.x / self.across.x;
        vec2(u, (from_corner.y - self.across.y * u) / self.down.y)
    }
}

/// From 0 to 1. The root spreads the far layers, whose ratios lie close together.
fn place_on_rail(depth: f64) -> f32 {
    if depth.is_finite() { (depth.clamp(0.0, NEAREST) / NEAREST).sqrt() as f32 } else { HUD_PLACE }
}

/// Returns the depth at which each pane after the first starts.
pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, room: Rect, textures: &[TextureId]) -> Vec<f64> {
    let (strip, floor) = room.split_top_bottom_at_y(room.top() + TOP_STRIP);
    ui.painter().rect_filled(strip, 0.0, SUNKEN);
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let mut controls = ui.new_child(UiBuilder::new().max_rect(strip.shrink2(vec2(16.0, 0.0))).layout(layout));
    controls.label("Spread");
    spread_slider(&mut controls, workspace, 200.0);
    controls.add_space(16.0);
    controls.label("Drag a pane nearer or farther to set its speed.");

    let window = workspace.editor.scene().viewport().window.as_vec2();
    let inner =
        Rect::from_min_max(floor.min + vec2(16.0, 4.0), floor.max - vec2(LABEL_LENGTH * 0.6, LABEL_LENGTH * 0.5));
    let stage = Stage::new(inner, window.x / window.y);
    let hovered = interact(ui, workspace, floor, &stage);

    let painter = ui.painter_at(floor);
    let panes = panes(workspace);
    painter.line_segment([stage.knob(0.0), stage.knob(NEAREST)], Stroke::new(1.5, WEAK_TEXT));
    for (pane, &texture) in panes.iter().zip(textures) {
        let depth = *pane.depths.start();
        let is_selected = pane.owners.iter().any(|&owner| workspace.editor.is_selected(owner));
        let uvs = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
        let corners = uvs.map(|uv| stage.point(depth, uv));
        let vertices =
            corners.into_iter().zip(uvs).map(|(pos, uv)| Vertex { pos, uv, color: Color32::WHITE }).collect();
        painter.add(Mesh { vertices, indices: vec![0, 1, 2, 0, 2, 3], texture_id: texture });
        let edge = match hovered == Some(depth) {
            _ if is_selected => Stroke::new(1.5, ACCENT),
            true => Stroke::new(1.5, TEXT),
            false => Stroke::new(1.0, Color32::from_white_alpha(60)),
        };
        painter.add(Shape::closed_line(corners.into(), edge));
    }
    let mut free_from = 0.0_f32;
    for pane in &panes {
        let depth = *pane.depths.start();
        let is_selected = pane.owners.iter().any(|&owner| workspace.editor.is_selected(owner));
        let color = if is_selected {
            ACCENT
        } else if depth.is_finite() {
            TEXT
        } else {
            WEAK_TEXT
        };
        let label = label(workspace, pane);
        let knob = Rect::from_center_size(stage.knob(depth), Vec2::splat(2.0 * KNOB));
        ui.interact(knob, Id::unique(("pane", depth.to_bits())), Sense::hover())
            .widget_info(|| WidgetInfo::labeled(Role::Slider, true, &label));
        painter.circle_filled(knob.center(), if depth.is_finite() { KNOB } else { 2.0 }, color);
        let text = clipped_text(&painter, &label, SMALL_SIZE, LABEL_LENGTH, 1);
        let along = (place_on_rail(depth) * stage.rail.length()).max(free_from);
        free_from = along + LABEL_SPACING;
        let at = stage.knob(0.0) + stage.rail.normalized() * along + vec2(12.0, 2.0);
        painter.add(TextShape::new(at, text, color).with_angle(LABEL_ANGLE));
    }
    panes.iter().skip(1).map(|pane| *pane.depths.start()).collect()
}

/// One control for all depths: to the left the layers lie close together, and to the right far apart.
pub(super) fn spread_slider(ui: &mut Ui, workspace: &mut Workspace, width: f32) {
    let depths = workspace.editor.scene_mut().depths();
    let farthest = depths.iter().map(|&(depth, _)| depth).find(|&depth| depth > 0.0 && depth < 1.0);
    let before = farthest.map_or(*SPREADS.start(), |depth| -depth.log2());
    let mut spread = before;
    let control = ui.add_enabled_ui(farthest.is_some(), |ui| slider(ui, "Spread", width, &mut spread, SPREADS));
    control.response.on_hover_text("Flattens or deepens the whole scene, by changing all scroll speeds but 0 and 1");
    if control.inner {
        let Workspace { panels, editor, .. } = workspace;
        let drag = panels.depth_drag.get_or_insert_with(|| DepthDrag { grip: editor.grip_all_depths(), from: before });
        editor.spread(&drag.grip, spread / drag.from);
    }
}

fn panes(workspace: &mut Workspace) -> Vec<Pane> {
    let planes = workspace.editor.scene_mut().depths();
    let by_depth: Vec<_> = planes.chunk_by(|a, b| a.0 == b.0).collect();
    let pane = |shared: &[&[(f64, NodeId)]]| Pane {
        depths: shared[0][0].0..=shared[shared.len() - 1][0].0,
        owners: shared.iter().flat_map(|planes| planes.iter().map(|&(_, owner)| owner)).collect(),
    };
    by_depth.chunks(by_depth.len().div_ceil(MAX_PANES).max(1)).map(pane).collect()
}

fn label(workspace: &Workspace, pane: &Pane) -> String {
    let depth = *pane.depths.start();
    let name = workspace.title(pane.owners[0]);
    match pane.owners.len() {
        _ if depth.is_infinite() => "fixed to the screen".to_owned(),
        1 => format!("{depth:.2}  {name}"),
        count => format!("{depth:.2}  ({count})  {name}"),
    }
}

/// Returns the depth of the pane that the pointer is over.
fn interact(ui: &Ui, workspace: &mut Workspace, floor: Rect, stage: &Stage) -> Option<f64> {
    let response = ui.interact(floor.with_max_x(floor.right() - 8.0), Id::unique("panes"), Sense::CLICK | Sense::DRAG);
    let start = ui.input(|input| input.pointer.press_origin());
    if response.drag_started() || response.clicked() {
        let picked = start.or(response.interact_pointer_pos()).and_then(|pointer| layers_at(workspace, stage, pointer));
        let (depth, layers) = picked.unwrap_or_default();
        workspace.editor.select(layers.iter().copied());
        if response.drag_started() {
            let grip = workspace.editor.grip_depths(&layers);
            workspace.panels.depth_drag = Some(DepthDrag { grip, from: place_on_rail(depth).into() });
        }
    }
    if response.dragged()
        && let Some((drag, travel)) = workspace.panels.depth_drag.as_ref().zip(response.total_drag_delta())
    {
        let place = (drag.from + f64::from(travel.dot(stage.rail) / stage.rail.length_sq())).clamp(0.0, 1.0);
        let depth = (place * place * NEAREST * 100.0).round() / 100.0;
        workspace.editor.set_depth(&drag.grip, depth);
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        return None;
    }
    if let Some(drag) = workspace.panels.depth_drag.take_if(|_| response.drag_stopped()) {
        workspace.edit(|editor| editor.restack_by_depth(&drag.grip));
    }
    let (depth, _) = layers_at(workspace, stage, response.hover_pos()?)?;
    ui.ctx().set_cursor_icon(CursorIcon::Grab);
    Some(depth)
}

/// The layers whose knob is at `pointer`, or else the nearest one that has paint there, with its pane's depth.
fn layers_at(workspace: &mut Workspace, stage: &Stage, pointer: Pos2) -> Option<(f64, Vec<NodeId>)> {
    let mut panes = panes(workspace);
    panes.retain(|pane| pane.depths.start().is_finite());
    let distance = |pane: &Pane| stage.knob(*pane.depths.start()).distance(pointer);
    if let Some(pane) =
        panes.iter().filter(|pane| distance(pane) <= 2.0 * KNOB).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    {
        // Of layers that share a pane, one can be taken out by selecting it first.
        let selected: Vec<_> =
            pane.owners.iter().copied().filter(|&owner| workspace.editor.is_selected(owner)).collect();
        return Some((*pane.depths.start(), if selected.is_empty() { pane.owners.clone() } else { selected }));
    }
    let scene = workspace.editor.scene_mut();
    panes.iter().rev().find_map(|pane| {
        let uv = stage.uv(*pane.depths.start(), pointer);
        let painted =
            scene.painted_nodes(DVec2::new(uv.x.into(), uv.y.into()) * scene.viewport().window.as_dvec2(), 0.1);
        let owner = |node| {
            scene
                .lineage(node)
                .find(|&above| scene[above].layer().is_some())
                .filter(|layer| pane.owners.contains(layer))
        };
        Some((*pane.depths.start(), vec![painted.into_iter().find_map(owner)?]))
    })
}
