//! Blends the layers of one frame, as the paint program does.

use foldhash::HashSet;
use glam::{I64Vec2, IVec2};

use super::{Cel, CelId, Mask, Mix, Paint, PaintLayer, cel_at, with_clipped};
use crate::{
    art::{Region, pixels::Pixel},
    base::{Blend, Color},
};

/// What is flattened.
#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    /// All layers of a painting.
    Stack(&'a [PaintLayer]),
    /// One layer and those clipped to it. Its own opacity, blend mode and visibility are left to the node that shows it.
    Layer(&'a [PaintLayer]),
}

/// Its regions count from the picture's top left.
pub(super) struct Compositor<'a> {
    pub subject: Subject<'a>,
    pub frame: usize,
    /// The canvas's column at which the picture starts.
    pub left: i64,
    /// The part of the picture to flatten.
    pub window: Region,
    /// Cels that count as empty.
    pub left_out: Option<&'a HashSet<CelId>>,
}

/// All the pixels of `area`, row by row. There is no paint outside it.
#[derive(Default)]
pub(super) struct Raster {
    pub area: Region,
    pub pixels: Vec<Pixel>,
}

impl Compositor<'_> {
    pub fn flatten(&self) -> Raster {
        match self.subject {
            Subject::Stack(layers) => self.stack(layers),
            Subject::Layer(layers) => self.layer(layers),
        }
    }

    /// Where in the window the subject may have paint.
    pub fn paint_area(&self) -> Option<Region> {
        match self.subject {
            Subject::Stack(layers) => self.stack_area(layers),
            Subject::Layer(layers) => self.layer_area(&layers[0]),
        }
    }

    /// The one of a layer's `cels` that is drawn.
    pub fn cel<'c>(&self, cels: &'c [Option<Cel>]) -> Option<&'c Cel> {
        let cel = cel_at(cels, self.frame)?;
        let is_left_out = self.left_out.is_some_and(|ids| ids.contains(&cel.id()));
        if is_left_out { None } else { Some(cel) }
    }

    /// Where in the window `cel` may have paint.
    pub fn cel_area(&self, cel: &Cel) -> Option<Region> {
        let in_window = |corner: I64Vec2| {
            let in_picture = self.origin_of(cel) + corner;
            in_picture.clamp(self.window.origin.as_i64vec2(), self.window.end().as_i64vec2()).as_uvec2()
        };
        let paint = cel.image.paint_bounds();
        let start = in_window(paint.origin.as_i64vec2());
        let end = in_window(paint.end().as_i64vec2());
        if end.cmpgt(start).all() { Some(Region { origin: start, size: end - start }) } else { None }
    }

    fn layer_area(&self, layer: &PaintLayer) -> Option<Region> {
        match &layer.paint {
            Paint::Group(children) => self.stack_area(children),
            Paint::Cels(cels) => self.cel_area(self.cel(cels)?),
        }
    }

    fn stack_area(&self, layers: &[PaintLayer]) -> Option<Region> {
        layers.iter().filter(|layer| is_drawn(layer)).filter_map(|layer| self.layer_area(layer)).reduce(Region::union)
    }

    fn origin_of(&self, cel: &Cel) -> I64Vec2 {
        cel.origin.as_i64vec2() - I64Vec2::X * self.left
    }

    fn stack(&self, layers: &[PaintLayer]) -> Raster {
        let mut raster = self.stack_area(layers).map(Raster::blank).unwrap_or_default();
        self.stack_on(&mut raster, layers, 1.0);
        raster
    }

    fn stack_on(&self, raster: &mut Raster, layers: &[PaintLayer], opacity: f32) {
        for layers in with_clipped(layers).filter(|layers| is_drawn(&layers[0])) {
            let layer = &layers[0];
            let opacity = opacity * layer.opacity;
            if layer.blends_with_backdrop() && layers.len() == 1 {
                self.stack_on(raster, layer.children(), opacity);
            } else {
                raster.for_each_shared_row(&self.layer(layers), |back, front| {
                    blend_over(back, front, layer.mix.blend(), opacity);
                });
            }
        }
    }

    /// The first of `layers` at full opacity, with the others clipped to it.
    fn layer(&self, layers: &[PaintLayer]) -> Raster {
        let layer = &layers[0];
        let mut raster = match &layer.paint {
            Paint::Group(children) => self.stack(children),
            Paint::Cels(cels) => self.copy_of_cel(cels).unwrap_or_default(),
        };
        if let Some(mask) = &layer.mask {
            self.apply_mask(mask, &mut raster);
        }
        for clipped in layers[1..].iter().filter(|layer| is_drawn(layer)) {
            raster.for_each_shared_row(&self.layer(std::slice::from_ref(clipped)), |back, front| {
                blend_atop(back, front, clipped.mix.blend(), clipped.opacity);
            });
        }
        raster
    }

    fn copy_of_cel(&self, cels: &[Option<Cel>]) -> Option<Raster> {
        let cel = self.cel(cels)?;
        let area = self.cel_area(cel)?;
        let in_cel = Region { origin: (area.origin.as_i64vec2() - self.origin_of(cel)).as_uvec2(), ..area };
        Some(Raster { area, pixels: cel.image.copy_of(in_cel) })
    }

    fn apply_mask(&self, mask: &Mask, raster: &mut Raster) {
        for (row, y) in raster.pixels.chunks_mut(raster.area.size.x.max(1) as usize).zip(raster.area.rows()) {
            for (pixel, x) in row.iter_mut().zip(raster.area.columns()) {
                let on_canvas = IVec2::new((self.left + i64::from(x)) as i32, y as i32);
                let in_mask = on_canvas.wrapping_sub(mask.origin).as_uvec2();
                let value = mask.values.get_pixel_checked(in_mask.x, in_mask.y).map_or(mask.outside, |value| value[0]);
                *pixel = Color::from_vec4(Color(*pixel).to_vec4() * f32::from(value) / 255.0).0;
            }
        }
    }
}

impl Raster {
    pub fn blank(area: Region) -> Self {
        Self { area, pixels: vec![[0; 4]; area.pixel_count() as usize] }
    }

    /// Visits the rows of both, as far as they overlap.
    pub fn for_each_shared_row(&mut self, other: &Self, mut visit: impl FnMut(&mut [Pixel], &[Pixel])) {
        let Some(shared) = self.area.intersection(other.area) else { return };
        let indices = |area: Region, y: u32| {
            let row_start = (y - area.origin.y) as usize * area.size.x as usize;
            let start = row_start + (shared.origin.x - area.origin.x) as usize;
            start..start + shared.size.x as usize
        };
        for y in shared.rows() {
            visit(&mut self.pixels[indices(self.area, y)], &other.pixels[indices(other.area, y)]);
        }
    }
}

fn is_drawn(layer: &PaintLayer) -> bool {
    layer.visible && !matches!(layer.mix, Mix::Erasing(_))
}

fn blend_over(back: &mut [Pixel], front: &[Pixel], blend: Blend, opacity: f32) {
    let can_hide = opacity == 1.0 && blend == Blend::Normal;
    for (back, front) in back.iter_mut().zip(front) {
        if can_hide && front[3] == u8::MAX {
            *back = *front;
        } else if front[3] > 0 {
            *back = Color::from_vec4(blend.source_over(Color(*front).to_vec4() * opacity, Color(*back).to_vec4())).0;
        }
    }
}

/// For a clipped layer, which leaves the alpha of `back` as it is.
fn blend_atop(back: &mut [Pixel], front: &[Pixel], blend: Blend, opacity: f32) {
    for (back, front) in back.iter_mut().zip(front) {
        if front[3] > 0 {
            *back = Color::from_vec4(blend.source_atop(Color(*front).to_vec4() * opacity, Color(*back).to_vec4())).0;
        }
    }
}
