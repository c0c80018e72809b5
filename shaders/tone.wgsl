// Haze and a grade, for what cannot have them in its texture. Like `custom.wgsl`, it calls no built-in function.

// Twin of `Tone::uniforms`, with a switch after it.
struct MpTone {
    kept: vec3f,
    neutral: f32,
    haze: vec3f,
    neutral_shift: f32,
    hue_red: vec3f,
    saturation: f32,
    hue_green: vec3f,
    brightness: f32,
    hue_blue: vec3f,
    contrast: f32,
    is_on: f32,
}

@group(2) @binding(1) var<uniform> mp_tone: MpTone;

fn mp_larger(a: f32, b: f32) -> f32 {
    if a > b { return a; }
    return b;
}

fn mp_held(color: vec3f, alpha: f32) -> vec3f {
    let room = alpha - vec3f(mp_larger(color.r, 0.0), mp_larger(color.g, 0.0), mp_larger(color.b, 0.0));
    return alpha - vec3f(mp_larger(room.r, 0.0), mp_larger(room.g, 0.0), mp_larger(room.b, 0.0));
}

// Twin of `Tone::apply`.
fn mp_apply_tone(color: vec4f) -> vec4f {
    if mp_tone.is_on == 0.0 { return color; }
    let alpha = color.a;
    let hazy = color.rgb * mp_tone.kept + mp_tone.haze * alpha;
    let turned = mp_held(mp_tone.hue_red * hazy.r + mp_tone.hue_green * hazy.g + mp_tone.hue_blue * hazy.b, alpha);
    let grey = 0.213 * turned.r + 0.715 * turned.g + 0.072 * turned.b;
    let saturated = mp_held(grey + (turned - grey) * mp_tone.saturation, alpha);
    let lit = mp_held(saturated * mp_tone.brightness, alpha);
    let graded = mp_held((lit - alpha / 2.0) * mp_tone.contrast + alpha / 2.0, alpha);
    // The neutral grey is black or white, so all channels lie on one side of it.
    let away = (hazy - mp_tone.neutral * alpha) * (1.0 - 2.0 * mp_tone.neutral);
    let nearness = alpha - mp_larger(away.r, mp_larger(away.g, away.b));
    return vec4f(mp_held(graded - mp_tone.neutral_shift * nearness, alpha), alpha);
}
