//! What the window remembers of each recent scene: how it was looked at, which is no part of its file.

use super::Workspace;
use crate::{
    open::Source,
    viewer::{panels::Screen, preferences::Recent},
};

impl Workspace {
    /// The user's own choice.
    pub fn preview(&mut self, screen: Screen) {
        self.screen = screen;
        self.chosen_screen = screen;
    }

    /// Makes the scene the latest of the recent ones, and returns what was known of it.
    pub fn note_opened(&mut self) -> Option<Recent> {
        let source = self.shown.as_ref().map(|source| self.start_folder.resolve_source(source));
        let recent =
            if let Some(Source::File(path)) = source { self.preferences.note_opened(&path).cloned() } else { None };
        self.is_recent = recent.is_some();
        recent
    }

    /// For a scene that has just been opened.
    pub(super) fn recall(&mut self) {
        let Some(Recent { screen, figure, sprite, .. }) = self.note_opened() else { return };
        self.preview(screen);
        self.play.build = figure;
        self.play.sprite = sprite.and_then(|file| Some((file.clone(), self.editor.read_image(&file).ok()?)));
    }

    pub(super) fn memorize(&mut self) {
        if let Some(recent) = self.preferences.recent.first_mut().filter(|_| self.is_recent) {
            recent.screen = self.chosen_screen;
            recent.figure = self.play.build;
            recent.sprite =
                self.play.sprite.as_ref().map(|(file, _)| file.clone()).filter(|file| file.to_str().is_some());
        }
    }
}
