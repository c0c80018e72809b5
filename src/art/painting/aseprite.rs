//! Reads Aseprite files, with `asefile`.

use asefile::{AsepriteFile, BlendMode, LayerFlags, LayerType};
use glam::IVec2;

use super::{Cel, Mix, Paint, PaintLayer, Painting, check_nesting, check_pixels, damaged};
use crate::{Blend, Image, ImageError, art::decode::check_size};

/// Bits of the header's flags.
const LAYERS_HAVE_OPACITY: u8 = 1;
const GROUPS_ARE_COMPOSED: u8 = 2;

/// What `asefile` does not tell of a layer.
struct Extras {
    opacity: u8,
    has_z_index: bool,
}

pub(super) fn read(bytes: &[u8]) -> Result<Painting, ImageError> {
    let mut bytes = bytes.to_vec();
    let extras = prepare(&mut bytes).ok_or_else(|| damaged("its end is missing"))?;
    let file = AsepriteFile::read(&*bytes).map_err(damaged)?;
    let canvas = check_size(file.width() as u32, file.height() as u32)?;
    let has_cel = |frame| (0..file.num_layers()).filter(|&layer| !file.cel(frame, layer).is_empty()).count();
    check_pixels(0, canvas, (0..file.num_frames()).map(has_cel).sum())?;
    let durations = (0..file.num_frames().max(1)).map(|frame| f64::from(file.frame(frame).duration().max(1)) / 1000.0);
    let layers = layers(&file, (&extras, bytes[14]), None, 0)?;
    Ok(Painting::new(canvas, layers, durations.collect()))
}

fn layers(
    file: &AsepriteFile,
    (extras, flags): (&[Extras], u8),
    parent: Option<u32>,
    depth: usize,
) -> Result<Vec<PaintLayer>, ImageError> {
    check_nesting(depth)?;
    let read = |(layer, extra): (asefile::Layer<'_>, &Extras)| {
        let is_group = layer.layer_type() == LayerType::Group;
        let paint = match is_group {
            true => Paint::Group(layers(file, (extras, flags), Some(layer.id()), depth + 1)?),
            false => Paint::Cels(cels(file, layer.id())),
        };
        let has_own_mix = !is_group || flags & GROUPS_ARE_COMPOSED != 0;
        Ok(PaintLayer {
            // A reference layer is for the artist's eyes, and no export has it.
            visible: layer.flags() & (LayerFlags::VISIBLE | LayerFlags::REFERENCE) == LayerFlags::VISIBLE,
            opacity: if has_own_mix && flags & LAYERS_HAVE_OPACITY != 0 {
                f32::from(extra.opacity) / 255.0
            } else {
                1.0
            },
            mix: match layer.blend_mode() {
                _ if !has_own_mix => Mix::PassThrough,
                BlendMode::Normal => Mix::Blend(Blend::Normal),
                BlendMode::Multiply => Mix::Blend(Blend::Multiply),
                BlendMode::Screen => Mix::Blend(Blend::Screen),
                BlendMode::Addition => Mix::Blend(Blend::Add),
                rare => Mix::Rare(format!("{rare:?}")),
            },
            undrawn: Vec::from_iter(extra.has_z_index.then_some("cels with a z-index")),
            ..PaintLayer::new(layer.name(), paint)
        })
    };
    file.layers()
        .zip(extras)
        .filter(|(layer, _)| layer.parent().map(|parent| parent.id()) == parent)
        .map(read)
        .collect()
}

/// Frames that look alike share an image.
fn cels(file: &AsepriteFile, layer: u32) -> Vec<Option<Cel>> {
    let mut known = foldhash::HashMap::default();
    let cel = |frame| {
        let cel = file.cel(frame, layer);
        let pixels = (!cel.is_empty()).then(|| cel.image().into_raw())?;
        let key = std::hash::BuildHasher::hash_one(known.hasher(), &pixels);
        let pixels = image::RgbaImage::from_raw(file.width() as u32, file.height() as u32, pixels)?;
        Some(Cel { image: known.entry(key).or_insert_with(|| Image::from_rgba(pixels)).clone(), origin: IVec2::ZERO })
    };
    (0..file.num_frames()).map(cel).collect()
}

/// Walks the file's chunks to make up for two ways of `asefile`'s: it multiplies a layer's opacity
/// into the pixels, and it refuses a file with an ICC profile, as many saved on a Mac have.
fn prepare(bytes: &mut [u8]) -> Option<Vec<Extras>> {
    let number = |bytes: &[u8], at: usize, length: usize| {
        Some(bytes.get(at..at + length)?.iter().rfold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    let (mut extras, mut frame) = (Vec::<Extras>::new(), 128);
    for _ in 0..number(bytes, 6, 2)? {
        let (mut chunk, end) = (frame + 16, frame + number(bytes, frame, 4)?);
        while chunk < end {
            let (length, kind) = (number(bytes, chunk, 4)?.max(6), number(bytes, chunk + 4, 2)?);
            let data = bytes.get_mut(chunk + 6..chunk + length)?;
            match kind {
                0x2004 => {
                    extras.push(Extras { opacity: std::mem::replace(data.get_mut(12)?, 255), has_z_index: false })
                }
                0x2005 => extras.get_mut(number(data, 0, 2)?)?.has_z_index |= number(data, 9, 2)? != 0,
                0x2007 => data.get_mut(..4)?.fill(0),
                _ => {}
            }
            chunk += length;
        }
        frame = end;
    }
    (bytes.len() >= frame).then_some(extras)
}
