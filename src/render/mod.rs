//! Drawing a scene with wgpu. It knows nothing of files or winit.
//!
//! A frame goes from the scene's planes through `batch` (what is kept between frames), `painter` (each item's
//! textures), `canvas` (its quads) and `occlusion` (which pixels of large ones show) to a few draw calls.

mod batch;
mod buffer;
mod canvas;
mod gpu;
mod instance;
mod occlusion;
mod offscreen;
mod painter;
mod pipelines;
mod probe;
mod readback;
mod software;
mod textures;

use glam::DVec2;

pub use gpu::{Gpu, GpuError};
pub use offscreen::Offscreen;
pub(crate) use offscreen::new_target;
pub use pipelines::TargetFormat;

use self::{batch::Batch, pipelines::Pipelines, textures::Textures};
use crate::{
    art::Shader,
    base::{Color, Diagnostic, Rect, color::premultiply},
    scene::{
        Scene,
        planes::{Budget, Culler},
    },
};

/// Draws scenes into a render pass. The window, `render` and `bench` all go through it.
///
/// Textures go by their [`Image`](crate::Image), so a reloaded scene uploads only what changed. Those that are not drawn
/// any more are freed.
pub struct Renderer {
    textures: Textures,
    pipelines: Pipelines,
    batch: Batch,
}

/// What one frame cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Calls that draw.
    pub draw_calls: usize,
    /// Quads sent to the rasteriser.
    pub quads: usize,
    /// Quads, uniforms and pixels sent to the GPU.
    pub upload_bytes: usize,
    /// Why the picture is incomplete, if it is.
    pub fault: Option<DrawError>,
}

/// Why a picture could not be drawn in full.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// A repeating layer with a subtree has a tiny period.
    #[error("the view needs more than {} copies of repeating nodes, or twice as many tiles", Budget::COPIES)]
    TooManyCopies,
    /// The quads do not fit in one buffer of this GPU.
    #[error("more nodes are in view at once than this GPU can hold")]
    TooManyQuads,
    /// The shader of the node that is named here was not drawn.
    #[error("the shader of {0} goes round its loops more than {max} times for one pixel", max = Shader::MAX_LOOP_ROUNDS)]
    EndlessLoop(String),
    /// The GPU or its driver refused, for the reason given.
    #[error("the GPU could not draw the scene: {0}")]
    Gpu(String),
}

impl From<DrawError> for Diagnostic {
    fn from(error: DrawError) -> Self {
        Self::error(error.to_string()).hint(match error {
            DrawError::TooManyCopies => "zoom in, or give the repeating layer a larger `size`, or only an image: one without children, text or shader repeats without limit",
            DrawError::TooManyQuads => "zoom in, or use a smaller window",
            DrawError::EndlessLoop(_) => "check that each loop comes to its end, or take fewer steps",
            DrawError::Gpu(_) => "try a smaller size, or another backend with WGPU_BACKEND=gl or WGPU_BACKEND=vulkan",
        })
    }
}

impl Renderer {
    /// For passes of this format. Colours blend as sRGB values, so it should be a plain `Unorm` one.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, target: impl Into<TargetFormat>) -> Self {
        let pipelines = Pipelines::new(device, target.into());
        Self {
            textures: Textures::new(device, queue, &pipelines.texture_layout),
            batch: Batch::new(device, queue, &pipelines),
            pipelines,
        }
    }

    /// Gets ready to draw `scene` as it is now, into a target of the size of its window.
    ///
    /// Submit the pass that draws it before preparing again.
    pub fn prepare(&mut self, scene: &mut Scene) -> FrameStats {
        self.prepare_ranges(scene, &[])
    }

    /// As [`Self::prepare`], and splits the scene into ranges of depth for [`Self::draw_range`].
    ///
    /// A node's depth is the X ratio of its layer, times those of the layers around that. Outside all parallax nodes
    /// it is infinite. Range 0 has the depths below the lowest of `boundaries`, and each boundary is the first depth
    /// of one more range. So `&[0.8, f64::INFINITY]` gives the far layers, the near ones, and the HUD.
    ///
    /// ```no_run
    /// # fn frame(renderer: &mut multiplane::Renderer, scene: &mut multiplane::Scene, pass: &mut multiplane::wgpu::RenderPass<'_>) {
    /// renderer.prepare_ranges(scene, &[0.8]);
    /// renderer.draw_range(pass, 0);
    /// // The game draws its player here.
    /// renderer.draw_range(pass, 1);
    /// # }
    /// ```
    pub fn prepare_ranges(&mut self, scene: &mut Scene, boundaries: &[f64]) -> FrameStats {
        let window = Rect { min: DVec2::ZERO, max: scene.viewport().window.as_dvec2() };
        self.prepare_area(scene, window, boundaries)
    }

    /// Draws the prepared nodes and bars over what the pass holds. The background is left to the caller.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.batch.draw(pass, None, &self.textures, &self.pipelines);
    }

    /// As [`Self::draw`], with only the nodes of one of the ranges that [`Self::prepare_ranges`] made.
    ///
    /// Each range is complete in itself, with all that other ranges would hide. Drawn from 0 up they give the whole
    /// picture, provided that the scene draws no node of a higher range before one of a lower.
    pub fn draw_range(&self, pass: &mut wgpu::RenderPass<'_>, range: usize) {
        self.batch.draw(pass, Some(range), &self.textures, &self.pipelines);
    }

    /// Begins a pass that clears `target` to a scene's `background`.
    pub fn begin_pass<'a>(
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        background: Color,
    ) -> wgpu::RenderPass<'a> {
        let [r, g, b, a] = premultiply(background.to_vec4()).as_dvec4().to_array();
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store: wgpu::StoreOp::Store };
        let color = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("multiplane scene"),
            color_attachments: &[Some(color)],
            ..Default::default()
        })
    }

    pub(crate) fn show_overdraw(&mut self, is_shown: bool) {
        self.batch.shows_overdraw = is_shown;
    }

    /// As [`Self::prepare_ranges`], for a target that holds only the pixels `area` of the window.
    fn prepare_area(&mut self, scene: &mut Scene, area: Rect, boundaries: &[f64]) -> FrameStats {
        scene.update();
        let culler = Culler::with_depth_ranges(scene, boundaries);
        self.batch.prepare(&culler, area, &mut self.textures, &mut self.pipelines)
    }
}
