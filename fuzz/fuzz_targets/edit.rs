//! Our lexer against ron: whatever ron reads must be edited in the right place. Also the reading of only what changed.
#![no_main]

use multiplane::{Edit, Editor, Field, Loader, Scene};
use multiplane_fuzz::{open, write};

fn describe(scene: &Scene) -> String {
    scene.to_ron(|_| Some("asset".to_owned())).unwrap()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = write("edited.ron", bytes);
    write("part.ron", b"(children: [])");
    let mut loader = Loader::remembering();
    let Ok(mut editor) = Editor::new(open(&mut loader, path.clone())) else { return };
    let mut nodes = vec![editor.scene().root()];
    editor.scene_mut().visit(|_, placed| nodes.push(placed.id));
    let ids: Vec<_> = nodes.into_iter().map(|node| editor.spec_id(node).unwrap()).collect();

    // The input chooses its own edits.
    let mut seed = bytes.iter().fold(0_usize, |seed, &byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
    let mut choose = |count: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) % count
    };
    for _ in 0..4 {
        let node = ids[choose(ids.len())];
        let other = ids[choose(ids.len())];
        let (parent, after) = match editor.spec_parent(other) {
            Some(parent) if choose(2) == 0 => (parent, Some(other)),
            _ => (other, None),
        };
        let field = Field::ALL[choose(Field::ALL.len())];
        let edit = match choose(6) {
            0 => Edit::Remove { node },
            1 => Edit::Move { node, parent, after },
            2 => Edit::Insert { text: "(z: 1, children: [()])".to_owned(), parent, after },
            3 => Edit::Set { node, field, value: None },
            _ => Edit::Set { node, field, value: field.example().split_once(": ").map(|(_, value)| value.to_owned()) },
        };
        drop(editor.apply(&edit));
    }
    if let Err(refusal) = editor.save() {
        assert!(refusal.message.contains("attributes"), "{refusal}");
        return;
    }
    for mut loader in [loader, Loader::default()] {
        assert_eq!(describe(&open(&mut loader, path.clone()).into_result().unwrap()), describe(editor.scene()));
    }
    editor.undo();
    editor.save().unwrap();
    assert_eq!(std::fs::read(path).unwrap(), bytes);
});
