//! Photoshop's names for blend modes, and its fill opacity.

use std::sync::Arc;

use crate::{
    art::painting::{Mix, Paint, PaintLayer, PaintMode},
    base::Blend,
};

/// A layer has the first name of each mode, and an effect one of the others.
pub(super) fn mix(name: &[u8]) -> Mix {
    Mix::Paint(match name.trim_ascii_end() {
        b"pass" => return Mix::PassThrough,
        b"norm" | b"Nrml" | b"normal" => return Mix::NORMAL,
        b"mul" | b"Mltp" | b"multiply" => return Mix::Blend(Blend::Multiply),
        b"scrn" | b"Scrn" | b"screen" => return Mix::Blend(Blend::Screen),
        b"lddg" | b"linearDodge" => return Mix::Blend(Blend::Add),
        b"diss" | b"Dslv" | b"dissolve" => return Mix::Unsupported("Dissolve".to_owned()),
        b"over" | b"Ovrl" | b"overlay" => PaintMode::Overlay,
        b"sLit" | b"SftL" | b"softLight" => PaintMode::SoftLight,
        b"hLit" | b"HrdL" | b"hardLight" => PaintMode::HardLight,
        b"vLit" | b"vividLight" => PaintMode::VividLight,
        b"lLit" | b"linearLight" => PaintMode::LinearLight,
        b"pLit" | b"pinLight" => PaintMode::PinLight,
        b"hMix" | b"hardMix" => PaintMode::HardMix,
        b"dark" | b"Drkn" | b"darken" => PaintMode::Darken,
        b"lite" | b"Lghn" | b"lighten" => PaintMode::Lighten,
        b"dkCl" | b"darkerColor" => PaintMode::DarkerColor,
        b"lgCl" | b"lighterColor" => PaintMode::LighterColor,
        b"div" | b"CDdg" | b"colorDodge" => PaintMode::ColorDodge,
        b"idiv" | b"CBrn" | b"colorBurn" => PaintMode::ColorBurn,
        b"lbrn" | b"linearBurn" => PaintMode::LinearBurn,
        b"diff" | b"Dfrn" | b"difference" => PaintMode::Difference,
        b"smud" | b"Xclu" | b"exclusion" => PaintMode::Exclusion,
        b"fsub" | b"blendSubtraction" => PaintMode::Subtract,
        b"fdiv" | b"blendDivide" => PaintMode::Divide,
        b"hue" | b"H" => PaintMode::Hue,
        b"sat" | b"Strt" | b"saturation" => PaintMode::Saturation,
        b"colr" | b"Clr" | b"color" => PaintMode::Color,
        b"lum" | b"Lmns" | b"luminosity" => PaintMode::Luminosity,
        other => return Mix::Unsupported(other.escape_ascii().to_string()),
    })
}

/// In most modes it is one more opacity. In some it moves the colours towards the one that changes nothing.
pub(super) fn apply_fill_opacity(layer: &mut PaintLayer, fill_opacity: f32) {
    let neutral = match layer.mix {
        Mix::Blend(Blend::Add) | Mix::Paint(PaintMode::ColorDodge | PaintMode::Difference) => Some(0.0),
        Mix::Paint(PaintMode::LinearLight | PaintMode::VividLight) => Some(127.5),
        Mix::Paint(PaintMode::ColorBurn | PaintMode::LinearBurn) => Some(255.0),
        _ => None,
    };
    match neutral.filter(|_| fill_opacity < 1.0 && !matches!(layer.paint, Paint::Adjustment(_))) {
        Some(neutral) => {
            let fade = move |level: u8| (neutral + (f32::from(level) - neutral) * fill_opacity).round() as u8;
            let fading = PaintLayer::new("Fill", Paint::Adjustment(Arc::new(move |color| color.map(fade))));
            layer.paint = Paint::Group(vec![PaintLayer::new(&layer.name, layer.paint.clone()), fading]);
        }
        None => layer.opacity *= fill_opacity,
    }
}
