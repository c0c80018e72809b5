//! Tuning a scene that was opened from files: changes show at once, can be undone, outlive a
//! reload, and are saved into the text. It knows nothing of wgpu, winit or egui.

mod address;
mod gestures;
mod journal;
mod matching;
mod property;
mod reload;
mod saving;
mod visibility;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use journal::Journal;
pub use property::{Property, Value};
pub use reload::Stray;

use crate::{
    base::Diagnostics,
    build::Origins,
    open::Opened,
    scene::{NodeId, Scene},
};

/// A scene, and the edits to it that have not been saved.
///
/// ```no_run
/// use multiplane::{Editor, Loader, Property, Source, Value};
/// let mut editor = Editor::new(Loader::default().open(&Source::File("forest.ron".into())))?;
/// let hills = editor.scene().find(editor.scene().root(), &"//hills".parse()?)?.next().unwrap();
/// editor.set(hills, Property::Ratio, Value::Numbers(vec![0.4, 0.0]));
/// editor.save()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Editor {
    /// The node that gestures act on.
    pub selection: Option<NodeId>,
    scene: Scene,
    origins: Origins,
    /// For each property that differs from the text, the value there.
    edits: BTreeMap<Key, Edit>,
    strays: Vec<Stray>,
    undo: Vec<Step>,
    redo: Vec<Step>,
    /// Whether further changes join the last step.
    is_step_open: bool,
    hidden: BTreeSet<NodeId>,
    solo: Option<NodeId>,
    /// Rises whenever the scene or the list of unsaved edits changes.
    revision: u64,
}

/// A node that is included several times goes by its first instance.
type Key = (NodeId, Property);
/// The values to go back to.
type Step = BTreeMap<Key, Value>;

struct Edit {
    in_text: Value,
    /// Whether the text has changed this value too, and the user has yet to choose.
    clashes: bool,
}

impl Editor {
    /// Takes over a scene that has just been opened.
    pub fn new(opened: Opened) -> Result<Self, Diagnostics> {
        let scene = opened.scene.ok_or(opened.diagnostics)?;
        Ok(Self { scene, origins: opened.origins, ..Self::default() })
    }

    /// The scene with the edits in it.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// For its window, view and clock. Changes to its nodes that bypass [`Self::set`] are not saved.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// `None` if the node does not have the property.
    pub fn get(&self, node: NodeId, property: Property) -> Option<Value> {
        property.get(self.scene.node(node).ok().filter(|_| node != self.scene.root())?)
    }

    /// Changes a property, as part of the current undo step. Refuses, with `false`, what a file could not hold.
    pub fn set(&mut self, node: NodeId, property: Property, value: Value) -> bool {
        let Some(old) = self.get(node, property) else { return false };
        let key = (self.instances(node)[0], property);
        if value.rounded(&old).and_then(|value| self.put(key, &value)).is_none() {
            return false;
        }
        if self.get(node, property).as_ref() != Some(&old) {
            if !std::mem::replace(&mut self.is_step_open, true) {
                self.undo.push(Step::new());
            }
            self.redo.clear();
            self.undo.last_mut().map(|step| step.entry(key).or_insert(old));
        }
        true
    }

    /// Makes the next change an undo step of its own.
    pub fn end_step(&mut self) {
        self.is_step_open = false;
    }

    /// Takes back the last step, also across a save or a reload.
    pub fn undo(&mut self) {
        let inverse = self.undo.pop().map(|step| self.replay(step));
        self.redo.extend(inverse);
    }

    /// Takes back the last undo.
    pub fn redo(&mut self) {
        let inverse = self.redo.pop().map(|step| self.replay(step));
        self.undo.extend(inverse);
    }

    /// Whether there are edits that no file has.
    pub fn is_unsaved(&self) -> bool {
        !self.edits.is_empty() || !self.strays.is_empty()
    }

    /// Whether this property differs from the text.
    pub fn is_edited(&self, node: NodeId, property: Property) -> bool {
        self.edits.contains_key(&(self.instances(node)[0], property))
    }

    /// Goes back to what the text has.
    pub fn discard(&mut self) {
        let step = self.edits.iter().map(|(key, edit)| (*key, edit.in_text.clone())).collect();
        let inverse = self.replay(step);
        self.undo.push(inverse);
        self.drop_strays();
    }

    /// Drops the edits, their history and the selection, so that none goes over to an unrelated scene.
    pub fn forget(&mut self) {
        self.discard();
        *self = Self {
            scene: std::mem::take(&mut self.scene),
            origins: std::mem::take(&mut self.origins),
            revision: self.revision,
            ..Self::default()
        };
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Applies a step, and returns the one that takes it back.
    fn replay(&mut self, step: Step) -> Step {
        self.is_step_open = false;
        let apply = |(key, value): (Key, Value)| {
            let old = self.get(key.0, key.1)?;
            self.put(key, &value).map(|()| (key, old))
        };
        step.into_iter().filter_map(apply).collect()
    }

    /// Sets a value on every instance of a node, and notes whether it now differs from the text.
    fn put(&mut self, key @ (node, property): Key, value: &Value) -> Option<()> {
        let (old, mut trial) = (self.get(node, property)?, self.scene.node(node).ok()?.clone());
        property.set(&mut trial, value)?;
        if trial.axis_without_period().is_some() {
            return None;
        }
        for instance in self.instances(node) {
            self.scene.edit_in_place(instance, |node| property.set(node, value)).ok()?;
        }
        self.revision += 1;
        let edit = self.edits.entry(key).or_insert(Edit { in_text: old, clashes: false });
        if property.get(&trial).as_ref() == Some(&edit.in_text) {
            self.edits.remove(&key);
        }
        Some(())
    }

    /// All the nodes that one piece of text makes. There is at least one.
    fn instances(&self, node: NodeId) -> Vec<NodeId> {
        let instances: Vec<_> = self.origins.instances(node.slot).map(|slot| self.scene.id_at(slot)).collect();
        if instances.is_empty() { vec![node] } else { instances }
    }
}
