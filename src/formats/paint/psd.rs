//! Reads Photoshop files, with `ag-psd`.

use ag_psd::psd::{BlendMode, Layer, LayerMaskData, PixelData, ReadOptions};
use glam::IVec2;
use image::{GrayImage, RgbaImage};

use super::{Cel, Mask, Mix, Paint, PaintLayer, Painting, check_nesting, damaged};
use crate::{
    art::{Image, ImageError, color_space::ColorSpace, decode::check_size},
    base::Blend,
};

pub(super) fn read(bytes: &[u8]) -> Result<Painting, ImageError> {
    let read = |skips_composite| {
        let options = ReadOptions {
            use_image_data: Some(true),
            skip_composite_image_data: Some(skips_composite),
            skip_thumbnail: Some(true),
            skip_linked_files_data: Some(true),
            ..ReadOptions::default()
        };
        ag_psd::read_psd(bytes, &options).map_err(damaged)
    };
    let file = read(true)?;
    let canvas = check_size(file.width as u32, file.height as u32)?;
    let layers = match file.children.filter(|layers| !layers.is_empty()) {
        Some(layers) => convert_all(layers, 0)?,
        // A picture of one layer is stored only flattened.
        None => {
            let cel = read(false)?.image_data.map(|pixels| cel(pixels, IVec2::ZERO)).transpose()?;
            vec![PaintLayer::new("Background", Paint::Cels(vec![cel]))]
        }
    };
    Ok(Painting::new(canvas, layers, vec![1.0], icc_profile(bytes).and_then(ColorSpace::from_icc)))
}

/// `ag-psd` passes it over. It is one of the image resources, which follow the header and the colour mode's data.
fn icc_profile(bytes: &[u8]) -> Option<&[u8]> {
    const HEADER_LENGTH: usize = 26;
    const ICC_PROFILE: [u8; 2] = 1039_u16.to_be_bytes();
    /// Takes a length and that many bytes off the front.
    fn take_section<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
        let length = u32::from_be_bytes(bytes.split_off(..4)?.try_into().ok()?);
        bytes.split_off(..length as usize)
    }
    let mut sections = bytes.get(HEADER_LENGTH..)?;
    let _color_mode_data = take_section(&mut sections)?;
    let mut resources = take_section(&mut sections)?;
    loop {
        // A signature, an id, a name after its length, and the data. The last two are padded to even lengths.
        let id = &resources.split_off(..6)?[4..];
        let name_length = usize::from(*resources.first()?);
        resources.split_off(..(1 + name_length).next_multiple_of(2))?;
        let data = take_section(&mut resources)?;
        if id == ICC_PROFILE {
            return Some(data);
        }
        resources.split_off(..data.len() % 2)?;
    }
}

fn convert_all(layers: Vec<Layer>, depth: usize) -> Result<Vec<PaintLayer>, ImageError> {
    check_nesting(depth)?;
    layers.into_iter().map(|layer| convert(layer, depth)).collect()
}

fn convert(layer: Layer, depth: usize) -> Result<PaintLayer, ImageError> {
    let undrawn = undrawn_parts(&layer);
    let paint = if let Some(children) = layer.children {
        Paint::Group(convert_all(children, depth + 1)?)
    } else if let Some(pixels) = layer.image_data.filter(|pixels| !pixels.data.is_empty()) {
        Paint::Cels(vec![Some(cel(pixels, corner(layer.left, layer.top))?)])
    } else {
        Paint::Cels(vec![None])
    };
    let info = layer.additional_info;
    Ok(PaintLayer {
        visible: layer.hidden != Some(true),
        opacity: (layer.opacity.unwrap_or(1.0) * info.fill_opacity.unwrap_or(1.0)).clamp(0.0, 1.0) as f32,
        mix: match layer.blend_mode.unwrap_or(BlendMode::Normal) {
            BlendMode::PassThrough => Mix::PassThrough,
            BlendMode::Normal => Mix::Blend(Blend::Normal),
            BlendMode::Multiply => Mix::Blend(Blend::Multiply),
            BlendMode::Screen => Mix::Blend(Blend::Screen),
            BlendMode::LinearDodge => Mix::Blend(Blend::Add),
            other => Mix::Unsupported(format!("{other:?}")),
        },
        is_clipped: layer.clipping == Some(true),
        mask: info.mask.filter(|mask| mask.disabled != Some(true)).map(mask).transpose()?,
        undrawn,
        ..PaintLayer::new(info.name.as_deref().unwrap_or_default(), paint)
    })
}

/// See [`PaintLayer::undrawn`].
fn undrawn_parts(layer: &Layer) -> Vec<&'static str> {
    let info = &layer.additional_info;
    let has_pixels = layer.image_data.as_ref().is_some_and(|pixels| !pixels.data.is_empty());
    let has_vector_mask = info.vector_mask.as_ref().is_some_and(|mask| mask.disable != Some(true));
    let mut undrawn = Vec::new();
    if info.adjustment.is_some() {
        undrawn.push("an adjustment");
    }
    if info.effects.as_ref().is_some_and(|effects| effects.disabled != Some(true)) {
        undrawn.push("layer effects");
    }
    if info.vector_fill.is_some() && !has_pixels {
        undrawn.push("a fill or shape without pixels");
    }
    if has_vector_mask && info.vector_fill.is_none() && info.mask.is_none() {
        undrawn.push("a vector mask");
    }
    undrawn
}

fn mask(mask: LayerMaskData) -> Result<Mask, ImageError> {
    let pixels = mask.image_data.map(rgba).transpose()?.unwrap_or_default();
    let values = GrayImage::from_fn(pixels.width(), pixels.height(), |x, y| [pixels[(x, y)][0]].into());
    Ok(Mask { origin: corner(mask.left, mask.top), values, outside: mask.default_color.unwrap_or(255.0) as u8 })
}

fn cel(pixels: PixelData, origin: IVec2) -> Result<Cel, ImageError> {
    Ok(Cel { image: Image::from_rgba(rgba(pixels)?), origin })
}

fn rgba(PixelData { width, height, data }: PixelData) -> Result<RgbaImage, ImageError> {
    let wrong_size = || damaged("a layer's pixels do not fit its size");
    if data.len() != width as usize * height as usize * 4 {
        return Err(wrong_size());
    }
    RgbaImage::from_raw(width, height, data).ok_or_else(wrong_size)
}

fn corner(left: Option<f64>, top: Option<f64>) -> IVec2 {
    IVec2::new(left.unwrap_or(0.0) as i32, top.unwrap_or(0.0) as i32)
}
