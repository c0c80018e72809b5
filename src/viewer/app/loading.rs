//! Showing what the reloading thread has opened.

use winit::event_loop::ActiveEventLoop;

use super::App;
use crate::{
    open::{Opened, Source},
    viewer::{
        reloader::Loaded,
        tell,
        wording::{file_name, sentence},
        workspace::{Departure, Offer},
    },
};

const GREETING: &str = "Drag or use the arrow keys to scroll. F1 lists all the keys.";

impl App {
    /// A failed opening leaves the last good scene up.
    pub(super) fn show(&mut self, event_loop: &ActiveEventLoop, Loaded { source, mut opened, took }: Loaded) {
        if source != *self.reloader.source() {
            return;
        }
        // The scene that is up may have been edited while the other one was loading, or was broken.
        if let Some(shown) = self.workspace.shown.clone()
            && shown != source
            && opened.scene.is_some()
            && self.workspace.editor.is_unsaved()
        {
            self.reloader.open(shown);
            return self.workspace.leave(Departure::Open(source));
        }
        let is_reload = self.workspace.shown.as_ref() == Some(&source);
        self.take_diagnostics(&mut opened, is_reload);
        self.name = file_name(source.path());
        let mut lines = Vec::new();
        if opened.scene.is_none() {
            self.workspace.notice = None;
        } else {
            lines = self.take_notes(std::mem::take(&mut opened.notes));
            self.workspace.status.reload = took;
            if is_reload {
                self.replace_scene(opened);
            } else if let Some(recovered) = self.switch_scene(source, opened) {
                lines = vec![recovered];
            } else if self.window.is_none() {
                lines.push(GREETING.to_owned());
            }
        }
        if self.window.is_none() {
            self.failure = self.open_window(event_loop).err();
        }
        if !lines.is_empty() {
            self.workspace.announce(&lines.join("\n"));
        }
    }

    /// The scene has been saved under a new name. It is the same scene, so the camera and the clock stay.
    pub(super) fn follow_new_file(&mut self, source: Source) {
        self.move_journal(&source);
        self.workspace.shown = Some(source.clone());
        self.workspace.note_opened();
        self.workspace.panels.last_export = None;
        self.workspace.offer = None;
        self.reloader.open(source);
    }

    /// The reloader knows only the files that the saved scene reads.
    pub(super) fn watch_added_art(&mut self) {
        let editor = &self.workspace.editor;
        if std::mem::replace(&mut self.watched_revision, editor.tree_revision()) != editor.tree_revision() {
            self.reloader.watch_also(editor.added_files());
        }
    }

    /// A scene opens with stand-ins for missing art. But art that goes while it is open may be on its way back.
    fn take_diagnostics(&mut self, opened: &mut Opened, is_reload: bool) {
        if opened.diagnostics != self.diagnostics && !opened.diagnostics.0.is_empty() {
            tell(&opened.diagnostics);
        }
        self.diagnostics = std::mem::take(&mut opened.diagnostics);
        let editor = &self.workspace.editor;
        let mut missing = opened.origins.missing_art.clone();
        let is_known = |file| self.known_missing.contains(file) || editor.missing_art().contains(file);
        if is_reload && !missing.iter().all(is_known) {
            opened.scene = None;
            missing.retain(|file| editor.reads(file));
            self.workspace.vanished_art = missing;
        } else if opened.scene.is_some() {
            self.diagnostics.0.retain(|diagnostic| !diagnostic.is_error());
            self.workspace.vanished_art.clear();
            self.known_missing = missing;
        }
    }

    /// What an importer guessed, unless it is the same as the last time.
    fn take_notes(&mut self, notes: Vec<String>) -> Vec<String> {
        if notes == std::mem::replace(&mut self.notes, notes.clone()) || notes.is_empty() {
            return Vec::new();
        }
        tell(&format!("note: {}", notes.join("\nnote: ")));
        notes.iter().map(|note| sentence(note)).collect()
    }

    /// The unsaved edits go over to `opened`.
    fn replace_scene(&mut self, opened: Opened) {
        self.workspace.finish_typing();
        if let Ok(old_scene) = self.workspace.editor.reload(opened) {
            self.reloader.discard(old_scene);
        }
    }

    /// Starts afresh with an unrelated scene. Returns what the user is to be told of any edits that were recovered.
    fn switch_scene(&mut self, source: Source, mut opened: Opened) -> Option<String> {
        let sets = std::mem::take(&mut opened.sets);
        self.workspace.typing = None;
        self.workspace.editor.forget();
        self.write_journal();
        self.replace_scene(opened);
        let recovered = self.recover_edits(&self.workspace.start_folder.resolve_source(&source));
        let is_first_demo = source == Source::Demo && self.window.is_none();
        let is_lone_art = source.is_imported() && source.paths().len() == 1;
        self.workspace.start_afresh(source);
        let beside = self.workspace.base().with_added_extension("ron");
        let has_scene_beside = is_lone_art && beside.is_file();
        if has_scene_beside {
            tell(&format!("note: the scene file `{}` lies beside it", beside.display()));
        }
        let latest = self.workspace.preferences.recent.first().map(|recent| recent.path.clone());
        let choice_of_sets = self.workspace.choice_of_sets(sets).filter(|_| !self.options.bare);
        self.workspace.offer = match latest {
            _ if has_scene_beside && !self.options.bare => Some(Offer::Beside(beside)),
            Some(latest) if is_first_demo && latest.exists() => Some(Offer::Latest(latest)),
            _ => choice_of_sets,
        };
        recovered
    }
}
