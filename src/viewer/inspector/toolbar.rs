//! The bars: file buttons, what to look at, and the status line.

use std::time::Duration;

use egui::{Align, Button, ComboBox, DragValue, Layout, Ui};

use super::{Inspector, PolicyPreview, preview::Screen};
use crate::{editor::Editor, scene::Policy, viewer::input::Command};

const SCREENS: [(&str, Screen); 5] = [
    ("Window", Screen::Window),
    ("16:9", Screen::Pixels([1280, 720])),
    ("21:9", Screen::Pixels([1680, 720])),
    ("4:3", Screen::Pixels([960, 720])),
    ("Phone", Screen::Pixels([390, 844])),
];
const POLICIES: [Policy; 7] = [
    Policy::FixedHeight,
    Policy::FixedWidth,
    Policy::ExactFit,
    Policy::ShowAll,
    Policy::NoBorder,
    Policy::PixelPerfect,
    Policy::NoScale,
];
const LARGEST_SCREEN: u32 = 5120;

pub(super) fn file_buttons(ui: &mut Ui, editor: &Editor, commands: &mut Vec<Command>) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let mut button = |ui: &mut Ui, button: Button<'_>, keys: &str, command| {
            if ui.add(button).on_hover_text(keys).clicked() {
                commands.push(command);
            }
        };
        button(ui, Button::new("Save").selected(editor.is_unsaved()), "Ctrl+S", Command::Save);
        button(ui, Button::new("Undo"), "Ctrl+Z", Command::Undo);
        button(ui, Button::new("Redo"), "Ctrl+Shift+Z", Command::Redo);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            button(ui, Button::new("Close"), "Tab", Command::ToggleInspector)
        });
    });
}

impl Inspector {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, editor: &Editor) {
        ui.add_space(2.0);
        ui.horizontal_wrapped(|ui| {
            let name = SCREENS.iter().find(|(_, screen)| *screen == self.screen).map_or("Own size", |(name, _)| name);
            let screen = ComboBox::from_id_salt("screen").width(76.0).selected_text(name).show_ui(ui, |ui| {
                for (name, screen) in SCREENS.into_iter().chain([("Own size", Screen::Pixels([1000, 600]))]) {
                    ui.selectable_value(&mut self.screen, screen, name);
                }
            });
            screen.response.on_hover_text("The screen to preview");
            if let Screen::Pixels(size) = &mut self.screen {
                for (side, name) in size.iter_mut().zip(["width", "height"]) {
                    let label = ui.weak(name);
                    ui.add(DragValue::new(side).range(16..=LARGEST_SCREEN)).labelled_by(label.id);
                }
            }
            let current = editor.scene().settings().policy;
            let PolicyPreview { mut previewed, own } =
                self.policy.unwrap_or(PolicyPreview { previewed: current, own: current });
            let policy = ComboBox::from_id_salt("policy").selected_text(format!("{previewed:?}")).show_ui(ui, |ui| {
                for policy in POLICIES {
                    let remark = if policy == own { " (the scene's)" } else { "" };
                    if ui.selectable_value(&mut previewed, policy, format!("{policy:?}{remark}")).changed() {
                        self.policy = Some(PolicyPreview { previewed, own });
                    }
                }
            });
            policy.response.on_hover_text("The policy to preview. It is not saved");
            ui.separator();
            let overlays = &mut self.overlays;
            for (is_on, name, meaning) in [
                (&mut overlays.bounds, "Bounds", "Each node's box and anchor"),
                (&mut overlays.links, "Links", "What each node is laid out against"),
                (&mut overlays.joints, "Joints", "Where the copies of a layer meet"),
                (&mut overlays.frames, "Frames", "The visible and the design rectangle"),
                (&mut overlays.overdraw, "Overdraw", "The brighter, the more often a pixel is drawn"),
                (&mut overlays.exploded, "Exploded", "The layers turned apart by their depth"),
            ] {
                ui.toggle_value(is_on, name).on_hover_text(meaning);
            }
        });
    }

    pub(super) fn status_line(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let scene = editor.scene_mut();
        ui.horizontal(|ui| {
            ui.toggle_value(&mut self.is_paused, "Pause").on_hover_text("P");
            let mut time = scene.time();
            let clock = DragValue::new(&mut time).speed(0.02).range(0.0..=1e9).fixed_decimals(2).suffix(" s");
            if ui.add(clock).on_hover_text("Drag to scrub the clock").changed() {
                scene.set_time(time);
                self.is_paused = true;
            }
            let view = scene.view();
            let milliseconds = |time: Duration| time.as_secs_f64() * 1000.0;
            for text in [
                format!("camera {:.0}, {:.0}", view.camera.x, view.camera.y),
                format!("zoom {:.2}, dolly {:.2}", view.zoom.factor, view.dolly.factor),
                format!("frame {:.1} ms", milliseconds(self.status.frame)),
                format!("draw calls {}", self.status.draw_calls),
                format!("last reload {:.0} ms", milliseconds(self.status.reload)),
            ] {
                ui.separator();
                ui.label(text);
            }
        });
    }
}
