//! Render pipelines, each made when it is first needed.

use std::sync::Arc;

use foldhash::HashMap;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::{DrawError, gpu::catch_errors, instance::Instance};
use crate::{art::Shader, base::Blend};

/// Each save of a shader makes a new pipeline. Past this many shaders, all are dropped and made again.
const KEPT_SHADERS: usize = 256;

const QUADS: &str = concat!(
    include_str!("../../shaders/fragment.wgsl"),
    include_str!("../../shaders/tone.wgsl"),
    include_str!("../../shaders/quad.wgsl")
);

pub(super) const PROBE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// What a render pass draws to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetFormat {
    /// Of the one colour attachment.
    pub color: wgpu::TextureFormat,
    /// Of the depth attachment, if the pass has one. It is neither tested nor written.
    pub depth: Option<wgpu::TextureFormat>,
    /// Samples in a pixel.
    pub samples: u32,
}

impl From<wgpu::TextureFormat> for TargetFormat {
    fn from(color: wgpu::TextureFormat) -> Self {
        Self { color, depth: None, samples: 1 }
    }
}

/// How a quad's colour meets the target's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Mode {
    /// For quads that are known to be opaque, which is cheaper than blending.
    Replace,
    Blend(Blend),
    /// Fills in where the target is see-through. `Multiply` needs this second draw on such a target.
    Under,
    /// Adds the same for every pixel that is shaded, to show overdraw.
    Count,
    /// Tries a shader's loops, on a target of [`PROBE_FORMAT`] and with no quads.
    Probe,
}

/// Names a fragment shader.
pub(super) type Program = u16;
pub(super) const PLAIN: Program = 0;
/// As `PLAIN`, with a tone from the uniforms. Those of the nodes' own shaders follow.
pub(super) const TONED: Program = 1;

pub(super) struct Pipelines {
    device: wgpu::Device,
    target: TargetFormat,
    pub shift_layout: wgpu::BindGroupLayout,
    pub texture_layout: wgpu::BindGroupLayout,
    pub node_layout: wgpu::BindGroupLayout,
    /// By program.
    sources: Vec<Arc<str>>,
    programs: HashMap<Arc<str>, Program>,
    made: HashMap<(Program, Mode), Result<wgpu::RenderPipeline, DrawError>>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, target: TargetFormat) -> Self {
        use wgpu::{BindingType, ShaderStages};
        let layout = |label, visibility, types: &[BindingType]| {
            let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
        };
        let uniform = |has_dynamic_offset| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self {
            device: device.clone(),
            target,
            shift_layout: layout("multiplane shifts", ShaderStages::VERTEX, &[uniform(false)]),
            texture_layout: layout("multiplane texture", ShaderStages::FRAGMENT, &[texture, sampler]),
            node_layout: layout("multiplane node", ShaderStages::FRAGMENT, &[uniform(true), uniform(true)]),
            sources: vec![QUADS.into(); 2],
            programs: HashMap::default(),
            made: HashMap::default(),
        }
    }

    /// Call between frames only, since programs are numbered anew.
    pub fn trim(&mut self) {
        if self.programs.len() > KEPT_SHADERS {
            self.sources.truncate(usize::from(TONED) + 1);
            self.programs.clear();
            self.made.retain(|&(program, _), _| program <= TONED);
        }
    }

    /// The number of the shader's program, which is given out when it is first asked for.
    pub fn program(&mut self, shader: &Shader) -> Program {
        *self.programs.entry(shader.module().clone()).or_insert_with(|| {
            self.sources.push(shader.module().clone());
            (self.sources.len() - 1) as Program
        })
    }

    /// Makes the pipeline if that has not been tried yet.
    pub fn require(&mut self, program: Program, mode: Mode) -> Result<(), DrawError> {
        if !self.made.contains_key(&(program, mode)) {
            let pipeline = catch_errors(&self.device, || self.make(program, mode));
            self.made.insert((program, mode), pipeline);
        }
        match &self.made[&(program, mode)] {
            Ok(_) => Ok(()),
            Err(error) => Err(error.clone()),
        }
    }

    /// `None` if the driver refused it.
    pub fn get(&self, program: Program, mode: Mode) -> Option<&wgpu::RenderPipeline> {
        self.made.get(&(program, mode))?.as_ref().ok()
    }

    fn make(&self, program: Program, mode: Mode) -> wgpu::RenderPipeline {
        let label = Some("multiplane quads");
        let module = |program: Program| {
            let source = wgpu::ShaderSource::Wgsl(self.sources[usize::from(program)].as_ref().into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
        };
        let own = module(program);
        let fragment_entry = match (program, mode) {
            (PLAIN, Mode::Count) => "mp_count",
            (PLAIN, _) => "mp_plain",
            (TONED, _) => "mp_toned",
            (_, Mode::Probe) => "mp_probe",
            _ => "mp_custom",
        };
        let is_probe = mode == Mode::Probe;
        let vertex_module = if is_probe || program <= TONED { own.clone() } else { module(PLAIN) };
        let vertex_entry = if is_probe { "mp_probe_vertex" } else { "mp_vertex" };
        let buffers = if is_probe { &[][..] } else { &[Some(Instance::LAYOUT)][..] };
        let target = if is_probe { PROBE_FORMAT.into() } else { self.target };
        let groups = [&self.shift_layout, &self.texture_layout, &self.node_layout].map(Some);
        let groups = if program == PLAIN { &groups[..2] } else { &groups[..] };
        let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: groups, immediate_size: 0 };
        let color = wgpu::ColorTargetState { blend: mode.state(), ..target.color.into() };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&self.device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: &vertex_module,
                entry_point: Some(vertex_entry),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: Some(wgpu::FragmentState {
                module: &own,
                entry_point: Some(fragment_entry),
                compilation_options: Default::default(),
                targets: &[Some(color)],
            }),
            primitive: Default::default(),
            depth_stencil: target.depth.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(false),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: target.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

impl Mode {
    /// For premultiplied colours.
    fn state(self) -> Option<BlendState> {
        use BlendFactor::{Dst, One, OneMinusDstAlpha, OneMinusSrc, OneMinusSrcAlpha, Zero};
        let sum = |(src_factor, dst_factor)| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
        let (color, alpha) = match self {
            Self::Replace | Self::Probe => return None,
            Self::Blend(Blend::Normal) => ((One, OneMinusSrcAlpha), (One, OneMinusSrcAlpha)),
            Self::Blend(Blend::Add) | Self::Count => ((One, One), (One, One)),
            Self::Blend(Blend::Multiply) => ((Dst, OneMinusSrcAlpha), (Zero, One)),
            Self::Blend(Blend::Screen) => ((One, OneMinusSrc), (One, OneMinusSrcAlpha)),
            Self::Under => ((OneMinusDstAlpha, One), (OneMinusDstAlpha, One)),
        };
        Some(BlendState { color: sum(color), alpha: sum(alpha) })
    }
}
