//! The nodes' own actions, on the scene's clock and along the camera's way.
//!
//! They are a pure function of those two, so no result is kept: it is worked out with the node's pose.

use std::collections::{BTreeMap, BTreeSet};

use super::{Action, Node, Scene, Slot, action::Effect};

#[derive(Default)]
pub(super) struct Animations {
    /// When the actions of each node that has some end.
    ends: BTreeMap<Slot, f64>,
    /// The nodes that have actions along the level.
    along: BTreeSet<Slot>,
    /// The moment up to which their changes have been noted.
    noted: Moment,
}

/// What actions are played by.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Moment {
    time: f64,
    /// The camera's, on its main axis.
    place: f64,
}

impl Animations {
    /// Follows a change to the actions of `node`.
    pub fn track(&mut self, slot: Slot, node: &Node) {
        if let Some(end) = node.actions().iter().map(|action| action.duration()).reduce(f64::max) {
            self.ends.insert(slot, end);
        } else {
            self.ends.remove(&slot);
        }
        if node.along().is_empty() {
            self.along.remove(&slot);
        } else {
            self.along.insert(slot);
        }
    }

    /// Whether any action goes on after `time`.
    pub fn any_runs_after(&self, time: f64) -> bool {
        self.ends.values().any(|&end| end > time)
    }
}

impl Node {
    /// Those on the clock, then those along the level.
    pub(crate) fn all_actions(&self) -> impl Iterator<Item = &Action> {
        self.actions().iter().chain(self.along())
    }

    #[inline(always)]
    pub(crate) fn has_actions(&self) -> bool {
        !self.actions().is_empty() || !self.along().is_empty()
    }

    /// What its actions have done by `moment`. `None` if it has none.
    #[inline(always)]
    pub(super) fn effect(&self, moment: Moment) -> Option<Effect> {
        if !self.has_actions() {
            return None;
        }
        let mut effect = Effect::NONE;
        for action in self.actions() {
            action.play(moment.time, &mut effect);
        }
        for action in self.along() {
            action.play(moment.place, &mut effect);
        }
        Some(effect)
    }
}

impl Scene {
    /// Valid once the changes of actions have been noted.
    #[inline]
    pub(super) fn moment(&self) -> Moment {
        self.animations.noted
    }

    /// Whether the camera's place changes the node, or anything above or under it.
    pub(crate) fn changes_along(&self, slot: Slot) -> bool {
        let along = &self.animations.along;
        self.tree.lineage(slot).any(|above| along.contains(&above))
            || along.iter().any(|&node| self.tree.lineage(node).any(|above| above == slot))
    }

    /// Notes the nodes that the clock or the camera has changed.
    pub(super) fn note_actions(&mut self) {
        let now = Moment { time: self.time, place: self.view.camera[self.settings.main_axis()] };
        let before = std::mem::replace(&mut self.animations.noted, now);
        let ends = std::mem::take(&mut self.animations.ends);
        let along = std::mem::take(&mut self.animations.along);
        if before.time != now.time {
            for (&slot, _) in ends.iter().filter(|(_, end)| **end > before.time.min(now.time)) {
                self.note_effect(slot, before);
            }
        }
        if before.place != now.place {
            for &slot in &along {
                self.note_effect(slot, before);
            }
        }
        self.animations.ends = ends;
        self.animations.along = along;
    }

    #[inline]
    fn note_effect(&mut self, slot: Slot, before: Moment) {
        // Finding out that nothing changed is worth it only if that spares a subtree.
        let node = self.tree.node(slot);
        let is_leaf = self.tree.children(slot).next().is_none();
        if is_leaf || node.effect(before) != node.effect(self.moment()) {
            self.layouts.note_change(slot, self.tree.parent(slot));
            self.touch(slot);
        }
    }
}
