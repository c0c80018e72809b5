//! The parts of an Aseprite file, with their pixels still packed.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{IVec2, UVec2};

use super::super::damaged;
use crate::art::{ImageError, color_space::ColorSpace};

const HEADER_LENGTH: usize = 128;
const FRAME_MAGIC: u16 = 0xf1fa;

const OLD_PALETTE: u16 = 0x0004;
const OLD_PALETTE_OF_6_BITS: u16 = 0x0011;
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const COLOR_PROFILE: u16 = 0x2007;
const PALETTE: u16 = 0x2019;
const TILESET: u16 = 0x2023;

type Result<T> = std::result::Result<T, ImageError>;
pub(super) type Palette = [[u8; 4]; 256];

pub(super) struct File<'a> {
    pub canvas: UVec2,
    /// The width and height of one pixel.
    pub pixel_shape: UVec2,
    pub bytes_per_pixel: usize,
    /// In indexed colour, the index that is transparent on all layers but the background.
    pub transparent_index: u8,
    pub layers_have_opacity: bool,
    pub groups_are_composed: bool,
    pub color_space: Option<ColorSpace>,
    /// Each group is followed by what is in it.
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    /// By id. Those that lie in other files are missing.
    pub tilesets: HashMap<u32, Tileset<'a>>,
}

pub(super) struct Layer {
    pub name: String,
    pub is_visible: bool,
    pub is_background: bool,
    pub is_group: bool,
    /// The number of groups that it lies in.
    pub level: u16,
    pub blend_mode: u16,
    pub opacity: u8,
    pub tileset: Option<u32>,
}

pub(super) struct Frame<'a> {
    pub milliseconds: u16,
    /// Frames share it until one changes it.
    pub palette: Arc<Palette>,
    /// By layer.
    pub cels: HashMap<usize, Cel<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    pub origin: IVec2,
    pub opacity: u8,
    /// By how many layers it is drawn later than its own.
    pub z_index: i16,
    pub content: Content<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Content<'a> {
    /// In pixels, or in tiles.
    pub size: UVec2,
    pub packing: Packing,
    pub data: &'a [u8],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Packing {
    Raw,
    Zlib,
    /// Numbers of tiles, under zlib.
    Tiles(TileLayout),
}

/// How a tile map stores a cell. All but `bytes_per_tile` are masks that pick their part out of one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TileLayout {
    pub bytes_per_tile: usize,
    pub id: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub flip_diagonal: u32,
}

pub(super) struct Tileset<'a> {
    pub tile: UVec2,
    pub count: u32,
    /// The tiles one under another, under zlib.
    pub data: &'a [u8],
}

/// Reads little-endian numbers from the front of some bytes. Its methods are named after the specification's types.
struct Reader<'a>(&'a [u8]);

impl<'a> File<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        const LAYERS_HAVE_OPACITY: u32 = 1;
        const GROUPS_ARE_COMPOSED: u32 = 2;
        let mut reader = Reader(bytes);
        let mut header = Reader(reader.bytes(HEADER_LENGTH)?);
        header.skip(6)?; // The file's length and magic number.
        let frame_count = header.word()?;
        let canvas = header.size()?;
        let bytes_per_pixel = match header.word()? {
            depth @ (8 | 16 | 32) => usize::from(depth / 8),
            depth => return Err(damaged(format!("it has {depth} bits to a pixel"))),
        };
        let flags = header.dword()?;
        let default_milliseconds = header.word()?;
        header.skip(8)?; // Reserved.
        let transparent_index = header.byte()?;
        header.skip(5)?; // Reserved, and the number of colours.
        let pixel_shape = UVec2::new(header.byte()?.into(), header.byte()?.into());
        let is_square = pixel_shape.min_element() == 0 || pixel_shape.x == pixel_shape.y;
        let mut file = Self {
            canvas,
            pixel_shape: if is_square { UVec2::ONE } else { pixel_shape },
            bytes_per_pixel,
            transparent_index,
            layers_have_opacity: flags & LAYERS_HAVE_OPACITY != 0,
            groups_are_composed: flags & GROUPS_ARE_COMPOSED != 0,
            color_space: None,
            layers: Vec::new(),
            frames: Vec::new(),
            tilesets: HashMap::default(),
        };
        let mut has_new_palette = false;
        for _ in 0..frame_count {
            file.read_frame(reader.section()?, default_milliseconds, &mut has_new_palette)?;
        }
        if file.frames.is_empty() {
            return Err(damaged("it has no frames"));
        }
        Ok(file)
    }

    fn read_frame(
        &mut self,
        mut reader: Reader<'a>,
        default_milliseconds: u16,
        has_new_palette: &mut bool,
    ) -> Result<()> {
        if reader.word()? != FRAME_MAGIC {
            return Err(damaged("a frame does not start as it should"));
        }
        let short_count = reader.word()?;
        let milliseconds = reader.word()?;
        reader.skip(2)?; // Reserved.
        let long_count = reader.dword()?;
        let mut frame = Frame {
            milliseconds: if milliseconds == 0 { default_milliseconds } else { milliseconds },
            palette: self.frames.last().map_or_else(|| Arc::new([[0, 0, 0, 255]; 256]), |last| last.palette.clone()),
            cels: HashMap::default(),
        };
        let chunk_count = if long_count == 0 { short_count.into() } else { long_count };
        for _ in 0..chunk_count {
            let mut chunk = reader.section()?;
            match chunk.word()? {
                LAYER => self.layers.push(read_layer(chunk)?),
                CEL => {
                    if let Some((layer, cel)) = self.read_cel(chunk)? {
                        frame.cels.insert(layer, cel);
                    }
                }
                TILESET => {
                    if let Some((id, tileset)) = read_tileset(chunk)? {
                        self.tilesets.insert(id, tileset);
                    }
                }
                COLOR_PROFILE => self.color_space = read_color_space(chunk)?,
                PALETTE => {
                    *has_new_palette = true;
                    read_palette(chunk, Arc::make_mut(&mut frame.palette))?;
                }
                // Files that have both keep the old one, which lacks alpha, only for old programs.
                OLD_PALETTE if !*has_new_palette => read_old_palette(chunk, Arc::make_mut(&mut frame.palette), 255)?,
                OLD_PALETTE_OF_6_BITS if !*has_new_palette => {
                    read_old_palette(chunk, Arc::make_mut(&mut frame.palette), 63)?;
                }
                _ => {}
            }
        }
        self.frames.push(frame);
        Ok(())
    }

    /// With its layer. `None` for one that is linked to an empty frame.
    fn read_cel(&self, mut chunk: Reader<'a>) -> Result<Option<(usize, Cel<'a>)>> {
        const RAW: u16 = 0;
        const LINKED: u16 = 1;
        const COMPRESSED: u16 = 2;
        const TILE_MAP: u16 = 3;
        let layer = usize::from(chunk.word()?);
        let origin = IVec2::new(chunk.short()?.into(), chunk.short()?.into());
        let opacity = chunk.byte()?;
        let kind = chunk.word()?;
        let z_index = chunk.short()?;
        chunk.skip(5)?; // Reserved.
        if layer >= self.layers.len() {
            return Err(damaged("a cel belongs to no layer"));
        }
        let content = match kind {
            RAW => Some(Content { size: chunk.size()?, packing: Packing::Raw, data: chunk.0 }),
            LINKED => {
                let linked = self.frames.get(usize::from(chunk.word()?));
                linked.and_then(|frame| frame.cels.get(&layer)).map(|cel| cel.content)
            }
            COMPRESSED => Some(Content { size: chunk.size()?, packing: Packing::Zlib, data: chunk.0 }),
            TILE_MAP => Some(read_tile_map(chunk)?),
            _ => return Err(damaged(format!("a cel is of the unknown kind {kind}"))),
        };
        Ok(content.map(|content| (layer, Cel { origin, opacity, z_index, content })))
    }
}

fn read_layer(mut chunk: Reader<'_>) -> Result<Layer> {
    const VISIBLE: u16 = 1;
    const BACKGROUND: u16 = 8;
    /// Such a layer is for the artist's eyes, and no export has it.
    const REFERENCE: u16 = 64;
    const GROUP_KIND: u16 = 1;
    const TILE_MAP_KIND: u16 = 2;
    let flags = chunk.word()?;
    let kind = chunk.word()?;
    let level = chunk.word()?;
    chunk.skip(4)?; // An unused width and height.
    let blend_mode = chunk.word()?;
    let opacity = chunk.byte()?;
    chunk.skip(3)?; // Reserved.
    Ok(Layer {
        name: String::from_utf8_lossy(chunk.string()?).into_owned(),
        is_visible: flags & (VISIBLE | REFERENCE) == VISIBLE,
        is_background: flags & BACKGROUND != 0,
        is_group: kind == GROUP_KIND,
        level,
        blend_mode,
        opacity,
        tileset: if kind == TILE_MAP_KIND { Some(chunk.dword()?) } else { None },
    })
}

fn read_tile_map(mut chunk: Reader<'_>) -> Result<Content<'_>> {
    let size = chunk.size()?;
    let bytes_per_tile = match chunk.word()? {
        bits @ (8 | 16 | 32) => usize::from(bits / 8),
        bits => return Err(damaged(format!("a tile map has {bits} bits to a tile"))),
    };
    let layout = TileLayout {
        bytes_per_tile,
        id: chunk.dword()?,
        flip_x: chunk.dword()?,
        flip_y: chunk.dword()?,
        flip_diagonal: chunk.dword()?,
    };
    chunk.skip(10)?; // Reserved.
    Ok(Content { size, packing: Packing::Tiles(layout), data: chunk.0 })
}

/// With its id. `None` if its tiles are in another file.
fn read_tileset(mut chunk: Reader<'_>) -> Result<Option<(u32, Tileset<'_>)>> {
    const NAMES_A_FILE: u32 = 1;
    const HOLDS_TILES: u32 = 2;
    let id = chunk.dword()?;
    let flags = chunk.dword()?;
    let count = chunk.dword()?;
    let tile = chunk.size()?;
    chunk.skip(16)?; // The number that the editor shows for the first tile, and reserved.
    let _name = chunk.string()?;
    if flags & NAMES_A_FILE != 0 {
        chunk.skip(8)?; // The ids of that file and of the set in it.
    }
    if flags & HOLDS_TILES == 0 {
        return Ok(None);
    }
    let _data_length = chunk.dword()?;
    Ok(Some((id, Tileset { tile, count, data: chunk.0 })))
}

fn read_color_space(mut chunk: Reader<'_>) -> Result<Option<ColorSpace>> {
    const ICC: u16 = 2;
    const HAS_GAMMA: u16 = 1;
    let kind = chunk.word()?;
    let flags = chunk.word()?;
    let gamma = chunk.dword()? as f32 / 65_536.0;
    chunk.skip(8)?; // Reserved.
    Ok(if kind == ICC {
        let _profile_length = chunk.dword()?;
        ColorSpace::from_icc(chunk.0)
    } else if flags & HAS_GAMMA != 0 {
        ColorSpace::from_gamma(gamma)
    } else {
        None
    })
}

fn read_palette(mut chunk: Reader<'_>, palette: &mut Palette) -> Result<()> {
    const HAS_NAME: u16 = 1;
    let _palette_length = chunk.dword()?;
    let first = chunk.dword()?;
    let last = chunk.dword()?;
    chunk.skip(8)?; // Reserved.
    for index in first..=last.min(u8::MAX.into()) {
        let flags = chunk.word()?;
        palette[index as usize] = chunk.array()?;
        if flags & HAS_NAME != 0 {
            let _name = chunk.string()?;
        }
    }
    Ok(())
}

fn read_old_palette(mut chunk: Reader<'_>, palette: &mut Palette, brightest: u16) -> Result<()> {
    let mut index = 0;
    let packet_count = chunk.word()?;
    for _ in 0..packet_count {
        let skipped = chunk.byte()?;
        index += usize::from(skipped);
        let color_count = match chunk.byte()? {
            0 => 256,
            count => u16::from(count),
        };
        for _ in 0..color_count {
            let [r, g, b] = chunk.array()?.map(|level| (u16::from(level) * 255 / brightest).min(255) as u8);
            if let Some(entry) = palette.get_mut(index) {
                *entry = [r, g, b, 255];
            }
            index += 1;
        }
    }
    Ok(())
}

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| damaged("its end is missing"))
    }

    fn skip(&mut self, count: usize) -> Result<()> {
        self.bytes(count)?;
        Ok(())
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.bytes(N)?.try_into().expect("it has that length"))
    }

    fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn word(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    fn short(&mut self) -> Result<i16> {
        self.array().map(i16::from_le_bytes)
    }

    fn dword(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    fn size(&mut self) -> Result<UVec2> {
        Ok(UVec2::new(self.word()?.into(), self.word()?.into()))
    }

    fn string(&mut self) -> Result<&'a [u8]> {
        let length = self.word()?;
        self.bytes(length.into())
    }

    /// A frame or a chunk, which starts with a length that counts itself.
    fn section(&mut self) -> Result<Self> {
        let length = self.dword()? as usize;
        self.bytes(length.saturating_sub(4)).map(Self)
    }
}
