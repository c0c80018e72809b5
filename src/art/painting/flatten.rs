//! Puts a layer, or all in a group, into one image that is aligned with the canvas.

use std::ops::Range;

use glam::{IVec2, UVec2, Vec4};

use super::{Cel, Mask, Mix, Paint, PaintLayer, Painting, Picture, with_clipped};
use crate::{
    Blend, Color, Image, ImageError,
    art::{decode::check_size, image::Pixel},
};

/// `layers` are one layer and those clipped to it, or `None` for the whole painting. That layer's
/// own opacity, blend mode and visibility are left to the node that shows it.
pub(super) fn picture(painting: &Painting, layers: Option<&[PaintLayer]>) -> Result<Picture, ImageError> {
    let (mut parts, mut warnings) = (Vec::new(), Vec::new());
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
        let paint = image.coverage().bounds;
        let [left, right] = [paint.origin.x, paint.end().x].map(|x| i64::from(origin.x) + i64::from(x));
        if left < right { columns.start.min(left)..columns.end.max(right) } else { columns }
    });
    let cell = check_size((columns.end - columns.start).try_into().unwrap_or(u32::MAX), painting.canvas.y)?;

    // Frames in which every part has the same cel share a cell.
    let mut firsts: Vec<usize> = Vec::new();
    let mut cell_of = |frame: usize| {
        let same = |&first: &usize| parts.iter().all(|cels| cel(cels, first) == cel(cels, frame));
        firsts.iter().position(same).unwrap_or_else(|| {
            firsts.push(frame);
            firsts.len() - 1
        })
    };
    let frames: Vec<_> =
        (0..).zip(&painting.durations).map(|(frame, &seconds)| (cell_of(frame) as u16, seconds)).collect();
    let size = cell.with_y(cell.y.saturating_mul(firsts.len() as u32));
    if size.as_u64vec2().element_product() > crate::art::decode::MAX_PIXELS {
        return Err(ImageError::TooLarge(size.x, size.y));
    }
    let mut pixels = Vec::new();
    for &frame in &firsts {
        let easel = Easel { columns: columns.clone(), size: cell, frame };
        let mut sheet = layers.map_or_else(|| easel.stack(&painting.layers), |layers| easel.layer(layers));
        // What lies left of the canvas goes to the right end, where a repeat shows it in place.
        // So the image starts at the canvas's corner, however the layer is moved.
        sheet.chunks_mut(cell.x as usize).for_each(|row| row.rotate_left(-columns.start as usize));
        if pixels.is_empty() { pixels = sheet } else { pixels.extend(sheet) }
    }
    let frames = if firsts.len() > 1 { frames } else { Vec::new() };
    Ok(Picture { image: Image::from_premultiplied(size, pixels), cell, frames, warnings })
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

/// One frame, over these columns of the canvas.
struct Easel {
    columns: Range<i64>,
    size: UVec2,
    frame: usize,
}

impl Easel {
    fn blank(&self) -> Vec<Pixel> {
        vec![[0; 4]; self.size.x as usize * self.size.y as usize]
    }

    fn stack(&self, layers: &[PaintLayer]) -> Vec<Pixel> {
        let mut pixels = self.blank();
        self.stack_on(&mut pixels, layers, 1.0);
        pixels
    }

    fn stack_on(&self, pixels: &mut [Pixel], layers: &[PaintLayer], opacity: f32) {
        for layers in with_clipped(layers).filter(|layers| shows(&layers[0])) {
            let base = &layers[0];
            if base.reaches_behind() && layers.len() == 1 {
                self.stack_on(pixels, base.children(), opacity * base.opacity);
            } else {
                mix(pixels, &self.layer(layers), base.mix.blend(), opacity * base.opacity, false);
            }
        }
    }

    /// The first of `layers` at full opacity, with the others clipped to it.
    fn layer(&self, layers: &[PaintLayer]) -> Vec<Pixel> {
        let mut pixels = match &layers[0].paint {
            Paint::Group(children) => self.stack(children),
            Paint::Cels(cels) => {
                let mut pixels = self.blank();
                cel(cels, self.frame).inspect(|cel| self.copy(cel, &mut pixels));
                pixels
            }
        };
        layers[0].mask.as_ref().inspect(|mask| self.mask(mask, &mut pixels));
        for clipped in layers[1..].iter().filter(|layer| shows(layer)) {
            mix(&mut pixels, &self.layer(std::slice::from_ref(clipped)), clipped.mix.blend(), clipped.opacity, true);
        }
        pixels
    }

    fn copy(&self, Cel { image, origin }: &Cel, pixels: &mut [Pixel]) {
        let left = i64::from(origin.x) - self.columns.start;
        for (to, y) in pixels.chunks_mut(self.size.x as usize).zip(-i64::from(origin.y)..) {
            let Some(row) = u32::try_from(y).ok().and_then(|y| image.row(y)) else { continue };
            let (to, row) = (to.iter_mut().skip(left.max(0) as usize), row.iter().skip((-left).max(0) as usize));
            to.zip(row).for_each(|(to, from)| *to = *from);
        }
    }

    fn mask(&self, Mask { origin, values, outside }: &Mask, pixels: &mut [Pixel]) {
        for (row, y) in pixels.chunks_mut(self.size.x as usize).zip(0..) {
            for (pixel, x) in row.iter_mut().zip(self.columns.clone()) {
                let at = IVec2::new(x as i32, y).wrapping_sub(*origin).as_uvec2();
                let value = values.get_pixel_checked(at.x, at.y).map_or(*outside, |value| value[0]);
                *pixel = Color::from_vec4(Color(*pixel).to_vec4() * f32::from(value) / 255.0).0;
            }
        }
    }
}

fn shows(layer: &PaintLayer) -> bool {
    layer.visible && !matches!(layer.mix, Mix::Erasing(_))
}

/// The renderer's blend modes, on premultiplied colours. A clipped layer leaves the alpha below it as it is.
fn mix(below: &mut [Pixel], above: &[Pixel], blend: Blend, opacity: f32, is_clipped: bool) {
    for (below, above) in below.iter_mut().zip(above).filter(|(_, above)| above[3] > 0) {
        let (back, front) = (Color(*below).to_vec4(), Color(*above).to_vec4() * opacity);
        let overlap: Vec4 = match blend {
            Blend::Normal => front * back.w,
            Blend::Multiply => front * back,
            Blend::Screen => front * back.w + back * front.w - front * back,
            Blend::Add => (front * back.w + back * front.w).min(Vec4::splat(front.w * back.w)),
        };
        let beside = if is_clipped { Vec4::ZERO } else { front * (1.0 - back.w) };
        *below = Color::from_vec4(overlap + beside + back * (1.0 - front.w)).0;
    }
}
