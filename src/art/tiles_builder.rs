//! Makes [`Tiles`] in code, within the limits of a scene file's `tiles`.

use std::{collections::BTreeMap, sync::Arc};

use glam::{DVec2, I64Vec2, IVec2, UVec2};

use super::{Cell, Cut, Grid, GridError, Image, MAX_CELLS, Region, TileMap, TileOrder, TileSet, Tiles};
use crate::base::Color;

/// The cells of a row that are gathered before they go into the grid.
const CELLS_AT_ONCE: usize = 1024;

/// Gathers the parts of a [`Tiles`]. [`Tiles::builder`] starts one.
#[derive(Clone, Debug)]
#[must_use]
pub struct TilesBuilder {
    cell_size: DVec2,
    grid_size: Option<UVec2>,
    order: TileOrder,
    sets: Vec<TileSet<Image>>,
    animations: BTreeMap<u32, Vec<(u32, f64)>>,
    grid: Grid,
    /// The cells given so far, the empty ones too.
    cell_count: u64,
    /// The column and the row after the last of those.
    end: I64Vec2,
}

/// What a run of tile numbers stands for: a scene file's entry in `sets`.
#[derive(Clone, Debug)]
#[must_use]
pub struct TileArt(TileSet<Image>);

/// The content of one cell: a tile's number and its flips. A plain number converts into one, and 0 is an empty cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TileCell {
    /// The tile's number.
    pub number: u32,
    /// Mirrors the tile left to right.
    pub flip_x: bool,
    /// Mirrors the tile top to bottom.
    pub flip_y: bool,
    /// Swaps the tile's axes before the other flips. With `flip_x`, that is a quarter turn clockwise.
    pub flip_diagonal: bool,
}

/// Why [`Tiles`] could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TilesError {
    /// A side of the cell is not above 0, or is not finite as an `f32`.
    #[error("a cell's size must be finite and above 0")]
    CellSize,
    /// A cell's number is too high, or a set's first number is too high or 0.
    #[error("{0} is no tile's number: tiles are numbered from 1 to {max}", max = Cell::MAX_NUMBER)]
    Number(u32),
    /// Two sets start at this number.
    #[error("two sets start at the number {0}")]
    DuplicateSet(u32),
    /// The set that starts at this number has a negative size, or a size or offset that is not finite as an `f32`.
    #[error("the set that starts at {0} has a negative size, or a size or offset that is not finite")]
    SetGeometry(u32),
    /// The animation of this number has a duration that is negative or not finite.
    #[error("the animation of tile {0} has a duration that is negative or not finite")]
    Duration(u32),
    /// There are more than 64 million cells, or fewer that are scattered so as to take the memory of that many.
    #[error("{}", GridError::Cells)]
    TooManyCells,
    /// A cell's column or row is beyond ±268 million.
    #[error("{}", GridError::TooFar)]
    TooFar,
    /// More than 64 tiles lie in one cell.
    #[error("{}", GridError::Stack)]
    StackTooHigh,
}

impl Tiles {
    /// Starts a tile layer whose cells are `cell_size` points large.
    ///
    /// ```
    /// use multiplane::{Image, Node, TileArt, TileCell, Tiles, image::RgbaImage};
    ///
    /// let sheet = Image::from_rgba(RgbaImage::new(64, 16));
    /// let tiles = Tiles::builder((16.0, 16.0))
    ///     .with_set(1, TileArt::sheet(sheet, (16, 16)))
    ///     .with_animation(3, [(3, 0.2), (4, 0.2)])
    ///     .with_rows((0, 0), [[0, 1, 0], [2, 3, 2]])?
    ///     .with_rows((2, 0), [[TileCell { flip_x: true, ..TileCell::new(1) }]])?
    ///     .build()?;
    /// assert_eq!(tiles.size(), (48.0, 32.0).into());
    /// let ground = Node::new().with_content(tiles);
    /// # Ok::<(), multiplane::TilesError>(())
    /// ```
    pub fn builder(cell_size: impl Into<DVec2>) -> TilesBuilder {
        TilesBuilder {
            cell_size: cell_size.into(),
            grid_size: None,
            order: TileOrder::default(),
            sets: Vec::new(),
            animations: BTreeMap::new(),
            grid: Grid::default(),
            cell_count: 0,
            end: I64Vec2::ONE,
        }
    }
}

impl TilesBuilder {
    /// Gives the tiles of `art` the numbers from `first` on, which is at least 1.
    pub fn with_set(mut self, first: u32, art: TileArt) -> Self {
        self.sets.push(TileSet { first, ..art.0 });
        self
    }

    /// Makes the cells of this `number` show these tiles in turn, each for its seconds.
    pub fn with_animation(mut self, number: u32, frames: impl IntoIterator<Item = (u32, f64)>) -> Self {
        self.animations.insert(number, frames.into_iter().collect());
        self
    }

    /// Sets the node's box, in columns and rows. Without it, the box goes as far as the rows do.
    pub fn with_grid(self, size: impl Into<UVec2>) -> Self {
        Self { grid_size: Some(size.into()), ..self }
    }

    /// Sets the order of drawing.
    pub fn with_order(self, order: TileOrder) -> Self {
        Self { order, ..self }
    }

    /// Adds `rows` of cells, from the top down. `at` is the column and row of the first cell, from the box's **top** left.
    /// Tiles stack on any that are already there.
    pub fn with_rows(
        mut self,
        at: impl Into<IVec2>,
        rows: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<TileCell>>>,
    ) -> Result<Self, TilesError> {
        let mut start = at.into().as_i64vec2();
        for row in rows {
            self.put_row(start, row.into_iter().map(Into::into))?;
            start.y += 1;
        }
        Ok(self)
    }

    /// Checks the sizes, sets and animations. A number that no set has is no error: see [`Tiles::missing_number`].
    pub fn build(self) -> Result<Tiles, TilesError> {
        let Self { cell_size, grid_size, order, mut sets, animations, grid, cell_count: _, end } = self;
        if !is_finite(cell_size) || cell_size.min_element() <= 0.0 {
            return Err(TilesError::CellSize);
        }
        sets.sort_by_key(|set| set.first);
        check_sets(&sets)?;
        for (&number, frames) in &animations {
            if frames.iter().any(|&(_, seconds)| seconds < 0.0 || !(seconds as f32).is_finite()) {
                return Err(TilesError::Duration(number));
            }
        }
        let extent = grid_size.unwrap_or(end.as_uvec2());
        Ok(Tiles::new(TileMap { cell: cell_size, extent, order, sets, animations, grid: Arc::new(grid) }))
    }

    /// Takes the row in parts, so that one that is past the limit is refused before it takes much memory.
    fn put_row(&mut self, mut at: I64Vec2, mut row: impl Iterator<Item = TileCell>) -> Result<(), TilesError> {
        loop {
            let cells = row.by_ref().take(CELLS_AT_ONCE).map(TileCell::pack).collect::<Result<Vec<_>, _>>()?;
            self.cell_count += cells.len() as u64;
            if self.cell_count > MAX_CELLS {
                return Err(TilesError::TooManyCells);
            }
            self.grid.put(at.to_array(), &cells).map_err(TilesError::from_grid)?;
            at.x += cells.len() as i64;
            if cells.len() < CELLS_AT_ONCE {
                self.end = self.end.max(at + I64Vec2::Y);
                return Ok(());
            }
        }
    }
}

/// `sets` are in the order of their first numbers.
fn check_sets(sets: &[TileSet<Image>]) -> Result<(), TilesError> {
    for set in sets {
        if !(1..=Cell::MAX_NUMBER).contains(&set.first) {
            return Err(TilesError::Number(set.first));
        }
        let size = set.size.unwrap_or_default();
        if !is_finite(size) || size.min_element() < 0.0 || !is_finite(set.offset) {
            return Err(TilesError::SetGeometry(set.first));
        }
    }
    match sets.windows(2).find(|pair| pair[0].first == pair[1].first) {
        Some(pair) => Err(TilesError::DuplicateSet(pair[0].first)),
        None => Ok(()),
    }
}

/// The GPU works in `f32`, in which a large number is infinite.
fn is_finite(pair: DVec2) -> bool {
    pair.as_vec2().is_finite()
}

impl TileArt {
    /// As many tiles of `tile_size` pixels as fit in `image`, numbered in reading order.
    pub fn sheet(image: Image, tile_size: impl Into<UVec2>) -> Self {
        Self::spaced_sheet(image, tile_size, 0, 0)
    }

    /// As [`Self::sheet`], with `margin` pixels before the first tile on each axis and `spacing` pixels between tiles.
    pub fn spaced_sheet(image: Image, tile_size: impl Into<UVec2>, margin: u32, spacing: u32) -> Self {
        Self::new(Some(image), Cut::Sheet { tile: tile_size.into(), margin, spacing })
    }

    /// One tile, which is all of `image`.
    pub fn image(image: Image) -> Self {
        Self::new(Some(image), Cut::Single(None))
    }

    /// One tile, which is this `region` of `image`.
    pub fn region(image: Image, region: Region) -> Self {
        Self::new(Some(image), Cut::Single(Some(region)))
    }

    /// One tile, which fills its cell with `color`.
    pub fn solid(color: Color) -> Self {
        Self::new(None, Cut::Single(None)).with_color(color)
    }

    /// Stretches each tile to `size` points. A tile stands on its cell's lower left corner, and may be larger than the cell.
    pub fn with_size(self, size: impl Into<DVec2>) -> Self {
        Self(TileSet { size: Some(size.into()), ..self.0 })
    }

    /// Moves each tile from its cell's lower left corner by `offset` points, with Y up.
    pub fn with_offset(self, offset: impl Into<DVec2>) -> Self {
        Self(TileSet { offset: offset.into(), ..self.0 })
    }

    /// Multiplies `color` into each tile.
    pub fn with_color(self, color: Color) -> Self {
        Self(TileSet { color, ..self.0 })
    }

    /// [`TilesBuilder::with_set`] gives it its first number.
    fn new(image: Option<Image>, cut: Cut) -> Self {
        Self(TileSet::new(0, image, cut))
    }
}

impl TileCell {
    /// The tile of this number, not flipped.
    pub const fn new(number: u32) -> Self {
        Self { number, flip_x: false, flip_y: false, flip_diagonal: false }
    }

    fn pack(self) -> Result<Cell, TilesError> {
        if self.number > Cell::MAX_NUMBER {
            return Err(TilesError::Number(self.number));
        }
        let bit = |is_set: bool, bit: u32| if is_set { bit } else { 0 };
        let flips = bit(self.flip_x, Cell::HORIZONTAL)
            | bit(self.flip_y, Cell::VERTICAL)
            | bit(self.flip_diagonal, Cell::DIAGONAL);
        Ok(Cell(self.number | flips))
    }
}

impl From<u32> for TileCell {
    fn from(number: u32) -> Self {
        Self::new(number)
    }
}

impl TilesError {
    fn from_grid(error: GridError) -> Self {
        match error {
            GridError::Cells => Self::TooManyCells,
            GridError::TooFar => Self::TooFar,
            GridError::Stack => Self::StackTooHigh,
        }
    }
}
