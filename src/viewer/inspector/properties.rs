//! The selection's properties.

use egui::{DragValue, Grid, RichText, Slider, Ui};

use super::ACCENT;
use crate::{
    base::Blend,
    document::{Control, Property, Value},
    editor::Editor,
    scene::{HorizontalMark, Placement, Repeat, VerticalMark},
};

pub(super) fn show(ui: &mut Ui, editor: &mut Editor) {
    ui.add_space(6.0);
    let Some(node) = editor.selection else {
        ui.label("Click a node, here or in the scene, to tune it.");
        ui.weak("Ctrl+drag moves it, and [ and ] change its layer's ratio.");
        return;
    };
    ui.add(egui::Label::new(RichText::new(editor.scene().describe(node).unwrap_or_default()).strong()).truncate());
    ui.horizontal(|ui| {
        for (name, to_front) in [("Send backward", false), ("Bring forward", true)] {
            if ui.button(name).on_hover_text("Among its siblings, by changing z").clicked() {
                editor.reorder(to_front);
            }
        }
    });
    let has_marks = matches!(editor.scene()[node].placement(), Placement::Marks(_));
    let has_size = editor.scene()[node].size().max_element() > 0.0;
    Grid::new("properties").num_columns(2).min_col_width(68.0).show(ui, |ui| {
        for property in Property::ALL.into_iter().filter(|&property| property != Property::Margin || has_marks) {
            let Some(old) = editor.get(node, property) else { continue };
            let name = RichText::new(property.label());
            let label = ui.label(if editor.is_edited(node, property) { name.color(ACCENT) } else { name });
            let label = label.on_hover_text(property.field().help());
            let mut value = old.clone();
            if let Value::Marks(horizontal, vertical) = &mut value {
                edit_marks(ui, horizontal, vertical);
            } else {
                let row = |ui: &mut Ui| ui.horizontal(|ui| edit(ui, property, &mut value, label.id));
                let row = ui.add_enabled_ui(property != Property::Repeat || has_size, |ui| {
                    ui.push_id((node, property.name()), row)
                });
                row.response.on_disabled_hover_text("It needs a `size` to repeat");
            }
            if value != old {
                editor.set(node, property, value);
            }
            ui.end_row();
        }
    });
}

fn edit(ui: &mut Ui, property: Property, value: &mut Value, label: egui::Id) {
    match value {
        Value::Numbers(numbers) if property.control() == Control::Slider => {
            ui.add(Slider::new(&mut numbers[0], 0.0..=1.0).clamping(egui::SliderClamping::Edits).max_decimals(2))
                .labelled_by(label);
        }
        Value::Numbers(numbers) => edit_numbers(ui, property, numbers, label),
        Value::Switch(is_on) => _ = ui.checkbox(is_on, "").labelled_by(label),
        Value::Color(color) => {
            let mut rgb = [color.0[0], color.0[1], color.0[2]];
            if ui.color_edit_button_srgb(&mut rgb).labelled_by(label).changed() {
                color.0[..3].copy_from_slice(&rgb);
            }
            ui.weak(color.to_string());
        }
        Value::Repeat(repeat) => {
            choose(ui, repeat, [(Repeat::No, "No"), (Repeat::X, "X"), (Repeat::Y, "Y"), (Repeat::XY, "XY")])
        }
        Value::Blend(blend) => {
            choose(
                ui,
                blend,
                [
                    (Blend::Normal, "Normal"),
                    (Blend::Add, "Add"),
                    (Blend::Multiply, "Multiply"),
                    (Blend::Screen, "Screen"),
                ],
            );
        }
        Value::Marks(..) => {}
    }
}

/// Takes two rows of the grid.
fn edit_marks(ui: &mut Ui, horizontal: &mut Option<HorizontalMark>, vertical: &mut Option<VerticalMark>) {
    use {HorizontalMark as H, VerticalMark as V};
    let across = [(None, "Free"), (Some(H::Left), "Left"), (Some(H::Center), "Centre"), (Some(H::Right), "Right")];
    let up = [(None, "Free"), (Some(V::Top), "Top"), (Some(V::Center), "Middle"), (Some(V::Bottom), "Bottom")];
    ui.horizontal(|ui| choose(ui, horizontal, across));
    ui.end_row();
    ui.label("");
    ui.horizontal(|ui| choose(ui, vertical, up));
}

fn edit_numbers(ui: &mut Ui, property: Property, numbers: &mut [f64], label: egui::Id) {
    let (speed, decimals) = match property.control() {
        Control::Fraction | Control::Factor | Control::Slider => (0.002, 3),
        Control::Whole => (0.05, 0),
        Control::Tenths => (0.05, 1),
        Control::Points | Control::Choice => (0.5, 1),
    };
    let prefixes: &[&str] = match numbers.len() {
        1 => &[""],
        4 => &["t ", "b ", "l ", "r "],
        _ => &["x ", "y ", "z "],
    };
    // One number that stands for both axes stays one while the first is changed.
    let is_one = property.control() == Control::Factor && numbers[0] == numbers[1];
    for (index, prefix) in prefixes.iter().enumerate().take(numbers.len()) {
        let mut number = numbers[index];
        let field = DragValue::new(&mut number).speed(speed).min_decimals(0).max_decimals(decimals).prefix(*prefix);
        let width = if numbers.len() == 4 { 46.0 } else { 66.0 };
        let response = ui.add_sized([width, ui.spacing().interact_size.y], field).labelled_by(label);
        if response.changed() {
            numbers[index..if is_one { 2 } else { index + 1 }].fill(number);
        }
    }
}

fn choose<T: PartialEq>(ui: &mut Ui, value: &mut T, choices: [(T, &str); 4]) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for (choice, name) in choices {
        ui.selectable_value(value, choice, name);
    }
}
