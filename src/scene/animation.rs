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
        if let Some(end) = node.actions().iter().map(|action| action.duration()).reduce(f64::max) {
            self.ends.insert(slot, end);
        } else {
            self.ends.remove(&slot);
        }
    }

    /// Whether any action goes on after `time`.
    pub fn any_runs_after(&self, time: f64) -> bool {
        self.ends.values().any(|&end| end > time)
    }
}

impl Node {
    /// What its actions have done by `time`. `None` if it has none.
    #[inline(always)]
    pub(super) fn effect(&self, time: f64) -> Option<Effect> {
        if self.actions().is_empty() {
            return None;
        }
        let mut effect = Effect::NONE;
        for action in self.actions() {
            action.play(time, &mut effect);
        }
        Some(effect)
    }
}

impl Scene {
    /// Notes the nodes that the clock has changed.
    pub(super) fn note_actions(&mut self) {
        let now = self.time;
        let before = std::mem::replace(&mut self.animations.noted, now);
        if before == now {
            return;
        }
        let ends = std::mem::take(&mut self.animations.ends);
        for (&slot, _) in ends.iter().filter(|(_, end)| **end > before.min(now)) {
            // Finding out that nothing changed is worth it only if that spares a subtree.
            let node = self.tree.node(slot);
            let is_leaf = self.tree.children(slot).next().is_none();
            if is_leaf || node.effect(before) != node.effect(now) {
                self.layouts.note_change(slot, self.tree.parent(slot));
                self.touch(slot);
            }
        }
        self.animations.ends = ends;
    }
}
