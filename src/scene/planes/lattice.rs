//! Where the copies of a repeating plane lie.

use glam::{DAffine3, DMat3, DVec2, DVec3};

use super::{
    Budget,
    geometry::{Bounds, Frustum, Limits, Quad},
};
use crate::{
    art::Edge,
    scene::{
        Copies, Node, Scene,
        pose::{Motion, Pose},
    },
};

/// The repeat on X and on Y. A layer inside a repeating one repeats with it, unless it has a repeat
/// of its own on that axis or along that line.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lattice([Option<Period>; 2]);

#[derive(Clone, Debug, PartialEq)]
struct Period {
    /// From one copy to the next, in the root's space.
    step: DVec3,
    mirror: Option<Box<Mirror>>,
    row: Option<Box<Row>>,
}

/// The copies that are drawn of a repeat that has an end.
#[derive(Clone, Debug, PartialEq)]
struct Row {
    copies: Copies,
    /// The position of the layer that repeats, in the root's space at rest, and how it moves.
    origin: DVec2,
    motion: Motion,
    /// The first and the last cell. Only [`Lattice::at_present`] knows them.
    cells: [f64; 2],
}

#[derive(Clone, Debug, PartialEq)]
struct Mirror {
    /// Flips a copy within its own cell.
    flip: DAffine3,
    /// Of the mirrored layer, which carries the line of the flip along.
    motion: Motion,
}

impl Lattice {
    pub(super) const NONE: Self = Self([None, None]);

    /// The lattice of `node`, which starts a plane inside the one that has this lattice.
    pub(super) fn of_child(&self, node: &Node, parent: &Pose, pose: &Pose, motion: &Motion) -> Self {
        let layer = node.layer().unwrap_or_default();
        let axes = parent.transform.matrix3;
        let own: [_; 2] = std::array::from_fn(|axis| {
            let step = axes.col(axis) * (node.size() * pose.scale)[axis];
            if !layer.repeat.axes()[axis] || step == DVec3::ZERO {
                return None;
            }
            let mirror = layer.mirror.then(|| {
                // The flip is along one axis of the parent and keeps the other, even if they are skewed.
                let along = axes.col(axis);
                let kept = axes.col(1 - axis);
                let across = along.reject_from(kept) / along.reject_from(kept).length_squared();
                let flip =
                    DMat3::IDENTITY - DMat3::from_cols(along * across.x, along * across.y, along * across.z) * 2.0;
                let centre = pose.transform.transform_point3((node.size() / 2.0).extend(0.0));
                let flip = DAffine3::from_mat3_translation(flip, centre - flip * centre);
                Box::new(Mirror { flip, motion: *motion })
            });
            let row = node.copies().map(|copies| {
                let origin = parent.transform.transform_point3(pose.position.extend(0.0)).truncate();
                Box::new(Row { copies, origin, motion: *motion, cells: [0.0; 2] })
            });
            Some(Period { step, mirror, row })
        });
        // Two endless repeats along one line would pile up without end.
        let is_replaced = |outer: &Period| {
            own.iter().flatten().any(|own| own.step.normalize().cross(outer.step.normalize()).length() < 1e-9)
        };
        Self([0, 1].map(|axis| match (&own[axis], &self.0[axis]) {
            (Some(own), _) => Some(own.clone()),
            (None, Some(outer)) if !is_replaced(outer) => Some(outer.clone()),
            (None, _) => None,
        }))
    }

    /// For the scene's camera and clock, on a plane of this `motion`. `None` if they do not change it.
    pub(super) fn at_present(&self, motion: &Motion, scene: &Scene) -> Option<Self> {
        if !self.has_end() && !self.has_drifting_mirror(motion) {
            return None;
        }
        let mut present = self.clone();
        for (axis, period) in present.0.iter_mut().enumerate() {
            let Some(Period { step, mirror, row }) = period else { continue };
            if let Some(mirror) = mirror {
                let lead = mirror.motion.shift(scene).translation - motion.shift(scene).translation;
                mirror.flip.translation += lead - mirror.flip.matrix3 * lead;
            }
            if let Some(row) = row {
                row.cells = row.present_cells(axis, step[axis], scene);
            }
        }
        Some(present)
    }

    /// Whether a plane of this `motion` moves otherwise than a layer that mirrors it.
    pub(super) fn has_drifting_mirror(&self, motion: &Motion) -> bool {
        self.0.iter().flatten().flat_map(|period| &period.mirror).any(|mirror| mirror.motion != *motion)
    }

    pub(super) fn has_end(&self) -> bool {
        self.0.iter().flatten().any(|period| period.row.is_some())
    }

    /// The first and the last cell that is drawn on `axis`. `None` if there is no end to them.
    pub(super) fn drawn_cells(&self, axis: usize) -> Option<[f64; 2]> {
        Some(self.0[axis].as_ref()?.row.as_ref()?.cells)
    }

    pub(super) fn axes(&self) -> [bool; 2] {
        self.0.each_ref().map(Option::is_some)
    }

    pub(super) fn repeats(&self) -> bool {
        self.axes() != [false; 2]
    }

    /// From the copy at rest to the one in `cell`.
    pub(super) fn place(&self, cell: DVec2) -> DAffine3 {
        let mut place = DAffine3::IDENTITY;
        for (period, number) in self.0.iter().zip(cell.to_array()) {
            if let Some(Period { mirror: Some(mirror), .. }) = period
                && number % 2.0 != 0.0
            {
                place = mirror.flip * place;
            }
        }
        let [x, y] = self.steps();
        place.translation += x * cell.x + y * cell.y;
        place
    }

    /// What lies beyond each edge of `quad`: its own next copy, if it fills the period exactly.
    pub(super) fn edges(&self, quad: &Quad) -> [Edge; 2] {
        let edge = |period: &Option<Period>, side: DVec3| match period {
            Some(period) if period.step.distance(side) > 1e-6 * side.length() => Edge::Clamp,
            Some(Period { mirror: Some(_), .. }) => Edge::Mirror,
            Some(_) => Edge::Wrap,
            None => Edge::Clamp,
        };
        [edge(&self.0[0], quad.u), edge(&self.0[1], -quad.v)]
    }

    /// The cells in which `frustum` may see something of `bounds`.
    pub(super) fn cells(&self, bounds: &Bounds, frustum: &Frustum) -> Cells {
        let mirrors = self.0.iter().flatten().filter_map(|period| period.mirror.as_ref());
        let bounds = mirrors.fold(*bounds, |bounds, mirror| bounds.union(&bounds.transformed(&mirror.flip)));
        let steps = self.steps();
        // Copies that lie exactly behind each other, or do not exist, count as one.
        let ends = steps.map(|step| frustum.ignores_step(step).then_some(0.0));
        let mut limits = frustum.limits(&bounds, steps, ends);
        for axis in 0..2 {
            if let Some([first, last]) = self.drawn_cells(axis) {
                // Half a cell more, which rounding cannot take a whole one from.
                limits.hold(axis, [first - 0.5, last + 0.5]);
            }
        }
        let runs_back = |axis: usize| self.drawn_cells(axis).is_some() && heading(axis, steps[axis][axis]) < 0.0;
        Cells { limits, runs_back: [0, 1].map(runs_back) }
    }

    pub(super) fn mirrors(&self) -> [bool; 2] {
        self.0.each_ref().map(|period| period.as_ref().is_some_and(|period| period.mirror.is_some()))
    }

    pub(super) fn steps(&self) -> [DVec3; 2] {
        self.0.each_ref().map(|period| period.as_ref().map_or(DVec3::ZERO, |period| period.step))
    }
}

impl Row {
    /// `step` is the length of a period on `axis`.
    fn present_cells(&self, axis: usize, step: f64, scene: &Scene) -> [f64; 2] {
        let Copies { before, after, from, offset, ratio } = self.copies;
        let from = from * scene.viewport().design + offset - ratio * scene.view().camera;
        let origin = self.origin + self.motion.shift(scene).translation.truncate();
        let heading = heading(axis, step);
        // A copy that starts on the point itself must not be lost to rounding.
        let middle = ((from - origin)[axis] / step * heading + 1e-6).floor();
        let [a, b] = [middle - f64::from(before), middle + f64::from(after)].map(|number| number * heading);
        // A row that is turned across its axis has no place along it.
        if middle.is_finite() { [a.min(b), a.max(b)] } else { [-f64::from(before), f64::from(after)] }
    }
}

/// 1 if cells that lie `step` apart on `axis` run to the right or downwards, as `copies` are counted and drawn. Else -1.
fn heading(axis: usize, step: f64) -> f64 {
    (step * [1.0, -1.0][axis]).signum()
}

/// The cells of a lattice that lie within some limits.
pub(super) struct Cells {
    limits: Limits,
    /// Whether they are visited from the highest number down, on each axis.
    runs_back: [bool; 2],
}

impl Cells {
    /// Calls `visit` for each cell while `budget` lasts.
    pub fn visit(&self, budget: &mut Budget, mut visit: impl FnMut(DVec2, &mut Budget)) {
        for row in whole_numbers(self.limits.t_range(), self.runs_back[1]) {
            if !budget.spend(1) {
                return;
            }
            for column in whole_numbers(self.limits.s_range(row), self.runs_back[0]) {
                if !budget.spend(1) {
                    return;
                }
                visit(DVec2::new(column, row), budget);
            }
        }
    }

    pub fn are_more_than(&self, limit: usize) -> bool {
        let mut budget = Budget::new(limit);
        self.visit(&mut budget, |_, _| {});
        budget.is_overdrawn()
    }
}

fn whole_numbers(range: Option<(f64, f64)>, runs_back: bool) -> impl Iterator<Item = f64> {
    let (low, high) = range.unwrap_or((1.0, 0.0));
    let first = low.ceil();
    let count = high.floor() - first + 1.0;
    (0..count as u64).map(move |index| if runs_back { high.floor() - index as f64 } else { first + index as f64 })
}
