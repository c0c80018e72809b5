//! Carrying edits over to a scene that has been opened again.

use super::{Editor, Key, Property, Step, Value, matching::Matcher};
use crate::{Diagnostics, NodeId, Opened, Scene};

/// An edit whose node has gone, or can no longer take it. It applies again if a node of the same path comes back.
#[derive(Clone, Debug, PartialEq)]
pub struct Stray {
    /// The names from the root down.
    pub path: Vec<String>,
    /// What was edited.
    pub property: Property,
    /// What it was set to.
    pub value: Value,
    in_text: Value,
}

impl Editor {
    /// Puts a scene that was opened again in this one's place, and returns the old one.
    ///
    /// The edits, the undo steps and the selection go over to it. If it has errors, nothing changes.
    pub fn reload(&mut self, opened: Opened) -> Result<Scene, Diagnostics> {
        let next = opened.scene.ok_or(opened.diagnostics)?;
        let mut carried = Vec::new();
        for ((node, property), edit) in std::mem::take(&mut self.edits) {
            let mut path: Vec<_> =
                self.scene.lineage(node).map(|id| self.scene.node_at(id.slot).name().to_owned()).collect();
            path.pop();
            path.reverse();
            let value = self.get(node, property).unwrap_or_else(|| edit.in_text.clone());
            // Nodes are recognised by what their texts had.
            for instance in self.instances(node) {
                let _ = self.scene.edit_in_place(instance, |node| property.set(node, &edit.in_text));
            }
            carried.push((Some(node), Stray { path, property, value, in_text: edit.in_text }, edit.clashes));
        }

        let mut matcher = Matcher::new(&self.scene, &next);
        carried.iter_mut().for_each(|(node, ..)| *node = node.and_then(|node| matcher.find(node)));
        carried.extend(self.strays.drain(..).map(|stray| (by_path(&next, &stray.path), stray, false)));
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
        for (node, stray, clashed) in carried {
            if node.and_then(|node| self.reapply(node, &stray, clashed)).is_none() {
                self.strays.push(stray);
            }
        }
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
    }

    fn reapply(&mut self, node: NodeId, stray: &Stray, clashed: bool) -> Option<()> {
        let (key, in_text) = ((self.instances(node)[0], stray.property), self.get(node, stray.property)?);
        self.put(key, &stray.value)?;
        // An importer's guesses change as files come and go, and are no one's decision.
        let clashes = clashed || in_text != stray.in_text && self.origins.unsaved_name.is_none();
        self.edits.get_mut(&key).map(|edit| edit.clashes = clashes).or(Some(()))
    }
}

/// `None` unless each name is that of exactly one child.
fn by_path(scene: &Scene, path: &[String]) -> Option<NodeId> {
    path.iter().try_fold(scene.root(), |parent, name| {
        let mut named = scene.children(parent).ok()?.filter(|child| scene.node_at(child.slot).name() == name);
        named.next().filter(|_| named.next().is_none())
    })
}
