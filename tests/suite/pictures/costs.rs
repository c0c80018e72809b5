//! What frames cost, counted in calls, quads and bytes. Times belong to the benchmarks.

use fastrand::Rng;
use multiplane::{FrameStats, Loader, Offscreen, Scene, Source};

use super::{
    art::{self, noise},
    compare::{EXACT, assert_pixels},
    draw::Easel,
};

fn frame(offscreen: &mut Offscreen, scene: &mut Scene) -> FrameStats {
    offscreen.frame(scene).unwrap().0
}

/// Four layers of sprites in no order, `screens` long, whose images and `global_z` interleave.
fn level(easel: &Easel, screens: u32, more_layers: &str) -> Scene {
    let mut rng = Rng::with_seed(4);
    for index in 0..8 {
        easel.folder.paint(&format!("{index}.png"), 8 + index, 8, noise);
    }
    let mut sprite = |_| {
        let image = rng.u8(..8);
        let x = rng.u32(..screens * 320);
        let y = rng.u32(..180);
        let z = rng.i8(-1..2);
        format!(r#"(image: "{image}.png", position: ({x}, {y}), global_z: {z}),"#)
    };
    let layer =
        |ratio| format!("(ratio: {ratio}, children: [{}]),", (0..screens * 50).map(&mut sprite).collect::<String>());
    let layers = [0.3, 0.5, 0.8, 1.0].map(layer).concat();
    easel.open(&format!("design_size: (320, 180), children: [(layers: [{layers} {more_layers}])]"))
}

#[test]
fn scrolling_costs_what_is_visible() {
    let easel = Easel::new();
    for screens in [4, 100] {
        let mut scene = level(&easel, screens, "");
        let mut offscreen = Offscreen::new(&easel.gpu);
        let mut rewrites = 0;
        for _ in 0..60 {
            scene.view_mut().camera.x += 5.0;
            let stats = frame(&mut offscreen, &mut scene);
            assert!(stats.draw_calls == 1 && (200..400).contains(&stats.quads), "{stats:?}");
            rewrites += usize::from(stats.upload_bytes > 4 * 16);
        }
        assert!(rewrites <= 4, "the quads were written {rewrites} times");
    }
}

#[test]
fn animated_nodes_leave_the_still_ones_alone() {
    let easel = Easel::new();
    let mover = r#"(image: "0.png", global_z: 9, actions: [Forever(RotateBy(1, 90))]),"#;
    let mut scene = level(&easel, 20, &format!("(children: [{}])", mover.repeat(10)));
    let mut offscreen = Offscreen::new(&easel.gpu);
    frame(&mut offscreen, &mut scene);
    scene.advance(0.1);
    let stats = frame(&mut offscreen, &mut scene);
    assert!(stats.draw_calls == 1 && stats.upload_bytes < 1100, "{stats:?}");
}

#[test]
fn empty_and_hidden_pixels_are_not_drawn() {
    let easel = Easel::new();
    easel.folder.paint("clear.png", 256, 256, |_, _| art::CLEAR);
    easel.folder.paint("solid.png", 256, 256, noise);
    let layers = r#"(image: "solid.png"), (image: "solid.png"), (image: "clear.png")"#;
    let mut scene = easel.open(&format!("design_size: (256, 256), children: [(layers: [{layers}])]"));
    assert_eq!(frame(&mut Offscreen::new(&easel.gpu), &mut scene).quads, 1);
}

#[test]
fn a_reload_uploads_only_the_image_that_changed() {
    const BYTES: usize = 602 * 102 * 4;
    let easel = Easel::new();
    let paint = |name, shade: u8| easel.folder.paint(name, 600, 100, |_, _| [shade, 0, 0, 200]);
    easel.folder.write("scene.ron", r#"(children: [(image: "a.png"), (image: "b.png"), (image: "c.png")])"#);
    for (name, shade) in [("a.png", 1), ("b.png", 2), ("c.png", 3)] {
        paint(name, shade);
    }
    let mut loader = Loader::default();
    let mut offscreen = Offscreen::new(&easel.gpu);
    let mut scene = Scene::default();
    let mut images_uploaded = || {
        scene.reload(loader.open(&Source::File(easel.folder.path("scene.ron"))).into_result().unwrap());
        frame(&mut offscreen, &mut scene).upload_bytes / BYTES
    };
    assert_eq!(images_uploaded(), 3);
    paint("a.png", 1);
    assert_eq!(images_uploaded(), 0);
    paint("b.png", 99);
    assert_eq!(images_uploaded(), 1);
}

/// So many are written by several threads, which hand back what needs a new texture or a shader.
#[test]
fn thousands_of_nodes_keep_their_order() {
    let mut easel = Easel::new();
    easel.folder.paint("dot.png", 1, 1, |_, _| art::WHITE);
    easel.folder.paint("late.png", 2, 2, |_, _| art::WHITE);
    easel.folder.write("same.wgsl", "fn shade(uv: vec2f) -> vec4f { return image(uv); }");
    for motion in ["", "actions: [MoveBy(1, (0, 0))],"] {
        // Each covers the pixel of the next too, and so must be drawn before it.
        let node = |index: u32| {
            let x = index % 100;
            let y = index / 100;
            let content = match index {
                5000 => r#"image: "late.png""#,
                7000 => r#"image: "dot.png", shader: "same.wgsl""#,
                _ => r#"image: "dot.png""#,
            };
            let color = u32::from_be_bytes(noise(x, y));
            format!(r##"({content}, {motion} size: (2, 1), position: ({x}, {}), color: "#{color:08x}"),"##, 119 - y)
        };
        let backdrop = r##"(fill: "#ff0000", size: (100, 120)),"##;
        let nodes: String = (0..12_000).map(node).collect();
        let picture = easel.draw(&format!("design_size: (100, 120), children: [{backdrop}{nodes}]"));
        assert_pixels(motion, &picture, EXACT, noise);
    }
}
