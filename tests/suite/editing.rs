//! Tuning a scene, and saving the numbers into its text.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
};

use fastrand::Rng;
use glam::DVec2;
use multiplane::{
    Blend, Color, Editor, HorizontalMark, Loader, NodeId, Opened, Property, Repeat, Source, Value, VerticalMark,
};

use crate::support::{Folder, repository};

fn load(folder: &Folder, name: &str) -> Opened {
    Loader::default().open(&Source::File(folder.path(name)))
}

fn open(text: &str) -> (Folder, Editor) {
    let folder = Folder::with_scene(text);
    let editor = Editor::new(load(&folder, "scene.ron")).unwrap();
    (folder, editor)
}

fn read(folder: &Folder, name: &str) -> String {
    fs::read_to_string(folder.path(name)).unwrap()
}

fn find(editor: &Editor, pattern: &str) -> Vec<NodeId> {
    editor.scene().find(editor.scene().root(), &pattern.parse().unwrap()).unwrap().collect()
}

fn numbers(numbers: &[f64]) -> Value {
    Value::Numbers(numbers.to_vec())
}

/// Every property of every node, where each ends up, and the draw order.
fn state(editor: &mut Editor) -> Vec<String> {
    let (order, nodes) = (editor.scene_mut().draw_order(), find(editor, "//.*"));
    let describe = |node| {
        let corners = editor.scene_mut().placed(node).unwrap().corners();
        let values = Property::ALL.map(|property| editor.get(node, property));
        format!("{values:?} {corners:?} {:?}", order.iter().position(|&drawn| drawn == node))
    };
    nodes.into_iter().map(describe).collect()
}

/// Sets a property of the last node of `before`, which is a scene's list of children.
#[track_caller]
fn check(before: &str, property: Property, value: Value, after: &str) {
    let (folder, mut editor) = open(&format!("(children: [{before}])"));
    let node = *find(&editor, "//.*").last().unwrap();
    assert!(editor.set(node, property, value));
    editor.save().unwrap();
    assert_eq!(read(&folder, "scene.ron"), format!("(children: [{after}])"));
}

#[test]
fn only_the_value_that_changed_is_written() {
    use Property::*;
    check("(position: ( 1.50 /* x */,2e1 ))", Position, numbers(&[0.1 + 0.2, 20.0]), "(position: ( 0.3 /* x */,2e1 ))");
    check("(scale: 2.0)", Scale, numbers(&[3.0, 3.0]), "(scale: 3)");
    check("(scale: 2.0)", Scale, numbers(&[2.0, -1.0]), "(scale: (2, -1))");
    check("(z: Some(1))", Z, numbers(&[2.0]), "(z: 2)");
    check(
        "(marks: [Top], margin: (top: 8.0))",
        Margin,
        numbers(&[8.0, 0.0, 4.0, 0.0]),
        "(marks: [Top], margin: (top: 8.0, left: 4))",
    );
    check("(layout_in: Some(()))", LayoutInOffset, numbers(&[1.0, 2.0]), "(layout_in: Some((offset: (1, 2))))");
    check(
        "(data: (children: [(z: 1)]), children: Some([Node()]))",
        Z,
        numbers(&[5.0]),
        "(data: (children: [(z: 1)]), children: Some([Node(z: 5)]))",
    );
}

#[test]
fn a_new_field_is_added_in_the_style_of_its_node() {
    let add = |before, after| check(before, Property::Opacity, numbers(&[0.1]), after);
    add("(z: 1)", "(z: 1, opacity: 0.1)");
    add("(z:1,children:[],)", "(z:1,opacity:0.1,children:[],)");
    add("(\r\n\tz: 1, // note\r\n\t// more\r\n)", "(\r\n\tz: 1, // note\r\n\topacity: 0.1,\r\n\t// more\r\n)");
    add("(\n  z: 1 // note\n)", "(\n  z: 1, // note\n  opacity: 0.1\n)");
    add("(\n  children: [],\n)", "(\n  opacity: 0.1,\n  children: [],\n)");
    add("(\n  z: 1, /* a\n  b */\n)", "(\n  z: 1, opacity: 0.1, /* a\n  b */\n)");
}

fn random_value(rng: &mut Rng, old: &Value) -> Value {
    match old {
        Value::Numbers(old) => {
            Value::Numbers(old.iter().map(|&old| if rng.bool() { old } else { rng.f64() * 3.0 - 1.0 }).collect())
        }
        Value::Switch(old) => Value::Switch(!old),
        Value::Color(_) => Value::Color(Color(rng.u32(..).to_le_bytes())),
        Value::Repeat(_) => Value::Repeat(rng.choice([Repeat::No, Repeat::X, Repeat::XY]).unwrap()),
        Value::Blend(_) => Value::Blend(rng.choice([Blend::Normal, Blend::Add, Blend::Screen]).unwrap()),
        Value::Marks(..) => {
            Value::Marks(rng.bool().then_some(HorizontalMark::Center), rng.bool().then_some(VerticalMark::Top))
        }
    }
}

#[test]
fn any_edit_saved_and_loaded_gives_the_edited_scene_and_changes_nothing_else() {
    let cases = ["mixed_1", "layout_random", "marks_margin", "parallax_nested", "transform3d_euler"];
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let text =
            fs::read_to_string(repository(&format!("tests/conformance/{}.ron", cases[seed as usize % cases.len()])))
                .unwrap();
        let text = match rng.u8(..4) {
            0 => format!("\u{feff}{}", text.replace('\n', "\r\n")),
            1 => text.replace(", ", " /* ), */ ,").replace(": ", ":"),
            2 => text.replace("\", ", "\", // ]\n\t"),
            _ => text,
        };
        let (folder, mut editor) = open(&text);
        let (nodes, original) = (find(&editor, "//.*"), state(&mut editor));
        for _ in 0..8 {
            let (node, property) = (*rng.choice(&nodes).unwrap(), rng.choice(Property::ALL).unwrap());
            let Some(old) = editor.get(node, property) else { continue };
            let before = read(&folder, "scene.ron");
            editor.set(node, property, random_value(&mut rng, &old));
            assert_eq!(read(&folder, "scene.ron"), before, "written before the save");
            editor.save().unwrap();

            // What differs between the two texts is one stretch, and that holds nothing but this field.
            let after = read(&folder, "scene.ron");
            let start = before.bytes().zip(after.bytes()).take_while(|(a, b)| a == b).count();
            let end =
                before[start..].bytes().rev().zip(after[start..].bytes().rev()).take_while(|(a, b)| a == b).count();
            let (removed, added) = (&before[start..before.len() - end], &after[start..after.len() - end]);
            let names = |text: &str| text.matches(':').count();
            let is_compound = matches!(property, Property::Margin | Property::LayoutOffset | Property::LayoutInOffset);
            assert!(
                is_compound || names(removed) == 0 && names(added) <= 1,
                "seed {seed}: {removed:?} became {added:?}"
            );
            assert_eq!(after.matches("//").count(), before.matches("//").count());
            assert_eq!(
                state(&mut Editor::new(load(&folder, "scene.ron")).unwrap()),
                state(&mut editor),
                "seed {seed}: {added:?}"
            );
        }
        editor.reload(load(&folder, "scene.ron")).unwrap();
        (0..8).for_each(|_| editor.undo());
        editor.save().unwrap();
        assert_eq!(state(&mut Editor::new(load(&folder, "scene.ron")).unwrap()), original, "seed {seed}");
    }
}

const LAYERS: &str = r##"(children: [(layers: [
    (name: "a", fill: "#ff0000", size: (9, 9), ratio: 0.5),
    (name: "b", fill: "#00ff00", size: (9, 9), ratio: (0.7, 0)),
    (name: "c", fill: "#0000ff", size: (9, 9)),
])])"##;

fn nudge(editor: &mut Editor, name: &str) {
    editor.selection = Some(find(editor, &format!("//{name}"))[0]);
    editor.nudge_ratio(0.01);
}

#[test]
fn saving_keeps_links_and_permissions() {
    let folder = Folder::new();
    folder.write("real/scene.ron", LAYERS);
    fs::set_permissions(folder.path("real/scene.ron"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real/scene.ron", folder.path("link.ron")).unwrap();
    let mut editor = Editor::new(load(&folder, "link.ron")).unwrap();
    ["a", "b", "b"].into_iter().for_each(|name| nudge(&mut editor, name));
    editor.save().unwrap();
    assert_eq!(read(&folder, "real/scene.ron"), LAYERS.replace("0.5", "0.51").replace("0.7", "0.72"));
    assert!(folder.path("link.ron").is_symlink() && !editor.is_unsaved());
    assert_eq!(fs::metadata(folder.path("link.ron")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn an_included_node_is_edited_in_every_instance_and_in_its_own_file() {
    let folder = Folder::with_scene(r#"(children: [(include: "part.ron"), (include: "part.ron")])"#);
    folder.write("part.ron", LAYERS);
    let (mut editor, own) = (Editor::new(load(&folder, "scene.ron")).unwrap(), read(&folder, "scene.ron"));
    let instances = find(&editor, "//a");
    editor.set(instances[1], Property::Ratio, numbers(&[0.25, 0.25]));
    assert_eq!(editor.get(instances[0], Property::Ratio), Some(numbers(&[0.25, 0.25])));
    editor.save().unwrap();
    assert_eq!((read(&folder, "scene.ron"), read(&folder, "part.ron")), (own, LAYERS.replace("0.5", "0.25")));
}

#[test]
fn imported_art_is_saved_to_a_new_scene_beside_it() {
    let folder = Folder::new();
    folder.paint("pack/sky.png", 16, 9, |_, _| [255; 4]);
    folder.write("pack.ron", "mine");
    let mut editor = Editor::new(load(&folder, "pack")).unwrap();
    nudge(&mut editor, "sky");
    assert_eq!(editor.save().unwrap().unwrap().file_name().unwrap(), "pack-2.ron");
    assert!(read(&folder, "pack-2.ron").contains(r#"image: "pack/sky.png", ratio: 1.01"#));
    assert_eq!((read(&folder, "pack.ron").as_str(), fs::read_dir(folder.path("pack")).unwrap().count()), ("mine", 1));
}

#[test]
fn edits_outlive_outside_changes_and_never_overwrite_one() {
    let (folder, mut editor) = open(LAYERS);
    ["a", "b", "c"].into_iter().for_each(|name| nudge(&mut editor, name));
    let outside =
        LAYERS.replace("(layers: [", "(layers: [(name: \"new\"),").replace("0.7", "0.9").replace("\"c\"", "\"d\"");
    folder.write("scene.ron", &outside);
    assert!(editor.save().unwrap_err().message.contains("has changed"));

    editor.reload(load(&folder, "scene.ron")).unwrap();
    let b = find(&editor, "//b")[0];
    assert_eq!(editor.clashes().collect::<Vec<_>>(), [(b, Property::Ratio, &numbers(&[0.9, 0.0]))]);
    assert_eq!(editor.strays()[0].path, ["", "c"]);
    assert!(editor.save().is_err() && read(&folder, "scene.ron") == outside);
    editor.settle(b, Property::Ratio, true);
    editor.save().unwrap();
    assert_eq!(read(&folder, "scene.ron"), outside.replace("0.5", "0.51").replace("0.9", "0.71"));

    folder.write("scene.ron", LAYERS);
    editor.reload(load(&folder, "scene.ron")).unwrap();
    assert_eq!(
        (editor.get(find(&editor, "//c")[0], Property::Ratio), editor.strays()),
        (Some(numbers(&[1.01, 1.01])), &[][..])
    );
}

#[test]
fn an_edit_stays_with_its_nameless_node_when_another_is_put_before_it() {
    let (folder, mut editor) = open("(children: [(z: 1), (z: 2)])");
    editor.set(find(&editor, ".*")[0], Property::Opacity, numbers(&[0.5]));
    folder.write("scene.ron", "(children: [(z: 0), (z: 1), (z: 2)])");
    editor.reload(load(&folder, "scene.ron")).unwrap();
    editor.save().unwrap();
    assert_eq!(read(&folder, "scene.ron"), "(children: [(z: 0), (z: 1, opacity: 0.5), (z: 2)])");
}

#[test]
fn reordering_swaps_neighbours() {
    let (_folder, mut editor) = open(LAYERS);
    let (mut rng, mut expected) = (Rng::with_seed(1), find(&editor, "//[abc]"));
    for _ in 0..40 {
        let (place, to_front) = (rng.usize(..2), rng.bool());
        editor.selection = Some(expected[place + usize::from(!to_front)]);
        editor.reorder(to_front);
        expected.swap(place, place + 1);
        assert_eq!(editor.scene_mut().draw_order(), expected);
    }
}

#[test]
fn a_drag_moves_a_node_however_it_is_placed() {
    let placements =
        ["", "marks: [Top, Right]", "marks: [HorizontalCenter]", "layout_in: ()", "normalized_position: (0.5, 0.5)"];
    for placement in placements {
        let (_folder, mut editor) =
            open(&format!("(children: [(scale: 2, size: (100, 100), children: [(name: \"a\", {placement})])])"));
        let node = find(&editor, "//a")[0];
        let place = |editor: &mut Editor| editor.scene_mut().placed(node).unwrap().to_world(DVec2::ZERO);
        let before = place(&mut editor);
        editor.selection = Some(node);
        editor.drag(DVec2::new(20.0, 8.0));
        assert!(place(&mut editor).abs_diff_eq(before + DVec2::new(20.0, -8.0), 1e-9), "{placement}");
    }
}

#[test]
fn picking_looks_through_transparent_pixels() {
    let folder = Folder::with_scene(
        r##"(design_size: (8, 8), children: [(layers: [(name: "back", fill: "#ffffff", size: (8, 8)), (name: "front", image: "a.png", repeat: XY)])])"##,
    );
    folder.paint("a.png", 2, 2, |x, y| [9, 9, 9, u8::from((x, y) == (1, 0)) * 255]);
    let mut scene = multiplane::open(folder.path("scene.ron")).unwrap();
    for (pixel, name) in [((5.5, 2.5), "front"), ((4.5, 2.5), "back"), ((5.5, 3.5), "back")] {
        let picked = scene.pick(pixel.into()).unwrap();
        assert_eq!(scene.node(picked).unwrap().name(), name);
    }
}
