//! Where the copies of a repeating plane lie.

use glam::{DAffine3, DMat3, DVec2, DVec3};

use super::{
    Budget,
    geometry::{Bounds, Frustum, Limits, Quad},
};
use crate::{
    art::Edge,
    scene::{
        Node,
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
            Some(Period { step, mirror })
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

    /// For a plane that moves otherwise than a layer that mirrors it. `lead` tells how far that layer is ahead.
    pub(super) fn with_mirrors_moved(&self, motion: &Motion, lead: impl Fn(&Motion) -> DVec3) -> Option<Self> {
        let mut mirrors = self.0.iter().flatten().flat_map(|period| &period.mirror);
        if mirrors.all(|mirror| mirror.motion == *motion) {
            return None;
        }
        let mut moved = self.clone();
        for mirror in moved.0.iter_mut().flatten().filter_map(|period| period.mirror.as_deref_mut()) {
            let lead = lead(&mirror.motion);
            mirror.flip.translation += lead - mirror.flip.matrix3 * lead;
        }
        Some(moved)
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
        Cells(frustum.limits(&bounds, steps, ends))
    }

    pub(super) fn mirrors(&self) -> [bool; 2] {
        self.0.each_ref().map(|period| period.as_ref().is_some_and(|period| period.mirror.is_some()))
    }

    pub(super) fn steps(&self) -> [DVec3; 2] {
        self.0.each_ref().map(|period| period.as_ref().map_or(DVec3::ZERO, |period| period.step))
    }
}

/// The cells of a lattice that lie within some limits.
pub(super) struct Cells(Limits);

impl Cells {
    /// Calls `visit` for each cell while `budget` lasts.
    pub fn visit(&self, budget: &mut Budget, mut visit: impl FnMut(DVec2, &mut Budget)) {
        for row in whole_numbers(self.0.t_range()) {
            if !budget.spend(1) {
                return;
            }
            for column in whole_numbers(self.0.s_range(row)) {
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

fn whole_numbers(range: Option<(f64, f64)>) -> impl Iterator<Item = f64> {
    let (low, high) = range.unwrap_or((1.0, 0.0));
    let first = low.ceil();
    let count = high.floor() - first + 1.0;
    (0..count as u64).map(move |index| first + index as f64)
}
