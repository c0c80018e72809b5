//! Unpacks the cels of an Aseprite file, each at its own size.

use std::{borrow::Cow, io::Read};

use foldhash::HashMap;
use glam::{BVec2, U64Vec2, UVec2};
use image::RgbaImage;

use super::{
    super::{check_pixels, damaged},
    chunks::{Content, File, Packing, Palette, TileLayout, Tileset},
};
use crate::art::{Image, ImageError, decode::check_size};

/// All that a cel's image depends on. Cels that agree in it share the image.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CelSource<'a> {
    pub content: Content<'a>,
    pub opacity: u8,
    /// `None` unless the file is in indexed colour.
    pub palette: Option<&'a Palette>,
    pub is_background: bool,
    pub tileset: Option<u32>,
}

pub(super) struct Unpacker<'a> {
    file: &'a File<'a>,
    /// The bytes of each tileset's pixels, by its id.
    tiles: HashMap<u32, Vec<u8>>,
}

impl<'a> Unpacker<'a> {
    /// Refuses `sources` that are past the limits before it unpacks anything.
    pub fn new(file: &'a File<'a>, sources: &[CelSource<'_>]) -> Result<Self, ImageError> {
        let tile_pixels = |set: &Tileset<'_>| set.tile.as_u64vec2().element_product() * u64::from(set.count);
        let mut unpacker = Self { file, tiles: HashMap::default() };
        let cel_pixels = |source| {
            let size = unpacker.size(source) * file.pixel_shape.as_u64vec2();
            size.x.saturating_mul(size.y)
        };
        let all = sources.iter().map(cel_pixels).chain(file.tilesets.values().map(tile_pixels));
        check_pixels(all.fold(0, u64::saturating_add), file.canvas, 0)?;
        for (&id, set) in &file.tilesets {
            unpacker.tiles.insert(id, inflate(set.data, tile_pixels(set) as usize * file.bytes_per_pixel)?);
        }
        Ok(unpacker)
    }

    pub fn image(&self, source: &CelSource<'_>) -> Result<Image, ImageError> {
        let size = self.size(source).as_uvec2();
        if size.min_element() == 0 {
            return Ok(Image::from_rgba(RgbaImage::new(1, 1)));
        }
        check_size(size.x, size.y)?;
        let length = size.element_product() as usize * self.file.bytes_per_pixel;
        let data = source.content.data;
        let mut picture = match source.content.packing {
            Packing::Raw => self.rgba_image(data.get(..length).ok_or_else(too_few_pixels)?.into(), size, source),
            Packing::Zlib => self.rgba_image(inflate(data, length)?.into(), size, source),
            Packing::Tiles(layout) => self.tile_map(source, layout, size)?,
        };
        if source.opacity < u8::MAX {
            for pixel in picture.pixels_mut() {
                pixel[3] = ((u16::from(pixel[3]) * u16::from(source.opacity) + 127) / 255) as u8;
            }
        }
        let shape = self.file.pixel_shape;
        if shape != UVec2::ONE {
            let shown = check_size(size.x * shape.x, size.y * shape.y)?;
            picture = RgbaImage::from_fn(shown.x, shown.y, |x, y| picture[(x / shape.x, y / shape.y)]);
        }
        Ok(Image::from_rgba(picture))
    }

    /// In the file's pixels. A tile map without its tiles has none.
    fn size(&self, source: &CelSource<'_>) -> U64Vec2 {
        let cell = match source.content.packing {
            Packing::Raw | Packing::Zlib => UVec2::ONE,
            Packing::Tiles(_) => self.tileset(source).map_or(UVec2::ZERO, |set| set.tile),
        };
        source.content.size.as_u64vec2() * cell.as_u64vec2()
    }

    fn tileset(&self, source: &CelSource<'_>) -> Option<&'a Tileset<'a>> {
        self.file.tilesets.get(&source.tileset?)
    }

    fn rgba_image(&self, stored: Cow<'_, [u8]>, size: UVec2, source: &CelSource<'_>) -> RgbaImage {
        let channels = match self.file.bytes_per_pixel {
            4 => stored.into_owned(),
            step => stored.chunks_exact(step).flat_map(|pixel| self.color(pixel, source)).collect(),
        };
        RgbaImage::from_raw(size.x, size.y, channels).expect("its length has been checked")
    }

    /// With straight alpha. `stored` is one pixel in RGBA, grey or indexed colour.
    fn color(&self, stored: &[u8], source: &CelSource<'_>) -> [u8; 4] {
        match (stored, source.palette) {
            (&[r, g, b, alpha], _) => [r, g, b, alpha],
            (&[grey, alpha], _) => [grey, grey, grey, alpha],
            (&[index], Some(palette)) if source.is_background || index != self.file.transparent_index => {
                palette[usize::from(index)]
            }
            _ => [0; 4],
        }
    }

    fn tile_map(&self, source: &CelSource<'_>, layout: TileLayout, size: UVec2) -> Result<RgbaImage, ImageError> {
        let Content { size: cells, data, .. } = source.content;
        let TileLayout { bytes_per_tile, id, flip_x, flip_y, flip_diagonal } = layout;
        let tile = size / cells;
        let numbers = inflate(data, cells.element_product() as usize * bytes_per_tile)?;
        let tiles = source.tileset.and_then(|id| self.tiles.get(&id)).map_or(&[][..], Vec::as_slice);
        let pixel = |at: UVec2| {
            let cell = at / tile;
            let bytes = &numbers[(cell.y * cells.x + cell.x) as usize * bytes_per_tile..][..bytes_per_tile];
            // Little-endian.
            let number = bytes.iter().rfold(0, |number, &byte| number << 8 | u32::from(byte));
            let flips = BVec2::new(number & flip_x != 0, number & flip_y != 0);
            let mut within = UVec2::select(flips, tile - 1 - at % tile, at % tile);
            if number & flip_diagonal != 0 {
                within = UVec2::new(within.y, within.x);
            }
            // A tile that is not square is cut off when its axes are swapped.
            if within.cmpge(tile).any() {
                return [0; 4];
            }
            let row = (number & id) as usize * tile.y as usize + within.y as usize;
            let start = (row * tile.x as usize + within.x as usize) * self.file.bytes_per_pixel;
            let stored = tiles.get(start..start + self.file.bytes_per_pixel);
            self.color(stored.unwrap_or_default(), source)
        };
        Ok(RgbaImage::from_fn(size.x, size.y, |x, y| pixel(UVec2::new(x, y)).into()))
    }
}

/// Exactly `length` bytes.
fn inflate(data: &[u8], length: usize) -> Result<Vec<u8>, ImageError> {
    let mut bytes = vec![0; length];
    flate2::bufread::ZlibDecoder::new(data).read_exact(&mut bytes).map_err(|_| too_few_pixels())?;
    Ok(bytes)
}

fn too_few_pixels() -> ImageError {
    damaged("a cel's pixels do not fill its size")
}
