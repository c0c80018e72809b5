//! The design size, and where layers that were cropped lie in it.

use glam::{DVec2, UVec2, Vec4};
use rayon::prelude::*;

use super::{
    super::{Importer, listed, stack::Stack},
    Candidate,
    samples::{SOLID_ALPHA, SampledImage, is_pixel_art, same_color},
    select::{Selection, is_small, tallest},
};
use crate::{
    base::Diagnostic,
    formats::import::outline::{Art, ImportedNode},
    scene::{Layer, Node, Repeat},
};

/// The least of a cropped layer that should show past those in front of it.
const MIN_VISIBLE_SHARE: f64 = 0.15;

/// The layers of a pack, each with its place in the design size.
pub(super) struct Arrangement {
    pub size: DVec2,
    pub layers: Vec<PlacedLayer>,
    pub has_backdrop: bool,
    pub preview: Option<SampledImage>,
}

pub(super) struct PlacedLayer {
    pub layer: Candidate,
    pub offset: DVec2,
    alignment: Alignment,
    repeats: bool,
}

/// How a layer's vertical place was decided.
#[derive(Clone, Copy, PartialEq)]
enum Alignment {
    Uncropped,
    /// A backdrop that is too short. It is scaled evenly.
    Enlarged,
    Bottom,
    Top,
    Floating,
    AsPreviewed,
    Lifted,
}

impl PlacedLayer {
    pub fn color(&self, at: DVec2) -> Vec4 {
        let sampled = &self.layer.sampled;
        let at = at - self.offset;
        if self.repeats || (0.0..sampled.size().x).contains(&at.x) { sampled.color(at) } else { Vec4::ZERO }
    }

    /// The share of its opaque samples, at their places in the scene, for which `holds` does.
    pub fn share(&self, holds: impl Fn(DVec2, Vec4) -> bool) -> f64 {
        self.layer.sampled.share(|at, color| holds(at + self.offset, color))
    }
}

impl Arrangement {
    /// The preview's colour at a place in the scene.
    pub fn previewed(&self, at: DVec2) -> Option<Vec4> {
        self.preview.as_ref().map(|preview| preview.color(at * preview.size().y / self.size.y))
    }

    pub fn describe_crops(&self) -> Option<String> {
        let describe = |(alignment, how)| {
            let names: Vec<_> = self
                .layers
                .iter()
                .filter(|placed| placed.alignment == alignment)
                .map(|placed| &placed.layer.name.stem)
                .collect();
            if names.is_empty() { None } else { Some(format!("{} {how}", listed(&names))) }
        };
        let parts = [
            (Alignment::Enlarged, "enlarged to the full height"),
            (Alignment::Bottom, "at the bottom"),
            (Alignment::Top, "at the top"),
            (Alignment::Floating, "in the sky"),
            (Alignment::AsPreviewed, "as in the preview"),
            (Alignment::Lifted, "raised to show"),
        ];
        let parts: Vec<_> = parts.into_iter().filter_map(describe).collect();
        if parts.is_empty() { None } else { Some(format!("cropped layers: {}", parts.join("; "))) }
    }

    pub fn into_stack(self, importer: &mut Importer<'_>) -> Result<Stack, Diagnostic> {
        let size = self.size.as_uvec2();
        let images: Vec<_> = self.layers.iter().map(|placed| placed.layer.sampled.image.clone()).collect();
        let is_pixel_art = is_pixel_art(&images);
        let imported = |PlacedLayer { layer, mut offset, alignment, repeats }| {
            let mut node = Node::new().with_name(&layer.name.stem);
            if alignment == Alignment::Enlarged {
                // Pixel art by a whole number, so that its pixels stay alike. What is too much goes below the view.
                let fit = self.size.y / layer.sampled.size().y;
                let enlarged = layer.sampled.size() * if is_pixel_art { fit.ceil() } else { fit };
                node.set_size(enlarged);
                offset.y = (self.size.y - enlarged.y).round();
            }
            let repeat = Repeat::from_axes([repeats, false]);
            node.set_layer(Layer { offset: offset.as_ivec2().as_dvec2(), repeat, ..Layer::default() });
            Ok(ImportedNode { art: Art::Image(importer.relative_path(&layer.path)?, None), ..node.into() })
        };
        let layers = self.layers.into_iter().map(imported).collect::<Result<_, Diagnostic>>()?;
        Ok(Stack { size, is_pixel_art, is_clear: false, layers })
    }
}

pub(super) fn place(selection: &mut Selection) -> Arrangement {
    let layers = std::mem::take(&mut selection.layers);
    let has_backdrop = selection.has_backdrop;
    let small: Vec<_> = layers.iter().map(|layer| is_small(&layer.sampled, &layers)).collect();
    let mut arrangement = Arrangement {
        size: design_size(&layers, has_backdrop),
        layers: Vec::new(),
        has_backdrop,
        preview: selection.preview.take(),
    };
    for (layer, is_small) in layers.into_iter().zip(small) {
        let sampled = &layer.sampled;
        let room = arrangement.size - sampled.size();
        let is_airborne = layer
            .name
            .subject_depth()
            .map_or(sampled.bottom_coverage < 0.1, |depth| depth < 0.25 && sampled.bottom_coverage < 0.9);
        // A lone sun is put aside, and not repeated into a row of suns.
        let at_height = |y| DVec2::new(if is_small { room.x * 0.7 } else { 0.0 }, y).round();
        let (alignment, offset) = if room.y == 0.0 {
            (Alignment::Uncropped, DVec2::ZERO)
        } else if has_backdrop && arrangement.layers.is_empty() {
            (Alignment::Enlarged, DVec2::ZERO)
        } else if sampled.top_coverage > 0.5 && sampled.bottom_coverage < 0.5 {
            (Alignment::Top, at_height(room.y))
        } else if !is_airborne {
            (Alignment::Bottom, at_height(0.0))
        } else if let Some(offset) = find_in_preview(&arrangement, sampled) {
            (Alignment::AsPreviewed, offset)
        } else {
            (Alignment::Floating, at_height(room.y * 0.75))
        };
        arrangement.layers.push(PlacedLayer { layer, offset, alignment, repeats: !is_small });
    }
    arrangement
}

/// As high as the tallest layer, unless the backdrop and most others agree on a height.
/// As wide as the first layer, if that gives a screen's shape.
fn design_size(layers: &[Candidate], has_backdrop: bool) -> DVec2 {
    let first = layers[0].sampled.size();
    let as_high = layers.iter().filter(|layer| layer.sampled.size().y == first.y).count();
    let height = if has_backdrop && as_high * 2 > layers.len() { first.y } else { tallest(layers) };
    let narrowest = if layers.iter().all(|layer| layer.sampled.size() == first) { 0.4 } else { 1.0 };
    let has_screen_shape = (narrowest..=4.0).contains(&(first.x / height));
    let width = if has_screen_shape { first.x } else { (height * 16.0 / 9.0).round() };
    DVec2::new(width, height)
}

/// The offset at which the preview shows `sampled`, if it does.
fn find_in_preview(arrangement: &Arrangement, sampled: &SampledImage) -> Option<DVec2> {
    let points: Vec<_> = sampled.solid.iter().step_by(sampled.solid.len() / 64 + 1).collect();
    if arrangement.preview.is_none() || points.len() <= 16 {
        return None;
    }
    // How many points the preview does not show. `None` as soon as they are too many, as at most places they soon are.
    let count_misses = |offset: DVec2| {
        let mut misses = 0;
        for (index, (at, color)) in points.iter().enumerate() {
            if !arrangement.previewed(*at + offset).is_some_and(|seen| same_color(seen, *color)) {
                misses += 1;
                if misses > 2 + index / 3 {
                    return None;
                }
            }
        }
        Some(misses)
    };
    let room = (arrangement.size - sampled.size()).max(DVec2::ZERO);
    let step = (arrangement.size.y / 1200.0).ceil() as usize;
    let rows = (0..room.y as u32 + 1).into_par_iter().step_by(step);
    let places = rows.flat_map_iter(|y| (0..=room.x as u32).step_by(step).map(move |x| [x, y]));
    let (_, best) = places.filter_map(|place| Some((count_misses(UVec2::from(place).as_dvec2())?, place))).min()?;
    Some(UVec2::from(best).as_dvec2())
}

/// Raises each cropped layer that those in front of it would hide, as far as its lower edge stays covered.
pub(super) fn lift_hidden(arrangement: &mut Arrangement) {
    let step = (arrangement.size.y / 100.0).ceil();
    for index in (0..arrangement.layers.len()).rev() {
        let (placed, in_front) = arrangement.layers[index..].split_first_mut().expect("the index is in range");
        let is_covered = |at: DVec2| in_front.iter().any(|other| other.color(at).w > SOLID_ALPHA);
        let is_row_covered =
            |y: f64| (0..256).all(|x| is_covered(DVec2::new(f64::from(x) / 256.0 * arrangement.size.x, y)));
        while matches!(placed.alignment, Alignment::Bottom | Alignment::Lifted)
            && placed.share(|at, _| !is_covered(at)) < MIN_VISIBLE_SHARE
            && placed.offset.y + step + placed.layer.sampled.size().y <= arrangement.size.y
            && is_row_covered(placed.offset.y + step)
        {
            placed.offset.y += step;
            placed.alignment = Alignment::Lifted;
        }
    }
}
