//! Haze and colour grades: their settings, and what they do to a colour.

use glam::{Mat3A, Vec3A, Vec4};

use super::{Blend, Color};

/// The weights of red, green and blue in what CSS's filters take for a colour's lightness.
const LUMA: Vec3A = Vec3A::new(0.213, 0.715, 0.072);

/// Air between the layers of a parallax node, which takes the far ones towards its colour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Haze {
    /// Its alpha does not count.
    pub color: Color,
    /// How far a layer of ratio 0 is mixed towards that, from 0 to 1.
    pub amount: f32,
}

/// CSS's filters `hue-rotate`, `saturate`, `brightness` and `contrast`, in that order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grade {
    /// In degrees.
    pub hue: f32,
    /// 0 is grey, and 1 changes nothing.
    pub saturation: f32,
    /// 0 is black, and 1 changes nothing.
    pub brightness: f32,
    /// 0 is mid grey, and 1 changes nothing.
    pub contrast: f32,
}

/// All that haze and a grade do to one node's colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tone {
    /// A colour is multiplied by `kept`, and gains `haze`.
    kept: Vec3A,
    haze: Vec3A,
    hue: Mat3A,
    grade: Grade,
    /// The grey that changes nothing under the node's blend, and how far the grade would move it.
    neutral: f32,
    neutral_shift: f32,
}

impl Default for Haze {
    /// None yet, in the pale blue of a clear day.
    fn default() -> Self {
        Self { color: Color::rgb(0xc8, 0xd8, 0xf0), amount: 0.0 }
    }
}

impl Default for Grade {
    /// It changes nothing.
    fn default() -> Self {
        Self { hue: 0.0, saturation: 1.0, brightness: 1.0, contrast: 1.0 }
    }
}

impl Tone {
    /// For a node that is mixed by `haze.amount`. Under any blend but `Normal` it is faded instead, which is not in this.
    ///
    /// `None` if it changes nothing.
    pub fn new(haze: Haze, grade: Grade, blend: Blend) -> Option<Self> {
        let mix = if blend == Blend::Normal { haze.amount } else { 0.0 };
        if mix == 0.0 && grade == Grade::default() {
            return None;
        }
        let neutral = if blend == Blend::Multiply { 1.0 } else { 0.0 };
        let graded_neutral = ((neutral * grade.brightness).min(1.0) - 0.5) * grade.contrast + 0.5;
        Some(Self {
            kept: Vec3A::splat(1.0 - mix),
            haze: Vec3A::from_vec4(haze.color.to_vec4()) * mix,
            hue: hue_rotation(grade.hue),
            grade,
            neutral,
            neutral_shift: if blend == Blend::Normal { 0.0 } else { graded_neutral.clamp(0.0, 1.0) - neutral },
        })
    }

    /// The same for colours that are yet to be multiplied by `tint`, whose alpha does not count.
    pub fn after_tint(self, tint: Color) -> Self {
        Self { kept: self.kept * Vec3A::from_vec4(tint.to_vec4()), ..self }
    }

    /// Takes and gives a premultiplied colour, on any scale. Twin of `mp_apply_tone` in `tone.wgsl`.
    #[inline]
    pub fn apply(&self, color: Vec4) -> Vec4 {
        let alpha = color.w;
        // CSS holds the colour to its range after each filter.
        let held = |rgb: Vec3A| rgb.max(Vec3A::ZERO).min(Vec3A::splat(alpha));
        let hazy = Vec3A::from_vec4(color) * self.kept + self.haze * alpha;
        let turned = held(self.hue * hazy);
        let grey = Vec3A::splat(turned.dot(LUMA));
        let saturated = held(grey + (turned - grey) * self.grade.saturation);
        let lit = held(saturated * self.grade.brightness);
        let graded = held((lit - alpha / 2.0) * self.grade.contrast + alpha / 2.0);
        if self.neutral_shift == 0.0 {
            return graded.extend(alpha);
        }
        // The nearer a colour is to the one that changes nothing, the more of that one's shift is taken back.
        let nearness = alpha - (hazy - self.neutral * alpha).abs().max_element();
        held(graded - self.neutral_shift * nearness).extend(alpha)
    }

    /// Twin of `MpTone` in `tone.wgsl`.
    pub fn uniforms(&self) -> [Vec4; 5] {
        let Grade { saturation, brightness, contrast, .. } = self.grade;
        [
            self.kept.extend(self.neutral),
            self.haze.extend(self.neutral_shift),
            self.hue.x_axis.extend(saturation),
            self.hue.y_axis.extend(brightness),
            self.hue.z_axis.extend(contrast),
        ]
    }
}

/// The matrix of CSS's `hue-rotate`.
fn hue_rotation(degrees: f32) -> Mat3A {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let to_grey = Mat3A::from_cols(Vec3A::splat(LUMA.x), Vec3A::splat(LUMA.y), Vec3A::splat(LUMA.z));
    let quarter_turn = Mat3A::from_cols_array(&[-0.213, 0.143, -0.787, -0.715, 0.140, 0.715, 0.928, -0.283, 0.072]);
    to_grey * (1.0 - cos) + Mat3A::IDENTITY * cos + quarter_turn * sin
}
