//! Unsaved edits outlive every end that the user has not confirmed.

use std::fs;

use super::{
    desktop::poll,
    driver::Viewer,
    inspector::{CLICK_GREEN, close, text, until_text, until_unsaved, with_ratio},
    markers::{BLUE, GREEN, SCENE, find, open},
    opening::drop_file,
};
use crate::support::Folder;

fn nudge(viewer: &Viewer) {
    viewer.act(&format!("{CLICK_GREEN} key bracketright"));
    until_unsaved(viewer, true);
}

/// Leaves a journal with one edit of the green layer's ratio.
fn crashed() -> Folder {
    let (folder, mut viewer) = open(SCENE);
    nudge(&viewer);
    viewer.end_by("KILL");
    folder
}

fn until_recovered(viewer: &Viewer) {
    until_unsaved(viewer, true);
    assert!(viewer.told().contains("Recovered 1 unsaved edit"), "{}", viewer.told());
}

fn journals(folder: &Folder) -> usize {
    fs::read_dir(folder.state().join("multiplane/journal")).map_or(0, Iterator::count)
}

#[test]
fn an_edit_comes_back_unsaved_after_any_signal_or_a_lost_display() {
    for end in ["KILL", "INT", "TERM", "HUP", "ABRT", "display"] {
        let (folder, mut viewer) = open(SCENE);
        nudge(&viewer);
        if end == "display" {
            viewer.desktop.end();
            viewer.until_exit();
        } else {
            viewer.end_by(end);
        }
        // By another name, too.
        let viewer = Viewer::start(&folder, &[folder.path("./scene.ron").to_str().unwrap(), "--bare"], &[]);
        until_recovered(&viewer);
        assert_eq!(text(&folder), SCENE, "{end}");
        viewer.act("key ctrl+s");
        until_text(&folder, &with_ratio("0.51"));
        until_unsaved(&viewer, false);
        assert_eq!(journals(&folder), 0, "{end}");
    }
}

#[test]
fn recovered_edits_outlive_a_second_crash_and_can_be_undone() {
    let folder = crashed();
    let mut viewer = Viewer::open(&folder);
    until_recovered(&viewer);
    viewer.end_by("KILL");
    let viewer = Viewer::open(&folder);
    until_recovered(&viewer);
    viewer.act("key ctrl+z");
    until_unsaved(&viewer, false);
    assert_eq!(journals(&folder), 0);
}

#[test]
fn edits_that_were_discarded_stay_gone() {
    for quit in [close as fn(&Viewer), |viewer| viewer.act("key ctrl+q")] {
        let (folder, mut viewer) = open(SCENE);
        nudge(&viewer);
        quit(&viewer);
        viewer.until("the question", |picture| find(picture, GREEN).is_none());
        viewer.act("key Delete");
        assert_eq!(viewer.until_exit().code(), Some(0));
        assert_eq!((journals(&folder), text(&folder)), (0, SCENE.to_owned()));
    }
}

#[test]
fn a_recovered_edit_finds_its_node_in_a_changed_file_and_no_other() {
    let folder = crashed();
    let with_sibling =
        |text: &str| text.replace("(layers: [", r##"(layers: [(fill: "#808000", size: (2, 2), ratio: 0.5),"##);
    let replaced = SCENE.replace("#00ff00", "#00ffff");
    folder.write("scene.ron", &replaced);
    let mut viewer = Viewer::open(&folder);
    until_recovered(&viewer);
    viewer.act("key ctrl+s");
    viewer.until_idle();
    assert_eq!(text(&folder), replaced);
    viewer.end_by("KILL");

    folder.write("scene.ron", with_sibling(SCENE));
    let viewer = Viewer::open(&folder);
    until_recovered(&viewer);
    viewer.act("key ctrl+s");
    until_text(&folder, &with_sibling(&with_ratio("0.51")));
}

#[test]
fn edits_wait_for_a_broken_file_to_be_mended() {
    let folder = crashed();
    folder.write("scene.ron", "Scene(");
    let viewer = Viewer::open(&folder);
    viewer.until_idle();
    folder.write("scene.ron", SCENE);
    until_recovered(&viewer);
}

#[test]
fn a_second_window_leaves_the_edits_of_a_running_one_alone() {
    let (folder, mut first) = open(SCENE);
    nudge(&first);
    let mut second = Viewer::open(&folder);
    second.until_camera_at(0.0, 0.0);
    assert!(!second.title().contains('*'));
    close(&second);
    second.until_exit();
    first.end_by("KILL");
    until_recovered(&Viewer::open(&folder));
}

#[test]
fn edits_of_a_folder_of_layers_come_back() {
    let folder = Folder::new();
    folder.paint("pack/sky.png", 400, 240, |_, _| BLUE);
    folder.paint("pack/hills.png", 400, 240, |_, y| if y > 60 { GREEN } else { [0; 4] });
    let start = || Viewer::start(&folder, &["pack", "--bare", "--size", "400x240"], &[]);
    let mut viewer = start();
    viewer.until_color(GREEN);
    nudge(&viewer);
    viewer.end_by("KILL");
    let viewer = start();
    until_recovered(&viewer);
    viewer.act("key ctrl+s");
    until_unsaved(&viewer, false);
    assert!(fs::read_to_string(folder.path("pack.ron")).unwrap().contains("ratio: 1.01"));
    assert_eq!(journals(&folder), 0);
}

#[test]
fn a_journal_that_cannot_be_written_is_told() {
    let folder = Folder::with_scene(SCENE);
    let not_a_folder = folder.path("scene.ron");
    let viewer =
        Viewer::start(&folder, &["scene.ron", "--bare"], &[("XDG_STATE_HOME", not_a_folder.to_str().unwrap())]);
    viewer.until_camera_at(0.0, 0.0);
    nudge(&viewer);
    assert!(viewer.told().contains("would not outlive a crash"), "{}", viewer.told());
}

#[test]
fn mending_another_scene_asks_before_it_takes_the_place_of_an_edited_one() {
    let (folder, viewer) = open(SCENE);
    folder.write("other.ron", "Scene(");
    drop_file(&viewer, &folder.path("other.ron"));
    poll(|| viewer.told().contains("error").then_some(())).unwrap();
    nudge(&viewer);
    folder.write("other.ron", r##"Scene(background: "#804020")"##);
    viewer.until("the question", |picture| find(picture, GREEN).is_none());
    assert!(viewer.title().starts_with('*'));
    viewer.act("key Return");
    until_text(&folder, &with_ratio("0.51"));
    viewer.until_color([128, 64, 32, 255]);
}
