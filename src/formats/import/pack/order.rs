//! Which layer lies behind which.
//!
//! Words and pixels give each layer a depth. Numbers, where a pack has them, are trusted for the
//! order, and the depths then only tell which way they run.

use glam::Vec4Swizzles;

use super::{
    place::{Arrangement, PlacedLayer},
    samples::{SOLID_ALPHA, same_color},
};

/// How much a name that tells a depth counts against the pixels.
const NAME_WEIGHT: f64 = 0.75;
/// So far back that it alone decides which way the numbers run.
const BACKDROP_DEPTH: f64 = -100.0;
/// Added to a depth for each step along a series, so that equal depths keep its order.
const TIE_BREAK: f64 = 1e-9;

/// Sorts the layers from the back to the front, and tells by what evidence.
pub(super) fn sort(arrangement: &mut Arrangement) -> &'static str {
    let mut depths = depths(arrangement);
    let all_series = numbered_series(&arrangement.layers);
    for series in &all_series {
        follow_numbers(series, &mut depths);
    }
    if arrangement.has_backdrop {
        depths[0] = f64::NEG_INFINITY;
    }
    let mut order: Vec<_> = (0..depths.len()).collect();
    order.sort_by(|&a, &b| depths[a].total_cmp(&depths[b]));

    // Neighbours trade places where the pixels leave no doubt.
    let are_in_one_series = |a, b| all_series.iter().any(|series| series.contains(&a) && series.contains(&b));
    let first_movable = if arrangement.has_backdrop { 1 } else { 0 };
    for _ in 0..order.len() {
        let mut is_settled = true;
        for place in first_movable + 1..order.len() {
            let back = order[place - 1];
            let front = order[place];
            if !are_in_one_series(back, front)
                && should_swap(arrangement, &arrangement.layers[back], &arrangement.layers[front])
            {
                order.swap(place - 1, place);
                is_settled = false;
            }
        }
        if is_settled {
            break;
        }
    }

    let is_numbered = all_series.iter().any(|series| series.len() + 1 >= order.len());
    let is_worded = arrangement.layers.iter().any(|placed| placed.layer.name.depth().is_some());
    let mut layers: Vec<_> = arrangement.layers.drain(..).map(Some).collect();
    arrangement.layers = order.into_iter().filter_map(|index| layers[index].take()).collect();
    match (is_numbered, is_worded) {
        (true, _) => "the numbers in the names, and the pixels",
        (false, true) => "the names and the pixels",
        (false, false) => "the pixels alone",
    }
}

/// From about 0 at the back to 1 at the front.
fn depths(arrangement: &Arrangement) -> Vec<f64> {
    let backdrop = if arrangement.has_backdrop { arrangement.layers.first() } else { None };
    let mean = |placed: &PlacedLayer, measure: &dyn Fn(glam::DVec2, glam::Vec4) -> f64| {
        let solid = &placed.layer.sampled.solid;
        solid.iter().map(|&(at, color)| measure(at + placed.offset, color)).sum::<f64>() / solid.len().max(1) as f64
    };
    // Haze draws far things towards the colour of the sky, which is light if we do not have it.
    let contrast = |at, color: glam::Vec4| {
        let sky = backdrop.map(|backdrop| backdrop.color(at)).filter(|sky| sky.w > 0.0).unwrap_or(glam::Vec4::ONE);
        f64::from(color.xyz().distance(sky.xyz()))
    };
    let contrasts: Vec<_> = arrangement.layers.iter().map(|placed| mean(placed, &contrast)).collect();
    let strongest = contrasts.iter().copied().fold(1e-6, f64::max);
    let depth = |(index, placed): (usize, &PlacedLayer)| {
        // Near things stand low in the picture, and what floats is in the sky.
        let lowness = 1.0 - mean(placed, &|at, _| at.y / arrangement.size.y);
        let stands = placed.layer.sampled.bottom_coverage > 0.05 && placed.offset.y == 0.0
            || placed.layer.sampled.top_coverage > 0.5;
        let by_pixels = (0.5 * contrasts[index] / strongest + 0.5 * lowness) * if stands { 1.0 } else { 0.3 };
        match placed.layer.name.depth() {
            _ if index == 0 && arrangement.has_backdrop => BACKDROP_DEPTH,
            Some(by_name) => NAME_WEIGHT * by_name + (1.0 - NAME_WEIGHT) * by_pixels,
            None => by_pixels,
        }
    };
    arrangement.layers.iter().enumerate().map(depth).collect()
}

/// Runs of layers that are numbered as one series, each in the order of its numbers.
///
/// That is all numbered ones if no first number comes twice. Otherwise the numbers count within
/// each kind of thing, as in `clouds1`, `clouds2`, `rocks1`, `rocks2`.
fn numbered_series(layers: &[PlacedLayer]) -> Vec<Vec<usize>> {
    let name = |index: usize| &layers[index].layer.name;
    let mut numbered: Vec<_> = (0..layers.len()).filter(|&index| !name(index).numbers().is_empty()).collect();
    numbered.sort_by_key(|&index| name(index).numbers());
    let has_duplicates = numbered.windows(2).any(|pair| name(pair[0]).numbers()[0] == name(pair[1]).numbers()[0]);
    if !has_duplicates || numbered.iter().all(|&index| name(index).starts_with_number()) {
        return vec![numbered];
    }
    numbered.sort_by_key(|&index| name(index).words());
    numbered.chunk_by(|&a, &b| name(a).words() == name(b).words()).map(<[usize]>::to_vec).collect()
}

/// Reassigns the series' depths in the order of its numbers, up or down as the depths suggest.
fn follow_numbers(series: &[usize], depths: &mut [f64]) {
    let middle = (series.len() as f64 - 1.0) / 2.0;
    let trend: f64 = series.iter().enumerate().map(|(place, &index)| (place as f64 - middle) * depths[index]).sum();
    let mut sorted: Vec<_> = series.iter().map(|&index| depths[index]).collect();
    sorted.sort_by(f64::total_cmp);
    for (place, depth) in sorted.into_iter().enumerate() {
        let index = if trend < 0.0 { series[series.len() - 1 - place] } else { series[place] };
        depths[index] = depth + place as f64 * TIE_BREAK;
    }
}

/// Whether `back` belongs in front of `front`: the preview shows it so, or it could not be seen otherwise.
fn should_swap(arrangement: &Arrangement, back: &PlacedLayer, front: &PlacedLayer) -> bool {
    let overlap = |a: &PlacedLayer, b: &PlacedLayer| a.share(|at, _| b.color(at).w > SOLID_ALPHA);
    // The share of `a` that the preview shows although `b` is solid there too.
    let wins = |a: &PlacedLayer, b: &PlacedLayer| {
        a.share(|at, color| {
            b.color(at).w > SOLID_ALPHA
                && !same_color(color, b.color(at))
                && arrangement.previewed(at).is_some_and(|seen| same_color(seen, color))
        })
    };
    let back_wins = wins(back, front);
    let front_wins = wins(front, back);
    if back_wins > 0.02 && front_wins < back_wins / 4.0 {
        return true;
    }
    front_wins <= 0.02 && overlap(back, front) > 0.97 && overlap(front, back) < 0.9
}
