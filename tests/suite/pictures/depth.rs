//! Nodes off the plane z = 0.

use super::{
    art::{BLACK, BLUE, GREEN, RED, WHITE},
    compare::{EXACT, assert_pixels},
    draw::{BACKENDS, Easel, render_on},
};
use crate::support::Folder;

/// How far the eye is from a design that is 100 high.
const EYE: f64 = 86.602_540_378_443_86;

/// How many times the eye's distance away a floor along y = 0 is, in a row of a view that is 100 high.
fn floor_depth(row: u32) -> f64 {
    50.0 / (f64::from(row) + 0.5 - 50.0)
}

#[test]
fn only_what_is_within_a_hundredth_of_the_eye_is_clipped() {
    let mut easel = Easel::new();
    for (share, color) in [(-1000.0, GREEN), (0.989, GREEN), (0.991, BLACK), (1.0, BLACK), (1.5, BLACK)] {
        let picture = easel.draw(&format!(
            r##"design_size: (100, 100), children: [
                (fill: "#00ff00", size: (1e6, 1e6), anchor: (0.5, 0.5), position_z: {}),
            ]"##,
            EYE * share
        ));
        assert_pixels(&share.to_string(), &picture, EXACT, |_, _| color);
    }
}

#[test]
fn a_floor_that_runs_behind_the_eye_is_cut_at_the_near_plane() {
    // It lies 0.2 below the eye, so a hundredth of the eye's distance is 20 pixels below the horizon.
    let folder = Folder::with_scene(
        r##"Scene(design_size: (100, 100), children: [
            (fill: "#00ff00", size: (1000, 1000), anchor: (0.5, 0.5), position: (50, 49.8), rotation_3d: (-90, 0, 0)),
        ])"##,
    );
    for backend in BACKENDS {
        let color = |_, y| if (50..70).contains(&y) { GREEN } else { BLACK };
        assert_pixels(backend, &render_on(backend, &folder, &[]), EXACT, color);
    }
}

#[test]
fn a_repeating_floor_recedes_to_the_horizon() {
    let folder = Folder::with_scene(
        r#"Scene(design_size: (100, 100), children: [(rotation_3d: (-90, 0, 0), layers: [
            (image: "squares.png", size: (62, 62), offset: (0.13, 0.29), repeat: XY, filter: Nearest),
        ])])"#,
    );
    folder.paint("squares.png", 2, 2, |x, y| if x == y { RED } else { BLUE });
    for backend in BACKENDS {
        let picture = render_on(backend, &folder, &[]);
        assert_pixels(backend, &picture, EXACT, |x, y| {
            let depth = floor_depth(y);
            let across = (50.0 + (f64::from(x) + 0.5 - 50.0) * depth - 0.13) / 31.0;
            let away = ((depth - 1.0) * EYE - 0.29) / 31.0;
            // A hundredth of a pixel, in squares.
            let is_on_edge = |at: f64, per_pixel: f64| (at - at.round()).abs() < per_pixel / 31.0 / 100.0;
            match y {
                ..=50 => BLACK,
                _ if is_on_edge(across, depth * 4.0) || is_on_edge(away, depth * depth * EYE / 50.0) => {
                    if picture[(x, y)].0 == RED { RED } else { BLUE }
                }
                _ if (across.floor() + away.floor()) % 2.0 == 0.0 => BLUE,
                _ => RED,
            }
        });
    }
}

#[test]
fn a_repeating_floor_goes_grey_in_the_distance_and_is_sharp_nearby() {
    let mut easel = Easel::new();
    easel.folder.paint("squares.png", 32, 32, |x, y| if x / 16 == y / 16 { BLACK } else { WHITE });
    let picture = easel.draw(
        r#"design_size: (100, 100),
        children: [(rotation_3d: (-90, 0, 0), layers: [(image: "squares.png", repeat: XY, offset: (0, 4))])]"#,
    );
    let contrast = |y| {
        let row = || (0..100).map(|x| picture[(x, y)][0]);
        (row().min().unwrap(), row().max().unwrap())
    };
    for y in 51..58 {
        assert!(matches!(contrast(y), (126.., ..=130)), "row {y} ranges over {:?}", contrast(y));
    }
    assert_eq!(contrast(93), (0, 255));
}
