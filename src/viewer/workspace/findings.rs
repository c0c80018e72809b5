//! What `check` finds in the scene as it is edited, and which remedies are sound. Both are worked out on another thread.

use super::Workspace;
use crate::{
    base::Diagnostic,
    check::{Checked, Finding, Remedy, Spot, Witness},
    editor::Editor,
    scene::{FindingKind, NodeId, View},
    viewer::{
        panels::Screen,
        task::{Reporter, Task},
    },
};

/// Each remedy takes a check of its own, so only those of the first findings are tried.
const MOST_TRIED: usize = 32;
const MOST_FIXES: usize = 2;

#[derive(Default)]
pub(in crate::viewer) struct Findings {
    /// A row keeps its place for as long as it is listed.
    pub rows: Vec<Listed>,
    pub notes: Vec<String>,
    pub background_is_sky: bool,
    /// `None` until the first check has ended.
    pub outcome: Option<Result<(), Diagnostic>>,
    pub spotlight: Option<Spotlight>,
    /// Whether each fix is applied as soon as it has been tried, until none is left.
    pub is_fixing_all: bool,
    /// The editor's revision that was last given to a task.
    checked_revision: Option<u64>,
    task: Option<Task<Report>>,
    /// Whether the task has yet to list the findings.
    is_looking: bool,
}

pub(in crate::viewer) struct Listed {
    pub finding: Finding,
    /// The remedies that are sound, the best first. `None` while they are being tried.
    pub fixes: Option<Vec<Remedy>>,
    pub is_mended: bool,
}

/// A finding that the view has been set to show.
pub(in crate::viewer) struct Spotlight {
    pub spot: Option<Spot>,
    node: NodeId,
    view: View,
    screen: Screen,
}

enum Report {
    Found(Checked),
    Fixes(Box<Finding>, Vec<Remedy>),
    Done,
}

impl Findings {
    pub fn open_count(&self) -> usize {
        self.rows.iter().filter(|row| !row.is_mended).count()
    }

    pub fn forget_mended(&mut self) {
        self.rows.retain(|row| !row.is_mended);
    }

    /// Whether a check or a trial of remedies is under way.
    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// The first row that has a fix, and that fix, if the rows are those of the scene as it is.
    /// Deleting takes a click on its own button.
    pub fn next_fix(&self, editor: &Editor) -> Option<(usize, Remedy)> {
        if self.is_looking || self.checked_revision != Some(editor.revision()) {
            return None;
        }
        let fix = |(number, row): (usize, &Listed)| {
            let best = *row.fixes.as_ref()?.first()?;
            (!row.is_mended && best != Remedy::Remove).then_some((number, best))
        };
        self.rows.iter().enumerate().find_map(fix)
    }

    pub(super) fn poll(&mut self) {
        while let Some(report) = self.task.as_mut().and_then(Task::next_report) {
            match report {
                Ok(Report::Found(checked)) => self.merge(checked),
                Ok(Report::Fixes(finding, fixes)) => {
                    if let Some(row) = self.rows.iter_mut().find(|row| row.finding == *finding) {
                        row.fixes = Some(fixes);
                    }
                }
                Ok(Report::Done) => self.task = None,
                Err(fault) => {
                    *self =
                        Self { outcome: Some(Err(fault)), checked_revision: self.checked_revision, ..Self::default() }
                }
            }
        }
    }

    fn merge(&mut self, Checked { findings, notes, background_is_sky }: Checked) {
        self.is_looking = false;
        self.outcome = Some(Ok(()));
        self.notes = notes;
        self.background_is_sky = background_is_sky;
        for row in &mut self.rows {
            row.is_mended = true;
        }
        for finding in findings {
            let Some(row) = self.rows.iter_mut().find(|row| row.is_mended && row.finding.is_like(&finding)) else {
                self.rows.push(Listed { finding, fixes: None, is_mended: false });
                continue;
            };
            let fixes = row.fixes.take().filter(|_| row.finding.remedies == finding.remedies);
            *row = Listed { finding, fixes, is_mended: false };
        }
    }
}

impl Workspace {
    /// Starts a check, if the scene has changed since the last.
    pub fn check_again(&mut self) {
        if self.findings.is_fixing_all {
            let has_next = self.findings.next_fix(&self.editor).is_some();
            self.fix_next();
            self.findings.is_fixing_all = self.fault.is_none() && (has_next || self.findings.is_busy());
        }
        let revision = Some(self.editor.revision());
        if self.findings.checked_revision != revision && !self.findings.is_looking {
            let editor = self.editor.fork();
            self.findings.task = Some(Task::start(&self.waker, move |reporter| Ok(check(&editor, reporter))));
            self.findings.checked_revision = revision;
            self.findings.is_looking = true;
        }
    }

    /// Selects the row's node, and goes to the view that shows the fault.
    pub fn show_finding(&mut self, row: usize) {
        let finding = self.findings.rows[row].finding.clone();
        let node = finding.node;
        if !self.editor.scene().contains(node) {
            return;
        }
        self.editor.select([node]);
        self.overlays.exploded = false;
        self.play.figure = None;
        if let Some(Witness { size, camera, time }) = finding.witness {
            self.screen = Screen::Pixels(size.into());
            self.is_paused |= time != 0.0 || self.editor.scene_mut().is_animated();
            self.editor.scene_mut().set_window(size);
            self.editor.scene_mut().set_time(time);
            self.editor.scene_mut().update();
            self.camera.jump(self.editor.scene(), camera);
        }
        let is_covered = finding.kind == FindingKind::Unseen || finding.spot.is_some_and(|spot| spot.is_covered);
        self.editor.uncover(is_covered.then_some(node));
        if is_covered {
            self.notify("The layers in front are left out for now. Esc brings them back");
        }
        self.findings.spotlight =
            Some(Spotlight { spot: finding.spot, node, view: self.camera.view, screen: self.screen });
    }

    /// It lasts until the user looks elsewhere.
    pub fn follow_spotlight(&mut self) {
        let Some(Spotlight { node, view, screen, .. }) = self.findings.spotlight else { return };
        if self.editor.selection != Some(node) || self.camera.view.camera != view.camera || self.screen != screen {
            self.end_spotlight();
        }
    }

    pub(super) fn end_spotlight(&mut self) {
        if self.findings.spotlight.take().is_some() {
            self.editor.uncover(None);
        }
    }

    /// Without a `remedy`, the finding is said to be meant.
    pub fn fix(&mut self, row: usize, remedy: Option<Remedy>) {
        let finding = self.findings.rows[row].finding.clone();
        let mend = |editor: &mut Editor| match remedy {
            Some(remedy) => editor.mend(finding.node, remedy),
            None => editor.allow(&finding),
        };
        if self.editor.scene().contains(finding.node) && self.try_edit(mend).is_some() {
            self.findings.rows[row].is_mended = true;
            self.end_spotlight();
        }
    }

    pub fn fix_next(&mut self) {
        if let Some((row, remedy)) = self.findings.next_fix(&self.editor) {
            self.fix(row, Some(remedy));
        }
    }
}

fn check(editor: &Editor, reporter: &Reporter<Report>) -> Report {
    let checked = editor.check();
    reporter.report(Report::Found(checked.clone()));
    for (number, finding) in checked.findings.iter().enumerate() {
        let remedies = finding.remedies.iter().copied().take_while(|_| number < MOST_TRIED && !reporter.is_stopped());
        let fixes = remedies.filter(|&remedy| editor.is_sound(finding, remedy, &checked.findings)).take(MOST_FIXES);
        reporter.report(Report::Fixes(Box::new(finding.clone()), fixes.collect()));
    }
    Report::Done
}
