//! What stays on the GPU: regions share their image, and what is not drawn any more goes.

use multiplane::{Offscreen, Region, Scene};

use super::{
    art::noise,
    compare::{ROUNDING, assert_alike},
    draw::Easel,
};

const IMAGE_BYTES: usize = 700 * 700 * 4;

/// Overlapping regions of `a.png` under an opaque cover, and then `node`.
fn crowded(easel: &Easel, scale: f64, node: &str) -> Scene {
    let regions: String = (0..60)
        .map(|x| format!(r#"(image: "a.png", region: ({x}, 0, 600, 600), scale: {scale}, opacity: 0.5),"#))
        .collect();
    easel.open(&format!(
        r##"design_size: (200, 160), children: [{regions} (fill: "#203040", size: (200, 160)), {node}]"##
    ))
}

#[test]
fn overlapping_regions_share_their_image() {
    let easel = Easel::new();
    easel.folder.paint("a.png", 700, 700, noise);
    for scale in [1.0, 0.5] {
        let stats = Offscreen::new(&easel.gpu).frame(&mut crowded(&easel, scale, "")).unwrap().0;
        assert!(stats.upload_bytes < 6 * IMAGE_BYTES, "{stats:?}");
    }
}

#[test]
fn a_region_that_shares_looks_as_one_that_does_not() {
    let mut easel = Easel::new();
    easel.folder.paint("a.png", 700, 700, noise);
    let art = r#"image: "a.png", region: (301, 17, 48, 40)"#;
    for node in [
        format!("({art}, position: (20, 30))"),
        format!("({art}, position: (20.3, 10.6), scale: 3.3)"),
        format!("({art}, position: (20, 10), scale: 3, filter: Nearest)"),
        format!("(layers: [({art}, repeat: XY, offset: (0.4, 0.7), scale: 1.5)])"),
        format!("(layers: [({art}, repeat: X, mirror: true, offset: (0.4, 9), scale: 2)])"),
    ] {
        let alone = easel.draw(&format!(r##"design_size: (200, 160), background: "#203040", children: [{node}]"##));
        let shared = easel.picture(&mut crowded(&easel, 1.0, &node));
        assert_alike(&node, &shared, &alone, super::compare::Tolerance { levels: 2, ..ROUNDING });
    }
}

#[test]
fn a_shrunk_region_that_shares_shows_nothing_of_its_neighbours() {
    let mut easel = Easel::new();
    let is_inside = |x, y| (101..=300).contains(&x) && (51..=250).contains(&y);
    easel.folder.paint("a.png", 700, 700, |x, y| if is_inside(x, y) { [0, 200, 0, 255] } else { [255, 0, 0, 255] });
    let node = r#"(image: "a.png", region: (101, 51, 200, 200), scale: 0.5, position: (10.4, 10.3))"#;
    let picture = easel.picture(&mut crowded(&easel, 0.5, node));
    assert!(picture.pixels().all(|pixel| pixel[0] <= 0x20) && picture[(60, 100)][1] > 190);
}

#[test]
fn textures_that_are_not_drawn_any_more_are_freed_and_the_others_stay() {
    let easel = Easel::new();
    easel.folder.paint("a.png", 700, 700, noise);
    easel.folder.paint("b.png", 600, 600, noise);
    easel.folder.write("s.wgsl", "fn shade(uv: vec2f) -> vec4f { return image(uv); }");
    // A shader reads beyond its region, so that cannot share.
    let mut scene = easel.open(
        r#"design_size: (64, 64), children: [
            (image: "b.png", position: (60, 60)), (name: "a", image: "a.png", shader: "s.wgsl", size: (600, 600))]"#,
    );
    let node = scene.child_by_name(scene.root(), "a").unwrap().unwrap();
    let mut offscreen = Offscreen::new(&easel.gpu);
    let mut show = |x: u32| {
        scene.edit(node, |node| node.set_region(Region::new(x, 0, 600, 600))).unwrap();
        offscreen.frame(&mut scene).unwrap().0.upload_bytes / (600 * 600 * 4)
    };
    assert_eq!(show(0), 2);
    assert!((1..100).all(|x| show(x) == 1));
    assert_eq!([show(90), show(0)], [0, 1]);
}
