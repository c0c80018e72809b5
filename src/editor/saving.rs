//! Writing the documents that have edits into their files.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use foldhash::HashMap;

use super::{Editor, documents::OpenDocument};
use crate::{
    base::Diagnostic,
    build::SceneFile,
    document::{Document, Edit, Field},
    files::{Existing, Guard, archive, paths, save, save::free_name, write_demo},
    open::Unsaved,
};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const DEMO_FOLDER: &str = "multiplane-demo";

impl Editor {
    /// Saves the edits. Imported art, the demo and a new scene get a scene file, whose path is returned.
    ///
    /// Edits that no longer apply stay unsaved.
    pub fn save(&mut self) -> Result<Option<PathBuf>, Diagnostic> {
        self.begin_save()?;
        let new_file = match self.origins.unsaved_name.clone() {
            None => None,
            Some(Unsaved::Demo) => {
                let path = write_demo(&free_name(DEMO_FOLDER.as_ref(), ""))?;
                Some(self.move_to_file(&path, &path, Existing::Replace)?)
            }
            Some(Unsaved::Empty) => {
                Some(self.move_to_new_file(&free_name("untitled".as_ref(), ".ron"), Existing::Keep)?)
            }
            Some(Unsaved::Imported { base, .. }) => {
                Some(self.move_to_new_file(&free_name(&base, ".ron"), Existing::Keep)?)
            }
        };
        self.save_documents()?;
        Ok(new_file)
    }

    /// Writes the scene to `path`, which is its file from then on. The paths in it are written anew for that folder.
    ///
    /// Its old file stays as it is, and edits to included files go into those. No file that the scene reads is replaced.
    pub fn save_as(&mut self, path: &Path, existing: Existing) -> Result<(), Diagnostic> {
        self.begin_save()?;
        let own_file = self.open_document(&None).map(|open| open.path.clone()).unwrap_or_default();
        let is_own_file = self.has_file() && same_file::is_same_file(path, own_file).unwrap_or(false);
        if !is_own_file {
            self.guard().check(path, existing)?;
            if matches!(self.origins.unsaved_name, Some(Unsaved::Demo)) {
                let written = write_demo(&free_name(&path.with_file_name(DEMO_FOLDER), ""))?;
                self.move_to_file(&written, path, existing)?;
            } else {
                self.move_to_new_file(path, existing)?;
            }
        }
        self.save_documents()
    }

    /// What saving would leave in the scene's own file.
    pub fn text(&mut self) -> String {
        self.open_document(&None).map(|open| open.current().print()).unwrap_or_default()
    }

    pub(crate) fn has_file(&self) -> bool {
        self.origins.unsaved_name.is_none()
    }

    /// Writes files, but none of those that the scene reads.
    pub(crate) fn guard(&self) -> Guard {
        Guard::new(self.paths())
    }

    fn begin_save(&mut self) -> Result<(), Diagnostic> {
        if self.clashes().next().is_some() {
            let message = "not saved: the file has changed some of the same values";
            return Err(Diagnostic::error(message).hint("choose which to keep"));
        }
        self.end_step();
        self.revision += 1;
        Ok(())
    }

    fn save_documents(&mut self) -> Result<(), Diagnostic> {
        for open in self.documents.iter_mut().filter(|open| !open.unsaved().is_empty()) {
            save_into_file(open)?;
        }
        self.drop_settled_clashes();
        Ok(())
    }

    fn move_to_new_file(&mut self, path: &Path, existing: Existing) -> Result<PathBuf, Diagnostic> {
        let old_path = self.open_document(&None).map(|open| open.path.clone()).unwrap_or_default();
        self.move_to_file(&old_path, path, existing)
    }

    /// Writes the scene's own document to `path`, and returns that. Its paths started from a file at `old_path`.
    fn move_to_file(&mut self, old_path: &Path, path: &Path, existing: Existing) -> Result<PathBuf, Diagnostic> {
        let old_folder = old_path.with_file_name("");
        let new_folder = path.with_file_name("");
        let is_same_folder = paths::real(&old_folder) == paths::real(&new_folder);
        // In a file, an absolute path is someone's choice. Without one, it was the only way to name the art.
        let keeps_absolute = self.has_file();
        let mut known = HashMap::default();
        let mut rebase = |written: &str| {
            let stays = if Path::new(written).is_absolute() { keeps_absolute } else { is_same_folder };
            if stays {
                return written.to_owned();
            }
            let rebased = || paths::relative_or_absolute(&old_folder.join(written), &new_folder);
            known.entry(written.to_owned()).or_insert_with(rebased).clone()
        };

        let open = self.open_document(&None).ok_or_else(|| Diagnostic::error("there is no scene to save"))?;
        let mut document = open.current().clone();
        document.map_paths(&mut rebase);
        let text = checked_text(&document, path)?;
        save(path, text.as_bytes(), existing)?;
        *open.current_mut() = document.clone();
        open.mark_saved(text);
        path.clone_into(&mut open.path);
        self.history.rewrite(|edit| match edit {
            &Edit::Set { node, field, value: Some(ref value) }
                if document.knows(node) && Field::NAMING_FILES.contains(&field) =>
            {
                Some(Edit::Set { node, field, value: Some(field.map_paths(value, &mut rebase)?) })
            }
            other => Some(other.clone()),
        });
        self.origins.move_to_file(path);
        Ok(path.to_owned())
    }
}

fn save_into_file(open: &mut OpenDocument) -> Result<(), Diagnostic> {
    if let Some(archive) = archive::around(&open.path) {
        let message = format!("not saved: `{}` lies in the archive `{}`", open.path.display(), archive.display());
        return Err(Diagnostic::error(message).hint("save the scene as a file outside it; your edits are kept"));
    }
    let on_disk = fs::read(&open.path).unwrap_or_default();
    let before_text = open.saved_text.as_ref().and_then(|text| on_disk.strip_suffix(text.as_bytes()));
    let Some(mark) = before_text.filter(|&mark| mark.is_empty() || mark == BYTE_ORDER_MARK) else {
        let message = format!("not saved: `{}` has changed since it last opened", open.path.display());
        return Err(
            Diagnostic::error(message).hint("mend its errors or put it back, then save again; your edits are kept")
        );
    };
    let text = checked_text(open.current(), &open.path)?;
    save(&open.path, &[mark, text.as_bytes()].concat(), Existing::Replace)?;
    open.mark_saved(text);
    Ok(())
}

/// Fails if the text would not read back.
fn checked_text(document: &Document, path: &Path) -> Result<String, Diagnostic> {
    let text = document.print();
    if document.has_attributes() && SceneFile::of_text(path, Arc::new(text.clone())).to_document().is_none() {
        let message = format!("not saved: the attributes of `{}` want these edits written otherwise", path.display());
        return Err(Diagnostic::error(message).hint("remove its `#![…]` lines, then save again; your edits are kept"));
    }
    Ok(text)
}
