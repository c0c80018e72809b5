//! Takes big-endian numbers and strings off the front of some bytes.

use glam::{IVec2, UVec2};

use super::{super::damaged, Result};

#[derive(Clone, Copy)]
pub(super) struct Reader<'a>(pub &'a [u8]);

/// A rectangle on the canvas, which may be empty.
#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    pub origin: IVec2,
    pub size: UVec2,
}

impl<'a> Reader<'a> {
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| damaged("its end is missing"))
    }

    pub fn skip(&mut self, count: usize) -> Result<()> {
        self.bytes(count).map(drop)
    }

    /// What fills up `length` bytes to a multiple of `step`. It may be missing at the end.
    pub fn skip_padding(&mut self, length: usize, step: usize) {
        self.0 = self.0.get(length.next_multiple_of(step) - length..).unwrap_or_default();
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.bytes(N)?.try_into().expect("it has that length"))
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn i16(&mut self) -> Result<i16> {
        self.array().map(i16::from_be_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_be_bytes)
    }

    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_be_bytes)
    }

    pub fn f32(&mut self) -> Result<f32> {
        self.array().map(f32::from_be_bytes)
    }

    pub fn f64(&mut self) -> Result<f64> {
        self.array().map(f64::from_be_bytes)
    }

    /// A `.psb` has 8 bytes for some lengths, where a `.psd` has 4.
    pub fn length(&mut self, is_long: bool) -> Result<usize> {
        let length = if is_long { u64::from_be_bytes(self.array()?) } else { self.u32()?.into() };
        Ok(usize::try_from(length).unwrap_or(usize::MAX))
    }

    /// A length, and that many bytes.
    pub fn section(&mut self, is_long: bool) -> Result<Self> {
        let length = self.length(is_long)?;
        self.bytes(length).map(Self)
    }

    /// After a length of one byte, and padded with that to a multiple of `step`.
    pub fn short_string(&mut self, step: usize) -> Result<&'a [u8]> {
        let length = self.u8()?.into();
        let text = self.bytes(length)?;
        self.skip_padding(1 + length, step);
        Ok(text)
    }

    /// In UTF-16.
    pub fn text(&mut self) -> Result<String> {
        let length = self.length(false)?;
        let units: Vec<_> =
            self.bytes(length.saturating_mul(2))?.as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit)).collect();
        Ok(String::from_utf16_lossy(&units).trim_end_matches('\0').to_owned())
    }

    /// The top, left, bottom and right.
    pub fn bounds(&mut self) -> Result<Bounds> {
        let [top, left, bottom, right] = [self.i32()?, self.i32()?, self.i32()?, self.i32()?];
        let origin = IVec2::new(left, top);
        Ok(Bounds { origin, size: IVec2::new(right, bottom).saturating_sub(origin).max(IVec2::ZERO).as_uvec2() })
    }
}

impl Bounds {
    pub fn of_size(size: UVec2) -> Self {
        Self { origin: IVec2::ZERO, size }
    }

    pub fn is_empty(self) -> bool {
        self.size.min_element() == 0
    }
}
