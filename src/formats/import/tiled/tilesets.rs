//! A map's tilesets, which say what each number stands for.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::{DVec2, UVec2};

use super::{Importer, model, read};
use crate::{
    art::{Cell, Cut, Grid, Region, TileMap, TileSet},
    base::Diagnostic,
    formats::import::level::flipped,
};

pub(super) struct Tilesets(Vec<Tileset>);

pub(super) struct Tileset {
    pub data: model::Tileset,
    /// The file that holds it, which its paths are relative to.
    file: PathBuf,
}

impl Tilesets {
    /// `holder` is the file that lists them.
    pub fn load(importer: &Importer<'_>, holder: &Path, listed: Vec<model::Tileset>) -> Result<Self, Diagnostic> {
        let mut tilesets = Vec::new();
        for mut data in listed {
            let mut file = holder.to_owned();
            if let Some(source) = &data.source {
                file = holder.with_file_name(source);
                data = model::Tileset { firstgid: data.firstgid, ..read(importer, &file, "tileset")? };
            }
            data.tiles.sort_by_key(|tile| tile.id);
            tilesets.push(Tileset { data, file });
        }
        tilesets.sort_by_key(|tileset| tileset.data.firstgid);
        Ok(Self(tilesets))
    }

    /// The one whose numbers start last at or before `number`.
    pub fn of(&self, number: u32) -> Option<&Tileset> {
        self.0[..self.0.partition_point(|tileset| tileset.data.firstgid <= number)].last()
    }

    /// `grid` with the sets and the animations that it uses. A number that no tileset has gets none.
    /// `None` if one of the images is missing.
    pub fn tile_map(
        &self,
        importer: &mut Importer<'_>,
        grid: Grid,
        cell: DVec2,
        layer_name: &str,
    ) -> Option<TileMap<String>> {
        let frames = |&number: &u32| Some((number, self.of(number)?.frames(number)?));
        let animations = grid.numbers.iter().filter_map(frames).collect();
        let mut map = TileMap { cell, animations, grid: Arc::new(grid), ..TileMap::default() };
        let sets: BTreeMap<_, _> =
            map.numbers().filter_map(|number| self.of(number)?.set(number, cell)).map(|set| (set.first, set)).collect();
        for TileSet { first, image, color_key, cut, size, offset, color } in sets.into_values() {
            let image = match image {
                Some(file) => Some(importer.found_image(&file, layer_name)?),
                None => None,
            };
            map.sets.push(TileSet { first, image, color_key, cut, size, offset, color });
        }
        Some(map)
    }
}

impl Tileset {
    /// The set that has the tile: the whole sheet, or one image of a collection.
    pub fn set(&self, number: u32, cell: DVec2) -> Option<TileSet<PathBuf>> {
        let data = &self.data;
        let (first, image, cut) = match &data.image {
            Some(image) => {
                let tile = UVec2::new(data.tilewidth, data.tileheight);
                (data.firstgid, image, Cut::Sheet { tile, margin: data.margin, spacing: data.spacing })
            }
            None => {
                let tile = self.tile(number)?;
                let part =
                    tile.width.zip(tile.height).map(|(width, height)| Region::new(tile.x, tile.y, width, height));
                (number, tile.image.as_ref()?, Cut::Single(part))
            }
        };
        let mut set = TileSet::new(first, Some(self.file.with_file_name(image)), cut);
        set.color_key = model::color(&data.transparentcolor);
        set.offset = self.offset();
        if data.tilerendersize == "grid" {
            let tile_size = DVec2::new(data.tilewidth.into(), data.tileheight.into());
            let size = self.fitted(tile_size, cell);
            set.size = Some(size);
            set.offset = set.offset * size / tile_size + (cell - size) / 2.0;
        }
        Some(set)
    }

    /// The size at which a tile is drawn in the middle of `room`.
    pub fn fitted(&self, tile_size: DVec2, room: DVec2) -> DVec2 {
        if self.data.fillmode == "preserve-aspect-fit" { tile_size * (room / tile_size).min_element() } else { room }
    }

    /// With Y up.
    pub fn offset(&self) -> DVec2 {
        flipped(DVec2::new(self.data.tileoffset.x, self.data.tileoffset.y))
    }

    /// The number and the seconds of each frame, if the tile is animated.
    pub fn frames(&self, number: u32) -> Option<Vec<(u32, f64)>> {
        let animation = &self.tile(number)?.animation;
        if animation.is_empty() {
            return None;
        }
        let frame = |frame: &model::Frame| {
            let number = self.data.firstgid.saturating_add(frame.tileid).min(Cell::MAX_NUMBER);
            (number, f64::from(frame.duration) / 1000.0)
        };
        Some(animation.iter().map(frame).collect())
    }

    fn tile(&self, number: u32) -> Option<&model::Tile> {
        let index = self.data.tiles.binary_search_by_key(&(number - self.data.firstgid), |tile| tile.id).ok()?;
        Some(&self.data.tiles[index])
    }
}
