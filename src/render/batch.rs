//! A frame's quads and draw calls, and what of them is kept for the next.
//!
//! *Still* quads are those of indexed items in and around the view. They stay on the GPU, and a
//! frame uploads only how far each plane has shifted since, until one has used up the margin. As
//! they are written near the view from `f64`, they are as exact at a camera of 10⁹ as at 0.
//! *Live* quads, of loose items and sheets, are written for every frame. Both lie in one buffer, so
//! that the indices can interleave them within one draw call.

use std::ops::Range;

use glam::{DAffine3, DVec3, Vec4};

use super::{
    DrawError, FrameStats,
    buffer::Buffer,
    pipelines::{Mode, PLAIN, Pipelines},
    quads::{Geometry, Painter, Run, State, to_clip},
    textures::Textures,
};
use crate::{
    Blend, Rect, Scene, Shader,
    scene::planes::{Budget, Frustum, Seen, Sight},
};

/// How far beyond the view still quads are kept, in pixels.
const MARGIN: f64 = 96.0;
/// The length of `mp_shifts` in `quad.wgsl`: the 16 KiB that every GPU allows. Entry 0 is always zero.
const SHIFTS: usize = 1024;
const NODE_UNIFORMS: usize = size_of::<Vec4>() * (Shader::MAX_PARAMS + 1);

pub(super) struct Batch {
    device: wgpu::Device,
    /// The still quads and runs, then the live ones.
    geometry: Geometry,
    still: Option<Still>,
    indices: Vec<[u32; 6]>,
    draws: Vec<Draw>,
    vertex_buffer: Buffer,
    index_buffer: Buffer,
    shift_buffer: Buffer,
    node_buffer: Buffer,
    shift_group: wgpu::BindGroup,
    node_group: wgpu::BindGroup,
}

/// What the still quads were written for.
struct Still {
    revision: u64,
    area: Rect,
    stage: Rect,
    lenses: Vec<Option<DAffine3>>,
    /// The plane that each entry of the shifts follows, from entry 1 on.
    shifted: Vec<u32>,
    /// Whether more planes show than have an entry, so that none may move.
    is_pinned: bool,
    /// Still items that are written as live ones.
    sheets: Vec<Seen>,
    quads: usize,
    runs: usize,
    is_truncated: bool,
}

struct Draw {
    state: State,
    quads: Range<u32>,
}

impl Batch {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, pipelines: &Pipelines) -> Self {
        use wgpu::BufferUsages as Usage;
        let shift_buffer = Buffer::new(device, queue, "multiplane shifts", Usage::UNIFORM);
        let node_buffer = Buffer::new(device, queue, "multiplane nodes", Usage::UNIFORM);
        Self {
            device: device.clone(),
            geometry: Geometry::default(),
            still: None,
            indices: Vec::new(),
            draws: Vec::new(),
            vertex_buffer: Buffer::new(device, queue, "multiplane vertices", Usage::VERTEX),
            index_buffer: Buffer::new(device, queue, "multiplane indices", Usage::INDEX),
            shift_group: uniform_group(device, &pipelines.shift_layout, &shift_buffer, SHIFTS * size_of::<Vec4>()),
            node_group: uniform_group(device, &pipelines.node_layout, &node_buffer, NODE_UNIFORMS),
            shift_buffer,
            node_buffer,
        }
    }

    pub fn prepare(
        &mut self,
        scene: &Scene,
        area: Rect,
        textures: &mut Textures,
        pipelines: &mut Pipelines,
    ) -> FrameStats {
        let stage = scene.viewport().stage();
        let stage = Rect { min: area.clamp(stage.min), max: area.clamp(stage.max) };
        let (sight, frustum) = (Sight::new(scene), Frustum::new(stage, 0.0));
        let scene_changed = self.still.as_ref().is_none_or(|still| still.revision != scene.planes().revision());
        let lost_textures = textures.sweep(scene_changed);
        pipelines.trim();
        let mut kept = self.still.take().filter(|still| {
            !scene_changed
                && !lost_textures
                && (still.area, still.stage) == (area, stage)
                && still.serves(&sight, &frustum)
        });
        let had_live_quads = kept.as_ref().is_some_and(|still| still.runs < self.geometry.runs.len());

        let (still, was_kept, is_truncated) = loop {
            let (atlas, was_kept) = (textures.atlas_side(), kept.is_some());
            let still = kept.take().unwrap_or_else(|| self.write_still(&sight, area, stage, (textures, pipelines)));
            let is_truncated = self.write_live(&sight, &still, &frustum, (textures, pipelines));
            if textures.atlas_side() == atlas {
                break (still, was_kept, is_truncated);
            }
        };
        let keeps_order = was_kept && !had_live_quads && still.runs == self.geometry.runs.len();
        if !keeps_order {
            self.merge(still.runs, scene.settings().background.is_opaque());
        }
        let mut fault = (is_truncated || still.is_truncated).then_some(DrawError::TooManyCopies);
        for draw in &self.draws {
            fault = fault.or(pipelines.require(draw.state.program, draw.state.mode).err());
        }
        let unchanged = (if was_kept { still.quads } else { 0 }, if keeps_order { self.indices.len() } else { 0 });
        match self.upload(&still.shifts(&sight), unchanged, pipelines) {
            Ok(()) => self.still = Some(still),
            Err(error) => (fault, self.draws) = (Some(error), Vec::new()),
        }
        let buffers = [&mut self.vertex_buffer, &mut self.index_buffer, &mut self.shift_buffer, &mut self.node_buffer];
        let uploaded: usize = buffers.into_iter().map(|buffer| std::mem::take(&mut buffer.uploaded)).sum();
        let upload_bytes = uploaded + textures.take_uploaded();
        FrameStats { draw_calls: self.draws.len(), quads: self.indices.len(), upload_bytes, fault }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, textures: &Textures, pipelines: &Pipelines) {
        pass.set_vertex_buffer(0, self.vertex_buffer.inner.slice(..));
        pass.set_index_buffer(self.index_buffer.inner.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_bind_group(0, &self.shift_group, &[]);
        // wgpu drops a call that sets what is set already.
        for Draw { state, quads } in &self.draws {
            let Some(pipeline) = pipelines.get(state.program, state.mode) else { continue };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(1, textures.group(state.page, state.filter), &[]);
            if state.program != PLAIN {
                pass.set_bind_group(2, &self.node_group, &[state.uniforms * NODE_UNIFORMS as u32]);
            }
            pass.draw_indexed(quads.start * 6..quads.end * 6, 0, 0..1);
        }
    }

    fn write_still(
        &mut self,
        sight: &Sight<'_>,
        area: Rect,
        stage: Rect,
        gpu: (&mut Textures, &mut Pipelines),
    ) -> Still {
        let (planes, frustum) = (sight.scene.planes(), Frustum::new(stage, MARGIN));
        self.geometry.quads.clear();
        self.geometry.runs.clear();
        let mut painter = Painter::new(sight, (area, stage, &frustum), gpu, &mut self.geometry);
        let (mut shifted, mut sheets, mut is_pinned) = (Vec::new(), Vec::new(), false);
        let (mut entries, mut budget) = (vec![0; sight.lenses.len()], Budget::new(Budget::COPIES));
        for seen in sight.still(&frustum, &mut budget) {
            let (quad, plane) = (sight.quad(&seen), planes.item(seen.slot).plane);
            if painter.is_sheet(&quad) {
                sheets.push(seen);
                continue;
            }
            let entry = &mut entries[plane as usize];
            if *entry == 0 && shifted.len() + 1 < SHIFTS {
                shifted.push(plane);
                *entry = shifted.len() as u32;
            }
            is_pinned |= *entry == 0;
            painter.paint(&seen, &quad, *entry);
        }
        painter.finish();
        Still {
            revision: planes.revision(),
            area,
            stage,
            lenses: sight.lenses.clone(),
            shifted,
            is_pinned,
            sheets,
            quads: self.geometry.quads.len(),
            runs: self.geometry.runs.len(),
            is_truncated: budget.is_overdrawn(),
        }
    }

    /// Tells whether copies were left out.
    fn write_live(
        &mut self,
        sight: &Sight<'_>,
        still: &Still,
        frustum: &Frustum,
        gpu: (&mut Textures, &mut Pipelines),
    ) -> bool {
        self.geometry.quads.truncate(still.quads);
        self.geometry.runs.truncate(still.runs);
        self.geometry.uniforms.clear();
        let (mut live, mut budget) = (still.sheets.clone(), Budget::new(Budget::COPIES));
        sight.loose(frustum, &mut budget, &mut live);
        live.sort_by_key(|seen| seen.rank);
        let mut painter = Painter::new(sight, (still.area, still.stage, frustum), gpu, &mut self.geometry);
        for seen in &live {
            painter.paint(seen, &sight.quad(seen), 0);
        }
        painter.paint_bars();
        painter.finish();
        budget.is_overdrawn()
    }

    /// Interleaves the still and the live runs by draw order, into indices and draw calls.
    fn merge(&mut self, still_runs: usize, target_is_opaque: bool) {
        self.indices.clear();
        self.draws.clear();
        let (mut still, mut live) = self.geometry.runs.split_at(still_runs);
        loop {
            let live_is_next =
                still.first().is_none_or(|still| live.first().is_some_and(|live| live.rank < still.rank));
            let Some(&Run { state, first, count, .. }) =
                if live_is_next { &mut live } else { &mut still }.split_off_first()
            else {
                return;
            };
            let quads = self.indices.len() as u32..self.indices.len() as u32 + count;
            self.indices.extend((first..first + count).map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| quad * 4 + corner)));
            match self.draws.last_mut() {
                _ if count == 0 => {}
                Some(last) if last.state == state => last.quads.end = quads.end,
                _ if state.mode == Mode::Blend(Blend::Multiply) && !target_is_opaque => {
                    let under = Draw { state: State { mode: Mode::Under, ..state }, quads: quads.clone() };
                    self.draws.extend([Draw { state, quads }, under]);
                }
                _ => self.draws.push(Draw { state, quads }),
            }
        }
    }

    fn upload(&mut self, shifts: &[Vec4], unchanged: (usize, usize), pipelines: &Pipelines) -> Result<(), DrawError> {
        self.vertex_buffer.write(&self.geometry.quads, unchanged.0)?;
        self.index_buffer.write(&self.indices, unchanged.1)?;
        self.shift_buffer.write(shifts, 1)?;
        if self.node_buffer.write(&self.geometry.uniforms, 0)? {
            self.node_group = uniform_group(&self.device, &pipelines.node_layout, &self.node_buffer, NODE_UNIFORMS);
        }
        Ok(())
    }
}

impl Still {
    /// Whether every plane has only shifted, and by no more than the margin.
    fn serves(&self, sight: &Sight<'_>, frustum: &Frustum) -> bool {
        let margin = if self.is_pinned { 0.0 } else { MARGIN };
        self.lenses.iter().zip(&sight.lenses).zip(0..).all(|(lenses, plane)| match lenses {
            _ if !sight.scene.planes().has_index(plane) => true,
            (Some(then), Some(now)) => {
                then.matrix3 == now.matrix3 && frustum.allows(now.translation - then.translation, margin)
            }
            (then, now) => then.is_none() && now.is_none(),
        })
    }

    fn shifts(&self, sight: &Sight<'_>) -> Vec<Vec4> {
        let shift = |&plane: &u32| {
            let lenses = self.lenses[plane as usize].zip(sight.lenses[plane as usize]);
            let shift = lenses.map_or(DVec3::ZERO, |(then, now)| now.translation - then.translation);
            to_clip(shift, self.area).as_vec3().extend(0.0)
        };
        std::iter::once(Vec4::ZERO).chain(self.shifted.iter().map(shift)).collect()
    }
}

fn uniform_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    buffer: &Buffer,
    size: usize,
) -> wgpu::BindGroup {
    let binding = wgpu::BufferBinding { buffer: &buffer.inner, offset: 0, size: wgpu::BufferSize::new(size as u64) };
    let entries = [wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(binding) }];
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("multiplane uniforms"),
        layout,
        entries: &entries,
    })
}
