//! Scenes that were saved for a released format must open unchanged, and look as they did.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, repository};

#[test]
fn a_scene_with_every_field_of_format_1_opens_as_it_did() {
    assert_opens_as_it_did("format-1", &["--time", "1.25"]);
}

#[test]
fn a_scene_with_few_copies_limits_and_shapes_opens_as_it_did() {
    assert_opens_as_it_did("format-1-layers", &["--time", "1.25"]);
}

#[test]
fn a_scene_with_haze_a_grade_and_a_shot_opens_as_it_did() {
    assert_opens_as_it_did("format-1-depth", &["--shot", "--time", "1.25"]);
}

#[test]
fn a_scene_with_line_scroll_opens_as_it_did() {
    assert_opens_as_it_did("format-1-lines", &[]);
}

fn assert_opens_as_it_did(scene: &str, view: &[&str]) {
    let (folder, stored) = (Folder::new(), |name: &str| repository(&format!("tests/stored/{scene}/{name}")));
    fs::read_dir(stored("")).unwrap().map(Result::unwrap).for_each(|file| {
        fs::copy(file.path(), folder.path(file.file_name().to_str().unwrap())).unwrap();
    });
    assert_eq!(folder.stdout(&["check", "scene.ron", "--strict"]), "scene.ron: no faults found\n");
    assert_eq!(folder.dump(view), serde_json::from_slice::<Value>(&fs::read(stored("dump.json")).unwrap()).unwrap());
    let (then, now) = (image::open(stored("picture.png")).unwrap().into_rgba8(), folder.render(view));
    let outliers =
        then.pixels().zip(now.pixels()).filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 4)).count();
    // Drivers differ on the pixels along a turned edge.
    assert!(then.dimensions() == now.dimensions() && outliers <= 20, "{outliers}");
}
