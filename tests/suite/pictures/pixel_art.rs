//! `Nearest`, and the policies that keep pixels square.

use glam::DVec2;

use super::{
    art::{BLACK, WHITE, noise},
    compare::{EXACT, assert_pixels},
    draw::{BACKENDS, Easel, render_on},
};
use crate::support::Folder;

#[test]
fn no_layer_reverses_as_the_camera_creeps() {
    const RATIOS: [f64; 6] = [0.1, 0.25, 0.5, 0.9, 1.0, 1.7];
    let mut easel = Easel::new();
    // Each column says which it is. Both sizes, since large and small images are drawn differently.
    for width in [8, 250] {
        easel.folder.paint(&format!("{width}.png"), width, 2, |x, _| [x as u8, 255, 0, 255]);
    }
    let layer = |(row, ratio): (usize, &f64)| {
        let y = row * 4;
        format!(
            r#"(image: "250.png", ratio: {ratio}, offset: (0, {y})),
            (image: "8.png", ratio: {ratio}, offset: (60, {y}), anchor: (0, -1)),"#
        )
    };
    let layers: String = RATIOS.iter().enumerate().map(layer).collect();
    let mut scene =
        easel.open(&format!("design_size: (80, 24), policy: PixelPerfect, children: [(layers: [{layers}])]"));
    scene.set_window((240, 72));

    let mut last = [[0; 2]; RATIOS.len()];
    for step in 0..240 {
        let camera = f64::from(step) / 24.0;
        scene.view_mut().camera.x = camera;
        let picture = easel.picture(&mut scene);
        for ((row, ratio), last) in (0..).zip(RATIOS).zip(&mut last) {
            let large = 71 - row * 12;
            let small = 65 - row * 12;
            let moved = [
                (0..3).map(|x| u32::from(picture[(x, large)][0])).sum(),
                180 - (0..240).find(|&x| picture[(x, small)].0 != BLACK).unwrap(),
            ];
            for (moved, last) in moved.into_iter().zip(last) {
                assert!(moved >= *last, "ratio {ratio} steps back at camera {camera}");
                assert!((f64::from(moved) - camera * ratio * 3.0).abs() < 0.51, "ratio {ratio} is off at {camera}");
                *last = moved;
            }
        }
    }
}

#[test]
fn every_art_pixel_is_equally_wide_at_one_and_a_half_times_the_size() {
    let folder = Folder::with_scene(
        r#"Scene(design_size: (40, 30), policy: PixelPerfect, children: [(layers: [(image: "art.png", repeat: XY)])])"#,
    );
    folder.paint("art.png", 40, 30, noise);
    for backend in BACKENDS {
        // Three and a half pixels a point would fit. The second camera puts texel edges on pixel centres.
        for (camera, shift) in [("0,0", 0), ("0.5,-0.5", 2)] {
            let picture = render_on(backend, &folder, &["--size", "141x106", "--camera", camera]);
            assert_pixels(&format!("{backend} {camera}"), &picture, EXACT, |x, y| match (x, y) {
                (10..130, 8..98) => noise((x - 10 + shift) / 3 % 40, (y - 8 + shift) / 3 % 30),
                _ => BLACK,
            });
        }
    }
}

#[test]
fn a_sprite_on_a_half_pixel_has_equal_pixels_out_to_its_edges() {
    let mut easel = Easel::new();
    easel.folder.paint("art.png", 4, 4, noise);
    let sprite = r#"(image: "art.png", filter: Nearest, scale: 2, position: (10.5, 10.5))"#;
    for side in [24, 200] {
        let picture = easel.draw(&format!("design_size: ({side}, {side}), children: [{sprite}]"));
        for (x, y) in (0..4).flat_map(|y| (0..4).map(move |x| (x, y))) {
            let count = picture.pixels().filter(|pixel| pixel.0 == noise(x, y)).count();
            assert_eq!(count, 4, "texel ({x}, {y}) in a window of {side}");
        }
    }
}

#[test]
fn no_scale_draws_one_to_one_in_any_window() {
    let mut easel = Easel::new();
    easel.folder.paint("art.png", 20, 10, noise);
    let mut scene =
        easel.open(r##"policy: NoScale, background: "#ffffff", children: [(image: "art.png", marks: [Top, Left])]"##);
    scene.view_mut().camera = DVec2::splat(5.0);
    for window in [(33, 21), (301, 77)] {
        scene.set_window(window);
        let color = |x, y| if x < 20 && y < 10 { noise(x, y) } else { WHITE };
        assert_pixels(&format!("{window:?}"), &easel.picture(&mut scene), EXACT, color);
    }
}
