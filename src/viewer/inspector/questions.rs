//! What the user must decide before an edit could be lost. These show with the panels shut too.

use egui::{Align2, Context, Grid, Id, Key, Modal, Modifiers, Ui, Window};

use crate::{base::diagnostic::printable, editor::Editor};

const LISTED: usize = 8;

/// To leaving a scene that has unsaved edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::viewer) enum Answer {
    Save,
    Discard,
    Stay,
}

/// Asks about any clashes, and with `is_leaving` about the unsaved edits.
pub(in crate::viewer) fn ask(context: &Context, editor: &mut Editor, is_leaving: bool) -> Option<Answer> {
    if editor.clashes().next().is_some() || editor.lost_edits().next().is_some() {
        let window = Window::new("The file has changed under your edits").collapsible(false).resizable(false);
        window.anchor(Align2::CENTER_TOP, [0.0, 44.0]).show(context, |ui| {
            clashes(ui, editor);
            strays(ui, editor);
        });
    }
    let question = |ui: &mut Ui| {
        ui.heading("Save your edits first?");
        ui.add_space(8.0);
        let answers = [
            ("Save (Enter)", Key::Enter, Answer::Save),
            ("Discard (Del)", Key::Delete, Answer::Discard),
            ("Cancel (Esc)", Key::Escape, Answer::Stay),
        ];
        let mut answer = None;
        ui.horizontal(|ui| {
            for (name, key, meaning) in answers {
                if chosen(ui, name, key) {
                    answer = answer.or(Some(meaning));
                }
            }
        });
        answer
    };
    if is_leaving { Modal::new(Id::unique("leaving")).show(context, question).inner } else { None }
}

fn clashes(ui: &mut Ui, editor: &mut Editor) {
    let clashes: Vec<_> =
        editor.clashes().map(|(node, property, theirs)| (node, property, property.text(theirs))).collect();
    if clashes.is_empty() {
        return;
    }
    Grid::new("clashes").show(ui, |ui| {
        for (node, property, theirs) in clashes.iter().take(LISTED) {
            let mine = editor.get(*node, *property).map(|mine| property.text(&mine)).unwrap_or_default();
            ui.label(format!("{} {}", printable(editor.scene()[*node].name()), property.name()));
            for (name, keeps_edit) in [(format!("mine: {mine}"), true), (format!("file: {theirs}"), false)] {
                if ui.button(name).clicked() {
                    editor.settle(*node, *property, keeps_edit);
                }
            }
            ui.end_row();
        }
    });
    ui.horizontal(|ui| {
        for (name, key, keeps_edit) in [("Keep all mine (M)", Key::M, true), ("Take the file's (F)", Key::F, false)] {
            if chosen(ui, name, key) {
                for &(node, property, _) in &clashes {
                    editor.settle(node, property, keeps_edit);
                }
            }
        }
    });
}

fn strays(ui: &mut Ui, editor: &mut Editor) {
    if editor.lost_edits().next().is_none() {
        return;
    }
    ui.label("These no longer have a node. They apply again if it comes back:");
    for edit in editor.lost_edits().take(LISTED) {
        ui.add(egui::Label::new(egui::RichText::new(printable(&edit)).weak()).truncate());
    }
    if ui.button("Give them up").clicked() {
        editor.drop_strays();
    }
}

fn chosen(ui: &mut Ui, name: &str, key: Key) -> bool {
    let is_typing = ui.ctx().text_edit_focused();
    ui.button(name).clicked() || !is_typing && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}
