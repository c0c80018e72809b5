//! Which layer lies behind which.
//!
//! Words and pixels give each layer a depth. Numbers, where a pack has them, are trusted for the
//! order, and the depths then only tell which way they run.

use glam::Vec4Swizzles;

use super::{
    look::same,
    place::{Laid, Pile},
};

/// How much a name that tells a depth counts against the pixels.
const NAME_WEIGHT: f64 = 0.75;
/// So far back that it alone decides which way the numbers run.
const BACKDROP: f64 = -100.0;

/// Sorts the layers from the back to the front, and tells by what evidence.
pub(super) fn sort(stack: &mut Pile) -> &'static str {
    let mut depths = depths(stack);
    let chains = chains(&stack.layers);
    for chain in &chains {
        follow_numbers(chain, &mut depths);
    }
    if stack.has_backdrop {
        depths[0] = f64::NEG_INFINITY;
    }
    let mut order: Vec<_> = (0..depths.len()).collect();
    order.sort_by(|&a, &b| depths[a].total_cmp(&depths[b]));

    // Neighbours trade places where the pixels leave no doubt.
    let is_chained = |a, b| chains.iter().any(|chain| chain.contains(&a) && chain.contains(&b));
    for _ in 0..order.len() {
        let mut is_settled = true;
        for place in usize::from(stack.has_backdrop) + 1..order.len() {
            let (back, front) = (order[place - 1], order[place]);
            if !is_chained(back, front) && belongs_before(stack, &stack.layers[back], &stack.layers[front]) {
                order.swap(place - 1, place);
                is_settled = false;
            }
        }
        if is_settled {
            break;
        }
    }

    let is_numbered = chains.iter().any(|chain| chain.len() + 1 >= order.len());
    let is_worded = stack.layers.iter().any(|laid| laid.layer.name.depth().is_some());
    let mut layers: Vec<_> = stack.layers.drain(..).map(Some).collect();
    stack.layers = order.into_iter().filter_map(|index| layers[index].take()).collect();
    match (is_numbered, is_worded) {
        (true, _) => "the numbers in the names, and the pixels",
        (false, true) => "the names and the pixels",
        (false, false) => "the pixels alone",
    }
}

/// From about 0 at the back to 1 at the front.
fn depths(stack: &Pile) -> Vec<f64> {
    let backdrop = stack.layers.first().filter(|_| stack.has_backdrop);
    let mean = |laid: &Laid, measure: &dyn Fn(glam::DVec2, glam::Vec4) -> f64| {
        let solid = &laid.layer.look.solid;
        solid.iter().map(|&(at, color)| measure(at + laid.offset, color)).sum::<f64>() / solid.len().max(1) as f64
    };
    // Haze draws far things towards the colour of the sky, which is light if we do not have it.
    let contrast = |at, color: glam::Vec4| {
        let sky = backdrop.map(|backdrop| backdrop.color(at)).filter(|sky| sky.w > 0.0).unwrap_or(glam::Vec4::ONE);
        f64::from(color.xyz().distance(sky.xyz()))
    };
    let contrasts: Vec<_> = stack.layers.iter().map(|laid| mean(laid, &contrast)).collect();
    let strongest = contrasts.iter().copied().fold(1e-6, f64::max);
    let depth = |(index, laid): (usize, &Laid)| {
        // Near things stand low in the picture, and what floats is in the sky.
        let lowness = 1.0 - mean(laid, &|at, _| at.y / stack.size.y);
        let stands = laid.layer.look.bottom > 0.05 && laid.offset.y == 0.0 || laid.layer.look.top > 0.5;
        let by_pixels = (0.5 * contrasts[index] / strongest + 0.5 * lowness) * if stands { 1.0 } else { 0.3 };
        match laid.layer.name.depth() {
            _ if index == 0 && stack.has_backdrop => BACKDROP,
            Some(by_name) => NAME_WEIGHT * by_name + (1.0 - NAME_WEIGHT) * by_pixels,
            None => by_pixels,
        }
    };
    stack.layers.iter().enumerate().map(depth).collect()
}

/// Runs of layers that are numbered as one series, each in the order of its numbers.
///
/// That is all numbered ones if no first number comes twice. Otherwise the numbers count within
/// each kind of thing, as in `clouds1`, `clouds2`, `rocks1`, `rocks2`.
fn chains(layers: &[Laid]) -> Vec<Vec<usize>> {
    let name = |index: usize| &layers[index].layer.name;
    let mut numbered: Vec<_> = (0..layers.len()).filter(|&index| !name(index).numbers().is_empty()).collect();
    numbered.sort_by_key(|&index| name(index).numbers());
    let has_twins = numbered.windows(2).any(|pair| name(pair[0]).numbers()[0] == name(pair[1]).numbers()[0]);
    if !has_twins || numbered.iter().all(|&index| name(index).starts_with_number()) {
        return vec![numbered];
    }
    numbered.sort_by_key(|&index| name(index).words());
    numbered.chunk_by(|&a, &b| name(a).words() == name(b).words()).map(<[usize]>::to_vec).collect()
}

/// Deals the chain's depths out again in the order of its numbers, up or down as the depths suggest.
fn follow_numbers(chain: &[usize], depths: &mut [f64]) {
    let middle = (chain.len() as f64 - 1.0) / 2.0;
    let trend: f64 = chain.iter().enumerate().map(|(place, &index)| (place as f64 - middle) * depths[index]).sum();
    let mut own: Vec<_> = chain.iter().map(|&index| depths[index]).collect();
    own.sort_by(f64::total_cmp);
    for (place, depth) in own.into_iter().enumerate() {
        // The hair keeps equal depths in this order.
        depths[chain[if trend < 0.0 { chain.len() - 1 - place } else { place }]] = depth + place as f64 * 1e-9;
    }
}

/// Whether `back` must come before `front`: the preview shows it so, or it could not be seen otherwise.
fn belongs_before(stack: &Pile, back: &Laid, front: &Laid) -> bool {
    let overlap = |a: &Laid, b: &Laid| a.share(|at, _| b.color(at).w > 0.97);
    let wins = |a: &Laid, b: &Laid| {
        a.share(|at, color| {
            b.color(at).w > 0.97
                && !same(color, b.color(at))
                && stack.previewed(at).is_some_and(|seen| same(seen, color))
        })
    };
    match (wins(back, front), wins(front, back)) {
        (over, under) if over > 0.02 && under < over / 4.0 => true,
        (_, under) if under > 0.02 => false,
        _ => overlap(back, front) > 0.97 && overlap(front, back) < 0.9,
    }
}
