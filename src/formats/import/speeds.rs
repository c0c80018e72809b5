//! Which layers of a paint file are the faster ones.
//!
//! An artist stacks layers to paint them, and not by depth: clouds may lie on top, and windows have a layer of their own.

use rayon::prelude::*;

use super::{
    outline::ImportedNode,
    pack::{FAINT_ALPHA, Name, SampledImage},
};
use crate::{art::Image, base::Blend};

/// A layer adorns another if this share of its paint lies on that.
const WHOLLY: f64 = 0.97;
/// A thing of the sky that has more of its paint over a layer was put in front of that on purpose.
const MOST_OVERLAP: f64 = 0.25;

struct Layer {
    name: Name,
    sampled: SampledImage,
    /// Whether it is light or shade on what lies behind it.
    blends: bool,
}

/// For each of `nodes`, its place among the speeds. `images` has the image of each one that shows one.
pub(super) fn ranks(nodes: &[ImportedNode], images: Vec<Option<Image>>) -> Vec<usize> {
    let describe = |(imported, image): (&ImportedNode, Option<Image>)| {
        let sampled = Some(SampledImage::new(image?)).filter(|sampled| !sampled.paint.is_empty())?;
        Some(Layer { name: Name::new(imported.node.name()), sampled, blends: imported.node.blend() != Blend::Normal })
    };
    let layers: Vec<_> = nodes.par_iter().zip(images).map(describe).collect();

    // For each layer, the one that it moves with. Those that move by themselves are listed from the slowest.
    let mut hosts = Vec::new();
    let mut by_speed: Vec<usize> = Vec::new();
    let mut below = None;
    for (index, layer) in layers.iter().enumerate() {
        let Some(layer) = layer else {
            hosts.push(index);
            by_speed.push(index);
            continue;
        };
        if let Some((host_index, host)) = below
            && layer.adorns(host)
        {
            hosts.push(host_index);
            continue;
        }
        let is_nearer = |other: &&usize| layers[**other].as_ref().is_none_or(|other| layer.is_farther_than(other));
        let passed = if layer.is_in_sky() { by_speed.iter().rev().take_while(is_nearer).count() } else { 0 };
        by_speed.insert(by_speed.len() - passed, index);
        hosts.push(index);
        below = Some((index, layer));
    }

    let mut ranks = vec![0; layers.len()];
    for (rank, index) in by_speed.into_iter().enumerate() {
        ranks[index] = rank;
    }
    hosts.into_iter().map(|host| ranks[host]).collect()
}

impl Layer {
    /// Near hills lie wholly on far ones too. But they are scenery, by their name or by their shape.
    fn adorns(&self, host: &Self) -> bool {
        let shares_word = self.name.words().iter().any(|word| host.name.words().contains(word));
        let is_named_scenery = self.name.distance.is_some() || self.name.subject.is_some() && !shares_word;
        let stands = self.sampled.bottom_coverage > 0.0;
        let is_shaped_as_scenery = self.sampled.spans || stands && host.sampled.spans;
        let is_detail = self.blends || !is_named_scenery && !is_shaped_as_scenery;
        is_detail && !host.sampled.is_opaque && self.share_over(host) > WHOLLY
    }

    /// By its name, or else because it floats in the upper half.
    fn is_in_sky(&self) -> bool {
        let bounds = self.sampled.bounds();
        let floats = bounds.min.y > self.sampled.size().y / 2.0 && self.sampled.top_coverage < 0.1 && !self.blends;
        match (self.name.subject, self.name.distance) {
            (_, Some(distance)) if distance > 0.9 => false,
            (Some(_), _) => self.name.is_in_sky(),
            (None, _) => floats,
        }
    }

    /// For a thing of the sky.
    fn is_farther_than(&self, other: &Self) -> bool {
        let never_meet = self.sampled.bounds().min.y >= other.sampled.bounds().max.y;
        let is_clear_of_it = never_meet || self.name.is_in_sky() && self.share_over(other) < MOST_OVERLAP;
        is_clear_of_it && !other.is_in_sky()
    }

    fn share_over(&self, other: &Self) -> f64 {
        self.sampled.rough_share(|at, _| other.sampled.color(at).w > FAINT_ALPHA)
    }
}
