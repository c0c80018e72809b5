//! What moves by the clock within a layer: endless actions, animated tiles and shaders.

use super::{movers, plan::Nudge, round_for_note};
use crate::{
    art::Shader,
    scene::{Action, Content, Node, NodeId, Scene},
};

/// What fitting the cycles into one loop did.
#[derive(Default)]
pub(super) struct FittedCycles {
    /// The nodes whose cycles were stretched.
    pub nudged: Vec<Nudge>,
    /// The nodes that do not come round, and so have to dissolve.
    pub dissolving: Vec<NodeId>,
    /// Whether some would not play as usual before the clock's start.
    pub needs_lead: bool,
}

/// The different lengths of the cycles in `scene`, in seconds and in rising order.
pub(super) fn lengths(scene: &Scene) -> Vec<f64> {
    let mut lengths = Vec::new();
    for node in scene.node_ids().map(|id| &scene[id]) {
        for mut action in node.actions().iter().cloned() {
            for_each_lap(&mut action, &mut |lap| {
                if let Some(length) = cycle_length(lap) {
                    lengths.push(length);
                }
            });
        }
        lengths.extend(tile_cycles(node));
    }
    lengths.sort_by(f64::total_cmp);
    lengths.dedup();
    lengths
}

/// The factor that makes a cycle of `length` play a whole number of times in `seconds`, if one within `max_change` does.
pub(super) fn stretch_factor(length: f64, seconds: f64, max_change: f64) -> Option<f64> {
    let factor = seconds / (seconds / length).round().max(1.0) / length;
    (factor.max(factor.recip()) <= max_change + 1e-9).then_some(factor)
}

/// The time at which all that plays only once is over.
pub(super) fn settling_time(scene: &Scene) -> f64 {
    scene.node_ids().flat_map(|id| scene[id].actions()).map(lead_in).fold(0.0, f64::max)
}

/// Stretches the cycles that nearly fit into `seconds`, so that they do.
pub(super) fn fit(scene: &mut Scene, seconds: f64, max_change: f64) -> FittedCycles {
    let mut fitted = FittedCycles::default();
    for id in scene.node_ids().collect::<Vec<_>>() {
        let node = &scene[id];
        let reads_time = node.shader().is_some_and(Shader::reads_time);
        let mut dissolves =
            reads_time || tile_cycles(node).any(|length| stretch_factor(length, seconds, 1.0).is_none());
        fitted.needs_lead |= reads_time || !node.actions().is_empty();

        let mut actions = node.actions().to_vec();
        let mut changes = Vec::new();
        let mut fit_lap = |lap: &mut Action| {
            let Some(length) = cycle_length(lap) else {
                dissolves = true;
                return;
            };
            match stretch_factor(length, seconds, max_change) {
                None => dissolves = true,
                Some(factor) if (factor - 1.0).abs() > 1e-9 => {
                    lap.stretch(factor);
                    let stretched = round_for_note(length * factor);
                    changes.push(format!("a cycle of {} s to {stretched} s", round_for_note(length)));
                }
                Some(_) => {}
            }
        };
        for action in &mut actions {
            for_each_lap(action, &mut fit_lap);
        }
        if dissolves {
            fitted.dissolving.push(id);
        }
        if !changes.is_empty() {
            fitted.nudged.push(Nudge { node: id, changes });
            movers::edit(scene, id, |node| node.set_actions(actions));
        }
    }
    fitted
}

/// `None` for a lap that never brings its node back.
fn cycle_length(lap: &Action) -> Option<f64> {
    lap.laps_to_return().map(|laps| lap.duration() * f64::from(laps))
}

fn tile_cycles(node: &Node) -> impl Iterator<Item = f64> {
    let tiles = if let Content::Tiles(tiles) = node.content() { Some(tiles) } else { None };
    tiles.into_iter().flat_map(|tiles| tiles.cycle_lengths())
}

/// Visits what each `Forever` repeats.
fn for_each_lap(action: &mut Action, visit: &mut impl FnMut(&mut Action)) {
    match action {
        Action::Forever(lap) if lap.duration().is_finite() && lap.duration() > 0.0 => visit(lap),
        _ if action.duration().is_finite() => {}
        _ => {
            for part in action.parts_mut() {
                for_each_lap(part, visit);
            }
        }
    }
}

/// How long it takes until all that plays only once is over.
fn lead_in(action: &Action) -> f64 {
    match action {
        _ if action.duration().is_finite() => action.duration(),
        Action::Forever(lap) if lap.duration().is_finite() => {
            if lap.first_lap_differs() {
                lap.duration()
            } else {
                0.0
            }
        }
        Action::Sequence(steps) => steps.iter().map(lead_in).sum(),
        _ => action.parts().iter().map(lead_in).fold(0.0, f64::max),
    }
}
