//! Which tile lies in which cell. It is sparse, so a map may be of any shape and reach any way.

use std::collections::BTreeMap;

use foldhash::HashSet;
use glam::IVec2;

pub(crate) const MAX_CELLS: u64 = 64_000_000;
/// Cells lie no further than this from the first.
pub(crate) const MAX_REACH: i64 = 1 << 28;
/// Tiles that lie on each other in one cell.
const MAX_STACK: usize = 64;
const SIDE: i32 = 16;
const RECENT: usize = 1024;
/// Room for [`MAX_CELLS`] in a map that is not square, but not for as many that are scattered.
const MAX_BLOCKS: usize = 300_000;

/// A tile's number and its flips, packed as Tiled packs them. Number 0 is no tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell(pub u32);

type Block = [[Cell; SIDE as usize]; SIDE as usize];

/// Columns run right and rows down.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Grid {
    /// By row and then column of blocks. Each has as many as its tallest stack needs.
    blocks: BTreeMap<(i32, i32), Vec<Block>>,
    block_count: usize,
    /// The first and the last column and row that have a tile.
    pub bounds: Option<[IVec2; 2]>,
    pub numbers: HashSet<u32>,
    /// Some of those, each at its remainder, which spares hashing every cell.
    recent: Vec<u32>,
}

/// A grid would be past one of its limits.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum GridError {
    #[error("the tiles are past the limit of 64 million cells")]
    Cells,
    #[error("a tile lies more than 268 million cells from the first")]
    Reach,
    #[error("more than {MAX_STACK} tiles lie in one cell")]
    Stack,
}

impl Cell {
    /// Each with its letter in a scene file. The diagonal one, which swaps X and Y, is applied first.
    pub const FLIPS: [(u32, char); 3] = [(Self::HORIZONTAL, 'h'), (Self::VERTICAL, 'v'), (Self::DIAGONAL, 'd')];
    pub const HORIZONTAL: u32 = 1 << 31;
    pub const VERTICAL: u32 = 1 << 30;
    pub const DIAGONAL: u32 = 1 << 29;
    pub const MAX_NUMBER: u32 = (1 << 28) - 1;

    pub fn number(self) -> u32 {
        self.0 & Self::MAX_NUMBER
    }

    pub fn has(self, flip: u32) -> bool {
        self.0 & flip != 0
    }
}

impl Grid {
    /// Lays `cells` from a column and row to the right, over any tiles that are there.
    pub fn put(&mut self, [column, row]: [i64; 2], mut cells: &[Cell]) -> Result<(), GridError> {
        if column.abs().max(row.abs()).max((column + cells.len() as i64).abs()) > MAX_REACH {
            return Err(GridError::Reach);
        }
        self.recent.resize(RECENT, 0);
        let (mut column, row) = (column as i32, row as i32);
        while let Some(part) = cells
            .split_off(..cells.len().min((SIDE - column.rem_euclid(SIDE)) as usize))
            .filter(|part| !part.is_empty())
        {
            let has_tile = |cell: &Cell| cell.number() != 0;
            if let Some((first, last)) = part.iter().position(has_tile).zip(part.iter().rposition(has_tile)) {
                let [first, last] = [first, last].map(|index| IVec2::new(column + index as i32, row));
                self.bounds = Some(self.bounds.map_or([first, last], |[low, high]| [low.min(first), high.max(last)]));
                let stack = self.blocks.entry((row.div_euclid(SIDE), column.div_euclid(SIDE))).or_default();
                let y = row.rem_euclid(SIDE) as usize;
                for (x, &cell) in (column.rem_euclid(SIDE) as usize..).zip(part).filter(|(_, cell)| has_tile(cell)) {
                    let level = stack.iter().position(|block| block[y][x].0 == 0).unwrap_or_else(|| {
                        self.block_count += 1;
                        stack.reserve_exact(1);
                        stack.push(Block::default());
                        stack.len() - 1
                    });
                    stack[level][y][x] = cell;
                    if std::mem::replace(&mut self.recent[cell.number() as usize % RECENT], cell.number())
                        != cell.number()
                    {
                        self.numbers.insert(cell.number());
                    }
                }
                if stack.len() > MAX_STACK {
                    return Err(GridError::Stack);
                }
                Self::check_blocks(self.block_count)?;
            }
            column += part.len() as i32;
        }
        Ok(())
    }

    /// As [`Self::put`], for one cell so many times in a row.
    pub fn put_run(&mut self, [column, row]: [i64; 2], cell: Cell, count: u32) -> Result<(), GridError> {
        const AT_ONCE: usize = 256;
        let cells = [cell; AT_ONCE];
        for done in (0..count as usize).step_by(AT_ONCE) {
            self.put([column + done as i64, row], &cells[..AT_ONCE.min(count as usize - done)])?;
        }
        Ok(())
    }

    /// A measure of its memory.
    pub fn blocks(&self) -> usize {
        self.block_count
    }

    /// Fails if grids of so many blocks in all are past the limit.
    pub fn check_blocks(blocks: usize) -> Result<(), GridError> {
        (blocks <= MAX_BLOCKS).then_some(()).ok_or(GridError::Cells)
    }

    /// Visits the tiles from the cell `low` to the cell `high`, row by row, until `visit` gives `None`.
    /// `reversed` tells on which axes to start from the high end.
    pub fn each(
        &self,
        [low, high]: [IVec2; 2],
        reversed: [bool; 2],
        mut visit: impl FnMut(IVec2, Cell) -> Option<()>,
    ) -> Option<()> {
        let Some([first, last]) = self.bounds else { return Some(()) };
        let (low, high) = (low.max(first), high.min(last));
        let [near, far] = [low, high].map(|corner| corner.div_euclid(IVec2::splat(SIDE)));
        let (mut found, mut next) = (Vec::new(), (near.y, near.x));
        while let Some((&(row, column), stack)) = self.blocks.range(next..).next().filter(|(key, _)| key.0 <= far.y) {
            found.extend((near.x..=far.x).contains(&column).then_some((IVec2::new(column, row) * SIDE, stack)));
            next = if column < far.x { (row, (column + 1).max(near.x)) } else { (row + 1, near.x) };
        }
        let steps = |corner: IVec2, axis: usize| {
            let (from, to) = ((low - corner)[axis].max(0), (high - corner)[axis].min(SIDE - 1));
            (from..=to).map(move |step| if reversed[axis] { from + to - step } else { step })
        };
        found.sort_by_key(|(corner, _)| [1, 0].map(|axis| if reversed[axis] { -corner[axis] } else { corner[axis] }));
        for blocks in found.chunk_by(|a, b| a.0.y == b.0.y) {
            for (y, (corner, stack)) in steps(blocks[0].0, 1).flat_map(|y| blocks.iter().map(move |block| (y, block))) {
                for x in steps(*corner, 0) {
                    let cells = stack.iter().map(|block| block[y as usize][x as usize]).take_while(|cell| cell.0 != 0);
                    cells.into_iter().try_for_each(|cell| visit(corner + IVec2::new(x, y), cell))?;
                }
            }
        }
        Some(())
    }

    /// A cell with a tile from each block, to tell roughly where the tiles are.
    pub fn landmarks(&self) -> impl Iterator<Item = IVec2> {
        self.blocks.iter().filter_map(|(&(row, column), stack)| {
            let index = stack.first()?.as_flattened().iter().position(|cell| cell.0 != 0)? as i32;
            Some(IVec2::new(column, row) * SIDE + IVec2::new(index % SIDE, index / SIDE))
        })
    }

    /// Rectangles that hold all the tiles, each as its top left cell and its rows, with the lower ones of a stack first.
    pub fn chunks(&self) -> impl Iterator<Item = Chunk> {
        let levels = self.blocks.values().map(Vec::len).max().unwrap_or(0);
        (0..levels).flat_map(move |level| {
            let blocks = self
                .blocks
                .iter()
                .filter_map(move |(&(row, column), stack)| Some((IVec2::new(column, row), stack.get(level)?)));
            let mut blocks = blocks.peekable();
            std::iter::from_fn(move || {
                let (first, block) = blocks.next()?;
                let (mut rows, mut next) = (block.map(Vec::from).to_vec(), first + IVec2::X);
                while let Some((_, block)) = blocks.next_if(|(place, _)| *place == next) {
                    rows.iter_mut().zip(block).for_each(|(row, more)| row.extend(more));
                    next.x += 1;
                }
                Some(Chunk { level, at: first * SIDE, rows })
            })
        })
    }
}

/// A rectangle of cells, 16 rows high and a multiple of 16 wide.
pub(crate) struct Chunk {
    /// How many tiles lie under these.
    pub level: usize,
    pub at: IVec2,
    pub rows: Vec<Vec<Cell>>,
}
