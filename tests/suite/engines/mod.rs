//! To and from Tiled, LDtk, Godot and cocos2d-x.

mod exports;
mod godot;
mod godot_levels;
mod ldtk;
mod samples;
mod table;
mod tiled;
mod tiles;

use image::RgbaImage;
use multiplane::glam::DVec2;
use serde_json::Value;

use crate::support::Folder;

/// Three cameras in each of two windows.
fn views() -> impl Iterator<Item = (DVec2, DVec2)> {
    let cameras = [DVec2::ZERO, DVec2::new(137.0, 40.0), DVec2::new(-60.5, -25.0)];
    [DVec2::new(320.0, 180.0), DVec2::new(500.0, 400.0)]
        .into_iter()
        .flat_map(move |size| cameras.map(|camera| (camera, size)))
}

/// The corners of the first node called `name`, with Y down from the window's top left.
fn corners(folder: &Folder, file: &str, name: &str, (camera, size): (DVec2, DVec2)) -> [DVec2; 4] {
    let view = [format!("{},{}", camera.x, camera.y), format!("{}x{}", size.x, size.y)];
    let dump: Value =
        serde_json::from_str(&folder.stdout(&["dump", file, "--json", "--camera", &view[0], "--size", &view[1]]))
            .unwrap();
    let node = dump["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|node| node["name"] == name)
        .unwrap_or_else(|| panic!("no {name}"));
    let top = dump["visible"][1].as_f64().unwrap() + dump["visible"][3].as_f64().unwrap();
    [0, 1, 2, 3].map(|corner| {
        DVec2::new(node["corners"][corner][0].as_f64().unwrap(), top - node["corners"][corner][1].as_f64().unwrap())
    })
}

/// In each of the [`views`], the node's top left corner is where `expected` says. That is given the view's top left in the map, and its size.
#[track_caller]
fn assert_follows(folder: &Folder, (file, name): (&str, &str), height: f64, expected: impl Fn(DVec2, DVec2) -> DVec2) {
    for view @ (camera, size) in views() {
        let found = corners(folder, file, name, view)[3];
        let expected = expected(camera.with_y(height - camera.y - size.y), size);
        assert!(found.abs_diff_eq(expected, 1e-3), "{name} in {view:?}: {found}, not {expected}");
    }
}

fn render(folder: &Folder, file: &str, args: &[&str]) -> RgbaImage {
    folder.stdout(&[&["render", file, "-o", "rendered.png"], args].concat());
    image::open(folder.path("rendered.png")).unwrap().into_rgba8()
}

/// What a command prints to standard error.
fn told(folder: &Folder, args: &[&str]) -> String {
    String::from_utf8(folder.run(args).stderr).unwrap()
}

/// No two of its pixels are alike.
fn paint_sheet(folder: &Folder, name: &str, width: u32, height: u32) {
    folder.paint(name, width, height, |x, y| [(x * 5) as u8, (y * 7) as u8, (x * y) as u8, 255]);
}

/// What Tiled's own rasteriser makes of a map.
fn rasterise(folder: &Folder, file: &str) -> RgbaImage {
    let mut tiled = std::process::Command::new("tmxrasterizer");
    tiled.env("QT_QPA_PLATFORM", "offscreen").env("XDG_RUNTIME_DIR", folder.path("")).current_dir(folder.path(""));
    let output = tiled.args(["--no-smoothing", file, "tiled.png"]).output().expect("`scripts/test` installs Tiled");
    assert!(output.status.success(), "{output:?}");
    image::open(folder.path("tiled.png")).unwrap().into_rgba8()
}

/// The pixels whose premultiplied colours differ by more than `levels`.
fn differing(a: &RgbaImage, b: &RgbaImage, levels: u8) -> usize {
    assert_eq!(a.dimensions(), b.dimensions());
    let weighed =
        |pixel: &image::Rgba<u8>| pixel.0.map(|channel| (u32::from(channel) * u32::from(pixel[3]) / 255) as u8);
    a.pixels()
        .zip(b.pixels())
        .filter(|(a, b)| weighed(a).iter().zip(weighed(b)).any(|(a, b)| a.abs_diff(b) > levels))
        .count()
}
