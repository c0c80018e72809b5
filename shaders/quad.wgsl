// Draws every quad. It follows `fragment.wgsl` and `tone.wgsl`.

// How far each plane has moved since its quads were written, as (x, y, w) in clip space.
// Twin of `render::batch::SHIFTS`.
@group(0) @binding(0) var<uniform> mp_shifts: array<vec4f, 1024>;

// w is the distance from the eye, as a share of the eye's distance from z = 0. As the clip-space z,
// this constant cuts off all that is nearer. Twin of `scene::planes::geometry::NEAR`.
const MP_NEAR = 0.01;

// Twin of `render::instance::Instance`. Each vector has one value for each corner.
struct MpQuad {
    @location(0) x: vec4f,
    @location(1) y: vec4f,
    @location(2) w: vec4f,
    @location(3) u: vec4f,
    @location(4) v: vec4f,
    @location(5) top_bottom_shift: vec3u,
}

@vertex
fn mp_vertex(quad: MpQuad, @builtin(vertex_index) index: u32) -> MpFragment {
    // Two triangles, of the corners 0 1 3 and 0 3 2.
    let is_right = ((0x16u >> index) & 1u) == 1u;
    let is_low = ((0x34u >> index) & 1u) == 1u;
    let corner = vec4f(vec4(!is_right, is_right, !is_right, is_right) & vec4(!is_low, !is_low, is_low, is_low));
    let clip = vec3f(dot(quad.x, corner), dot(quad.y, corner), dot(quad.w, corner))
        + mp_shifts[quad.top_bottom_shift.z].xyz;
    let color = unpack4x8unorm(select(quad.top_bottom_shift.x, quad.top_bottom_shift.y, is_low));
    return MpFragment(vec4f(clip.xy, MP_NEAR, clip.z), vec2f(dot(quad.v, corner), dot(quad.u, corner)), color);
}

// Added up, these go from dark red through orange to white.
@fragment
fn mp_count() -> @location(0) vec4f {
    return vec4f(0.26, 0.11, 0.05, 1.0);
}

@fragment
fn mp_plain(fragment: MpFragment) -> @location(0) vec4f {
    return textureSample(mp_texture, mp_sampler, fragment.vu.yx) * fragment.color;
}

@fragment
fn mp_toned(fragment: MpFragment) -> @location(0) vec4f {
    return mp_apply_tone(textureSample(mp_texture, mp_sampler, fragment.vu.yx) * fragment.color);
}
