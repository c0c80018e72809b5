//! The image of a layer whose look depends on the layers around it.
//!
//! The painting is flattened up to the layer and up to the one before, both under the overlays that are still to come.
//! The image is what a node must draw to turn the one into the other. So the nodes add up to the flattened painting.

use glam::{UVec2, Vec3, Vec4};
use rayon::prelude::*;

use super::{
    Light, PaintLayer,
    compositor::Compositor,
    layer::{Role, split_off_clipped},
    overlays::{Arrangement, Overlay},
    raster::Raster,
};
use crate::{
    art::{Region, color_space::ColorSpace, pixels::Pixel},
    base::{Blend, Color},
};

/// The side of the squares that are worked out one by one. Most are empty or opaque, and need no backdrop.
const TILE: u32 = 64;
/// The nodes behind a tile that are taken into account. It keeps the work from growing with the square of their number.
const MAX_BACKDROP_NODES: usize = 64;
/// A difference of up to this much may come from rounding, and does not make a pixel more opaque.
const ROUNDING: f32 = 1.0 / 255.0;

pub(super) struct InPlace<'a> {
    /// Those of the node.
    pub layers: &'a [PaintLayer],
    /// Those of the nodes behind it.
    behind: Vec<&'a [PaintLayer]>,
    /// The overlays that are painted into the node before this one.
    on_backdrop: Vec<Overlay<'a>>,
    /// The overlays of later nodes that are painted into this one.
    on_layer: Vec<Overlay<'a>>,
    /// Those of `on_layer` that go no further back. The image takes in what they spill.
    spilling: Vec<&'a PaintLayer>,
}

impl<'a> InPlace<'a> {
    /// `None` if `layers` are no node's, or look the same wherever they are. See [`Arrangement::hindmost_nodes`].
    pub fn find(layers: &'a [PaintLayer], all: &Arrangement<'a>, hindmost: &[usize], light: Light) -> Option<Self> {
        let node = all.nodes.iter().position(|other| std::ptr::eq(*other, layers))?;
        let mut found = Self {
            layers,
            behind: all.nodes[..node].to_vec(),
            on_backdrop: Vec::new(),
            on_layer: Vec::new(),
            spilling: Vec::new(),
        };
        for (overlay, &hindmost) in all.overlays.iter().zip(hindmost) {
            if hindmost < node && node <= overlay.node {
                found.on_backdrop.push(overlay.clone());
            }
            if hindmost <= node && node < overlay.node {
                found.on_layer.push(overlay.clone());
                if hindmost == node && node > 0 {
                    found.spilling.push(&overlay.layers[0]);
                }
            }
        }
        // A paint program stops a sum at white before the layer's alpha is applied, and a GPU after.
        let differs_from_node = light == Light::Linear || layers[0].mix.blend() == Blend::Add;
        let depends_on_others = differs_from_node || found.changes_backdrop() || !found.on_layer.is_empty();
        if depends_on_others && layers[0].opacity > 0.0 { Some(found) } else { None }
    }

    /// The layers, besides its own, whose animation its image follows.
    pub fn other_layers(&self) -> impl Iterator<Item = &'a [PaintLayer]> {
        let behind = if self.changes_backdrop() { &self.behind[..] } else { &[] };
        self.on_layer.iter().map(|overlay| overlay.layers).chain(behind.iter().copied())
    }

    /// Where in the window the image may have paint.
    pub fn paint_area(&self, compositor: &Compositor<'_>) -> Option<Region> {
        let changed = self.changing_layers().filter_map(|layer| compositor.changed_area(layer));
        changed.chain(compositor.layer_area(&self.layers[0])).reduce(Region::union)
    }

    /// In sRGB.
    pub fn flatten(&self, compositor: &Compositor<'_>, color_space: Option<&ColorSpace>) -> Raster {
        let Some(area) = self.paint_area(compositor) else { return Raster::default() };
        let mut raster = Raster::blank(area);
        let band_length = (area.size.x * TILE) as usize;
        raster.pixels.par_chunks_mut(band_length).enumerate().for_each(|(number, pixels)| {
            let top = area.origin.y + number as u32 * TILE;
            let mut band = Raster::blank(Region::new(area.origin.x, top, area.size.x, TILE.min(area.end().y - top)));
            for left in area.columns().step_by(TILE as usize) {
                let size = UVec2::new(TILE.min(area.end().x - left), band.area.size.y);
                let window = Region { origin: UVec2::new(left, top), size };
                band.copy_from(&self.tile(&Compositor { window, ..*compositor }, color_space));
            }
            pixels.copy_from_slice(&band.pixels);
        });
        raster
    }

    /// Those that may change the backdrop in other ways than the node's blend mode does.
    fn changing_layers(&self) -> impl Iterator<Item = &'a PaintLayer> {
        let own = self
            .layers
            .iter()
            .filter(|layer| layer.visible && !layer.is_clipped && !matches!(layer.role, Role::Cover | Role::Blended));
        own.chain(self.spilling.iter().copied())
    }

    fn changes_backdrop(&self) -> bool {
        self.changing_layers().next().is_some()
    }

    fn tile(&self, compositor: &Compositor<'_>, color_space: Option<&ColorSpace>) -> Raster {
        let (clipping_group, later) = split_off_clipped(self.layers);
        let layer = &self.layers[0];
        let mut own = match layer.role {
            Role::Overlay => Raster::blank(compositor.window),
            _ => compositor.covering_part(clipping_group).part(compositor.window),
        };
        let is_empty = own.pixels.iter().all(|pixel| pixel[3] == 0);
        if is_empty && self.changing_layers().all(|layer| compositor.changed_area(layer).is_none()) {
            return own;
        }
        let blend = layer.mix.blend();
        let can_hide = blend == Blend::Normal && layer.opacity == 1.0;
        let hides_backdrop = can_hide && own.pixels.iter().all(|pixel| pixel[3] == u8::MAX);
        let mut before = if hides_backdrop { Raster::blank(compositor.window) } else { self.backdrop(compositor) };
        let mut after = before.part(before.area);
        compositor.draw(&mut after, clipping_group, false);
        compositor.draw_stack(&mut after, later);
        for overlay in &self.on_layer {
            overlay.draw_atop(compositor, &mut after);
        }
        for overlay in &self.on_backdrop {
            overlay.draw_atop(compositor, &mut before);
        }
        own = own.into_srgb(color_space);
        let steps = before.into_srgb(color_space).pixels.into_iter().zip(after.into_srgb(color_space).pixels);
        for (pixel, (before, after)) in own.pixels.iter_mut().zip(steps) {
            *pixel = solve(blend, layer.opacity, *pixel, before, after);
        }
        own
    }

    fn backdrop(&self, compositor: &Compositor<'_>) -> Raster {
        // A still layer is not made an animation only for the sake of its soft edges.
        let still = Compositor { frame: 0, left_out: None, ..*compositor };
        let compositor = if self.changes_backdrop() { compositor } else { &still };
        let acts_here = |layers: &&&[PaintLayer]| layers.iter().any(|layer| compositor.changed_area(layer).is_some());
        let nearest: Vec<_> = self.behind.iter().rev().filter(acts_here).take(MAX_BACKDROP_NODES).collect();
        let mut raster = Raster::blank(compositor.window);
        for layers in nearest.into_iter().rev() {
            compositor.draw_stack(&mut raster, layers);
        }
        raster
    }
}

/// The pixel nearest to `own` with which a node of this `blend` and `opacity` turns `before` into `after`.
fn solve(blend: Blend, opacity: f32, own: Pixel, before: Pixel, after: Pixel) -> Pixel {
    if own[3] == 0 && before == after {
        return own;
    }
    if blend != Blend::Normal && before[3] < u8::MAX {
        return if after[3] == 0 { after } else { own };
    }
    let [own, before, after] = [own, before, after].map(|pixel| Color(pixel).to_vec4());
    let own_alpha = (own.w * opacity).min(after.w);
    let darkening = (before - after - ROUNDING) / before.max(Vec4::splat(ROUNDING));
    let lightening = (after - before - ROUNDING) / (1.0 - before).max(Vec4::splat(ROUNDING));
    let own_color = own.truncate() * opacity;
    let [before_color, after_color] = [before.truncate(), after.truncate()];
    // The least alpha that can make the change, and the colour that then makes it.
    let needed_alpha = match blend {
        Blend::Normal => darkening.truncate().extend(0.0).max(lightening).max_element(),
        Blend::Multiply => darkening.max_element(),
        Blend::Screen => lightening.max_element(),
        Blend::Add => (after - before).max_element(),
    };
    let alpha = own_alpha.max(needed_alpha).min(opacity);
    let uncovered = after_color - before_color * (1.0 - alpha);
    let color = match blend {
        Blend::Normal => uncovered,
        Blend::Multiply => divide_or(uncovered, before_color, own_color),
        Blend::Screen => divide_or(after_color - before_color, 1.0 - before_color, own_color),
        Blend::Add => Vec3::select(after_color.cmplt(Vec3::ONE), after_color - before_color, own_color),
    };
    Color::from_vec4(color.clamp(Vec3::ZERO, Vec3::splat(alpha)).extend(alpha) / opacity).0
}

/// Any value will do where the divisor is 0, and `fallback` is taken.
fn divide_or(dividend: Vec3, divisor: Vec3, fallback: Vec3) -> Vec3 {
    Vec3::select(divisor.cmpgt(Vec3::ZERO), dividend / divisor, fallback)
}
