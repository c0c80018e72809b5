// Surrounds a node's own shader. It follows that shader, `fragment.wgsl`, `tone.wgsl` and a generated
// `struct MpParams`, so that line numbers in messages are those of the user's file.
// It calls no built-in function but `textureSample`, since the user's text may redefine any.

// Twin of `Shader::uniforms`.
struct MpNode {
    size: vec2f,
    time: f32,
    @align(16) params: MpParams,
}

@group(2) @binding(0) var<uniform> mp_node: MpNode;

var<private> time: f32;
var<private> size: vec2f;
var<private> params: MpParams;

// The node's image, or white if it has none. Shaders take and give straight alpha.
fn image(uv: vec2f) -> vec4f {
    let color = textureSample(mp_texture, mp_sampler, uv);
    return vec4f(color.rgb / (color.a + 1e-7), color.a);
}

fn mp_unit(value: f32) -> f32 {
    if value > 1.0 { return 1.0; }
    if value > 0.0 { return value; }
    return 0.0;
}

fn mp_shade(fragment: MpFragment) -> vec4f {
    time = mp_node.time;
    size = mp_node.size;
    params = mp_node.params;
    return shade(fragment.vu.yx);
}

@fragment
fn mp_custom(fragment: MpFragment) -> @location(0) vec4f {
    let raw = mp_shade(fragment);
    // Magenta, so that what was cut short does not pass for the picture.
    if mp_overran() { return vec4f(1.0, 0.0, 1.0, 1.0); }
    let color = vec4f(mp_unit(raw.r), mp_unit(raw.g), mp_unit(raw.b), mp_unit(raw.a));
    return mp_apply_tone(vec4f(color.rgb * color.a, color.a) * fragment.color);
}
