//! Puts a layer, or all in a group, into one image that is aligned with the canvas.

use foldhash::HashMap;
use glam::{I64Vec2, IVec2, UVec2};

use super::{Cel, MAX_LAID, MAX_STORED, Mask, Mix, Paint, PaintLayer, Painting, Picture, with_clipped};
use crate::{
    art::{
        Image, ImageError, Region, color_space::ColorSpace, decode::check_size, image::premultiply_all, pixels::Pixel,
    },
    base::{Blend, Color, color::straight},
};

/// One frame of the picture.
struct Easel {
    /// The canvas's column at which the picture starts. It is below 0 if there is paint to the left of the canvas.
    left: i64,
    size: UVec2,
    frame: usize,
}

/// The pixels of a part of the picture, outside which there is no paint.
#[derive(Default)]
struct Patch {
    area: Region,
    pixels: Vec<Pixel>,
}

/// `layers` are one layer and those clipped to it, or `None` for the whole painting. That layer's
/// own opacity, blend mode and visibility are left to the node that shows it.
///
/// Layers are blended in their own colour space, as the paint program does, and the result is converted from that.
pub(super) fn picture(
    painting: &Painting,
    layers: Option<&[PaintLayer]>,
    color_space: Option<&ColorSpace>,
) -> Result<Picture, ImageError> {
    let mut parts = Vec::new();
    let mut warnings = Vec::new();
    match layers {
        Some(layers) => {
            survey(&layers[0], &mut parts, &mut warnings);
            survey_all(&layers[1..], &mut parts, &mut warnings);
        }
        None => survey_all(&painting.layers, &mut parts, &mut warnings),
    }
    // A layer that is wider than the canvas was painted to be scrolled, so it is kept whole.
    let cels = parts.iter().flat_map(|cels| cels.iter().flatten()).filter(|_| layers.is_some());
    let columns = cels.fold(0..i64::from(painting.canvas.x), |columns, Cel { image, origin }| {
        let paint = image.paint_bounds();
        let [left, right] = [paint.origin.x, paint.end().x].map(|x| i64::from(origin.x) + i64::from(x));
        if left < right { columns.start.min(left)..columns.end.max(right) } else { columns }
    });
    let cell = check_size((columns.end - columns.start).try_into().unwrap_or(u32::MAX), painting.canvas.y)?;

    // Frames in which every part has the same cel share a cell.
    let mut cell_numbers = HashMap::default();
    let mut easels = Vec::new();
    let mut frames = Vec::new();
    for (frame, &seconds) in painting.durations.iter().enumerate() {
        let cels: Vec<_> = parts.iter().map(|cels| cel(cels, frame).map(|cel| (cel.image.id(), cel.origin))).collect();
        let number = *cell_numbers.entry(cels).or_insert_with(|| {
            easels.push(Easel { left: columns.start, size: cell, frame });
            easels.len() - 1
        });
        frames.push((number as u16, seconds));
    }
    let mut cells = flatten_frames(painting, layers, &easels, color_space)?;
    if cells.len() == 1 {
        return Ok(Picture { image: cells.remove(0), cell, frames: Vec::new(), warnings });
    }
    Ok(Picture { image: Image::from_frames(cell, cells), cell, frames, warnings })
}

fn flatten_frames(
    painting: &Painting,
    layers: Option<&[PaintLayer]>,
    easels: &[Easel],
    color_space: Option<&ColorSpace>,
) -> Result<Vec<Image>, ImageError> {
    let area =
        |easel: &Easel| layers.map_or_else(|| easel.area_of_all(&painting.layers), |layers| easel.area(&layers[0]));
    let laid: u64 = easels.iter().filter_map(area).map(|area| area.size.as_u64vec2().element_product()).sum();
    if laid > MAX_LAID {
        return Err(ImageError::TooManyLayers);
    }
    let mut cells = Vec::new();
    let mut stored = 0;
    for easel in easels {
        let mut patch = layers.map_or_else(|| easel.stack(&painting.layers), |layers| easel.layer(layers));
        if let Some(color_space) = color_space {
            patch.pixels.iter_mut().for_each(|pixel| *pixel = straight(*pixel));
            color_space.convert(patch.pixels.as_flattened_mut());
            premultiply_all(&mut patch.pixels);
        }
        let image = easel.image(patch);
        stored += image.stored_pixels() as u64;
        if stored > MAX_STORED {
            return Err(ImageError::TooManyLayers);
        }
        cells.push(image);
    }
    Ok(cells)
}

/// Gathers the cels that show, and what cannot be drawn.
fn survey<'a>(layer: &'a PaintLayer, parts: &mut Vec<&'a [Option<Cel>]>, warnings: &mut Vec<String>) {
    warnings.extend(
        layer.undrawn.iter().map(|what| format!("the layer `{}` has {what}, which cannot be drawn", layer.name)),
    );
    match &layer.paint {
        Paint::Cels(cels) => parts.push(cels),
        Paint::Group(children) => survey_all(children, parts, warnings),
    }
}

fn survey_all<'a>(layers: &'a [PaintLayer], parts: &mut Vec<&'a [Option<Cel>]>, warnings: &mut Vec<String>) {
    for layer in layers.iter().filter(|layer| layer.visible) {
        warnings.extend(layer.mix_warning());
        survey(layer, parts, warnings);
    }
}

fn cel(cels: &[Option<Cel>], frame: usize) -> Option<&Cel> {
    cels.get(frame).or(cels.first())?.as_ref()
}

impl Easel {
    /// What lies left of the canvas goes to the right end, where a repeat shows it in place.
    /// So the image starts at the canvas's corner, however the layer is moved.
    fn image(&self, mut patch: Patch) -> Image {
        if self.left < 0 {
            let mut rows = Patch::blank(Region::new(0, patch.area.origin.y, self.size.x, patch.area.size.y));
            rows.for_each_shared_row(&patch, |to, from| to.copy_from_slice(from));
            rows.pixels.chunks_mut(self.size.x as usize).for_each(|row| row.rotate_left(-self.left as usize));
            patch = rows;
        }
        Image::from_area(self.size, patch.area, patch.pixels)
    }

    /// Where `layer` may have paint.
    fn area(&self, layer: &PaintLayer) -> Option<Region> {
        let cel = match &layer.paint {
            Paint::Group(children) => return self.area_of_all(children),
            Paint::Cels(cels) => cel(cels, self.frame)?,
        };
        let paint = cel.image.paint_bounds();
        let [start, end] = [paint.origin, paint.end()].map(|corner| {
            (self.origin_of(cel) + corner.as_i64vec2()).clamp(I64Vec2::ZERO, self.size.as_i64vec2()).as_uvec2()
        });
        end.cmpgt(start).all().then(|| Region { origin: start, size: end - start })
    }

    fn area_of_all(&self, layers: &[PaintLayer]) -> Option<Region> {
        layers.iter().filter(|layer| shows(layer)).filter_map(|layer| self.area(layer)).reduce(Region::union)
    }

    fn origin_of(&self, cel: &Cel) -> I64Vec2 {
        cel.origin.as_i64vec2() - I64Vec2::X * self.left
    }

    fn stack(&self, layers: &[PaintLayer]) -> Patch {
        let mut patch = self.area_of_all(layers).map(Patch::blank).unwrap_or_default();
        self.stack_on(&mut patch, layers, 1.0);
        patch
    }

    fn stack_on(&self, patch: &mut Patch, layers: &[PaintLayer], opacity: f32) {
        for layers in with_clipped(layers).filter(|layers| shows(&layers[0])) {
            let base = &layers[0];
            let opacity = opacity * base.opacity;
            if base.reaches_behind() && layers.len() == 1 {
                self.stack_on(patch, base.children(), opacity);
            } else {
                let blend = |below: &mut [Pixel], above: &[Pixel]| mix(below, above, base.mix.blend(), opacity, false);
                patch.for_each_shared_row(&self.layer(layers), blend);
            }
        }
    }

    /// The first of `layers` at full opacity, with the others clipped to it.
    fn layer(&self, layers: &[PaintLayer]) -> Patch {
        let base = &layers[0];
        let mut patch = match &base.paint {
            Paint::Group(children) => self.stack(children),
            Paint::Cels(cels) => {
                cel(cels, self.frame).zip(self.area(base)).map(|(cel, area)| self.copy(cel, area)).unwrap_or_default()
            }
        };
        if let Some(mask) = &base.mask {
            self.mask(mask, &mut patch);
        }
        for clipped in layers[1..].iter().filter(|layer| shows(layer)) {
            let blend =
                |below: &mut [Pixel], above: &[Pixel]| mix(below, above, clipped.mix.blend(), clipped.opacity, true);
            patch.for_each_shared_row(&self.layer(std::slice::from_ref(clipped)), blend);
        }
        patch
    }

    fn copy(&self, cel: &Cel, area: Region) -> Patch {
        let in_cel = Region { origin: (area.origin.as_i64vec2() - self.origin_of(cel)).as_uvec2(), ..area };
        Patch { area, pixels: cel.image.copy_of(in_cel) }
    }

    fn mask(&self, Mask { origin, values, outside }: &Mask, patch: &mut Patch) {
        for (row, y) in patch.pixels.chunks_mut(patch.area.size.x.max(1) as usize).zip(patch.area.rows()) {
            for (pixel, x) in row.iter_mut().zip(patch.area.columns()) {
                let on_canvas = IVec2::new((self.left + i64::from(x)) as i32, y as i32);
                let at = on_canvas.wrapping_sub(*origin).as_uvec2();
                let value = values.get_pixel_checked(at.x, at.y).map_or(*outside, |value| value[0]);
                *pixel = Color::from_vec4(Color(*pixel).to_vec4() * f32::from(value) / 255.0).0;
            }
        }
    }
}

impl Patch {
    fn blank(area: Region) -> Self {
        Self { area, pixels: vec![[0; 4]; area.size.x as usize * area.size.y as usize] }
    }

    /// Visits the rows of both, as far as they overlap.
    fn for_each_shared_row(&mut self, other: &Self, mut visit: impl FnMut(&mut [Pixel], &[Pixel])) {
        let Some(shared) = self.area.intersection(other.area) else { return };
        let span = |area: Region, y: u32| {
            let start =
                (y - area.origin.y) as usize * area.size.x as usize + (shared.origin.x - area.origin.x) as usize;
            start..start + shared.size.x as usize
        };
        for y in shared.rows() {
            visit(&mut self.pixels[span(self.area, y)], &other.pixels[span(other.area, y)]);
        }
    }
}

fn shows(layer: &PaintLayer) -> bool {
    layer.visible && !matches!(layer.mix, Mix::Erasing(_))
}

/// The renderer's blend modes, on premultiplied colours. A clipped layer leaves the alpha below it as it is.
fn mix(below: &mut [Pixel], above: &[Pixel], blend: Blend, opacity: f32, is_clipped: bool) {
    for (below, above) in below.iter_mut().zip(above).filter(|(_, above)| above[3] > 0) {
        if above[3] == u8::MAX && opacity == 1.0 && blend == Blend::Normal && !is_clipped {
            *below = *above;
            continue;
        }
        let back = Color(*below).to_vec4();
        let front = Color(*above).to_vec4() * opacity;
        let blended = if is_clipped { blend.source_atop(front, back) } else { blend.source_over(front, back) };
        *below = Color::from_vec4(blended).0;
    }
}
