//! What other tools' maps have in common: they are drawn 1:1, and measure parallax from a point of the view.

use glam::{DVec2, IVec2};

use super::Outline;
use crate::{
    base::{Color, Rect},
    formats::import::outline::{Art, ImportedNode},
    formats::round_trip::RoundTripMetadata,
    scene::{Filter, Layer, Node, Parallax, Placement, Policy, Repeat, Rotation, Settings},
};

/// A map that is larger than this opens on a part of it.
pub(super) const LARGEST_VIEW: DVec2 = DVec2::new(1280.0, 720.0);

/// Y is up, from the map's lower left corner.
pub(super) struct Level {
    pub name: String,
    /// The layers' offsets count from this point, and they lie at those when the `reference` point of the view is on it.
    pub origin: DVec2,
    pub reference: DVec2,
    /// From the back to the front, each with what an export has kept of it.
    pub layers: Vec<(ImportedNode, RoundTripMetadata)>,
}

/// From Y down to Y up, or back.
pub(super) fn flipped(vector: DVec2) -> DVec2 {
    DVec2::new(vector.x, -vector.y)
}

/// A layer that repeats on each axis on which `period` is not 0.
pub(super) fn layer(name: &str, ratio: DVec2, offset: DVec2, period: DVec2) -> Node {
    let repeat = Repeat::from_axes(period.cmpgt(DVec2::ZERO).into());
    let node = Node::new().with_name(name).with_layer(Layer { repeat, ..Layer::new(ratio, offset) });
    if repeat == Repeat::No { node } else { node.with_size(period.max(DVec2::ZERO)) }
}

impl Level {
    /// The area that the tiles cover, on the layers that keep pace with the camera.
    pub fn tile_bounds(&self) -> Option<Rect> {
        self.layers.iter().filter_map(|(layer, _)| tile_bounds(layer, self.origin)).reduce(Rect::union)
    }

    /// For a map that covers `bounds`. The view opens as near to `middle` as shows something.
    pub fn settings(&self, bounds: Rect, largest_view: DVec2, middle: Option<DVec2>, background: Color) -> Settings {
        let design_size = bounds.size().clamp(DVec2::ONE, largest_view).ceil();
        let cameras = Rect { min: bounds.min, max: (bounds.max - design_size).max(bounds.min) };
        let wanted = cameras.clamp(middle.map_or(DVec2::ZERO, |middle| middle - design_size / 2.0));
        Settings {
            design_size,
            policy: Policy::NoScale,
            background,
            filter: Some(Filter::Nearest),
            camera_start: cameras.clamp(self.camera_with_content(wanted, design_size).round()),
            camera_bounds: bounds,
            camera_holds_edges: true,
            ..Settings::default()
        }
    }

    /// `wanted` if a view of `size` shows something from there, or else the camera that centres the nearest thing.
    fn camera_with_content(&self, wanted: DVec2, size: DVec2) -> DVec2 {
        let points = self.layers.iter().flat_map(|(layer, _)| content_points(layer, self.origin));
        let cameras = points.map(|point| point - size / 2.0);
        let views_away = |camera: DVec2| ((camera - wanted) / size).abs().max_element();
        match cameras.min_by(|&a, &b| views_away(a).total_cmp(&views_away(b))) {
            Some(nearest) if (nearest - wanted).abs().cmpgt(size * 0.45).any() => nearest,
            _ => wanted,
        }
    }

    /// Neighbouring layers that are measured from the same point share a parallax node.
    pub fn outline(mut self, settings: Settings) -> Outline {
        let mut children: Vec<ImportedNode> = Vec::new();
        for (mut imported, metadata) in std::mem::take(&mut self.layers) {
            if metadata.is_copies {
                continue;
            }
            let mut world = Node::new().with_name(&self.name);
            if let Some(follows) = metadata.follows.map(DVec2::from)
                && let Some(mut layer) = imported.node.layer()
            {
                // The layer is one that we exported, so it is measured from its first reference point again.
                let reference = self.reference * settings.design_size;
                layer.offset += reference + (self.origin - reference) * layer.ratio - follows * settings.design_size;
                imported = restore_layer(imported, layer, &metadata);
                world = world.with_parallax(Parallax { reference: follows });
                if follows != DVec2::ZERO {
                    world.set_placement(Placement::Normalized(follows));
                }
            } else {
                world = world.with_position(self.origin).with_parallax(Parallax { reference: self.reference });
            }
            match children.last_mut() {
                Some(last) if last.node == world => last.children.push(imported),
                _ => children.push(ImportedNode { children: vec![imported], ..world.into() }),
            }
        }
        Outline { settings, children }
    }
}

/// Gives `imported` the `layer`, with the autoscroll and the repeat that its export could not show.
fn restore_layer(mut imported: ImportedNode, mut layer: Layer, metadata: &RoundTripMetadata) -> ImportedNode {
    if let Some(autoscroll) = metadata.autoscroll {
        layer.autoscroll = autoscroll.into();
    }
    if let Some(period) = metadata.period.map(DVec2::from) {
        layer.repeat = Repeat::from_axes(period.cmpgt(DVec2::ZERO).into());
        move_art_to_child(&mut imported);
        imported.node.set_size(period.max(DVec2::ZERO));
    }
    imported.node.set_layer(layer);
    merge_only_sprite(imported)
}

/// Frees the layer's own size to be its period.
fn move_art_to_child(layer: &mut ImportedNode) {
    if matches!(layer.art, Art::None) {
        return;
    }
    let parent = &layer.node;
    let mut child = Node::new().with_anchor(parent.anchor()).with_blend(parent.blend()).with_filter(parent.filter());
    if let Some(size) = parent.own_size() {
        child.set_size(size);
    }
    layer.node.set_anchor(DVec2::ZERO);
    layer.children.push(ImportedNode { art: std::mem::take(&mut layer.art), ..child.into() });
}

/// A layer whose one sprite fills its period draws that itself, so that filtering reads across the joint as it did.
fn merge_only_sprite(mut imported: ImportedNode) -> ImportedNode {
    let Some(mut layer) = imported.node.layer() else { return imported };
    let [ImportedNode { node: sprite, art: Art::Image(..), children, .. }] = &imported.children[..] else {
        return imported;
    };
    let size = sprite.size() * sprite.scale();
    let period = imported.node.size();
    let fills_period = (0..2).all(|axis| !layer.repeat.axes()[axis] || (size[axis] - period[axis]).abs() < 1e-6);
    let is_plain =
        children.is_empty() && sprite.rotation() == Rotation::Angle(0.0) && sprite.scale().min_element() > 0.0;
    let is_tinted = |node: &Node| node.color() != Color::WHITE || node.opacity() != 1.0 || !node.visible();
    let has_two_tints = is_tinted(sprite) && is_tinted(&imported.node);
    if layer.repeat == Repeat::No || !fills_period || !is_plain || has_two_tints {
        return imported;
    }
    layer.offset += sprite.position() - sprite.anchor() * size;
    let tinted = if is_tinted(sprite) { sprite } else { &imported.node };
    let node = Node::new()
        .with_name(imported.node.name())
        .with_size(size)
        .with_region(sprite.region())
        .with_blend(sprite.blend())
        .with_filter(sprite.filter())
        .with_layer(layer)
        .with_color(tinted.color())
        .with_opacity(tinted.opacity())
        .with_visible(tinted.visible());
    ImportedNode { art: imported.children.remove(0).art, ..node.into() }
}

/// Some points of the map at which a layer that keeps pace with the camera has something.
fn content_points(imported: &ImportedNode, origin: DVec2) -> Vec<DVec2> {
    let node = &imported.node;
    let corner = match node.layer() {
        Some(layer) if node.visible() && layer.ratio == DVec2::ONE => origin + layer.offset,
        _ => return Vec::new(),
    };
    if let Art::Tiles(map) = &imported.art {
        return map.grid.sample_cells().map(|cell| corner + flipped((cell.as_dvec2() + 0.5) * map.cell)).collect();
    }
    let mut points: Vec<_> = imported.children.iter().map(|child| corner + child.node.position()).collect();
    if let Art::Image(..) = imported.art {
        points.push(corner + node.size() * (0.5 - node.anchor()));
    }
    points
}

/// A tile layer hangs from its top left corner.
fn tile_bounds(imported: &ImportedNode, origin: DVec2) -> Option<Rect> {
    let Art::Tiles(map) = &imported.art else { return None };
    let layer = imported.node.layer().filter(|layer| layer.ratio == DVec2::ONE)?;
    let [low, high] = map.grid.bounds?;
    let [a, b] = [low, high + IVec2::ONE].map(|cell| origin + layer.offset + flipped(cell.as_dvec2() * map.cell));
    Some(Rect { min: a.min(b), max: a.max(b) })
}
