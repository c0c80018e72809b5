//! Tuning a scene with the mouse and the keys.

use std::fs;

use super::{
    desktop::poll,
    driver::Viewer,
    markers::{BLUE, GREEN, HUD, SCENE, WHITE, find, open},
};
use crate::support::Folder;

pub const CLICK_GREEN: &str = "mousemove 208 102 click 1";

pub fn with_ratio(ratio: &str) -> String {
    SCENE.replace("ratio: 0.5)", &format!("ratio: {ratio})"))
}

pub fn text(folder: &Folder) -> String {
    fs::read_to_string(folder.path("scene.ron")).unwrap()
}

#[track_caller]
pub fn until_text(folder: &Folder, wanted: &str) {
    poll(|| (text(folder) == wanted).then_some(()));
    assert_eq!(text(folder), wanted);
}

#[track_caller]
pub fn until_unsaved(viewer: &Viewer, is_unsaved: bool) {
    poll(|| (viewer.title().contains('*') == is_unsaved).then_some(())).unwrap_or_else(|| panic!("{}", viewer.title()));
}

pub fn close(viewer: &Viewer) {
    viewer.desktop.send(viewer.window, "WM_PROTOCOLS", [viewer.desktop.atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
}

#[test]
fn a_layer_is_selected_nudged_undone_and_saved() {
    let (folder, viewer) = open(SCENE);
    viewer.act(&format!("{CLICK_GREEN} key bracketright bracketright bracketright ctrl+z ctrl+z ctrl+shift+z"));
    until_unsaved(&viewer, true);
    assert_eq!(text(&folder), SCENE);
    viewer.act("key ctrl+s");
    until_text(&folder, &with_ratio("0.52"));
    until_unsaved(&viewer, false);
    viewer.act("key ctrl+z ctrl+z ctrl+s");
    until_text(&folder, SCENE);
}

#[test]
fn dragging_with_ctrl_moves_the_selection() {
    let (folder, viewer) = open(SCENE);
    viewer.act(&format!("{CLICK_GREEN} keydown ctrl mousedown 1 mousemove 198 102 mousemove 178 112 mouseup 1 key s"));
    viewer.act("keyup ctrl");
    until_text(&folder, &SCENE.replace("(200, 130)", "(170, 120)"));
}

#[test]
fn the_user_settles_a_clash_with_an_outside_change() {
    for (answer, ratio) in [("m", "0.51"), ("f", "0.75")] {
        let (folder, viewer) = open(SCENE);
        viewer.act(&format!("{CLICK_GREEN} key bracketright"));
        until_unsaved(&viewer, true);
        let outside = |ratio: &str| with_ratio(ratio).replace("#ffffff", "#0000ff");
        folder.write("scene.ron", outside("0.75"));
        viewer.until("the outside change", |picture| find(picture, BLUE).is_some_and(|blue| blue.max.x == HUD.max.x));
        viewer.act("key ctrl+s");
        viewer.until_idle();
        assert_eq!(text(&folder), outside("0.75"));
        viewer.act(&format!("key {answer}"));
        viewer.until_idle();
        viewer.act("key ctrl+s");
        until_unsaved(&viewer, false);
        until_text(&folder, &outside(ratio));
    }
}

#[test]
fn closing_asks_about_unsaved_edits() {
    for (answer, saved) in [("Return", with_ratio("0.49")), ("Delete", SCENE.to_owned())] {
        let (folder, mut viewer) = open(SCENE);
        viewer.act(&format!("{CLICK_GREEN} key bracketleft"));
        until_unsaved(&viewer, true);
        close(&viewer);
        viewer.until("the question", |picture| find(picture, GREEN).is_none());
        viewer.act("key Escape");
        viewer.until("the scene again", |picture| find(picture, GREEN).is_some());
        close(&viewer);
        viewer.until("the question", |picture| find(picture, GREEN).is_none());
        viewer.act(&format!("key {answer}"));
        assert_eq!(viewer.until_exit().code(), Some(0));
        assert_eq!(text(&folder), saved);
    }
}

#[test]
fn an_edit_without_a_node_is_not_called_saved_and_keeps_the_window_open() {
    let named = SCENE.replace("(fill: \"#00ff00\"", "(name: \"green\", fill: \"#00ff00\"");
    let (folder, mut viewer) = open(&named);
    viewer.act(&format!("{CLICK_GREEN} key bracketright"));
    until_unsaved(&viewer, true);
    let without_green: String = named.split_inclusive('\n').filter(|line| !line.contains("green")).collect();
    folder.write("scene.ron", &without_green);
    viewer.until("the layer to go", |picture| find(picture, GREEN).is_none());

    let until_refusals = |count: usize| {
        let refusals = || viewer.told().matches("not saved: the edits that no longer have a node").count();
        poll(|| (refusals() == count).then_some(())).unwrap_or_else(|| panic!("{}", viewer.told()));
    };
    viewer.act("key ctrl+s");
    until_refusals(1);
    close(&viewer);
    viewer.until_idle();
    viewer.act("key Return");
    until_refusals(2);
    viewer.until_idle();
    assert!(viewer.title().contains('*'));
    assert_eq!(text(&folder), without_green);

    folder.write("scene.ron", &named);
    viewer.until("the layer to come back", |picture| find(picture, GREEN).is_some());
    close(&viewer);
    viewer.until_idle();
    viewer.act("key Return");
    assert_eq!(viewer.until_exit().code(), Some(0));
    assert_eq!(text(&folder), named.replace("ratio: 0.5)", "ratio: 0.51)"));
}

#[test]
fn the_panels_make_room_for_themselves_and_rest_over_a_still_scene() {
    let (_folder, viewer) = open(SCENE);
    viewer.act(&format!("windowsize {} 1000 700 key Tab", viewer.window));
    viewer.until("the scene beside the panels", |picture| {
        let is_clear = |hud: multiplane::Rect| hud.min.y > 0.0 && find(picture, BLUE).is_some();
        picture.width() == 1000 && find(picture, WHITE).is_some_and(is_clear)
    });
    viewer.until_idle();
}

#[test]
fn f12_saves_the_scene_alone_and_overwrites_nothing() {
    let (folder, viewer) = open(SCENE);
    folder.write("scene.screenshot.png", "taken");
    viewer.act("key F1 F12");
    let saved = poll(|| image::open(folder.path("scene.screenshot-2.png")).ok()).expect("no screenshot");
    assert!(saved.into_rgba8() == folder.render(&[]));
    assert_eq!(fs::read(folder.path("scene.screenshot.png")).unwrap(), b"taken");
}

#[test]
fn a_key_records_the_loop_of_the_command_and_the_window_tells_of_it() {
    let folder = Folder::with_scene(SCENE);
    let notes = String::from_utf8(folder.run(&["record", "scene.ron", "-o", "same.gif"]).stderr).unwrap();
    assert!(notes.contains("sweeps"), "{notes}");
    let viewer = Viewer::start(&folder, &["scene.ron", "--size", "1024x480"], &[]);
    let has_notice_at =
        |picture: &image::RgbaImage, y: u32| picture[(510, y)].0[..3].iter().all(|&channel| channel < 40);
    viewer.until("the greeting", |picture| (400..470).any(|y| has_notice_at(picture, y)));
    viewer.act("key r");
    assert!(poll(|| viewer.told().contains(&notes).then_some(())).is_some(), "{}", viewer.told());
    viewer.until("a notice of several lines", |picture| (380..470).filter(|&y| has_notice_at(picture, y)).count() > 36);
    assert!(fs::read(folder.path("scene.loop.gif")).unwrap() == fs::read(folder.path("same.gif")).unwrap());
}

#[test]
fn the_window_is_resized_while_it_records() {
    for backend in ["vulkan", "gl"] {
        let folder = Folder::with_scene(&SCENE.replace("(400, 240)", "(640, 640)"));
        let viewer = Viewer::start(&folder, &["scene.ron", "--bare"], &[("WGPU_BACKEND", backend)]);
        viewer.until("the scene", |picture| find(picture, GREEN).is_some());
        viewer.act("key r");
        let mut widths = (500..600).step_by(7).cycle();
        let resize = || {
            viewer.act(&format!("windowsize {} {} 400", viewer.window, widths.next().unwrap()));
            folder.path("scene.loop.gif").exists().then_some(())
        };
        poll(resize).unwrap_or_else(|| panic!("{backend}: {}", viewer.told()));
        viewer.act(&format!("windowsize {} 420 420", viewer.window));
        viewer.until_equal(&folder.render(&["--size", "420x420"]));
        assert!(!viewer.told().contains("error"), "{backend}: {}", viewer.told());
    }
}
