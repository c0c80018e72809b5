//! A plain compositor that shares nothing with the renderer: for each node in draw order, for each
//! pixel, map back, sample and blend, all in `f64`.
//!
//! GPUs round corners to 1/256 px and estimate mip levels, so it paints several pictures, each
//! pushed to one side of that leeway. A right pixel lies in their range.

mod place;
mod quad;
mod texture;
mod tone;
mod window;

use std::collections::HashMap;

use glam::{BVec2, DVec2, DVec4, UVec2};
use image::{Rgba, RgbaImage};
use multiplane::{Blend, Filter};

pub use self::{
    place::{Dump, Layer},
    tone::Air,
    window::Window,
};
use self::{quad::Quad, texture::Texture};

/// How far each picture moves the pixel centres, and how much it adds to a trilinear mip level.
const LEEWAY: [(DVec2, f64); 4] = [
    (DVec2::new(SLIP, SLIP), 0.3),
    (DVec2::new(-SLIP, SLIP), -0.3),
    (DVec2::new(SLIP, -SLIP), 0.0),
    (DVec2::new(-SLIP, -SLIP), 0.0),
];
const SLIP: f64 = 1.0 / 200.0;
/// `Nearest` reads this far right and down of a pixel's centre.
const NUDGE: f64 = 1.0 / 256.0;
/// With fewer pixels to a texel than this, `Linear` reads an image of half the size.
const FEWEST_PIXELS: f64 = 0.594;

/// What `dump` does not tell of a scene.
pub struct Model {
    pub window: Window,
    pub background: [u8; 4],
    pub zoom: f64,
    pub dolly: f64,
    /// By the node's name.
    pub looks: HashMap<String, Look>,
}

pub struct Look {
    pub paint: Paint,
    pub blend: Blend,
    pub layer: Option<Layer>,
    pub air: Air,
}

pub enum Paint {
    /// A fill has one colour at both ends.
    Gradient { top: [u8; 4], bottom: [u8; 4] },
    /// `pixels` are those of the region alone.
    Image { pixels: RgbaImage, filter: Filter, wraps: BVec2 },
}

impl Model {
    /// One picture for each side of the leeway.
    pub fn paint(&self, dump: &Dump) -> Vec<RgbaImage> {
        let size = self.window.size;
        let index = |x, y| (y * size.x + x) as usize;
        let centre = |x: u32, y: u32| UVec2::new(x, y).as_dvec2() + 0.5;
        let mut canvases = LEEWAY.map(|_| vec![premultiply(self.background); index(0, size.y)]);
        for (name, color) in dump.draw_order() {
            let look = &self.looks[name];
            let tint = (color * color.w).with_w(color.w);
            let copies = match &look.layer {
                Some(layer) => dump.copies(name, layer, self.zoom, self.dolly),
                None => vec![dump.corners(name)],
            };
            let mut quads: Vec<_> = copies.into_iter().filter_map(|corners| Quad::new(corners, &self.window)).collect();
            if let Paint::Image { pixels, filter, .. } = &look.paint
                && look.layer.as_ref().is_some_and(|layer| layer.name == name && layer.top_lead != 0.0)
            {
                quads =
                    quads.into_iter().map(|quad| quad.line_scrolled(*filter, pixels.height(), &self.window)).collect();
            }
            let Some(first) = quads.first() else { continue };
            let shade = |color: DVec4| look.air.apply(color * tint, look.blend);
            // An image with a steady tint is shaded before it is filtered.
            let is_shaded_first = matches!(look.paint, Paint::Image { .. }) && !look.air.has_changing_tint;
            let brush = Brush::new(&look.paint, first, |texel| if is_shaded_first { shade(texel) } else { texel });
            for (canvas, (slip, bias)) in canvases.iter_mut().zip(LEEWAY) {
                for quad @ Quad { bounds: [from, to], .. } in &quads {
                    for (x, y) in (from.y..to.y).flat_map(|y| (from.x..to.x).map(move |x| (x, y))) {
                        let pixel = centre(x, y) + slip;
                        let under = &mut canvas[index(x, y)];
                        if quad.covers(pixel) {
                            let sample = brush.sample(quad, pixel, bias);
                            *under = blend(look.blend, if is_shaded_first { sample } else { shade(sample) }, *under);
                        }
                    }
                }
            }
        }
        let develop = |(canvas, (slip, _)): (&Vec<DVec4>, (DVec2, f64))| {
            RgbaImage::from_fn(size.x, size.y, |x, y| {
                straight(if self.window.is_in_bar(centre(x, y) + slip) { DVec4::W } else { canvas[index(x, y)] })
            })
        };
        canvases.iter().zip(LEEWAY).map(develop).collect()
    }
}

/// A [`Paint`], made ready for the size at which it is drawn.
enum Brush {
    Gradient(DVec4, DVec4),
    Nearest(Texture),
    Linear(Texture),
    Trilinear(Vec<Texture>),
}

impl Brush {
    /// `shade` changes each texel.
    fn new(paint: &Paint, quad: &Quad, shade: impl Fn(DVec4) -> DVec4) -> Self {
        let (texture, filter) = match paint {
            Paint::Gradient { top, bottom } => return Self::Gradient(premultiply(*top), premultiply(*bottom)),
            Paint::Image { pixels, filter, wraps } => (Texture::new(pixels, *wraps), filter),
        };
        match (filter, quad.sides) {
            (Filter::Nearest, _) => Self::Nearest(texture.map(shade)),
            (Filter::Linear, None) => Self::Trilinear(texture.map(shade).mipmaps()),
            (Filter::Linear, Some(sides)) => {
                let texels = texture.size.as_dvec2();
                let halvings = (FEWEST_PIXELS * texels / sides).map(f64::log2).ceil().max(DVec2::ZERO);
                Self::Linear(texture.shrunk((texels / halvings.map(f64::exp2)).ceil().as_uvec2()).map(shade))
            }
        }
    }

    fn sample(&self, quad: &Quad, pixel: DVec2, bias: f64) -> DVec4 {
        let uv = quad.uv(pixel);
        match self {
            Self::Gradient(top, bottom) => top.lerp(*bottom, uv.y),
            Self::Nearest(texture) => texture.nearest(quad.uv(pixel + NUDGE)),
            Self::Linear(texture) => texture.linear(uv),
            Self::Trilinear(levels) => {
                // GPUs measure the steps once for each square of four pixels.
                let first = (pixel / 2.0).floor() * 2.0 + 0.5;
                let texels = |step| ((quad.uv(first + step) - quad.uv(first)) * levels[0].size.as_dvec2()).length();
                let level = (texels(DVec2::X).max(texels(DVec2::Y)).log2() + bias).max(0.0);
                let read = |level: usize| levels[level.min(levels.len() - 1)].linear(uv);
                read(level as usize).lerp(read(level as usize + 1), level.fract())
            }
        }
    }
}

/// The W3C's formulas, for premultiplied colour.
fn blend(mode: Blend, over: DVec4, under: DVec4) -> DVec4 {
    match mode {
        Blend::Normal => over + under * (1.0 - over.w),
        Blend::Add => (over + under).min(DVec4::ONE),
        Blend::Multiply => over * under + over * (1.0 - under.w) + under * (1.0 - over.w),
        Blend::Screen => over + under - over * under,
    }
}

fn premultiply(color: [u8; 4]) -> DVec4 {
    let color = DVec4::from(color.map(f64::from)) / 255.0;
    (color * color.w).with_w(color.w)
}

fn straight(color: DVec4) -> Rgba<u8> {
    let color = (color / color.w.max(1e-9)).with_w(color.w);
    Rgba(color.to_array().map(|channel| (channel * 255.0).round() as u8))
}
