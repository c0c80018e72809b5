//! Alpha, gradients and blending.

use super::{
    art::{CLEAR, WHITE},
    compare::{EXACT, ROUNDING, assert_pixels},
    draw::Easel,
};

#[test]
fn white_on_transparent_black_has_no_dark_fringes() {
    let mut easel = Easel::new();
    easel.folder.paint("spots.png", 48, 48, |x, y| if x % 7 < 3 && y % 5 < 3 { WHITE } else { CLEAR });
    for scale in [0.13, 0.5, 0.8, 1.0, 1.5, 5.3] {
        for more in ["", "repeat: XY", "rotation: 17", "rotation_3d: (-50, 20, 0)", "region: (1, 1, 30, 30)"] {
            let picture = easel.draw(&format!(
                r##"design_size: (100, 100), background: "#ffffff", children: [(layers: [
                    (image: "spots.png", offset: (10.37, 20.5), scale: {scale}, {more}),
                ])]"##
            ));
            assert_pixels(&format!("{scale} {more}"), &picture, EXACT, |_, _| WHITE);
        }
    }
}

#[test]
fn pictures_keep_straight_alpha() {
    let picture = Easel::new()
        .draw(r##"design_size: (8, 4), background: "#00000000", children: [(fill: "#ff804080", size: (4, 4))]"##);
    assert_pixels("half", &picture, ROUNDING, |x, _| if x < 4 { [255, 128, 64, 128] } else { CLEAR });
}

#[test]
fn a_gradient_runs_from_top_to_bottom() {
    let picture = Easel::new()
        .draw(r##"design_size: (4, 51), children: [(gradient: (top: "#ff0000", bottom: "#0000ff"), size: (4, 51))]"##);
    assert_pixels("ramp", &picture, ROUNDING, |_, y| [253 - 5 * y as u8, 0, 2 + 5 * y as u8, 255]);
}

#[test]
fn blend_modes_work_on_srgb_values() {
    let mut easel = Easel::new();
    let cases = [
        ("Normal", 1.0, [204, 102, 51]),
        ("Normal", 0.5, [152, 101, 76]),
        ("Add", 1.0, [255, 202, 151]),
        ("Multiply", 1.0, [80, 40, 20]),
        ("Multiply", 0.5, [90, 70, 60]),
        ("Screen", 1.0, [224, 162, 131]),
    ];
    for (blend, opacity, [r, g, b]) in cases {
        let picture = easel.draw(&format!(
            r##"design_size: (4, 4), background: "#646464",
            children: [(fill: "#cc6633", size: (4, 4), blend: {blend}, opacity: {opacity})]"##
        ));
        assert_pixels(&format!("{blend} {opacity}"), &picture, ROUNDING, |_, _| [r, g, b, 255]);
    }
}
