//! What the user is asked: dialogs, and banners over the scene. These show with the panels shut too.

use std::path::PathBuf;

use egui::{Align2, Area, Button, ComboBox, Context, Frame, Grid, Id, Key, Label, Modifiers, Rect, RichText, Ui, vec2};

use super::{
    output, search,
    widgets::{main_button, modal},
};
use crate::{
    base::printable,
    editor::Editor,
    open::Source,
    viewer::{
        commands::Command,
        style::BAD,
        wording::{file_name, plain},
        workspace::{Departure, Dialog, Offer, Purpose, Request, Workspace},
    },
};

const LISTED: usize = 8;

pub(super) fn show(context: &Context, workspace: &mut Workspace, room: Rect) {
    banners(context, workspace, room);
    let still_open = match workspace.dialog.take() {
        None => None,
        Some(Dialog::Leaving(departure)) => ask_to_save(context, workspace, departure),
        Some(Dialog::Folder(folder)) => ask_about_folder(context, workspace, folder),
        Some(Dialog::Search(state)) => search::show(context, workspace, state),
        Some(Dialog::Export(dialog)) => return output::export(context, workspace, dialog),
        Some(Dialog::Record(dialog)) => return output::record(context, workspace, dialog),
    };
    // An answer may have led to another question.
    workspace.dialog = workspace.dialog.take().or(still_open);
}

fn ask_to_save(context: &Context, workspace: &mut Workspace, departure: Departure) -> Option<Dialog> {
    let answers = [("Save (Enter)", Key::Enter), ("Discard (Del)", Key::Delete), ("Cancel (Esc)", Key::Escape)];
    let name = workspace.shown.as_ref().map(|source| file_name(source.path())).unwrap_or_default();
    match ask(context, &format!("Save your edits to “{name}”?"), &answers) {
        None => return Some(Dialog::Leaving(departure)),
        Some(Key::Enter) => workspace.request(Request::SaveAndLeave(departure)),
        Some(Key::Delete) => {
            workspace.editor.discard();
            workspace.leave(departure);
        }
        Some(_) => {}
    }
    None
}

fn ask_about_folder(context: &Context, workspace: &mut Workspace, folder: PathBuf) -> Option<Dialog> {
    let answers =
        [("Add its layers (Enter)", Key::Enter), ("Open it instead (O)", Key::O), ("Cancel (Esc)", Key::Escape)];
    match ask(context, &format!("Add “{}” to this scene?", file_name(&folder)), &answers) {
        None => return Some(Dialog::Folder(folder)),
        Some(Key::Enter) => workspace.take_files(Purpose::AddFolder, vec![folder]),
        Some(Key::O) => workspace.take_files(Purpose::OpenFolder, vec![folder]),
        Some(_) => {}
    }
    None
}

/// Returns the key of the answer that was given. The first is the usual one.
fn ask(context: &Context, question: &str, answers: &[(&str, Key)]) -> Option<Key> {
    let modal = modal(context, "question").show(context, |ui| {
        ui.heading(question);
        ui.add_space(10.0);
        let buttons = ui.horizontal(|ui| {
            let button = |(number, &(name, key)): (usize, &(&str, Key))| {
                (ui.add(if number == 0 { main_button(name) } else { Button::new(name) }), key)
            };
            answers.iter().enumerate().map(button).collect::<Vec<_>>()
        });
        // Enter on a button that has the keyboard is a click on that one.
        let clicked = buttons.inner.iter().find(|(button, _)| button.clicked());
        clicked.or_else(|| buttons.inner.iter().find(|&&(_, key)| is_pressed(ui, key))).map(|&(_, key)| key)
    });
    modal.inner
}

fn banners(context: &Context, workspace: &mut Workspace, room: Rect) {
    let editor = &workspace.editor;
    let has_clash = editor.clashes().next().is_some() || editor.lost_edits().next().is_some();
    if !has_clash && workspace.offer.is_none() && workspace.missing_art().is_empty() {
        return;
    }
    let area =
        Area::new(Id::unique("banners")).pivot(Align2::CENTER_TOP).fixed_pos(room.center_top() + vec2(0.0, 12.0));
    area.show(context, |ui| {
        Frame::window(ui.style()).inner_margin(12).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            offer(ui, workspace);
            missing_art(ui, workspace);
            if has_clash {
                ui.strong("The file has changed under your edits");
                clashes(ui, workspace);
                strays(ui, &mut workspace.editor);
            }
        });
    });
}

fn offer(ui: &mut Ui, workspace: &mut Workspace) {
    let (message, file, refusal) = match workspace.offer.clone() {
        None => return,
        Some(Offer::Beside(file)) => {
            (format!("The scene “{}” lies beside this art.", file_name(&file)), file, "Start afresh (Esc)")
        }
        Some(Offer::Latest(file)) => (format!("You last had “{}” open.", file_name(&file)), file, "Not now (Esc)"),
        Some(Offer::Sets(sets)) => return choose_set(ui, workspace, &sets),
    };
    ui.horizontal(|ui| {
        ui.label(message);
        let is_entered = workspace.dialog.is_none()
            && ui.memory(|memory| memory.focused().is_none())
            && !workspace.editor.is_unsaved();
        if ui.add(main_button("Open it (Enter)")).clicked() || is_entered && is_pressed(ui, Key::Enter) {
            workspace.offer = None;
            workspace.leave(Departure::Open(Source::File(file)));
        }
        if ui.button(refusal).clicked() {
            workspace.offer = None;
        }
    });
}

fn choose_set(ui: &mut Ui, workspace: &mut Workspace, sets: &[(String, Source)]) {
    let shown = sets.iter().position(|(_, source)| workspace.shown.as_ref() == Some(source)).unwrap_or(0);
    let mut chosen = shown;
    ui.horizontal(|ui| {
        ui.label(format!("This pack has {} sets of layers:", sets.len()));
        ComboBox::from_id_salt("set").show_index(ui, &mut chosen, sets.len(), |index| printable(&sets[index].0));
        let has_keyboard = workspace.dialog.is_none() && ui.memory(|memory| memory.focused().is_none());
        if ui.add(main_button("Next (Enter)")).clicked() || has_keyboard && is_pressed(ui, Key::Enter) {
            chosen = (shown + 1) % sets.len();
        }
        if ui.button("Keep this one (Esc)").clicked() {
            workspace.offer = None;
        }
    });
    if chosen != shown {
        workspace.leave(Departure::Open(sets[chosen].1.clone()));
    }
}

fn missing_art(ui: &mut Ui, workspace: &mut Workspace) {
    let [first, others @ ..] = workspace.missing_art() else { return };
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    let message = format!("Cannot find “{}”{more}.", file_name(first));
    let paths: Vec<_> =
        workspace.missing_art().iter().take(LISTED).map(|file| printable(&file.to_string_lossy())).collect();
    ui.horizontal(|ui| {
        ui.colored_label(BAD, message).on_hover_text(paths.join("\n"));
        if ui
            .add(main_button("Relink…"))
            .on_hover_text("Show where it is now. Others in the same folder follow")
            .clicked()
        {
            workspace.run_later(Command::Relink);
        }
    });
}

fn clashes(ui: &mut Ui, workspace: &mut Workspace) {
    let clashes: Vec<_> =
        workspace.editor.clashes().map(|(node, property, theirs)| (node, property, property.text(theirs))).collect();
    if clashes.is_empty() {
        return;
    }
    Grid::new("clashes").show(ui, |ui| {
        for (node, property, theirs) in clashes.iter().take(LISTED) {
            let mine = workspace.editor.get(*node, *property).map(|mine| property.text(&mine)).unwrap_or_default();
            let label = property.field().presentation().map_or(property.name(), |shown| shown.label);
            ui.label(format!("{} of “{}”", label, workspace.title(*node)));
            for (name, keeps_edit) in [(format!("mine: {mine}"), true), (format!("file: {theirs}"), false)] {
                if ui.button(name).clicked() {
                    workspace.editor.settle(*node, *property, keeps_edit);
                }
            }
            ui.end_row();
        }
    });
    ui.horizontal(|ui| {
        for (name, key, keeps_edit) in [("Keep all mine (M)", Key::M, true), ("Take the file's (F)", Key::F, false)] {
            if ui.button(name).clicked() || is_pressed(ui, key) {
                for &(node, property, _) in &clashes {
                    workspace.editor.settle(node, property, keeps_edit);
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
    ui.set_max_width(520.0);
    for edit in editor.lost_edits().take(LISTED) {
        ui.add(Label::new(RichText::new(plain(&edit)).weak()).truncate());
    }
    if ui.button("Give them up").clicked() {
        editor.drop_strays();
    }
}

fn is_pressed(ui: &Ui, key: Key) -> bool {
    !ui.ctx().text_edit_focused() && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}
