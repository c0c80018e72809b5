//! Art that has no scene file.

mod archives;
mod aseprite;
mod pack_motion;
mod packs;
mod paint_files;
mod previews;
mod samples;
mod speeds;
mod strays;
pub mod writers;

use image::RgbaImage;
use serde_json::Value;

use crate::support::Folder;

/// The layers that `dump` gives for `args`, from the back to the front.
fn layers(folder: &Folder, args: &[&str]) -> Vec<Value> {
    let dump: Value =
        serde_json::from_str(&folder.stdout(&[&["dump", "--json", "--find", "world/.*"], args].concat())).unwrap();
    dump["nodes"].as_array().unwrap().clone()
}

fn order(folder: &Folder, args: &[&str]) -> Vec<String> {
    layers(folder, args).iter().map(|layer| layer["name"].as_str().unwrap().to_owned()).collect()
}

fn picture(folder: &Folder, args: &[&str]) -> RgbaImage {
    folder.stdout(&[&["render", "-o", ".picture.png"], args].concat());
    image::open(folder.path(".picture.png")).unwrap().into_rgba8()
}

/// What `check` tells of `path`.
fn told(folder: &Folder, path: &str) -> String {
    String::from_utf8(folder.run(&["check", path]).stderr).unwrap()
}

/// The largest difference in any channel, of colours weighted by their alpha.
fn difference(a: &RgbaImage, b: &RgbaImage) -> u32 {
    assert_eq!(a.dimensions(), b.dimensions());
    let weighted = |[r, g, b, a]: [u8; 4]| [r, g, b, 255].map(|channel| u32::from(channel) * u32::from(a) / 255);
    let channels = a.pixels().zip(b.pixels()).flat_map(|(a, b)| weighted(a.0).into_iter().zip(weighted(b.0)));
    channels.map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

/// The scene file that `convert` writes for `path`.
fn converted(folder: &Folder, path: &str) -> String {
    folder.stdout(&["convert", path, "-o", "converted.ron", "--force"]);
    std::fs::read_to_string(folder.path("converted.ron")).unwrap()
}
