//! From the colour models of paint files to RGB.

use std::sync::Arc;

use glam::{Mat3, Vec3};
use moxcms::{ColorProfile, DataColorSpace, Layout, Transform16BitExecutor};

use crate::art::{
    color_space::{options, rgb_profile},
    painting::{from_linear, luma, to_linear},
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Model {
    Rgb,
    Grey,
    /// 0 is no ink.
    Cmyk,
    /// `a` and `b` count from -128.
    Lab,
}

/// One colour, in as many of its channels as its model has.
pub(super) type Samples = [u16; 4];

/// Gives RGB in 8 bits.
#[derive(Clone)]
pub(super) struct Converter {
    pub model: Model,
    method: Method,
}

#[derive(Clone)]
enum Method {
    /// By the model's own formula, which leaves RGB and grey in their colour space.
    Formula,
    FromLinearLight,
    Profile(Arc<Transform16BitExecutor>),
    /// With the light that all inks together leave. That is made black, as paint programs do by default.
    InkProfile(Arc<Transform16BitExecutor>, f32),
}

impl Model {
    pub fn channel_count(self) -> usize {
        match self {
            Self::Grey => 1,
            Self::Rgb | Self::Lab => 3,
            Self::Cmyk => 4,
        }
    }
}

impl Converter {
    pub fn without_profile(model: Model) -> Self {
        Self { model, method: Method::Formula }
    }

    /// To sRGB, from RGB or grey with its primaries.
    pub fn from_linear_light(model: Model) -> Self {
        Self { model, method: Method::FromLinearLight }
    }

    /// To sRGB. A profile that is damaged, or of another model, is passed over.
    pub fn from_profile(model: Model, icc: &[u8]) -> Self {
        let profile = match model {
            Model::Rgb | Model::Grey => rgb_profile(icc),
            Model::Cmyk => ColorProfile::new_from_slice(icc).ok().filter(|icc| icc.color_space == DataColorSpace::Cmyk),
            Model::Lab => None,
        };
        let transform = profile.and_then(|profile| {
            profile.create_transform_16bit(Layout::Rgba, &ColorProfile::new_srgb(), Layout::Rgba, options()).ok()
        });
        let method = match transform {
            Some(transform) if model == Model::Cmyk => {
                let [r, g, b, _] = transformed(&*transform, &[[u16::MAX; 4]])[0].map(fraction_of);
                Method::InkProfile(transform, luma(Vec3::new(r, g, b).map(to_linear)).min(0.5))
            }
            Some(transform) => Method::Profile(transform),
            None => Method::Formula,
        };
        Self { model, method }
    }

    /// Whether the samples are red, green and blue as they come out.
    pub fn changes_nothing(&self) -> bool {
        self.model == Model::Rgb && matches!(self.method, Method::Formula)
    }

    /// Sets the colour of each of `pixels`, and leaves its alpha.
    pub fn convert(&self, mut colors: Vec<Samples>, pixels: &mut [[u8; 4]]) {
        if self.model == Model::Grey {
            colors.iter_mut().for_each(|color| *color = [color[0]; 4]);
        }
        if let Method::Profile(transform) | Method::InkProfile(transform, _) = &self.method {
            colors = transformed(&**transform, &colors);
        }
        for (pixel, color) in pixels.iter_mut().zip(colors) {
            let [first, second, third, black] = color.map(fraction_of);
            let color = Vec3::new(first, second, third);
            let rgb = match (&self.method, self.model) {
                (Method::FromLinearLight, _) => color.map(from_linear),
                (Method::InkProfile(_, darkest), _) => {
                    color.map(|level| from_linear((to_linear(level) - darkest) / (1.0 - darkest)))
                }
                (Method::Formula, Model::Cmyk) => (1.0 - color) * (1.0 - black),
                (Method::Formula, Model::Lab) => {
                    from_lab(color.x * 100.0, color.y * 255.0 - 128.0, color.z * 255.0 - 128.0)
                }
                _ => color,
            };
            pixel[..3].copy_from_slice(&(rgb * 255.0).round().as_u8vec3().to_array());
        }
    }

    pub fn convert_one(&self, color: Samples) -> [u8; 3] {
        let mut pixel = [[0; 4]];
        self.convert(vec![color], &mut pixel);
        let [[r, g, b, _]] = pixel;
        [r, g, b]
    }
}

fn transformed(transform: &Transform16BitExecutor, colors: &[Samples]) -> Vec<Samples> {
    let mut result = colors.to_vec();
    transform.transform(colors.as_flattened(), result.as_flattened_mut()).expect("both hold the same whole pixels");
    result
}

fn fraction_of(sample: u16) -> f32 {
    f32::from(sample) / 65_535.0
}

/// From 0 to 1. All beyond is cut off.
pub(super) fn sample_of(fraction: f32) -> u16 {
    (fraction * 65_535.0).round() as u16
}

pub(super) fn byte_of(sample: u16) -> u8 {
    ((u32::from(sample) + 128) / 257) as u8
}

/// To sRGB, from CIELAB with the white of D50.
fn from_lab(lightness: f32, a: f32, b: f32) -> Vec3 {
    const WHITE: Vec3 = Vec3::new(0.9642, 1.0, 0.8249);
    const XYZ_TO_RGB: Mat3 =
        Mat3::from_cols_array(&[3.1339, -0.9785, 0.0720, -1.6169, 1.9160, -0.2290, -0.4906, 0.0334, 1.4054]);
    let roots = (lightness + 16.0) / 116.0 + Vec3::new(a / 500.0, 0.0, -b / 200.0);
    let xyz = roots.map(|root| if root > 6.0 / 29.0 { root.powi(3) } else { (root - 4.0 / 29.0) * 108.0 / 841.0 });
    (XYZ_TO_RGB * (xyz * WHITE)).map(from_linear)
}
