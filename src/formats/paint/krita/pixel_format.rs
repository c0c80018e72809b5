//! How Krita stores a pixel: its colour channels and then alpha, all of one type and little-endian.

use super::super::colors::{Converter, Model, Samples, byte_of, sample_of};

#[derive(Clone)]
pub(super) struct PixelFormat {
    depth: Depth,
    converter: Converter,
}

#[derive(Clone, Copy, PartialEq)]
enum Depth {
    U8,
    U16,
    F16,
    F32,
}

impl PixelFormat {
    /// `name` is a `colorspacename`. `None` for one that we lack.
    pub fn new(name: &str, converter: impl FnOnce(Model) -> Converter) -> Option<Self> {
        let (model, depth) = parse_name(name)?;
        Some(Self { depth, converter: converter(model) })
    }

    pub fn model_of(name: &str) -> Option<Model> {
        parse_name(name).map(|(model, _)| model)
    }

    /// Of one pixel, in bytes.
    pub fn length(&self) -> usize {
        (self.converter.model.channel_count() + 1) * self.depth.length()
    }

    /// With straight alpha. `None` if `stored` is not one pixel.
    pub fn pixel(&self, stored: &[u8]) -> Option<[u8; 4]> {
        if stored.len() == self.length() { Some(self.pixels(stored)[0]) } else { None }
    }

    /// With straight alpha.
    pub fn pixels(&self, stored: &[u8]) -> Vec<[u8; 4]> {
        if self.depth == Depth::U8 && self.converter.changes_nothing() {
            return stored.as_chunks().0.iter().map(|&[b, g, r, alpha]| [r, g, b, alpha]).collect();
        }
        let is_blue_first = self.converter.model == Model::Rgb && matches!(self.depth, Depth::U8 | Depth::U16);
        let mut colors = Vec::new();
        let mut pixels = Vec::new();
        for pixel in stored.chunks_exact(self.length()) {
            let (channels, alpha) = pixel.split_at(pixel.len() - self.depth.length());
            let mut color = Samples::default();
            for (sample, bytes) in color.iter_mut().zip(channels.chunks_exact(self.depth.length())) {
                *sample = self.depth.sample(bytes);
            }
            if is_blue_first {
                color.swap(0, 2);
            }
            colors.push(color);
            pixels.push([0, 0, 0, byte_of(self.depth.sample(alpha))]);
        }
        self.converter.convert(colors, &mut pixels);
        pixels
    }
}

impl Depth {
    fn length(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::F16 => 2,
            Self::F32 => 4,
        }
    }

    fn sample(self, bytes: &[u8]) -> u16 {
        match self {
            Self::U8 => u16::from(bytes[0]) * 257,
            Self::U16 => u16::from_le_bytes([bytes[0], bytes[1]]),
            Self::F16 => sample_of(half::f16::from_le_bytes([bytes[0], bytes[1]]).to_f32()),
            Self::F32 => sample_of(f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])),
        }
    }
}

fn parse_name(name: &str) -> Option<(Model, Depth)> {
    Some(match name {
        "RGBA" => (Model::Rgb, Depth::U8),
        "RGBA16" => (Model::Rgb, Depth::U16),
        "RGBAF16" => (Model::Rgb, Depth::F16),
        "RGBAF32" => (Model::Rgb, Depth::F32),
        "GRAYA" => (Model::Grey, Depth::U8),
        "GRAYA16" | "GRAYAU16" => (Model::Grey, Depth::U16),
        "GRAYAF16" => (Model::Grey, Depth::F16),
        "GRAYAF32" => (Model::Grey, Depth::F32),
        "CMYK" => (Model::Cmyk, Depth::U8),
        "CMYKA16" | "CMYKAU16" => (Model::Cmyk, Depth::U16),
        "LABAU8" => (Model::Lab, Depth::U8),
        "LABA" => (Model::Lab, Depth::U16),
        _ => return None,
    })
}
