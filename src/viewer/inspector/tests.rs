//! The panels, driven as a user would but without a window.

use std::fs;

use egui_kittest::{Harness, kittest::Queryable};
use tempfile::TempDir;

use super::{Answer, Inspector, MAX_PANES, Picture, ask};
use crate::{
    document::{Property, Value},
    editor::Editor,
    open::{Loader, Source},
    viewer::input::Command,
};

const SCENE: &str = r##"Scene(children: [(name: "world", layers: [
    (name: "sky", fill: "#3060c0", size: (1280, 720), ratio: 0),
    (name: "hills", fill: "#204020", size: (1280, 200), ratio: 0.5, children: [(name: "hut")]),
])])"##;

struct Fixture {
    folder: TempDir,
    editor: Editor,
    inspector: Inspector,
    commands: Vec<Command>,
    picture: Option<Picture>,
    is_leaving: bool,
    answer: Option<Answer>,
}

impl Fixture {
    fn write(&mut self, text: &str) {
        let path = self.folder.path().join("scene.ron");
        fs::write(&path, text).unwrap();
        self.editor.reload(Loader::default().open(&Source::File(path))).unwrap();
        self.inspector.follow_reload(&self.editor);
    }

    fn drawn(&mut self) -> Vec<String> {
        let order = self.editor.scene_mut().draw_order();
        order.into_iter().map(|node| self.editor.scene()[node].name().to_owned()).collect()
    }

    fn selected(&self, property: Property) -> String {
        property.text(&self.editor.get(self.editor.selection.unwrap(), property).unwrap())
    }
}

fn open(text: &str) -> Harness<'static, Fixture> {
    let folder = TempDir::new().unwrap();
    let inspector = Inspector { is_open: true, ..Inspector::default() };
    let mut fixture = Fixture {
        folder,
        editor: Editor::default(),
        inspector,
        commands: Vec::new(),
        picture: None,
        is_leaving: false,
        answer: None,
    };
    fixture.write(text);
    let show = |ui: &mut egui::Ui, fixture: &mut Fixture| {
        let textures = [egui::TextureId::User(0); MAX_PANES];
        fixture.picture = Some(fixture.inspector.show(ui, &mut fixture.editor, &textures, &mut fixture.commands));
        fixture.answer = ask(ui.ctx(), &mut fixture.editor, fixture.is_leaving).or(fixture.answer);
    };
    let mut harness = Harness::builder().with_size([1280.0, 720.0]).build_ui_state(show, fixture);
    settle(&mut harness);
    harness
}

/// Findings come from another thread and move the rows below them, so a click could miss.
fn settle(harness: &mut Harness<'_, Fixture>) {
    harness.step();
    while harness.state().inspector.findings.running_check.is_some() {
        harness.step();
    }
    harness.run();
}

fn click(harness: &mut Harness<'_, Fixture>, label: &str) {
    settle(harness);
    harness.get_by_label(label).click();
    settle(harness);
}

#[test]
fn the_panels_leave_most_of_the_window_to_the_scene() {
    let harness = open(SCENE);
    let fixture = harness.state();
    let place = fixture.picture.as_ref().unwrap().place;
    assert!(place.area() > 1280.0 * 720.0 * 0.6, "{place}");
    assert_eq!(fixture.editor.scene().viewport().window.to_array(), [place.width() as u32, place.height() as u32]);
    for label in ["Save", "hills", "Pause", "Exploded"] {
        assert!(!harness.get_by_label(label).rect().intersects(place), "{label}");
    }
}

#[test]
fn a_property_is_set_undone_and_saved() {
    let mut harness = open(SCENE);
    click(&mut harness, "hills");
    click(&mut harness, "Multiply");
    click(&mut harness, "XY");
    harness.state_mut().editor.undo();
    assert_eq!(
        [Property::Blend, Property::Repeat].map(|property| harness.state().selected(property)),
        ["Multiply", "No"]
    );
    click(&mut harness, "Save");
    assert_eq!(harness.state().commands, [Command::Save]);
}

#[test]
fn layers_are_hidden_soloed_and_reordered() {
    let mut harness = open(SCENE);
    for (label, drawn) in [
        ("hide sky", &["hills"][..]),
        ("solo sky", &["sky"]),
        ("solo sky", &["hills"]),
        ("hide sky", &["sky", "hills"]),
        ("sky", &["sky", "hills"]),
    ] {
        click(&mut harness, label);
        assert_eq!(harness.state_mut().drawn(), drawn, "{label}");
        assert!(!harness.state().editor.is_unsaved());
    }
    click(&mut harness, "Bring forward");
    assert_eq!(harness.state_mut().drawn(), ["hills", "sky"]);
}

#[test]
fn search_finds_folded_nodes_and_only_the_rows_in_view_exist() {
    let mut harness =
        open(&format!("(children: [{}(children: [(name: \"Needle\")])])", "(name: \"hay\"),".repeat(200_000)));
    assert!(harness.query_all_by_label("hay").count() < 30);
    harness.get_by_role(egui::accesskit::Role::TextInput).focus();
    harness.get_by_role(egui::accesskit::Role::TextInput).type_text("need");
    harness.run();
    assert_eq!((harness.query_all_by_label("hay").count(), harness.query_all_by_label("Needle").count()), (0, 1));
}

#[test]
fn a_screen_is_previewed_and_the_layers_come_apart() {
    let mut harness = open(SCENE);
    harness.get_by_value("Window").click();
    harness.run();
    click(&mut harness, "Phone");
    assert_eq!(harness.state().editor.scene().viewport().window.to_array(), [390, 844]);
    click(&mut harness, "Exploded");
    assert_eq!(harness.state().picture.as_ref().unwrap().panes, [0.0..=0.0, 0.5..=0.5]);
}

#[test]
fn the_user_settles_a_clash() {
    for (choice, ratio) in [("mine: 0.51", "0.51"), ("file: 0.9", "0.9")] {
        let mut harness = open(SCENE);
        click(&mut harness, "hills");
        harness.state_mut().editor.nudge_ratio(0.01);
        harness.state_mut().write(&SCENE.replace("0.5", "0.9"));
        harness.run();
        click(&mut harness, choice);
        assert_eq!(
            (harness.state().selected(Property::Ratio).as_str(), harness.state().editor.clashes().count()),
            (ratio, 0)
        );
    }
}

#[test]
fn leaving_asks_first() {
    let mut harness = open(SCENE);
    click(&mut harness, "sky");
    let fixture = harness.state_mut();
    fixture.editor.set(fixture.editor.selection.unwrap(), Property::Opacity, Value::Numbers(vec![0.5]));
    fixture.is_leaving = true;
    harness.run();
    click(&mut harness, "Cancel (Esc)");
    assert_eq!(harness.state().answer, Some(Answer::Stay));
}

#[test]
fn a_click_on_a_finding_goes_to_its_view() {
    let mut harness = open(SCENE);
    let label = "`sky` lets the background show on its right";
    while harness.query_by_label(label).is_none() {
        assert!(harness.query_by_label("No gaps or seams found").is_none());
        harness.step();
    }
    click(&mut harness, label);
    let Fixture { editor, commands, .. } = harness.state();
    assert_eq!(editor.scene()[editor.selection.unwrap()].name(), "sky");
    assert_eq!(editor.scene().viewport().window.to_array(), [1680, 720]);
    assert!(matches!(commands[..], [Command::GoTo(_)]));
}

#[test]
fn a_check_that_fails_is_not_taken_for_a_clean_one() {
    let mut harness = open("Scene()");
    harness.get_by_label("No gaps or seams found");
    // What a thread leaves behind when it panics.
    harness.state_mut().inspector.findings.running_check = Some(std::sync::mpsc::channel().1);
    settle(&mut harness);
    harness.get_by_label("The check for gaps and seams failed");
}
