//! What an image's pixels say of it, judged from an even sample of them.

use foldhash::HashSet;
use glam::{DVec2, UVec2, Vec4};

use crate::{art::Image, base::Color};

const SAMPLES: u32 = 4096;
/// Two colours that are nearer than this on every channel are one, JPEG's noise allowed for.
const COLOR_TOLERANCE: f32 = 0.04;
/// A pixel with more alpha than this hides what is behind it.
pub(super) const SOLID_ALPHA: f32 = 0.97;

pub(super) struct SampledImage {
    pub image: Image,
    /// The sampled places, in pixels from the lower left, that are opaque, each with its colour.
    pub solid: Vec<(DVec2, Vec4)>,
    /// Whether nothing shows through it.
    pub is_opaque: bool,
    /// The share of the lowest and of the highest rows that has paint.
    pub bottom_coverage: f32,
    pub top_coverage: f32,
}

impl SampledImage {
    pub fn new(image: Image) -> Self {
        let mut sampled = Self { image, solid: Vec::new(), is_opaque: false, bottom_coverage: 0.0, top_coverage: 0.0 };
        // Within the painted bounds, so that a lone moon gets as many samples as a mountain.
        let paint = sampled.image.paint_bounds();
        let height = sampled.size().y;
        let corner = DVec2::new(paint.origin.x.into(), height - f64::from(paint.end().y));
        let samples = scatter().map(|at| corner + at * paint.size.as_dvec2()).map(|at| (at, sampled.color(at)));
        sampled.solid = samples.filter(|(_, color)| color.w > SOLID_ALPHA).collect();
        let fills_frame = paint.size.as_dvec2().cmpge(sampled.size() * 0.99).all();
        sampled.is_opaque = fills_frame && sampled.solid.len() as f64 > f64::from(SAMPLES) * 0.99;
        // A little way in, since an exported edge is often ragged.
        sampled.bottom_coverage = sampled.row_coverage(height * 0.01);
        sampled.top_coverage = sampled.row_coverage(height * 0.99);
        sampled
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
    fn row_coverage(&self, y: f64) -> f32 {
        (0..128).map(|x| self.color(DVec2::new((f64::from(x) + 0.5) / 128.0 * self.size().x, y)).w).sum::<f32>() / 128.0
    }

    /// The share of the opaque samples for which `holds` does.
    pub fn share(&self, holds: impl Fn(DVec2, Vec4) -> bool) -> f64 {
        self.solid.iter().filter(|&&(at, color)| holds(at, color)).count() as f64 / self.solid.len().max(1) as f64
    }
}

pub(super) fn same_color(a: Vec4, b: Vec4) -> bool {
    a.abs_diff_eq(b, COLOR_TOLERANCE)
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
    let heights = paint.rows().step_by((paint.size.y as usize / 64).max(1));
    let rows: Vec<_> = heights.map(|y| image.row(y).to_vec(image.size().x)).collect();
    let mut colors = HashSet::default();
    let mut alphas = HashSet::default();
    let mut runs = 0;
    let mut single_runs = 0;
    for run in rows.iter().flat_map(|row| row.chunk_by(|a, b| a == b)) {
        colors.insert(run[0]);
        alphas.insert(run[0][3]);
        runs += 1;
        if run.len() == 1 {
            single_runs += 1;
        }
    }
    if runs <= rows.len() + 8 {
        return None;
    }
    let is_coarse = image.size().y <= 540 || single_runs * 50 < runs;
    Some(colors.len() <= 256 && alphas.len() <= 8 && is_coarse)
}
