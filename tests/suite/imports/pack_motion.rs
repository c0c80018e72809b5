//! Packs that scroll on Y, and layers that play frames.

use image::imageops;

use super::{
    converted, difference,
    packs::{pack, ridge},
    picture,
};
use crate::support::Folder;

const NIGHT: [u8; 4] = [5, 5, 25, 255];

/// One pixel in about a hundred.
fn star(seed: u32, x: u32, y: u32, brightness: u8) -> [u8; 4] {
    let is_star = fastrand::Rng::with_seed(u64::from(seed << 20 | x << 10 | y)).u8(..100) == 0;
    [brightness, brightness, 255, u8::from(is_star) * 255]
}

#[test]
fn a_star_field_scrolls_on_y() {
    for (width, height, camera) in [(90, 160, "camera: (min: (0, None), max: (0, None))"), (160, 90, "")] {
        let folder = Folder::new();
        folder.paint("p/space.png", width, height, |_, _| NIGHT);
        folder.paint("p/stars-far.png", width, height, |x, y| star(1, x, y, 120));
        folder.paint("p/stars-near.png", width, height, |x, y| star(2, x, y, 255));
        let text = converted(&folder, "p");
        assert!(text.contains(camera) && text.contains("camera:") != camera.is_empty(), "{text}");
        let far_up = picture(&folder, &["p", "--camera", &format!("0,{}", height * 100)]);
        assert_eq!(difference(&far_up, &picture(&folder, &["p"])), 0);
        assert_ne!(difference(&far_up, &picture(&folder, &["p", "--camera", "0,10"])), 0);
    }
}

#[test]
fn a_horizon_keeps_the_camera_level() {
    for (width, height) in [(90, 160), (160, 90)] {
        let folder = Folder::new();
        folder.paint("p/night.png", width, height, |_, _| NIGHT);
        folder.paint("p/stars.png", width, height, |x, y| star(1, x, y, 255));
        folder.paint("p/front.png", width, height, ridge(20.0, 0.0, [0, 30, 0]));
        let text = converted(&folder, "p");
        assert!(text.contains("camera: (min: (None, 0), max: (None, 0))") && !text.contains("XY"), "{text}");
    }
}

#[test]
fn strips_of_frames_play() {
    for axis in [0, 1] {
        let folder = Folder::new();
        let mut size = [160, 90];
        size[axis] *= 9;
        let frame = |x: u32, y: u32| (x / 160 + y / 90) as u8;
        folder.paint("p/1-void.png", size[0], size[1], |_, y| [9, 9, (y % 90) as u8, 255]);
        folder.paint("p/2-stars.png", size[0], size[1], |x, y| star(1, x % 160, y % 90, frame(x, y) * 25));
        let void = image::open(folder.path("p/1-void.png")).unwrap();
        let stars = image::open(folder.path("p/2-stars.png")).unwrap();
        for (time, frame) in [("0.05", 0), ("0.45", 4), ("0.85", 8), ("1.05", 1)] {
            let [x, y] = if axis == 0 { [frame * 160, 0] } else { [0, frame * 90] };
            let mut expected = void.crop_imm(x, y, 160, 90).into_rgba8();
            imageops::overlay(&mut expected, &stars.crop_imm(x, y, 160, 90), 0, 0);
            assert_eq!(difference(&picture(&folder, &["p", "--time", time]), &expected), 0, "{axis} at {time}");
        }
    }
}

#[test]
fn wide_scenery_is_no_strip() {
    let folder = Folder::new();
    pack(&folder, "p", &["sky"]);
    folder.paint("p/hills.png", 1440, 90, |x, y| ridge(40.0, 0.0, [0, 90, 0])(x * 7 / 9, y));
    folder.paint("p/trees.png", 1440, 90, ridge(25.0, 1.0, [0, 50, 0]));
    folder.paint("p/ground.png", 1440, 90, |x, y| [(x / 6) as u8, 40, 0, u8::from(y > 80) * 255]);
    assert!(!converted(&folder, "p").contains("Frames"));
}

#[test]
fn stars_on_black_show_what_lies_behind_them() {
    let folder = Folder::new();
    folder.paint("p/1.png", 160, 90, |_, _| NIGHT);
    folder.paint("p/2.png", 160, 90, |x, y| if star(1, x, y, 255)[3] > 0 { [255; 4] } else { [0, 0, 0, 255] });
    for (x, y, pixel) in picture(&folder, &["p"]).enumerate_pixels() {
        assert_eq!(pixel.0, if star(1, x, y, 255)[3] > 0 { [255; 4] } else { NIGHT });
    }
}

#[test]
fn ground_made_of_tiles_is_no_strip() {
    let folder = Folder::new();
    pack(&folder, "p", &["sky", "hills"]);
    let pebble = |x: u32, y: u32| u8::from(x == 40 && y == 8) * 200;
    folder.paint("p/ground.png", 160, 16, |x, y| [(x % 16 * 12) as u8, 60, pebble(x, y), 255]);
    let text = converted(&folder, "p");
    assert!(text.contains("ground.png") && !text.contains("Frames"), "{text}");
}
