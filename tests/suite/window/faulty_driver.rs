//! The window on a driver that loses its device, or lacks the usual formats.

use std::process::Command;

use super::{
    desktop::poll,
    driver::Viewer,
    inspector::{CLICK_GREEN, until_text, until_unsaved, with_ratio},
    markers::SCENE,
};
use crate::support::{Folder, repository};

/// Opens `scene.ron` through `tests/faulty_driver`, with that one's `switch` set to the file `trigger`.
fn open(folder: &Folder, switch: &str) -> Viewer {
    let compile = |args: &[&str]| {
        let output = Command::new("c++").args(args).current_dir(folder.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let real = compile(&["-print-file-name=libvulkan.so.1"]);
    let source = repository("tests/faulty_driver/vulkan.cpp");
    // If it were unloaded with the lost device, the next one would find the real loader under its name.
    compile(&["-shared", "-fPIC", "-Wl,-z,nodelete", source.to_str().unwrap(), "-o", "libvulkan.so.1", "-ldl"]);
    let [libraries, trigger] = ["", "trigger"].map(|name| folder.path(name).to_str().unwrap().to_owned());
    let variables =
        [("WGPU_BACKEND", "vulkan"), ("REAL_VULKAN", real.trim()), ("LD_LIBRARY_PATH", &libraries), (switch, &trigger)];
    Viewer::start(folder, &["scene.ron", "--bare"], &variables)
}

#[test]
fn after_a_lost_device_it_draws_again_and_has_its_edits() {
    for panels in ["", " key Tab"] {
        let folder = Folder::with_scene(SCENE);
        let viewer = open(&folder, "LOSE_DEVICE");
        viewer.until_camera_at(0.0, 0.0);
        viewer.act(&format!("{CLICK_GREEN} key bracketright{panels}"));
        until_unsaved(&viewer, true);
        viewer.until_idle();
        let swapchains = viewer.told().matches("swapchain").count();

        folder.write("trigger", "");
        viewer.act("key bracketright");
        poll(|| (viewer.told().matches("swapchain").count() > swapchains).then_some(()))
            .unwrap_or_else(|| panic!("no new device\n{}", viewer.told()));
        assert!(!folder.path("trigger").exists());
        viewer.act(&format!("key ctrl+s{panels}"));
        until_text(&folder, &with_ratio("0.52"));
        folder.write("scene.ron", SCENE.replace("#404040", "#804020"));
        viewer.until_equal(&folder.render(&[]));
    }
}

#[test]
fn a_surface_without_a_plain_format_shows_the_same_colours_and_never_tears() {
    let folder = Folder::with_scene(&SCENE.replace("ratio: 1)", "ratio: 1, opacity: 0.4)"));
    let viewer = open(&folder, "ONLY_SRGB");
    let expected = folder.render(&[]);
    viewer.until("the picture of `render`", |picture| {
        picture.iter().zip(expected.iter()).all(|(a, b)| a.abs_diff(*b) <= 1)
    });
    // `B8G8R8A8_SRGB`, and `FIFO`.
    assert!(viewer.told().contains("swapchain: format 50, present mode 2"), "{}", viewer.told());
}
