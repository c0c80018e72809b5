//! Carrying edits over to a scene that has been opened again.

use serde::{Deserialize, Serialize};

use super::{
    Edit, Editor, Key, Property, Step, Value,
    address::{Addresses, Child},
    matching::Matcher,
};
use crate::{
    base::Diagnostics,
    open::Opened,
    scene::{NodeId, Scene},
};

/// An edit whose node has gone, or can no longer take it. It applies again if that node comes back.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Stray {
    /// The names from the root down.
    pub path: Vec<String>,
    /// What was edited.
    pub property: Property,
    /// What it was set to.
    pub value: Value,
    address: Vec<Child>,
    in_text: Value,
    clashes: bool,
}

impl Editor {
    /// Puts a scene that was opened again in this one's place, and returns the old one.
    ///
    /// The edits, the undo steps and the selection go over to it. If it has errors, nothing changes.
    pub fn reload(&mut self, opened: Opened) -> Result<Scene, Diagnostics> {
        let next = opened.scene.ok_or(opened.diagnostics)?;
        let mut carried = self.unsaved_edits();
        let strays = carried.split_off(self.edits.len());
        self.strays.clear();
        // Nodes are recognised by what their texts had.
        let edits = std::mem::take(&mut self.edits);
        for (&(node, property), edit) in &edits {
            for instance in self.instances(node) {
                let _ = self.scene.edit_in_place(instance, |node| property.set(node, &edit.in_text));
            }
        }

        let mut matcher = Matcher::new(&self.scene, &next);
        let new_nodes: Vec<_> = edits.keys().map(|&(node, _)| matcher.find(node)).collect();
        for step in self.undo.iter_mut().chain(&mut self.redo) {
            let moved = |((node, property), value): (Key, Value)| Some(((matcher.find(node)?, property), value));
            *step = std::mem::take(step).into_iter().filter_map(moved).collect::<Step>();
        }
        [&mut self.selection, &mut self.solo]
            .into_iter()
            .for_each(|node| *node = node.and_then(|node| matcher.find(node)));
        self.hidden = self.hidden.iter().filter_map(|&node| matcher.find(node)).collect();

        let old = self.scene.reload(next);
        (self.origins, self.revision) = (opened.origins, self.revision + 1);
        self.conceal();
        for (node, edit) in new_nodes.into_iter().zip(carried) {
            self.reapply(node, edit);
        }
        self.reapply_by_address(strays);
        Ok(old)
    }

    /// The edits that the text has changed too, each with the text's value. Until the user chooses, the edit shows.
    pub fn clashes(&self) -> impl Iterator<Item = (NodeId, Property, &Value)> {
        self.edits
            .iter()
            .filter(|(_, edit)| edit.clashes)
            .map(|(&(node, property), edit)| (node, property, &edit.in_text))
    }

    /// Settles a clash. Taking the text's value is an undo step.
    pub fn settle(&mut self, node: NodeId, property: Property, keeps_edit: bool) {
        let Some(edit) = self.edits.get_mut(&(node, property)) else { return };
        edit.clashes = false;
        self.revision += 1;
        if !keeps_edit {
            let step = Step::from([((node, property), edit.in_text.clone())]);
            let inverse = self.replay(step);
            self.undo.push(inverse);
        }
    }

    /// The edits that no longer apply to anything.
    pub fn strays(&self) -> &[Stray] {
        &self.strays
    }

    /// Gives them up.
    pub fn drop_strays(&mut self) {
        self.strays.clear();
        self.revision += 1;
    }

    /// Each edit apart from its node, and then the strays.
    pub(super) fn unsaved_edits(&self) -> Vec<Stray> {
        let mut addresses = Addresses::new(self);
        let detach = |(&(node, property), edit): (&Key, &Edit)| {
            let address = addresses.of(node);
            Stray {
                path: address.iter().map(|child| child.name.clone()).collect(),
                property,
                value: self.get(node, property).unwrap_or_else(|| edit.in_text.clone()),
                address,
                in_text: edit.in_text.clone(),
                clashes: edit.clashes,
            }
        };
        self.edits.iter().map(detach).chain(self.strays.iter().cloned()).collect()
    }

    /// Takes edits from an earlier process, as one undo step.
    pub(super) fn restore(&mut self, edits: Vec<Stray>) {
        self.reapply_by_address(edits);
        self.undo = vec![self.edits.iter().map(|(key, edit)| (*key, edit.in_text.clone())).collect()];
        self.revision += 1;
    }

    fn reapply_by_address(&mut self, edits: Vec<Stray>) {
        let mut addresses = Addresses::new(self);
        let nodes: Vec<_> = edits.iter().map(|edit| addresses.find(&edit.address)).collect();
        for (node, edit) in nodes.into_iter().zip(edits) {
            self.reapply(node, edit);
        }
    }

    /// An edit that has no node, or one that cannot take it, becomes a stray.
    fn reapply(&mut self, node: Option<NodeId>, edit: Stray) {
        let key = node.map(|node| (self.instances(node)[0], edit.property));
        let Some(key) = key.filter(|&key| self.put(key, &edit.value).is_some()) else {
            return self.strays.push(edit);
        };
        // An importer's guesses change as files come and go, and are no one's decision.
        let is_written_by_hand = self.origins.unsaved_name.is_none();
        if let Some(applied) = self.edits.get_mut(&key) {
            applied.clashes = edit.clashes || is_written_by_hand && applied.in_text != edit.in_text;
        }
    }
}
