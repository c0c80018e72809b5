//! The ways in and out: new scenes, folders, saving elsewhere, exporting and recording, and what the window remembers.

use std::{fs, process::Command};

use super::{
    desktop::poll,
    driver::Viewer,
    inspector::{text, until_unsaved},
    markers::{BLUE, GREEN, RED},
    opening::drop_file,
    studio::{SCENE, Studio, answer, has_panels, line, middle, with_dialog},
};
use crate::{imports::writers::zipped, support::Folder};

fn paint_pack(folder: &Folder) {
    folder.paint("pack/sky.png", 320, 180, |_, _| BLUE);
    folder.paint("pack/hills.png", 320, 180, |_, y| if y > 120 { GREEN } else { [0; 4] });
}

#[track_caller]
fn until_title(viewer: &Viewer, name: &str) {
    let title = format!("{name} - multiplane");
    poll(|| (viewer.title() == title).then_some(())).unwrap_or_else(|| panic!("{}\n{}", viewer.title(), viewer.told()));
}

#[test]
fn a_new_scene_takes_a_pack_and_is_saved_where_the_user_says() {
    let studio = Studio::new(SCENE);
    paint_pack(&studio.folder);
    fs::create_dir(studio.folder.path("levels")).unwrap();
    studio.act("key ctrl+n");
    until_title(&studio.viewer, "untitled.ron");
    answer(&studio.folder, &["pack"]);
    studio.act("key ctrl+shift+i");
    until_title(&studio.viewer, "*untitled.ron");
    answer(&studio.folder, &["levels/one"]);
    studio.act("key ctrl+s");
    until_title(&studio.viewer, "one.ron");
    let saved = studio.until_file("levels/one.ron");
    assert!(saved.contains("design_size: (320, 180)") && saved.contains("image: \"../pack/hills.png\""), "{saved}");
    studio.folder.stdout(&["check", "levels/one.ron", "--strict"]);
    // The history goes along to the file.
    studio.act("key ctrl+z ctrl+shift+z Escape Next Delete ctrl+s");
    poll(|| {
        Some(studio.until_file("levels/one.ron"))
            .filter(|text| !text.contains("hills") && text.contains("../pack/sky.png"))
    })
    .unwrap();
    assert_eq!(text(&studio.folder), SCENE);
}

#[test]
fn art_that_is_added_to_the_demo_is_saved_with_it() {
    let folder = Folder::new();
    folder.paint("art/sky.png", 8, 8, |_, _| RED);
    let viewer = Viewer::start(&folder, &["--bare", "--size", "320x180"], &[]);
    viewer.act("mousemove 160 90");
    drop_file(&viewer, &folder.path("art/sky.png"));
    until_unsaved(&viewer, true);
    viewer.act("key ctrl+s");
    until_unsaved(&viewer, false);
    let saved = fs::read_to_string(folder.path("multiplane-demo/demo.ron")).unwrap();
    assert!(saved.contains("\"../art/sky.png\"") && saved.contains("\"art/sky.png\""), "{saved}");
    folder.stdout(&["dump", "multiplane-demo/demo.ron"]);
}

#[test]
fn a_folder_is_opened_and_the_scene_beside_it_is_offered() {
    let folder = Folder::with_scene(SCENE);
    paint_pack(&folder);
    folder.write("pack.ron", SCENE);
    answer(&folder, &["pack"]);
    let viewer = with_dialog(&folder, &["scene.ron"]);
    viewer.act("key ctrl+shift+o");
    until_title(&viewer, "pack");
    viewer.act("key Return");
    until_title(&viewer, "pack.ron");
}

#[test]
fn the_buttons_of_a_plain_window_open_files_and_the_panels() {
    let folder = Folder::with_scene(SCENE);
    folder.write("other.ron", SCENE);
    answer(&folder, &["other.ron"]);
    let viewer = with_dialog(&folder, &["scene.ron", "--size", "1000x700"]);
    viewer.until_idle();
    viewer.act("mousemove 780 677 click 1");
    until_title(&viewer, "other.ron");
    viewer.act("mousemove 968 677 click 1");
    viewer.until("the panels", has_panels);
}

#[test]
fn the_size_the_panels_and_recent_files_are_remembered_but_not_by_a_bare_window() {
    let folder = Folder::with_scene(SCENE);
    folder.write("other.ron", SCENE);
    let mut viewer = Viewer::start(&folder, &["scene.ron"], &[]);
    viewer.act("key Tab");
    viewer.until("the panels", has_panels);
    viewer.act(&format!("windowsize {} 1010 710", viewer.window));
    viewer.until("the new size", |picture| picture.dimensions() == (1010, 710));
    viewer.until_idle();
    viewer.act("key ctrl+q");
    viewer.until_exit();

    Viewer::open(&folder).until_equal(&folder.render(&[]));
    let studio = Studio { viewer: Viewer::start(&folder, &["other.ron"], &[]), folder };
    studio.viewer.until("the window as it was", |picture| picture.dimensions() == (1010, 710) && has_panels(picture));
    studio.search("recent scene.ron");
    until_title(&studio.viewer, "scene.ron");
}

#[test]
fn an_export_has_the_unsaved_edits_and_enter_replaces_no_file_of_the_users() {
    let studio = Studio::new(SCENE);
    studio.folder.write("scene.tscn", "mine");
    studio.click(middle(studio.shown(RED)));
    studio.act("key Delete ctrl+e");
    studio.viewer.until_idle();
    studio.act("key Return");
    studio.viewer.until_idle();
    assert_eq!(studio.until_file("scene.tscn"), "mine");

    fs::remove_file(studio.folder.path("scene.tscn")).unwrap();
    studio.act("key Escape ctrl+e");
    studio.viewer.until_idle();
    studio.act("key Return");
    let exported = studio.until_file("scene.tscn");
    assert!(exported.contains("green") && !exported.contains("\"red\""), "{exported}");
    assert_eq!(text(&studio.folder), SCENE);
}

#[test]
fn the_dialog_records_a_loop() {
    let studio = Studio::new(&SCENE.replace("(680, 640)", "(68, 64)"));
    studio.act("key ctrl+r");
    studio.viewer.until_idle();
    studio.act("key Return");
    assert!(studio.until_file("scene.loop.gif").starts_with("GIF89a"));
}

#[test]
fn letters_are_commands_on_other_layouts() {
    // X11's numbers for the keys in the American places of `]`, R and S.
    for (layout, bracket, record) in [(&["ru"][..], 35, 27), (&["us", "-variant", "colemak"], 35, 39)] {
        let studio = Studio::new(&SCENE.replace("(680, 640)", "(68, 64)"));
        studio.click(middle(studio.shown(GREEN)));
        // The first key gives the keyboard that xdotool types on its own layout, so it is set after that.
        let set = Command::new("setxkbmap").args(layout).env("DISPLAY", &studio.viewer.desktop.display).status();
        assert!(set.expect("Xvfb brings setxkbmap").success());
        studio.viewer.until_idle();
        studio.act(&format!("key {bracket} {record}"));
        studio.until_file("scene.loop.gif");
        until_unsaved(&studio.viewer, true);
        studio.act(&format!("keydown 37 key {} keyup 37", if layout[0] == "ru" { 39 } else { 40 }));
        until_unsaved(&studio.viewer, false);
        assert!(line(&text(&studio.folder), "green").contains("ratio: 0.51"), "{layout:?}");
    }
}

#[test]
fn of_several_sets_the_user_chooses_one() {
    let folder = Folder::new();
    for (set, sky) in [("day", BLUE), ("dusk", RED)] {
        folder.paint(&format!("pack/{set}/sky.png"), 320, 180, |_, _| sky);
        folder.paint(&format!("pack/{set}/hills.png"), 320, 180, |_, y| if y > 120 { GREEN } else { [0; 4] });
    }
    let viewer = Viewer::start(&folder, &["pack", "--size", "960x540"], &[]);
    viewer.until_color(BLUE);
    for (title, sky) in [("dusk", RED), ("pack", BLUE), ("dusk", RED)] {
        viewer.act("key Return");
        until_title(&viewer, title);
        viewer.until_color(sky);
    }
    viewer.act("key Escape Return ctrl+s");
    until_title(&viewer, "dusk.ron");
    assert!(fs::read_to_string(folder.path("pack/dusk.ron")).unwrap().contains("\"dusk/sky.png\""));
}

#[test]
fn a_zip_reloads_and_its_scene_is_saved_beside_it() {
    let folder = Folder::new();
    let write_zip = |color| {
        folder.paint("sky.png", 320, 180, |_, _| color);
        folder.write("pack.zip", zipped(&[("art/sky.png", fs::read(folder.path("sky.png")).unwrap())]));
    };
    write_zip(BLUE);
    let viewer = Viewer::start(&folder, &["pack.zip", "--bare"], &[]);
    viewer.until_color(BLUE);
    write_zip(RED);
    viewer.until_color(RED);
    viewer.act("key ctrl+s");
    until_title(&viewer, "pack.ron");
    assert!(fs::read_to_string(folder.path("pack.ron")).unwrap().contains("\"pack.zip/art/sky.png\""));
    write_zip(GREEN);
    viewer.until_color(GREEN);
}

#[test]
fn a_scene_in_a_zip_keeps_its_edits_until_it_is_saved_outside() {
    let folder = Folder::new();
    folder.write("game.zip", zipped(&[("scene.ron", SCENE.into())]));
    answer(&folder, &["mine.ron"]);
    let viewer = with_dialog(&folder, &["game.zip/scene.ron"]);
    viewer.act("key Tab");
    viewer.until("the panels", has_panels);
    viewer.act("key Next Delete ctrl+s");
    poll(|| viewer.told().contains("lies in the archive `game.zip`").then_some(())).unwrap();
    until_unsaved(&viewer, true);
    viewer.act("key ctrl+shift+s");
    until_title(&viewer, "mine.ron");
    assert!(fs::read_to_string(folder.path("mine.ron")).unwrap().len() < SCENE.len());
}
