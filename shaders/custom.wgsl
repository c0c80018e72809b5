// Surrounds a node's own shader. It follows that shader, `quad.wgsl` and a generated
// `struct MpParams`, so that line numbers in messages are those of the user's file.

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
    return vec4f(color.rgb / max(color.a, 1e-6), color.a);
}

@fragment
fn mp_custom(fragment: MpFragment) -> @location(0) vec4f {
    time = mp_node.time;
    size = mp_node.size;
    params = mp_node.params;
    let color: vec4f = saturate(shade(fragment.vu.yx));
    return vec4f(color.rgb * color.a, color.a) * fragment.color;
}
