//! Krita's names for blend modes.

use crate::{
    art::painting::{Eraser, Mix, PaintMode},
    base::Blend,
};

/// For a `compositeop`.
pub(in super::super) fn mix(name: &str) -> Mix {
    Mix::Paint(match name {
        "normal" => return Mix::NORMAL,
        "multiply" => return Mix::Blend(Blend::Multiply),
        "screen" => return Mix::Blend(Blend::Screen),
        "add" | "linear_dodge" => return Mix::Blend(Blend::Add),
        "erase" => return Mix::Erasing(Eraser::UnderPaint),
        "destination-in" => return Mix::Erasing(Eraser::AroundPaint),
        "overlay" => PaintMode::Overlay,
        "soft_light" => PaintMode::SoftLightByRoot,
        "soft_light_svg" => PaintMode::SoftLight,
        "hard_light" => PaintMode::HardLight,
        "vivid_light" => PaintMode::VividLight,
        "linear light" => PaintMode::LinearLight,
        "pin_light" => PaintMode::PinLight,
        "hard_mix_photoshop" => PaintMode::HardMix,
        "darken" => PaintMode::Darken,
        "lighten" => PaintMode::Lighten,
        "darker color" => PaintMode::DarkerColor,
        "lighter color" => PaintMode::LighterColor,
        "dodge" => PaintMode::ColorDodge,
        "burn" => PaintMode::ColorBurn,
        "linear_burn" => PaintMode::LinearBurn,
        "diff" => PaintMode::Difference,
        "exclusion" => PaintMode::Exclusion,
        "subtract" => PaintMode::Subtract,
        "divide" => PaintMode::Divide,
        "grain_merge" => PaintMode::GrainMerge,
        "grain_extract" => PaintMode::GrainExtract,
        "hue" => PaintMode::Hue,
        "saturation" => PaintMode::Saturation,
        "color" => PaintMode::Color,
        "luminize" => PaintMode::Luminosity,
        "behind" => PaintMode::Behind,
        other => return Mix::Unsupported(other.to_owned()),
    })
}
