//! A node's own fragment shader.

use super::{
    art::noise,
    compare::{ROUNDING, Tolerance, assert_alike, assert_pixels},
    draw::{BACKENDS, Easel, render_on},
};
use crate::support::Folder;

#[test]
fn a_shader_reads_uv_time_size_and_its_own_params() {
    let folder = Folder::with_scene(
        r##"Scene(design_size: (40, 50), children: [
            (fill: "#ffffff", size: (20, 50), shader: "ramp.wgsl", params: (rate: 0.1, keep: (1, 0), tint: "#ffffff")),
            (
                fill: "#ffffff", size: (20, 50), position: (20, 0),
                shader: "ramp.wgsl", params: (rate: 0.4, keep: (0, 1), tint: "#ffff80"),
            ),
        ])"##,
    );
    folder.write(
        "ramp.wgsl",
        "fn shade(uv: vec2f) -> vec4f {
            return vec4f(floor(uv * size) * params.keep * 5.0 / 255.0, time * params.rate, 1.0) * params.tint;
        }",
    );
    for backend in BACKENDS {
        let color = |x, y| if x < 20 { [x as u8 * 5, 0, 51, 255] } else { [0, y as u8 * 5, 102, 255] };
        assert_pixels(backend, &render_on(backend, &folder, &["--time", "2"]), ROUNDING, color);
    }
}

#[test]
fn a_shader_reads_its_region_and_wraps_in_a_repeat() {
    let folder = Folder::with_scene(
        r#"Scene(design_size: (40, 8), children: [(layers: [
            (image: "sheet.png", region: (4, 2, 16, 8), repeat: X, shader: "slide.wgsl"),
        ])])"#,
    );
    folder.paint("sheet.png", 32, 16, noise);
    folder.write("slide.wgsl", "fn shade(uv: vec2f) -> vec4f { return image(uv + vec2f(time / size.x, 0.0)); }");
    for backend in BACKENDS {
        let picture = render_on(backend, &folder, &["--time", "5"]);
        assert_pixels(backend, &picture, ROUNDING, |x, y| noise(4 + (x + 5) % 16, 2 + y));
    }
}

#[test]
fn a_shader_that_passes_its_image_on_changes_nothing() {
    let mut easel = Easel::new();
    easel.folder.paint("art.png", 24, 24, |x, y| [noise(x, y)[0], 200, noise(x, y)[2], (y * 11) as u8]);
    easel.folder.write("same.wgsl", "fn shade(uv: vec2f) -> vec4f { return image(uv); }");
    for fields in ["", r##"color: "#80c0ff", opacity: 0.6"##, "blend: Multiply", "blend: Add", "scale: 0.5"] {
        let [shaded, plain] = [r#"shader: "same.wgsl","#, ""].map(|shader| {
            easel.draw(&format!(
                r##"design_size: (32, 32), background: "#405060",
                children: [(image: "art.png", position: (3.25, 4.75), {shader} {fields})]"##
            ))
        });
        // A software rasteriser filters plain rectangles on a path of their own, which rounds down on each axis.
        assert_alike(fields, &shaded, &plain, Tolerance { levels: 2, pixels: 0 });
    }
}

#[test]
fn a_shader_follows_the_clock_from_frame_to_frame() {
    let mut easel = Easel::new();
    easel.folder.write("dawn.wgsl", "fn shade(uv: vec2f) -> vec4f { return vec4f(time / 255.0, 0.0, 0.0, 1.0); }");
    let mut scene =
        easel.open(r##"design_size: (4, 4), children: [(fill: "#ffffff", size: (4, 4), shader: "dawn.wgsl")]"##);
    for time in [0, 100, 40] {
        scene.set_time(time.into());
        assert_pixels(&time.to_string(), &easel.picture(&mut scene), ROUNDING, |_, _| [time, 0, 0, 255]);
    }
}
