// Land and its reflection: the image stands in the node's upper half, and ripples in the lower.
//
//   dark, light  the colours that the image is repainted in
//   levels       the brightnesses in the image that become `dark` and `light`
//   ripple       how far the water bends the reflection, in points

const TAU = 6.2831853;

// Each wave fits a whole number of times across the node, so repeated copies join up.
fn waves(across: f32, row: f32) -> f32 {
    let x = across * TAU;
    let n = round(size.x / 400.0);
    return 0.5 * sin(row * 0.9 - time * 1.3 + 1.6 * sin(x * n + row * 0.23 + time * 0.3))
        + 0.3 * sin(row * 2.1 + time * 1.7 + 2.0 * sin(x * (2.0 * n + 1.0) - row * 0.41))
        + 0.2 * sin(row * 3.7 - time * 2.3 + 2.4 * sin(x * (4.0 * n + 1.0) + row * 0.67));
}

fn shade(uv: vec2f) -> vec4f {
    // Points below the waterline. `uv` runs from (0, 0) at the top left to (1, 1).
    let depth = max(uv.y - 0.5, 0.0) * size.y;
    // The waves crowd together towards the far shore, and are smaller there.
    let wave = waves(uv.x, 38.0 * log(depth + 30.0));
    let bend = wave * params.ripple * sqrt(depth / 100.0) * vec2f(1.0, 0.9);

    // On a repeating layer, `image` reads on into the next copy past the left and right edges.
    let land = image(vec2f(uv.x, 1.0 - abs(2.0 * uv.y - 1.0)) + bend / size);
    let brightness = dot(land.rgb, vec3f(0.15, 0.4, 0.45));
    let tone = saturate((brightness - params.levels.x) / (params.levels.y - params.levels.x));
    let color = mix(params.dark.rgb, params.light.rgb, tone);
    let sheen = 1.0 + 0.1 * wave * smoothstep(0.0, 40.0, depth);
    return vec4f(color * sheen, land.a);
}
