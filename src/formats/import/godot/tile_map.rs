//! `TileMapLayer` and `TileMap`, as our tile nodes.

use std::{
    collections::{BTreeMap, hash_map::Entry},
    rc::Rc,
    sync::Arc,
};

use base64::Engine;
use foldhash::HashMap;
use glam::{BVec2, BVec3, DVec2, IVec2};

use super::{
    drawings::put,
    items::{self, Inherited, Items},
    node::Node,
    syntax::{Fields, Value},
    tile_set::{self, Parts, Tile, TileId},
};
use crate::{
    art::{Cell, Grid, TileMap, TileSet},
    base::{Color, Diagnostic, Rect},
    formats::import::outline::{Art, ImportedNode},
    scene,
};

/// The bytes of one cell, in every version's data.
const CELL_BYTES: usize = 12;
const MAX_LAYERS: usize = 1024;

/// A tile map that is being imported.
struct Map<'n> {
    item: &'n Node,
    inherited: Inherited,
    /// Of its `TileSet`.
    parts: Rc<Parts>,
    cell: DVec2,
}

/// The tiles of one layer that have one `z_index`.
#[derive(Default)]
struct Sheet {
    map: TileMap<String>,
    cells: Vec<(IVec2, Cell)>,
    filter: Option<scene::Filter>,
}

impl Items<'_, '_> {
    /// `None` if it has no tiles that we can draw.
    pub(super) fn tile_map(&mut self, item: &Node, inherited: Inherited) -> Result<Option<ImportedNode>, Diagnostic> {
        let fields = &item.fields;
        let layers = layers(item);
        let Some(id) = fields.resource("tile_set").filter(|_| !layers.is_empty()) else { return Ok(None) };
        let Some(set) = self.resources.read(id)? else {
            if let Some(kind) = self.resources.kind(id) {
                self.leave_out(&kind, item, inherited);
            }
            return Ok(None);
        };
        if set.fields.mode("tile_shape", 0) != 0 || fields.mode("mode", 0) != 0 {
            self.leave_out("tile map that is not square", item, inherited);
            return Ok(None);
        }
        let usual_cell = DVec2::splat(if self.resources.project.is_godot_3 { 64.0 } else { 16.0 });
        let cell = set.fields.pair("tile_size").or(fields.pair("cell_size")).unwrap_or(usual_cell).max(DVec2::ONE);
        let map = Map { item, inherited, parts: self.tile_sets.parts(id, &set), cell };

        let mut children = Vec::new();
        for (prefix, data) in layers {
            for (z, sheet) in self.sheets(&map, &data)? {
                let mut imported = sheet
                    .into_node(cell)
                    .map_err(|error| Diagnostic::error(format!("in `{}`, {error}", item.name)).hint("split the map"))?;
                imported.node.set_global_z(z as f32);
                if !prefix.is_empty() {
                    set_layer_look(&mut imported.node, fields, &prefix);
                }
                children.push(imported);
            }
        }
        Ok(match children.len() {
            0 => None,
            1 if children[0].node.name().is_empty() => children.pop(),
            _ => Some(ImportedNode { children, ..ImportedNode::default() }),
        })
    }

    /// By their `z_index`.
    fn sheets(&mut self, map: &Map<'_>, data: &[u8]) -> Result<BTreeMap<i32, Sheet>, Diagnostic> {
        let mut sheets: BTreeMap<i32, Sheet> = BTreeMap::new();
        let mut known: HashMap<TileId, Option<(i32, Cell)>> = HashMap::default();
        for bytes in data.as_chunks().0 {
            let (at, id) = decode_cell(bytes, self.resources.project.is_godot_3);
            let shown = match known.entry(id) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => {
                    let add = |tile: Tile| (tile.z, sheets.entry(tile.z).or_default().add(&tile, map.cell));
                    *new.insert(self.tile(map, id)?.map(add))
                }
            };
            if let Some((z, cell)) = shown {
                sheets.entry(z).or_default().cells.push((at, cell));
            }
        }
        Ok(sheets)
    }

    fn tile(&mut self, map: &Map<'_>, id: TileId) -> Result<Option<Tile>, Diagnostic> {
        let Map { item, inherited, cell, .. } = *map;
        if self.resources.project.is_godot_3 {
            let Some(fields) = map.parts.get(&id.source.to_string()) else { return Ok(None) };
            let texture = self.texture(fields.resource("texture"), item, inherited)?;
            return Ok(texture.map(|texture| tile_set::old_tile(fields, &texture, id, cell, &item.fields)));
        }
        let source_id = map.parts.get("sources").and_then(|sources| sources.resource(&id.source.to_string()));
        let Some(source_id) = source_id else { return Ok(None) };
        let Some(source) = self.resources.read(source_id)? else { return Ok(None) };
        if source.class != "TileSetAtlasSource" {
            self.leave_out("scene as a tile", item, inherited);
            return Ok(None);
        }
        let parts = self.tile_sets.parts(source_id, &source);
        let texture = self.texture(parts.get("").and_then(|own| own.resource("texture")), item, inherited)?;
        Ok(texture.and_then(|texture| tile_set::atlas_tile(&parts, &texture, id, cell)))
    }
}

impl Sheet {
    /// Gives each frame of `tile` a number, and returns what a cell of the size `cell` holds to show it.
    fn add(&mut self, tile: &Tile, cell: DVec2) -> Cell {
        let first = self.map.sets.len() as u32 + 1;
        let offset = DVec2::new(tile.place.min.x, cell.y - tile.place.max.y);
        for (number, (texture, _)) in (first..).zip(&tile.frames) {
            let set =
                texture.tile_set(number, offset).map(|set| TileSet { color: Color::from_vec4(tile.color), ..set });
            self.map.sets.push(set.unwrap_or_else(|| tile_set::blank(number)));
            self.filter = self.filter.or(texture.file().and_then(|file| file.filter));
        }
        if tile.frames.len() > 1 {
            let frames = (first..).zip(&tile.frames).map(|(number, (_, seconds))| (number, *seconds));
            self.map.animations.insert(first, frames.collect());
        }
        let flips = Cell::FLIPS.iter().enumerate().filter(|(index, _)| tile.flips.test(*index));
        Cell(flips.fold(first, |cell, (_, (flip, _))| cell | flip))
    }

    /// Its box lies around its cells, and its origin is the map's.
    fn into_node(self, cell: DVec2) -> Result<ImportedNode, crate::art::GridError> {
        let places = || self.cells.iter().map(|(at, _)| *at);
        let first = places().reduce(IVec2::min).unwrap_or_default();
        let end = places().reduce(IVec2::max).unwrap_or_default() + 1;
        let mut grid = Grid::default();
        for &(at, cell) in &self.cells {
            grid.put((at - first).as_i64vec2().into(), &[cell])?;
        }
        let mut node = scene::Node::new().with_filter(self.filter);
        put(&mut node, Rect { min: first.as_dvec2() * cell, max: end.as_dvec2() * cell }, BVec2::FALSE);
        let map = TileMap { cell, extent: (end - first).as_uvec2(), grid: Arc::new(grid), ..self.map };
        Ok(ImportedNode { art: Art::Tiles(Box::new(map)), ..node.into() })
    }
}

/// Those that have cells: for each, what its properties start with, and its data.
fn layers(item: &Node) -> Vec<(String, Vec<u8>)> {
    let fields = &item.fields;
    let mut layers = Vec::new();
    if !fields.is_off("enabled") {
        // It starts with two bytes of a version.
        layers.push((String::new(), bytes(fields.items("tile_map_data")).get(2..).unwrap_or_default().to_vec()));
    }
    let number = |key: &str| key.strip_prefix("layer_")?.strip_suffix("/tile_data")?.parse::<usize>().ok();
    let last = fields.0.iter().filter_map(|(key, _)| number(key)).max();
    let numbered = last.into_iter().flat_map(|last| 0..=last.min(MAX_LAYERS)).map(|number| format!("layer_{number}/"));
    for prefix in numbered.chain([String::new()]) {
        let words = fields.numbers(&format!("{prefix}tile_data")).unwrap_or_default();
        layers.push((prefix, words.into_iter().flat_map(|word| (word as i64 as u32).to_le_bytes()).collect()));
    }
    layers.retain(|(_, data)| data.len() >= CELL_BYTES);
    layers
}

/// The items of a `PackedByteArray`: numbers, or one string in Base64.
fn bytes(items: &[Value]) -> Vec<u8> {
    match items {
        [Value::Text(text)] => base64::prelude::BASE64_STANDARD.decode(text).unwrap_or_default(),
        _ => items.iter().filter_map(Value::number).map(|byte| byte as u8).collect(),
    }
}

/// Its column and row, and its tile.
fn decode_cell(bytes: &[u8; CELL_BYTES], is_godot_3: bool) -> (IVec2, TileId) {
    let [x, y, a, b, c, d] = std::array::from_fn(|index| u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]));
    let flips = |word: u16, lowest: u32| BVec3::from([0, 1, 2].map(|bit| word >> (lowest + bit) & 1 == 1));
    let id = if is_godot_3 {
        TileId { source: u32::from(a) | u32::from(b & 0x1fff) << 16, at: [c, d], alternative: 0, flips: flips(b, 13) }
    } else {
        TileId { source: a.into(), at: [b, c], alternative: d & 0x0fff, flips: flips(d, 12) }
    };
    (IVec2::new(x.cast_signed().into(), y.cast_signed().into()), id)
}

/// For one of the layers of a `TileMap` in Godot 4, whose properties start with `prefix`.
fn set_layer_look(node: &mut scene::Node, fields: &Fields, prefix: &str) {
    let key = |name: &str| format!("{prefix}{name}");
    node.set_name(fields.text(&key("name")).unwrap_or_default());
    node.set_visible(!fields.is_off(&key("enabled")));
    node.set_global_z(node.global_z() + fields.mode(&key("z_index"), 0) as f32);
    items::tint(node, fields.color(&key("modulate")));
}
