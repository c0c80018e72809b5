//! Showing findings, and fixing them.

use super::*;

#[test]
fn a_click_on_a_finding_goes_to_its_view_and_a_fix_moves_no_row() {
    let mut panels = Panels::open(SCENE);
    panels.click("2 findings");
    let [sky, hills] = ["“sky” lets the background show on its right", "“hills” shows a cut edge on its right"];
    let place = panels.0.get_by_label(hills).rect();
    panels.click(sky);
    assert_eq!(panels.window(), [1680, 720]);
    let editor = &panels.workspace().editor;
    assert_eq!(editor.scene()[editor.selection.unwrap()].name(), "sky");
    assert!(!panels.words().contains('`'));

    panels.0.get_all_by_label("Fix: Repeat it across").next().unwrap().click();
    panels.settle();
    assert_eq!(panels.text(), SCENE.replace("ratio: 0)", "ratio: 0, repeat: X)"));
    assert_eq!(panels.0.get_by_label(hills).rect(), place);
    panels.0.hover_at(egui::pos2(10.0, 300.0));
    panels.settle();
    assert!(panels.0.query_by_label(sky).is_none());
}

#[test]
fn each_kind_of_finding_has_a_fix_that_suits_its_art() {
    const SKY: &str = r##"(name: "sky", fill: "#3060c0", size: (64, 720), ratio: 0, repeat: X),"##;
    let layers = |bounds: &str, layers: &str| format!("(camera: ({bounds}), children: [(layers: [{SKY} {layers}])])");
    let flat = "min: (None, 0), max: (None, 0)";
    let cases = [
        (layers(flat, r#"(name: "a", image: "slope.png", size: (1280, 200), ratio: 0.5)"#), "repeat: X, mirror: true"),
        (layers(flat, r#"(name: "a", image: "slope.png", size: (1280, 200), ratio: 0.5, repeat: X)"#), "mirror: true"),
        (layers("min: (None, -30), max: (None, 0)", r##"(name: "a", fill: "#204020", size: (64, 100), repeat: X)"##), "offset: (0, -30)"),
        (layers(flat, r##"(fill: "#204020", size: (64, 100), repeat: X), (name: "a", fill: "#ffffff", size: (9, 200), ratio: 0.5)"##), "(9, 200), ratio: 1)"),
        (layers(flat, r##"(name: "a", fill: "#ffffff", size: (40, 40), offset: (0, 900), ratio: 0)"##), "offset: (0, 680)"),
        (r##"(children: [(size: (1280, 720), children: [(fill: "#ffffff", size: (40, 40), marks: [Top, Right])])])"##.to_owned(), "margin: (right: 320)"),
    ];
    for (scene, mended) in cases {
        let mut panels = Panels::open_with(&scene, [1280.0, 720.0], |folder| {
            let slope = |x: u32, y: u32| image::Rgba([20, 90, 40, if y + x / 8 > 20 { 255 } else { 0 }]);
            image::RgbaImage::from_fn(128, 40, slope).save(folder.path().join("slope.png")).unwrap();
        });
        panels.run(Command::FixFirst);
        assert!(panels.text().contains(mended), "{}", panels.text());
        assert_eq!(panels.workspace().findings.open_count(), 0, "{}", panels.text());
        panels.run(Command::Undo);
        assert_eq!(panels.text(), scene);
    }
}

#[test]
fn a_seam_is_shown_where_nothing_covers_it_or_else_without_its_cover() {
    let scene = |cover: &str| {
        format!(
            r##"(camera: (min: (None, 0), max: (None, 0)), children: [(layers: [
            (name: "hills", image: "slope.png", size: (1280, 200), ratio: 0.5, repeat: X),
            (name: "trees", size: (2560, 720), repeat: X, children: [({cover}, fill: "#102010")]),
        ])])"##
        )
    };
    // The first hides every joint that is in the middle of the view, and the second every joint.
    for (cover, is_left_out) in [
        ("size: (100, 720), position: (1870, 0)", false),
        ("size: (2560, 30), position: (0, 120), scale: (1, 3)", true),
    ] {
        let mut panels = Panels::open_with(&scene(cover), [1280.0, 720.0], |folder| {
            let slope = |x: u32, y: u32| image::Rgba([20, 90, 40, if y + x / 16 > 12 { 255 } else { 0 }]);
            image::RgbaImage::from_fn(128, 40, slope).save(folder.path().join("slope.png")).unwrap();
        });
        let workspace = panels.workspace();
        let row =
            workspace.findings.rows.iter().position(|row| row.finding.kind == crate::scene::FindingKind::Seam).unwrap();
        workspace.show_finding(row);
        panels.settle();
        let workspace = panels.workspace();
        let spot = workspace.findings.spotlight.as_ref().unwrap().spot.unwrap();
        let beside = spot.area.point(glam::DVec2::splat(0.5)) - glam::DVec2::X * 3.0;
        assert_eq!(workspace.editor.scene_mut().pick(beside), workspace.editor.selection);
        assert_eq!(workspace.editor.scene_mut().draw_order().len() == 1, is_left_out);
        panels.run(Command::Back);
        assert_eq!(panels.workspace().editor.scene_mut().draw_order().len(), 2);
    }
}

#[test]
fn a_node_that_is_included_twice_is_edited_once_and_never_fixed_away() {
    let scene = r##"(children: [(name: "one", include: "w.ron"), (fill: "#ffffff", size: (4000, 720)), (name: "two", include: "w.ron")])"##;
    let mut panels = Panels::open_with(scene, [1280.0, 720.0], |folder| {
        let included = r##"(children: [(layers: [(name: "k", fill: "#ff0000", size: (9, 9), ratio: 0)])])"##;
        fs::write(folder.path().join("w.ron"), included).unwrap();
    });
    let workspace = panels.workspace();
    assert_eq!(workspace.findings.rows.iter().map(|row| row.fixes.clone()).collect::<Vec<_>>(), [Some(Vec::new())]);
    let both: Vec<_> =
        workspace.editor.scene().node_ids().filter(|&node| workspace.editor.scene()[node].name() == "k").collect();
    workspace.editor.select(both.clone());
    workspace.run(Command::NudgeUp);
    assert_eq!(workspace.editor.scene()[both[0]].layer().unwrap().offset.y, 1.0);
}

#[test]
fn all_findings_are_fixed_in_turn() {
    let mut panels = Panels::open(SCENE);
    panels.click("2 findings");
    panels.click("Fix all");
    panels.until("No findings");
    assert_eq!(panels.text().matches("repeat: X").count(), 2);
    panels.run(Command::Undo);
    assert_eq!(panels.text().matches("repeat: X").count(), 1);
}
