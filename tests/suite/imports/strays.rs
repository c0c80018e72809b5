//! What lies among the layers and is none, and files that we do not read.

use std::fs;

use image::imageops;

use super::{
    order,
    packs::{pack, ridge},
    told,
};
use crate::support::Folder;

const NAMES: [&str; 3] = ["layer001", "layer002", "layer003"];

#[test]
fn side_files_are_not_even_named() {
    let folder = Folder::new();
    pack(&folder, "p", &NAMES);
    let before = told(&folder, "p");
    for name in ["layer001.png.meta", "layer001.png.import", "layer002.png~", "Thumbs.db", "desktop.ini"] {
        folder.write(&format!("p/{name}"), "guid: 1");
    }
    assert_eq!(told(&folder, "p"), before);
}

#[test]
fn copies_twins_adverts_and_files_that_are_no_images_are_no_layers() {
    let folder = Folder::new();
    pack(&folder, "p", &NAMES);
    let front = image::open(folder.path("p/layer003.png")).unwrap();
    for name in ["layer003 - Copy.png", "layer003 (1).png", "layer003.webp", "the same again.png"] {
        front.save(folder.path("p").join(name)).unwrap();
    }
    front.resize(320, 180, imageops::Triangle).save(folder.path("p/layer003@2x.png")).unwrap();
    front.resize(480, 270, imageops::Nearest).save(folder.path("p/layer003_large.png")).unwrap();
    front.fliph().save(folder.path("p/layer003 copy 2.png")).unwrap();
    front.huerotate(90).save(folder.path("p/layer003_lightened.png")).unwrap();
    folder.paint("p/patreon.png", 160, 90, ridge(20.0, 0.0, [255, 0, 0]));
    folder.write("p/notes.png", "\n");
    folder.write("p/empty.png", "");
    assert_eq!(order(&folder, &["p"]), NAMES);
    let told = told(&folder, "p");
    assert!(told.contains("notes.png (no image)") && !told.contains("warning"), "{told}");
    // By its name it is wanted.
    assert_eq!(folder.run(&["dump", "p/layer001.png", "p/notes.png"]).status.code(), Some(1));
}

#[test]
fn a_damaged_layer_is_an_error() {
    let folder = Folder::new();
    pack(&folder, "p", &NAMES);
    let whole = fs::read(folder.path("p/layer002.png")).unwrap();
    folder.write("p/layer002.png", &whole[..whole.len() / 2]);
    assert!(told(&folder, "p").contains("layer002.png`: it is damaged"));
}

#[test]
fn a_layer_that_is_being_saved_is_an_error_at_a_second_opening() {
    let folder = Folder::new();
    pack(&folder, "p", &NAMES);
    let mut loader = multiplane::Loader::default();
    let source = multiplane::Source::File(folder.path("p"));
    assert!(loader.open(&source).scene.is_some());
    folder.write("p/layer002.png", "");
    assert!(loader.open(&source).scene.is_none());
}

#[test]
fn the_other_art_of_a_game_is_left_out() {
    let folder = Folder::new();
    pack(&folder, "assets", &NAMES);
    let blobs = |x: u32, y: u32| [200, x as u8, 0, u8::from(x % 16 > 2 && y % 16 > 2) * 255];
    folder.paint("assets/tileset.png", 160, 64, blobs);
    folder.paint("assets/buildings.png", 256, 256, blobs);
    folder.paint("assets/title.png", 300, 400, |x, y| [x as u8, y as u8, 0, 255]);
    folder.paint("assets/coin.png", 8, 8, |_, _| [255, 200, 0, 255]);
    assert_eq!(order(&folder, &["assets"]), NAMES);
}

#[test]
fn a_format_that_we_do_not_read_is_named_with_a_way_out() {
    let folder = Folder::new();
    for (extension, format, way) in [
        ("xcf", "GIMP", ".ora"),
        ("GIF", "GIF", "PNG"),
        ("clip", "Clip Studio", ".psd"),
        ("procreate", "Procreate", "PSD"),
        ("afphoto", "Affinity", "PSD"),
        ("tiff", "TIFF", "PNG"),
        ("bmp", "BMP", "PNG"),
        ("pxo", "Pixelorama", "PNG"),
        ("pyxel", "Pyxel Edit", "PNG"),
        ("scn", "binary Godot scene", ".tscn"),
        ("unity", "Unity", "folder"),
        ("rar", "RAR", "unpack"),
        ("7z", "7-Zip", "unpack"),
    ] {
        let name = format!("{extension}/art.{extension}");
        folder.write(&name, b"\x00\xff\xfe binary");
        folder.write("scene.ron", format!("(children: [(image: {name:?})])"));
        for paths in [&[name.as_str()][..], &[&name, &name], &[extension], &["scene.ron"]] {
            let output = folder.run(&[&["dump"], paths].concat());
            let told = String::from_utf8(output.stderr).unwrap();
            assert!(output.status.code() == Some(1) && told.contains("does not read"), "{paths:?}: {told}");
            assert!(told.contains(format) && told.contains(way) && !told.contains("UTF-8"), "{paths:?}: {told}");
        }
    }
    assert!(told(&folder, "gone.xcf").contains("cannot find"));
}

#[test]
fn a_title_screen_is_no_scenery() {
    let folder = Folder::new();
    pack(&folder, "p", &["sky", "hills"]);
    folder.paint("p/title-foreground.png", 160, 60, ridge(50.0, 0.0, [255, 0, 0]));
    assert_eq!(order(&folder, &["p"]), ["sky", "hills"]);
}

#[test]
fn a_mirror_image_and_another_take_are_no_further_layers() {
    let folder = Folder::new();
    pack(&folder, "p", &["bg1", "bg2"]);
    let hills = ridge(40.0, 1.0, [0, 90, 0]);
    folder.paint("p/bg3a.png", 160, 90, hills);
    folder.paint("p/bg3b.png", 160, 90, ridge(38.0, 1.3, [0, 60, 60]));
    folder.paint("p/flipped.png", 160, 90, |x, y| hills(159 - x, y));
    assert_eq!(order(&folder, &["p"]), ["bg1", "bg2", "bg3a"]);

    // A letter may as well count the parts of a layer.
    folder.paint("p/bg3b.png", 160, 90, ridge(12.0, 1.3, [0, 60, 60]));
    assert_eq!(order(&folder, &["p"]), ["bg1", "bg2", "bg3a", "bg3b"]);
}

#[test]
fn of_two_backdrops_that_of_the_layers_size_is_taken() {
    let folder = Folder::new();
    pack(&folder, "p", &NAMES);
    folder.paint("p/layer001 tall.png", 160, 200, |x, y| [x as u8, y as u8, 0, 255]);
    assert_eq!(order(&folder, &["p"]), NAMES);
}

#[test]
fn images_that_git_lfs_has_not_fetched_are_told_of() {
    let folder = Folder::new();
    folder.write("p/sky.png", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
    assert!(told(&folder, "p").contains("git lfs pull"));
}

#[test]
fn a_picture_is_no_ground_for_being_wider_than_a_sliver_of_sky() {
    let folder = Folder::new();
    folder.paint("p/sky.png", 4, 90, |_, y| [90, 150, 250 - y as u8, 255]);
    folder.paint("p/hills.png", 160, 40, |x, y| ridge(20.0, 0.0, [0, 90, 0])(x, y + 50));
    folder.paint("p/poster.png", 66, 44, |x, y| [x as u8, y as u8, 0, 255]);
    assert_eq!(order(&folder, &["p"]), ["sky", "hills"]);
}
