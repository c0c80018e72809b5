//! The list of layers, and regrouping.

use super::*;

#[test]
fn search_finds_folded_nodes_and_only_the_rows_in_view_exist() {
    let mut panels = Panels::open(&format!(
        "(children: [(children: [(name: \"Needle\")]), {}])",
        "(name: \"hay\"),".repeat(200_000)
    ));
    assert!((5..30).contains(&panels.0.query_all_by_label("hay").count()));
    panels.enter("Find a layer", "need");
    assert_eq!((panels.0.query_all_by_label("hay").count(), panels.0.query_all_by_label("Needle").count()), (0, 1));
}

#[test]
fn ungrouping_changes_nothing_in_the_picture() {
    let child = r##"(name: "a", fill: "#ffffff", size: (40, 20), rotation: 10"##;
    for inside in [format!("children: [{child}, position: (50, 9))]"), format!("layers: [{child}, ratio: 0.5)]")] {
        let turned = if inside.starts_with("children") { "rotation: 30, scale: (-2, 2)," } else { "" };
        let mut panels = Panels::open(&format!(
            "(children: [(layers: [(name: \"g\", {turned} opacity: 0.5, ratio: 0.5, {inside})])])"
        ));
        let look = |panels: &mut Panels| {
            let scene = panels.workspace().editor.scene_mut();
            scene.view_mut().camera.x = 300.0;
            let node = scene.draw_order()[0];
            scene.placed(node).unwrap()
        };
        let before = look(&mut panels);
        panels.click("g");
        panels.run(Command::Ungroup);
        let after = look(&mut panels);
        assert!(after.depth == 2 && after.color == before.color, "{}", panels.text());
        assert!(after.transform.abs_diff_eq(before.transform, 0.02), "{}", panels.text());
    }
}

#[test]
fn a_prop_that_is_cut_and_pasted_returns_to_its_layer() {
    let mut panels = Panels::open(SCENE);
    panels.click("Unfold hills");
    panels.click("hut");
    panels.run(Command::Cut);
    let Some(Request::Copy(text)) = panels.workspace().requests.pop() else { panic!() };
    panels.workspace().paste(&text);
    assert_eq!(panels.text(), SCENE);
}

#[test]
fn a_prop_becomes_a_layer_of_the_same_speed_and_undo_selects_what_it_brings_back() {
    let mut panels = Panels::open(SCENE);
    panels.click("Unfold hills");
    panels.click("hut");
    panels.run(Command::Delete);
    panels.run(Command::Undo);
    panels.run(Command::LiftOut);
    assert!(panels.text().contains("(name: \"hut\", ratio: 0.5)"), "{}", panels.text());
}
