//! Undo and redo.

use foldhash::HashSet;

use super::Editor;
use crate::document::{Edit, Field, SpecId};

/// The inverses of the edits of one step, in the order in which those were made.
pub(super) type Step = Vec<Edit>;

#[derive(Default)]
pub(super) struct History {
    pub undo: Vec<Step>,
    pub redo: Vec<Step>,
    /// While further edits join the last step, the properties that it has tuned since its last other edit.
    open_step: Option<HashSet<(SpecId, Field)>>,
}

impl History {
    /// A drag sets one property many times, and only its first value is kept.
    ///
    /// `is_retuning` tells that the field had a value before and has one now. Any other edit may matter for its order.
    pub fn record(&mut self, inverse: Edit, is_retuning: bool) {
        self.redo.clear();
        let tuned = self.open_step.get_or_insert_with(|| {
            self.undo.push(Step::new());
            HashSet::default()
        });
        match inverse {
            Edit::Set { node, field, .. } if is_retuning && field.property().is_some() => {
                if !tuned.insert((node, field)) {
                    return;
                }
            }
            _ => tuned.clear(),
        }
        self.undo.last_mut().expect("an open step is the last").push(inverse);
    }

    pub fn add_step(&mut self, step: Step) {
        self.open_step = None;
        if !step.is_empty() {
            self.undo.push(step);
            self.redo.clear();
        }
    }

    /// Drops the edits for which `rewrite` gives `None`. An empty step stays, so that undo does not reach past it.
    pub fn rewrite(&mut self, mut rewrite: impl FnMut(&Edit) -> Option<Edit>) {
        self.open_step = None;
        for steps in [&mut self.undo, &mut self.redo] {
            for step in steps.iter_mut() {
                *step = step.iter().filter_map(&mut rewrite).collect();
            }
        }
    }
}

impl Editor {
    /// Makes the next change an undo step of its own.
    pub fn end_step(&mut self) {
        self.history.open_step = None;
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.history.undo.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.history.redo.is_empty()
    }

    /// Takes back the last step, also across a save or a reload.
    ///
    /// If the scene would not open without it, say since an image has gone, the step stays.
    pub fn undo(&mut self) {
        let Some(step) = self.history.undo.pop() else { return };
        match self.replay(step.iter().rev()) {
            Some(inverses) => {
                self.select_returned(&inverses);
                self.history.redo.push(inverses);
            }
            None => self.history.undo.push(step),
        }
    }

    /// Takes back the last undo.
    pub fn redo(&mut self) {
        let Some(step) = self.history.redo.pop() else { return };
        match self.replay(step.iter().rev()) {
            Some(inverses) => {
                self.select_returned(&inverses);
                self.history.undo.push(inverses);
            }
            None => self.history.redo.push(step),
        }
    }

    /// Selects the nodes that have come back into the scene, by the edits whose inverses these are.
    fn select_returned(&mut self, inverses: &[Edit]) {
        let returned: Vec<_> =
            inverses.iter().filter(|edit| matches!(edit, Edit::Remove { .. })).map(|edit| *edit.subject()).collect();
        if !returned.is_empty() {
            self.select_written(&returned);
        }
    }

    pub(super) fn apply_as_step(&mut self, edits: &[Edit]) {
        let step = self.replay(edits.iter()).unwrap_or_default();
        self.history.add_step(step);
    }

    /// Applies those of `edits` that still can be, and returns their inverses. `None` if the result cannot be built.
    fn replay<'a>(&mut self, edits: impl Iterator<Item = &'a Edit>) -> Option<Step> {
        self.end_step();
        let inverses: Step = edits.filter_map(|edit| self.apply_old_edit(edit).ok()).collect();
        self.show_or_take_back(&inverses).ok()?;
        Some(inverses)
    }
}
