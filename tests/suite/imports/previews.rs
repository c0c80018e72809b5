//! Packs that come with a picture of their layers put together.

use std::fs;

use image::{DynamicImage, RgbaImage, imageops};

use super::{
    difference, order,
    packs::{layer, ridge},
    picture, told,
};
use crate::support::Folder;

/// Their names and their pixels both speak for the opposite order.
const NAMES: [&str; 4] = ["sky", "near-trees", "middle-hills", "far-mountains"];

fn paint(index: usize, x: u32, y: u32) -> [u8; 4] {
    match index {
        0 => layer(0, x, y),
        1 => ridge(38.0, 0.0, [10, 40, 20])(x, y),
        2 => ridge(38.0, 2.0, [70, 100, 90])(x, y),
        _ => ridge(38.0, 4.0, [130, 150, 170])(x, y),
    }
}

/// With each layer scrolled by `shift` times its index.
fn preview(shift: u32) -> RgbaImage {
    RgbaImage::from_fn(160, 90, |x, y| {
        let pixels = (0..NAMES.len()).map(|index| paint(index, (x + shift * index as u32) % 160, y));
        pixels.into_iter().rfind(|pixel| pixel[3] > 0).unwrap().into()
    })
}

fn pack() -> Folder {
    let folder = Folder::new();
    for (index, name) in NAMES.iter().enumerate() {
        folder.paint(&format!("pack/layers/{name}.png"), 160, 90, |x, y| paint(index, x, y));
    }
    folder
}

#[test]
fn the_preview_gives_the_order_wherever_it_lies() {
    assert_ne!(order(&pack(), &["pack"]), NAMES);
    for place in ["layers/preview.png", "layers/Valley.png", "preview.png", "Valley.png", "Previews/Valley.png"] {
        let folder = pack();
        let preview = preview(0);
        folder.paint(&format!("pack/{place}"), 160, 90, |x, y| preview[(x, y)].0);
        assert_eq!(order(&folder, &["pack"]), NAMES, "{place}");
        assert_eq!(order(&folder, &["pack/layers"]), NAMES, "{place}");
        assert!(told(&folder, "pack").contains("guessed from the preview"));
    }
}

#[test]
fn a_preview_may_be_enlarged_resampled_and_a_jpeg() {
    for (name, width, filter) in [("preview.png", 480, imageops::Nearest), ("preview.jpg", 400, imageops::Triangle)] {
        let folder = pack();
        let enlarged = imageops::resize(&preview(0), width, width * 9 / 16, filter);
        DynamicImage::from(enlarged).into_rgb8().save(folder.path("pack").join(name)).unwrap();
        assert_eq!(order(&folder, &["pack"]), NAMES, "{name}");
        assert_eq!(difference(&picture(&folder, &["pack"]), &preview(0)), 0, "{name}");
    }
}

#[test]
fn scrolled_and_cropped_layers_lie_where_the_preview_has_them() {
    let folder = pack();
    let mut preview = preview(23);
    let moon =
        RgbaImage::from_fn(15, 15, |x, y| [255, 250, 200, u8::from(x.abs_diff(7) + y.abs_diff(7) < 7) * 255].into());
    imageops::overlay(&mut preview, &moon, 31, 9);
    moon.save(folder.path("pack/layers/moon.png")).unwrap();
    preview.save(folder.path("pack/preview.png")).unwrap();
    let trees = image::open(folder.path("pack/layers/near-trees.png")).unwrap();
    trees.crop_imm(0, 35, 160, 40).save(folder.path("pack/layers/near-trees.png")).unwrap();
    assert_eq!(difference(&picture(&folder, &["pack"]), &preview), 0);
}

#[test]
fn lettering_that_the_preview_lacks_is_left_out_and_scenery_is_not() {
    let folder = pack();
    preview(0).save(folder.path("pack/layers/preview.png")).unwrap();
    let letters =
        |x: u32, y: u32| [0, 0, 0, u8::from((40..120).contains(&x) && (8..16).contains(&y) && x % 8 < 5) * 255];
    folder.paint("pack/layers/my shop.png", 160, 90, letters);
    folder.paint("pack/layers/grass.png", 160, 90, ridge(11.0, 1.0, [0, 200, 0]));
    assert_eq!(order(&folder, &["pack"]), [&NAMES[..], &["grass"]].concat());
    assert!(told(&folder, "pack").contains("my shop.png (not in the preview)"));
}

#[test]
fn only_a_picture_that_shows_the_layers_is_one_of_the_scenes_files() {
    let folder = pack();
    let unguided = order(&folder, &["pack/layers"]);
    folder.paint("pack/photo.png", 160, 90, |x, y| [x as u8, y as u8, 0, 255]);
    folder.write("pack/broken.png", "no image");
    folder.stdout(&["render", "pack/layers", "--reverse", "-o", "pack/photo.png"]);
    // Nor is our own picture a preview.
    assert_eq!(order(&folder, &["pack/layers"]), unguided);

    fs::remove_file(folder.path("pack/photo.png")).unwrap();
    preview(0).save(folder.path("pack/photo.png")).unwrap();
    assert_eq!(folder.run(&["render", "pack/layers", "-o", "pack/photo.png"]).status.code(), Some(1));
}

type Paint<'a> = &'a dyn Fn(u32, u32) -> [u8; 4];

/// The sky and `layers`, from the back to the front, and a preview of them.
fn previewed(layers: &[(&str, Paint<'_>)]) -> Folder {
    let folder = Folder::new();
    folder.paint("sky.png", 160, 90, |x, y| layer(0, x, y));
    let mut preview = RgbaImage::from_fn(160, 90, |x, y| layer(0, x, y).into());
    for (name, paint) in layers {
        folder.paint(&format!("{name}.png"), 160, 90, paint);
        imageops::overlay(&mut preview, &RgbaImage::from_fn(160, 90, |x, y| paint(x, y).into()), 0, 0);
    }
    preview.save(folder.path("preview.png")).unwrap();
    folder
}

#[test]
fn a_see_through_cloud_lies_over_the_hills_if_the_preview_has_it_so() {
    let cloud = |x: u32, y: u32| [255, 255, 255, u8::from(x.abs_diff(80) < 40 && y.abs_diff(45) < 15) * 120];
    let folder = previewed(&[
        ("hills", &ridge(50.0, 0.0, [10, 40, 20])),
        ("cloud", &cloud),
        ("grass", &ridge(12.0, 1.0, [0, 200, 0])),
    ]);
    assert_eq!(order(&folder, &["."]), ["sky", "hills", "cloud", "grass"]);
}

#[test]
fn a_layer_whose_outline_is_hidden_is_known_by_its_paint() {
    let roof = |_, y: u32| [120, 20, 20, u8::from(y < 30) * 255];
    let wall = |x: u32, y: u32| [20, 20, 120, u8::from(y > 16 + x / 5 % 9 && y < 44 + x / 7 % 5) * 255];
    let folder = previewed(&[("front", &roof), ("back", &wall), ("grass", &ridge(12.0, 1.0, [0, 200, 0]))]);
    let order = order(&folder, &["."]);
    assert!(order.iter().position(|name| name == "front") < order.iter().position(|name| name == "back"), "{order:?}");
}

#[test]
fn layers_that_belong_together_pass_others_together() {
    let cloud = |x: u32, y: u32| [255, 255, 255, u8::from(x.abs_diff(80) / 2 + y.abs_diff(25) < 24) * 255];
    let moon = |x: u32, y: u32| [255, 200, 0, u8::from(x.abs_diff(80) + y.abs_diff(14) < 7) * 255];
    let folder = previewed(&[
        ("hills", &ridge(30.0, 2.0, [70, 100, 90])),
        ("trees", &|x, y| [10, 40, 20, u8::from(y > 38 && x % 32 < 12) * 255]),
        ("cloud", &cloud),
        ("planet", &moon),
    ]);
    assert_eq!(order(&folder, &["."]), ["sky", "hills", "trees", "cloud", "planet"]);
}

#[test]
fn a_folder_of_previews_is_no_further_set() {
    for place in ["pack", "pack/Full"] {
        let folder = pack();
        fs::create_dir_all(folder.path(place)).unwrap();
        preview(0).save(folder.path(place).join("Valley 1.png")).unwrap();
        preview(9).save(folder.path(place).join("Valley 2.png")).unwrap();
        let told = told(&folder, "pack");
        assert!(told.contains("guessed from the preview") && !told.contains("also has"), "{told}");
    }
}
