//! The colour picker: a swatch that opens a field of shades, the hex code, and an eyedropper.

use egui::{
    Color32, Id, Popup, PopupCloseBehavior, Rect, Role, Sense, Stroke, StrokeKind, TextEdit, Ui, Vec2, WidgetInfo, vec2,
};

use super::{
    icons::Icon,
    widgets::{checkerboard, focus_ring, icon_button, shaded_rect, to_gui},
};
use crate::{
    base::Color,
    viewer::style::{CONTROL_HEIGHT, HOVERED},
};

const FIELD: Vec2 = vec2(216.0, 140.0);
const BAR: Vec2 = vec2(216.0, 14.0);

/// A colour control that waits for a click on the scene.
pub(in crate::viewer) struct Eyedropper {
    control: Id,
    pub picked: Option<Color>,
}

/// Hue, saturation, value and alpha, each from 0 to 1, of the sRGB values as a paint program has them.
#[derive(Clone, Copy)]
struct Shade([f32; 4]);

impl Shade {
    fn of(Color([r, g, b, a]): Color) -> Self {
        let (h, s, v) = egui::ecolor::hsv_from_rgb([r, g, b].map(|channel| f32::from(channel) / 255.0));
        Self([h, s, v, f32::from(a) / 255.0])
    }

    fn color(self) -> Color {
        let [h, s, v, alpha] = self.0;
        let [r, g, b] = egui::ecolor::rgb_from_hsv((h, s, v));
        Color([r, g, b, alpha].map(|channel| (channel * 255.0).round() as u8))
    }
}

pub(super) fn control(ui: &mut Ui, id: Id, name: &str, color: &mut Color, eyedropper: &mut Option<Eyedropper>) {
    let (place, swatch) = ui.allocate_exact_size(vec2(40.0, CONTROL_HEIGHT), Sense::click());
    swatch.widget_info(|| WidgetInfo::labeled(Role::ColorWell, true, format!("{name} swatch")));
    checkerboard(ui.painter(), place);
    ui.painter().rect(place, 0.0, to_gui(*color), Stroke::new(1.0, HOVERED), StrokeKind::Inside);
    focus_ring(ui, &swatch);
    let popup = Popup::from_toggle_button_response(&swatch).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup.show(|ui| picker(ui, id, color));

    hex_field(ui, id.with("hex"), name, color);

    let is_picking = eyedropper.as_ref().is_some_and(|eyedropper| eyedropper.control == id);
    let button = icon_button(ui, Icon::Dropper, &format!("Pick {name}"), "", is_picking);
    if button.on_hover_text("Pick a colour from the picture").clicked() {
        *eyedropper = (!is_picking).then_some(Eyedropper { control: id, picked: None });
    }
    let done = eyedropper.take_if(|eyedropper| eyedropper.control == id && eyedropper.picked.is_some());
    if let Some(Color([r, g, b, _])) = done.and_then(|eyedropper| eyedropper.picked) {
        *color = Color([r, g, b, color.0[3]]);
    }
}

/// What is typed or pasted counts as soon as it is a colour.
fn hex_field(ui: &mut Ui, id: Id, name: &str, color: &mut Color) {
    let draft = ui.data(|data| data.get_temp::<String>(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text = draft.unwrap_or_else(|| color.to_string());
    let field =
        TextEdit::singleline(&mut text).id(id).desired_width(ui.available_width() - 30.0).margin(vec2(6.0, 3.0));
    let mut output = field.show(ui);
    let response = output.response.response.clone().accessible_name(format!("{name} hex"));
    if response.gained_focus() {
        output.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&output.galley)));
        output.state.store(ui.ctx(), id);
    }
    let digits = text.trim().trim_start_matches('#');
    let is_short_and_done = digits.len() == 3 && response.lost_focus();
    let digits: String =
        if is_short_and_done { digits.chars().flat_map(|digit| [digit; 2]).collect() } else { digits.to_owned() };
    if (response.changed() || is_short_and_done)
        && let Ok(typed) = format!("#{digits}").parse()
    {
        *color = typed;
    }
    ui.data_mut(|data| data.insert_temp(id, text));
}

fn picker(ui: &mut Ui, id: Id, color: &mut Color) {
    // A grey has no hue of its own, so the one that was chosen is kept.
    let kept = ui.data(|data| data.get_temp::<Shade>(id)).filter(|shade| shade.color() == *color);
    let Shade([mut hue, mut saturation, mut value, mut alpha]) = kept.unwrap_or(Shade::of(*color));
    let pure = |hue: f32| to_gui(Shade([hue, 1.0, 1.0, 1.0]).color());

    let field = pad(ui, FIELD, "Shade", |at| (saturation, value) = (at.x, 1.0 - at.y));
    shaded_rect(ui.painter(), field, [Color32::WHITE, pure(hue), Color32::WHITE, pure(hue)]);
    shaded_rect(ui.painter(), field, [Color32::TRANSPARENT, Color32::TRANSPARENT, Color32::BLACK, Color32::BLACK]);
    marker(ui, field, vec2(saturation, 1.0 - value));

    let hues = pad(ui, BAR, "Hue", |at| hue = at.x);
    for sixth in 0..6_u8 {
        let [from, to] = [sixth, sixth + 1].map(|edge| f32::from(edge) / 6.0);
        let part = Rect::from_min_max(hues.lerp_inside(vec2(from, 0.0)), hues.lerp_inside(vec2(to, 1.0)));
        shaded_rect(ui.painter(), part, [from, to, from, to].map(pure));
    }
    marker(ui, hues, vec2(hue, 0.5));

    let alphas = pad(ui, BAR, "Alpha", |at| alpha = at.x);
    let solid = to_gui(Shade([hue, saturation, value, 1.0]).color());
    checkerboard(ui.painter(), alphas);
    shaded_rect(ui.painter(), alphas, [Color32::TRANSPARENT, solid, Color32::TRANSPARENT, solid]);
    marker(ui, alphas, vec2(alpha, 0.5));

    let shade = Shade([hue, saturation, value, alpha]);
    ui.data_mut(|data| data.insert_temp(id, shade));
    *color = shade.color();
}

/// An area that tells `take` where it is pressed, in fractions from its top left.
fn pad(ui: &mut Ui, size: Vec2, name: &str, take: impl FnOnce(Vec2)) -> Rect {
    let (place, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, name));
    if let Some(pointer) = response.interact_pointer_pos() {
        take((place.clamp(pointer) - place.min) / place.size());
    }
    place
}

fn marker(ui: &Ui, place: Rect, at: Vec2) {
    ui.painter().circle_stroke(place.lerp_inside(at), 6.0, Stroke::new(1.0, Color32::BLACK));
    ui.painter().circle_stroke(place.lerp_inside(at), 4.5, Stroke::new(1.5, Color32::WHITE));
}
