//! What is said of a cut edge that shows, and what would mend it.

use glam::DVec2;

use super::{
    RawFinding, Remedy, Spot, at_least,
    coverage::PlaneCoverage,
    edges::{PaintEdge, Side},
    model::{Evidence, Travel, WindowModel},
};
use crate::{
    base::Rect,
    scene::{Content, FindingKind, Node},
};

/// A layer of no more than this ratio is so far away that no one misses its rise and fall.
const FAR: f64 = 0.3;

/// A cut edge that shows.
pub(super) struct Gap {
    /// Larger for the window that asks more of the remedy.
    pub urgency: f64,
    pub fault: RawFinding,
}

/// What the advice on a gap rests on.
struct Case<'a> {
    edge: &'a PaintEdge,
    /// The layer, or else the node that ends at the edge.
    node: &'a Node,
    /// How many points are missing. Infinite if no number is enough.
    points: f64,
    /// Whether the layer goes on beyond a narrow opening.
    is_joint: bool,
    /// Whether the edge lies across the camera's main axis.
    is_on_main_axis: bool,
    repeats_across: bool,
    /// Whether the edge would never show if the layer did not follow the camera on its axis.
    may_stand_still: bool,
    /// The camera's last place at which the edge is out of view. `None` if the camera does not bring it in.
    camera_limit: Option<CameraLimit>,
}

#[derive(Clone, Copy)]
struct CameraLimit {
    is_max: bool,
    limit: f64,
}

/// Words the fault and its remedy. The planes from `first_rank` on may hide the edge.
pub(super) fn describe_gap(
    model: &WindowModel<'_>,
    index: usize,
    edge: &PaintEdge,
    travel: Travel,
    evidence: Evidence,
    first_rank: u32,
    what: &str,
) -> Gap {
    let coverage = &model.coverages[index];
    let axis = edge.id.axis;
    let is_layer = model.scene.node_at(edge.id.owner).layer().is_some();
    let slot = if is_layer { edge.id.owner } else { edge.id.member };
    let opening = edge.slit.or_else(|| Some(coverage.plane.period[axis]? - coverage.bounds?.size()[axis]));
    let shortfall = opening.unwrap_or_else(|| {
        shortfall(model, coverage, edge, travel, first_rank)
            .min(edge.distance_to_next(model, coverage).unwrap_or(f64::INFINITY))
    });
    let rate = coverage.plane.by_camera[axis];
    let spare = (edge.at - edge.id.side.of(model.view.span(axis))) * edge.outward();
    let follows_camera = matches!(travel, Travel::Camera(_)) && rate != 0.0;
    let camera_limit = follows_camera.then(|| {
        let limit = model.start().camera[axis] - spare * edge.outward() / rate;
        let is_max = rate * edge.outward() < 0.0;
        // Adding 0 turns -0 into 0.
        CameraLimit { is_max, limit: if is_max { limit.floor() } else { limit.ceil() } + 0.0 }
    });
    let case = Case {
        edge,
        node: model.scene.node_at(slot),
        points: at_least(model.points(shortfall, axis)),
        is_joint: opening.is_some(),
        is_on_main_axis: axis == model.scene.settings().main_axis(),
        repeats_across: coverage.plane.period[1 - axis].is_some(),
        may_stand_still: is_layer && follows_camera && spare > -0.5,
        camera_limit,
    };

    let message = format!("{what} {}", if case.is_joint { "at a joint" } else { case.side() });
    let anchor = model.scene.node_at(edge.id.member).anchor();
    let fault = RawFinding {
        witness: Some(evidence.witness),
        spot: Some(Spot { area: Rect { min: evidence.pixel, max: evidence.pixel }, is_covered: false }),
        remedies: case.remedies(),
        ..RawFinding::new(FindingKind::Gap, slot, message, case.hint(anchor))
    };
    let width = f64::from(evidence.witness.size[axis]);
    // Where no width is enough, the widest window has the tightest bound.
    let urgency = if shortfall.is_finite() { case.points } else { 1e30 * model.points(width, axis) };
    Gap { urgency, fault }
}

impl Case<'_> {
    fn side(&self) -> &'static str {
        self.edge.id.side.name(self.edge.id.axis)
    }

    /// A sky or far hills, whose edge shows only as the camera rises or falls.
    fn should_stand_still(&self) -> bool {
        let is_far = self.node.layer().is_some_and(|layer| layer.ratio[1 - self.edge.id.axis] <= FAR);
        self.may_stand_still && is_far && !self.is_on_main_axis
    }

    /// Scenery goes on along the camera's way. Across it, a second sky or moon would be absurd.
    fn may_repeat(&self) -> bool {
        self.node.layer().is_some() && (self.is_on_main_axis || matches!(self.node.content(), Content::Fill(_)))
    }

    /// `anchor` is that of the node that ends at the edge.
    fn hint(&self, anchor: DVec2) -> String {
        let Self { points, .. } = *self;
        let axis = self.edge.id.axis;
        let measure = ["width", "height"][axis];
        let name = ["X", "Y"][axis];
        let repeat = if self.repeats_across { "XY" } else { name };
        // A size grows away from the anchor, which is at the lower left unless it is set.
        let grows_there = self.edge.id.side == [Side::High, Side::Low][axis] && anchor[axis] == 0.0;
        let need = if grows_there {
            format!("{points} more points of {measure}")
        } else {
            format!("{points} more points of {measure} {}, with its other edge kept in place", self.side())
        };
        match (self.node.layer(), self.camera_limit) {
            _ if self.is_joint => format!(
                "close the opening of {points} points: it needs that much more {measure}, or that much less spacing"
            ),
            (Some(layer), _) if self.should_stand_still() => {
                let mut ratio = layer.ratio;
                ratio[axis] = 0.0;
                let other_way = if points.is_finite() { format!(", or {need}") } else { String::new() };
                format!("it needs a {name} ratio of 0, as in `ratio: ({}, {})`{other_way}", ratio.x, ratio.y)
            }
            _ if points.is_finite() && self.may_repeat() => format!("it needs {need}, or `repeat: {repeat}`"),
            _ if points.is_finite() => format!("it needs {need}"),
            (_, None) => format!("`autoscroll` carries it off, so it needs `repeat: {repeat}`"),
            (_, Some(CameraLimit { is_max, limit })) => {
                let bound = if is_max { "max" } else { "min" };
                format!(
                    "the camera has no `{bound}` on {name}: give it one of {limit}, or give the layer `repeat: {repeat}`"
                )
            }
        }
    }

    fn remedies(&self) -> Vec<Remedy> {
        let axis = self.edge.id.axis;
        // Pixels count down, and points up.
        let outward = self.edge.outward() * [1.0, -1.0][axis];
        let extend = Remedy::Extend { axis, points: self.points * outward };
        let stand_still = Remedy::Ratio { axis, ratio: 0.0 };
        if self.is_joint {
            return vec![Remedy::Trim { axis }];
        }
        let mut remedies = Vec::new();
        if self.should_stand_still() {
            remedies.push(stand_still);
        }
        let is_carried_off = self.camera_limit.is_none() && self.points.is_infinite();
        if self.node.layer().is_some() && (self.is_on_main_axis || is_carried_off) {
            remedies.extend([false, true].map(|mirrors| Remedy::Repeat { axis, mirrors }));
        }
        if self.points.is_finite() {
            remedies.extend([Remedy::Shift(DVec2::AXES[axis] * self.points * outward), extend]);
        }
        if self.may_stand_still && !self.is_on_main_axis && !self.should_stand_still() {
            remedies.push(stand_still);
        }
        remedies.extend(self.camera_limit.map(|CameraLimit { is_max, limit }| Remedy::LimitCamera {
            axis,
            is_max,
            limit,
        }));
        remedies
    }
}

/// How many pixels further the edge would have to lie, never to show.
fn shortfall(
    model: &WindowModel<'_>,
    coverage: &PlaneCoverage,
    edge: &PaintEdge,
    travel: Travel,
    first_rank: u32,
) -> f64 {
    let axis = edge.id.axis;
    let rate = travel.rate(coverage)[edge.id.axis];
    let range = match travel {
        Travel::Camera(bounds) => bounds.span(axis).map(|end| end - model.start().camera[axis]),
        Travel::Clock(moving) => [0.0, if moving == axis { f64::INFINITY } else { 0.0 }],
    };
    let border = edge.id.side.of(model.view.span(axis));
    let [a, b] = range.map(|end| {
        let moved = if rate == 0.0 { 0.0 } else { rate * end };
        (border - edge.at - moved) * edge.outward()
    });
    let out_of_view = a.max(b);
    // It may get behind another layer before it gets out of the view.
    let shows = |distance: f64| {
        let beyond = edge.beyond(coverage, [distance, out_of_view + 1.0]);
        model.can_show((&beyond, coverage), travel, |other| other.ranks[0] >= first_rank) != Some(false)
    };
    if !out_of_view.is_finite() || shows(out_of_view - 1.0) {
        return out_of_view;
    }
    let mut low = 0.0;
    let mut high = out_of_view;
    while high - low > 0.01_f64.max(high * 1e-6) {
        let middle = (low + high) / 2.0;
        if shows(middle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}
