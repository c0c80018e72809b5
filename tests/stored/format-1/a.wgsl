fn shade(uv: vec2f) -> vec4f { return params.tint * params.amount + vec4f(params.shift * 0.0, 0.0, 0.5); }
