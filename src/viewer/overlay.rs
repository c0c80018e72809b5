//! What the window shows over the scene and needs no input for: the error bar, the keys, notices and a few buttons.

use std::sync::Arc;

use egui::{
    Align2, Color32, Context, FontId, Galley, Id, LayerId, Order, Painter, Pos2, Rect, Vec2, text::LayoutJob, vec2,
};

use super::{
    commands::{Command, GESTURES, Menu},
    style::{ACCENT, BAD, FAINT, TEXT, TEXT_SIZE, WEAK_TEXT},
    wording::sentence,
    workspace::{Recorder, Workspace},
};
use crate::base::Diagnostic;

const PAD: f32 = 12.0;
/// The bar leaves the rest of the window's height to the scene.
const BAR_SHARE: f32 = 0.35;
const BACKING: Color32 = Color32::from_rgba_premultiplied(18, 17, 22, 235);
const ERROR: BarColors = BarColors { background: Color32::from_rgb(46, 20, 24), accent: BAD };
const WARNING: BarColors = BarColors { background: Color32::from_rgb(44, 36, 18), accent: ACCENT };
/// What a window without panels offers, from the right.
const BUTTONS: [(&str, Command); 4] = [
    ("Edit", Command::Panels),
    ("Open a folder…", Command::OpenFolder),
    ("Open…", Command::Open),
    ("New", Command::New),
];
/// A narrower window has only the first, so that they do not cover the scene.
const ROOM_FOR_BUTTONS: f32 = 620.0;
const KEY_ROW: f32 = 21.0;
const KEY_COLUMN: f32 = 330.0;

struct BarColors {
    background: Color32,
    accent: Color32,
}

/// What there is to show.
pub(super) struct Messages<'a> {
    diagnostics: Vec<&'a Diagnostic>,
    notice: Option<&'a str>,
    recorder: Option<&'a Recorder>,
    shows_keys: bool,
    shows_buttons: bool,
}

impl<'a> Messages<'a> {
    pub fn of(workspace: &'a Workspace, file_faults: &[&'a Diagnostic]) -> Self {
        let mut diagnostics: Vec<_> = workspace.fault.iter().chain(file_faults.iter().copied()).collect();
        if workspace.is_bare || diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
            diagnostics.retain(|diagnostic| diagnostic.is_error());
        }
        let has_panels = workspace.preferences.shows_panels;
        Self {
            diagnostics,
            notice: workspace.notice.as_ref().map(|notice| notice.text.as_str()),
            recorder: workspace.recorder.as_ref().filter(|_| has_panels || !workspace.is_bare),
            shows_keys: workspace.shows_keys,
            shows_buttons: !workspace.is_bare && !workspace.has_preview(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
            && self.notice.is_none()
            && self.recorder.is_none()
            && !self.shows_keys
            && !self.shows_buttons
    }

    /// Paints them in `room`, and returns the places of the buttons.
    pub fn paint(&self, context: &Context, room: Rect) -> Vec<(Rect, Command)> {
        let painter = context.layer_painter(LayerId::new(Order::Middle, Id::unique("messages")));
        let free = paint_bar(&painter.with_clip_rect(room), room, &self.diagnostics);
        let small = |text: &str| painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), TEXT);
        let mut buttons = Vec::new();
        let mut corner = free.right_bottom() - vec2(1.75, 1.25) * PAD;
        let count = if room.width() < ROOM_FOR_BUTTONS { 1 } else { BUTTONS.len() };
        for (name, command) in BUTTONS.into_iter().take(count).filter(|_| self.shows_buttons) {
            let place = paint_pill(&painter, Align2::RIGHT_BOTTOM, corner, small(name));
            corner.x -= place.width() + PAD / 2.0;
            buttons.push((place, command));
        }
        if let Some(Recorder { name, progress, .. }) = self.recorder {
            let at = free.center_top() + vec2(0.0, 1.5 * PAD);
            let pill = paint_pill(&painter, Align2::CENTER_TOP, at, small(&format!("Recording {name}")));
            let track = Rect::from_min_size(pill.left_bottom() + vec2(PAD, -4.0), vec2(pill.width() - 2.0 * PAD, 2.0));
            painter.rect_filled(track, 1.0, FAINT);
            painter.rect_filled(track.with_max_x(track.lerp_inside(vec2(*progress, 0.0)).x), 1.0, ACCENT);
            let stop = paint_pill(&painter, Align2::LEFT_TOP, Pos2::new(pill.right() + 1.5 * PAD, at.y), small("Stop"));
            buttons.push((stop, Command::StopRecording));
        }
        if self.shows_keys {
            paint_keys(&painter, context.content_rect());
        } else if let Some(text) = self.notice {
            let text = painter.layout(
                text.to_owned(),
                FontId::proportional(14.0),
                TEXT,
                (free.width() - 8.0 * PAD).max(160.0),
            );
            let is_in_the_way = self.shows_buttons && free.center().x + text.size().x / 2.0 > corner.x;
            let lift = if is_in_the_way { 4.0 } else { 1.25 };
            paint_pill(&painter, Align2::CENTER_BOTTOM, free.center_bottom() - vec2(0.0, lift * PAD), text);
        }
        buttons
    }
}

/// Paints as many diagnostics as fit along the bottom edge, and returns the part of `window` that is left.
fn paint_bar(painter: &Painter, window: Rect, diagnostics: &[&Diagnostic]) -> Rect {
    let Some(first) = diagnostics.first() else { return window };
    let BarColors { background, accent } = if first.is_error() { ERROR } else { WARNING };
    let lay_out = |shown: usize| {
        let mut job = LayoutJob::default();
        job.wrap.max_width = window.width() - 2.0 * PAD;
        let mut add = |text: &str, font, color| job.append(text, 0.0, egui::TextFormat::simple(font, color));
        let prose = || FontId::proportional(14.0);
        for (index, diagnostic) in diagnostics[..shown].iter().enumerate() {
            let gap = if index > 0 { "\n\n" } else { "" };
            add(&format!("{gap}{}", sentence(&diagnostic.message)), prose(), accent);
            let place = Diagnostic { message: String::new(), hint: None, ..(*diagnostic).clone() }.to_string();
            if let Some(start) = place.find('\n') {
                add(&place[start..], FontId::monospace(13.0), TEXT);
            }
            if let Some(hint) = &diagnostic.hint {
                add(&format!("\n{}", sentence(hint)), prose(), TEXT);
            }
        }
        if shown < diagnostics.len() {
            add(&format!("\n… and {} more", diagnostics.len() - shown), prose(), WEAK_TEXT);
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

/// In as many columns as it takes. What does not fit is cut off at the right.
fn paint_keys(painter: &Painter, room: Rect) {
    let mut rows = vec![(String::new(), "MOUSE AND CAMERA".to_owned())];
    rows.extend(GESTURES.iter().map(|&(gesture, meaning)| (gesture.to_owned(), meaning.to_owned())));
    for menu in Menu::ALL {
        rows.push((String::new(), format!("{menu:?}").to_uppercase()));
        let commands = Command::ALL.iter().filter(|command| command.row().menu == menu);
        rows.extend(commands.filter_map(|command| Some((command.key()?, command.row().name.replace('…', "")))));
    }
    let most_columns = ((room.width() - 2.0 * PAD) / KEY_COLUMN).clamp(1.0, 3.0) as usize;
    let most_rows = ((room.height() - 3.0 * PAD) / KEY_ROW).max(1.0) as usize;
    let height = rows.len().div_ceil(most_columns).min(most_rows);
    let size = vec2(rows.len().div_ceil(height) as f32 * KEY_COLUMN, height as f32 * KEY_ROW);
    let table = Rect::from_center_size(room.center(), size);
    let table = table.translate((room.min + Vec2::splat(PAD) - table.min).max(Vec2::ZERO));
    painter.rect_filled(table.expand(2.0 * PAD), 10.0, BACKING.to_opaque());
    for (number, (key, meaning)) in rows.into_iter().enumerate() {
        let at = table.min + vec2((number / height) as f32 * KEY_COLUMN + 100.0, (number % height) as f32 * KEY_ROW);
        let color = if key.is_empty() { WEAK_TEXT } else { TEXT };
        painter.text(at, Align2::RIGHT_TOP, key, FontId::proportional(TEXT_SIZE), ACCENT);
        painter.text(at + vec2(PAD, 0.0), Align2::LEFT_TOP, meaning, FontId::proportional(TEXT_SIZE), color);
    }
}

fn paint_pill(painter: &Painter, align: Align2, at: Pos2, text: Arc<Galley>) -> Rect {
    let place = align.anchor_size(at, text.size());
    let pill = place.expand2(vec2(PAD, PAD / 2.0));
    painter.rect_filled(pill, PAD, BACKING);
    painter.galley(place.min, text, TEXT);
    pill
}
