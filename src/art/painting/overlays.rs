//! Finds the layers that no node can draw, and the nodes whose images they are painted into.
//!
//! A tint over the whole painting goes into every layer behind it, so that it holds however they scroll.
//! Shading that lies on one layer goes no further back, so that it leaves no mark on what that layer hides.

use foldhash::HashSet;
use glam::UVec2;

use super::{
    Light, Mask, Mix, Paint, PaintLayer,
    compositor::Compositor,
    layer::{Role, node_layers, shown},
    raster::Raster,
};
use crate::art::Region;

/// An overlay is tried at this many points on each axis.
const SAMPLES: u32 = 32;
/// It lies on a layer if no more than this share of its paint is off that layer.
const MAX_SPILL: f32 = 0.05;
/// That layer is looked for among this many behind it.
const MAX_NODES_TRIED: usize = 32;

/// A painting as a scene shows it.
#[derive(Default)]
pub(super) struct Arrangement<'a> {
    /// For each node that has an image, its layers as [`node_layers`] gives them. From the back to the front.
    pub nodes: Vec<&'a [PaintLayer]>,
    pub overlays: Vec<Overlay<'a>>,
}

/// A visible layer whose role is [`Role::Overlay`].
#[derive(Clone)]
pub(super) struct Overlay<'a> {
    /// With those clipped to it.
    pub layers: &'a [PaintLayer],
    /// The pass-through groups around it whose opacity and masks act on it, from the outermost.
    groups: Vec<&'a PaintLayer>,
    /// The number of the node whose layers hold it.
    pub node: usize,
}

impl<'a> Arrangement<'a> {
    pub fn of(layers: &'a [PaintLayer]) -> Self {
        let mut arrangement = Self::default();
        arrangement.add_nodes(layers);
        arrangement
    }

    fn add_nodes(&mut self, layers: &'a [PaintLayer]) {
        for layers in node_layers(layers) {
            if layers[0].role != Role::Split || layers.len() > 1 {
                self.add_overlays(layers, &[]);
                self.nodes.push(layers);
            } else if layers[0].visible {
                self.add_nodes(layers[0].children());
            }
        }
    }

    fn add_overlays(&mut self, layers: &'a [PaintLayer], groups: &[&'a PaintLayer]) {
        for layers in shown(layers) {
            let layer = &layers[0];
            if layer.mix == Mix::PassThrough && layer.role != Role::Overlay {
                self.add_overlays(layer.children(), &[groups, &[layer]].concat());
            } else if layer.role == Role::Overlay {
                self.overlays.push(Overlay { layers, groups: groups.to_vec(), node: self.nodes.len() });
            }
        }
    }

    /// For each overlay, the number of the hindmost node that it is painted into.
    pub fn hindmost_nodes(&self, canvas: UVec2) -> Vec<usize> {
        let hindmost = |overlay: &Overlay<'_>| {
            let samples = overlay.samples(canvas)?;
            (0..=overlay.node).rev().take(MAX_NODES_TRIED).find(|&node| covers(self.nodes[node], &samples))
        };
        self.overlays.iter().map(|overlay| hindmost(overlay).unwrap_or(0)).collect()
    }

    /// The references of the layers whose images have an overlay painted in.
    pub fn overlaid_references(&self, hindmost_nodes: &[usize]) -> HashSet<String> {
        let mut is_overlaid = vec![false; self.nodes.len()];
        for (overlay, &hindmost) in self.overlays.iter().zip(hindmost_nodes) {
            is_overlaid[hindmost..=overlay.node].fill(true);
        }
        let overlaid = self.nodes.iter().zip(is_overlaid).filter(|&(_, is_overlaid)| is_overlaid);
        overlaid.map(|(layers, _)| layers[0].reference.clone()).collect()
    }
}

impl Overlay<'_> {
    /// It adds no paint where `raster` has none.
    pub fn draw_atop(&self, compositor: &Compositor<'_>, raster: &mut Raster) {
        self.draw_within(&self.groups, compositor, raster);
    }

    fn draw_within(&self, groups: &[&PaintLayer], compositor: &Compositor<'_>, raster: &mut Raster) {
        match groups.split_first() {
            Some((outer, inner)) => {
                compositor.draw_through(raster, outer, |raster| self.draw_within(inner, compositor, raster));
            }
            None => compositor.draw(raster, self.layers, true),
        }
    }

    /// Points on a grid over it, with how strongly it acts at each. `None` if it acts on all layers alike.
    fn samples(&self, canvas: UVec2) -> Option<Vec<(UVec2, f32)>> {
        let layer = &self.layers[0];
        if matches!(layer.mix, Mix::Erasing(_) | Mix::PassThrough) {
            return None;
        }
        let area = Compositor::of_first_frame(Region::of_size(canvas), Light::AsStored).changed_area(layer)?;
        let mut samples = Vec::new();
        for index in 0..SAMPLES * SAMPLES {
            let cell = UVec2::new(index % SAMPLES, index / SAMPLES);
            let at = area.origin + area.size * (2 * cell + 1) / (2 * SAMPLES);
            let strength = match layer.paint {
                Paint::Adjustment(_) => Mask::share(&layer.masks, at.as_ivec2()),
                Paint::Cels(_) | Paint::Group(_) => at_point(at).layer(&self.layers[..1]).alpha_at(at),
            };
            if strength > 0.0 {
                samples.push((at, strength));
            }
        }
        Some(samples)
    }
}

/// Whether the node of `layers` hides what is behind it at nearly all `samples`.
fn covers(layers: &[PaintLayer], samples: &[(UVec2, f32)]) -> bool {
    let layer = &layers[0];
    if !layer.visible || layer.opacity < 1.0 || matches!(layer.role, Role::Blended | Role::Overlay) {
        return false;
    }
    let mut allowance = MAX_SPILL * samples.iter().map(|(_, strength)| strength).sum::<f32>();
    for &(at, strength) in samples {
        allowance -= strength * (1.0 - at_point(at).covering_part(&layers[..1]).alpha_at(at));
        if allowance < 0.0 {
            return false;
        }
    }
    true
}

fn at_point(at: UVec2) -> Compositor<'static> {
    Compositor::of_first_frame(Region { origin: at, size: UVec2::ONE }, Light::AsStored)
}
