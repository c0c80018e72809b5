//! The fields of the selection and of the scene, as the table of fields gives them.

use egui::{Button, CollapsingHeader, Id, RichText, Ui};

use super::{
    color, controls, exploded,
    icons::Icon,
    shot,
    widgets::{heading, hint, icon_button, labelled},
};
use crate::{
    base::printable,
    document::{Field, Group, Plain, Row},
    editor::{Entry, Presence},
    scene::NodeId,
    viewer::{
        style::{ACCENT, CONTROL_HEIGHT, TEXT, WEAK_TEXT},
        wording::{counted, plain},
        workspace::{Typing, Workspace},
    },
};

/// In the order in which they are shown. [`Group::More`] follows, folded.
const GROUPS: [(Group, &str); 7] = [
    (Group::Art, ""),
    (Group::Motion, "Motion"),
    (Group::Place, "Place"),
    (Group::Screen, "Screen"),
    (Group::Look, "Look"),
    (Group::Air, "Air and colour"),
    (Group::Camera, "Camera"),
];
/// The column at the right, in which a field is reset.
const RESET_WIDTH: f32 = 30.0;

pub(super) fn show_selection(ui: &mut Ui, workspace: &mut Workspace) {
    let selected = workspace.editor.selected();
    ui.add_space(3.0);
    match selected.len() {
        0 => return hint(ui, "Click a layer, in the list or in the picture, to change it."),
        1 => {}
        count => hint(ui, &format!("{} selected. A change goes to all of them.", counted(count, "layer"))),
    }
    show(ui, workspace, &selected);
}

pub(super) fn show_scene(ui: &mut Ui, workspace: &mut Workspace) {
    heading(ui, "Depth");
    labelled(ui, RichText::new("Spread").color(WEAK_TEXT), |ui, _| {
        exploded::spread_slider(ui, workspace, ui.available_width() - RESET_WIDTH)
    });
    let scene = workspace.editor.scene();
    let root = scene.root();
    let world = scene.children(root).into_iter().flatten().find(|&node| scene[node].parallax().is_some());
    if let Some(world) = world {
        let entries = workspace.editor.entries(world);
        for entry in entries.iter().filter(|entry| matches!(entry.field, Field::Haze | Field::Grade)) {
            ui.push_id(entry.field, |ui| show_entry(ui, workspace, &[world], entry));
        }
    }
    show(ui, workspace, &[root]);
    shot::show(ui, workspace);
}

/// The values are those of the first of `nodes`.
fn show(ui: &mut Ui, workspace: &mut Workspace, nodes: &[NodeId]) {
    let mut entries = workspace.editor.entries(nodes[0]);
    entries.retain(|entry| nodes.len() == 1 || !matches!(entry.field, Field::Name | Field::Text | Field::Layout));
    // Where a layer lies matters more than how large it is.
    entries.sort_by_key(|entry| entry.field == Field::Size);
    let origin = workspace.editor.origin(nodes[0]);
    let mut show_group = |ui: &mut Ui, group: Group| {
        for entry in entries.iter().filter(|entry| entry.group == group) {
            ui.push_id((origin, entry.field), |ui| show_entry(ui, workspace, nodes, entry));
        }
    };
    for (group, title) in GROUPS.into_iter().filter(|(group, _)| entries.iter().any(|entry| entry.group == *group)) {
        if !title.is_empty() {
            heading(ui, title);
        }
        show_group(ui, group);
    }
    ui.add_space(4.0);
    CollapsingHeader::new(RichText::new("More").color(WEAK_TEXT)).show_unindented(ui, |ui| show_group(ui, Group::More));
}

fn show_entry(ui: &mut Ui, workspace: &mut Workspace, nodes: &[NodeId], entry: &Entry) {
    let is_unadded =
        entry.presence == Presence::Absent && !matches!(entry.rows[..], [Row { value: Plain::File(_), .. }]);
    for (number, row) in entry.rows.iter().enumerate().take(if is_unadded { 1 } else { usize::MAX }) {
        let name = if row.part.is_empty() || is_unadded { entry.label } else { &row.part };
        let color = if entry.is_edited { ACCENT } else { WEAK_TEXT };
        let is_switch = matches!(row.value, Plain::Switch(_));
        // A switch has its name beside it, where there is more room.
        labelled(ui, RichText::new(if is_switch { "" } else { name }).color(color), |ui, label| {
            let help = plain(row.help.unwrap_or(entry.field.help()));
            label.on_hover_text(&help);
            let width = ui.available_width() - RESET_WIDTH;
            let mut value = row.value.clone();
            let cell = egui::vec2(width, CONTROL_HEIGHT);
            ui.allocate_ui_with_layout(cell, *ui.layout(), |ui| {
                ui.set_width(width);
                let id = ui.scope_id().with(number);
                match &mut value {
                    _ if is_unadded => {
                        if ui.button("Add").accessible_name(format!("Add {name}")).on_hover_text(&help).clicked() {
                            workspace.edit(|editor| editor.add_field(nodes, entry.field));
                        }
                    }
                    Plain::Numbers(numbers) => controls::numbers(ui, id, name, entry.control, numbers),
                    Plain::Ranged(number, range) => controls::ranged(ui, name, number, *range),
                    Plain::Limit(limit) => controls::limit(ui, name, limit),
                    Plain::Switch(is_on) => {
                        _ = ui
                            .checkbox(is_on, RichText::new(name).color(if entry.is_edited { ACCENT } else { TEXT }))
                            .on_hover_text(&help)
                    }
                    Plain::Color(color) => color::control(ui, id, name, color, &mut workspace.eyedropper),
                    Plain::Choice { chosen, names } => controls::choice(ui, id, names, chosen),
                    Plain::Text(text) => text_field(
                        ui,
                        workspace,
                        id,
                        Typing {
                            node: nodes[0],
                            field: entry.field,
                            row: number,
                            text: text.clone(),
                            is_in_list: false,
                            is_new: false,
                        },
                    ),
                    Plain::File(path) => file_button(ui, workspace, entry.field, path),
                }
            });
            if value != row.value {
                workspace.edit(|editor| editor.set_row(nodes, entry.field, number, &row.value, &value));
            }
            if number == 0 && entry.presence == Presence::Set {
                let name = format!("Reset {}", entry.label.to_lowercase());
                if icon_button(ui, Icon::Reset, &name, "", false).on_hover_text(&name).clicked() {
                    workspace.edit(|editor| editor.reset_field(nodes, entry.field));
                }
            }
        });
    }
}

/// `resting` is what typing would start from.
fn text_field(ui: &mut Ui, workspace: &mut Workspace, id: Id, mut resting: Typing) {
    let is_this = |typing: &Typing| {
        !typing.is_in_list && (typing.node, typing.field, typing.row) == (resting.node, resting.field, resting.row)
    };
    let width = ui.available_width();
    if workspace.typing.as_ref().is_some_and(is_this) {
        return controls::typing_field(ui, workspace, id, width);
    }
    let response = ui.add(controls::text_edit(&mut resting.text, resting.field, id, width));
    if response.has_focus() {
        workspace.finish_typing();
        workspace.typing = Some(resting);
    }
}

fn file_button(ui: &mut Ui, workspace: &mut Workspace, field: Field, path: &str) {
    let name = if path.is_empty() { "Choose…" } else { path.rsplit('/').next().unwrap_or(path) };
    let button = Button::new(printable(name)).truncate().min_size(egui::vec2(ui.available_width(), CONTROL_HEIGHT));
    let tooltip = if path.is_empty() {
        plain(field.help())
    } else {
        format!("{}\nClick to choose another file", printable(path))
    };
    if ui.add(button).on_hover_text(tooltip).clicked() {
        workspace.choose_file_for(field);
    }
}
