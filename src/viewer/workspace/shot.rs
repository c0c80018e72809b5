//! Setting the keys of the scene's shot from the view, and playing it.

use super::Workspace;
use crate::scene::{Easing, Magnification, ShotKey, View};

/// The seconds from the last key to a new one.
const USUAL_STEP: f64 = 4.0;

impl Workspace {
    pub fn shot_keys(&self) -> Vec<ShotKey> {
        self.editor.scene().settings().shot.clone()
    }

    pub fn add_shot_key(&mut self) {
        let mut keys = self.shot_keys();
        let key = match keys.last() {
            Some(last) => ShotKey { ease: Easing::SineInOut, ..ShotKey::new(last.time + USUAL_STEP) },
            None => ShotKey::new(0.0),
        };
        keys.push(self.with_present_view(key));
        self.edit(|editor| editor.step(|editor| editor.set_shot(&keys)));
    }

    /// A key has no focus. So it gets the camera at which layers of ratio 1 show as they do now about the view's centre.
    pub fn with_present_view(&self, key: ShotKey) -> ShotKey {
        let scene = self.editor.scene();
        let View { camera, zoom, dolly } = self.camera.view;
        let lead =
            |Magnification { factor, focus }| (focus - 0.5) * scene.viewport().visible.size() * (1.0 - factor.recip());
        let at = camera + scene.anchor_lead() + lead(dolly) + lead(zoom) / dolly.factor;
        let [zoom, dolly] = [zoom, dolly].map(|magnification| Some((magnification.factor * 100.0).round() / 100.0));
        ShotKey { at: Some(at.round()), zoom, dolly, ..key }
    }

    /// Sets the clock and the view to a moment of the shot.
    pub fn show_shot_at(&mut self, time: f64) {
        self.editor.scene_mut().set_time(time);
        self.camera.show(self.editor.scene().shot_view(time));
    }

    pub fn toggle_shot(&mut self) {
        self.plays_shot = !self.plays_shot;
        if self.plays_shot {
            self.play = super::Play::default();
            self.is_paused = false;
            self.show_shot_at(0.0);
        }
    }

    /// After the clock has moved on.
    pub(super) fn follow_shot(&mut self) {
        let scene = self.editor.scene();
        if self.plays_shot {
            self.camera.show(scene.shot_view(scene.time()));
            self.plays_shot = scene.shot_duration().is_some_and(|seconds| scene.time() < seconds);
        }
    }
}
