//! The nodes' own actions, on the scene's clock.
//!
//! They are a pure function of that clock, so no result is kept: it is worked out with the node's pose.

use std::collections::BTreeMap;

use super::{Node, Scene, Slot, action::Effect};

#[derive(Default)]
pub(super) struct Animations {
    /// When the actions of each node that has some end.
    ends: BTreeMap<Slot, f64>,
    /// The time up to which their changes have been noted.
    noted: f64,
}

impl Animations {
    /// Follows a change to the actions of `node`.
    pub fn track(&mut self, slot: Slot, node: &Node) {
        match node.actions().iter().map(|action| action.duration()).reduce(f64::max) {
            Some(end) => self.ends.insert(slot, end),
            None => self.ends.remove(&slot),
        };
    }

    pub fn last_past(&self, time: f64) -> bool {
        self.ends.values().any(|&end| end > time)
    }
}

impl Node {
    /// What its actions have done by `time`. `None` if it has none.
    #[inline(always)]
    pub(super) fn effect(&self, time: f64) -> Option<Effect> {
        (!self.actions().is_empty()).then(|| {
            let mut effect = Effect::NONE;
            self.actions().iter().for_each(|action| action.play(time, &mut effect));
            effect
        })
    }
}

impl Scene {
    /// Notes the nodes that the clock has changed.
    pub(super) fn note_actions(&mut self) {
        let (before, now) = (std::mem::replace(&mut self.animations.noted, self.time), self.time);
        if before == now {
            return;
        }
        let ends = std::mem::take(&mut self.animations.ends);
        for (&slot, _) in ends.iter().filter(|(_, end)| **end > before.min(now)) {
            // Finding out that nothing changed is worth it only if that spares a subtree.
            let (node, is_leaf) = (self.tree.node(slot), self.tree.children(slot).next().is_none());
            if is_leaf || node.effect(before) != node.effect(now) {
                self.layouts.note_change(slot, self.tree.parent(slot));
                self.touch(slot);
            }
        }
        self.animations.ends = ends;
    }
}
