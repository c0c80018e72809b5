//! Colours as scene files write them.

use std::{fmt, str::FromStr};

use glam::{U8Vec4, Vec4};
use serde::{Deserialize, Serialize};

/// An sRGB colour with straight (not premultiplied) alpha.
///
/// ```
/// use multiplane::Color;
/// assert_eq!("#FF8000".parse(), Ok(Color::rgb(255, 128, 0)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Opaque white, which leaves a colour unchanged when multiplied into it.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);

    pub(crate) const CLEAR: Self = Self([0; 4]);

    /// An opaque colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self([r, g, b, 255])
    }

    /// Red, green, blue and alpha, each from 0 to 1.
    pub fn to_vec4(self) -> Vec4 {
        U8Vec4::from(self.0).as_vec4() / 255.0
    }

    pub(crate) fn from_vec4(color: Vec4) -> Self {
        let bytes = color.clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + 0.5;
        Self(bytes.as_u8vec4().to_array())
    }

    pub(crate) fn is_opaque(self) -> bool {
        self.0[3] == 255
    }
}

/// From straight alpha to premultiplied.
pub(crate) fn premultiply(color: Vec4) -> Vec4 {
    (color * color.w).with_w(color.w)
}

/// From premultiplied alpha to straight.
#[inline]
pub(crate) fn unpremultiply([r, g, b, a]: [u8; 4]) -> [u8; 4] {
    let divide = |channel: u8| ((u32::from(channel) * 255 + u32::from(a) / 2) / u32::from(a)).min(255) as u8;
    if a == 0 || a == 255 { [r, g, b, a] } else { [divide(r), divide(g), divide(b), a] }
}

/// The text was not `#rrggbb` or `#rrggbbaa`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a colour")]
pub struct ParseColorError(String);

impl FromStr for Color {
    type Err = ParseColorError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let error = || ParseColorError(text.to_owned());
        let digits = text.strip_prefix('#').ok_or_else(error)?;
        // `from_str_radix` would take a sign.
        if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(error());
        }
        let number = u32::from_str_radix(digits, 16).map_err(|_| error())?;
        match digits.len() {
            6 => Ok(Self((number << 8 | 255).to_be_bytes())),
            8 => Ok(Self(number.to_be_bytes())),
            _ => Err(error()),
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rgba = u32::from_be_bytes(self.0);
        if self.is_opaque() { write!(f, "#{:06x}", rgba >> 8) } else { write!(f, "#{rgba:08x}") }
    }
}
