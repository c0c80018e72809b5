//! What a game needs of the library: its own source of files, and scenes as text.

use std::{collections::HashMap, path::PathBuf};

use multiplane::{
    Action, Asset, Color, Edit, Editor, Image, Layer, Loader, Node, Repeat, Scene, Source, encode_png,
    image::{Rgba, RgbaImage},
};

use crate::support::Folder;

fn archive(files: &[(&str, &[u8])]) -> HashMap<PathBuf, Vec<u8>> {
    files.iter().map(|(path, bytes)| (PathBuf::from(path), bytes.to_vec())).collect()
}

fn red() -> RgbaImage {
    RgbaImage::from_pixel(3, 2, Rgba([255, 0, 0, 255]))
}

#[test]
fn a_scene_opens_and_is_edited_with_files_from_memory() {
    let files = archive(&[
        ("levels/one.ron", br#"(children: [(include: "../parts/./hill.ron")])"#),
        ("parts/hill.ron", br#"(children: [(name: "hill", image: "../art/red.png")])"#),
        ("art/red.png", &encode_png(&red()).unwrap()),
    ]);
    let opened = Loader::with_assets(files).open(&Source::File("levels/one.ron".into()));
    assert!(opened.files.is_empty());
    let mut editor = Editor::new(opened).unwrap();
    let parent = editor.spec_id(editor.scene().root()).unwrap();
    let new = editor.apply(&Edit::Insert { text: r#"(image: "../art/red.png")"#.into(), parent, after: None }).unwrap();
    assert_eq!(editor.scene()[editor.instances(new)[0]].size(), (3.0, 2.0).into());
}

#[test]
fn an_asset_source_is_never_passed_over_for_the_disk() {
    let folder = Folder::new();
    folder.paint("a.png", 2, 2, |_, _| [255; 4]);
    let text = format!("(children: [(image: {:?})])", folder.path("a.png"));
    let mut loader = Loader::with_assets(archive(&[
        ("s.ron", text.as_bytes()),
        ("c.ron", br#"(children: [(include: "x/../c.ron")])"#),
    ]));
    for (path, fault) in [
        ("s.ron".into(), "has no such file"),
        ("c.ron".into(), "in a cycle"),
        (folder.path("a.png"), "is no scene file"),
    ] {
        let faults = loader.open(&Source::File(path)).into_result().unwrap_err().to_string();
        assert!(faults.contains(fault), "{faults}");
    }
}

#[test]
fn a_scene_made_in_code_is_written_as_ron() {
    let mut scene = Scene::default();
    let world = scene.spawn(scene.root(), Node::new_parallax()).unwrap();
    let layer = Layer { repeat: Repeat::X, mirror: true, ..Layer::new((0.5, 0.0), (0.0, 1e20)) };
    let hills = Node::new().with_name("\"hills\"").with_content(Image::from_rgba(red())).with_layer(layer);
    let hills =
        scene.spawn(world, hills.with_skew((5.0, 0.0)).with_actions([Action::TintTo(1.0, Color::BLACK)])).unwrap();

    let text = scene.to_ron(|asset| matches!(asset, Asset::Image(_)).then(|| "red.png".to_owned())).unwrap();
    let line = r##"(name: "\"hills\"", image: "red.png", ratio: (0.5, 0), offset: (0, 1e20), repeat: X, mirror: true, skew: (5, 0), actions: [TintTo(1, "#000000")]),"##;
    assert!(text.contains(line), "{text}");
    let files = archive(&[("s.ron", text.as_bytes()), ("red.png", &encode_png(&red()).unwrap())]);
    let opened = Loader::with_assets(files).open(&Source::File("s.ron".into())).into_result().unwrap();
    assert_eq!(opened.to_ron(|_| Some("red.png".to_owned())).unwrap(), text);

    assert!(scene.to_ron(|_| None).unwrap_err().message.ends_with("its image was given no path"));
    scene.edit(hills, |node| node.set_scale((f64::NAN, 1.0))).unwrap();
    assert!(scene.to_ron(|_| Some("red.png".to_owned())).unwrap_err().message.ends_with("not finite"));
}

#[test]
fn a_finding_is_placed_after_any_valid_text() {
    let gap = r##"(layers: [(name: "sky", fill: "#3060c0", size: (1280, 720), ratio: 1)])"##;
    for text in [format!("(children: [(data: '''),\n{gap}])"), format!("(children\u{200e}: [\n{gap}])")] {
        let findings = Loader::default().open(&Source::Text { path: "s.ron".into(), text }).check(&[]);
        let place = findings[0].diagnostic.location.as_ref().unwrap();
        assert_eq!((place.line, place.column), (2, 12));
    }
}

#[test]
fn images_with_the_same_content_keep_their_own_paths_in_an_export() {
    let folder = Folder::with_scene(r#"(children: [(image: "a.png"), (image: "b.png"), (image: "./a.png")])"#);
    ["a.png", "b.png"].into_iter().for_each(|name| folder.paint(name, 2, 2, |_, _| [255; 4]));
    for name in ["s.tscn", "s.tmx", "s.cpp"] {
        folder.stdout(&["convert", "scene.ron", "-o", name]);
        let text = std::fs::read_to_string(folder.path(name)).unwrap();
        assert!(text.contains("a.png") && text.contains("b.png"), "{text}");
    }
}

#[test]
fn a_fault_in_an_imported_value_names_its_file_and_layer() {
    let folder = Folder::new();
    folder.paint("a.png", 2, 2, |_, _| [255; 4]);
    let layer = r#"<imagelayer name="hills" parallaxx="1e39"><image source="a.png"/></imagelayer>"#;
    folder.write(
        "m.tmx",
        format!(r#"<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">{layer}</map>"#),
    );
    let told = String::from_utf8(folder.run(&["check", "m.tmx"]).stderr).unwrap();
    assert!(told.starts_with("error: in `m.tmx`, at `hills`: in `ratio`, this number is not finite"), "{told}");
}
