//! The scanner that saves values into a scene's text, and the reading of only what has changed.
#![no_main]

use multiplane::{Editor, Loader, Node, Property, Scene, Value};
use multiplane_fuzz::{open, write};

fn nodes(scene: &mut Scene) -> Vec<(usize, Node)> {
    let mut nodes = Vec::new();
    scene.visit(|scene, placed| {
        nodes.push((placed.depth, scene.node(placed.id).unwrap().clone().with_content(multiplane::Content::None)))
    });
    nodes
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (path, mut loader) = (write("edited.ron", bytes), Loader::remembering());
    write("part.ron", b"(children: [])");
    let Ok(mut editor) = Editor::new(open(&mut loader, path.clone())) else { return };
    let mut ids = Vec::new();
    editor.scene_mut().visit(|_, placed| ids.push(placed.id));
    let Some(&id) = ids.get(bytes.len() % ids.len().max(1)) else { return };
    let (property, value) =
        [(Property::Anchor, vec![0.25, 3.0]), (Property::Opacity, vec![0.5])][bytes.len() / 7 % 2].clone();
    editor.set(id, property, Value::Numbers(value));
    editor.save().unwrap();
    for mut loader in [loader, Loader::default()] {
        assert_eq!(nodes(&mut open(&mut loader, path.clone()).into_result().unwrap()), nodes(editor.scene_mut()));
    }
});
