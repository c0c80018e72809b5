//! The window's look: quiet greys with one warm accent, so that the colours on screen are the scene's.

use egui::{Color32, CornerRadius, FontId, Margin, Stroke, TextStyle, style::WidgetVisuals, vec2};

pub(super) const ACCENT: Color32 = Color32::from_rgb(255, 196, 92);
/// Text on the accent.
pub(super) const ON_ACCENT: Color32 = Color32::from_rgb(34, 26, 10);
pub(super) const TEXT: Color32 = Color32::from_rgb(240, 238, 236);
pub(super) const WEAK_TEXT: Color32 = Color32::from_rgb(178, 176, 184);
pub(super) const FAINT: Color32 = Color32::from_rgb(116, 114, 124);
pub(super) const GOOD: Color32 = Color32::from_rgb(130, 214, 150);
pub(super) const BAD: Color32 = Color32::from_rgb(255, 128, 120);
pub(super) const PANEL: Color32 = Color32::from_rgb(32, 31, 37);
pub(super) const RAISED: Color32 = Color32::from_rgb(50, 49, 57);
pub(super) const HOVERED: Color32 = Color32::from_rgb(66, 65, 75);
pub(super) const SELECTED: Color32 = Color32::from_rgb(86, 68, 38);
pub(super) const SUNKEN: Color32 = Color32::from_rgb(22, 21, 26);
const LINE: Color32 = Color32::from_rgb(52, 51, 59);

pub(super) const TEXT_SIZE: f32 = 13.5;
pub(super) const SMALL_SIZE: f32 = 12.0;
pub(super) const CONTROL_HEIGHT: f32 = 22.0;
pub(super) const ROUNDING: f32 = 5.0;

pub(super) fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        for (kind, size) in [
            (TextStyle::Body, TEXT_SIZE),
            (TextStyle::Button, TEXT_SIZE),
            (TextStyle::Small, SMALL_SIZE),
            (TextStyle::Heading, 18.0),
        ] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        // Nothing slides or fades, so nothing moves under the pointer, and a still window draws no frames.
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.4;

        let spacing = &mut style.spacing;
        spacing.item_spacing = vec2(6.0, 5.0);
        spacing.button_padding = vec2(8.0, 3.0);
        spacing.interact_size = vec2(36.0, CONTROL_HEIGHT);
        spacing.window_margin = Margin::same(16);
        spacing.menu_margin = Margin::same(6);
        spacing.slider_rail_height = 4.0;
        spacing.tooltip_width = 300.0;
        spacing.combo_height = 320.0;
        spacing.icon_width = 16.0;

        let visuals = &mut style.visuals;
        let widget = |fill, stroke, text| WidgetVisuals {
            bg_fill: fill,
            weak_bg_fill: fill,
            bg_stroke: Stroke::new(1.0, stroke),
            corner_radius: CornerRadius::from(ROUNDING),
            fg_stroke: Stroke::new(1.5, text),
            expansion: 0.0,
        };
        visuals.widgets.noninteractive = widget(PANEL, LINE, TEXT);
        visuals.widgets.inactive = widget(RAISED, Color32::TRANSPARENT, TEXT);
        visuals.widgets.hovered = widget(HOVERED, Color32::TRANSPARENT, Color32::WHITE);
        visuals.widgets.active = widget(HOVERED, ACCENT, Color32::WHITE);
        visuals.widgets.open = widget(HOVERED, Color32::TRANSPARENT, Color32::WHITE);
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke = Stroke::new(1.0, ACCENT);
        visuals.weak_text_color = Some(WEAK_TEXT);
        visuals.error_fg_color = BAD;
        visuals.panel_fill = PANEL;
        visuals.window_fill = Color32::from_rgb(38, 37, 44);
        visuals.window_stroke = Stroke::new(1.0, HOVERED);
        visuals.window_corner_radius = CornerRadius::same(10);
        visuals.menu_corner_radius = CornerRadius::same(8);
        visuals.extreme_bg_color = SUNKEN;
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.55 };
        visuals.text_cursor.blink = false;
    });
}
