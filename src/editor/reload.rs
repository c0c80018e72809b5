//! Carrying edits over to a scene that has been opened again.

use foldhash::HashMap;

use super::{
    Editor,
    detached::{NewKey, Restored},
    documents::OpenDocument,
};
use crate::{
    base::Diagnostics,
    document::{Edit, Index, Property, SpecId, Value},
    open::Opened,
    scene::{NodeId, Scene},
};

/// Finds the nodes of documents that have been replaced in those that replace them.
struct Successors {
    replaced: Vec<OpenDocument>,
    /// The nodes that unsaved edits have inserted again.
    created: HashMap<NewKey, SpecId>,
    found: HashMap<SpecId, Option<SpecId>>,
}

impl Editor {
    /// Puts a scene that was opened again in this one's place, and returns the old one.
    ///
    /// The edits, the undo steps and the selection go over to it. If it has errors, nothing changes.
    pub fn reload(&mut self, opened: Opened) -> Result<Scene, Diagnostics> {
        let next = opened.scene.ok_or(opened.diagnostics)?;
        let picks = self.take_picks();
        let old_scene = self.scene.reload(next);
        self.origins = opened.origins;
        self.files = opened.files;
        self.added_files.clear();
        self.tree_revision += 1;

        let replaced = self.keep_unchanged_documents();
        let mut carried: Vec<_> = replaced.iter().flat_map(|old| self.detach(old)).collect();
        carried.append(&mut self.lost);
        self.drop_settled_clashes();
        let Restored { created, overruled, .. } = self.restore(&carried);

        let mut successors = Successors { replaced, created, found: HashMap::default() };
        let mut history = std::mem::take(&mut self.history);
        if !successors.replaced.is_empty() {
            successors.repeat_edits_to_removed_nodes(self);
            history.rewrite(|edit| match edit.renamed(|&id| successors.find(self, id))? {
                // Taking back an edit that is not there would overwrite the other person's value.
                Edit::Set { node, field, .. } if overruled.contains(&(node, field)) => None,
                renamed => Some(renamed),
            });
        }
        self.history = history;
        self.put_picks(picks, |editor, id| successors.find(editor, id));
        Ok(old_scene)
    }

    /// The edits that the text has changed too, each with the text's value. Until the user chooses, the edit shows.
    pub fn clashes(&self) -> impl Iterator<Item = (NodeId, Property, &Value)> {
        self.clashes.iter().filter_map(|(&(id, property), value)| Some((*self.instances(id).first()?, property, value)))
    }

    /// Settles a clash. Taking the text's value is an undo step.
    pub fn settle(&mut self, node: NodeId, property: Property, keeps_edit: bool) {
        let Some(id) = self.spec_id(node) else { return };
        if self.clashes.remove(&(id, property)).is_none() {
            return;
        }
        self.revision += 1;
        if !keeps_edit && let Some(open) = self.document(id) {
            let field = property.field();
            let value = field.print_if_set(&open.saved().spec(id.index));
            self.apply_as_step(&[Edit::Set { node: id, field, value }]);
        }
    }

    /// A value that is the text's again clashes no more.
    pub(super) fn drop_settled_clashes(&mut self) {
        let mut clashes = std::mem::take(&mut self.clashes);
        clashes.retain(|&(id, property), _| {
            self.document(id).is_some_and(|open| open.is_edited(id.index, property.field()))
        });
        self.clashes = clashes;
    }

    /// Keeps each document whose file is as it was last read or saved, and shows its edits. Returns the others.
    fn keep_unchanged_documents(&mut self) -> Vec<OpenDocument> {
        let mut replaced = Vec::new();
        for mut open in std::mem::take(&mut self.documents) {
            let file = self.scene_file(&open.key);
            let text = file.as_ref().and_then(|file| file.text.clone());
            // Someone has written the edits into the file by other means. Carrying them over would insert nodes twice.
            if text != open.saved_text
                && let Some(text) = &text
                && open.unsaved().iter().any(|edit| matches!(edit, Edit::Move { .. }))
                && open.current().print() == **text
            {
                open.mark_saved(text.to_string());
            }
            let Some(file) = file.filter(|_| text.is_some() && text == open.saved_text) else {
                replaced.push(open);
                continue;
            };
            if let Some(number) = self.file_of_key(&open.key) {
                self.origins.map.set_order(number, open.saved().order());
            }
            open.path = file.path;
            self.documents.push(open);
        }
        let unsaved: Vec<_> = self.documents.iter().flat_map(OpenDocument::unsaved).cloned().collect();
        // Showing would settle the clashes of the documents that are replaced, which their edits are yet to carry over.
        let clashes = self.clashes.clone();
        if self.show(&unsaved).is_err() {
            // An edit needs art that has gone, say. Restoring them one by one tells which.
            replaced.append(&mut self.documents);
            for number in 0..self.origins.map.files.len() {
                self.origins.map.set_order(number, None);
            }
        }
        self.clashes = clashes;
        replaced
    }
}

impl Successors {
    /// They do not show and are not saved, but the history starts from them.
    fn repeat_edits_to_removed_nodes(&mut self, editor: &mut Editor) {
        let edits = self.replaced.iter().flat_map(|old| old.saved().edits_to_removed_nodes(old.current()));
        for edit in edits.collect::<Vec<_>>() {
            let Some(edit) = edit.renamed(|&id| self.find(editor, id)) else { continue };
            let is_removed = |id: SpecId| editor.document(id).is_some_and(|open| !open.current().is_attached(id.index));
            let leaves_the_scene_alone = match edit {
                Edit::Move { node, parent, .. } => is_removed(node) && is_removed(parent),
                _ => is_removed(*edit.subject()),
            };
            if leaves_the_scene_alone {
                drop(editor.apply_old_edit(&edit));
            }
        }
    }

    fn find(&mut self, editor: &mut Editor, id: SpecId) -> Option<SpecId> {
        let Some(number) = self.replaced.iter().position(|old| old.current().knows(id)) else { return Some(id) };
        if let Some(&created) = self.created.get(&NewKey::of(id)) {
            return Some(created);
        }
        if let Some(&known) = self.found.get(&id) {
            return known;
        }
        let old = &self.replaced[number];
        let successor = if old.has_saved(id.index) {
            let address = old.addresses().address(id.index);
            let new = editor.open_document(&old.key)?;
            let index = new.addresses().find(&address);
            index.map(|index| new.saved().id(index))
        } else {
            self.copy_removed(editor, number, id.index)
        };
        self.found.insert(id, successor);
        successor
    }

    /// Only undo or redo can bring back a node that is neither in the file nor in the scene. They get a copy of it.
    fn copy_removed(&mut self, editor: &mut Editor, number: usize, index: Index) -> Option<SpecId> {
        let old = self.replaced[number].current().clone();
        let key = self.replaced[number].key.clone();
        let mut children = Vec::new();
        for &child in old.children(index).iter() {
            children.extend(self.find(editor, old.id(child)));
        }
        let new = editor.open_document(&key)?.current_mut();
        let copy = new.create(old.spec(index));
        let mut previous = None;
        for child in children {
            if new.parent(child.index).is_none() {
                new.attach(child.index, copy, previous);
                previous = Some(child.index);
            }
        }
        Some(new.id(copy))
    }
}
