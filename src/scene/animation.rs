//! Plays the nodes' own actions on the scene's clock.

use foldhash::HashMap;
use glam::DVec2;

use super::{Node, Scene, Slot, action::Effect};

/// The present effect on each node that has actions.
#[derive(Default)]
pub(super) struct Animations {
    list: Vec<Animation>,
    places: HashMap<Slot, usize>,
    /// The time that the effects are for. `None` after a change of actions.
    played: Option<f64>,
}

struct Animation {
    slot: Slot,
    end: f64,
    effect: Effect,
}

impl Animations {
    /// Follows a change to the actions of `node`.
    pub fn track(&mut self, slot: Slot, node: &Node) {
        if let Some(place) = self.places.remove(&slot) {
            self.list.swap_remove(place);
            self.places.extend(self.list.get(place).map(|moved| (moved.slot, place)));
        }
        if let Some(end) = node.actions().iter().map(|action| action.duration()).reduce(f64::max) {
            self.places.insert(slot, self.list.len());
            self.list.push(Animation { slot, end, effect: Effect::NONE });
            self.played = None;
        }
    }

    pub fn effect(&self, slot: Slot) -> Option<&Effect> {
        self.places.get(&slot).map(|&place| &self.list[place].effect)
    }

    pub fn position(&self, slot: Slot, position: DVec2) -> DVec2 {
        self.effect(slot).map_or(position, |effect| effect.position(position))
    }

    pub fn scale(&self, slot: Slot, scale: DVec2) -> DVec2 {
        self.effect(slot).map_or(scale, |effect| effect.scale(scale))
    }

    pub fn last_past(&self, time: f64) -> bool {
        self.list.iter().any(|animation| animation.end > time)
    }
}

impl Scene {
    pub(super) fn play_actions(&mut self) {
        if self.animations.played.replace(self.time) == Some(self.time) {
            return;
        }
        for place in 0..self.animations.list.len() {
            let animation = &mut self.animations.list[place];
            let (slot, mut effect) = (animation.slot, Effect::NONE);
            for action in self.tree.node(slot).actions() {
                action.play(self.time, &mut effect);
            }
            if effect != animation.effect {
                animation.effect = effect;
                self.layouts.note_change(slot, self.tree.parent(slot));
                self.touch(slot);
            }
        }
    }
}
