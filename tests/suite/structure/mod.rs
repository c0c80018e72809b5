//! Inserting, removing and moving nodes, and setting any field: what is saved, and what is taken back.

mod carrying;
mod random;

use std::fs;

use multiplane::{Asset, Edit, EditError, Editor, Field, Loader, NodeId, Property, Scene, Source, SpecId, Value};

use crate::support::{Folder, repository};

fn load(folder: &Folder) -> multiplane::Opened {
    Loader::default().open(&Source::File(folder.path("scene.ron")))
}

fn open(text: &str) -> (Folder, Editor) {
    let folder = Folder::with_scene(text);
    let editor = Editor::new(load(&folder)).unwrap();
    (folder, editor)
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

fn find(editor: &Editor, pattern: &str) -> Vec<NodeId> {
    editor.scene().find(editor.scene().root(), &pattern.parse().unwrap()).unwrap().collect()
}

/// The node of this name, or for "" the scene.
fn id(editor: &mut Editor, name: &str) -> SpecId {
    let node = if name.is_empty() { editor.scene().root() } else { find(editor, &format!("//{name}"))[0] };
    editor.spec_id(node).unwrap()
}

fn set(node: SpecId, field: Field, value: &str) -> Edit {
    Edit::Set { node, field, value: Some(value.to_owned()) }
}

/// An edit in a few words: `remove a`, `move a parent after`, `insert parent after TEXT` or `set a field VALUE`.
/// `-` is the scene, or no node.
fn edit(editor: &mut Editor, words: &str) -> Result<SpecId, EditError> {
    let words: Vec<_> = words.splitn(4, ' ').collect();
    let mut node = |word: usize| id(editor, words[word].trim_start_matches('-'));
    let edit = match words[0] {
        "remove" => Edit::Remove { node: node(1) },
        "move" => Edit::Move { node: node(1), parent: node(2), after: (words[3] != "-").then(|| node(3)) },
        "insert" => Edit::Insert { text: words[3].into(), parent: node(1), after: (words[2] != "-").then(|| node(2)) },
        _ => set(node(1), Field::named(words[2]).unwrap(), words[3]),
    };
    editor.apply(&edit)
}

/// Also with CRLF, and that undo gives the first text back.
#[track_caller]
fn check(before: &str, edits: &[&str], after: &str) {
    for newline in ["\n", "\r\n"] {
        let before = before.replace('\n', newline);
        let (folder, mut editor) = open(&before);
        edits.iter().for_each(|words| _ = edit(&mut editor, words).unwrap());
        editor.save().unwrap();
        assert_eq!(read(&folder, "scene.ron"), after.replace('\n', newline));
        assert_eq!(describe(&load(&folder).into_result().unwrap()), describe(editor.scene()));
        editor.undo();
        editor.save().unwrap();
        assert_eq!(read(&folder, "scene.ron"), before);
    }
}

/// Every field of every node.
fn describe(scene: &Scene) -> String {
    let path = |asset: Asset<'_>| match asset {
        Asset::Image(image) => Some(image.size().to_string()),
        _ => Some("other".to_owned()),
    };
    scene.to_ron(path).unwrap()
}

const COMMENTED: &str = r#"Scene(children: [ // of the list
    // Far

    // about a
    (name: "a"), // beside a
    /* about b */ (name: "b", children: [
        (name: "d"),
    ]),

    // Near

    (name: "c") // beside c
    // at the end
])"#;

#[test]
fn a_removed_node_takes_its_own_comments_and_no_others() {
    check(COMMENTED, &["remove a"], &COMMENTED.replace("// about a\n    (name: \"a\"), // beside a\n    ", ""));
    let without_c = COMMENTED.replace("]),\n", "])\n").replace("\n\n    (name: \"c\") // beside c", "");
    check(COMMENTED, &["remove c"], &without_c);
    check(r#"(children: [(name: "a"), (name: "b")])"#, &["remove a"], r#"(children: [(name: "b")])"#);
    check(r#"(children: [(name: "a"), (name: "b")])"#, &["remove b"], r#"(children: [(name: "a")])"#);
    check("(children: [\n  (name: \"a\"),\n])", &["remove a"], "(children: [])");
}

#[test]
fn a_moved_node_takes_its_own_comments_along() {
    let moved = r#"Scene(children: [ // of the list
    // Far

    /* about b */ (name: "b", children: [
        (name: "d"),
        // about a
        (name: "a"), // beside a
    ]),

    // Near

    (name: "c") // beside c
    // at the end
])"#;
    check(COMMENTED, &["move a b d"], moved);
    check(
        "(children: [\n\t(name: \"a\", children: [(name: \"x\"), (name: \"y\")]),\n\t(name: \"b\"), // b\n])",
        &["move b a x"],
        "(children: [\n\t(name: \"a\", children: [(name: \"x\"), (name: \"b\"), // b\n\t(name: \"y\")]),\n])",
    );
    check(
        "(children: [\n  (name: \"a\"),\n  (\n    name: \"b\",\n    data: [\n      1],\n  ),\n])",
        &["move b a -"],
        "(children: [\n  (name: \"a\", children: [\n    (\n      name: \"b\",\n      data: [\n      1],\n    ),\n  ]),\n])",
    );
}

#[test]
fn a_new_node_is_written_in_the_style_of_its_neighbours() {
    let new = ["insert - a ( position:(1.50,2),name:\"n\" )"];
    check(r#"(children: [(name: "a")])"#, &new, r#"(children: [(name: "a"), (name: "n", position: (1.5, 2))])"#);
    check(r#"(children:[Node(name:"a"),])"#, &new, r#"(children:[Node(name:"a"),Node(name:"n",position:(1.5,2)),])"#);
    check(
        "(\n\tchildren: [\n\t\t(\n\t\t\tname: \"a\",\n\t\t),\n\t],\n)",
        &new,
        "(\n\tchildren: [\n\t\t(\n\t\t\tname: \"a\",\n\t\t),\n\t\t(\n\t\t\tname: \"n\",\n\t\t\tposition: (1.5, 2),\n\t\t),\n\t],\n)",
    );
    check("(\n  children: None,\n)", &["insert - - (z: 1)"], "(\n  children: [\n    (z: 1),\n  ],\n)");
    check(
        "(children: [(name: \"p\", layers: [])])",
        &["insert p - (offset: (0, 4))"],
        "(children: [(name: \"p\", layers: [(ratio: 1, offset: (0, 4))])])",
    );
}

#[test]
fn the_scenes_own_settings_are_edited_like_any_field() {
    check(
        "Scene(\n  camera: (min: (0, None), /* x */ max: (9.0, 5)),\n  children: [],\n)",
        &["set - camera (min: (0, None), max: (9, 7), edges: true)", "set - background \"#102030\""],
        "Scene(\n  camera: (min: (0, None), /* x */ max: (9.0, 7), edges: true),\n  background: \"#102030\",\n  children: [],\n)",
    );
}

#[test]
fn comments_within_a_value_stay() {
    let scene = |fields: &str| format!("(children: [(name: \"a\", {fields})])");
    let within = |before, words, after| check(&scene(before), &[words], &scene(after));
    within("scale: (1.0 /* w */, 1.0 /* h */)", "set a scale (2, 1)", "scale: (2 /* w */, 1.0 /* h */)");
    within("scale: (1, // w\n2.0)", "set a scale 2", "scale: (2, // w\n2.0)");
    within(
        "marks: [], margin: (top: 8, // t\nleft: 2)",
        "set a margin (left: 2)",
        "marks: [], margin: (top: 0, // t\nleft: 2)",
    );
    within("layout_in: (offset: (1, 0.0) /* px */)", "set a layout_in ()", "layout_in: (offset: (0, 0.0) /* px */)");
    let camera = "(camera: (min: (0, 0) /* m */, edges: true))";
    check(camera, &["set - camera ()"], "(camera: (min: None /* m */, edges: false))");
    check(
        "(camera: (min: Some((Some(0), 0))))",
        &["set - camera (min: (None, 0))"],
        "(camera: (min: Some((None, 0))))",
    );
}

#[test]
fn one_step_takes_back_values_that_came_and_went() {
    let edits = ["set a rotation_skew None", "set a rotation None", "set a rotation_skew (1, 1)"];
    check("(children: [(name: \"a\", rotation: 10)])", &edits, "(children: [(name: \"a\", rotation_skew: (1, 1))])");
    let nested = "(children: [(name: \"a\", data: Some(Some(1)))])";
    check(nested, &["set a data Some(None)"], &nested.replace("Some(1)", "None"));
}

#[test]
fn a_field_that_no_longer_applies_leaves_the_text() {
    check(
        r#"(children: [(name: "a", rotation: 0, position: (0, 0)), (name: "p", layers: [])])"#,
        &["set a rotation_3d (0, 9, 0)", "move a p -"],
        r#"(children: [(name: "p", layers: [(name: "a", rotation_3d: (0, 9, 0))])])"#,
    );
}

#[test]
fn names_are_found_however_ron_lets_them_be_written() {
    check(
        "(r#children\u{200e}: [(data: ''', r#name: \"a\", r#layers: [(name: \"b\", r#ratio: 0.5)])])",
        &["set b ratio 0.25"],
        "(r#children\u{200e}: [(data: ''', r#name: \"a\", r#layers: [(name: \"b\", r#ratio: 0.25)])])",
    );
    let attributed = "#![enable(unwrap_newtypes)] (children: [(name: \"a\")]) // end";
    check(attributed, &["set a z 1"], &attributed.replace("\"a\"", "\"a\", z: 1"));
}

#[test]
fn an_edit_that_no_file_could_hold_is_refused_and_changes_nothing() {
    let text = r##"(children: [(name: "a", fill: "#ffffff", size: (1, 1), position: (1, 1), children: [(name: "b")]),
        (name: "c", layout: (target: "a")), (name: "p", layers: [(name: "l", ratio: 0.5)])])"##;
    let (_folder, mut editor) = open(text);
    let before = describe(editor.scene());
    for (words, reason) in [
        ("remove a", "not among this node's siblings"),
        ("remove -", "cannot be moved or removed"),
        ("move a b -", "under itself"),
        ("move b - l", "not among the parent's other children"),
        ("move a p -", "cannot place a layer"),
        ("move l - -", "works only on a layer"),
        ("set a text \"x\"", "cannot share a node with `fill`"),
        ("set a opacity 2", "between 0 and 1"),
        ("set a z 1, visible: false", "takes a whole number"),
        ("set b font_size 9", "does nothing without `text`"),
        ("set b image \"gone.png\"", "cannot find the image"),
        ("set b policy ShowAll", "belongs to the scene"),
        ("set l repeat X", "period of 0"),
        ("set a children []", "cannot be set"),
        ("set b include \"scene.ron\"", "in a cycle"),
        ("insert - - (z: 1), (z: 2)", "more text after"),
        ("insert p - (position: (1, 1))", "cannot place a layer"),
    ] {
        let error = edit(&mut editor, words).unwrap_err().to_string();
        assert!(error.contains(reason), "{words}: {error}");
        assert!(!editor.is_unsaved() && editor.text() == text && describe(editor.scene()) == before, "{words}");
    }
}

#[test]
fn a_node_that_a_program_put_in_anothers_place_is_not_edited() {
    let (folder, mut editor) = open("(children: [(z: 1)])");
    let (root, old) = (editor.scene().root(), find(&editor, ".*")[0]);
    editor.scene_mut().remove(old, multiplane::Cleanup::Yes).unwrap();
    let new = editor.scene_mut().spawn(root, multiplane::Node::new()).unwrap();
    assert_eq!(editor.try_set(new, Property::Z, Value::Numbers(vec![5.0])), Err(EditError::NoSuchNode));
    editor.save().unwrap();
    assert_eq!(read(&folder, "scene.ron"), "(children: [(z: 1)])");
}

#[test]
fn an_edit_never_goes_to_another_nameless_node() {
    let layers = |layers: &[(&str, u8)]| {
        let layers = layers.iter().map(|(color, side)| format!("(fill: \"#{color}\", size: ({side}, 9)),"));
        format!("(children: [(layers: [{}])])", layers.collect::<String>())
    };
    let (red, blue) = ("ff0000", "0000ff");
    let first = layers(&[(red, 9)]);
    for (outside, follows) in [
        (layers(&[(blue, 9)]), false),
        (layers(&[(red, 9), (red, 9)]), false),
        (layers(&[(red, 7), (red, 8)]), false),
        (layers(&[(blue, 9), (red, 7)]), true),
    ] {
        let (folder, mut editor) = open(&first);
        editor.selection = Some(find(&editor, ".*/.*")[0]);
        editor.nudge_ratio(0.5);
        folder.write("scene.ron", &outside);
        editor.reload(load(&folder)).unwrap();
        if follows {
            assert_eq!(editor.text(), outside.replace("(7, 9)", "(7, 9), ratio: 1.5"));
        } else {
            editor.save().unwrap();
            assert_eq!((read(&folder, "scene.ron"), editor.strays().len(), editor.is_unsaved()), (outside, 1, true));
        }
        folder.write("scene.ron", &first);
        editor.reload(load(&folder)).unwrap();
        assert_eq!((editor.text(), editor.strays().len()), (first.replace("(9, 9)", "(9, 9), ratio: 1.5"), 0));
    }
}

#[test]
fn structural_edits_and_their_history_outlive_someone_elses_change() {
    let (folder, mut editor) = open(r#"(children: [(name: "a"), (name: "b"), (name: "c"), (name: "gone")])"#);
    for words in ["remove gone", "insert - a (name: \"n\")", "move c n -", "remove b", "set a tag 1"] {
        edit(&mut editor, words).unwrap();
        editor.end_step();
        if words == "remove gone" {
            editor.save().unwrap();
        }
    }
    let stale = id(&mut editor, "a");
    folder.write("scene.ron", r#"(children: [(name: "x"), (name: "a", tag: 2), (name: "b"), (name: "c", z: 3)])"#);
    editor.reload(load(&folder)).unwrap();
    let expected = r#"(children: [(name: "x"), (name: "a", tag: 2), (name: "n", children: [(name: "c", z: 3)])])"#;
    assert_eq!(editor.text(), expected);
    assert_eq!(editor.lost_edits().collect::<Vec<_>>(), ["a tag: 1"]);
    assert_eq!(editor.apply(&set(stale, Field::Z, "1")), Err(EditError::NoSuchNode));

    (0..5).for_each(|_| editor.undo());
    let undone = r#"(children: [(name: "x"), (name: "a", tag: 2), (name: "b"), (name: "c", z: 3), (name: "gone")])"#;
    assert_eq!(editor.text(), undone);
}

#[test]
fn an_edit_whose_art_has_gone_waits_and_the_others_stay() {
    let (folder, mut editor) = open(r#"(children: [(name: "a")])"#);
    folder.paint("t.png", 2, 2, |_, _| [255; 4]);
    edit(&mut editor, "insert a - (image: \"t.png\")").unwrap();
    edit(&mut editor, "set a z 4").unwrap();
    fs::rename(folder.path("t.png"), folder.path("u.png")).unwrap();
    editor.reload(load(&folder)).unwrap();
    assert_eq!((editor.text().as_str(), editor.lost_edits().count()), (r#"(children: [(name: "a", z: 4)])"#, 1));
    fs::rename(folder.path("u.png"), folder.path("t.png")).unwrap();
    editor.reload(load(&folder)).unwrap();
    assert_eq!(editor.text(), r#"(children: [(name: "a", z: 4, children: [(image: "t.png")])])"#);
}

#[test]
fn any_scene_prints_whole_and_opens_to_the_same_nodes() {
    let cases = fs::read_dir(repository("tests/conformance")).unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = cases.filter(|path| path.extension().is_some_and(|extension| extension == "ron")).collect();
    assert!(cases.len() > 30);
    for path in cases {
        let printed = Folder::with_scene(&multiplane::open(&path).unwrap().to_ron(|_| None).unwrap());
        assert_eq!(printed.dump(&[]), Folder::with_scene(&fs::read_to_string(&path).unwrap()).dump(&[]), "{path:?}");
    }
}

#[test]
fn every_field_is_printed_as_it_is_read() {
    let (folder, mut editor) = open("(children: [(name: \"p\", layers: [])])");
    for name in ["art/sky.png", "tiles.png"] {
        folder.paint(name, 32, 32, |_, _| [255; 4]);
    }
    folder.write("fonts/title.ttf", epaint_default_fonts::HACK_REGULAR);
    folder.write("forest.ron", "()");
    folder.write("water.wgsl", "fn shade(uv: vec2f) -> vec4f { return vec4f(1.0); }");
    let others = ["", "image: \"tiles.png\"", "text: \"a\"", "shader: \"water.wgsl\"", "layers: []", "size: (4, 4)"];
    let mut owners = vec![id(&mut editor, "")];
    edit(&mut editor, "insert - - (name: \"title\")").unwrap();
    for parent in ["-", "p"] {
        owners.extend(others.map(|other| edit(&mut editor, &format!("insert {parent} - ({other})")).unwrap()));
    }
    editor.end_step();
    for field in
        Field::ALL.into_iter().filter(|field| !matches!(field, Field::Version | Field::Children | Field::Layers))
    {
        let example = field.example().split_once(": ").unwrap().1;
        let owner = owners.iter().find(|&&owner| editor.apply(&set(owner, field, example)).is_ok());
        let printed = editor.field_text(*owner.unwrap_or_else(|| panic!("no node takes {field:?}")), field).unwrap();
        let edited = describe(editor.scene());
        editor.save().unwrap();
        assert_eq!(describe(&load(&folder).into_result().unwrap()), edited, "{}: {printed}", field.name());
        let is_respelt = matches!(field, Field::Tiles | Field::Params | Field::Camera);
        assert!(printed == example || is_respelt, "{printed}");
        editor.undo();
    }
}
