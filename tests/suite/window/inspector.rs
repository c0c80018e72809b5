//! Tuning a scene with the mouse and the keys.

use std::fs;

use super::{
    desktop::poll,
    driver::Viewer,
    markers::{BLUE, GREEN, HUD, SCENE, WHITE, find, open},
};
use crate::support::Folder;

const CLICK_GREEN: &str = "mousemove 208 102 click 1";

fn with_ratio(ratio: &str) -> String {
    SCENE.replace("ratio: 0.5)", &format!("ratio: {ratio})"))
}

fn text(folder: &Folder) -> String {
    fs::read_to_string(folder.path("scene.ron")).unwrap()
}

#[track_caller]
fn until_text(folder: &Folder, wanted: &str) {
    poll(|| (text(folder) == wanted).then_some(()));
    assert_eq!(text(folder), wanted);
}

#[track_caller]
fn until_unsaved(viewer: &Viewer, is_unsaved: bool) {
    poll(|| (viewer.title().contains('*') == is_unsaved).then_some(())).unwrap_or_else(|| panic!("{}", viewer.title()));
}

fn close(viewer: &Viewer) {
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
fn a_key_records_the_loop() {
    let (folder, viewer) = open(SCENE);
    viewer.act("key r");
    poll(|| folder.path("scene.loop.gif").exists().then_some(())).unwrap();
    folder.stdout(&["record", "scene.ron", "-o", "same.gif"]);
    assert!(fs::read(folder.path("scene.loop.gif")).unwrap() == fs::read(folder.path("same.gif")).unwrap());
}
