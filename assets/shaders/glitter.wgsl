// The path that a light lays on water, from the far shore at the node's top towards the eye.
//
//   spread  the path's width at the top and at the bottom, as fractions of the node's
//   speed   how fast it sparkles

fn shade(uv: vec2f) -> vec4f {
    let at = (uv - vec2f(0.5, 0.0)) * size;
    let row = 150.0 * log(at.y + 100.0);
    let x = at.x / (7.0 + at.y * 0.05);
    let t = time * params.speed;
    let crest = 0.5 * sin(row * 1.3 - t + 1.5 * sin(x * 0.7 + row * 0.53 + t * 0.4))
        + 0.3 * sin(row * 2.3 + t * 1.3 + 1.9 * sin(x * 1.3 - row * 0.91))
        + 0.2 * sin(x * 2.1 + row * 3.1 - t * 0.8);

    // Away from the middle, only the highest crests catch the light.
    let aside = abs(uv.x - 0.5) * 2.0 / mix(params.spread.x, params.spread.y, uv.y);
    let middle = 1.0 - smoothstep(0.0, 1.0, aside);
    let spark = smoothstep(0.0, 0.55, crest - 1.0 + middle * 1.05);
    let fade = smoothstep(0.0, 0.03, uv.y) * (1.0 - smoothstep(0.5, 1.0, uv.y));
    return vec4f(vec3f(1.0), (0.8 * spark + 0.2 * middle) * fade);
}
