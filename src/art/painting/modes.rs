//! The blend modes of paint programs, and their maths on rows of pixels.

use std::sync::LazyLock;

use glam::{Vec3, Vec4};

use crate::{
    art::pixels::Pixel,
    base::{
        Blend, Color,
        color::{premultiply, unpremultiply},
    },
};

/// A layer's blend mode, as its file has it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mix {
    /// One that nodes have too.
    Blend(Blend),
    /// One that only paint programs have.
    Paint(PaintMode),
    /// One that takes paint away.
    Erasing(Eraser),
    /// A group whose layers blend with what lies behind the group.
    PassThrough,
    /// One that we lack, by its name. The layer is drawn as `Normal`.
    Unsupported(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PaintMode {
    Overlay,
    /// As CSS and SVG define it.
    SoftLight,
    /// Krita's default, which lightens the darkest tones more.
    SoftLightByRoot,
    HardLight,
    VividLight,
    LinearLight,
    PinLight,
    HardMix,
    Darken,
    Lighten,
    DarkerColor,
    LighterColor,
    ColorDodge,
    ColorBurn,
    LinearBurn,
    Difference,
    Exclusion,
    Subtract,
    Divide,
    GrainMerge,
    GrainExtract,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Behind,
}

/// Where a layer erases what is behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Eraser {
    UnderPaint,
    AroundPaint,
}

/// The values that a paint program blends. Pixels hold sRGB ones either way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Light {
    AsStored,
    Linear,
}

/// How one layer goes onto those behind it.
#[derive(Clone, Copy)]
pub(super) struct Blender<'a> {
    pub mix: &'a Mix,
    pub opacity: f32,
    /// Whether it shows only where they have paint.
    pub keeps_alpha: bool,
    pub light: Light,
}

impl Mix {
    pub const NORMAL: Self = Self::Blend(Blend::Normal);

    /// For the node that shows the layer.
    pub fn blend(&self) -> Blend {
        if let Self::Blend(blend) = self { *blend } else { Blend::Normal }
    }
}

impl Blender<'_> {
    pub fn blend_row(self, back: &mut [Pixel], front: &[Pixel]) {
        let can_hide = self.opacity == 1.0 && *self.mix == Mix::NORMAL && !self.keeps_alpha;
        let acts_everywhere = *self.mix == Mix::Erasing(Eraser::AroundPaint);
        for (back, front) in back.iter_mut().zip(front) {
            if can_hide && front[3] == u8::MAX {
                *back = *front;
            } else if front[3] > 0 || acts_everywhere {
                *back =
                    self.light.encode(self.blend(self.light.decode(*front) * self.opacity, self.light.decode(*back)));
            }
        }
    }

    /// All are premultiplied.
    #[inline]
    fn blend(self, front: Vec4, back: Vec4) -> Vec4 {
        let overlap = match self.mix {
            Mix::Erasing(Eraser::UnderPaint) => return back * (1.0 - front.w),
            Mix::Erasing(Eraser::AroundPaint) => return back * front.w,
            Mix::Paint(_) if front.w * back.w == 0.0 => Vec4::ZERO,
            Mix::Paint(mode) => {
                let color = mode.mix(front.truncate() / front.w, back.truncate() / back.w);
                color.clamp(Vec3::ZERO, Vec3::ONE).extend(1.0) * front.w * back.w
            }
            Mix::Blend(_) | Mix::PassThrough | Mix::Unsupported(_) => self.mix.blend().overlap(front, back),
        };
        let atop = overlap + back * (1.0 - front.w);
        if self.keeps_alpha { atop } else { atop + front * (1.0 - back.w) }
    }
}

impl PaintMode {
    /// For opaque colours. The result may lie outside 0 to 1.
    fn mix(self, front: Vec3, back: Vec3) -> Vec3 {
        let each = |mix: fn(f32, f32) -> f32| Vec3::from_array([0, 1, 2].map(|i| mix(front[i], back[i])));
        match self {
            Self::Overlay => each(|front, back| hard_light(back, front)),
            Self::SoftLight => each(|front, back| soft_light(front, back, soft_light_ceiling(back))),
            Self::SoftLightByRoot => each(|front, back| soft_light(front, back, back.sqrt())),
            Self::HardLight => each(hard_light),
            Self::VividLight => each(vivid_light),
            Self::LinearLight => back + 2.0 * front - 1.0,
            Self::PinLight => back.min(2.0 * front).max(2.0 * front - 1.0),
            Self::HardMix => each(|front, back| f32::from(front + back > 1.0 + 0.5 / 255.0)),
            Self::Darken => front.min(back),
            Self::Lighten => front.max(back),
            Self::DarkerColor if luma(front) < luma(back) => front,
            Self::LighterColor if luma(front) > luma(back) => front,
            Self::DarkerColor | Self::LighterColor | Self::Behind => back,
            Self::ColorDodge => each(dodge),
            Self::ColorBurn => each(burn),
            Self::LinearBurn => front + back - 1.0,
            Self::Difference => (front - back).abs(),
            Self::Exclusion => front + back - 2.0 * front * back,
            Self::Subtract => back - front,
            Self::Divide => each(|front, back| dodge(1.0 - front, back)),
            Self::GrainMerge => back + front - 0.5,
            Self::GrainExtract => back - front + 0.5,
            Self::Hue => with_luma(with_chroma(front, chroma(back)), luma(back)),
            Self::Saturation => with_luma(with_chroma(back, chroma(front)), luma(back)),
            Self::Color => with_luma(front, luma(back)),
            Self::Luminosity => with_luma(back, luma(front)),
        }
    }
}

fn hard_light(front: f32, back: f32) -> f32 {
    if front <= 0.5 { 2.0 * front * back } else { 1.0 - 2.0 * (1.0 - front) * (1.0 - back) }
}

/// `ceiling` is what a white front makes of `back`.
fn soft_light(front: f32, back: f32, ceiling: f32) -> f32 {
    let range = if front <= 0.5 { back * (1.0 - back) } else { ceiling - back };
    back + (2.0 * front - 1.0) * range
}

fn soft_light_ceiling(back: f32) -> f32 {
    if back <= 0.25 { ((16.0 * back - 12.0) * back + 4.0) * back } else { back.sqrt() }
}

fn vivid_light(front: f32, back: f32) -> f32 {
    if front <= 0.5 { burn(2.0 * front, back) } else { dodge(2.0 * front - 1.0, back) }
}

/// Black stays black, even under white.
fn dodge(front: f32, back: f32) -> f32 {
    (back / (1.0 - front).max(f32::EPSILON)).min(1.0)
}

fn burn(front: f32, back: f32) -> f32 {
    1.0 - dodge(1.0 - front, 1.0 - back)
}

pub(crate) fn luma(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.3, 0.59, 0.11))
}

fn chroma(color: Vec3) -> f32 {
    color.max_element() - color.min_element()
}

fn with_chroma(color: Vec3, wanted: f32) -> Vec3 {
    (color - color.min_element()) * wanted / chroma(color).max(f32::EPSILON)
}

/// It is made as much greyer as it must be to stay within 0 to 1.
pub(crate) fn with_luma(color: Vec3, wanted: f32) -> Vec3 {
    let tint = color - luma(color);
    let room_below = wanted / (-tint.min_element()).max(f32::EPSILON);
    let room_above = (1.0 - wanted) / tint.max_element().max(f32::EPSILON);
    wanted + tint * room_below.min(room_above).min(1.0)
}

impl Light {
    /// Premultiplied, as `pixel` is.
    #[inline]
    pub(super) fn decode(self, pixel: Pixel) -> Vec4 {
        static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|i| to_linear(i as f32 / 255.0)));
        if self == Self::AsStored {
            return Color(pixel).to_vec4();
        }
        let [r, g, b, _] = unpremultiply(pixel).map(|level| LINEAR[usize::from(level)]);
        premultiply(Vec4::new(r, g, b, f32::from(pixel[3]) / 255.0))
    }

    #[inline]
    pub(super) fn encode(self, color: Vec4) -> Pixel {
        if self == Self::AsStored || color.w <= 0.0 {
            return Color::from_vec4(color).0;
        }
        let straight = (color.truncate() / color.w).map(from_linear);
        Color::from_vec4(premultiply(straight.extend(color.w))).0
    }
}

/// From sRGB.
pub(crate) fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

/// To sRGB.
pub(crate) fn from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}
