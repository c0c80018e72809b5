//! The controls for numbers, choices and text. Each fills the width that it is given.

use std::ops::RangeInclusive;

use egui::{
    ComboBox, DragValue, FontId, Id, Key, Modifiers, Slider, SliderClamping, TextEdit, Ui,
    text::{CCursor, CCursorRange},
    vec2,
};

use super::widgets::segments;
use crate::{
    document::{Control, Field},
    viewer::{
        style::{CONTROL_HEIGHT, SMALL_SIZE, TEXT, WEAK_TEXT},
        workspace::Workspace,
    },
};

const NUMBER_WIDTH: f32 = 52.0;

pub(super) fn numbers(ui: &mut Ui, id: Id, name: &str, control: Control, numbers: &mut [f64]) {
    let width = ui.available_width();
    match (control, &mut *numbers) {
        (Control::Share, [share]) => {
            let mut percent = *share * 100.0;
            if slider(ui, name, width - NUMBER_WIDTH - 6.0, &mut percent, 0.0..=100.0)
                | sized(
                    ui,
                    NUMBER_WIDTH,
                    DragValue::new(&mut percent).range(0.0..=100.0).max_decimals(0).suffix("%"),
                    name,
                )
            {
                *share = percent.round() / 100.0;
            }
        }
        (Control::Sliders, _) => {
            ui.vertical(|ui| {
                for (index, number) in numbers.iter_mut().enumerate() {
                    ui.horizontal(|ui| free_slider(ui, id.with(index), name, width, number));
                }
            });
        }
        _ => side_by_side(ui, name, control, numbers),
    }
}

fn side_by_side(ui: &mut Ui, name: &str, control: Control, numbers: &mut [f64]) {
    let step = match control {
        Control::Fraction | Control::Factor | Control::Share | Control::Sliders => 0.002,
        Control::Tenths => 0.1,
        Control::Points | Control::Size | Control::Whole | Control::Other => 1.0,
    };
    let count = numbers.len();
    ui.spacing_mut().item_spacing.x = 4.0;
    ui.spacing_mut().button_padding.x = 2.0;
    let width = (ui.available_width() + 4.0) / count.max(2) as f32 - 4.0;
    // One number that stands for both axes stays one while the first is changed.
    let is_one = control == Control::Factor && numbers[0] == numbers[1];
    let axes = if control == Control::Size { ["W", "H", "", ""] } else { ["X", "Y", "Z", "W"] };
    for (index, axis) in axes.into_iter().enumerate().take(count) {
        let mut number = numbers[index];
        let mut field = number_field(&mut number, step);
        if count == 2 {
            field = field.prefix(egui::RichText::new(format!("{axis} ")).color(WEAK_TEXT));
        }
        let name = if count == 1 { name.to_owned() } else { format!("{name} {axis}") };
        if sized(ui, width, field, &name) {
            numbers[index..if is_one { 2 } else { index + 1 }].fill(number);
        }
    }
}

/// `step` is for a point of a drag, or an arrow key. It shows the number as the file has it, and takes a decimal comma too.
fn number_field(number: &mut f64, step: f64) -> DragValue<'_> {
    let field = DragValue::new(number).speed(step).update_while_editing(false);
    let field = field.custom_formatter(|number, _| ((number * 1e4).round() / 1e4 + 0.0).to_string());
    field.custom_parser(|text| text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite()))
}

/// Tells whether it was changed.
pub(super) fn sized(ui: &mut Ui, width: f32, field: DragValue<'_>, name: &str) -> bool {
    let response = ui.add_sized([width, CONTROL_HEIGHT], field.clip_text(true)).accessible_name(name);
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    response.changed()
}

/// Tells whether it was changed.
pub(super) fn slider(ui: &mut Ui, name: &str, width: f32, number: &mut f64, range: RangeInclusive<f64>) -> bool {
    ui.spacing_mut().slider_width = width;
    let slider = Slider::new(number, range).show_value(false).clamping(SliderClamping::Edits);
    ui.add(slider).accessible_name(format!("{name} slider")).changed()
}

/// For a number that has no range of its own. The one that it gets stays for as long as the number is within it.
fn free_slider(ui: &mut Ui, id: Id, name: &str, width: f32, number: &mut f64) {
    let known = ui.data(|data| data.get_temp::<(f64, f64)>(id)).filter(|(low, high)| (*low..=*high).contains(number));
    let (low, high) = known.unwrap_or_else(|| {
        let wanted = if *number == 0.0 { 1.0 } else { number.abs() * 2.0 };
        let decade = 10_f64.powf(wanted.log10().floor());
        let high =
            [1.0, 2.0, 5.0, 10.0].into_iter().map(|step| step * decade).find(|&high| high >= wanted).unwrap_or(wanted);
        (if *number < 0.0 { -high } else { 0.0 }, high)
    });
    ui.data_mut(|data| data.insert_temp(id, (low, high)));
    slider(ui, name, width - NUMBER_WIDTH - 6.0, number, low..=high);
    ui.spacing_mut().button_padding.x = 2.0;
    sized(ui, NUMBER_WIDTH, number_field(number, high / 400.0), name);
}

/// The slider moves in steps that read well in a file.
pub(super) fn ranged(ui: &mut Ui, name: &str, number: &mut f64, [low, high]: [f64; 2]) {
    let steps = if high - low > 10.0 { 1.0 } else { 100.0 };
    if slider(ui, name, ui.available_width() - NUMBER_WIDTH - 6.0, number, low..=high) {
        *number = (*number * steps).round() / steps;
    }
    ui.spacing_mut().button_padding.x = 2.0;
    sized(ui, NUMBER_WIDTH, number_field(number, 1.0 / steps), name);
}

pub(super) fn limit(ui: &mut Ui, name: &str, limit: &mut Option<f64>) {
    let mut has_limit = limit.is_some();
    if ui.checkbox(&mut has_limit, "").accessible_name(format!("Has {}", name.to_lowercase())).changed() {
        *limit = has_limit.then_some(0.0);
    }
    match limit {
        Some(limit) => _ = sized(ui, ui.available_width(), number_field(limit, 1.0), name),
        None => _ = ui.weak("none"),
    }
}

/// As buttons where they fit, and otherwise as a list.
pub(super) fn choice(ui: &mut Ui, id: Id, names: &[&str], chosen: &mut usize) {
    let width = ui.available_width();
    let text = ui.painter().layout_no_wrap(names.concat(), FontId::proportional(SMALL_SIZE + 0.5), TEXT);
    if text.size().x + 9.0 * names.len() as f32 <= width {
        *chosen = segments(ui, width, names, Some(*chosen)).unwrap_or(*chosen);
    } else {
        ComboBox::from_id_salt(id).width(width).truncate().show_index(ui, chosen, names.len(), |number| names[number]);
    }
}

pub(super) fn text_edit(text: &mut String, field: Field, id: Id, width: f32) -> TextEdit<'_> {
    let edit =
        if field == Field::Text { TextEdit::multiline(text).desired_rows(1) } else { TextEdit::singleline(text) };
    edit.id(id).desired_width(width).margin(vec2(6.0, 3.0))
}

/// The field of [`Workspace::typing`]. Leaving it finishes the typing, and Esc takes that back.
pub(super) fn typing_field(ui: &mut Ui, workspace: &mut Workspace, id: Id, width: f32) {
    let Some(typing) = &mut workspace.typing else { return };
    if std::mem::take(&mut typing.is_new) {
        let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
        state
            .cursor
            .set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(typing.text.chars().count()))));
        TextEdit::store_state(ui.ctx(), id, state);
        ui.memory_mut(|memory| memory.request_focus(id));
    }
    let response = ui.add(text_edit(&mut typing.text, typing.field, id, width));
    if ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
        response.surrender_focus();
        workspace.typing = None;
    } else if !ui.memory(|memory| memory.has_focus(id)) {
        workspace.finish_typing();
    }
}
