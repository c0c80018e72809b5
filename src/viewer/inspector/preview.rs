//! The room that the panels leave: the scene on the screen that is previewed, or its exploded view.

use std::ops::RangeInclusive;

use egui::{Align2, Color32, FontId, Mesh, Pos2, Rect, Shape, Stroke, TextureId, Ui, Vec2, epaint::Vertex, pos2, vec2};

use super::marks::{self, Overlays};
use crate::{base::Color, editor::Editor};

/// Beyond this many depths, neighbours share a pane.
pub(in crate::viewer) const MAX_PANES: usize = 14;
/// What the frame is cleared to, which costs less than painting the room.
pub(in crate::viewer) const SURROUND: Color = Color([17, 16, 20, 255]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Screen {
    /// Whatever room there is, pixel for pixel.
    #[default]
    Window,
    Pixels([u32; 2]),
}

/// What has to be drawn into the textures that the preview shows.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::viewer) struct Picture {
    /// The room that the panels leave, and where the scene's window lies in it, in points.
    pub room: Rect,
    pub place: Rect,
    /// The depths in each pane of the exploded view. Empty for the whole scene in one texture.
    pub panes: Vec<RangeInclusive<f64>>,
    pub shows_overdraw: bool,
}

impl Picture {
    /// The boundaries that give the renderer one range of depths for each pane.
    pub fn depth_boundaries(&self) -> Vec<f64> {
        self.panes.iter().skip(1).map(|depths| *depths.start()).collect()
    }
}

/// Fits the scene's window into the room, and paints the `textures` that the returned picture is to be drawn into.
pub(super) fn show(
    ui: &mut Ui,
    editor: &mut Editor,
    screen: Screen,
    overlays: &Overlays,
    textures: &[TextureId],
) -> Picture {
    let room = ui.available_rect_before_wrap();
    let scale = ui.pixels_per_point();
    let painter = ui.painter_at(room);
    let whole_pixels = |points: Vec2| (points * scale).floor().max(Vec2::splat(1.0));

    let pixels = match screen {
        Screen::Window => whole_pixels(room.size()),
        Screen::Pixels(size) => Vec2::from(size.map(|side| side as f32)),
    };
    let pixels = pixels.min(Vec2::splat(ui.input(|input| input.max_texture_side) as f32));
    editor.scene_mut().set_window((pixels.x as u32, pixels.y as u32));
    let size = if screen == Screen::Window {
        pixels / scale
    } else {
        // As large as fits, up to twice its own size.
        let fitted = pixels * (room.size() / pixels).min_elem();
        whole_pixels(fitted + Vec2::splat(0.01)).min(pixels * 2.0) / scale
    };
    let corner = ((room.center() - size / 2.0).to_vec2() * scale).round() / scale;
    let place = Rect::from_min_size(corner.to_pos2(), size);

    let mut panes = Vec::new();
    if overlays.exploded {
        let depths = editor.scene_mut().depths();
        let depths_per_pane = depths.len().div_ceil(MAX_PANES).max(1);
        panes = depths.chunks(depths_per_pane).map(|pane| pane[0]..=pane[pane.len() - 1]).collect();
    }
    if panes.is_empty() {
        painter.image(textures[0], place, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        marks::show(&painter, editor, place, overlays);
    } else {
        explode(&painter, room.shrink(28.0), pixels.x / pixels.y, &panes, textures);
    }
    Picture { room, place, panes, shows_overdraw: overlays.overdraw }
}

/// The panes of a multiplane camera, seen from the side and a little above. A pane's distance is the inverse of its ratio.
fn explode(painter: &egui::Painter, room: Rect, aspect: f32, panes: &[RangeInclusive<f64>], textures: &[TextureId]) {
    // In heights of a pane: its two sides, and the way from the first pane to the last.
    let across = vec2(0.6 * aspect, 0.13 * aspect);
    let down = vec2(0.0, 1.0);
    let row = vec2(-1.5, 0.42);
    let extent = across + down + row.abs();
    let unit = (room.size() / extent).min_elem();
    let origin = room.center() - extent * unit / 2.0 + vec2(-row.x * unit, 0.0);
    let nearness = |depths: &RangeInclusive<f64>| depths.start().clamp(0.0, 1.5).sqrt() as f32;
    let far = nearness(&panes[0]);
    let near = nearness(&panes[panes.len() - 1]);
    for (index, (depths, &texture)) in panes.iter().zip(textures).enumerate() {
        // Half by depth and half evenly, so that panes of nearly one depth still come apart.
        let by_depth = (nearness(depths) - far) / (near - far).max(1e-6);
        let evenly = index as f32 / (panes.len() - 1).max(1) as f32;
        let corner = origin + row * unit * (by_depth + evenly) / 2.0;
        let uvs = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
        let points = uvs.map(|uv| corner + (across * uv.x + down * uv.y) * unit);
        let vertices = points.into_iter().zip(uvs).map(|(pos, uv)| Vertex { pos, uv, color: Color32::WHITE }).collect();
        painter.add(Mesh { vertices, indices: vec![0, 1, 2, 0, 2, 3], texture_id: texture });
        painter.add(Shape::closed_line(points.into(), Stroke::new(1.0, Color32::from_white_alpha(70))));
        let label = if depths.start().is_finite() { format!("{:.2}", depths.start()) } else { "HUD".to_owned() };
        painter.text(
            points[2] + vec2(2.0, 4.0),
            Align2::LEFT_TOP,
            label,
            FontId::proportional(12.0),
            Color32::from_gray(200),
        );
    }
}
