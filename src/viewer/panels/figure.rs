//! The figure that plays the scene: its settings, and how it is drawn.

use egui::{Button, Color32, DragValue, Pos2, Rect, RichText, Stroke, TextureOptions, Ui, Vec2, vec2};
use glam::DVec2;

use super::{
    controls::{numbers, sized, slider},
    icons::Icon,
    marks::Pen,
    thumbnails::WHOLE,
    widgets::{heading, hint, icon_button, labelled, main_button},
};
use crate::document::Control;
use crate::viewer::{
    commands::Command,
    style::{CONTROL_HEIGHT, WEAK_TEXT},
    wording::file_name,
    workspace::{Figure, Purpose, Workspace},
};

const BODY: Color32 = Color32::from_rgb(250, 246, 238);
const SCARF: Color32 = Color32::from_rgb(236, 88, 70);
const OUTLINE: Color32 = Color32::from_rgb(28, 24, 32);
/// In heights of the figure: the way that it covers with two steps.
const STRIDE: f64 = 1.7;
/// A sprite of no more pixels than this is pixel art.
const CRISP_HEIGHT: u32 = 96;
const LARGEST_SPRITE: f64 = 512.0;

pub(super) fn show_settings(ui: &mut Ui, workspace: &mut Workspace) {
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        let name = if workspace.play.figure.is_some() { "Stop playing" } else { "Start playing" };
        if ui.add_sized([110.0, CONTROL_HEIGHT], main_button(name)).on_hover_text(Command::Play.tooltip()).clicked() {
            workspace.run_later(Command::Play);
        }
        hint(ui, "Arrows run, Space jumps.");
    });
    heading(ui, "Figure, in points");
    let design = workspace.editor.scene().settings().design_size;
    let build = workspace.play_build();
    for (name, help, number, range) in [
        ("Height", "From its feet to its head", &mut build.height, 1.0..=design.y / 2.0),
        ("Speed", "How far it runs in a second", &mut build.speed, 1.0..=design.x * 1.5),
        ("Jump", "How high it jumps", &mut build.jump, 0.0..=design.y / 2.0),
        ("Ground", "The height at which it stands", &mut build.ground, 0.0..=design.y),
    ] {
        labelled(ui, RichText::new(name).color(WEAK_TEXT), |ui, label| {
            label.on_hover_text(help);
            if slider(ui, name, ui.available_width() - 62.0, number, range.clone()) {
                *number = number.round();
            }
            let least = if name == "Ground" { f64::MIN } else { *range.start() };
            sized(
                ui,
                56.0,
                DragValue::new(number).range(least..=1e6).max_decimals(0).update_while_editing(false),
                name,
            );
        });
    }
    labelled(ui, RichText::new("Sprite").color(WEAK_TEXT), |ui, _| {
        let name =
            workspace.play.sprite.as_ref().map_or_else(|| "Choose your own…".to_owned(), |(file, _)| file_name(file));
        if ui.add(Button::new(name).truncate().min_size(vec2(ui.available_width() - 30.0, CONTROL_HEIGHT))).clicked() {
            workspace.choose(Purpose::Figure);
        }
        if workspace.play.sprite.is_some()
            && icon_button(ui, Icon::Reset, "Use the stand-in", "", false).on_hover_text("Use the stand-in").clicked()
        {
            workspace.play.sprite = None;
        }
    });
    heading(ui, "Camera");
    labelled(ui, RichText::new("Follows by").color(WEAK_TEXT), |ui, label| {
        label.on_hover_text("How much of a jump the camera goes along with");
        numbers(
            ui,
            ui.scope_id(),
            "Follows by",
            Control::Share,
            std::slice::from_mut(&mut workspace.play_build().follow),
        );
    });
    let out_of_reach = workspace.height_out_of_reach();
    let follow = ui.add_enabled(out_of_reach.is_some(), Button::new("Let the camera follow the jump"));
    if follow.clicked() {
        workspace.let_camera_follow_jump();
    }
    match out_of_reach {
        Some(top) => hint(
            ui,
            &format!("This raises the camera's highest place to {top}. Unlike the figure, that is part of the scene."),
        ),
        None => hint(
            ui,
            "The camera follows the figure within its limits, which are in the Scene tab. The figure is no part of the scene.",
        ),
    }
}

pub(super) fn paint(ui: &Ui, pen: &Pen<'_>, workspace: &mut Workspace) {
    let (Some(figure), Some(build)) = (workspace.play.figure, workspace.play.build) else { return };
    let scene = workspace.editor.scene();
    let at = |height: f64| pen.to_gui(scene.level_to_pixel(DVec2::new(figure.x, build.ground + height)));
    let feet = at(figure.lift);
    let height = feet.y - at(figure.lift + build.height).y;
    let shadow = egui::Shape::ellipse_filled(at(0.0), vec2(0.24, 0.04) * height, Color32::from_black_alpha(80));
    pen.painter.add(shadow);
    let Some((_, sprite)) = &workspace.play.sprite else {
        let phase = (figure.x / (build.height * STRIDE) * std::f64::consts::TAU) as f32;
        return paint_stand_in(pen.painter, figure, feet, height, phase);
    };
    let paint = sprite.paint_bounds();
    let pixels = paint.size.as_dvec2().max(DVec2::ONE);
    let size = (pixels * (LARGEST_SPRITE / pixels.max_element()).min(1.0)).ceil().as_uvec2();
    let options = if size.y <= CRISP_HEIGHT { TextureOptions::NEAREST } else { TextureOptions::LINEAR };
    let texture = workspace.panels.thumbnails.texture(ui, sprite, paint, size, options);
    let shown = vec2((pixels.x / pixels.y) as f32, 1.0) * height;
    let uv = if figure.facing < 0.0 { Rect::from_min_max(WHOLE.right_top(), WHOLE.left_bottom()) } else { WHOLE };
    pen.painter.image(texture, Rect::from_center_size(feet - vec2(0.0, height / 2.0), shown), uv, Color32::WHITE);
}

/// `phase` goes round once with every two steps.
fn paint_stand_in(painter: &egui::Painter, figure: Figure, feet: Pos2, height: f32, phase: f32) {
    // In heights of the figure, forwards and up.
    let at = |point: Vec2| feet + vec2(point.x * figure.facing as f32, -point.y) * height;
    let swing = match figure.in_air {
        Some(_) => 0.8,
        None if figure.running != 0.0 => phase.sin() * 0.85,
        None => 0.12,
    };
    let lean = if figure.running == 0.0 { 0.0 } else { 0.05 };
    let hip = vec2(0.0, 0.38);
    let shoulder = vec2(lean, 0.64);
    let head = vec2(lean * 1.6, 0.86);
    let limb = |from: Vec2, angle: f32, length: f32| from + vec2(angle.sin(), -angle.cos()) * length;
    let flutter =
        if figure.running == 0.0 { vec2(-0.11, 0.58) } else { vec2(-0.24, 0.72 + (phase * 2.0).sin() * 0.025) };
    let parts = [
        (shoulder, limb(shoulder, -swing, 0.25), 0.075, BODY),
        (hip, limb(hip, swing, 0.33), 0.095, BODY),
        (hip, limb(hip, -swing, 0.33), 0.095, BODY),
        (hip + vec2(0.0, 0.03), shoulder, 0.19, BODY),
        (shoulder, limb(shoulder, swing, 0.25), 0.075, BODY),
        (head, head, 0.25, BODY),
        (shoulder + vec2(0.07, 0.08), shoulder + vec2(-0.06, 0.08), 0.06, SCARF),
        (shoulder + vec2(-0.06, 0.08), flutter, 0.05, SCARF),
    ];
    let capsule = |from: Vec2, to: Vec2, width: f32, color: Color32| {
        painter.line_segment([at(from), at(to)], Stroke::new(width, color));
        painter.circle_filled(at(from), width / 2.0, color);
        painter.circle_filled(at(to), width / 2.0, color);
    };
    for (from, to, width, _) in parts {
        capsule(from, to, (width + 0.03) * height, OUTLINE);
    }
    for (from, to, width, color) in parts {
        capsule(from, to, width * height, color);
    }
    painter.circle_filled(at(head + vec2(0.06, 0.01)), 0.018 * height, OUTLINE);
}
