//! Where an image is empty and where it is opaque, so that neither costs a blend.

use glam::UVec2;

use super::{Image, Region};

/// Two bits for each square block of an image's pixels.
#[derive(Debug)]
pub(crate) struct Coverage {
    pub size: UVec2,
    /// The smallest region that holds every pixel that is not transparent.
    pub bounds: Region,
    words_per_row: usize,
    /// Set where a block has a pixel that is not transparent. The first row stands for all rows outside `bounds`,
    /// and the rows within follow it.
    painted: Vec<u64>,
    /// Set where a block has a pixel that is not opaque. Its rows are as those of `painted`.
    see_through: Vec<u64>,
}

impl Coverage {
    /// The side of a block, in pixels.
    pub const BLOCK: u32 = 4;

    pub(super) fn of(image: &Image) -> Self {
        let bounds = image.paint_bounds();
        let mut coverage = Self::uniform(image.size(), bounds, 0);
        // For each column, the OR and the AND of its alphas in one row of blocks.
        let mut any_alpha = vec![0; image.size().x as usize];
        let mut all_alpha = any_alpha.clone();
        for block in bounds.origin.y / Self::BLOCK..bounds.end().y.div_ceil(Self::BLOCK) {
            any_alpha.fill(0);
            all_alpha.fill(255);
            for y in block * Self::BLOCK..((block + 1) * Self::BLOCK).min(image.size().y) {
                let row = image.row(y);
                let start = row.start as usize;
                all_alpha[..start].fill(0);
                all_alpha[start + row.pixels.len()..].fill(0);
                let columns = any_alpha[start..].iter_mut().zip(&mut all_alpha[start..]);
                for (pixel, (any_alpha, all_alpha)) in row.pixels.iter().zip(columns) {
                    let alpha = (u32::from_le_bytes(*pixel) >> 24) as u8;
                    *any_alpha |= alpha;
                    *all_alpha &= alpha;
                }
            }
            coverage.painted.extend(pack(&any_alpha, 0));
            coverage.see_through.extend(pack(&all_alpha, 255));
        }
        coverage
    }

    /// For pixels that are not known: each may have paint, and none is surely opaque.
    pub fn unknown(size: UVec2) -> Self {
        Self::uniform(size, Region::of_size(size), u64::MAX)
    }

    fn uniform(size: UVec2, bounds: Region, painted: u64) -> Self {
        let words_per_row = size.x.max(1).div_ceil(Self::BLOCK * 64) as usize;
        Self {
            size,
            bounds,
            words_per_row,
            painted: vec![painted; words_per_row],
            see_through: vec![u64::MAX; words_per_row],
        }
    }

    /// The bits of the row of blocks that holds the pixels of row `y`: painted, and see-through.
    pub fn row(&self, y: u32) -> [&[u64]; 2] {
        let mut start = match (y / Self::BLOCK).checked_sub(self.bounds.origin.y / Self::BLOCK) {
            Some(row_in_bounds) => (row_in_bounds as usize + 1) * self.words_per_row,
            None => 0,
        };
        if start >= self.painted.len() {
            start = 0;
        }
        [&self.painted, &self.see_through].map(|bits| &bits[start..][..self.words_per_row])
    }
}

/// One bit for each block of `alphas`, set if any of them is not `uniform`. The first block is the lowest bit.
fn pack(alphas: &[u8], uniform: u8) -> impl Iterator<Item = u64> {
    const BLOCK: usize = Coverage::BLOCK as usize;
    alphas.chunks(BLOCK * 64).map(move |word| {
        let (blocks, rest) = word.as_chunks::<BLOCK>();
        let last = u64::from(rest.iter().any(|&alpha| alpha != uniform));
        blocks.iter().rfold(last, |bits, block| bits << 1 | u64::from(*block != [uniform; BLOCK]))
    })
}
