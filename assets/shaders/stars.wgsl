// Twinkling stars that fade towards the node's bottom. Each stays inside its own cell of a grid.
//
//   spacing  the side of a cell, in points
//   twinkle  how much a star dims, from 0 to 1

fn random(cell: vec2f) -> vec3f {
    var p = fract(cell.xyx * vec3f(0.1031, 0.1173, 0.0973) + 0.37);
    p += dot(p, p.yxz + 33.33);
    return fract((p.xxy + p.yzz) * p.zyx);
}

fn shade(uv: vec2f) -> vec4f {
    let cells = max(round(size / params.spacing), vec2f(1.0));
    let star = random(floor(uv * cells));
    let away = length((fract(uv * cells) - (0.1 + 0.8 * star.xy)) * size / cells);
    let magnitude = pow(star.z, 5.0);
    let light = 1.0 - smoothstep(0.2, 1.0 + magnitude * 0.8, away);
    let pulse = 1.0 - params.twinkle * (0.5 + 0.5 * sin(time * (0.6 + star.x * 1.8) + star.y * 40.0));
    return vec4f(vec3f(1.0), light * (0.15 + magnitude) * pulse * (1.0 - uv.y * uv.y));
}
