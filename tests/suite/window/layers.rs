//! Adding, removing and arranging layers.

use std::{
    fs,
    io::Write,
    process::{Command, Stdio},
};

use multiplane::glam::DVec2;

use super::{
    desktop::{Process, poll},
    driver::Viewer,
    inspector::{until_text, until_unsaved},
    markers::{BLUE, GREEN, RED, WHITE, find},
    opening::drop_file,
    studio::{ROOM, SCENE, Studio, answer, find_in, line, middle},
};
use crate::{
    imports::writers::{AseLayer, aseprite},
    support::Folder,
};

const RED_LINES: &str = "            // Far away.\n            (name: \"red\", fill: \"#ff0000\", size: (60, 40), offset: (100, 500), ratio: 0.25),\n";
const GREEN_LINE: &str =
    "            (name: \"green\", fill: \"#00ff00\", size: (120, 80), offset: (420, 380), ratio: 0.5), // Midway.\n";
const END_OF_LAYERS: &str = "        ]),\n";
const YELLOW: [u8; 4] = [255, 255, 0, 255];

fn names(text: &str) -> Vec<&str> {
    text.split("name: \"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect()
}

#[test]
fn delete_and_duplicate_work_in_a_bare_window() {
    let folder = Folder::with_scene(SCENE);
    let viewer = Viewer::open(&folder);
    let green = middle(find(&viewer.until("the scene", |picture| find(picture, GREEN).is_some()), GREEN).unwrap());
    viewer.act(&format!("mousemove {} {} click 1 key ctrl+d ctrl+s", green.x, green.y));
    let copy = "            (name: \"green 2\", fill: \"#00ff00\", size: (120, 80), ratio: 0.5, offset: (420, 380)),\n";
    until_text(&folder, &SCENE.replace(GREEN_LINE, &format!("{GREEN_LINE}{copy}")));
    viewer.act("key Delete click 1 key Delete ctrl+s");
    until_text(&folder, &SCENE.replace(GREEN_LINE, ""));
    viewer.until("the layer to go", |picture| find(picture, GREEN).is_none());
    viewer.act("key ctrl+z ctrl+z ctrl+z ctrl+s");
    until_text(&folder, SCENE);
}

#[test]
fn f2_renames_and_escape_takes_the_typing_back() {
    let studio = Studio::new(SCENE);
    studio.click(studio.row(RED));
    studio.act("key F2 type wrap");
    studio.act("key Escape key F2");
    studio.type_text("far \"sun\"");
    studio.act("key Return");
    assert_eq!(studio.saved(), SCENE.replace("\"red\"", r#""far \"sun\"""#));
    studio.assert_undoes_to(SCENE);
}

#[test]
fn bringing_a_layer_forward_moves_its_text_with_its_comment() {
    let studio = Studio::new(SCENE);
    studio.click(middle(studio.shown(RED)));
    studio.act("key ctrl+bracketright ctrl+bracketright ctrl+bracketright");
    assert_eq!(
        studio.saved(),
        SCENE.replace(RED_LINES, "").replace(END_OF_LAYERS, &format!("{RED_LINES}{END_OF_LAYERS}"))
    );
    studio.act("key ctrl+z");
    studio.assert_undoes_to(SCENE);
}

#[test]
fn the_front_layer_is_on_top_and_rows_are_dragged_into_order() {
    let studio = Studio::new(SCENE);
    let [blue, green, red] = [BLUE, GREEN, RED].map(|color| studio.row(color));
    assert!(blue.y < green.y && green.y < red.y);
    studio.drag(red, blue - DVec2::Y * 10.0);
    let saved = studio.saved();
    assert_eq!(names(&saved), ["world", "green", "blue", "red"]);
    studio.assert_undoes_to(SCENE);
    // Above the parallax node's own row, it is still a layer.
    studio.drag(red, blue - DVec2::Y * 42.0);
    assert_eq!(studio.saved(), saved);
}

#[test]
fn a_prop_that_is_dragged_to_another_layer_stays_where_it_shows() {
    let scene = SCENE.replace(
        "ratio: 1)",
        r##"ratio: 1, children: [(name: "hut", fill: "#ffff00", size: (20, 20), position: (300, 200))])"##,
    );
    let scene = scene.replace("min: (0, 0)", "start: (40, 0), min: (0, 0)");
    let studio = Studio::new(&scene);
    let before = studio.shown(YELLOW);
    studio.click(middle(before));
    studio.drag(studio.row(YELLOW), studio.row(GREEN));
    let saved = studio.saved();
    assert!(
        names(&saved) == ["world", "red", "green", "hut", "blue"]
            && line(&saved, "hut").contains("position: (-80, -140)"),
        "{saved}"
    );
    studio.act("key Escape");
    assert_eq!(studio.shown(YELLOW), before);
    studio.assert_undoes_to(&scene);
}

#[test]
fn several_layers_are_grouped_hidden_and_deleted_at_once() {
    let studio = Studio::new(SCENE);
    let before = studio.folder.render(&["--camera", "100,0"]);
    studio.click(studio.row(GREEN));
    studio.act("keydown shift");
    studio.click(studio.row(RED));
    studio.act("keyup shift key ctrl+h");
    assert_eq!(studio.saved().matches("visible: false").count(), 2);
    studio.assert_undoes_to(SCENE);
    studio.act("key ctrl+g");
    assert_eq!(names(&studio.saved()), ["world", "group", "red", "green", "blue"]);
    assert!(studio.folder.render(&["--camera", "100,0"]) == before);
    studio.act("key ctrl+shift+g");
    assert_eq!(names(&studio.saved()), ["world", "red", "green", "blue"]);
    studio.act("key Delete");
    assert_eq!(names(&studio.saved()), ["world", "blue"]);
    studio.act("key ctrl+z ctrl+z");
    studio.assert_undoes_to(SCENE);
}

#[test]
fn the_eye_hides_a_layer_and_a_locked_one_is_clicked_through() {
    let scene = SCENE.replace("offset: (100, 500)", "offset: (440, 400)");
    let studio = Studio::new(&scene);
    studio.click(studio.row(BLUE).with_x(700.0));
    assert_eq!(studio.saved(), scene.replace("ratio: 1)", "ratio: 1, visible: false)"));
    studio.assert_undoes_to(&scene);
    studio.click(studio.row(GREEN).with_x(974.0));
    studio.click(middle(studio.shown(GREEN)));
    studio.act("key Delete");
    assert_eq!(names(&studio.saved()), ["world", "green", "blue"]);
}

#[test]
fn the_context_menu_acts_on_the_row_under_it() {
    let studio = Studio::new(SCENE);
    let row = studio.row(GREEN).with_x(720.0);
    studio.act(&format!("mousemove {} {} click 3", row.x as i32, row.y as i32));
    studio.viewer.until_idle();
    // Its second item.
    studio.click(row + DVec2::new(-80.0, 40.0));
    assert_eq!(names(&studio.saved()), ["world", "red", "green", "green 2", "blue"]);
}

#[test]
fn a_layer_is_copied_to_a_scene_in_another_folder() {
    let folder = Folder::with_scene(SCENE);
    folder.paint("old/art/sun.png", 40, 40, |_, _| YELLOW);
    folder.write(
        "old/sunny.ron",
        r#"(design_size: (680, 640), children: [(layers: [(name: "sun", image: "art/sun.png", ratio: 0.1)])])"#,
    );
    answer(&folder, &["scene.ron"]);
    let studio = Studio::open(folder, "old/sunny.ron");
    studio.click(middle(studio.shown(YELLOW)));
    studio.act("key ctrl+c ctrl+o");
    studio.click(middle(studio.shown(RED)));
    studio.act("key ctrl+v");
    let sun = "            (name: \"sun\", image: \"old/art/sun.png\", ratio: 0.1),\n";
    assert_eq!(studio.saved(), SCENE.replace(RED_LINES, &format!("{RED_LINES}{sun}")));
}

#[test]
fn text_files_and_pixels_are_pasted_from_another_program() {
    let studio = Studio::new(SCENE);
    studio.folder.paint("my tree.png", 20, 30, |_, _| YELLOW);
    let copy_as = |kind: &str, bytes: &[u8]| {
        let xclip = |args: &[&str]| {
            let mut command = Command::new("xclip");
            command
                .args(["-selection", "clipboard", "-t", kind])
                .args(args)
                .env("DISPLAY", &studio.viewer.desktop.display)
                .stderr(Stdio::null());
            command
        };
        let mut owner = Process(
            xclip(&["-quiet"])
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .spawn()
                .expect("`scripts/test` installs xclip"),
        );
        owner.0.stdin.take().unwrap().write_all(bytes).unwrap();
        poll(|| (xclip(&["-o"]).output().unwrap().stdout == bytes).then_some(())).unwrap();
        owner
    };
    let copy = |text: &str| copy_as("UTF8_STRING", text.as_bytes());
    studio.click(studio.row(RED));
    let _owner = copy("dawn");
    studio.act("key F2 ctrl+v Return");
    assert_eq!(studio.saved(), SCENE.replace("\"red\"", "\"dawn\""));
    let _owner = copy(&format!("file://{}", studio.folder.path("my tree.png").display()).replace(' ', "%20"));
    studio.act("key ctrl+v");
    assert!(names(&studio.saved()) == ["world", "dawn", "my tree", "green", "blue"]);
    let _owner = copy_as("image/png", &fs::read(studio.folder.path("my tree.png")).unwrap());
    studio.act("key ctrl+v");
    assert!(studio.saved().contains("image: \"scene.pasted.png\""));
    assert_eq!(
        image::open(studio.folder.path("scene.pasted.png")).unwrap(),
        image::open(studio.folder.path("my tree.png")).unwrap()
    );
    let _owner = copy("no layer at all");
    studio.act("key ctrl+v");
    poll(|| studio.viewer.told().contains("the clipboard holds no layers").then_some(())).unwrap();
}

#[test]
fn a_dropped_prop_lands_under_the_pointer_and_shows_when_it_is_repainted() {
    let scene = SCENE
        .replace("ratio: 1)", "ratio: 1, repeat: X, scale: 2)")
        .replace("min: (0, 0)", "start: (1000, 0), min: (0, 0)");
    let studio = Studio::new(&scene);
    studio.folder.paint("art/tree.png", 20, 30, |_, _| YELLOW);
    studio.act("mousemove 330 560");
    drop_file(&studio.viewer, &studio.folder.path("art/tree.png"));
    until_unsaved(&studio.viewer, true);
    studio.act("key Escape");
    // It lies on whole points of its layer, and those are two pixels.
    assert!(middle(studio.shown(YELLOW)).abs_diff_eq(DVec2::new(330.0, 560.0), 1.0));
    studio.folder.paint("art/tree.png", 20, 30, |_, _| WHITE);
    studio.viewer.until("the new paint", |picture| find_in(picture, ROOM, YELLOW).is_none());
    let saved = studio.saved();
    assert_eq!(names(&saved), ["world", "red", "green", "blue", "tree"]);
    assert_eq!(line(&saved, "tree"), r#"(name: "tree", image: "art/tree.png", position: (35, 20), anchor: (0.5, 0)),"#);
    studio.assert_undoes_to(&scene);
}

#[test]
fn dropped_scenery_and_paint_files_become_layers_between_their_neighbours() {
    let studio = Studio::new(SCENE);
    studio.folder.paint("hills.png", 600, 100, |x, y| [200, x as u8, y as u8, 255]);
    studio.click(studio.row(RED));
    drop_file(&studio.viewer, &studio.folder.path("hills.png"));
    assert_eq!(line(&studio.saved(), "hills"), r#"(name: "hills", image: "hills.png", ratio: 0.35, repeat: X),"#);
    studio.assert_undoes_to(SCENE);

    let layer = |name, color| AseLayer { name, cels: vec![([0, 20, 64, 12], color)], ..AseLayer::default() };
    studio.folder.write("wood.aseprite", aseprite([64, 32], &[100], &[layer("back", WHITE), layer("front", YELLOW)]));
    drop_file(&studio.viewer, &studio.folder.path("wood.aseprite"));
    let saved = studio.saved();
    assert_eq!(names(&saved), ["world", "red", "back", "green", "blue", "front"]);
    assert!(
        ["wood.aseprite#front", "scale: 20", "filter: Nearest"].iter().all(|part| line(&saved, "front").contains(part)),
        "{saved}"
    );
    studio.assert_undoes_to(SCENE);
}

#[test]
fn an_image_is_replaced() {
    let scene = SCENE.replace("fill: \"#00ff00\"", "image: \"a.png\"");
    let folder = Folder::with_scene(&scene);
    folder.paint("a.png", 12, 8, |_, _| GREEN);
    folder.paint("new/b.png", 20, 10, |_, _| YELLOW);
    answer(&folder, &["new/b.png"]);
    let studio = Studio::open(folder, "scene.ron");
    studio.click(middle(studio.shown(GREEN)));
    studio.search("replace the im");
    assert_eq!(studio.saved(), scene.replace("\"a.png\", size: (120, 80)", "\"new/b.png\", size: (160, 80)"));
    studio.assert_undoes_to(&scene);
}

#[test]
fn missing_images_are_relinked_together_whether_they_went_before_the_opening_or_after() {
    let scene =
        SCENE.replace("fill: \"#00ff00\"", "image: \"old/a.png\"").replace("fill: \"#ff0000\"", "image: \"old/b.png\"");
    for goes_before in [true, false] {
        let folder = Folder::with_scene(&scene);
        folder.paint("old/a.png", 12, 8, |_, _| GREEN);
        folder.paint("old/b.png", 12, 8, |_, _| RED);
        let move_art = |folder: &Folder| fs::rename(folder.path("old"), folder.path("new")).unwrap();
        answer(&folder, &["new/a.png"]);
        if goes_before {
            move_art(&folder);
        }
        let studio = Studio::open(folder, "scene.ron");
        studio.shown(BLUE);
        if !goes_before {
            move_art(&studio.folder);
        }
        poll(|| studio.viewer.told().contains("old/b.png").then_some(())).unwrap();
        studio.search("relink");
        assert_eq!(studio.saved(), scene.replace("old/", "new/"), "{goes_before}");
        studio.shown(GREEN);
        studio.shown(RED);
    }
}

#[test]
fn a_prop_that_is_dropped_on_a_narrow_repeat_becomes_one_layer_at_its_depth() {
    let scene =
        SCENE.replace("ratio: 0.25)", "ratio: 0.25, repeat: X)").replace("min: (0, 0)", "start: (400, 0), min: (0, 0)");
    let studio = Studio::new(&scene);
    studio.folder.paint("sun.png", 20, 20, |_, _| YELLOW);
    studio.act("mousemove 300 150");
    drop_file(&studio.viewer, &studio.folder.path("sun.png"));
    assert_eq!(names(&studio.saved()), ["world", "red", "sun", "green", "blue"]);
    studio.act("key Escape");
    let sun = studio.shown(YELLOW);
    assert_eq!((middle(sun), sun.size().x), (DVec2::new(300.0, 150.0), 20.0));
}
