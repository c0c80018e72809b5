//! A quad as the GPU gets it.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3};

use crate::base::{Color, Rect};

/// Twin of `MpQuad` in `quad.wgsl`. The corners are top left, top right, bottom left and bottom right.
///
/// All four are spelled out, so that neighbours share theirs to the bit and no crack opens between them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    /// In clip space.
    x: [f32; 4],
    y: [f32; 4],
    w: [f32; 4],
    u: [f32; 4],
    v: [f32; 4],
    /// Premultiplied, at the top and at the bottom.
    colors: [[u8; 4]; 2],
    /// The entry of `mp_shifts` that it follows.
    shift: u32,
}

impl Instance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Uint32x3
        ],
    };

    /// `places` are x, y and w in clip space.
    #[inline]
    pub fn new(places: [DVec3; 4], uvs: [DVec2; 4], colors: [Color; 2], shift: u32) -> Self {
        let [a, b, c, d] = map_corners(places, |place| place.as_vec3());
        Self {
            x: [a.x, b.x, c.x, d.x],
            y: [a.y, b.y, c.y, d.y],
            w: [a.z, b.z, c.z, d.z],
            u: map_corners(uvs, |uv| uv.x as f32),
            v: map_corners(uvs, |uv| uv.y as f32),
            colors: [colors[0].0, colors[1].0],
            shift,
        }
    }
}

/// `array::map`, which the compiler does not inline where every quad passes.
#[inline(always)]
pub(super) fn map_corners<T, U>([a, b, c, d]: [T; 4], change: impl Fn(T) -> U) -> [U; 4] {
    [change(a), change(b), change(c), change(d)]
}

/// From screen space to x, y and w in a clip space that spans the pixels `viewport`. It is linear.
#[inline]
pub(super) fn to_clip(point: DVec3, viewport: Rect) -> DVec3 {
    let clip = (point.truncate() - viewport.min * point.z) * (2.0 / viewport.size()) - point.z;
    DVec3::new(clip.x, -clip.y, point.z)
}
