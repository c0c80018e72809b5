//! From one visible item to its quads.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec4};

use super::{
    cover::{Cover, Sheet},
    instance::{Instance, corners},
    pipelines::{Mode, PLAIN, Pipelines, Program},
    software,
    textures::{Form, PageId, Part, Piece, Request, Textures},
};
use crate::{
    Blend, Color, Content, Filter, Image, Rect, Region, Shader, Text,
    art::{Coverage, Edge},
    color::premultiply,
    scene::planes::{Frustum, Quad, Seen, Sight},
};

/// An upright quad that covers this share of the stage is worth cutting to the pixels that show.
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

/// All that quads must share to share a draw call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct State {
    pub page: PageId,
    pub filter: Filter,
    pub mode: Mode,
    pub program: Program,
    /// Which of [`Geometry::uniforms`] a node's own shader reads.
    pub uniforms: u32,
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
    pub uniforms: Vec<[Vec4; Shader::MAX_PARAMS + 1]>,
}

/// Where a frame goes, in the window's pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Target {
    /// Those that the target holds.
    pub area: Rect,
    /// Those of them between the bars.
    pub stage: Rect,
    /// Those that clip space spans.
    pub viewport: Rect,
    pub prefers_rectangles: bool,
}

/// Writes the quads of items, which come in draw order.
pub(super) struct Painter<'a> {
    sight: &'a Sight<'a>,
    textures: &'a mut Textures,
    pipelines: &'a mut Pipelines,
    canvas: Canvas<'a>,
}

struct Canvas<'a> {
    geometry: &'a mut Geometry,
    target: Target,
    frustum: &'a Frustum,
    /// Cut when all are known, from the front to the back.
    sheets: Vec<Waiting>,
}

/// How one item is drawn.
#[derive(Clone, Copy)]
struct Brush {
    rank: u32,
    state: State,
    /// Premultiplied, at the top and the bottom.
    colors: [Color; 2],
    shift: u32,
    edges: [Edge; 2],
    endless: [bool; 2],
    is_sheet: bool,
}

/// From fractions of a quad to texture coordinates.
#[derive(Clone, Copy)]
struct Mapping {
    origin: DVec2,
    size: DVec2,
}

struct Waiting {
    /// The first of the two runs that are kept for it.
    run: usize,
    brush: Brush,
    quad: Quad,
    range: Rect,
    mapping: Mapping,
    coverage: Arc<Coverage>,
}

impl<'a> Painter<'a> {
    pub fn new(
        sight: &'a Sight<'a>,
        target: Target,
        frustum: &'a Frustum,
        (textures, pipelines): (&'a mut Textures, &'a mut Pipelines),
        geometry: &'a mut Geometry,
    ) -> Self {
        Self { sight, textures, pipelines, canvas: Canvas { geometry, target, frustum, sheets: Vec::new() } }
    }

    /// Whether `quad` is cut anew for each frame, and so cannot be kept.
    pub fn is_sheet(&self, quad: &Quad) -> bool {
        let is_upright = quad.u.y == 0.0 && quad.v.x == 0.0 && !recedes(quad) && quad.origin.z > 0.5;
        let stage = self.canvas.target.stage.size();
        let size = (DVec2::new(quad.u.x, quad.v.y) / quad.origin.z).abs().min(stage);
        is_upright && size.element_product() >= stage.element_product() * SHEET_SHARE
    }

    /// Writes `quad`, the place of `seen` in screen space, so that it follows entry `shift` of the shifts.
    pub fn paint(&mut self, seen: &Seen, quad: &Quad, shift: u32) {
        let scene = self.sight.scene;
        let (node, item) = (scene.node_at(seen.slot), scene.planes().item(seen.slot));
        let filter = node.filter().unwrap_or_else(|| scene.settings().effective_filter());
        let mut brush = Brush {
            rank: seen.rank,
            state: State { page: 0, filter, mode: Mode::Blend(node.blend()), program: PLAIN, uniforms: 0 },
            colors: [item.tint; 2],
            shift,
            edges: self.sight.edges(seen.slot),
            endless: seen.endless,
            is_sheet: seen.endless == [false; 2] && self.is_sheet(quad),
        };
        if let Content::Text(text) = node.content() {
            return self.paint_text(text, *quad, brush, scene.planes().stands_still(seen.slot));
        }
        if let Some(shader) = node.shader() {
            let uniforms = &mut self.canvas.geometry.uniforms;
            (brush.state.program, brush.state.uniforms) = (self.pipelines.program(shader), uniforms.len() as u32);
            uniforms.push(shader.uniforms(node.size().as_vec2(), scene.time() as f32));
            brush.is_sheet = false;
        }
        let tinted = |color: Color| Color::from_vec4(premultiply(color.to_vec4()) * item.tint.to_vec4());
        match node.content() {
            Content::Image(image) => {
                let region = node.region().map_or(image.whole(), |region| region.cell(item.frame, image));
                return self.paint_image(image, region, quad, brush);
            }
            Content::Fill(color) => brush.colors = [tinted(*color); 2],
            Content::Gradient(gradient) => brush.colors = [gradient.top, gradient.bottom].map(tinted),
            Content::None | Content::Text(_) => {}
        }
        self.paint_solid(quad, brush);
    }

    /// Paints the black bars around the stage, over all else.
    pub fn paint_bars(&mut self) {
        let Target { area, stage, .. } = self.canvas.target;
        let bars = [
            Rect { max: area.max.with_x(stage.min.x), ..area },
            Rect { min: area.min.with_x(stage.max.x), ..area },
            Rect { max: area.max.with_y(stage.min.y), ..area },
            Rect { min: area.min.with_y(stage.max.y), ..area },
        ];
        let state = State { page: 0, filter: Filter::Nearest, mode: Mode::Replace, program: PLAIN, uniforms: 0 };
        let (colors, edges, endless) = ([Color::BLACK; 2], [Edge::Clamp; 2], [false; 2]);
        let brush = Brush { rank: u32::MAX, state, colors, shift: 0, edges, endless, is_sheet: false };
        for bar in bars.into_iter().filter_map(|bar| bar.intersect(area)) {
            self.paint_solid(&Quad { origin: DVec3::Z, u: DVec3::X, v: DVec3::Y }.part(bar), brush);
        }
    }

    /// Writes the quads that have waited until all were known.
    pub fn finish(mut self) {
        let mut cover = Cover::new(self.canvas.target.stage);
        for waiting in std::mem::take(&mut self.canvas.sheets).iter().rev() {
            self.canvas.cut(waiting, &mut cover);
        }
    }

    fn paint_solid(&mut self, quad: &Quad, brush: Brush) {
        let piece = self.textures.white(if brush.state.program == PLAIN { Form::Parts } else { Form::Whole });
        self.canvas.stamp(piece, quad, brush, brush.state.program == PLAIN);
    }

    fn paint_image(&mut self, image: &Image, region: Region, quad: &Quad, brush: Brush) {
        if !region.fits(image) {
            return;
        }
        let is_linear = brush.state.filter == Filter::Linear;
        let reads_beyond = brush.endless != [false; 2] || brush.state.program != PLAIN;
        let (form, level) = match if reads_beyond { Form::Whole } else { Form::Parts } {
            _ if is_linear && recedes(quad) => (Form::Mipmapped, [0; 2]),
            form if is_linear => (form, [0, 1].map(|axis| mip_level(quad, axis, region.size[axis]))),
            form => (form, [0; 2]),
        };
        let request = Request { region, level, edges: brush.edges, form };
        let is_turned = quad.u.y != 0.0 && form == Form::Parts && !recedes(quad) && quad.origin.z > 0.5;
        if is_turned
            && self.canvas.target.prefers_rectangles
            && software::can_be_boxed(self.textures.piece(image, request))
        {
            let padded = self.textures.piece(image, Request { form: Form::Padded, ..request });
            if self.canvas.stamp_boxed(padded, quad, brush).is_some() {
                return;
            }
        }
        self.canvas.stamp(self.textures.piece(image, request), quad, brush, false);
    }

    fn paint_text(&mut self, text: &Text, mut quad: Quad, mut brush: Brush, stands_still: bool) {
        let Some(visible) = self.canvas.frustum.visible_range(&quad.part(text.reach()), [false; 2]) else { return };
        let middle = text.reach().point(visible.point(DVec2::splat(0.5)));
        let distance = quad.point(middle.x, middle.y).z.max(0.1);
        let pixels = DVec2::new(quad.u.truncate().length(), quad.v.truncate().length()) / distance;
        if stands_still && quad.origin.z == 1.0 && quad.u.y == 0.0 && !recedes(&quad) {
            // On whole pixels the glyphs are not filtered. Text that moves must keep pace with its neighbours instead.
            quad.origin = quad.origin.round();
        }
        let reach = text.em() * 3.0;
        let near = Rect { min: text.reach().point(visible.min) - reach, max: text.reach().point(visible.max) + reach };
        (brush.is_sheet, brush.edges) = (false, [Edge::Clamp; 2]);
        for glyph in text.glyphs(pixels, |pen| near.clamp(pen) == pen) {
            let place = quad.part(Rect { min: glyph.origin, max: glyph.origin + glyph.size });
            let state = State { filter: Filter::Linear, ..brush.state };
            self.paint_image(&glyph.image, glyph.image.whole(), &place, Brush { state, ..brush });
        }
    }
}

impl Canvas<'_> {
    /// Draws `piece` on `quad`. A solid one reads a single texel.
    fn stamp(&mut self, piece: &Piece, quad: &Quad, mut brush: Brush, is_solid: bool) {
        let is_endless = brush.endless != [false; 2];
        let mut visible = Rect::EVERYTHING;
        if is_endless || quad.u.abs().max(quad.v.abs()).max_element() > HUGE {
            let Some(range) = self.frustum.visible_range(quad, brush.endless) else { return };
            // Some slack, so that the cut itself never falls on a pixel's centre.
            visible = Rect { min: range.point(DVec2::splat(-0.01)), max: range.point(DVec2::splat(1.01)) };
        }
        for part in &piece.parts {
            let mut range = part.range;
            for axis in (0..2).filter(|&axis| brush.endless[axis]) {
                (range.min[axis], range.max[axis]) = (f64::NEG_INFINITY, f64::INFINITY);
            }
            let Some(range) = range.intersect(visible) else { continue };
            let mapping = if is_solid { Mapping::solid(part) } else { Mapping::new(piece, part, quad, range, &brush) };
            brush.state.page = part.page;
            let first = self.geometry.quads.len() as u32;
            let run = Run { rank: brush.rank, state: brush.state, first, count: 0 };
            if brush.is_sheet && self.sheets.len() < MAX_SHEETS {
                let coverage = piece.coverage.clone();
                self.sheets.push(Waiting {
                    run: self.geometry.runs.len(),
                    brush,
                    quad: *quad,
                    range,
                    mapping,
                    coverage,
                });
                self.geometry.runs.extend([Run { state: State { mode: Mode::Replace, ..run.state }, ..run }, run]);
            } else {
                self.geometry.runs.push(Run { count: 1, ..run });
                self.push(&brush, range, mapping, |at| quad.point(at.x, at.y));
            }
        }
    }

    /// Draws a padded `piece` by way of the upright box around `quad`, if that is possible.
    fn stamp_boxed(&mut self, piece: &Piece, quad: &Quad, brush: Brush) -> Option<()> {
        let part = piece.parts.first()?;
        let (pixels, fractions) =
            software::boxed(quad, piece, part).filter(|(pixels, _)| pixels.size().max_element() < HUGE)?;
        let mapping = Mapping::new(piece, part, quad, part.range, &brush);
        let uvs = software::exactly_linear(fractions.map(|at| mapping.uv(at)));
        let places = corners(pixels).map(|pixel| pixel.extend(1.0) * quad.origin.z);
        let (state, first) = (State { page: part.page, ..brush.state }, self.geometry.quads.len() as u32);
        self.geometry.runs.push(Run { rank: brush.rank, state, first, count: 1 });
        self.geometry.quads.push(Instance::new(places, self.target.viewport, uvs, brush.colors, brush.shift));
        Some(())
    }

    fn cut(&mut self, Waiting { run, brush, quad, range, mapping, coverage }: &Waiting, cover: &mut Cover) {
        let (origin, size) = (quad.origin.truncate() / quad.origin.z, DVec2::new(quad.u.x, quad.v.y) / quad.origin.z);
        let (a, b) = (origin + size * range.min, origin + size * range.max);
        let hides =
            brush.state.mode == Mode::Blend(Blend::Normal) && brush.colors.iter().all(|color| color.is_opaque());
        let pixels = Rect { min: a.min(b), max: a.max(b) };
        let cuts = cover.cut(&Sheet { pixels, origin, size, coverage, edges: brush.edges, hides });
        for (run, rectangles) in (*run..).zip(cuts) {
            let run = &mut self.geometry.runs[run];
            (run.first, run.count) = (self.geometry.quads.len() as u32, rectangles.len() as u32);
            for Rect { min, max } in rectangles {
                let range = Rect { min: (min - origin) / size, max: (max - origin) / size };
                self.push(brush, range, *mapping, |at| (origin + size * at).extend(1.0));
            }
        }
    }

    /// Adds the quad over `range`, whose corners `place` takes to screen space.
    fn push(&mut self, brush: &Brush, range: Rect, mapping: Mapping, place: impl Fn(DVec2) -> DVec3) {
        let colors = match brush.colors {
            [top, bottom] if top == bottom => brush.colors,
            [top, bottom] => {
                [range.min.y, range.max.y].map(|t| Color::from_vec4(top.to_vec4().lerp(bottom.to_vec4(), t as f32)))
            }
        };
        let (places, uvs) = (corners(range).map(place), corners(range).map(|at| mapping.uv(at)));
        self.geometry.quads.push(Instance::new(places, self.target.viewport, uvs, colors, brush.shift));
    }
}

impl Mapping {
    fn new(piece: &Piece, part: &Part, quad: &Quad, range: Rect, brush: &Brush) -> Self {
        let mut shift = DVec2::ZERO;
        if brush.endless != [false; 2] {
            // Whole pairs of periods change nothing, mirrored or not, and would cost `f32` its precision.
            shift -= (range.point(DVec2::splat(0.5)) / 2.0).round() * 2.0;
        }
        if brush.state.filter == Filter::Linear && brush.state.program == PLAIN {
            shift += LINEAR_NUDGE / piece.coverage.size.as_dvec2();
        } else if brush.state.filter == Filter::Nearest && !recedes(quad) {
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

/// Whether the quad's distance from the eye varies enough to show. A half turn about X or Y does not count.
fn recedes(quad: &Quad) -> bool {
    quad.u.z.abs() + quad.v.z.abs() > 1e-9
}

/// How often to halve `texels` that run along one side of `quad`.
///
/// One level, filtered linearly, is sharper than a blend of two and costs half. A level serves
/// from 0.59 to 1.19 pixels a texel, where it neither skips texels nor visibly blurs.
fn mip_level(quad: &Quad, axis: usize, texels: u32) -> u8 {
    const SMALLEST: f64 = 0.594;
    let side = [quad.u, quad.v][axis].truncate();
    let (squared, limit) = (side.length_squared(), f64::from(texels) * SMALLEST * quad.origin.z);
    if squared >= limit * limit {
        return 0;
    }
    ((limit / squared.sqrt()).log2().ceil() as u8).min(texels.next_power_of_two().ilog2() as u8)
}
