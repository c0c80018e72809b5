//! A move of the camera, its zoom and its dolly, from key to key.

use glam::DVec2;

use super::{Easing, Magnification, Scene, View};
use crate::base::Diagnostic;

/// Where a shot has got to at one time. What it leaves out stays as it was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShotKey {
    /// In seconds.
    pub time: f64,
    /// The camera, in a window of the design size.
    pub at: Option<DVec2>,
    /// The factor of [`View::zoom`], about the view's centre.
    pub zoom: Option<f64>,
    /// The same for [`View::dolly`].
    pub dolly: Option<f64>,
    /// The pace of the way to this key.
    pub ease: Easing,
}

impl ShotKey {
    /// One that changes nothing.
    pub const fn new(time: f64) -> Self {
        Self { time, at: None, zoom: None, dolly: None, ease: Easing::Linear }
    }

    /// `view`, after this `share` of the way from there to the key.
    fn approached(&self, view: View, share: f64) -> View {
        // An easing that overshoots must not turn the picture inside out.
        let factor = |from: Magnification, to: Option<f64>| {
            let to = to.unwrap_or(from.factor);
            Magnification::new((from.factor + (to - from.factor) * share).max(from.factor.min(to) / 2.0))
        };
        View {
            camera: view.camera.lerp(self.at.unwrap_or(view.camera), share),
            zoom: factor(view.zoom, self.zoom),
            dolly: factor(view.dolly, self.dolly),
        }
    }
}

impl Scene {
    /// The seconds that the scene's shot takes. `None` if it has none.
    pub fn shot_duration(&self) -> Option<f64> {
        self.settings.shot.last().map(|key| key.time)
    }

    /// As [`Self::shot_duration`], with an error that tells how to make a shot.
    pub fn require_shot(&self) -> Result<f64, Diagnostic> {
        let hint = "give it keys, as in `camera: (shot: [(time: 6, at: (1800, 0), ease: SineInOut)])`";
        self.shot_duration().ok_or_else(|| Diagnostic::error("the scene has no shot").hint(hint))
    }

    /// The view at `time` in the scene's shot. That sets out from the start camera at 0, and rests at its last key.
    ///
    /// ```
    /// let scene: multiplane::Scene = "(camera: (shot: [(time: 4, at: (800, 0), zoom: 3)]))".parse()?;
    /// let view = scene.shot_view(1.0);
    /// assert_eq!((view.camera.x, view.zoom.factor), (200.0, 1.5));
    /// # Ok::<(), multiplane::Diagnostics>(())
    /// ```
    pub fn shot_view(&self, time: f64) -> View {
        let time = time.max(0.0);
        let mut view = View { camera: self.settings.camera_start, ..View::default() };
        let mut since = 0.0;
        for key in &self.settings.shot {
            if time < key.time {
                view = key.approached(view, key.ease.apply((time - since) / (key.time - since)));
                break;
            }
            view = key.approached(view, 1.0);
            since = key.time;
        }
        View { camera: view.camera - self.anchor_lead(), ..view }
    }
}
