//! Unpacks the channels of a layer, and puts them together as pixels.

use std::io::Read;

use glam::UVec2;
use image::RgbaImage;

use super::{
    super::{
        colors::{Converter, Model, Samples, byte_of, sample_of},
        damaged,
    },
    Result,
    reader::Reader,
};

/// How a file stores its channels.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// To a sample: 1, 8, 16 or 32.
    pub bits: usize,
    /// Whether it is a `.psb`.
    is_large: bool,
}

/// The samples of one channel, row by row.
pub(super) enum Channel {
    Bytes(Vec<u8>),
    Words(Vec<u16>),
}

impl Layout {
    pub fn new(bits: u16, is_large: bool) -> Result<Self> {
        match bits {
            1 | 8 | 16 | 32 => Ok(Self { bits: bits.into(), is_large }),
            _ => Err(damaged(format!("it has {bits} bits to a channel"))),
        }
    }

    /// `packed` starts with the number of its compression.
    pub fn unpack(self, packed: &[u8], size: UVec2) -> Result<Channel> {
        let mut reader = Reader(packed);
        let compression = reader.u16()?;
        self.unpack_as(compression, reader, size)
    }

    /// The first `wanted` of the `count` channels of a flattened picture, which are packed as one.
    pub fn unpack_merged(self, packed: &[u8], size: UVec2, count: usize, wanted: usize) -> Result<Vec<Channel>> {
        let mut reader = Reader(packed);
        let compression = reader.u16()?;
        let height = size.y as usize;
        let bytes = self.unpack_rows(compression, reader, size.x, height * count, height * wanted.min(count))?;
        Ok(bytes.chunks(height * self.row_length(size.x)).map(|bytes| self.samples(bytes.to_vec(), size.x)).collect())
    }

    pub fn unpack_as(self, compression: u16, reader: Reader<'_>, size: UVec2) -> Result<Channel> {
        let height = size.y as usize;
        Ok(self.samples(self.unpack_rows(compression, reader, size.x, height, height)?, size.x))
    }

    fn row_length(self, width: u32) -> usize {
        (width as usize * self.bits).div_ceil(8)
    }

    /// The first `wanted` of `count` rows.
    fn unpack_rows(
        self,
        compression: u16,
        mut reader: Reader<'_>,
        width: u32,
        count: usize,
        wanted: usize,
    ) -> Result<Vec<u8>> {
        const RAW: u16 = 0;
        const RUNS: u16 = 1;
        const ZLIB: u16 = 2;
        const ZLIB_OF_DIFFERENCES: u16 = 3;
        let row_length = self.row_length(width);
        let mut bytes = vec![0; row_length * wanted];
        match compression {
            RAW => bytes.copy_from_slice(reader.bytes(row_length * wanted)?),
            RUNS => {
                let mut lengths = Reader(reader.bytes(count * if self.is_large { 4 } else { 2 })?);
                for row in bytes.chunks_mut(row_length) {
                    let length = if self.is_large { lengths.u32()? as usize } else { lengths.u16()?.into() };
                    unpack_runs(reader.bytes(length)?, row);
                }
            }
            ZLIB | ZLIB_OF_DIFFERENCES => {
                flate2::bufread::ZlibDecoder::new(reader.0).read_exact(&mut bytes).map_err(damaged)?;
                if compression == ZLIB_OF_DIFFERENCES {
                    bytes.chunks_mut(row_length).for_each(|row| self.add_up(row));
                }
            }
            other => return Err(damaged(format!("a channel has the unknown compression {other}"))),
        }
        Ok(bytes)
    }

    /// Each sample of `row` is stored as its difference from the one before.
    fn add_up(self, row: &mut [u8]) {
        if self.bits == 16 {
            let mut sum = 0_u16;
            for sample in row.as_chunks_mut().0 {
                sum = sum.wrapping_add(u16::from_be_bytes(*sample));
                *sample = sum.to_be_bytes();
            }
            return;
        }
        for index in 1..row.len() {
            row[index] = row[index].wrapping_add(row[index - 1]);
        }
        if self.bits == 32 {
            // The row has the first byte of every sample, then the second, and so on.
            let planes = row.to_vec();
            for (index, byte) in row.iter_mut().enumerate() {
                *byte = planes[index % 4 * (planes.len() / 4) + index / 4];
            }
        }
    }

    fn samples(self, bytes: Vec<u8>, width: u32) -> Channel {
        match self.bits {
            1 => {
                let level = |row: &[u8], x: usize| if row[x / 8] << (x % 8) & 0x80 == 0 { u8::MAX } else { 0 };
                let rows = bytes.chunks(self.row_length(width));
                Channel::Bytes(rows.flat_map(|row| (0..width as usize).map(move |x| level(row, x))).collect())
            }
            8 => Channel::Bytes(bytes),
            16 => Channel::Words(bytes.as_chunks().0.iter().map(|&word| u16::from_be_bytes(word)).collect()),
            _ => {
                Channel::Words(bytes.as_chunks().0.iter().map(|&float| sample_of(f32::from_be_bytes(float))).collect())
            }
        }
    }
}

/// PackBits. As in Photoshop, a row that is too long is cut off, and one that is too short ends in zeros.
fn unpack_runs(mut packed: &[u8], mut row: &mut [u8]) {
    while let Some(&control) = packed.split_off_first() {
        let (count, stored) = match control {
            0..128 => (usize::from(control) + 1, usize::from(control) + 1),
            128 => continue,
            _ => (257 - usize::from(control), 1),
        };
        let Some(source) = packed.split_off(..stored) else { return };
        let Some(target) = row.split_off_mut(..count.min(row.len())) else { return };
        match source {
            &[repeated] => target.fill(repeated),
            _ => target.copy_from_slice(&source[..target.len()]),
        }
    }
}

impl Channel {
    pub fn into_bytes(self) -> Vec<u8> {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Words(words) => words.into_iter().map(byte_of).collect(),
        }
    }

    fn sample(&self, index: usize) -> u16 {
        match self {
            Self::Bytes(bytes) => u16::from(bytes[index]) * 257,
            Self::Words(words) => words[index],
        }
    }
}

/// All channels are of `size`.
pub(super) fn to_rgba(colors: &[Channel], alpha: Option<Channel>, size: UVec2, converter: &Converter) -> RgbaImage {
    let mut picture = RgbaImage::from_pixel(size.x, size.y, [0, 0, 0, u8::MAX].into());
    let pixels: &mut [[u8; 4]] = picture.as_chunks_mut().0;
    if let [Channel::Bytes(red), Channel::Bytes(green), Channel::Bytes(blue)] = colors
        && converter.changes_nothing()
    {
        for (index, pixel) in pixels.iter_mut().enumerate() {
            *pixel = [red[index], green[index], blue[index], u8::MAX];
        }
    } else {
        // Photoshop stores the paper that an ink leaves bare.
        let flip = if converter.model == Model::Cmyk { u16::MAX } else { 0 };
        let color =
            |index| -> Samples { std::array::from_fn(|i| colors.get(i).map_or(0, |all| all.sample(index) ^ flip)) };
        for (y, row) in pixels.chunks_mut(size.x as usize).enumerate() {
            let start = y * row.len();
            converter.convert((start..start + row.len()).map(color).collect(), row);
        }
    }
    for (pixel, alpha) in pixels.iter_mut().zip(alpha.map(Channel::into_bytes).unwrap_or_default()) {
        pixel[3] = alpha;
    }
    picture
}
