//! Finding a command, or a recent file, by typing a part of its name.

use egui::{Align2, Button, Context, Event, Id, Key, Modal, Modifiers, RichText, TextEdit, vec2};

use super::widgets::hint;
use crate::{
    open::Source,
    viewer::{
        commands::Command,
        style::WEAK_TEXT,
        wording::file_name,
        workspace::{Departure, Dialog, Workspace},
    },
};

const WIDTH: f32 = 420.0;
const LISTED: usize = 10;

#[derive(Default)]
pub(in crate::viewer) struct Search {
    query: String,
    chosen: usize,
}

struct Hit {
    name: String,
    key: String,
    target: Target,
}

enum Target {
    Command(Command),
    Recent(Source),
}

pub(super) fn show(context: &Context, workspace: &mut Workspace, mut search: Search) -> Option<Dialog> {
    let id = Id::unique("search");
    let pressed = |key| context.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
    search.chosen = (search.chosen + pressed(Key::ArrowDown)).saturating_sub(pressed(Key::ArrowUp));
    let is_entered = pressed(Key::Enter) > 0;
    if !context.memory(|memory| memory.has_focus(id)) {
        // The field takes the keyboard only in its second frame, and someone quick has typed by then.
        context.input_mut(|input| {
            for event in input.events.extract_if(.., |event| matches!(event, Event::Text(_))) {
                if let Event::Text(text) = event {
                    search.query += &text;
                }
            }
        });
    }

    let area = Modal::default_area(id.with("area")).anchor(Align2::CENTER_TOP, [0.0, 60.0]);
    let modal = Modal::new(id.with("area")).area(area).show(context, |ui| {
        ui.set_width(WIDTH);
        let field = TextEdit::singleline(&mut search.query).id(id).hint_text("What do you want to do?");
        let field =
            ui.add(field.desired_width(f32::INFINITY).margin(vec2(8.0, 6.0))).accessible_name("Search commands");
        field.request_focus();
        if field.changed() {
            search.chosen = 0;
        }
        let mut hits = hits(workspace, &search.query);
        search.chosen = search.chosen.min(hits.len().saturating_sub(1));
        if hits.is_empty() {
            hint(ui, "Nothing of that name can be done now.");
        }
        let mut taken = Some(search.chosen).filter(|_| is_entered && !hits.is_empty());
        ui.spacing_mut().item_spacing.y = 1.0;
        for (number, hit) in hits.iter().enumerate() {
            let item = Button::selectable(number == search.chosen, &hit.name)
                .shortcut_text(RichText::new(&hit.key).color(WEAK_TEXT));
            if ui.add(item.truncate().min_size(vec2(WIDTH, 26.0))).clicked() {
                taken = Some(number);
            }
        }
        taken.map(|number| hits.swap_remove(number).target)
    });
    if modal.inner.is_none() && !modal.should_close() {
        return Some(Dialog::Search(search));
    }
    context.memory_mut(|memory| memory.surrender_focus(id));
    match modal.inner {
        Some(Target::Command(command)) => workspace.run_later(command),
        Some(Target::Recent(source)) => workspace.leave(Departure::Open(source)),
        None => {}
    }
    None
}

/// Those whose names start with the query come first, and then those that have its words in their names.
fn hits(workspace: &Workspace, query: &str) -> Vec<Hit> {
    let query = query.trim().to_lowercase();
    let has_words = |text: &str| query.split_whitespace().all(|word| text.to_lowercase().contains(word));
    let mut hits = Vec::new();
    for &command in Command::ALL.iter().filter(|&&command| command != Command::Search) {
        let row = command.row();
        if (row.is_enabled)(workspace) && has_words(&format!("{} {}", row.name, row.also)) {
            hits.push(Hit {
                name: row.name.to_owned(),
                key: command.key().unwrap_or_default(),
                target: Target::Command(command),
            });
        }
    }
    for path in workspace.preferences.recent.iter().map(|recent| &recent.path) {
        let name = format!("Open recent: {}", file_name(path));
        if has_words(&name) {
            hits.push(Hit {
                name,
                key: file_name(&path.with_file_name("")),
                target: Target::Recent(Source::File(path.clone())),
            });
        }
    }
    hits.sort_by_key(|hit| (!hit.name.to_lowercase().starts_with(&query), !has_words(&hit.name)));
    hits.truncate(LISTED);
    hits
}
