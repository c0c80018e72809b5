//! What the commands may replace, and what they never do.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use crate::{
    imports::writers::{AseLayer, aseprite},
    support::Folder,
};

const SHORT: [&str; 4] = ["--duration", "1", "--fps", "3"];

fn with_pack() -> Folder {
    let folder = Folder::new();
    for depth in 0..3 {
        let pixel = |x: u32, y: u32| [60 * depth as u8, 90, 200, if y + x % 7 >= depth * 30 { 255 } else { 0 }];
        folder.paint(&format!("p/layer{:03}.png", depth + 1), 160, 90, pixel);
    }
    folder
}

fn save_painting(folder: &Folder, layers: &[(&'static str, u8)]) {
    let layer = |&(name, red): &(&'static str, u8)| AseLayer {
        name,
        cels: vec![([0, 0, 8, 8], [red, 0, 0, 200])],
        ..AseLayer::default()
    };
    folder.write("a.ase", aseprite([16, 16], &[100], &layers.iter().map(layer).collect::<Vec<_>>()));
}

/// Every file under `folder`, with its content.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files =
        |path: PathBuf| if path.is_dir() { snapshot(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() };
    paths.flat_map(files).collect()
}

fn images(folder: &Folder) -> Vec<String> {
    let names = snapshot(&folder.path("a-art")).into_keys().map(|path| path.file_name().unwrap().display().to_string());
    names.filter(|name| name.ends_with(".png")).collect()
}

fn picture(folder: &Folder, scene: &str) -> Vec<u8> {
    folder.stdout(&["render", scene, "-o", "shown.png"]);
    image::open(folder.path("shown.png")).unwrap().into_bytes()
}

#[track_caller]
fn assert_refused(folder: &Folder, args: &[&str], cause: &str) {
    let before = snapshot(&folder.path(""));
    let output = folder.run(args);
    let told = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && told.contains(cause), "{args:?}: {told}");
    assert!(snapshot(&folder.path("")) == before, "{args:?}");
}

#[test]
fn no_command_replaces_a_file_that_the_scene_reads_by_any_name() {
    let folder = with_pack();
    folder.write("scene.ron", r#"(children: [(include: "part.ron")])"#);
    folder.write("part.ron", r#"(children: [(image: "p/layer002.png", shader: "s.wgsl")])"#);
    folder.write("s.wgsl", "fn shade(uv: vec2f) -> vec4f { return image(uv); }");
    fs::create_dir(folder.path("links")).unwrap();
    symlink("../p", folder.path("links/folder")).unwrap();
    fs::hard_link(folder.path("p/layer002.png"), folder.path("links/hard.png")).unwrap();
    let links = [("a.png", "p/layer002.png"), ("b", "scene.ron"), ("a.gif", "part.ron"), ("a.apng", "s.wgsl")];
    for (link, target) in links.into_iter().chain([("a.mp4", "part.ron"), ("a.tmx", "part.ron"), ("2.png", "s.wgsl")]) {
        symlink(format!("../{target}"), folder.path("links").join(link)).unwrap();
    }
    const CAUSE: &str = "the scene reads that file";
    for output in
        ["p/layer002.png", "./links/../p/layer002.png", "links/folder/layer002.png", "links/hard.png", "links/a.png"]
    {
        assert_refused(&folder, &["render", "p", "-o", output], CAUSE);
        assert_refused(&folder, &["render", "scene.ron", "-o", output], CAUSE);
    }
    assert_refused(&folder, &["render", "scene.ron", "-o", "links/b"], CAUSE);
    for output in ["p/layer%03d.png", "links/a.gif", "links/a.apng", "links/a.mp4", "links/%d.png"] {
        assert_refused(&folder, &[&["record", "scene.ron", "-o", output][..], &SHORT].concat(), CAUSE);
    }
    assert_refused(&folder, &["convert", "scene.ron", "-o", "links/a.tmx", "--force"], CAUSE);

    for export in ["map.tmx", "level.tscn"] {
        folder.stdout(&["convert", "p", "-o", export]);
        assert_refused(&folder, &["convert", export, "-o", export, "--force"], CAUSE);
    }
    symlink("p/layer001.png", folder.path("link.ron")).unwrap();
    assert_refused(&folder, &["convert", "p", "-o", "link.ron", "--force"], CAUSE);
}

#[test]
fn numbered_frames_treat_links_and_read_only_files_as_other_outputs_do() {
    let folder = with_pack();
    let record = [&["record", "p", "-o", "out/%d.png"][..], &SHORT].concat();
    folder.write("out/3.png", "kept");
    fs::set_permissions(folder.path("out/3.png"), fs::Permissions::from_mode(0o444)).unwrap();
    assert_refused(&folder, &record, "read-only");
    assert_refused(&folder, &["render", "p", "-o", "out/3.png"], "read-only");

    fs::set_permissions(folder.path("out/3.png"), fs::Permissions::from_mode(0o640)).unwrap();
    folder.write("older.png", "older");
    symlink("../older.png", folder.path("out/1.png")).unwrap();
    symlink("../new.png", folder.path("out/2.png")).unwrap();
    folder.stdout(&record);
    assert!(folder.path("out/1.png").is_symlink() && folder.path("out/2.png").is_symlink());
    assert!(image::open(folder.path("older.png")).is_ok() && image::open(folder.path("new.png")).is_ok());
    assert_eq!(fs::metadata(folder.path("out/3.png")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn what_is_written_into_a_pack_does_not_change_its_next_opening() {
    let folder = with_pack();
    save_painting(&folder, &[("a", 1), ("b", 2), ("c", 3), ("d", 4)]);
    let before = folder.stdout(&["dump", "p", "--json"]);
    for args in [
        &["render", "p", "-o", "p/layer004.png"][..],
        &["render", "p", "-o", "p/layer004.png", "--camera", "50,0"],
        &["record", "p", "-o", "p/loop.png", "--size", "32x18", "--duration", "5"],
        &["record", "p", "-o", "p/frames/", "--duration", "1"],
        &["record", "p", "-o", "p/sky.webp", "--duration", "1"],
        &["record", "p", "-o", "p/loop.gif", "--duration", "1"],
        &["convert", "p", "-o", "p/pack.ron"],
        &["render", "p/pack.ron", "-o", "p/trees.png", "--size", "500x400"],
        &["convert", "a.ase", "-o", "p/layers.tscn"],
    ] {
        folder.stdout(args);
        assert_eq!(folder.stdout(&["dump", "p", "--json"]), before, "{args:?}");
    }
    // By themselves they still open.
    for path in ["p/frames", "p/layers-art", "p/layer004.png"] {
        folder.stdout(&["dump", path]);
    }
}

#[test]
fn an_export_renews_its_own_files_and_removes_its_orphans() {
    for export in ["a.tscn", "a.tmx", "a.cpp"] {
        let folder = Folder::new();
        for (layers, expected) in [
            (&[("sky", 10), ("hills", 20)][..], &["hills.png", "sky.png"][..]),
            (&[("sky", 30), ("trees", 20)], &["sky.png", "trees.png"]),
        ] {
            save_painting(&folder, layers);
            folder.stdout(&["convert", "a.ase", "-o", export]);
            assert_eq!(images(&folder), expected, "{export}");
            assert_eq!(
                image::open(folder.path("a-art/sky.png")).unwrap().into_rgba8()[(0, 0)][0].abs_diff(layers[0].1) / 2,
                0
            );
        }
        // Version control may change the line ends.
        folder.write(export, fs::read_to_string(folder.path(export)).unwrap().replace('\n', "\r\n"));
        folder.write("scene.ron", "()");
        folder.stdout(&["convert", "scene.ron", "-o", export]);
        assert!(!folder.path("a-art").exists(), "{export}");
    }
}

#[test]
fn an_export_says_which_images_it_removed() {
    let folder = Folder::new();
    save_painting(&folder, &[("sky", 10), ("hills", 20)]);
    assert!(!folder.stdout(&["convert", "a.ase", "-o", "a.tscn"]).contains("removed"));
    save_painting(&folder, &[("sky", 10)]);
    let printed = folder.stdout(&["convert", "a.ase", "-o", "a.tscn"]);
    assert!(printed.contains("removed a-art/hills.png") && !printed.contains("sky.png"), "{printed}");
}

#[test]
fn force_is_suggested_only_by_the_command_and_only_where_it_would_help() {
    let folder = with_pack();
    folder.write("taken.ron", "()");
    assert_refused(&folder, &["convert", "p", "-o", "taken.ron"], "add `--force`");

    let error = multiplane::save(&folder.path("taken.ron"), b"", multiplane::Existing::Keep).unwrap_err();
    assert!(error.message.contains("already exists") && !error.hint.unwrap().contains("--"));

    fs::set_permissions(folder.path("taken.ron"), fs::Permissions::from_mode(0o444)).unwrap();
    let told = String::from_utf8(folder.run(&["convert", "p", "-o", "taken.ron"]).stderr).unwrap();
    assert!(told.contains("already exists") && !told.contains("--force"), "{told}");
}

#[test]
fn a_file_that_is_not_an_unchanged_export_needs_force() {
    let folder = Folder::new();
    save_painting(&folder, &[("sky", 10)]);
    folder.stdout(&["convert", "a.ase", "-o", "a.tscn"]);
    let exported = fs::read_to_string(folder.path("a.tscn")).unwrap();
    save_painting(&folder, &[("sky", 99)]);
    for (name, text) in
        [("a.tscn", exported.replace("sky", "Sky")), ("a.tscn", exported.clone() + "[node]\n"), ("copy.tscn", exported)]
    {
        folder.write(name, text);
        assert_refused(&folder, &["convert", "a.ase", "-o", name], "already exists");
        assert_refused(&folder, &["convert", "a.ase", "-o", name], "add `--force`");
    }
    folder.stdout(&["convert", "a.ase", "-o", "a.tscn", "--force"]);
    assert_eq!(picture(&folder, "a.tscn"), picture(&folder, "a.ase"));
}

#[test]
fn art_that_someone_else_made_or_changed_is_neither_replaced_nor_removed() {
    let folder = Folder::new();
    folder.write("a-art/hills.png", "mine");
    save_painting(&folder, &[("sky", 10), ("hills", 20), ("mist", 30)]);
    folder.stdout(&["convert", "a.ase", "-o", "a.tscn"]);
    folder.write("a-art/sky.png", "repainted");
    folder.write("a-art/mist.png", "repainted");
    save_painting(&folder, &[("sky", 50), ("hills", 60)]);
    for export in ["a.tscn", "a.tmx"] {
        let told = String::from_utf8(folder.run(&["convert", "a.ase", "-o", export, "--force"]).stderr).unwrap();
        assert!(told.contains("someone else made or changed sky.png, hills.png"), "{told}");
        assert_eq!(picture(&folder, export), picture(&folder, "a.ase"));
    }
    let kept =
        ["hills", "sky", "mist"].map(|name| fs::read_to_string(folder.path(&format!("a-art/{name}.png"))).unwrap());
    assert_eq!(kept, ["mine", "repainted", "repainted"]);
}

#[test]
fn exports_of_one_name_share_their_art_and_do_not_break_each_other() {
    let folder = Folder::new();
    save_painting(&folder, &[("sky", 10), ("hills", 20)]);
    let first = picture(&folder, "a.ase");
    folder.stdout(&["convert", "a.ase", "-o", "a.tscn"]);
    folder.stdout(&["convert", "a.ase", "-o", "a.tmx"]);
    assert_eq!(images(&folder), ["hills.png", "sky.png"]);

    save_painting(&folder, &[("sky", 200)]);
    folder.stdout(&["convert", "a.ase", "-o", "a.tscn"]);
    assert_eq!((picture(&folder, "a.tscn"), picture(&folder, "a.tmx")), (picture(&folder, "a.ase"), first));
    fs::remove_file(folder.path("a.tmx")).unwrap();
    folder.stdout(&["convert", "a.ase", "-o", "a.tscn"]);
    assert_eq!(images(&folder), ["sky.png"]);
}

#[test]
fn an_export_keeps_its_earlier_art_if_the_scene_now_reads_that() {
    let folder = Folder::new();
    save_painting(&folder, &[("sky", 10)]);
    folder.stdout(&["convert", "a.ase", "-o", "a.tmx"]);
    let sky = fs::read(folder.path("a-art/sky.png")).unwrap();
    folder.write("scene.ron", r#"(children: [(name: "sky", image: "a-art/sky.png", region: (0, 0, 4, 4))])"#);
    folder.stdout(&["convert", "scene.ron", "-o", "a.tmx"]);
    assert_eq!(fs::read(folder.path("a-art/sky.png")).unwrap(), sky);
}
