// A bank of fog that billows, and thins out towards the node's top and bottom.
// It is white: the node's `color` and `opacity` are multiplied in afterwards.
//
//   puff   the width and height of one billow, in points
//   cover  from 0 for stray wisps to 1 for a solid band
//   churn  how fast it changes shape

fn random(cell: vec2f) -> f32 {
    var bits = dot(bitcast<vec2u>(vec2i(cell)), vec2u(1597334673u, 3812015801u));
    bits = (bits ^ (bits >> 15u)) * 2246822519u;
    return f32((bits ^ (bits >> 13u)) >> 8u) / 16777216.0;
}

// Smooth noise that comes round every `columns` cells, which is what hides the joint of a repeat.
fn noise(at: vec2f, columns: f32) -> f32 {
    let cell = floor(at);
    let blend = smoothstep(vec2f(0.0), vec2f(1.0), at - cell);
    let left = cell.x - columns * floor((cell.x + 0.5) / columns);
    let right = select(left + 1.0, 0.0, left + 1.0 == columns);
    let upper = mix(random(vec2f(left, cell.y)), random(vec2f(right, cell.y)), blend.x);
    let lower = mix(random(vec2f(left, cell.y + 1.0)), random(vec2f(right, cell.y + 1.0)), blend.x);
    return mix(upper, lower, blend.y);
}

fn shade(uv: vec2f) -> vec4f {
    let cells = max(round(size / params.puff), vec2f(1.0));
    let at = uv * cells;
    let age = time * params.churn;
    // Three sizes of billow slide past each other, and the largest pushes the others about.
    let large = noise(at + vec2f(0.0, age * 0.4), cells.x);
    let medium = noise(at * 2.0 + vec2f(age, large * 1.5 + 17.0), cells.x * 2.0);
    let small = noise(at * 5.0 + vec2f(-age * 1.5, medium * 2.0 + 41.0), cells.x * 5.0);
    let billow = 0.54 * large + 0.32 * medium + 0.14 * small;

    let band = smoothstep(0.0, 0.5, min(uv.y, 1.0 - uv.y));
    return vec4f(vec3f(1.0), band * smoothstep(0.0, 0.8, billow + params.cover * band - 0.55));
}
