//! A frame's quads and draw calls, and what of them is kept for the next.
//!
//! *Still* quads are those of indexed items in and around the view. They stay on the GPU, and a
//! frame uploads only how far each plane has shifted since, until one has used up the margin. As
//! they are written near the view from `f64`, they are as exact at a camera of 10⁹ as at 0.
//! *Live* quads, of loose items and sheets, are written for every frame.

use std::{collections::BTreeMap, ops::Range};

use glam::{DAffine3, DVec3, Vec4};

use super::{
    DrawError, FrameStats,
    buffer::Buffer,
    canvas::{Canvas, EVERY_RANGE, Geometry, Run, State, Target, Uniforms},
    instance::to_clip,
    painter::Painter,
    pipelines::{Mode, PLAIN, Pipelines, Program},
    probe::Probe,
    software,
    textures::{Textures, Usage},
};
use crate::{
    base::{Blend, Rect},
    scene::{
        Scene,
        planes::{Budget, Culler, Frustum, Lattice, VisibleItem},
    },
};

/// How far beyond the view still quads are kept, in pixels.
const MARGIN: f64 = 96.0;
/// The length of `mp_shifts` in `quad.wgsl`: the 16 KiB that every GPU allows. Entry 0 is always zero.
const SHIFTS: usize = 1024;
/// A draw call costs about as much as uploading this many quads.
const QUADS_PER_CALL: usize = 256;

pub(super) struct Batch {
    device: wgpu::Device,
    prefers_rectangles: bool,
    pub shows_overdraw: bool,
    /// The still quads and runs, then the live ones.
    geometry: Geometry,
    still: Option<StillQuads>,
    /// Whether the live quads exceeded a budget, so that some copies or tiles are missing.
    live_is_truncated: bool,
    draws: Vec<Draw>,
    pub probe: Probe,
    quad_buffer: Buffer,
    shift_buffer: Buffer,
    node_buffer: Buffer,
    shift_group: wgpu::BindGroup,
    node_group: wgpu::BindGroup,
}

/// What the still quads were written for.
struct StillQuads {
    revision: u64,
    target: Target,
    to_screen: Vec<Option<DAffine3>>,
    moving_lattices: BTreeMap<u32, Lattice>,
    depth_ranges: Vec<u32>,
    /// The plane that each entry of the shifts follows, from entry 1 on.
    shifted: Vec<u32>,
    /// Whether more planes show than have an entry, so that none may move.
    is_pinned: bool,
    /// Still items that are written as live ones.
    sheets: Vec<VisibleItem>,
    /// How many of the geometry's quads and runs are still ones.
    quads: usize,
    runs: usize,
    is_truncated: bool,
}

/// One draw call.
struct Draw {
    state: State,
    quads: Range<u32>,
}

impl Batch {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, pipelines: &Pipelines) -> Self {
        use wgpu::BufferUsages;
        let shift_buffer = Buffer::new(device, queue, "multiplane shifts", BufferUsages::UNIFORM);
        let node_buffer = Buffer::new(device, queue, "multiplane nodes", BufferUsages::UNIFORM);
        Self {
            device: device.clone(),
            prefers_rectangles: software::prefers_rectangles(device),
            shows_overdraw: false,
            geometry: Geometry::default(),
            still: None,
            live_is_truncated: false,
            draws: Vec::new(),
            probe: Probe::new(device, queue),
            quad_buffer: Buffer::new(device, queue, "multiplane quads", BufferUsages::VERTEX),
            shift_group: uniform_group(device, &pipelines.shift_layout, &shift_buffer, 1, SHIFTS * size_of::<Vec4>()),
            node_group: node_group(device, pipelines, &node_buffer),
            shift_buffer,
            node_buffer,
        }
    }

    pub fn prepare(
        &mut self,
        culler: &Culler<'_>,
        area: Rect,
        textures: &mut Textures,
        pipelines: &mut Pipelines,
    ) -> FrameStats {
        let scene = culler.scene;
        let target = self.target(scene, area);
        let frustum = Frustum::new(target.content, 0.0);
        let scene_changed = self.still.as_ref().is_none_or(|still| still.revision != scene.planes().revision());
        textures.begin_frame(scene_changed);
        pipelines.trim();
        let mut kept = self.still.take().filter(|still| {
            !scene_changed && !textures.has_lost_still() && still.target == target && still.serves(culler, &frustum)
        });
        let had_live_quads = kept.as_ref().is_some_and(|still| still.runs < self.geometry.runs.len());

        // When the atlas grows, its texture coordinates change, and all quads are written again.
        let mut was_kept = kept.is_some();
        let still = loop {
            let still = kept.take().unwrap_or_else(|| self.write_still(culler, target, textures, pipelines));
            self.write_live(culler, &still, &frustum, textures, pipelines);
            if !textures.follow_growth() {
                break still;
            }
            was_kept = false;
        };
        let has_live_quads = still.runs < self.geometry.runs.len();
        if !was_kept || had_live_quads || has_live_quads {
            self.arrange(&still, scene.settings().background.is_opaque());
        }

        let mut fault = None;
        if self.live_is_truncated || still.is_truncated {
            fault = Some(DrawError::TooManyCopies);
        }
        for draw in &self.draws {
            let (program, mode) = self.pipeline(&draw.state);
            if let Err(error) = pipelines.require(program, mode) {
                fault.get_or_insert(error);
            }
        }
        let unchanged_quads = if was_kept { still.quads } else { 0 };
        match self.upload(&still.shifts(culler), unchanged_quads, pipelines) {
            Ok(()) => self.still = Some(still),
            Err(error) => {
                fault = Some(error);
                self.draws.clear();
            }
        }
        if let Err(error) = self.drop_endless_shaders(scene, textures, pipelines) {
            fault.get_or_insert(error);
        }

        let mut upload_bytes = textures.take_uploaded();
        for buffer in [&mut self.quad_buffer, &mut self.shift_buffer, &mut self.node_buffer] {
            upload_bytes += std::mem::take(&mut buffer.uploaded);
        }
        let quads = self.draws.iter().map(|draw| draw.quads.len()).sum();
        FrameStats { draw_calls: self.draws.len(), quads, upload_bytes, fault }
    }

    fn target(&self, scene: &Scene, area: Rect) -> Target {
        let content = scene.viewport().content_area();
        Target {
            area,
            content: Rect { min: area.clamp(content.min), max: area.clamp(content.max) },
            viewport: if self.prefers_rectangles { software::viewport(&self.device, area) } else { area },
            prefers_rectangles: self.prefers_rectangles,
        }
    }

    /// Draws one range of depths or, without `only_range`, all of them.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        only_range: Option<usize>,
        textures: &Textures,
        pipelines: &Pipelines,
    ) {
        let Some(StillQuads { target, .. }) = &self.still else { return };
        let set_viewport = |pass: &mut wgpu::RenderPass<'_>, pixels: Rect| {
            let corner = (pixels.min - target.area.min).as_vec2();
            let size = pixels.size().as_vec2();
            if target.viewport != target.area {
                pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
            }
        };
        set_viewport(pass, target.viewport);
        pass.set_vertex_buffer(0, self.quad_buffer.inner.slice(..));
        pass.set_bind_group(0, &self.shift_group, &[]);
        // wgpu drops a call that sets what is set already.
        for Draw { state, quads } in &self.draws {
            let is_in_range = only_range.is_none_or(|range| range == state.depth_range as usize);
            if !is_in_range && state.depth_range != EVERY_RANGE {
                continue;
            }
            let (program, mode) = self.pipeline(state);
            let Some(pipeline) = pipelines.get(program, mode) else { continue };
            pass.set_pipeline(pipeline);
            pass.set_bind_group(1, textures.group(state.page, state.filter), &[]);
            if state.program != PLAIN {
                pass.set_bind_group(2, &self.node_group, &[state.uniforms * size_of::<Uniforms>() as u32; 2]);
            }
            pass.draw(0..6, quads.clone());
        }
        set_viewport(pass, target.area);
    }

    /// Leaves out the draws whose shaders overrun their loops, and fails if there are any.
    fn drop_endless_shaders(
        &mut self,
        scene: &Scene,
        textures: &Textures,
        pipelines: &mut Pipelines,
    ) -> Result<(), DrawError> {
        if self.geometry.looping.is_empty() {
            return Ok(());
        }
        self.probe.begin_frame(scene.time() as f32);
        let mut outcome = Ok(());
        self.draws.retain(|Draw { state, .. }| {
            if state.program == PLAIN {
                return true;
            }
            let Some(shaded) = self.geometry.looping.get(&state.uniforms) else { return true };
            let bind = |pass: &mut wgpu::RenderPass<'_>| {
                pass.set_bind_group(0, &self.shift_group, &[]);
                pass.set_bind_group(1, textures.group(state.page, state.filter), &[]);
                pass.set_bind_group(2, &self.node_group, &[state.uniforms * size_of::<Uniforms>() as u32; 2]);
            };
            let error = match self.probe.overruns(shaded, state.program, pipelines, bind) {
                Ok(false) => return true,
                Ok(true) => DrawError::EndlessLoop(scene.node_label(scene.id_at(shaded.slot))),
                Err(error) => error,
            };
            if outcome.is_ok() {
                outcome = Err(error);
            }
            false
        });
        outcome
    }

    fn pipeline(&self, state: &State) -> (Program, Mode) {
        if self.shows_overdraw { (PLAIN, Mode::Count) } else { (state.program, state.mode) }
    }

    fn write_still(
        &mut self,
        culler: &Culler<'_>,
        target: Target,
        textures: &mut Textures,
        pipelines: &mut Pipelines,
    ) -> StillQuads {
        let planes = culler.scene.planes();
        let frustum = Frustum::new(target.content, MARGIN);
        textures.begin_writing(Usage::Still);
        self.geometry.quads.clear();
        self.geometry.runs.clear();
        let mut budget = Budget::new(Budget::COPIES);
        let mut items = culler.still(&frustum, &mut budget);
        // Text and tiles are drawn as many small quads, however large they are.
        let is_one_quad = |seen: &VisibleItem| culler.scene.node_at(seen.slot).content().paint_extent().is_none();
        let sheets = items.extract_if(.., |seen| target.is_sheet(&culler.quad(seen)) && is_one_quad(seen)).collect();

        // Each plane that shows gets an entry of the shifts, while they last.
        let plane = |seen: &VisibleItem| planes.item(seen.slot).plane;
        let mut entries = vec![0; culler.to_screen.len()];
        let mut shifted = Vec::new();
        let mut is_pinned = false;
        for plane in items.iter().map(plane) {
            let entry = &mut entries[plane as usize];
            if *entry == 0 && shifted.len() + 1 < SHIFTS {
                shifted.push(plane);
                *entry = shifted.len() as u32;
            }
            is_pinned |= *entry == 0;
        }
        let mut painter = Painter::new(culler, textures, pipelines, Canvas::new(&mut self.geometry, target, &frustum));
        painter.paint_all(&items, |seen| entries[plane(seen) as usize]);
        let is_truncated = budget.is_overdrawn() || painter.tiles_left == 0;
        painter.canvas.finish();
        StillQuads {
            revision: planes.revision(),
            target,
            to_screen: culler.to_screen.clone(),
            moving_lattices: culler.moving_lattices.clone(),
            depth_ranges: culler.depth_ranges.clone(),
            shifted,
            is_pinned,
            sheets,
            quads: self.geometry.quads.len(),
            runs: self.geometry.runs.len(),
            is_truncated,
        }
    }

    fn write_live(
        &mut self,
        culler: &Culler<'_>,
        still: &StillQuads,
        frustum: &Frustum,
        textures: &mut Textures,
        pipelines: &mut Pipelines,
    ) {
        self.geometry.quads.truncate(still.quads);
        self.geometry.runs.truncate(still.runs);
        self.geometry.uniforms.clear();
        self.geometry.looping.clear();
        textures.begin_writing(Usage::Live);
        let mut live = still.sheets.clone();
        let mut budget = Budget::new(Budget::COPIES);
        culler.loose(frustum, &mut budget, &mut live);
        live.sort_by_key(|seen| seen.rank);
        let canvas = Canvas::new(&mut self.geometry, still.target, frustum);
        let mut painter = Painter::new(culler, textures, pipelines, canvas);
        painter.paint_all(&live, |_| 0);
        painter.paint_bars();
        painter.canvas.finish();
        self.live_is_truncated = budget.is_overdrawn() || painter.tiles_left == 0;
    }

    /// Turns the still and the live runs into draw calls.
    ///
    /// A call draws quads that are neighbours in the buffer. So where the two kinds alternate often,
    /// all are copied behind the live ones, in draw order.
    fn arrange(&mut self, still: &StillQuads, target_is_opaque: bool) {
        let Geometry { quads, runs, .. } = &mut self.geometry;
        let pairs = in_order(runs, still.runs).zip(in_order(runs, still.runs).skip(1));
        let mut breaks = pairs.filter(|(a, b)| a.state == b.state && a.first + a.count != b.first);
        let affordable_breaks = still.quads / QUADS_PER_CALL;
        let copies = still.quads > 0 && breaks.nth(affordable_breaks).is_some();
        self.draws.clear();
        for &Run { state, mut first, count, .. } in in_order(runs, still.runs) {
            if copies {
                quads.extend_from_within(first as usize..(first + count) as usize);
                first = quads.len() as u32 - count;
            }
            let draw = |mode| Draw { state: State { mode, ..state }, quads: first..first + count };
            if let Some(last) = self.draws.last_mut()
                && last.state == state
                && last.quads.end == first
            {
                last.quads.end += count;
                continue;
            }
            self.draws.push(draw(state.mode));
            if state.mode == Mode::Blend(Blend::Multiply) && !target_is_opaque {
                self.draws.push(draw(Mode::Under));
            }
        }
    }

    fn upload(&mut self, shifts: &[Vec4], unchanged: usize, pipelines: &Pipelines) -> Result<(), DrawError> {
        // After copying, the live quads' first places are not drawn from.
        let live = self.draws.iter().map(|draw| draw.quads.start as usize).min().unwrap_or(0);
        let first_changed = if unchanged > 0 { live.max(unchanged) } else { 0 };
        self.quad_buffer.write(&self.geometry.quads, first_changed)?;
        self.shift_buffer.write(shifts, 1)?;
        let is_new_buffer = self.node_buffer.write(&self.geometry.uniforms, 0)?;
        if is_new_buffer {
            self.node_group = node_group(&self.device, pipelines, &self.node_buffer);
        }
        Ok(())
    }
}

impl StillQuads {
    /// Whether every plane has only shifted, and by no more than the margin.
    fn serves(&self, culler: &Culler<'_>, frustum: &Frustum) -> bool {
        let margin = if self.is_pinned { 0.0 } else { MARGIN };
        let is_near = |(plane, to_screen): (usize, (&Option<DAffine3>, &Option<DAffine3>))| {
            if !culler.scene.planes().has_index(plane) {
                return true;
            }
            match to_screen {
                (Some(then), Some(now)) => {
                    then.matrix3 == now.matrix3 && frustum.allows(now.translation - then.translation, margin)
                }
                (then, now) => then.is_none() && now.is_none(),
            }
        };
        self.moving_lattices == culler.moving_lattices
            && self.depth_ranges == culler.depth_ranges
            && self.to_screen.iter().zip(&culler.to_screen).enumerate().all(is_near)
    }

    /// The contents of `mp_shifts`: how far each plane has moved since its quads were written, in clip space.
    fn shifts(&self, culler: &Culler<'_>) -> Vec<Vec4> {
        let shift = |&plane: &u32| {
            let to_screen = self.to_screen[plane as usize].zip(culler.to_screen[plane as usize]);
            let shift = to_screen.map_or(DVec3::ZERO, |(then, now)| now.translation - then.translation);
            to_clip(shift, self.target.viewport).as_vec3().extend(0.0)
        };
        std::iter::once(Vec4::ZERO).chain(self.shifted.iter().map(shift)).collect()
    }
}

/// Merges the first `still` runs and the others by rank, and leaves out empty ones.
fn in_order(runs: &[Run], still: usize) -> impl Iterator<Item = &Run> {
    let (mut still, mut live) = runs.split_at(still);
    let next = move || {
        let live_is_next = still.first().is_none_or(|still| live.first().is_some_and(|live| live.rank < still.rank));
        if live_is_next { live.split_off_first() } else { still.split_off_first() }
    };
    std::iter::from_fn(next).filter(|run| run.count > 0)
}

fn node_group(device: &wgpu::Device, pipelines: &Pipelines, buffer: &Buffer) -> wgpu::BindGroup {
    uniform_group(device, &pipelines.node_layout, buffer, 2, size_of::<Uniforms>() / 2)
}

/// With so many `bindings` of `size` bytes, one after another.
fn uniform_group(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    buffer: &Buffer,
    bindings: u32,
    size: usize,
) -> wgpu::BindGroup {
    let entry = |binding: u32| {
        let offset = u64::from(binding) * size as u64;
        let part = wgpu::BufferBinding { buffer: &buffer.inner, offset, size: wgpu::BufferSize::new(size as u64) };
        wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(part) }
    };
    let entries: Vec<_> = (0..bindings).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("multiplane uniforms"),
        layout,
        entries: &entries,
    })
}
