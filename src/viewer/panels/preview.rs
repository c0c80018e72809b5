//! The room that the panels leave: the scene on the screen that is previewed, or its exploded view.

use egui::{Align2, Area, Color32, Frame, Id, Rect, Sense, TextureId, Ui, Vec2};

use super::{
    exploded, figure,
    layers::context_menu,
    marks::{self, Pen},
    thumbnails::WHOLE,
    widgets::{hint, main_button, shaded_rect},
};
use crate::{
    scene::Policy,
    viewer::{commands::Command, workspace::Workspace},
};

/// Around a screen that does not fill the room.
const SURROUND: Color32 = Color32::from_rgb(17, 16, 20);
/// Behind the panes of the exploded view. Both dark and light art show against it.
const FLOOR: Color32 = Color32::from_rgb(66, 65, 76);
/// Of the room's height, the pixels that a pane of the exploded view gets.
const PANE_SHARE: f32 = 0.6;
/// In points: how near the pointer must be to a handle or a guide.
const REACH: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, serde::Serialize)]
pub(in crate::viewer) enum Screen {
    /// Whatever room there is, pixel for pixel.
    #[default]
    Window,
    Design,
    Pixels([u32; 2]),
}

/// What has to be drawn into the textures that the preview shows.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::viewer) struct Picture {
    /// The room that the panels leave, and where the scene's window lies in it, in points.
    pub room: Rect,
    pub place: Rect,
    /// The depth at which each texture after the first starts.
    pub boundaries: Vec<f64>,
    /// The pixel of the window to which the first texture is to be copied, if egui does not paint it.
    pub copied_to: Option<[u32; 2]>,
    pub shows_overdraw: bool,
}

/// Those that the scene is drawn into.
#[derive(Clone, Copy)]
pub(in crate::viewer) struct Textures<'a> {
    pub ids: &'a [TextureId],
    /// Whether one that is shown pixel for pixel need not be painted.
    pub can_be_copied: bool,
}

/// Fits the scene's window into the room, and paints the `textures` that the returned picture is to be drawn into.
pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, textures: Textures<'_>) -> Picture {
    let room = ui.available_rect_before_wrap();
    let place = fit(ui, workspace, room);
    let mut picture =
        Picture { room, place, boundaries: Vec::new(), copied_to: None, shows_overdraw: workspace.overlays.overdraw };
    if workspace.is_exploded() {
        ui.painter().rect_filled(room, 0.0, FLOOR);
        picture.boundaries = exploded::show(ui, workspace, room, textures.ids);
    } else {
        show_flat(ui, workspace, &mut picture, textures);
    }
    if workspace.preferences.shows_panels && workspace.editor.is_blank() && workspace.dialog.is_none() {
        invite(ui, workspace, room);
    }
    picture
}

/// Sets the scene's window, and returns its place.
fn fit(ui: &Ui, workspace: &mut Workspace, room: Rect) -> Rect {
    let scale = ui.pixels_per_point();
    let settings = workspace.editor.scene().settings();
    let whole = |pixels: Vec2| (pixels + Vec2::splat(0.01)).floor().max(Vec2::splat(1.0));
    // No wider than its shape, where a layer of just that width would leave a gap.
    let shaped = |shape: Vec2, height: f32| whole(shape * whole(Vec2::splat(height)).y / shape.y);
    let fitted = |shape: Vec2| shaped(shape, shape.y * (room.size() * scale / shape).min_elem());
    let screen = if workspace.preferences.shows_panels { workspace.screen } else { Screen::Window };
    let real = match screen {
        Screen::Window => whole(room.size() * scale),
        Screen::Design => Vec2::from(settings.natural_window().as_vec2().to_array()),
        Screen::Pixels(size) => Vec2::from(size.map(|side| side as f32)),
    };
    let shown = if screen == Screen::Window { real } else { fitted(real) };
    // Most policies give the same picture at any size of one shape. But a fault may be a single pixel wide.
    let needs_real_size =
        matches!(settings.policy, Policy::NoScale | Policy::PixelPerfect) || workspace.findings.spotlight.is_some();
    let pixels = match () {
        () if needs_real_size => real,
        () if workspace.is_exploded() => shaped(shown, shown.y.min(room.height() * scale * PANE_SHARE)),
        () => shown,
    };
    let pixels = pixels.min(Vec2::splat(ui.input(|input| input.max_texture_side) as f32));
    workspace.editor.scene_mut().set_window((pixels.x as u32, pixels.y as u32));
    workspace.reach = f64::from(REACH * scale * pixels.x / shown.x);
    let corner = (room.center().to_vec2() * scale - shown / 2.0).round() / scale;
    Rect::from_min_size(corner.to_pos2(), shown / scale)
}

/// The figure goes behind the layers that are nearer than it, so those get a texture of their own.
fn show_flat(ui: &mut Ui, workspace: &mut Workspace, picture: &mut Picture, textures: Textures<'_>) {
    let Picture { room, place, .. } = *picture;
    let scene = workspace.editor.scene();
    let in_pixels = place * ui.pixels_per_point();
    let is_opaque = scene.settings().background.0[3] == u8::MAX && !picture.shows_overdraw;
    let painter = ui.painter_at(place);
    if textures.can_be_copied && is_opaque && in_pixels.width().round() as u32 == scene.viewport().window.x {
        picture.copied_to = Some([in_pixels.left().round() as u32, in_pixels.top().round() as u32]);
        for bar in [
            room.with_max_x(place.left()),
            room.with_min_x(place.right()),
            room.with_max_y(place.top()),
            room.with_min_y(place.bottom()),
        ] {
            shaded_rect(ui.painter(), bar, [SURROUND; 4]);
        }
    } else {
        if !is_opaque || !place.expand(1.0).contains_rect(room) {
            shaded_rect(ui.painter(), room, [SURROUND; 4]);
        }
        painter.image(textures.ids[0], place, WHOLE, Color32::WHITE);
    }
    let pen = Pen::new(&painter, place, workspace.editor.scene());
    if workspace.play.figure.is_some() {
        figure::paint(ui, &pen, workspace);
        let depths = workspace.editor.scene_mut().depths();
        picture
            .boundaries
            .extend(depths.into_iter().map(|(depth, _)| depth).find(|&depth| depth > 1.0 && depth.is_finite()));
    }
    if !picture.boundaries.is_empty() {
        painter.image(textures.ids[1], place, WHOLE, Color32::WHITE);
    }
    if workspace.preferences.shows_panels {
        marks::show(&Pen::new(&ui.painter_at(room), place, workspace.editor.scene()), workspace);
        let canvas = ui.interact(place.shrink(REACH), Id::unique("canvas"), Sense::CLICK);
        if let Some(pixel) = workspace.pointer.filter(|_| canvas.secondary_clicked())
            && workspace.handle_at(pixel).is_none()
        {
            workspace.click(pixel, false);
        }
        canvas.context_menu(|ui| context_menu(ui, workspace));
    }
}

/// For a scene that has nothing in it yet.
fn invite(ui: &Ui, workspace: &mut Workspace, room: Rect) {
    Area::new(Id::unique("invitation")).pivot(Align2::CENTER_CENTER).fixed_pos(room.center()).show(ui.ctx(), |ui| {
        Frame::window(ui.style()).inner_margin(24).show(ui, |ui| {
            ui.set_width(330.0);
            ui.heading("Bring in your layers");
            hint(ui, "Drop images, a folder, or an Aseprite, Photoshop or OpenRaster file on this window.");
            ui.add_space(10.0);
            ui.horizontal(|ui| {
                for (button, command) in [
                    (main_button("Add a folder…"), Command::AddFolder),
                    (egui::Button::new("Add images…"), Command::AddLayers),
                ] {
                    if ui.add(button).on_hover_text(command.tooltip()).clicked() {
                        workspace.run_later(command);
                    }
                }
            });
        });
    });
}
