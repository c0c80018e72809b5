//! Repeating layers: no gaps, joints or strays.

use super::{
    art::{BLACK, BLUE, GREEN, RED, noise},
    compare::{EXACT, ROUNDING, Tolerance, assert_alike, assert_pixels},
    draw::{BACKENDS, Easel, render_on},
};
use crate::support::Folder;

/// A repeat may be one quad or many, and a subtree is always many.
const BOTH_WAYS: [&str; 2] = ["", r##"children: [(fill: "#00000000", size: (1, 1))]"##];

#[test]
fn a_small_tile_covers_a_very_wide_window() {
    let mut easel = Easel::new();
    easel.folder.paint("tile.png", 64, 64, noise);
    let picture = easel.draw(
        r#"design_size: (5120, 1440), camera: (start: (1000, 32)),
        children: [(layers: [(image: "tile.png", repeat: XY)])]"#,
    );
    assert_pixels("tiles", &picture, EXACT, |x, y| noise((x + 1000) % 64, y % 64));
}

#[test]
fn a_small_tile_covers_a_very_wide_window_at_zoom_a_tenth() {
    let folder = Folder::with_scene(r#"Scene(children: [(layers: [(image: "tile.png", repeat: XY)])])"#);
    folder.paint("tile.png", 64, 64, |_, _| GREEN);
    let picture = folder.render(&["--size", "5120x1440", "--zoom", "0.1", "--camera", "-777.7,333.3"]);
    assert_pixels("tiles", &picture, EXACT, |_, _| GREEN);
}

#[test]
fn a_solid_tile_shows_no_marks_between_repeats() {
    let mut easel = Easel::new();
    // A gap shows the background, and an overlap shows twice the colour.
    easel.folder.paint("tile.png", 17, 13, |_, _| [255, 0, 0, 128]);
    for (offset, scale) in [(0.37, 1.5), (0.5, 1.0), (0.0, 1.5), (0.25, -0.75), (0.1, 0.3), (0.5, 7.0)] {
        for more in BOTH_WAYS.into_iter().chain(["mirror: true", "filter: Nearest"]) {
            let picture = easel.draw(&format!(
                r#"design_size: (300, 200), children: [(layers: [
                    (image: "tile.png", repeat: XY, offset: ({offset}, {offset}), scale: {scale}, {more}),
                ])]"#
            ));
            assert_pixels(&format!("{offset} {scale} {more}"), &picture, ROUNDING, |_, _| [128, 0, 0, 255]);
        }
    }
}

#[test]
fn a_turned_repeat_shows_no_marks_between_repeats() {
    let mut easel = Easel::new();
    easel.folder.paint("tile.png", 17, 13, |_, _| [255, 0, 0, 128]);
    for more in BOTH_WAYS {
        let picture = easel.draw(&format!(
            r#"design_size: (300, 200), children: [(rotation: 31, layers: [(image: "tile.png", repeat: XY, {more})])]"#
        ));
        assert_pixels(more, &picture, ROUNDING, |_, _| [128, 0, 0, 255]);
    }
}

#[test]
fn repeating_along_x_draws_no_line_along_the_top_edge() {
    let mut easel = Easel::new();
    easel.folder.paint("hills.png", 32, 32, |_, y| if y < 16 { [0, 0, 255, 0] } else { RED });
    for scale in [0.5, 1.0, 1.5, 6.0] {
        for more in BOTH_WAYS {
            let picture = easel.draw(&format!(
                r#"design_size: (128, 200), children: [(layers: [
                    (image: "hills.png", repeat: X, offset: (0.3, 2.6), scale: {scale}, {more}),
                ])]"#
            ));
            assert_pixels(&format!("{scale} {more}"), &picture, EXACT, |x, y| match 199.5 - f64::from(y) - 2.6 {
                ..0.0 => BLACK,
                height if height < 14.0 * scale => RED,
                height if height > 18.0 * scale => BLACK,
                _ => picture[(x, y)].0,
            });
        }
    }
}

#[test]
fn filtering_reads_across_the_joint() {
    let mut easel = Easel::new();
    easel.folder.paint("tile.png", 2, 1, |x, _| [RED, BLUE][x as usize]);
    for more in BOTH_WAYS {
        let picture = easel.draw(&format!(
            r#"design_size: (16, 1), children: [(layers: [(image: "tile.png", repeat: X, offset: (0.5, 0), {more})])]"#
        ));
        assert_pixels(more, &picture, ROUNDING, |_, _| [128, 0, 128, 255]);
    }
}

#[test]
fn a_repeated_region_has_its_own_period_and_shows_nothing_of_its_neighbours() {
    let mut easel = Easel::new();
    let is_inside = |x, y| (20..44).contains(&x) && (8..24).contains(&y);
    easel.folder.paint("sheet.png", 64, 64, |x, y| if is_inside(x, y) { noise(x - 20, y - 8) } else { RED });
    easel.folder.paint("alone.png", 24, 16, noise);
    for scale in [0.3, 1.0, 2.7] {
        for more in BOTH_WAYS {
            let [region, alone] = [r#""sheet.png", region: (20, 8, 24, 16)"#, r#""alone.png""#].map(|image| {
                easel.draw(&format!(
                    "design_size: (200, 100), children: [(layers: [
                        (image: {image}, repeat: XY, offset: (0.37, 0.61), scale: {scale}, {more}),
                    ])]"
                ))
            });
            assert_alike(&format!("{scale} {more}"), &region, &alone, ROUNDING);
        }
    }
}

#[test]
fn mirror_flips_every_other_copy() {
    let mut easel = Easel::new();
    easel.folder.paint("tile.png", 10, 10, noise);
    let fold = |at: u32| (at % 20).min(19 - at % 20);
    for more in BOTH_WAYS {
        let picture = easel.draw(&format!(
            r#"design_size: (60, 50), children: [(layers: [(image: "tile.png", repeat: XY, mirror: true, {more})])]"#
        ));
        assert_pixels(more, &picture, EXACT, |x, y| noise(fold(x), fold(y)));
    }
}

#[test]
fn a_layer_wider_than_any_texture_draws_whole_and_without_joints() {
    const WIDTH: u32 = 20_000;
    let folder =
        Folder::with_scene(r#"Scene(children: [(layers: [(image: "wide.png", repeat: X)])], policy: NoScale)"#);
    let stripes = |x: u32, y: u32| [(x % 5 * 60) as u8, (x / 79) as u8, y as u8, 255];
    folder.paint("wide.png", WIDTH, 256, stripes);
    for backend in BACKENDS {
        // Each pixel lies halfway between two texels, so one that is misread at a joint shows.
        let picture = render_on(backend, &folder, &["--size", "20100x32", "--camera", "0.5,100"]);
        assert_pixels(backend, &picture, Tolerance { levels: 2, pixels: 0 }, |x, y| {
            let [left, right] = [x, x + 1].map(|x| stripes(x % WIDTH, y + 124));
            std::array::from_fn(|channel| left[channel].midpoint(right[channel]))
        });
    }
}
