// A bright disc in a halo that fades out at the edge of a square node.
//
//   radius  of the disc, in points
//   halo    how bright the halo is beside the disc, from 0 to 1

fn shade(uv: vec2f) -> vec4f {
    let away = length((uv - 0.5) * size);
    // `fwidth` is the change over one pixel, so the rim is sharp at any window size.
    let disc = saturate((params.radius - away) / max(fwidth(away), 1e-4) + 0.5);
    let reach = saturate(1.0 - away / (size.x * 0.5));
    let halo = params.halo * reach * reach * sqrt(params.radius / max(away, params.radius));
    return vec4f(vec3f(1.0), max(disc, halo));
}
