//! The layers of a painting.

use std::sync::Arc;

use glam::{IVec2, UVec2};
use image::{GrayImage, RgbaImage};

use super::{Light, Mix, compositor::Compositor};
use crate::{
    art::{Image, Region},
    base::Blend,
};

/// From this deviation on, in pixels, box filters come close to a Gaussian. Their time does not grow with it.
const MIN_FAST_BLUR: f32 = 4.0;

#[derive(Clone)]
pub(crate) struct PaintLayer {
    pub name: String,
    /// What follows `#` in a scene: the names from the top down, joined by `/` and made unique.
    pub reference: String,
    pub visible: bool,
    pub opacity: f32,
    pub mix: Mix,
    /// Whether it shows only on the layer below, and so is part of that one.
    pub is_clipped: bool,
    /// Whether it shows only where any of the layers behind it in its group have paint.
    pub inherits_alpha: bool,
    /// Whether this group is one layer to the artist, as a layer with its effects is.
    pub is_indivisible: bool,
    pub masks: Vec<Mask>,
    /// What it has that cannot be drawn, such as "a filter".
    pub undrawn: Vec<&'static str>,
    pub paint: Paint,
    /// Set by the painting that takes it.
    pub role: Role,
}

#[derive(Clone)]
pub(crate) enum Paint {
    /// One for each frame, or one for all.
    Cels(Vec<Option<Cel>>),
    Group(Vec<PaintLayer>),
    Adjustment(Adjustment),
}

/// Gives a new colour for each one that is behind its layer.
pub(crate) type Adjustment = Arc<dyn Fn([u8; 3]) -> [u8; 3] + Send + Sync>;

/// The pixels of one layer in one frame.
#[derive(Clone)]
pub(crate) struct Cel {
    pub image: Image,
    /// On the canvas, from its top left.
    pub origin: IVec2,
}

/// Equal for cels that put the same pixels in the same place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct CelId {
    image: usize,
    origin: IVec2,
}

/// Multiplied into a layer's alpha.
#[derive(Clone)]
pub(crate) struct Mask {
    /// On the canvas, from its top left.
    pub origin: IVec2,
    pub values: Arc<GrayImage>,
    /// The value beyond `values`.
    pub outside: u8,
}

/// What a layer does to those behind it, which decides how a scene can show it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It covers them.
    Cover,
    /// It is in a blend mode that a node has too.
    Blended,
    /// It changes them as no node can, so it is painted into their images.
    Overlay,
    /// A group that lets `Blended` layers through. Each layer in it needs a node.
    Split,
    /// A group that both covers and changes them, and that cannot be split.
    Mixed,
}

impl PaintLayer {
    pub fn new(name: &str, paint: Paint) -> Self {
        Self {
            name: name.to_owned(),
            reference: String::new(),
            visible: true,
            opacity: 1.0,
            mix: Mix::NORMAL,
            is_clipped: false,
            inherits_alpha: false,
            is_indivisible: false,
            masks: Vec::new(),
            undrawn: Vec::new(),
            paint,
            role: Role::Cover,
        }
    }

    pub fn children(&self) -> &[Self] {
        match &self.paint {
            Paint::Group(children) => children,
            Paint::Cels(_) | Paint::Adjustment(_) => &[],
        }
    }

    /// Whether this group's layers blend with what is behind it, so that each needs a node.
    pub fn blends_with_backdrop(&self) -> bool {
        self.role == Role::Split
    }

    /// What becomes of a blend mode that we lack.
    pub fn mix_warning(&self) -> Option<String> {
        let Mix::Unsupported(mode) = &self.mix else { return None };
        Some(format!("the blend mode {mode} cannot be drawn, so the layer `{}` is drawn as Normal", self.name))
    }

    /// Its alpha in the first frame, with its masks. Of a group, only what is on the canvas. `None` if it has no paint.
    pub fn silhouette(&self, canvas: UVec2) -> Option<Mask> {
        let (origin, size, pixels) = match &self.paint {
            Paint::Cels(cels) => {
                let cel = cel_at(cels, 0)?;
                let paint = cel.image.paint_bounds();
                (cel.origin.saturating_add_unsigned(paint.origin), paint.size, cel.image.copy_of(paint))
            }
            Paint::Group(children) => {
                let raster = Compositor::of_first_frame(Region::of_size(canvas), Light::AsStored).stack(children);
                (raster.area.origin.as_ivec2(), raster.area.size, raster.pixels)
            }
            Paint::Adjustment(_) => return None,
        };
        let alpha = |x, y| {
            let on_canvas = origin.wrapping_add_unsigned(UVec2::new(x, y));
            let painted = f32::from(pixels[(y * size.x + x) as usize][3]);
            [(painted * Mask::share(&self.masks, on_canvas)).round() as u8].into()
        };
        let values = Arc::new(GrayImage::from_fn(size.x, size.y, alpha));
        if pixels.is_empty() { None } else { Some(Mask { origin, values, outside: 0 }) }
    }

    /// Its children's roles must be set.
    pub(super) fn find_role(&self) -> Role {
        if self.inherits_alpha || matches!(self.paint, Paint::Adjustment(_)) {
            return Role::Overlay;
        }
        match self.mix {
            Mix::Blend(Blend::Normal) | Mix::Unsupported(_) => Role::Cover,
            Mix::Blend(_) => Role::Blended,
            Mix::Paint(_) | Mix::Erasing(_) => Role::Overlay,
            Mix::PassThrough => self.pass_through_role(),
        }
    }

    fn pass_through_role(&self) -> Role {
        let roles: Vec<_> = shown(self.children()).map(|layers| layers[0].role).collect();
        let has = |wanted: &[Role]| roles.iter().any(|role| wanted.contains(role));
        let starts_with_overlay = self.children().first().is_some_and(|first| first.role == Role::Overlay);
        // Opacity and masks act on the layers together, and a node's would act on each.
        let can_split = self.opacity == 1.0 && self.masks.is_empty() && !self.is_indivisible && !starts_with_overlay;
        if roles.iter().all(|&role| role == Role::Cover) {
            Role::Cover
        } else if can_split && has(&[Role::Blended, Role::Split]) {
            Role::Split
        } else if has(&[Role::Cover, Role::Split, Role::Mixed]) {
            Role::Mixed
        } else {
            Role::Overlay
        }
    }
}

impl Paint {
    /// The same in every frame.
    pub fn still(cel: Option<Cel>) -> Self {
        Self::Cels(vec![cel])
    }
}

impl Cel {
    /// Where it may have paint once it is [blurred](Self::blurred): a corner and a size. The canvas's edges hold it in.
    pub fn blurred_bounds(&self, deviation: f32, canvas: UVec2) -> (IVec2, UVec2) {
        let paint = self.image.paint_bounds();
        let start = self.origin.saturating_add_unsigned(paint.origin);
        let end = start.saturating_add_unsigned(paint.size);
        let reach = IVec2::splat((3.0 * deviation).ceil() as i32);
        let start = start.saturating_sub(reach).max(start.min(IVec2::ZERO));
        let end = end.saturating_add(reach).min(end.max(canvas.as_ivec2()));
        (start, end.saturating_sub(start).as_uvec2())
    }

    /// By a Gaussian of this `deviation`, in pixels, which must be a normal positive number.
    pub fn blurred(&self, deviation: f32, canvas: UVec2) -> Self {
        let (origin, size) = self.blurred_bounds(deviation, canvas);
        let in_image = |x, y| origin.wrapping_sub(self.origin).as_uvec2().wrapping_add(UVec2::new(x, y));
        let sharp = RgbaImage::from_fn(size.x, size.y, |x, y| self.image.pixel(in_image(x, y)).into());
        let soft = if deviation < MIN_FAST_BLUR {
            image::imageops::blur(&sharp, deviation)
        } else {
            image::imageops::fast_blur(&sharp, deviation)
        };
        Self { image: Image::from_premultiplied(size, soft.as_chunks().0.to_vec()), origin }
    }

    pub(super) fn id(&self) -> CelId {
        CelId { image: self.image.id(), origin: self.origin }
    }
}

impl Mask {
    /// An opacity that is part of the layer's image.
    pub fn uniform(opacity: f32) -> Self {
        Self { origin: IVec2::ZERO, values: Arc::default(), outside: (opacity * 255.0).round() as u8 }
    }

    /// How much `masks` let through, from 0 to 1.
    pub(super) fn share(masks: &[Self], on_canvas: IVec2) -> f32 {
        masks.iter().map(|mask| f32::from(mask.value(on_canvas)) / 255.0).product()
    }

    pub fn value(&self, on_canvas: IVec2) -> u8 {
        let at = on_canvas.wrapping_sub(self.origin).as_uvec2();
        self.values.get_pixel_checked(at.x, at.y).map_or(self.outside, |value| value[0])
    }
}

/// The one of a layer's [`Paint::Cels`] that is in `frame`.
pub(super) fn cel_at(cels: &[Option<Cel>], frame: usize) -> Option<&Cel> {
    cels.get(frame).or(cels.first())?.as_ref()
}

/// Each layer that gets a node, followed by those that its image takes in: the clipped ones, and overlays.
pub(crate) fn node_layers(layers: &[PaintLayer]) -> impl Iterator<Item = &[PaintLayer]> {
    layers.chunk_by(|_, above| above.is_clipped || above.role == Role::Overlay)
}

/// Each layer, followed by those that are clipped to it.
pub(super) fn clipping_groups(layers: &[PaintLayer]) -> impl Iterator<Item = &[PaintLayer]> {
    layers.chunk_by(|_, above| above.is_clipped)
}

/// The [`clipping_groups`] that are visible.
pub(super) fn shown(layers: &[PaintLayer]) -> impl Iterator<Item = &[PaintLayer]> {
    clipping_groups(layers).filter(|layers| layers[0].visible)
}

/// The first of the [`clipping_groups`], and all layers after it.
pub(super) fn split_off_clipped(layers: &[PaintLayer]) -> (&[PaintLayer], &[PaintLayer]) {
    layers.split_at(clipping_groups(layers).next().map_or(0, <[_]>::len))
}
