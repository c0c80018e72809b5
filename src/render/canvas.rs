//! From a piece of an image and its place on screen to quads.

use std::{collections::BTreeMap, sync::Arc};

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, Vec2, Vec4};

use super::{
    instance::{Instance, map_corners, to_clip},
    occlusion::{OcclusionGrid, Sheet},
    pipelines::{Mode, Program, TONED},
    software,
    textures::{PageId, Part, Piece},
};
use crate::{
    art::{Coverage, Edge, Shader},
    base::{Blend, Color, Rect, Tone},
    scene::{
        Filter, Slot,
        planes::{Frustum, Lines, Quad},
    },
};

/// An upright quad that covers this share of the view is a *sheet*: it is worth cutting to the pixels that show.
const SHEET_SHARE: f64 = 1.0 / 32.0;
/// At most this many sheets are cut in a frame, since each takes two draw calls.
const MAX_SHEETS: usize = 64;
/// Beyond this many pixels a side, `f32` corners are too coarse, so a quad is first cut down to the view.
const HUGE: f64 = 16_384.0;
/// In pixels. `Nearest` reads this far right and down, so that a pixel's centre on the edge between
/// two texels always takes the same one, and art pixels stay equally wide.
const NEAREST_NUDGE: f64 = 1.0 / 256.0;
/// In texels. Samplers cut their weights to 8 bits, some by rounding down. This keeps a pixel that
/// lies on a texel's centre from falling just short of it, so that art drawn 1:1 stays exact.
const LINEAR_NUDGE: f64 = 1.0 / 1024.0;

/// The `depth_range` of the bars, which are drawn at the end of each range.
pub(super) const EVERY_RANGE: u32 = u32::MAX;

/// All that quads must share to share a draw call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State {
    pub page: PageId,
    pub filter: Filter,
    pub mode: Mode,
    pub program: Program,
    /// Which of [`Geometry::uniforms`] its program reads, unless that is the plain one.
    pub uniforms: u32,
    /// The number of the range of depths that they are drawn in.
    pub depth_range: u32,
}

/// Neighbouring quads of one item.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub rank: u32,
    pub state: State,
    pub first: u32,
    pub count: u32,
}

/// The quads of a frame.
#[derive(Default)]
pub(super) struct Geometry {
    pub quads: Vec<Instance>,
    pub runs: Vec<Run>,
    pub uniforms: Vec<Uniforms>,
    /// The nodes whose shaders have loops, by the number of their uniforms.
    pub looping: BTreeMap<u32, LoopingNode>,
}

/// What a draw call's fragment shader reads. Each part is a binding, and so 256 bytes long.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Uniforms {
    pub node: [Vec4; Shader::MAX_PARAMS + 1],
    /// Twin of `MpTone` in `tone.wgsl`.
    tone: [Vec4; 16],
}

/// A node whose shader has loops.
pub(super) struct LoopingNode {
    pub slot: Slot,
    pub shader: Shader,
    pub size: Vec2,
}

/// Where a frame goes, in the window's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Target {
    /// Those that the target holds.
    pub area: Rect,
    /// Those of them between the bars.
    pub content: Rect,
    /// Those that clip space spans.
    pub viewport: Rect,
    pub prefers_rectangles: bool,
}

/// Adds quads to a frame's geometry.
pub(super) struct Canvas<'a> {
    pub geometry: &'a mut Geometry,
    pub target: Target,
    pub frustum: &'a Frustum,
    /// Cut when all are known, from the front to the back.
    sheets: Vec<PendingSheet>,
}

/// How one item is drawn.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub rank: u32,
    pub state: State,
    /// Premultiplied, at the top and the bottom.
    pub colors: [Color; 2],
    /// The entry of `mp_shifts` that its quads follow.
    pub shift: u32,
    pub edges: [Edge; 2],
    /// The axes on which one quad stands for all the copies of a repeat.
    pub endless: [bool; 2],
    pub lines: Lines,
    pub is_sheet: bool,
}

/// The upright box around a turned quad cannot stand in for it.
pub(super) struct CannotBox;

/// From fractions of a quad to texture coordinates.
#[derive(Clone, Copy)]
struct Mapping {
    origin: DVec2,
    size: DVec2,
}

/// A sheet that is cut once all those in front of it are known.
struct PendingSheet {
    /// The first of the two runs that are kept for it: its opaque quads, then its blended ones.
    run: usize,
    brush: Brush,
    quad: Quad,
    range: Rect,
    mapping: Mapping,
    coverage: Arc<Coverage>,
}

impl Uniforms {
    pub fn new(tone: Option<&Tone>) -> Self {
        let mut uniforms = Self::zeroed();
        if let Some(tone) = tone {
            let switched_on = tone.uniforms().into_iter().chain([Vec4::ONE]);
            uniforms.tone.iter_mut().zip(switched_on).for_each(|(uniform, value)| *uniform = value);
        }
        uniforms
    }
}

impl Target {
    #[inline]
    fn clip(&self, quad: &Quad) -> Quad {
        let change = |vector| to_clip(vector, self.viewport);
        Quad { origin: change(quad.origin), u: change(quad.u), v: change(quad.v) }
    }

    /// Whether `quad` is cut anew for each frame, and so cannot be kept.
    pub fn is_sheet(&self, quad: &Quad) -> bool {
        let content = self.content.size();
        let w = quad.origin.z;
        let size = DVec2::new(quad.u.x, quad.v.y).abs().min(content * w);
        let is_large = size.element_product() >= content.element_product() * SHEET_SHARE * w * w;
        is_large && quad.u.y == 0.0 && quad.v.x == 0.0 && !quad.recedes() && w > 0.5
    }
}

impl<'a> Canvas<'a> {
    pub fn new(geometry: &'a mut Geometry, target: Target, frustum: &'a Frustum) -> Self {
        Self { geometry, target, frustum, sheets: Vec::new() }
    }

    /// Adds what was painted elsewhere, which has no sheets or shaders.
    pub fn append(&mut self, other: &Geometry) {
        let base = self.geometry.quads.len() as u32;
        self.geometry.quads.extend_from_slice(&other.quads);
        self.geometry.runs.extend(other.runs.iter().map(|run| Run { first: base + run.first, ..*run }));
    }

    /// Writes the quads that have waited until all were known.
    pub fn finish(mut self) {
        // A range may be drawn alone or in any order, so a sheet hides only those of its own range.
        let mut grids = BTreeMap::new();
        for pending in std::mem::take(&mut self.sheets).iter().rev() {
            let grid =
                grids.entry(pending.brush.state.depth_range).or_insert_with(|| OcclusionGrid::new(self.target.content));
            self.cut(pending, grid);
        }
    }

    /// Draws `piece` on `quad`. A solid one reads a single texel.
    pub fn add_piece(&mut self, piece: &Piece, quad: &Quad, mut brush: Brush, is_solid: bool) {
        let is_endless = brush.endless != [false; 2];
        let mut visible = None;
        if is_endless || quad.u.abs().max(quad.v.abs()).max_element() > HUGE {
            let Some(range) = self.frustum.visible_range(quad, brush.endless) else { return };
            // Some slack, so that the cut itself never falls on a pixel's centre.
            visible = Some(Rect { min: range.point(DVec2::splat(-0.01)), max: range.point(DVec2::splat(1.01)) });
        }
        let clip = self.target.clip(quad);
        for part in &piece.parts {
            let mut range = part.range;
            if let Some(visible) = visible {
                let Some(shown) = brush.extend(range).intersect(visible) else { continue };
                range = shown;
            }
            let Some(range) = brush.lines.part_of(range) else { continue };
            let mapping = if is_solid { Mapping::solid(part) } else { Mapping::new(piece, part, quad, range, &brush) };
            brush.state.page = part.page;
            let first = self.geometry.quads.len() as u32;
            let run = Run { rank: brush.rank, state: brush.state, first, count: 0 };
            if brush.is_sheet && self.sheets.len() < MAX_SHEETS {
                let coverage = piece.coverage.clone();
                self.sheets.push(PendingSheet {
                    run: self.geometry.runs.len(),
                    brush,
                    quad: *quad,
                    range,
                    mapping,
                    coverage,
                });
                let opaque = Run { state: State { mode: Mode::Replace, ..run.state }, ..run };
                self.geometry.runs.extend([opaque, run]);
            } else {
                self.geometry.runs.push(Run { count: 1, ..run });
                self.push(&brush, range, mapping, &clip);
            }
        }
    }

    /// Draws a padded `piece` by way of the upright box around `quad`.
    pub fn add_boxed(&mut self, piece: &Piece, quad: &Quad, brush: Brush) -> Result<(), CannotBox> {
        let part = piece.parts.first().ok_or(CannotBox)?;
        let (pixels, fractions) = software::boxed(quad, piece, part).ok_or(CannotBox)?;
        if pixels.size().max_element() >= HUGE {
            return Err(CannotBox);
        }
        let mapping = Mapping::new(piece, part, quad, part.range, &brush);
        let uvs = software::exactly_linear(fractions.map(|at| mapping.uv(at)));
        let places =
            map_corners(pixels.corners(), |pixel| to_clip(pixel.extend(1.0) * quad.origin.z, self.target.viewport));
        let state = State { page: part.page, ..brush.state };
        let first = self.geometry.quads.len() as u32;
        self.geometry.runs.push(Run { rank: brush.rank, state, first, count: 1 });
        self.geometry.quads.push(Instance::new(places, uvs, brush.colors, brush.shift));
        Ok(())
    }

    /// Writes the quads of the parts of a sheet that show.
    fn cut(
        &mut self,
        PendingSheet { run, brush, quad, range, mapping, coverage }: &PendingSheet,
        grid: &mut OcclusionGrid,
    ) {
        let origin = quad.origin.truncate() / quad.origin.z;
        let size = DVec2::new(quad.u.x, quad.v.y) / quad.origin.z;
        let a = origin + size * range.min;
        let b = origin + size * range.max;
        let hides =
            brush.state.mode == Mode::Blend(Blend::Normal) && brush.colors.iter().all(|color| color.is_opaque());
        let pixels = Rect { min: a.min(b), max: a.max(b) };
        let cuts = grid.cut(&Sheet { pixels, origin, size, coverage, edges: brush.edges, hides });
        let clip = self.target.clip(quad);
        for (run, rectangles) in (*run..).zip(cuts) {
            let run = &mut self.geometry.runs[run];
            run.first = self.geometry.quads.len() as u32;
            run.count = rectangles.len() as u32;
            for Rect { min, max } in rectangles {
                let range = Rect { min: (min - origin) / size, max: (max - origin) / size };
                self.push(brush, range, *mapping, &clip);
            }
        }
    }

    /// Adds the part `range` of a quad in clip space.
    #[inline]
    fn push(&mut self, brush: &Brush, range: Rect, mapping: Mapping, clip: &Quad) {
        let colors = match brush.colors {
            [top, bottom] if top == bottom => brush.colors,
            [top, bottom] => {
                [range.min.y, range.max.y].map(|t| Color::from_vec4(top.to_vec4().lerp(bottom.to_vec4(), t as f32)))
            }
        };
        let places = map_corners(range.corners(), |at| clip.point(at.x, at.y));
        let uvs = map_corners(range.corners(), |at| mapping.uv(at));
        self.geometry.quads.push(Instance::new(places, uvs, colors, brush.shift));
    }
}

impl Brush {
    /// `range`, without an end on the endless axes.
    fn extend(&self, range: Rect) -> Rect {
        let endless = self.endless.into();
        let all = Rect::EVERYTHING;
        Rect { min: DVec2::select(endless, all.min, range.min), max: DVec2::select(endless, all.max, range.max) }
    }
}

impl Mapping {
    #[inline]
    fn new(piece: &Piece, part: &Part, quad: &Quad, range: Rect, brush: &Brush) -> Self {
        let mut shift = DVec2::ZERO;
        if brush.endless != [false; 2] {
            // Whole pairs of periods change nothing, mirrored or not, and would cost `f32` its precision.
            shift -= (range.point(DVec2::splat(0.5)) / 2.0).round() * 2.0;
        }
        if brush.state.filter == Filter::Linear && brush.state.program <= TONED {
            shift += LINEAR_NUDGE * piece.texel;
        } else if brush.state.filter == Filter::Nearest && !quad.recedes() {
            let to_quad = glam::DMat2::from_cols(quad.u.truncate(), quad.v.truncate()).inverse_or_zero();
            shift += to_quad * DVec2::splat(NEAREST_NUDGE * quad.origin.z);
        }
        Self { origin: part.uv_origin + part.uv_size * shift, size: part.uv_size }
    }

    fn uv(self, at: DVec2) -> DVec2 {
        self.origin + self.size * at
    }

    fn solid(part: &Part) -> Self {
        Self { origin: part.uv_origin + part.uv_size / 2.0, size: DVec2::ZERO }
    }
}
