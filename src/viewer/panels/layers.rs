//! The list of layers, with the front one on top. Only the rows in view are laid out, so its length costs nothing.

use egui::{Popup, Rect, ScrollArea, Stroke, StrokeKind, TextEdit, Ui, vec2};
use foldhash::HashSet;

use super::{
    icons::Icon,
    layer_row::{self, Deed, INDENT, ROW_HEIGHT},
    widgets::{command_button, icon_button, menu_item},
};
use crate::{
    build::Origin,
    editor::{Destination, Editor},
    scene::NodeId,
    viewer::{
        commands::{Command, Menu},
        style::{ACCENT, ROUNDING},
        workspace::Workspace,
    },
};

/// A node starts unfolded if it is a parallax node with at most this many layers.
const FEW_LAYERS: usize = 64;
/// Of a row's height, at its top and its bottom: where a drop goes beside it and not into it.
const EDGE_SHARE: f32 = 0.28;
const CONTEXT_MENU: &[&[Command]] = &[
    &[Command::Rename, Command::Duplicate, Command::Delete],
    &[Command::Cut, Command::Copy, Command::Paste],
    &[Command::AddProps, Command::ReplaceImage, Command::Flip],
    &[Command::BringForward, Command::SendBackward, Command::Group, Command::Ungroup, Command::LiftOut],
    &[Command::Solo, Command::Lock],
];

#[derive(Default)]
pub(in crate::viewer) struct Layers {
    search: String,
    /// The nodes whose folding differs from how it starts.
    toggled: HashSet<Origin>,
    rows: Vec<Row>,
    /// The editor's tree revision that the rows were listed for. `None` when they must be listed again.
    listed_for: Option<u64>,
    /// The selection that was last brought into view.
    revealed: Option<Origin>,
    /// The row that is yet to be scrolled to.
    row_to_reveal: Option<usize>,
    is_dragging: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub node: NodeId,
    pub depth: usize,
}

impl Layers {
    pub fn reveal_selection(&mut self) {
        self.revealed = None;
    }

    /// The node `step` rows below the selection. With no selection, the first one that draws something.
    pub fn neighbour(&mut self, editor: &Editor, step: isize) -> Option<NodeId> {
        self.follow(editor);
        let Some(row) = self.row_of(editor.selection) else {
            return self.rows.iter().map(|row| row.node).find(|&node| editor.scene()[node].draws());
        };
        Some(self.rows[row.saturating_add_signed(step).min(self.rows.len() - 1)].node)
    }

    pub(super) fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    pub(super) fn is_unfolded(&self, editor: &Editor, node: NodeId) -> bool {
        let scene = editor.scene();
        if node == scene.root() {
            return true;
        }
        let has_few = || scene.children(node).is_ok_and(|mut children| children.nth(FEW_LAYERS).is_none());
        let starts_unfolded = scene[node].parallax().is_some() && has_few();
        starts_unfolded != editor.origin(node).is_some_and(|origin| self.toggled.contains(&origin))
    }

    pub fn toggle(&mut self, editor: &Editor, node: NodeId) {
        let Some(origin) = editor.origin(node) else { return };
        if !self.toggled.remove(&origin) {
            self.toggled.insert(origin);
        }
        self.listed_for = None;
    }

    fn row_of(&self, node: Option<NodeId>) -> Option<usize> {
        node.and_then(|node| self.rows.iter().position(|row| row.node == node))
    }

    /// Brings the rows up to date, with a new selection among them.
    fn follow(&mut self, editor: &Editor) {
        let selection = editor.selection.and_then(|node| editor.origin(node));
        let is_new_selection = std::mem::replace(&mut self.revealed, selection) != selection;
        for ancestor in editor
            .selection
            .filter(|_| is_new_selection)
            .into_iter()
            .flat_map(|node| editor.scene().lineage(node).skip(1))
        {
            if !self.is_unfolded(editor, ancestor) {
                self.toggle(editor, ancestor);
            }
        }
        if self.listed_for.replace(editor.tree_revision()) != Some(editor.tree_revision()) {
            self.rows = self.list(editor);
        }
        if is_new_selection {
            self.row_to_reveal = self.row_of(editor.selection);
        }
    }

    fn list(&self, editor: &Editor) -> Vec<Row> {
        let scene = editor.scene();
        let wanted = self.search.trim().to_lowercase();
        let mut rows = Vec::new();
        let mut waiting = vec![(scene.root(), 0)];
        while let Some((node, depth)) = waiting.pop() {
            if depth > 0 && wanted.is_empty() {
                rows.push(Row { node, depth: depth - 1 });
            } else if depth > 0 && scene[node].name().to_lowercase().contains(&wanted) {
                rows.push(Row { node, depth: 0 });
            }
            if !wanted.is_empty() || self.is_unfolded(editor, node) {
                waiting.extend(editor.stacked_children(node).into_iter().map(|child| (child, depth + 1)));
            }
        }
        rows
    }

    /// Where the selected nodes would go if they were dropped `at` so many rows from the top.
    fn destination(&self, editor: &Editor, at: f32) -> Option<(usize, Destination)> {
        let number = (at.max(0.0) as usize).min(self.rows.len().checked_sub(1)?);
        let node = self.rows[number].node;
        if editor.scene().lineage(node).any(|above| editor.is_selected(above)) {
            return None;
        }
        let within = at - number as f32;
        let scene = editor.scene();
        // A layer that goes into a picture stops being a layer, which no one wants by a slip of the hand.
        let drags_layers = editor.selected_tops().iter().any(|&dragged| scene[dragged].layer().is_some());
        let takes_them = !drags_layers || scene[node].parallax().is_some() || !scene[node].draws();
        let edge = if takes_them { EDGE_SHARE } else { 0.5 };
        let is_open_above_children = self.rows.get(number + 1).is_some_and(|next| next.depth > self.rows[number].depth);
        let is_in_world = scene.lineage(node).any(|above| scene[above].layer().is_some());
        let destination = match within {
            // Outside the parallax nodes, a layer would be fixed to the screen.
            _ if drags_layers && !is_in_world => scene[node].parallax().map(|_| Destination::Inside(node))?,
            _ if within < edge => Destination::InFrontOf(node),
            _ if within < 1.0 - edge || is_open_above_children && takes_them => Destination::Inside(node),
            _ => Destination::Behind(node),
        };
        Some((number, destination))
    }
}

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    header(ui, workspace);
    workspace.panels.layers.follow(&workspace.editor);
    let count = workspace.panels.layers.rows.len();
    let mut deeds = Vec::new();
    ui.spacing_mut().item_spacing.y = 0.0;
    let list = ScrollArea::vertical().auto_shrink(false).animated(false);
    list.show_rows(ui, ROW_HEIGHT, count, |ui, range| {
        let top = ui.cursor().top() - range.start as f32 * ROW_HEIGHT;
        let across = ui.max_rect().x_range();
        let place_of = |row: usize| {
            Rect::from_x_y_ranges(across, top + row as f32 * ROW_HEIGHT..=top + (row + 1) as f32 * ROW_HEIGHT)
        };
        if let Some(row) = workspace.panels.layers.row_to_reveal.take() {
            ui.scroll_to_rect(place_of(row), None);
        }
        for number in range {
            let row = workspace.panels.layers.rows[number];
            deeds.extend(layer_row::show(ui, workspace, row).map(|deed| (number, deed)));
        }
        if workspace.panels.layers.is_dragging {
            drag(ui, workspace, top, place_of);
        }
    });
    // A drop may have changed the rows.
    let is_current = workspace.panels.layers.listed_for == Some(workspace.editor.tree_revision());
    if let Some((number, deed)) = deeds.pop().filter(|_| is_current) {
        carry_out(workspace, number, deed);
    }
}

pub(super) fn context_menu(ui: &mut Ui, workspace: &mut Workspace) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for (number, section) in CONTEXT_MENU.iter().enumerate() {
        if number > 0 {
            ui.separator();
        }
        for &command in *section {
            menu_item(ui, workspace, command);
        }
    }
}

fn header(ui: &mut Ui, workspace: &mut Workspace) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let add = icon_button(ui, Icon::Plus, "Add a layer", "Add", false).on_hover_text("Add layers or props");
        Popup::menu(&add).show(|ui| {
            for &command in Command::ALL.iter().filter(|command| command.row().menu == Menu::Add) {
                menu_item(ui, workspace, command);
            }
        });
        command_button(ui, workspace, Command::Group, Icon::Folder, "");
        command_button(ui, workspace, Command::Duplicate, Icon::Duplicate, "");
        command_button(ui, workspace, Command::Delete, Icon::Bin, "");
        ui.add_space(6.0);
        let layers = &mut workspace.panels.layers;
        let search = TextEdit::singleline(&mut layers.search)
            .hint_text("Find a layer")
            .desired_width(f32::INFINITY)
            .margin(vec2(6.0, 3.0));
        if ui.add(search).accessible_name("Find a layer").changed() {
            layers.listed_for = None;
        }
    });
}

fn carry_out(workspace: &mut Workspace, number: usize, deed: Deed) {
    let node = workspace.panels.layers.rows[number].node;
    let Workspace { editor, panels, .. } = workspace;
    let layers = &mut panels.layers;
    match deed {
        Deed::Select => editor.select([node]),
        Deed::ToggleSelected => editor.toggle_selected(node),
        Deed::SelectUpTo => {
            let anchor = layers.row_of(editor.selection).unwrap_or(number);
            let between = layers.rows[anchor.min(number)..=anchor.max(number)].iter().map(|row| row.node);
            let first = layers.rows[anchor].node;
            editor.select(std::iter::once(first).chain(between.filter(|&other| other != first)));
        }
        Deed::Grab | Deed::OpenMenu => {
            if !editor.is_selected(node) {
                editor.select([node]);
            }
            layers.is_dragging = deed == Deed::Grab;
        }
        Deed::Fold => layers.toggle(editor, node),
        Deed::Solo => editor.toggle_solo(node),
        Deed::Lock => editor.toggle_lock(node),
        Deed::Rename => {
            editor.select([node]);
            workspace.run_later(Command::Rename);
        }
        Deed::ToggleVisible => {
            let is_visible = !editor.scene()[node].visible();
            workspace.edit(|editor| editor.change(&[node], |spec| spec.node.set_visible(is_visible)));
        }
    }
    // The row is under the pointer, and must not scroll away from it.
    workspace.panels.layers.revealed = workspace.editor.selection.and_then(|node| workspace.editor.origin(node));
}

/// Shows where the rows that are dragged would go, and puts them there once they are let go.
fn drag(ui: &mut Ui, workspace: &mut Workspace, top: f32, place_of: impl Fn(usize) -> Rect) {
    let (pointer, is_down) = ui.input(|input| (input.pointer.latest_pos(), input.pointer.any_down()));
    workspace.panels.layers.is_dragging = is_down;
    let view = ui.clip_rect();
    let Some(pointer) = pointer.filter(|pointer| view.expand2(vec2(0.0, 2.0 * ROW_HEIGHT)).contains(*pointer)) else {
        return;
    };
    let beyond = pointer.y - pointer.y.max(view.top() + 8.0).min(view.bottom() - 8.0);
    let has_more = if beyond < 0.0 {
        top < view.top()
    } else {
        place_of(workspace.panels.layers.rows.len()).top() > view.bottom()
    };
    if is_down && beyond != 0.0 && has_more {
        ui.scroll_with_delta(vec2(0.0, -beyond / 2.0));
        ui.ctx().request_repaint();
    }
    let at = (pointer.y.max(view.top()).min(view.bottom()) - top) / ROW_HEIGHT;
    let Some((number, destination)) = workspace.panels.layers.destination(&workspace.editor, at) else { return };
    if !is_down {
        return workspace.move_selection(destination);
    }
    ui.ctx().set_cursor_icon(egui::CursorIcon::Grabbing);
    let mut place = place_of(number);
    place.min.x += 26.0 + workspace.panels.layers.rows[number].depth as f32 * INDENT;
    let stroke = Stroke::new(2.0, ACCENT);
    match destination {
        Destination::InFrontOf(_) => ui.painter().hline(place.x_range(), place.top() + 1.0, stroke),
        Destination::Behind(_) => ui.painter().hline(place.x_range(), place.bottom() - 1.0, stroke),
        Destination::Inside(_) => ui.painter().rect_stroke(place, ROUNDING, stroke, StrokeKind::Inside),
    };
}
