//! Hot reload, for each way of saving and each kind of file.

use std::{fs, io::Cursor, os::unix::fs::symlink, path::Path};

use image::{ImageFormat, Rgba, RgbaImage};

use super::{
    desktop::poll,
    driver::Viewer,
    inspector::{CLICK_GREEN, until_text, until_unsaved, with_ratio},
    markers::{BLUE, GREEN, RED, SCENE, WHITE, find, open},
};
use crate::support::Folder;

type Save = fn(&Path, &[u8]);

const SAVES: [(&str, Save); 4] = [
    ("write in place", |path, content| fs::write(path, content).unwrap()),
    ("rename over", |path, content| {
        fs::write(path.with_extension("new"), content).unwrap();
        fs::rename(path.with_extension("new"), path).unwrap();
    }),
    ("remove, then create", |path, content| {
        fs::remove_file(path).unwrap();
        fs::write(path, content).unwrap();
    }),
    ("rename to a backup, then create", |path, content| {
        fs::rename(path, path.with_extension("bak")).unwrap();
        fs::write(path, content).unwrap();
    }),
];

fn scene_of(fields: &str) -> String {
    format!("(design_size: (64, 64), children: [(size: (64, 64), {fields})])")
}

fn filled_scene([red, green, blue, _]: [u8; 4]) -> Vec<u8> {
    scene_of(&format!("fill: \"#{red:02x}{green:02x}{blue:02x}\"")).into()
}

fn filled_image(color: [u8; 4]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_pixel(8, 8, Rgba(color)).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// Saves `name` twice running in each way. `content` makes the file that turns the window a colour.
fn save_in_every_way(folder: &Folder, name: &str, content: fn([u8; 4]) -> Vec<u8>) {
    folder.write(name, content(WHITE));
    let viewer = Viewer::open(folder);
    viewer.until_color(WHITE);
    for (way, save) in SAVES {
        for color in [RED, GREEN] {
            save(&folder.path(name), &content(color));
            viewer.until(way, |picture| picture.pixels().all(|pixel| pixel.0 == color));
        }
    }
}

#[test]
fn every_save_of_the_scene_shows() {
    save_in_every_way(&Folder::new(), "scene.ron", filled_scene);
}

#[test]
fn every_save_of_an_image_shows() {
    save_in_every_way(&Folder::with_scene(&scene_of(r#"image: "art/a.png""#)), "art/a.png", filled_image);
}

#[test]
fn every_save_of_an_included_scene_shows() {
    save_in_every_way(&Folder::with_scene(&scene_of(r#"include: "parts/a.ron""#)), "parts/a.ron", filled_scene);
}

#[test]
fn every_save_of_a_shader_shows() {
    let shader = |[r, g, b, _]: [u8; 4]| {
        format!("fn shade(uv: vec2f) -> vec4f {{ return vec4f({r}, {g}, {b}, 255) / 255; }}").into()
    };
    save_in_every_way(&Folder::with_scene(&scene_of(r#"shader: "a.wgsl""#)), "a.wgsl", shader);
}

#[test]
fn every_save_of_a_scene_behind_a_link_shows() {
    let folder = Folder::new();
    symlink("elsewhere/real.ron", folder.path("scene.ron")).unwrap();
    save_in_every_way(&folder, "elsewhere/real.ron", filled_scene);
}

#[test]
fn every_save_of_an_image_behind_a_link_shows() {
    let folder = Folder::with_scene(&scene_of(r#"image: "a.png""#));
    symlink("elsewhere/real.png", folder.path("a.png")).unwrap();
    save_in_every_way(&folder, "elsewhere/real.png", filled_image);
}

#[test]
fn a_link_to_a_folder_may_be_pointed_elsewhere() {
    let folder = Folder::with_scene(&scene_of(r#"image: "art/a.png""#));
    folder.write("day/a.png", filled_image(RED));
    folder.write("night/a.png", filled_image(BLUE));
    symlink("day", folder.path("art")).unwrap();
    let viewer = Viewer::open(&folder);
    viewer.until_color(RED);
    symlink("night", folder.path("next")).unwrap();
    fs::rename(folder.path("next"), folder.path("art")).unwrap();
    viewer.until_color(BLUE);
    folder.write("night/a.png", filled_image(GREEN));
    viewer.until_color(GREEN);
}

#[test]
fn the_folder_of_a_scene_may_be_deleted_and_made_again() {
    let (folder, name) = (Folder::new(), "levels/one/scene.ron");
    folder.write(name, filled_scene(WHITE));
    let viewer = Viewer::start(&folder, &[name, "--bare"], &[]);
    viewer.until_color(WHITE);
    for is_slow in [true, false] {
        fs::remove_dir_all(folder.path("levels")).unwrap();
        if is_slow {
            viewer.until_idle();
        }
        for color in [RED, GREEN] {
            folder.write(name, filled_scene(color));
            viewer.until_color(color);
        }
    }
}

#[test]
fn the_camera_and_the_clock_stay_across_a_reload() {
    let text = SCENE.replace("ratio: 0.25", "ratio: 0, autoscroll: (-5, 0)");
    let (folder, viewer) = open(&text);
    let place = |picture: &RgbaImage, color| find(picture, color).unwrap().min;
    viewer.act("mousemove 200 100 mousedown 1 mousemove 140 120");
    let before = viewer.until("the drag, and two seconds on the clock", |picture| {
        place(picture, BLUE).to_array() == [160.0, 164.0] && place(picture, RED).x <= 170.0
    });
    folder.write("scene.ron", text.replace("#404040", "#804020"));
    let after = viewer.until_color([128, 64, 32, 255]);
    assert_eq!(place(&after, BLUE), place(&before, BLUE));
    assert!(place(&after, RED).x <= place(&before, RED).x, "the clock went back");
}

#[test]
fn memory_stays_level_over_many_reloads_of_which_some_are_broken() {
    let reloads = std::env::var("RELOADS").map_or(60, |count| count.parse().unwrap());
    let folder = Folder::with_scene(&scene_of(r#"image: "a.png""#));
    let paint = |number: u32| {
        let color = [number as u8, (number >> 8) as u8, 200, 255];
        folder.paint("a.png", 600, 600, |_, _| color);
        color
    };
    paint(0);
    let (viewer, mut peaks) = (Viewer::open(&folder), [0; 3]);
    for number in 1..reloads {
        if number % 5 == 0 {
            let before = viewer.told().len();
            folder.write("scene.ron", format!("(oops{number}"));
            poll(|| (viewer.told().len() > before).then_some(())).unwrap();
            folder.write("scene.ron", scene_of(r#"image: "a.png""#));
        }
        viewer.until_color(paint(number));
        let peak = &mut peaks[(number * 3 / reloads) as usize];
        *peak = viewer.resident_kilobytes().max(*peak);
    }
    // Keeping each image would take 1,400 kB a reload, and as much again for its texture.
    assert!(peaks[2] < peaks[1] + 20_000, "{peaks:?}");
    println!("{peaks:?} kB");
}

#[test]
fn the_working_directory_may_be_deleted_and_made_again() {
    let folder = Folder::with_scene(&scene_of(r##"fill: "#ff0000""##));
    let viewer = Viewer::open(&folder);
    viewer.until_color(RED);
    for (fill, color) in [("#00ff00", GREEN), ("#0000ff", BLUE)] {
        let before = viewer.told().len();
        fs::remove_dir_all(folder.path("")).unwrap();
        poll(|| (color == BLUE || viewer.told().len() > before).then_some(())).unwrap();
        folder.write("scene.ron", scene_of(&format!("fill: {fill:?}")));
        viewer.until_color(color);
    }
}

#[test]
fn the_window_writes_into_a_working_directory_that_was_made_again_without_entering_it() {
    let (folder, viewer) = open(SCENE);
    viewer.act(&format!("{CLICK_GREEN} key bracketright"));
    until_unsaved(&viewer, true);
    let recolored = |text: &str| text.replace("#404040", "#804020");
    fs::remove_dir_all(folder.path("")).unwrap();
    folder.write("scene.ron", recolored(SCENE));
    viewer.until_color([128, 64, 32, 255]);

    viewer.act("key ctrl+s F12");
    until_text(&folder, &recolored(&with_ratio("0.51")));
    poll(|| image::open(folder.path("scene.screenshot.png")).ok()).expect("no screenshot");
    let directory = viewer.working_directory();
    assert!(directory.to_string_lossy().ends_with(" (deleted)"), "{}", directory.display());
}
