//! The window's start, rest and end, and what it says when it cannot open.

use std::process::Command;

use x11rb::protocol::xproto::ConnectionExt;

use super::{
    desktop::Desktop,
    driver::Viewer,
    markers::{SCENE, open},
};
use crate::support::Folder;

#[test]
fn a_still_scene_uses_no_cpu_even_after_a_reload() {
    let (folder, viewer) = open(SCENE);
    viewer.until_idle();
    folder.write("scene.ron", SCENE.replace("#404040", "#804020"));
    viewer.until_color([128, 64, 32, 255]);
    viewer.until_idle();
}

#[test]
fn it_comes_back_from_being_unmapped_with_what_was_saved_meanwhile() {
    let (folder, viewer) = open(SCENE);
    let [hide, show] = ["windowunmap", "windowmap"].map(|verb| format!("{verb} {}", viewer.window));
    viewer.act(&hide);
    folder.write("scene.ron", SCENE.replace("#404040", "#804020"));
    viewer.until_idle();
    viewer.act(&show);
    viewer.until_equal(&folder.render(&[]));

    viewer.focus(viewer.window);
    viewer.act("key space");
    viewer.until_camera("a drift", |camera| camera.x > 0.0);
    viewer.act(&format!("{hide} sleep 0.2 {show}"));
    let shown = viewer.until_camera("the scene", |_| true);
    viewer.until_camera("the drift to go on", |camera| (camera.x - shown.x).abs() > 3.0);
}

#[test]
fn closing_the_window_ends_the_program_quietly() {
    let (_folder, mut viewer) = open(SCENE);
    viewer.desktop.send(viewer.window, "WM_PROTOCOLS", [viewer.desktop.atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
    assert_eq!(viewer.until_exit().code(), Some(0));
    assert!(!viewer.told().contains("error"), "{}", viewer.told());
}

#[test]
fn a_window_that_is_destroyed_while_it_drifts_ends_the_program() {
    let (_folder, mut viewer) = open(SCENE);
    viewer.act("key space");
    viewer.until_camera("a drift", |camera| camera.x > 0.0);
    viewer.desktop.x.destroy_window(viewer.window).unwrap().check().unwrap();
    assert_eq!(viewer.until_exit().code(), Some(0), "{}", viewer.told());
}

#[track_caller]
fn assert_advises(command: &mut Command, advice: &str) {
    let output = command.output().unwrap();
    let told = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{told}");
    assert!(told.contains(advice) && !told.contains(".rs:"), "{told}");
}

#[test]
fn without_a_display_it_points_to_render() {
    assert_advises(&mut Folder::with_scene("()").command(&["scene.ron"]), "multiplane render");
}

#[test]
fn without_an_adapter_it_names_a_driver() {
    let (folder, desktop) = (Folder::with_scene("()"), Desktop::start());
    let mut command = Viewer::command(&folder, &desktop, &["scene.ron"]);
    let drivers = ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, folder.path("none.json")));
    assert_advises(command.env("WGPU_BACKEND", "vulkan").envs(drivers), "mesa-vulkan-drivers");
}

#[test]
fn without_a_library_it_names_the_package() {
    let desktop = Desktop::start();
    for (library, version, package) in [("libxkbcommon-x11", 0, "libxkbcommon-x11-0"), ("libXi", 6, "libxi6")] {
        // The loader stops at the first file of the name, even an empty one.
        let folder = Folder::with_scene("()");
        folder.write(&format!("{library}.so"), "");
        folder.write(&format!("{library}.so.{version}"), "");
        let mut command = Viewer::command(&folder, &desktop, &["scene.ron"]);
        assert_advises(command.env("LD_LIBRARY_PATH", folder.path("")), package);
    }
}
