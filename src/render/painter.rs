//! From one visible item to the pieces that it is drawn with.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3, Vec4};
use rayon::prelude::*;

use super::{
    canvas::{Brush, Canvas, EVERY_RANGE, Geometry, LoopingNode, State, Target, Uniforms},
    pipelines::{Mode, PLAIN, Pipelines, TONED},
    software,
    textures::{Form, Piece, Request, Textures, ToneNumber},
};
use crate::{
    art::{Edge, Image, Region, Shader, Text, Tiles},
    base::{Color, Rect, Tone, color::premultiply},
    scene::{
        Atmosphere, Content, Filter,
        planes::{Budget, Culler, Lines, Quad, VisibleItem},
    },
};

/// The items that one thread paints at a time.
const SHARE: usize = 2048;
/// The bands of a gradient that a grade bends.
const BANDS: u32 = 64;

/// Writes the quads of items, which come in draw order.
pub(super) struct Painter<'a> {
    culler: &'a Culler<'a>,
    access: Access<'a>,
    pub canvas: Canvas<'a>,
    /// At 0, tiles have been left out.
    pub tiles_left: usize,
}

/// How a painter gets its textures and pipelines.
enum Access<'a> {
    /// Uploads and compiles what is not there yet.
    Exclusive(&'a mut Textures, &'a mut Pipelines),
    /// For one of several threads, which can only read.
    Shared(&'a Textures),
}

/// A painter with shared access met an upload, a shader, a sheet or too many tiles. The main painter never fails.
#[derive(Debug)]
struct NeedsMainPainter;

/// The tone of an item, and the colour that it is multiplied by before that.
#[derive(Clone, Copy)]
struct Toning {
    tone: Tone,
    tint: Color,
    has_changing_tint: bool,
}

type Painted = Result<(), NeedsMainPainter>;

impl Toning {
    fn tinted(&self, color: Color) -> Self {
        Self { tint: Color::from_vec4(self.tint.to_vec4() * color.to_vec4()), ..*self }
    }
}

/// Of a premultiplied colour.
fn toned(tone: Option<&Tone>, color: Vec4) -> Color {
    Color::from_vec4(tone.map_or(color, |tone| tone.apply(color)))
}

impl Access<'_> {
    #[inline]
    fn piece(&mut self, image: Option<&Image>, request: Request) -> Result<&Piece, NeedsMainPainter> {
        match self {
            Self::Exclusive(textures, _) => Ok(textures.require(image, request)),
            Self::Shared(textures) => textures.get(image, request).ok_or(NeedsMainPainter),
        }
    }

    fn tone_number(&mut self, tone: &Tone) -> Result<ToneNumber, NeedsMainPainter> {
        match self {
            Self::Exclusive(textures, _) => Ok(textures.require_tone(tone)),
            Self::Shared(textures) => textures.tone_number(tone).ok_or(NeedsMainPainter),
        }
    }
}

impl<'a> Painter<'a> {
    pub fn new(
        culler: &'a Culler<'a>,
        textures: &'a mut Textures,
        pipelines: &'a mut Pipelines,
        canvas: Canvas<'a>,
    ) -> Self {
        Self { culler, access: Access::Exclusive(textures, pipelines), canvas, tiles_left: Budget::TILES }
    }

    /// Paints each of `items` so that it follows the entry of the shifts that `shift` gives for it.
    pub fn paint_all(&mut self, items: &[VisibleItem], shift: impl Fn(&VisibleItem) -> u32 + Sync) {
        // The first share goes alone. It is all that most scenes have, and uploads what the others are likely to need.
        let (first, others) = items.split_at(items.len().min(SHARE));
        self.paint_each(first, &shift).expect("this is the main painter");
        let Access::Exclusive(textures, _) = &self.access else { return };
        let culler = self.culler;
        let textures = &**textures;
        let Canvas { target, frustum, .. } = &self.canvas;
        let attempt = |items: &[VisibleItem]| -> Result<Geometry, NeedsMainPainter> {
            let mut geometry = Geometry::default();
            geometry.quads.reserve(items.len());
            geometry.runs.reserve(items.len());
            let canvas = Canvas::new(&mut geometry, *target, frustum);
            let mut painter = Painter { culler, access: Access::Shared(textures), canvas, tiles_left: SHARE };
            painter.paint_each(items, &shift)?;
            Ok(geometry)
        };
        let attempts: Vec<_> = others.par_chunks(SHARE).map(attempt).collect();
        for (items, attempt) in others.chunks(SHARE).zip(attempts) {
            match attempt {
                Ok(geometry) => self.canvas.append(&geometry),
                Err(NeedsMainPainter) => self.paint_each(items, &shift).expect("this is the main painter"),
            }
        }
    }

    /// Paints the black bars around the scene, over all else.
    pub fn paint_bars(&mut self) {
        let Target { area, content, .. } = self.canvas.target;
        let bars = [
            Rect { max: area.max.with_x(content.min.x), ..area },
            Rect { min: area.min.with_x(content.max.x), ..area },
            Rect { max: area.max.with_y(content.min.y), ..area },
            Rect { min: area.min.with_y(content.max.y), ..area },
        ];
        let state = State {
            page: 0,
            filter: Filter::Nearest,
            mode: Mode::Replace,
            program: PLAIN,
            uniforms: 0,
            depth_range: EVERY_RANGE,
        };
        let brush = Brush {
            rank: u32::MAX,
            state,
            colors: [Color::BLACK; 2],
            shift: 0,
            edges: [Edge::Clamp; 2],
            endless: [false; 2],
            lines: Lines::Rigid,
            is_sheet: false,
        };
        for bar in bars.into_iter().filter_map(|bar| bar.intersect(area)) {
            let quad = Quad { origin: DVec3::Z, u: DVec3::X, v: DVec3::Y }.part(bar);
            self.paint_solid(&quad, brush).expect("this is the main painter");
        }
    }

    fn paint_each(&mut self, items: &[VisibleItem], shift: impl Fn(&VisibleItem) -> u32) -> Painted {
        items.iter().try_for_each(|seen| self.paint(seen, shift(seen)))
    }

    fn paint(&mut self, seen: &VisibleItem, shift: u32) -> Painted {
        let scene = self.culler.scene;
        let quad = &self.culler.quad(seen);
        let node = scene.node_at(seen.slot);
        let item = scene.planes().item(seen.slot);
        let filter = scene.filter_of(node);
        let mut brush = Brush {
            rank: seen.rank,
            state: State {
                page: 0,
                filter,
                mode: Mode::Blend(node.blend()),
                program: PLAIN,
                uniforms: 0,
                depth_range: self.culler.depth_ranges[item.plane as usize],
            },
            colors: [item.tint; 2],
            shift,
            edges: self.culler.edges(seen.slot),
            endless: seen.endless,
            lines: seen.lines,
            is_sheet: seen.endless == [false; 2] && seen.lines == Lines::Rigid && self.canvas.target.is_sheet(quad),
        };
        if brush.is_sheet && matches!(self.access, Access::Shared(_)) {
            return Err(NeedsMainPainter);
        }
        let mut toning = None;
        if let Some([red, green, blue]) = item.tint_before_tone {
            let Atmosphere { tone, fade, has_changing_tint } = scene.atmosphere(seen.slot);
            brush.colors = [Color::from_vec4(item.tint.to_vec4() * fade); 2];
            toning = tone.map(|tone| Toning { tone, tint: Color::rgb(red, green, blue), has_changing_tint });
        }
        let tone = toning.as_ref().map(|toning| &toning.tone);
        match (node.content(), node.shader()) {
            (Content::Text(text), _) => {
                // Glyphs are white, so all that happens to them happens to their colour.
                brush.colors = brush.colors.map(|color| toned(tone, color.to_vec4()));
                self.paint_text(text, quad, brush, scene.planes().stands_still(seen.slot))
            }
            (Content::Tiles(tiles), _) => self.paint_tiles(tiles, quad, brush, toning.as_ref()),
            (Content::Image(image), None) => {
                let number = self.tone_image(&mut brush, toning.as_ref())?;
                self.paint_image(image, node.shown_region(image, item.frame), quad, brush, number, quad.recedes())
            }
            (Content::Image(image), Some(shader)) => {
                self.shade(seen, shader, tone, &mut brush)?;
                self.paint_image(image, node.shown_region(image, item.frame), quad, brush, 0, quad.recedes())
            }
            (content, shader) => {
                let colors = match content {
                    Content::Fill(color) => [*color; 2],
                    Content::Gradient(gradient) => [gradient.top, gradient.bottom],
                    _ => [Color::WHITE; 2],
                };
                let ends = colors.map(|color| premultiply(color.to_vec4()) * brush.colors[0].to_vec4());
                if let Some(shader) = shader {
                    self.shade(seen, shader, tone, &mut brush)?;
                }
                self.paint_gradient(ends, tone.filter(|_| shader.is_none()), quad, brush)
            }
        }
    }

    /// Makes `brush` draw with the node's own shader.
    fn shade(&mut self, seen: &VisibleItem, shader: &Shader, tone: Option<&Tone>, brush: &mut Brush) -> Painted {
        let scene = self.culler.scene;
        let Access::Exclusive(_, pipelines) = &mut self.access else { return Err(NeedsMainPainter) };
        let Geometry { uniforms, runs, looping, .. } = &mut self.canvas.geometry;
        // The copies of a node share their uniforms, and so a draw call.
        if runs.last().is_none_or(|run| run.rank != seen.rank) {
            let size = scene.node_at(seen.slot).size().as_vec2();
            if shader.has_loops() {
                looping.insert(uniforms.len() as u32, LoopingNode { slot: seen.slot, shader: shader.clone(), size });
            }
            let mut own = Uniforms::new(tone);
            own.node = shader.uniforms(size, scene.time() as f32);
            uniforms.push(own);
        }
        brush.state.program = pipelines.program(shader);
        brush.state.uniforms = uniforms.len() as u32 - 1;
        brush.is_sheet = false;
        Ok(())
    }

    /// Makes `brush` ready for an image, and returns the tone that its texture is to have.
    ///
    /// In the texture a tone costs nothing for each frame. But it comes after the tint, so if that changes, a shader does it.
    #[inline]
    fn tone_image(&mut self, brush: &mut Brush, toning: Option<&Toning>) -> Result<ToneNumber, NeedsMainPainter> {
        let Some(Toning { tone, tint, has_changing_tint }) = toning else { return Ok(0) };
        if !has_changing_tint {
            brush.colors = brush.colors.map(|color| Color([color.0[3]; 4]));
            return self.access.tone_number(&tone.after_tint(*tint));
        }
        let Access::Exclusive(..) = self.access else { return Err(NeedsMainPainter) };
        let uniforms = &mut self.canvas.geometry.uniforms;
        let own = Uniforms::new(Some(tone));
        if uniforms.last() != Some(&own) {
            uniforms.push(own);
        }
        brush.state.program = TONED;
        brush.state.uniforms = uniforms.len() as u32 - 1;
        Ok(0)
    }

    /// Between premultiplied colours at the top and the bottom, which may be the same.
    fn paint_gradient(&mut self, [top, bottom]: [Vec4; 2], tone: Option<&Tone>, quad: &Quad, brush: Brush) -> Painted {
        let at = |share: f64| toned(tone, top.lerp(bottom, share as f32));
        let colors = [at(0.0), at(1.0)];
        let is_straight_at = |share: f64| {
            let straight = colors[0].to_vec4().lerp(colors[1].to_vec4(), share as f32);
            straight.abs_diff_eq(at(share).to_vec4(), 1.5 / 255.0)
        };
        if tone.is_none() || top == bottom || (1..16).all(|step| is_straight_at(f64::from(step) / 16.0)) {
            return self.paint_solid(quad, Brush { colors, ..brush });
        }
        (0..BANDS).try_for_each(|band| {
            let shares = [band, band + 1].map(|edge| f64::from(edge) / f64::from(BANDS));
            let part = quad.part(Rect::from_spans(1, shares, [0.0, 1.0]));
            self.paint_solid(&part, Brush { colors: shares.map(at), is_sheet: false, ..brush })
        })
    }

    fn paint_solid(&mut self, quad: &Quad, brush: Brush) -> Painted {
        let is_plain = brush.state.program == PLAIN;
        let form = if is_plain { Form::Parts } else { Form::Whole };
        let request =
            Request { region: Region::new(0, 0, 1, 1), level: [0; 2], edges: [Edge::Clamp; 2], form, tone: 0 };
        self.canvas.add_piece(self.access.piece(None, request)?, quad, brush, is_plain);
        Ok(())
    }

    #[inline(always)]
    fn paint_image(
        &mut self,
        image: &Image,
        region: Region,
        quad: &Quad,
        brush: Brush,
        tone: ToneNumber,
        needs_all_levels: bool,
    ) -> Painted {
        if !region.fits(image) {
            return Ok(());
        }
        let is_linear = brush.state.filter == Filter::Linear;
        let reads_beyond = brush.endless != [false; 2] || brush.state.program > TONED;
        let form = if is_linear && needs_all_levels {
            Form::Mipmapped
        } else if reads_beyond {
            Form::Whole
        } else {
            Form::Parts
        };
        let level = if is_linear && !needs_all_levels {
            // Line scroll slants the sides, but puts no more pixels between the rows.
            let height = if brush.lines == Lines::Sheared { quad.v.reject_from(quad.u) } else { quad.v };
            [mip_level(quad.u, quad.origin.z, region.size.x), mip_level(height, quad.origin.z, region.size.y)]
        } else {
            [0; 2]
        };
        let request = Request { region, level, edges: brush.edges, form, tone };
        let is_turned = quad.u.y != 0.0 && form == Form::Parts && !quad.recedes() && quad.origin.z > 0.5;
        if is_turned
            && brush.lines == Lines::Rigid
            && self.canvas.target.prefers_rectangles
            && software::can_be_boxed(self.access.piece(Some(image), request)?)
        {
            let padded = self.access.piece(Some(image), Request { form: Form::Padded, ..request })?;
            if self.canvas.add_boxed(padded, quad, brush).is_ok() {
                return Ok(());
            }
        }
        self.canvas.add_piece(self.access.piece(Some(image), request)?, quad, brush, false);
        Ok(())
    }

    /// Only the cells in view are looked at, so a map's size costs nothing. `extent` is all that the tiles may paint.
    fn paint_tiles(&mut self, tiles: &Tiles, extent: &Quad, brush: Brush, toning: Option<&Toning>) -> Painted {
        let Some(visible) = self.canvas.frustum.visible_range(extent, [false; 2]) else { return Ok(()) };
        let whole = extent.part(tiles.bounds().inverse());
        let near = tiles.bounds().part(visible);
        let tint = brush.colors[0];
        let brush = Brush { is_sheet: false, edges: [Edge::Clamp; 2], ..brush };
        let flow = tiles.try_for_each(near, self.culler.scene.time(), |tile, place| {
            let side = |side: DVec2| whole.u * side.x + whole.v * side.y;
            let quad =
                Quad { origin: whole.origin + side(place.translation), u: side(place.x_axis), v: side(place.y_axis) };
            let color = if tile.color == Color::WHITE {
                tint
            } else {
                Color::from_vec4(premultiply(tile.color.to_vec4()) * tint.to_vec4())
            };
            let mut brush = Brush { colors: [color; 2], ..brush };
            if self.tiles_left == 0 {
                return ControlFlow::Break(());
            }
            self.tiles_left -= 1;
            let painted = match &tile.art {
                Some((image, region)) => {
                    let toning = toning.map(|toning| toning.tinted(tile.color));
                    let number = self.tone_image(&mut brush, toning.as_ref());
                    number.and_then(|number| self.paint_image(image, *region, &quad, brush, number, quad.recedes()))
                }
                None => self.paint_gradient([color.to_vec4(); 2], toning.map(|toning| &toning.tone), &quad, brush),
            };
            if painted.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        // The main painter stops early only when `tiles_left` runs out, which its caller reports.
        if flow.is_break() && matches!(self.access, Access::Shared(_)) {
            return Err(NeedsMainPainter);
        }
        Ok(())
    }

    /// `extent` is all that the text may paint.
    fn paint_text(&mut self, text: &Text, extent: &Quad, mut brush: Brush, stands_still: bool) -> Painted {
        let Some(visible) = self.canvas.frustum.visible_range(extent, [false; 2]) else { return Ok(()) };
        let mut quad = extent.part(text.bounds().inverse());
        let middle = text.bounds().point(visible.point(DVec2::splat(0.5)));
        let distance = quad.point(middle.x, middle.y).z.max(0.1);
        let pixels = DVec2::new(quad.u.truncate().length(), quad.v.truncate().length()) / distance;
        if stands_still && quad.origin.z == 1.0 && quad.u.y == 0.0 && !quad.recedes() {
            // On whole pixels the glyphs are not filtered. Text that moves must keep pace with its neighbours instead.
            // The small offset keeps rounding noise from deciding where text on a half pixel goes.
            quad.origin = (quad.origin + DVec3::new(1e-6, 1e-6, 0.0)).round();
        }
        let slack = text.em() * 2.0;
        let near =
            Rect { min: text.bounds().point(visible.min) - slack, max: text.bounds().point(visible.max) + slack };
        brush.is_sheet = false;
        brush.edges = [Edge::Clamp; 2];
        for glyph in text.glyphs(pixels, !quad.recedes(), |pen| near.clamp(pen) == pen) {
            let place = quad.part(Rect { min: glyph.origin, max: glyph.origin + glyph.size });
            let state = State { filter: Filter::Linear, ..brush.state };
            // A glyph was made for this size, so it needs no texture of its own for mip levels.
            self.paint_image(&glyph.image, glyph.image.whole(), &place, Brush { state, ..brush }, 0, false)?;
        }
        Ok(())
    }
}

/// How often to halve `texels` that run along `side`, at the distance `w`.
///
/// One level, filtered linearly, is sharper than a blend of two and costs half. A level serves
/// from 0.59 to 1.19 pixels a texel, where it neither skips texels nor visibly blurs.
fn mip_level(side: DVec3, w: f64, texels: u32) -> u8 {
    const SMALLEST: f64 = 0.594;
    let squared = side.truncate().length_squared();
    let limit = f64::from(texels) * SMALLEST * w;
    if squared >= limit * limit {
        return 0;
    }
    ((limit / squared.sqrt()).log2().ceil() as u8).min(texels.next_power_of_two().ilog2() as u8)
}
