//! Art that says nothing of speeds, as a scene: each layer is faster than the one behind it.

use glam::{DVec2, UVec2};

use super::{Importer, Outline, listed};
use crate::{
    base::{Color, Rect},
    formats::import::outline::ImportedNode,
    scene::{Filter, Layer, Node, Repeat, Settings},
};

pub(super) struct Stack {
    pub size: UVec2,
    pub is_pixel_art: bool,
    /// Whether the background is left see-through, as on a paint program's canvas.
    pub is_clear: bool,
    /// From the back to the front. Those that have no [`Layer`] yet will repeat on X.
    pub layers: Vec<ImportedNode>,
    /// For each layer, its place among the speeds, from 0 for the slowest. Layers that move together share one.
    pub speed_ranks: Vec<usize>,
    pub travel: Travel,
}

/// The ways that the camera may go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Travel {
    Sideways,
    Upward,
    Anywhere,
}

impl Importer<'_> {
    /// For layers that come with no ratios. It gives them some, and notes what was guessed.
    pub(super) fn guess_ratios(&mut self, stack: &mut Stack, reversed: bool) {
        let Stack { size, is_pixel_art, ref mut layers, ref speed_ranks, travel, .. } = *stack;
        let count = speed_ranks.iter().max().map_or(1, |fastest| fastest + 1);
        for (ImportedNode { node, .. }, &rank) in layers.iter_mut().zip(speed_ranks) {
            let rank = if reversed { count - 1 - rank } else { rank };
            let layer = node.layer().unwrap_or(Layer { repeat: Repeat::X, ..Layer::default() });
            node.set_layer(Layer { ratio: DVec2::splat(ratio(rank, count)), ..layer });
        }
        if reversed {
            layers.reverse();
        }
        let speeds = if speed_ranks.is_sorted_by(|behind, rank| behind < rank) {
            "each layer scrolls faster than the one behind it"
        } else {
            "nearer things scroll faster, and details move with what they adorn"
        };
        let ways = match travel {
            Travel::Sideways => "",
            Travel::Upward => ", up and down",
            Travel::Anywhere => ", on both axes",
        };
        let names: Vec<_> = layers.iter().map(|layer| layer.node.name()).collect();
        let kind = if is_pixel_art { " of pixel art" } else { "" };
        let notes = [
            format!("layers from the back to the front: {}", listed(&names)),
            format!("{}×{}{kind}; {speeds}{ways}", size.x, size.y),
        ];
        self.notes.splice(..0, notes);
    }
}

impl Stack {
    /// One parallax node with these layers, as they are.
    pub fn into_outline(self) -> Outline {
        let Self { size, is_pixel_art, is_clear, layers, travel, .. } = self;
        let endless = Rect::EVERYTHING.span(0);
        let camera_bounds = match travel {
            Travel::Sideways => Rect::from_spans(0, endless, [0.0; 2]),
            Travel::Upward => Rect::from_spans(1, endless, [0.0; 2]),
            Travel::Anywhere => Rect::EVERYTHING,
        };
        let settings = Settings {
            design_size: size.as_dvec2(),
            filter: is_pixel_art.then_some(Filter::Nearest),
            background: if is_clear { Color::CLEAR } else { Color::BLACK },
            camera_bounds,
            ..Settings::default()
        };
        let remark = Some("From the back to the front. A ratio of 0 stands still, and 1 keeps pace with the camera.");
        let world = ImportedNode { children: layers, remark, ..Node::new_parallax().with_name("world").into() };
        Outline { settings, children: vec![world] }
    }
}

/// Each layer is faster than the one behind by the same factor, which the eye takes for even steps of depth.
fn ratio(index: usize, count: usize) -> f64 {
    let steps = (count - 1).max(1) as f64;
    let slowest = 0.4_f64.powf(steps).max(0.05);
    let exact = slowest.powf((count - 1 - index) as f64 / steps);
    // As few digits as keep neighbours apart.
    let scale = 10_f64.powf((steps * 8.0).log10().ceil().max(2.0));
    (exact * scale).round() / scale
}
