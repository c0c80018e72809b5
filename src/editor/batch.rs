//! Several edits that succeed or fail together, and that the scene follows only once.

use super::Editor;
use crate::{
    document::{Edit, EditError, Field, Fragment, NodeSpec, SpecId},
    scene::NodeId,
};

/// While it lasts the scene stays as it was, so every [`NodeId`] stays good.
pub(super) struct Batch<'a> {
    pub editor: &'a mut Editor,
    made: Vec<Made>,
}

struct Made {
    inverse: Edit,
    /// Whether it set a field that had a value before and has one now.
    is_retuning: bool,
}

impl Editor {
    /// Makes the edits of `work` as part of the current undo step. If any fails, or the scene would not open with them,
    /// nothing changes.
    pub(super) fn batch<T>(
        &mut self,
        work: impl FnOnce(&mut Batch<'_>) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let mut batch = Batch { editor: self, made: Vec::new() };
        let outcome = work(&mut batch);
        let made = batch.made;
        let inverses: Vec<_> = made.iter().map(|made| made.inverse.clone()).collect();
        if outcome.is_err() {
            self.take_back(&inverses);
            return outcome;
        }
        if !made.is_empty() {
            self.show_or_take_back(&inverses)?;
        }
        for Made { inverse, is_retuning } in made {
            if let Edit::Set { node, field, .. } = inverse {
                self.drop_lost_sets(node, field);
            }
            self.history.record(inverse, is_retuning);
        }
        outcome
    }

    /// Makes all that `work` changes one undo step.
    pub(crate) fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.end_step();
        let outcome = work(self);
        self.end_step();
        outcome
    }
}

impl Batch<'_> {
    /// Returns the node that it has changed or added.
    pub fn apply(&mut self, edit: &Edit) -> Result<SpecId, EditError> {
        // A removed node may be moved back, but nothing may go under it.
        let target = match *edit {
            Edit::Set { node, .. } | Edit::Remove { node } => node,
            Edit::Insert { parent, .. } | Edit::Move { parent, .. } => parent,
        };
        if !self.editor.is_in_scene(target) {
            return Err(EditError::NoSuchNode);
        }
        let has_value = |editor: &Editor| match *edit {
            Edit::Set { node, field, .. } => editor.spec(node).is_some_and(|spec| field.applies_to(&spec)),
            _ => false,
        };
        let had_value = has_value(self.editor);
        let inverse = self.editor.apply_to_document(edit)?;
        let node = *inverse.subject();
        self.made.push(Made { inverse, is_retuning: had_value && has_value(self.editor) });
        Ok(node)
    }

    pub fn id(&mut self, node: NodeId) -> Result<SpecId, EditError> {
        self.editor.spec_id(node).ok_or(EditError::NoSuchNode)
    }

    /// Each once, though an included file may have made several of `nodes` from it.
    pub fn ids(&mut self, nodes: &[NodeId]) -> Result<Vec<SpecId>, EditError> {
        let mut ids = Vec::new();
        for &node in nodes {
            let id = self.id(node)?;
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        Ok(ids)
    }

    pub fn spec(&self, id: SpecId) -> Result<NodeSpec, EditError> {
        self.editor.spec(id).ok_or(EditError::NoSuchNode)
    }

    /// It makes no edit if the field has that value already.
    pub fn set(&mut self, node: SpecId, field: Field, value: Option<String>) -> Result<(), EditError> {
        let spec = self.spec(node)?;
        let is_same = if value.is_some() { field.print(&spec) == value } else { !field.is_set(&spec) };
        if !is_same {
            self.apply(&Edit::Set { node, field, value })?;
        }
        Ok(())
    }

    /// Sets each field that `change` changes.
    pub fn change(&mut self, node: SpecId, change: impl FnOnce(&mut NodeSpec)) -> Result<(), EditError> {
        let old = self.spec(node)?;
        let mut new = old.clone();
        change(&mut new);
        for field in Field::ALL.into_iter().filter(|field| field.differs(&old, &new)) {
            self.set(node, field, field.print_if_set(&new))?;
        }
        Ok(())
    }

    pub fn insert(&mut self, mut new: Fragment, parent: SpecId, after: Option<SpecId>) -> Result<SpecId, EditError> {
        new.become_layer(self.holds_layers(parent)?);
        self.apply(&Edit::Insert { text: new.text(), parent, after })
    }

    pub fn holds_layers(&self, parent: SpecId) -> Result<bool, EditError> {
        Ok(self.spec(parent)?.list_field() == Field::Layers)
    }

    /// In the order of their text.
    pub fn children(&self, parent: SpecId) -> Vec<SpecId> {
        let Some(open) = self.editor.document(parent) else { return Vec::new() };
        open.current().children(parent.index).iter().map(|&child| open.current().id(child)).collect()
    }

    pub fn fragment(&self, id: SpecId) -> Result<Fragment, EditError> {
        Ok(Fragment::of(self.editor.document(id).ok_or(EditError::NoSuchNode)?.current(), id.index))
    }
}
