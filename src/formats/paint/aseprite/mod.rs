//! Reads Aseprite files, as the specification in Aseprite's `docs/ase-file-specs.md` describes them.

mod cels;
mod chunks;

use std::iter::Peekable;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use self::{
    cels::{Recipe, Unpacker},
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

struct Builder<'a> {
    file: &'a File<'a>,
    images: HashMap<Recipe<'a>, Image>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Painting, ImageError> {
    let file = File::read(bytes)?;
    let canvas = file.canvas * file.pixel_shape;
    check_size(canvas.x, canvas.y)?;
    if file.layers.len() * file.frames.len() > MAX_CELS {
        return Err(ImageError::TooManyLayers);
    }
    let all_recipes =
        file.frames.iter().flat_map(|frame| frame.cels.keys().filter_map(|&layer| recipe(&file, frame, layer)));
    let recipes = Vec::from_iter(HashSet::from_iter(all_recipes));
    let unpacker = Unpacker::new(&file, &recipes)?;
    let images: Vec<_> = recipes.par_iter().map(|recipe| unpacker.image(recipe)).collect::<Result<_, _>>()?;

    let builder = Builder { file: &file, images: recipes.into_iter().zip(images).collect() };
    let layers = builder.layers(&mut file.layers.iter().enumerate().peekable(), 0)?;
    let durations = file.frames.iter().map(|frame| f64::from(frame.milliseconds.max(1)) / 1000.0);
    Ok(Painting::new(canvas, layers, durations.collect(), file.color_space.clone()))
}

fn recipe<'a>(file: &File<'_>, frame: &'a Frame<'a>, layer: usize) -> Option<Recipe<'a>> {
    let cel = frame.cels.get(&layer)?;
    Some(Recipe {
        content: cel.content,
        opacity: cel.opacity,
        palette: (file.bytes_per_pixel == 1).then_some(&frame.palette),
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
            let image = self.images[&recipe(self.file, frame, layer)?].clone();
            Some(Cel { image, origin: frame.cels[&layer].origin * self.file.pixel_shape.as_ivec2() })
        };
        Paint::Cels(self.file.frames.iter().map(cel).collect())
    }

    fn layer(&self, index: usize, layer: &Layer, paint: Paint) -> PaintLayer {
        let has_own_mix = !layer.is_group || self.file.groups_are_composed;
        let has_z_index = self.file.frames.iter().filter_map(|frame| frame.cels.get(&index)).any(|cel| cel.has_z_index);
        let lacks_tiles = layer.tileset.is_some_and(|id| !self.file.tilesets.contains_key(&id));
        let undrawn = [(has_z_index, "cels with a z-index"), (lacks_tiles, "tiles from another file")];
        PaintLayer {
            visible: layer.is_visible,
            opacity: if has_own_mix && self.file.layers_have_opacity { f32::from(layer.opacity) / 255.0 } else { 1.0 },
            mix: match BLEND_MODES.get(usize::from(layer.blend_mode)).copied() {
                _ if !has_own_mix => Mix::PassThrough,
                Some("Normal") => Mix::Blend(Blend::Normal),
                Some("Multiply") => Mix::Blend(Blend::Multiply),
                Some("Screen") => Mix::Blend(Blend::Screen),
                Some("Addition") => Mix::Blend(Blend::Add),
                other => Mix::Unsupported(other.map_or_else(|| layer.blend_mode.to_string(), str::to_owned)),
            },
            undrawn: undrawn.into_iter().filter_map(|(has, what)| has.then_some(what)).collect(),
            ..PaintLayer::new(&layer.name, paint)
        }
    }
}
