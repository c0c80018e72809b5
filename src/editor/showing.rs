//! Makes the scene follow its documents.

use std::{collections::BTreeMap, path::Path};

use super::Editor;
use crate::{
    base::{Diagnostic, Diagnostics},
    build::{self, Reading},
    document::{Edit, EditError, Field, NodeSpec, SpecId},
    scene::{Node, NodeId, Placement},
};

/// A node of the scene, named so that it can be found in the next one.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    pub id: SpecId,
    /// Among those that are built from it.
    number: usize,
}

/// The nodes that the user has picked out.
pub(super) struct Picks {
    selection: Option<Instance>,
    solo: Option<Instance>,
    hidden: Vec<Instance>,
}

impl Editor {
    /// Returns the edit that takes it back. If the scene cannot be built with it, nothing changes.
    pub(super) fn apply_and_show(&mut self, edit: &Edit) -> Result<Edit, EditError> {
        let inverse = self.apply_to_document(edit)?;
        self.show_or_take_back(std::slice::from_ref(&inverse))?;
        Ok(inverse)
    }

    /// For documents that have been changed by the edits whose inverses these are.
    pub(super) fn show_or_take_back(&mut self, inverses: &[Edit]) -> Result<(), EditError> {
        self.show(inverses).map_err(|faults| {
            for inverse in inverses.iter().rev() {
                self.apply_to_document(inverse).expect("an inverse applies to what its edit has left");
            }
            EditError::Invalid(faults)
        })
    }

    /// Brings the scene up to documents in which `edits` name all that has changed. On failure, the scene is as it was.
    pub(super) fn show(&mut self, edits: &[Edit]) -> Result<(), Diagnostics> {
        match self.retuned_nodes(edits) {
            Some(nodes) => {
                for (id, new) in nodes {
                    self.scene.edit_in_place(id, |node| *node = new).expect("a property changes no node's kind");
                }
            }
            None => self.rebuild()?,
        }
        self.drop_settled_clashes();
        self.revision += 1;
        Ok(())
    }

    /// The nodes as `edits` leave them, if those only tune properties. `None` if the scene must be built anew.
    fn retuned_nodes(&self, edits: &[Edit]) -> Option<BTreeMap<NodeId, Node>> {
        let mut nodes = BTreeMap::new();
        for edit in edits {
            let Edit::Set { node: id, field, .. } = *edit else { return None };
            field.property()?;
            let written = self.spec(id)?;
            for instance in self.instances(id) {
                let mut live = NodeSpec::from(nodes.remove(&instance).unwrap_or_else(|| self.scene[instance].clone()));
                if !is_tuned_in_place(field, &written, &live) {
                    return None;
                }
                field.copy(&written, &mut live);
                nodes.insert(instance, live.node);
            }
        }
        // A build tells why such a node is refused.
        nodes.values().all(|node| node.axis_without_period().is_none()).then_some(nodes)
    }

    fn rebuild(&mut self) -> Result<(), Diagnostics> {
        let reader = self.origins.assets.reader();
        let main = self.open_document(&None).map(|open| (open.path.clone(), open.current().clone()));
        let (path, document) = main.ok_or_else(|| Diagnostic::error("there is no scene"))?;
        let first = Reading::of_document(&path, self.origins.named_path(), &document);
        let mut read_include = |path: &Path| {
            let key = Some(reader.real_path(path));
            if let Some(open) = self.documents.iter().find(|open| open.key == key) {
                return Ok(Reading::of_document(path, path, open.current()));
            }
            // As it was opened, even if the file has changed since.
            let text = self.file_of_key(&key).and_then(|file| self.origins.map.files[file].text.clone());
            Ok(Reading::parse(path, text.map_or_else(|| reader.text(path).map(Into::into), Ok)?))
        };
        let built = build::build(first, &reader, &self.origins.assets.cache, &mut read_include);
        let errors = || Diagnostics(built.diagnostics.into_iter().filter(Diagnostic::is_error).collect());
        let scene = built.scene.ok_or_else(errors)?;

        let picks = self.take_picks();
        self.scene.reload(scene);
        self.origins.map = built.map;
        self.put_picks(picks, |_, id| Some(id));
        Ok(())
    }

    pub(super) fn take_picks(&mut self) -> Picks {
        let selection = self.selection.take().and_then(|node| self.instance(node));
        let solo = self.solo.take().and_then(|node| self.instance(node));
        let hidden = std::mem::take(&mut self.hidden).into_iter().filter_map(|node| self.instance(node)).collect();
        Picks { selection, solo, hidden }
    }

    /// `rename` gives the id that a written node has by now.
    pub(super) fn put_picks(&mut self, picks: Picks, mut rename: impl FnMut(&mut Self, SpecId) -> Option<SpecId>) {
        let mut find = |editor: &mut Self, instance: Instance| {
            let id = rename(editor, instance.id)?;
            editor.instances(id).get(instance.number).copied()
        };
        self.selection = picks.selection.and_then(|instance| find(self, instance));
        self.solo = picks.solo.and_then(|instance| find(self, instance));
        self.hidden = picks.hidden.into_iter().filter_map(|instance| find(self, instance)).collect();
        self.conceal();
    }

    fn instance(&mut self, node: NodeId) -> Option<Instance> {
        let id = self.spec_id(node)?;
        Some(Instance { id, number: self.instances(id).iter().position(|&other| other == node)? })
    }
}

/// Not if the field comes or goes, or a layout gets another target, which a build must check.
fn is_tuned_in_place(field: Field, written: &NodeSpec, live: &NodeSpec) -> bool {
    let keeps_target = match (written.node.placement(), live.node.placement()) {
        (Placement::Layout(new), Placement::Layout(old)) => new.target == old.target,
        _ => true,
    };
    field.applies_to(written) && field.applies_to(live) && keeps_target
}
