// Added to a node's shader that has loops. Each round of those asks `mp_may_loop` first.

// Twin of `Shader::MAX_LOOP_ROUNDS`.
const MP_MAX_ROUNDS = 4096u;

var<private> mp_rounds: u32;

fn mp_may_loop() -> bool {
    mp_rounds += 1u;
    return mp_rounds <= MP_MAX_ROUNDS;
}

fn mp_overran() -> bool {
    return mp_rounds > MP_MAX_ROUNDS;
}

// One triangle over the whole target, on which `uv` runs from 0 to 1.
@vertex
fn mp_probe_vertex(@builtin(vertex_index) index: u32) -> MpFragment {
    let uv = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return MpFragment(vec4f(uv * 2.0 - 1.0, 0.0, 1.0), uv.yx, vec4f(1.0));
}

// White where the loops have overrun.
@fragment
fn mp_probe(fragment: MpFragment) -> @location(0) vec4f {
    _ = mp_shade(fragment);
    return vec4f(f32(mp_overran()));
}
