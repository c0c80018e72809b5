//! Changes to a document, as values.

use std::{path::Path, sync::Arc};

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Document, Field, Index, NodeSpec, Report, SCENE, SpecId, parse, rules};
use crate::{
    base::{Diagnostic, Diagnostics},
    scene::{Layer, Placement},
};

/// One change to a scene file. [`Editor::apply`](crate::Editor::apply) makes it.
///
/// `N` is what names a node.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub enum Edit<N = SpecId> {
    /// Changes a field of a node, or of the scene.
    Set {
        /// The node or the scene.
        node: N,
        /// Any but `version` and the lists of nodes.
        field: Field,
        /// As RON. `None` gives the default, or takes away a field that has none.
        value: Option<String>,
    },
    /// Adds a node, with any under it. It is a layer if its parent has `layers`.
    Insert {
        /// The node as RON, such as `(image: "tree.png", position: (40, 0))`. Its values count, and not its layout or comments.
        text: String,
        /// The node or the scene that it goes under.
        parent: N,
        /// The child that it follows. `None` makes it the first.
        after: Option<N>,
    },
    /// Takes a node out of the scene, with all under it.
    Remove {
        /// A `Move` brings it back.
        node: N,
    },
    /// Puts a node elsewhere in its file. It becomes a layer or ceases to be one, if its fields allow that.
    Move {
        /// All under it goes along.
        node: N,
        /// The node or the scene that it goes under.
        parent: N,
        /// The child that it follows. `None` makes it the first.
        after: Option<N>,
    },
}

/// Why an edit was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// Its id is stale, it has been removed, or a program made it.
    #[error("the node is not in the scene's files")]
    NoSuchNode,
    /// The scene is the root of its file.
    #[error("the scene itself cannot be moved or removed")]
    Root,
    /// Each file has nodes of its own.
    #[error("a node cannot move to another file")]
    OtherFile,
    /// The new parent is the node itself or lies under it.
    #[error("a node cannot be put under itself")]
    UnderItself,
    /// `after` is the node itself, or has another parent.
    #[error("the node to follow is not among the parent's other children")]
    NotASibling,
    /// The version, a list of nodes, a property that the node lacks, or a value of another kind than its property's.
    #[error("`{}` cannot be set in this way", .0.name())]
    Unsettable(Field),
    /// The scene would not open with the edit in it.
    #[error("{0}")]
    Invalid(Diagnostics),
}

impl From<Diagnostic> for EditError {
    fn from(fault: Diagnostic) -> Self {
        Self::Invalid(fault.into())
    }
}

impl<N> Edit<N> {
    /// The node that it changes or, for an insertion, adds to.
    pub(crate) fn subject(&self) -> &N {
        match self {
            Self::Set { node, .. } | Self::Remove { node } | Self::Move { node, .. } => node,
            Self::Insert { parent, .. } => parent,
        }
    }

    /// The same with its nodes named in another way. `None` if one has no such name.
    ///
    /// If only `after` has none, the parent stands in for it. That is no sibling, so applying it tells as much.
    pub(crate) fn renamed<M: Clone>(&self, mut rename: impl FnMut(&N) -> Option<M>) -> Option<Edit<M>> {
        Some(match self {
            Self::Set { node, field, value } => Edit::Set { node: rename(node)?, field: *field, value: value.clone() },
            Self::Remove { node } => Edit::Remove { node: rename(node)? },
            Self::Insert { text, parent, after } => {
                let parent = rename(parent)?;
                let after = after.as_ref().map(|after| rename(after).unwrap_or_else(|| parent.clone()));
                Edit::Insert { text: text.clone(), parent, after }
            }
            Self::Move { node, parent, after } => {
                let parent = rename(parent)?;
                let after = after.as_ref().map(|after| rename(after).unwrap_or_else(|| parent.clone()));
                Edit::Move { node: rename(node)?, parent, after }
            }
        })
    }
}

impl Document {
    /// Returns the edit that takes it back. What only building shows, such as a missing image, is not checked.
    pub fn apply(&mut self, edit: &Edit) -> Result<Edit, EditError> {
        if !self.knows(*edit.subject()) {
            return Err(EditError::NoSuchNode);
        }
        match edit {
            Edit::Set { node, field, value } => self.set(node.index, *field, value.as_deref()),
            Edit::Insert { text, parent, after } => self.insert(text, *parent, *after),
            Edit::Remove { node } => self.remove(node.index),
            Edit::Move { node, parent, after } => self.move_to(node.index, *parent, *after),
        }
    }

    fn set(&mut self, index: Index, field: Field, value: Option<&str>) -> Result<Edit, EditError> {
        if field == Field::Version || field.lists_nodes() {
            return Err(EditError::Unsettable(field));
        }
        if !field.may_stand_in(index == SCENE) {
            return Err(field.misplaced().into());
        }
        let old = self.spec(index);
        let mut new = old.clone();
        let has_children = self.has_children(index);
        if let Some(text) = value
            && parse::read_value(field, text, &mut new)?
        {
            // From the old fields, since a node holds only one of two that exclude each other.
            let mut fields = old.fields(has_children);
            fields.insert(field);
            if let Some(needed) = field.needs().filter(|needed| needed.applies_to(&old)) {
                fields.insert(needed);
            }
            rules::require(fields, old.is_layer())?;
        } else {
            new = old.without(field);
            rules::require(new.fields(has_children), new.is_layer())?;
        }
        self.specs.insert(index, new);
        Ok(Edit::Set { node: self.id(index), field, value: field.print_if_set(&old) })
    }

    fn insert(&mut self, text: &str, parent: SpecId, after: Option<SpecId>) -> Result<Edit, EditError> {
        let are_layers = self.check_place(parent, after)?;
        let mut report = Report::of_text(Path::new("the new node"), Arc::new(text.to_owned()));
        let table = parse::parse_node(&mut report, are_layers);
        let Some(table) = table.filter(|_| report.is_empty()) else {
            return Err(EditError::Invalid(Diagnostics(report.finish())));
        };
        // By their indices in `table`, whose scene stands for the parent.
        let mut indices = vec![parent.index];
        let mut last_children = vec![after.map(|after| after.index)];
        for number in 1..table.len() {
            let above = table.parents[number as usize] as usize;
            let index = self.create(table.spec(number));
            self.attach(index, indices[above], last_children[above]);
            last_children[above] = Some(index);
            indices.push(index);
            last_children.push(None);
        }
        Ok(Edit::Remove { node: self.id(indices[1]) })
    }

    fn remove(&mut self, index: Index) -> Result<Edit, EditError> {
        if index == SCENE {
            return Err(EditError::Root);
        }
        let parent = self.parent(index).ok_or(EditError::NoSuchNode)?;
        let after = self.detach(index, parent);
        Ok(Edit::Move { node: self.id(index), parent: self.id(parent), after: after.map(|after| self.id(after)) })
    }

    fn move_to(&mut self, index: Index, parent: SpecId, after: Option<SpecId>) -> Result<Edit, EditError> {
        if index == SCENE {
            return Err(EditError::Root);
        }
        let becomes_layer = self.check_place(parent, after)?;
        if self.lineage(parent.index).any(|above| above == index) {
            return Err(EditError::UnderItself);
        }
        if after == Some(self.id(index)) {
            return Err(EditError::NotASibling);
        }
        let mut spec = self.spec(index);
        if spec.is_layer() != becomes_layer {
            rules::require(spec.fields(self.has_children(index)), becomes_layer)?;
            spec.become_layer(becomes_layer);
            self.specs.insert(index, spec);
        }
        let inverse = self.remove(index).unwrap_or(Edit::Remove { node: self.id(index) });
        self.attach(index, parent.index, after.map(|after| after.index));
        Ok(inverse)
    }

    /// Fails unless a node may go there. Tells whether it would be a layer.
    fn check_place(&self, parent: SpecId, after: Option<SpecId>) -> Result<bool, EditError> {
        if !self.knows(parent) {
            return Err(EditError::OtherFile);
        }
        if after.is_some_and(|after| !self.knows(after) || self.parent(after.index) != Some(parent.index)) {
            return Err(EditError::NotASibling);
        }
        let spec = self.spec(parent.index);
        rules::require(spec.fields(true), spec.is_layer())?;
        Ok(spec.list_field() == Field::Layers)
    }
}

impl NodeSpec {
    /// Makes it fit a place in `layers`, or in `children`. It loses the fields that may not stand there.
    pub fn become_layer(&mut self, is_layer: bool) {
        if is_layer {
            self.change_layer(|_| {});
            self.node.set_placement(Placement::Position);
            self.node.set_position(DVec2::ZERO);
        } else if self.is_layer() {
            self.node.set_layer(None::<Layer>);
        }
    }
}
