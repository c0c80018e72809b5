//! A Godot 3 or 4 scene, as the game starts and as it would scroll.
//!
//! `tree` and `resources` read the files. `camera`, `canvas`, `motion` and `layers` work out how each node moves, and
//! `items` and the modules that it uses what each draws.

mod advice;
mod aliases;
mod camera;
mod canvas;
mod control;
mod drawings;
mod items;
mod layers;
mod left_out;
mod material;
mod motion;
mod node;
mod project;
mod resources;
mod syntax;
mod texture;
mod textures;
mod tile_map;
mod tile_set;
mod tree;

use std::path::Path;

pub(crate) use self::advice::reword;
use self::{
    camera::Camera,
    items::Items,
    layers::{Group, Layers},
    project::Project,
    resources::Resources,
};
use super::{Importer, Outline, damaged, level::Level, outline::ImportedNode};
use crate::{
    base::Diagnostic,
    formats::round_trip::{self, RoundTripMetadata},
};

/// More than the whole range of `z_index`.
const Z_RANGE: f32 = 8200.0;

pub(crate) fn import(importer: &mut Importer<'_>, path: &Path) -> Result<Outline, Diagnostic> {
    let project = Project::of(importer, path)?;
    let mut resources = Resources::new(importer, &project);
    let root = tree::Loader::new(&mut resources).scene(path)?;

    let mut settings = project.scene_settings();
    let mut camera = Camera::of(&root, settings.design_size, project.is_godot_3);
    camera.put(&mut settings);
    // An export of ours opens as it was, until someone gives it a camera.
    let exported_settings = round_trip::read_settings(root.metadata()).filter(|_| !camera.exists());
    let is_export = exported_settings.is_some();
    let settings = exported_settings.unwrap_or(settings);
    camera.view = settings.design_size;

    let is_view_free = settings.policy.follows_window();
    let mut layers = Layers { items: Items::new(resources, camera.view), camera, is_view_free };
    let mut top = Group::default();
    let mut canvas_sizes = Vec::new();
    for canvas in canvas::split(&root) {
        let count = top.layers.len();
        layers.add_canvas(&canvas, &root, &mut top)?;
        canvas_sizes.push((canvas.layer.is_none(), top.layers.len() - count));
    }
    let left_out = layers.items.resources.left_out;
    left_out.tell(path, importer);

    keep_canvases_apart(&mut top.layers, &canvas_sizes);
    for (layer, metadata) in &mut top.layers {
        if is_export {
            // It was given enough for any screen, and stands for a repeat without end.
            layer.node.set_copies(None);
        } else {
            *metadata = RoundTripMetadata::default();
        }
    }
    let reference = top.reference();
    let level = Level { name: root.name.clone(), origin: camera.view.with_x(0.0), reference, layers: top.layers };
    Ok(level.outline(settings))
}

/// `z_index` counts only within a canvas, so each gets a range of `global_z` of its own, with the world's around 0.
///
/// `canvases` tells of each whether it is the world, and how many of `layers` it has.
fn keep_canvases_apart(layers: &mut [(ImportedNode, RoundTripMetadata)], canvases: &[(bool, usize)]) {
    if !layers.iter().any(|(layer, _)| has_global_z(layer)) {
        return;
    }
    let world = canvases.iter().position(|&(is_world, _)| is_world).unwrap_or_default();
    let steps = canvases.iter().enumerate().flat_map(|(index, &(_, count))| std::iter::repeat_n(index, count));
    for ((layer, _), index) in layers.iter_mut().zip(steps).filter(|&(_, index)| index != world) {
        add_global_z(layer, (index as f32 - world as f32) * Z_RANGE);
    }
}

fn has_global_z(imported: &ImportedNode) -> bool {
    imported.node.global_z() != 0.0 || imported.children.iter().any(has_global_z)
}

fn add_global_z(imported: &mut ImportedNode, amount: f32) {
    if imported.draws() {
        imported.node.set_global_z(imported.node.global_z() + amount);
    }
    for child in &mut imported.children {
        add_global_z(child, amount);
    }
}
