//! Plays the nodes' own actions on the scene's clock.

use glam::DVec2;
use rayon::prelude::*;

use super::{Node, PARALLEL_SHARE, Scene, Slot, action::Effect};

/// The present effect on each node that has actions.
#[derive(Default)]
pub(super) struct Animations {
    list: Vec<Animation>,
    /// By slot, as far as any has actions. Unlike a hash map, it is read in the order of memory.
    places: Vec<Option<u32>>,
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
        if let Some(place) = self.places.get_mut(slot as usize).and_then(Option::take) {
            self.list.swap_remove(place as usize);
            if let Some(moved) = self.list.get(place as usize) {
                self.places[moved.slot as usize] = Some(place);
            }
        }
        if let Some(end) = node.actions().iter().map(|action| action.duration()).reduce(f64::max) {
            self.places.resize(self.places.len().max(slot as usize + 1), None);
            self.places[slot as usize] = Some(self.list.len() as u32);
            self.list.push(Animation { slot, end, effect: Effect::NONE });
            self.played = None;
        }
    }

    pub fn effect(&self, slot: Slot) -> Option<&Effect> {
        self.places.get(slot as usize)?.map(|place| &self.list[place as usize].effect)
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
        let (tree, time) = (&self.tree, self.time);
        let play = |animation: &mut Animation| {
            let mut effect = Effect::NONE;
            tree.node(animation.slot).actions().iter().for_each(|action| action.play(time, &mut effect));
            (effect != animation.effect).then(|| {
                animation.effect = effect;
                animation.slot
            })
        };
        let changed: Vec<_> = self.animations.list.par_iter_mut().with_min_len(PARALLEL_SHARE).map(play).collect();
        for slot in changed.into_iter().flatten() {
            self.layouts.note_change(slot, self.tree.parent(slot));
            self.touch(slot);
        }
    }
}
