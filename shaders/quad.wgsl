// Draws every quad. All colours are premultiplied sRGB.

// How far each plane has moved since its quads were written, as (x, y, w) in clip space.
// Twin of `render::batch::SHIFTS`.
@group(0) @binding(0) var<uniform> mp_shifts: array<vec4f, 1024>;
@group(1) @binding(0) var mp_texture: texture_2d<f32>;
@group(1) @binding(1) var mp_sampler: sampler;

// w is the distance from the eye, as a share of the eye's distance from z = 0. As the clip-space z,
// this constant cuts off all that is nearer. Twin of `scene::planes::lens::NEAR`.
const MP_NEAR = 0.01;

// Twin of `render::quads::Vertex`.
struct MpVertex {
    @location(0) clip: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) shift: u32,
}

struct MpFragment {
    @builtin(position) position: vec4f,
    // Swapped, and swapped back when it is read: Mesa's software rasteriser takes its fast path
    // for rectangles only if the coordinates are put together from single components.
    @location(0) vu: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn mp_vertex(vertex: MpVertex) -> MpFragment {
    let clip = vertex.clip + mp_shifts[vertex.shift].xyz;
    return MpFragment(vec4f(clip.xy, MP_NEAR, clip.z), vertex.uv.yx, vertex.color);
}

@fragment
fn mp_plain(fragment: MpFragment) -> @location(0) vec4f {
    return textureSample(mp_texture, mp_sampler, fragment.vu.yx) * fragment.color;
}
