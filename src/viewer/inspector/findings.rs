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
    verdict: Verdict,
    /// The editor's revision that was last given to a check, and the check if it is still under way.
    checked: Option<u64>,
    pub coming: Option<Receiver<Checked>>,
}

/// How the latest check ended.
#[derive(Default)]
enum Verdict {
    #[default]
    Pending,
    Done,
    /// Its thread panicked, and the terminal has the cause.
    Failed,
}

impl Findings {
    /// Returns the finding that was clicked.
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor) -> Option<&Finding> {
        self.keep_up(ui.ctx(), editor);
        let Checked { findings: list, notes } = &self.latest;
        if list.is_empty() {
            match self.verdict {
                Verdict::Pending => ui.weak("Looking for gaps and seams"),
                Verdict::Done if notes.is_empty() => ui.weak("No gaps or seams found"),
                Verdict::Done => ui.weak("No gaps or seams found so far").on_hover_text(notes.join("\n")),
                Verdict::Failed => ui.colored_label(ui.visuals().error_fg_color, "The check for gaps and seams failed"),
            };
            return None;
        }
        let title = RichText::new(format!("Findings: {}", list.len())).color(ACCENT);
        let mut clicked = None;
        CollapsingHeader::new(title).id_salt("findings").default_open(true).show_unindented(ui, |ui| {
            ScrollArea::vertical().id_salt("findings").max_height(HEIGHT).auto_shrink([false, true]).show(ui, |ui| {
                for finding @ Finding { diagnostic, .. } in list {
                    let button = ui.add(
                        Button::selectable(editor.selection == Some(finding.node), printable(&diagnostic.message))
                            .wrap(),
                    );
                    let button = button.on_hover_text(printable(diagnostic.hint.as_deref().unwrap_or_default()));
                    clicked = clicked.or(button.clicked().then_some(finding));
                }
                notes.iter().for_each(|note| drop(ui.weak(note)));
            });
        });
        clicked
    }

    fn keep_up(&mut self, context: &egui::Context, editor: &Editor) {
        match self.coming.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return context.request_repaint_after(POLL),
            Some(result) => {
                self.verdict = if result.is_ok() { Verdict::Done } else { Verdict::Failed };
                self.latest = result.unwrap_or_default();
                self.coming = None;
            }
            None => {}
        }
        if !context.input(|input| input.pointer.any_down())
            && self.checked.replace(editor.revision()) != Some(editor.revision())
        {
            let ((sender, receiver), scene) = (channel(), editor.scene().duplicate());
            std::thread::spawn(move || sender.send(scene.into_checked(&[])));
            self.coming = Some(receiver);
            context.request_repaint_after(POLL);
        }
    }
}
