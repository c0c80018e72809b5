//! What the cells of a tile map stand for, in the `TileSet`s of Godot 3 and 4.

use std::rc::Rc;

use foldhash::HashMap;
use glam::{BVec2, BVec3, DVec2, Vec4};

use super::{
    resources::Resource,
    syntax::{Fields, ResourceId},
    texture::Texture,
};
use crate::{
    art::{Cut, TileSet},
    base::{Color, Rect},
};

const MAX_FRAMES: f64 = 1024.0;

/// The properties of those sets and sources that have been used, by the tile or source that each is about.
#[derive(Default)]
pub(super) struct TileSets(HashMap<ResourceId, Rc<Parts>>);

/// `3:1/0/flip_h` is `0/flip_h` under `3:1`.
pub(super) type Parts = HashMap<String, Fields>;

/// Which tile a cell holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TileId {
    /// In Godot 3, the tile.
    pub source: u32,
    /// Its column and row in the atlas.
    pub at: [u16; 2],
    pub alternative: u16,
    /// Horizontal, vertical, and the swap of the axes that comes before both.
    pub flips: BVec3,
}

/// What a cell shows. Y is down.
pub(super) struct Tile {
    /// Each with its seconds.
    pub frames: Vec<(Texture, f64)>,
    /// Where it is drawn, from the cell's top left.
    pub place: Rect,
    pub flips: BVec3,
    pub color: Vec4,
    pub z: i32,
}

impl TileSets {
    /// A set has thousands of properties, too many to search for each tile.
    pub fn parts(&mut self, id: ResourceId, resource: &Resource) -> Rc<Parts> {
        let split = || {
            let mut parts = Parts::default();
            for (key, value) in &resource.fields.0 {
                let (part, rest) = key.split_once('/').unwrap_or(("", key));
                parts.entry(part.to_owned()).or_default().0.push((rest.to_owned(), value.clone()));
            }
            Rc::new(parts)
        };
        self.0.entry(id).or_insert_with(split).clone()
    }
}

/// A set whose one tile draws nothing.
pub(super) fn blank(number: u32) -> TileSet<String> {
    TileSet { color: Color::CLEAR, ..TileSet::new(number, None, Cut::Single(None)) }
}

/// A tile of a `TileSetAtlasSource` with these `parts`, in a cell of the size `cell`. `None` if it has no such tile.
pub(super) fn atlas_tile(parts: &Parts, texture: &Texture, id: TileId, cell: DVec2) -> Option<Tile> {
    let source = parts.get("")?;
    let fields = parts.get(&format!("{}:{}", id.at[0], id.at[1]))?;
    fields.get(&id.alternative.to_string())?;
    let key = |name: &str| format!("{}/{name}", id.alternative);

    let region_size = source.pair("texture_region_size").unwrap_or(DVec2::splat(16.0));
    let separation = source.pair("separation").unwrap_or_default();
    let cells = fields.pair("size_in_atlas").unwrap_or(DVec2::ONE);
    let size = region_size * cells + separation * (cells - 1.0);
    let stride = cells + fields.pair("animation_separation").unwrap_or_default();
    let columns = fields.number("animation_columns").filter(|&columns| columns > 0.0).unwrap_or(MAX_FRAMES);
    let speed = fields.number("animation_speed").filter(|&speed| speed > 0.0).unwrap_or(1.0);
    let duration = |number: f64| fields.number(&format!("animation_frame_{number}/duration"));
    let listed = (0..MAX_FRAMES as u32).take_while(|&number| duration(number.into()).is_some()).count();
    let count = fields.number("animation_frames_count").unwrap_or(listed as f64).clamp(1.0, MAX_FRAMES);
    let frame = |number: f64| {
        let at = DVec2::from(id.at.map(f64::from)) + stride * DVec2::new(number % columns, (number / columns).floor());
        let min = source.pair("margins").unwrap_or_default() + at * (region_size + separation);
        (texture.cropped(Rect { min, max: min + size }), duration(number).unwrap_or(1.0).max(1e-3) / speed)
    };

    // The cell's flips turn the tile as its set has it, about its origin.
    let [across, down, swaps] = ["flip_h", "flip_v", "transpose"].map(|name| fields.is_on(&key(name)));
    let flips = id.flips ^ if id.flips.z { BVec3::new(down, across, swaps) } else { BVec3::new(across, down, swaps) };
    let origin = turned(fields.pair(&key("texture_origin")).unwrap_or_default(), id.flips);
    let shown_size = turned(size, flips).abs();
    let min = (cell - shown_size) / 2.0 - origin;
    (size.min_element() > 0.0).then(|| Tile {
        frames: (0..count as u32).map(|number| frame(number.into())).collect(),
        place: Rect { min, max: min + shown_size },
        flips,
        color: fields.color(&key("modulate")),
        z: fields.mode(&key("z_index"), 0),
    })
}

/// A tile of Godot 3 with these `fields`, in a `TileMap` that has the fields `map`.
pub(super) fn old_tile(fields: &Fields, texture: &Texture, id: TileId, cell: DVec2, map: &Fields) -> Tile {
    let mut region = fields.rect("region").unwrap_or(texture.whole());
    let has_subtiles = fields.mode("tile_mode", 0) != 0;
    if has_subtiles {
        let size = fields.pair("autotile/tile_size").unwrap_or(DVec2::splat(64.0)).max(DVec2::ONE);
        let pitch = size + fields.number("autotile/spacing").unwrap_or(0.0);
        let min = region.min + DVec2::from(id.at.map(f64::from)) * pitch;
        region = Rect { min, max: min + size };
    }
    let size = turned(region.size(), id.flips).abs();
    let mut min = turned(fields.pair("tex_offset").unwrap_or_default(), id.flips);
    if map.is_on("centered_textures") {
        min += (cell - size) / 2.0;
    }
    Tile {
        frames: vec![(texture.cropped(region), 1.0)],
        place: Rect { min, max: min + size },
        flips: id.flips,
        color: fields.color("modulate"),
        z: fields.mode("z_index", 0),
    }
}

fn turned(vector: DVec2, flips: BVec3) -> DVec2 {
    let swapped = if flips.z { DVec2::new(vector.y, vector.x) } else { vector };
    DVec2::select(BVec2::new(flips.x, flips.y), -swapped, swapped)
}
