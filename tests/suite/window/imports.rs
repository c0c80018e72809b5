//! Art without a scene file, live.

use std::fs;

use super::{
    driver::Viewer,
    markers::{BLUE, GREEN, RED, WHITE, find},
};
use crate::{
    imports::writers::{AseLayer, aseprite},
    support::Folder,
};

#[test]
fn every_save_of_a_paint_file_shows_in_a_magnified_window() {
    let folder = Folder::with_scene(r#"(design_size: (64, 36), children: [(image: "forest.aseprite#sky")])"#);
    let save = |color| {
        let sky = AseLayer { name: "sky", cels: vec![([0, 0, 64, 36], color)], ..AseLayer::default() };
        folder.write("forest.aseprite", aseprite([64, 36], &[100], &[sky]));
    };
    for (path, is_magnified) in [("forest.aseprite", true), ("scene.ron", false)] {
        save(WHITE);
        let viewer = Viewer::start(&folder, &[path, "--bare"], &[]);
        assert_eq!(viewer.until_color(WHITE).width() > 640, is_magnified);
        for color in [RED, GREEN] {
            save(color);
            viewer.until_color(color);
        }
    }
}

#[test]
fn a_folder_reloads_when_a_layer_comes_changes_or_goes() {
    let folder = Folder::new();
    folder.paint("pack/sky.png", 64, 36, |_, _| BLUE);
    let viewer = Viewer::start(&folder, &["pack/", "--bare", "--size", "64x36"], &[]);
    viewer.until_color(BLUE);
    assert!(viewer.title().starts_with("pack") && viewer.told().contains("back to the front: sky"));
    for color in [RED, GREEN] {
        folder.paint("pack/hills.png", 64, 36, |_, y| if y > 20 { color } else { [0; 4] });
        viewer.until("the hills show", |picture| find(picture, color).is_some() && find(picture, BLUE).is_some());
    }
    fs::remove_file(folder.path("pack/hills.png")).unwrap();
    viewer.until_color(BLUE);
}

#[test]
fn a_file_that_changes_with_no_event_in_its_folder_reloads() {
    let folder = Folder::with_scene(r##"(design_size: (64, 36), background: "#ff0000")"##);
    fs::create_dir(folder.path("elsewhere")).unwrap();
    fs::hard_link(folder.path("scene.ron"), folder.path("elsewhere/link.ron")).unwrap();
    let viewer = Viewer::open(&folder);
    viewer.until_color(RED);
    folder.write("elsewhere/link.ron", r##"(design_size: (64, 36), background: "#0000ffff")"##);
    viewer.until_color(BLUE);
}
