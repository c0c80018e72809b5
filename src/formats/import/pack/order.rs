//! Which layer lies behind which.
//!
//! Each kind of evidence puts a cost on one layer lying behind another, and the order is the cheapest that is found.

use glam::{DVec2, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::{
    Candidate,
    arrangement::{Arrangement, PlacedLayer},
    names::Name,
    samples::{SOLID_ALPHA, same_color},
    words::HORIZON,
};

/// What it costs to go against each kind of evidence. A guess at two depths costs their difference, which is up to 1.
const PREVIEW_COST: f64 = 1000.0;
const NUMBER_COST: f64 = 20.0;
/// Of words such as `far`, between two layers of the same thing.
const SAME_THING_COST: f64 = 5.0;
const HIDING_COST: f64 = 3.0;
const DEPTH_WORD_COST: f64 = 2.0;
const NEARLY_HIDING_COST: f64 = 0.15;
/// How much a name that tells a depth counts against the pixels, in a guess.
const NAME_WEIGHT: f64 = 0.75;
/// Pairs of more layers than this are compared with the preview at fewer places.
const MOST_COMPARED_CLOSELY: usize = 20;

/// `self.0[a][b]` is the cost of `a` lying behind `b`.
struct Costs(Vec<Vec<f64>>);

/// Sorts the layers from the back to the front, and tells by what evidence.
pub(super) fn sort(arrangement: &mut Arrangement) -> &'static str {
    let depths = guess_depths(arrangement);
    let mut costs = Costs::of(arrangement, &depths);
    let is_previewed = costs.0.iter().flatten().any(|&cost| cost >= PREVIEW_COST);
    let all_series = numbered_series(&arrangement.layers);
    for series in &all_series {
        costs.follow_numbers(series, arrangement.has_backdrop);
    }
    let mut order: Vec<_> = (0..depths.len()).collect();
    let movable = &mut order[usize::from(arrangement.has_backdrop)..];
    movable.sort_by(|&a, &b| depths[a].total_cmp(&depths[b]));
    costs.obey_firm_evidence(movable);
    costs.improve(movable);

    let is_numbered = all_series.iter().any(|series| series.len() + 1 >= order.len());
    let is_worded = arrangement.layers.iter().any(|placed| placed.layer.name.depth().is_some());
    let mut layers: Vec<_> = arrangement.layers.drain(..).map(Some).collect();
    arrangement.layers = order.into_iter().filter_map(|index| layers[index].take()).collect();
    match (is_previewed, is_numbered, is_worded) {
        (true, ..) => "the preview",
        (false, true, _) => "the numbers in the names, and the pixels",
        (false, false, true) => "the names and the pixels",
        (false, false, false) => "the pixels alone",
    }
}

impl Costs {
    fn of(arrangement: &Arrangement, depths: &[f64]) -> Self {
        let layers = &arrangement.layers;
        let for_pairs = |measure: &(dyn Fn(&PlacedLayer, &PlacedLayer) -> f64 + Sync)| -> Vec<Vec<f64>> {
            layers.par_iter().map(|a| layers.iter().map(|b| measure(a, b)).collect()).collect()
        };
        let covered = for_pairs(&|a, b| a.rough_share(|at, _| b.color(at).w > SOLID_ALPHA));
        let shown = for_pairs(&|a, b| share_shown_over(arrangement, a, b));
        let cost = |a: usize, b: usize| {
            let mut cost = (depths[a] - depths[b]).max(0.0);
            cost += depth_word_cost(&layers[a].layer.name, &layers[b].layer.name);
            // A layer whose place is a guess can be raised to show instead.
            let are_in_place = layers[a].is_in_place() && layers[b].is_in_place();
            if covered[a][b] > 0.97 && covered[b][a] < covered[a][b] {
                cost += if are_in_place && covered[a][b] > 0.995 { HIDING_COST } else { NEARLY_HIDING_COST };
            }
            if shown[a][b] > 0.001 && shown[a][b] > shown[b][a] * 4.0 {
                cost += PREVIEW_COST * (1.0 + shown[a][b]);
            }
            cost
        };
        Self((0..layers.len()).map(|a| (0..layers.len()).map(|b| cost(a, b)).collect()).collect())
    }

    /// Numbers give an order, but not which way it runs. That is told by the backdrop's number, or else by the costs.
    fn follow_numbers(&mut self, series: &[usize], has_backdrop: bool) {
        let pairs = || {
            series.iter().enumerate().flat_map(|(place, &low)| series[place + 1..].iter().map(move |&high| (low, high)))
        };
        let is_backdrop = |end: Option<&usize>| has_backdrop && end == Some(&0);
        let rising: f64 = pairs().map(|(low, high)| self.0[low][high]).sum();
        let falling: f64 = pairs().map(|(low, high)| self.0[high][low]).sum();
        // `0 sky` may be followed by layers that count from the front.
        let is_plain = (rising - falling).abs() >= HIDING_COST * series.len() as f64;
        let rises = match (is_backdrop(series.first()), is_backdrop(series.last())) {
            (true, _) if !is_plain => true,
            (_, true) if !is_plain => false,
            _ => rising <= falling,
        };
        for (low, high) in pairs() {
            let (behind, in_front) = if rises { (low, high) } else { (high, low) };
            self.0[in_front][behind] += NUMBER_COST;
        }
    }

    /// Fills each place in turn with the first layer that neither the preview nor numbers put before one that is left.
    /// Moving single layers would not get there, as two that belong together hold each other back.
    fn obey_firm_evidence(&self, order: &mut [usize]) {
        for place in 0..order.len() {
            let left = &mut order[place..];
            let objections = |&index: &usize| -> u64 {
                left.iter().map(|&other| (self.0[left[index]][other] / NUMBER_COST) as u64).sum()
            };
            let next = (0..left.len()).min_by_key(objections).unwrap_or(0);
            left[..=next].rotate_right(1);
        }
    }

    /// Moves one layer at a time to where it costs least, until none gains by that.
    fn improve(&self, order: &mut [usize]) {
        for _ in 0..order.len() {
            let mut is_settled = true;
            for from in 0..order.len() {
                let to = self.best_place(order, from);
                if to < from {
                    order[to..=from].rotate_right(1);
                } else {
                    order[from..=to].rotate_left(1);
                }
                is_settled &= to == from;
            }
            if is_settled {
                break;
            }
        }
    }

    fn best_place(&self, order: &[usize], from: usize) -> usize {
        let layer = order[from];
        let gain_in_front_of = |place: usize| self.0[layer][order[place]] - self.0[order[place]][layer];
        let mut best = (1e-9, from);
        let mut gain = 0.0;
        for place in from + 1..order.len() {
            gain += gain_in_front_of(place);
            if gain > best.0 {
                best = (gain, place);
            }
        }
        gain = 0.0;
        for place in (0..from).rev() {
            gain -= gain_in_front_of(place);
            if gain > best.0 {
                best = (gain, place);
            }
        }
        best.1
    }
}

/// The share of `a` at which the preview shows it over `b`.
fn share_shown_over(arrangement: &Arrangement, a: &PlacedLayer, b: &PlacedLayer) -> f64 {
    let Some(preview) = &arrangement.preview else { return 0.0 };
    if !a.is_in_place() || !b.is_in_place() || a.is_absent || b.is_absent {
        return 0.0;
    }
    let over = |front: Vec4, back: Vec4| front + back * (1.0 - front.w);
    let is_shown = |at: DVec2, color: Vec4| {
        let other = b.color(at);
        let expected = over(color, other);
        if expected.w <= SOLID_ALPHA {
            return false;
        }
        let Some(seen) = preview.color(at).filter(|&seen| same_color(seen, expected)) else { return false };
        // Layers may differ by less than a preview's noise, so no other may come near that colour.
        let is_further_off = |rival: Vec4| seen.distance(expected) * 2.0 + 0.01 < seen.distance(rival);
        let mut rivals = arrangement.layers.iter().filter(|&rival| !std::ptr::eq(rival, a));
        is_further_off(over(other, color)) && rivals.all(|rival| is_further_off(rival.color(at)))
    };
    if arrangement.layers.len() > MOST_COMPARED_CLOSELY {
        return a.rough_share(is_shown);
    }
    a.layer.sampled.share(|at, color| is_shown(at + a.offset, color))
}

/// Of `a` lying behind `b`. Words such as `far` count among the things of the sky, and among those on the ground. Plain `hills` lie between
/// `far hills` and `near hills`.
fn depth_word_cost(a: &Name, b: &Name) -> f64 {
    let are_one_thing = a.subject.is_some() && a.subject == b.subject;
    let distance = |name: &Name| name.distance.or(are_one_thing.then_some(0.5));
    let is_nearer = distance(a).zip(distance(b)).is_some_and(|(a, b)| a > b + 0.12);
    if !is_nearer || a.is_in_sky() != b.is_in_sky() {
        0.0
    } else if are_one_thing {
        SAME_THING_COST
    } else {
        DEPTH_WORD_COST
    }
}

/// From about 0 at the back to 1 at the front.
fn guess_depths(arrangement: &Arrangement) -> Vec<f64> {
    let backdrop = if arrangement.has_backdrop { arrangement.layers.first() } else { None };
    let mean = |placed: &PlacedLayer, measure: &dyn Fn(DVec2, Vec4) -> f64| {
        let paint = &placed.layer.sampled.paint;
        paint.iter().map(|&(at, color)| measure(at + placed.offset, color)).sum::<f64>() / paint.len().max(1) as f64
    };
    // Haze draws far things towards the colour of the sky, which is light if we do not have it.
    let contrast = |at, color: Vec4| {
        let sky = backdrop.map(|backdrop| backdrop.color(at)).filter(|sky| sky.w > 0.0).unwrap_or(Vec4::ONE);
        f64::from(color.xyz().distance(sky.xyz() * color.w))
    };
    let contrasts: Vec<_> = arrangement.layers.iter().map(|placed| mean(placed, &contrast)).collect();
    let strongest = contrasts.iter().copied().fold(1e-6, f64::max);
    let depth = |(index, placed): (usize, &PlacedLayer)| {
        let sampled = &placed.layer.sampled;
        // Near things stand low in the picture or leave most of it open, and what floats is in the sky.
        let lowness = 1.0 - mean(placed, &|at, _| at.y / arrangement.size.y);
        let openness = 1.0 - sampled.coverage * (sampled.size().y / arrangement.size.y).min(1.0);
        let stands = sampled.spans || sampled.bottom_coverage > 0.05 || sampled.top_coverage > 0.5;
        let nearness = 0.4 * contrasts[index] / strongest + 0.35 * lowness + 0.25 * openness;
        let by_pixels = nearness * if stands && !placed.floats() { 1.0 } else { 0.3 };
        match depth_by_name(&placed.layer) {
            _ if index == 0 && arrangement.has_backdrop => 0.0,
            Some(by_name) => NAME_WEIGHT * by_name + (1.0 - NAME_WEIGHT) * by_pixels,
            None => by_pixels,
        }
    };
    arrangement.layers.iter().enumerate().map(depth).collect()
}

/// What stands on the ground is before the things of the sky, however far back its name puts it.
fn depth_by_name(layer: &Candidate) -> Option<f64> {
    let depth = layer.name.depth()?;
    let is_on_ground = !layer.name.is_in_sky() && layer.sampled.bottom_coverage > 0.05;
    Some(if is_on_ground { depth.max(HORIZON + depth / 6.0) } else { depth })
}

/// Runs of layers that are numbered as one series, each in the order of its numbers.
///
/// That is all numbered ones if they start alike, or no first number comes twice. Otherwise the numbers count within
/// each kind of thing, as in `clouds1`, `clouds2`, `rocks1`, `rocks2`.
fn numbered_series(layers: &[PlacedLayer]) -> Vec<Vec<usize>> {
    let name = |index: usize| &layers[index].layer.name;
    let mut numbered: Vec<_> = (0..layers.len()).filter(|&index| !name(index).numbers().is_empty()).collect();
    numbered.sort_by_key(|&index| name(index).numbers());
    let has_duplicates = numbered.windows(2).any(|pair| name(pair[0]).numbers()[0] == name(pair[1]).numbers()[0]);
    // The 2 of `hills2` beside `hills` counts the hills, and not the layers.
    let is_second_of_kind = |&index: &usize| {
        let is_first = |other: &PlacedLayer| {
            other.layer.name.numbers().is_empty() && other.layer.name.words() == name(index).words()
        };
        name(index).subject.is_some() && layers.iter().any(is_first)
    };
    let counts_kinds = has_duplicates || numbered.iter().any(is_second_of_kind);
    if !counts_kinds || numbered.windows(2).all(|pair| name(pair[0]).before_number() == name(pair[1]).before_number()) {
        return vec![numbered];
    }
    let mut all: Vec<_> = (0..layers.len()).collect();
    all.sort_by_key(|&index| (name(index).words(), name(index).numbers()));
    all.chunk_by(|&a, &b| name(a).words() == name(b).words()).map(<[usize]>::to_vec).collect()
}
