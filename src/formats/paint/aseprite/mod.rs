//! Reads Aseprite files, as the specification in Aseprite's `docs/ase-file-specs.md` describes them.

mod cels;
mod chunks;
mod order;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use self::{
    cels::{CelSource, Unpacker},
    chunks::{File, Frame},
    order::Entry,
};
use crate::{
    art::{
        Image, ImageError, Painting,
        decode::check_size,
        painting::{Cel, Mix, Paint, PaintLayer, PaintMode},
    },
    base::Blend,
};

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
    let entries = order::entries(&file)?;
    if count(&entries) * file.frames.len() > MAX_CELS {
        return Err(ImageError::TooManyLayers);
    }
    let all_sources =
        file.frames.iter().flat_map(|frame| frame.cels.keys().filter_map(|&layer| cel_source(&file, frame, layer)));
    let distinct_sources: HashSet<_> = all_sources.collect();
    let sources: Vec<_> = distinct_sources.into_iter().collect();
    let unpacker = Unpacker::new(&file, &sources)?;
    let images: Vec<_> = sources.par_iter().map(|source| unpacker.image(source)).collect::<Result<_, _>>()?;

    let builder = Builder { file: &file, images: sources.into_iter().zip(images).collect() };
    let layers = entries.iter().map(|entry| builder.layer(entry)).collect();
    let durations = file.frames.iter().map(|frame| f64::from(frame.milliseconds.max(1)) / 1000.0);
    Ok(Painting::new(canvas, layers, durations.collect(), file.color_space.clone()))
}

fn count(entries: &[Entry]) -> usize {
    entries.iter().map(|entry| 1 + count(&entry.children)).sum()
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
    fn cels(&self, entry: &Entry) -> Paint {
        let cel = |frame: &'a Frame<'a>| {
            let stored = frame.cels.get(&entry.layer).filter(|cel| entry.z_indices.contains(&cel.z_index))?;
            let image = self.images[&cel_source(self.file, frame, entry.layer)?].clone();
            Some(Cel { image, origin: stored.origin * self.file.pixel_shape.as_ivec2() })
        };
        Paint::Cels(self.file.frames.iter().map(cel).collect())
    }

    /// A part that its z-index has taken from the rest of its layer has that in its name.
    fn name(&self, entry: &Entry) -> String {
        let name = &self.file.layers[entry.layer].name;
        let mut cels = self.file.frames.iter().filter_map(|frame| frame.cels.get(&entry.layer));
        if entry.z_indices.contains(&0) || cels.all(|cel| entry.z_indices.contains(&cel.z_index)) {
            name.clone()
        } else {
            format!("{name} z{:+}", entry.z_indices[0])
        }
    }

    fn layer(&self, entry: &Entry) -> PaintLayer {
        let layer = &self.file.layers[entry.layer];
        let paint = if layer.is_group {
            Paint::Group(entry.children.iter().map(|child| self.layer(child)).collect())
        } else {
            self.cels(entry)
        };
        let mut paint_layer = PaintLayer::new(&self.name(entry), paint);
        paint_layer.visible = layer.is_visible;
        if layer.is_group && !self.file.groups_are_composed {
            paint_layer.mix = Mix::PassThrough;
        } else {
            paint_layer.mix = mix(layer.blend_mode);
            if self.file.layers_have_opacity {
                paint_layer.opacity = f32::from(layer.opacity) / 255.0;
            }
        }
        if layer.tileset.is_some_and(|id| !self.file.tilesets.contains_key(&id)) {
            paint_layer.undrawn.push("tiles from another file");
        }
        paint_layer
    }
}

fn mix(blend_mode: u16) -> Mix {
    Mix::Paint(match blend_mode {
        0 => return Mix::NORMAL,
        1 => return Mix::Blend(Blend::Multiply),
        2 => return Mix::Blend(Blend::Screen),
        3 => PaintMode::Overlay,
        4 => PaintMode::Darken,
        5 => PaintMode::Lighten,
        6 => PaintMode::ColorDodge,
        7 => PaintMode::ColorBurn,
        8 => PaintMode::HardLight,
        9 => PaintMode::SoftLight,
        10 => PaintMode::Difference,
        11 => PaintMode::Exclusion,
        12 => PaintMode::Hue,
        13 => PaintMode::Saturation,
        14 => PaintMode::Color,
        15 => PaintMode::Luminosity,
        16 => return Mix::Blend(Blend::Add),
        17 => PaintMode::Subtract,
        18 => PaintMode::Divide,
        other => return Mix::Unsupported(other.to_string()),
    })
}
