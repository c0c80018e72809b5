//! The file of a layer or mask: lines of text that give its layout, and square tiles, each after a line of its own.

use glam::{I64Vec2, IVec2, UVec2};

use super::super::{PixelBudget, damaged};
use crate::art::{ImageError, decode::check_size};

/// Krita has never written another size.
const SIDE: usize = 64;

pub(super) struct Tiles<'a> {
    pixel_length: usize,
    tiles: Vec<Tile<'a>>,
}

struct Tile<'a> {
    /// On the canvas.
    origin: I64Vec2,
    is_packed: bool,
    data: &'a [u8],
}

/// A rectangle of pixels, row by row.
pub(super) struct Unpacked<T> {
    pub origin: IVec2,
    pub size: UVec2,
    pub pixels: Vec<T>,
}

impl<'a> Tiles<'a> {
    /// `offset` is the place of the layer on the canvas, and `pixel_length` the bytes of one pixel.
    pub fn read(mut bytes: &'a [u8], offset: IVec2, pixel_length: usize) -> Result<Self, ImageError> {
        let expected = [("VERSION", 2), ("TILEWIDTH", SIDE), ("TILEHEIGHT", SIDE), ("PIXELSIZE", pixel_length)];
        for (name, value) in expected {
            if take_line(&mut bytes) != Some(&format!("{name} {value}")) {
                return Err(damaged(format!("a layer's {name} is not {value}")));
            }
        }
        let count = take_line(&mut bytes).and_then(|line| line.strip_prefix("DATA ")?.parse::<usize>().ok());
        let tiles = count.and_then(|count| (0..count).map(|_| take_tile(&mut bytes, offset)).collect());
        Ok(Self { pixel_length, tiles: tiles.ok_or_else(|| damaged("a layer's tiles are cut short"))? })
    }

    /// All that can come into view, with `default` between the tiles. `convert` takes the bytes of whole pixels.
    /// With `fills_canvas` it is exactly the canvas.
    pub fn unpack<T: Copy>(
        &self,
        canvas: UVec2,
        fills_canvas: bool,
        default: T,
        budget: &PixelBudget,
        convert: impl Fn(&[u8]) -> Vec<T>,
    ) -> Result<Unpacked<T>, ImageError> {
        let (start, end) = if fills_canvas { (I64Vec2::ZERO, canvas.as_i64vec2()) } else { self.bounds(canvas) };
        let size = (end - start).max(I64Vec2::ZERO);
        budget.spend(size.as_uvec2())?;
        let mut pixels = vec![default; size.element_product() as usize];
        for tile in &self.tiles {
            let from = tile.origin.max(start);
            let to = (tile.origin + SIDE as i64).min(end);
            if from.cmpge(to).any() {
                continue;
            }
            let converted = convert(&self.bytes_of(tile).ok_or_else(|| damaged("a tile cannot be unpacked"))?);
            let width = (to.x - from.x) as usize;
            for y in from.y..to.y {
                let source = (y - tile.origin.y) as usize * SIDE + (from.x - tile.origin.x) as usize;
                let target = ((y - start.y) * size.x + from.x - start.x) as usize;
                pixels[target..][..width].copy_from_slice(&converted[source..][..width]);
            }
        }
        Ok(Unpacked { origin: start.as_ivec2(), size: size.as_uvec2(), pixels })
    }

    /// Two corners around the tiles, within the canvas's rows, and within its columns too if it is otherwise too large.
    fn bounds(&self, canvas: UVec2) -> (I64Vec2, I64Vec2) {
        let canvas = canvas.as_i64vec2();
        let origins =
            || self.tiles.iter().map(|tile| tile.origin).filter(|at| at.y < canvas.y && at.y > -(SIDE as i64));
        let (Some(start), Some(last)) = (origins().reduce(I64Vec2::min), origins().reduce(I64Vec2::max)) else {
            return Default::default();
        };
        let start = start.with_y(start.y.max(0));
        let end = (last + SIDE as i64).min(I64Vec2::new(i64::MAX, canvas.y));
        let fits = u32::try_from(end.x - start.x).is_ok_and(|width| check_size(width, canvas.y as u32).is_ok());
        if fits { (start, end) } else { (start.max(I64Vec2::ZERO), end.min(canvas)) }
    }

    fn bytes_of(&self, tile: &Tile<'_>) -> Option<Vec<u8>> {
        let length = SIDE * SIDE * self.pixel_length;
        if !tile.is_packed {
            return tile.data.get(..length).map(<[u8]>::to_vec);
        }
        // A packed tile has the first byte of every pixel, then the second, and so on.
        let planes = unpack_lzf(tile.data, length)?;
        let mut bytes = vec![0; length];
        for (index, plane) in planes.chunks_exact(SIDE * SIDE).enumerate() {
            for (pixel, &byte) in bytes.chunks_exact_mut(self.pixel_length).zip(plane) {
                pixel[index] = byte;
            }
        }
        Some(bytes)
    }
}

fn take_line<'a>(bytes: &mut &'a [u8]) -> Option<&'a str> {
    let length = bytes.iter().position(|&byte| byte == b'\n')?;
    str::from_utf8(&bytes.split_off(..=length)?[..length]).ok()
}

/// Its line is `x,y,LZF,length`.
fn take_tile<'a>(bytes: &mut &'a [u8], offset: IVec2) -> Option<Tile<'a>> {
    let mut fields = take_line(bytes)?.split(',');
    let origin = IVec2::new(fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
    let length: usize = fields.nth(1)?.parse().ok()?;
    let (&flag, data) = bytes.split_off(..length)?.split_first()?;
    Some(Tile { origin: origin.as_i64vec2() + offset.as_i64vec2(), is_packed: flag != 0, data })
}

/// `None` unless it comes to `length` bytes.
fn unpack_lzf(mut packed: &[u8], length: usize) -> Option<Vec<u8>> {
    const LONG_MATCH: usize = 7;
    let mut bytes = Vec::with_capacity(length);
    while bytes.len() < length {
        // The top three bits are 0 before plain bytes, and otherwise the length of a match with earlier ones.
        let control = usize::from(*packed.split_off_first()?);
        let (mut count, low_bits) = (control >> 5, control & 31);
        if count == 0 {
            bytes.extend_from_slice(packed.split_off(..=low_bits)?);
            continue;
        }
        if count == LONG_MATCH {
            count += usize::from(*packed.split_off_first()?);
        }
        let distance = (low_bits << 8 | usize::from(*packed.split_off_first()?)) + 1;
        let start = bytes.len().checked_sub(distance)?;
        let end = bytes.len() + count + 2;
        // A match may run into the bytes that it adds.
        while bytes.len() < end {
            bytes.extend_from_within(start..bytes.len().min(start + end - bytes.len()));
        }
    }
    if bytes.len() == length { Some(bytes) } else { None }
}
