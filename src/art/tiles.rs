//! A grid of tiles with their art.

use std::{collections::BTreeMap, fmt, ops::ControlFlow, sync::Arc};

use foldhash::HashMap;
use glam::{BVec2, DAffine2, DVec2, IVec2, UVec2, Vec4};
use serde::Deserialize;

use super::{Cell, Grid, Image, Region};
use crate::base::{Blend, Color, Rect, color::premultiply};

/// Added to a time, so that one such as 0.3 is not just short of the step at 3 × 0.1.
const TIME_EPSILON: f64 = 1e-9;

/// What a tile layer draws. [`Tiles::builder`] makes one. Clones share the grid, and two are equal if they share it.
#[derive(Clone)]
pub struct Tiles(Arc<Resolved>);

struct Resolved {
    map: TileMap<Image>,
    /// By number, those that the grid and its animations use.
    tiles: HashMap<u32, Tile>,
    /// How far a tile may extend from its cell's lower left corner, with Y down.
    overhang: Rect,
}

/// A tile layer, whose images are of the type `I`: paths while it is read, and then the pictures.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TileMap<I> {
    /// The size of a cell in points.
    pub cell: DVec2,
    /// The size of the node's box in cells.
    pub extent: UVec2,
    pub order: TileOrder,
    /// By their first numbers.
    pub sets: Vec<TileSet<I>>,
    /// For a number, the tiles that it shows in turn, each with its seconds.
    pub animations: BTreeMap<u32, Vec<(u32, f64)>>,
    pub grid: Arc<Grid>,
}

/// Tiles that have consecutive numbers.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TileSet<I> {
    pub first: u32,
    /// Without one, the tile is a cell's worth of `color`.
    pub image: Option<I>,
    pub color_key: Option<Color>,
    pub cut: Cut,
    /// What a tile is stretched to.
    pub size: Option<DVec2>,
    /// A tile's place from the cell's lower left corner, with Y up.
    pub offset: DVec2,
    pub color: Color,
}

/// How an image is cut into tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cut {
    /// One tile: the whole image, or a part.
    Single(Option<Region>),
    /// As many as fit, in reading order.
    Sheet { tile: UVec2, margin: u32, spacing: u32 },
}

/// The order in which cells are drawn, which shows where tiles overlap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum TileOrder {
    /// Each row from left to right, and the rows from the top down.
    #[default]
    RightDown,
    /// Each row from left to right, and the rows from the bottom up.
    RightUp,
    /// Each row from right to left, and the rows from the top down.
    LeftDown,
    /// Each row from right to left, and the rows from the bottom up.
    LeftUp,
}

/// What one number draws.
pub(crate) struct Tile {
    /// `None` for a solid tile.
    pub art: Option<(Image, Region)>,
    pub color: Color,
    pub is_opaque: bool,
    size: DVec2,
    offset: DVec2,
}

impl<I> TileSet<I> {
    pub fn new(first: u32, image: Option<I>, cut: Cut) -> Self {
        Self { first, image, color_key: None, cut, size: None, offset: DVec2::ZERO, color: Color::WHITE }
    }
}

impl<I> TileMap<I> {
    /// The numbers in the grid and the frames of their animations. An animated number is itself drawn in exports.
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        let frames = |number| self.animations.get(number).into_iter().flatten().map(|&(frame, _)| frame);
        self.grid.numbers.iter().flat_map(move |number| frames(number).chain([*number]))
    }

    /// `None` if `load` fails for an image, which it is given with its set's colour key.
    pub fn with_images<J>(self, mut load: impl FnMut(I, Option<Color>) -> Option<J>) -> Option<TileMap<J>> {
        let Self { cell, extent, order, sets, animations, grid } = self;
        let mut loaded_sets = Vec::with_capacity(sets.len());
        for TileSet { first, image, color_key, cut, size, offset, color } in sets {
            let image = match image {
                Some(image) => Some(load(image, color_key)?),
                None => None,
            };
            loaded_sets.push(TileSet { first, image, color_key, cut, size, offset, color });
        }
        Some(TileMap { cell, extent, order, sets: loaded_sets, animations, grid })
    }

    /// The last set that starts at `number` or before it.
    pub fn set_of(&self, number: u32) -> Option<&TileSet<I>> {
        self.sets[..self.sets.partition_point(|set| set.first <= number)].last()
    }
}

impl Cut {
    /// The part of `image` that is the tile at `index`, if it has one.
    pub fn region(self, index: u32, image: &Image) -> Option<Region> {
        let region = match self {
            Self::Single(_) if index > 0 => return None,
            Self::Single(region) => region.unwrap_or(image.whole()),
            Self::Sheet { tile, margin, spacing } => {
                let pitch = tile.saturating_add(UVec2::splat(spacing));
                let columns = image.size().x.saturating_add(spacing).checked_sub(margin)?.checked_div(pitch.x)?;
                let place = UVec2::new(index.checked_rem(columns)?, index / columns);
                Region { origin: place.saturating_mul(pitch).saturating_add(UVec2::splat(margin)), size: tile }
            }
        };
        if region.fits(image) { Some(region) } else { None }
    }
}

impl Tiles {
    pub(crate) fn new(map: TileMap<Image>) -> Self {
        let mut tiles = HashMap::default();
        let mut overhang = Rect { min: DVec2::new(0.0, -map.cell.y), max: DVec2::new(map.cell.x, 0.0) };
        for number in map.numbers() {
            let Some(tile) = Tile::of_number(number, &map) else { continue };
            for cell in [Cell(0), Cell(Cell::DIAGONAL)] {
                overhang = overhang.union(tile.place(DVec2::ZERO, cell));
            }
            tiles.insert(number, tile);
        }
        Self(Arc::new(Resolved { map, tiles, overhang }))
    }

    /// Width and height in points.
    pub fn size(&self) -> DVec2 {
        self.0.map.cell * self.0.map.extent.max(UVec2::ONE).as_dvec2()
    }

    pub(crate) fn map(&self) -> &TileMap<Image> {
        &self.0.map
    }

    /// The lowest number that is in use and that no set has. Its cells are empty.
    pub fn missing_number(&self) -> Option<u32> {
        self.0.map.numbers().filter(|number| !self.0.tiles.contains_key(number)).min()
    }

    pub(crate) fn is_animated(&self) -> bool {
        self.cycle_lengths().next().is_some()
    }

    /// The seconds that each animation in the grid takes.
    pub(crate) fn cycle_lengths(&self) -> impl Iterator<Item = f64> {
        let map = self.map();
        let in_use = map.animations.iter().filter(|(number, _)| map.grid.numbers.contains(number));
        in_use.map(|(_, frames)| frames.iter().map(|(_, seconds)| seconds).sum())
    }

    /// The range, in fractions of its size from its top left, that its tiles may cover.
    pub(crate) fn bounds(&self) -> Rect {
        let Resolved { map, overhang, .. } = &*self.0;
        let [low, high] = map.grid.bounds.unwrap_or_default().map(|cell| (cell + IVec2::Y).as_dvec2() * map.cell);
        Rect { min: (low + overhang.min) / self.size(), max: (high + overhang.max) / self.size() }
    }

    /// Visits the tiles that may show in `range` at `time`, in the order of drawing, until `visit` breaks.
    /// Each comes with the map from fractions of its art to fractions of the layer, both from the top left.
    pub(crate) fn try_for_each(
        &self,
        range: Rect,
        time: f64,
        mut visit: impl FnMut(&Tile, DAffine2) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Resolved { map, tiles, overhang } = &*self.0;
        let size = self.size();
        let low = ((range.min * size - overhang.max) / map.cell - DVec2::Y).ceil().as_ivec2();
        let high = ((range.max * size - overhang.min) / map.cell - DVec2::Y).floor().as_ivec2();
        let reversed = BVec2::new(
            matches!(map.order, TileOrder::LeftDown | TileOrder::LeftUp),
            matches!(map.order, TileOrder::RightUp | TileOrder::LeftUp),
        );
        map.grid.try_for_each(low, high, reversed, |at, cell| {
            let number = map.animations.get(&cell.number()).map_or(cell.number(), |frames| frame_at(frames, time));
            let Some(tile) = tiles.get(&number) else { return ControlFlow::Continue(()) };
            let place = tile.place((at + IVec2::Y).as_dvec2() * map.cell, cell);
            visit(tile, flipped(place.min / size, place.size() / size, cell))
        })
    }

    /// Premultiplied and unfiltered, at a fraction of its size from its top left.
    pub(crate) fn color_at(&self, at: DVec2, time: f64) -> Vec4 {
        let mut color = Vec4::ZERO;
        _ = self.try_for_each(Rect { min: at, max: at }, time, |tile, place| {
            let within = place.inverse().transform_point2(at);
            if within.cmpge(DVec2::ZERO).all() && within.cmplt(DVec2::ONE).all() {
                let texel = tile.art.as_ref().map_or(Vec4::ONE, |(image, region)| image.color_at(*region, within));
                let tinted = texel * premultiply(tile.color.to_vec4());
                color = Blend::Normal.draw(tinted, color);
            }
            ControlFlow::Continue(())
        });
        color
    }
}

impl Tile {
    /// `None` if no set has that number.
    fn of_number(number: u32, map: &TileMap<Image>) -> Option<Self> {
        let set = map.set_of(number)?;
        let index = number - set.first;
        let art = match &set.image {
            Some(image) => Some((image.clone(), set.cut.region(index, image)?)),
            None if index == 0 => None,
            None => return None,
        };
        let own_size = art.as_ref().map_or(map.cell, |(_, region)| region.size.as_dvec2());
        let is_opaque = set.color.is_opaque() && art.as_ref().is_none_or(|(image, region)| image.is_opaque(*region));
        Some(Self { art, is_opaque, color: set.color, size: set.size.unwrap_or(own_size), offset: set.offset })
    }

    /// In a cell whose lower left corner is at `corner`, with Y down.
    fn place(&self, corner: DVec2, cell: Cell) -> Rect {
        let size = if cell.has(Cell::DIAGONAL) { DVec2::new(self.size.y, self.size.x) } else { self.size };
        let min = corner + DVec2::new(self.offset.x, -self.offset.y - size.y);
        Rect { min, max: min + size }
    }
}

/// The map from the unit square to the rectangle of this `origin` and `size`, with the flips of `cell`.
#[inline]
fn flipped(mut origin: DVec2, size: DVec2, cell: Cell) -> DAffine2 {
    let mut across = DVec2::new(size.x, 0.0);
    let mut down = DVec2::new(0.0, size.y);
    if cell.has(Cell::HORIZONTAL) {
        origin += across;
        across = -across;
    }
    if cell.has(Cell::VERTICAL) {
        origin += down;
        down = -down;
    }
    if cell.has(Cell::DIAGONAL) {
        std::mem::swap(&mut across, &mut down);
    }
    DAffine2::from_cols(across, down, origin)
}

/// The number that an animation shows at `time`.
fn frame_at(frames: &[(u32, f64)], time: f64) -> u32 {
    let cycle_length = frames.iter().map(|(_, seconds)| seconds).sum();
    let mut remaining = (time + TIME_EPSILON).rem_euclid(cycle_length);
    for &(number, seconds) in frames {
        remaining -= seconds;
        if remaining < 0.0 {
            return number;
        }
    }
    frames.first().map_or(0, |&(number, _)| number)
}

impl PartialEq for Tiles {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Tiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tiles({}x{})", self.0.map.extent.x, self.0.map.extent.y)
    }
}
