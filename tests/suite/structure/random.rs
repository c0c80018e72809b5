//! Random edits to files that are typed as oddly as RON allows. They also hold our lexer and ron together.

use fastrand::Rng;
use multiplane::{Edit, Editor, Field};

use super::{describe, find, id, load, open, read, set};
use crate::support::Folder;

/// What may stand between any two tokens.
const NOISE: [&str; 12] = [
    "",
    "",
    "",
    " ",
    "\t",
    "\n",
    "\n\n  ",
    " // ), \"\n",
    "/* ] /* ' */ , */",
    "\u{200e}",
    "\n  // a, b\n  ",
    "/* a\n b */",
];
/// Values that a careless lexer would end too soon.
const DATA: [&str; 12] = [
    "'''",
    "'\\''",
    "'\"'",
    "')'",
    "b'('",
    "r#\"\")\"#",
    "br\"\\\"",
    "\"\\\\\"",
    "\"// \\\" /*\"",
    "{'[': r#a.b}",
    "(children: [(z: 1)])",
    "[e\u{301}, -1.5e-3]",
];

/// A valid scene, typed as oddly as RON allows.
struct Typist<'a> {
    rng: &'a mut Rng,
    text: String,
}

impl Typist<'_> {
    fn tokens(&mut self, tokens: &[&str]) {
        for token in tokens {
            self.text += self.rng.choice(NOISE).unwrap();
            self.text += token;
        }
    }

    fn key(&mut self, name: &str) {
        let raw = if self.rng.u8(..6) == 0 { "r#" } else { "" };
        self.tokens(&[&format!("{raw}{name}"), ":"]);
    }

    fn list(&mut self, field: &str, depth: u8, may_include: bool) {
        self.key(field);
        let is_some = self.rng.u8(..6) == 0;
        self.tokens(if is_some { &["Some", "(", "["] } else { &["["] });
        let count = self.rng.u8(..4) + u8::from(depth == 0);
        for number in 0..count {
            self.node(field == "layers", depth + 1, may_include);
            if number + 1 < count || self.rng.bool() {
                self.tokens(&[","]);
            }
        }
        self.tokens(if is_some { &["]", ")"] } else { &["]"] });
    }

    fn node(&mut self, is_layer: bool, depth: u8, may_include: bool) {
        let is_named = self.rng.u8(..4) == 0;
        self.tokens(if is_named { &["Node", "("] } else { &["("] });
        let mut fields = vec!["name", "data", "z", if is_layer { "offset" } else { "position" }, "list"];
        self.rng.shuffle(&mut fields);
        fields.truncate(self.rng.usize(..=5));
        for (number, &field) in fields.iter().enumerate() {
            match (field, self.rng.u8(..5)) {
                ("list", 0) if may_include => self.tokens(&["include", ":", "\"part.ron\""]),
                ("list", _) if depth > 3 => self.tokens(&["children", ":", "None"]),
                ("list", kind) => self.list(if kind < 3 { "children" } else { "layers" }, depth, may_include),
                (_, choice) => {
                    self.key(field);
                    let data = self.rng.choice(DATA).unwrap();
                    self.tokens(&match field {
                        "name" => vec![["\"a\"", "\"b\"", "r\"c\"", "\"d,)\"", "None"][usize::from(choice)]],
                        "data" => vec![data],
                        "z" => vec![["0", "1", "-2", "Some(3)", "0x10"][usize::from(choice)]],
                        _ => vec!["(", ["0", "1.50", "2e1", "-0.5", "7"][usize::from(choice)], ",", "0.0", ")"],
                    });
                }
            }
            if number + 1 < fields.len() || self.rng.bool() {
                self.tokens(&[","]);
            }
        }
        self.tokens(&[")"]);
    }
}

fn odd_scene(rng: &mut Rng, may_include: bool) -> String {
    let mut typist = Typist { rng, text: String::new() };
    typist.tokens(&["Scene", "("]);
    typist.list("children", 0, may_include);
    typist.tokens(&[")", ""]);
    let text = typist.text;
    match rng.u8(..4) {
        0 => format!("\u{feff}{}", text.replace('\n', "\r\n")),
        _ => text,
    }
}

fn random_edit(rng: &mut Rng, editor: &mut Editor) -> Edit {
    let mut nodes: Vec<_> = find(editor, "//.*").into_iter().map(|node| editor.spec_id(node).unwrap()).collect();
    nodes.extend(nodes.clone().into_iter().filter_map(|node| editor.spec_parent(node)));
    nodes.push(id(editor, ""));
    let (node, neighbour) = (*rng.choice(&nodes).unwrap(), *rng.choice(&nodes).unwrap());
    let (parent, after) = match editor.spec_parent(neighbour) {
        Some(parent) if rng.bool() => (parent, Some(neighbour)),
        _ => (neighbour, None),
    };
    let new = ["()", "(name: \"new\", z: 2)", "(layers: [(ratio: 0.5)])", "(text: \"'\\n\", children: [(data: ')')])"];
    let field = rng.choice(Field::ALL).unwrap();
    match rng.u8(..8) {
        0 => Edit::Remove { node },
        1 | 2 => Edit::Move { node, parent, after },
        3 => Edit::Insert { text: rng.choice(new).unwrap().to_owned(), parent, after },
        4 => Edit::Set {
            node,
            field: rng.choice([Field::Position, Field::Offset, Field::Name, field]).unwrap(),
            value: None,
        },
        _ => set(node, field, field.example().split_once(": ").unwrap().1),
    }
}

/// `EDIT_SEEDS` asks for more.
#[test]
fn random_edits_to_odd_files_save_and_load_as_edited_and_undo_to_the_first_bytes() {
    let seeds = std::env::var("EDIT_SEEDS").map_or(60, |count| count.parse().unwrap());
    let mut applied = [0; 4];
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let first = [odd_scene(&mut rng, true), odd_scene(&mut rng, false)];
        let folder = Folder::with_scene(&first[0]);
        folder.write("part.ron", &first[1]);
        let texts = || ["scene.ron", "part.ron"].map(|name| read(&folder, name));
        let mut editor = Editor::new(load(&folder)).unwrap_or_else(|faults| panic!("seed {seed}: {faults}"));
        let mut states = vec![describe(editor.scene())];
        for _ in 0..30 {
            let edit = random_edit(&mut rng, &mut editor);
            if editor.apply(&edit).is_err() {
                continue;
            }
            applied[match edit {
                Edit::Set { .. } => 0,
                Edit::Insert { .. } => 1,
                Edit::Remove { .. } => 2,
                Edit::Move { .. } => 3,
            }] += 1;
            editor.end_step();
            states.push(describe(editor.scene()));
            if rng.bool() {
                editor.save().unwrap();
                let loaded = load(&folder).into_result().unwrap_or_else(|faults| panic!("seed {seed}: {faults}"));
                assert_eq!(describe(&loaded), states[states.len() - 1], "seed {seed}: {edit:?}\n{:?}", texts());
            }
            if rng.u8(..4) == 0 {
                editor.reload(load(&folder)).unwrap();
                assert_eq!(describe(editor.scene()), states[states.len() - 1], "seed {seed}: after a reload");
            }
        }
        editor.save().unwrap();
        let last = texts();
        for state in states.iter().rev().skip(1) {
            editor.undo();
            assert_eq!(&describe(editor.scene()), state, "seed {seed}: after an undo");
        }
        editor.save().unwrap();
        assert_eq!(texts(), first, "seed {seed}");
        states.iter().for_each(|_| editor.redo());
        editor.save().unwrap();
        assert_eq!(texts(), last, "seed {seed}");
    }
    assert!(applied.iter().all(|&count| count > seeds), "{applied:?}");
}

#[test]
fn random_unsaved_edits_go_over_to_a_text_that_was_only_retyped_and_can_be_discarded() {
    let seeds = std::env::var("EDIT_SEEDS").map_or(400, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut rng = Rng::with_seed(seed);
        let text = odd_scene(&mut rng, false);
        let (folder, mut editor) = open(&text);
        let first = describe(editor.scene());
        for _ in 0..20 {
            let edit = random_edit(&mut rng, &mut editor);
            drop(editor.apply(&edit));
        }
        let edited = describe(editor.scene());
        folder.write("scene.ron", format!("{text} // retyped"));
        editor.reload(load(&folder)).unwrap();
        assert_eq!(editor.lost_edits().collect::<Vec<_>>(), [""; 0], "seed {seed}");
        assert_eq!(describe(editor.scene()), edited, "seed {seed}");
        if rng.bool() {
            editor.undo();
        } else {
            editor.discard();
        }
        assert_eq!((describe(editor.scene()), editor.is_unsaved()), (first, false), "seed {seed}");
    }
}
