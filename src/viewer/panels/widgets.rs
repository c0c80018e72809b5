//! Buttons, headings and rows that all panels share.

use std::sync::Arc;

use egui::{
    Align, Align2, Button, Color32, FontId, Galley, Label, Layout, Painter, Rect, Response, RichText, Role, Sense,
    Stroke, StrokeKind, Ui, WidgetInfo, text::LayoutJob, vec2,
};

use super::icons::Icon;
use crate::viewer::{
    commands::Command,
    style::{
        ACCENT, CONTROL_HEIGHT, FAINT, HOVERED, ON_ACCENT, RAISED, ROUNDING, SELECTED, SMALL_SIZE, TEXT, TEXT_SIZE,
        WEAK_TEXT,
    },
    workspace::Workspace,
};

pub(super) const LABEL_WIDTH: f32 = 92.0;
const ICON_BUTTON: f32 = 24.0;
const CHECKER: f32 = 5.0;

/// `name` is for those who cannot see it. `text` is written beside the icon.
pub(super) fn icon_button(ui: &mut Ui, icon: Icon, name: &str, text: &str, is_on: bool) -> Response {
    let galley = ui.painter().layout_no_wrap(text.to_owned(), FontId::proportional(TEXT_SIZE), Color32::PLACEHOLDER);
    let width = if text.is_empty() { ICON_BUTTON } else { ICON_BUTTON + galley.size().x + 10.0 };
    let (place, response) = ui.allocate_exact_size(vec2(width, CONTROL_HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_on, name));
    if is_on || response.hovered() {
        ui.painter().rect_filled(place, ROUNDING, if is_on { SELECTED } else { HOVERED });
    }
    focus_ring(ui, &response);
    let color = if is_on { ACCENT } else { TEXT };
    let inset = if text.is_empty() { 0.0 } else { 2.0 };
    icon.paint(ui.painter(), place.left_center() + vec2(ICON_BUTTON / 2.0 + inset, 0.0), color);
    ui.painter().galley(place.left_center() + vec2(ICON_BUTTON + 3.0, -galley.size().y / 2.0), galley, color);
    response
}

/// Its tooltip has the command's name and key.
pub(super) fn command_button(ui: &mut Ui, workspace: &mut Workspace, command: Command, icon: Icon, text: &str) {
    let row = command.row();
    let is_on = row.is_on.is_some_and(|is_on| is_on(workspace)) && command != Command::Panels;
    let button =
        ui.add_enabled_ui((row.is_enabled)(workspace), |ui| icon_button(ui, icon, row.name, text, is_on)).inner;
    if button.on_hover_text(command.tooltip()).clicked() {
        workspace.run_later(command);
    }
}

pub(super) fn menu_item(ui: &mut Ui, workspace: &mut Workspace, command: Command) {
    let row = command.row();
    let key = RichText::new(command.key().unwrap_or_default()).color(WEAK_TEXT);
    let item = ui.horizontal(|ui| {
        let (tick, _) = ui.allocate_exact_size(vec2(12.0, CONTROL_HEIGHT), Sense::hover());
        if row.is_on.is_some_and(|is_on| is_on(workspace)) {
            Icon::Tick.paint(ui.painter(), tick.center(), ACCENT);
        }
        let button = Button::new(row.name).shortcut_text(key).min_size(vec2(250.0, CONTROL_HEIGHT));
        ui.add_enabled((row.is_enabled)(workspace), button)
    });
    if item.inner.clicked() {
        workspace.run_later(command);
        ui.close();
    }
}

/// The one that a dialog or a row leads to.
pub(super) fn main_button(text: &str) -> Button<'_> {
    Button::new(RichText::new(text).color(ON_ACCENT)).fill(ACCENT)
}

pub(super) fn modal(context: &egui::Context, name: &str) -> egui::Modal {
    egui::Modal::new(egui::Id::unique(name)).frame(egui::Frame::window(&context.global_style()))
}

pub(super) fn focus_ring(ui: &Ui, response: &Response) {
    if response.has_focus() {
        ui.painter().rect_stroke(response.rect, ROUNDING, Stroke::new(1.0, ACCENT), StrokeKind::Inside);
    }
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(text.to_uppercase()).size(SMALL_SIZE - 1.0).extra_letter_spacing(1.0).color(WEAK_TEXT));
}

pub(super) fn hint(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).color(WEAK_TEXT)).wrap());
}

/// A label of the usual width, and beside it what `add` adds, which is given the label's response.
pub(super) fn labelled<T>(ui: &mut Ui, label: impl Into<RichText>, add: impl FnOnce(&mut Ui, Response) -> T) -> T {
    let row = ui.horizontal(|ui| {
        let cell =
            ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, CONTROL_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
                ui.set_width(LABEL_WIDTH);
                ui.add(Label::new(label.into()).truncate())
            });
        add(ui, cell.inner)
    });
    row.inner
}

/// Buttons side by side that fill `width`, of which one may be chosen. Returns the one that was clicked.
pub(super) fn segments(ui: &mut Ui, width: f32, names: &[&str], chosen: Option<usize>) -> Option<usize> {
    let (all, response) = ui.allocate_exact_size(vec2(width, CONTROL_HEIGHT), Sense::hover());
    ui.painter().rect_filled(all, ROUNDING, RAISED);
    let font = FontId::proportional(SMALL_SIZE + 0.5);
    let natural = |name: &&str| ui.painter().layout_no_wrap((*name).to_owned(), font.clone(), TEXT).size().x;
    let widths: Vec<_> = names.iter().map(natural).collect();
    let padding = (width - widths.iter().sum::<f32>()) / names.len() as f32;
    let mut left = all.left();
    let mut clicked = None;
    for (number, (name, natural)) in names.iter().zip(widths).enumerate() {
        let place = Rect::from_x_y_ranges(left..=left + natural + padding, all.y_range());
        left = place.right();
        let is_chosen = chosen == Some(number);
        let segment = ui.interact(place, response.id.with(number), Sense::click());
        segment.widget_info(|| WidgetInfo::selected(Role::RadioButton, ui.is_enabled(), is_chosen, name));
        if is_chosen || segment.hovered() {
            ui.painter().rect_filled(place, ROUNDING, if is_chosen { SELECTED } else { HOVERED });
        }
        focus_ring(ui, &segment);
        ui.painter().text(
            place.center(),
            Align2::CENTER_CENTER,
            name,
            font.clone(),
            if is_chosen { ACCENT } else { TEXT },
        );
        if segment.clicked() {
            clicked = Some(number);
        }
    }
    clicked
}

/// Cut short with an ellipsis after so many `lines`.
pub(super) fn clipped_text(painter: &Painter, text: &str, size: f32, width: f32, lines: usize) -> Arc<Galley> {
    let mut job = LayoutJob::simple(text.to_owned(), FontId::proportional(size), Color32::PLACEHOLDER, width);
    job.wrap.max_rows = lines;
    job.wrap.break_anywhere = lines == 1;
    painter.layout_job(job)
}

/// What shows through transparent paint.
pub(super) fn checkerboard(painter: &Painter, place: Rect) {
    painter.rect_filled(place, 0.0, Color32::from_gray(150));
    let cells = (place.size() / CHECKER).ceil();
    for (x, y) in
        (0..cells.x as u16).flat_map(|x| (0..cells.y as u16).map(move |y| (x, y))).filter(|(x, y)| (x + y) % 2 == 0)
    {
        let cell = Rect::from_min_size(place.min + vec2(x.into(), y.into()) * CHECKER, vec2(CHECKER, CHECKER));
        painter.add(egui::Shape::mesh(plain_rect(cell.intersect(place), FAINT)));
    }
}

/// Without the soft edge that egui gives a shape, which would blur small cells.
fn plain_rect(place: Rect, color: Color32) -> egui::Mesh {
    let mut mesh = egui::Mesh::default();
    mesh.add_colored_rect(place, color);
    mesh
}

/// With a colour at each corner: top left, top right, bottom left and bottom right.
pub(super) fn shaded_rect(painter: &Painter, place: Rect, colors: [Color32; 4]) {
    let mut mesh = plain_rect(place, Color32::WHITE);
    for (vertex, color) in mesh.vertices.iter_mut().zip(colors) {
        vertex.color = color;
    }
    painter.add(mesh);
}

pub(super) fn to_gui(crate::base::Color([r, g, b, a]): crate::base::Color) -> Color32 {
    Color32::from_rgba_unmultiplied(r, g, b, a)
}
