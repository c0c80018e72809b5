// Rounds the corners of a fill, a gradient or an image, and smooths its edges.
//
//   radius  of the corners, in points; half the side makes a square a disc

fn shade(uv: vec2f) -> vec4f {
    let corner = abs(uv - 0.5) * size - (size * 0.5 - params.radius);
    let outside = length(max(corner, vec2f(0.0))) + min(max(corner.x, corner.y), 0.0) - params.radius;
    let pixel = max(length(vec2f(dpdx(outside), dpdy(outside))), 1e-4);
    // Without an image, `image` gives white, and the fill is multiplied in afterwards.
    return image(uv) * vec4f(1.0, 1.0, 1.0, saturate(-outside / pixel));
}
