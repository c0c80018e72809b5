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
const LARGEST_VIEW: DVec2 = DVec2::new(1280.0, 720.0);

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
    let repeat = Repeat::on(period.cmpgt(DVec2::ZERO).into());
    let node = Node::new().with_name(name).with_layer(Layer { repeat, ..Layer::new(ratio, offset) });
    if repeat == Repeat::No { node } else { node.with_size(period.max(DVec2::ZERO)) }
}

impl Level {
    /// For a map of `size`, or an infinite one that is as large as its tiles reach. The view opens as near to `middle` as shows something.
    pub fn settings(&self, (size, is_infinite): (DVec2, bool), middle: Option<DVec2>, background: Color) -> Settings {
        let spots: Vec<_> = self.layers.iter().flat_map(|(layer, _)| spots(layer, self.origin)).collect();
        let tiles = self.layers.iter().filter_map(|(layer, _)| tile_bounds(layer, self.origin));
        let bounds = tiles.filter(|_| is_infinite).reduce(Rect::union).unwrap_or(Rect { min: DVec2::ZERO, max: size });
        let design_size = bounds.size().clamp(DVec2::ONE, LARGEST_VIEW).ceil();
        let range = Rect { min: bounds.min, max: (bounds.max - design_size).max(bounds.min) };
        let wanted = range.clamp(middle.map_or(DVec2::ZERO, |middle| middle - design_size / 2.0));
        let centred = spots.iter().map(|spot| spot - design_size / 2.0);
        let nearest = centred.min_by(|a, b| {
            ((a - wanted) / design_size)
                .abs()
                .max_element()
                .total_cmp(&((b - wanted) / design_size).abs().max_element())
        });
        let start =
            nearest.filter(|nearest| (nearest - wanted).abs().cmpgt(design_size * 0.45).any()).unwrap_or(wanted);
        Settings {
            design_size,
            policy: Policy::NoScale,
            background,
            filter: Some(Filter::Nearest),
            camera_start: range.clamp(start.round()),
            camera_bounds: bounds,
            camera_holds_edges: true,
            ..Settings::default()
        }
    }

    /// Neighbouring layers that are measured from the same point share a parallax node.
    pub fn outline(self, settings: Settings) -> Outline {
        let mut children: Vec<ImportedNode> = Vec::new();
        for (mut imported, kept) in self.layers.into_iter().filter(|(_, kept)| !kept.is_copies) {
            let mut world = Node::new()
                .with_name(&self.name)
                .with_position(self.origin)
                .with_parallax(Parallax { reference: self.reference });
            if let Some((follows, mut layer)) = kept.follows.map(DVec2::from).zip(imported.node.layer()) {
                let reference = self.reference * settings.design_size;
                layer.offset += reference + (self.origin - reference) * layer.ratio - follows * settings.design_size;
                layer.autoscroll = kept.autoscroll.map_or(layer.autoscroll, DVec2::from);
                if let Some(period) = kept.period.map(DVec2::from) {
                    layer.repeat = Repeat::on(period.cmpgt(DVec2::ZERO).into());
                    imported = wrapped(imported);
                    imported.node.set_size(period.max(DVec2::ZERO));
                }
                imported.node.set_layer(layer);
                imported = unwrapped(imported);
                world = Node::new().with_name(&self.name).with_parallax(Parallax { reference: follows });
                world.set_placement(if follows == DVec2::ZERO {
                    Placement::Position
                } else {
                    Placement::Normalized(follows)
                });
            }
            match children.last_mut().filter(|last| last.node == world) {
                Some(last) => last.children.push(imported),
                None => children.push(ImportedNode { children: vec![imported], ..world.into() }),
            }
        }
        Outline { settings, children }
    }
}

/// With what the layer draws moved to a child, so that its own size is free to be the period.
fn wrapped(mut layer: ImportedNode) -> ImportedNode {
    if !matches!(layer.art, Art::None) {
        let own = &layer.node;
        let mut node = Node::new().with_anchor(own.anchor()).with_blend(own.blend()).with_filter(own.filter());
        own.own_size().inspect(|&size| node.set_size(size));
        layer.node.set_anchor(DVec2::ZERO);
        layer.children.push(ImportedNode { art: std::mem::take(&mut layer.art), ..node.into() });
    }
    layer
}

/// A layer whose one sprite fills its period draws that itself, so that filtering reads across the joint as it did.
fn unwrapped(mut imported: ImportedNode) -> ImportedNode {
    let (Some(mut layer), [ImportedNode { node, art: Art::Image(..), children, .. }]) =
        (imported.node.layer(), &imported.children[..])
    else {
        return imported;
    };
    let size = node.size() * node.scale();
    let fills = (0..2).all(|axis| !layer.repeat.axes()[axis] || (size[axis] - imported.node.size()[axis]).abs() < 1e-6);
    let is_plain = children.is_empty() && node.rotation() == Rotation::Angle(0.0) && node.scale().min_element() > 0.0;
    let is_untinted = |node: &Node| node.color() == Color::WHITE && node.opacity() == 1.0 && node.visible();
    if layer.repeat == Repeat::No || !fills || !is_plain || !is_untinted(node) && !is_untinted(&imported.node) {
        return imported;
    }
    layer.offset += node.position() - node.anchor() * size;
    let tinted = if is_untinted(node) { &imported.node } else { node };
    let node = Node::new()
        .with_name(imported.node.name())
        .with_size(size)
        .with_region(node.region())
        .with_blend(node.blend())
        .with_filter(node.filter());
    let node =
        node.with_layer(layer).with_color(tinted.color()).with_opacity(tinted.opacity()).with_visible(tinted.visible());
    ImportedNode { art: imported.children.remove(0).art, ..node.into() }
}

/// Some points of the map at which a layer that keeps pace with the camera has something.
fn spots(imported: &ImportedNode, origin: DVec2) -> Vec<DVec2> {
    let Some(layer) = imported.node.layer().filter(|layer| imported.node.visible() && layer.ratio == DVec2::ONE) else {
        return Vec::new();
    };
    let corner = origin + layer.offset;
    let Art::Tiles(map) = &imported.art else {
        let own = matches!(imported.art, Art::Image(..))
            .then(|| corner + imported.node.size() * (0.5 - imported.node.anchor()));
        return imported.children.iter().map(|child| corner + child.node.position()).chain(own).collect();
    };
    map.grid.landmarks().map(|cell| corner + flipped((cell.as_dvec2() + 0.5) * map.cell)).collect()
}

/// A tile layer hangs from its top left corner.
fn tile_bounds(imported: &ImportedNode, origin: DVec2) -> Option<Rect> {
    let (Art::Tiles(map), layer) = (&imported.art, imported.node.layer().filter(|layer| layer.ratio == DVec2::ONE)?)
    else {
        return None;
    };
    let [low, high] = map.grid.bounds?;
    let [a, b] = [low, high + IVec2::ONE].map(|cell| origin + layer.offset + flipped(cell.as_dvec2() * map.cell));
    Some(Rect { min: a.min(b), max: a.max(b) })
}
