//! Changing a scene by hand: handles, depths, colours and fixes; and playing it.

use multiplane::glam::DVec2;

use super::{
    desktop::poll,
    inspector::{until_text, until_unsaved},
    markers::{BLUE, GREEN, RED},
    studio::{ROOM, SCENE, Studio, find_in, line, middle},
};
use crate::support::Folder;

const YELLOW: [u8; 4] = [255, 255, 0, 255];
const SCARF: [u8; 4] = [236, 88, 70, 255];

/// With the green layer selected. Returns its box.
fn select_green(studio: &Studio) -> multiplane::Rect {
    let green = studio.shown(GREEN);
    studio.click(middle(green));
    green
}

#[test]
fn a_drag_moves_the_selection_by_whole_points_and_snaps_to_edges() {
    let studio = Studio::new(SCENE);
    let from = middle(select_green(&studio));
    studio.drag(from, from + DVec2::new(33.0, 150.0));
    assert_eq!(studio.saved(), SCENE.replace("(420, 380)", "(453, 230)"));
    studio.assert_undoes_to(SCENE);
    // To 4 points from the right edge of the blue layer, and 3 from its top.
    studio.drag(from, from + DVec2::new(-156.0, 237.0));
    assert_eq!(studio.saved(), SCENE.replace("(420, 380)", "(260, 140)"));
}

#[test]
fn a_prop_snaps_to_the_ground_of_its_layer() {
    let hill =
        r##"image: "hill.png", children: [(name: "hut", fill: "#ffff00", size: (20, 20), position: (20, 200))]"##;
    let folder = Folder::with_scene(&SCENE.replace("fill: \"#0000ff\"", hill));
    folder.paint("hill.png", 200, 100, |x, y| if y >= if x < 100 { 0 } else { 37 } { BLUE } else { [0; 4] });
    let studio = Studio::open(folder, "scene.ron");
    let from = middle(studio.shown(YELLOW));
    studio.click(from);
    studio.drag(from, from + DVec2::new(123.0, 131.0));
    assert!(line(&studio.saved(), "hut").contains("position: (143, 63)"));
}

#[test]
fn handles_stretch_about_the_opposite_corner_and_turn_about_the_middle() {
    let scene = SCENE.replace("fill: \"#00ff00\"", "image: \"green.png\"");
    let folder = Folder::with_scene(&scene);
    folder.paint("green.png", 12, 8, |_, _| GREEN);
    let studio = Studio::open(folder, "scene.ron");
    let green = select_green(&studio);
    let lower_left = green.min.with_y(green.max.y);
    studio.drag(lower_left, lower_left + DVec2::new(-60.0, 40.0));
    assert_eq!(studio.saved(), scene.replace("(420, 380), ratio: 0.5", "(360, 340), ratio: 0.5, scale: 1.5"));
    studio.assert_undoes_to(&scene);

    let stalk = middle(green).with_y(green.min.y - 28.0);
    studio.drag(stalk, middle(green) + DVec2::X * 100.0);
    assert_eq!(studio.saved(), scene.replace("(420, 380), ratio: 0.5", "(440, 480), ratio: 0.5, rotation: 90"));
    studio.assert_undoes_to(&scene);
}

#[test]
fn the_keys_alone_select_move_and_set_a_field() {
    let studio = Studio::new(SCENE);
    studio.act("key Next Next ctrl+Up ctrl+Up ctrl+Left");
    let moved = SCENE.replace("(420, 380)", "(419, 382)");
    assert_eq!(studio.saved(), moved);
    // Past the other three tabs, to the name.
    studio.act("key F6 Tab Tab Tab Tab End type er");
    studio.act("key Return");
    assert_eq!(studio.saved(), moved.replace("\"green\"", "\"greener\""));
}

#[test]
fn a_pane_is_dragged_nearer_and_its_layer_keeps_its_place() {
    let scene = SCENE.replace("min: (0, 0)", "start: (200, 0), min: (0, 0)");
    let studio = Studio::new(&scene);
    let before = studio.shown(GREEN);
    studio.act("key F4");
    let from = middle(studio.shown(GREEN));
    studio.drag(from, from + DVec2::new(-44.0, 10.0));
    let saved = studio.saved();
    let ratio: f64 = line(&saved, "green").split("ratio: ").nth(1).unwrap().split(')').next().unwrap().parse().unwrap();
    assert!((0.6..0.9).contains(&ratio), "{saved}");
    studio.act("key F4 Escape");
    assert_eq!(studio.shown(GREEN), before);
    studio.assert_undoes_to(&scene);

    studio.act("key F4");
    studio.drag(from, from + DVec2::new(-140.0, 32.0));
    let saved = studio.saved();
    assert!(saved.find("blue") < saved.find("green"), "{saved}");
    studio.assert_undoes_to(&scene);
}

#[test]
fn one_slider_flattens_all_depths() {
    let studio = Studio::new(SCENE);
    studio.act("key F4");
    studio.drag(DVec2::new(150.0, 50.0), DVec2::new(85.0, 50.0));
    studio.saved();
    let ratio = |name: &str| {
        let moved = |camera: &str| {
            studio.folder.dump(&["--find", &format!("//{name}"), "--camera", camera])["nodes"][0]["position"][0]
                .as_f64()
                .unwrap()
        };
        1.0 - (moved("1000,0") - moved("0,0")) / 1000.0
    };
    let [red, green, blue] = ["red", "green", "blue"].map(ratio);
    assert!(red > 0.4 && (green * green - red).abs() < 0.002 && blue == 1.0, "{red} {green} {blue}");
    studio.assert_undoes_to(SCENE);
}

#[test]
fn a_colour_is_typed_as_hex_or_taken_from_the_picture() {
    let studio = Studio::new(SCENE);
    select_green(&studio);
    let swatch = middle(studio.swatch(GREEN));
    studio.click(swatch + DVec2::X * 90.0);
    studio.act("key ctrl+a type ffff00");
    studio.act("key Return");
    assert_eq!(studio.saved(), SCENE.replace("#00ff00", "#ffff00"));
    studio.assert_undoes_to(SCENE);
    studio.click(swatch.with_x(944.0));
    studio.click(middle(studio.shown(RED)));
    assert_eq!(studio.saved(), SCENE.replace("#00ff00", "#ff0000"));
}

#[test]
fn the_divider_moves_only_the_panel() {
    let studio = Studio::new(&SCENE.replace("max: (None, 0)", "max: (None, None)"));
    let before = studio.shown(BLUE);
    studio.drag(DVec2::new(ROOM.max.x - 2.0, 500.0), DVec2::new(ROOM.max.x - 100.0, 540.0));
    let picture = studio.viewer.picture();
    assert_eq!(picture[(ROOM.max.x as u32 - 95, 640)].0, [32, 31, 37, 255]);
    assert_eq!(find_in(&picture, multiplane::Rect { max: DVec2::new(500.0, ROOM.max.y), ..ROOM }, BLUE), Some(before));
}

#[test]
fn a_finding_is_fixed_in_one_step() {
    let scene = r##"(camera: (min: (None, 0), max: (None, 48)), children: [(layers: [
        (name: "sky", image: "sky.png", size: (1280, 720), ratio: 0.1, repeat: X),
    ])])"##;
    let folder = Folder::with_scene(scene);
    folder.paint("sky.png", 64, 36, |x, y| if x.abs_diff(30) + y.abs_diff(9) < 4 { YELLOW } else { BLUE });
    let studio = Studio::open(folder, "scene.ron");
    let fix = || {
        studio.act("key shift+F8");
        studio.viewer.title().contains('*').then_some(())
    };
    poll(fix).expect("there is no fix");
    assert_eq!(studio.saved(), scene.replace("ratio: 0.1", "ratio: (0.1, 0)"));
    studio.folder.stdout(&["check", "scene.ron", "--strict"]);
    studio.assert_undoes_to(scene);
}

#[test]
fn the_figure_runs_and_jumps_with_the_camera_after_it_and_is_no_edit() {
    let studio = Studio::new(&SCENE.replace("max: (None, 0)", "max: (30, 200)"));
    let blue = studio.shown(BLUE);
    studio.act("key F5");
    studio.shown(SCARF);
    studio.act("keydown Right");
    studio.viewer.until("the camera at its limit", |picture| {
        find_in(picture, ROOM, BLUE).is_some_and(|now| now.min.x == blue.min.x - 30.0)
    });
    studio.viewer.until("the figure to run on", |picture| {
        find_in(picture, ROOM, SCARF).is_some_and(|scarf| scarf.min.x > 500.0)
    });
    studio.act("keyup Right");
    let rises = || {
        studio.act("key space");
        find_in(&studio.viewer.picture(), ROOM, BLUE).filter(|now| now.min.y > blue.min.y + 10.0)
    };
    poll(rises).expect("the camera does not follow the jump");
    studio.act("key Escape");
    studio.viewer.until("the figure to go", |picture| {
        find_in(picture, ROOM, SCARF).is_none()
            && find_in(picture, ROOM, BLUE).is_some_and(|now| now.min.y == blue.min.y)
    });
    until_unsaved(&studio.viewer, false);
}

#[test]
fn a_number_that_is_being_typed_is_taken_by_a_save_or_a_click_elsewhere() {
    let studio = Studio::new(SCENE);
    select_green(&studio);
    let speed = middle(studio.swatch(GREEN)) + DVec2::new(20.0, 50.0);
    let red = studio.row(RED);
    for (typed, clicks_elsewhere) in [("0.55", false), ("0.6", true)] {
        studio.click(speed);
        studio.act(&format!("type {typed}"));
        if clicks_elsewhere {
            studio.click(red);
        }
        studio.act("key ctrl+s");
        until_text(&studio.folder, &SCENE.replace("ratio: 0.5", &format!("ratio: {typed}")));
    }
}

#[test]
fn a_prop_follows_the_pointer_in_a_mirrored_copy_and_under_a_flipped_parent() {
    let prop =
        r##"children: [(name: "hut", fill: "#ffff00", size: (60, 60), anchor: (0.5, 0.5), position: (700, 300))]"##;
    for layer in ["size: (1000, 9), offset: (-1000, 0), repeat: X, mirror: true", "offset: (1000, 0), scale: (-1, 1)"] {
        let scene = SCENE.replace("fill: \"#0000ff\", size: (200, 100), offset: (60, 40)", &format!("{layer}, {prop}"));
        let studio = Studio::new(&scene);
        let from = middle(studio.shown(YELLOW));
        studio.click(from);
        studio.drag(from, from - DVec2::X * 70.0);
        assert!(studio.saved().contains("position: (770, 300)"), "{layer}");
        let middle = from - DVec2::X * 70.0;
        studio.drag(middle - DVec2::Y * 58.0, middle + DVec2::X * 100.0);
        assert!(studio.saved().contains("rotation: -90"), "{layer}");
    }
}

#[test]
fn the_panels_survive_a_window_of_any_size() {
    let studio = Studio::new(SCENE);
    studio.act(&format!("mousemove 880 {} mousedown 1 mousemove 880 100", studio.row(RED).y as i32));
    for size in ["1000 70", "12 300", "1 1", "240 240", "1000 700"] {
        studio.act(&format!("windowsize {} {size}", studio.viewer.window));
        studio.viewer.until("the new size", |picture| format!("{} {}", picture.width(), picture.height()) == size);
        studio.act("mousemove_relative 1 1 sleep 0.2");
    }
    studio.act("mouseup 1");
    studio.shown(BLUE);
}
