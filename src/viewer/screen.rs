//! A window's surface, and all that lives on its GPU.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use wgpu::{CurrentSurfaceTexture as Acquired, TextureFormat};
use winit::{event_loop::OwnedDisplayHandle, window::Window};

use super::overlay::{Messages, Overlay};
use crate::{Diagnostic, DrawError, Gpu, GpuError, Renderer, Scene};

pub(super) struct Screen {
    window: Arc<Window>,
    gpu: Gpu,
    surface: wgpu::Surface<'static>,
    format: TextureFormat,
    /// The size that the surface is configured for, if it need not be configured again.
    configured: Option<[u32; 2]>,
    renderer: Renderer,
    /// Made when there is first something to show in it.
    overlay: Option<Overlay>,
    is_broken: Arc<AtomicBool>,
}

pub(super) enum Outcome {
    /// The frame is on its way, though perhaps incomplete.
    Shown(Option<DrawError>),
    /// Try again soon.
    Skipped,
    /// The surface or the device is gone: make a new screen.
    Lost,
}

impl Screen {
    pub fn new(window: Arc<Window>, display: OwnedDisplayHandle) -> Result<Self, GpuError> {
        let (gpu, surface) = Gpu::for_window(window.clone(), display)?;
        // Colours blend as sRGB values, which takes a format that does not convert them.
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let is_plain =
            |format: &&TextureFormat| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
        let format = formats.iter().find(is_plain).or(formats.first()).copied().unwrap_or(TextureFormat::Bgra8Unorm);

        let is_broken = Arc::new(AtomicBool::new(false));
        let (flag, waker) = (is_broken.clone(), Arc::downgrade(&window));
        gpu.device.set_device_lost_callback(move |_, _| {
            flag.store(true, Ordering::Relaxed);
            waker.upgrade().inspect(|window| window.request_redraw());
        });
        let has_complained = AtomicBool::new(false);
        gpu.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            if !has_complained.swap(true, Ordering::Relaxed) {
                super::tell(&Diagnostic::from(DrawError::Gpu(error.to_string())));
            }
        }));
        let renderer = Renderer::new(&gpu.device, &gpu.queue, format);
        Ok(Self { window, gpu, surface, format, configured: None, renderer, overlay: None, is_broken })
    }

    /// As much of a window's `size` as the GPU can draw. `None` if it has no pixels.
    pub fn drawable(&self, size: [u32; 2]) -> Option<[u32; 2]> {
        (!size.contains(&0)).then(|| size.map(|side| side.min(self.gpu.device.limits().max_texture_dimension_2d)))
    }

    /// Draws `scene` at the size of its window.
    pub fn draw(&mut self, scene: &mut Scene, messages: &Messages<'_>) -> Outcome {
        let size = scene.viewport().window.to_array();
        let frame = match self.acquire(size) {
            Ok(frame) => frame,
            Err(outcome) => return outcome,
        };
        let stats = self.renderer.prepare(scene);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let overlay = (!messages.is_empty()).then(|| {
            let overlay = self.overlay.get_or_insert_with(|| Overlay::new(&self.gpu, self.format));
            overlay.prepare(&self.gpu, &mut encoder, size, self.window.scale_factor() as f32, messages);
            &*overlay
        });
        let view = frame.texture.create_view(&Default::default());
        let mut pass = Renderer::begin_pass(&mut encoder, &view, scene).forget_lifetime();
        self.renderer.draw(&mut pass);
        overlay.inspect(|overlay| overlay.draw(&mut pass));
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
        self.window.pre_present_notify();
        self.gpu.queue.present(frame);
        Outcome::Shown(stats.fault)
    }

    fn acquire(&mut self, size: [u32; 2]) -> Result<wgpu::SurfaceTexture, Outcome> {
        if self.is_broken.load(Ordering::Relaxed) {
            return Err(Outcome::Lost);
        }
        if self.configured.replace(size) != Some(size) {
            let usual = self.surface.get_default_config(&self.gpu.adapter, size[0], size[1]).ok_or(Outcome::Lost)?;
            let (format, present_mode) = (self.format, wgpu::PresentMode::AutoVsync);
            self.surface.configure(&self.gpu.device, &wgpu::SurfaceConfiguration { format, present_mode, ..usual });
        }
        match self.surface.get_current_texture() {
            Acquired::Success(frame) => Ok(frame),
            Acquired::Suboptimal(frame) => {
                self.configured = None;
                Ok(frame)
            }
            Acquired::Timeout | Acquired::Occluded => Err(Outcome::Skipped),
            Acquired::Outdated => {
                self.configured = None;
                Err(Outcome::Skipped)
            }
            Acquired::Lost | Acquired::Validation => Err(Outcome::Lost),
        }
    }
}
