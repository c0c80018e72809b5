//! `include` and `reference`, against the same scenes spelled out by hand.

use super::{
    art::noise,
    compare::{EXACT, assert_alike},
    draw::Easel,
};

#[test]
fn an_included_scene_draws_as_a_subtree_with_its_own_paths_and_filter() {
    let mut easel = Easel::new();
    easel.folder.paint("parts/art.png", 8, 8, noise);
    easel.folder.write(
        "parts/hut.ron",
        r#"Scene(design_size: (30, 20), filter: Nearest, children: [
            (image: "art.png", marks: [Top, Right]),
            (layers: [(image: "art.png", ratio: 0.5, repeat: X)]),
        ])"#,
    );
    let by_hand = r#"size: (30, 20), children: [
        (image: "parts/art.png", filter: Nearest, position: (22, 12)),
        (layers: [(image: "parts/art.png", filter: Nearest, ratio: 0.5, repeat: X)]),
    ]"#;
    let [actual, expected] = [r#"include: "parts/hut.ron""#, by_hand].map(|content| {
        easel.draw(&format!(
            "design_size: (120, 100), camera: (start: (7, 0)), children: [
                (position: (10, 10), scale: 2, opacity: 0.5, {content}),
                (position: (60, 70), {content}),
            ]"
        ))
    });
    assert_alike("huts", &actual, &expected, EXACT);
}

#[test]
fn layers_are_measured_from_the_reference_point_in_any_window() {
    let mut easel = Easel::new();
    easel.folder.paint("art.png", 16, 16, noise);
    let mut scene = easel.open(
        r#"design_size: (100, 80), camera: (start: (20, 0)), children: [(reference: (0.5, 1), layers: [
            (image: "art.png", ratio: 0, offset: (0, -16)),
            (image: "art.png", ratio: 0.5),
            (image: "art.png", offset: (30, 0)),
        ])]"#,
    );
    for width in [100, 240] {
        scene.set_window((width, 80));
        let by_hand = format!(
            r#"design_size: ({width}, 80), children: [
                (image: "art.png", position: ({}, 64)),
                (image: "art.png", position: ({}, 40)),
                (image: "art.png", position: (10, 0)),
            ]"#,
            width / 2,
            width / 4 - 10,
        );
        assert_alike(&width.to_string(), &easel.picture(&mut scene), &easel.draw(&by_hand), EXACT);
    }
}
