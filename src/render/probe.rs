//! Tries a shader that has loops on a few pixels, so that one which overruns them is an error and is not drawn.
//!
//! The bound in the shader itself keeps a frame finite. Without this it would still be slow, and tell nothing.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use foldhash::HashMap;
use glam::UVec2;

use super::{
    DrawError, Renderer,
    canvas::LoopingNode,
    gpu::catch_errors,
    offscreen::new_target,
    pipelines::{Mode, PROBE_FORMAT, Pipelines, Program},
    readback,
};
use crate::base::Color;

/// The side of the target, in pixels.
const SIDE: u32 = 16;
/// A try waits for the GPU, so a shader whose inputs change in each frame is tried only this often.
const INTERVAL: Duration = Duration::from_millis(250);
const MAX_REMEMBERED: usize = 4096;

pub(super) struct Probe {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// Whether every change of a shader's inputs is tried, whatever the [`INTERVAL`].
    pub tries_every_frame: bool,
    /// By a shader's module, and then by the bits of its uniforms without the time.
    verdicts: HashMap<Arc<str>, HashMap<Vec<u32>, Verdict>>,
    last_try: Option<Instant>,
    /// Whether known shaders are tried with new inputs in this frame.
    is_due: bool,
    /// The scene's clock in this frame.
    time: f32,
}

/// The result of the latest try.
#[derive(Clone, Copy)]
struct Verdict {
    overran: bool,
    /// The scene's clock at that try.
    time: f32,
}

impl Probe {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            // A software rasteriser takes seconds over one frame that overruns, and loses little by a wait.
            tries_every_frame: device.adapter_info().device_type == wgpu::DeviceType::Cpu,
            verdicts: HashMap::default(),
            last_try: None,
            is_due: true,
            time: 0.0,
        }
    }

    pub fn begin_frame(&mut self, time: f32) {
        // After a seek there may be no further frame in which to catch up.
        let clock_jumped = (time - self.time).abs() > INTERVAL.as_secs_f32();
        let interval_passed = self.last_try.is_none_or(|last| last.elapsed() > INTERVAL);
        self.is_due = self.tries_every_frame || clock_jumped || interval_passed;
        self.time = time;
        if self.is_due && self.verdicts.values().map(HashMap::len).sum::<usize>() > MAX_REMEMBERED {
            self.verdicts.clear();
        }
    }

    /// Whether the node's shader overruns its loops. `bind` sets the bind groups that the node is drawn with.
    pub fn overruns(
        &mut self,
        shaded: &LoopingNode,
        program: Program,
        pipelines: &mut Pipelines,
        bind: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Result<bool, DrawError> {
        let shader = &shaded.shader;
        let uniforms: Vec<u32> = bytemuck::cast_slice(&shader.uniforms(shaded.size, 0.0)).to_vec();
        if let Some(verdicts) = self.verdicts.get(shader.module()) {
            let latest = verdicts.get(&uniforms);
            let is_current = latest.is_some_and(|latest| latest.time == self.time || !shader.reads_time());
            if is_current || !self.is_due {
                return Ok(latest.is_some_and(|latest| latest.overran));
            }
        }
        let overran = self.try_shader(program, pipelines, bind)?;
        let verdicts = self.verdicts.entry(shader.module().clone()).or_default();
        verdicts.insert(uniforms, Verdict { overran, time: self.time });
        self.last_try = Some(Instant::now());
        Ok(overran)
    }

    /// Draws with the shader, waits for the result, and tells whether any pixel overran.
    fn try_shader(
        &self,
        program: Program,
        pipelines: &mut Pipelines,
        bind: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Result<bool, DrawError> {
        pipelines.require(program, Mode::Probe)?;
        let target = catch_errors(&self.device, || {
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
        readback::read_rows(&self.device, &self.queue, target.texture(), |_, row| {
            overran |= row.iter().any(|pixel| pixel[0] > 0);
        })?;
        Ok(overran)
    }
}
