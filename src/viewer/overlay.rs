//! What the window shows over the scene: the error bar, the keys and short notices.

use std::sync::Arc;

use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Vec2, text::LayoutJob, vec2};

use super::input::KEYS;
use crate::base::Diagnostic;

const PAD: f32 = 12.0;
/// The bar leaves the rest of the window's height to the scene.
const BAR_SHARE: f32 = 0.35;
const TEXT: Color32 = Color32::from_rgb(240, 236, 232);
const WEAK_TEXT: Color32 = Color32::from_rgb(190, 184, 180);
const PANEL: Color32 = Color32::from_rgba_premultiplied(18, 17, 22, 235);
const KEY_TEXT: Color32 = Color32::from_rgb(255, 204, 102);
const ERROR: BarColors =
    BarColors { background: Color32::from_rgb(46, 20, 24), accent: Color32::from_rgb(255, 128, 120) };
const WARNING: BarColors = BarColors { background: Color32::from_rgb(44, 36, 18), accent: KEY_TEXT };

struct BarColors {
    background: Color32,
    accent: Color32,
}

/// What there is to show.
pub(super) struct Messages<'a> {
    pub diagnostics: Vec<&'a Diagnostic>,
    pub notice: Option<&'a str>,
    pub shows_keys: bool,
    pub shows_button: bool,
}

impl Messages<'_> {
    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty() && self.notice.is_none() && !self.shows_keys && !self.shows_button
    }

    /// Paints them in `room`, and returns the place of the button that opens the inspector.
    pub fn paint(&self, painter: &Painter, room: Rect) -> Option<Rect> {
        let free = paint_bar(painter, room, &self.diagnostics);
        let mut button = None;
        if self.shows_button {
            let text = painter.layout_no_wrap("Inspect".to_owned(), FontId::proportional(13.0), TEXT);
            let corner = free.right_bottom() - vec2(1.75, 1.25) * PAD;
            button = Some(paint_pill(painter, Align2::RIGHT_BOTTOM, corner, text));
        }
        if self.shows_keys {
            paint_keys(painter, free);
        } else if let Some(text) = self.notice {
            let width = (free.width() - 16.0 * PAD).max(160.0);
            let text = painter.layout(text.to_owned(), FontId::proportional(14.0), TEXT, width);
            paint_pill(painter, Align2::CENTER_BOTTOM, free.center_bottom() - vec2(0.0, 1.25 * PAD), text);
        }
        button
    }
}

/// Paints as many diagnostics as fit along the bottom edge, and returns the part of `window` that is left.
fn paint_bar(painter: &Painter, window: Rect, diagnostics: &[&Diagnostic]) -> Rect {
    let Some(first) = diagnostics.first() else { return window };
    let BarColors { background, accent } = if first.is_error() { ERROR } else { WARNING };
    let lay_out = |shown: usize| {
        let mut job = LayoutJob::default();
        job.wrap.max_width = window.width() - 2.0 * PAD;
        let mut add =
            |text: &str, color| job.append(text, 0.0, egui::TextFormat::simple(FontId::monospace(13.0), color));
        for (index, diagnostic) in diagnostics[..shown].iter().enumerate() {
            if index > 0 {
                add("\n\n", TEXT);
            }
            let text = diagnostic.to_string();
            let (headline, details) = text.split_at(text.find('\n').unwrap_or(text.len()));
            add(headline, accent);
            add(details, TEXT);
        }
        if shown < diagnostics.len() {
            add(&format!("\n… and {} more, listed in the terminal", diagnostics.len() - shown), WEAK_TEXT);
        }
        painter.layout_job(job)
    };
    let room = window.height() * BAR_SHARE - 2.0 * PAD;
    let fitting = (2..=diagnostics.len()).map(lay_out).take_while(|text| text.size().y <= room).last();
    let text = fitting.unwrap_or_else(|| lay_out(1));
    let (free, bar) = window.split_top_bottom_at_y(window.bottom() - text.size().y.min(room).round() - 2.0 * PAD);
    painter.rect_filled(bar, 0.0, background);
    painter.rect_filled(bar.with_max_y(bar.top() + 2.0), 0.0, accent);
    painter.galley(bar.min + Vec2::splat(PAD), text, TEXT);
    free
}

fn paint_keys(painter: &Painter, room: Rect) {
    let column = |pick: fn(&(&'static str, &'static str)) -> &'static str, color| {
        let text = KEYS.iter().map(pick).collect::<Vec<_>>().join("\n");
        let format = egui::TextFormat {
            line_height: Some(((room.height() - 2.0 * PAD) / KEYS.len() as f32).clamp(16.0, 24.0)),
            ..egui::TextFormat::simple(FontId::proportional(15.0), color)
        };
        painter.layout_job(LayoutJob::single_section(text, format))
    };
    let keys = column(|(key, _)| key, KEY_TEXT);
    let meanings = column(|(_, meaning)| meaning, TEXT);
    let meanings_x = keys.size().x + 2.0 * PAD;
    let table = Rect::from_center_size(room.center(), vec2(meanings_x + meanings.size().x, keys.size().y));
    // What does not fit is cut from the ends of the lines and of the list.
    let table = table.translate((room.min + Vec2::splat(PAD) - table.min).max(Vec2::ZERO));
    painter.rect_filled(table.expand(2.0 * PAD), 10.0, PANEL);
    painter.galley(table.min, keys, TEXT);
    painter.galley(table.min + vec2(meanings_x, 0.0), meanings, TEXT);
}

fn paint_pill(painter: &Painter, align: Align2, at: Pos2, text: Arc<Galley>) -> Rect {
    let place = align.anchor_size(at, text.size());
    let pill = place.expand2(vec2(PAD, PAD / 2.0));
    painter.rect_filled(pill, PAD, PANEL);
    painter.galley(place.min, text, TEXT);
    pill
}
