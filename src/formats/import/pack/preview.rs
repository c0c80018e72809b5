//! A picture of the pack as its artist put it together, and where it shows each layer.

use glam::{DVec2, Vec4};
use rayon::prelude::*;

use super::{
    Candidate, most_common,
    outline::Probe,
    samples::{SampledImage, same_color},
    select::is_small,
};

/// The share of its outline from which a layer counts as shown, and that from which it is not looked for further.
const SHOWN: f64 = 0.25;
const PLAINLY_SHOWN: f64 = 0.55;
/// By this share of its paint, a layer is seen better at one place than at another.
const CLEARLY_MORE: f64 = 0.05;
/// Fewer probes than this could match by chance.
const FEWEST_PROBES: usize = 8;
/// A place at which none of this many probes matches is given up.
const PATIENCE: usize = 14;
/// The search steps by this share of the picture's height, and then looks closely around the best place.
const STEP: f64 = 1.0 / 300.0;
/// A layer that could lie at more places than this is looked for only along its row and its column.
const MOST_PLACES: f64 = 1e6;
/// A picture is compared with at most this many layers.
const MOST_COMPARED: usize = 12;
/// The least that the picture's colour changes across an outline.
const CONTRAST: f32 = 0.012;

#[derive(Clone)]
pub(super) struct Preview {
    picture: SampledImage,
    /// Its pixels to one of the layers'.
    scale: f64,
    pub likeness: Likeness,
}

/// How well a picture shows some layers.
#[derive(Clone, Copy, Default)]
pub(super) struct Likeness {
    /// The layers that have an outline to look for, and those of them that were found.
    compared: usize,
    shown: usize,
    plainly_shown: usize,
    /// The sum of the shares of their outlines that were found.
    score: f64,
}

/// What came of looking for a layer.
#[derive(Clone, Copy)]
pub(super) enum Sighting {
    At(DVec2),
    Absent,
    /// It has no outline to know it by.
    Unknown,
}

/// One layer being looked for.
struct Search<'a> {
    preview: &'a Preview,
    layer: &'a Candidate,
    step: f64,
    probes: Vec<Probe>,
    /// The distance after which it comes round again.
    period: f64,
}

impl Likeness {
    pub fn shows_most(self) -> bool {
        self.plainly_shown > 0 && self.shown * 2 >= self.compared
    }

    pub fn shows_several(self) -> bool {
        self.shows_most() && self.shown > 1
    }
}

impl Preview {
    /// Of `pictures`, the one that shows `layers` best, if any shows most of them.
    pub fn best(pictures: &[SampledImage], layers: &[Candidate]) -> Option<Self> {
        let previews = pictures.iter().filter_map(|picture| Self::compare(picture, layers));
        previews.filter(|preview| preview.likeness.shows_most()).reduce(Self::better)
    }

    /// `picture` at the scale at which it is most like the see-through ones of `layers`.
    pub fn compare(picture: &SampledImage, layers: &[Candidate]) -> Option<Self> {
        let mut compared: Vec<_> = layers.iter().filter(|layer| !layer.sampled.is_opaque).collect();
        if compared.iter().any(|layer| !is_small(&layer.sampled, layers)) {
            compared.retain(|layer| !is_small(&layer.sampled, layers));
        }
        compared.sort_by_key(|layer| !layer.sampled.spans);
        compared.truncate(MOST_COMPARED);
        let width = most_common(compared.iter().map(|layer| layer.sampled.image.size().x))?;
        let height = most_common(compared.iter().map(|layer| layer.sampled.image.size().y))?;
        let size = picture.size();
        let mut scales = vec![1.0, size.y / f64::from(height), size.x / f64::from(width)];
        scales.push(size.y / super::tallest(layers));
        scales.sort_by(f64::total_cmp);
        scales.dedup();
        let at_scale = |scale| {
            let mut preview = Self { picture: picture.clone(), scale, likeness: Likeness::default() };
            preview.likeness = preview.likeness_to(&compared);
            preview
        };
        let is_plausible = |scale: &f64| (0.5..=8.0).contains(&(size.y / scale / f64::from(height)));
        scales.into_par_iter().filter(is_plausible).map(at_scale).reduce_with(Self::better)
    }

    /// In the layers' pixels.
    pub fn size(&self) -> DVec2 {
        (self.picture.size() / self.scale).round()
    }

    /// At a place in the layers' pixels. `None` beyond its edges.
    pub fn color(&self, at: DVec2) -> Option<Vec4> {
        let at = at * self.scale;
        let size = self.picture.size();
        (at.x >= 0.0 && at.y >= 0.0 && at.x < size.x && at.y < size.y).then(|| self.picture.color(at))
    }

    /// Where it shows `layer`, which may lie up to `room` above the bottom. Of places that are as good, it takes `usual`.
    pub fn locate(&self, layer: &Candidate, usual: DVec2, room: f64) -> Sighting {
        let Some(search) = Search::new(self, layer) else { return Sighting::Unknown };
        let mut best = search.along_lines(usual, room);
        let places = (search.period / search.step) * (room / search.step);
        if best.0 < PLAINLY_SHOWN && room > 0.0 && places < MOST_PLACES {
            let anywhere = search.best_of(search.columns(), search.rows(room));
            // Among so many places, a weak match is chance.
            if anywhere.0 > (best.0 * 1.5).max(SHOWN * 1.2) {
                best = anywhere;
            }
        }
        // An outline may be hidden or too faint, while the paint within it is plain to see.
        let found = (best.0 >= SHOWN).then(|| search.refine(best.1, usual, room));
        let at_usual = search.paint_share(usual);
        match found {
            Some(place) if at_usual < search.paint_share(place) + CLEARLY_MORE => Sighting::At(place),
            _ if at_usual >= SHOWN && room == 0.0 => Sighting::At(usual),
            _ => found.map_or(Sighting::Absent, Sighting::At),
        }
    }

    fn better(self, other: Self) -> Self {
        if other.likeness.score > self.likeness.score { other } else { self }
    }

    fn likeness_to(&self, layers: &[&Candidate]) -> Likeness {
        let mut likeness = Likeness::default();
        for search in layers.iter().filter_map(|layer| Search::new(self, layer)) {
            let room = (self.size().y - search.layer.sampled.size().y).max(0.0);
            let (share, _) = search.along_lines(DVec2::ZERO, room);
            likeness.compared += 1;
            likeness.shown += usize::from(share >= SHOWN);
            likeness.plainly_shown += usize::from(share >= PLAINLY_SHOWN);
            likeness.score += share;
        }
        likeness
    }
}

impl<'a> Search<'a> {
    /// `None` if the layer has too little outline.
    fn new(preview: &'a Preview, layer: &'a Candidate) -> Option<Self> {
        let step = (preview.size().y * STEP).round().max(1.0);
        // A picture that was resampled has blurred edges.
        let blur = if preview.scale.fract() == 0.0 { 0.0 } else { (1.0 / preview.scale).ceil() };
        let probes = layer.outline.probes(&layer.sampled, (step - 1.0).max(blur));
        let width = layer.sampled.size().x;
        let period = if layer.sampled.spans { width } else { width.max(preview.size().x) };
        (probes.len() >= FEWEST_PROBES).then_some(Self { preview, layer, step, probes, period })
    }

    /// The best place that lies beside, above or below `usual`, with the share of the outline that shows there.
    fn along_lines(&self, usual: DVec2, room: f64) -> (f64, DVec2) {
        let at_usual = (self.share(&self.probes, usual, usize::MAX), usual);
        if at_usual.0 > 0.9 {
            return at_usual;
        }
        let beside = self.best_of(self.columns(), vec![usual.y]);
        let above = self.best_of(vec![usual.x], self.rows(room));
        let moved = if above.0 > beside.0 { above } else { beside };
        if moved.0 > at_usual.0 * 1.2 { moved } else { at_usual }
    }

    fn columns(&self) -> Vec<f64> {
        self.steps_up_to(self.period - 1.0)
    }

    fn rows(&self, room: f64) -> Vec<f64> {
        self.steps_up_to(room)
    }

    fn steps_up_to(&self, end: f64) -> Vec<f64> {
        (0..=end as u32).step_by(self.step as usize).map(f64::from).collect()
    }

    /// The first of the best.
    fn best_of(&self, columns: Vec<f64>, rows: Vec<f64>) -> (f64, DVec2) {
        let places = rows.par_iter().flat_map_iter(|&y| columns.iter().map(move |&x| DVec2::new(x, y)));
        let rated = places.map(|place| (self.share(&self.probes, place, PATIENCE), place));
        rated.reduce(|| (0.0, DVec2::ZERO), |best, other| if other.0 > best.0 { other } else { best })
    }

    /// The very pixel, within a step of `rough`.
    fn refine(&self, rough: DVec2, usual: DVec2, room: f64) -> DVec2 {
        let exact = self.layer.outline.probes(&self.layer.sampled, 0.0);
        let rate = |place| self.share(&exact, place, usize::MAX) + self.share(&self.probes, place, usize::MAX);
        let mut best = (rate(rough) + if rough == usual { 0.1 } else { 0.0 }, rough);
        let reach = self.step as i32 - 1;
        for dy in -reach..=reach {
            for dx in -reach..=reach {
                let place = rough + DVec2::new(dx.into(), dy.into());
                let rating = if (0.0..=room).contains(&place.y) { rate(place) } else { 0.0 };
                if rating > best.0 {
                    best = (rating, place);
                }
            }
        }
        best.1
    }

    /// The share of its paint that the picture shows with the layer at `offset`.
    fn paint_share(&self, offset: DVec2) -> f64 {
        self.layer.sampled.share(|at, color| self.seen(at + offset).is_some_and(|seen| same_color(seen, color)))
    }

    fn seen(&self, at: DVec2) -> Option<Vec4> {
        self.preview.color(at.with_x(at.x.rem_euclid(self.period)))
    }

    /// The share of `probes` that the picture shows with the layer at `offset`. Those beyond its width do not count.
    fn share(&self, probes: &[Probe], offset: DVec2, patience: usize) -> f64 {
        let mut tried = 0;
        let mut shown = 0;
        for probe in probes {
            let inside = DVec2::new((probe.inside.x + offset.x).rem_euclid(self.period), probe.inside.y + offset.y);
            let Some(seen) = self.preview.color(inside) else { continue };
            let outside = || self.preview.color(inside + probe.outside - probe.inside);
            if same_color(seen, probe.color) && outside().is_some_and(|other| !other.abs_diff_eq(seen, CONTRAST)) {
                shown += 1;
            }
            tried += 1;
            if shown == 0 && tried >= patience {
                break;
            }
        }
        f64::from(shown) / tried.max(FEWEST_PROBES * 2).min(probes.len().max(1)) as f64
    }
}
