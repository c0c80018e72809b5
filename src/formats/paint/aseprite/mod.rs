//! Reads Aseprite files, as the specification in Aseprite's `docs/ase-file-specs.md` describes them.

mod cels;
mod chunks;

use std::iter::Peekable;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use self::{
    cels::{CelSource, Unpacker},
    chunks::{File, Frame, Layer},
};
use super::{Cel, Mix, Paint, PaintLayer, Painting, check_nesting};
use crate::{
    art::{Image, ImageError, decode::check_size},
    base::Blend,
};

/// By their numbers in the file.
#[rustfmt::skip]
const BLEND_MODES: [&str; 19] = [
    "Normal", "Multiply", "Screen", "Overlay", "Darken", "Lighten", "ColorDodge", "ColorBurn", "HardLight", "SoftLight",
    "Difference", "Exclusion", "Hue", "Saturation", "Color", "Luminosity", "Addition", "Subtract", "Divide",
];
/// Each layer has a place for each frame, empty or not.
const MAX_CELS: usize = 1 << 24;

/// Makes the layers of a [`Painting`] from a file and its unpacked cels.
struct Builder<'a> {
    file: &'a File<'a>,
    images: HashMap<CelSource<'a>, Image>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Painting, ImageError> {
    let file = File::read(bytes)?;
    let canvas = file.canvas * file.pixel_shape;
    check_size(canvas.x, canvas.y)?;
    if file.layers.len() * file.frames.len() > MAX_CELS {
        return Err(ImageError::TooManyLayers);
    }
    let all_sources =
        file.frames.iter().flat_map(|frame| frame.cels.keys().filter_map(|&layer| cel_source(&file, frame, layer)));
    let distinct_sources: HashSet<_> = all_sources.collect();
    let sources: Vec<_> = distinct_sources.into_iter().collect();
    let unpacker = Unpacker::new(&file, &sources)?;
    let images: Vec<_> = sources.par_iter().map(|source| unpacker.image(source)).collect::<Result<_, _>>()?;

    let builder = Builder { file: &file, images: sources.into_iter().zip(images).collect() };
    let layers = builder.layers(&mut file.layers.iter().enumerate().peekable(), 0)?;
    let durations = file.frames.iter().map(|frame| f64::from(frame.milliseconds.max(1)) / 1000.0);
    Ok(Painting::new(canvas, layers, durations.collect(), file.color_space.clone()))
}

fn cel_source<'a>(file: &File<'_>, frame: &'a Frame<'a>, layer: usize) -> Option<CelSource<'a>> {
    let cel = frame.cels.get(&layer)?;
    let is_indexed = file.bytes_per_pixel == 1;
    Some(CelSource {
        content: cel.content,
        opacity: cel.opacity,
        palette: if is_indexed { Some(&frame.palette) } else { None },
        is_background: file.layers[layer].is_background,
        tileset: file.layers[layer].tileset,
    })
}

impl<'a> Builder<'a> {
    /// Takes the layers at the front of `rest` that lie in at least `level` groups.
    fn layers(
        &self,
        rest: &mut Peekable<impl Iterator<Item = (usize, &'a Layer)>>,
        level: u16,
    ) -> Result<Vec<PaintLayer>, ImageError> {
        check_nesting(level.into())?;
        let mut layers = Vec::new();
        while let Some((index, layer)) = rest.next_if(|(_, layer)| layer.level >= level) {
            let paint = if layer.is_group { Paint::Group(self.layers(rest, level + 1)?) } else { self.cels(index) };
            layers.push(self.layer(index, layer, paint));
        }
        Ok(layers)
    }

    fn cels(&self, layer: usize) -> Paint {
        let cel = |frame: &'a Frame<'a>| {
            let image = self.images[&cel_source(self.file, frame, layer)?].clone();
            Some(Cel { image, origin: frame.cels[&layer].origin * self.file.pixel_shape.as_ivec2() })
        };
        Paint::Cels(self.file.frames.iter().map(cel).collect())
    }

    fn layer(&self, index: usize, layer: &Layer, paint: Paint) -> PaintLayer {
        let mut paint_layer = PaintLayer::new(&layer.name, paint);
        paint_layer.visible = layer.is_visible;
        if layer.is_group && !self.file.groups_are_composed {
            paint_layer.mix = Mix::PassThrough;
        } else {
            paint_layer.mix = mix(layer.blend_mode);
            if self.file.layers_have_opacity {
                paint_layer.opacity = f32::from(layer.opacity) / 255.0;
            }
        }
        if self.file.frames.iter().filter_map(|frame| frame.cels.get(&index)).any(|cel| cel.has_z_index) {
            paint_layer.undrawn.push("cels with a z-index");
        }
        if layer.tileset.is_some_and(|id| !self.file.tilesets.contains_key(&id)) {
            paint_layer.undrawn.push("tiles from another file");
        }
        paint_layer
    }
}

fn mix(blend_mode: u16) -> Mix {
    match BLEND_MODES.get(usize::from(blend_mode)).copied() {
        Some("Normal") => Mix::Blend(Blend::Normal),
        Some("Multiply") => Mix::Blend(Blend::Multiply),
        Some("Screen") => Mix::Blend(Blend::Screen),
        Some("Addition") => Mix::Blend(Blend::Add),
        Some(name) => Mix::Unsupported(name.to_owned()),
        None => Mix::Unsupported(blend_mode.to_string()),
    }
}
