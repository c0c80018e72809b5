//! Choosing an adapter and opening a device.

use std::{error::Error, sync::Arc};

use wgpu::Backends;

use crate::base::Diagnostic;

/// An open device.
#[derive(Clone, Debug)]
#[expect(missing_docs)]
pub struct Gpu {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// No device could be opened.
#[derive(Clone, Debug, thiserror::Error)]
#[error("found no graphics adapter to draw with")]
pub struct GpuError(#[source] Arc<dyn Error + Send + Sync>);

impl GpuError {
    fn from(cause: impl Error + Send + Sync + 'static) -> Self {
        Self(Arc::new(cause))
    }
}

impl From<GpuError> for Diagnostic {
    fn from(error: GpuError) -> Self {
        Self::error(error.to_string()).hint(if cfg!(target_os = "linux") {
            "install your GPU's Vulkan or OpenGL driver, or Mesa's software one: \
             `sudo apt install mesa-vulkan-drivers` on Debian and Ubuntu"
        } else {
            "update your graphics driver"
        })
    }
}

impl Gpu {
    /// Opens a device that draws off screen. `WGPU_BACKEND` can name the backend.
    pub fn headless() -> Result<Self, GpuError> {
        let open = |backends| {
            let descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor });
            let adapter = choose_adapter(&instance, None)?;
            Self::open(instance, adapter)
        };
        let [first, second] = backend_choices();
        open(first).or_else(|error| open(second).map_err(|_| error))
    }

    /// Opens a device that can draw to `window`.
    pub(crate) fn for_window(
        window: impl Into<wgpu::SurfaceTarget<'static>> + Clone,
        display: impl wgpu::wgt::WgpuHasDisplayHandle + Clone,
    ) -> Result<(Self, wgpu::Surface<'static>), GpuError> {
        let find = |backends| {
            let descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(display.clone()));
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..descriptor });
            let surface = instance.create_surface(window.clone()).map_err(GpuError::from)?;
            choose_adapter(&instance, Some(&surface)).map(|adapter| (instance, adapter, surface))
        };
        let is_hardware =
            |(_, adapter, _): &(_, wgpu::Adapter, _)| adapter.get_info().device_type != wgpu::DeviceType::Cpu;
        let [first, second] = backend_choices();
        let (instance, adapter, surface) = match find(first) {
            Ok(found) if is_hardware(&found) => found,
            // An old GPU with only a GL driver still beats a software Vulkan.
            Ok(software) => find(second).ok().filter(is_hardware).unwrap_or(software),
            Err(error) => find(second).map_err(|_| error)?,
        };
        Ok((Self::open(instance, adapter)?, surface))
    }

    fn open(instance: wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self, GpuError> {
        // The least that any backend offers, raised only where users would feel it.
        let limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("multiplane"),
            required_limits: wgpu::Limits { max_buffer_size: adapter.limits().max_buffer_size, ..limits },
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).map_err(GpuError::from)?;
        Ok(Self { instance, adapter, device, queue })
    }

    /// The adapter's name and backend.
    pub fn name(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }
}

/// GL comes second, and is loaded only if needed: that alone takes time and memory.
fn backend_choices() -> [Backends; 2] {
    let allowed = Backends::from_env().unwrap_or(Backends::all());
    if allowed == Backends::GL {
        [allowed, Backends::empty()]
    } else {
        [allowed - Backends::GL, allowed & Backends::GL]
    }
}

fn choose_adapter(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<wgpu::Adapter, GpuError> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or_default(),
        compatible_surface: surface,
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options)).map_err(GpuError::from)
}

/// Runs `work`, and returns the first error that it causes on `device` instead of panicking.
pub(super) fn catch_errors<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T, super::DrawError> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
    let result = work();
    let errors: Vec<_> = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    match errors.first() {
        Some(error) => Err(super::DrawError::Gpu(error.to_string().split_whitespace().collect::<Vec<_>>().join(" "))),
        None => Ok(result),
    }
}

/// The format of our own textures. Software rasterisers are several times faster with BGRA, and
/// GPUs do not mind, but OpenGL ES may lack it.
pub(super) fn native_format(device: &wgpu::Device) -> wgpu::TextureFormat {
    match device.adapter_info().backend {
        wgpu::Backend::Gl => wgpu::TextureFormat::Rgba8Unorm,
        _ => wgpu::TextureFormat::Bgra8Unorm,
    }
}

/// From RGBA to `format`, or back.
pub(super) fn swap_channels_for(pixels: &mut [[u8; 4]], format: wgpu::TextureFormat) {
    if format == wgpu::TextureFormat::Bgra8Unorm {
        for pixel in pixels {
            let bits = u32::from_le_bytes(*pixel);
            *pixel = (bits & 0xff00_ff00 | (bits & 0x00ff_00ff).rotate_left(16)).to_le_bytes();
        }
    }
}
