//! A grid of tiles with their art.

use std::{collections::BTreeMap, fmt, sync::Arc};

use foldhash::HashMap;
use glam::{DAffine2, DVec2, IVec2, UVec2, Vec4};
use serde::Deserialize;

use super::{Cell, Grid, Image, Region};
use crate::base::{Blend, Color, Rect, color::premultiply};

/// What a tile layer draws. Clones share the grid, and two are equal if they share it.
#[derive(Clone)]
pub struct Tiles(Arc<Resolved>);

struct Resolved {
    map: TileMap<Image>,
    tiles: HashMap<u32, Tile>,
    /// How far a tile may reach from its cell's lower left corner, with Y down.
    overhang: Rect,
}

/// A tile layer, whose images are of the type `I`: paths while it is read, and then the pictures.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TileMap<I> {
    /// The size of a cell in points, and of the node's box in cells.
    pub cell: DVec2,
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
    /// What a tile is stretched to, and its place from the cell's lower left corner.
    pub size: Option<DVec2>,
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
pub(crate) enum TileOrder {
    #[default]
    RightDown,
    RightUp,
    LeftDown,
    LeftUp,
}

pub(crate) struct Tile {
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
    /// The numbers that have to be drawn. An animated one is, where animation is not played.
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        let frames = |number| self.animations.get(number).into_iter().flatten().map(|&(frame, _)| frame);
        self.grid.numbers.iter().flat_map(move |number| frames(number).chain([*number]))
    }

    /// `None` if `load` fails for an image, which it is given with its set's colour key.
    pub fn with_images<J>(self, mut load: impl FnMut(I, Option<Color>) -> Option<J>) -> Option<TileMap<J>> {
        let Self { cell, extent, order, sets, animations, grid } = self;
        let set = |TileSet { first, image, color_key, cut, size, offset, color }| {
            let image = image.map_or(Some(None), |image| load(image, color_key).map(Some))?;
            Some(TileSet { first, image, color_key, cut, size, offset, color })
        };
        Some(TileMap { cell, extent, order, sets: sets.into_iter().map(set).collect::<Option<_>>()?, animations, grid })
    }

    pub fn set_of(&self, number: u32) -> Option<&TileSet<I>> {
        self.sets[..self.sets.partition_point(|set| set.first <= number)].last()
    }
}

impl Cut {
    /// The part of `image` that is the tile at `index`, if it has one.
    pub fn region(self, index: u32, image: &Image) -> Option<Region> {
        let region = match self {
            Self::Single(region) => Some(region.unwrap_or(image.whole())).filter(|_| index == 0)?,
            Self::Sheet { tile, margin, spacing } => {
                let pitch = tile.saturating_add(UVec2::splat(spacing));
                let columns = image.size().x.saturating_add(spacing).checked_sub(margin)?.checked_div(pitch.x)?;
                let place = UVec2::new(index.checked_rem(columns)?, index / columns);
                Region { origin: place.saturating_mul(pitch).saturating_add(UVec2::splat(margin)), size: tile }
            }
        };
        region.fits(image).then_some(region)
    }
}

impl Tiles {
    pub(crate) fn new(map: TileMap<Image>) -> Self {
        let tile = |number: u32| {
            let set = map.set_of(number)?;
            let art = match &set.image {
                Some(image) => Some((image.clone(), set.cut.region(number - set.first, image)?)),
                None => (number == set.first).then_some(None)?,
            };
            let size = set.size.unwrap_or(art.as_ref().map_or(map.cell, |(_, region)| region.size.as_dvec2()));
            let is_opaque =
                set.color.is_opaque() && art.as_ref().is_none_or(|(image, region)| image.is_opaque(*region));
            Some((number, Tile { art, is_opaque, color: set.color, size, offset: set.offset }))
        };
        let tiles: HashMap<_, _> = map.numbers().filter_map(tile).collect();
        let places =
            tiles.values().flat_map(|tile| [0, Cell::DIAGONAL].map(|flip| tile.place(DVec2::ZERO, Cell(flip))));
        let overhang = places.fold(Rect { min: DVec2::new(0.0, -map.cell.y), max: map.cell.with_y(0.0) }, Rect::union);
        Self(Arc::new(Resolved { map, tiles, overhang }))
    }

    /// Width and height in points.
    pub fn size(&self) -> DVec2 {
        self.0.map.cell * self.0.map.extent.max(UVec2::ONE).as_dvec2()
    }

    pub(crate) fn map(&self) -> &TileMap<Image> {
        &self.0.map
    }

    /// The lowest number that is drawn and that no set has.
    pub(crate) fn missing_number(&self) -> Option<u32> {
        self.0.map.numbers().filter(|number| !self.0.tiles.contains_key(number)).min()
    }

    pub(crate) fn is_animated(&self) -> bool {
        self.cycle_lengths().next().is_some()
    }

    /// The seconds that each animation in the grid takes.
    pub(crate) fn cycle_lengths(&self) -> impl Iterator<Item = f64> {
        let in_use = self.0.map.animations.iter().filter(|(number, _)| self.0.map.grid.numbers.contains(number));
        in_use.map(|(_, frames)| frames.iter().map(|(_, seconds)| seconds).sum())
    }

    /// The range, in fractions of its size from its top left, that its tiles may reach.
    pub(crate) fn reach(&self) -> Rect {
        let Resolved { map, overhang, .. } = &*self.0;
        let [low, high] = map.grid.bounds.unwrap_or_default().map(|cell| (cell + IVec2::Y).as_dvec2() * map.cell);
        Rect { min: (low + overhang.min) / self.size(), max: (high + overhang.max) / self.size() }
    }

    /// Visits the tiles that may show in `range` at `time`, in the order of drawing, until `visit` gives `None`.
    /// Each comes with the map from fractions of its art to fractions of the layer, both from the top left.
    pub(crate) fn each(
        &self,
        range: Rect,
        time: f64,
        mut visit: impl FnMut(&Tile, DAffine2) -> Option<()>,
    ) -> Option<()> {
        let (Resolved { map, tiles, overhang }, size) = (&*self.0, self.size());
        let low = ((range.min * size - overhang.max) / map.cell - DVec2::Y).ceil().as_ivec2();
        let high = ((range.max * size - overhang.min) / map.cell - DVec2::Y).floor().as_ivec2();
        let reversed = [
            matches!(map.order, TileOrder::LeftDown | TileOrder::LeftUp),
            matches!(map.order, TileOrder::RightUp | TileOrder::LeftUp),
        ];
        map.grid.each([low, high], reversed, |at, cell| {
            let number = map.animations.get(&cell.number()).map_or(cell.number(), |frames| frame_at(frames, time));
            let Some(tile) = tiles.get(&number) else { return Some(()) };
            let place = tile.place((at + IVec2::Y).as_dvec2() * map.cell, cell);
            let (mut origin, mut sides) = (place.min / size, DVec2::AXES.map(|axis| axis * place.size() / size));
            for (side, _) in
                sides.iter_mut().zip([Cell::HORIZONTAL, Cell::VERTICAL]).filter(|(_, flip)| cell.has(*flip))
            {
                (origin, *side) = (origin + *side, -*side);
            }
            sides.rotate_left(cell.has(Cell::DIAGONAL).into());
            visit(tile, DAffine2::from_cols(sides[0], sides[1], origin))
        })
    }

    /// Premultiplied and unfiltered, at a fraction of its size from its top left.
    pub(crate) fn color_at(&self, at: DVec2, time: f64) -> Vec4 {
        let mut color = Vec4::ZERO;
        self.each(Rect { min: at, max: at }, time, |tile, place| {
            let within = place.inverse().transform_point2(at);
            if within.cmpge(DVec2::ZERO).all() && within.cmplt(DVec2::ONE).all() {
                let own = tile.art.as_ref().map_or(Vec4::ONE, |(image, region)| image.color_at(*region, within));
                let own = own * premultiply(tile.color.to_vec4());
                color = Blend::Normal.draw(own, color);
            }
            Some(())
        });
        color
    }
}

impl Tile {
    /// In a cell whose lower left corner is at `foot`, with Y down.
    fn place(&self, foot: DVec2, cell: Cell) -> Rect {
        let size = if cell.has(Cell::DIAGONAL) { DVec2::new(self.size.y, self.size.x) } else { self.size };
        let min = foot + DVec2::new(self.offset.x, -self.offset.y - size.y);
        Rect { min, max: min + size }
    }
}

fn frame_at(frames: &[(u32, f64)], time: f64) -> u32 {
    // The hair lets a time such as 0.3 reach the step at 3 × 0.1.
    let mut left = (time + 1e-9).rem_euclid(frames.iter().map(|(_, seconds)| seconds).sum());
    let is_showing = |&&(_, seconds): &&(u32, f64)| {
        left -= seconds;
        left < 0.0
    };
    frames.iter().find(is_showing).or(frames.first()).map_or(0, |&(number, _)| number)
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
