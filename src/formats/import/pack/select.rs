//! Which of a folder's images are layers.

use std::path::PathBuf;

use rayon::prelude::*;

use super::{
    Candidate, LayerSet,
    names::Name,
    preview::Preview,
    samples::SampledImage,
    sets, strips, tallest, twins,
    words::{self, HORIZON},
};

/// The [`support`] from which images set the pack's size, and that from which they leave no doubt of it.
const SOME_SUPPORT: usize = 2;
const FULL_SUPPORT: usize = 4;

#[derive(Default)]
pub(super) struct Selection {
    pub layers: Vec<Candidate>,
    /// Whether the first layer is the opaque one behind all others.
    pub has_backdrop: bool,
    /// Those that may show the layers put together.
    pub pictures: Vec<SampledImage>,
    /// Each with the reason.
    pub left_out: Vec<(PathBuf, &'static str)>,
    /// Those in the folder that we wrote.
    pub own_pictures: Vec<PathBuf>,
    /// If the folder has several. The first is `layers`.
    pub sets: Vec<LayerSet>,
}

impl Selection {
    /// Of images that the user has named, and so wants if they can be layers at all.
    pub fn of_named(images: Vec<Candidate>) -> Self {
        let mut selection = Self::of_distinct(images);
        selection.keep_layers();
        selection
    }

    /// Of whatever lies in a folder.
    pub fn of_folder(images: Vec<Candidate>) -> Self {
        let mut selection = Self::of_distinct(images);
        let mut first = None;
        for (name, layers) in sets::split(&selection.layers) {
            let mut set = Self { layers, ..Self::default() };
            set.keep_scenery();
            selection.sets.push(LayerSet { name, paths: set.layers.iter().map(|layer| layer.path.clone()).collect() });
            first.get_or_insert(set);
        }
        if let Some(first) = first {
            selection.layers = first.layers;
            selection.has_backdrop = first.has_backdrop;
            selection.left_out.extend(first.left_out);
        } else {
            selection.keep_scenery();
        }
        selection
    }

    pub fn is_whole(&self) -> bool {
        self.has_backdrop && self.scenery_count() > 1
    }

    /// The layers that are surely no sprites: they run from side to side, or have the backdrop's size.
    pub fn scenery_count(&self) -> usize {
        let is_as_large =
            |layer: &Candidate| self.has_backdrop && layer.sampled.size() == self.layers[0].sampled.size();
        self.layers.iter().filter(|layer| layer.sampled.spans || is_as_large(layer)).count()
    }

    /// Without what is empty, twice there, or a picture of the others.
    fn of_distinct(images: Vec<Candidate>) -> Self {
        let mut selection = Self { layers: images, ..Self::default() };
        selection.leave_out("empty", |index, all| all[index].sampled.image.paint_bounds().size.x == 0);
        let mut pictures = selection.leave_out("a preview", |index, all| {
            let Candidate { name, sampled, .. } = &all[index];
            name.says(words::PREVIEWS) || sampled.is_opaque && name.says(words::COMPOSITES) && is_spare(index, all)
        });
        selection.leave_out("an advert", |index, all| all[index].name.says(words::ADVERTS));
        selection.leave_out("a copy", twins::is_copy);
        strips::cut(&mut selection.layers);
        pictures.extend(selection.leave_out("a preview", shows_the_others));
        selection.pictures = pictures.into_iter().map(|picture| picture.sampled).collect();
        selection
    }

    fn keep_scenery(&mut self) {
        self.leave_out("a sprite", is_named_as_sprite);
        self.leave_out("a sprite", is_sprite);
        let supported = self.layers.iter().map(|layer| (support(layer, &self.layers), layer));
        if let Some((support, model)) =
            supported.rev().max_by_key(|&(support, layer)| (support, layer.sampled.is_opaque))
            && support >= SOME_SUPPORT
        {
            let model = model.clone();
            self.leave_out("of another size", |index, all| !goes_with(&all[index], &model, support));
        }
        self.keep_layers();
    }

    fn keep_layers(&mut self) {
        self.leave_out("a sprite", is_sprite);
        self.leave_out("another frame or a variant", twins::is_variant);
        if let Some(backdrop) = choose_backdrop(&self.layers) {
            self.layers[..=backdrop].rotate_right(1);
            self.has_backdrop = true;
            for layer in &mut self.layers[1..] {
                layer.take_black_as_clear();
            }
            self.leave_out("another backdrop", |index, all| {
                index > 0 && all[index].sampled.is_opaque && !is_ground(&all[index], all)
            });
        }
    }

    /// Removes and returns the layers that are unwanted among them all, unless that is every one.
    fn leave_out(
        &mut self,
        reason: &'static str,
        is_unwanted: impl Fn(usize, &[Candidate]) -> bool + Sync,
    ) -> Vec<Candidate> {
        let verdicts: Vec<_> =
            (0..self.layers.len()).into_par_iter().map(|index| is_unwanted(index, &self.layers)).collect();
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

/// Whether the pack can do without this opaque image, since it has another or this is named as no backdrop.
fn is_spare(index: usize, all: &[Candidate]) -> bool {
    all.iter().filter(|layer| layer.sampled.is_opaque).count() > 1 || !all[index].name.is_in_sky()
}

/// A preview that is not named so. The only opaque image may be a backdrop that has one layer painted in.
fn shows_the_others(index: usize, all: &[Candidate]) -> bool {
    let picture = &all[index].sampled;
    if !picture.is_opaque || is_small(picture, all) {
        return false;
    }
    let is_the_only_one = all.iter().filter(|layer| layer.sampled.is_opaque).count() == 1;
    Preview::compare(picture, all)
        .is_some_and(|preview| preview.likeness.shows_several() || preview.likeness.shows_most() && !is_the_only_one)
}

/// A layer of the backdrop's size may well be called `props`, and a strip that runs from side to side `ground_tile`.
fn is_named_as_sprite(index: usize, all: &[Candidate]) -> bool {
    let Candidate { name, sampled, frames, .. } = &all[index];
    let says_so = |name: &Name| name.says(words::SPRITES) || name.says(words::SCREENS);
    let is_as_large =
        |other: &Candidate| other.sampled.size() == sampled.size() && other.sampled.spans && !says_so(&other.name);
    let is_strip = sampled.spans && name.depth().is_some() && sampled.size().x >= tallest(all) * 0.5;
    let is_named_so = says_so(name) && (!is_strip || name.says(words::SCREENS));
    is_named_so && *frames == 1 && !all.iter().any(is_as_large)
}

/// Not named as scenery, and either tiny, or small and not cut to tile sideways.
fn is_sprite(index: usize, all: &[Candidate]) -> bool {
    let Candidate { name, sampled, .. } = &all[index];
    let is_tiny = sampled.size().max_element() < tallest(all) * 0.2;
    (is_tiny || is_small(sampled, all)) && name.depth().is_none()
}

pub(super) fn is_small(sampled: &SampledImage, all: &[Candidate]) -> bool {
    let height = tallest(all);
    let tiles_sideways = sampled.is_opaque || sampled.bottom_coverage > 0.9 || sampled.top_coverage > 0.9;
    sampled.size().x < height * 0.8 && sampled.size().y < height * 0.5 && !tiles_sideways
}

/// How many sides `model` has in common with the see-through images that could lie over it.
fn support(model: &Candidate, all: &[Candidate]) -> usize {
    let could_lie_over = |layer: &&Candidate| {
        let are_scenery = model.sampled.is_opaque || model.sampled.spans && layer.sampled.spans;
        !layer.sampled.is_opaque && layer.path != model.path && are_scenery
    };
    all.iter().filter(could_lie_over).map(|layer| shared_sides(layer, model)).sum()
}

fn shared_sides(a: &Candidate, b: &Candidate) -> usize {
    let misfit = (a.sampled.size() / b.sampled.size() - 1.0).abs();
    misfit.to_array().into_iter().filter(|&misfit| misfit < 0.02).count()
}

/// Whether `layer` is of the pack whose size `model` sets, with this much `support`.
fn goes_with(layer: &Candidate, model: &Candidate, support: usize) -> bool {
    let Candidate { name, sampled, .. } = layer;
    let is_named = name.depth().is_some();
    let size = sampled.size() / model.sampled.size();
    let is_ground_tile = is_named && size.y < 0.5 && sampled.bottom_coverage > 0.9;
    if shared_sides(layer, model) > 0 || name.words() == model.name.words() || is_ground_tile {
        true
    } else if sampled.is_opaque {
        // A backdrop for a pack that lacks one.
        !model.sampled.is_opaque
    } else if support >= FULL_SUPPORT {
        let is_strip = sampled.size().x >= sampled.size().y * 2.0 && size.x >= 0.4;
        let is_in_sky = name.is_in_sky() && size.max_element() <= 1.0 && size.min_element() <= 0.5;
        let is_called_a_layer = sampled.spans && name.distance.is_some() && name.subject.is_none() && size.y <= 1.0;
        is_in_sky || is_called_a_layer || is_strip && (sampled.spans || is_named)
    } else if sampled.spans {
        size.x >= 0.4 && (size.y <= 1.0 || is_named)
    } else {
        is_named && size.y <= 1.0
    }
}

/// Of several, one that the layers fit and are numbered with. Then a painted one, the farthest by its name, the next in order.
fn choose_backdrop(all: &[Candidate]) -> Option<usize> {
    let is_far = |layer: &Candidate| layer.name.depth().is_some_and(|depth| depth < HORIZON);
    let has_their_size = |layer: &Candidate| {
        all.iter().filter(|other| !other.sampled.is_opaque && other.sampled.size() == layer.sampled.size()).count() > 1
    };
    let is_sure = |layer: &Candidate| {
        covers_all(layer, all) || layer.sampled.is_opaque && (is_far(layer) || has_their_size(layer))
    };
    let may_be_short_sky = |layer: &Candidate| {
        layer.sampled.is_opaque && layer.name.depth().is_none() && layer.sampled.size().y >= tallest(all) * 0.25
    };
    let has_sure_one = all.iter().any(is_sure);
    let is_backdrop = |&index: &usize| if has_sure_one { is_sure(&all[index]) } else { may_be_short_sky(&all[index]) };
    let rank = |&index: &usize| {
        let Candidate { name, sampled, .. } = &all[index];
        let depth = (name.depth().unwrap_or(0.5) * 100.0) as u32;
        let see_through = (0..all.len()).filter(|&other| !all[other].sampled.is_opaque);
        let gap = see_through.clone().map(|other| other.abs_diff(index)).min();
        let is_numbered = |name: &Name| !name.numbers().is_empty();
        let mut numbered = see_through.map(|other| &all[other].name).filter(|other| is_numbered(other));
        let is_in_series = is_numbered(name) && numbered.any(|other| other.before_number() == name.before_number());
        let is_poor = name.says(words::SPRITES) || sampled.is_flat() && !is_in_series;
        let is_called_near = name.distance.is_some_and(|distance| distance > HORIZON);
        (
            !has_their_size(&all[index]),
            support(&all[index], all) == 0,
            is_called_near,
            !is_in_series,
            sampled.is_light_on_black(),
            is_poor,
            depth,
            gap,
        )
    };
    (0..all.len()).filter(is_backdrop).min_by_key(rank)
}

/// For an opaque image in front of the backdrop, which is the first of `all`.
fn is_ground(layer: &Candidate, all: &[Candidate]) -> bool {
    let size = layer.sampled.size();
    let is_low = !covers_all(layer, all) && size != all[0].sampled.size();
    match layer.name.depth() {
        Some(depth) => is_low && depth >= HORIZON,
        None => is_low && (size.x >= size.y * 2.0 || size.x >= all[0].sampled.size().max_element()),
    }
}

pub(super) fn covers_all(layer: &Candidate, all: &[Candidate]) -> bool {
    layer.sampled.is_opaque && layer.sampled.size().y >= tallest(all) * 0.75
}
