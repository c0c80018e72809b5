//! The controls of fields.

use super::*;

#[test]
fn every_plain_field_has_a_control() {
    let without: Vec<_> =
        Field::ALL.into_iter().filter(|field| field.presentation().is_none()).map(Field::name).collect();
    assert_eq!(without, ["version", "actions", "along", "data", "tiles", "children", "layers"]);

    let scene = r##"(children: [(name: "world", layers: [(name: "sky", image: "a.png", repeat: X, shader: "a.wgsl", params: (glow: 1))]),
        (name: "fill", fill: "#ffffff", size: (1, 1), marks: [Top]), (name: "words", text: "a", layout: (target: "fill")),
        (name: "shade", gradient: (top: "#ffffff", bottom: "#000000"), size: (1, 1)), (polygon: (points: [(0, 0), (1, 0), (0, 1)])),
        (name: "other", include: "b.ron")])"##;
    let mut panels = Panels::open_with(scene, [1280.0, 720.0], |folder| {
        image::RgbaImage::new(4, 4).save(folder.path().join("a.png")).unwrap();
        fs::write(folder.path().join("a.wgsl"), "fn shade(uv: vec2f) -> vec4f { return vec4f(params.glow); }").unwrap();
        fs::write(folder.path().join("b.ron"), "()").unwrap();
    });
    let editor = &mut panels.workspace().editor;
    let nodes: Vec<_> = editor.scene().node_ids().chain([editor.scene().root()]).collect();
    let shown: Vec<_> = nodes
        .into_iter()
        .flat_map(|node| editor.entries(node))
        .filter(|entry| !entry.rows.is_empty())
        .map(|entry| entry.field)
        .collect();
    for field in Field::ALL.into_iter().filter(|field| field.presentation().is_some()) {
        assert!(shown.contains(&field), "{field:?}");
    }
}

#[test]
fn each_control_writes_its_field_as_one_step() {
    let mut panels = Panels::tall(SCENE);
    panels.click("hills");
    panels.click("More");
    type Change = fn(&mut Panels);
    let changes: [(Change, &str); 8] = [
        (|panels| panels.click("Across"), "repeat: X"),
        (|panels| panels.click("Fade what is inside"), "cascade_opacity: false"),
        (|panels| panels.click("May have seams"), "allow: [Seam]"),
        (|panels| panels.click("Add Tag"), "tag: 0"),
        (|panels| panels.enter("Auto-scroll Y", "2,5"), "autoscroll: (0, 2.5)"),
        (|panels| panels.enter("Scale X", "2"), "scale: 2"),
        (|panels| panels.enter("Opacity", "40"), "opacity: 0.4"),
        (|panels| panels.enter("Tint hex", "f80"), "color: \"#ff8800\""),
    ];
    for (change, written) in changes {
        change(&mut panels);
        assert_eq!(panels.text(), SCENE.replace("ratio: 0.5,", &format!("ratio: 0.5, {written},")));
        panels.run(Command::Undo);
        assert_eq!(panels.text(), SCENE);
    }
    panels.click("Reset scroll speed");
    assert_eq!(panels.text(), SCENE.replace("ratio: 0.5", "ratio: 1"));
}

#[test]
fn a_change_to_several_layers_leaves_their_other_numbers() {
    let mut panels = Panels::tall(SCENE);
    panels.click("sky");
    panels.run(Command::SelectAll);
    panels.enter("Base size W", "2000");
    assert_eq!(panels.text(), SCENE.replace("(1280, ", "(2000, "));
}

#[test]
fn the_scenes_settings_have_controls() {
    let mut panels = Panels::tall(SCENE);
    panels.click("Scene tab");
    panels.enter("Highest", "48");
    panels.click("Has right limit");
    assert_eq!(panels.text(), SCENE.replace("(900, 0)", "(None, 48)"));
    panels.click("Up");
    panels.enter("Design size W", "640");
    let settings = panels.workspace().editor.scene().settings().clone();
    assert_eq!((settings.main_axis(), settings.camera_bounds.size().x, settings.design_size.x), (1, 0.0, 640.0));
}

#[test]
fn the_scene_tab_has_haze_and_a_grade() {
    let mut panels = Panels::tall(SCENE);
    panels.click("Scene tab");
    panels.enter("Haze", "0.6");
    panels.enter("Brightness", "0.5");
    let text = panels.text();
    assert!(text.contains("amount: 0.6") && text.contains("grade: (brightness: 0.5)"), "{text}");
    panels.run(Command::Undo);
    panels.run(Command::Undo);
    assert_eq!(panels.text(), SCENE);
}

#[test]
fn a_shot_is_made_of_views() {
    let mut panels = Panels::tall(SCENE);
    let keys = |panels: &mut Panels| -> Vec<_> {
        panels.workspace().shot_keys().iter().map(|key| (key.time, key.at.unwrap().x)).collect()
    };
    let look_at = |panels: &mut Panels, x: f64| {
        panels.workspace().camera.show(crate::scene::View { camera: glam::DVec2::new(x, 0.0), ..Default::default() });
    };
    panels.click("Scene tab");
    for x in [0.0, 300.0, 800.0] {
        look_at(&mut panels, x);
        panels.click("Add this view");
    }
    assert_eq!(keys(&mut panels), [(0.0, 0.0), (4.0, 300.0), (8.0, 800.0)]);
    panels.enter("Time of key 2", "1");
    panels.click("Go to key 2");
    assert_eq!(panels.workspace().camera.view.camera.x, 300.0);
    panels.click("Set key 1");
    panels.click("Remove key 2");
    assert_eq!(keys(&mut panels), [(0.0, 300.0), (5.0, 800.0)]);
}

#[test]
fn a_shaders_values_have_sliders_and_colours() {
    let scene =
        r##"(children: [(name: "fog", size: (9, 9), shader: "a.wgsl", params: (cover: 0.2, tone: "#173a60"))])"##;
    let mut panels = Panels::open_with(scene, [1280.0, 2000.0], |folder| {
        fs::write(folder.path().join("a.wgsl"), "fn shade(uv: vec2f) -> vec4f { return params.tone * params.cover; }")
            .unwrap();
    });
    panels.click("fog");
    panels.click("cover slider");
    panels.enter("tone hex", "#102030");
    assert_eq!(panels.text(), scene.replace("0.2", "0.25").replace("#173a60", "#102030"));
    let editor = &panels.workspace().editor;
    assert_eq!(
        editor.scene()[editor.selection.unwrap()].shader().unwrap().params()[0].1,
        crate::art::Param::Number(0.25)
    );
}
