//! Layers that are out of place in depth: never seen, or slower than one behind.

use std::collections::BTreeMap;

use super::{
    RawFinding, Remedy, at_least,
    coverage::{NodeCoverage, PlaneCoverage},
    model::{Travel, WindowModel},
};
use crate::{
    base::Rect,
    scene::{Content, FindingKind, Slot},
};

/// How many layers back one looks for another that it overlaps.
const LOOK_BACK: usize = 16;
/// Beyond this many layers, only those that are out of view are found to be unseen.
const MOST_SOLVED: usize = 512;

/// Each layer that has yet to show, with the cause in the window where it comes nearest to showing.
pub(super) struct Search(BTreeMap<Slot, Option<Cause>>);

struct Cause {
    /// The points by which it misses the view.
    distance: f64,
    what: String,
    hint: String,
    remedies: Vec<Remedy>,
}

impl Search {
    pub fn new(model: &WindowModel<'_>) -> Self {
        let is_known =
            |coverage: &&PlaneCoverage| is_layer(model, coverage) && coverage.plane.is_whole && is_steady(coverage);
        Self(model.coverages.iter().filter(is_known).map(|coverage| (coverage.plane.owner, None)).collect())
    }

    pub fn search_window(&mut self, model: &WindowModel<'_>) {
        for (index, coverage) in model.coverages.iter().enumerate() {
            let Some(known) = self.0.remove(&coverage.plane.owner) else { continue };
            let cause = match coverage.bounds {
                None if is_spare_tile_layer(model, coverage) => None,
                None => {
                    Some(Cause::new("its image is wholly transparent", "export it again, or remove the layer", &[]))
                }
                Some(bounds) => match out_of_view(model, coverage, bounds) {
                    None if index < MOST_SOLVED => hidden(model, coverage),
                    cause => cause,
                },
            };
            // Without a cause it shows in this window, and stays out of the map.
            let Some(cause) = cause else { continue };
            let nearest = match known {
                Some(known) if known.distance <= cause.distance => known,
                _ => cause,
            };
            self.0.insert(coverage.plane.owner, Some(nearest));
        }
    }

    pub fn finish(self) -> impl Iterator<Item = RawFinding> {
        self.0.into_iter().filter_map(|(slot, cause)| {
            let Cause { what, hint, remedies, .. } = cause?;
            let message = format!("can never be seen: {what}");
            Some(RawFinding { remedies, ..RawFinding::new(FindingKind::Unseen, slot, message, hint) })
        })
    }
}

impl Cause {
    /// Removing the layer is always the last resort.
    fn new(what: impl Into<String>, hint: impl Into<String>, remedies: &[Remedy]) -> Self {
        let remedies = remedies.iter().copied().chain([Remedy::Remove]).collect();
        Self { distance: 0.0, what: what.into(), hint: hint.into(), remedies }
    }
}

/// The cause, if no camera brings the layer's `bounds` into the view.
fn out_of_view(model: &WindowModel<'_>, coverage: &PlaneCoverage, bounds: Rect) -> Option<Cause> {
    (0..2).filter(|&axis| coverage.plane.period[axis].is_none()).find_map(|axis| {
        let rate = coverage.plane.by_camera[axis];
        let start = model.start().camera[axis];
        let view = model.view;
        let ends = model.scene.camera_range().span(axis);
        let [a, b] = ends.map(|end| if rate == 0.0 { 0.0 } else { (end - start) * rate });
        let short = [view.min[axis] - bounds.max[axis] - a.max(b), bounds.min[axis] + a.min(b) - view.max[axis]];
        let end = short.iter().position(|&pixels| pixels >= 0.0)?;
        let (place, way) = match (axis, end) {
            (0, 0) => ("left of", "right"),
            (0, _) => ("right of", "left"),
            (_, 0) => ("above", "down"),
            (_, _) => ("below", "up"),
        };
        let distance = at_least(model.points(short[end], axis));
        let hint = format!("move it more than {distance} points {way}, or widen the camera's bounds");
        let length = model.points(bounds.size()[axis].min(view.size()[axis]), axis).round();
        // Pixels count down, and points up.
        let sign = if (end == 0) == (axis == 0) { 1.0 } else { -1.0 };
        let shift = Remedy::Shift(glam::DVec2::AXES[axis] * sign * (distance + length));
        Some(Cause { distance, ..Cause::new(format!("it stays {place} the view"), hint, &[shift]) })
    })
}

/// The cause, if the layers in front hide this one at every camera.
fn hidden(model: &WindowModel<'_>, coverage: &PlaneCoverage) -> Option<Cause> {
    let paint = coverage.painted();
    let travel = Travel::Camera(model.scene.camera_range());
    let is_in_front = |other: &PlaneCoverage| other.ranks[0] > coverage.ranks[1] && is_steady(other);
    let is_hidden = |by: &dyn Fn(&PlaneCoverage) -> bool| model.can_show((&paint, coverage), travel, by) == Some(false);
    // Paint that is finer than a pixel is lost to the solver, with or without anything in front.
    if !is_hidden(&is_in_front) || is_hidden(&|_| false) {
        return None;
    }
    let in_front = model.coverages.iter().filter(|other| is_in_front(other));
    let cover = in_front.take(LOOK_BACK).find(|cover| is_hidden(&|other| std::ptr::eq(other, *cover)));
    Some(match cover.and_then(|cover| Some((cover.plane.owner, cover.members.first()?))) {
        Some((owner, member)) => Cause::new(
            format!("{} hides it", model.scene.node_label(member.snapshot.node(model.scene))),
            "list it after that one, or remove it",
            &[Remedy::PutInFront, Remedy::Hide].map(|remedy| remedy(model.scene.id_at(owner))),
        ),
        None => Cause::new("the layers in front hide it", "move it, list it after them, or remove it", &[]),
    })
}

/// Layers that move slower than a sibling behind them.
///
/// Light, haze and what is fixed to the screen have no depth to speak of, and are left out.
pub(super) fn slower(model: &WindowModel<'_>) -> Vec<RawFinding> {
    let scene = &*model.scene;
    let axis = model.scene.settings().main_axis();
    let ratio =
        |coverage: &PlaneCoverage| scene.node_at(coverage.plane.owner).layer().map_or(0.0, |layer| layer.ratio[axis]);
    let has_depth = |coverage: &&PlaneCoverage| {
        // A plain fill may stand in for art that is yet to come, but a smooth sky is finished.
        let is_sky = |member: &NodeCoverage| {
            !matches!(scene.node_at(member.snapshot.slot).content(), Content::Fill(_))
                && member.snapshot.is_uniform(scene, coverage.plane.period[axis], axis)
        };
        ratio(coverage) > 0.0 && coverage.members.iter().any(|member| member.hides && !is_sky(member))
    };
    let mut layers: Vec<_> = model.coverages.iter().filter(has_depth).collect();
    // A few nodes with a `global_z` do not move their layer.
    layers.sort_by_cached_key(|coverage| {
        let mut ranks: Vec<_> = coverage.members.iter().map(|member| member.snapshot.rank).collect();
        let (_, &mut median_rank, _) = ranks.select_nth_unstable(coverage.members.len() / 2);
        (scene.parent_of(coverage.plane.owner), median_rank)
    });

    let mut faults = Vec::new();
    let mut paths = scene.node_paths();
    for (index, &layer) in layers.iter().enumerate() {
        let slot = layer.plane.owner;
        let is_sibling = |other: &&PlaneCoverage| scene.parent_of(other.plane.owner) == scene.parent_of(slot);
        let mut siblings = layers[..index].iter().copied().rev().take_while(is_sibling).take(LOOK_BACK);
        let Some(behind) = siblings.find(|other| overlap(layer, other, 1 - axis)) else { continue };
        let own = ratio(layer);
        let other = ratio(behind);
        if other > own {
            let name = paths.label(scene.id_at(behind.plane.owner));
            let message = format!("moves slower than {name} behind it: its ratio is {own} against {other}");
            let hint = format!("give it a ratio of {other} or more, or list it before {name}");
            let faster =
                layers[..index].iter().copied().rev().take_while(is_sibling).take_while(|other| ratio(other) > own);
            let farthest = faster.last().unwrap_or(behind);
            let next = layers.get(index + 1).copied().filter(is_sibling).map_or(other, ratio);
            let between = ((other.midpoint(next) * 100.0).round() / 100.0).max(other);
            let remedies =
                vec![Remedy::Ratio { axis, ratio: between }, Remedy::PutBehind(scene.id_at(farthest.plane.owner))];
            faults.push(RawFinding { remedies, ..RawFinding::new(FindingKind::Slower, slot, message, hint) });
        }
    }
    faults
}

/// Whether two layers share more than two pixels of `axis`.
fn overlap(a: &PlaneCoverage, b: &PlaneCoverage, axis: usize) -> bool {
    if a.plane.period[axis].is_some() || b.plane.period[axis].is_some() {
        return true;
    }
    let (Some(a), Some(b)) = (a.bounds, b.bounds) else { return false };
    a.max[axis].min(b.max[axis]) - a.min[axis].max(b.min[axis]) > 2.0
}

fn is_layer(model: &WindowModel<'_>, coverage: &PlaneCoverage) -> bool {
    model.scene.node_at(coverage.plane.owner).layer().is_some()
}

/// Maps often keep a layer that has no tiles yet.
fn is_spare_tile_layer(model: &WindowModel<'_>, coverage: &PlaneCoverage) -> bool {
    let content = model.scene.node_at(coverage.plane.owner).content();
    matches!(content, Content::Tiles(tiles) if tiles.map().grid.bounds.is_none())
}

/// Whether only the camera changes it, and that at an even pace.
fn is_steady(coverage: &PlaneCoverage) -> bool {
    !coverage.is_animated && coverage.plane.by_time == glam::DVec2::ZERO && coverage.plane.is_limited == [false; 2]
}
