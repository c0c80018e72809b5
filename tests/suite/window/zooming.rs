//! Zoom and dolly, about the pointer.

use image::RgbaImage;
use multiplane::glam::DVec2;

use super::{
    driver::Viewer,
    markers::{BLUE, HUD, LAYERS, SCENE, WHITE, find, open},
};

/// Does `script` at `pointer`, and checks that each layer was scaled about that point by
/// `scale(ratio, factor)`. Returns the factor, which is the scale of the layer of ratio 1.
#[track_caller]
fn magnify(viewer: &Viewer, pointer: [u32; 2], script: &str, scale: fn(f64, f64) -> f64) -> f64 {
    let before = viewer.picture();
    viewer.act(&format!("mousemove {} {} {script}", pointer[0], pointer[1]));
    viewer.until("a change", |picture| *picture != before);
    viewer.until_idle();
    let (after, pointer) = (viewer.picture(), DVec2::from(pointer.map(f64::from)));
    let reach = |picture: &RgbaImage, color| find(picture, color).unwrap().point(DVec2::splat(0.5)) - pointer;
    let factor = reach(&after, BLUE).length() / reach(&before, BLUE).length();
    for (color, ratio, _) in LAYERS {
        let (actual, expected) = (reach(&after, color), reach(&before, color) * scale(ratio, factor));
        assert!(actual.abs_diff_eq(expected, 2.0), "ratio {ratio}: {actual} from the pointer, not {expected}");
        let growth = find(&after, color).unwrap().size() - find(&before, color).unwrap().size() * scale(ratio, factor);
        assert!(growth.abs().max_element() < 2.5, "ratio {ratio}: its size is off by {growth}");
    }
    assert_eq!(find(&after, WHITE), Some(HUD));
    factor
}

fn zoom(_: f64, factor: f64) -> f64 {
    factor
}

fn dolly(ratio: f64, factor: f64) -> f64 {
    1.0 / (1.0 - ratio * (1.0 - 1.0 / factor))
}

#[test]
fn ctrl_and_the_wheel_zoom_all_layers_alike() {
    let (_folder, viewer) = open(SCENE);
    assert!(magnify(&viewer, [100, 60], "keydown ctrl click 4 keyup ctrl", zoom) > 1.1);
    assert!(magnify(&viewer, [380, 130], "keydown ctrl click 4 keyup ctrl", zoom) > 1.1);
}

#[test]
fn plus_and_minus_zoom() {
    let (_folder, viewer) = open(SCENE);
    assert!(magnify(&viewer, [60, 200], "key minus", zoom) < 0.9);
    assert!(magnify(&viewer, [60, 200], "key plus", zoom) > 1.1);
}

#[test]
fn alt_and_the_wheel_dolly_each_layer_by_its_ratio() {
    let (_folder, viewer) = open(SCENE);
    assert!(magnify(&viewer, [100, 60], "keydown alt click 4 keyup alt", dolly) > 1.1);
}

#[test]
fn a_dolly_keeps_its_point_under_a_zoom_and_home_undoes_both() {
    let (folder, viewer) = open(SCENE);
    magnify(&viewer, [390, 100], "key plus key plus key plus", zoom);
    assert!(magnify(&viewer, [20, 100], "keydown alt click 4 keyup alt", dolly) > 1.1);
    viewer.act("key Home");
    viewer.until_equal(&folder.render(&[]));
}
