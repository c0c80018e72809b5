//! Drawing without a window.

use std::time::{Duration, Instant};

use glam::UVec2;
use image::RgbaImage;

use super::{
    DrawError, FrameStats, Gpu, Renderer,
    gpu::{catch_errors, native_format, swap_channels_for},
    readback,
    textures::extent,
};
use crate::{
    base::{Rect, color::unpremultiply},
    scene::Scene,
};

/// Larger pictures are drawn in squares of this side, to stay within any GPU's memory.
const TILE: u32 = 4096;

/// A renderer with a texture of its own to draw to.
pub struct Offscreen {
    gpu: Gpu,
    renderer: Renderer,
    target: Option<wgpu::TextureView>,
}

impl Offscreen {
    /// Draws with `gpu`.
    pub fn new(gpu: &Gpu) -> Self {
        let mut renderer = Renderer::new(&gpu.device, &gpu.queue, native_format(&gpu.device));
        // A picture is kept, so none may have a shader that overran.
        renderer.batch.probe.tries_every_frame = true;
        Self { renderer, gpu: gpu.clone(), target: None }
    }

    /// What a window would show of `scene`, with straight alpha.
    pub fn picture(&mut self, scene: &mut Scene) -> Result<RgbaImage, DrawError> {
        let size = scene.viewport().window;
        let side = TILE.min(self.gpu.device.limits().max_texture_dimension_2d);
        let mut picture = RgbaImage::new(size.x, size.y);
        for top in (0..size.y).step_by(side as usize) {
            for left in (0..size.x).step_by(side as usize) {
                let corner = UVec2::new(left, top);
                self.draw_area(scene, corner, (size - corner).min(UVec2::splat(side)))?;
                self.read_back(&mut picture, corner)?;
            }
        }
        Ok(picture)
    }

    /// Draws one frame and waits for it. Also returns the time until the queue got it.
    pub fn frame(&mut self, scene: &mut Scene) -> Result<(FrameStats, Duration), DrawError> {
        let frame = self.draw_area(scene, UVec2::ZERO, scene.viewport().window)?;
        readback::wait(&self.gpu.device)?;
        Ok(frame)
    }

    fn draw_area(
        &mut self,
        scene: &mut Scene,
        corner: UVec2,
        size: UVec2,
    ) -> Result<(FrameStats, Duration), DrawError> {
        let started = Instant::now();
        let Gpu { device, queue, .. } = &self.gpu;
        let target = match self.target.take().filter(|target| target.texture().size() == extent(size)) {
            Some(target) => target,
            None => catch_errors(device, || new_target(device, native_format(device), size))?,
        };
        let (stats, cpu) = catch_errors(device, || {
            let area = Rect { min: corner.as_dvec2(), max: (corner + size).as_dvec2() };
            let stats = self.renderer.prepare_area(scene, area, &[]);
            let mut encoder = device.create_command_encoder(&Default::default());
            self.renderer.draw(&mut Renderer::begin_pass(&mut encoder, &target, scene.settings().background));
            let commands = encoder.finish();
            let cpu = started.elapsed();
            queue.submit([commands]);
            (stats, cpu)
        })?;
        self.target = Some(target);
        match stats.fault {
            Some(fault) => Err(fault),
            None => Ok((stats, cpu)),
        }
    }

    /// Copies the target into `picture` at `corner`.
    fn read_back(&self, picture: &mut RgbaImage, corner: UVec2) -> Result<(), DrawError> {
        let texture = self.target.as_ref().expect("it was just drawn to").texture();
        let width = picture.width() as usize;
        let pixels = picture.as_chunks_mut().0;
        readback::read_rows(&self.gpu.device, &self.gpu.queue, texture, |y, from| {
            let to = &mut pixels[(corner.y as usize + y) * width + corner.x as usize..][..from.len()];
            for (to, from) in to.iter_mut().zip(from) {
                *to = unpremultiply(*from);
            }
            swap_channels_for(to, texture.format());
        })
    }
}

pub(crate) fn new_target(device: &wgpu::Device, format: wgpu::TextureFormat, size: UVec2) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("multiplane target"),
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT
            | wgpu::TextureUsages::COPY_SRC
            | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}
