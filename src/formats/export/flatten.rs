//! A scene as layers of sprites, each where it shows at the design size: what a target without our tree is written from.

use foldhash::HashMap;
use glam::{DAffine2, DVec2, UVec2, Vec4};

use super::{
    output::Output,
    sprite::{self, Paint, Sprite},
};
use crate::{
    art::Image,
    base::Rect,
    document::{Export, Field, NodeSpec},
    scene::{
        Content, Filter, NodeId, Policy, Scene, Settings,
        planes::{NodeSnapshot, PlaneSnapshot},
    },
};

/// A second window is this much larger, to see what follows the view's size.
const GROWTH: u32 = 1000;

/// Neighbours in the draw order that move as one. Y is down, from the top left of the view at camera (0, 0).
pub(super) struct FlatLayer {
    pub name: String,
    pub ratio: DVec2,
    pub autoscroll: DVec2,
    /// 0 on an axis on which it does not repeat.
    pub period: DVec2,
    /// How far it moves for each point that the view grows by, with Y up.
    pub follows: DVec2,
    pub sprites: Vec<Sprite>,
}

/// A node's colour and visibility, with those of its ancestors counted in.
#[derive(Clone, Copy)]
struct Appearance {
    color: Vec4,
    visible: bool,
}

/// One copy of one node, with the plane that it lies on.
struct Drawn<'a> {
    plane: &'a PlaneSnapshot,
    snapshot: &'a NodeSnapshot,
    /// As [`FlatLayer::follows`].
    follows: DVec2,
}

/// From the back to the front.
pub(super) fn layers(original: &Scene, output: &mut Output<'_>) -> Vec<FlatLayer> {
    let mut scene = original.duplicate();
    scene.view_mut().camera = DVec2::ZERO;
    let appearances = appearances(&mut scene);
    // Hidden nodes are exported too, as hidden, and a survey passes over them.
    for id in original.node_ids().filter(|&id| !original[id].visible()) {
        scene.edit_in_place(id, |node| node.set_visible(true)).expect("any node may be shown");
    }
    let follows = moves_with_view_size(&mut scene);
    scene.set_settings(Settings { policy: Policy::ExactFit, ..original.settings().clone() });
    let planes = scene.survey();
    let scale = scene.viewport().scale;

    let mut drawn = Vec::new();
    for plane in &planes {
        note_inexact_plane(&scene, plane, output);
        for snapshot in &plane.snapshots {
            let follows = follows.get(&snapshot.node(&scene)).copied().unwrap_or_default();
            drawn.push(Drawn { plane, snapshot, follows });
        }
    }
    drawn.sort_by_key(|drawn| drawn.snapshot.rank);

    let to_points = DAffine2::from_scale(scale.recip());
    let mut layers = Vec::new();
    for run in drawn.chunk_by(|a, b| a.plane.owner_id == b.plane.owner_id && a.follows == b.follows) {
        let mut sprites = Vec::new();
        for Drawn { snapshot, .. } in run {
            let appearance = appearances[&snapshot.node(&scene)];
            sprites.extend(sprites_of(&scene, snapshot, to_points, appearance, output));
        }
        if sprites.is_empty() {
            continue;
        }
        let Drawn { plane, snapshot, follows } = run[0];
        let namesake = if plane.is_hud { snapshot.node(&scene) } else { plane.owner_id };
        layers.push(FlatLayer {
            name: scene[namesake].name().to_owned(),
            ratio: plane.by_camera / scale * DVec2::new(-1.0, 1.0),
            autoscroll: plane.by_time / scale,
            period: DVec2::from(plane.period.map(|period| period.unwrap_or(0.0))) / scale,
            follows,
            sprites,
        });
    }
    note_unexportable(original, output);
    layers
}

/// Notes what no target takes.
pub(super) fn note_unexportable(scene: &Scene, output: &mut Output<'_>) {
    let left_out = Field::ALL.into_iter().filter_map(|field| match field.export() {
        Export::Kept => None,
        Export::LeftOut(warning) => Some((field, warning)),
    });
    let left_out: Vec<_> = left_out.collect();
    for id in scene.node_ids() {
        let spec = NodeSpec::from(scene[id].clone());
        for &(_, warning) in left_out.iter().filter(|(field, _)| field.is_set(&spec)) {
            output.omitted.add_node(warning, scene, id);
        }
        if spec.node.shader().is_some() {
            output.omitted.add_node("shaders are left out", scene, id);
        }
    }
}

fn note_inexact_plane(scene: &Scene, plane: &PlaneSnapshot, output: &mut Output<'_>) {
    let owner = plane.owner_id;
    if !plane.is_whole {
        output.omitted.add_node("nodes that are turned or moved in depth are left out, in", scene, owner);
    } else if !plane.is_square {
        output.omitted.add_node("a turned layer moves and repeats along the axes", scene, owner);
    }
}

fn appearances(scene: &mut Scene) -> HashMap<NodeId, Appearance> {
    let mut appearances = HashMap::default();
    scene.visit(|_, placed| {
        appearances.insert(placed.id, Appearance { color: placed.color, visible: placed.visible });
    });
    appearances
}

/// How far each node moves for each point that the view grows by, with Y up. It changes the scene's policy.
fn moves_with_view_size(scene: &mut Scene) -> HashMap<NodeId, DVec2> {
    let window = scene.settings().natural_window();
    let mut moves = positions(scene, window + GROWTH);
    let before = positions(scene, window);
    for (id, value) in &mut moves {
        let moved = before.get(id).map_or(DVec2::ZERO, |before| *value - before);
        // Rounded, so that nodes which move alike compare as equal. Adding 0 turns -0 into 0.
        *value = (moved / f64::from(GROWTH) * 1e9).round() / 1e9 + 0.0;
    }
    moves
}

/// Where each node lies in a view of this size, with Y up.
fn positions(scene: &mut Scene, window: UVec2) -> HashMap<NodeId, DVec2> {
    scene.set_settings(Settings { policy: Policy::NoScale, ..scene.settings().clone() });
    scene.set_window(window);
    let mut positions = HashMap::default();
    scene.visit(|_, placed| {
        positions.insert(placed.id, placed.transform.translation.truncate());
    });
    scene.set_window(scene.settings().natural_window());
    positions
}

fn sprites_of(
    scene: &Scene,
    snapshot: &NodeSnapshot,
    to_points: DAffine2,
    appearance: Appearance,
    output: &mut Output<'_>,
) -> Vec<Sprite> {
    let id = snapshot.node(scene);
    let node = &scene[id];
    let frame = to_points * snapshot.frame();
    if sprite::is_collapsed(frame) {
        output.omitted.add_node(sprite::COLLAPSED, scene, id);
        return Vec::new();
    }
    let size = DVec2::new(frame.x_axis.length(), frame.y_axis.length());
    let unless_default =
        |filter: Option<Filter>| filter.filter(|&filter| filter != scene.settings().effective_filter());
    let sprite = |paint| Sprite {
        name: node.name().to_owned(),
        paint,
        frame,
        color: appearance.color,
        blend: node.blend(),
        filter: unless_default(node.filter()),
        visible: appearance.visible,
    };
    match node.content() {
        Content::None => Vec::new(),
        Content::Image(image) => {
            let (image, region) = sprite::shown_art(node, image, snapshot.frame);
            vec![sprite(Paint::Image(image, region))]
        }
        Content::Tiles(tiles) => vec![sprite(Paint::Tiles(tiles.clone()))],
        Content::Fill(fill) => vec![Sprite { color: appearance.color * fill.to_vec4(), ..sprite(Paint::Fill) }],
        Content::Gradient(gradient) => vec![sprite(Paint::gradient(gradient, size.y))],
        Content::Text(text) => {
            output.omitted.add_node("text becomes an image", scene, id);
            if !text.fits_in_pictures(size) {
                output.omitted.add_node("text that is too large for images is drawn at a lower resolution", scene, id);
            }
            let part = |(image, range): (Image, Rect)| Sprite {
                frame: frame * DAffine2::from_scale_angle_translation(range.size(), 0.0, range.min),
                filter: unless_default(Some(Filter::Linear)),
                ..sprite(Paint::Image(image.clone(), image.whole()))
            };
            text.pictures(size).into_iter().map(part).collect()
        }
    }
}
