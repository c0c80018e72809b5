//! Images for the tests to draw.

use fastrand::Rng;
use image::{Rgba, RgbaImage};

pub const BLACK: [u8; 4] = [0, 0, 0, 255];
pub const WHITE: [u8; 4] = [255; 4];
pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const CLEAR: [u8; 4] = [0; 4];

/// An opaque colour that is unlike its neighbours', so that any misplaced pixel shows.
pub fn noise(x: u32, y: u32) -> [u8; 4] {
    let [r, g, b, _] = Rng::with_seed(u64::from(x) << 32 | u64::from(y)).u32(..).to_le_bytes();
    [r, g, b, 255]
}

/// Empty, opaque and soft areas, with lone specks and pinholes that a coarse map of them could miss.
pub fn scenery(rng: &mut Rng, width: u32, height: u32) -> RgbaImage {
    let shape = rng.u8(..6);
    let phase = rng.f64() * 6.0;
    let waves = rng.u8(1..4);
    let level = 0.2 + rng.f64() * 0.6;
    let softness = [0.01, 3.0, 20.0][rng.usize(..3)];
    let patch = rng.u32(5..48);
    let salt = rng.u32(..1000);
    let base = noise(salt, 0);
    let mut image = RgbaImage::from_fn(width, height, |x, y| {
        let wave = (f64::from(x) / f64::from(width) * f64::from(waves) * std::f64::consts::TAU + phase).sin();
        let below_ridge = f64::from(y) - f64::from(height) * (level + 0.15 * wave);
        let alpha = match shape {
            0 => 255,
            1 | 2 => (below_ridge / softness * 255.0) as u8,
            3 => (-below_ridge / softness * 255.0) as u8,
            _ => [0, 0, 255, 255, 120][usize::from(noise(x / patch + salt, y / patch)[0]) % 5],
        };
        // Clear pixels have a colour too, which must never show.
        let grain = noise(x + salt, y);
        let [r, g, b] = [0, 1, 2].map(|channel| base[channel] / 2 + grain[channel] / 2);
        Rgba([r, g, b, alpha])
    });
    for _ in 0..rng.u8(..6) {
        let alpha = &mut image[(rng.u32(..width), rng.u32(..height))][3];
        *alpha = 255 - *alpha;
    }
    image
}
