//! One level of an LDtk project.

use std::{path::Path, sync::Arc};

use foldhash::HashMap;
use glam::{DVec2, IVec2, UVec2};
use serde::{Deserialize, de::IgnoredAny};

use super::{
    Importer, Outline, damaged,
    level::{self, Level, flipped},
    listed,
};
use crate::{
    art::{Cell, Cut, Grid, Region, TileMap, TileSet},
    base::{Color, Diagnostic, diagnostic::nearest},
    formats::import::outline::{Art, ImportedNode},
    scene::Node,
};

#[derive(Deserialize)]
struct Project<'a> {
    defs: Definitions,
    /// Only the one that is shown is read in full.
    #[serde(default, borrow)]
    levels: Vec<&'a serde_json::value::RawValue>,
    #[serde(default, borrow)]
    worlds: Vec<World<'a>>,
}

#[derive(Deserialize)]
struct World<'a> {
    #[serde(borrow)]
    levels: Vec<&'a serde_json::value::RawValue>,
}

#[derive(Deserialize)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    tilesets: Vec<Tileset>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LayerDefinition {
    uid: i64,
    parallax_factor_x: f64,
    parallax_factor_y: f64,
    parallax_scaling: Option<bool>,
    int_grid_values: Vec<IntGridValue>,
}

#[derive(Deserialize)]
struct IntGridValue {
    /// Old projects number them by their place.
    value: Option<u32>,
    color: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tileset {
    uid: i64,
    rel_path: Option<String>,
    tile_grid_size: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Heading {
    identifier: String,
    external_rel_path: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LevelData {
    px_wid: f64,
    px_hei: f64,
    #[serde(rename = "__bgColor")]
    background: Option<String>,
    bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    backdrop: Option<Backdrop>,
    layer_instances: Option<Vec<LayerData>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Backdrop {
    top_left_px: [f64; 2],
    scale: [f64; 2],
    crop_rect: [f64; 4],
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct LayerData {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__cWid")]
    columns: u32,
    #[serde(rename = "__cHei")]
    rows: u32,
    #[serde(rename = "__gridSize")]
    cell: u16,
    #[serde(rename = "__opacity")]
    opacity: Option<f32>,
    #[serde(rename = "__pxTotalOffsetX")]
    x: f64,
    #[serde(rename = "__pxTotalOffsetY")]
    y: f64,
    #[serde(rename = "__tilesetDefUid")]
    tileset: Option<i64>,
    layer_def_uid: i64,
    visible: Option<bool>,
    int_grid_csv: Vec<u32>,
    auto_layer_tiles: Vec<Tile>,
    grid_tiles: Vec<Tile>,
    entity_instances: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Tile {
    px: [i32; 2],
    src: [u32; 2],
    /// Bit 0 flips X, and bit 1 flips Y.
    #[serde(default)]
    f: u8,
    a: Option<f32>,
}

pub(crate) fn import(importer: &mut Importer<'_>, path: &Path) -> Result<Outline, Diagnostic> {
    let (text, unreadable) = (importer.read_text(path, "project")?, |error| damaged(path, "LDtk", error));
    let Project { defs, mut levels, worlds } = serde_json::from_str(&text).map_err(unreadable)?;
    levels.extend(worlds.into_iter().flat_map(|world| world.levels));
    let headings = levels.iter().map(|level| serde_json::from_str(level.get())).collect::<Result<Vec<Heading>, _>>();
    let headings = headings.map_err(unreadable)?;
    let index = choose(importer, path, &headings)?;
    let data: LevelData = match headings[index].external_rel_path.as_ref().map(|file| path.with_file_name(file)) {
        Some(file) => {
            serde_json::from_str(&importer.read_text(&file, "level")?).map_err(|error| damaged(&file, "LDtk", error))?
        }
        None => serde_json::from_str(levels[index].get()).map_err(unreadable)?,
    };

    let size = DVec2::new(data.px_wid, data.px_hei);
    let mut layers = Vec::new();
    if let Some((file, place)) = data.bg_rel_path.as_ref().zip(data.backdrop.as_ref()) {
        layers.push(backdrop(importer, &path.with_file_name(file), place)?);
    }
    for data in data.layer_instances.iter().flatten().rev() {
        layers.extend(layer(importer, path, &defs, data, size)?);
    }
    let layers = layers.into_iter().map(|layer| (layer, Default::default())).collect();
    let level = Level {
        name: headings[index].identifier.clone(),
        origin: size.with_x(0.0),
        reference: DVec2::splat(0.5),
        layers,
    };
    let background = data.background.and_then(|color| color.parse().ok()).unwrap_or(Color::CLEAR);
    let settings = level.settings((size, false), None, background);
    Ok(level.outline(settings))
}

/// By its name, or else by its place from 0.
fn choose(importer: &mut Importer<'_>, path: &Path, headings: &[Heading]) -> Result<usize, Diagnostic> {
    let names: Vec<_> = headings.iter().map(|heading| heading.identifier.as_str()).collect();
    let Some(wanted) = importer.level else {
        let first = names.first().ok_or_else(|| damaged(path, "LDtk", "it has no levels"))?;
        importer.notes.extend(
            (names.len() > 1).then(|| format!("this is {first}; `--level` opens another: {}", listed(&names[1..]))),
        );
        return Ok(0);
    };
    let found =
        names.iter().position(|name| *name == wanted).or(wanted.parse().ok().filter(|&index| index < names.len()));
    found.ok_or_else(|| {
        let guess =
            nearest(wanted, names.iter().copied()).map(|name| format!("did you mean `{name}`? ")).unwrap_or_default();
        Diagnostic::error(format!("`{}` has no level `{wanted}`", path.display()))
            .hint(format!("{guess}it has {}", listed(&names)))
    })
}

fn backdrop(importer: &mut Importer<'_>, file: &Path, place: &Backdrop) -> Result<ImportedNode, Diagnostic> {
    // The crop is in fractions of a pixel. Whole ones are shown, each where it belongs.
    let ([x, y, width, height], scale) = (place.crop_rect, DVec2::from(place.scale));
    let start = DVec2::new(x, y).round();
    let size = (DVec2::new(x + width, y + height).round() - start).max(DVec2::ONE);
    let corner = DVec2::from(place.top_left_px) + (start - DVec2::new(x, y)) * scale;
    let node = level::layer("background", DVec2::ONE, flipped(corner), DVec2::ZERO)
        .with_anchor(DVec2::Y)
        .with_size(size * scale.abs());
    let node = node.with_region(Region { origin: start.as_uvec2(), size: size.as_uvec2() });
    Ok(ImportedNode { art: Art::Image(importer.relative_path(file)?, None), ..node.into() })
}

fn layer(
    importer: &mut Importer<'_>,
    path: &Path,
    defs: &Definitions,
    data: &LayerData,
    level_size: DVec2,
) -> Result<Option<ImportedNode>, Diagnostic> {
    if !data.entity_instances.is_empty() {
        importer.omitted.add("entities are left out, on the layers", &data.name);
    }
    let (plain, cell) = (LayerDefinition::default(), i32::from(data.cell.max(1)));
    let definition = defs.layers.iter().find(|definition| definition.uid == data.layer_def_uid).unwrap_or(&plain);
    let (mut grid, mut sets) = (Grid::default(), Vec::new());
    let past_limit = |error| Diagnostic::error(format!("in `{}`, {error}", path.display()));
    match defs.tilesets.iter().find(|tileset| Some(tileset.uid) == data.tileset) {
        Some(Tileset { rel_path: Some(file), tile_grid_size, .. }) => {
            let (image, mut numbers) = (importer.relative_path(&path.with_file_name(file))?, HashMap::default());
            for tile in data.auto_layer_tiles.iter().chain(&data.grid_tiles) {
                // A rule may set a tile off the grid, or make it translucent. Each such variant is a tile of its own.
                let (at, inset) = (
                    IVec2::from(tile.px).div_euclid(IVec2::splat(cell)),
                    IVec2::from(tile.px).rem_euclid(IVec2::splat(cell)),
                );
                let color = Color::from_vec4(glam::Vec4::ONE.with_w(tile.a.unwrap_or(1.0)));
                let number = *numbers.entry((tile.src, inset, color)).or_insert_with(|| {
                    let cut =
                        Cut::Single(Some(Region { origin: tile.src.into(), size: UVec2::splat(*tile_grid_size) }));
                    let offset = DVec2::new(inset.x.into(), f64::from(cell - inset.y) - f64::from(*tile_grid_size));
                    sets.push(TileSet {
                        offset,
                        color,
                        ..TileSet::new(sets.len() as u32 + 1, Some(image.clone()), cut)
                    });
                    sets.len() as u32
                });
                let flips = u32::from(tile.f & 1) * Cell::HORIZONTAL + u32::from(tile.f >> 1 & 1) * Cell::VERTICAL;
                grid.put(at.as_i64vec2().into(), &[Cell(number | flips)]).map_err(past_limit)?;
            }
        }
        Some(_) => importer.omitted.add("tiles from LDtk's own icons are left out, on the layers", &data.name),
        None => {
            let colors = (1..)
                .zip(&definition.int_grid_values)
                .map(|(place, value)| (value.value.unwrap_or(place), &value.color));
            let set = |(value, color): (u32, &String)| TileSet {
                color: color.parse().unwrap_or(Color::WHITE),
                ..TileSet::new(value, None, Cut::Single(None))
            };
            sets = colors.map(set).collect();
            for (row, values) in (0..).zip(data.int_grid_csv.chunks(data.columns.max(1) as usize)) {
                grid.put([0, row], &values.iter().map(|&value| Cell(value)).collect::<Vec<_>>()).map_err(past_limit)?;
            }
        }
    }
    if grid.bounds.is_none() {
        return Ok(None);
    }

    let (factor, offset) =
        (DVec2::new(definition.parallax_factor_x, definition.parallax_factor_y), DVec2::new(data.x, data.y));
    let (scale, corner) = match definition.parallax_scaling.unwrap_or(true) {
        true => ((1.0 - factor.x).max(0.01), offset * (1.0 - factor.x).max(0.01)),
        false => (1.0, offset - level_size / 2.0 * factor),
    };
    let node: Node = level::layer(&data.name, 1.0 - factor, flipped(corner), DVec2::ZERO)
        .with_anchor(DVec2::Y)
        .with_scale(DVec2::splat(scale));
    let node =
        node.with_opacity(data.opacity.unwrap_or(1.0).clamp(0.0, 1.0)).with_visible(data.visible.unwrap_or(true));
    let map = TileMap {
        cell: DVec2::splat(cell.into()),
        extent: UVec2::new(data.columns, data.rows),
        sets,
        grid: Arc::new(grid),
        ..TileMap::default()
    };
    Ok(Some(ImportedNode { art: Art::Tiles(Box::new(map)), ..node.into() }))
}
