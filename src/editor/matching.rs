//! Which node of a reloaded scene is which of the old one.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::Property;
use crate::scene::{Content, Node, NodeId, Scene};

/// Both scenes must be as their texts have them.
pub(super) struct Matcher<'a> {
    old: &'a Scene,
    new: &'a Scene,
    /// For each old parent that has been looked at, its children's counterparts.
    children: HashMap<NodeId, HashMap<NodeId, NodeId>>,
}

impl<'a> Matcher<'a> {
    pub fn new(old: &'a Scene, new: &'a Scene) -> Self {
        Self { old, new, children: HashMap::default() }
    }

    pub fn find(&mut self, node: NodeId) -> Option<NodeId> {
        let Some(parent) = self.old.parent(node).ok()? else { return Some(self.new.root()) };
        let new_parent = self.find(parent)?;
        let (old, new) = (self.old, self.new);
        self.children.entry(parent).or_insert_with(|| pair(old, parent, new, new_parent)).get(&node).copied()
    }
}

/// Siblings pair off by name. Among those of one name, the unchanged ones pair off first, and
/// the rest in order, but only if as many are left on both sides. Otherwise it would be a guess.
fn pair(old: &Scene, old_parent: NodeId, new: &Scene, new_parent: NodeId) -> HashMap<NodeId, NodeId> {
    let mut by_name: HashMap<&str, [Vec<NodeId>; 2]> = HashMap::default();
    for (side, (scene, parent)) in [(old, old_parent), (new, new_parent)].into_iter().enumerate() {
        for child in scene.children(parent).into_iter().flatten() {
            by_name.entry(scene[child].name()).or_default()[side].push(child);
        }
    }
    let mut pairs = HashMap::default();
    for [mut olds, news] in by_name.into_values() {
        let mut unchanged: HashMap<_, VecDeque<_>> = HashMap::default();
        news.iter().for_each(|&id| unchanged.entry(fingerprint(&new[id])).or_default().push_back(id));
        olds.retain(|&id| {
            let twin = unchanged.get_mut(&fingerprint(&old[id])).and_then(VecDeque::pop_front);
            twin.map(|twin| pairs.insert(id, twin)).is_none()
        });
        let mut left: Vec<_> = unchanged.into_values().flatten().collect();
        left.sort();
        if left.len() == olds.len() {
            pairs.extend(olds.into_iter().zip(left));
        }
    }
    pairs
}

/// The numbers that tell nameless siblings apart, and what each draws. An unchanged file keeps its image.
fn fingerprint(node: &Node) -> (Vec<u64>, usize, Option<u32>) {
    let values = Property::ALL.into_iter().filter_map(|property| property.get(node));
    let numbers =
        values.flat_map(|value| value.numbers().to_vec()).chain(node.size().to_array()).map(f64::to_bits).collect();
    match node.content() {
        Content::Image(image) => (numbers, image.id(), None),
        Content::Fill(color) => (numbers, 0, Some(u32::from_le_bytes(color.0))),
        Content::Text(text) => (numbers, text.string().len(), None),
        Content::None | Content::Gradient(_) | Content::Tiles(_) => (numbers, 0, None),
    }
}
