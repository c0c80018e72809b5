//! Text, judged by where its ink lies.

use std::ops::Range;

use image::RgbaImage;

use super::{
    compare::{EXACT, ROUNDING, assert_alike, assert_pixels},
    draw::Easel,
};

/// A node whose top left is at pixel (10, 10).
fn scene(fields: &str) -> String {
    format!(r#"design_size: (240, 160), children: [(name: "text", position: (10, 150), anchor: (0, 1), {fields})]"#)
}

/// The columns and rows that have ink, among `rows`.
fn ink(picture: &RgbaImage, rows: Range<u32>) -> [Range<u32>; 2] {
    let inked = || picture.enumerate_pixels().filter(|(_, y, pixel)| rows.contains(y) && pixel[0] > 32);
    [0, 1].map(|axis| {
        let places = || inked().map(|(x, y, _)| [x, y][axis]);
        places().min().expect("there is no ink")..places().max().unwrap() + 1
    })
}

#[test]
fn text_fills_its_box_and_stays_inside() {
    let mut easel = Easel::new();
    let picture = easel.draw(&scene(r#"text: "Hedgehog\nHill", font_size: 40"#));
    let corner = &easel.folder.dump(&[])["nodes"][0]["corners"][1];
    let right = corner[0].as_f64().unwrap();
    let bottom = 160.0 - corner[1].as_f64().unwrap();
    assert_eq!(bottom, 110.0);
    let [columns, rows] = ink(&picture, 0..160);
    assert!((10..16).contains(&columns.start) && (right - 6.0..right).contains(&columns.end.into()), "{columns:?}");
    assert!((10..22).contains(&rows.start) && (95..110).contains(&rows.end), "{rows:?}");
}

#[test]
fn text_takes_the_colour_of_its_node() {
    let mut easel = Easel::new();
    let white = easel.draw(&scene(r#"text: "Hill""#));
    let tinted = easel.draw(&scene(r##"text: "Hill", color: "#ff00ff", opacity: 0.5"##));
    assert_pixels("tint", &tinted, ROUNDING, |x, y| [white[(x, y)][0] / 2, 0, white[(x, y)][0] / 2, 255]);
}

#[test]
fn text_is_sharp_at_ten_times_its_size() {
    let mut easel = Easel::new();
    let scaled = scene(r#"text: "H", font_size: 12, scale: 10"#);
    let mut zoomed = easel.open(
        r#"design_size: (240, 160),
        children: [(layers: [(text: "H", font_size: 12, anchor: (0.5, 0.5), offset: (120, 80))])]"#,
    );
    easel.picture(&mut zoomed);
    zoomed.view_mut().zoom.factor = 10.0;
    for picture in [easel.picture(&mut zoomed), easel.draw(&scaled)] {
        // Above its bar an H is two stems, which have four edges.
        let [_, rows] = ink(&picture, 0..160);
        let count = |levels: Range<u16>| {
            (0..240).filter(|&x| levels.contains(&picture[(x, rows.start + 10)][0].into())).count()
        };
        assert!(rows.len() > 75, "the letter is {} pixels high", rows.len());
        assert!(count(240..256) >= 10 && count(16..240) <= 8, "{} solid, {} grey", count(240..256), count(16..240));
    }
}

#[test]
fn lines_are_aligned_in_their_width() {
    let mut easel = Easel::new();
    let [left, centre, right] = ["Left", "Center", "Right"].map(|align| {
        let [columns, _] =
            ink(&easel.draw(&scene(&format!(r#"text: "HIH", text_width: 200, text_align: {align}"#))), 0..160);
        columns
    });
    assert!((10..14).contains(&left.start), "{left:?}");
    assert!((centre.start + centre.end).abs_diff(220) <= 2, "{centre:?}");
    assert!((207..=210).contains(&right.end), "{right:?}");
}

#[test]
fn text_wraps_at_its_width() {
    let mut easel = Easel::new();
    let [wrapped, broken] = ["over the hills and far", r"over the\nhills and\nfar"]
        .map(|text| easel.draw(&scene(&format!(r#"text: "{text}", text_width: 100, line_height: 1.5"#))));
    assert_alike("lines", &wrapped, &broken, EXACT);
    let [_, last_line] = ink(&wrapped, 82..160);
    assert!(last_line.end <= 118, "{last_line:?}");
}

#[test]
fn a_scene_can_bring_its_own_font() {
    let mut easel = Easel::new();
    easel.folder.write("mono.ttf", epaint_default_fonts::HACK_REGULAR);
    // Only in a monospaced font do the two lines end together.
    let mut ragged = |font: &str| {
        let picture = easel.draw(&scene(&format!(r#"text: "iiiiH\nMMMMH", {font}"#)));
        ink(&picture, 40..70)[0].end.abs_diff(ink(&picture, 10..40)[0].end)
    };
    assert_eq!(ragged(r#"font: "mono.ttf""#), 0);
    assert!(ragged("") > 30);
}
