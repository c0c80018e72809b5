//! Which of a folder's images are layers.

use std::path::PathBuf;

use super::{
    Candidate,
    names::Name,
    samples::{SampledImage, same_color},
};

pub(super) struct Selection {
    pub layers: Vec<Candidate>,
    /// Whether the first layer is the opaque one behind all others.
    pub has_backdrop: bool,
    /// The pack as its artist put it together.
    pub preview: Option<SampledImage>,
    /// Each with the reason.
    pub left_out: Vec<(PathBuf, &'static str)>,
}

impl Selection {
    pub fn is_whole(&self) -> bool {
        self.has_backdrop && self.layers.iter().any(|layer| !layer.sampled.is_opaque)
    }

    /// Removes and returns the layers that are unwanted among them all, unless that is every one.
    fn leave_out(&mut self, reason: &'static str, is_unwanted: impl Fn(usize, &[Candidate]) -> bool) -> Vec<Candidate> {
        let verdicts: Vec<_> = (0..self.layers.len()).map(|index| is_unwanted(index, &self.layers)).collect();
        let keeps_one = verdicts.contains(&false);
        let mut removed = Vec::new();
        for (layer, is_unwanted) in std::mem::take(&mut self.layers).into_iter().zip(verdicts) {
            if is_unwanted && keeps_one {
                self.left_out.push((layer.path.clone(), reason));
                removed.push(layer);
            } else {
                self.layers.push(layer);
            }
        }
        let mut names: Vec<_> = self.layers.iter_mut().map(|layer| &mut layer.name).collect();
        Name::drop_shared(&mut names);
        removed
    }
}

pub(super) fn select(layers: Vec<Candidate>) -> Selection {
    let mut selection = Selection { layers, has_backdrop: false, preview: None, left_out: Vec::new() };
    selection.leave_out("empty", |index, all| all[index].sampled.image.paint_bounds().size.x == 0);
    let mut previews =
        selection.leave_out("a preview", |index, all| all[index].name.says_preview(all[index].sampled.is_opaque));
    previews.extend(selection.leave_out("a preview", shows_the_others));
    let fitting = previews.into_iter().map(|preview| (likeness(&preview.sampled, &selection.layers), preview.sampled));
    selection.preview =
        fitting.filter(|(likeness, _)| *likeness > 0.5).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1);

    selection.leave_out("a sprite", is_sprite);
    selection.leave_out("another frame or a copy", |index, all| {
        all[..index].iter().any(|earlier| are_alike(earlier, &all[index]))
    });
    if let Some(backdrop) = choose_backdrop(&selection.layers) {
        selection.layers[..=backdrop].rotate_right(1);
        selection.has_backdrop = true;
        selection.leave_out("it would hide all behind it", |index, all| index > 0 && covers_all(&all[index], all));
    }
    selection
}

/// A preview that is not named so: an opaque image that shows the other layers, as the true backdrop does not.
fn shows_the_others(index: usize, all: &[Candidate]) -> bool {
    let likeness = |candidate: &Candidate| likeness(&candidate.sampled, all);
    let own = likeness(&all[index]);
    own > 0.6 && all.iter().any(|other| other.sampled.is_opaque && likeness(other) < own - 0.2)
}

/// The most that an opaque `picture` shows of any layer, whether that spans its width or is at its own scale.
fn likeness(picture: &SampledImage, layers: &[Candidate]) -> f64 {
    if !picture.is_opaque {
        return 0.0;
    }
    let shown =
        |layer: &SampledImage, scale: f64| layer.share(|at, color| same_color(color, picture.color(at * scale)));
    let layers = layers.iter().map(|layer| &layer.sampled).filter(|layer| !layer.is_opaque);
    layers.map(|layer| shown(layer, 1.0).max(shown(layer, picture.size().x / layer.size().x))).fold(0.0, f64::max)
}

/// Small, not cut to tile sideways, and not named as scenery.
fn is_sprite(index: usize, all: &[Candidate]) -> bool {
    is_small(&all[index].sampled, all) && all[index].name.depth().is_none()
}

pub(super) fn is_small(sampled: &SampledImage, all: &[Candidate]) -> bool {
    let height = tallest(all);
    let tiles_sideways = sampled.is_opaque || sampled.bottom_coverage > 0.9 || sampled.top_coverage > 0.9;
    sampled.size().x < height * 0.8 && sampled.size().y < height * 0.5 && !tiles_sideways
}

/// Neighbouring layers may have one shape, but not one colour too.
fn are_alike(a: &Candidate, b: &Candidate) -> bool {
    let agree = |a: &SampledImage, b: &SampledImage| a.share(|at, color| color.abs_diff_eq(b.color(at), 0.01)) > 0.85;
    let is_textured = a.sampled.share(|_, color| same_color(color, a.sampled.solid[0].1)) < 0.95;
    a.sampled.size() == b.sampled.size()
        && a.name.words() == b.name.words()
        && agree(&a.sampled, &b.sampled)
        && agree(&b.sampled, &a.sampled)
        && (is_textured || a.name.stem == b.name.stem)
}

fn choose_backdrop(all: &[Candidate]) -> Option<usize> {
    let is_backdrop = |layer: &Candidate| {
        let is_swatch = layer.sampled.is_opaque && layer.name.depth().is_some_and(|depth| depth <= 0.1);
        is_swatch || covers_all(layer, all)
    };
    let backdrops = all.iter().enumerate().filter(|(_, layer)| is_backdrop(layer));
    let depth = |layer: &Candidate| layer.name.depth().unwrap_or(0.5);
    backdrops.min_by(|a, b| depth(a.1).total_cmp(&depth(b.1))).map(|(index, _)| index)
}

fn covers_all(layer: &Candidate, all: &[Candidate]) -> bool {
    layer.sampled.is_opaque && layer.sampled.size().y >= tallest(all) * 0.75
}

pub(super) fn tallest(all: &[Candidate]) -> f64 {
    all.iter().map(|layer| layer.sampled.size().y).fold(0.0, f64::max)
}
