//! The straight edges at which a layer's paint ends.

use glam::DVec2;

use super::{
    coverage::{NodeCoverage, PlaneCoverage},
    mask::{ENDLESS, EPSILON, Mask, Span, merged},
    model::{PixelSampler, WindowModel},
};
use crate::{base::Rect, scene::Slot};

/// In heights of the view: the shortest cut that counts, and the widest opening that is taken for a slip.
const SHORTEST_CUT: f64 = 0.005;
const WIDEST_SLIT: f64 = 0.012;
/// An opening that is a larger share of its neighbours than this is a pattern, such as a fence's.
const SLIT_SHARE: f64 = 0.025;
/// A change of colour that can just be seen, and one that is obvious.
const FAINT: f32 = 5.0 / 255.0;
const OBVIOUS: f32 = 40.0 / 255.0;
const MOST_SLITS: usize = 8;

/// One end of an axis, in the window's pixels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    /// The left, or the top.
    Low,
    /// The right, or the bottom.
    High,
}

impl Side {
    /// This end of a span, or of any other pair that runs from low to high.
    pub fn of<T>(self, [low, high]: [T; 2]) -> T {
        match self {
            Self::Low => low,
            Self::High => high,
        }
    }

    /// In words, of something on `axis`.
    pub fn name(self, axis: usize) -> &'static str {
        self.of([["on its left", "on its right"], ["above it", "below it"]][axis])
    }

    fn opposite(self) -> Self {
        self.of([Self::High, Self::Low])
    }
}

/// Tells an edge from the others of a scene, in any window.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EdgeId {
    /// Of its plane.
    pub owner: Slot,
    pub axis: usize,
    pub side: Side,
    /// The largest node that ends there.
    pub member: Slot,
}

/// In pixels, at the start camera.
pub(super) struct PaintEdge {
    pub id: EdgeId,
    /// Its place on its axis, and the stretches of the other axis that are cut.
    pub at: f64,
    pub cuts: Vec<Span>,
    /// How far the paint runs back from it.
    pub depth: f64,
    /// The width of the opening beyond it, if the layer goes on after a narrow one.
    pub slit: Option<f64>,
    /// Whether it lies on the border of a node's box, and not within an image.
    pub is_border: bool,
}

/// The cut edges of a plane: its ends on each axis, and the near sides of narrow openings within it.
pub(super) fn of(model: &WindowModel<'_>, coverage: &PlaneCoverage) -> Vec<PaintEdge> {
    let mut edges = Vec::new();
    let height = model.view.size().min_element();
    for axis in 0..2 {
        let extents = coverage.extents(axis);
        let (Some(&first), Some(&last)) = (extents.first(), extents.last()) else { continue };
        let period = coverage.plane.period[axis];
        let next_copy = period.map(|period| first.map(|end| end + period));
        let slit = |(&before, &after): (&Span, &Span)| {
            let width = after[0] - before[1];
            let widest = (height * WIDEST_SLIT).min(length(before).min(length(after)) * SLIT_SHARE);
            if width <= EPSILON || width > widest {
                return None;
            }
            Some(PaintEdge { slit: Some(width), ..edge(coverage, axis, Side::High, before, height)? })
        };
        let neighbours = extents.iter().zip(extents[1..].iter().chain(&next_copy));
        let slits: Vec<_> = neighbours.filter_map(slit).take(MOST_SLITS).collect();
        let meets_next_copy = next_copy.is_some_and(|next| next[0] - last[1] <= EPSILON);
        let ends_in_slit = slits.iter().any(|slit| slit.at == last[1]);
        if !meets_next_copy && !ends_in_slit {
            // The opening between two copies is listed once, at the high end.
            if period.is_none()
                && let Some(edge) = edge(coverage, axis, Side::Low, first, height)
            {
                edges.push(edge);
            }
            if let Some(edge) = edge(coverage, axis, Side::High, last, height) {
                edges.push(edge);
            }
        }
        edges.extend(slits);
    }
    edges
}

/// The edge at one `side` of an `extent` of paint, if that is cut off there.
fn edge(coverage: &PlaneCoverage, axis: usize, side: Side, extent: Span, height: f64) -> Option<PaintEdge> {
    let at = side.of(extent);
    let ends_there = |member: &&NodeCoverage| {
        member.snapshot.is_upright() && (side.of(member.paint.span(axis)) - at).abs() < EPSILON
    };
    let cuts_of = |member: &NodeCoverage| {
        let own_side = if member.snapshot.is_flipped(axis) { side.opposite() } else { side };
        let cuts = own_side.of(member.shape.cuts[axis].each_ref());
        Vec::from_iter(
            cuts.iter().map(|&cut| member.snapshot.place(Rect::from_spans(axis, [0.0, 1.0], cut)).span(1 - axis)),
        )
    };
    let mut cuts = merged(coverage.members.iter().filter(ends_there).flat_map(cuts_of).collect());
    cuts.retain(|&cut| length(cut) >= height * SHORTEST_CUT);
    if cuts.is_empty() {
        return None;
    }
    let member = coverage.members.iter().find(ends_there)?;
    let is_border = member.is_tiles || (side.of(member.snapshot.place(Rect::UNIT).span(axis)) - at).abs() < EPSILON;
    let id = EdgeId { owner: coverage.plane.owner, axis, side, member: member.snapshot.slot };
    Some(PaintEdge { id, at, cuts, depth: length(extent), slit: None, is_border })
}

pub(super) fn length([low, high]: Span) -> f64 {
    high - low
}

impl PaintEdge {
    /// The direction away from the paint.
    pub fn outward(&self) -> f64 {
        self.id.side.of([-1.0, 1.0])
    }

    /// What lies beyond the cuts, between two distances from them.
    pub fn beyond(&self, coverage: &PlaneCoverage, distances: Span) -> Mask {
        let [a, b]: Span = distances.map(|distance| self.at + self.outward() * distance);
        let rects = self.cuts.iter().map(|&cut| Rect::from_spans(self.id.axis, [a.min(b), a.max(b)], cut));
        Mask::inside(&rects.collect::<Vec<_>>(), coverage.plane.period)
    }

    /// The pixels that lie just outside it.
    pub fn rim(&self, coverage: &PlaneCoverage) -> Mask {
        self.beyond(coverage, [0.0, self.slit.unwrap_or(1.0).min(1.0)])
    }

    /// How clearly it shows at a `pixel` of its rim, from 0 to 1.
    pub fn contrast(&self, sampler: &mut PixelSampler<'_>, pixel: DVec2) -> f32 {
        let inside = pixel - DVec2::AXES[self.id.axis] * self.outward();
        let step = sampler.effect(inside, self.id.owner) - sampler.effect(pixel, self.id.owner);
        if step < FAINT { 0.0 } else { (step / OBVIOUS).min(1.0) }
    }

    /// The distance to a layer that keeps pace with this one and goes on beyond it, if there is one.
    pub fn distance_to_next(&self, model: &WindowModel<'_>, coverage: &PlaneCoverage) -> Option<f64> {
        let EdgeId { axis, side, .. } = self.id;
        let distance = |other: &PlaneCoverage| {
            let span = |axis: usize| match other.plane.period[axis] {
                Some(_) => Some(ENDLESS),
                None => other.bounds.map(|bounds| bounds.span(axis)),
            };
            // How far beyond this edge the other layer starts and ends.
            let along = span(axis)?;
            let start = (side.opposite().of(along) - self.at) * self.outward();
            let end = (side.of(along) - self.at) * self.outward();
            let [low, high] = span(1 - axis)?;
            let is_next = (other.plane.by_camera[axis] - coverage.plane.by_camera[axis]).abs() < 1e-9
                && start > EPSILON - self.depth
                && end >= 1.0
                && self.cuts.iter().all(|cut| (low..=high).contains(&cut[0].midpoint(cut[1])));
            // Something small may end a layer, but is not what it was meant to reach.
            let is_neighbour = start <= EPSILON || end - start >= model.view.size()[axis] / 2.0;
            (is_next && is_neighbour).then_some(start.max(0.0))
        };
        model
            .coverages
            .iter()
            .filter(|other| other.plane.owner != coverage.plane.owner)
            .filter_map(distance)
            .reduce(f64::min)
    }
}
