//! Tries a shader that has loops on a few pixels, so that one which overruns them is an error and is not drawn.
//!
//! The bound in the shader itself keeps a frame finite. Without this it would still be slow, and tell nothing.

use std::time::{Duration, Instant};

use foldhash::HashMap;
use glam::UVec2;

use super::{
    DrawError, Renderer,
    canvas::Shaded,
    gpu::guarded,
    offscreen::new_target,
    pipelines::{Mode, PROBE_FORMAT, Pipelines, Program},
    readback,
};
use crate::base::Color;

const SIDE: u32 = 16;
/// A try waits for the GPU, so parameters that a program changes in each frame are tried only this often.
const INTERVAL: Duration = Duration::from_millis(250);
const MAX_REMEMBERED: usize = 4096;

pub(super) struct Probe {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// For each shader's module, whether it overran with each set of uniforms.
    verdicts: HashMap<std::sync::Arc<str>, HashMap<Vec<u32>, bool>>,
    last_try: Option<Instant>,
    /// Whether known shaders are tried with new uniforms in this frame.
    is_due: bool,
}

impl Probe {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            verdicts: HashMap::default(),
            last_try: None,
            is_due: true,
        }
    }

    pub fn begin_frame(&mut self) {
        self.is_due = self.last_try.is_none_or(|last| last.elapsed() > INTERVAL);
        if self.verdicts.values().map(HashMap::len).sum::<usize>() > MAX_REMEMBERED && self.is_due {
            self.verdicts.clear();
        }
    }

    /// `bind` sets the bind groups that the node is drawn with.
    pub fn overruns(
        &mut self,
        shaded: &Shaded,
        program: Program,
        pipelines: &mut Pipelines,
        bind: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Result<bool, DrawError> {
        let verdicts = self.verdicts.entry(shaded.shader.module().clone()).or_default();
        let uniforms: Vec<u32> = bytemuck::cast_slice(&shaded.shader.uniforms(shaded.size, 0.0)).to_vec();
        if let Some(&overran) = verdicts.get(&uniforms) {
            return Ok(overran);
        }
        if !self.is_due && !verdicts.is_empty() {
            return Ok(false);
        }
        pipelines.require(program, Mode::Probe)?;
        let target = guarded(&self.device, || {
            let target = new_target(&self.device, PROBE_FORMAT, UVec2::splat(SIDE));
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut pass = Renderer::begin_pass(&mut encoder, &target, Color::CLEAR);
            pass.set_pipeline(pipelines.get(program, Mode::Probe).expect("it was just made"));
            bind(&mut pass);
            pass.draw(0..3, 0..1);
            drop(pass);
            self.queue.submit([encoder.finish()]);
            target
        })?;
        let mut overran = false;
        let look = |_, row: &[[u8; 4]]| overran |= row.iter().any(|pixel| pixel[0] > 0);
        readback::read_rows(&self.device, &self.queue, target.texture(), look)?;
        verdicts.insert(uniforms, overran);
        self.last_try = Some(Instant::now());
        Ok(overran)
    }
}
