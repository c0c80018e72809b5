//! Images that are another one again: a copy, another size or format, a further frame or take, a mirror image, or other colours.

use std::cmp::Reverse;

use super::{
    Candidate,
    samples::{FAINT_ALPHA, SOLID_ALPHA, SampledImage, same_color},
};
use crate::art::has_extension;

/// Whether it is the same picture as one that is to be kept rather.
pub(super) fn is_copy(index: usize, all: &[Candidate]) -> bool {
    let layer = &all[index];
    // The size that most layers have, and then the plainest name.
    let rank = |index: usize| {
        let layer = &all[index];
        let as_large = all.iter().filter(|other| other.sampled.size() == layer.sampled.size()).count();
        let is_png = has_extension(&layer.path, &["png"]);
        (Reverse(as_large), layer.original_name != layer.name.tokens, !is_png, layer.name.stem.len(), index)
    };
    let is_twin = |other: &Candidate| {
        let has_its_name = !layer.original_name.is_empty() && layer.original_name == other.original_name;
        let has_its_shape = (aspect(&layer.sampled) / aspect(&other.sampled) - 1.0).abs() < 0.02;
        // `sky1` and `sky01` have the same tokens, and are no copies by their names.
        let is_marked = [layer, other].iter().any(|one| one.original_name != one.name.tokens);
        let is_twin_by_name = has_its_name && (is_marked || layer.name.stem == other.name.stem && has_its_shape);
        is_twin_by_name || has_its_shape && are_one_picture(&layer.sampled, &other.sampled)
    };
    (0..all.len()).any(|other| other != index && is_twin(&all[other]) && rank(other) < rank(index))
}

/// Whether an earlier image is nearly the same, or would cover it exactly.
pub(super) fn is_variant(index: usize, all: &[Candidate]) -> bool {
    let layer = &all[index];
    let mut same_size = all[..index].iter().filter(|earlier| earlier.sampled.size() == layer.sampled.size());
    same_size.any(|earlier| {
        is_mirrored(&earlier.sampled, &layer.sampled)
            || are_frames(earlier, layer)
            || are_choices(earlier, layer)
            || have_one_outline(&earlier.sampled, &layer.sampled)
    })
}

/// Games lay such a one beside the first, to hide a seam. The two sides of an archway do not span.
fn is_mirrored(a: &SampledImage, b: &SampledImage) -> bool {
    let agree = |a: &SampledImage, b: &SampledImage| {
        a.rough_share(|at, color| color.abs_diff_eq(b.color(at.with_x(b.size().x - at.x)), 0.01)) > 0.98
    };
    a.spans && !a.is_opaque && agree(a, b) && agree(b, a)
}

/// `layer4b` beside `layer4a` or `layer4` is another take on it, if they fill much the same space.
fn are_choices(a: &Candidate, b: &Candidate) -> bool {
    let lies_on = |a: &SampledImage, b: &SampledImage| a.rough_share(|at, _| b.color(at).w > FAINT_ALPHA) > 0.75;
    let are_named_so = a.name.tokens != b.name.tokens && a.name.without_last_letter() == b.name.without_last_letter();
    are_named_so && !a.sampled.is_opaque && lies_on(&a.sampled, &b.sampled) && lies_on(&b.sampled, &a.sampled)
}

fn aspect(sampled: &SampledImage) -> f64 {
    sampled.size().x / sampled.size().y
}

/// At whatever scale. Flat colour does not count for much, so the same size must match all but exactly.
fn are_one_picture(a: &SampledImage, b: &SampledImage) -> bool {
    if !a.mean_color.abs_diff_eq(b.mean_color, 0.03) {
        return false;
    }
    let agree = |a: &SampledImage, b: &SampledImage| {
        if a.size() == b.size() {
            a.rough_share(|at, color| color == b.color(at)) == 1.0 && a.share(|at, color| color == b.color(at)) == 1.0
        } else {
            a.rough_share(|at, color| same_color(color, b.color(at * b.size() / a.size()))) > 0.97
        }
    };
    agree(a, b) && agree(b, a)
}

/// Neighbouring layers may have nearly one shape, but not one texture too.
fn are_frames(a: &Candidate, b: &Candidate) -> bool {
    let agree =
        |a: &SampledImage, b: &SampledImage| a.rough_share(|at, color| color.abs_diff_eq(b.color(at), 0.01)) > 0.85;
    let is_textured = || a.sampled.rough_share(|_, color| same_color(color, a.sampled.paint[0].1)) < 0.95;
    a.name.words() == b.name.words() && agree(&a.sampled, &b.sampled) && agree(&b.sampled, &a.sampled) && is_textured()
}

/// Opaque images all have, and are told apart as backdrops.
fn have_one_outline(a: &SampledImage, b: &SampledImage) -> bool {
    let lies_on = |a: &SampledImage, b: &SampledImage| a.share(|at, _| b.color(at).w > FAINT_ALPHA) > 0.998;
    let is_solid = |a: &SampledImage| a.rough_share(|_, color| color.w > SOLID_ALPHA) > 0.8;
    !a.is_opaque && a.bounds() == b.bounds() && is_solid(a) && is_solid(b) && lies_on(a, b) && lies_on(b, a)
}
