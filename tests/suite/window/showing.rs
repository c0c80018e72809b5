//! What the window shows, at each size and on each backend.

use image::RgbaImage;

use super::{
    driver::{PLAIN_MACHINE, Viewer},
    markers::{BLUE, SCENE, find, open},
    studio::has_panels,
};
use crate::support::Folder;

/// Filtering, mipmaps, blending, perspective and text: all that a second path could do differently.
const RICH: &str = r##"(
    design_size: (300, 200),
    background: "#305070",
    camera: (start: (13.37, 0)),
    children: [
        (layers: [
            (image: "noise.png", ratio: 0.3, scale: 1.5, repeat: XY),
            (image: "noise.png", offset: (0, 30), scale: 0.3, repeat: X, blend: Add),
        ]),
        (image: "noise.png", position: (150, 90), rotation_3d: (20, 40, 10), opacity: 0.7),
        (text: "Level 1", font_size: 20, marks: [Top, Left]),
    ],
)"##;

fn equals_render(backend: &str) {
    let folder = Folder::with_scene(RICH);
    folder.paint("noise.png", 64, 48, |x, y| fastrand::Rng::with_seed((x * 64 + y).into()).u32(..).to_le_bytes());
    let backend = [("WGPU_BACKEND", backend)];
    let mut render = folder.command(&["render", "scene.ron", "-o", "out.png", "--size", "413x251"]);
    assert!(render.envs(PLAIN_MACHINE).envs(backend).status().unwrap().success());
    let expected = image::open(folder.path("out.png")).unwrap().into_rgba8();

    let viewer = Viewer::start(&folder, &["scene.ron", "--bare", "--size", "413x251"], &backend);
    // The very first frame, since a greeting would be gone from a later one.
    let first = viewer.until("a frame", |picture| picture[(412, 250)].0 != [0, 0, 0, 255]);
    assert!(first == expected, "the window differs from `render`");
    assert_eq!(viewer.title(), "scene.ron - multiplane");

    viewer.act("key F1");
    viewer.until("the keys", |picture| *picture != expected);
    viewer.act("key F1");
    viewer.until_equal(&expected);
}

#[test]
fn the_window_equals_render_on_vulkan() {
    equals_render("vulkan");
}

#[test]
fn the_window_equals_render_on_gl() {
    equals_render("gl");
}

#[test]
fn the_greeting_goes_by_itself_and_then_the_window_rests() {
    let folder = Folder::with_scene(SCENE);
    let (viewer, scene) = (Viewer::start(&folder, &["scene.ron"], &[]), folder.render(&[]));
    let is_on_button = |x, y| x > 310 && y > 195;
    viewer.until("the scene with its button alone", |picture| {
        let changed: Vec<_> = picture.enumerate_pixels().filter(|&(x, y, pixel)| *pixel != scene[(x, y)]).collect();
        !changed.is_empty() && changed.iter().all(|&(x, y, _)| is_on_button(x, y))
    });
    viewer.until_idle();
    viewer.act("mousemove 380 224 click 1");
    viewer.until("the panels, with room for them", |picture| picture.width() > 900 && has_panels(picture));
}

#[test]
fn f1_lists_the_keys_until_escape() {
    let (folder, viewer) = open(SCENE);
    let lettering = |picture: &RgbaImage| {
        picture.pixels().filter(|pixel| matches!(pixel.0, [200..=255, 150..=255, ..130, _])).count()
    };
    viewer.act("key F1");
    viewer.until("the keys", |picture| lettering(picture) > 50 && find(picture, BLUE).is_none());
    viewer.until_idle();
    viewer.act("key Escape");
    viewer.until_equal(&folder.render(&[]));
}

#[test]
fn resizing_solves_the_layout_again() {
    let (folder, viewer) = open(SCENE);
    for (width, height) in [(640, 240), (1, 1), (500, 480), (200, 120)] {
        viewer.act(&format!("windowsize {} {width} {height}", viewer.window));
        viewer.until_equal(&folder.render(&["--size", &format!("{width}x{height}")]));
    }
}

#[test]
fn display_scaling_gives_the_scene_more_pixels() {
    let folder = Folder::with_scene(SCENE);
    let viewer = Viewer::start(&folder, &["scene.ron", "--bare"], &[("WINIT_X11_SCALE_FACTOR", "2")]);
    viewer.until_equal(&folder.render(&["--size", "800x480"]));
    viewer.act("mousemove 400 200 mousedown 1 mousemove 320 200");
    viewer.until_equal(&folder.render(&["--size", "800x480", "--camera", "40,0"]));
}
