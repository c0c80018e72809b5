//! Writing the documents that have edits into their files.

use std::{fs, path::PathBuf, sync::Arc};

use super::{Editor, documents::OpenDocument};
use crate::{
    base::Diagnostic,
    build::SceneFile,
    files::{Existing, save, save::free_name, write_demo},
    open::Unsaved,
};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

impl Editor {
    /// Saves the edits. Imported art and the demo get a new scene file, whose path is returned.
    ///
    /// Edits that no longer apply stay unsaved.
    pub fn save(&mut self) -> Result<Option<PathBuf>, Diagnostic> {
        if self.clashes().next().is_some() {
            let message = "not saved: the file has changed some of the same values";
            return Err(Diagnostic::error(message).hint("choose which to keep"));
        }
        self.end_step();
        self.revision += 1;
        let new_file = self.create_file()?;
        for open in self.documents.iter_mut().filter(|open| !open.unsaved().is_empty()) {
            save_into_file(open)?;
        }
        self.drop_settled_clashes();
        Ok(new_file)
    }

    /// What saving would leave in the scene's own file.
    pub fn text(&mut self) -> String {
        self.open_document(&None).map(|open| open.current().print()).unwrap_or_default()
    }

    /// Gives a scene that has no file one.
    fn create_file(&mut self) -> Result<Option<PathBuf>, Diagnostic> {
        let Some(unsaved) = self.origins.unsaved_name.clone() else { return Ok(None) };
        let Some(open) = self.open_document(&None) else { return Ok(None) };
        match unsaved {
            Unsaved::Demo => open.path = write_demo(&free_name("multiplane-demo".as_ref(), ""))?,
            Unsaved::Imported { base, .. } => {
                let path = free_name(&base, ".ron");
                let text = open.current().print();
                save(&path, text.as_bytes(), Existing::Keep)?;
                open.mark_saved(text);
                open.path = path;
            }
        }
        let path = open.path.clone();
        self.origins.move_to_file(&path);
        Ok(Some(path))
    }
}

fn save_into_file(open: &mut OpenDocument) -> Result<(), Diagnostic> {
    let on_disk = fs::read(&open.path).unwrap_or_default();
    let before_text = open.saved_text.as_ref().and_then(|text| on_disk.strip_suffix(text.as_bytes()));
    let Some(mark) = before_text.filter(|&mark| mark.is_empty() || mark == BYTE_ORDER_MARK) else {
        let message = format!("not saved: `{}` has changed since it last opened", open.path.display());
        return Err(
            Diagnostic::error(message).hint("mend its errors or put it back, then save again; your edits are kept")
        );
    };
    let text = open.current().print();
    if open.current().has_attributes() && SceneFile::of_text(&open.path, Arc::new(text.clone())).to_document().is_none()
    {
        let message =
            format!("not saved: the attributes of `{}` want these edits written otherwise", open.path.display());
        return Err(Diagnostic::error(message).hint("remove its `#![…]` lines, then save again; your edits are kept"));
    }
    save(&open.path, &[mark, text.as_bytes()].concat(), Existing::Replace)?;
    open.mark_saved(text);
    Ok(())
}
