//! Where an image is empty and where it is opaque, so that neither costs a blend.

use glam::UVec2;

use super::image::{Pixel, Region};

/// Two bits for each square block of an image's pixels.
#[derive(Debug)]
pub(crate) struct Coverage {
    pub size: UVec2,
    /// The smallest region that holds every pixel that is not transparent.
    pub bounds: Region,
    words_per_row: usize,
    /// Set where a block has a pixel that is not transparent.
    painted: Vec<u64>,
    /// Set where a block has a pixel that is not opaque.
    see_through: Vec<u64>,
}

impl Coverage {
    /// The side of a block, in pixels.
    pub const BLOCK: u32 = 4;

    pub fn of(size: UVec2, pixels: &[Pixel]) -> Self {
        let (width, block) = (size.x.max(1) as usize, Self::BLOCK as usize);
        let words_per_row = width.div_ceil(block * 64);
        let (mut painted, mut see_through) = (Vec::new(), Vec::new());
        let (mut highest, mut lowest) = (vec![0; width], vec![0; width]);
        let mut painted_columns = vec![0; width];
        for rows in pixels.chunks(width * block) {
            highest.fill(0);
            lowest.fill(255);
            for row in rows.chunks_exact(width) {
                for ((pixel, highest), lowest) in row.iter().zip(&mut highest).zip(&mut lowest) {
                    let alpha = (u32::from_le_bytes(*pixel) >> 24) as u8;
                    *highest |= alpha;
                    *lowest &= alpha;
                }
            }
            painted.extend(pack(&highest, 0));
            see_through.extend(pack(&lowest, 255));
            painted_columns.iter_mut().zip(&highest).for_each(|(column, alpha)| *column |= alpha);
        }
        let rows = pixels.chunks_exact(width).map(|row| row.iter().any(|pixel| pixel[3] > 0));
        let (x, width) = extent(painted_columns.iter().map(|&alpha| alpha > 0));
        let (y, height) = extent(rows);
        Self { size, bounds: Region::new(x, y, width, height), words_per_row, painted, see_through }
    }

    /// The bits of the row of blocks that holds the pixels of row `y`: painted, and see-through.
    pub fn row(&self, y: u32) -> [&[u64]; 2] {
        let start = (y / Self::BLOCK) as usize * self.words_per_row;
        [&self.painted, &self.see_through].map(|bits| &bits[start..][..self.words_per_row])
    }
}

/// One bit for each block of `alphas`, set if any of them is not `plain`.
fn pack(alphas: &[u8], plain: u8) -> impl Iterator<Item = u64> {
    const BLOCK: usize = Coverage::BLOCK as usize;
    alphas.chunks(BLOCK * 64).map(move |word| {
        let (blocks, rest) = word.as_chunks::<BLOCK>();
        let last = u64::from(rest.iter().any(|&alpha| alpha != plain));
        blocks.iter().rfold(last, |bits, block| bits << 1 | u64::from(*block != [plain; BLOCK]))
    })
}

/// The first set place, and the length from there through the last.
fn extent(mut places: impl DoubleEndedIterator<Item = bool> + ExactSizeIterator) -> (u32, u32) {
    let Some(first) = places.position(|set| set) else { return (0, 0) };
    (first as u32, places.rposition(|set| set).map_or(1, |last| last as u32 + 2))
}
