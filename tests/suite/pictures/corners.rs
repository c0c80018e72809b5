//! Features in unusual company.

use glam::DVec2;
use multiplane::{DrawError, Magnification, Offscreen};

use super::{
    art::{self, noise},
    compare::{EXACT, ROUNDING, Tolerance, assert_alike, assert_pixels},
    draw::Easel,
};

fn easel() -> Easel {
    let easel = Easel::new();
    easel.folder.paint("a.png", 32, 32, noise);
    easel
}

#[test]
fn a_layer_that_moves_within_a_mirrored_one_moves_the_other_way_in_flipped_copies() {
    let mut easel = easel();
    let scene = |outer: &str, inner: &str| {
        format!(
            r#"design_size: (200, 40), children: [({outer} layers: [
                (size: (100, 40), repeat: X, mirror: true, layers: [(image: "a.png", ratio: 0.5, {inner})]),
            ])]"#
        )
    };
    let mut moving = easel.open(&scene("", "autoscroll: (10, 0)"));
    easel.picture(&mut moving);
    moving.view_mut().camera.x = 40.0;
    moving.set_time(2.0);
    assert_alike("", &easel.picture(&mut moving), &easel.draw(&scene("position: (-40, 0),", "offset: (20, 0)")), EXACT);
}

#[test]
fn a_receding_floor_is_as_exact_a_million_periods_on() {
    let mut easel = easel();
    let mut scene = easel.open(
        r#"design_size: (200, 120), children: [(rotation_3d: (-60, 0, 0), children: [(layers: [(image: "a.png", repeat: XY)])])]"#,
    );
    let near = easel.picture(&mut scene);
    scene.view_mut().camera.y = 32e6;
    assert_alike("", &easel.picture(&mut scene), &near, Tolerance { levels: 2, pixels: 0 });
}

#[test]
fn a_layer_in_depth_stays_put_at_the_point_zoomed_about() {
    let mut easel = easel();
    // At this depth everything shows at half its size, so the corner is at pixel (150, 60).
    let fill = r##"(fill: "#ffffff", size: (400, 400), offset: (200, 60), position_z: -103.923048)"##;
    let mut scene = easel.open(&format!("design_size: (200, 120), children: [(layers: [{fill}])]"));
    scene.view_mut().zoom = Magnification::default().about(DVec2::new(0.75, 0.5), 3.0);
    assert_pixels(
        "",
        &easel.picture(&mut scene),
        EXACT,
        |x, y| if x >= 150 && y < 60 { art::WHITE } else { art::BLACK },
    );
}

#[test]
fn a_repeat_seen_edge_on_draws_nothing() {
    let mut easel = easel();
    for (turn, layer) in [
        ("(0, 90, 0)", r#"size: (32, 32), repeat: X, children: [(image: "a.png")]"#),
        ("(90, 0, 0)", r#"image: "a.png", repeat: XY"#),
    ] {
        let world = format!("(position: (100, 60), rotation_3d: {turn}, layers: [({layer})])");
        let picture = easel.draw(&format!("design_size: (200, 120), projection: Orthographic, children: [{world}]"));
        assert_pixels(turn, &picture, EXACT, |_, _| art::BLACK);
    }
}

#[test]
fn a_shader_may_redefine_built_in_functions() {
    let mut easel = easel();
    let source = "const max = 0.5; fn dot() {} fn saturate(c: vec4f) -> vec4f { return vec4f(c.rgb * max, c.a); }
        fn shade(uv: vec2f) -> vec4f { return saturate(image(uv)); }";
    easel.folder.write("a.wgsl", source);
    let picture = easel.draw(r#"design_size: (4, 4), children: [(size: (4, 4), shader: "a.wgsl")]"#);
    assert_pixels("", &picture, ROUNDING, |_, _| [128, 128, 128, 255]);
}

#[test]
fn copies_of_a_shader_share_a_draw_call_and_copies_of_text_count_their_glyphs() {
    let easel = easel();
    easel.folder.write("a.wgsl", "fn shade(uv: vec2f) -> vec4f { return image(uv); }");
    let frame = |layer: &str| {
        let mut scene = easel.open(&format!("design_size: (200, 120), children: [(layers: [({layer}, repeat: XY)])]"));
        Offscreen::new(&easel.gpu).frame(&mut scene).map(|(stats, _)| stats.draw_calls)
    };
    assert_eq!(frame(r#"image: "a.png", shader: "a.wgsl""#), Ok(1));
    assert_eq!(frame(&format!("text: {:?}, size: (1, 1)", "a".repeat(200))), Err(DrawError::TooManyCopies));
}
