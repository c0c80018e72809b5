//! The keys of the scene's shot.

use egui::{Button, ComboBox, DragValue, Ui};

use super::{
    controls::sized,
    icons::Icon,
    widgets::{heading, hint, icon_button},
};
use crate::{
    scene::{Easing, ShotKey},
    viewer::workspace::Workspace,
};

/// A shot with more keys was not made by hand.
const MOST_SHOWN: usize = 64;
const PACES: [(Easing, &str); 4] = [
    (Easing::Linear, "Steady"),
    (Easing::SineInOut, "Smooth"),
    (Easing::QuadIn, "Faster"),
    (Easing::QuadOut, "Slower"),
];

pub(super) fn show(ui: &mut Ui, workspace: &mut Workspace) {
    heading(ui, "Shot");
    let before = workspace.shot_keys();
    if before.is_empty() {
        hint(ui, "A camera move for a trailer. Add the view that it starts on, move and zoom, and add the next.");
    }
    let mut keys = before.clone();
    let mut removed = None;
    for (number, key) in keys.iter_mut().enumerate().take(MOST_SHOWN) {
        let earliest = number.checked_sub(1).map_or(0.0, |earlier| before[earlier].time);
        if ui.push_id(number, |ui| ui.horizontal(|ui| key_row(ui, workspace, number, key, earliest)).inner).inner {
            removed = Some(number);
        }
    }
    // The later keys keep their distance from one whose time has changed.
    if let Some(changed) = (0..keys.len()).find(|&number| keys[number].time != before[number].time) {
        let delay = keys[changed].time - before[changed].time;
        for key in &mut keys[changed + 1..] {
            key.time = ((key.time + delay) * 1000.0).round() / 1000.0;
        }
    }
    if let Some(number) = removed {
        keys.remove(number);
    }
    if keys != before {
        workspace.edit(|editor| editor.set_shot(&keys));
    }
    ui.horizontal(|ui| {
        if ui.button("Add this view").clicked() {
            workspace.add_shot_key();
        }
        let play = Button::new(if workspace.plays_shot { "Stop the shot" } else { "Play the shot" });
        if ui.add_enabled(!before.is_empty(), play).clicked() {
            workspace.toggle_shot();
        }
    });
}

/// Tells whether the key is to be removed.
fn key_row(ui: &mut Ui, workspace: &mut Workspace, number: usize, key: &mut ShotKey, earliest: f64) -> bool {
    let name = format!("key {}", number + 1);
    ui.spacing_mut().item_spacing.x = 4.0;
    if ui.button(format!("{}", number + 1)).accessible_name(format!("Go to {name}")).on_hover_text("Go there").clicked()
    {
        workspace.show_shot_at(key.time);
    }
    let mut time = key.time;
    let field = DragValue::new(&mut time).speed(0.05).max_decimals(2).suffix(" s").update_while_editing(false);
    if sized(ui, 58.0, field, &format!("Time of {name}")) {
        key.time = time.max(earliest);
    }
    let pace = PACES.iter().find(|(easing, _)| *easing == key.ease);
    let pace = pace.map_or_else(|| format!("{:?}", key.ease), |(_, pace)| (*pace).to_owned());
    ComboBox::from_id_salt("pace").width(84.0).truncate().selected_text(pace).show_ui(ui, |ui| {
        for (easing, pace) in PACES {
            ui.selectable_value(&mut key.ease, easing, pace);
        }
    });
    if ui.button("Set").accessible_name(format!("Set {name}")).on_hover_text("Give it the present view").clicked() {
        *key = workspace.with_present_view(*key);
    }
    icon_button(ui, Icon::Bin, &format!("Remove {name}"), "", false).on_hover_text("Remove it").clicked()
}
