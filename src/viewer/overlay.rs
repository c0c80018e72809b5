//! What the window shows over the scene: the error bar, the keys and short notices.

use egui::{Align2, Color32, FontId, Painter, Rect, Vec2, pos2, text::LayoutJob, vec2};

use super::input::KEYS;
use crate::{Diagnostic, Gpu};

const PAD: f32 = 12.0;
/// The bar leaves the rest of the window's height to the scene.
const BAR_SHARE: f32 = 0.35;
/// In a window of fewer points than these, all is drawn smaller, for as long as it stays legible.
const ROOMY: Vec2 = vec2(560.0, 320.0);
const SMALLEST: f32 = 0.7;
const INK: Color32 = Color32::from_rgb(240, 236, 232);
const SOFT_INK: Color32 = Color32::from_rgb(190, 184, 180);
const PANEL: Color32 = Color32::from_rgba_premultiplied(18, 17, 22, 235);
/// The bar's background and accent.
const ERROR: [Color32; 2] = [Color32::from_rgb(46, 20, 24), Color32::from_rgb(255, 128, 120)];
const WARNING: [Color32; 2] = [Color32::from_rgb(44, 36, 18), Color32::from_rgb(255, 204, 102)];

/// What there is to show.
pub(super) struct Messages<'a> {
    pub diagnostics: Vec<&'a Diagnostic>,
    pub notice: Option<&'a str>,
    pub shows_keys: bool,
}

impl Messages<'_> {
    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty() && self.notice.is_none() && !self.shows_keys
    }
}

pub(super) struct Overlay {
    context: egui::Context,
    renderer: egui_wgpu::Renderer,
    primitives: Vec<egui::ClippedPrimitive>,
    screen: egui_wgpu::ScreenDescriptor,
}

impl Overlay {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self {
            context: egui::Context::default(),
            renderer: egui_wgpu::Renderer::new(&gpu.device, format, egui_wgpu::RendererOptions::default()),
            primitives: Vec::new(),
            screen: egui_wgpu::ScreenDescriptor { size_in_pixels: [1, 1], pixels_per_point: 1.0 },
        }
    }

    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        size: [u32; 2],
        scale: f32,
        messages: &Messages<'_>,
    ) {
        let pixels = Vec2::from(size.map(|side| side as f32));
        let scale = (pixels / ROOMY).min_elem().clamp(SMALLEST * scale, scale);
        let window = Rect::from_min_size(pos2(0.0, 0.0), pixels / scale);
        let mut input = egui::RawInput { screen_rect: Some(window), ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        let mut output = self.context.run_ui(input, |ui| {
            let free = bar(ui.painter(), window, &messages.diagnostics);
            if messages.shows_keys {
                keys(ui.painter(), free);
            } else if let Some(text) = messages.notice {
                notice(ui.painter(), free, text);
            }
        });
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas {
                self.renderer.update_texture(&gpu.device, &gpu.queue, id, &delta);
            }
        }
        output.textures_delta.free.drain().for_each(|id| self.renderer.free_texture(&id));
        self.primitives = self.context.tessellate(output.shapes, scale);
        self.screen = egui_wgpu::ScreenDescriptor { size_in_pixels: size, pixels_per_point: scale };
        self.renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &self.primitives, &self.screen);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'static>) {
        self.renderer.render(pass, &self.primitives, &self.screen);
    }
}

/// Paints as many diagnostics as fit along the bottom edge, and returns the part of `window` that is left.
fn bar(painter: &Painter, window: Rect, diagnostics: &[&Diagnostic]) -> Rect {
    let Some(first) = diagnostics.first() else { return window };
    let [background, accent] = if first.is_error() { ERROR } else { WARNING };
    let lay_out = |shown: usize| {
        let mut job = LayoutJob::default();
        job.wrap.max_width = window.width() - 2.0 * PAD;
        let mut add =
            |text: &str, color| job.append(text, 0.0, egui::TextFormat::simple(FontId::monospace(13.0), color));
        for (index, diagnostic) in diagnostics[..shown].iter().enumerate() {
            add(if index > 0 { "\n\n" } else { "" }, INK);
            let text = diagnostic.to_string();
            let (headline, details) = text.split_at(text.find('\n').unwrap_or(text.len()));
            add(headline, accent);
            add(details, INK);
        }
        if shown < diagnostics.len() {
            add(&format!("\n… and {} more, listed in the terminal", diagnostics.len() - shown), SOFT_INK);
        }
        painter.layout_job(job)
    };
    let room = window.height() * BAR_SHARE - 2.0 * PAD;
    let fitting = (2..=diagnostics.len()).map(lay_out).take_while(|text| text.size().y <= room).last();
    let text = fitting.unwrap_or_else(|| lay_out(1));
    let (free, bar) = window.split_top_bottom_at_y(window.bottom() - text.size().y.min(room).round() - 2.0 * PAD);
    painter.rect_filled(bar, 0.0, background);
    painter.rect_filled(bar.with_max_y(bar.top() + 2.0), 0.0, accent);
    painter.galley(bar.min + Vec2::splat(PAD), text, INK);
    free
}

fn keys(painter: &Painter, room: Rect) {
    let column = |pick: fn(&(&'static str, &'static str)) -> &'static str, color| {
        let text = KEYS.iter().map(pick).collect::<Vec<_>>().join("\n");
        let format =
            egui::TextFormat { line_height: Some(24.0), ..egui::TextFormat::simple(FontId::proportional(15.0), color) };
        painter.layout_job(LayoutJob::single_section(text, format))
    };
    let (keys, meanings) = (column(|row| row.0, WARNING[1]), column(|row| row.1, INK));
    let second = keys.size().x + 2.0 * PAD;
    let table = Rect::from_center_size(room.center(), vec2(second + meanings.size().x, keys.size().y));
    // What does not fit is cut from the ends of the lines and of the list.
    let table = table.translate((room.min + Vec2::splat(PAD) - table.min).max(Vec2::ZERO));
    painter.rect_filled(table.expand(2.0 * PAD), 10.0, PANEL);
    painter.galley(table.min, keys, INK);
    painter.galley(table.min + vec2(second, 0.0), meanings, INK);
}

fn notice(painter: &Painter, room: Rect, text: &str) {
    let text = painter.layout(text.to_owned(), FontId::proportional(14.0), INK, room.width() - 4.0 * PAD);
    let place = Align2::CENTER_BOTTOM.anchor_size(room.center_bottom() - vec2(0.0, 2.0 * PAD), text.size());
    painter.rect_filled(place.expand2(vec2(PAD, PAD / 2.0)), PAD, PANEL);
    painter.galley(place.min, text, INK);
}
