//! What an image's pixels say of it, judged from an even sample of them.

use foldhash::HashSet;
use glam::{DVec2, UVec2, Vec4};

use crate::{art::Image, base::Color};

const SAMPLES: u32 = 4096;
/// Two colours that are nearer than this on every channel are one, JPEG's noise allowed for.
const SAME: f32 = 0.04;

pub(super) struct Look {
    pub image: Image,
    /// The sampled places, in pixels from the lower left, that are opaque, each with its colour.
    pub solid: Vec<(DVec2, Vec4)>,
    /// Whether nothing shows through it.
    pub is_opaque: bool,
    /// The share of the lowest and of the highest rows that has paint.
    pub bottom: f32,
    pub top: f32,
}

impl Look {
    pub fn new(image: Image) -> Self {
        let mut look = Self { image, solid: Vec::new(), is_opaque: false, bottom: 0.0, top: 0.0 };
        // Within the painted bounds, so that a lone moon gets as many samples as a mountain.
        let (paint, height) = (look.image.paint_bounds(), look.size().y);
        let corner = DVec2::new(paint.origin.x.into(), height - f64::from(paint.end().y));
        let samples = scatter().map(|at| corner + at * paint.size.as_dvec2()).map(|at| (at, look.color(at)));
        look.solid = samples.filter(|(_, color)| color.w > 0.97).collect();
        let fills_frame = paint.size.as_dvec2().cmpge(look.size() * 0.99).all();
        look.is_opaque = fills_frame && look.solid.len() as f64 > f64::from(SAMPLES) * 0.99;
        // A little way in, since an exported edge is often ragged.
        (look.bottom, look.top) = (look.row_share(height * 0.01), look.row_share(height * 0.99));
        look
    }

    pub fn size(&self) -> DVec2 {
        self.image.size().as_dvec2()
    }

    /// Premultiplied, at a place in pixels from the lower left. The image repeats sideways.
    pub fn color(&self, at: DVec2) -> Vec4 {
        let x = (at.x.floor() as i64).rem_euclid(self.image.size().x.into());
        let y = self.size().y - 1.0 - at.y.floor();
        if y < 0.0 { Vec4::ZERO } else { Color(self.image.pixel(UVec2::new(x as u32, y as u32))).to_vec4() }
    }

    /// The mean alpha of the row at height `y`.
    pub fn row_share(&self, y: f64) -> f32 {
        (0..128).map(|x| self.color(DVec2::new((f64::from(x) + 0.5) / 128.0 * self.size().x, y)).w).sum::<f32>() / 128.0
    }

    /// The share of the opaque samples for which `holds` does.
    pub fn share(&self, holds: impl Fn(DVec2, Vec4) -> bool) -> f64 {
        self.solid.iter().filter(|&&(at, color)| holds(at, color)).count() as f64 / self.solid.len().max(1) as f64
    }
}

pub(super) fn same(a: Vec4, b: Vec4) -> bool {
    a.abs_diff_eq(b, SAME)
}

/// Places in the unit square, even but on no grid, which a dither pattern could keep step with.
fn scatter() -> impl Iterator<Item = DVec2> {
    (0..SAMPLES)
        .map(f64::from)
        .map(|index| DVec2::new((index * 0.618_033_988_75).fract(), (index + 0.5) / f64::from(SAMPLES)))
}

/// Few colours and hard edges, at a low resolution or blown up by a whole factor.
pub(in crate::formats::import) fn is_pixel_art(images: &[Image]) -> bool {
    let verdicts: Vec<_> = images.iter().filter_map(looks_pixelled).collect();
    verdicts.iter().filter(|&&verdict| verdict).count() * 2 > verdicts.len()
}

/// `None` for an image that is too plain to tell.
fn looks_pixelled(image: &Image) -> Option<bool> {
    let paint = image.paint_bounds();
    let sampled = paint.rows().step_by((paint.size.y as usize / 64).max(1));
    let rows: Vec<_> = sampled.map(|y| image.row(y).to_vec(image.size().x)).collect();
    let (mut colors, mut alphas, mut runs, mut single_runs) = (HashSet::default(), HashSet::default(), 0, 0);
    for run in rows.iter().flat_map(|row| row.chunk_by(|a, b| a == b)) {
        colors.insert(run[0]);
        alphas.insert(run[0][3]);
        runs += 1;
        single_runs += usize::from(run.len() == 1);
    }
    let is_coarse = image.size().y <= 540 || single_runs * 50 < runs;
    (runs > rows.len() + 8).then_some(colors.len() <= 256 && alphas.len() <= 8 && is_coarse)
}
