//! The straight edges at which a layer's paint ends.

use glam::DVec2;

use super::{
    mask::{ENDLESS, HAIR, Mask, Span, merged},
    stage::{Stage, Trial},
    stratum::{Piece, Stratum},
};
use crate::{base::Rect, scene::Slot};

/// In heights of the view: the shortest cut that counts, and the widest opening that is taken for a slip.
const SHORTEST_CUT: f64 = 0.005;
const WIDEST_SLIT: f64 = 0.012;
/// An opening that is a larger share of its neighbours than this is a pattern, such as a fence's.
const SLIT_SHARE: f64 = 0.025;
/// A change of colour that can be seen, and one that is plain.
const FAINT: f32 = 5.0 / 255.0;
const PLAIN: f32 = 40.0 / 255.0;
const MOST_SLITS: usize = 8;

/// Tells an edge from the others of a scene, in any window.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EdgeId {
    /// Of its plane.
    pub owner: Slot,
    pub axis: usize,
    /// On the right, or at the bottom.
    pub is_far: bool,
    /// The largest node that ends there.
    pub piece: Slot,
}

/// In pixels, at the start camera.
pub(super) struct Edge {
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

pub(super) fn of(stage: &Stage<'_>, stratum: &Stratum) -> Vec<Edge> {
    let (mut edges, height) = (Vec::new(), stage.view.size().min_element());
    for axis in 0..2 {
        let extents = stratum.extents(axis);
        let (Some(&first), Some(&last)) = (extents.first(), extents.last()) else { continue };
        let period = stratum.plane.period[axis];
        let next_copy = period.map(|period| first.map(|end| end + period));
        let slit = |(before, after): (&Span, &Span)| {
            let (width, around) = (after[0] - before[1], length(*before).min(length(*after)));
            let is_slit = HAIR < width && width <= (height * WIDEST_SLIT).min(around * SLIT_SHARE);
            edge(stratum, axis, true, is_slit.then_some(*before)?, height)
                .map(|edge| Edge { slit: Some(width), ..edge })
        };
        let slits: Vec<_> =
            extents.iter().zip(extents[1..].iter().chain(&next_copy)).filter_map(slit).take(MOST_SLITS).collect();
        let has_ends =
            next_copy.is_none_or(|next| next[0] - last[1] > HAIR) && slits.iter().all(|slit| slit.at != last[1]);
        let ends =
            [(false, first), (true, last)].into_iter().filter(|&(is_far, _)| has_ends && (is_far || period.is_none()));
        edges.extend(ends.filter_map(|(is_far, extent)| edge(stratum, axis, is_far, extent, height)).chain(slits));
    }
    edges
}

fn edge(stratum: &Stratum, axis: usize, is_far: bool, extent: Span, height: f64) -> Option<Edge> {
    let at = extent[usize::from(is_far)];
    let ends_there =
        |piece: &&Piece| piece.stamp.is_upright() && (piece.paint.span(axis)[usize::from(is_far)] - at).abs() < HAIR;
    let cuts_of = |piece: &Piece| {
        let cuts = &piece.shape.cuts[axis][usize::from(is_far != piece.stamp.is_flipped(axis))];
        Vec::from_iter(
            cuts.iter().map(|&cut| piece.stamp.place(Rect::from_spans(axis, [0.0, 1.0], cut)).span(1 - axis)),
        )
    };
    let mut cuts = merged(stratum.pieces.iter().filter(ends_there).flat_map(cuts_of).collect());
    cuts.retain(|&cut| length(cut) >= height * SHORTEST_CUT);
    let piece = stratum.pieces.iter().find(ends_there).filter(|_| !cuts.is_empty())?;
    let is_border = piece.is_tiles || (piece.stamp.place(Rect::UNIT).span(axis)[usize::from(is_far)] - at).abs() < HAIR;
    let id = EdgeId { owner: stratum.plane.owner, axis, is_far, piece: piece.stamp.slot };
    Some(Edge { id, at, cuts, depth: length(extent), slit: None, is_border })
}

pub(super) fn length([low, high]: Span) -> f64 {
    high - low
}

impl Edge {
    /// The direction away from the paint.
    pub fn outward(&self) -> f64 {
        if self.id.is_far { 1.0 } else { -1.0 }
    }

    /// What lies beyond the cuts, between two distances from them.
    pub fn beyond(&self, stratum: &Stratum, distances: Span) -> Mask {
        let [a, b]: Span = distances.map(|distance| self.at + self.outward() * distance);
        let rects = self.cuts.iter().map(|&cut| Rect::from_spans(self.id.axis, [a.min(b), a.max(b)], cut));
        Mask::inside(&rects.collect::<Vec<_>>(), stratum.plane.period)
    }

    /// The pixels that lie just outside it.
    pub fn rim(&self, stratum: &Stratum) -> Mask {
        self.beyond(stratum, [0.0, self.slit.unwrap_or(1.0).min(1.0)])
    }

    /// How plainly it shows at a `pixel` of its rim.
    pub fn plainness(&self, trial: &mut Trial<'_>, pixel: DVec2) -> f32 {
        let inside = pixel - DVec2::AXES[self.id.axis] * self.outward();
        let step = trial.effect(inside, self.id.owner) - trial.effect(pixel, self.id.owner);
        if step < FAINT { 0.0 } else { (step / PLAIN).min(1.0) }
    }

    /// The distance to a layer that keeps pace with this one and goes on beyond it, if there is one.
    pub fn way_to_next(&self, stage: &Stage<'_>, stratum: &Stratum) -> Option<f64> {
        let (axis, far) = (self.id.axis, usize::from(self.id.is_far));
        let distance = |other: &Stratum| {
            let span = |axis: usize| other.plane.period[axis].map_or(Some(other.bounds?.span(axis)), |_| Some(ENDLESS));
            let ([start, end], [low, high]) = (
                span(axis).map(|span| [span[1 - far], span[far]].map(|end| (end - self.at) * self.outward()))?,
                span(1 - axis)?,
            );
            let is_next = (other.plane.by_camera[axis] - stratum.plane.by_camera[axis]).abs() < 1e-9
                && start > HAIR - self.depth
                && end >= 1.0
                && self.cuts.iter().all(|cut| (low..=high).contains(&cut[0].midpoint(cut[1])));
            // Something small may end a layer, but is not what it was meant to reach.
            (is_next && (start <= HAIR || end - start >= stage.view.size()[axis] / 2.0)).then_some(start.max(0.0))
        };
        stage
            .strata
            .iter()
            .filter(|other| other.plane.owner != stratum.plane.owner)
            .filter_map(distance)
            .reduce(f64::min)
    }
}
