//! The copies that stand in for a repeat, in a target that has none.

use std::ops::RangeInclusive;

use glam::DVec2;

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
    is_unbounded: [bool; 2],
}

/// A layer that repeats.
pub(super) struct Repeating {
    pub ratio: DVec2,
    /// 0 on an axis on which it does not repeat.
    pub period: DVec2,
    /// In one copy.
    pub sprites: usize,
}

/// The copies of a repeat, in periods from the original.
pub(super) struct Copies {
    pub columns: RangeInclusive<i64>,
    pub rows: RangeInclusive<i64>,
    /// If they end before the cameras do, the omission that says so.
    pub shortfall: Option<String>,
}

impl CameraRange {
    pub fn of(scene: &Scene) -> Self {
        let start = scene.settings().camera_start;
        let view = scene.settings().design_size;
        let bounds = scene.camera_range();
        let min = DVec2::select(bounds.min.is_finite_mask(), bounds.min, start - view * VIEWS_BACK);
        let max = DVec2::select(bounds.max.is_finite_mask(), bounds.max, start + view * VIEWS_ON);
        let is_unbounded = (!bounds.size().is_finite_mask()).into();
        Self { range: Rect { min: min.min(max), max: max.max(min) }, start, is_unbounded }
    }

    pub fn with_y_down(self) -> Self {
        let range = Rect::from_spans(0, self.range.span(0), [-self.range.max.y, -self.range.min.y]);
        Self { range, start: self.start.with_y(-self.start.y), ..self }
    }

    /// The copies that it takes for `paint` to cover `view` at every camera. Both are as they lie at camera (0, 0).
    pub fn copies(&self, layer: &Repeating, paint: Rect, view: Rect) -> Copies {
        let repeats = |axis: usize| layer.period[axis] > 0.0;
        // The first and the last copy that show between two cameras.
        let shown_between = |axis: usize, cameras: [f64; 2]| {
            if !repeats(axis) {
                return [0.0; 2];
            }
            let [a, b] = cameras.map(|camera| camera * layer.ratio[axis]);
            let first = ((a.min(b) + view.min[axis] - paint.max[axis]) / layer.period[axis]).floor() + 1.0;
            let last = ((a.max(b) + view.max[axis] - paint.min[axis]) / layer.period[axis]).ceil() - 1.0;
            [first, last]
        };
        let wanted = [0, 1].map(|axis| shown_between(axis, self.range.span(axis)));
        let counts = DVec2::from(wanted.map(|[first, last]| last - first + 1.0));
        let allowed = (MAX_SPRITES / layer.sprites as f64).max(1.0);
        if counts.element_product() <= allowed {
            let [columns, rows] = wanted.map(|[first, last]| first as i64..=last as i64);
            let runs_out = (0..2).any(|axis| repeats(axis) && self.is_unbounded[axis] && layer.ratio[axis] != 0.0);
            let shortfall = runs_out.then(|| {
                format!("the camera has no bound, so copies end {VIEWS_BACK} view back and {VIEWS_ON} on, for")
            });
            return Copies { columns, rows, shortfall };
        }

        let kept_rows = counts.y.min(allowed.sqrt().max(allowed / counts.x)).floor();
        let kept_columns = counts.x.min((allowed / kept_rows).floor());
        // From the start view on, since that is seen first.
        let from_start = |axis: usize, count: f64| {
            let [first_at_start, _] = shown_between(axis, [self.start[axis]; 2]);
            let [first_wanted, last_wanted] = wanted[axis];
            let first = first_at_start.min(last_wanted - count + 1.0).max(first_wanted);
            first as i64..=(first + count - 1.0) as i64
        };
        Copies {
            columns: from_start(0, kept_columns),
            rows: from_start(1, kept_rows),
            shortfall: Some(format!("copies end at {MAX_SPRITES} sprites, short of the camera's range, for")),
        }
    }
}

/// The largest view that an export is to cover: from 32:9 to upright.
pub(super) fn largest_view(design_size: DVec2) -> DVec2 {
    design_size.max(DVec2::new(design_size.y * 32.0 / 9.0, design_size.x))
}
