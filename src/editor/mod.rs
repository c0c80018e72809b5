//! Editing a scene that was opened from files: changes show at once, can be undone, outlive a reload, and are saved
//! into the text. It knows nothing of wgpu, winit or egui.
//!
//! Every change is an [`Edit`] to a document, which the scene then follows.

mod address;
mod arranging;
mod art;
mod batch;
mod depth;
mod detached;
mod documents;
#[cfg(feature = "formats")]
mod exporting;
mod forms;
mod frames;
mod gestures;
mod handles;
mod history;
mod journal;
mod reload;
mod remedies;
mod saving;
mod selection;
mod showing;
mod snapping;

use std::{collections::BTreeMap, path::Path};

use glam::DVec2;

pub use self::detached::Stray;
#[cfg(feature = "formats")]
pub(crate) use self::exporting::{ExportOptions, Snapshot};
pub(crate) use self::{
    arranging::Destination,
    depth::DepthGrip,
    forms::{Entry, Presence},
    frames::Frame,
    handles::{Grip, Handle, Restraint},
    journal::Journal,
};
use self::{detached::DetachedEdit, documents::OpenDocument, history::History, selection::Picks};
use crate::{
    base::Diagnostics,
    document::{Edit, EditError, Property, SpecId, Value},
    files::FileStamp,
    open::{Opened, Origins},
    scene::{NodeId, Scene},
};

/// A scene, and the edits to it that have not been saved.
///
/// ```no_run
/// use multiplane::{Edit, Editor, Loader, Property, Source, Value};
/// let mut editor = Editor::new(Loader::default().open(&Source::File("forest.ron".into())))?;
/// let hills = editor.scene().find(editor.scene().root(), &"//hills".parse()?)?.next().unwrap();
/// editor.set(hills, Property::Ratio, Value::Numbers(vec![0.4, 0.0]));
///
/// let parent = editor.spec_id(hills).unwrap();
/// editor.apply(&Edit::Insert { text: r#"(image: "tree.png")"#.into(), parent, after: None })?;
/// editor.save()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Editor {
    /// The node that gestures act on.
    pub selection: Option<NodeId>,
    scene: Scene,
    origins: Origins,
    /// Those of the scene's files that have been needed so far.
    documents: Vec<OpenDocument>,
    /// The edited values that someone else has changed too, each with the text's value.
    clashes: BTreeMap<(SpecId, Property), Value>,
    /// The edits that no longer apply, and for the public those among them that tune a property.
    lost: Vec<DetachedEdit>,
    strays: Vec<Stray>,
    history: History,
    picks: Picks<NodeId>,
    /// The parent of what was last copied.
    copied_from: Option<SpecId>,
    /// The pixel that was last clicked or dragged to. Of a repeated node's copies, the nearest gets the handles.
    pub(crate) attention: Option<DVec2>,
    /// The files that the scene read as it opened, and those that only edits have named since.
    files: Vec<FileStamp>,
    added_files: Vec<FileStamp>,
    /// Rises whenever nodes may have come, gone, changed their order or changed their ids.
    tree_revision: u64,
    /// Rises whenever the scene or the list of unsaved edits changes.
    revision: u64,
}

impl Editor {
    /// Takes over a scene that has just been opened.
    pub fn new(opened: Opened) -> Result<Self, Diagnostics> {
        let scene = opened.scene.ok_or(opened.diagnostics)?;
        Ok(Self { scene, origins: opened.origins, files: opened.files, ..Self::default() })
    }

    /// The scene with the edits in it.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// For its window, view and clock. Changes to its nodes that are made through this are not saved.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// `None` if the node does not have the property.
    pub fn get(&self, node: NodeId, property: Property) -> Option<Value> {
        if node == self.scene.root() {
            return None;
        }
        property.get(self.scene.node(node).ok()?)
    }

    /// As [`Self::try_set`], and tells whether it was done.
    pub fn set(&mut self, node: NodeId, property: Property, value: Value) -> bool {
        self.try_set(node, property, value).is_ok()
    }

    /// Changes a property, as part of the current undo step. Numbers are rounded to four decimals.
    pub fn try_set(&mut self, node: NodeId, property: Property, value: Value) -> Result<(), EditError> {
        let id = self.spec_id(node).ok_or(EditError::NoSuchNode)?;
        let spec = self.spec(id).ok_or(EditError::NoSuchNode)?;
        let field = property.field();
        let old = property.of_spec(&spec).ok_or(EditError::Unsettable(field))?;
        let text = property.field_text(&spec, &value.rounded(&old)).ok_or(EditError::Unsettable(field))?;
        if field.print(&spec).as_ref() != Some(&text) {
            self.apply(&Edit::Set { node: id, field, value: Some(text) })?;
        }
        Ok(())
    }

    /// Makes an edit, as part of the current undo step, and returns the node that it has changed or added.
    ///
    /// Setting a [`Property`] changes the scene in place, and so does a move among siblings. Other edits may build it
    /// anew, as a reload does, so that every [`NodeId`] but the selection goes stale. [`Self::instances`] gives the new ones.
    pub fn apply(&mut self, edit: &Edit) -> Result<SpecId, EditError> {
        self.batch(|batch| batch.apply(edit))
    }

    /// Whether there are edits that no file has.
    pub fn is_unsaved(&self) -> bool {
        !self.lost.is_empty() || self.documents.iter().any(OpenDocument::is_unsaved)
    }

    /// Whether this property differs from the text.
    pub fn is_edited(&self, node: NodeId, property: Property) -> bool {
        let Some(origin) = self.origins.map.origin(&self.scene, node) else { return false };
        self.document_of_file(origin.file).is_some_and(|open| open.is_edited(origin.index, property.field()))
    }

    /// Goes back to what the text has.
    pub fn discard(&mut self) {
        self.apply_as_step(&self.edits_back_to_saved());
        self.drop_strays();
    }

    /// Drops the edits, their history and the selection, so that none goes over to an unrelated scene.
    pub fn forget(&mut self) {
        self.discard();
        // They must go even if the scene cannot be built without them.
        for edit in self.edits_back_to_saved() {
            drop(self.apply_to_document(&edit));
        }
        self.clashes.clear();
        self.history = History::default();
        self.selection = None;
        self.picks = Picks::default();
        self.conceal();
    }

    fn edits_back_to_saved(&self) -> Vec<Edit> {
        self.documents.iter().flat_map(|open| open.current().edits_to(open.saved())).collect()
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn tree_revision(&self) -> u64 {
        self.tree_revision
    }

    pub(crate) fn added_files(&self) -> &[FileStamp] {
        &self.added_files
    }

    /// Of all the files that it reads.
    fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().chain(&self.added_files).map(|file| file.path.as_path())
    }

    fn unsaved_count(&self) -> usize {
        self.lost.len() + self.documents.iter().map(|open| open.unsaved().len()).sum::<usize>()
    }
}
