// What every fragment shader gets. All colours are premultiplied sRGB.

@group(1) @binding(0) var mp_texture: texture_2d<f32>;
@group(1) @binding(1) var mp_sampler: sampler;

struct MpFragment {
    @builtin(position) position: vec4f,
    // Swapped, and swapped back when it is read: Mesa's software rasteriser takes its fast path
    // for rectangles only if the coordinates are put together from single components.
    @location(0) vu: vec2f,
    @location(1) color: vec4f,
}
