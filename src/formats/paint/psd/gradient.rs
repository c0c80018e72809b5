//! The colours of a gradient, from its stops.

use glam::{Mat3, Vec3};

use crate::art::painting::{from_linear, to_linear};

/// The number of colours that are worked out.
const STEPS: usize = 1024;
/// The place of a gradient's end, and the value of its full smoothness.
pub(super) const FULL_SCALE: f32 = 4096.0;

/// With straight alpha.
pub(super) struct Gradient(Vec<[u8; 4]>);

/// The space in which a gradient's colours are mixed.
#[derive(Clone, Copy)]
pub(super) enum Mixing {
    Classic,
    Linear,
    /// In Oklab, which is a linear function of these cube roots.
    Perceptual,
}

pub(super) struct Stop {
    /// From 0 to 1.
    pub place: f32,
    /// The share of the way from the stop before at which the two are mixed evenly.
    pub midpoint: f32,
    /// A colour, or an opacity three times over. From 0 to 1.
    pub value: Vec3,
}

impl Gradient {
    /// `smoothness` is from 0 to 1.
    pub fn new(mut colors: Vec<Stop>, mut opacities: Vec<Stop>, smoothness: f32, mixing: Mixing) -> Self {
        for stop in &mut colors {
            stop.value = mixing.encode(stop.value);
        }
        for stops in [&mut colors, &mut opacities] {
            stops.sort_by(|a, b| a.place.total_cmp(&b.place));
        }
        let color = |step: usize| {
            let place = step as f32 / (STEPS - 1) as f32;
            let color =
                mixing.decode(value_at(&colors, place, smoothness)).extend(value_at(&opacities, place, smoothness).x);
            (color * 255.0).round().as_u8vec4().to_array()
        };
        Self((0..STEPS).map(color).collect())
    }

    /// `place` is from 0 to 1. Beyond that, the ends go on.
    pub fn color(&self, place: f32) -> [u8; 4] {
        self.0[((place * (STEPS - 1) as f32).round() as usize).min(STEPS - 1)]
    }
}

impl Mixing {
    /// From linear sRGB to the responses of the eye's cones, as Oklab has them.
    const CONES: Mat3 =
        Mat3::from_cols_array(&[0.41222, 0.21190, 0.08830, 0.53633, 0.68070, 0.28172, 0.05145, 0.10740, 0.62998]);

    pub fn named(name: &[u8]) -> Self {
        match name.trim_ascii_end() {
            b"Lnr" | b"linear" => Self::Linear,
            b"Perc" | b"perceptual" | b"Smoo" | b"smooth" => Self::Perceptual,
            _ => Self::Classic,
        }
    }

    fn encode(self, color: Vec3) -> Vec3 {
        match self {
            Self::Classic => color,
            Self::Linear => color.map(to_linear),
            Self::Perceptual => (Self::CONES * color.map(to_linear)).map(f32::cbrt),
        }
    }

    fn decode(self, mixed: Vec3) -> Vec3 {
        match self {
            Self::Classic => mixed,
            Self::Linear => mixed.map(from_linear),
            Self::Perceptual => (Self::CONES.inverse() * (mixed * mixed * mixed)).map(from_linear),
        }
    }
}

/// Between a straight line and a Catmull-Rom curve through the stops.
fn value_at(stops: &[Stop], place: f32, smoothness: f32) -> Vec3 {
    let next = stops.partition_point(|stop| stop.place <= place);
    if next == 0 || next == stops.len() {
        return stops.get(next.saturating_sub(1)).map_or(Vec3::ONE, |stop| stop.value);
    }
    let (from, to) = (&stops[next - 1], &stops[next]);
    let along = (place - from.place) / (to.place - from.place);
    let midpoint = to.midpoint.clamp(0.01, 0.99);
    let t = if along < midpoint { along / midpoint / 2.0 } else { 1.0 - (1.0 - along) / (1.0 - midpoint) / 2.0 };
    let change = to.value - from.value;
    let first_slope = (to.value - stops[next.saturating_sub(2)].value) / 2.0;
    let last_slope = (stops.get(next + 1).unwrap_or(to).value - from.value) / 2.0;
    let bend = t * (1.0 - t) * ((first_slope - change) * (1.0 - t) - (last_slope - change) * t);
    from.value + change * t + bend * smoothness
}
