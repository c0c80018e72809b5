//! The list of what `check` finds. It is worked out on another thread, and again after each change.

use std::{
    sync::mpsc::{Receiver, TryRecvError, channel},
    time::Duration,
};

use egui::{Button, CollapsingHeader, RichText, ScrollArea, Ui};

use super::ACCENT;
use crate::{Editor, Finding, printable};

const HEIGHT: f32 = 96.0;
const POLL: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(super) struct Findings {
    /// `None` until the first check is done.
    list: Option<Vec<Finding>>,
    /// The editor's revision that was last given to a check, and the check if it is still under way.
    checked: Option<u64>,
    pub coming: Option<Receiver<Vec<Finding>>>,
}

impl Findings {
    /// Returns the finding that was clicked.
    pub fn show(&mut self, ui: &mut Ui, editor: &Editor) -> Option<&Finding> {
        self.keep_up(ui.ctx(), editor);
        let Some(list) = self.list.as_ref().filter(|list| !list.is_empty()) else {
            ui.weak(if self.list.is_some() { "No gaps or seams found" } else { "Looking for gaps and seams" });
            return None;
        };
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
            });
        });
        clicked
    }

    fn keep_up(&mut self, context: &egui::Context, editor: &Editor) {
        match self.coming.as_ref().map(Receiver::try_recv) {
            Some(Err(TryRecvError::Empty)) => return context.request_repaint_after(POLL),
            Some(result) => (self.list, self.coming) = (Some(result.unwrap_or_default()), None),
            None => {}
        }
        if !context.input(|input| input.pointer.any_down())
            && self.checked.replace(editor.revision()) != Some(editor.revision())
        {
            let ((sender, receiver), scene) = (channel(), editor.scene().duplicate());
            std::thread::spawn(move || sender.send(scene.into_findings(&[])));
            self.coming = Some(receiver);
            context.request_repaint_after(POLL);
        }
    }
}
