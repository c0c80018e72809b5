//! One level of an LDtk project.

mod model;

use std::{path::Path, sync::Arc};

use foldhash::HashMap;
use glam::{DVec2, IVec2, UVec2, Vec4};

use self::model::{
    BackgroundPlacement, Definitions, LayerData, LayerDefinition, LevelData, LevelHeader, Project, Tileset,
};
use super::{
    Importer, Outline, damaged,
    level::{self, LARGEST_VIEW, Level, flipped},
    listed,
};
use crate::{
    art::{Cell, Cut, Grid, GridError, Region, TileMap, TileSet},
    base::{Color, Diagnostic, Rect, diagnostic::nearest},
    formats::import::outline::{Art, ImportedNode},
    formats::round_trip::RoundTripMetadata,
};

/// The name of the layer that shows a level's own image.
const BACKGROUND: &str = "background";

pub(crate) fn import(importer: &mut Importer<'_>, path: &Path) -> Result<Outline, Diagnostic> {
    let text = importer.read_text(path, "project")?;
    let unreadable = |error| damaged(path, "LDtk", error);
    let Project { defs, mut levels, worlds } = serde_json::from_str(&text).map_err(unreadable)?;
    levels.extend(worlds.into_iter().flat_map(|world| world.levels));
    let headers: Result<Vec<LevelHeader>, _> = levels.iter().map(|level| serde_json::from_str(level.get())).collect();
    let headers = headers.map_err(unreadable)?;
    let read_level = |importer: &Importer<'_>, index: usize| match &headers[index].external_rel_path {
        Some(file) => {
            let file = path.with_file_name(file);
            serde_json::from_str(&importer.read_text(&file, "level")?).map_err(|error| damaged(&file, "LDtk", error))
        }
        None => serde_json::from_str::<LevelData>(levels[index].get()).map_err(unreadable),
    };
    let names: Vec<_> = headers.iter().map(|header| header.identifier.as_str()).collect();
    let (index, data) = if let Some(wanted) = importer.level {
        let index = find_level(path, &names, wanted)?;
        (index, read_level(importer, index)?)
    } else {
        let (index, data) = first_level_with_tiles(path, names.len(), |index| read_level(importer, index))?;
        let others = [&names[..index], &names[index + 1..]].concat();
        if !others.is_empty() {
            importer.notes.push(format!("this is {}; `--level` opens another: {}", names[index], listed(&others)));
        }
        (index, data)
    };

    let size = DVec2::new(data.px_wid, data.px_hei);
    let mut layers = Vec::new();
    if let Some(file) = &data.bg_rel_path
        && let Some(image) = importer.found_image(&path.with_file_name(file), BACKGROUND)
        && let Some(placement) = &data.background_placement
    {
        let repeats = data.bg_pos.as_deref() == Some("Repeat");
        layers.push(background_image(image, placement, repeats));
    }
    for data in data.layer_instances.iter().flatten().rev() {
        if let Some(layer) = layer(importer, path, &defs, data, size)? {
            layers.push(layer);
        }
    }
    let level = Level {
        name: headers[index].identifier.clone(),
        origin: size.with_x(0.0),
        reference: DVec2::splat(0.5),
        layers: layers.into_iter().map(|layer| (layer, RoundTripMetadata::default())).collect(),
    };
    let background = data.background_color.and_then(|color| color.parse().ok()).unwrap_or(Color::CLEAR);
    let settings = level.settings(Rect { min: DVec2::ZERO, max: size }, LARGEST_VIEW, None, background);
    Ok(level.outline(settings))
}

/// With its index. The very first if none has any.
fn first_level_with_tiles(
    path: &Path,
    count: usize,
    read_level: impl Fn(usize) -> Result<LevelData, Diagnostic>,
) -> Result<(usize, LevelData), Diagnostic> {
    let mut first = None;
    for index in 0..count {
        let data = read_level(index)?;
        if data.layer_instances.iter().flatten().any(LayerData::has_tiles) {
            return Ok((index, data));
        }
        first.get_or_insert((index, data));
    }
    first.ok_or_else(|| damaged(path, "LDtk", "it has no levels"))
}

/// By its name, or else by its index.
fn find_level(path: &Path, names: &[&str], wanted: &str) -> Result<usize, Diagnostic> {
    if let Some(index) = names.iter().position(|name| *name == wanted) {
        return Ok(index);
    }
    if let Ok(index) = wanted.parse::<usize>()
        && index < names.len()
    {
        return Ok(index);
    }
    let guess = nearest(wanted, names.iter().copied()).map(|name| format!("did you mean `{name}`? "));
    let hint = format!("{}it has {}", guess.unwrap_or_default(), listed(names));
    Err(Diagnostic::error(format!("`{}` has no level `{wanted}`", path.display())).hint(hint))
}

fn background_image(image: String, placement: &BackgroundPlacement, repeats: bool) -> ImportedNode {
    // The crop is in fractions of a pixel. Whole ones are shown, each where it belongs.
    let [x, y, width, height] = placement.crop_rect;
    let scale = DVec2::from(placement.scale);
    let start = DVec2::new(x, y).round();
    let size = (DVec2::new(x + width, y + height).round() - start).max(DVec2::ONE);
    let corner = DVec2::from(placement.top_left_px) + (start - DVec2::new(x, y)) * scale;
    let period = if repeats { size } else { DVec2::ZERO };
    let node = level::layer(BACKGROUND, DVec2::ONE, flipped(corner), period)
        .with_anchor(DVec2::Y)
        .with_size(size * scale.abs())
        .with_region(Region { origin: start.as_uvec2(), size: size.as_uvec2() });
    ImportedNode { art: Art::Image(image, None), ..node.into() }
}

/// `None` if it draws nothing.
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
    if !data.has_tiles() {
        return Ok(None);
    }
    let blank = LayerDefinition::default();
    let definition = defs.layers.iter().find(|definition| definition.uid == data.layer_def_uid).unwrap_or(&blank);
    let map = match defs.tilesets.iter().find(|tileset| Some(tileset.uid) == data.tileset) {
        Some(Tileset { rel_path: Some(file), tile_grid_size, .. }) => {
            let Some(image) = importer.found_image(&path.with_file_name(file), &data.name) else { return Ok(None) };
            image_tiles(data, &image, *tile_grid_size)
        }
        Some(_) => {
            importer.omitted.add("tiles from LDtk's own icons are left out, on the layers", &data.name);
            return Ok(None);
        }
        None => int_grid_tiles(data, definition),
    };
    let map = map.map_err(|error| Diagnostic::error(format!("in `{}`, {error}", path.display())))?;
    // An IntGrid layer with a tileset shows only what its rules place, which may be nothing.
    if map.grid.bounds.is_none() {
        return Ok(None);
    }

    let factor = DVec2::new(definition.parallax_factor_x, definition.parallax_factor_y);
    let offset = DVec2::new(data.x, data.y);
    let is_scaled = definition.parallax_scaling.unwrap_or(true);
    let scale = if is_scaled { (1.0 - factor.x).max(0.01) } else { 1.0 };
    let corner = if is_scaled { offset * scale } else { offset - level_size / 2.0 * factor };
    let node = level::layer(&data.name, 1.0 - factor, flipped(corner), DVec2::ZERO)
        .with_anchor(DVec2::Y)
        .with_scale(DVec2::splat(scale))
        .with_opacity(data.opacity.unwrap_or(1.0).clamp(0.0, 1.0))
        .with_visible(data.visible.unwrap_or(true));
    Ok(Some(ImportedNode { art: Art::Tiles(Box::new(map)), ..node.into() }))
}

/// The tiles that were placed by hand or by rules, each `tile_side` pixels of `image` across.
fn image_tiles(data: &LayerData, image: &str, tile_side: u32) -> Result<TileMap<String>, GridError> {
    let cell = IVec2::splat(data.cell.max(1).into());
    let mut grid = Grid::default();
    let mut sets = Vec::new();
    let mut numbers = HashMap::default();
    for tile in data.auto_layer_tiles.iter().chain(&data.grid_tiles) {
        // A rule may set a tile off the grid, or make it translucent. Each such variant is a tile of its own.
        let at = IVec2::from(tile.px).div_euclid(cell);
        let inset = IVec2::from(tile.px).rem_euclid(cell);
        let color = Color::from_vec4(Vec4::ONE.with_w(tile.a.unwrap_or(1.0)));
        let number = *numbers.entry((tile.src, inset, color)).or_insert_with(|| {
            let number = sets.len() as u32 + 1;
            let cut = Cut::Single(Some(Region { origin: tile.src.into(), size: UVec2::splat(tile_side) }));
            let offset = DVec2::new(inset.x.into(), f64::from(cell.y - inset.y) - f64::from(tile_side));
            sets.push(TileSet { offset, color, ..TileSet::new(number, Some(image.to_owned()), cut) });
            number
        });
        let flip_x = if tile.f & 1 != 0 { Cell::HORIZONTAL } else { 0 };
        let flip_y = if tile.f & 2 != 0 { Cell::VERTICAL } else { 0 };
        grid.put(at.as_i64vec2().into(), &[Cell(number | flip_x | flip_y)])?;
    }
    Ok(tile_map(data, grid, sets))
}

/// An IntGrid layer without a tileset shows each value as its colour.
fn int_grid_tiles(data: &LayerData, definition: &LayerDefinition) -> Result<TileMap<String>, GridError> {
    let mut sets = Vec::new();
    for (ordinal, value) in (1..).zip(&definition.int_grid_values) {
        let color = value.color.parse().unwrap_or(Color::WHITE);
        sets.push(TileSet { color, ..TileSet::new(value.value.unwrap_or(ordinal), None, Cut::Single(None)) });
    }
    let mut grid = Grid::default();
    for (row, values) in (0..).zip(data.int_grid_csv.chunks(data.columns.max(1) as usize)) {
        let cells: Vec<_> = values.iter().copied().map(Cell).collect();
        grid.put([0, row], &cells)?;
    }
    Ok(tile_map(data, grid, sets))
}

fn tile_map(data: &LayerData, grid: Grid, sets: Vec<TileSet<String>>) -> TileMap<String> {
    TileMap {
        cell: DVec2::splat(data.cell.max(1).into()),
        extent: UVec2::new(data.columns, data.rows),
        sets,
        grid: Arc::new(grid),
        ..TileMap::default()
    }
}
