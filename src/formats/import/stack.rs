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
}

impl Importer<'_> {
    /// For layers that come with no ratios. It gives them some, and notes what was guessed.
    pub(super) fn guess_ratios(&mut self, stack: &mut Stack, reversed: bool) {
        let Stack { size, is_pixel_art, ref mut layers, .. } = *stack;
        if reversed {
            layers.reverse();
        }
        let count = layers.len();
        for (index, ImportedNode { node, .. }) in layers.iter_mut().enumerate() {
            let layer = node.layer().unwrap_or(Layer { repeat: Repeat::X, ..Layer::default() });
            node.set_layer(Layer { ratio: DVec2::splat(ratio(index, count)), ..layer });
        }
        let names: Vec<_> = layers.iter().map(|layer| layer.node.name()).collect();
        let kind = if is_pixel_art { " of pixel art" } else { "" };
        let notes = [
            format!("layers from the back to the front: {}", listed(&names)),
            format!("{}×{}{kind}; each layer scrolls faster than the one behind it", size.x, size.y),
        ];
        self.notes.splice(..0, notes);
    }
}

impl Stack {
    /// One parallax node with these layers, as they are.
    pub fn into_outline(self) -> Outline {
        let Self { size, is_pixel_art, is_clear, layers } = self;
        let settings = Settings {
            design_size: size.as_dvec2(),
            filter: is_pixel_art.then_some(Filter::Nearest),
            background: if is_clear { Color::CLEAR } else { Color::BLACK },
            camera_bounds: Rect::from_spans(1, [0.0; 2], Rect::EVERYTHING.span(0)),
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
