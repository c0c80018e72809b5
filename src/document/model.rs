//! The kept document.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use super::{ForeignPlace, Index, NodeSpec, NodeTable, SCENE, TableBuilder};
use crate::base::Diagnostic;

/// Names a node as it is written in its file, or the scene of that file.
///
/// Unlike a [`NodeId`](crate::NodeId) it outlasts every edit, undo and save. It goes stale when someone else changes
/// the file, and never comes to name another node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SpecId {
    document: u32,
    pub(crate) index: Index,
}

/// One scene file: the nodes as they were read, and over them what edits have changed.
///
/// So a clone costs only the changes, and printing can copy the text of all else. A node keeps its index for good:
/// a new one is numbered after the last, and a removed one only loses its parent.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    /// Clones have the same.
    serial: u32,
    pub(super) original: Arc<NodeTable>,
    /// The text of `original`, unless an importer made that.
    pub(super) source: Option<Arc<String>>,
    /// Where the nodes of `original` are written if one did, by rising index.
    foreign_places: Arc<Vec<(Index, ForeignPlace)>>,
    pub(super) specs: BTreeMap<Index, NodeSpec>,
    pub(super) children: BTreeMap<Index, Arc<Vec<Index>>>,
    parents: BTreeMap<Index, Option<Index>>,
    len: Index,
}

impl Document {
    pub fn new(table: NodeTable, source: Option<Arc<String>>) -> Self {
        Self {
            serial: next_serial(),
            len: table.len(),
            original: Arc::new(table),
            source,
            foreign_places: Arc::default(),
            specs: BTreeMap::new(),
            children: BTreeMap::new(),
            parents: BTreeMap::new(),
        }
    }

    pub fn with_foreign_places(self, places: Vec<(Index, ForeignPlace)>) -> Self {
        Self { foreign_places: Arc::new(places), ..self }
    }

    pub fn foreign_place(&self, index: Index) -> Option<&ForeignPlace> {
        let found = self.foreign_places.binary_search_by_key(&index, |(index, _)| *index).ok()?;
        Some(&self.foreign_places[found].1)
    }

    /// The same nodes, to be edited apart from this one's clones.
    pub fn with_new_ids(self) -> Self {
        Self { serial: next_serial(), ..self }
    }

    /// Whether it has a text, and no edit has touched it.
    pub fn is_as_its_source(&self) -> bool {
        self.source.is_some() && self.is_untouched()
    }

    fn is_untouched(&self) -> bool {
        self.specs.is_empty() && self.children.is_empty()
    }

    pub fn source(&self) -> Option<&Arc<String>> {
        self.source.as_ref()
    }

    pub fn id(&self, index: Index) -> SpecId {
        SpecId { document: self.serial, index }
    }

    /// Whether `id` is of this document, with or without a parent.
    pub fn knows(&self, id: SpecId) -> bool {
        id.document == self.serial && id.index < self.len
    }

    /// Of all nodes, with or without a parent.
    pub fn indices(&self) -> std::ops::Range<Index> {
        0..self.len
    }

    pub fn spec(&self, index: Index) -> NodeSpec {
        self.specs.get(&index).cloned().unwrap_or_else(|| self.original.spec(index))
    }

    pub fn name(&self, index: Index) -> &str {
        self.specs.get(&index).map_or_else(|| self.original.nodes[index as usize].name(), |spec| spec.node.name())
    }

    pub fn parent(&self, index: Index) -> Option<Index> {
        match self.parents.get(&index) {
            Some(&parent) => parent,
            None if self.is_original(index) => self.original.parent(index),
            None => None,
        }
    }

    pub fn children(&self, parent: Index) -> Arc<Vec<Index>> {
        self.children.get(&parent).cloned().unwrap_or_else(|| Arc::new(self.original_children(parent)))
    }

    /// At most `count` of them, at no cost for the others.
    pub fn first_children(&self, parent: Index, count: usize) -> Vec<Index> {
        match self.children.get(&parent) {
            Some(children) => children.iter().copied().take(count).collect(),
            None if self.has_children(parent) => self.original.children(parent).take(count).collect(),
            None => Vec::new(),
        }
    }

    pub fn has_children(&self, parent: Index) -> bool {
        match self.children.get(&parent) {
            Some(children) => !children.is_empty(),
            None => self.is_original(parent) && self.original.parents.get(parent as usize + 1) == Some(&parent),
        }
    }

    /// The node, then its parent, and so on.
    pub fn lineage(&self, index: Index) -> impl Iterator<Item = Index> {
        std::iter::successors(Some(index), |&index| self.parent(index))
    }

    /// Whether the node is part of the scene.
    pub fn is_attached(&self, index: Index) -> bool {
        self.lineage(index).last() == Some(SCENE)
    }

    /// The name of the node, or else that of the nearest one around it that has a name.
    pub fn nearest_name(&self, index: Index) -> Option<&str> {
        self.lineage(index).map(|index| self.name(index)).find(|name| !name.is_empty())
    }

    /// The scene's nodes as they are now, in the order of [`Self::order`].
    pub fn to_table(&self) -> Result<NodeTable, Diagnostic> {
        if self.is_untouched() {
            return Ok(NodeTable::clone(&self.original));
        }
        let mut builder = TableBuilder::new(self.spec(SCENE));
        // The table's index of the latest node at each depth.
        let mut ancestors = vec![SCENE];
        for (index, depth) in self.walk().skip(1) {
            ancestors.truncate(depth.into());
            let parent = ancestors[ancestors.len() - 1];
            ancestors.push(builder.add(parent, depth, self.spec(index))?);
        }
        Ok(builder.finish())
    }

    /// The indices of the scene's nodes, in the order of their text. `None` while that is 0, 1, 2 and so on.
    pub fn order(&self) -> Option<Vec<Index>> {
        (!self.children.is_empty()).then(|| self.walk().map(|(index, _)| index).collect())
    }

    /// Adds a node that has no parent yet.
    pub fn create(&mut self, spec: NodeSpec) -> Index {
        let index = self.len;
        self.len += 1;
        self.specs.insert(index, spec);
        index
    }

    /// Puts a node that has no parent after the child `after`, or first.
    pub fn attach(&mut self, index: Index, parent: Index, after: Option<Index>) {
        let siblings = self.children_mut(parent);
        let place = after.and_then(|after| siblings.iter().rposition(|&sibling| sibling == after));
        siblings.insert(place.map_or(0, |place| place + 1), index);
        self.parents.insert(index, Some(parent));
    }

    /// Takes a child from `parent`, and returns the one that came before it.
    pub(super) fn detach(&mut self, index: Index, parent: Index) -> Option<Index> {
        self.parents.insert(index, None);
        let siblings = self.children_mut(parent);
        let place = siblings.iter().position(|&sibling| sibling == index)?;
        siblings.remove(place);
        siblings[..place].last().copied()
    }

    pub(super) fn is_original(&self, index: Index) -> bool {
        index < self.original.len()
    }

    pub(super) fn original_children(&self, parent: Index) -> Vec<Index> {
        if self.is_original(parent) { self.original.children(parent).collect() } else { Vec::new() }
    }

    fn children_mut(&mut self, parent: Index) -> &mut Vec<Index> {
        let children = self.children.remove(&parent).unwrap_or_else(|| self.children(parent));
        Arc::make_mut(self.children.entry(parent).or_insert(children))
    }

    /// The scene and its nodes in the order of their text, each with the number of its ancestors.
    fn walk(&self) -> impl Iterator<Item = (Index, u16)> {
        let mut waiting = vec![(SCENE, 0_u16)];
        std::iter::from_fn(move || {
            let (index, depth) = waiting.pop()?;
            if self.has_children(index) {
                waiting.extend(self.children(index).iter().rev().map(|&child| (child, depth.saturating_add(1))));
            }
            Some((index, depth))
        })
    }
}

fn next_serial() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
