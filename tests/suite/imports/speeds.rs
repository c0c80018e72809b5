//! The speeds of a paint file's layers.

use super::{
    layers,
    writers::{AseLayer, aseprite},
};
use crate::support::Folder;

/// How far each layer moves when the camera does by 100. Each is a rectangle on a canvas of 160×90.
fn moves(rectangles: &[(&'static str, [i16; 4])], options: &[&str]) -> Vec<f64> {
    let layer = |(&(name, place), shade): (_, u8)| AseLayer {
        name,
        cels: vec![(place, [shade * 40, 90, 0, 255])],
        ..AseLayer::default()
    };
    let folder = Folder::new();
    folder.write("a.aseprite", aseprite([160, 90], &[100], &rectangles.iter().zip(0..).map(layer).collect::<Vec<_>>()));
    let moved = layers(&folder, &[&["a.aseprite", "--camera", "-100,0"], options].concat());
    moved.iter().map(|layer| layer["corners"][0][0].as_f64().unwrap()).collect()
}

const SKY: (&str, [i16; 4]) = ("sky", [0, 0, 160, 90]);

#[test]
fn a_layer_that_only_adorns_the_one_below_moves_with_it() {
    let town = [
        SKY,
        ("tower", [60, 20, 30, 70]),
        ("tower_windows", [65, 30, 6, 20]),
        ("Layer 4", [72, 75, 8, 15]),
        ("Layer 5", [0, 80, 160, 10]),
    ];
    assert_eq!(moves(&town, &[]), [16.0, 40.0, 40.0, 40.0, 100.0]);
    assert_eq!(moves(&town, &["--reverse"]), [16.0, 40.0, 40.0, 40.0, 100.0]);
}

#[test]
fn scenery_that_lies_wholly_on_other_scenery_keeps_its_own_speed() {
    for front in [("Layer 3", [0, 60, 160, 30]), ("Layer 3", [30, 60, 20, 30]), ("trees", [30, 50, 20, 20])] {
        assert_eq!(moves(&[SKY, ("Layer 2", [0, 40, 160, 50]), front], &[]), [16.0, 40.0, 100.0], "{front:?}");
    }
}

#[test]
fn what_is_in_the_sky_is_slower_than_the_ground_that_it_is_painted_after() {
    for cloud in ["cloud", "Layer 4"] {
        let forest = [SKY, ("green", [0, 50, 160, 40]), ("trees", [0, 65, 160, 25]), (cloud, [20, 10, 40, 12])];
        assert_eq!(moves(&forest, &[]), [6.0, 40.0, 100.0, 16.0], "{cloud}");
    }
    // One that is painted over a mountain is in front of it.
    assert_eq!(moves(&[SKY, ("mountain", [0, 15, 160, 75]), ("cloud", [20, 10, 40, 12])], &[]), [16.0, 40.0, 100.0]);
}
