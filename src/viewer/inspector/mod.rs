//! The inspector's panels. They lie beside the scene and never over it, and know nothing of wgpu or winit.

mod findings;
mod marks;
mod preview;
mod properties;
mod questions;
#[cfg(test)]
mod tests;
mod toolbar;
mod tree;

use std::time::Duration;

use egui::{Color32, Panel, Ui};

use self::{findings::Findings, marks::Overlays, preview::Screen, tree::Tree};
pub(super) use self::{
    marks::outline_selection,
    preview::{MAX_PANES, Picture, SURROUND},
    questions::{Answer, ask},
};
use super::input::Command;
use crate::{
    check::Witness,
    editor::Editor,
    scene::{Policy, Settings},
};

const ACCENT: Color32 = Color32::from_rgb(255, 204, 102);
const SIDE_WIDTH: f32 = 310.0;

#[derive(Default)]
pub(super) struct Inspector {
    pub is_open: bool,
    pub is_paused: bool,
    pub status: Status,
    tree: Tree,
    findings: Findings,
    overlays: Overlays,
    screen: Screen,
    policy: Option<PolicyPreview>,
}

/// A policy that stands in for the scene's own while the inspector is open.
#[derive(Clone, Copy)]
struct PolicyPreview {
    previewed: Policy,
    own: Policy,
}

/// What the status line tells of the window.
#[derive(Default)]
pub(super) struct Status {
    pub frame: Duration,
    pub draw_calls: usize,
    pub reload: Duration,
}

impl Inspector {
    /// The scene is a new one, or the same one opened again.
    pub fn follow_reload(&mut self, editor: &Editor) {
        self.tree.follow_reload(editor);
        if let Some(preview) = &mut self.policy {
            preview.own = editor.scene().settings().policy;
        }
    }

    pub fn toggle(&mut self, editor: &mut Editor) {
        self.is_open = !self.is_open;
        self.apply_policy(editor);
    }

    /// Shows the panels, and sets the scene's window to what is left. `textures` are for the picture's panes.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        editor: &mut Editor,
        textures: &[egui::TextureId],
        commands: &mut Vec<Command>,
    ) -> Picture {
        Panel::bottom("status").show(ui, |ui| self.status_line(ui, editor));
        Panel::right("side").default_size(SIDE_WIDTH).size_range(SIDE_WIDTH..=600.0).show(ui, |ui| {
            toolbar::file_buttons(ui, editor, commands);
            self.list_findings(ui, editor, commands);
            let height = ui.available_height() * 0.44;
            let tree = Panel::top("tree").resizable(true).frame(egui::Frame::NONE).default_size(height).min_size(90.0);
            tree.show(ui, |ui| self.tree.show(ui, editor));
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| properties::show(ui, editor));
        });
        Panel::top("toolbar").show(ui, |ui| self.toolbar(ui, editor));
        self.apply_policy(editor);
        // A drag or a typed number is one step, however many frames it takes.
        if !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused() {
            editor.end_step();
        }
        preview::show(ui, editor, self.screen, &self.overlays, textures)
    }

    /// A click on one selects its node, and goes to the view that shows it.
    fn list_findings(&mut self, ui: &mut Ui, editor: &mut Editor, commands: &mut Vec<Command>) {
        let Some(finding) = self.findings.show(ui, editor) else { return };
        let is_selectable = finding.node != editor.scene().root() && editor.scene().contains(finding.node);
        editor.selection = if is_selectable { Some(finding.node) } else { None };
        if let Some(Witness { size, camera, time }) = finding.witness {
            self.screen = Screen::Pixels(size.into());
            self.is_paused = true;
            editor.scene_mut().set_time(time);
            commands.push(Command::GoTo(camera));
        }
    }

    fn apply_policy(&self, editor: &mut Editor) {
        let Some(PolicyPreview { previewed, own }) = self.policy else { return };
        let scene = editor.scene_mut();
        let policy = if self.is_open { previewed } else { own };
        if scene.settings().policy != policy {
            scene.set_settings(Settings { policy, ..scene.settings().clone() });
        }
    }
}

/// Quiet greys, so that the colours on screen are the scene's.
pub(super) fn set_style(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.visuals.panel_fill = Color32::from_rgb(30, 29, 34);
        style.visuals.selection.bg_fill = Color32::from_rgb(84, 68, 38);
        style.visuals.selection.stroke.color = ACCENT;
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
        style.visuals.text_cursor.blink = false;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
    });
}
