//! The panels, driven as a user would but without a window.

mod fields;
mod findings;
mod layers;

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

#[test]
fn an_export_makes_its_folder_and_may_take_its_art_along() {
    let mut panels = Panels::open_with(r#"(children: [(layers: [(image: "a.png")])])"#, [1280.0, 720.0], |folder| {
        image::RgbaImage::from_pixel(4, 4, image::Rgba([9; 4])).save(folder.path().join("a.png")).unwrap();
    });
    let path = panels.0.state().folder.path().join("new/level.tscn");
    panels.run(Command::Export);
    panels.enter("Path", path.to_str().unwrap());
    panels.until("It refers to 1 image outside its folder");
    panels.click("Copy all the art beside it, to hand it on");
    panels.until("It writes 1 image");
    panels.click("Export now");
    while panels.workspace().dialog.is_some() {
        assert!(!panels.words().contains("Cannot"));
        panels.0.step();
    }
    assert!(!fs::read_to_string(path).unwrap().contains("../"));
}
