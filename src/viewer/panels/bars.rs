//! The menu bar, the status line and the row of tabs.

use std::time::Duration;

use egui::{
    Align, Align2, Button, Color32, ComboBox, DragValue, FontId, Layout, MenuBar, RichText, Role, Sense, Stroke, Ui,
    WidgetInfo, vec2,
};

use super::{
    Screen, Tab,
    icons::Icon,
    widgets::{command_button, focus_ring, icon_button, main_button, menu_item},
};
use crate::{
    open::Source,
    viewer::{
        commands::{Command, Menu},
        style::{ACCENT, CONTROL_HEIGHT, SMALL_SIZE, TEXT, TEXT_SIZE, WEAK_TEXT},
        wording::{counted, file_name},
        workspace::{Departure, Workspace},
    },
};

const SCREENS: [(&str, Screen); 7] = [
    ("Fill the window", Screen::Window),
    ("Design size", Screen::Design),
    ("16:9", Screen::Pixels([1280, 720])),
    ("21:9", Screen::Pixels([1680, 720])),
    ("4:3", Screen::Pixels([960, 720])),
    ("Phone", Screen::Pixels([390, 844])),
    (OWN_SIZE, Screen::Pixels([1000, 600])),
];
const OWN_SIZE: &str = "Own size";
const LARGEST_SCREEN: u32 = 5120;

impl Screen {
    /// In the order of their list.
    pub fn next(self) -> Self {
        let later = SCREENS.iter().map(|&(_, screen)| screen).skip_while(|&screen| screen != self);
        later.take(2).last().filter(|&screen| screen != self).unwrap_or_default()
    }
}

pub(super) fn menu_bar(ui: &mut Ui, workspace: &mut Workspace) {
    MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.spacing_mut().item_spacing.x = 2.0;
        for menu in Menu::ALL {
            let button = ui.menu_button(format!("{menu:?}"), |ui| menu_items(ui, workspace, menu)).response;
            if std::mem::take(&mut workspace.panels.wants_menu) {
                button.request_focus();
            }
        }
        ui.add_space(10.0);
        command_button(ui, workspace, Command::Undo, Icon::Undo, "");
        command_button(ui, workspace, Command::Redo, Icon::Redo, "");
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            command_button(ui, workspace, Command::Panels, Icon::Panels, "");
            command_button(ui, workspace, Command::Search, Icon::Search, "");
            let save = RichText::new("Save").color(if workspace.editor.is_unsaved() { ACCENT } else { TEXT });
            for (button, command) in [
                (main_button("Export"), Command::Export),
                (Button::new("Record"), Command::Record),
                (Button::new(save), Command::Save),
            ] {
                if ui
                    .add_enabled((command.row().is_enabled)(workspace), button)
                    .on_hover_text(command.tooltip())
                    .clicked()
                {
                    workspace.run_later(command);
                }
            }
            ui.separator();
            let play_icon = if workspace.play.figure.is_some() { Icon::Stop } else { Icon::Play };
            command_button(ui, workspace, Command::Play, play_icon, "Play");
            command_button(ui, workspace, Command::Depth, Icon::Depth, "Depth");
            ui.separator();
            let mut screen = workspace.screen;
            screen_chooser(ui, &mut screen);
            if screen != workspace.screen {
                workspace.preview(screen);
            }
        });
    });
}

fn menu_items(ui: &mut Ui, workspace: &mut Workspace, menu: Menu) {
    ui.spacing_mut().item_spacing.y = 1.0;
    for &command in Command::ALL.iter().filter(|command| command.row().menu == menu && command.row().is_in_menu) {
        if command.row().starts_section {
            ui.separator();
        }
        if command == Command::OpenDemo {
            recent_files(ui, workspace);
        }
        menu_item(ui, workspace, command);
    }
}

fn recent_files(ui: &mut Ui, workspace: &mut Workspace) {
    let recent = workspace.preferences.recent.clone();
    ui.add_enabled_ui(!recent.is_empty(), |ui| {
        // As far in as the other items, which have room for a tick.
        ui.menu_button("      Open recent", |ui| {
            for path in recent.into_iter().map(|recent| recent.path) {
                let folder = RichText::new(file_name(&path.with_file_name(""))).color(WEAK_TEXT);
                let item =
                    ui.add(Button::new(file_name(&path)).shortcut_text(folder).wrap_mode(egui::TextWrapMode::Extend));
                if item.on_hover_text(path.to_string_lossy()).clicked() {
                    workspace.leave(Departure::Open(Source::File(path)));
                }
            }
        });
    });
}

/// From the right to the left, so that the sizes come and go without moving the box.
fn screen_chooser(ui: &mut Ui, screen: &mut Screen) {
    let name = SCREENS.iter().find(|(_, known)| known == screen).map_or(OWN_SIZE, |(name, _)| name);
    let chooser =
        ComboBox::from_id_salt("screen").width(170.0).selected_text(format!("Screen: {name}")).show_ui(ui, |ui| {
            for (name, known) in SCREENS {
                ui.selectable_value(screen, known, name);
            }
        });
    chooser.response.on_hover_text("The screen to preview  (F7). It does not change the scene");
    if let Screen::Pixels([width, height]) = screen {
        ui.add(DragValue::new(height).range(16..=LARGEST_SCREEN)).accessible_name("Screen height");
        ui.weak("×");
        ui.add(DragValue::new(width).range(16..=LARGEST_SCREEN)).accessible_name("Screen width");
    }
}

pub(super) fn status_line(ui: &mut Ui, workspace: &mut Workspace) {
    ui.horizontal(|ui| {
        command_button(ui, workspace, Command::Pause, Icon::Pause, "");
        let mut time = workspace.editor.scene().time();
        let clock = DragValue::new(&mut time).speed(0.02).range(0.0..=1e9).fixed_decimals(1).suffix(" s");
        if ui.add_sized([64.0, CONTROL_HEIGHT], clock).on_hover_text("The scene's clock. Drag to scrub it").changed() {
            workspace.editor.scene_mut().set_time(time);
            workspace.is_paused = true;
        }
        command_button(ui, workspace, Command::Drift, Icon::Move, "Drift");

        let view = workspace.editor.scene().view();
        // Adding 0 turns -0 into 0.
        let camera = view.camera.round() + 0.0;
        let milliseconds = |time: Duration| time.as_secs_f64() * 1000.0;
        let status = &workspace.status;
        let readings = [
            (130.0, format!("Camera {}, {}", camera.x, camera.y)),
            (150.0, format!("Zoom {:.0}%, dolly {:.0}%", view.zoom.factor * 100.0, view.dolly.factor * 100.0)),
            (
                300.0,
                format!(
                    "Frame {:.0} ms, {}, reload {:.0} ms",
                    milliseconds(status.frame),
                    counted(status.draw_calls, "draw call"),
                    milliseconds(status.reload)
                ),
            ),
        ];
        for (width, reading) in readings.into_iter().take(if workspace.overlays.statistics { 3 } else { 2 }) {
            let (place, response) = ui.allocate_exact_size(vec2(width, CONTROL_HEIGHT), Sense::hover());
            response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &reading));
            ui.painter().text(
                place.left_center() + vec2(8.0, 0.0),
                Align2::LEFT_CENTER,
                reading,
                FontId::proportional(SMALL_SIZE),
                WEAK_TEXT,
            );
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| findings_summary(ui, workspace));
    });
}

fn findings_summary(ui: &mut Ui, workspace: &mut Workspace) {
    let count = workspace.findings.open_count();
    let (icon, text) = match workspace.findings.outcome {
        None => (Icon::Search, "Checking".to_owned()),
        Some(Err(_)) => (Icon::Warning, "The check failed".to_owned()),
        Some(Ok(())) if count == 0 => (Icon::Tick, "No findings".to_owned()),
        Some(Ok(())) => (Icon::Warning, counted(count, "finding")),
    };
    if icon_button(ui, icon, &text, &text, count > 0).on_hover_text(Command::Findings.tooltip()).clicked() {
        workspace.run_later(Command::Findings);
    }
}

pub(super) fn tabs(ui: &mut Ui, workspace: &mut Workspace) {
    let tabs = [Tab::Layer, Tab::Scene, Tab::Play, Tab::Findings];
    let width = (ui.available_width() - 6.0) / tabs.len() as f32;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for tab in tabs {
            let name = format!("{tab:?}");
            let is_chosen = workspace.panels.tab == tab;
            let (place, response) = ui.allocate_exact_size(vec2(width, 28.0), Sense::click());
            response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_chosen, format!("{name} tab")));
            let color = if is_chosen || response.hovered() { Color32::WHITE } else { WEAK_TEXT };
            let label =
                ui.painter().text(place.center(), Align2::CENTER_CENTER, name, FontId::proportional(TEXT_SIZE), color);
            if tab == Tab::Findings && workspace.findings.open_count() > 0 {
                ui.painter().circle_filled(label.right_top() + vec2(5.0, 3.0), 3.0, ACCENT);
            }
            let line = if is_chosen { Stroke::new(2.0, ACCENT) } else { ui.visuals().widgets.noninteractive.bg_stroke };
            ui.painter().hline(place.x_range(), place.bottom() - 1.0, line);
            focus_ring(ui, &response);
            if is_chosen && std::mem::take(&mut workspace.panels.wants_focus) {
                response.request_focus();
            }
            if response.clicked() {
                workspace.panels.tab = tab;
            }
        }
    });
}
