//! From the colours that a file stores to the sRGB ones that they stand for.

use std::{io::Cursor, sync::Arc};

use image::{DynamicImage, RgbaImage};
use moxcms::{
    Chromaticity, CicpProfile, ColorPrimaries, ColorProfile, DataColorSpace, Layout, MatrixCoefficients, ToneReprCurve,
    Transform8BitExecutor, TransformExecutor, TransformOptions, curve_from_gamma,
};
use rayon::prelude::*;
use serde::Deserialize;

/// The gamma of a usual screen. Files that state it mean sRGB, and converting them would only shift their palettes.
const SCREEN_GAMMA: f32 = 2.2;
/// A gamma within this fraction of that one counts as it, as it does in libpng.
const GAMMA_TOLERANCE: f32 = 0.05;
/// A profile that moves no colour by more than this many levels is one of the many copies of sRGB.
const SRGB_TOLERANCE: u8 = 2;
/// The channels that one thread converts at a time.
const CHANNELS_PER_TASK: usize = 1 << 16;

/// What is made of the colour profile or gamma that an image states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
pub(crate) enum ColorProfiles {
    /// As in a paint program.
    #[default]
    Convert,
    /// As in Godot: a PNG's gamma is converted to 2.2, and all else is passed over.
    GammaOnly,
    /// As in Tiled.
    Ignore,
}

/// A colour space that is not sRGB.
#[derive(Clone)]
pub(crate) struct ColorSpace {
    source: ColorProfile,
    target: ColorProfile,
    transform: Arc<Transform8BitExecutor>,
}

/// What an image's file says of its colours, for each way of reading that. `None` stands for sRGB.
#[derive(Default)]
pub(crate) struct ColorTags {
    /// For [`ColorProfiles::Convert`].
    pub full: Option<ColorSpace>,
    /// For [`ColorProfiles::GammaOnly`].
    gamma_only: Option<ColorSpace>,
}

impl ColorTags {
    pub fn of_icc(profile: Option<Vec<u8>>) -> Self {
        Self { full: profile.and_then(|profile| ColorSpace::from_icc(&profile)), gamma_only: None }
    }

    /// Of its chunks, `cICP` counts first, then `iCCP`, then `sRGB`, and last `gAMA` with `cHRM`.
    pub fn of_png(bytes: &[u8]) -> Self {
        let Ok(reader) = png::Decoder::new(Cursor::new(bytes)).read_info() else { return Self::default() };
        let info = reader.info();
        let mut gamma = None;
        let mut chromaticities = None;
        if info.srgb.is_none() {
            gamma = info.gama_chunk.map(|inverse| inverse.into_value().recip()).filter(|&gamma| is_unusual(gamma));
            chromaticities = info.chrm_chunk;
        }
        let profile = info
            .coding_independent_code_points
            .and_then(profile_of_code_points)
            .or_else(|| rgb_profile(info.icc_profile.as_ref()?))
            .or_else(|| profile_of_numbers(gamma, chromaticities));
        Self {
            full: profile.and_then(ColorSpace::to_srgb),
            gamma_only: gamma.and_then(|gamma| ColorSpace::new(srgb_with_gamma(gamma), srgb_with_gamma(SCREEN_GAMMA))),
        }
    }

    /// Whether programs differ on the image's colours.
    pub fn are_present(&self) -> bool {
        self.full.is_some() || self.gamma_only.is_some()
    }

    pub fn apply(&self, image: DynamicImage, profiles: ColorProfiles) -> RgbaImage {
        let space = match profiles {
            ColorProfiles::Convert => self.full.as_ref(),
            ColorProfiles::GammaOnly => self.gamma_only.as_ref(),
            ColorProfiles::Ignore => None,
        };
        let Some(space) = space else { return image.into_rgba8() };
        // Linear light needs all 16 bits until it is converted, or its shadows come out in bands.
        let has_16_bits = image.color().bytes_per_pixel() > image.color().channel_count();
        if has_16_bits
            && let Ok(transform) =
                space.source.create_transform_16bit(Layout::Rgba, &space.target, Layout::Rgba, options())
        {
            let mut image = image.into_rgba16();
            transform_in_place(&*transform, &mut image);
            return DynamicImage::from(image).into_rgba8();
        }
        let mut image = image.into_rgba8();
        space.convert(&mut image);
        image
    }
}

impl ColorSpace {
    /// `None` for sRGB, and for a profile that is damaged or is not of RGB or grey.
    pub fn from_icc(profile: &[u8]) -> Option<Self> {
        Self::to_srgb(rgb_profile(profile)?)
    }

    /// With the primaries of sRGB. `gamma` is 1 for linear light.
    pub fn from_gamma(gamma: f32) -> Option<Self> {
        if is_unusual(gamma) { Self::to_srgb(srgb_with_gamma(gamma)) } else { None }
    }

    /// `channels` are red, green, blue and straight alpha.
    pub fn convert(&self, channels: &mut [u8]) {
        transform_in_place(&*self.transform, channels);
    }

    /// Whether its values are amounts of light, which 8 bits are too few to hold.
    pub fn is_linear(&self) -> bool {
        /// Half of white's light, in sRGB.
        const HALF_LIGHT: u8 = 188;
        let mut grey = [128, 128, 128, 255];
        self.convert(&mut grey);
        grey[1].abs_diff(HALF_LIGHT) <= SRGB_TOLERANCE
    }

    fn new(source: ColorProfile, target: ColorProfile) -> Option<Self> {
        let transform = source.create_transform_8bit(Layout::Rgba, &target, Layout::Rgba, options()).ok()?;
        Some(Self { source, target, transform })
    }

    /// `None` if `source` is as good as sRGB, with either sRGB's own curve or the gamma of a screen.
    fn to_srgb(source: ColorProfile) -> Option<Self> {
        let to_screen = Self::new(source.clone(), srgb_with_gamma(SCREEN_GAMMA))?;
        let to_srgb = Self::new(source, ColorProfile::new_srgb())?;
        if to_srgb.changes_colors() && to_screen.changes_colors() { Some(to_srgb) } else { None }
    }

    /// It is tried on greys and on muted colours. In pure ones, rounding alone moves a channel that is near 0.
    fn changes_colors(&self) -> bool {
        const MUTED: [u8; 3] = [70, 140, 210];
        let greys = [24, 48, 96, 192, 255].map(|level| [level, level, level, 255]);
        let colors = MUTED.iter().flat_map(|&r| MUTED.iter().flat_map(move |&g| MUTED.map(|b| [r, g, b, 255])));
        let before: Vec<u8> = greys.into_iter().chain(colors).flatten().collect();
        let mut after = before.clone();
        self.convert(&mut after);
        before.iter().zip(after).any(|(before, after)| before.abs_diff(after) > SRGB_TOLERANCE)
    }
}

pub(crate) fn options() -> TransformOptions {
    TransformOptions { prefer_fixed_point: false, ..TransformOptions::default() }
}

fn transform_in_place<T: Copy + Default + Send>(
    transform: &(impl TransformExecutor<T> + Sync + ?Sized),
    channels: &mut [T],
) {
    channels.par_chunks_mut(CHANNELS_PER_TASK).for_each(|part| {
        let stored = part.to_vec();
        transform.transform(&stored, part).expect("both hold the same whole pixels");
    });
}

fn is_unusual(gamma: f32) -> bool {
    gamma.is_finite() && gamma > 0.0 && (SCREEN_GAMMA / gamma - 1.0).abs() > GAMMA_TOLERANCE
}

/// Grey images are decoded to RGB, so a grey profile becomes one with its curve on all three.
pub(crate) fn rgb_profile(icc: &[u8]) -> Option<ColorProfile> {
    let profile = ColorProfile::new_from_slice(icc).ok()?;
    match profile.color_space {
        DataColorSpace::Rgb => Some(profile),
        DataColorSpace::Gray => profile.gray_trc.map(srgb_with_curve),
        _ => None,
    }
}

/// From a PNG's `gAMA` and `cHRM`. `None` if it has neither.
fn profile_of_numbers(gamma: Option<f32>, chromaticities: Option<png::SourceChromaticities>) -> Option<ColorProfile> {
    if gamma.is_none() && chromaticities.is_none() {
        return None;
    }
    let mut profile = gamma.map_or_else(ColorProfile::new_srgb, srgb_with_gamma);
    if let Some(chromaticities) = &chromaticities {
        set_primaries(&mut profile, chromaticities);
    }
    Some(profile)
}

/// From a PNG's `cICP`.
fn profile_of_code_points(points: png::CodingIndependentCodePoints) -> Option<ColorProfile> {
    let profile = ColorProfile::new_from_cicp(CicpProfile {
        color_primaries: points.color_primaries.try_into().ok()?,
        transfer_characteristics: points.transfer_function.try_into().ok()?,
        matrix_coefficients: MatrixCoefficients::Identity,
        full_range: points.is_video_full_range_image,
    });
    if profile.red_trc.is_some() { Some(profile) } else { None }
}

fn set_primaries(profile: &mut ColorProfile, stated: &png::SourceChromaticities) {
    let [white, red, green, blue] = [stated.white, stated.red, stated.green, stated.blue]
        .map(|(x, y)| Chromaticity::new(x.into_value(), y.into_value()));
    if [white, red, green, blue].iter().all(|point| point.y > 0.0) {
        profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
    }
}

fn srgb_with_gamma(gamma: f32) -> ColorProfile {
    srgb_with_curve(curve_from_gamma(gamma))
}

fn srgb_with_curve(curve: ToneReprCurve) -> ColorProfile {
    let mut profile = ColorProfile::new_srgb();
    profile.cicp = None;
    profile.red_trc = Some(curve.clone());
    profile.green_trc = Some(curve.clone());
    profile.blue_trc = Some(curve);
    profile
}
