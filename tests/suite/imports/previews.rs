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
