//! What a fill layer or an effect paints with: a colour, a gradient or a pattern.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, Vec3};
use image::RgbaImage;

use super::{
    super::colors::{Converter, Model, sample_of},
    File,
    adjustments::from_hue,
    descriptor::Descriptor,
    gradient::{FULL_SCALE, Gradient, Mixing, Stop},
    reader::Bounds,
};
use crate::art::{Image, painting::Cel};

pub(super) enum Fill<'a> {
    Color([u8; 3]),
    Gradient(Gradient, Placement),
    Pattern { picture: &'a RgbaImage, origin: Vec2, scale: f32 },
}

/// Where a gradient lies on the canvas.
pub(super) struct Placement {
    style: Style,
    center: Vec2,
    /// From the center to the end.
    axis: Vec2,
    is_reversed: bool,
}

#[derive(Clone, Copy)]
enum Style {
    Linear,
    Radial,
    Angle,
    Reflected,
    Diamond,
}

impl<'a> Fill<'a> {
    /// The first of a colour, a gradient and a pattern that `settings` have. `bounds` are those of the layer.
    pub fn read(settings: &Descriptor<'_>, file: &'a File<'_>, bounds: Bounds) -> Option<Self> {
        // A stroke keeps its colour when it is switched to another kind of paint.
        match settings.choice("PntT") {
            b"GrFl" => Self::gradient(settings, file, bounds),
            b"Ptrn" => Self::pattern(settings, file),
            _ => (settings.object("Clr").and_then(|color| file.color(color)).map(Self::Color))
                .or_else(|| Self::gradient(settings, file, bounds))
                .or_else(|| Self::pattern(settings, file)),
        }
    }

    /// `coverage` is from 0 to 1, for each place on the canvas.
    pub fn cel(&self, bounds: Bounds, coverage: impl Fn(IVec2) -> f32) -> Cel {
        let pixel = |x, y| {
            let at = bounds.origin.wrapping_add_unsigned((x, y).into());
            let coverage = coverage(at);
            let [r, g, b, alpha] = if coverage > 0.0 { self.color_at(at.as_vec2() + 0.5) } else { [0; 4] };
            [r, g, b, (f32::from(alpha) * coverage).round() as u8].into()
        };
        Cel { image: Image::from_rgba(RgbaImage::from_fn(bounds.size.x, bounds.size.y, pixel)), origin: bounds.origin }
    }

    fn color_at(&self, at: Vec2) -> [u8; 4] {
        match self {
            &Self::Color([r, g, b]) => [r, g, b, u8::MAX],
            Self::Gradient(gradient, placement) => gradient.color(placement.place_of(at)),
            &Self::Pattern { picture, origin, scale } => {
                let size = glam::UVec2::from(picture.dimensions()).as_ivec2();
                let between = (at - 0.5 - origin) / scale;
                let texel = |step: IVec2| {
                    let at = between.floor().as_ivec2().wrapping_add(step).rem_euclid(size).as_uvec2();
                    glam::U8Vec4::from(picture[(at.x, at.y)].0).as_vec4()
                };
                let share = between.fract_gl();
                let row = |y| texel(IVec2::new(0, y)).lerp(texel(IVec2::new(1, y)), share.x);
                row(0).lerp(row(1), share.y).round().as_u8vec4().to_array()
            }
        }
    }

    fn gradient(settings: &Descriptor<'_>, file: &File<'_>, bounds: Bounds) -> Option<Self> {
        let gradient = settings.object("Grad")?;
        let stop = |stop: &Descriptor<'_>, value| {
            Some(Stop { place: stop.number("Lctn")? / FULL_SCALE, midpoint: stop.fraction("Mdpn")?, value })
        };
        let color =
            |item: &Descriptor<'_>| stop(item, glam::U8Vec3::from(file.color(item.object("Clr")?)?).as_vec3() / 255.0);
        let opacity = |item: &Descriptor<'_>| stop(item, Vec3::splat(item.fraction("Opct")?));
        let colors: Vec<_> = gradient.objects("Clrs").map(color).collect::<Option<_>>()?;
        // A gradient of noise has no stops.
        if colors.is_empty() {
            return None;
        }
        let opacities = gradient.objects("Trns").filter_map(opacity).collect();
        let smoothness = gradient.number("Intr").unwrap_or(FULL_SCALE) / FULL_SCALE;
        let methods = [settings.choice("gs99"), settings.choice("gradientsInterpolationMethod")];
        let mixing = methods.into_iter().find(|name| !name.is_empty()).map_or(Mixing::Classic, Mixing::named);
        let follows_layer = settings.flag("Algn").unwrap_or(true);
        let bounds = if follows_layer { bounds } else { Bounds::of_size(file.sections.canvas) };
        Some(Self::Gradient(Gradient::new(colors, opacities, smoothness, mixing), Placement::read(settings, bounds)))
    }

    fn pattern(settings: &Descriptor<'_>, file: &'a File<'_>) -> Option<Self> {
        let picture = file.patterns.picture(settings.object("Ptrn")?.text("Idnt")?, &file.budget)?;
        let scale = settings.fraction("Scl").filter(|&scale| scale > 0.0).unwrap_or(1.0);
        Some(Self::Pattern { picture, origin: point(settings, "phase"), scale })
    }

    /// A pattern that is linked with its layer starts at `anchor`.
    pub fn anchored(mut self, settings: &Descriptor<'_>, anchor: Vec2) -> Self {
        if let Self::Pattern { origin, .. } = &mut self
            && settings.flag("Algn").or(settings.flag("Lnkd")).unwrap_or(true)
        {
            *origin += anchor;
        }
        self
    }
}

impl Placement {
    fn read(settings: &Descriptor<'_>, bounds: Bounds) -> Self {
        let style = match settings.choice("Type") {
            b"Rdl" | b"radial" => Style::Radial,
            b"Angl" | b"angle" => Style::Angle,
            b"Rflc" | b"reflected" => Style::Reflected,
            b"Dmnd" | b"diamond" => Style::Diamond,
            _ => Style::Linear,
        };
        let size = bounds.size.as_vec2();
        let direction = Vec2::from_angle(-settings.number("Angl").unwrap_or(0.0).to_radians());
        // At its full size it reaches from the middle of the layer to its edge.
        let length = (size / direction.abs()).min_element() / 2.0 * settings.fraction("Scl").unwrap_or(1.0);
        Self {
            style,
            center: bounds.origin.as_vec2() + size * (0.5 + point(settings, "Ofst") / 100.0),
            axis: direction * length,
            is_reversed: settings.flag("Rvrs") == Some(true),
        }
    }

    /// From 0 at the gradient's start to 1 at its end.
    fn place_of(&self, at: Vec2) -> f32 {
        let offset = at - self.center;
        let turned = Vec2::new(self.axis.dot(offset), self.axis.perp_dot(offset)) / self.axis.length_squared();
        let place = match self.style {
            Style::Linear => (turned.x + 1.0) / 2.0,
            Style::Radial => turned.length(),
            Style::Angle => (turned.to_angle() / TAU).rem_euclid(1.0),
            Style::Reflected => turned.x.abs(),
            Style::Diamond => turned.abs().element_sum(),
        };
        if self.is_reversed { 1.0 - place } else { place }
    }
}

fn point(settings: &Descriptor<'_>, key: &str) -> Vec2 {
    let coordinate = |axis| settings.object(key).and_then(|point| point.number(axis)).unwrap_or(0.0);
    Vec2::new(coordinate("Hrzn"), coordinate("Vrtc"))
}

impl File<'_> {
    /// As the layers have their colours.
    pub(super) fn color(&self, color: &Descriptor<'_>) -> Option<[u8; 3]> {
        let numbers = |keys: &[&str], scale: f32| -> Option<Vec<f32>> {
            keys.iter().map(|key| Some(color.number(key)? / scale)).collect()
        };
        let rgb =
            numbers(&["Rd", "Grn", "Bl"], 255.0).or_else(|| numbers(&["redFloat", "greenFloat", "blueFloat"], 1.0));
        let (model, fractions) = if let Some(rgb) = rgb {
            (Model::Rgb, rgb)
        } else if let Some(inks) = numbers(&["Cyn", "Mgnt", "Ylw", "Blck"], 100.0) {
            (Model::Cmyk, inks)
        } else if let Some(ink) = color.fraction("Gry") {
            (Model::Grey, vec![1.0 - ink])
        } else if let Some(&[a, b]) = numbers(&["A", "B"], 255.0).as_deref() {
            (Model::Lab, vec![color.fraction("Lmnc")?, a + 128.0 / 255.0, b + 128.0 / 255.0])
        } else {
            let pure = from_hue(color.number("H")? / 360.0);
            (Model::Rgb, (Vec3::ONE.lerp(pure, color.fraction("Strt")?) * color.fraction("Brgh")?).to_array().into())
        };
        let samples = std::array::from_fn(|index| fractions.get(index).copied().map_or(0, sample_of));
        let converter =
            if model == self.converter.model { &self.converter } else { &Converter::without_profile(model) };
        Some(converter.convert_one(samples))
    }
}
