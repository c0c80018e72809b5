//! The layers that move in a recording: how far each goes, and how to make one go a little further.

use foldhash::HashMap;
use glam::DVec2;

use super::round_for_note;
use crate::scene::{Action, Layer, Node, NodeId, Scene, planes::PlaneSnapshot};

/// In pixels. Less than this is no move.
pub(super) const STILL: f64 = 1e-4;

/// What the layers of a scene do.
pub(super) struct Survey {
    /// Those whose moves can show.
    pub movers: Vec<Mover>,
    /// Whether every layer that draws, the still ones too, repeats on Y and drifts along it.
    pub all_drift_on_y: bool,
}

/// A layer that moves with the camera or the clock. All lengths are in pixels.
pub(super) struct Mover {
    pub node: NodeId,
    /// Its move for a point of the camera's travel, and for a second. Both are 0 on an axis along which it is all alike.
    pub by_camera: DVec2,
    pub by_time: DVec2,
    /// `None` on an axis on which no move brings it back to the same picture.
    pub period: [Option<f64>; 2],
    /// Whether the camera's travel on each axis plays actions of its, whatever its ratio.
    changes_along: [bool; 2],
}

/// A steady move of the camera, in points, and the seconds that it takes.
#[derive(Clone, Copy)]
pub(super) struct Trip {
    pub offset: DVec2,
    pub seconds: f64,
}

pub(super) fn survey(scene: &mut Scene) -> Survey {
    let mut planes = survey_with_faded(scene);
    planes.retain(|plane| !plane.is_hud);
    let mut movers: Vec<_> = planes.iter().map(|plane| Mover::new(scene, plane)).collect();
    movers.retain(|mover| mover.drifts() || mover.follows_camera(0) || mover.follows_camera(1));

    let drifts_on_y = |plane: &PlaneSnapshot| {
        has_one_period(scene, plane) && plane.period[1].is_some() && plane.by_time.y.abs() > plane.by_time.x.abs()
    };
    let all_drift_on_y = !movers.is_empty() && planes.iter().all(drifts_on_y);
    Survey { movers, all_drift_on_y }
}

/// A plane that is tilted, or spans several depths, has none.
fn has_one_period(scene: &Scene, plane: &PlaneSnapshot) -> bool {
    plane.is_regular() && plane.is_whole && scene[plane.owner_id].layer().is_some()
}

/// A node that is faded out now may show later, so it is surveyed without its fades.
fn survey_with_faded(scene: &mut Scene) -> Vec<PlaneSnapshot> {
    let fading = scene.node_ids().filter(|&id| scene[id].all_actions().any(fades));
    let originals: Vec<(NodeId, Node)> = fading.map(|id| (id, scene[id].clone())).collect();
    for (id, original) in &originals {
        let [mut actions, mut along] = [original.actions(), original.along()].map(<[Action]>::to_vec);
        for action in actions.iter_mut().chain(&mut along) {
            remove_fades(action);
        }
        let unfaded = original.clone().with_actions(actions).with_along(along).with_opacity(1.0_f32);
        edit(scene, *id, |node| *node = unfaded);
    }
    let planes = scene.survey();
    for (id, original) in originals {
        edit(scene, id, |node| *node = original);
    }
    planes
}

fn fades(action: &Action) -> bool {
    matches!(action, Action::FadeTo(..) | Action::FadeBy(..)) || action.parts().iter().any(fades)
}

fn remove_fades(action: &mut Action) {
    match *action {
        Action::FadeTo(seconds, _) | Action::FadeBy(seconds, _) => *action = Action::Delay(seconds),
        _ => {
            for part in action.parts_mut() {
                remove_fades(part);
            }
        }
    }
}

impl Mover {
    fn new(scene: &Scene, plane: &PlaneSnapshot) -> Self {
        let has_one_period = has_one_period(scene, plane);
        let changes_along = |axis: usize| axis == scene.settings().main_axis() && scene.changes_along(plane.owner);
        let share_shown = |axis: usize| {
            let is_uniform =
                plane.snapshots.iter().all(|snapshot| snapshot.is_uniform(scene, plane.period[axis], axis));
            if has_one_period && is_uniform { 0.0 } else { 1.0 }
        };
        // What stops at a limit, or changes along the level, does not come round.
        let stops = |axis: usize| plane.is_limited[axis] && plane.by_camera[axis] != 0.0 || changes_along(axis);
        let shown = DVec2::new(share_shown(0), share_shown(1));
        Self {
            node: plane.owner_id,
            by_camera: if plane.is_regular() { plane.by_camera * shown } else { DVec2::ONE },
            changes_along: [0, 1].map(changes_along),
            by_time: plane.by_time * shown,
            period: [0, 1].map(|axis| plane.period[axis].filter(|_| has_one_period && !stops(axis))),
        }
    }

    pub fn distance(&self, trip: Trip) -> DVec2 {
        self.by_camera * trip.offset + self.by_time * trip.seconds
    }

    pub fn follows_camera(&self, axis: usize) -> bool {
        self.by_camera[axis].abs() > 1e-9 || self.changes_along[axis]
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
    let depth = |index: usize| scene.lineage(movers[index].node).count();
    let mut by_depth: Vec<_> = (0..movers.len()).map(|index| (depth(index), index)).collect();
    by_depth.sort_unstable();
    let original = drifts(scene);
    // An outer layer carries those in it along, so they are measured after it.
    for level in by_depth.chunk_by(|a, b| a.0 == b.0) {
        // A trial autoscroll of 1 tells how many pixels a point is in each layer. It is taken out again below.
        let before = drifts(scene);
        for &(_, index) in level {
            add_autoscroll(scene, movers[index].node, DVec2::ONE);
        }
        let after = drifts(scene);
        for &(_, index) in level {
            let id = movers[index].node;
            let pixels_per_point = after[&id] - before[&id];
            let missing = original[&id] + wanted_gain(index) - before[&id];
            let is_missing = (missing * trip.seconds).abs().cmpgt(DVec2::splat(STILL));
            let correction = DVec2::select(is_missing, missing / pixels_per_point, DVec2::ZERO);
            add_autoscroll(scene, id, correction - DVec2::ONE);
        }
    }
}

/// The pixels a second that each plane moves by itself.
fn drifts(scene: &mut Scene) -> HashMap<NodeId, DVec2> {
    let planes = survey_with_faded(scene);
    planes.iter().map(|plane| (plane.owner_id, plane.by_time)).collect()
}

/// What going `distance` in `trip` comes to in the layer's own numbers. Empty if that is as far as it goes anyway.
pub(super) fn describe_nudge(scene: &Scene, mover: &Mover, trip: Trip, distance: DVec2) -> Vec<String> {
    let Some(layer) = scene[mover.node].layer() else { return Vec::new() };
    let mut changes = Vec::new();
    for axis in (0..2).filter(|&axis| distance[axis] != mover.distance(trip)[axis]) {
        let factor = distance[axis] / mover.distance(trip)[axis];
        let ratio = if trip.offset[axis] == 0.0 { 0.0 } else { layer.ratio[axis] };
        for (field, old) in [("ratio", ratio), ("autoscroll", layer.autoscroll[axis])] {
            if old == 0.0 {
                continue;
            }
            let exact = old * factor;
            // A change too small for three digits is given with more.
            let new = if round_for_note(exact) == round_for_note(old) {
                (exact * 1e6).round() / 1e6
            } else {
                round_for_note(exact)
            };
            let on_axis = if axis == 0 { "" } else { " on Y" };
            changes.push(format!("{field} {} to {new}{on_axis}", round_for_note(old)));
        }
    }
    changes
}

fn add_autoscroll(scene: &mut Scene, id: NodeId, speed: DVec2) {
    let faster = |layer: Layer| Layer { autoscroll: layer.autoscroll + speed, ..layer };
    edit(scene, id, |node| node.set_layer(node.layer().map(faster)));
}

pub(super) fn edit(scene: &mut Scene, id: NodeId, change: impl FnOnce(&mut Node)) {
    scene.edit_in_place(id, change).expect("a layer stays one, and a plain node too");
}
