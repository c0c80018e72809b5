//! The nodes of one scene file, in columns.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use foldhash::{HashMap, HashSet};

use super::{Extras, NodeSpec, SceneSpec};
use crate::{base::Diagnostic, scene::Node};

pub(crate) const MAX_DEPTH: u16 = 256;
pub(crate) const MAX_NODES: usize = 4_000_000;

/// A node's number in its table.
pub(crate) type Index = u32;
/// The scene's own fields are those of the first node.
pub(crate) const SCENE: Index = 0;
const NO_IMAGE: u32 = u32::MAX;

/// Each node is followed by all those under it, as in the text. A scene takes over `nodes` without a copy.
#[derive(Clone, Debug, Default)]
pub(crate) struct NodeTable {
    pub nodes: Vec<Node>,
    pub parents: Vec<Index>,
    /// For each node, its number in `images`.
    image_numbers: Vec<u32>,
    pub images: Vec<ImageUse>,
    pub extras: BTreeMap<Index, Arc<Extras>>,
    /// For a table that was read from text, the byte at which each node's first field starts.
    /// A node without fields has the start of its parent.
    pub starts: Arc<Vec<u32>>,
    /// The nodes with a fault that has been reported, from which others might follow.
    pub faulty: HashSet<Index>,
    /// The most ancestors that a node has.
    pub depth: u16,
    /// For each node, the first that is not under it. Only editing needs them.
    ends: OnceLock<Vec<Index>>,
}

#[derive(Clone, Debug)]
pub(crate) struct ImageUse {
    /// As written.
    pub path: Arc<str>,
    pub first_user: Index,
}

/// Takes nodes in the table's order.
pub(crate) struct TableBuilder {
    pub(super) table: NodeTable,
    image_numbers: HashMap<Arc<str>, u32>,
}

pub(crate) fn too_deep() -> Diagnostic {
    Diagnostic::error(format!("nodes are nested past the limit of {MAX_DEPTH} levels")).hint("flatten the tree")
}

pub(crate) fn too_many() -> Diagnostic {
    Diagnostic::error("the scene is past the limit of 4 million nodes")
        .hint("split it into scenes that open separately")
}

impl NodeTable {
    /// With the scene itself.
    pub fn len(&self) -> Index {
        self.parents.len() as Index
    }

    pub fn scene(&self) -> &SceneSpec {
        self.extras[&SCENE].scene.as_deref().expect("a table starts with its scene")
    }

    pub fn spec(&self, index: Index) -> NodeSpec {
        NodeSpec {
            node: self.nodes[index as usize].clone(),
            image: self.image_number(index).map(|number| self.images[number].path.clone()),
            extras: self.extras.get(&index).cloned(),
        }
    }

    /// The place of a node's image in `images`.
    pub fn image_number(&self, index: Index) -> Option<usize> {
        let number = self.image_numbers[index as usize];
        (number != NO_IMAGE).then_some(number as usize)
    }

    pub fn parent(&self, index: Index) -> Option<Index> {
        (index != SCENE).then(|| self.parents[index as usize])
    }

    pub fn depth_of(&self, index: Index) -> u16 {
        std::iter::successors(self.parent(index), |&above| self.parent(above)).count() as u16
    }

    pub(super) fn children(&self, parent: Index) -> impl Iterator<Item = Index> {
        let ends = self.ends.get_or_init(|| {
            let mut ends: Vec<_> = (1..=self.len()).collect();
            for (index, &parent) in self.parents.iter().enumerate().rev() {
                ends[parent as usize] = ends[parent as usize].max(ends[index]);
            }
            ends
        });
        let within = move |index: Index| (index < ends[parent as usize]).then_some(index);
        std::iter::successors(within(parent + 1), move |&child| within(ends[child as usize]))
    }

    /// All of `spec` but its image.
    pub(super) fn put(&mut self, index: Index, spec: NodeSpec) {
        self.nodes[index as usize] = spec.node;
        if let Some(extras) = spec.extras {
            self.extras.insert(index, extras);
        }
    }
}

impl TableBuilder {
    pub fn new(scene: NodeSpec) -> Self {
        let mut builder = Self { table: NodeTable::default(), image_numbers: HashMap::default() };
        builder.add(SCENE, 0, scene).expect("one node is within the limits");
        builder
    }

    /// Adds a node that has `depth` ancestors.
    pub fn add(&mut self, parent: Index, depth: u16, spec: NodeSpec) -> Result<Index, Diagnostic> {
        let index = self.add_blank(parent, depth)?;
        if let Some(path) = &spec.image {
            self.set_image(index, path);
        }
        self.table.put(index, spec);
        Ok(index)
    }

    /// Keeps a place for a node whose children may come before its last field.
    #[inline]
    pub(super) fn add_blank(&mut self, parent: Index, depth: u16) -> Result<Index, Diagnostic> {
        let index = self.table.len();
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        if index as usize > MAX_NODES {
            return Err(too_many());
        }
        self.table.nodes.push(Node::new());
        self.table.parents.push(parent);
        self.table.image_numbers.push(NO_IMAGE);
        self.table.depth = self.table.depth.max(depth);
        Ok(index)
    }

    pub(super) fn set_image(&mut self, index: Index, path: &str) {
        let number = self.image_numbers.get(path).copied().unwrap_or_else(|| {
            let number = self.table.images.len() as u32;
            self.table.images.push(ImageUse { path: path.into(), first_user: index });
            self.image_numbers.insert(path.into(), number);
            number
        });
        self.table.image_numbers[index as usize] = number;
    }

    pub fn finish(self) -> NodeTable {
        self.table
    }
}
