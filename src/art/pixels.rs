//! An image's pixels, kept only where there is paint, so that its memory follows that and not its size.

use std::{borrow::Cow, ops::Range};

use super::Region;

/// Red, green, blue and alpha, premultiplied.
pub(crate) type Pixel = [u8; 4];

#[derive(Default)]
pub(super) struct Pixels {
    /// One for each run of rows that have paint, from the top down.
    bands: Vec<Band>,
    data: Vec<Pixel>,
}

struct Band {
    region: Region,
    /// Where its rows start in `data`.
    offset: usize,
}

/// One row of an image. All before and after `pixels` is transparent.
#[derive(Default)]
pub(crate) struct Row<'a> {
    /// The column of the first of `pixels`.
    pub start: u32,
    pub pixels: Cow<'a, [Pixel]>,
}

impl Pixels {
    /// `data` holds the rows of `area`. Its memory is reused.
    pub fn new(area: Region, mut data: Vec<Pixel>) -> Self {
        let width = area.size.x as usize;
        let mut painted: Vec<Region> = Vec::new();
        for (row, y) in data.chunks(width.max(1)).zip(0..) {
            let Some(columns) = painted_columns(row) else { continue };
            let region = Region::new(columns.start as u32, y, columns.len() as u32, 1);
            match painted.last_mut() {
                Some(last) if last.end().y == y => *last = last.union(region),
                _ => painted.push(region),
            }
        }
        // Moves the painted parts of the rows together, at the start of `data`.
        let mut bands = Vec::with_capacity(painted.len());
        let mut length = 0;
        for region in painted {
            bands.push(Band { region: Region { origin: area.origin + region.origin, ..region }, offset: length });
            for y in region.rows() {
                let start = y as usize * width + region.origin.x as usize;
                if start != length {
                    data.copy_within(start..start + region.size.x as usize, length);
                }
                length += region.size.x as usize;
            }
        }
        data.truncate(length);
        data.shrink_to_fit();
        Self { bands, data }
    }

    /// Transparent wherever `stored`, which is the same image before its colours were converted, is `key`.
    pub fn keyed(&self, stored: &Self, key: Pixel) -> Self {
        let mut keyed = Self::default();
        for Band { region, .. } in &self.bands {
            let mut kept = Vec::with_capacity(region.pixel_count() as usize);
            for y in region.rows() {
                let stored_row = stored.row(y);
                for (&pixel, x) in self.row(y).pixels.iter().zip(region.columns()) {
                    kept.push(if stored_row.get(x) == key { [0; 4] } else { pixel });
                }
            }
            keyed.append(Self::new(*region, kept));
        }
        keyed
    }

    /// `other` must lie below all that is here.
    fn append(&mut self, other: Self) {
        for Band { region, offset } in other.bands {
            self.bands.push(Band { region, offset: self.data.len() + offset });
        }
        self.data.extend(other.data);
    }

    /// How many are kept.
    pub fn count(&self) -> usize {
        self.data.len()
    }

    /// A region within `limit` that holds all the paint there. It is the smallest one if `limit` cuts through no paint.
    pub fn bounds(&self, limit: Region) -> Option<Region> {
        let from_top = &self.bands[self.bands.partition_point(|band| band.region.end().y <= limit.origin.y)..];
        let within = from_top.iter().take_while(|band| band.region.origin.y < limit.end().y);
        within.filter_map(|band| band.region.intersection(limit)).reduce(Region::union)
    }

    #[inline]
    pub fn row(&self, y: u32) -> Row<'_> {
        let index = self.bands.partition_point(|band| band.region.end().y <= y);
        let Some(Band { region, offset }) = self.bands.get(index).filter(|band| band.region.origin.y <= y) else {
            return Row::default();
        };
        let width = region.size.x as usize;
        let row_start = offset + (y - region.origin.y) as usize * width;
        Row { start: region.origin.x, pixels: Cow::Borrowed(&self.data[row_start..][..width]) }
    }
}

/// From straight alpha.
pub(super) fn premultiply_all(pixels: &mut [Pixel]) {
    for pixel in pixels {
        // Two channels at a time, each rounded exactly, in a form that vectorises.
        let rgba = u32::from_le_bytes(*pixel);
        let alpha = u32::from(pixel[3]);
        let scale = |pair: u32| {
            let product = (pair & 0x00ff_00ff) * alpha + 0x0080_0080;
            (product + (product >> 8 & 0x00ff_00ff)) >> 8 & 0x00ff_00ff
        };
        *pixel = (scale(rgba) | scale(rgba >> 8 & 0xff) << 8 | alpha << 24).to_le_bytes();
    }
}

/// From the first pixel that is not transparent to the last.
fn painted_columns(row: &[Pixel]) -> Option<Range<usize>> {
    // A block at a time, in a form that vectorises.
    const BLOCK: usize = 32;
    let is_painted = |pixel: &Pixel| pixel[3] > 0;
    let has_paint = |block: &[Pixel]| block.iter().fold(0, |all, pixel| all | u32::from_le_bytes(*pixel)) >> 24 > 0;
    let start = row.chunks(BLOCK).position(has_paint)? * BLOCK;
    let end = row.len() - row.rchunks(BLOCK).position(has_paint)? * BLOCK;
    let first = start + row[start..].iter().position(is_painted)?;
    let last = row[..end].iter().rposition(is_painted)?;
    Some(first..last + 1)
}

impl Row<'_> {
    #[inline]
    pub fn get(&self, x: u32) -> Pixel {
        self.pixels.get(x.wrapping_sub(self.start) as usize).copied().unwrap_or_default()
    }

    /// The part in `columns`, with its columns counted from the first of those.
    #[inline]
    pub fn part(&self, columns: Range<u32>) -> Row<'_> {
        let start = self.start.max(columns.start);
        let end = (self.start + self.pixels.len() as u32).min(columns.end);
        if start >= end {
            return Row::default();
        }
        let pixels = &self.pixels[(start - self.start) as usize..(end - self.start) as usize];
        Row { start: start - columns.start, pixels: Cow::Borrowed(pixels) }
    }

    /// Adds the pixels of `columns` to `out`, the transparent ones too.
    pub fn copy_to(&self, out: &mut Vec<Pixel>, columns: Range<u32>) {
        let end = out.len() + columns.len();
        let part = self.part(columns);
        out.resize(out.len() + part.start as usize, [0; 4]);
        out.extend_from_slice(&part.pixels);
        out.resize(end, [0; 4]);
    }

    /// Sets `columns` to what `other` has there.
    pub(super) fn overwrite(&mut self, columns: Range<u32>, other: &Row<'_>) {
        if self.pixels.is_empty() {
            self.start = columns.start;
        }
        let end = self.start + self.pixels.len() as u32;
        if columns.start < self.start || columns.end > end {
            let widened = self.start.min(columns.start)..end.max(columns.end);
            let mut pixels = Vec::with_capacity(widened.len());
            self.copy_to(&mut pixels, widened.clone());
            *self = Self { start: widened.start, pixels: Cow::Owned(pixels) };
        }
        let pixels = &mut self.pixels.to_mut()[(columns.start - self.start) as usize..];
        for (pixel, x) in pixels.iter_mut().zip(columns) {
            *pixel = other.get(x);
        }
    }

    /// All of a row that is `width` long.
    pub fn to_vec(&self, width: u32) -> Vec<Pixel> {
        let mut pixels = Vec::with_capacity(width as usize);
        self.copy_to(&mut pixels, 0..width);
        pixels
    }
}
