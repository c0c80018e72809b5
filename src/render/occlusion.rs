//! Which pixels of large, upright quads need drawing.
//!
//! Parallax art is mostly empty or opaque, and shading pixels is what limits a laptop. The screen
//! is a grid of cells. Going from the front to the back, each quad is drawn only in the cells
//! where it has paint and nothing opaque lies before it, and without blending where it is opaque.

use std::ops::Range;

use glam::{DVec2, IVec2};

use crate::{
    art::{Coverage, Edge},
    base::Rect,
};

/// One bit for each cell of a row.
type Cells = u128;

/// The smallest cell, in pixels. Smaller ones lose more to their triangles than they save.
const CELL: IVec2 = IVec2::new(16, 16);

/// An upright quad.
pub(super) struct Sheet<'a> {
    /// The pixels to draw, if nothing hides them.
    pub pixels: Rect,
    /// Where the top left of the image lies on screen, and the way from there to its bottom right.
    pub origin: DVec2,
    pub size: DVec2,
    pub coverage: &'a Coverage,
    pub edges: [Edge; 2],
    /// Whether the image's opaque pixels stay so when drawn.
    pub hides: bool,
}

/// The cells of the screen that the sheets so far hide.
pub(super) struct OcclusionGrid {
    content: Rect,
    cell: IVec2,
    /// By row of cells.
    hidden: Vec<Cells>,
}

/// A sheet's share of one row or column of cells.
struct Strip {
    /// The image's pixels that it reads. The second range is for those beyond a joint.
    reads: [Range<u32>; 2],
    /// Whether the sheet spans the cells' whole breadth.
    is_whole: bool,
}

impl OcclusionGrid {
    pub fn new(content: Rect) -> Self {
        let size = content.size().as_uvec2();
        let cell = CELL.max(IVec2::splat(size.x.div_ceil(Cells::BITS) as i32));
        Self { content, cell, hidden: vec![0; size.y.div_ceil(cell.y as u32) as usize] }
    }

    /// The rectangles in which `sheet` is opaque, and those in which it blends. Sheets come from the front to the back.
    pub fn cut(&mut self, sheet: &Sheet<'_>) -> [Vec<Rect>; 2] {
        // The pixels whose centres a rasteriser with the usual 8 bits of subpixel precision finds inside.
        let snap = |corner: DVec2| ((corner * 256.0).round() / 256.0 - 0.5).ceil();
        let pixels = Rect { min: snap(sheet.pixels.min), max: snap(sheet.pixels.max) };
        let Some(pixels) = pixels.intersect(self.content) else { return Default::default() };
        let (first_column, columns) = self.strips(sheet, pixels, 0);
        let (first_row, rows) = self.strips(sheet, pixels, 1);
        let whole_columns = mask(first_column, columns.iter().map(|column| column.is_whole));
        let mut opaque_cells = RectMerger::default();
        let mut blended_cells = RectMerger::default();
        let mut blocks = [Vec::new(), Vec::new()];
        for (row, strip) in (first_row..).zip(&rows) {
            let hidden = &mut self.hidden[row];
            let mut opaque: Cells = 0;
            let mut blended: Cells = 0;
            if gather(sheet.coverage, strip, &mut blocks) {
                let [painted, see_through] = &blocks;
                for (column, strip) in (first_column..).zip(&columns) {
                    let cell = 1 << column;
                    if *hidden & cell != 0 {
                        continue;
                    }
                    if sheet.hides && !strip.meets(see_through) {
                        opaque |= cell;
                    } else if strip.meets(painted) {
                        blended |= cell;
                    }
                }
            }
            if strip.is_whole {
                *hidden |= opaque & whole_columns;
            }
            opaque_cells.add(row, opaque);
            blended_cells.add(row, blended);
        }
        [opaque_cells, blended_cells].map(|merger| {
            let corner = |cell: IVec2| pixels.clamp(self.content.min + (cell * self.cell).as_dvec2());
            merger.rectangles.into_iter().map(|[min, max]| Rect { min: corner(min), max: corner(max) }).collect()
        })
    }

    /// The first cell that `pixels` reach on `axis`, and a strip for each from there on.
    fn strips(&self, sheet: &Sheet<'_>, pixels: Rect, axis: usize) -> (usize, Vec<Strip>) {
        let cell = f64::from(self.cell[axis]);
        let base = self.content.min[axis];
        let length = sheet.coverage.size[axis];
        let cells = ((pixels.min[axis] - base) / cell) as usize..((pixels.max[axis] - base) / cell).ceil() as usize;
        let strip = |number: usize| {
            let start = base + number as f64 * cell;
            let end = (start + cell).min(self.content.max[axis]);
            let from = start.max(pixels.min[axis]);
            let to = end.min(pixels.max[axis]);
            let [a, b] =
                [from + 0.5, to - 0.5].map(|at| (at - sheet.origin[axis]) / sheet.size[axis] * f64::from(length));
            // Filtering reads half a texel further, and a sampler rounds.
            let first = (a.min(b) - 0.51).floor() as i64;
            let last = (a.max(b) + 0.51).floor() as i64;
            let inside = Edge::Clamp.resolve(first, length)..Edge::Clamp.resolve(last, length) + 1;
            let beyond = match sheet.edges[axis] {
                Edge::Wrap if first < 0 => length - 1..length,
                Edge::Wrap if last >= length.into() => 0..1,
                _ => 0..0,
            };
            Strip { reads: [inside, beyond], is_whole: from == start && to == end }
        };
        (cells.start, cells.map(strip).collect())
    }
}

/// Combines the rows of blocks that `strip` reads, and tells whether any has paint.
fn gather(coverage: &Coverage, strip: &Strip, blocks: &mut [Vec<u64>; 2]) -> bool {
    for (all, row) in blocks.iter_mut().zip(coverage.row(0)) {
        all.clear();
        all.resize(row.len(), 0);
    }
    for block in strip.blocks().flatten() {
        for (all, row) in blocks.iter_mut().zip(coverage.row(block * Coverage::BLOCK)) {
            for (all, bits) in all.iter_mut().zip(row) {
                *all |= bits;
            }
        }
    }
    blocks[0].iter().any(|&bits| bits != 0)
}

impl Strip {
    fn blocks(&self) -> impl Iterator<Item = Range<u32>> {
        let reads = self.reads.iter().filter(|reads| !reads.is_empty());
        reads.map(|reads| reads.start / Coverage::BLOCK..reads.end.div_ceil(Coverage::BLOCK))
    }

    /// Whether any block that the strip reads is set in `bits`.
    fn meets(&self, bits: &[u64]) -> bool {
        self.blocks().any(|Range { start, end }| {
            (start / 64..end.div_ceil(64)).any(|word| {
                let below = start.saturating_sub(word * 64);
                let above = (word * 64 + 64).saturating_sub(end);
                bits[word as usize] & u64::MAX << below & u64::MAX >> above != 0
            })
        })
    }
}

/// The cells for which `bits`, counted from column `first`, are set.
fn mask(first: usize, bits: impl Iterator<Item = bool>) -> Cells {
    (first..).zip(bits).fold(0, |mask, (column, bit)| mask | Cells::from(bit) << column)
}

/// Joins cells into runs, and each run to an equal one above it.
#[derive(Default)]
struct RectMerger {
    /// Each is its first cell, and the one past its last.
    rectangles: Vec<[IVec2; 2]>,
    /// Those that reach down to the latest row, from left to right.
    open: Vec<usize>,
}

impl RectMerger {
    fn add(&mut self, row: usize, mut cells: Cells) {
        let row = row as i32;
        let above = self.open.len();
        let mut candidate = 0;
        while cells != 0 {
            let start = cells.trailing_zeros();
            let end = start + (cells >> start).trailing_ones();
            cells &= Cells::MAX.unbounded_shl(end);
            let start = start as i32;
            let end = end as i32;
            while candidate < above && self.rectangles[self.open[candidate]][0].x < start {
                candidate += 1;
            }
            let index = match self.open[..above].get(candidate) {
                Some(&index) if self.rectangles[index].map(|corner| corner.x) == [start, end] => index,
                _ => {
                    self.rectangles.push([IVec2::new(start, row), IVec2::new(end, row)]);
                    self.rectangles.len() - 1
                }
            };
            self.rectangles[index][1].y = row + 1;
            self.open.push(index);
        }
        self.open.drain(..above);
    }
}
