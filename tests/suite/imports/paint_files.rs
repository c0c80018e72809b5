//! Aseprite, Photoshop, Krita and OpenRaster files.

mod blending;
mod krita;
mod photoshop;

use ag_psd::psd::{Layer, LayerMaskData, PixelData, Psd};
use image::RgbaImage;
use multiplane::{Loader, Source};

use super::{
    difference, layers, order, picture, told,
    writers::{AseLayer, Kra, aseprite, openraster},
};
use crate::support::Folder;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const GREY: [u8; 4] = [128, 128, 128, 255];
const WHITE: [u8; 4] = [255; 4];
const CLEAR: [u8; 4] = [0; 4];

#[track_caller]
fn assert_row(picture: &RgbaImage, expected: &[[u8; 4]]) {
    assert_row_within(1, picture, expected);
}

#[track_caller]
fn assert_row_within(levels: u32, picture: &RgbaImage, expected: &[[u8; 4]]) {
    let expected = RgbaImage::from_vec(expected.len() as u32, 1, expected.concat()).unwrap();
    assert!(difference(picture, &expected) <= levels, "{:?}", picture.as_chunks::<4>().0);
}

fn ase_layer(name: &'static str, x: i16, width: i16, color: [u8; 4]) -> AseLayer {
    AseLayer { name, cels: vec![([x, 0, width, 1], color)], ..AseLayer::default() }
}

fn forest() -> Vec<u8> {
    let bird = vec![([0, 0, 1, 1], BLUE), ([1, 0, 1, 1], BLUE), ([0, 0, 1, 1], BLUE)];
    let layers = [
        ase_layer("sky", 0, 5, WHITE),
        AseLayer { transparency: 127, ..ase_layer("mist", 2, 1, RED) },
        AseLayer { is_hidden: true, ..ase_layer("sketch", 0, 5, GREEN) },
        AseLayer { name: "trees", is_group: true, ..AseLayer::default() },
        AseLayer { level: 1, ..ase_layer("pine", 3, 1, GREEN) },
        AseLayer { level: 1, blend: 1, ..ase_layer("shade", 3, 2, GREY) },
        AseLayer { name: "bird", cels: bird, ..AseLayer::default() },
    ];
    aseprite([5, 1], &[100, 400, 100], &layers)
}

fn psd_layer(name: &str, left: i32, width: u32, color: [u8; 4]) -> Layer {
    let left = f64::from(left);
    let image_data = Some(PixelData { width, height: 1, data: color.repeat(width as usize) });
    let place = Layer {
        left: Some(left),
        right: Some(left + f64::from(width)),
        top: Some(0.0),
        bottom: Some(1.0),
        ..Layer::default()
    };
    let mut layer = Layer { image_data, ..place };
    layer.additional_info.name = Some(name.to_owned());
    layer
}

fn psd(width: u32, layers: Vec<Layer>) -> Vec<u8> {
    let file = Psd { width: width.into(), height: 1.0, children: Some(layers), ..Psd::default() };
    ag_psd::write_psd(&file, &Default::default())
}

#[test]
fn aseprite_keeps_offsets_opacity_visibility_blends_and_frames() {
    let folder = Folder::new();
    folder.write("Forest.ASEPRITE", forest());
    assert_eq!(order(&folder, &["Forest.ASEPRITE"]), ["sky", "mist", "sketch", "trees", "bird"]);
    assert!((layers(&folder, &["Forest.ASEPRITE"])[1]["color"][3].as_f64().unwrap() - 0.502).abs() < 1e-3);
    let rest = [[255, 127, 127, 255], [0, 128, 0, 255], GREY];
    for (time, bird) in [("0", [BLUE, WHITE]), ("0.45", [WHITE, BLUE]), ("0.55", [BLUE, WHITE]), ("6.2", [WHITE, BLUE])]
    {
        assert_row(&picture(&folder, &["Forest.ASEPRITE", "--time", time]), &[&bird[..], &rest].concat());
    }
}

#[test]
fn a_scene_can_name_a_layer_a_nested_layer_or_the_whole_file() {
    let folder = Folder::new();
    folder.write("#1.aseprite", forest());
    let black = [0, 0, 0, 255];
    for (reference, row) in [
        ("#mist", [black, black, RED, black, black]),
        ("#trees/pine", [black, black, black, GREEN, black]),
        ("#pine", [black, black, black, GREEN, black]),
        ("#bird", [black, BLUE, black, black, black]),
        ("", [WHITE, BLUE, [255, 127, 127, 255], [0, 128, 0, 255], GREY]),
    ] {
        folder.write("scene.ron", format!("(design_size: (5, 1), children: [(image: \"#1.aseprite{reference}\")])"));
        assert_row(&folder.render(&["--time", "0.2"]), &row);
    }
    folder.write("scene.ron", "(children: [(image: \"#1.aseprite#tres\")])");
    assert!(told(&folder, "scene.ron").contains("did you mean `trees`?"));
}

#[test]
fn photoshop_masks_clipping_and_group_opacity_are_drawn() {
    let mut masked = psd_layer("masked", 0, 2, RED);
    masked.additional_info.mask = Some(LayerMaskData {
        left: Some(0.0),
        top: Some(0.0),
        right: Some(1.0),
        bottom: Some(1.0),
        default_color: Some(0.0),
        image_data: Some(PixelData { width: 1, height: 1, data: WHITE.into() }),
        ..LayerMaskData::default()
    });
    let clipped = Layer { clipping: Some(true), ..psd_layer("clipped", 1, 3, BLUE) };
    let pair = vec![psd_layer("under", 4, 1, GREEN), psd_layer("over", 4, 1, RED)];
    let group = Layer { children: Some(pair), image_data: None, opacity: Some(0.5), ..psd_layer("group", 0, 0, RED) };
    let folder = Folder::new();
    folder.write(
        "a.psd",
        psd(5, vec![psd_layer("paper", 0, 5, WHITE), masked, psd_layer("base", 2, 1, GREEN), clipped, group]),
    );
    assert_eq!(order(&folder, &["a.psd"]), ["paper", "masked", "base", "group"]);
    assert_row(&picture(&folder, &["a.psd"]), &[RED, WHITE, BLUE, WHITE, [255, 127, 127, 255]]);
}

#[test]
fn a_layer_wider_than_the_canvas_scrolls_whole() {
    let stack =
        r#"<stack name="wide"><layer src="r.png" x="-1"/><layer src="g.png" x="0"/><layer src="b.png" x="2"/></stack>"#;
    let folder = Folder::new();
    folder.write(
        "a.ora",
        openraster([2, 1], stack, &[("r.png", [1, 1], RED), ("g.png", [2, 1], GREEN), ("b.png", [1, 1], BLUE)]),
    );
    assert_row(&picture(&folder, &["a.ora"]), &[GREEN, GREEN]);
    assert_row(&picture(&folder, &["a.ora", "--size", "5x1", "--camera", "-1,0"]), &[RED, GREEN, GREEN, BLUE, RED]);
}

#[test]
fn a_stroke_that_ran_over_the_edge_opens_no_gap_in_a_sky() {
    let stack = r#"<stack name="sky"><layer src="stroke.png" x="1"/><layer src="sky.png"/></stack>"#;
    let folder = Folder::new();
    folder.write("a.ora", openraster([2, 4], stack, &[("sky.png", [2, 4], BLUE), ("stroke.png", [3, 1], BLUE)]));
    assert!(picture(&folder, &["a.ora", "--size", "8x4"]).pixels().all(|pixel| pixel.0 == BLUE));
}

#[test]
fn convert_keeps_any_name_as_text_and_layers_of_one_name_apart() {
    let stack = r#"<layer name="a&quot;), (x: \#/" src="r.png" x="2"/><layer name="same" src="g.png" x="1"/>
        <layer name="same" src="b.png" composite-op="svg:screen" opacity="0.5"/><layer src="r.png" x="3"/>"#;
    let folder = Folder::new();
    folder.write(
        "art/it's.ora",
        openraster([5, 1], stack, &[("r.png", [1, 1], RED), ("g.png", [1, 1], GREEN), ("b.png", [1, 1], BLUE)]),
    );
    folder.stdout(&["convert", "art/it's.ora", "-o", "scene.ron"]);
    assert_eq!(order(&folder, &["scene.ron"]), ["", "same", "same", "a\"), (x: \\#/"]);
    assert_row(&folder.render(&[]), &[[0, 0, 255, 128], GREEN, RED, RED, [0; 4]]);
}

#[test]
fn a_damaged_file_is_an_error_or_opens() {
    let mut kra = Kra::default();
    let kra_layers = [kra.layer("a", "", &[RED]), kra.layer("b", r#"compositeop="overlay""#, &[GREY; 2])];
    let files = [
        ("a.kra", kra.finish(2, &kra_layers)),
        ("b.psd", photoshop::varied()),
        ("a.aseprite", forest()),
        ("a.psd", psd(5, vec![psd_layer("paper", 0, 5, WHITE), psd_layer("dot", 1, 1, RED)])),
        ("a.ora", openraster([2, 1], r#"<layer src="r.png"/>"#, &[("r.png", [1, 1], RED)])),
    ];
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(5);
    for (name, sound) in files {
        folder.write(name, &sound[..sound.len() / 2]);
        let output = folder.run(&["check", name]);
        let told = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && told.contains("damaged") && !told.contains("panicked"), "{told}");
        for _ in 0..150 {
            let mut bytes = sound.clone();
            bytes[random.usize(..sound.len())] ^= 1 << random.u8(..3);
            folder.write(name, bytes);
            let opened = Loader::default().open(&Source::File(folder.path(name)));
            assert!(opened.scene.is_some() || opened.diagnostics.to_string().contains(name), "{}", opened.diagnostics);
        }
    }
}
