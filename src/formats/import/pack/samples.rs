//! What an image's pixels say of it, judged from an even sample of them.

use foldhash::HashSet;
use glam::{DVec2, UVec2, Vec4};

use crate::{
    art::Image,
    base::{Color, Rect},
};

const SAMPLES: u32 = 4096;
/// Two colours that are nearer than this on every channel are one, JPEG's noise allowed for.
const COLOR_TOLERANCE: f32 = 0.04;
/// A pixel with more alpha than this hides what is behind it.
pub(super) const SOLID_ALPHA: f32 = 0.97;
/// One with less than this is not seen.
pub(in crate::formats::import) const FAINT_ALPHA: f32 = 0.05;
/// Paint of which fewer samples than this are found is looked for row by row.
const FEW_SAMPLES: usize = 128;
/// How many places are looked at along a row or a column.
const LINE_SAMPLES: u32 = 128;

#[derive(Clone)]
pub(in crate::formats::import) struct SampledImage {
    pub image: Image,
    /// The sampled places that have paint, in pixels from the lower left, each with its colour.
    pub paint: Vec<(DVec2, Vec4)>,
    /// The share of the image that has paint.
    pub coverage: f64,
    pub mean_color: Vec4,
    /// Whether nothing shows through it.
    pub is_opaque: bool,
    /// Whether its paint runs off both sides at the same height, as that of scenery does.
    pub spans: bool,
    /// The mean alpha of the lowest and of the highest rows.
    pub bottom_coverage: f32,
    pub top_coverage: f32,
}

impl SampledImage {
    pub fn new(image: Image) -> Self {
        let mut sampled = Self {
            image,
            paint: Vec::new(),
            coverage: 0.0,
            mean_color: Vec4::ZERO,
            is_opaque: false,
            spans: false,
            bottom_coverage: 0.0,
            top_coverage: 0.0,
        };
        // Within the painted bounds, so that a lone moon gets as many samples as a mountain.
        let bounds = sampled.bounds();
        let size = sampled.size();
        let samples = scatter().map(|at| bounds.point(at).floor() + 0.5).map(|at| (at, sampled.color(at)));
        sampled.paint = samples.filter(|(_, color)| color.w > FAINT_ALPHA).collect();
        let bounded_share = (bounds.size() / size).element_product();
        sampled.coverage = bounded_share * sampled.paint.len() as f64 / f64::from(SAMPLES);
        sampled.is_opaque = sampled.coverage * sampled.share(|_, color| color.w > SOLID_ALPHA) > 0.98;
        if sampled.paint.len() < FEW_SAMPLES {
            sampled.paint = sampled.specks();
        }
        sampled.mean_color =
            sampled.paint.iter().map(|&(_, color)| color).sum::<Vec4>() / sampled.paint.len().max(1) as f32;
        // A little way in, since an exported edge is often ragged.
        sampled.bottom_coverage = sampled.row(size.y * 0.01).map(|color| color.w).sum::<f32>() / LINE_SAMPLES as f32;
        sampled.top_coverage = sampled.row(size.y * 0.99).map(|color| color.w).sum::<f32>() / LINE_SAMPLES as f32;
        let is_painted = |x, y| sampled.color(DVec2::new(size.x * x, size.y * y)).w > FAINT_ALPHA;
        let shared_rows = along_line().filter(|&y| is_painted(0.002, y) && is_painted(0.998, y)).count();
        sampled.spans = shared_rows >= 2;
        sampled
    }

    /// Of its paint, in pixels from the lower left.
    pub fn bounds(&self) -> Rect {
        let paint = self.image.paint_bounds();
        let min = DVec2::new(paint.origin.x.into(), self.size().y - f64::from(paint.end().y));
        Rect { min, max: min + paint.size.as_dvec2() }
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

    /// The share of its paint for which `holds` does.
    pub fn share(&self, holds: impl Fn(DVec2, Vec4) -> bool) -> f64 {
        share_of(self.paint.iter(), holds)
    }

    /// The same from a few samples, for what is asked of every pair of images.
    pub fn rough_share(&self, holds: impl Fn(DVec2, Vec4) -> bool) -> f64 {
        // An odd step keeps the samples spread evenly.
        share_of(self.paint.iter().step_by((self.paint.len() / 400) | 1), holds)
    }

    /// Whether its top could follow on its bottom with no seam. Ground and a sky that fades cannot.
    pub fn joins_vertically(&self) -> bool {
        let mean = |y| self.row(y).sum::<Vec4>() / LINE_SAMPLES as f32;
        let tolerance = if self.is_opaque { 0.06 } else { 0.25 };
        mean(0.5).abs_diff_eq(mean(self.size().y - 0.5), tolerance)
    }

    /// Whether all its paint has one colour.
    pub fn is_flat(&self) -> bool {
        self.paint.iter().all(|&(_, color)| color.abs_diff_eq(self.mean_color, 0.01))
    }

    /// Opaque, and black but for a few lights such as stars.
    pub fn is_light_on_black(&self) -> bool {
        self.is_opaque && (0.85..1.0).contains(&self.share(|_, color| color == Color::BLACK.to_vec4()))
    }

    fn row(&self, y: f64) -> impl Iterator<Item = Vec4> {
        along_line().map(move |x| self.color(DVec2::new(x * self.size().x, y)))
    }

    /// The paint of an image that has little, such as stars.
    fn specks(&self) -> Vec<(DVec2, Vec4)> {
        let bounds = self.image.paint_bounds();
        let mut specks = Vec::new();
        for y in bounds.rows().step_by(bounds.size.y as usize / 256 + 1) {
            let row = self.image.row(y).to_vec(self.image.size().x);
            let painted = (0..).zip(row).filter(|(_, pixel)| f32::from(pixel[3]) > FAINT_ALPHA * 255.0);
            let place = |x: u32| DVec2::new(f64::from(x) + 0.5, self.size().y - f64::from(y) - 0.5);
            specks.extend(painted.map(|(x, pixel)| (place(x), Color(pixel).to_vec4())));
        }
        specks.iter().step_by(specks.len() / SAMPLES as usize + 1).copied().collect()
    }
}

fn share_of<'a>(samples: impl ExactSizeIterator<Item = &'a (DVec2, Vec4)>, holds: impl Fn(DVec2, Vec4) -> bool) -> f64 {
    let count = samples.len().max(1);
    samples.filter(|&&(at, color)| holds(at, color)).count() as f64 / count as f64
}

/// Even fractions of a line's length.
fn along_line() -> impl Iterator<Item = f64> {
    (0..LINE_SAMPLES).map(|index| (f64::from(index) + 0.5) / f64::from(LINE_SAMPLES))
}

pub(super) fn same_color(a: Vec4, b: Vec4) -> bool {
    a.abs_diff_eq(b, COLOR_TOLERANCE)
}

/// Places in the unit square, even but on no grid, which a dither pattern could keep step with.
pub(super) fn scatter() -> impl Iterator<Item = DVec2> {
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
