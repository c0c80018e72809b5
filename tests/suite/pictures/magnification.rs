//! Zoom and dolly.

use glam::DVec2;
use multiplane::{Magnification, View};

use super::{
    art::{BLACK, BLUE, GREEN, RED, WHITE},
    compare::{EXACT, assert_pixels},
    draw::Easel,
};
use crate::support::Folder;

/// Bars 20 wide across the middle of the view, and a HUD. The last layer is passed at a dolly of 2.
const BARS: &str = r##"Scene(design_size: (200, 100), children: [
    (layers: [
        (fill: "#ff0000", size: (20, 2), offset: (90, 50), ratio: 0),
        (fill: "#00ff00", size: (20, 2), offset: (90, 44), ratio: 1),
        (fill: "#0000ff", size: (20, 2), offset: (90, 54), ratio: 2),
    ]),
    (fill: "#ffffff", size: (20, 2), position: (90, 90)),
])"##;

/// Of the bars of ratio 0, 1 and 2, and of the HUD.
fn widths(args: &[&str]) -> [usize; 4] {
    let picture = Folder::with_scene(BARS).render(args);
    let width = |color| picture.rows().map(|row| row.filter(|pixel| pixel.0 == color).count()).max().unwrap();
    [RED, GREEN, BLUE, WHITE].map(width)
}

#[test]
fn under_dolly_ratio_zero_keeps_its_size_and_ratio_one_follows() {
    assert_eq!(widths(&["--dolly", "1.5"]), [20, 30, 60, 20]);
    assert_eq!(widths(&["--dolly", "0.5"]), [20, 10, 6, 20]);
}

#[test]
fn a_layer_that_the_camera_has_passed_is_not_drawn() {
    assert_eq!(widths(&["--dolly", "2"]), [20, 40, 0, 20]);
    assert_eq!(widths(&["--dolly", "4"]), [20, 80, 0, 20]);
}

#[test]
fn zoom_magnifies_all_layers_alike_and_not_the_hud() {
    assert_eq!(widths(&["--zoom", "3"]), [60, 60, 60, 20]);
}

#[test]
fn the_point_that_is_zoomed_about_stays_put_on_every_layer() {
    let mut easel = Easel::new();
    let kinds: [fn(&mut View) -> &mut Magnification; 2] = [|view| &mut view.zoom, |view| &mut view.dolly];
    for (kind, magnification) in kinds.into_iter().enumerate() {
        for ratio in [0.0, 0.4, 1.0, 1.2] {
            let mut scene = easel.open(&format!(
                r##"design_size: (200, 100), camera: (start: (50, 0)), children: [(layers: [
                    (fill: "#ffffff", size: (900, 900), ratio: {ratio}, offset: ({}, 30)),
                ])]"##,
                150.0 + 50.0 * ratio
            ));
            // The layer's corner is at (150, 30). Zooming about it must keep it there.
            for factor in [1.0, 1.5, 3.0, 0.5, 2.0] {
                let now = magnification(scene.view_mut());
                *now = now.about(DVec2::new(0.75, 0.3), factor);
                let color = |x, y| if x >= 150 && y < 70 { WHITE } else { BLACK };
                assert_pixels(&format!("{kind} {ratio} {factor}"), &easel.picture(&mut scene), EXACT, color);
            }
        }
    }
}

#[test]
fn a_second_point_stays_put_after_a_first_zoom() {
    let mut easel = Easel::new();
    let mut scene = easel.open(
        r##"design_size: (200, 100), children: [(layers: [(fill: "#ffffff", size: (900, 900), offset: (120, 40))])]"##,
    );
    // Doubling about the centre takes the corner to (140, 30).
    scene.view_mut().zoom = Magnification::new(2.0).about(DVec2::new(0.7, 0.3), 5.0);
    assert_pixels("corner", &easel.picture(&mut scene), EXACT, |x, y| if x >= 140 && y < 70 { WHITE } else { BLACK });
}
