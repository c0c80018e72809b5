//! Blend modes that nodes lack, in every format.

use ag_psd::psd::{BlendMode, Layer};

use super::{BLUE, CLEAR, GREEN, GREY, RED, WHITE, assert_row, assert_row_within, psd, psd_layer};
use crate::{
    imports::{
        difference, order, picture, told,
        writers::{AseLayer, Kra, aseprite, openraster},
    },
    support::Folder,
};

const BACK: [u8; 4] = [20, 120, 210, 255];
const FRONT: [u8; 4] = [200, 150, 70, 255];

/// Krita's name for a mode, what Krita 5.1 makes of `FRONT` on `BACK` in it, and the mode in Photoshop, Aseprite and SVG.
type Mode = (&'static str, [u8; 3], Option<BlendMode>, Option<u16>, Option<&'static str>);

#[rustfmt::skip]
const MODES: [Mode; 29] = [
    ("multiply", [16, 71, 58], Some(BlendMode::Multiply), Some(1), Some("multiply")),
    ("screen", [204, 199, 222], Some(BlendMode::Screen), Some(2), Some("screen")),
    ("add", [220, 255, 255], Some(BlendMode::LinearDodge), Some(16), Some("plus")),
    ("overlay", [31, 141, 190], Some(BlendMode::Overlay), Some(3), Some("overlay")),
    ("soft_light", [49, 130, 193], None, None, None),
    ("soft_light_svg", [45, 130, 193], Some(BlendMode::SoftLight), Some(9), Some("soft-light")),
    ("hard_light", [154, 144, 115], Some(BlendMode::HardLight), Some(8), Some("hard-light")),
    ("vivid_light", [46, 145, 174], Some(BlendMode::VividLight), None, None),
    ("linear light", [165, 165, 95], Some(BlendMode::LinearLight), None, None),
    ("pin_light", [145, 120, 140], Some(BlendMode::PinLight), None, None),
    ("hard_mix_photoshop", [0, 255, 255], Some(BlendMode::HardMix), None, None),
    ("darken", [20, 120, 70], Some(BlendMode::Darken), Some(4), Some("darken")),
    ("lighten", [200, 150, 210], Some(BlendMode::Lighten), Some(5), Some("lighten")),
    ("darker color", [20, 120, 210], Some(BlendMode::DarkerColor), None, None),
    ("lighter color", [200, 150, 70], Some(BlendMode::LighterColor), None, None),
    ("dodge", [93, 255, 255], Some(BlendMode::ColorDodge), Some(6), Some("color-dodge")),
    ("burn", [0, 25, 91], Some(BlendMode::ColorBurn), Some(7), Some("color-burn")),
    ("linear_burn", [0, 15, 25], Some(BlendMode::LinearBurn), None, None),
    ("diff", [180, 30, 140], Some(BlendMode::Difference), Some(10), Some("difference")),
    ("exclusion", [188, 128, 164], Some(BlendMode::Exclusion), Some(11), None),
    ("subtract", [0, 0, 140], Some(BlendMode::Subtract), Some(17), None),
    ("divide", [26, 204, 255], Some(BlendMode::Divide), Some(18), None),
    ("grain_merge", [93, 143, 153], None, None, None),
    ("grain_extract", [0, 97, 255], None, None, None),
    ("hue", [152, 94, 0], Some(BlendMode::Hue), Some(12), Some("hue")),
    ("saturation", [45, 114, 175], Some(BlendMode::Saturation), Some(13), Some("saturation")),
    ("color", [145, 95, 15], Some(BlendMode::Color), Some(14), Some("color")),
    ("luminize", [83, 174, 255], Some(BlendMode::Luminosity), Some(15), Some("luminosity")),
    ("behind", [20, 120, 210], None, None, Some("dst-over")),
];

/// The file has `BACK` in every column, and over it `FRONT` in the mode of that number, if `has_mode`.
#[track_caller]
fn assert_modes(name: &str, bytes: Vec<u8>, has_mode: impl Fn(&Mode) -> bool) {
    let color = |mode: &Mode| if has_mode(mode) { [mode.1[0], mode.1[1], mode.1[2], 255] } else { BACK };
    let expected: Vec<_> = MODES.iter().map(color).collect();
    let whole_file = format!("(design_size: ({}, 1), children: [(image: {name:?})])", MODES.len());
    let folder = Folder::with_scene(&whole_file);
    folder.write(name, bytes);
    // Krita weighs the channels a little differently for a colour's luma.
    assert_row_within(2, &folder.render(&[]), &expected);
    assert_row_within(2, &picture(&folder, &[name]), &expected);
    assert!(!told(&folder, name).contains("cannot be drawn"));
}

#[test]
fn every_format_blends_as_krita_does() {
    let width = MODES.len() as u32;
    let mut kra = Kra::default();
    let mut kra_layers = vec![kra.layer("back", "", &[BACK; MODES.len()])];
    let mut psd_layers = vec![psd_layer("back", 0, width, BACK)];
    let mut ase_layers = vec![super::ase_layer("back", 0, width as i16, BACK)];
    let mut stack = r#"<layer src="back.png"/>"#.to_owned();
    for (&(krita, _, photoshop, aseprite, svg), x) in MODES.iter().zip(0..) {
        kra_layers.push(kra.layer(krita, &format!(r#"x="{x}" compositeop="{krita}""#), &[FRONT]));
        psd_layers.extend(photoshop.map(|mode| Layer { blend_mode: Some(mode), ..psd_layer(krita, x, 1, FRONT) }));
        ase_layers.extend(aseprite.map(|blend| AseLayer { blend, ..super::ase_layer(krita, x as i16, 1, FRONT) }));
        let mode = svg.map_or(format!("krita:{krita}"), |svg| format!("svg:{svg}"));
        stack.insert_str(0, &format!(r#"<layer src="front.png" x="{x}" composite-op="{mode}"/>"#));
    }
    let images = [("back.png", [width, 1], BACK), ("front.png", [1, 1], FRONT)];
    assert_modes("a.kra", kra.finish(width, &kra_layers), |_| true);
    assert_modes("a.ora", openraster([width, 1], &stack, &images), |_| true);
    assert_modes("a.psd", psd(width, psd_layers), |mode| mode.2.is_some());
    assert_modes("a.ase", aseprite([width as u16, 1], &[100], &ase_layers), |mode| mode.3.is_some());
}

#[test]
fn added_light_stops_at_white_before_its_opacity_is_applied() {
    let stack = r#"<layer src="glow.png" composite-op="svg:plus" opacity="0.5"/><layer src="sky.png"/>"#;
    let folder = Folder::new();
    folder.write(
        "a.ora",
        openraster([1, 1], stack, &[("glow.png", [1, 1], WHITE), ("sky.png", [1, 1], [0, 101, 201, 255])]),
    );
    assert_row(&picture(&folder, &["a.ora"]), &[[128, 178, 228, 255]]);
}

/// A sky that stands still, a hill at `x` = 1 that moves, and `top` over both.
fn scrolled(top: &str) -> [image::RgbaImage; 2] {
    let stack = format!(r#"{top}<layer name="hill" src="hill.png" x="1"/><layer name="sky" src="sky.png"/>"#);
    let images =
        [("sky.png", [3, 1], BLUE), ("hill.png", [1, 1], RED), ("wide.png", [3, 1], WHITE), ("dot.png", [1, 1], WHITE)];
    let folder = Folder::new();
    folder.write("a.ora", openraster([3, 1], &stack, &images));
    assert_eq!(order(&folder, &["a.ora"]), ["sky", "hill"]);
    let scene = r#"(design_size: (3, 1), children: [(image: "a.ora#sky"), (image: "a.ora#hill", position: (1, 0))])"#;
    folder.write("scene.ron", scene);
    [picture(&folder, &["a.ora"]), folder.render(&[])]
}

#[test]
fn a_tint_over_everything_holds_when_the_layers_move() {
    let [yellow, cyan] = [[255, 255, 0, 255], [0, 255, 255, 255]];
    let [start, moved] = scrolled(r#"<layer src="wide.png" composite-op="svg:difference"/>"#);
    assert_row(&start, &[yellow, cyan, yellow]);
    assert_row(&moved, &[yellow, yellow, cyan]);
}

#[test]
fn shading_on_one_layer_moves_with_it_and_leaves_no_mark_behind() {
    let cyan = [0, 255, 255, 255];
    let [start, moved] = scrolled(r#"<layer src="dot.png" x="1" composite-op="svg:difference"/>"#);
    assert_row(&start, &[BLUE, cyan, BLUE]);
    assert_row(&moved, &[BLUE, BLUE, cyan]);
}

#[test]
fn an_eraser_cuts_through_all_layers_and_inherited_alpha_lies_on_all() {
    let [start, _] = scrolled(r#"<layer src="dot.png" x="1" composite-op="svg:dst-out"/>"#);
    assert_row(&start, &[BLUE, CLEAR, BLUE]);
    let [start, _] = scrolled(r#"<layer src="dot.png" x="1" composite-op="svg:dst-in"/>"#);
    assert_row(&start, &[CLEAR, RED, CLEAR]);

    let layers = r#"<layer name="shade" src="wide.png" composite-op="svg:src-atop"/><layer src="dot.png" x="2"/><layer src="dot.png"/>"#;
    let images = [("wide.png", [3, 1], GREEN), ("dot.png", [1, 1], GREY)];
    for stack in [layers.to_owned(), format!("<stack>{layers}</stack>")] {
        let folder = Folder::with_scene(r#"(design_size: (3, 1), children: [(image: "a.ora#shade")])"#);
        folder.write("a.ora", openraster([3, 1], &stack, &images));
        assert_row(&picture(&folder, &["a.ora"]), &[GREEN, CLEAR, GREEN]);
        assert_row(&folder.render(&[]), &[GREEN; 3]);
    }
}

/// The whole file is flattened in one go, and the scene is drawn node by node.
#[test]
fn the_nodes_of_random_files_add_up_to_the_flattened_picture() {
    for seed in 0..6 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut layers = Vec::new();
        for index in 0..8 {
            let cel = |_| {
                let color = [random.u8(40..220), random.u8(40..220), random.u8(40..220), random.u8(100..)];
                ([random.i16(-20..70), random.i16(-4..6), random.i16(20..90), 8], color)
            };
            let cels = (0..2).map(cel).collect();
            // Normal, Multiply, Overlay and Soft Light. The last layer is one that no node can draw.
            let blend = if index == 7 { 3 } else { random.choice([0, 0, 0, 1, 3, 9]).unwrap() };
            layers.push(AseLayer { name: "a", blend, transparency: random.u8(..100), cels, ..AseLayer::default() });
        }
        layers[0] = AseLayer { name: "sky", cels: vec![([0, 0, 100, 10], BACK)], ..AseLayer::default() };
        let folder = Folder::with_scene(r#"(design_size: (100, 10), children: [(image: "a.ase")])"#);
        folder.write("a.ase", aseprite([100, 10], &[100, 100], &layers));
        let worst = difference(&picture(&folder, &["a.ase"]), &folder.render(&[]));
        assert!(worst <= 4, "seed {seed}: {worst}");
    }
}

#[test]
fn an_overlay_that_moves_is_played_on_the_layers_behind_it() {
    let cels = vec![([0, 0, 1, 1], WHITE), ([1, 0, 1, 1], WHITE)];
    let layers = [
        super::ase_layer("sky", 0, 2, BLUE),
        super::ase_layer("hill", 1, 1, RED),
        AseLayer { name: "light", blend: 10, cels, ..AseLayer::default() },
    ];
    let folder = Folder::new();
    folder.write("a.ase", aseprite([2, 1], &[100, 100], &layers));
    assert_row(&picture(&folder, &["a.ase"]), &[[255, 255, 0, 255], RED]);
    assert_row(&picture(&folder, &["a.ase", "--time", "0.15"]), &[BLUE, [0, 255, 255, 255]]);
}
