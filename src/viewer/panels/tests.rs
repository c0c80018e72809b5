//! The panels, driven as a user would but without a window.

use std::{fs, sync::Arc};

use egui::{Key, Modifiers, accesskit::Role};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};
use tempfile::TempDir;

use super::{MAX_PANES, Picture, Screen, Textures};
use crate::{
    document::Field,
    open::{Loader, Source},
    viewer::{
        commands::Command,
        preferences::Preferences,
        start_folder::StartFolder,
        style,
        workspace::{Departure, Request, Workspace},
    },
};

const SCENE: &str = r##"Scene(camera: (min: (0, 0), max: (900, 0)), children: [(name: "world", layers: [
    (name: "sky", fill: "#3060c0", size: (1280, 720), ratio: 0),
    (name: "hills", fill: "#204020", size: (1280, 200), ratio: 0.5, children: [(name: "hut")]),
])])"##;

struct Fixture {
    folder: TempDir,
    workspace: Workspace,
    picture: Option<Picture>,
}

struct Panels(Harness<'static, Fixture>);

impl Fixture {
    fn write(&mut self, text: &str) -> Source {
        let path = self.folder.path().join("scene.ron");
        fs::write(&path, text).unwrap();
        let source = Source::File(path);
        self.workspace.editor.reload(Loader::default().open(&source)).unwrap();
        source
    }
}

impl Panels {
    fn open(text: &str) -> Self {
        Self::open_with(text, [1280.0, 720.0], |_| {})
    }

    /// High enough for every control to be in view.
    fn tall(text: &str) -> Self {
        Self::open_with(text, [1280.0, 3000.0], |_| {})
    }

    fn open_with(text: &str, size: [f32; 2], add_files: impl FnOnce(&TempDir)) -> Self {
        let preferences = Preferences { shows_panels: true, ..Preferences::default() };
        let workspace = Workspace::new(preferences, false, StartFolder::current(), Arc::new(|| {}));
        let mut fixture = Fixture { folder: TempDir::new().unwrap(), workspace, picture: None };
        add_files(&fixture.folder);
        let source = fixture.write(text);
        fixture.workspace.start_afresh(source);
        let show = |ui: &mut egui::Ui, Fixture { workspace, picture, .. }: &mut Fixture| {
            style::apply(ui.ctx());
            let textures = Textures { ids: &[egui::TextureId::User(0); MAX_PANES], can_be_copied: true };
            *workspace.editor.scene_mut().view_mut() = workspace.camera.view;
            *picture = super::show(ui, workspace, textures);
            workspace.run_clicked();
            workspace.poll();
        };
        let mut panels = Self(Harness::builder().with_size(size).build_ui_state(show, fixture));
        panels.settle();
        panels
    }

    fn workspace(&mut self) -> &mut Workspace {
        &mut self.0.state_mut().workspace
    }

    fn settle(&mut self) {
        self.0.run_steps(2);
        while self.workspace().findings.is_busy() {
            self.0.step();
        }
        self.0.run_steps(2);
    }

    fn run(&mut self, command: Command) {
        self.workspace().run(command);
        self.settle();
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).find(|node| node.accesskit_node().role() != Role::Label).unwrap().click();
        self.settle();
    }

    #[track_caller]
    fn enter(&mut self, label: &str, text: &str) {
        self.0.get_all_by_label(label).find(|node| node.accesskit_node().role() != Role::Label).unwrap().focus();
        self.0.run_steps(2);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.to_owned()));
        self.0.key_press(Key::Enter);
        self.settle();
    }

    fn until(&mut self, label: &str) {
        let started = std::time::Instant::now();
        while self.0.query_all_by_label_contains(label).next().is_none() {
            assert!(started.elapsed().as_secs() < 30, "{label}");
            self.0.step();
        }
    }

    fn text(&mut self) -> String {
        self.workspace().editor.text()
    }

    fn window(&mut self) -> [u32; 2] {
        self.workspace().editor.scene().viewport().window.to_array()
    }

    /// All that a screen reader would be told.
    fn words(&self) -> String {
        let nodes = self.0.root().children_recursive().map(|node| node.accesskit_node());
        nodes.flat_map(|node| [node.label(), node.value()]).flatten().collect::<Vec<_>>().join("\n")
    }
}

#[test]
fn the_panels_leave_most_of_the_window_to_the_scene() {
    let mut panels = Panels::open(SCENE);
    let place = panels.0.state().picture.as_ref().unwrap().place;
    assert!(place.area() > 1280.0 * 720.0 * 0.65, "{place}");
    assert_eq!(panels.window(), [place.width() as u32, place.height() as u32]);
    for label in ["File", "Save", "hills", "Pause the clock", "Depth view", "Findings tab"] {
        assert!(!panels.0.get_by_label(label).rect().intersects(place.shrink(0.5)), "{label}");
    }
}

#[test]
fn no_two_commands_share_a_key_and_each_is_in_a_menu_or_the_search() {
    let mut panels = Panels::open(SCENE);
    let keys: Vec<_> = Command::ALL.iter().flat_map(|command| command.row().keys).collect();
    assert_eq!(keys.iter().collect::<std::collections::HashSet<_>>().len(), keys.len());
    for menu in crate::viewer::commands::Menu::ALL {
        panels.0.get_all_by_label(&format!("{menu:?}")).next().unwrap().click();
        panels.settle();
        for row in Command::ALL.iter().map(|command| command.row()).filter(|row| row.menu == menu && row.is_in_menu) {
            assert!(panels.words().contains(row.name), "{}", row.name);
        }
        panels.0.key_press(Key::Escape);
        panels.settle();
    }
}

#[test]
fn every_plain_field_has_a_control() {
    let without: Vec<_> =
        Field::ALL.into_iter().filter(|field| field.presentation().is_none()).map(Field::name).collect();
    assert_eq!(without, ["version", "actions", "data", "tiles", "children", "layers"]);

    let scene = r##"(children: [(name: "world", layers: [(name: "sky", image: "a.png", repeat: X, shader: "a.wgsl", params: (glow: 1))]),
        (name: "fill", fill: "#ffffff", size: (1, 1), marks: [Top]), (name: "words", text: "a", layout: (target: "fill")),
        (name: "shade", gradient: (top: "#ffffff", bottom: "#000000"), size: (1, 1)), (name: "other", include: "b.ron")])"##;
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
fn a_screen_is_previewed_until_another_scene_opens() {
    let mut panels = Panels::open(SCENE);
    panels.0.get_by_value("Screen: Fill the window").click();
    panels.settle();
    panels.click("21:9");
    assert_eq!(panels.window(), [942, 404]);
    panels.workspace().start_afresh(Source::Demo);
    assert_eq!(panels.workspace().screen, Screen::Window);
}

#[test]
fn the_user_settles_a_clash() {
    for (choice, ratio) in [("mine: 0.51", "0.51"), ("file: 0.9", "0.9")] {
        let mut panels = Panels::open(SCENE);
        panels.click("hills");
        panels.run(Command::Faster);
        panels.0.state_mut().write(&SCENE.replace("0.5", "0.9"));
        panels.settle();
        panels.click(choice);
        assert_eq!(panels.text(), SCENE.replace("0.5", ratio));
        assert_eq!(panels.workspace().editor.clashes().count(), 0);
    }
}

#[test]
fn leaving_asks_first() {
    let mut panels = Panels::open(SCENE);
    panels.click("Hide sky");
    for (answer, requests) in [("Cancel (Esc)", &[][..]), ("Save (Enter)", &[Request::SaveAndLeave(Departure::Quit)])] {
        panels.run(Command::Quit);
        panels.click(answer);
        assert_eq!(panels.workspace().requests, requests);
    }
}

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
fn the_export_tells_what_it_leaves_out_before_it_writes() {
    let mut panels = Panels::open(&SCENE.replace("ratio: 0)", "ratio: 0, actions: [MoveBy(1, (1, 1))])"));
    panels.run(Command::Export);
    panels.click("Tiled");
    panels.until("Actions are left out: “sky”");
    assert_eq!(fs::read_dir(panels.0.state().folder.path()).unwrap().count(), 1);
    assert!(panels.words().contains("scene.tmx") && !panels.words().contains('`'));
}

#[test]
fn the_recording_tells_what_it_will_be() {
    let mut panels = Panels::open(SCENE);
    panels.run(Command::Record);
    panels.click("Exactly");
    panels.click("Once, no loop");
    panels.click("21:9");
    panels.until("200 frames of up to 840×360 pixels");
}

#[test]
fn the_status_line_has_no_negative_zero() {
    let mut panels = Panels::open(&SCENE.replace("min: (0, 0)", "start: (-0.2, 0), min: (-1, 0)"));
    panels.until("Camera 0, 0");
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
fn a_scenes_screen_and_figure_are_remembered_for_it_alone() {
    let mut panels = Panels::open(SCENE);
    panels.click("Play tab");
    panels.enter("Jump", "33");
    panels.run(Command::NextScreen);
    let workspace = panels.workspace();
    let source = workspace.shown.clone().unwrap();
    workspace.start_afresh(Source::Demo);
    assert_eq!((workspace.screen, workspace.play.build), (Screen::Window, None));
    workspace.start_afresh(source);
    assert_eq!((workspace.screen, workspace.play.build.unwrap().jump), (Screen::Design, 33.0));
    assert!(!workspace.editor.is_unsaved());
}
