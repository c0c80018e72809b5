//! The list of what `check` finds. It is worked out on another thread, and again after each change.

use std::{
    sync::mpsc::{Receiver, TryRecvError, channel},
    time::Duration,
};

use egui::{Button, CollapsingHeader, RichText, ScrollArea, Ui};

use super::ACCENT;
use crate::{
    base::printable,
    check::{Checked, Finding},
    editor::Editor,
};

const HEIGHT: f32 = 96.0;
const POLL: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Findings {
    latest: Checked,
    status: CheckStatus,
    /// The editor's revision that was last given to a check.
    checked_revision: Option<u64>,
    pub running_check: Option<Receiver<Checked>>,
}

/// How the latest check ended.
#[derive(Default)]
enum CheckStatus {
    #[default]
    Pending,
    Done,
    /// Its thread panicked, and the terminal has the cause.
    Failed,
}

impl Findings {
    /// Returns the finding that was clicked.
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor) -> Option<&Finding> {
        self.update(ui.ctx(), editor);
        let Checked { findings: list, notes } = &self.latest;
        if list.is_empty() {
            match self.status {
                CheckStatus::Pending => ui.weak("Looking for gaps and seams"),
                CheckStatus::Done if notes.is_empty() => ui.weak("No gaps or seams found"),
                CheckStatus::Done => ui.weak("No gaps or seams found so far").on_hover_text(notes.join("\n")),
                CheckStatus::Failed => {
                    ui.colored_label(ui.visuals().error_fg_color, "The check for gaps and seams failed")
                }
            };
            return None;
        }
        let title = RichText::new(format!("Findings: {}", list.len())).color(ACCENT);
        let mut clicked = None;
        CollapsingHeader::new(title).id_salt("findings").default_open(true).show_unindented(ui, |ui| {
            ScrollArea::vertical().id_salt("findings").max_height(HEIGHT).auto_shrink([false, true]).show(ui, |ui| {
                for finding @ Finding { diagnostic, .. } in list {
                    let is_selected = editor.selection == Some(finding.node);
                    let button = ui.add(Button::selectable(is_selected, printable(&diagnostic.message)).wrap());
                    let button = button.on_hover_text(printable(diagnostic.hint.as_deref().unwrap_or_default()));
                    if button.clicked() {
                        clicked = Some(finding);
                    }
                }
                for note in notes {
                    ui.weak(note);
                }
            });
        });
        clicked
    }

    fn update(&mut self, context: &egui::Context, editor: &Editor) {
        match self.running_check.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return context.request_repaint_after(POLL),
            Some(result) => {
                self.status = if result.is_ok() { CheckStatus::Done } else { CheckStatus::Failed };
                self.latest = result.unwrap_or_default();
                self.running_check = None;
            }
            None => {}
        }
        let is_dragging = context.input(|input| input.pointer.any_down());
        if !is_dragging && self.checked_revision != Some(editor.revision()) {
            self.checked_revision = Some(editor.revision());
            let scene = editor.scene().duplicate();
            let (sender, receiver) = channel();
            std::thread::spawn(move || sender.send(scene.into_checked(&[])));
            self.running_check = Some(receiver);
            context.request_repaint_after(POLL);
        }
    }
}
