//! The menus, the panels and the dialogs. They show the workspace, and know nothing of wgpu or winit.

mod bars;
mod color;
mod controls;
mod exploded;
mod figure;
mod findings;
mod icons;
mod layer_row;
mod layers;
mod marks;
mod output;
mod preview;
mod properties;
mod questions;
mod search;
mod shot;
#[cfg(test)]
mod tests;
mod thumbnails;
mod widgets;

use egui::{Frame, Margin, Panel, ScrollArea, Ui};

pub(super) use self::{
    color::Eyedropper,
    exploded::MAX_PANES,
    marks::Overlays,
    preview::{Picture, Screen, Textures},
    search::Search,
};
use self::{exploded::DepthDrag, layers::Layers, thumbnails::Thumbnails};
use super::workspace::Workspace;
use crate::{build::Origin, editor::ExportOptions};

const SIDE_WIDTHS: std::ops::RangeInclusive<f32> = 300.0..=600.0;
/// The least height of the list of layers, and of what lies below it.
const LEAST_HEIGHT: f32 = 130.0;
/// A window of fewer points on a side has no room for them.
const SMALLEST_WINDOW: f32 = 330.0;

/// What the panels keep from one frame to the next, for one scene.
#[derive(Default)]
pub(super) struct Panels {
    pub tab: Tab,
    pub layers: Layers,
    /// Whether the first control of the tab is to be given the keyboard.
    pub wants_focus: bool,
    pub last_export: Option<ExportOptions>,
    /// Whether the first menu is to be given the keyboard.
    pub wants_menu: bool,
    /// The selection as it was in the last frame.
    selection: Option<Origin>,
    thumbnails: Thumbnails,
    depth_drag: Option<DepthDrag>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Tab {
    #[default]
    Layer,
    Scene,
    Play,
    Findings,
}

impl Panels {
    /// They have gone with the GPU.
    pub fn forget_textures(&mut self) {
        self.thumbnails = Thumbnails::default();
    }
}

/// Shows all that takes input. Returns what is to be drawn into `textures`, unless the scene fills the window by itself.
pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace, textures: Textures<'_>) -> Option<Picture> {
    workspace.follow_spotlight();
    follow_selection(workspace);
    if workspace.panels.tab != Tab::Findings {
        workspace.findings.forget_mended();
    }
    if workspace.preferences.shows_panels && ui.max_rect().size().min_elem() >= SMALLEST_WINDOW {
        let bar = Frame::NONE.inner_margin(Margin::symmetric(8, 4));
        Panel::top("menus").frame(bar).show(ui, |ui| bars::menu_bar(ui, workspace));
        Panel::bottom("status").frame(bar).show(ui, |ui| bars::status_line(ui, workspace));
        let side = Panel::right("side").frame(Frame::NONE).size_range(SIDE_WIDTHS);
        let side = side.default_size(workspace.preferences.side_width).show(ui, |ui| side_panel(ui, workspace));
        workspace.preferences.side_width = side.response.rect.width().round();
    }
    let picture = workspace.has_preview().then(|| preview::show(ui, workspace, textures));
    if picture.is_none() && !workspace.is_bare {
        marks::outline_selection(ui.painter(), workspace, ui.max_rect());
    }
    questions::show(ui.ctx(), workspace, picture.as_ref().map_or(ui.max_rect(), |picture| picture.room));

    // A drag or a typed number is one step, however many frames it takes.
    let is_in_gesture = ui.input(|input| input.pointer.any_down()) || workspace.grip.is_some();
    if !is_in_gesture && !ui.ctx().text_edit_focused() {
        workspace.editor.end_step();
    }
    if !is_in_gesture {
        workspace.panels.depth_drag = None;
    }
    if !is_in_gesture && workspace.preferences.shows_panels {
        workspace.check_again();
    }
    picture
}

/// A layer that is selected shows its fields, unless the user is busy with another tab.
fn follow_selection(workspace: &mut Workspace) {
    let selection = workspace.editor.selection.and_then(|node| workspace.editor.origin(node));
    let is_new = std::mem::replace(&mut workspace.panels.selection, selection) != selection;
    let is_busy = workspace.panels.tab == Tab::Findings || workspace.play.figure.is_some();
    if is_new && selection.is_some() && !is_busy {
        workspace.panels.tab = Tab::Layer;
    }
}

fn side_panel(ui: &mut Ui, workspace: &mut Workspace) {
    let height = ui.available_height();
    let most = (height - LEAST_HEIGHT).max(LEAST_HEIGHT);
    let usual = (height * workspace.preferences.list_share).clamp(LEAST_HEIGHT, most);
    // egui keeps a panel's size by its id, and the list is to keep its share when the window's height changes.
    let list = Panel::top(("layers", height as u32)).resizable(true).frame(Frame::NONE.inner_margin(6));
    let list = list.size_range(LEAST_HEIGHT..=most).default_size(usual).show(ui, |ui| layers::show(ui, workspace));
    if (list.response.rect.height() - usual).abs() > 1.0 {
        workspace.preferences.list_share = list.response.rect.height() / height;
    }

    Frame::NONE.inner_margin(Margin { left: 10, right: 4, top: 2, bottom: 0 }).show(ui, |ui| {
        bars::tabs(ui, workspace);
        let tab = workspace.panels.tab;
        ScrollArea::vertical().id_salt(tab).auto_shrink(false).show(ui, |ui| {
            // The scroll bar floats over this edge.
            ui.set_width(ui.available_width() - 8.0);
            match tab {
                Tab::Layer => properties::show_selection(ui, workspace),
                Tab::Scene => properties::show_scene(ui, workspace),
                Tab::Play => figure::show_settings(ui, workspace),
                Tab::Findings => findings::show(ui, workspace),
            }
            ui.add_space(8.0);
        });
    });
    // Its text field has gone out of sight.
    if workspace.typing.as_ref().is_some_and(|typing| !typing.is_new) && !ui.ctx().text_edit_focused() {
        workspace.finish_typing();
    }
}
