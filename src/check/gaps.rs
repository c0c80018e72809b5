//! Gaps: a layer's cut edge that comes into view, and the background where the scene was meant to be covered.
//!
//! The artist has seen the start view at the design size, so that view tells what was meant.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec2;

use super::{
    RawFinding, Spot, at_least,
    coverage::PlaneCoverage,
    edges::{self, EdgeId, PaintEdge, Side, length},
    gap_advice::{Gap, describe_gap},
    mask::EPSILON,
    model::{Evidence, PixelSampler, Travel, WindowModel},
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
/// A plain rectangle that is lower than this share of the view may be a platform.
const SLIM: f64 = 0.15;
/// The edges that are looked at in one window, of the largest layers first.
const MOST_EDGES: usize = 256;

/// The search for gaps, over one window after another.
pub(super) struct Search {
    /// What may move in the present window.
    travels: Vec<Travel>,
    /// The planes that hide the background in the start view, unless that is meant to show.
    backdrops: BTreeSet<Slot>,
    /// The edges that were not meant to be seen.
    cuts: BTreeSet<EdgeId>,
    /// For each of those that shows, its worst gap in any window.
    found: BTreeMap<EdgeId, Gap>,
    /// A gap that no cut edge accounts for.
    hole: Option<RawFinding>,
    /// Whether the background shows beyond a cut edge, plainly or in the edge's own colour.
    is_explained: bool,
}

impl Search {
    /// `model` has the design size.
    pub fn new(model: &mut WindowModel<'_>) -> Self {
        let range = camera_range(model);
        let backdrops = backdrops(model);
        let main_axis = if range.size().y > range.size().x { 1 } else { 0 };
        let mut cuts = BTreeSet::new();
        for (index, edge) in all_edges(model) {
            let is_backdrop = backdrops.contains(&edge.id.owner);
            if is_cut(model, index, &edge, main_axis, is_backdrop) {
                cuts.insert(edge.id);
            }
        }
        Self { travels: Vec::new(), backdrops, cuts, found: BTreeMap::new(), hole: None, is_explained: false }
    }

    /// Searches the window that `model` has now.
    pub fn search_window(&mut self, model: &mut WindowModel<'_>) {
        self.travels = vec![Travel::Camera(camera_range(model))];
        for axis in 0..2 {
            if model.coverages.iter().any(|coverage| coverage.plane.by_time[axis] != 0.0) {
                self.travels.push(Travel::Clock(axis));
            }
        }
        let (cuts, others): (Vec<_>, Vec<_>) =
            all_edges(model).into_iter().partition(|(_, edge)| self.cuts.contains(&edge.id));
        for (index, edge) in cuts {
            let gap =
                self.against_background(model, index, &edge).or_else(|| self.against_anything(model, index, &edge));
            if let Some(gap) = gap
                && self.found.get(&edge.id).is_none_or(|known| gap.urgency > known.urgency)
            {
                self.found.insert(edge.id, gap);
            }
        }
        if self.backdrops.is_empty() || self.is_explained || self.hole.is_some() {
            return;
        }
        let Some(evidence) = self.travels.iter().find_map(|&travel| model.find(None, travel, |_| true, background))
        else {
            return;
        };
        // The background shows, and no cut edge is the cause. Any other edge that borders on it is blamed.
        if let Some(gap) = others.iter().find_map(|(index, edge)| self.against_background(model, *index, edge)) {
            self.hole = Some(gap.fault);
        } else if !self.is_explained {
            self.hole = Some(self.hole(model, evidence));
        }
        self.is_explained = false;
    }

    pub fn background_is_sky(&self) -> bool {
        self.backdrops.is_empty()
    }

    pub fn finish(self) -> Vec<RawFinding> {
        let mut faults: Vec<_> = self.found.into_values().map(|gap| gap.fault).collect();
        if !self.is_explained
            && let Some(hole) = self.hole
        {
            faults.push(hole);
        }
        faults
    }

    /// The gap, if the background can show beside an edge of a backdrop.
    fn against_background(&mut self, model: &mut WindowModel<'_>, index: usize, edge: &PaintEdge) -> Option<Gap> {
        if !self.backdrops.contains(&edge.id.owner) {
            return None;
        }
        let rim = edge.rim(&model.coverages[index]);
        let uncovers = |&travel: &Travel| model.find(Some((&rim, index)), travel, |_| true, background).is_some();
        let travel = self.travels.iter().copied().find(uncovers)?;
        self.is_explained = true;
        let judge = |sampler: &mut PixelSampler<'_>, pixel| background(sampler, pixel) * edge.contrast(sampler, pixel);
        let evidence = model.find(Some((&rim, index)), travel, |_| true, judge)?;
        Some(describe_gap(model, index, edge, travel, evidence, 0, "lets the background show"))
    }

    /// The gap, if an edge can show in front of whatever lies behind it.
    fn against_anything(&self, model: &mut WindowModel<'_>, index: usize, edge: &PaintEdge) -> Option<Gap> {
        let rim = edge.rim(&model.coverages[index]);
        let rank = model.coverages[index].ranks[1];
        let find = |&travel: &Travel| {
            let judge = |sampler: &mut PixelSampler<'_>, pixel| edge.contrast(sampler, pixel);
            Some((travel, model.find(Some((&rim, index)), travel, |other| other.ranks[0] > rank, judge)?))
        };
        let (travel, evidence) = self.travels.iter().find_map(find)?;
        Some(describe_gap(model, index, edge, travel, evidence, rank + 1, "shows a cut edge"))
    }

    /// Measures the patch of background around a pixel at which that shows.
    fn hole(&self, model: &mut WindowModel<'_>, Evidence { witness, pixel, .. }: Evidence) -> RawFinding {
        let view = model.view;
        let slot = model.at_start().backdrop(pixel).or(self.backdrops.first().copied());
        let [width, height] = [0, 1].map(|axis| {
            let mut sampler = model.at(witness);
            let step = DVec2::AXES[axis];
            let mut run = |step: DVec2| {
                let pixels = (1..).map(|steps| pixel + step * f64::from(steps));
                pixels.take_while(|&pixel| view.clamp(pixel) == pixel && background(&mut sampler, pixel) > 0.0).count()
            };
            let pixels = 1 + run(step) + run(-step);
            at_least(model.points(pixels as f64, axis))
        });
        let at = model.scene.viewport().to_world(pixel).round();
        let coverage = model.coverages.iter().find(|coverage| Some(coverage.plane.owner) == slot);
        let largest = coverage.filter(|coverage| coverage.plane.is_hud).and_then(|coverage| coverage.members.first());
        let slot = largest.map(|member| member.snapshot.slot).or(slot).unwrap_or_default();
        let hint = format!("cover the {width}×{height} points around ({}, {}) in that view", at.x, at.y);
        RawFinding {
            witness: Some(witness),
            spot: Some(Spot { area: Rect { min: pixel, max: pixel }, is_covered: false }),
            ..RawFinding::new(FindingKind::Gap, slot, "lets the background show", hint)
        }
    }
}

/// How much of the background shows at `pixel`, or 0 if that is too little to see.
fn background(sampler: &mut PixelSampler<'_>, pixel: DVec2) -> f32 {
    let share = sampler.background(pixel, true);
    if share >= FAINT { share } else { 0.0 }
}

/// The scene's bounds. An axis that has none and that no layer repeats on is not meant for travel, unless neither is.
fn camera_range(model: &WindowModel<'_>) -> Rect {
    let bounds = model.scene.camera_range();
    let start = model.start().camera;
    let is_unplanned = [0, 1].map(|axis| {
        let is_carried =
            |coverage: &PlaneCoverage| coverage.plane.period[axis].is_some() && coverage.plane.by_camera[axis] != 0.0;
        bounds.span(axis).iter().all(|end| end.is_infinite()) && !model.coverages.iter().any(is_carried)
    });
    let goes_up = !is_unplanned[1] && bounds.size().y > 0.0;
    let repeats_up = model.coverages.iter().any(|coverage| coverage.plane.period[1].is_some());
    let is_held = glam::BVec2::new(is_unplanned[0] && goes_up && repeats_up, is_unplanned[1]);
    Rect { min: DVec2::select(is_held, start, bounds.min), max: DVec2::select(is_held, start, bounds.max) }
}

/// The owners of the planes that hide the background in the start view. None if the background is meant to show.
fn backdrops(model: &mut WindowModel<'_>) -> BTreeSet<Slot> {
    // These steps never fall into line with a regular pattern.
    const STEP: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
    let view = model.view;
    let mut backdrops = BTreeSet::new();
    let samples = SAMPLES.min(2_000_000 / (model.coverages.len() as u32 + 1)).max(64);
    let mut sampler = model.at_start();
    // The shares that are background: of the view, of the view within some node's box, and of its top.
    let mut bare = 0.0;
    let mut in_art = 0.0;
    let mut at_top = 0.0;
    for fraction in (0..samples).map(|number| (STEP * f64::from(number) + 0.5).fract()) {
        let pixel = view.point(fraction).floor() + 0.5;
        let share = 1.0 / f64::from(samples);
        if sampler.background(pixel, false) >= FAINT {
            bare += share;
            if !sampler.is_empty(pixel) {
                in_art += share;
            }
            if fraction.y < TOP {
                at_top += share / TOP;
            }
        }
        if bare > SLIP_SHARE && (bare > OPENING_SHARE || in_art > SLIP_SHARE || at_top > 0.5) {
            return BTreeSet::new();
        }
        if let Some(owner) = sampler.backdrop(pixel) {
            backdrops.insert(owner);
        }
    }
    backdrops
}

/// The edges of the large planes, each with the index of its plane, from the back to the front.
fn all_edges(model: &WindowModel<'_>) -> Vec<(usize, PaintEdge)> {
    let view = model.view.size();
    let is_large = |(_, coverage): &(usize, &PlaneCoverage)| {
        coverage.plane.period != [None; 2]
            || coverage.bounds.is_some_and(|bounds| (bounds.size() / view).max_element() > 0.25)
    };
    let coverages = model.coverages.iter().enumerate().filter(is_large);
    let edges =
        coverages.flat_map(|(index, coverage)| edges::of(model, coverage).into_iter().map(move |edge| (index, edge)));
    edges.take(MOST_EDGES).collect()
}

/// Whether an edge was not meant to be seen, unlike the top of the ground or the wall of a house.
fn is_cut(model: &mut WindowModel<'_>, index: usize, edge: &PaintEdge, main_axis: usize, is_backdrop: bool) -> bool {
    let coverage = &model.coverages[index];
    let view = model.view;
    let axis = edge.id.axis;
    let Some(bounds) = coverage.bounds else { return false };
    if coverage.plane.is_hud && !is_backdrop {
        return false;
    }
    // Tiles that keep pace with the camera are the level itself, which ends where its designer wants.
    let keeps_pace = model.scene.node_at(coverage.plane.owner).layer().is_some_and(|layer| layer.ratio == DVec2::ONE);
    let is_level = keeps_pace && coverage.members.iter().any(|member| member.is_tiles);
    if is_level && !is_backdrop {
        return false;
    }
    // An opening between two layers is reported once, at its left or its top.
    if edge.distance_to_next(model, coverage).is_some_and(|distance| distance <= EPSILON || edge.id.side == Side::Low) {
        return false;
    }
    let repeats_across = coverage.plane.period[1 - axis].is_some();
    let longest_across = coverage.extents(1 - axis).into_iter().map(length).fold(0.0, f64::max);
    let spans_across = repeats_across || longest_across >= view.size()[1 - axis] * SPANNING;
    let views_deep = edge.depth / view.size()[axis];
    // A plain rectangle that is slim, and no strip along the view's border, is a wall or a platform.
    let is_plain = matches!(model.scene.node_at(edge.id.member).content(), Content::Fill(_));
    let floats = bounds.min.y > view.min.y && bounds.max.y < view.max.y && bounds.size().y < view.size().y * SLIM;
    let is_wall = views_deep < 0.5 && !repeats_across;
    if is_plain && axis == 0 && !is_backdrop && edge.slit.is_none() && (floats || is_wall) {
        return false;
    }
    if edge.slit.is_some() {
        return axis == main_axis || spans_across;
    }
    if coverage.plane.period[axis].is_some() || !edge.is_border {
        return false;
    }
    let spans_along = views_deep >= SPANNING || index == 0 && spans_across && views_deep >= 0.5;
    if axis == main_axis && !repeats_across && spans_along {
        return true;
    }
    let is_in_view = bounds.min[axis] < view.max[axis] && bounds.max[axis] > view.min[axis];
    if !spans_across || !is_in_view {
        return false;
    }
    let is_outside = (edge.at - edge.id.side.of(view.span(axis))) * edge.outward() > -EPSILON;
    if is_outside {
        return true;
    }
    // The foot of a layer is tucked behind the nearer ones.
    let rim = edge.rim(coverage);
    let rank = coverage.ranks[1];
    let start = model.start().camera;
    let at_start = Travel::Camera(Rect { min: start, max: start });
    let is_foot = axis == 1 && edge.id.side == Side::High;
    is_foot && model.can_show((&rim, coverage), at_start, |other| other.ranks[0] > rank) == Some(false)
}
