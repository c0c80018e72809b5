//! The nodes' endless actions, and making each play whole cycles in a loop.

use super::brief;
use crate::{Action, Easing, Scene};

/// The different lengths of the cycles in `scene`, in seconds.
pub(super) fn lengths(scene: &Scene) -> Vec<f64> {
    let mut lengths = Vec::new();
    for mut action in scene.slots().flat_map(|slot| scene.node_at(slot).actions()).cloned() {
        each_lap(&mut action, &mut |lap| {
            lengths.extend(lap.laps_to_return().map(|laps| lap.duration() * f64::from(laps)))
        });
    }
    lengths.sort_by(f64::total_cmp);
    lengths.dedup();
    lengths
}

/// What a cycle of `length` becomes in a loop of `seconds`.
pub(super) fn fitted(length: f64, seconds: f64) -> f64 {
    seconds / (seconds / length).round().max(1.0)
}

/// Makes the actions repeat every `seconds`. Returns the time from which they do, and tells what was changed.
pub(super) fn fit(scene: &mut Scene, seconds: f64, notes: &mut Vec<String>) -> f64 {
    let animated: Vec<_> = scene.slots().filter(|&slot| !scene.node_at(slot).actions().is_empty()).collect();
    let mut settled = 0.0_f64;
    for slot in animated {
        let (mut actions, mut changes) = (scene.node_at(slot).actions().to_vec(), Vec::new());
        for action in &mut actions {
            each_lap(action, &mut |lap| changes.extend(fit_lap(lap, seconds)));
            settled = settled.max(lead_in(action));
        }
        if !changes.is_empty() {
            notes.push(format!("nudged {}: {}", scene.label(slot), changes.join(", ")));
            scene
                .edit_in_place(scene.id_at(slot), |node| node.set_actions(actions))
                .expect("any node may have actions");
        }
    }
    settled
}

fn fit_lap(lap: &mut Action, seconds: f64) -> Option<String> {
    let Some(laps) = lap.laps_to_return() else {
        let times = (seconds / 2.0 / lap.duration()).round().max(1.0);
        lap.stretch(seconds / 2.0 / times / lap.duration());
        *lap = lap.clone().repeat(times as u32).ease(Easing::SineInOut).ping_pong();
        return Some("an action that never comes back plays there and back".to_owned());
    };
    let old = lap.duration() * f64::from(laps);
    let new = Some(fitted(old, seconds)).filter(|new| (new / old - 1.0).abs() > 1e-9)?;
    lap.stretch(new / old);
    Some(format!("a cycle of {} s to {} s", brief(old), brief(new)))
}

/// Visits what each `Forever` repeats.
fn each_lap(action: &mut Action, visit: &mut impl FnMut(&mut Action)) {
    match action {
        Action::Forever(lap) if lap.duration().is_finite() && lap.duration() > 0.0 => visit(lap),
        _ if action.duration().is_finite() => {}
        _ => action.parts_mut().iter_mut().for_each(|part| each_lap(part, visit)),
    }
}

/// How long it takes until all that plays only once is over.
fn lead_in(action: &Action) -> f64 {
    match action {
        _ if action.duration().is_finite() => action.duration(),
        Action::Forever(lap) if lap.duration().is_finite() => {
            if lap.has_first_lap_of_its_own() {
                lap.duration()
            } else {
                0.0
            }
        }
        Action::Sequence(steps) => steps.iter().map(lead_in).sum(),
        _ => action.parts().iter().map(lead_in).fold(0.0, f64::max),
    }
}
