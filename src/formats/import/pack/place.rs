//! The design size, and where layers that were cropped lie in it.

use glam::{DVec2, UVec2, Vec4};
use rayon::prelude::*;

use super::{
    super::{Importer, listed, stack::Stack},
    Candidate,
    look::{Look, is_pixel_art, same},
    select::{Selection, is_small, tallest},
};
use crate::{
    base::Diagnostic,
    formats::import::outline::{Art, ImportedNode},
    scene::{Layer, Node, Repeat},
};

/// The least of a cropped layer that should show over those before it.
const SHOWING: f64 = 0.15;

pub(super) struct Pile {
    pub size: DVec2,
    pub layers: Vec<Laid>,
    pub has_backdrop: bool,
    pub preview: Option<Look>,
}

pub(super) struct Laid {
    pub layer: Candidate,
    pub offset: DVec2,
    rest: Rest,
    repeats: bool,
}

/// How a layer's height was decided.
#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Uncropped,
    /// A backdrop that is too short. It is scaled evenly.
    Enlarged,
    Bottom,
    Top,
    Floating,
    AsPreviewed,
    Lifted,
}

impl Laid {
    pub fn color(&self, at: DVec2) -> Vec4 {
        let look = &self.layer.look;
        let at = at - self.offset;
        if self.repeats || (0.0..look.size().x).contains(&at.x) { look.color(at) } else { Vec4::ZERO }
    }

    /// The share of its opaque samples, at their places in the scene, for which `holds` does.
    pub fn share(&self, holds: impl Fn(DVec2, Vec4) -> bool) -> f64 {
        self.layer.look.share(|at, color| holds(at + self.offset, color))
    }
}

impl Pile {
    /// The preview's colour at a place in the scene.
    pub fn previewed(&self, at: DVec2) -> Option<Vec4> {
        self.preview.as_ref().map(|preview| preview.color(at * preview.size().y / self.size.y))
    }

    pub fn describe_crops(&self) -> Option<String> {
        let describe = |(rest, how)| {
            let names: Vec<_> =
                self.layers.iter().filter(|laid| laid.rest == rest).map(|laid| &laid.layer.name.stem).collect();
            (!names.is_empty()).then(|| format!("{} {how}", listed(&names)))
        };
        let parts = [
            (Rest::Enlarged, "enlarged to the full height"),
            (Rest::Bottom, "at the bottom"),
            (Rest::Top, "at the top"),
            (Rest::Floating, "in the sky"),
            (Rest::AsPreviewed, "as in the preview"),
            (Rest::Lifted, "raised to show"),
        ];
        let parts: Vec<_> = parts.into_iter().filter_map(describe).collect();
        (!parts.is_empty()).then(|| format!("cropped layers: {}", parts.join("; ")))
    }

    pub fn into_stack(self, importer: &mut Importer<'_>) -> Result<Stack, Diagnostic> {
        let size = self.size.as_uvec2();
        let images: Vec<_> = self.layers.iter().map(|laid| laid.layer.look.image.clone()).collect();
        let is_pixel_art = is_pixel_art(&images);
        let imported = |Laid { layer, mut offset, rest, repeats }| {
            let mut node = Node::new().with_name(&layer.name.stem);
            if rest == Rest::Enlarged {
                // Pixel art by a whole number, so that its pixels stay alike. What is too much goes below the view.
                let fit = self.size.y / layer.look.size().y;
                let enlarged = layer.look.size() * if is_pixel_art { fit.ceil() } else { fit };
                node.set_size(enlarged);
                offset.y = (self.size.y - enlarged.y).round();
            }
            let repeat = Repeat::on([repeats, false]);
            node.set_layer(Layer { offset: offset.as_ivec2().as_dvec2(), repeat, ..Layer::default() });
            Ok(ImportedNode { art: Art::Image(importer.relative_path(&layer.path)?, None), ..node.into() })
        };
        let layers = self.layers.into_iter().map(imported).collect::<Result<_, Diagnostic>>()?;
        Ok(Stack { size, is_pixel_art, is_clear: false, layers })
    }
}

pub(super) fn place(selection: &mut Selection) -> Pile {
    let (layers, has_backdrop) = (std::mem::take(&mut selection.layers), selection.has_backdrop);
    let small: Vec<_> = layers.iter().map(|layer| is_small(&layer.look, &layers)).collect();
    let mut stack = Pile {
        size: design_size(&layers, has_backdrop),
        layers: Vec::new(),
        has_backdrop,
        preview: selection.preview.take(),
    };
    for (layer, is_small) in layers.into_iter().zip(small) {
        let (look, room) = (&layer.look, stack.size - layer.look.size());
        let is_airborne = layer.name.thing().map_or(look.bottom < 0.1, |depth| depth < 0.25 && look.bottom < 0.9);
        // A lone sun is put aside, and not repeated into a row of suns.
        let at_height = |y| DVec2::new(if is_small { room.x * 0.7 } else { 0.0 }, y).round();
        let (rest, offset) = match () {
            () if room.y == 0.0 => (Rest::Uncropped, DVec2::ZERO),
            () if has_backdrop && stack.layers.is_empty() => (Rest::Enlarged, DVec2::ZERO),
            () if look.top > 0.5 && look.bottom < 0.5 => (Rest::Top, at_height(room.y)),
            () if is_airborne => match find_in_preview(&stack, look) {
                Some(offset) => (Rest::AsPreviewed, offset),
                None => (Rest::Floating, at_height(room.y * 0.75)),
            },
            () => (Rest::Bottom, at_height(0.0)),
        };
        stack.layers.push(Laid { layer, offset, rest, repeats: !is_small });
    }
    stack
}

/// As high as the tallest layer, unless the backdrop and most others agree on a height.
/// As wide as the first layer, if that gives a screen's shape.
fn design_size(layers: &[Candidate], has_backdrop: bool) -> DVec2 {
    let first = layers[0].look.size();
    let as_high = layers.iter().filter(|layer| layer.look.size().y == first.y).count();
    let height = if has_backdrop && as_high * 2 > layers.len() { first.y } else { tallest(layers) };
    let narrowest = if layers.iter().all(|layer| layer.look.size() == first) { 0.4 } else { 1.0 };
    let width = Some(first.x).filter(|width| (narrowest..=4.0).contains(&(width / height)));
    DVec2::new(width.unwrap_or((height * 16.0 / 9.0).round()), height)
}

/// The offset at which the preview shows `look`, if it does.
fn find_in_preview(stack: &Pile, look: &Look) -> Option<DVec2> {
    stack.preview.as_ref()?;
    let samples: Vec<_> = look.solid.iter().step_by(look.solid.len() / 64 + 1).collect();
    // Most places fail on their first few samples.
    let misses = |offset: DVec2| {
        let shows = |(at, color): &(DVec2, Vec4)| stack.previewed(*at + offset).is_some_and(|seen| same(seen, *color));
        let missed = samples.iter().enumerate().filter(|(_, sample)| !shows(sample));
        missed.zip(1..).try_fold(0, |_, ((index, _), count)| (count <= 2 + index / 3).then_some(count))
    };
    let (room, step) = ((stack.size - look.size()).max(DVec2::ZERO), (stack.size.y / 1200.0).ceil() as usize);
    let places = (0..room.y as u32 + 1).into_par_iter().step_by(step);
    let places = places.flat_map_iter(|y| (0..=room.x as u32).step_by(step).map(move |x| [x, y]));
    let best = places.filter_map(|place| Some((misses(UVec2::from(place).as_dvec2())?, place))).min();
    best.filter(|_| samples.len() > 16).map(|(_, place)| UVec2::from(place).as_dvec2())
}

/// Raises each cropped layer that those before it would hide, as far as its lower edge stays covered.
pub(super) fn lift_hidden(stack: &mut Pile) {
    let step = (stack.size.y / 100.0).ceil();
    for index in (0..stack.layers.len()).rev() {
        let (laid, before) = stack.layers[index..].split_first_mut().expect("the index is in range");
        let is_covered = |at: DVec2| before.iter().any(|other| other.color(at).w > 0.97);
        let is_row_covered = |y: f64| (0..256).all(|x| is_covered(DVec2::new(f64::from(x) / 256.0 * stack.size.x, y)));
        while matches!(laid.rest, Rest::Bottom | Rest::Lifted)
            && laid.share(|at, _| !is_covered(at)) < SHOWING
            && laid.offset.y + step + laid.layer.look.size().y <= stack.size.y
            && is_row_covered(laid.offset.y + step)
        {
            (laid.offset.y, laid.rest) = (laid.offset.y + step, Rest::Lifted);
        }
    }
}
