//! Writing the edits into the files that hold their nodes.

use std::{fs, path::PathBuf};

use super::{Editor, Key};
use crate::{
    base::Diagnostic,
    build::Unsaved,
    document,
    files::{Existing, save, save::free_name, write_demo},
};

impl Editor {
    /// Saves the edits. Imported art and the demo get a new scene file, whose path is returned.
    pub fn save(&mut self) -> Result<Option<PathBuf>, Diagnostic> {
        if self.clashes().next().is_some() {
            return Err(Diagnostic::error("not saved: the file has changed some of the same values")
                .hint("choose which to keep"));
        }
        self.end_step();
        let new_file = match &self.origins.unsaved_name {
            Some(Unsaved::Demo) => Some(write_demo(&free_name("multiplane-demo".as_ref(), ""))?),
            Some(Unsaved::Beside(base)) => {
                let path = free_name(base, ".ron");
                save(&path, self.origins.files[0].text.as_bytes(), Existing::Keep)?;
                Some(path)
            }
            None => None,
        };
        if let Some(path) = &new_file {
            (self.origins.files[0].path, self.origins.unsaved_name) = (path.clone(), None);
        }
        (0..self.origins.files.len()).try_for_each(|file| self.save_file(file)).map(|()| new_file)
    }

    fn save_file(&mut self, number: usize) -> Result<(), Diagnostic> {
        let place =
            |&(node, _): &Key| self.origins.place(node.slot).filter(|(file, _)| *file == number).map(|(_, slot)| slot);
        let (mut keys, mut changes) = (Vec::new(), Vec::new());
        for (key @ &(node, property), edit) in &self.edits {
            if let Some((slot, value)) = place(key).zip(self.get(node, property)) {
                keys.push(*key);
                changes.extend(property.changes(slot, &edit.in_text, &value));
            }
        }
        if keys.is_empty() {
            return Ok(());
        }
        let file = &mut self.origins.files[number];
        let on_disk = fs::read(&file.path).unwrap_or_default();
        let Some(mark) =
            on_disk.strip_suffix(file.text.as_bytes()).filter(|mark| matches!(mark, [] | [0xef, 0xbb, 0xbf]))
        else {
            let message = format!("not saved: `{}` has changed since it last opened", file.path.display());
            return Err(
                Diagnostic::error(message).hint("mend its errors or put it back, then save again; your edits are kept")
            );
        };
        let text = document::patch(&file.text, changes);
        save(&file.path, &[mark, text.as_bytes()].concat(), Existing::Replace)?;
        file.text = text;
        keys.iter().for_each(|key| drop(self.edits.remove(key)));
        self.revision += 1;
        Ok(())
    }
}
