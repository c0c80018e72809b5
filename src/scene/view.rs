//! Where a scene is seen from.

use glam::{DAffine3, DVec2, DVec3};

use super::{Rect, Viewport};

/// The camera, with its zoom and dolly. None of them moves a node outside the parallax nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    /// Subtracted from the position of every outermost parallax node.
    pub camera: DVec2,
    /// Magnifies all layers alike.
    pub zoom: Magnification,
    /// Moves into the scene: a layer of X ratio `r` is scaled by `1 / (1 - r × (1 - 1 / factor))`.
    pub dolly: Magnification,
}

/// A scale about a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Magnification {
    /// How much a layer of ratio 1 grows.
    pub factor: f64,
    /// The point that stays put, as a fraction of the visible rectangle.
    pub focus: DVec2,
}

impl Magnification {
    /// About the view's centre.
    pub const fn new(factor: f64) -> Self {
        Self { factor, focus: DVec2::splat(0.5) }
    }

    /// Changes the factor so that `point`, a fraction of the visible rectangle, stays put on every layer.
    ///
    /// The focus stays inside the view. So, as in an image viewer, going back to 1 brings back the
    /// scene as it was, and no edge is uncovered on the way.
    #[must_use]
    pub fn about(self, point: DVec2, factor: f64) -> Self {
        let before = 1.0 - self.factor.recip();
        let after = 1.0 - factor.recip();
        let focus = if after == 0.0 { point } else { point - (point - self.focus) * before / after };
        Self { factor, focus: Rect::UNIT.clamp(focus) }
    }

    /// `None` once the camera has passed a layer of this ratio.
    fn transform(self, ratio: f64, viewport: &Viewport) -> Option<DAffine3> {
        let distance = 1.0 - ratio * (1.0 - self.factor.recip());
        let scale = distance.recip();
        let focus = viewport.visible.point(self.focus);
        // Away from z = 0, what stays put is the point that shows at the focus.
        let along_sight = (viewport.design / 2.0 - focus) * viewport.toward_eye * (1.0 - scale);
        let transform = DAffine3::from_cols(
            DVec3::X * scale,
            DVec3::Y * scale,
            along_sight.extend(1.0),
            (focus * (1.0 - scale)).extend(0.0),
        );
        (distance > 1e-9).then_some(transform)
    }
}

impl Default for Magnification {
    fn default() -> Self {
        Self::new(1.0)
    }
}

impl View {
    /// Zoom and dolly in the root's space, for a layer of this X ratio.
    pub(in crate::scene) fn magnify(&self, ratio: f64, viewport: &Viewport) -> Option<DAffine3> {
        Some(self.zoom.transform(1.0, viewport)? * self.dolly.transform(ratio, viewport)?)
    }
}
