//! What actions do, as numbers.

use multiplane::{Action, Node, NodeId, Placed, Scene};

fn scene_with(fields: &str) -> (Scene, NodeId) {
    let scene: Scene = format!("(children: [(name: \"a\", size: (10, 10), {fields})])").parse().unwrap();
    let node = scene.child_by_name(scene.root(), "a").unwrap().unwrap();
    (scene, node)
}

/// Times may come in any order: the result depends on the clock alone.
#[track_caller]
fn check(fields: &str, measure: fn(&Placed) -> f64, expected: &[(f64, f64)]) {
    let (mut scene, node) = scene_with(fields);
    for &(time, want) in expected {
        scene.set_time(time);
        let got = measure(&scene.placed(node).unwrap());
        assert!((got - want).abs() < 1e-4, "at {time} s: {got}, not {want}");
    }
}

fn x(placed: &Placed) -> f64 {
    placed.position.x
}

#[test]
fn to_and_by() {
    check("position: (10, 0), actions: [MoveTo(2, (30, 0))]", x, &[(9.0, 30.0), (1.0, 20.0), (-1.0, 10.0)]);
    check("position: (10, 0), actions: [MoveBy(2, (30, 0))]", x, &[(1.0, 25.0), (9.0, 40.0)]);
    let width = |placed: &Placed| placed.bounding_box().size().x;
    check("scale: 2, actions: [ScaleTo(2, 4)]", width, &[(1.0, 30.0)]);
    check("scale: 2, actions: [ScaleBy(2, (4, 1))]", width, &[(1.0, 50.0), (2.0, 80.0)]);
    let tip = |placed: &Placed| placed.corners()[1].y;
    check("rotation: 30, actions: [RotateBy(1, 60)]", tip, &[(0.0, -5.0), (1.0, -10.0)]);
    check("rotation: 30, actions: [RotateTo(1, -30)]", tip, &[(0.5, 0.0), (1.0, 5.0)]);
    check("opacity: 0.8, actions: [FadeTo(1, 0), FadeBy(1, 0.1)]", |placed| placed.color.w.into(), &[(0.5, 0.45)]);
    check("actions: [TintTo(1, \"#ff0000\")]", |placed| placed.color.y.into(), &[(0.25, 0.75)]);
    check("actions: [TintBy(1, (0, 0, -2))]", |placed| placed.color.z.into(), &[(0.25, 0.5), (1.0, 0.0)]);
}

#[test]
fn actions_combine() {
    let sequence = "actions: [Sequence([MoveBy(1, (10, 0)), Delay(1), MoveTo(0, (50, 0)), MoveBy(1, (-4, 0))])]";
    check(sequence, x, &[(0.5, 5.0), (1.9, 10.0), (2.0, 50.0), (2.5, 48.0), (7.0, 46.0)]);
    let parallel = "actions: [Sequence([Parallel([MoveBy(1, (10, 0)), MoveBy(2, (2, 0))]), MoveBy(1, (1, 0))])]";
    check(parallel, x, &[(0.5, 5.5), (1.5, 11.5), (3.0, 13.0)]);
    check("actions: [Repeat(3, MoveBy(1, (10, 0)))]", x, &[(1.5, 15.0), (99.0, 30.0)]);
    check("actions: [Repeat(3, ScaleBy(1, 2))]", |placed| placed.corners()[1].x, &[(2.5, 60.0), (3.0, 80.0)]);
    check("actions: [PingPong(MoveTo(2, (10, 0)))]", x, &[(2.0, 10.0), (3.0, 5.0), (5.0, 0.0)]);
}

#[test]
fn easing_bends_time_and_may_overshoot() {
    check("actions: [Ease(QuadIn, MoveBy(2, (100, 0)))]", x, &[(1.0, 25.0), (2.0, 100.0)]);
    check("actions: [Ease(BackIn, MoveBy(1, (10, 0)))]", x, &[(0.5, -0.876_975)]);
}

#[test]
fn a_late_time_is_as_exact_as_an_early_one() {
    check("actions: [Forever(PingPong(MoveBy(0.1, (10, 0))))]", x, &[(0.05, 5.0), (200_000.05, 5.0)]);
    check("actions: [Forever(MoveBy(2, (1, 0)))]", x, &[(1e9 + 1.0, 5e8 + 0.5)]);
}

#[test]
fn a_move_adds_to_a_layout_and_a_layout_follows_a_scale() {
    check("marks: [Right], actions: [MoveBy(1, (-5, 0)), ScaleTo(1, 3)]", x, &[(0.0, 1270.0), (1.0, 1245.0)]);
}

#[test]
fn a_scene_rests_when_its_actions_have_ended() {
    let (mut scene, _) = scene_with("actions: [MoveBy(2, (1, 0))]");
    assert!(scene.is_animated());
    scene.advance(2.0);
    assert!(!scene.is_animated());
}

#[test]
fn started_actions_add_up_and_leave_their_result() {
    let mut scene = Scene::default();
    let node = scene.spawn(scene.root(), Node::new()).unwrap();
    scene.start();
    scene.advance(100.0);
    scene.run_action(node, Action::MoveBy(2.0, (10.0, 0.0).into())).unwrap();
    scene.run_action(node, Action::MoveBy(4.0, (0.0, 8.0).into())).unwrap();
    (0..5).for_each(|_| scene.advance(1.0));
    assert_eq!(scene.node(node).unwrap().position(), (10.0, 8.0).into());
    assert_eq!(scene.behaviors(node), Ok(vec![]));
}
