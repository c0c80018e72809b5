//! What we do differently for a software rasteriser, which is all that virtual machines and CI have.
//!
//! Mesa's fills a 64 px tile two to four times as fast if all in it are upright, unclipped
//! rectangles with BGRA textures. The picture is the same either way, and a GPU is spared all this.

use glam::{DMat2, DVec2, UVec2};

use super::textures::{Part, Piece};
use crate::{base::Rect, scene::planes::Quad};

/// How far the viewport reaches beyond the target, in pixels, so that quads at its edges are not clipped.
const GUARD: f64 = 256.0;
/// A larger image is not worth its padding in the atlas.
const LARGEST_PADDED: u32 = 128;

pub(super) fn prefers_rectangles(device: &wgpu::Device) -> bool {
    let adapter = device.adapter_info();
    adapter.device_type == wgpu::DeviceType::Cpu && adapter.backend == wgpu::Backend::Vulkan
}

/// The pixels that clip space spans, for a target that holds `area`.
pub(super) fn viewport(device: &wgpu::Device, area: Rect) -> Rect {
    let room = (f64::from(device.limits().max_texture_dimension_2d) - area.size().max_element()) / 2.0;
    let guard = room.floor().clamp(0.0, GUARD);
    Rect { min: area.min - guard, max: area.max + guard }
}

/// Whether the outline of a turned `piece` is invisible, so that the upright box around it can stand in for it.
pub(super) fn can_be_boxed(piece: &Piece) -> bool {
    let size = piece.coverage.size;
    let paint = piece.coverage.bounds;
    size.max_element() <= LARGEST_PADDED && paint.origin.min_element() > 0 && paint.end().cmplt(size).all()
}

/// The transparent pixels on each side of an image that the box around it may read, however it is turned.
pub(super) fn padding(size: UVec2) -> UVec2 {
    UVec2::new(size.y, size.x) / 2 + 2
}

/// The box around a turned `quad`, and the fractions of the quad at the box's corners.
/// `None` if the box reaches beyond the padding of `piece`, as it may under a shear.
pub(super) fn boxed(quad: &Quad, piece: &Piece, part: &Part) -> Option<(Rect, [DVec2; 4])> {
    let [origin, u, v] = [quad.origin, quad.u, quad.v].map(|point| point.truncate() / quad.origin.z);
    let pixels = Rect::around(part.range.corners().map(|at| origin + u * at.x + v * at.y));
    let to_quad = DMat2::from_cols(u, v).try_inverse()?;
    let fractions = pixels.corners().map(|pixel| to_quad * (pixel - origin));
    let margin = (padding(piece.coverage.size) - 1).as_dvec2() / piece.coverage.size.as_dvec2();
    let is_within_padding = fractions.iter().all(|at| at.cmpge(-margin).all() && at.cmple(1.0 + margin).all());
    is_within_padding.then_some((pixels, fractions))
}

/// Rounds texture coordinates so that they form a parallelogram in `f32` too, which Mesa tests exactly.
pub(super) fn exactly_linear([a, b, c, _]: [DVec2; 4]) -> [DVec2; 4] {
    const GRID: f64 = (1 << 23) as f64;
    let [a, b, c] = [a, b, c].map(|uv| (uv * GRID).round() / GRID);
    [a, b, c, b + c - a]
}
