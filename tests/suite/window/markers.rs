//! A scene of coloured squares, and reading from a picture where they are.

use image::{Rgba, RgbaImage};
use multiplane::{Rect, glam::DVec2};

use super::driver::Viewer;
use crate::support::Folder;

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const WHITE: [u8; 4] = [255; 4];

/// The camera's bounds keep each square in view, and clear of the others, however long a key is held.
pub const SCENE: &str = r##"(
    design_size: (400, 240),
    background: "#404040",
    camera: (min: (-120, -40), max: (120, 40)),
    children: [
        (layers: [
            (fill: "#ff0000", size: (16, 16), offset: (180, 180), ratio: 0.25),
            (fill: "#00ff00", size: (16, 16), offset: (200, 130), ratio: 0.5),
            (fill: "#0000ff", size: (16, 16), offset: (220, 80), ratio: 1),
        ]),
        (fill: "#ffffff", size: (16, 16), marks: [Top, Right]),
    ],
)"##;

/// Each layer's colour, ratio, and top left pixel at the start.
pub const LAYERS: [([u8; 4], f64, DVec2); 3] = [
    (RED, 0.25, DVec2::new(180.0, 44.0)),
    (GREEN, 0.5, DVec2::new(200.0, 94.0)),
    (BLUE, 1.0, DVec2::new(220.0, 144.0)),
];
pub const HUD: Rect = Rect { min: DVec2::new(384.0, 0.0), max: DVec2::new(400.0, 16.0) };

/// Opens `text`, a variant of [`SCENE`], and waits until it shows.
pub fn open(text: &str) -> (Folder, Viewer) {
    let folder = Folder::with_scene(text);
    let viewer = Viewer::open(&folder);
    viewer.until("the scene", |picture| find(picture, WHITE) == Some(HUD));
    (folder, viewer)
}

/// The box around all pixels of `color`, from the top left.
pub fn find(picture: &RgbaImage, color: [u8; 4]) -> Option<Rect> {
    let pixels = picture.enumerate_pixels().filter(|(.., pixel)| **pixel == Rgba(color));
    let boxes = pixels.map(|(x, y, _)| DVec2::new(x.into(), y.into())).map(|min| Rect { min, max: min + 1.0 });
    boxes.reduce(|a, b| Rect { min: a.min.min(b.min), max: a.max.max(b.max) })
}

/// Where the camera is, if each layer has moved by its ratio and the HUD has not.
pub fn camera(picture: &RgbaImage) -> Option<DVec2> {
    let moved = find(picture, BLUE)?.min - LAYERS[2].2;
    let follows = |&(color, ratio, start): &([u8; 4], f64, DVec2)| {
        find(picture, color).is_some_and(|square| square.min.abs_diff_eq(start + moved * ratio, 1.0))
    };
    (LAYERS.iter().all(follows) && find(picture, WHITE) == Some(HUD)).then_some(moved * DVec2::new(-1.0, 1.0))
}

impl Viewer {
    #[track_caller]
    pub fn until_camera(&self, what: &str, wanted: impl Fn(DVec2) -> bool) -> DVec2 {
        camera(&self.until(what, |picture| camera(picture).is_some_and(&wanted))).unwrap()
    }

    #[track_caller]
    pub fn until_camera_at(&self, x: f64, y: f64) {
        self.until_camera(&format!("the camera at {x}, {y}"), |camera| camera == DVec2::new(x, y));
    }
}
