//! One image, fill or tile layer in a parallelogram: what every target can draw in some way.

use std::ops::ControlFlow;

use glam::{DAffine2, UVec2, Vec4};

use super::output::Output;
use crate::{
    art::{Image, Region, Tiles},
    base::{Blend, Color, Rect, color::premultiply},
    scene::{Filter, Gradient, Node},
};

const MAX_GRADIENT_ROWS: f64 = 2048.0;
/// More tiles than this in one layer are not made into sprites.
const MAX_TILES: usize = 250_000;
/// In points. What is thinner covers no pixel, and its size may be written as 0.
const MIN_THICKNESS: f64 = 1e-6;

/// The omission for what [`is_collapsed`].
pub(super) const COLLAPSED: &str = "what is scaled or skewed to no area is left out";

#[derive(Clone)]
pub(super) struct Sprite {
    pub name: String,
    pub paint: Paint,
    /// From fractions of it, from its top left, to points.
    pub frame: DAffine2,
    /// With straight alpha.
    pub color: Vec4,
    pub blend: Blend,
    pub filter: Option<Filter>,
    pub visible: bool,
}

#[derive(Clone)]
pub(super) enum Paint {
    Image(Image, Region),
    Fill,
    Tiles(Tiles),
}

impl Sprite {
    pub fn bounds(&self) -> Rect {
        Rect::around(Rect::UNIT.corners().map(|corner| self.frame.transform_point2(corner)))
    }

    /// Flipped or not.
    pub fn is_axis_aligned(&self) -> bool {
        self.frame.x_axis.y == 0.0 && self.frame.y_axis.x == 0.0
    }

    /// A tile layer as a sprite for each tile, and any other as it is.
    pub fn split_tiles(&self, output: &mut Output<'_>) -> Vec<Self> {
        let Paint::Tiles(tiles) = &self.paint else { return vec![self.clone()] };
        let mut sprites = Vec::new();
        let flow = tiles.try_for_each(tiles.bounds(), 0.0, |tile, place| {
            let paint = match &tile.art {
                Some((image, region)) => Paint::Image(image.clone(), *region),
                None => Paint::Fill,
            };
            let frame = self.frame * place;
            let color = self.color * tile.color.to_vec4();
            sprites.push(Self { name: String::new(), paint, frame, color, ..*self });
            if sprites.len() > MAX_TILES { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if flow.is_break() {
            output.omitted.add("tile layers of over 250,000 tiles are left out", &self.name);
            return Vec::new();
        }
        if tiles.is_animated() {
            output.omitted.add("each tile becomes a sprite that stands still, in", &self.name);
        } else {
            output.omitted.add("each tile becomes a sprite, in", &self.name);
        }
        sprites.retain(|sprite| !is_collapsed(sprite.frame));
        sprites
    }
}

impl Paint {
    /// An image that is one pixel wide, with a row for each point of `height`.
    pub fn gradient(gradient: &Gradient, height: f64) -> Self {
        let rows = height.round().clamp(1.0, MAX_GRADIENT_ROWS) as u32;
        let top = premultiply(gradient.top.to_vec4());
        let bottom = premultiply(gradient.bottom.to_vec4());
        let row = |y: u32| Color::from_vec4(top.lerp(bottom, (y as f32 + 0.5) / rows as f32)).0;
        let image = Image::from_premultiplied(UVec2::new(1, rows), (0..rows).map(row).collect());
        Self::Image(image, Region::new(0, 0, 1, rows))
    }
}

/// Whether `frame` flattens the unit square to a line or a point, so that nothing in it shows.
///
/// No target may be given such a frame: it has no angle, and Tiled takes a size of 0 for the image's own.
pub(super) fn is_collapsed(frame: DAffine2) -> bool {
    let area = frame.matrix2.determinant().abs();
    let longer_side = frame.x_axis.length().max(frame.y_axis.length());
    area.is_nan() || area <= longer_side * MIN_THICKNESS
}

/// The image and the part of it that `node` shows in `frame`. Of an animated layer, that frame is cut out.
pub(super) fn shown_art(node: &Node, image: &Image, frame: u16) -> (Image, Region) {
    let region = node.shown_region(image, frame);
    if !image.holds_frames() || !region.fits(image) {
        return (image.clone(), region);
    }
    let cut = image.cut(region, region.size);
    let whole = cut.whole();
    (cut, whole)
}
