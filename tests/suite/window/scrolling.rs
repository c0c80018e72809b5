//! Moving the camera. Each wait for it also checks that every layer has moved by its ratio.

use std::time::Instant;

use multiplane::glam::DVec2;

use super::{
    desktop::poll,
    driver::Viewer,
    markers::{RED, SCENE, camera, find, open},
};
use crate::support::Folder;

fn scroll_to_each_bound([right, up, left, down]: [&str; 4]) {
    let (_folder, viewer) = open(SCENE);
    for (key, x, y) in [(right, 120.0, 0.0), (up, 120.0, 40.0), (left, -120.0, 40.0), (down, -120.0, -40.0)] {
        viewer.act(&format!("keydown {key}"));
        viewer.until_camera_at(x, y);
        viewer.act(&format!("keyup {key}"));
    }
    viewer.until_idle();
    viewer.until_camera_at(-120.0, -40.0);
}

#[test]
fn arrows_scroll_as_far_as_the_bounds() {
    scroll_to_each_bound(["Right", "Up", "Left", "Down"]);
}

#[test]
fn wasd_scrolls_as_far_as_the_bounds() {
    scroll_to_each_bound(["d", "w", "a", "s"]);
}

/// A slow machine can only fall behind, so it cannot pass the plain speed by accident.
#[test]
fn shift_scrolls_faster() {
    const PLAIN_SPEED: f64 = 0.8 * 240.0;
    let (_folder, viewer) = open(&SCENE.replace("min: (-120, -40), max: (120, 40)", "").replace("0.25", "0.01"));
    let distance = |picture: &_| (180.0 - find(picture, RED).unwrap().min.x) * 100.0;
    let started = Instant::now();
    let at_plain_speed = || PLAIN_SPEED * started.elapsed().as_secs_f64() + 100.0;
    viewer.act("keydown Right");
    assert!(distance(&viewer.until("a move", |picture| distance(picture) >= 200.0)) <= at_plain_speed());
    viewer.act("keydown shift");
    viewer.until("a greater speed", |picture| distance(picture) > 1.2 * at_plain_speed());
}

#[test]
fn a_held_key_stops_counting_when_the_focus_leaves() {
    let (_folder, viewer) = open(&SCENE.replace("min: (-120, -40), max: (120, 40)", ""));
    let start = viewer.picture();
    viewer.act("keydown Right");
    viewer.until("a move", |picture| *picture != start);
    viewer.focus(x11rb::NONE);
    viewer.until_idle();
}

#[test]
fn a_drag_keeps_the_layer_of_ratio_1_under_the_pointer() {
    let (folder, viewer) = open(SCENE);
    viewer.act("mousemove 228 152 mousedown 1 mousemove 148 172");
    viewer.until_camera_at(80.0, 20.0);
    // Out of the window, and past the bounds.
    viewer.act("mousemove 600 400");
    viewer.until_camera_at(-120.0, 40.0);
    viewer.act("mousemove 268 128");
    viewer.until_camera_at(-40.0, -24.0);
    viewer.until_idle();
    viewer.act("mouseup 1 mousemove 10 10");
    viewer.until_idle();
    viewer.until_equal(&folder.render(&["--camera", "-40,-24"]));
}

#[test]
fn a_flick_coasts() {
    let (_folder, viewer) = open(SCENE);
    // A program that is kept waiting between the last move and the release sees a drag that rested.
    let coasted = poll(|| {
        viewer.act("key Home mousemove 200 100");
        viewer.until_camera_at(0.0, 0.0);
        viewer.act("mousedown 1 mousemove 190 100 mousemove 180 100 mousemove 170 100 mouseup 1");
        viewer.until_camera("the drag", |camera| camera.x >= 29.0);
        viewer.until_idle();
        camera(&viewer.picture()).filter(|camera| camera.x > 50.0)
    });
    assert_eq!(coasted.expect("it never coasted").y, 0.0);
}

#[test]
fn the_wheel_scrolls_along_the_main_axis_and_with_shift_across() {
    let (_folder, viewer) = open(SCENE);
    viewer.act("mousemove 50 50 click 5");
    viewer.until_camera("a step right", |camera| camera.x > 30.0 && camera.y == 0.0);
    viewer.act("click 4");
    viewer.until_camera_at(0.0, 0.0);
    viewer.act("keydown shift click 4 keyup shift");
    viewer.until_camera("a step up", |camera| camera.x == 0.0 && camera.y > 30.0);
    viewer.act("click --repeat 8 --delay 1 6");
    viewer.until_camera("the left bound", |camera| camera.x == -120.0);
}

#[test]
fn the_wheel_scrolls_a_tall_scene_up_and_down() {
    let (_folder, viewer) = open(&SCENE.replace("120", "10"));
    viewer.act("mousemove 50 50 click --repeat 2 --delay 1 5");
    viewer.until_camera_at(0.0, -40.0);
}

#[test]
fn home_returns_to_the_start() {
    let (folder, viewer) = open(&SCENE.replace("camera: (", "camera: (start: (40, -8), "));
    viewer.until_camera_at(40.0, -8.0);
    viewer.act("keydown Left keydown Up");
    viewer.until_camera_at(-120.0, 40.0);
    viewer.act("keyup Left keyup Up key Home");
    viewer.until_equal(&folder.render(&[]));
}

#[test]
fn space_starts_and_stops_the_drift() {
    let (_folder, viewer) = open(SCENE);
    viewer.act("key space");
    viewer.until_camera("a drift", |camera| camera.x > 8.0 && camera.y == 0.0);
    viewer.act("key space");
    viewer.until_idle();
    assert_ne!(camera(&viewer.picture()).unwrap(), DVec2::ZERO);
}

#[test]
fn the_demo_opens_drifting() {
    let viewer = Viewer::start(&Folder::new(), &["--bare", "--size", "320x180"], &[]);
    assert_eq!(viewer.title(), "demo.ron - multiplane");
    // Clouds and mist move by themselves. The bottom rows move only with the camera.
    let ground = |picture: &image::RgbaImage| picture.as_raw()[320 * 160 * 4..].to_vec();
    let first = ground(&viewer.until("the demo", |picture| picture[(160, 179)].0 != [0, 0, 0, 255]));
    viewer.until("the ground to move", |picture| ground(picture) != first);
}
