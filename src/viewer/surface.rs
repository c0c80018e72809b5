//! A window's surface, seen as a target of plain 8-bit sRGB values, whatever formats it has.

use wgpu::{CurrentSurfaceTexture as Acquired, TextureFormat, util::TextureBlitter};

use crate::render::Gpu;

const PLAIN_FORMATS: [TextureFormat; 2] = [TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm];
const INTERMEDIATE_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub(super) struct Surface {
    inner: wgpu::Surface<'static>,
    format: TextureFormat,
    /// The size that it is configured for, if it need not be configured again.
    configured: Option<[u32; 2]>,
    /// For a surface that has no plain format. Colours blend as sRGB values, so drawing straight to it would be wrong.
    intermediate: Option<Intermediate>,
    /// Whether a texture can be copied into its frames, which costs far less than drawing that.
    pub takes_copies: bool,
}

/// A plain texture that is drawn to, and then copied to the surface.
struct Intermediate {
    texture: wgpu::Texture,
    /// What it is read as: an sRGB format, if the surface expects linear light.
    read_format: TextureFormat,
    blitter: TextureBlitter,
}

pub(super) enum NoFrame {
    /// Try again soon.
    NotNow,
    Lost,
}

impl Surface {
    pub fn new(gpu: &Gpu, inner: wgpu::Surface<'static>) -> Self {
        let wgpu::SurfaceCapabilities { formats, usages, .. } = inner.get_capabilities(&gpu.adapter);
        let plain = formats.iter().find(|format| PLAIN_FORMATS.contains(format));
        let format = plain.or(formats.first()).copied().unwrap_or(PLAIN_FORMATS[0]);
        let intermediate =
            if PLAIN_FORMATS.contains(&format) { None } else { Some(Intermediate::new(&gpu.device, format, [1, 1])) };
        let takes_copies = intermediate.is_none() && usages.contains(wgpu::TextureUsages::COPY_DST);
        Self { inner, format, configured: None, intermediate, takes_copies }
    }

    /// That of [`Self::target`].
    pub fn format(&self) -> TextureFormat {
        if self.intermediate.is_some() { INTERMEDIATE_FORMAT } else { self.format }
    }

    pub fn acquire(&mut self, gpu: &Gpu, size: [u32; 2]) -> Result<wgpu::SurfaceTexture, NoFrame> {
        if self.configured != Some(size) {
            self.configured = Some(size);
            let usual = self.inner.get_default_config(&gpu.adapter, size[0], size[1]).ok_or(NoFrame::Lost)?;
            // `AutoVsync` prefers a mode that tears when a frame is late.
            let present_mode = wgpu::PresentMode::Fifo;
            let mut config = wgpu::SurfaceConfiguration { format: self.format, present_mode, ..usual };
            config.usage.set(wgpu::TextureUsages::COPY_DST, self.takes_copies);
            self.inner.configure(&gpu.device, &config);
            if let Some(intermediate) = &mut self.intermediate {
                *intermediate = Intermediate::new(&gpu.device, self.format, size);
            }
        }
        match self.inner.get_current_texture() {
            Acquired::Success(frame) => Ok(frame),
            Acquired::Suboptimal(frame) => {
                self.configured = None;
                Ok(frame)
            }
            Acquired::Timeout | Acquired::Occluded => Err(NoFrame::NotNow),
            Acquired::Outdated => {
                self.configured = None;
                Err(NoFrame::NotNow)
            }
            Acquired::Lost | Acquired::Validation => Err(NoFrame::Lost),
        }
    }

    /// Where to draw `frame`.
    pub fn target(&self, frame: &wgpu::SurfaceTexture) -> wgpu::TextureView {
        let texture = self.intermediate.as_ref().map_or(&frame.texture, |intermediate| &intermediate.texture);
        texture.create_view(&Default::default())
    }

    /// Call once the target has been drawn to.
    pub fn finish(&self, gpu: &Gpu, encoder: &mut wgpu::CommandEncoder, frame: &wgpu::SurfaceTexture) {
        if let Some(Intermediate { texture, read_format, blitter }) = &self.intermediate {
            let source =
                texture.create_view(&wgpu::TextureViewDescriptor { format: Some(*read_format), ..Default::default() });
            blitter.copy(&gpu.device, encoder, &source, &frame.texture.create_view(&Default::default()));
        }
    }
}

impl Intermediate {
    fn new(device: &wgpu::Device, surface_format: TextureFormat, [width, height]: [u32; 2]) -> Self {
        let expects_linear = surface_format.is_srgb() || surface_format == TextureFormat::Rgba16Float;
        let read_format = if expects_linear { INTERMEDIATE_FORMAT.add_srgb_suffix() } else { INTERMEDIATE_FORMAT };
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("multiplane intermediate"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: INTERMEDIATE_FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[read_format],
        });
        Self { texture, read_format, blitter: TextureBlitter::new(device, surface_format) }
    }
}
