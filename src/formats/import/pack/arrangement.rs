//! The layers of a pack, each with its place, and their way into a stack.

use glam::{DVec2, Vec4};

use super::{
    super::{
        Importer, listed,
        outline::{Art, ImportedNode},
        stack::{Stack, Travel},
    },
    Candidate,
    preview::Preview,
    samples::is_pixel_art,
};
use crate::{
    base::Blend,
    scene::{Action, Layer, Node, Repeat},
};

/// A strip does not say how fast it plays. This is what paint programs start with.
const FRAME_SECONDS: f64 = 0.1;

pub(super) struct Arrangement {
    pub size: DVec2,
    pub layers: Vec<PlacedLayer>,
    pub has_backdrop: bool,
    pub preview: Option<Preview>,
    pub travel: Travel,
}

pub(super) struct PlacedLayer {
    pub layer: Candidate,
    pub offset: DVec2,
    pub alignment: Alignment,
    pub repeats: bool,
    /// Whether there is a preview, and it does not show this.
    pub is_absent: bool,
}

/// How a layer's place was decided.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alignment {
    Uncropped,
    /// A backdrop that is too short is scaled evenly, or repeated if it is a pattern.
    Enlarged,
    Tiled,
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

    /// The share of its paint, at its place in the scene, for which `holds` does.
    pub fn rough_share(&self, holds: impl Fn(DVec2, Vec4) -> bool) -> f64 {
        self.layer.sampled.rough_share(|at, color| holds(at + self.offset, color))
    }

    /// Whether its place is known, and no guess.
    pub fn is_in_place(&self) -> bool {
        matches!(self.alignment, Alignment::Uncropped | Alignment::AsPreviewed)
    }

    pub fn floats(&self) -> bool {
        self.alignment == Alignment::Floating
    }
}

impl Arrangement {
    /// Lines on what was placed and what plays.
    pub fn notes(&self) -> Vec<String> {
        let describe = |how: &str, is_meant: &dyn Fn(&PlacedLayer) -> bool| {
            let meant = self.layers.iter().filter(|placed| is_meant(placed));
            let names: Vec<_> = meant.map(|placed| &placed.layer.name.stem).collect();
            if names.is_empty() { None } else { Some(format!("{} {how}", listed(&names))) }
        };
        let ways = [
            (Alignment::Enlarged, "enlarged to the full height"),
            (Alignment::Tiled, "repeated to the full height"),
            (Alignment::Bottom, "at the bottom"),
            (Alignment::Top, "at the top"),
            (Alignment::Floating, "in the sky"),
            (Alignment::AsPreviewed, "as in the preview"),
            (Alignment::Lifted, "raised to show"),
        ];
        let mut places: Vec<_> =
            ways.into_iter().filter_map(|(way, how)| describe(how, &|placed| placed.alignment == way)).collect();
        places.extend(describe("shrunk to the full height", &|placed| placed.layer.is_shrunk));
        let mut notes = Vec::new();
        if !places.is_empty() {
            notes.push(format!("placed: {}", places.join("; ")));
        }
        let playing = describe(&format!("at {FRAME_SECONDS} s a frame"), &|placed| placed.layer.frames > 1);
        notes.extend(playing.map(|playing| format!("strips of frames play: {playing}")));
        notes
    }

    pub fn into_stack(self, importer: &mut Importer<'_>) -> Stack {
        let images: Vec<_> = self.layers.iter().map(|placed| placed.layer.sampled.image.clone()).collect();
        let is_pixel_art = is_pixel_art(&images);
        let mut layers = Vec::new();
        for placed in &self.layers {
            let art = Art::Image(importer.relative_path(&placed.layer.path), None);
            layers.push(ImportedNode { art, ..self.node(placed, is_pixel_art).into() });
        }
        let speed_ranks = (0..layers.len()).collect();
        Stack { size: self.size.as_uvec2(), is_pixel_art, is_clear: false, layers, speed_ranks, travel: self.travel }
    }

    fn node(&self, placed: &PlacedLayer, is_pixel_art: bool) -> Node {
        let PlacedLayer { ref layer, mut offset, alignment, repeats, .. } = *placed;
        let mut node = Node::new().with_name(&layer.name.stem);
        if alignment == Alignment::Enlarged {
            // Pixel art by a whole number, so that its pixels stay alike. What is too much goes below the view.
            let fit = self.size.y / layer.sampled.size().y;
            let enlarged = layer.sampled.size() * if is_pixel_art { fit.ceil() } else { fit };
            node.set_size(enlarged);
            offset.y = (self.size.y - enlarged.y).round();
        }
        if layer.is_shrunk {
            node.set_size(layer.sampled.size());
        }
        if layer.is_light {
            node.set_blend(Blend::Screen);
        }
        if layer.frames > 1 {
            node.set_region(Some(layer.sampled.image.whole()));
            node.set_actions([Action::Frames(FRAME_SECONDS, (0..layer.frames).collect()).forever()]);
        }
        let repeats_on_y = repeats && self.travel != Travel::Sideways || alignment == Alignment::Tiled;
        node.set_layer(Layer {
            offset: offset.as_ivec2().as_dvec2(),
            repeat: Repeat::from_axes([repeats, repeats_on_y]),
            mirror: repeats_on_y && !layer.sampled.joins_vertically(),
            ..Layer::default()
        });
        node
    }
}
