// A grid of dots, as on drawing paper.
//
//   spacing  from dot to dot, in points

fn shade(uv: vec2f) -> vec4f {
    let away = length(fract(uv * size / params.spacing) - 0.5) * params.spacing;
    return vec4f(vec3f(1.0), 1.0 - smoothstep(0.4, 1.5, away));
}
