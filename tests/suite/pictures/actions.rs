//! Actions at a given time, against the same scene spelled out by hand.

use super::{
    art::noise,
    compare::{EXACT, ROUNDING, assert_alike, assert_pixels},
    draw::Easel,
};
use crate::support::Folder;

/// The node's other fields, its actions, the time, and the fields that it then amounts to.
type Case = (&'static str, &'static str, f64, &'static str);

fn check(cases: &[Case]) {
    let mut easel = Easel::new();
    easel.folder.paint("art.png", 16, 12, noise);
    // The child shows that the subtree follows.
    let scene = |fields: &str| {
        format!(
            r#"design_size: (96, 96), children: [(position: (30, 30), children: [
                (image: "art.png", children: [(image: "art.png", position: (18, 3))], {fields}),
            ])]"#
        )
    };
    for &(start, actions, time, by_hand) in cases {
        let mut animated = easel.open(&scene(&format!("actions: [{actions}], {start}")));
        let first = easel.picture(&mut animated);
        animated.set_time(time);
        let actual = easel.picture(&mut animated);
        assert!(actual != first, "{actions} does nothing");
        assert_alike(actions, &actual, &easel.draw(&scene(by_hand)), ROUNDING);
    }
}

#[test]
fn moving_scaling_and_turning() {
    check(&[
        ("position: (4, 0)", "MoveTo(2, (20, 10))", 0.5, "position: (8, 2.5)"),
        ("position: (4, 0)", "MoveBy(2, (20, 10))", 9.0, "position: (24, 10)"),
        ("scale: 2", "ScaleTo(2, (1, 3))", 1.0, "scale: (1.5, 2.5)"),
        ("scale: 0.5", "ScaleBy(2, 5)", 1.0, "scale: 1.5"),
        ("rotation: 10", "RotateTo(4, 90)", 1.0, "rotation: 30"),
        ("rotation: 10", "RotateBy(4, -80)", 2.0, "rotation: -30"),
    ]);
}

#[test]
fn fading_and_tinting() {
    check(&[
        ("opacity: 0.8", "FadeTo(2, 0.4)", 1.0, "opacity: 0.6"),
        ("opacity: 0", "FadeBy(2, 0.8)", 1.0, "opacity: 0.4"),
        ("", r##"TintTo(2, "#33ff99")"##, 1.0, r##"color: "#99ffcc""##),
        ("", "TintBy(2, (-0.4, 0, -0.8))", 1.0, r##"color: "#ccff99""##),
    ]);
}

#[test]
fn combining() {
    check(&[
        ("", "Ease(QuadIn, MoveBy(2, (40, 0)))", 1.0, "position: (10, 0)"),
        ("", "Sequence([MoveBy(1, (9, 0)), Delay(1), MoveBy(2, (0, 8))])", 3.0, "position: (9, 4)"),
        ("", "Parallel([MoveBy(1, (9, 0)), ScaleTo(4, 2)])", 2.0, "position: (9, 0), scale: 1.5"),
        ("", "MoveBy(1, (9, 0)), FadeTo(4, 0)", 2.0, "position: (9, 0), opacity: 0.5"),
        ("", "Repeat(3, MoveBy(1, (5, 0)))", 10.0, "position: (15, 0)"),
        ("", "PingPong(MoveBy(2, (0, 20)))", 3.5, "position: (0, 5)"),
        ("", "Forever(PingPong(MoveBy(2, (0, 20))))", 4e6 + 1.0, "position: (0, 10)"),
        ("", "Forever(RotateBy(1, 360))", 1e6 + 0.125, "rotation: 45"),
    ]);
}

#[test]
fn an_action_on_a_layer_moves_all_its_copies() {
    let mut easel = Easel::new();
    easel.folder.paint("art.png", 16, 12, noise);
    let [actual, expected] = ["actions: [MoveBy(2, (10, 20))]", "offset: (5, 10)"].map(|fields| {
        let mut scene = easel.open(&format!(
            r#"design_size: (96, 48), camera: (start: (500, 0)), children: [(layers: [
                (image: "art.png", ratio: 0.5, repeat: X, children: [(image: "art.png", position: (3, 14))], {fields}),
            ])]"#
        ));
        scene.set_time(1.0);
        easel.picture(&mut scene)
    });
    assert_alike("layer", &actual, &expected, EXACT);
}

#[test]
fn frames_step_through_a_sheet_in_reading_order() {
    let folder = Folder::with_scene(
        r#"Scene(design_size: (24, 6), children: [(layers: [
            (image: "sheet.png", region: (0, 0, 8, 6), repeat: X, actions: [Forever(Frames(0.1, [0, 2, 4, 1]))]),
        ])])"#,
    );
    folder.paint("sheet.png", 24, 12, noise);
    for (time, column, row) in [("0.05", 0, 0), ("0.1", 2, 0), ("0.29", 1, 1), ("0.3", 1, 0), ("400.2", 1, 1)] {
        let picture = folder.render(&["--time", time]);
        assert_pixels(time, &picture, EXACT, |x, y| noise(column * 8 + x % 8, row * 6 + y));
    }
}
