//! The layers that move in a loop, and how far each must go to end where it began.

use glam::DVec2;

use super::brief;
use crate::{
    Layer, Scene,
    scene::{Slot, planes::Surveyed},
};

/// In pixels. Less than this is no move.
const STILL: f64 = 1e-4;

/// All is in pixels.
pub(super) struct Mover {
    slot: Slot,
    pub by_camera: DVec2,
    by_time: DVec2,
    /// `None` on an axis on which no move brings it back to the same picture.
    pub period: [Option<f64>; 2],
    /// The axes along which it is all alike, so that a move does not show.
    is_uniform: [bool; 2],
}

/// A steady move of the camera, in points, and the seconds that it takes.
#[derive(Clone, Copy)]
pub(super) struct Trip {
    pub way: DVec2,
    pub seconds: f64,
}

/// How far each mover goes in a loop that closes.
pub(super) struct Closing {
    moves: Vec<DVec2>,
    /// For each move that shows, the logarithm of its change.
    pub nudges: Vec<f64>,
    /// The longest move, before and after.
    pub longest: [f64; 2],
    /// Whether only layers with an autoscroll, which can take the nudge, have one.
    pub keeps_ratios: bool,
    /// Whether the camera keeps pace with a layer's autoscroll, so that the layer seems to stand.
    pub stops_one: bool,
}

pub(super) fn survey(scene: &mut Scene) -> Vec<Mover> {
    let planes = scene.survey();
    let mover = |plane: &Surveyed| {
        // One that is tilted, or spans several depths, has no one period.
        let is_plain = plane.is_square && plane.is_whole && scene.node_at(plane.owner).layer().is_some();
        Mover {
            slot: plane.owner,
            by_camera: if plane.is_square { plane.by_camera } else { DVec2::ONE },
            by_time: plane.by_time,
            period: plane.period.map(|period| period.filter(|_| is_plain)),
            is_uniform: [0, 1].map(|axis| {
                is_plain && plane.stamps.iter().all(|stamp| stamp.is_uniform(scene, plane.period[axis], axis))
            }),
        }
    };
    planes.iter().filter(|plane| !plane.is_hud).map(mover).collect()
}

impl Mover {
    fn goes(&self, trip: Trip) -> DVec2 {
        self.by_camera * trip.way + self.by_time * trip.seconds
    }

    pub fn follows_camera(&self, axis: usize) -> bool {
        self.by_camera[axis].abs() > 1e-9 && !self.is_uniform[axis]
    }
}

/// Rounds each move to whole periods, none to zero, and keeps each longer than those that it was longer than.
/// Fails with a layer that does not repeat.
pub(super) fn close(movers: &[Mover], trip: Trip) -> Result<Closing, Slot> {
    let moves: Vec<_> = movers.iter().map(|mover| mover.goes(trip)).collect();
    let stops = |(mover, goes): (&Mover, &DVec2)| goes.length() <= STILL && mover.by_time != DVec2::ZERO;
    let stops_one = movers.iter().zip(&moves).any(stops);
    let mut closing =
        Closing { stops_one, moves: moves.clone(), nudges: Vec::new(), longest: [0.0; 2], keeps_ratios: true };
    for axis in 0..2 {
        let along: Vec<_> = moves.iter().map(|goes| goes[axis]).collect();
        let length = |index: usize| along[index].abs();
        let mut order: Vec<_> =
            (0..movers.len()).filter(|&index| length(index) > STILL && !movers[index].is_uniform[axis]).collect();
        order.sort_by(|&a, &b| length(a).total_cmp(&length(b)));
        let mut slower = 0.0;
        for equals in order.chunk_by(|&a, &b| length(b) - length(a) < STILL) {
            let periods = equals.iter().map(|&index| movers[index].period[axis].ok_or(movers[index].slot));
            let (periods, wanted, floor) = (periods.collect::<Result<Vec<_>, _>>()?, length(equals[0]), slower);
            // Layers that moved as one go on doing so, if that takes no more than twice the way.
            let shared = common_multiple(&periods, wanted.max(floor) * 2.0);
            for (&index, period) in equals.iter().zip(periods) {
                let period = shared.unwrap_or(period);
                let closed = (wanted / period).round().max(((floor + STILL) / period).floor() + 1.0) * period;
                let is_nudged = (closed - wanted).abs() > STILL;
                closing.moves[index][axis] = closed.copysign(along[index]);
                closing.nudges.push(if is_nudged { (closed / wanted).ln() } else { 0.0 });
                closing.keeps_ratios &= !is_nudged || movers[index].by_time[axis] != 0.0;
                closing.longest = [closing.longest[0].max(wanted), closing.longest[1].max(closed)];
                slower = closed.max(slower);
            }
        }
    }
    Ok(closing)
}

fn common_multiple(periods: &[f64], most: f64) -> Option<f64> {
    let longest = periods.iter().copied().fold(0.0, f64::max);
    let fits =
        |multiple: &f64| periods.iter().all(|period| (multiple - (multiple / period).round() * period).abs() < STILL);
    (1..=64).map(|times| longest * f64::from(times)).take_while(|&multiple| multiple <= most.max(longest)).find(fits)
}

/// Makes the `movers` go as far as `closing` says, and tells what that comes to.
///
/// At a steady speed, another ratio is the same as more autoscroll. That leaves the first frame as it was.
pub(super) fn nudge(scene: &mut Scene, movers: &[Mover], trip: Trip, closing: &Closing) -> Vec<String> {
    let depth = |index: &usize| scene.lineage(scene.id_at(movers[*index].slot)).count();
    let mut order: Vec<_> = (0..movers.len()).map(|index| (depth(&index), index)).collect();
    order.sort_unstable();
    let mut notes = Vec::new();
    // An outer layer carries those in it along, so they are measured after it.
    for level in order.chunk_by(|a, b| a.0 == b.0).filter(|_| closing.nudges.iter().any(|&nudge| nudge != 0.0)) {
        let before = survey(scene);
        let lacks = |index: usize| {
            let lack = closing.moves[index] - before[index].goes(trip);
            DVec2::select(lack.abs().cmpgt(DVec2::splat(STILL)), lack, DVec2::ZERO)
        };
        let nudged: Vec<_> =
            level.iter().map(|&(_, index)| index).filter(|&index| lacks(index) != DVec2::ZERO).collect();
        nudged.iter().for_each(|&index| add_autoscroll(scene, movers[index].slot, DVec2::ONE));
        let after = survey(scene);
        for index in nudged {
            let (mover, gain) = (&movers[index], after[index].by_time - before[index].by_time);
            let speed = lacks(index) / gain / trip.seconds;
            add_autoscroll(scene, mover.slot, DVec2::NEG_ONE);
            notes.extend((0..2).filter_map(|axis| {
                describe(scene, mover, axis, closing.moves[index][axis] / mover.goes(trip)[axis], speed[axis])
            }));
            add_autoscroll(scene, mover.slot, speed);
        }
    }
    notes
}

fn describe(scene: &Scene, mover: &Mover, axis: usize, factor: f64, speed: f64) -> Option<String> {
    let layer = scene.node_at(mover.slot).layer().filter(|_| (factor - 1.0).abs() > 1e-9)?;
    let (field, old, new) = match (layer.ratio[axis], layer.autoscroll[axis]) {
        (ratio, 0.0) => ("ratio", ratio, ratio * factor),
        (_, autoscroll) => ("autoscroll", autoscroll, autoscroll + speed),
    };
    let axis = if axis == 0 { "" } else { " on Y" };
    let new = if brief(new) == brief(old) { (new * 1e6).round() / 1e6 } else { brief(new) };
    Some(format!("nudged {}: {field} {} to {new}{axis}", scene.label(mover.slot), brief(old)))
}

fn add_autoscroll(scene: &mut Scene, slot: Slot, speed: DVec2) {
    change_layer(scene, slot, |layer| Layer { autoscroll: layer.autoscroll + speed, ..layer });
}

pub(super) fn change_layer(scene: &mut Scene, slot: Slot, change: impl FnOnce(Layer) -> Layer) {
    scene.edit_in_place(scene.id_at(slot), |node| node.set_layer(node.layer().map(change))).expect("a layer stays one");
}
