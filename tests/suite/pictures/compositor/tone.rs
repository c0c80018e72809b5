//! Haze, and the filters of the W3C's Filter Effects, on straight colour.

use glam::{DVec3, DVec4};
use multiplane::Blend;

/// What reaches a node.
#[derive(Clone, Copy, Default)]
pub struct Air {
    pub haze: DVec3,
    pub mix: f64,
    /// Hue, saturation, brightness and contrast.
    pub grade: Option<[f64; 4]>,
    /// Whether it or a node above has an action that tints.
    pub has_changing_tint: bool,
}

impl Air {
    /// Takes and gives a premultiplied colour.
    pub fn apply(&self, color: DVec4, blend: Blend) -> DVec4 {
        let straight = color.truncate() / color.w.max(1e-9);
        if blend == Blend::Normal {
            return self.graded(straight.lerp(self.haze, self.mix)).extend(1.0) * color.w;
        }
        let neutral = DVec3::splat(if blend == Blend::Multiply { 1.0 } else { 0.0 });
        let nearness = 1.0 - (straight - neutral).abs().max_element();
        let graded = self.graded(straight) - (self.graded(neutral) - neutral) * nearness;
        unit(graded).extend(1.0) * color.w * (1.0 - self.mix)
    }

    fn graded(&self, color: DVec3) -> DVec3 {
        let Some([hue, s, brightness, contrast]) = self.grade else { return color };
        let (sin, cos) = hue.to_radians().sin_cos();
        let times = |rows: [[f64; 3]; 3], color: DVec3| unit(rows.map(|row| DVec3::from(row).dot(color)).into());
        let turn = [
            [0.213 + 0.787 * cos - 0.213 * sin, 0.715 - 0.715 * cos - 0.715 * sin, 0.072 - 0.072 * cos + 0.928 * sin],
            [0.213 - 0.213 * cos + 0.143 * sin, 0.715 + 0.285 * cos + 0.140 * sin, 0.072 - 0.072 * cos - 0.283 * sin],
            [0.213 - 0.213 * cos - 0.787 * sin, 0.715 - 0.715 * cos + 0.715 * sin, 0.072 + 0.928 * cos + 0.072 * sin],
        ];
        let saturate = [
            [0.213 + 0.787 * s, 0.715 - 0.715 * s, 0.072 - 0.072 * s],
            [0.213 - 0.213 * s, 0.715 + 0.285 * s, 0.072 - 0.072 * s],
            [0.213 - 0.213 * s, 0.715 - 0.715 * s, 0.072 + 0.928 * s],
        ];
        unit(unit(times(saturate, times(turn, color)) * brightness) * contrast + 0.5 - 0.5 * contrast)
    }
}

fn unit(color: DVec3) -> DVec3 {
    color.clamp(DVec3::ZERO, DVec3::ONE)
}
