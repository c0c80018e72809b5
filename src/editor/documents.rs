//! The documents of the scene's files, and the way between their nodes and the scene's.

use std::{
    collections::BTreeSet,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use super::{Editor, address::AddressBook};
use crate::{
    build::{Origin, SceneFile},
    document::{Document, Edit, EditError, Field, Index, NodeSpec, SpecId},
    scene::NodeId,
};

/// Names one of a scene's files in any opening: `None` for its own, or else the real path of an included one.
pub(super) type FileKey = Option<PathBuf>;

pub(super) struct OpenDocument {
    pub key: FileKey,
    pub path: PathBuf,
    /// What `saved` prints as, and the file should hold. `None` for imported art that has no file yet.
    pub saved_text: Option<Arc<String>>,
    saved: Document,
    current: Document,
    /// The edits from `saved` to `current`.
    unsaved: OnceLock<Vec<Edit>>,
    /// Of `saved`.
    addresses: Mutex<AddressBook>,
}

impl OpenDocument {
    fn new(key: FileKey, file: &SceneFile) -> Option<Self> {
        let document = file.to_document()?.with_new_ids();
        Some(Self {
            key,
            path: file.path.clone(),
            saved_text: file.text.clone(),
            addresses: Mutex::new(AddressBook::new(document.clone())),
            saved: document.clone(),
            current: document,
            unsaved: OnceLock::new(),
        })
    }

    /// A copy with the same ids.
    pub fn fork(&self) -> Self {
        Self {
            key: self.key.clone(),
            path: self.path.clone(),
            saved_text: self.saved_text.clone(),
            saved: self.saved.clone(),
            current: self.current.clone(),
            unsaved: OnceLock::new(),
            addresses: Mutex::new(AddressBook::new(self.saved.clone())),
        }
    }

    pub fn saved(&self) -> &Document {
        &self.saved
    }

    pub fn current(&self) -> &Document {
        &self.current
    }

    pub fn current_mut(&mut self) -> &mut Document {
        self.unsaved.take();
        &mut self.current
    }

    pub fn unsaved(&self) -> &[Edit] {
        self.unsaved.get_or_init(|| self.saved.edits_to(&self.current))
    }

    /// Quicker than listing the edits, where there are any.
    pub fn is_unsaved(&self) -> bool {
        self.unsaved.get().is_none() && self.saved.has_value_unlike(&self.current) || !self.unsaved().is_empty()
    }

    pub fn addresses(&self) -> MutexGuard<'_, AddressBook> {
        self.addresses.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the file has this node.
    pub fn has_saved(&self, index: Index) -> bool {
        self.saved.is_attached(index)
    }

    pub fn is_edited(&self, index: Index, field: Field) -> bool {
        let current = self.current.spec(index);
        if self.has_saved(index) { field.differs(&self.saved.spec(index), &current) } else { field.is_set(&current) }
    }

    /// The file now holds `text`, which is what the document prints as.
    pub fn mark_saved(&mut self, text: String) {
        self.saved = self.current.clone();
        self.saved_text = Some(Arc::new(text));
        self.addresses = Mutex::new(AddressBook::new(self.saved.clone()));
        self.unsaved.take();
    }
}

impl Editor {
    /// The written node that `node` was built from, or for the root the scene. `None` if a program has added it.
    pub fn spec_id(&mut self, node: NodeId) -> Option<SpecId> {
        let origin = self.origins.map.origin(&self.scene, node)?;
        let open = self.open_document(&self.key_of_file(origin.file))?;
        Some(open.current.id(origin.index))
    }

    /// The nodes of the scene that are built from a written one: one for each time that its file is included.
    pub fn instances(&self, id: SpecId) -> Vec<NodeId> {
        let Some(file) = self.document(id).and_then(|open| self.file_of_key(&open.key)) else { return Vec::new() };
        self.origins.map.instances(&self.scene, Origin { file, index: id.index })
    }

    pub(super) fn first_instance(&self, id: SpecId) -> Option<NodeId> {
        self.instances(id).first().copied()
    }

    /// Names a node in a way that edits keep, and reloads mostly do. Unlike a [`SpecId`], it needs no document.
    pub(crate) fn origin(&self, node: NodeId) -> Option<Origin> {
        self.origins.map.origin(&self.scene, node)
    }

    /// Every node of the scene's files.
    pub(super) fn all_written(&mut self) -> Vec<SpecId> {
        let nodes: Vec<_> = self.scene.node_ids().collect();
        let ids: BTreeSet<_> = nodes.into_iter().filter_map(|node| self.spec_id(node)).collect();
        ids.into_iter().collect()
    }

    /// What a node is written under. For one at the top of an included file, it is that file's scene.
    pub fn spec_parent(&self, id: SpecId) -> Option<SpecId> {
        let document = self.document(id)?.current();
        Some(document.id(document.parent(id.index)?))
    }

    /// A field's value as RON, be that its default. `None` if the node has no value for it.
    pub fn field_text(&self, id: SpecId, field: Field) -> Option<String> {
        field.print(&self.spec(id)?)
    }

    /// Whether it has not been removed, and its file is still included.
    pub(super) fn is_in_scene(&self, id: SpecId) -> bool {
        self.document(id)
            .is_some_and(|open| open.current.is_attached(id.index) && self.file_of_key(&open.key).is_some())
    }

    pub(super) fn spec(&self, id: SpecId) -> Option<NodeSpec> {
        Some(self.document(id)?.current.spec(id.index))
    }

    pub(super) fn document(&self, id: SpecId) -> Option<&OpenDocument> {
        self.documents.iter().find(|open| open.current.knows(id))
    }

    /// The document of one of the source map's files, if it is open.
    pub(super) fn document_of_file(&self, file: usize) -> Option<&OpenDocument> {
        let key = self.key_of_file(file);
        self.documents.iter().find(|open| open.key == key)
    }

    /// `None` if the file cannot be read, or has faults.
    pub(super) fn open_document(&mut self, key: &FileKey) -> Option<&mut OpenDocument> {
        if !self.documents.iter().any(|open| open.key == *key) {
            self.documents.push(OpenDocument::new(key.clone(), &self.scene_file(key)?)?);
        }
        self.documents.iter_mut().find(|open| open.key == *key)
    }

    /// A file that only an unsaved edit includes is not in the source map of an opening, and is read here.
    pub(super) fn scene_file(&self, key: &FileKey) -> Option<SceneFile> {
        if let Some(file) = self.file_of_key(key) {
            return Some(self.origins.map.files[file].clone());
        }
        let path = key.as_ref()?;
        let text = self.origins.assets.reader().text(path).ok()?;
        Some(SceneFile::of_text(path, Arc::new(text)))
    }

    /// Its number in the source map.
    pub(super) fn file_of_key(&self, key: &FileKey) -> Option<usize> {
        let files = &self.origins.map.files;
        match key {
            None => (!files.is_empty()).then_some(0),
            Some(real_path) => files.iter().position(|file| file.real_path == *real_path),
        }
    }

    fn key_of_file(&self, file: usize) -> FileKey {
        (file > 0).then(|| self.origins.map.files[file].real_path.clone())
    }

    /// Changes a document, and not yet the scene. Returns the edit that takes it back.
    pub(super) fn apply_to_document(&mut self, edit: &Edit) -> Result<Edit, EditError> {
        let open = self.documents.iter_mut().find(|open| open.current.knows(*edit.subject()));
        open.ok_or(EditError::NoSuchNode)?.current_mut().apply(edit)
    }

    /// The same for an edit from earlier, whose node goes last if the one that it followed has gone.
    pub(super) fn apply_old_edit(&mut self, edit: &Edit) -> Result<Edit, EditError> {
        match self.apply_to_document(edit) {
            Err(EditError::NotASibling) => {}
            outcome => return outcome,
        }
        let mut edit = edit.clone();
        let subject = *edit.subject();
        if let Edit::Insert { parent, after, .. } | Edit::Move { parent, after, .. } = &mut edit {
            let document = self.document(*parent).ok_or(EditError::NoSuchNode)?.current();
            *after = document.children(parent.index).iter().map(|&child| document.id(child)).rfind(|&id| id != subject);
        }
        self.apply_to_document(&edit)
    }
}
