//! A file that cannot be used leaves the last good picture up, with the error in a bar.

use std::{fs, io::Write};

use image::{Rgb, RgbImage, RgbaImage};

use super::{
    driver::Viewer,
    markers::{GREEN, SCENE, open},
};
use crate::support::Folder;

const BAR: [u8; 4] = [46, 20, 24, 255];

/// Waits for the bar and for `cause` in the terminal. All the while, the rest must stay as in `good`.
#[track_caller]
fn until_error(viewer: &Viewer, good: &RgbaImage, cause: &str) {
    let (above_bar, bottom) = (good.len() * 6 / 10, good.height() - 1);
    viewer.until(cause, |picture| {
        assert!(picture.as_raw()[..above_bar] == good.as_raw()[..above_bar], "the last good picture is gone");
        let has_text =
            picture.pixels().skip(above_bar / 4).any(|pixel| matches!(pixel.0, [180..=255, 180..=255, 180..=255, _]));
        picture[(0, bottom)].0 == BAR && has_text && viewer.told().contains(cause)
    });
}

#[test]
fn a_broken_scene_shows_its_error_until_it_is_mended() {
    let (folder, viewer) = open(SCENE);
    let good = viewer.picture();
    let faults = [
        (SCENE.replace("ratio", "rato"), "did you mean `ratio`"),
        (SCENE.replace("offset", "position"), "`position`"),
        (SCENE[..SCENE.len() / 2].to_owned(), "scene.ron:7"),
        (String::new(), "scene.ron:1:1"),
    ];
    for (text, cause) in faults {
        folder.write("scene.ron", text.replace("#404040", "#804020"));
        until_error(&viewer, &good, cause);
        folder.write("scene.ron", SCENE);
        viewer.until_equal(&good);
    }
}

#[test]
fn the_last_good_scene_still_scrolls() {
    let (folder, viewer) = open(SCENE);
    let good = viewer.picture();
    fs::remove_file(folder.path("scene.ron")).unwrap();
    until_error(&viewer, &good, "cannot find the scene");
    viewer.until_idle();
    viewer.act("mousemove 200 100 mousedown 1 mousemove 140 60");
    viewer.until_camera_at(60.0, -40.0);
}

fn write_an_image_in_halves(name: &str) {
    let folder = Folder::with_scene(&format!("(design_size: (400, 240), children: [(image: {name:?})])"));
    let paint = |name: &str, blue| {
        RgbImage::from_fn(400, 240, |x, y| Rgb([(x / 4) as u8, y as u8, blue])).save(folder.path(name)).unwrap();
        fs::read(folder.path(name)).unwrap()
    };
    paint(name, 20);
    let next = paint(&format!("next-{name}"), 160);
    let (viewer, good) = (Viewer::open(&folder), folder.render(&[]));
    viewer.until_equal(&good);

    let mut file = fs::File::create(folder.path(name)).unwrap();
    file.write_all(&next[..next.len() / 2]).unwrap();
    until_error(&viewer, &good, "partly written");
    file.write_all(&next[next.len() / 2..]).unwrap();
    viewer.until_equal(&folder.render(&[]));
}

#[test]
fn a_half_written_png_waits_for_its_end() {
    write_an_image_in_halves("a.png");
}

#[test]
fn a_half_written_jpeg_waits_for_its_end() {
    write_an_image_in_halves("a.jpg");
}

#[test]
fn a_missing_image_shows_once_it_is_there() {
    let (folder, viewer) = open(SCENE);
    let good = viewer.picture();
    folder.write("scene.ron", r#"(design_size: (400, 240), children: [(image: "art/new/a.png")])"#);
    until_error(&viewer, &good, "cannot find the image");
    folder.paint("art/new/a.png", 400, 240, |_, _| GREEN);
    viewer.until_equal(&folder.render(&[]));
}

#[test]
fn a_scene_that_is_broken_from_the_start_opens_at_its_camera_once_mended() {
    let text = SCENE.replace("camera: (", "camera: (start: (40, 8), ");
    let folder = Folder::with_scene(&text.replace("fill", "fil"));
    let viewer = Viewer::start(&folder, &["scene.ron", "--size", "400x240", "--bare"], &[]);
    until_error(&viewer, &RgbaImage::from_pixel(400, 240, [0, 0, 0, 255].into()), "did you mean `fill`");
    folder.write("scene.ron", text);
    viewer.until_equal(&folder.render(&[]));
}
