//! One row of the list of layers: its eye, thumbnail, name, ratio and lock.

use egui::{Align2, Color32, FontId, Id, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::{
    controls,
    icons::Icon,
    layers::{Row, context_menu},
    widgets::focus_ring,
};
use crate::viewer::{
    style::{ACCENT, FAINT, RAISED, ROUNDING, SELECTED, SMALL_SIZE, TEXT, TEXT_SIZE, WEAK_TEXT},
    workspace::Workspace,
};

pub(super) const ROW_HEIGHT: f32 = 30.0;
pub(super) const INDENT: f32 = 12.0;
const MOST_INDENT: f32 = 72.0;
/// No panel is wide enough for more.
const MOST_LETTERS: usize = 80;
const SWITCH: f32 = 24.0;
const FOLD: f32 = 14.0;
const THUMBNAIL: f32 = 44.0;

/// What the user has done to a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Deed {
    Select,
    ToggleSelected,
    SelectUpTo,
    Grab,
    OpenMenu,
    Rename,
    Fold,
    ToggleVisible,
    Solo,
    Lock,
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, Row { node, depth }: Row) -> Option<Deed> {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
    let own = workspace.editor.scene().node(node).ok()?.clone();
    let response = ui.interact(row, Id::unique(("layer", workspace.editor.origin(node))), Sense::click_and_drag());
    let name = workspace.title(node);
    let is_selected = workspace.editor.is_selected(node);
    let is_hovered = ui.rect_contains_pointer(row);
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_selected, &name));
    if is_selected || is_hovered {
        ui.painter().rect_filled(row.shrink2(vec2(0.0, 1.0)), ROUNDING, if is_selected { SELECTED } else { RAISED });
    }
    focus_ring(ui, &response);

    let cell = |left: f32, width: f32| Rect::from_min_size(pos2(left, row.top()), vec2(width, ROW_HEIGHT));
    let switch = |ui: &Ui, place: Rect, icon: Icon, verb: &str, color: Color32| -> Response {
        let switch = ui.interact(place, response.id.with(place.left() as i32), Sense::CLICK);
        switch.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{verb} {name}")));
        icon.paint(ui.painter(), place.center(), if switch.hovered() { Color32::WHITE } else { color });
        switch
    };
    let is_solo = workspace.editor.solo() == Some(node);
    let eye = match own.visible() {
        true => switch(ui, cell(row.left() + 2.0, SWITCH), Icon::Eye, "Hide", if is_solo { ACCENT } else { WEAK_TEXT }),
        false => switch(ui, cell(row.left() + 2.0, SWITCH), Icon::ShutEye, "Show", FAINT),
    };
    let eye = eye.on_hover_text("Show or hide  (Ctrl+H). With Alt, show it alone");
    let lock_place = cell(row.right() - SWITCH - 8.0, SWITCH);
    let lock = match workspace.editor.has_own_lock(node) {
        true => switch(ui, lock_place, Icon::Locked, "Unlock", ACCENT),
        false => switch(
            ui,
            lock_place,
            Icon::Unlocked,
            "Lock",
            if is_hovered || is_selected { FAINT } else { Color32::TRANSPARENT },
        ),
    };
    let lock = lock.on_hover_text("Lock or unlock  (Ctrl+L). Clicks go through a locked layer");

    let left = eye.rect.right() + (depth as f32 * INDENT).min(MOST_INDENT);
    let can_fold = !workspace.panels.layers.is_searching() && workspace.has_children(node);
    let fold = can_fold.then(|| match workspace.panels.layers.is_unfolded(&workspace.editor, node) {
        true => switch(ui, cell(left, FOLD), Icon::Unfolded, "Fold", WEAK_TEXT),
        false => switch(ui, cell(left, FOLD), Icon::Folded, "Unfold", WEAK_TEXT),
    });
    let thumbnail = cell(left + FOLD + 2.0, THUMBNAIL).shrink2(vec2(0.0, 3.0));
    workspace.panels.thumbnails.paint(ui, &own, thumbnail);

    let mut name_place = Rect::from_x_y_ranges(thumbnail.right() + 8.0..=lock_place.left(), row.y_range());
    // A group's 1 would read as the speed of what is in it.
    if let Some(layer) = own.layer().filter(|layer| own.parallax().is_none() || layer.ratio != glam::DVec2::ONE) {
        let ratio = layer.ratio[workspace.editor.scene().settings().main_axis()];
        let font = FontId::proportional(SMALL_SIZE);
        name_place.max.x = ui
            .painter()
            .text(name_place.right_center(), Align2::RIGHT_CENTER, format!("{ratio:.2}"), font, WEAK_TEXT)
            .left()
            - 6.0;
    }
    if workspace.typing.as_ref().is_some_and(|typing| typing.is_in_list && typing.node == node) {
        let mut field = ui.new_child(
            egui::UiBuilder::new().max_rect(name_place.with_max_x(lock_place.right()).shrink2(vec2(0.0, 4.0))),
        );
        controls::typing_field(&mut field, workspace, Id::unique("renaming"), f32::INFINITY);
    } else {
        let text = shortened(ui, &name, name_place.width());
        if text.text() != name {
            response.clone().on_hover_text(&name);
        }
        let color = if own.visible() && !workspace.editor.is_hidden(node) { TEXT } else { FAINT };
        ui.painter().galley(name_place.left_center() - vec2(0.0, text.size().y / 2.0), text, color);
    }
    response.context_menu(|ui| context_menu(ui, workspace));

    let modifiers = ui.input(|input| input.modifiers);
    Some(match () {
        () if eye.clicked() && (modifiers.alt || is_solo) => Deed::Solo,
        () if eye.clicked() => Deed::ToggleVisible,
        () if lock.clicked() => Deed::Lock,
        () if fold.is_some_and(|fold| fold.clicked()) => Deed::Fold,
        () if response.drag_started_by(egui::PointerButton::Primary) => Deed::Grab,
        () if response.secondary_clicked() => Deed::OpenMenu,
        () if !response.clicked() => return None,
        () if modifiers.command => Deed::ToggleSelected,
        () if modifiers.shift => Deed::SelectUpTo,
        () if response.double_clicked() && is_selected => Deed::Rename,
        () => Deed::Select,
    })
}

/// Without its middle if it is too long, since the names in a pack tend to start alike.
fn shortened(ui: &Ui, name: &str, width: f32) -> std::sync::Arc<egui::Galley> {
    let lay_out =
        |text: String| ui.painter().layout_no_wrap(text, FontId::proportional(TEXT_SIZE), Color32::PLACEHOLDER);
    let letters: Vec<_> = name.chars().collect();
    let keeping = |kept: usize| {
        let start = &letters[..kept / 3];
        let end = &letters[letters.len() - (kept - start.len())..];
        start.iter().chain(&['…']).chain(end).collect()
    };
    let shorter = (0..letters.len().min(MOST_LETTERS)).rev().map(keeping);
    let whole = (letters.len() <= MOST_LETTERS).then(|| name.to_owned());
    whole
        .into_iter()
        .chain(shorter)
        .map(lay_out)
        .find(|text| text.size().x <= width)
        .unwrap_or_else(|| lay_out(String::new()))
}
