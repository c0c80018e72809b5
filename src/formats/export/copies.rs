//! The copies that stand in for a repeat, in a target that has none.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::output::Output;
use crate::{base::Rect, scene::Scene};

/// Of one layer. No engine would run well with more.
const MAX_SPRITES: f64 = 250_000.0;
/// Where the camera has no bound, copies go this many views back from its start, and this many on.
const VIEWS_BACK: f64 = 1.0;
const VIEWS_ON: f64 = 8.0;

/// The cameras that copies are laid out for.
#[derive(Clone, Copy)]
pub(super) struct CameraRange {
    range: Rect,
    start: DVec2,
    is_open: [bool; 2],
}

/// A layer that repeats.
pub(super) struct Repeating<'a> {
    pub name: &'a str,
    pub ratio: DVec2,
    /// 0 on an axis on which it does not repeat.
    pub period: DVec2,
    /// In one copy.
    pub sprites: usize,
}

impl CameraRange {
    pub fn of(scene: &Scene) -> Self {
        let start = scene.settings().camera_start;
        let view = scene.settings().design_size;
        let bounds = scene.camera_range();
        let min = DVec2::select(bounds.min.is_finite_mask(), bounds.min, start - view * VIEWS_BACK);
        let max = DVec2::select(bounds.max.is_finite_mask(), bounds.max, start + view * VIEWS_ON);
        let is_open = (!bounds.size().is_finite_mask()).into();
        Self { range: Rect { min: min.min(max), max: max.max(min) }, start, is_open }
    }

    pub fn with_y_down(self) -> Self {
        let range = Rect::from_spans(0, self.range.span(0), [-self.range.max.y, -self.range.min.y]);
        Self { range, start: self.start.with_y(-self.start.y), ..self }
    }

    /// The columns and rows of the copies that it takes for `paint` to cover `view` at every camera.
    /// Both are as they lie at camera (0, 0). Where the copies end before the cameras do, that is told.
    pub fn copies(
        &self,
        layer: &Repeating<'_>,
        paint: Rect,
        view: Rect,
        output: &mut Output<'_>,
    ) -> [RangeInclusive<i64>; 2] {
        let repeats = |axis: usize| layer.period[axis] > 0.0;
        let numbers = |axis: usize, cameras: [f64; 2]| {
            let [a, b] = cameras.map(|camera| camera * layer.ratio[axis]);
            let first = ((a.min(b) + view.min[axis] - paint.max[axis]) / layer.period[axis]).floor() + 1.0;
            let last = ((a.max(b) + view.max[axis] - paint.min[axis]) / layer.period[axis]).ceil() - 1.0;
            if repeats(axis) { [first, last] } else { [0.0; 2] }
        };
        let wanted = [0, 1].map(|axis| numbers(axis, self.range.span(axis)));
        let counts = DVec2::from(wanted.map(|[first, last]| last - first + 1.0));
        let allowed = (MAX_SPRITES / layer.sprites as f64).max(1.0);
        if counts.element_product() <= allowed {
            if (0..2).any(|axis| repeats(axis) && self.is_open[axis] && layer.ratio[axis] != 0.0) {
                let what =
                    format!("the camera has no bound, so copies end {VIEWS_BACK} view back and {VIEWS_ON} on, for");
                output.omitted.add(what, layer.name);
            }
            return wanted.map(|[first, last]| first as i64..=last as i64);
        }

        output
            .omitted
            .add(format!("copies end at {MAX_SPRITES} sprites, short of the camera's range, for"), layer.name);
        let rows = counts.y.min(allowed.sqrt().max(allowed / counts.x)).floor();
        let kept = [counts.x.min((allowed / rows).floor()), rows];
        // From the start view on, since that is seen first.
        [0, 1].map(|axis| {
            let [first_at_start, _] = numbers(axis, [self.start[axis]; 2]);
            let first = first_at_start.min(wanted[axis][1] - kept[axis] + 1.0).max(wanted[axis][0]);
            first as i64..=(first + kept[axis] - 1.0) as i64
        })
    }
}
