//! Makes a fault in our shaders a build error, and embeds the demo's art.

use std::{env, error::Error, fs, path::Path};

use naga::valid::{Capabilities, ValidationFlags, Validator};

/// Stands in for what `Shader::new` puts before our own text.
const NODE_SHADER: &str = "fn shade(uv: vec2f) -> vec4f { return image(uv); } struct MpParams { none: f32 }";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=assets/demo");
    let fragment = fs::read_to_string("shaders/fragment.wgsl")? + &fs::read_to_string("shaders/tone.wgsl")?;
    let loops = fs::read_to_string("shaders/loops.wgsl")?;
    let node_shader = format!("{NODE_SHADER}\n{loops}");
    for (path, rest) in [("shaders/quad.wgsl", ""), ("shaders/custom.wgsl", &node_shader)] {
        validate(path, &format!("{}\n{fragment}\n{rest}", fs::read_to_string(path)?));
    }

    let mut entries = Vec::new();
    for file in fs::read_dir("assets/demo")? {
        let name = file?.file_name().display().to_string();
        if name.ends_with(".png") {
            let path = format!(r#"concat!(env!("CARGO_MANIFEST_DIR"), "/assets/demo/{name}")"#);
            entries.push(format!(r#"("art/{name}", include_bytes!({path}))"#));
        }
    }
    entries.sort();
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("demo_art.rs"), format!("&[{}]", entries.join(", ")))?)
}

fn validate(path: &str, source: &str) {
    let module = naga::front::wgsl::parse_str(source);
    let module = module.unwrap_or_else(|error| panic!("{}", error.emit_to_string_with_path(source, path)));
    if let Err(error) = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module) {
        panic!("{}", error.emit_to_string_with_path(source, path));
    }
}
