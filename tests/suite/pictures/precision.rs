//! Pictures are as exact far from the origin, and late on the clock, as at 0.

use glam::DVec2;

use super::{
    art::{BLACK, GREEN, noise},
    compare::{EXACT, ROUNDING, assert_alike, assert_pixels},
    draw::Easel,
};

/// Every layer is back where it began after 96 points of camera, or after 12 seconds.
const PERIODIC: &str = r#"design_size: (160, 120), children: [(layers: [
    (image: "tile.png", repeat: XY, ratio: 0.5, offset: (0.3, 0.7), autoscroll: (4, -8)),
    (image: "tile.png", repeat: X, mirror: true, offset: (0.6, 10.2), autoscroll: (8, 0), ratio: (1, 0)),
    (size: (48, 48), repeat: XY, autoscroll: (-4, 4), children: [(image: "tile.png", scale: 0.6, position: (1.4, 2.2))]),
])]"#;

fn easel() -> Easel {
    let easel = Easel::new();
    easel.folder.paint("tile.png", 48, 48, noise);
    easel
}

#[test]
fn a_million_periods_by_camera_equal_none() {
    let mut easel = easel();
    let first = easel.draw(PERIODIC);
    for periods in [1e6, -1e6, 1e7] {
        let mut scene = easel.open(PERIODIC);
        scene.view_mut().camera = DVec2::splat(96.0 * periods);
        assert_alike(&periods.to_string(), &easel.picture(&mut scene), &first, ROUNDING);
    }
}

#[test]
fn a_million_periods_by_clock_equal_none() {
    let mut easel = easel();
    let mut scene = easel.open(PERIODIC);
    scene.set_time(0.11);
    let first = easel.picture(&mut scene);
    scene.set_time(12e6 + 0.11);
    assert_alike("late", &easel.picture(&mut scene), &first, ROUNDING);
}

#[test]
fn nodes_placed_at_a_billion_are_exact_when_seen_from_there() {
    let mut easel = easel();
    let [near, far] = [0.0, 1e9].map(|at| {
        let place = |x: f64, y: f64| format!("({}, {})", at + x, at + y);
        easel.draw(&format!(
            r#"design_size: (160, 120), camera: (start: {}), children: [(layers: [
                (image: "tile.png", offset: {}, scale: 2),
                (children: [
                    (image: "tile.png", position: {}, scale: 0.4),
                    (image: "tile.png", position: {}, rotation: 20),
                    (image: "tile.png", position: (-50, -50), scale: 0.4),
                ]),
            ])]"#,
            place(0.125, 0.0),
            place(3.375, 5.25),
            place(120.75, 10.125),
            place(90.25, 60.75),
        ))
    });
    assert_ne!(near[(50, 60)].0, BLACK);
    assert_alike("far", &far, &near, ROUNDING);
}

#[test]
fn a_fill_two_billion_wide_has_its_edges_in_place() {
    let mut easel = Easel::new();
    let mut scene = easel.open(
        r##"design_size: (100, 40), children: [(layers: [(fill: "#00ff00", size: (2e9, 20), offset: (-1e9, 10))])]"##,
    );
    for (camera, columns) in [(0.0, 0..100), (-1e9 - 30.0, 30..100), (-1e9 - 31.0, 31..100), (1e9 - 70.0, 0..70)] {
        scene.view_mut().camera.x = camera;
        let color = |x, y| if columns.contains(&x) && (10..30).contains(&y) { GREEN } else { BLACK };
        assert_pixels(&camera.to_string(), &easel.picture(&mut scene), EXACT, color);
    }
}
