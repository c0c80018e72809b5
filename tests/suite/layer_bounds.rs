//! Layers that stop, run out, stretch or keep their size, and a camera that keeps to its anchor.

use multiplane::{FindingKind, Gpu, Offscreen, Scene, glam::DVec2};

use crate::support::Folder;

fn scene(settings: &str, layer: &str) -> String {
    format!(r##"(design_size: (100, 60), {settings} children: [(layers: [(name: "a", {layer})])])"##)
}

/// The box of the layer `a`, as left, bottom, right and top.
fn bounds(scene: &mut Scene) -> [f64; 4] {
    let id = scene.find(scene.root(), &"//a".parse().unwrap()).unwrap().next().unwrap();
    let bounds = scene.placed(id).unwrap().bounding_box();
    [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y]
}

#[test]
fn a_few_copies_go_along_with_the_view_from_frame_to_frame() {
    let own = r##"fill: "#ffffff", size: (20, 60)"##;
    // A child is kept on the GPU between frames, and a layer's own fill is not.
    for content in [own.to_owned(), format!("size: (20, 0), children: [({own})]")] {
        let layer = format!("{content}, repeat: X, ratio: 0.5, copies: (before: 1, after: 1, from: (0.5, 1))");
        let mut scene: Scene = scene("", &layer).parse().unwrap();
        let mut offscreen = Offscreen::new(&Gpu::headless().unwrap());
        for (camera, left) in [(0.0, 20), (18.0, 11), (20.0, 30), (22.0, 29), (-4002.0, 21)] {
            scene.view_mut().camera.x = camera;
            let picture = offscreen.picture(&mut scene).unwrap();
            let painted: Vec<_> = (0..100).filter(|&x| picture[(x, 9)].0[0] > 0).collect();
            assert_eq!(painted, Vec::from_iter(left..left + 60), "at {camera}");
        }
    }
}

#[test]
fn check_finds_the_narrowest_strip_that_too_few_copies_leave_unless_it_is_hidden() {
    let kinds = |width: u32, cover: &str| {
        let layer = format!(
            r##"fill: "#ffffff", size: ({width}, 60), repeat: X, ratio: (0.3, 0), copies: (after: 1)), ({cover}"##
        );
        let scene: Scene = scene("policy: ShowAll,", &layer).parse().unwrap();
        Vec::from_iter(scene.check(&[]).iter().map(|finding| finding.kind))
    };
    assert_eq!(kinds(99, ""), [FindingKind::Gap]);
    assert_eq!(kinds(100, ""), []);
    // Without its end, it would have too many copies to draw.
    let fine =
        r##"size: (100, 0.00001), repeat: XY, ratio: 0, copies: (), children: [(fill: "#ffffff", size: (9, 9))]"##;
    assert_eq!(scene("", fine).parse::<Scene>().unwrap().check(&[]), []);
    assert_eq!(kinds(90, r##"fill: "#ff0000", size: (10, 60), offset: (90, 0), ratio: 0, allow: [Gap]"##), []);
}

#[test]
fn a_layer_stops_where_the_view_meets_its_limits() {
    let layer = r##"fill: "#ffffff", size: (10, 10), ratio: 0.5, limits: (min: (-20, 0), max: (300, 30))"##;
    let mut scene: Scene = scene("", layer).parse().unwrap();
    for (camera, left) in [(-90.0, 10.0), (100.0, -50.0), (900.0, -100.0)] {
        scene.view_mut().camera = DVec2::new(camera, -8.0);
        // The view does not fit within those on Y.
        assert_eq!(bounds(&mut scene)[..2], [left, 4.0]);
    }
}

#[test]
fn a_layer_stretches_with_the_view_and_may_ignore_the_zoom() {
    let layer = r##"fill: "#ffffff", size: (100, 60), stretch: (1, 0.5), ignore_zoom: true"##;
    let mut scene: Scene = scene("policy: Expand,", layer).parse().unwrap();
    scene.view_mut().zoom.factor = 3.0;
    for (window, [width, height]) in
        [((100, 60), [100.0, 60.0]), ((300, 120), [150.0, 60.0]), ((100, 120), [100.0, 90.0])]
    {
        scene.set_window(window);
        assert_eq!(bounds(&mut scene), [0.0, 0.0, width, height]);
    }
}

#[test]
fn the_cameras_anchor_shows_the_same_place_in_any_window_as_far_as_the_bounds_allow() {
    let settings =
        "policy: NoScale, camera: (start: (50, 0), min: (0, 0), max: (900, 60), edges: true, anchor: (0.5, 1)),";
    let folder = Folder::with_scene(&scene(settings, ""));
    for (size, corner) in [("100x60", [-50.0, 0.0]), ("140x100", [-30.0, 40.0]), ("400x60", [0.0, 0.0])] {
        let dump = folder.dump(&["--size", size]);
        let layer = dump["nodes"].as_array().unwrap().last().unwrap();
        assert_eq!([0, 1].map(|axis| layer["corners"][0][axis].as_f64().unwrap()), corner, "{size}");
    }
}
