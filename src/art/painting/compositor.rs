//! Blends the layers of one frame, as the paint program does.

use foldhash::HashSet;
use glam::{I64Vec2, UVec2};

use super::{
    Adjustment, Cel, Eraser, Light, Mask, Mix, Paint, PaintLayer,
    layer::{CelId, Role, cel_at, shown},
    modes::Blender,
    raster::Raster,
};
use crate::{
    art::Region,
    base::{Color, color::unpremultiply},
};

/// Its regions count from the picture's top left. Where it takes one layer, that is the first of a slice, and the others
/// are clipped to it.
#[derive(Clone, Copy)]
pub(super) struct Compositor<'a> {
    pub frame: usize,
    /// The canvas's column at which the picture starts.
    pub left: i64,
    /// The part of the picture to flatten.
    pub window: Region,
    /// Cels that count as empty.
    pub left_out: Option<&'a HashSet<CelId>>,
    pub light: Light,
}

impl Compositor<'_> {
    /// The first frame, on the canvas's own coordinates.
    pub fn of_first_frame(window: Region, light: Light) -> Self {
        Self { frame: 0, left: 0, window, left_out: None, light }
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

    /// Where in the window `layer` may have paint.
    pub fn layer_area(&self, layer: &PaintLayer) -> Option<Region> {
        match &layer.paint {
            Paint::Group(children) => self.stack_area(children),
            Paint::Cels(cels) => self.cel_area(self.cel(cels)?),
            Paint::Adjustment(_) => None,
        }
    }

    pub fn stack_area(&self, layers: &[PaintLayer]) -> Option<Region> {
        shown(layers).filter_map(|layers| self.layer_area(&layers[0])).reduce(Region::union)
    }

    /// Where in the window `layer` may change what is behind it.
    pub fn changed_area(&self, layer: &PaintLayer) -> Option<Region> {
        match (&layer.paint, &layer.mix) {
            (Paint::Adjustment(_), _) | (_, Mix::Erasing(Eraser::AroundPaint)) => Some(self.window),
            (Paint::Group(children), Mix::PassThrough) => {
                shown(children).filter_map(|layers| self.changed_area(&layers[0])).reduce(Region::union)
            }
            _ => self.layer_area(layer),
        }
    }

    pub fn stack(&self, layers: &[PaintLayer]) -> Raster {
        let mut raster = self.stack_area(layers).map(Raster::blank).unwrap_or_default();
        self.draw_stack(&mut raster, layers);
        raster
    }

    pub fn draw_stack(&self, raster: &mut Raster, layers: &[PaintLayer]) {
        for layers in shown(layers) {
            self.draw(raster, layers, false);
        }
    }

    /// One layer, visible or not. With `keeps_alpha` it shows only where `raster` has paint.
    pub fn draw(&self, raster: &mut Raster, layers: &[PaintLayer], keeps_alpha: bool) {
        let layer = &layers[0];
        let keeps_alpha = keeps_alpha || layer.inherits_alpha;
        let blender = Blender { mix: &layer.mix, opacity: layer.opacity, keeps_alpha, light: self.light };
        match (&layer.paint, &layer.mix) {
            (Paint::Adjustment(adjustment), _) => {
                let mut adjusted = adjusted(raster, adjustment);
                self.draw_clipped(&mut adjusted, layers);
                self.apply_masks(&layer.masks, &mut adjusted);
                raster.blend(&adjusted, Blender { keeps_alpha: true, ..blender });
            }
            (Paint::Group(children), Mix::PassThrough)
                if !layer.is_clipped && (layers.len() == 1 || layer.role != Role::Cover) =>
            {
                self.draw_through(raster, layer, |raster| {
                    for layers in shown(children) {
                        self.draw(raster, layers, keeps_alpha);
                    }
                });
                if layers.len() > 1 {
                    self.draw_clipped_to_pass_through(raster, layers);
                }
            }
            (_, Mix::Erasing(Eraser::AroundPaint)) => raster.blend(&self.layer(layers).part(raster.area), blender),
            _ => raster.blend(&self.layer(layers), blender),
        }
    }

    /// Lets `draw` change `raster`, as far as the opacity and the masks of the pass-through `group` allow.
    pub fn draw_through(&self, raster: &mut Raster, group: &PaintLayer, draw: impl FnOnce(&mut Raster)) {
        if group.opacity == 1.0 && group.masks.is_empty() {
            return draw(raster);
        }
        let Some(area) = self.changed_area(group).and_then(|area| area.intersection(raster.area)) else { return };
        self.draw_partly(raster, area, draw, |at| group.opacity * self.masked_share(&group.masks, at));
    }

    /// They go onto what the group has made of `raster`, where the group has paint.
    fn draw_clipped_to_pass_through(&self, raster: &mut Raster, layers: &[PaintLayer]) {
        let group = self.layer(&layers[..1]);
        let share = |at| layers[0].opacity * group.alpha_at(at);
        self.draw_partly(raster, group.area, |raster| self.draw_clipped(raster, layers), share);
    }

    /// Within `area`, each pixel of `raster` takes on its `share` of what `draw` makes of it.
    fn draw_partly(
        &self,
        raster: &mut Raster,
        area: Region,
        draw: impl FnOnce(&mut Raster),
        share: impl Fn(UVec2) -> f32,
    ) {
        let before = raster.part(area);
        let mut drawn = raster.part(area);
        draw(&mut drawn);
        for ((at, pixel), &before) in drawn.positions_mut().zip(&before.pixels) {
            *pixel = self.light.encode(self.light.decode(before).lerp(self.light.decode(*pixel), share(at)));
        }
        raster.copy_from(&drawn);
    }

    /// All but the first of `layers`.
    fn draw_clipped(&self, raster: &mut Raster, layers: &[PaintLayer]) {
        for clipped in layers[1..].iter().filter(|layer| layer.visible) {
            self.draw(raster, std::slice::from_ref(clipped), true);
        }
    }

    /// One layer by itself, at full opacity.
    pub fn layer(&self, layers: &[PaintLayer]) -> Raster {
        let layer = &layers[0];
        let mut raster = match &layer.paint {
            Paint::Group(children) => self.stack(children),
            Paint::Cels(cels) => self.copy_of_cel(cels).unwrap_or_default(),
            Paint::Adjustment(_) => Raster::default(),
        };
        self.apply_masks(&layer.masks, &mut raster);
        self.draw_clipped(&mut raster, layers);
        raster
    }

    /// As [`Self::layer`], without those layers of a pass-through group that only change what is behind them.
    pub fn covering_part(&self, layers: &[PaintLayer]) -> Raster {
        let layer = &layers[0];
        if !matches!(layer.role, Role::Split | Role::Mixed) {
            return self.layer(layers);
        }
        let mut raster = self.layer_area(layer).map(Raster::blank).unwrap_or_default();
        for layers in shown(layer.children()).filter(|layers| !matches!(layers[0].role, Role::Blended | Role::Overlay))
        {
            let blender =
                Blender { mix: &Mix::NORMAL, opacity: layers[0].opacity, keeps_alpha: false, light: self.light };
            raster.blend(&self.covering_part(layers), blender);
        }
        self.apply_masks(&layer.masks, &mut raster);
        raster
    }

    fn origin_of(&self, cel: &Cel) -> I64Vec2 {
        cel.origin.as_i64vec2() - I64Vec2::X * self.left
    }

    fn copy_of_cel(&self, cels: &[Option<Cel>]) -> Option<Raster> {
        let cel = self.cel(cels)?;
        let area = self.cel_area(cel)?;
        let in_cel = Region { origin: (area.origin.as_i64vec2() - self.origin_of(cel)).as_uvec2(), ..area };
        Some(Raster { area, pixels: cel.image.copy_of(in_cel) })
    }

    fn apply_masks(&self, masks: &[Mask], raster: &mut Raster) {
        if masks.is_empty() {
            return;
        }
        for (at, pixel) in raster.positions_mut().filter(|(_, pixel)| pixel[3] > 0) {
            *pixel = Color::from_vec4(Color(*pixel).to_vec4() * self.masked_share(masks, at)).0;
        }
    }

    fn masked_share(&self, masks: &[Mask], in_picture: UVec2) -> f32 {
        Mask::share(masks, (in_picture.as_i64vec2() + I64Vec2::X * self.left).as_ivec2())
    }
}

/// Opaque wherever `raster` has any paint.
fn adjusted(raster: &Raster, adjustment: &Adjustment) -> Raster {
    let mut adjusted = raster.part(raster.area);
    for pixel in adjusted.pixels.iter_mut().filter(|pixel| pixel[3] > 0) {
        let [r, g, b, _] = unpremultiply(*pixel);
        let [r, g, b] = adjustment([r, g, b]);
        *pixel = [r, g, b, u8::MAX];
    }
    adjusted
}
