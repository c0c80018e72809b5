//! A node's own fragment shader.

use multiplane::{DrawError, Offscreen, Renderer, wgpu};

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

const LOOPING: &str =
    r#"Scene(design_size: (8, 8), children: [(name: "fog", size: (8, 8), shader: "a.wgsl", params: (rounds: 4096))])"#;

#[test]
fn a_loop_that_does_not_end_is_an_error() {
    let folder = Folder::with_scene(LOOPING);
    for body in [
        "for (var i = 0; i < 10; i--) { x = sin(x); }",
        "while x < 2.0 /* { */ { x = sin(x); }",
        "loop { x = sin(x); continuing { break if x > 2.0; } }",
        "for (var i = 0.0; i < params.rounds; i += 1.0) { x += spin(1); }",
        "x = f32(spin(1 << 30) > 0.0);",
    ] {
        let spin = "fn spin(n: i32) -> f32 { var i = 0; loop { if i == n { return 1.0; } i++; } return 0.0; }";
        folder.write(
            "a.wgsl",
            format!("{spin} fn shade(uv: vec2f) -> vec4f {{ var x = uv.x; {body} return vec4f(x); }}"),
        );
        for backend in BACKENDS {
            let output =
                folder.command(&["render", "scene.ron", "-o", "a.png"]).env("WGPU_BACKEND", backend).output().unwrap();
            let told = String::from_utf8_lossy(&output.stderr);
            assert!(told.contains("the shader of `fog` goes round its loops more than 4096 times"), "{body}: {told}");
            assert!(!folder.path("a.png").exists());
        }
    }
}

#[test]
fn loops_within_the_bound_are_whole() {
    let folder = Folder::with_scene(LOOPING);
    folder.write(
        "a.wgsl",
        "// for ever, in a loop { while }
        fn shade(uv: vec2f) -> vec4f {
            var waiting_for = vec4f();
            for (var i = 0.0; i < params.rounds; i += 1.0) { waiting_for += image(uv) / 8192.0; }
            return vec4f(waiting_for.rgb, 1.0);
        }",
    );
    for backend in BACKENDS {
        assert_pixels(backend, &render_on(backend, &folder, &[]), ROUNDING, |_, _| [128, 128, 128, 255]);
    }
}

#[test]
fn pixels_that_overrun_between_the_tried_points_are_magenta() {
    let folder = Folder::with_scene(LOOPING);
    folder.write("a.wgsl", "fn shade(uv: vec2f) -> vec4f { while abs(uv.x - 0.0625) < 0.01 {} return vec4f(1.0); }");
    let picture = render_on("vulkan", &folder, &[]);
    assert_pixels("one column", &picture, ROUNDING, |x, _| if x == 0 { [255, 0, 255, 255] } else { [255; 4] });
}

const ENDLESS_LATER: &str = "fn shade(uv: vec2f) -> vec4f { while time > 0.5 {} return vec4f(1.0); }";

#[test]
fn a_loop_that_turns_endless_later_is_left_out_for_as_long_as_it_is() {
    let easel = Easel::new();
    easel.folder.write("a.wgsl", ENDLESS_LATER);
    let mut scene = easel.open(r#"design_size: (8, 8), children: [(name: "fog", size: (8, 8), shader: "a.wgsl")]"#);
    let mut offscreen = Offscreen::new(&easel.gpu);
    let mut renderer = Renderer::new(&easel.gpu.device, &easel.gpu.queue, wgpu::TextureFormat::Rgba8Unorm);
    let endless = DrawError::EndlessLoop("`fog`".to_owned());

    for (time, fault) in [(0.0, None), (0.5, None), (0.51, Some(endless.clone())), (0.49, None)] {
        scene.set_time(time);
        assert_eq!(offscreen.picture(&mut scene).err(), fault, "at {time}");
    }
    for (time, draw_calls, fault) in [(0.0, 1, None), (2.0, 0, Some(endless)), (0.1, 1, None)] {
        scene.set_time(time);
        let stats = renderer.prepare(&mut scene);
        assert_eq!(stats.fault, fault, "at {time}");
        assert_eq!(stats.draw_calls, draw_calls, "at {time}");
    }
}

#[test]
fn a_recording_fails_at_a_loop_that_turns_endless_later() {
    let folder = Folder::with_scene(LOOPING);
    folder.write("a.wgsl", ENDLESS_LATER);
    let output = folder.command(&["record", "scene.ron", "--duration", "2", "-o", "a.gif"]).output().unwrap();
    let told = String::from_utf8_lossy(&output.stderr);
    assert!(told.contains("the shader of `fog` goes round its loops more than 4096 times"), "{told}");
    assert!(!output.status.success());
    assert!(!folder.path("a.gif").exists());
}

#[test]
fn only_code_counts_towards_the_limits_of_a_shader() {
    let shade = "fn shade(uv: vec2f) -> vec4f { return vec4f(g0()); }";
    let compile = |source: String| multiplane::Shader::new(&source, [("none", multiplane::Param::Number(0.0))]);
    let rule = "-".repeat(2500);
    compile(format!("// {rule}\n/* /* {rule} */ {rule} */ fn g0() -> f32 {{ return 1.0; }} {shade}")).unwrap();
    let doubling: String = (0..40).map(|n| format!("fn g{n}() -> f32 {{ return g{0}() + g{0}(); }}", n + 1)).collect();
    let refused = compile(format!("{doubling} fn g40() -> f32 {{ return time; }} {shade}")).unwrap_err();
    assert!(refused.message.contains("with each call written out"), "{refused}");
    assert!(compile(format!("fn g0() -> f32 {{ loop {{ mp_rounds = 0u; }} return 1.0; }} {shade}")).is_err());
}
