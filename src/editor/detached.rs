//! Unsaved edits apart from their document, so that they can go to another one: after a reload, or from the journal.

use std::{
    hash::{BuildHasher, RandomState},
    sync::LazyLock,
};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{
    Editor, address,
    documents::{FileKey, OpenDocument},
    history::Step,
};
use crate::document::{self, Edit, Field, Index, Property, SpecId, Value};

/// An edit to a property whose node has gone, or can no longer take it. It applies again if that node comes back.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stray {
    /// The names from the top of its file down.
    pub path: Vec<String>,
    /// What was edited.
    pub property: Property,
    /// What it was set to.
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(super) struct DetachedEdit {
    file: FileKey,
    edit: Edit<Address>,
    /// Of an `Insert`, the key of its node.
    creates: Option<NewKey>,
    /// Of a `Remove`, the checksum of what the text had there.
    removes: Option<u64>,
    /// Of a `Set`, what the text had.
    in_text: Option<String>,
    /// Of a `Set` of a property, its value and whether it clashed with the text.
    value: Option<Value>,
    clashes: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
enum Address {
    Saved(Vec<address::Step>),
    New(NewKey),
}

/// Names a node that no file has yet. No two processes or documents give the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub(super) struct NewKey(u64);

/// What came of giving detached edits to the documents.
#[derive(Default)]
pub(super) struct Restored {
    pub inverses: Step,
    pub created: HashMap<NewKey, SpecId>,
    /// The fields whose edits are lost because someone else has changed them too.
    pub overruled: Vec<(SpecId, Field)>,
    clashes: Vec<((SpecId, Property), Value)>,
    lost: Vec<DetachedEdit>,
}

/// When the scene is built from edits that are restored.
#[derive(Clone, Copy, PartialEq)]
enum Showing {
    AtTheEnd,
    AfterEach,
}

impl NewKey {
    pub fn of(id: SpecId) -> Self {
        static SALT: LazyLock<RandomState> = LazyLock::new(RandomState::new);
        Self(SALT.hash_one(id))
    }
}

impl Editor {
    /// The edits to properties that no longer apply to anything.
    pub fn strays(&self) -> &[Stray] {
        &self.strays
    }

    /// A line on each edit that no longer applies, be it a [`Stray`] or of another kind.
    pub fn lost_edits(&self) -> impl Iterator<Item = String> {
        self.lost.iter().map(DetachedEdit::describe)
    }

    /// Gives up all the edits that no longer apply.
    pub fn drop_strays(&mut self) {
        self.lost.clear();
        self.strays.clear();
        self.revision += 1;
    }

    /// All that is unsaved.
    pub(super) fn detach_all(&self) -> Vec<DetachedEdit> {
        self.documents.iter().flat_map(|open| self.detach(open)).chain(self.lost.iter().cloned()).collect()
    }

    pub(super) fn detach(&self, open: &OpenDocument) -> Vec<DetachedEdit> {
        let mut detached = Vec::new();
        for edit in open.unsaved() {
            match *edit {
                // What goes into a new node arrives with that.
                Edit::Move { parent, .. } if !open.has_saved(parent.index) => {}
                Edit::Move { node, parent, after } => {
                    open.detach_arrival(node.index, parent.index, after.map(|after| after.index), &mut detached);
                }
                _ if !open.has_saved(edit.subject().index) => {}
                Edit::Set { node, field, .. } => {
                    let property = field.property();
                    detached.push(DetachedEdit {
                        in_text: field.print_if_set(&open.saved().spec(node.index)),
                        value: property.and_then(|property| property.of_spec(&open.current().spec(node.index))),
                        clashes: property.is_some_and(|property| self.clashes.contains_key(&(node, property))),
                        ..open.detach_plain(edit)
                    });
                }
                Edit::Remove { node } => {
                    let removes = Some(address::subtree_checksum(open.saved(), node.index));
                    detached.push(DetachedEdit { removes, ..open.detach_plain(edit) });
                }
                Edit::Insert { .. } => detached.push(open.detach_plain(edit)),
            }
        }
        detached
    }

    /// Applies those that find their nodes, and keeps the others as lost.
    pub(super) fn restore(&mut self, edits: &[DetachedEdit]) -> Restored {
        let mut restored = self.restore_each(edits, Showing::AtTheEnd);
        if self.show_or_take_back(&restored.inverses).is_err() {
            // Some edit spoils the scene, and only a build for each tells which.
            restored = self.restore_each(edits, Showing::AfterEach);
        }
        self.clashes.extend(restored.clashes.drain(..));
        self.drop_settled_clashes();
        self.lost.append(&mut restored.lost);
        self.strays = self.lost.iter().filter_map(DetachedEdit::stray).collect();
        self.revision += 1;
        restored
    }

    fn restore_each(&mut self, edits: &[DetachedEdit], showing: Showing) -> Restored {
        let mut restored = Restored::default();
        let mut removals = Vec::new();
        for detached in edits {
            let Some(inverse) = self.restore_one(detached, showing, &mut restored) else {
                restored.lost.push(detached.clone());
                continue;
            };
            if let Some(key) = detached.creates {
                restored.created.insert(key, *inverse.subject());
            }
            if detached.removes.is_some() {
                removals.push((detached, inverse.clone()));
            }
            restored.inverses.push(inverse);
        }
        // A node that was to be moved out of a removed one, and could not be, must not go with that.
        let lost_moves = restored.lost.iter().filter(|lost| matches!(lost.edit, Edit::Move { .. }));
        let stranded: Vec<_> = lost_moves.filter_map(|lost| self.top_above(lost)).collect();
        for (detached, inverse) in removals.into_iter().filter(|(_, inverse)| stranded.contains(inverse.subject())) {
            let Ok(removal) = self.apply_old_edit(&inverse) else { continue };
            restored.inverses.push(removal);
            restored.lost.insert(0, detached.clone());
            if showing == Showing::AfterEach {
                drop(self.show(&[inverse]));
            }
        }
        restored
    }

    /// The node of the file that a lost edit is for, if that can be found.
    fn subject_of(&self, lost: &DetachedEdit) -> Option<SpecId> {
        let open = self.documents.iter().find(|open| open.key == lost.file)?;
        let Address::Saved(steps) = lost.edit.subject() else { return None };
        let index = open.addresses().find(steps)?;
        Some(open.saved().id(index))
    }

    /// The scene, or else the removed node, that the subject of a lost edit lies under.
    fn top_above(&self, lost: &DetachedEdit) -> Option<SpecId> {
        let subject = self.subject_of(lost)?;
        let document = self.document(subject)?.current();
        Some(document.id(document.lineage(subject.index).last()?))
    }

    /// A field has been set anew, so an earlier value for it must not come back.
    pub(super) fn drop_lost_sets(&mut self, node: SpecId, field: Field) {
        let mut lost = std::mem::take(&mut self.lost);
        lost.retain(|old| {
            !matches!(old.edit, Edit::Set { field: other, .. } if other == field) || self.subject_of(old) != Some(node)
        });
        self.strays = lost.iter().filter_map(DetachedEdit::stray).collect();
        self.lost = lost;
    }

    /// Returns its inverse, or `None` if it is lost.
    fn restore_one(&mut self, detached: &DetachedEdit, showing: Showing, restored: &mut Restored) -> Option<Edit> {
        // An importer's guesses change as files come and go, and are no one's decision.
        let is_written_by_hand = self.origins.unsaved_name.is_none();
        let open = self.open_document(&detached.file)?;
        let edit = detached.edit.renamed(|address| match address {
            Address::Saved(steps) => open.addresses().find(steps).map(|index| open.saved().id(index)),
            Address::New(key) => restored.created.get(key).copied(),
        })?;

        // Someone has changed what was to be removed, and the user has not seen that.
        if detached.removes.is_some_and(|old| old != address::subtree_checksum(open.saved(), edit.subject().index)) {
            return None;
        }
        let mut clash = None;
        if let Edit::Set { node, field, value } = &edit {
            let spec = open.saved().spec(node.index);
            let in_text = field.print_if_set(&spec);
            let has_changed = is_written_by_hand && in_text != detached.in_text && in_text != *value;
            if has_changed || detached.clashes {
                // Only a clash of properties can be settled. Any other edit waits, and overwrites nothing.
                let Some((property, theirs)) = field.property().and_then(|tuned| Some((tuned, tuned.of_spec(&spec)?)))
                else {
                    restored.overruled.push((*node, *field));
                    return None;
                };
                clash = Some(((*node, property), theirs));
            }
        }
        let inverse = self.apply_old_edit(&edit).ok()?;
        if showing == Showing::AfterEach {
            self.show_or_take_back(std::slice::from_ref(&inverse)).ok()?;
        }
        restored.clashes.extend(clash);
        Some(inverse)
    }
}

impl OpenDocument {
    /// A node's way to its place. One that the file lacks is inserted, and then so are its children.
    fn detach_arrival(&self, index: Index, parent: Index, after: Option<Index>, detached: &mut Vec<DetachedEdit>) {
        let document = self.current();
        let node = document.id(index);
        let parent = document.id(parent);
        let after = after.map(|after| document.id(after));
        if self.has_saved(index) {
            detached.push(self.detach_plain(&Edit::Move { node, parent, after }));
            return;
        }
        let insert = Edit::Insert { text: document::inline(&document.spec(index)), parent, after };
        detached.push(DetachedEdit { creates: Some(NewKey::of(node)), ..self.detach_plain(&insert) });
        let mut previous = None;
        for &child in document.children(index).iter() {
            self.detach_arrival(child, index, previous, detached);
            previous = Some(child);
        }
    }

    fn detach_plain(&self, edit: &Edit) -> DetachedEdit {
        let address = |&id: &SpecId| match self.has_saved(id.index) {
            true => Some(Address::Saved(self.addresses().address(id.index))),
            false => Some(Address::New(NewKey::of(id))),
        };
        let edit = edit.renamed(address).expect("every node has an address");
        DetachedEdit {
            file: self.key.clone(),
            edit,
            creates: None,
            removes: None,
            in_text: None,
            value: None,
            clashes: false,
        }
    }
}

impl DetachedEdit {
    fn stray(&self) -> Option<Stray> {
        let Edit::Set { node, field, .. } = &self.edit else { return None };
        Some(Stray { path: node.names(), property: field.property()?, value: self.value.clone()? })
    }

    fn describe(&self) -> String {
        let path = self.edit.subject().names().join("/");
        match &self.edit {
            Edit::Set { field, value, .. } => {
                format!("{path} {}: {}", field.name(), value.as_deref().unwrap_or("None"))
            }
            Edit::Insert { text, .. } => format!("{path} gets {text}"),
            Edit::Remove { .. } => format!("{path} is removed"),
            Edit::Move { parent, .. } => format!("{path} moves to {}", parent.names().join("/")),
        }
    }
}

impl Address {
    fn names(&self) -> Vec<String> {
        match self {
            Self::Saved(steps) => steps.iter().map(|step| step.name.clone()).collect(),
            Self::New(_) => vec!["a new node".to_owned()],
        }
    }
}
