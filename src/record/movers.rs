//! The layers that move in a recording: how far each goes, and how to make one go a little further.

use foldhash::HashMap;
use glam::DVec2;

use super::brief;
use crate::scene::{Action, Layer, Node, Scene, Slot, planes::Surveyed};

/// In pixels. Less than this is no move.
pub(super) const STILL: f64 = 1e-4;

/// All is in pixels.
pub(super) struct Mover {
    pub slot: Slot,
    /// Its move for a point of the camera's travel, and for a second. Both are 0 on an axis along which it is all alike.
    pub by_camera: DVec2,
    pub by_time: DVec2,
    /// `None` on an axis on which no move brings it back to the same picture.
    pub period: [Option<f64>; 2],
}

/// A steady move of the camera, in points, and the seconds that it takes.
#[derive(Clone, Copy)]
pub(super) struct Trip {
    pub way: DVec2,
    pub seconds: f64,
}

/// Those whose moves can show.
pub(super) fn survey(scene: &mut Scene) -> Vec<Mover> {
    let planes = survey_with_faded(scene);
    let mover = |plane: &Surveyed| {
        // One that is tilted, or spans several depths, has no one period.
        let is_plain = plane.is_square && plane.is_whole && scene.node_at(plane.owner).layer().is_some();
        let shows_moves = |axis: usize| {
            let is_uniform = plane.stamps.iter().all(|stamp| stamp.is_uniform(scene, plane.period[axis], axis));
            f64::from(!is_plain || !is_uniform)
        };
        let shown = DVec2::new(shows_moves(0), shows_moves(1));
        Mover {
            slot: plane.owner,
            by_camera: if plane.is_square { plane.by_camera * shown } else { DVec2::ONE },
            by_time: plane.by_time * shown,
            period: plane.period.map(|period| period.filter(|_| is_plain)),
        }
    };
    let movers = planes.iter().filter(|plane| !plane.is_hud).map(mover);
    movers.filter(|mover| mover.drifts() || mover.follows_camera(0) || mover.follows_camera(1)).collect()
}

/// A node that is faded out now may show later, so it is surveyed without its fades.
fn survey_with_faded(scene: &mut Scene) -> Vec<Surveyed> {
    let fading = scene.slots().filter(|&slot| scene.node_at(slot).actions().iter().any(fades));
    let originals: Vec<(Slot, Node)> = fading.map(|slot| (slot, scene.node_at(slot).clone())).collect();
    for (slot, original) in &originals {
        let mut actions = original.actions().to_vec();
        actions.iter_mut().for_each(remove_fades);
        edit(scene, *slot, |node| *node = original.clone().with_actions(actions).with_opacity(1.0_f32));
    }
    let planes = scene.survey();
    for (slot, original) in originals {
        edit(scene, slot, |node| *node = original);
    }
    planes
}

fn fades(action: &Action) -> bool {
    matches!(action, Action::FadeTo(..) | Action::FadeBy(..)) || action.parts().iter().any(fades)
}

fn remove_fades(action: &mut Action) {
    match *action {
        Action::FadeTo(seconds, _) | Action::FadeBy(seconds, _) => *action = Action::Delay(seconds),
        _ => action.parts_mut().iter_mut().for_each(remove_fades),
    }
}

impl Mover {
    pub fn distance(&self, trip: Trip) -> DVec2 {
        self.by_camera * trip.way + self.by_time * trip.seconds
    }

    pub fn follows_camera(&self, axis: usize) -> bool {
        self.by_camera[axis].abs() > 1e-9
    }

    /// Whether it moves while the camera rests.
    pub fn drifts(&self) -> bool {
        self.by_time.length() > 1e-9
    }

    /// Whether it looks the same after going `distance`.
    pub fn comes_round(&self, distance: DVec2) -> bool {
        (0..2).all(|axis| {
            let whole_periods = self.period[axis].map_or(0.0, |period| (distance[axis] / period).round() * period);
            (distance[axis] - whole_periods).abs() <= STILL
        })
    }
}

/// Makes each of the `movers` go its one of `distances` in `trip`.
///
/// At a steady speed, another ratio is the same as more autoscroll. That leaves the first frame as it was.
pub(super) fn nudge(scene: &mut Scene, movers: &[Mover], trip: Trip, distances: &[DVec2]) {
    let wanted_gain = |index: usize| (distances[index] - movers[index].distance(trip)) / trip.seconds;
    if (0..movers.len()).all(|index| wanted_gain(index) == DVec2::ZERO) {
        return;
    }
    let depth = |index: usize| scene.lineage(scene.id_at(movers[index].slot)).count();
    let mut by_depth: Vec<_> = (0..movers.len()).map(|index| (depth(index), index)).collect();
    by_depth.sort_unstable();
    let original = drifts(scene);
    // An outer layer carries those in it along, so they are measured after it.
    for level in by_depth.chunk_by(|a, b| a.0 == b.0) {
        let before = drifts(scene);
        for &(_, index) in level {
            add_autoscroll(scene, movers[index].slot, DVec2::ONE);
        }
        let after = drifts(scene);
        for &(_, index) in level {
            let slot = movers[index].slot;
            let pixels_per_point = after[&slot] - before[&slot];
            let missing = original[&slot] + wanted_gain(index) - before[&slot];
            let is_missing = (missing * trip.seconds).abs().cmpgt(DVec2::splat(STILL));
            add_autoscroll(scene, slot, DVec2::select(is_missing, missing / pixels_per_point, DVec2::ZERO) - 1.0);
        }
    }
}

/// The pixels a second that each plane moves by itself.
fn drifts(scene: &mut Scene) -> HashMap<Slot, DVec2> {
    survey_with_faded(scene).iter().map(|plane| (plane.owner, plane.by_time)).collect()
}

/// What going `distance` in `trip` comes to in the layer's own numbers. Empty if that is as far as it goes anyway.
pub(super) fn describe_nudge(scene: &Scene, mover: &Mover, trip: Trip, distance: DVec2) -> Vec<String> {
    let Some(layer) = scene.node_at(mover.slot).layer() else { return Vec::new() };
    let mut changes = Vec::new();
    for axis in (0..2).filter(|&axis| distance[axis] != mover.distance(trip)[axis]) {
        let factor = distance[axis] / mover.distance(trip)[axis];
        let ratio = if trip.way[axis] == 0.0 { 0.0 } else { layer.ratio[axis] };
        for (field, old) in [("ratio", ratio), ("autoscroll", layer.autoscroll[axis])] {
            let exact = old * factor;
            let new = if brief(exact) == brief(old) { (exact * 1e6).round() / 1e6 } else { brief(exact) };
            let on_axis = if axis == 0 { "" } else { " on Y" };
            changes.extend((old != 0.0).then(|| format!("{field} {} to {new}{on_axis}", brief(old))));
        }
    }
    changes
}

fn add_autoscroll(scene: &mut Scene, slot: Slot, speed: DVec2) {
    let faster = |layer: Layer| Layer { autoscroll: layer.autoscroll + speed, ..layer };
    edit(scene, slot, |node| node.set_layer(node.layer().map(faster)));
}

pub(super) fn edit(scene: &mut Scene, slot: Slot, change: impl FnOnce(&mut Node)) {
    scene.edit_in_place(scene.id_at(slot), change).expect("a layer stays one, and a plain node too");
}
