//! The tree as a Rust API.

use glam::DVec2;
use multiplane::{
    Cleanup, Color, HorizontalMark, Layer, Layout, LayoutFault, Marks, Node, NodeId, Placed, Placement, Scene,
    TreeError,
};

fn square(name: &str) -> Node {
    Node::new().with_name(name).with_content(Color::WHITE).with_size((10.0, 10.0))
}

fn names(scene: &Scene, ids: impl IntoIterator<Item = NodeId>) -> String {
    ids.into_iter().map(|id| scene.node(id).unwrap().name()).collect()
}

fn drawn(scene: &mut Scene) -> String {
    let order = scene.draw_order();
    names(scene, order)
}

fn snapshot(scene: &mut Scene) -> Vec<(Node, Placed)> {
    let mut nodes = Vec::new();
    scene.visit(|scene, placed| nodes.push((scene.node(placed.id).unwrap().clone(), placed)));
    nodes
}

#[test]
fn a_refused_change_leaves_the_tree_as_it_was() {
    use TreeError::*;
    let mut scene = Scene::default();
    let root = scene.root();
    let parent = scene.spawn(root, square("parent")).unwrap();
    let child = scene.spawn(parent, square("child")).unwrap();
    let world = scene.spawn(root, Node::new_parallax()).unwrap();
    let layer = scene.spawn(world, square("layer").with_layer(Layer::default())).unwrap();
    let free = scene.create(square("free"));
    let under_free = scene.spawn(free, Node::new()).unwrap();
    let stale = scene.spawn(root, Node::new()).unwrap();
    scene.remove(stale, Cleanup::Yes).unwrap();
    // It takes the place that the stale node had.
    scene.spawn(root, Node::new()).unwrap();
    let before = snapshot(&mut scene);

    assert_eq!(scene.add_child_with(root, child, |node| node.set_z(5)), Err(AlreadyAdded));
    assert_eq!(scene.add_child(free, free), Err(UnderItself));
    assert_eq!(scene.add_child(under_free, free), Err(UnderItself));
    assert_eq!(scene.add_child_with(world, free, |node| node.set_tag(1)), Err(PlainChildOfParallax));
    assert_eq!(scene.spawn(world, Node::new()), Err(PlainChildOfParallax));
    assert_eq!(scene.add_layer(parent, free, Layer::default()), Err(LayerOutsideParallax));
    assert_eq!(scene.edit(layer, |node| node.set_placement(Marks::default())), Err(PlacedLayer));
    assert_eq!(scene.edit(layer, |node| node.set_layer(None)), Err(PlainChildOfParallax));
    assert_eq!(scene.edit(world, |node| node.set_parallax(None)), Err(LayerOutsideParallax));
    assert_eq!(scene.edit(parent, |node| *node = Node::new_parallax()), Err(PlainChildOfParallax));
    assert_eq!(scene.add_child(root, stale), Err(StaleId));
    assert_eq!(scene.add_child(stale, free), Err(StaleId));
    assert_eq!(scene.reorder(stale, 1), Err(StaleId));
    assert_eq!(scene.remove(stale, Cleanup::Yes), Err(StaleId));
    assert_eq!(scene.node(Scene::default().root()), Err(StaleId));
    assert_eq!(scene.remove(root, Cleanup::No), Err(Root));
    assert_eq!(scene.add_child(free, root), Err(Root));

    assert_eq!(snapshot(&mut scene), before);
    assert_eq!(scene.node(free), Ok(&square("free")));
}

#[test]
fn reordering_renews_the_order_of_arrival() {
    let mut scene = Scene::default();
    let [a, b, _] = ["a", "b", "c"].map(|name| scene.spawn(scene.root(), square(name)).unwrap());
    scene.reorder(a, 0).unwrap();
    assert_eq!(drawn(&mut scene), "bca");
    scene.edit(b, |node| node.set_z(0)).unwrap();
    assert_eq!(drawn(&mut scene), "bca");
    scene.edit(b, |node| node.set_z(1)).unwrap();
    scene.edit(a, |node| node.set_z(1)).unwrap();
    assert_eq!(drawn(&mut scene), "cba");
}

#[test]
fn children_are_found_and_removed_by_tag_and_name() {
    let mut scene = Scene::default();
    let root = scene.root();
    let [a, b, c, d] = [("a", 1), ("b", 2), ("c", 2), ("d", 4)]
        .map(|(name, tag)| scene.spawn(root, square(name).with_tag(tag)).unwrap());
    assert_eq!((scene.child_by_tag(root, 2), scene.child_by_name(root, "c")), (Ok(Some(b)), Ok(Some(c))));
    assert_eq!(scene.remove_child_by_tag(root, 2, Cleanup::Yes), Ok(true));
    assert_eq!(scene.remove_child_by_name(root, "a", Cleanup::No), Ok(true));
    assert_eq!(scene.remove_child_by_name(root, "a", Cleanup::No), Ok(false));
    assert_eq!((scene.contains(a), scene.contains(b), scene.child_count(root)), (true, false, Ok(2)));

    scene.add_child(d, a).unwrap();
    assert_eq!(drawn(&mut scene), "cda");
    scene.remove_children(root, Cleanup::Yes).unwrap();
    assert_eq!((scene.child_count(root), scene.contains(a)), (Ok(0), false));
}

#[test]
fn a_removed_layer_loses_its_ratio_and_offset() {
    let mut scene = Scene::default();
    let world = scene.spawn(scene.root(), Node::new_parallax()).unwrap();
    let layer = scene.spawn(world, square("a").with_layer(Layer::new((0.5, 0.5), (7.0, 7.0)))).unwrap();
    scene.remove(layer, Cleanup::No).unwrap();
    assert_eq!(scene.add_child(world, layer), Err(TreeError::PlainChildOfParallax));
    scene.add_child(scene.root(), layer).unwrap();
    scene.view_mut().camera.x = 100.0;
    assert_eq!(scene.placed(layer).unwrap().position, DVec2::ZERO);
}

#[test]
fn a_search_starts_from_any_node() {
    let scene: Scene =
        r#"(children: [(name: "a", children: [(name: "b", children: [(name: "c")]), (name: "d")])])"#.parse().unwrap();
    let find = |from, pattern: &str| scene.find(from, &pattern.parse().unwrap()).unwrap().collect::<Vec<_>>();
    let b = find(scene.root(), "a/b")[0];
    for (pattern, found) in [(".", "c"), ("./..", "bd"), ("//./..", "bcd"), ("b/c/..", "c"), ("//b/c", "")] {
        assert_eq!(names(&scene, find(b, pattern)), found, "{pattern}");
    }
}

#[test]
fn user_data_is_typed_and_ends_with_its_node() {
    let mut scene: Scene = r#"(children: [(name: "a", data: Door(key: Red) /* note */)])"#.parse().unwrap();
    let node = scene.child_by_name(scene.root(), "a").unwrap().unwrap();
    assert_eq!(scene.node(node).unwrap().data(), Some("Door(key: Red)"));
    scene.set_user_data(node, 5_u32).unwrap();
    *scene.user_data_mut::<u32>(node).unwrap().unwrap() += 1;
    assert_eq!((scene.user_data::<u32>(node), scene.user_data::<i32>(node)), (Ok(Some(&6)), Ok(None)));
    scene.remove(node, Cleanup::Yes).unwrap();
    let next = scene.create(Node::new());
    assert_eq!(scene.user_data::<u32>(next), Ok(None));
}

#[test]
fn points_convert_between_node_and_world() {
    let mut scene = Scene::default();
    let node = square("a").with_size((20.0, 10.0)).with_anchor((0.5, 0.5)).with_position((100.0, 50.0));
    let node = scene.spawn(scene.root(), node.with_rotation(90.0).with_scale((2.0, 2.0))).unwrap();
    let placed = scene.placed(node).unwrap();
    let near = |a: DVec2, b: (f64, f64)| assert!(a.abs_diff_eq(b.into(), 1e-9), "{a} is not {b:?}");
    near(placed.to_world(DVec2::ZERO), (90.0, 70.0));
    near(placed.to_local(DVec2::new(90.0, 70.0)).unwrap(), (0.0, 0.0));
    near(placed.bounding_box().min, (90.0, 30.0));
    near(placed.bounding_box().max, (110.0, 70.0));
    assert!(placed.contains(DVec2::new(105.0, 65.0)) && !placed.contains(DVec2::new(115.0, 50.0)));
    scene.edit(node, |node| node.set_scale((0.0, 1.0))).unwrap();
    assert_eq!(scene.placed(node).unwrap().to_local(DVec2::ZERO), None);
}

#[test]
fn a_hit_test_finds_the_topmost_node_and_counts_repeats() {
    let text = r##"(design_size: (100, 100), children: [(layers: [
        (name: "ground", fill: "#ffffff", size: (30, 20), repeat: X, children: [
            (name: "post", fill: "#ffffff", size: (5, 40)),
            (name: "ghost", fill: "#ffffff", size: (30, 90), visible: false),
        ]),
    ])])"##;
    let mut scene: Scene = text.parse().unwrap();
    scene.view_mut().camera.x = 3e8;
    for (pixel, name) in [((62.0, 90.0), "post"), ((70.0, 90.0), "ground"), ((62.0, 65.0), "post"), ((70.0, 65.0), "")]
    {
        let hit = scene.hit_test(pixel.into());
        assert_eq!(names(&scene, hit), name, "{pixel:?}");
    }
}

#[test]
fn a_layout_follows_what_it_depends_on() {
    let mut scene = Scene::default();
    let beside = Layout { target: "title".into(), target_point: DVec2::X, ..Layout::default() };
    let badge = scene.spawn(scene.root(), square("badge").with_placement(beside)).unwrap();
    assert_eq!(scene.layout_faults(), [LayoutFault::NoTarget(badge)]);

    let centred = Marks { horizontal: Some(HorizontalMark::Center), ..Marks::default() };
    let title = scene.spawn(scene.root(), square("title").with_placement(centred)).unwrap();
    let x = |scene: &mut Scene| scene.placed(badge).unwrap().position.x;
    assert_eq!((x(&mut scene), scene.layout_faults()), (645.0, vec![]));
    scene.edit(title, |node| node.set_scale((3.0, 1.0))).unwrap();
    assert_eq!(x(&mut scene), 655.0);
    scene.set_window((720, 720));
    assert_eq!(x(&mut scene), 375.0);
    scene.edit(title, |node| node.set_placement(Placement::Position)).unwrap();
    assert_eq!(x(&mut scene), 30.0);

    scene.edit(title, |node| node.set_placement(Layout { target: "badge".into(), ..Layout::default() })).unwrap();
    assert_eq!(scene.layout_faults(), [LayoutFault::Cycle(vec![badge, title])]);
}

#[test]
fn a_very_deep_tree_needs_no_deep_stack() {
    let mut scene = Scene::default();
    let mut node = scene.root();
    for _ in 0..50_000 {
        node = scene.spawn(node, square("").with_position((1.0, 0.0))).unwrap();
    }
    scene.start();
    scene.update();
    assert_eq!(scene.placed(node).unwrap().corners()[0].x, 50_000.0);
    scene.remove_children(scene.root(), Cleanup::Yes).unwrap();
    assert_eq!(scene.attached_count(), 1);
}
