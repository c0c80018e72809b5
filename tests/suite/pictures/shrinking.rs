//! Images that are drawn smaller than they are.

use super::{
    art::{BLACK, GREEN, RED, WHITE},
    compare::{EXACT, ROUNDING, assert_pixels},
    draw::Easel,
};

#[test]
fn a_fine_checkerboard_goes_grey() {
    let mut easel = Easel::new();
    easel.folder.paint("checks.png", 256, 256, |x, y| if (x + y) % 2 == 0 { BLACK } else { WHITE });
    for scale in ["0.55", "0.3", "0.07", "(1, 0.2)", "(-0.2, 3)"] {
        for turn in ["rotation: 0", "rotation: 25"] {
            let picture = easel.draw(&format!(
                r#"design_size: (64, 64), children: [({turn}, layers: [
                    (image: "checks.png", scale: {scale}, offset: (0.3, 0.3), repeat: XY),
                ])]"#
            ));
            assert_pixels(&format!("{scale} {turn}"), &picture, ROUNDING, |_, _| [128, 128, 128, 255]);
        }
    }
}

#[test]
fn nearest_is_never_averaged() {
    let mut easel = Easel::new();
    easel.folder.paint("checks.png", 96, 96, |x, y| if (x + y) % 2 == 0 { BLACK } else { WHITE });
    let picture =
        easel.draw(r#"design_size: (32, 32), children: [(image: "checks.png", size: (32, 32), filter: Nearest)]"#);
    assert_pixels("thirds", &picture, EXACT, |x, y| if (x + y) % 2 == 0 { BLACK } else { WHITE });
}

#[test]
fn a_shrunk_region_shows_nothing_of_its_neighbours() {
    let mut easel = Easel::new();
    let is_inside = |x, y| (37..138).contains(&x) && (51..128).contains(&y);
    easel.folder.paint("sheet.png", 200, 200, |x, y| if is_inside(x, y) { GREEN } else { RED });
    for scale in [0.03, 0.11, 0.3, 0.55] {
        for turn in ["rotation: 0", "rotation: 25", "rotation_3d: (-60, 20, 0)"] {
            let picture = easel.draw(&format!(
                r#"design_size: (80, 80), children: [
                    (image: "sheet.png", region: (37, 51, 101, 77), position: (10.3, 30.6), scale: {scale}, {turn}),
                ]"#
            ));
            let label = format!("{scale} {turn}");
            assert!(picture.pixels().any(|pixel| pixel.0 == GREEN), "{label}: nothing is drawn");
            assert_pixels(&label, &picture, EXACT, |x, y| if picture[(x, y)].0 == BLACK { BLACK } else { GREEN });
        }
    }
}

#[test]
fn a_thin_line_keeps_its_weight_in_an_image_of_odd_width() {
    let mut easel = Easel::new();
    let is_wrong = |&width: &u32| {
        // The middle column lies on the line between two texels of the halved image.
        easel.folder.paint(&format!("{width}.png"), width, 1, |x, _| if x == width / 2 { WHITE } else { BLACK });
        let size = format!("({}, 1)", width.div_ceil(2));
        let picture = easel.draw(&format!(r#"design_size: {size}, children: [(image: "{width}.png", size: {size})]"#));
        !(120..=136).contains(&picture.pixels().map(|pixel| u32::from(pixel[0])).sum::<u32>())
    };
    let wrong: Vec<u32> = (31..128).step_by(4).filter(is_wrong).collect();
    assert!(wrong.is_empty(), "at half size, the line is lost or doubled in images of these widths: {wrong:?}");
}
