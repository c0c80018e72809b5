//! Reads Photoshop files, as Adobe's specification describes them.

mod adjustments;
mod channels;
mod descriptor;
mod effects;
mod fills;
mod gradient;
mod layers;
mod masks;
mod modes;
mod patterns;
mod reader;
mod sections;
mod shape;
mod vector_mask;

use glam::IVec2;

use self::{patterns::Patterns, sections::Sections};
use super::{
    PixelBudget, check_pixels,
    colors::{Converter, Model},
    damaged,
};
use crate::art::{
    Image, ImageError, Painting,
    color_space::ColorSpace,
    painting::{Cel, Paint, PaintLayer},
};

const BITMAP: u16 = 0;
const GREY: u16 = 1;
const INDEXED: u16 = 2;
const RGB: u16 = 3;
const CMYK: u16 = 4;
const MULTICHANNEL: u16 = 7;
const DUOTONE: u16 = 8;
const LAB: u16 = 9;

const ICC_PROFILE: u16 = 1039;
const TRANSPARENT_INDEX: u16 = 1047;

type Result<T> = std::result::Result<T, ImageError>;

/// What the layers are read from.
struct File<'a> {
    sections: &'a Sections<'a>,
    converter: Converter,
    patterns: Patterns<'a>,
    budget: PixelBudget,
}

pub(super) fn read(bytes: &[u8]) -> Result<Painting> {
    let sections = Sections::read(bytes)?;
    let Sections { canvas, layout, .. } = sections;
    let stated_pixels = sections.records.iter().map(|record| record.bounds.size.as_u64vec2().element_product());
    check_pixels(stated_pixels.fold(0, u64::saturating_add), canvas, 0)?;
    let model = model_of(sections.color_mode)?;
    let icc = sections.resource(ICC_PROFILE).map_or(&[][..], |resource| resource.0);
    let is_linear = layout.bits == 32;
    let (converter, color_space) = match model {
        _ if is_linear => (Converter::from_linear_light(model), None),
        Model::Rgb | Model::Grey => (Converter::without_profile(model), ColorSpace::from_icc(icc)),
        Model::Cmyk | Model::Lab => (Converter::from_profile(model, icc), None),
    };
    let patterns = Patterns::of(&sections);
    let file = File { sections: &sections, converter, patterns, budget: PixelBudget::default() };
    let layers = if sections.records.is_empty() { vec![file.only_layer()?] } else { file.layers()? };
    Ok(if is_linear {
        Painting::in_linear_light(canvas, layers, vec![1.0])
    } else {
        Painting::new(canvas, layers, vec![1.0], color_space)
    })
}

/// An index is read as a grey, and then looked up.
fn model_of(color_mode: u16) -> Result<Model> {
    match color_mode {
        BITMAP | GREY | INDEXED | DUOTONE | MULTICHANNEL => Ok(Model::Grey),
        RGB => Ok(Model::Rgb),
        CMYK => Ok(Model::Cmyk),
        LAB => Ok(Model::Lab),
        other => Err(damaged(format!("it has the unknown colour mode {other}"))),
    }
}

impl File<'_> {
    /// A picture without layers is stored only flattened.
    fn only_layer(&self) -> Result<PaintLayer> {
        let &Sections { canvas, layout, channel_count, merged, palette, color_mode, .. } = self.sections;
        let colors = layout.unpack_merged(merged, canvas, channel_count, self.converter.model.channel_count())?;
        let mut picture = channels::to_rgba(&colors, None, canvas, &self.converter);
        if color_mode == INDEXED {
            let transparent = self.sections.resource(TRANSPARENT_INDEX).and_then(|mut resource| resource.u16().ok());
            for pixel in picture.pixels_mut() {
                let index = pixel[0];
                let [r, g, b] =
                    [0, 256, 512].map(|start| palette.get(start + usize::from(index)).copied().unwrap_or(0));
                pixel.0 = [r, g, b, if transparent == Some(index.into()) { 0 } else { u8::MAX }];
            }
        }
        let cel = Cel { image: Image::from_rgba(picture), origin: IVec2::ZERO };
        let mut layer = PaintLayer::new("Background", Paint::still(Some(cel)));
        if matches!(color_mode, DUOTONE | MULTICHANNEL) {
            layer.undrawn.push("the inks of the Duotone or Multichannel mode");
        }
        Ok(layer)
    }
}
