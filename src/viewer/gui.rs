//! Runs egui in the window, and holds the textures in which the panels show the scene.

use std::time::Duration;

use egui::{Rect, TextureId, Vec2, pos2};
use winit::{event::WindowEvent, window::Window};

use super::{panels::MAX_PANES, style};
use crate::render::Gpu;

/// In a window of fewer points than these, all is drawn smaller, for as long as it stays legible.
const ROOM_FOR_MESSAGES: Vec2 = Vec2::new(560.0, 320.0);
const ROOM_FOR_PANELS: Vec2 = Vec2::new(1000.0, 600.0);
const SMALLEST: f32 = 0.7;

pub(super) struct Gui {
    pub context: egui::Context,
    input: egui_winit::State,
    renderer: egui_wgpu::Renderer,
    format: wgpu::TextureFormat,
    primitives: Vec<egui::ClippedPrimitive>,
    screen: egui_wgpu::ScreenDescriptor,
    /// Of one pixel while they are not in use.
    panes: Vec<wgpu::TextureView>,
    pane_ids: Vec<TextureId>,
}

/// How much of egui a frame needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    /// Text that takes no input.
    Messages,
    Question,
    Panels,
}

impl Gui {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, window: &Window) -> Self {
        let context = egui::Context::default();
        style::apply(&context);
        context.options_mut(|options| {
            options.zoom_with_keyboard = false;
            // A number that was typed must be taken before the click changes the selection.
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
        });
        // Dithering would change the scene's colours.
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut renderer = egui_wgpu::Renderer::new(&gpu.device, format, options);
        let panes = vec![pane(gpu, format, [1, 1]); MAX_PANES];
        let pane_ids = panes
            .iter()
            .map(|view| renderer.register_native_texture(&gpu.device, view, wgpu::FilterMode::Linear))
            .collect();
        let mut input = egui_winit::State::new(context.clone(), egui::ViewportId::ROOT, window, None, None, None);
        // The window may have got the focus before there was anything to tell it to.
        input.egui_input_mut().focused = window.has_focus();
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels: [1, 1], pixels_per_point: 1.0 };
        Self { context, input, renderer, format, primitives: Vec::new(), screen, panes, pane_ids }
    }

    pub fn clipboard(&mut self) -> Option<String> {
        self.input.clipboard_text()
    }

    pub fn clipboard_picture(&mut self) -> Option<image::RgbaImage> {
        let picture = self.input.clipboard_image()?;
        let bytes = picture.pixels().iter().flat_map(egui::Color32::to_srgba_unmultiplied).collect();
        image::RgbaImage::from_raw(picture.width() as u32, picture.height() as u32, bytes)
    }

    pub fn set_clipboard(&mut self, text: String) {
        self.input.set_clipboard_text(text);
    }

    /// Tells whether the event calls for a frame.
    pub fn on_window_event(&mut self, window: &Window, event: &WindowEvent) -> bool {
        self.input.on_window_event(window, event).repaint
    }

    /// Lays out a frame of `size` pixels. Returns how soon egui wants the next, which may be never.
    pub fn run(
        &mut self,
        gpu: &Gpu,
        window: &Window,
        size: [u32; 2],
        need: Need,
        mut show: impl FnMut(&mut egui::Ui, &[TextureId]),
    ) -> Duration {
        let pixels = Vec2::from(size.map(|side| side as f32));
        let native = window.scale_factor() as f32;
        let room = if need == Need::Panels { ROOM_FOR_PANELS } else { ROOM_FOR_MESSAGES };
        let scale = (pixels / room).min_elem().clamp(SMALLEST * native.min(1.5), native);
        self.context.options_mut(|options| options.zoom_factor = scale / native);
        let mut input =
            if need == Need::Messages { egui::RawInput::default() } else { self.input.take_egui_input(window) };
        input.max_texture_side = Some(gpu.device.limits().max_texture_dimension_2d as usize);
        input.screen_rect = Some(Rect::from_min_size(pos2(0.0, 0.0), pixels / scale));
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(native);

        let mut output = self.context.run_ui(input, |ui| show(ui, &self.pane_ids));
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in &deltas {
                self.renderer.update_texture(&gpu.device, &gpu.queue, id, delta);
            }
        }
        for id in output.textures_delta.free.drain() {
            self.renderer.free_texture(&id);
        }
        self.input.handle_platform_output(window, output.platform_output);
        self.primitives = self.context.tessellate(output.shapes, scale);
        self.screen = egui_wgpu::ScreenDescriptor { size_in_pixels: size, pixels_per_point: scale };
        if need == Need::Messages {
            return Duration::MAX;
        }
        output.viewport_output.get(&egui::ViewportId::ROOT).map_or(Duration::MAX, |root| root.repaint_delay)
    }

    /// The first `count` panes, at `size`. The others give up their memory.
    pub fn panes(&mut self, gpu: &Gpu, count: usize, size: [u32; 2]) -> &[wgpu::TextureView] {
        for (index, (view, &id)) in self.panes.iter_mut().zip(&self.pane_ids).enumerate() {
            let size = if index < count { size } else { [1, 1] };
            if [view.texture().width(), view.texture().height()] != size {
                *view = pane(gpu, self.format, size);
                self.renderer.update_egui_texture_from_wgpu_texture(&gpu.device, view, wgpu::FilterMode::Linear, id);
            }
        }
        &self.panes[..count]
    }

    /// As much of it as fits into `target`, with its top left at `corner`.
    pub fn copy_first_pane(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::Texture, [x, y]: [u32; 2]) {
        let pane = self.panes[0].texture();
        let width = pane.width().min(target.width().saturating_sub(x));
        let height = pane.height().min(target.height().saturating_sub(y));
        if width > 0 && height > 0 {
            let destination =
                wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..target.as_image_copy() };
            let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            encoder.copy_texture_to_texture(pane.as_image_copy(), destination, size);
        }
    }

    pub fn upload(&mut self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder) {
        self.renderer.update_buffers(&gpu.device, &gpu.queue, encoder, &self.primitives, &self.screen);
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'static>) {
        self.renderer.render(pass, &self.primitives, &self.screen);
    }
}

fn pane(gpu: &Gpu, format: wgpu::TextureFormat, size: [u32; 2]) -> wgpu::TextureView {
    crate::render::new_target(&gpu.device, format, size.into())
}
