//! A Tiled map, in XML or JSON. Groups are dissolved: each layer takes on what it inherits from them.

mod cells;
mod model;
mod objects;
mod tilesets;
mod xml;

use std::{collections::BTreeSet, path::Path};

use glam::{BVec2, DVec2, UVec2, Vec4};
use rayon::prelude::*;
use serde::de::DeserializeOwned;

use self::{objects::Objects, tilesets::Tilesets};
use super::{
    Importer, Outline, damaged,
    level::{self, LARGEST_VIEW, Level, flipped},
    listed,
};
use crate::{
    art::{GridError, MAX_CELLS, TileMap, TileOrder},
    base::{Blend, Color, Diagnostic, Rect},
    formats::import::outline::{Art, ImportedNode},
    formats::round_trip::{self, RoundTripMetadata},
    scene::{Layer, Repeat},
};

/// What a layer has, with its groups counted in. Y is down.
#[derive(Clone, Copy)]
struct Effective {
    offset: DVec2,
    factor: DVec2,
    tint: Vec4,
    visible: bool,
}

pub(crate) fn import(importer: &mut Importer<'_>, path: &Path) -> Result<Outline, Diagnostic> {
    let mut map: model::Map = read(importer, path, "map")?;
    if map.orientation != "orthogonal" {
        let message = format!("`{}` is {}, and only orthogonal maps open", path.display(), map.orientation);
        return Err(Diagnostic::error(message).hint("export it from Tiled as an image, and use that as a layer"));
    }
    if cells::count(&map.layers) > MAX_CELLS {
        return Err(Diagnostic::error(format!("in `{}`, {}", path.display(), GridError::Cells)).hint("split the map"));
    }
    let tilesets = Tilesets::load(importer, path, std::mem::take(&mut map.tilesets))?;
    let cell = UVec2::new(map.tilewidth, map.tileheight).as_dvec2();
    let size = UVec2::new(map.width, map.height).as_dvec2() * cell;
    let origin = DVec2::new(map.parallaxoriginx.unwrap_or(0.0), map.parallaxoriginy.unwrap_or(0.0));
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut level =
        Level { name, origin: origin.with_y(size.y - origin.y), reference: DVec2::splat(0.5), layers: Vec::new() };

    let top = Effective { offset: -origin, factor: DVec2::ONE, tint: Vec4::ONE, visible: true };
    let mut leaves = Vec::new();
    flatten(&map.layers, top, &mut leaves);
    let grids: Vec<_> = leaves.par_iter().with_max_len(1).map(|(layer, _)| cells::grid(layer)).collect();
    note_properties(importer, &leaves);
    let mut objects = Objects::new(path, &tilesets);
    for (&(layer, effective), grid) in leaves.iter().zip(grids) {
        let grid = grid.map_err(|error| damaged(path, "Tiled", format!("in the layer `{}`, {error}", layer.name)))?;
        let mut imported =
            ImportedNode::from(level::layer(&layer.name, effective.factor, flipped(effective.offset), DVec2::ZERO));
        match &*layer.r#type {
            "tilelayer" => {
                let Some(tiles) = tilesets.tile_map(importer, grid, cell.max(DVec2::ONE), &layer.name) else {
                    continue;
                };
                let extent = UVec2::new(map.width, map.height);
                imported.art = Art::Tiles(Box::new(TileMap { order: tile_order(&map), extent, ..tiles }));
                imported.node.set_anchor(DVec2::Y);
            }
            "imagelayer" if layer.image.is_empty() => continue,
            "imagelayer" => {
                let Some(image) = importer.found_image(&path.with_file_name(&layer.image), &layer.name) else {
                    continue;
                };
                imported.art = Art::Image(image, model::color(&layer.transparentcolor));
                let repeat = Repeat::from_axes([layer.repeatx, layer.repeaty]);
                imported.node.set_layer(imported.node.layer().map(|own| Layer { repeat, ..own }));
                imported.node.set_anchor(DVec2::Y);
            }
            "objectgroup" => imported.children = objects.import_layer(importer, layer)?,
            other => importer.omitted.add(format!("layers of the type {other} are left out"), &layer.name),
        }
        let metadata = RoundTripMetadata::read(layer.properties.metadata());
        let blend = metadata.blend.unwrap_or_else(|| blend(importer, layer));
        set_blend_and_filter(&mut imported, blend, &metadata);
        imported.node.set_color(Color::from_vec4(effective.tint.with_w(1.0)));
        imported.node.set_opacity(effective.tint.w.clamp(0.0, 1.0));
        imported.node.set_visible(effective.visible);
        level.layers.push((imported, metadata));
    }
    let settings = round_trip::read_settings(map.properties.metadata()).unwrap_or_else(|| {
        let stated = Rect { min: DVec2::ZERO, max: size };
        let bounds = if map.infinite { level.tile_bounds().unwrap_or(stated) } else { stated };
        let middle = (origin != DVec2::ZERO).then_some(level.origin);
        let backdrop = Backdrop::find(importer, path, &leaves);
        importer.notes.extend(backdrop.iter().flat_map(Backdrop::notes));
        let largest_view = backdrop.map_or(LARGEST_VIEW, |backdrop| backdrop.largest_view());
        level.settings(bounds, largest_view, middle, model::color(&map.backgroundcolor).unwrap_or(Color::CLEAR))
    });
    Ok(level.outline(settings))
}

/// Either format is read whatever the file is called, as tilesets and templates are often `.json` or `.xml`.
fn read<T: DeserializeOwned>(importer: &Importer<'_>, path: &Path, kind: &str) -> Result<T, Diagnostic> {
    let text = importer.read_text(path, kind)?;
    let value = match text.trim_start() {
        text if text.starts_with('<') => {
            let document = crate::formats::xml::parse(text).map_err(|error| damaged(path, "Tiled", error))?;
            serde_json::from_value(xml::to_json(document.root_element()))
        }
        _ => serde_json::from_str(&text),
    };
    value.map_err(|error| damaged(path, "Tiled", format!("it is not a whole Tiled {kind} ({error})")))
}

fn flatten<'a>(layers: &'a [model::Layer], outer: Effective, leaves: &mut Vec<(&'a model::Layer, Effective)>) {
    for layer in layers {
        let tint = model::color(&layer.tintcolor).unwrap_or(Color::WHITE).to_vec4();
        let effective = Effective {
            offset: outer.offset + DVec2::new(layer.offsetx, layer.offsety),
            factor: outer.factor * DVec2::new(layer.parallaxx.unwrap_or(1.0), layer.parallaxy.unwrap_or(1.0)),
            tint: outer.tint * tint * Vec4::ONE.with_w(layer.opacity.unwrap_or(1.0)),
            visible: outer.visible && layer.visible.unwrap_or(true),
        };
        if layer.r#type == "group" {
            flatten(&layer.layers, effective, leaves)
        } else {
            leaves.push((layer, effective))
        }
    }
}

fn tile_order(map: &model::Map) -> TileOrder {
    match map.renderorder.as_deref() {
        Some("right-up") => TileOrder::RightUp,
        Some("left-down") => TileOrder::LeftDown,
        Some("left-up") => TileOrder::LeftUp,
        _ => TileOrder::RightDown,
    }
}

/// Many games keep a layer's parallax in properties of their own, which Tiled does not show either.
fn note_properties(importer: &mut Importer<'_>, leaves: &[(&model::Layer, Effective)]) {
    let names: BTreeSet<_> = leaves.iter().flat_map(|(layer, _)| layer.properties.names()).collect();
    if !names.is_empty() {
        let names: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
        importer.notes.push(format!("the layers' custom properties change nothing here: {}", listed(&names)));
    }
}

/// An opaque picture that stands still behind all else. A map does not say how large the screen is, but this does.
struct Backdrop<'a> {
    name: &'a str,
    size: DVec2,
    offset: DVec2,
    is_fixed: BVec2,
}

impl<'a> Backdrop<'a> {
    fn find(importer: &Importer<'_>, path: &Path, leaves: &[(&'a model::Layer, Effective)]) -> Option<Self> {
        let (layer, effective) = leaves.iter().find(|(_, effective)| effective.visible)?;
        let is_fixed = effective.factor.cmpeq(DVec2::ZERO) & !BVec2::new(layer.repeatx, layer.repeaty);
        if layer.image.is_empty() || !is_fixed.any() {
            return None;
        }
        // A fault in the image is told when its layer is built.
        let image = importer.image(&path.with_file_name(&layer.image)).ok()?;
        let backdrop = Self { name: &layer.name, size: image.size().as_dvec2(), offset: effective.offset, is_fixed };
        image.is_opaque(image.whole()).then_some(backdrop)
    }

    fn largest_view(&self) -> DVec2 {
        DVec2::select(self.is_fixed, self.size, LARGEST_VIEW)
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = vec![format!("the view has the size of `{}`, which stands still behind the map", self.name)];
        for (axis, letter) in ["X", "Y"].into_iter().enumerate() {
            if self.is_fixed.test(axis) && self.offset[axis] == 0.0 {
                let remedy = format!("add {} to the map's Parallax Origin {letter}", self.size[axis] / 2.0);
                notes.push(format!("it starts at the view's centre, as in Tiled; to fill the view, {remedy}"));
            }
        }
        notes
    }
}

fn blend(importer: &mut Importer<'_>, layer: &model::Layer) -> Blend {
    match layer.mode.as_deref().unwrap_or("normal") {
        "normal" => Blend::Normal,
        "add" => Blend::Add,
        "multiply" => Blend::Multiply,
        "screen" => Blend::Screen,
        other => {
            importer.omitted.add(format!("the blend mode {other} is drawn as normal, on the layers"), &layer.name);
            Blend::Normal
        }
    }
}

/// Neither a blend nor a filter is inherited, so each node that draws gets its own.
fn set_blend_and_filter(imported: &mut ImportedNode, blend: Blend, metadata: &RoundTripMetadata) {
    if !matches!(imported.art, Art::None) {
        imported.node.set_blend(blend);
        let is_our_export = metadata.follows.is_some();
        if is_our_export {
            imported.node.set_filter(metadata.filter);
        }
    }
    for child in &mut imported.children {
        set_blend_and_filter(child, blend, metadata);
    }
}
