//! One copy of a node, seen from the pixels' side.

use glam::{DMat3, DVec2, UVec2};
use multiplane::Filter;

use super::{place::Corners, window::Window};

/// What is nearer to the eye than this share of its distance is clipped.
const NEAR: f64 = 0.01;

pub struct Quad {
    to_uv: DMat3,
    /// The pixels that it may touch.
    pub bounds: [UVec2; 2],
    /// How many pixels long its sides are, or `None` if it recedes in depth.
    pub sides: Option<DVec2>,
    /// For pixel art under line scroll: how many rows it has, and by what share of its width its top has slid.
    rows: Option<(f64, f64)>,
}

impl Quad {
    /// `None` if it is out of sight.
    pub fn new(corners: Corners, window: &Window) -> Option<Self> {
        let seen = corners.map(|corner| window.project(corner));
        let [bottom_left, _, top_right, top_left] = seen;
        let across = top_right - top_left;
        let down = bottom_left - top_left;
        let to_pixel = DMat3::from_cols(across, down, top_left);
        let pixels = seen.map(|corner| corner.truncate() / corner.z);
        let bounds = match seen.iter().filter(|corner| corner.z >= NEAR).count() {
            0 => return None,
            4 => [pixels.into_iter().reduce(DVec2::min)? - 1.0, pixels.into_iter().reduce(DVec2::max)? + 1.0],
            _ => [DVec2::ZERO, DVec2::INFINITY],
        };
        let bounds = bounds.map(|corner| corner.as_uvec2().min(window.size));
        let is_flat = across.z.abs().max(down.z.abs()) < 1e-7;
        let sides = is_flat.then(|| DVec2::new(across.length(), down.length()) / top_left.z);
        let is_seen = bounds[0].cmplt(bounds[1]).all() && to_pixel.determinant() != 0.0;
        is_seen.then(|| Self { to_uv: to_pixel.inverse(), bounds, sides, rows: None })
    }

    /// For a level quad that line scroll has slanted, with an image of `count` rows.
    pub fn line_scrolled(self, filter: Filter, count: u32, window: &Window) -> Self {
        let [across, down, _] = self.to_uv.inverse().to_cols_array_2d();
        if filter == Filter::Linear {
            return Self { sides: Some(DVec2::new(across[0], down[1]).abs()), ..self };
        }
        let bounds = [self.bounds[0].with_x(0), self.bounds[1].with_x(window.size.x)];
        Self { rows: Some((count.into(), -down[0] / across[0])), bounds, ..self }
    }

    /// The point of its plane under `pixel`, with (0, 0) at its top left and (1, 1) at its bottom right.
    pub fn uv(&self, pixel: DVec2) -> DVec2 {
        let point = self.to_uv * pixel.extend(1.0);
        let uv = point.truncate() / point.z;
        let Some((count, slide)) = self.rows else { return uv };
        let middle = ((uv.y * count).floor() + 0.5) / count;
        uv.with_x(uv.x + slide * (middle - uv.y))
    }

    pub fn covers(&self, pixel: DVec2) -> bool {
        let depth = (self.to_uv * pixel.extend(1.0)).z.recip();
        let uv = self.uv(pixel);
        depth >= NEAR && uv.cmpge(DVec2::ZERO).all() && uv.cmplt(DVec2::ONE).all()
    }
}
