//! Gaps: a layer's cut edge that comes into view, and the background where the scene was meant to be covered.
//!
//! The artist has seen the start view at the design size, so that view tells what was meant.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::{
    Fault, at_least,
    edges::{self, Edge, EdgeId, length},
    mask::HAIR,
    stage::{Sighting, Stage, Travel, Trial},
    stratum::Stratum,
};
use crate::{
    base::Rect,
    scene::{Content, FindingKind, Slot},
};

/// The start view is looked at in this many places.
const SAMPLES: u32 = 1500;
/// If the background shows in no more of it than this, it is a slip and not the sky.
const SLIP_SHARE: f64 = 0.03;
/// So is this much, if it lies between the nodes' boxes and does not take up the top of the view.
const OPENING_SHARE: f64 = 0.15;
const TOP: f64 = 0.04;
/// Less of the background than this does not show.
const FAINT: f32 = 0.06;
/// Paint that runs across this share of the view was meant to run across all of it.
const SPANNING: f64 = 0.9;
const SLIM: f64 = 0.15;
/// The edges that are looked at in one window, of the largest layers first.
const MOST_EDGES: usize = 256;

pub(super) struct Search {
    travels: Vec<Travel>,
    /// The planes that hide the background in the start view, unless that is meant to show.
    backdrops: BTreeSet<Slot>,
    /// The edges that were not meant to be seen.
    cuts: BTreeSet<EdgeId>,
    /// For each, the most points that it lacks in any window.
    found: BTreeMap<EdgeId, (f64, Fault)>,
    /// A gap that no cut edge accounts for.
    hole: Option<Fault>,
    /// Whether the background shows beyond a cut edge, plainly or in the edge's own colour.
    is_explained: bool,
}

impl Search {
    /// `stage` has the design size.
    pub fn new(stage: &mut Stage<'_>) -> Self {
        let (range, backdrops) = (camera_range(stage), backdrops(stage));
        let main_axis = usize::from(range.size().y > range.size().x);
        let mut cuts = BTreeSet::new();
        for (index, edge) in all_edges(stage) {
            let is_backdrop = backdrops.contains(&edge.id.owner);
            cuts.extend(is_cut(stage, index, &edge, main_axis, is_backdrop).then_some(edge.id));
        }
        Self { travels: Vec::new(), backdrops, cuts, found: BTreeMap::new(), hole: None, is_explained: false }
    }

    pub fn look(&mut self, stage: &mut Stage<'_>) {
        let drifts = |&axis: &usize| stage.strata.iter().any(|stratum| stratum.plane.by_time[axis] != 0.0);
        self.travels =
            [Travel::Camera(camera_range(stage))].into_iter().chain((0..2).filter(drifts).map(Travel::Clock)).collect();
        let (cuts, others): (Vec<_>, Vec<_>) =
            all_edges(stage).into_iter().partition(|(_, edge)| self.cuts.contains(&edge.id));
        for (index, edge) in cuts {
            let fault =
                self.against_background(stage, index, &edge).or_else(|| self.against_anything(stage, index, &edge));
            if let Some(fault) = fault.filter(|fault| self.found.get(&edge.id).is_none_or(|known| fault.0 > known.0)) {
                self.found.insert(edge.id, fault);
            }
        }
        if self.backdrops.is_empty() || self.is_explained || self.hole.is_some() {
            return;
        }
        let Some(sighting) = self.travels.iter().find_map(|&travel| stage.find(None, travel, |_| true, background))
        else {
            return;
        };
        let mut blamed = others.iter().filter_map(|(index, edge)| self.against_background(stage, *index, edge));
        let blamed = blamed.next().map(|(_, fault)| fault);
        self.hole = blamed.or_else(|| (!self.is_explained).then(|| self.hole(stage, sighting)));
        self.is_explained = false;
    }

    pub fn finish(self) -> impl Iterator<Item = Fault> {
        self.found.into_values().map(|(_, fault)| fault).chain(self.hole.filter(|_| !self.is_explained))
    }

    fn against_background(&mut self, stage: &mut Stage<'_>, index: usize, edge: &Edge) -> Option<(f64, Fault)> {
        let rim = self.backdrops.contains(&edge.id.owner).then(|| edge.rim(&stage.strata[index]))?;
        let travel = *self
            .travels
            .iter()
            .find(|&&travel| stage.find(Some((&rim, index)), travel, |_| true, background).is_some())?;
        self.is_explained = true;
        let judge = |trial: &mut Trial<'_>, pixel| background(trial, pixel) * edge.plainness(trial, pixel);
        let sighting = stage.find(Some((&rim, index)), travel, |_| true, judge)?;
        Some(fault(stage, index, edge, (travel, sighting), 0, "lets the background show"))
    }

    fn against_anything(&self, stage: &mut Stage<'_>, index: usize, edge: &Edge) -> Option<(f64, Fault)> {
        let (rim, rank) = (edge.rim(&stage.strata[index]), stage.strata[index].ranks[1]);
        let find = |&travel: &Travel| {
            let judge = |trial: &mut Trial<'_>, pixel| edge.plainness(trial, pixel);
            Some((travel, stage.find(Some((&rim, index)), travel, |other| other.ranks[0] > rank, judge)?))
        };
        let found = self.travels.iter().find_map(find)?;
        Some(fault(stage, index, edge, found, rank + 1, "shows a cut edge"))
    }

    fn hole(&self, stage: &mut Stage<'_>, Sighting { witness, pixel, .. }: Sighting) -> Fault {
        let (view, slot) = (stage.view, stage.at_start().backdrop(pixel).or(self.backdrops.first().copied()));
        let [width, height] = [0, 1].map(|axis| {
            let (mut trial, step) = (stage.at(witness), DVec2::AXES[axis]);
            let mut run = |step: DVec2| {
                let pixels = (1..).map(|steps| pixel + step * f64::from(steps));
                pixels.take_while(|&pixel| view.clamp(pixel) == pixel && background(&mut trial, pixel) > 0.0).count()
            };
            let pixels = 1 + run(step) + run(-step);
            at_least(stage.points(pixels as f64, axis))
        });
        let at = stage.scene.viewport().to_world(pixel).round();
        let stratum = stage.strata.iter().find(|stratum| Some(stratum.plane.owner) == slot);
        let largest = stratum.filter(|stratum| stratum.plane.is_hud).and_then(|stratum| stratum.pieces.first());
        Fault {
            kind: FindingKind::Gap,
            slot: largest.map(|piece| piece.stamp.slot).or(slot).unwrap_or_default(),
            message: "lets the background show".to_owned(),
            hint: format!("cover the {width}×{height} points around ({}, {}) in that view", at.x, at.y),
            witness: Some(witness),
        }
    }
}

fn background(trial: &mut Trial<'_>, pixel: DVec2) -> f32 {
    Some(trial.background(pixel, true)).filter(|&share| share >= FAINT).unwrap_or(0.0)
}

/// The scene's bounds. An axis that has none and that no layer repeats on is not meant for travel, unless neither is.
fn camera_range(stage: &Stage<'_>) -> Rect {
    let (bounds, start) = (stage.scene.camera_range(), stage.start().camera);
    let is_unplanned = [0, 1].map(|axis| {
        let is_carried =
            |stratum: &Stratum| stratum.plane.period[axis].is_some() && stratum.plane.by_camera[axis] != 0.0;
        bounds.span(axis).iter().all(|end| end.is_infinite()) && !stage.strata.iter().any(is_carried)
    });
    let goes_up = !is_unplanned[1] && bounds.size().y > 0.0;
    let repeats_up = stage.strata.iter().any(|stratum| stratum.plane.period[1].is_some());
    let is_held = glam::BVec2::new(is_unplanned[0] && goes_up && repeats_up, is_unplanned[1]);
    Rect { min: DVec2::select(is_held, start, bounds.min), max: DVec2::select(is_held, start, bounds.max) }
}

fn backdrops(stage: &mut Stage<'_>) -> BTreeSet<Slot> {
    // These steps never fall into line with a regular pattern.
    const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
    let (view, mut backdrops) = (stage.view, BTreeSet::new());
    let samples = SAMPLES.min(2_000_000 / (stage.strata.len() as u32 + 1)).max(64);
    let (mut trial, mut bare, mut in_art, mut at_top) = (stage.at_start(), 0.0, 0.0, 0.0);
    for fraction in (0..samples).map(|number| (STEP * f64::from(number) + 0.5).fract()) {
        let (pixel, share) = (view.point(fraction).floor() + 0.5, 1.0 / f64::from(samples));
        if trial.background(pixel, false) >= FAINT {
            bare += share;
            in_art += if trial.is_empty(pixel) { 0.0 } else { share };
            at_top += if fraction.y < TOP { share / TOP } else { 0.0 };
        }
        if bare > SLIP_SHARE && (bare > OPENING_SHARE || in_art > SLIP_SHARE || at_top > 0.5) {
            return BTreeSet::new();
        }
        backdrops.extend(trial.backdrop(pixel));
    }
    backdrops
}

/// Each with the index of its stratum, from the back to the front.
fn all_edges(stage: &Stage<'_>) -> Vec<(usize, Edge)> {
    let view = stage.view.size();
    let is_large = |(_, stratum): &(usize, &Stratum)| {
        stratum.plane.period != [None; 2]
            || stratum.bounds.is_some_and(|bounds| (bounds.size() / view).max_element() > 0.25)
    };
    let strata = stage.strata.iter().enumerate().filter(is_large);
    let edges =
        strata.flat_map(|(index, stratum)| edges::of(stage, stratum).into_iter().map(move |edge| (index, edge)));
    edges.take(MOST_EDGES).collect()
}

/// Whether an edge was not meant to be seen, unlike the top of the ground or the wall of a house.
fn is_cut(stage: &mut Stage<'_>, index: usize, edge: &Edge, main_axis: usize, is_backdrop: bool) -> bool {
    let (stratum, view, axis) = (&stage.strata[index], stage.view, edge.id.axis);
    let Some(bounds) = stratum.bounds.filter(|_| is_backdrop || !stratum.plane.is_hud) else { return false };
    // Tiles that keep pace with the camera are the level itself, which ends where its designer wants.
    let layer = stage.scene.node_at(stratum.plane.owner);
    let is_level =
        matches!(layer.content(), Content::Tiles(_)) && layer.layer().is_some_and(|layer| layer.ratio == DVec2::ONE);
    // An opening between two layers is told once, at its left or its top.
    if is_level && !is_backdrop || edge.way_to_next(stage, stratum).is_some_and(|way| way <= HAIR || !edge.id.is_far) {
        return false;
    }
    let repeats_across = stratum.plane.period[1 - axis].is_some();
    let longest_across = stratum.extents(1 - axis).into_iter().map(length).fold(0.0, f64::max);
    let spans_across = repeats_across || longest_across >= view.size()[1 - axis] * SPANNING;
    let reach = edge.depth / view.size()[axis];
    // A plain rectangle that is slim, and no strip along the view's border, is a wall or a platform.
    let is_plain = matches!(stage.scene.node_at(edge.id.piece).content(), Content::Fill(_));
    let floats = bounds.min.y > view.min.y && bounds.max.y < view.max.y && bounds.size().y < view.size().y * SLIM;
    if is_plain && axis == 0 && !is_backdrop && edge.slit.is_none() && (floats || reach < 0.5 && !repeats_across) {
        return false;
    }
    if edge.slit.is_some() {
        return axis == main_axis || spans_across;
    } else if stratum.plane.period[axis].is_some() || !edge.is_border {
        return false;
    } else if axis == main_axis && !repeats_across && (reach >= SPANNING || index == 0 && spans_across && reach >= 0.5)
    {
        return true;
    }
    let is_in_view = bounds.min[axis] < view.max[axis] && bounds.max[axis] > view.min[axis];
    let is_outside = (edge.at - view.span(axis)[usize::from(edge.id.is_far)]) * edge.outward() > -HAIR;
    if !spans_across || !is_in_view || is_outside {
        return spans_across && is_in_view;
    }
    // The foot of a layer is tucked behind the nearer ones.
    let (rim, rank, start) = (edge.rim(stratum), stratum.ranks[1], stage.start().camera);
    let at_start = Travel::Camera(Rect { min: start, max: start });
    let is_foot = axis == 1 && edge.id.is_far;
    is_foot && stage.can_show((&rim, stratum), at_start, |other| other.ranks[0] > rank) == Some(false)
}

/// Also returns the points that the layer lacks. The strata from `first_rank` on may hide the edge.
fn fault(
    stage: &Stage<'_>,
    index: usize,
    edge: &Edge,
    (travel, sighting): (Travel, Sighting),
    first_rank: u32,
    what: &str,
) -> (f64, Fault) {
    let (stratum, axis) = (&stage.strata[index], edge.id.axis);
    let side = [["on its left", "on its right"], ["above it", "below it"]][axis][usize::from(edge.id.is_far)];
    let (measure, name) = [("width", "X"), ("height", "Y")][axis];
    let is_layer = stage.scene.node_at(edge.id.owner).layer().is_some();
    let opening = edge.slit.or_else(|| Some(stratum.plane.period[axis]? - stratum.bounds?.size()[axis]));
    let lack = opening.unwrap_or_else(|| {
        lack(stage, stratum, edge, travel, first_rank).min(edge.way_to_next(stage, stratum).unwrap_or(f64::INFINITY))
    });
    let points = at_least(stage.points(lack, axis));
    // A size grows away from the anchor, which is at the lower left unless it is set.
    let grows_there = edge.id.is_far == (axis == 0) && stage.scene.node_at(edge.id.piece).anchor()[axis] == 0.0;
    let need = if grows_there {
        format!("{points} more points of {measure}")
    } else {
        format!("{points} more points of {measure} {side}, with its other edge kept in place")
    };
    let repeat = if stratum.plane.period[1 - axis].is_some() { "XY" } else { name };
    let hint = match travel {
        _ if opening.is_some() => format!(
            "close the opening of {points} points: it needs that much more {measure}, or that much less spacing"
        ),
        _ if lack.is_finite() && is_layer => {
            format!("it needs {need}, or `repeat: {repeat}`")
        }
        _ if lack.is_finite() => format!("it needs {need}"),
        Travel::Clock(_) => format!("`autoscroll` carries it off, so it needs `repeat: {repeat}`"),
        Travel::Camera(_) => {
            let rate = stratum.plane.by_camera[axis];
            let limit =
                stage.start().camera[axis] + (stage.view.span(axis)[usize::from(edge.id.is_far)] - edge.at) / rate;
            let (bound, limit) =
                if rate * edge.outward() < 0.0 { ("max", limit.floor()) } else { ("min", limit.ceil()) };
            format!(
                "the camera has no `{bound}` on {name}: give it one of {}, or give the layer `repeat: {repeat}`",
                limit + 0.0
            )
        }
    };
    let slot = if is_layer { edge.id.owner } else { edge.id.piece };
    let message = format!("{what} {}", if opening.is_some() { "at a joint" } else { side });
    let width = f64::from(sighting.witness.size[axis]);
    // Where no width is enough, the widest window has the tightest bound.
    let urgency = if lack.is_finite() { points } else { 1e30 * stage.points(width, axis) };
    (urgency, Fault { kind: FindingKind::Gap, slot, message, hint, witness: Some(sighting.witness) })
}

/// How many pixels further the edge would have to lie, never to show.
fn lack(stage: &Stage<'_>, stratum: &Stratum, edge: &Edge, travel: Travel, first_rank: u32) -> f64 {
    let (axis, rate) = (edge.id.axis, travel.rate(stratum)[edge.id.axis]);
    let range = match travel {
        Travel::Camera(bounds) => bounds.span(axis).map(|end| end - stage.start().camera[axis]),
        Travel::Clock(moving) => [0.0, if moving == axis { f64::INFINITY } else { 0.0 }],
    };
    let border = stage.view.span(axis)[usize::from(edge.id.is_far)];
    let [a, b] = range.map(|end| (border - edge.at - if rate == 0.0 { 0.0 } else { rate * end }) * edge.outward());
    let out_of_view = a.max(b);
    // It may get behind another layer before it gets out of the view.
    let shows = |distance: f64| {
        let beyond = edge.beyond(stratum, [distance, out_of_view + 1.0]);
        stage.can_show((&beyond, stratum), travel, |other| other.ranks[0] >= first_rank) != Some(false)
    };
    if !out_of_view.is_finite() || shows(out_of_view - 1.0) {
        return out_of_view;
    }
    let (mut low, mut high) = (0.0, out_of_view);
    while high - low > 0.01_f64.max(high * 1e-6) {
        let middle = (low + high) / 2.0;
        *(if shows(middle) { &mut low } else { &mut high }) = middle;
    }
    low
}
