//! Real packs and paint files. They are other people's and not in the repository, so these tests run only
//! on request: `MULTIPLANE_SAMPLES=FOLDER scripts/test -- --include-ignored`. The orders are model-labelled.

use std::{fs, io::Read, path::PathBuf};

use image::RgbaImage;

use super::{difference, order, picture};
use crate::support::Folder;

fn sample(name: &str) -> String {
    let folder = PathBuf::from(std::env::var_os("MULTIPLANE_SAMPLES").expect("MULTIPLANE_SAMPLES names the folder"));
    folder.join(name).canonicalize().unwrap().to_str().unwrap().to_owned()
}

#[test]
#[ignore = "needs MULTIPLANE_SAMPLES"]
fn packs_and_paint_files_are_in_their_true_order() {
    let meadow = ["_11", "_10", "_09", "_08", "_07", "_06", "_05", "_04", "_03", "_02", "_01"];
    let groups = ["Background", "Layer Group", "Transformation", "bg #2", "bg", "bg #1"];
    for (name, parts) in [
        ("pack-mountain-dusk", &["-bg", "-montain-far", "-mountains", "mountain-trees", "-foreground-trees"][..]),
        ("pack-meadow", &meadow),
        ("pack-space", &["05", "04", "03", "02", "01"]),
        ("pack-grassland", &["_5 ", "_4 ", "_3 ", "_2 ", "_1 "]),
        ("pack-cyberpunk-street", &["background", "midground", "foreground"]),
        ("pack-miami-synth", &["back", "sun", "buildings", "palms", "highway"]),
        ("godot4-parallax2d/assets/parallax", &["01", "02", "03", "04", "05", "06"]),
        ("aseprite-forest/background.aseprite", &["sky", "green", "trees", "cloud", "cloud2", "cloud3"]),
        ("psd-ora-groups/layered_image.psd", &groups),
        ("psd-ora-groups/layered_image.ora", &groups),
    ] {
        let order = order(&Folder::new(), &[&sample(name)]);
        assert!(
            order.len() == parts.len() && order.iter().zip(parts).all(|(name, part)| name.contains(part)),
            "{order:?}"
        );
    }
}

#[test]
#[ignore = "needs MULTIPLANE_SAMPLES"]
fn photoshop_files_equal_their_flattened_pictures() {
    // The OpenRaster twin's own merged image was blended in linear light, so the PSD's serves for both.
    let mountain = "pack-mountain-dusk/parallax-mountain.psd";
    let groups = "psd-ora-groups/layered_image.psd";
    for (name, reference) in [(mountain, mountain), (groups, groups), ("psd-ora-groups/layered_image.ora", groups)] {
        let options = ag_psd::psd::ReadOptions { use_image_data: Some(true), ..Default::default() };
        let flat = ag_psd::read_psd(&fs::read(sample(reference)).unwrap(), &options).unwrap().image_data.unwrap();
        let flat = RgbaImage::from_vec(flat.width, flat.height, flat.data).unwrap();
        assert!(difference(&picture(&Folder::new(), &[&sample(name)]), &flat) <= 1, "{name}");
    }
}

#[test]
#[ignore = "needs MULTIPLANE_SAMPLES"]
fn aseprite_files_equal_their_flattened_frames() {
    for name in ["aseprite-forest/background.aseprite", "aseprite-groups/layers_and_tags.aseprite"].map(sample) {
        let file = asefile::AsepriteFile::read_file(name.as_ref()).unwrap();
        let mut milliseconds = 0;
        for frame in (0..file.num_frames()).map(|frame| file.frame(frame)) {
            let flat =
                RgbaImage::from_vec(file.width() as u32, file.height() as u32, frame.image().into_raw()).unwrap();
            let time = (f64::from(milliseconds) / 1000.0).to_string();
            assert!(difference(&picture(&Folder::new(), &[&name, "--time", &time]), &flat) <= 1, "{name} at {time}");
            milliseconds += frame.duration();
        }
    }
}

#[test]
#[ignore = "needs MULTIPLANE_SAMPLES"]
fn an_eraser_layer_erases_and_all_around_it_is_exact() {
    let folder = Folder::new();
    let name = sample("ora-blend/layer.ora");
    let mut png = Vec::new();
    zip::ZipArchive::new(fs::File::open(&name).unwrap())
        .unwrap()
        .by_name("mergedimage.png")
        .unwrap()
        .read_to_end(&mut png)
        .unwrap();
    let mut pictures = [picture(&folder, &[&name]), image::load_from_memory(&png).unwrap().into_rgba8()];
    assert_eq!(pictures[0][(5, 5)][3], 0);
    pictures.iter_mut().for_each(|picture| image::imageops::replace(picture, &RgbaImage::new(5, 6), 3, 3));
    assert!(difference(&pictures[0], &pictures[1]) <= 1);
}
