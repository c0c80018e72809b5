//! Edits and their history across someone else's changes to the file.

use multiplane::{Edit, EditError, Editor, Field, Property};

use super::{edit, find, id, load, open, read, set};
use crate::support::Folder;

const AB: &str = r#"(children: [(name: "a"), (name: "b")])"#;

/// Each edit is a step of its own.
fn edited(text: &str, edits: &[&str]) -> (Folder, Editor) {
    let (folder, mut editor) = open(text);
    for words in edits {
        edit(&mut editor, words).unwrap();
        editor.end_step();
    }
    (folder, editor)
}

fn change_outside(folder: &Folder, editor: &mut Editor, text: &str) {
    folder.write("scene.ron", text);
    editor.reload(load(folder)).unwrap();
}

#[test]
fn groups_that_differ_only_far_down_are_told_apart() {
    let [one, other] = [1, 2].map(|x| format!("(children: [(children: [(position: ({x}, 0))])])"));
    let (folder, mut editor) = open(&format!("(children: [{one}, {other}])"));
    let node = editor.spec_id(find(&editor, ".*")[0]).unwrap();
    editor.apply(&Edit::Remove { node }).unwrap();
    change_outside(&folder, &mut editor, &format!("(children: [{other}, {one}])"));
    assert_eq!(editor.text(), format!("(children: [{other}])"));
}

#[test]
fn a_removal_waits_if_it_would_take_more_than_the_user_removed() {
    let (folder, mut editor) = edited(AB, &["remove a"]);
    let nested = r#"(children: [(name: "a", children: [(name: "b")])])"#;
    change_outside(&folder, &mut editor, nested);
    assert_eq!((editor.text().as_str(), editor.lost_edits().count()), (nested, 1));

    let first = r#"(children: [(name: "a", children: [(name: "c")]), (name: "b")])"#;
    let (folder, mut editor) = edited(first, &["move c b -", "remove a"]);
    change_outside(&folder, &mut editor, &first.replace("\"b\"", "\"x\""));
    assert_eq!((editor.text(), editor.lost_edits().count()), (first.replace("\"b\"", "\"x\""), 2));
    change_outside(&folder, &mut editor, first);
    assert_eq!(editor.text(), r#"(children: [(name: "b", children: [(name: "c")])])"#);
}

#[test]
fn a_removed_node_comes_back_as_it_was_left() {
    for first in ["set b z 2", "insert b - (z: 1)", "move a b -"] {
        let (_, mut expected) = edited(AB, &[first]);
        let (folder, mut editor) = edited(AB, &[first, "remove b"]);
        change_outside(&folder, &mut editor, &format!("{AB} "));
        editor.undo();
        assert_eq!(editor.text(), expected.text() + " ");
    }
}

#[test]
fn undo_does_not_reach_past_a_step_whose_node_has_gone() {
    let (folder, mut editor) = edited(AB, &["set b z 7", "set a z 2"]);
    change_outside(&folder, &mut editor, r#"(children: [(name: "b")])"#);
    editor.undo();
    assert_eq!(editor.text(), r#"(children: [(name: "b", z: 7)])"#);
}

#[test]
fn a_new_value_replaces_a_lost_one() {
    let (folder, mut editor) = edited(AB, &["set a tag 1"]);
    change_outside(&folder, &mut editor, &AB.replace("\"a\"", "\"a\", tag: 2"));
    edit(&mut editor, "set a tag 3").unwrap();
    assert_eq!(editor.lost_edits().count(), 0);
}

#[test]
fn an_insertion_that_the_file_has_got_is_not_made_again() {
    let (folder, mut editor) = edited(AB, &["insert - b (z: 1)"]);
    let text = editor.text();
    change_outside(&folder, &mut editor, &text);
    assert_eq!((editor.text(), editor.is_unsaved()), (text, false));
}

#[test]
fn editing_goes_on_after_the_history_is_forgotten() {
    let (folder, mut editor) = edited(AB, &["move a - b"]);
    editor.save().unwrap();
    editor.forget();
    edit(&mut editor, "set a z 5").unwrap();
    assert!(editor.is_edited(find(&editor, "a")[0], Property::Z));
    editor.save().unwrap();
    assert_eq!(read(&folder, "scene.ron"), r#"(children: [(name: "b"), (name: "a", z: 5)])"#);
}

#[test]
fn what_is_no_longer_in_the_scene_takes_no_edits() {
    let folder = Folder::with_scene(r#"(children: [(name: "holder", include: "part.ron"), (name: "c")])"#);
    folder.write("part.ron", AB);
    let mut editor = Editor::new(load(&folder)).unwrap();
    let [parent, included, node] = ["holder", "a", "c"].map(|name| id(&mut editor, name));
    editor.apply(&Edit::Remove { node: parent }).unwrap();
    assert_eq!(editor.apply(&Edit::Move { node, parent, after: None }), Err(EditError::NoSuchNode));
    assert_eq!(editor.apply(&set(included, Field::Z, "1")), Err(EditError::NoSuchNode));
}
