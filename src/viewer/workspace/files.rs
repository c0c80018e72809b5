//! Files that the user chooses, drops or pastes, and leaving the scene for another.

use std::path::{Path, PathBuf};

use super::{Dialog, Request, Workspace};
use crate::{
    art::{Image, Painting, encode_png},
    base::Diagnostic,
    document::{EditError, Field, SpecId},
    editor::Editor,
    files::{Existing, save, save::free_name},
    formats::import::is_folder,
    open::Source,
    scene::Repeat,
    viewer::wording::{counted, sentence},
};

/// A way to leave the scene that is open.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::viewer) enum Departure {
    Quit,
    Open(Source),
}

/// A scene that the user may have meant to open.
#[derive(Clone)]
pub(in crate::viewer) enum Offer {
    /// It lies beside the art that was opened.
    Beside(PathBuf),
    /// It was open the last time, and now none was named.
    Latest(PathBuf),
    /// The pack that was opened has these sets of layers, each with its name.
    Sets(Vec<(String, Source)>),
}

/// What a file dialog is for.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::viewer) enum Purpose {
    Open,
    OpenFolder,
    SaveAs,
    /// A new scene is saved before it is left.
    SaveAndLeave(Departure),
    AddLayers,
    AddFolder,
    AddProps,
    SetFile(Field, Vec<SpecId>),
    Relink,
    Figure,
    /// Of the export or the recording whose dialog is open. This is the path that it has so far.
    Output(PathBuf),
}

impl Workspace {
    pub fn choose(&mut self, purpose: Purpose) {
        self.request(Request::Choose(purpose));
    }

    /// Leaves at once if no edit would be lost by it, and otherwise asks.
    pub fn leave(&mut self, departure: Departure) {
        self.finish_typing();
        if self.editor.is_unsaved() {
            self.dialog = Some(Dialog::Leaving(departure));
        } else {
            self.request(Request::Depart(departure));
        }
    }

    /// For all purposes but saving, which the window sees to. `files` is not empty.
    pub fn take_files(&mut self, purpose: Purpose, files: Vec<PathBuf>) {
        match purpose {
            Purpose::Open | Purpose::OpenFolder => self.leave(Departure::Open(Source::from_paths(files))),
            Purpose::AddLayers | Purpose::AddFolder => self.add(|editor| editor.add_layers(&files)),
            Purpose::AddProps => self.add(|editor| editor.add_props(&files)),
            Purpose::SetFile(field, ids) => self.edit(|editor| editor.set_file(&ids, field, &files[0])),
            Purpose::Relink => self.relink(&files[0]),
            Purpose::Figure => self.choose_sprite(&files[0]),
            Purpose::Output(_) => match &mut self.dialog {
                Some(Dialog::Export(dialog)) => dialog.output.choose(&files[0]),
                Some(Dialog::Record(dialog)) => dialog.output.choose(&files[0]),
                _ => {}
            },
            Purpose::SaveAs | Purpose::SaveAndLeave(_) => {}
        }
    }

    /// Art is added to the scene, and all else is opened.
    pub fn take_drop(&mut self, files: Vec<PathBuf>) {
        let is_art = |file: &&PathBuf| Image::has_known_extension(file) || Painting::has_known_extension(file);
        let art: Vec<_> = files.iter().filter(is_art).cloned().collect();
        let is_building = self.preferences.shows_panels && self.shown != Some(Source::Demo);
        match &files[..] {
            _ if self.dialog.is_some() => {}
            _ if self.shown.is_some() && !art.is_empty() => {
                let pixel = self.pointer.filter(|_| !self.is_exploded());
                self.add(|editor| editor.add_art(&art, pixel));
            }
            [folder] if is_folder(folder) && is_building && self.editor.is_blank() => {
                self.add(|editor| editor.add_layers(&files))
            }
            [folder] if is_folder(folder) && is_building => self.dialog = Some(Dialog::Folder(folder.clone())),
            _ => self.leave(Departure::Open(Source::from_paths(files))),
        }
    }

    /// Nodes as RON, or the files that a file manager has copied.
    pub fn paste(&mut self, text: &str) {
        let lines = text.lines().map(str::trim).filter(|line| !matches!(*line, "" | "copy" | "cut"));
        match lines.map(pasted_file).collect::<Option<Vec<_>>>() {
            Some(files) if !files.is_empty() => self.take_drop(files),
            _ => self.edit(|editor| editor.paste(text)),
        }
    }

    /// A scene names its images by their files, so the picture gets one.
    pub fn paste_picture(&mut self, picture: Option<image::RgbaImage>) -> Result<(), Diagnostic> {
        let picture = picture.ok_or_else(|| Diagnostic::error("there is nothing to paste"))?;
        if matches!(self.shown, Some(Source::Demo | Source::Empty)) {
            return Err(Diagnostic::error("a pasted picture is kept beside the scene's file")
                .hint("save the scene, and paste again"));
        }
        let file = self.free_name("pasted", ".png");
        save(&file, &encode_png(&picture)?, Existing::Keep)?;
        self.take_drop(vec![file]);
        Ok(())
    }

    /// `sets` are those of the pack that has just been opened, the shown one first. Returns the choice to offer.
    ///
    /// The choice stays while the user goes from one set to another.
    pub fn choice_of_sets(&mut self, mut sets: Vec<(String, Source)>) -> Option<Offer> {
        let shown = self.shown.clone()?;
        if let Some(Offer::Sets(offered)) = self.offer.take()
            && offered.iter().any(|(_, source)| *source == shown)
        {
            return Some(Offer::Sets(offered));
        }
        sets.first_mut()?.1 = shown;
        Some(Offer::Sets(sets))
    }

    /// The one that is to be found first comes first.
    pub fn missing_art(&self) -> &[PathBuf] {
        if self.vanished_art.is_empty() { self.editor.missing_art() } else { &self.vanished_art }
    }

    /// The path, less its extension, that files made from the scene are named after.
    pub fn base(&self) -> PathBuf {
        let source = self.start_folder.resolve_source(self.shown.as_ref().unwrap_or(&Source::Demo));
        // The demo has no path to resolve, but its base is relative.
        self.start_folder.resolve(&source.base())
    }

    /// Beside the scene and named after it, with `kind` before its extension.
    pub fn free_name(&self, kind: &str, extension: &str) -> PathBuf {
        free_name(&self.base().with_added_extension(kind), extension)
    }

    fn add(&mut self, add: impl FnOnce(&mut Editor) -> Result<Vec<String>, EditError>) {
        let was_blank = self.editor.is_blank();
        let Some(notes) = self.try_edit(add) else { return };
        let added = self.editor.selected();
        // They are all that there is, and their outlines would only hide them.
        if was_blank && added.len() > 1 {
            self.editor.selection = None;
        }
        let what = match added[..] {
            [node] => format!("“{}”", self.title(node)),
            _ => counted(added.len(), "image"),
        };
        let host = self.host_layer();
        let place = host.map_or_else(String::new, |layer| format!(" to “{}”", self.title(layer)));
        let mut lines = vec![format!("Added {what}{place}")];
        if host.and_then(|host| self.editor.scene()[host].layer()).is_some_and(|layer| layer.repeat != Repeat::No) {
            lines.push(
                "It repeats with that layer. For just one, right-click it and make it a layer of its own".to_owned(),
            );
        }
        lines.extend(notes.iter().map(|note| sentence(note)));
        self.announce(&lines.join("\n"));
    }

    fn relink(&mut self, found: &Path) {
        let missing = self.missing_art().to_vec();
        if !missing.is_empty() && self.try_edit(|editor| editor.relink(&missing, found)).is_some() {
            self.vanished_art.clear();
        }
    }
}

/// `None` unless `line` is the absolute path or the URL of a file that is there.
fn pasted_file(line: &str) -> Option<PathBuf> {
    let path = match line.strip_prefix("file://") {
        Some(encoded) => PathBuf::from(&*percent_encoding::percent_decode_str(encoded).decode_utf8().ok()?),
        None => PathBuf::from(line.trim_matches('"')),
    };
    (path.is_absolute() && path.exists()).then_some(path)
}
