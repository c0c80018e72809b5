//! Rounds the layers' moves to whole periods, as far as that keeps the scene's depth.

use glam::DVec2;

use super::movers::{Mover, STILL, Trip};

/// How a loop ends for each mover, in their order.
pub(super) struct Closing {
    /// In pixels, with any nudge.
    pub distances: Vec<DVec2>,
    /// The movers that do not come round, and so have to dissolve.
    pub dissolving: Vec<usize>,
}

/// Movers that go equally far on one axis. They go on doing so, since one may be the windows of the other's tower.
struct Group<'a> {
    members: &'a [usize],
    length: f64,
}

/// No distance changes by more than the factor `max_change`, nor does the proportion of any two.
/// Each stays longer than those that it was longer than.
pub(super) fn close(movers: &[Mover], trip: Trip, max_change: f64) -> Closing {
    let mut distances: Vec<_> = movers.iter().map(|mover| mover.distance(trip)).collect();
    for axis in 0..2 {
        close_axis(movers, &mut distances, axis, max_change);
    }
    let dissolving = (0..movers.len()).filter(|&index| !movers[index].comes_round(distances[index])).collect();
    Closing { distances, dissolving }
}

fn close_axis(movers: &[Mover], distances: &mut [DVec2], axis: usize, max_change: f64) {
    let lengths: Vec<_> = distances.iter().map(|distance| distance[axis].abs()).collect();
    let mut moving: Vec<_> = (0..movers.len()).filter(|&index| lengths[index] > STILL).collect();
    moving.sort_by(|&a, &b| lengths[a].total_cmp(&lengths[b]));
    let equals = moving.chunk_by(|&a, &b| lengths[b] - lengths[a] < STILL);
    let mut groups: Vec<_> = equals.map(|members| Group { members, length: lengths[members[0]] }).collect();

    // The room for nudges goes first to those that must come round, and to the fastest, whose dissolving shows most.
    let mut order: Vec<_> = (0..groups.len()).rev().collect();
    order.sort_by_key(|&rank| groups[rank].members.iter().all(|&index| movers[index].drifts()));
    let mut least_factor = 1.0_f64;
    let mut most_factor = 1.0_f64;
    for rank in order {
        let Group { members, length } = groups[rank];
        let periods: Option<Vec<_>> = members.iter().map(|&index| movers[index].period[axis]).collect();
        let Some(periods) = periods else { continue };
        let Some(period) = common_multiple(&periods, length * max_change) else { continue };
        let rounded = (length / period).round() * period;
        let factor = rounded / length;
        let is_gentle = most_factor.max(factor) <= least_factor.min(factor) * max_change;
        let slower = rank.checked_sub(1).map_or(0.0, |previous| groups[previous].length);
        let faster = groups.get(rank + 1).map_or(f64::INFINITY, |next| next.length);
        let keeps_order = slower + STILL < rounded && rounded < faster - STILL;
        if is_gentle && keeps_order && (rounded - length).abs() > STILL {
            least_factor = least_factor.min(factor);
            most_factor = most_factor.max(factor);
            groups[rank].length = rounded;
            for &index in members {
                distances[index][axis] = rounded.copysign(distances[index][axis]);
            }
        }
    }
}

/// The least length, up to `most`, that is a whole number of each of `periods`.
fn common_multiple(periods: &[f64], most: f64) -> Option<f64> {
    let longest = periods.iter().copied().fold(0.0, f64::max);
    let fits =
        |multiple: &f64| periods.iter().all(|period| (multiple - (multiple / period).round() * period).abs() < STILL);
    (1..=64).map(|times| longest * f64::from(times)).take_while(|&multiple| multiple <= most).find(fits)
}
