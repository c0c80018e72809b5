//! Names a node so that it can be found in a later opening, by another process too.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use super::{Editor, Property};
use crate::scene::{Content, NodeId};

/// One step down from a parent. An address is a list of these, from the root.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(super) struct Child {
    pub name: String,
    /// For a node that has no name of its own among its siblings.
    namesake: Option<Namesake>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
struct Namesake {
    /// Among the siblings of its name.
    index: usize,
    /// Of what its text says.
    checksum: u64,
}

/// Lists each parent's children once, however many of them are asked for.
pub(super) struct Addresses<'a> {
    editor: &'a Editor,
    /// By parent and name. An opening gives ids in file order, so each list is sorted.
    children: HashMap<(NodeId, String), Vec<NodeId>>,
}

impl<'a> Addresses<'a> {
    pub fn new(editor: &'a Editor) -> Self {
        Self { editor, children: HashMap::default() }
    }

    pub fn of(&mut self, node: NodeId) -> Vec<Child> {
        let editor = self.editor;
        let lineage: Vec<_> = editor.scene.lineage(node).collect();
        let step = |pair: &[NodeId]| {
            let name = editor.scene.node_at(pair[0].slot).name();
            let named = self.named(pair[1], name);
            let index = named.binary_search(&pair[0]).unwrap_or(0);
            let is_unique = named.len() == 1 && !name.is_empty();
            let namesake = (!is_unique).then(|| Namesake { index, checksum: editor.checksum(pair[0]) });
            Child { name: name.to_owned(), namesake }
        };
        lineage.windows(2).rev().map(step).collect()
    }

    /// `None` where it would be a guess.
    pub fn find(&mut self, address: &[Child]) -> Option<NodeId> {
        let editor = self.editor;
        address.iter().try_fold(editor.scene.root(), |parent, child| {
            let named = self.named(parent, &child.name);
            let Some(Namesake { index, checksum }) = child.namesake else { return only(named.iter().copied()) };
            let is_alike = |node: &NodeId| editor.checksum(*node) == checksum;
            let in_its_place = named.get(index).copied().filter(is_alike);
            in_its_place.or_else(|| only(named.iter().copied().filter(is_alike)))
        })
    }

    fn named(&mut self, parent: NodeId, name: &str) -> &[NodeId] {
        let scene = &self.editor.scene;
        self.children.entry((parent, name.to_owned())).or_insert_with(|| {
            let children = scene.children(parent).into_iter().flatten();
            children.filter(|child| scene[*child].name() == name).collect()
        })
    }
}

impl Editor {
    /// Of a node's values without the edits, and of what it draws.
    fn checksum(&self, id: NodeId) -> u64 {
        let node = &self.scene[id];
        let mut description = match node.content() {
            Content::Image(image) => match self.origins.images.get(&image.id()) {
                Some(file) => format!("{:?} {:?}", file.file_name(), node.region()),
                None => format!("{:?} {:?}", image.paint_bounds(), node.region()),
            },
            Content::Text(text) => text.string().to_owned(),
            other => format!("{other:?}"),
        };
        description += &format!("{:?}", node.own_size());
        let first_instance = self.instances(id)[0];
        for property in Property::ALL {
            let in_text = self.edits.get(&(first_instance, property)).map(|edit| edit.in_text.clone());
            if let Some(value) = in_text.or_else(|| property.get(node)) {
                description += &property.text(&value);
            }
        }
        XxHash64::oneshot(0, description.as_bytes())
    }
}

fn only(mut nodes: impl Iterator<Item = NodeId>) -> Option<NodeId> {
    let first = nodes.next()?;
    nodes.next().is_none().then_some(first)
}
