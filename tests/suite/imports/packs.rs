//! Folders of layers.

use std::fs;

use image::{RgbaImage, imageops};

use super::{converted, difference, layers, order, picture, told};
use crate::support::Folder;

/// Depth 0 is the sky. Each further one is a lower, darker ridge.
pub fn layer(depth: u32, x: u32, y: u32) -> [u8; 4] {
    let crest = 16 + depth * 5 + (x + depth * 13) / 4 % 6;
    let [r, g, b] = [190, 210, 240].map(|channel| (channel - depth * 16 - y / 8) as u8);
    [r, g, b, if depth == 0 || y > crest { 255 } else { 0 }]
}

/// Writes layers of these names, from the back to the front.
pub fn pack(folder: &Folder, place: &str, names: &[&str]) {
    for (name, depth) in names.iter().zip(0..) {
        folder.paint(&format!("{place}/{name}.png"), 160, 90, |x, y| layer(depth, x, y));
    }
}

pub fn composite(count: u32) -> RgbaImage {
    RgbaImage::from_fn(160, 90, |x, y| {
        (0..count).map(|depth| layer(depth, x, y)).rfind(|pixel| pixel[3] > 0).unwrap().into()
    })
}

#[test]
fn the_order_comes_from_numbers_words_or_pixels() {
    for names in [
        &["layer1", "layer2", "layer9", "layer10", "layer11"][..],
        &["_11_x", "_10_y", "_2_z", "_1_w"],
        &["bg 1920x1080 (3)", "bg 1920x1080 (2)", "bg 1920x1080 (1)"],
        &["first", "second", "third", "fourth"],
        &["Forest-Back", "Forest-Far", "Forest-Middle", "Forest-Near", "Forest-Front"],
        &["sky", "farMountains", "hills", "trees", "grass"],
        &["sky", "hills_2", "hills_1", "rocks_1", "rocks_2", "ground"],
        &["night", "5", "4", "3"],
        &["zebra", "kiwi", "apple", "mango"],
    ] {
        let folder = Folder::new();
        pack(&folder, "pack", names);
        assert_eq!(order(&folder, &["pack"]), names);
        assert!(order(&folder, &["pack/", "--reverse"]).iter().rev().eq(names));
    }
}

#[test]
fn numbers_run_the_right_way_without_a_sky() {
    for names in [["sky", "1", "2", "3"], ["sky", "3", "2", "1"]] {
        let folder = Folder::new();
        pack(&folder, ".", &names);
        fs::remove_file(folder.path("sky.png")).unwrap();
        assert_eq!(order(&folder, &["."]), names[1..]);
    }
}

#[test]
fn a_pack_starts_as_its_flat_composite_and_nearer_layers_move_faster() {
    let folder = Folder::new();
    pack(&folder, "pack", &["a", "b", "c", "d"]);
    assert_eq!(difference(&picture(&folder, &["pack"]), &composite(4)), 0);
    let moved: Vec<_> = layers(&folder, &["pack", "--camera", "-100,0"])
        .iter()
        .map(|layer| layer["corners"][0][0].as_f64().unwrap())
        .collect();
    assert!(moved.is_sorted_by(|a, b| a < b) && moved[3] == 100.0, "{moved:?}");
    // Pixel art is magnified without new colours, and repeats.
    let large = picture(&folder, &["pack", "--size", "960x270"]);
    assert!(
        large
            .enumerate_pixels()
            .all(|(x, y, pixel)| y % 30 > 0 || x % 7 > 0 || pixel[2] == large[(x % 480 / 3 * 3, y)][2])
    );
}

#[test]
fn smooth_art_is_filtered() {
    let folder = Folder::new();
    folder.paint("pack/1.png", 160, 90, |x, y| [x as u8, y as u8, 0, 255]);
    folder.paint("pack/2.png", 160, 90, |x, y| [9, 9, 9, (x + y) as u8]);
    folder.stdout(&["convert", "pack", "-o", "scene.ron"]);
    assert!(!fs::read_to_string(folder.path("scene.ron")).unwrap().contains("Nearest"));
}

#[test]
fn what_is_no_layer_is_left_out_and_named() {
    let folder = Folder::new();
    pack(&folder, "pack/PNG", &["03", "02", "01"]);
    composite(3).save(folder.path("pack/PNG/00.png")).unwrap();
    imageops::resize(&composite(3), 320, 180, imageops::Nearest).save(folder.path("pack/preview.png")).unwrap();
    folder.write("pack/license.txt", "CC0");
    folder.write("pack/PNG/._01.png", "resource fork");
    for frame in 0..4 {
        let hero = |x: u32, y: u32| [200, 0, 0, u8::from(x.abs_diff(8) + y.abs_diff(8) < 5 + frame) * 255];
        folder.paint(&format!("pack/PNG/run{frame}.png"), 16, 16, hero);
        folder.paint(&format!("pack/hero/{frame}.png"), 16, 16, hero);
    }
    assert_eq!(order(&folder, &["pack"]), ["03", "02", "01"]);
    let told = told(&folder, "pack");
    let parts = ["those in PNG/", "00.png (a preview)", "run0.png (a sprite)", "license.txt", "preview.png", "hero/"];
    assert!(parts.iter().all(|part| told.contains(part)) && told.lines().count() <= 6, "{told}");
}

#[test]
fn cropped_layers_stand_hang_or_float() {
    let folder = Folder::new();
    folder.paint("sky.png", 160, 90, |x, y| layer(0, x, y));
    folder.paint("ground.png", 160, 12, |x, _| [x as u8, 80, 0, 255]);
    folder.paint("vines.png", 160, 20, |x, y| [0, 60, 0, u8::from(y < 5 + x % 9) * 255]);
    folder.paint("moon.png", 10, 10, |x, y| [255, 255, 200, u8::from(x.abs_diff(5) + y.abs_diff(5) < 5) * 255]);
    let layers = layers(&folder, &["."]);
    let height =
        |name: &str| layers.iter().find(|layer| layer["name"] == name).unwrap()["corners"][0][1].as_f64().unwrap();
    assert_eq!(["sky", "ground", "vines", "moon"].map(height), [0.0, 0.0, 70.0, 60.0]);
}

#[test]
fn several_images_are_a_pack_and_one_is_a_layer() {
    let folder = Folder::new();
    pack(&folder, ".", &["a", "b", "c"]);
    assert_eq!(order(&folder, &["c.png", "a.png"]), ["a", "c"]);
    assert_eq!(order(&folder, &["b.png"]), ["b"]);
    assert_eq!(folder.run(&["dump", "a.png", "gone.png"]).status.code(), Some(1));
}

#[test]
fn a_folder_without_layers_says_what_it_has() {
    let folder = Folder::with_scene("()");
    assert!(told(&folder, ".").contains("did you mean to open `./scene.ron`?"));
}

#[test]
fn convert_writes_a_short_scene_and_overwrites_nothing() {
    let folder = Folder::new();
    pack(&folder, "my art", &["sky", "hills"]);
    folder.write("levels/one.ron", "mine");
    let args = ["convert", "my art", "-o", "levels/one.ron"];
    assert_eq!(folder.run(&args).status.code(), Some(1));
    assert_eq!(fs::read_to_string(folder.path("levels/one.ron")).unwrap(), "mine");

    folder.stdout(&[&args[..], &["--force"]].concat());
    let text = fs::read_to_string(folder.path("levels/one.ron")).unwrap();
    assert!(
        text.contains(r#"(name: "sky", image: "../my art/sky.png", ratio: 0.4, repeat: X),"#)
            && text.lines().count() < 18,
        "{text}"
    );
    let view = ["--camera", "37,0", "--size", "300x100"];
    assert_eq!(
        picture(&folder, &[&["levels/one.ron"], &view[..]].concat()),
        picture(&folder, &[&["my art"], &view[..]].concat())
    );
}

#[test]
fn no_layer_is_stretched_unevenly() {
    for names in [&["sky", "hills", "trees"][..], &["sky"]] {
        let folder = Folder::new();
        pack(&folder, "p", names);
        folder.paint("p/foreground.png", 160, 117, |x, y| layer(9, x, y));
        for layer in layers(&folder, &["p"]) {
            let side =
                |axis: usize| layer["corners"][2][axis].as_f64().unwrap() - layer["corners"][0][axis].as_f64().unwrap();
            let height = if layer["name"] == "foreground" { 117.0 } else { 90.0 };
            assert!((side(0) / 160.0 - side(1) / height).abs() < 1e-6, "{layer}");
        }
        assert!(picture(&folder, &["p"]).pixels().all(|pixel| pixel.0 != [0, 0, 0, 255]));
    }
}

#[test]
fn a_layer_whose_name_has_control_characters_opens_and_exports() {
    let folder = Folder::new();
    pack(&folder, "p", &["1 sky\u{1b}[31m", "2 hills\nand \u{202e}dales"]);
    assert_eq!(difference(&picture(&folder, &["p"]), &composite(2)), 0);
    for args in [
        &["dump", "p", "--find", "//.*"][..],
        &["dump", "p", "--json"],
        &["check", "p"],
        &["convert", "p", "-o", "a.tmx"],
    ] {
        let output = folder.run(args);
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success() && !text.contains(['\u{1b}', '\u{202e}']), "{args:?}: {text:?}");
    }
    assert_eq!(difference(&picture(&folder, &["a.tmx"]), &composite(2)), 0);
}

/// Solid below a wave of this height above the bottom, which `phase` shifts.
pub fn ridge(height: f64, phase: f64, color: [u8; 3]) -> impl Fn(u32, u32) -> [u8; 4] + Copy {
    move |x, y| {
        let angle = f64::from(x) / 160.0 * std::f64::consts::TAU + phase;
        let crest = 90.0 - height - 7.0 * angle.sin() - 3.0 * (angle * 5.0 + phase).sin();
        [color[0], color[1], color[2], if f64::from(y) > crest { 255 } else { 0 }]
    }
}

#[test]
fn depth_words_outrank_things_and_pixels() {
    for names in [
        &["sky", "far-mountains", "middle-mountains", "near-trees"][..],
        &["sky", "far-clouds", "near-clouds", "far-mountains", "mountains", "trees"],
        &["sky", "farTrees", "nearMountains"],
        &["cielo", "nubes", "montañas", "arboles", "suelo"],
        &["sky", "backhills", "fronthills"],
    ] {
        let folder = Folder::new();
        folder.paint(&format!("{}.png", names[0]), 160, 90, |x, y| layer(0, x, y));
        // The nearer ones are the paler, so their colours speak for the opposite order.
        for (name, depth) in names[1..].iter().zip(0..) {
            let paint = ridge(40.0 - f64::from(depth), f64::from(depth) * 1.3, [20 + depth * 30, 60, 90]);
            folder.paint(&format!("{name}.png"), 160, 90, paint);
        }
        assert_eq!(order(&folder, &["."]), names);
    }
}

#[test]
fn no_layer_ends_up_hidden() {
    for [low, high] in [["far-trees", "middle-mountains"], ["2", "3"], ["clouds", "grass"]] {
        let folder = Folder::new();
        folder.paint("1 sky.png", 160, 90, |x, y| layer(0, x, y));
        folder.paint(&format!("{low}.png"), 160, 90, ridge(15.0, 0.0, [0, 90, 0]));
        folder.paint(&format!("{high}.png"), 160, 90, ridge(55.0, 2.0, [90, 0, 0]));
        assert_eq!(order(&folder, &["."]), ["1 sky", high, low]);
    }
}

#[test]
fn a_short_backdrop_hangs_from_the_top_if_the_rest_is_covered() {
    let folder = Folder::new();
    folder.paint("dusk.png", 160, 62, |x, y| layer(0, x, y));
    folder.paint("lake.png", 160, 90, ridge(42.0, 0.0, [0, 90, 200]));
    let shown = picture(&folder, &["."]);
    assert!((0..30).all(|y| shown[(7, y)].0 == layer(0, 7, y)));

    // With a gap below it, it has to fill the view.
    folder.paint("lake.png", 160, 90, ridge(12.0, 0.0, [0, 90, 200]));
    assert!(picture(&folder, &["."]).pixels().all(|pixel| pixel.0 != [0, 0, 0, 255]));
}

#[test]
fn of_several_sets_the_first_opens_and_the_others_are_named() {
    let folder = Folder::new();
    pack(&folder, "apart/PNG/Forest 1/layers", &["1", "2", "3"]);
    pack(&folder, "apart/PNG/Forest 2/layers", &["4", "5"]);
    assert_eq!(order(&folder, &["apart"]), ["1", "2", "3"]);
    assert!(told(&folder, "apart").contains("also has: PNG/Forest 2/layers"));

    for (place, first, second, name) in [
        ("words", ["day1", "day2"], ["night1", "night2"], "night"),
        ("numbers", ["bg1_layer1", "bg1_layer2"], ["bg2_layer1", "bg2_layer2"], "set 2"),
        ("plain", ["sky", "hills"], ["sky_red", "hills_red"], "red"),
    ] {
        pack(&folder, place, &first);
        folder.paint(&format!("{place}/{}.png", second[0]), 160, 90, |_, y| [y as u8, 0, 40, 255]);
        folder.paint(&format!("{place}/{}.png", second[1]), 160, 90, ridge(30.0, 0.0, [90, 0, 0]));
        assert_eq!(order(&folder, &[place]), first);
        assert!(told(&folder, place).contains(&format!("also has: {name}\n")), "{place}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf_8_open_convert_and_export() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let folder = Folder::new();
    pack(&folder, "p", &["1", "2"]);
    let name = OsStr::from_bytes(b"caf\xe9 100%");
    fs::rename(folder.path("p/2.png"), folder.path("p").join(OsStr::from_bytes(b"2 for\xeat.png"))).unwrap();
    fs::rename(folder.path("p"), folder.path("").join(name)).unwrap();
    for written in ["a.ron", "a.tmx"] {
        let output = folder.command(&["convert", "-o", written]).arg(name).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        assert_eq!(difference(&picture(&folder, &[written]), &composite(2)), 0);
    }
    assert!(fs::read_to_string(folder.path("a.ron")).unwrap().contains("\"caf%E9 100%/2 for%EAt.png\""));
    assert!(folder.path("a-art").is_dir());
}

#[test]
fn a_painted_backdrop_is_taken_before_a_flat_one() {
    let folder = Folder::new();
    pack(&folder, ".", &["mars background", "mars foreground"]);
    folder.paint("sky.png", 160, 90, |_, _| [60, 50, 50, 255]);
    assert_eq!(order(&folder, &["."]), ["mars background", "mars foreground"]);
}

#[test]
fn a_layer_of_a_far_larger_scale_is_shrunk() {
    let folder = Folder::new();
    pack(&folder, ".", &["sky", "hills"]);
    folder.paint("front.png", 640, 360, |x, y| layer(2, x / 4, y / 4));
    assert_eq!(difference(&picture(&folder, &["."]), &composite(3)), 0);
}

#[test]
fn a_thing_of_the_sky_floats_clear_of_the_ground() {
    let folder = Folder::new();
    pack(&folder, ".", &["sky", "hills"]);
    folder.paint("redmoon.png", 10, 10, |x, y| [255, 0, 0, u8::from(x.abs_diff(5) + y.abs_diff(5) < 5) * 255]);
    assert_eq!(order(&folder, &["."]), ["sky", "redmoon", "hills"]);
    assert!(picture(&folder, &["."]).pixels().filter(|pixel| pixel.0 == [255, 0, 0, 255]).count() >= 20);
}

#[test]
fn what_stands_on_the_ground_is_before_the_clouds() {
    let folder = Folder::new();
    pack(&folder, ".", &["sky"]);
    folder
        .paint("clouds.png", 160, 90, |x, y| [255, 255, 255, u8::from((x + 9) % 40 < 25 && y.abs_diff(40) < 15) * 255]);
    folder.paint("back-candy.png", 160, 90, ridge(45.0, 0.0, [200, 150, 200]));
    assert_eq!(order(&folder, &["."]), ["sky", "clouds", "back-candy"]);
}

#[test]
fn a_large_planet_is_shown_once() {
    let folder = Folder::new();
    pack(&folder, ".", &["sky", "hills", "trees"]);
    let disc = |x: u32, y: u32| (f64::from(x) - 29.5).hypot(f64::from(y) - 29.5) < 30.0;
    folder.paint("planet.png", 60, 60, |x, y| [255, 0, 0, u8::from(disc(x, y)) * 255]);
    let text = converted(&folder, ".");
    assert!(text.lines().any(|line| line.contains("planet.png") && !line.contains("repeat")), "{text}");
}

#[test]
fn tiles_of_several_widths_get_a_wide_screen() {
    for (sky_width, hills_width, hills_height) in [(48, 160, 70), (72, 340, 90)] {
        let folder = Folder::new();
        folder.paint("sky.png", sky_width, 90, |x, y| layer(0, x, y));
        folder.paint("hills.png", hills_width, hills_height, |x, y| layer(1, x, y));
        assert_eq!(picture(&folder, &["."]).dimensions(), (160, 90));
    }
}

#[test]
fn opaque_water_makes_no_second_set() {
    let folder = Folder::new();
    pack(&folder, ".", &["bg-0", "bg-1"]);
    folder.paint("water-back.png", 160, 30, |x, _| [0, x as u8, 200, 255]);
    folder.paint("water-front.png", 160, 12, |x, y| [0, 0, 120, u8::from(y > x % 5) * 255]);
    assert_eq!(order(&folder, &["."]), ["bg-0", "bg-1", "water-back", "water-front"]);
}
