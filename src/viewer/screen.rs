//! A window's surface, and all that lives on its GPU.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};
use std::time::Duration;

use winit::{event_loop::OwnedDisplayHandle, window::Window};

use super::{
    gui::{Gui, Need},
    panels::{Picture, Textures},
    style::PANEL,
    surface::{NoFrame, Surface},
};
use crate::{
    base::{Color, Diagnostic},
    render::{DrawError, FrameStats, Gpu, GpuError, Offscreen, Renderer},
    scene::Scene,
};

pub(super) struct Screen {
    window: Arc<Window>,
    gpu: Gpu,
    surface: Surface,
    renderer: Renderer,
    /// Made when there is first something to show in it.
    pub gui: Option<Gui>,
    is_broken: Arc<AtomicBool>,
}

pub(super) enum Outcome {
    /// The frame is on its way, though perhaps incomplete.
    Shown(FrameStats),
    /// Try again soon.
    Skipped,
    /// The surface or the device is gone: make a new screen.
    Lost,
}

impl Screen {
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self, GpuError> {
        let (gpu, surface) = Gpu::for_window(window.clone(), display)?;
        let surface = Surface::new(&gpu, surface);

        let is_broken = Arc::new(AtomicBool::new(false));
        let lost_flag = is_broken.clone();
        let weak_window = Arc::downgrade(&window);
        gpu.device.set_device_lost_callback(move |_, _| {
            lost_flag.store(true, Ordering::Relaxed);
            if let Some(window) = weak_window.upgrade() {
                window.request_redraw();
            }
        });
        let has_complained = AtomicBool::new(false);
        gpu.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            if !has_complained.swap(true, Ordering::Relaxed) {
                super::tell(&Diagnostic::from(DrawError::Gpu(error.to_string())));
            }
        }));
        let renderer = Renderer::new(&gpu.device, &gpu.queue, surface.format());
        Ok(Self { window, gpu, surface, renderer, gui: None, is_broken })
    }

    /// As much of a window's `size` as the GPU can draw. `None` if it has no pixels.
    pub fn drawable(&self, size: [u32; 2]) -> Option<[u32; 2]> {
        if size.contains(&0) {
            return None;
        }
        let largest = self.gpu.device.limits().max_texture_dimension_2d;
        Some(size.map(|side| side.min(largest)))
    }

    pub fn gui(&mut self) -> &mut Gui {
        self.gui.get_or_insert_with(|| Gui::new(&self.gpu, self.surface.format(), &self.window))
    }

    /// Lays out what egui shows in the next frame. Returns how soon it wants another.
    pub fn lay_out(
        &mut self,
        size: [u32; 2],
        need: Need,
        mut show: impl FnMut(&mut egui::Ui, Textures<'_>),
    ) -> Duration {
        let gui = self.gui.get_or_insert_with(|| Gui::new(&self.gpu, self.surface.format(), &self.window));
        let can_be_copied = self.surface.takes_copies;
        gui.run(&self.gpu, &self.window, size, need, |ui, ids| show(ui, Textures { ids, can_be_copied }))
    }

    /// Draws a frame of `size`: the scene, straight or by way of the panels' `picture`, and with `has_gui` what was laid out.
    ///
    /// It panics if the device is lost meanwhile.
    pub fn draw(&mut self, size: [u32; 2], scene: &mut Scene, picture: Option<&Picture>, has_gui: bool) -> Outcome {
        if self.is_broken.load(Ordering::Relaxed) {
            return Outcome::Lost;
        }
        let frame = match self.surface.acquire(&self.gpu, size) {
            Ok(frame) => frame,
            Err(NoFrame::NotNow) => return Outcome::Skipped,
            Err(NoFrame::Lost) => return Outcome::Lost,
        };
        self.renderer.show_overdraw(picture.is_some_and(|picture| picture.shows_overdraw));
        let boundaries = picture.map_or(&[][..], |picture| &picture.boundaries);
        let stats = self.renderer.prepare_ranges(scene, boundaries);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.draw_panes(&mut encoder, scene, picture);
        let mut gui = if has_gui { self.gui.as_mut() } else { None };
        if let Some(gui) = &mut gui {
            gui.upload(&self.gpu, &mut encoder);
        }
        let view = self.surface.target(&frame);
        // The panels paint no background, since clearing to theirs costs less.
        let background = if picture.is_some() { Color(PANEL.to_array()) } else { scene.settings().background };
        let mut pass = Renderer::begin_pass(&mut encoder, &view, background).forget_lifetime();
        if let Some((gui, corner)) = gui.as_ref().zip(picture.and_then(|picture| picture.copied_to)) {
            drop(pass);
            gui.copy_first_pane(&mut encoder, view.texture(), corner);
            pass = resume_pass(&mut encoder, &view);
        }
        if picture.is_none() {
            self.renderer.draw(&mut pass);
        }
        if let Some(gui) = gui {
            gui.draw(&mut pass);
        }
        drop(pass);
        self.surface.finish(&self.gpu, &mut encoder, &frame);
        self.gpu.queue.submit([encoder.finish()]);
        if self.is_broken.load(Ordering::Relaxed) {
            // wgpu 30 lets go of a lost device's frame only if that is dropped while unwinding. Otherwise the surface
            // could not be destroyed, and the window would take no other.
            std::panic::resume_unwind(Box::new("the device was lost"));
        }
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        Outcome::Shown(stats)
    }

    /// The scene alone.
    pub fn picture(&self, scene: &mut Scene) -> Result<image::RgbaImage, DrawError> {
        Offscreen::new(&self.gpu).picture(scene)
    }

    /// Draws each prepared range of depths into its pane. Without a `picture`, it only frees the panes.
    fn draw_panes(&mut self, encoder: &mut wgpu::CommandEncoder, scene: &Scene, picture: Option<&Picture>) {
        let Some(gui) = &mut self.gui else { return };
        let count = picture.map_or(0, |picture| picture.boundaries.len() + 1);
        let shows_overdraw = picture.is_some_and(|picture| picture.shows_overdraw);
        let panes = gui.panes(&self.gpu, count, scene.viewport().window.to_array());
        for (range, pane) in panes.iter().enumerate() {
            let background = if range == 0 && !shows_overdraw { scene.settings().background } else { Color::CLEAR };
            let mut pass = Renderer::begin_pass(encoder, pane, background);
            self.renderer.draw_range(&mut pass, range);
        }
    }
}

/// A pass that draws over what `target` holds.
fn resume_pass(encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) -> wgpu::RenderPass<'static> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
    let color = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
    let descriptor = wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
    encoder.begin_render_pass(&descriptor).forget_lifetime()
}
