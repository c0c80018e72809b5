//! Which tile lies in which cell. It is sparse, so a map may be of any shape and extend in any direction.

use std::{collections::BTreeMap, ops::ControlFlow};

use foldhash::HashSet;
use glam::{BVec2, IVec2};

pub(crate) const MAX_CELLS: u64 = 64_000_000;
/// Cells lie no further than this from the first.
const MAX_DISTANCE: i64 = 1 << 28;
/// Tiles that lie on each other in one cell.
const MAX_STACK: usize = 64;
/// The side of a block, in cells.
const SIDE: i32 = 16;
/// The length of [`Grid::recent_numbers`].
const RECENT_NUMBERS: usize = 1024;
/// Room for [`MAX_CELLS`] in a map that is not square, but not for as many that are scattered.
const MAX_BLOCKS: usize = 300_000;

/// A tile's number and its flips, packed as Tiled packs them. Number 0 is no tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell(pub u32);

type Block = [[Cell; SIDE as usize]; SIDE as usize];

/// The blocks at one place, from the lowest tiles up.
struct BlockStack<'a> {
    /// Their top left cell.
    corner: IVec2,
    blocks: &'a [Block],
}

/// Columns run right and rows down.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Grid {
    /// By row and then column of blocks. Each place has as many blocks as its tallest stack of tiles needs.
    blocks: BTreeMap<(i32, i32), Vec<Block>>,
    block_count: usize,
    /// The first and the last column and row that have a tile.
    pub bounds: Option<[IVec2; 2]>,
    /// Of all its tiles.
    pub numbers: HashSet<u32>,
    /// A cache of `numbers`, indexed by the number's remainder, which spares hashing every cell.
    recent_numbers: Vec<u32>,
}

/// A grid would be past one of its limits.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum GridError {
    #[error("the tiles are past the limit of 64 million cells")]
    Cells,
    #[error("a tile lies more than 268 million cells from the first")]
    TooFar,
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
        if column.abs().max(row.abs()).max((column + cells.len() as i64).abs()) > MAX_DISTANCE {
            return Err(GridError::TooFar);
        }
        self.recent_numbers.resize(RECENT_NUMBERS, 0);
        let mut at = IVec2::new(column as i32, row as i32);
        while !cells.is_empty() {
            let room_in_block = (SIDE - at.x.rem_euclid(SIDE)) as usize;
            let (part, rest) = cells.split_at(room_in_block.min(cells.len()));
            self.put_in_block(at, part)?;
            at.x += part.len() as i32;
            cells = rest;
        }
        Ok(())
    }

    /// As [`Self::put`], for `cells` that end within the block of `at`.
    fn put_in_block(&mut self, at: IVec2, cells: &[Cell]) -> Result<(), GridError> {
        let has_tile = |cell: &Cell| cell.number() != 0;
        let Some(first) = cells.iter().position(has_tile) else { return Ok(()) };
        let last = cells.iter().rposition(has_tile).unwrap_or(first);
        let [first, last] = [first, last].map(|index| at + IVec2::X * index as i32);
        self.bounds = match self.bounds {
            Some([low, high]) => Some([low.min(first), high.max(last)]),
            None => Some([first, last]),
        };
        let stack = self.blocks.entry((at.y.div_euclid(SIDE), at.x.div_euclid(SIDE))).or_default();
        let y = at.y.rem_euclid(SIDE) as usize;
        for (x, &cell) in (at.x.rem_euclid(SIDE) as usize..).zip(cells).filter(|(_, cell)| has_tile(cell)) {
            let level = stack.iter().position(|block| block[y][x].0 == 0).unwrap_or(stack.len());
            if level == stack.len() {
                stack.reserve_exact(1);
                stack.push(Block::default());
                self.block_count += 1;
            }
            stack[level][y][x] = cell;
            let recent = &mut self.recent_numbers[cell.number() as usize % RECENT_NUMBERS];
            if *recent != cell.number() {
                *recent = cell.number();
                self.numbers.insert(cell.number());
            }
        }
        if stack.len() > MAX_STACK {
            return Err(GridError::Stack);
        }
        Self::check_blocks(self.block_count)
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
    pub fn block_count(&self) -> usize {
        self.block_count
    }

    /// Fails if grids of so many blocks in all are past the limit.
    pub fn check_blocks(blocks: usize) -> Result<(), GridError> {
        if blocks > MAX_BLOCKS { Err(GridError::Cells) } else { Ok(()) }
    }

    /// Visits the tiles from the cell `low` to the cell `high`, row by row, until `visit` breaks.
    /// `reversed` tells on which axes to start from the high end.
    pub fn try_for_each(
        &self,
        low: IVec2,
        high: IVec2,
        reversed: BVec2,
        mut visit: impl FnMut(IVec2, Cell) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some([first, last]) = self.bounds else { return ControlFlow::Continue(()) };
        let low = low.max(first);
        let high = high.min(last);
        // The columns or rows of a block that are in range, in the order of visiting.
        let steps = |corner: IVec2, axis: usize| {
            let from = (low - corner)[axis].max(0);
            let to = (high - corner)[axis].min(SIDE - 1);
            let is_reversed = reversed.test(axis);
            (from..=to).map(move |step| if is_reversed { from + to - step } else { step })
        };
        let mut stacks = self.stacks_between(low, high);
        stacks.sort_by_key(|stack| {
            let order = IVec2::select(reversed, -stack.corner, stack.corner);
            (order.y, order.x)
        });
        for row_of_stacks in stacks.chunk_by(|a, b| a.corner.y == b.corner.y) {
            for y in steps(row_of_stacks[0].corner, 1) {
                for stack in row_of_stacks {
                    for x in steps(stack.corner, 0) {
                        let cells = stack.blocks.iter().map(|block| block[y as usize][x as usize]);
                        for cell in cells.take_while(|cell| cell.0 != 0) {
                            visit(stack.corner + IVec2::new(x, y), cell)?;
                        }
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Those that hold the cells from `low` to `high`. It seeks past the others, and past rows that have none.
    fn stacks_between(&self, low: IVec2, high: IVec2) -> Vec<BlockStack<'_>> {
        let first = low.div_euclid(IVec2::splat(SIDE));
        let last = high.div_euclid(IVec2::splat(SIDE));
        let mut stacks = Vec::new();
        let mut next = (first.y, first.x);
        while let Some((&(row, column), blocks)) = self.blocks.range(next..).next()
            && row <= last.y
        {
            if (first.x..=last.x).contains(&column) {
                stacks.push(BlockStack { corner: IVec2::new(column, row) * SIDE, blocks });
            }
            next = if column < last.x { (row, (column + 1).max(first.x)) } else { (row + 1, first.x) };
        }
        stacks
    }

    /// A cell with a tile from each block, to tell roughly where the tiles are.
    pub fn sample_cells(&self) -> impl Iterator<Item = IVec2> {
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
                let mut rows = block.map(Vec::from).to_vec();
                // Blocks that are side by side join into one chunk.
                let mut next = first + IVec2::X;
                while let Some((_, block)) = blocks.next_if(|(place, _)| *place == next) {
                    for (row, more) in rows.iter_mut().zip(block) {
                        row.extend(more);
                    }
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
    /// Its top left cell.
    pub at: IVec2,
    pub rows: Vec<Vec<Cell>>,
}
