//! The design size, where each layer lies in it, and which way the camera goes.

use glam::DVec2;

use super::{
    super::stack::Travel,
    Candidate,
    arrangement::{Alignment, Arrangement, PlacedLayer},
    most_common,
    outline::Outline,
    preview::{Preview, Sighting},
    samples::{SOLID_ALPHA, SampledImage, scatter},
    select::is_small,
    tallest,
};

/// The least of a cropped layer that should show past those in front of it.
const MIN_VISIBLE_SHARE: f64 = 0.15;
/// Of a layer's height to the design's.
const OVERSIZED: f64 = 1.9;
/// Stars cover less of their image than this.
const SPARSE: f64 = 0.1;

pub(super) fn place(mut layers: Vec<Candidate>, has_backdrop: bool, preview: Option<Preview>) -> Arrangement {
    let size = design_size(&layers, has_backdrop, preview.as_ref());
    for layer in &mut layers {
        shrink_if_oversized(layer, size.y);
    }
    let travel = travel(&layers, size);
    let lone: Vec<_> = layers.iter().map(|layer| is_lone(layer, &layers, size)).collect();
    let mut arrangement = Arrangement { size, layers: Vec::new(), has_backdrop, preview, travel };
    for (index, (layer, is_lone)) in layers.into_iter().zip(lone).enumerate() {
        let room = size - layer.sampled.size();
        let (alignment, offset) = usual_place(&arrangement, &layer, is_lone);
        let mut placed = PlacedLayer { layer, offset, alignment, repeats: !is_lone, is_absent: false };
        if let Some(preview) = arrangement.preview.as_ref().filter(|_| index > 0 || !has_backdrop) {
            follow_preview(&mut placed, preview, room.y.max(0.0));
        }
        arrangement.layers.push(placed);
    }
    arrangement
}

/// One thing, and no tile: it is small, or narrow in a pack whose scenery is painted at the design size.
fn is_lone(layer: &Candidate, all: &[Candidate], size: DVec2) -> bool {
    let sampled = &layer.sampled;
    let has_full_layers = all.iter().filter(|other| other.sampled.size() == size).count() > 2;
    // A round thing that fills its image touches both sides too.
    let is_round =
        sampled.bottom_coverage.max(sampled.top_coverage) < 0.5 && sampled.size().x <= sampled.size().y * 1.2;
    let is_narrow = sampled.size().x < size.x * 0.5 && (!sampled.spans || is_round);
    is_small(sampled, all) || has_full_layers && is_narrow
}

/// One that is far higher than the others was painted at another scale.
fn shrink_if_oversized(layer: &mut Candidate, height: f64) {
    let size = layer.sampled.size();
    if size.y >= height * OVERSIZED && layer.frames == 1 {
        let image = &layer.sampled.image;
        let shrunk = (size * height / size.y).round().max(DVec2::ONE).as_uvec2();
        layer.sampled = SampledImage::new(image.cut(image.whole(), shrunk));
        layer.outline = Outline::of(&layer.sampled);
        layer.is_shrunk = true;
    }
}

/// Where a layer lies by its own looks.
fn usual_place(arrangement: &Arrangement, layer: &Candidate, is_lone: bool) -> (Alignment, DVec2) {
    let sampled = &layer.sampled;
    let room = arrangement.size - sampled.size();
    let is_airborne = match layer.name.subject {
        Some(_) => layer.name.is_in_sky() && sampled.bottom_coverage < 0.9,
        None => sampled.bottom_coverage < 0.1 && !sampled.spans,
    };
    // Lone things are not repeated into a row. Each goes where those before it leave room.
    let lone_before = arrangement.layers.iter().filter(|placed| !placed.repeats).count() as f64;
    let x = if is_lone { room.x * (0.7 + lone_before * 0.618).fract() } else { 0.0 };
    let (alignment, y) = if room.y == 0.0 {
        (Alignment::Uncropped, 0.0)
    } else if arrangement.has_backdrop && arrangement.layers.is_empty() {
        (Alignment::Enlarged, 0.0)
    } else if sampled.top_coverage > 0.5 && sampled.bottom_coverage < 0.5 {
        (Alignment::Top, room.y)
    } else if is_airborne && room.y > 0.0 {
        (Alignment::Floating, room.y * (0.75 - (lone_before * 0.3) % 0.4))
    } else {
        (Alignment::Bottom, 0.0)
    };
    (alignment, DVec2::new(x, y).round())
}

fn follow_preview(placed: &mut PlacedLayer, preview: &Preview, room: f64) {
    match preview.locate(&placed.layer, placed.offset, room) {
        Sighting::At(offset) if offset != placed.offset || placed.alignment != Alignment::Uncropped => {
            placed.offset = offset;
            placed.alignment = Alignment::AsPreviewed;
        }
        Sighting::Absent => placed.is_absent = true,
        Sighting::At(_) | Sighting::Unknown => {}
    }
}

/// As high as the tallest layer, unless the backdrop and most others agree on a height.
/// As wide as the preview, the backdrop or most layers: the first of these that gives a screen's shape.
fn design_size(layers: &[Candidate], has_backdrop: bool, preview: Option<&Preview>) -> DVec2 {
    let first = layers[0].sampled.size();
    let as_high = layers.iter().filter(|layer| layer.sampled.size().y == first.y).count();
    let height = if has_backdrop && as_high * 2 > layers.len() { first.y } else { tallest(layers) };
    let previewed = preview.map(Preview::size).filter(|size| size.y == height && size.x >= height).map(|size| size.x);
    let full_height = layers.iter().map(|layer| &layer.sampled).filter(|sampled| sampled.size().y == height);
    let widths: Vec<_> = full_height.map(|sampled| sampled.image.size().x).collect();
    let usual = most_common(widths.iter().copied());
    // Layers of several widths are tiles, and a width that only one of them has says nothing of the view.
    let as_wide = widths.iter().filter(|&&width| Some(width) == usual).count();
    let usual = usual.filter(|_| as_wide > 1 || widths.len() == 1).map(f64::from);
    let is_within = |layer: &Candidate| usual.is_some_and(|usual| layer.sampled.size().x <= usual * 1.5);
    let is_upright = as_wide == widths.len() && (as_wide > 1 || layers.iter().all(is_within));
    let shapes = if is_upright { 0.4..=4.0 } else { 1.0..=4.0 };
    let of_backdrop = Some(first.x).filter(|_| first.y == height);
    let mut widths = [previewed, of_backdrop, usual, Some(first.x)].into_iter().flatten();
    let width = widths.find(|width| shapes.contains(&(width / height)));
    DVec2::new(width.unwrap_or((height * 16.0 / 9.0).round()), height)
}

/// A horizon keeps the camera level. Without one, an upright pack is flown over, and stars lie all around.
fn travel(layers: &[Candidate], size: DVec2) -> Travel {
    let see_through: Vec<_> = layers.iter().map(|layer| &layer.sampled).filter(|sampled| !sampled.is_opaque).collect();
    let has_horizon = layers.iter().any(|Candidate { sampled, name, .. }| {
        let is_strip = sampled.spans && sampled.size().y < size.y && !name.is_in_sky() && !sampled.is_opaque;
        let has_floor_or_roof = sampled.bottom_coverage.max(sampled.top_coverage) > 0.75 || !sampled.joins_vertically();
        is_strip || !sampled.is_opaque && has_floor_or_roof
    });
    let is_dark_all_over = |layer: &Candidate| layer.sampled.mean_color.truncate().max_element() < 0.35;
    let is_space = layers.iter().all(|layer| {
        let is_earthly = layer.name.subject.is_some_and(|depth| depth > 0.1);
        !is_earthly && (!layer.sampled.is_opaque || layer.sampled.joins_vertically() && is_dark_all_over(layer))
    });
    let has_stars = see_through.iter().any(|sampled| {
        let is_spread = sampled.bounds().size().cmpgt(sampled.size() * 0.7).all();
        sampled.coverage < SPARSE && is_spread
    });
    if has_horizon || see_through.is_empty() {
        Travel::Sideways
    } else if size.y > size.x {
        Travel::Upward
    } else if is_space && has_stars {
        Travel::Anywhere
    } else {
        Travel::Sideways
    }
}

/// A short backdrop hangs from the top if the others cover all below it. Otherwise it has to fill the view.
pub(super) fn fit_backdrop(arrangement: &mut Arrangement) {
    let Some((backdrop, others)) = arrangement.layers.split_first_mut() else { return };
    if backdrop.alignment != Alignment::Enlarged {
        return;
    }
    let sampled = &backdrop.layer.sampled;
    let below = arrangement.size.with_y(arrangement.size.y - sampled.size().y);
    if scatter().all(|at| is_covered(others, at * below)) {
        backdrop.alignment = Alignment::Top;
        backdrop.offset.y = below.y;
    } else if sampled.joins_vertically() && (sampled.is_flat() || sampled.size().x < arrangement.size.x) {
        backdrop.alignment = Alignment::Tiled;
    }
}

/// Raises each cropped layer that those in front of it would hide. One that stands keeps its lower edge covered.
pub(super) fn lift_hidden(arrangement: &mut Arrangement) {
    let size = arrangement.size;
    let step = (size.y / 100.0).ceil();
    for index in (0..arrangement.layers.len()).rev() {
        let (placed, in_front) = arrangement.layers[index..].split_first_mut().expect("the index is in range");
        let is_row_covered =
            |y: f64| (0..256).all(|x| is_covered(in_front, DVec2::new(f64::from(x) / 256.0 * size.x, y)));
        while placed.floats()
            && placed.rough_share(|at, _| is_covered(in_front, at)) > 0.5
            && placed.offset.y + step + placed.layer.sampled.size().y <= size.y
        {
            placed.offset.y += step;
        }
        while matches!(placed.alignment, Alignment::Bottom | Alignment::Lifted)
            && placed.rough_share(|at, _| !is_covered(in_front, at)) < MIN_VISIBLE_SHARE
            && placed.offset.y + step + placed.layer.sampled.size().y <= size.y
            && is_row_covered(placed.offset.y + step)
        {
            placed.offset.y += step;
            placed.alignment = Alignment::Lifted;
        }
    }
}

/// Brings forward each layer that would not show even as the others scroll past it.
pub(super) fn reveal_hidden(arrangement: &mut Arrangement) {
    let width = arrangement.size.x;
    let layers = &mut arrangement.layers;
    for start in (usize::from(arrangement.has_backdrop)..layers.len()).rev() {
        for index in start..layers.len() - 1 {
            let shows_at = |shift: f64| {
                let shows = |at, _| !is_covered(&layers[index + 1..], at + DVec2::X * shift * width);
                layers[index].rough_share(shows) > 0.0
            };
            if layers[index].layer.sampled.paint.is_empty() || [0.0, 0.23, 0.51, 0.77].into_iter().any(shows_at) {
                break;
            }
            layers.swap(index, index + 1);
        }
    }
}

fn is_covered(layers: &[PlacedLayer], at: DVec2) -> bool {
    layers.iter().any(|placed| placed.color(at).w > SOLID_ALPHA)
}
