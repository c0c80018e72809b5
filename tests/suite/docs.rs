//! Every scene that we ship or print must open.

use std::{fs, path::PathBuf};

use regex::Regex;

use crate::support::{Folder, repository};

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn assert_sound(folder: &Folder, command: &str, scene: &str, origin: &str) {
    let output = folder.run(&[command, scene]);
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{origin}\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn the_shipped_scenes_open_and_draw() {
    let (folder, scenes) = (Folder::new(), files("scenes", "ron"));
    assert!(scenes.len() >= 5);
    for scene in scenes.iter().map(|path| path.to_str().unwrap()) {
        assert_sound(&folder, "check", scene, scene);
        folder.stdout(&["render", scene, "-o", "out.png", "--size", "320x180", "--time", "1"]);
        let picture = image::open(folder.path("out.png")).unwrap().into_rgba8();
        assert!(picture.pixels().collect::<std::collections::HashSet<_>>().len() > 10, "{scene} is blank");
    }
}

/// A block whose first line is `// NAME.ron` or `// NAME.wgsl` is also a file that others may name.
#[test]
fn every_example_in_the_manual_opens() {
    let block = Regex::new(r"(?s)```(ron|wgsl)\n((?:// (\S+\.(?:ron|wgsl))\n)?.*?)```").unwrap();
    let art = Regex::new(r#""([^"\n]+\.(png|ttf))""#).unwrap();
    let mut scenes = 0;
    for page in files("docs", "md").into_iter().chain([repository("README.md")]) {
        let (folder, text) = (Folder::new(), fs::read_to_string(&page).unwrap());
        for (_, [name, kind]) in art.captures_iter(&text).map(|found| found.extract()) {
            match kind {
                "png" => folder.paint(name, 256, 256, |_, _| [255; 4]),
                _ => folder.write(name, epaint_default_fonts::HACK_REGULAR),
            }
        }
        for found in block.captures_iter(&text) {
            found.get(3).inspect(|name| folder.write(name.as_str(), &found[2]));
        }
        for found in block.captures_iter(&text).filter(|found| &found[1] == "ron") {
            let name = found.get(3).map_or("example.ron", |name| name.as_str());
            folder.write(name, &found[2]);
            // Their images are stand-ins, so what `check` finds in those tells nothing.
            assert_sound(&folder, "dump", name, &format!("{}:\n{}", page.display(), &found[2]));
            scenes += 1;
        }
    }
    assert!(scenes >= 8);
}

#[test]
fn the_reference_names_every_field() {
    let reference = fs::read_to_string(repository("docs/format.md")).unwrap();
    // A field that is like no other is answered with the list of them all.
    let told = Folder::with_scene("(qqq: 1, children: [(qqq: 1)])").run(&["check", "scene.ron"]).stderr;
    let told = String::from_utf8(told).unwrap();
    let lists = told.lines().filter_map(|line| line.split_once("use one of "));
    let fields: Vec<_> = lists.flat_map(|(_, list)| list.split(", ")).collect();
    assert!(fields.len() > 55, "{told}");
    fields.iter().for_each(|field| assert!(reference.contains(field), "{field}"));
}
