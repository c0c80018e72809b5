//! Chooses how the camera travels, and nudges the scene so that the last frame leads into the first.

use std::f64::consts::TAU;

use glam::DVec2;

use super::{
    Options, brief, cycles,
    movers::{self, Closing, Mover, Trip},
};
use crate::{Layer, Scene, scene::Slot};

/// The seconds that a loop takes, unless it is told, and the most with only a speed given.
const SECONDS: [f64; 2] = [4.0, 8.0];
const LONGEST: f64 = 20.0;
/// Of the fastest layer, in views a second: what is easy on the eye, and what can still be followed.
const PLEASANT: f64 = 0.3;
const FASTEST: f64 = 1.0;
/// How much faster a loop may be for needing no nudge.
const EXACT_BONUS: f64 = 3.0;
/// A loop that changes the pace of the fastest layer by more than this factor is not the one that was asked for.
const MOST_PACE_CHANGE: f64 = 1.5;
/// In a sweep, autoscroll that would have to change by more than this factor goes there and back instead.
const MOST_DRIFT_CHANGE: f64 = 2.0;
const MOST_NUDGES_TOLD: usize = 24;

pub(super) struct Plan {
    pub frames: u32,
    pub notes: Vec<String>,
    from: DVec2,
    trip: Trip,
    /// Whether the camera covers `trip.way` there and back.
    is_sweep: bool,
    /// The clock at the first frame.
    start: f64,
    /// Layers whose autoscroll goes there and back too.
    swaying: Vec<(Slot, Layer)>,
}

/// What a loop is chosen for.
struct Brief<'a> {
    options: &'a Options,
    fps: f64,
    movers: Vec<Mover>,
    cycles: Vec<f64>,
    axis: usize,
    /// The camera's travel that takes the fastest layer across the view.
    view: f64,
    has_room: bool,
}

impl Plan {
    pub fn new(scene: &mut Scene, options: &Options, fps: f64) -> Self {
        let brief = Brief::new(scene, options, fps);
        let settings = scene.settings();
        let mut from = options.from.unwrap_or(scene.camera_range().clamp(settings.camera_start));
        let (mut notes, mut swaying, looped) = (Vec::new(), Vec::new(), brief.best_loop(from));
        let is_sweep = looped.is_err();
        let trip = match looped {
            Ok((trip, closing)) => {
                notes.extend(movers::nudge(scene, &brief.movers, trip, &closing));
                trip
            }
            Err(obstacle) => {
                notes.push(match obstacle {
                    Some(layer) => {
                        format!(
                            "{} moves along an axis on which it does not repeat, so no one-way loop closes",
                            scene.label(layer)
                        )
                    }
                    None if options.exact => "no one-way loop closes with these ratios".to_owned(),
                    None => {
                        "the travel is too short for the layers to come round, so no one-way loop closes".to_owned()
                    }
                });
                let trip;
                (from, trip) = brief.sweep(scene, from);
                let standing = Trip { way: DVec2::ZERO, ..trip };
                let is_gentle =
                    |closing: &Closing| closing.nudges.iter().all(|nudge| nudge.abs() <= MOST_DRIFT_CHANGE.ln());
                match movers::close(&brief.movers, standing).ok().filter(is_gentle) {
                    Some(closing) => notes.extend(movers::nudge(scene, &brief.movers, standing, &closing)),
                    None => swaying = drifting(scene),
                }
                notes
                    .extend((!swaying.is_empty()).then(|| "autoscroll goes there and back with the camera".to_owned()));
                trip
            }
        };
        let start = cycles::fit(scene, trip.seconds, &mut notes);
        if let Some(more) = notes.len().checked_sub(MOST_NUDGES_TOLD + 1).filter(|&more| more > 0) {
            notes.splice(MOST_NUDGES_TOLD.., [format!("nudged {} more", more + 1)]);
        }
        if scene.slots().any(|slot| scene.node_at(slot).shader().is_some_and(|shader| shader.reads_time())) {
            notes.push("the shaders' `time` runs forwards, then backwards".to_owned());
        }
        let frames = (trip.seconds * fps).round() as u32;
        let mut plan = Self { frames, notes, from, trip, is_sweep, start, swaying };
        plan.notes.insert(0, plan.summary());
        plan
    }

    /// Sets `scene` to a frame.
    pub fn pose(&self, scene: &mut Scene, frame: u32) {
        let (progress, seconds) = (f64::from(frame) / f64::from(self.frames), self.trip.seconds);
        let there_and_back = (1.0 - (progress * TAU).cos()) / 2.0;
        scene.view_mut().camera = self.from + self.trip.way * if self.is_sweep { there_and_back } else { progress };
        scene.set_time(self.start + seconds * progress);
        scene.set_shader_time(self.start + seconds * progress.min(1.0 - progress));
        for &(slot, layer) in &self.swaying {
            let offset = layer.offset + layer.autoscroll * seconds / 2.0 * there_and_back;
            movers::change_layer(scene, slot, |_| Layer { offset, autoscroll: DVec2::ZERO, ..layer });
        }
    }

    fn summary(&self) -> String {
        let [from, to] = [self.from, self.from + self.trip.way].map(|at| format!("{},{}", brief(at.x), brief(at.y)));
        let travel = match self.is_sweep {
            _ if self.trip.way == DVec2::ZERO => format!("rests at {from}"),
            true => format!("sweeps from {from} to {to} and back"),
            false => format!("goes from {from} to {to}"),
        };
        let start =
            if self.start > 0.0 { format!(", from {} s on the clock", brief(self.start)) } else { String::new() };
        format!("the camera {travel} in {} s{start}", brief(self.trip.seconds))
    }
}

fn drifting(scene: &Scene) -> Vec<(Slot, Layer)> {
    let layers = scene.slots().filter_map(|slot| Some((slot, scene.node_at(slot).layer()?)));
    layers.filter(|(_, layer)| layer.autoscroll != DVec2::ZERO).collect()
}

impl<'a> Brief<'a> {
    fn new(scene: &mut Scene, options: &'a Options, fps: f64) -> Self {
        let (movers, room) = (movers::survey(scene), scene.camera_range().size());
        let repeats =
            |axis: usize| movers.iter().any(|mover| mover.follows_camera(axis) && mover.period[axis].is_some());
        let axis = scene.settings().main_axis().max(usize::from(room.y > 0.0 && repeats(1) && !repeats(0)));
        let rate = movers.iter().map(|mover| mover.by_camera[axis].abs()).fold(0.0, f64::max);
        let has_room = rate > 0.0 && options.speed.map_or(room[axis] > 0.0, |speed| speed != 0.0);
        let view = scene.viewport().stage().size()[axis] / rate.max(1e-9);
        Self { options, fps, movers, cycles: cycles::lengths(scene), axis, view, has_room }
    }

    /// Fails with the layer that is in the way, if one is.
    fn best_loop(&self, from: DVec2) -> Result<(Trip, Closing), Option<Slot>> {
        let (mut best, mut obstacle) = (None::<(f64, Trip, Closing)>, None);
        for (trip, is_too_fast) in self.trips(from) {
            let closing = match movers::close(&self.movers, trip) {
                Ok(closing) => closing,
                Err(layer) => {
                    obstacle = Some(layer);
                    continue;
                }
            };
            let keeps_pace = trip.way == DVec2::ZERO || closing.longest[1] <= closing.longest[0] * MOST_PACE_CHANGE;
            let cost = self.cost(trip, &closing);
            let is_allowed = keeps_pace && (closing.keeps_ratios || !self.options.exact && !is_too_fast);
            if is_allowed && best.as_ref().is_none_or(|best| cost < best.0) {
                best = Some((cost, trip, closing));
            }
        }
        best.map(|(_, trip, closing)| (trip, closing)).ok_or(obstacle)
    }

    /// The loops worth trying, each with whether only one that keeps the ratios is worth that pace.
    fn trips(&self, from: DVec2) -> Vec<(Trip, bool)> {
        let Options { duration, speed, to, .. } = *self.options;
        let heading = DVec2::AXES[self.axis] * speed.unwrap_or(1.0).signum();
        let timed = |way: DVec2| match (duration, speed) {
            (None, Some(speed)) if speed != 0.0 => {
                vec![Trip { way, seconds: self.whole_frames(way.length() / speed.abs()) }]
            }
            _ => self.durations().into_iter().map(|seconds| Trip { way, seconds }).collect(),
        };
        let fixed = match (to, duration.zip(speed)) {
            (Some(to), _) => Some(to - from),
            _ if !self.has_room => Some(DVec2::ZERO),
            (None, both) => both.map(|(seconds, speed)| heading * speed.abs() * self.whole_frames(seconds)),
        };
        if let Some(way) = fixed {
            return timed(way).into_iter().map(|trip| (trip, false)).collect();
        }

        let usual = speed.map_or(FASTEST * self.view * duration.unwrap_or(SECONDS[1]), |speed| speed.abs() * LONGEST);
        let shortest = self.shortest_way();
        let longest = usual.max(shortest * (1.0 + 1e-9));
        let laps = self.movers.iter().filter(|mover| mover.follows_camera(self.axis));
        let mut laps: Vec<_> =
            laps.filter_map(|mover| Some(mover.period[self.axis]? / mover.by_camera[self.axis].abs())).collect();
        laps.sort_by(|a, b| b.total_cmp(a));
        laps.dedup();
        // Some layer should keep its ratio, and one with a long lap is the hardest to fit.
        let multiples = laps.iter().step_by(laps.len() / 24 + 1).flat_map(|&lap| {
            let count = (longest * EXACT_BONUS / lap) as usize;
            (1..=count).step_by(count / 256 + 1).map(move |times| lap * times as f64)
        });
        let lengths = multiples.chain([if shortest > 0.0 { shortest } else { PLEASANT * usual / FASTEST }]);
        let trips =
            lengths.flat_map(|length| timed(heading * length).into_iter().map(move |trip| (trip, length > longest)));
        trips.collect()
    }

    /// The travel in which each layer comes round at least once, and goes further than all slower ones.
    fn shortest_way(&self) -> f64 {
        // A longer way may round the slower layers up, and so need a longer one again.
        let lengthen = |way: f64| {
            let trip = Trip { way: DVec2::AXES[self.axis] * way, seconds: 0.0 };
            let [before, after] = movers::close(&self.movers, trip).ok()?.longest;
            (before > 0.0).then(|| way * after / before)
        };
        lengthen(self.view / 64.0).and_then(lengthen).unwrap_or(0.0)
    }

    fn durations(&self) -> Vec<f64> {
        let [least, most] = SECONDS;
        let of_cycles =
            self.cycles.iter().rev().take(4).flat_map(|cycle| [least, most].map(|end| (end / cycle).round() * cycle));
        let choices = (0..=4).map(|step| least + (most - least) * f64::from(step) / 4.0);
        let choices = choices.chain(of_cycles.filter(|seconds| (least * 0.75..=most * 1.1).contains(seconds)));
        let choices = self.options.duration.map_or_else(|| choices.collect(), |seconds| vec![seconds]);
        choices.into_iter().map(|seconds| self.whole_frames(seconds)).collect()
    }

    fn whole_frames(&self, seconds: f64) -> f64 {
        (seconds * self.fps).round().max(1.0) / self.fps
    }

    /// Mostly the size of the nudges. Between equals, a pleasant pace and a short loop win.
    fn cost(&self, trip: Trip, closing: &Closing) -> f64 {
        let mean_square =
            |nudges: &[f64]| nudges.iter().map(|nudge| nudge * nudge).sum::<f64>() / nudges.len().max(1) as f64;
        let of_cycles: Vec<_> =
            self.cycles.iter().take(256).map(|&cycle| (cycles::fitted(cycle, trip.seconds) / cycle).ln()).collect();
        let pace = trip.way.length() / self.view / trip.seconds / PLEASANT;
        let unease = if pace > 0.0 && self.options.speed.is_none() { pace.ln().powi(2) } else { 0.0 };
        let nudges = mean_square(&closing.nudges).sqrt() + mean_square(&of_cycles).sqrt() / 2.0;
        100.0 * f64::from(closing.stops_one)
            + f64::from(!closing.keeps_ratios)
            + nudges
            + 0.03 * unease
            + 0.001 * trip.seconds
    }

    /// Across the bounds. Where one is open, a view's length from the start stands in for it.
    fn sweep(&self, scene: &Scene, start: DVec2) -> (DVec2, Trip) {
        let (Options { duration, speed, .. }, axis) = (*self.options, self.axis);
        let [min, max] = scene.camera_range().span(axis);
        let high = if max.is_finite() { max } else { start[axis] + self.view };
        let low = if min.is_finite() { min } else { start[axis].min(high - self.view) };
        let is_backward = speed.is_some_and(|speed| speed < 0.0);
        let (mut from, mut to) = (start, start);
        if self.has_room {
            (from[axis], to[axis]) = if is_backward { (high, low) } else { (low, high) };
        }
        let from = if self.options.from.or(self.options.to).is_some() { start } else { from };
        let mut way = self.options.to.unwrap_or(to) - from;
        let seconds = match (duration, speed.map(f64::abs).filter(|&speed| speed > 0.0)) {
            (Some(seconds), Some(speed)) if self.options.to.is_none() => {
                way = way.clamp_length_max(speed * seconds / 2.0);
                seconds
            }
            (Some(seconds), _) => seconds,
            (None, Some(speed)) if way != DVec2::ZERO => 2.0 * way.length() / speed,
            (None, _) => (2.0 * way.length() / self.view / PLEASANT).clamp(SECONDS[0], SECONDS[1]),
        };
        (from, Trip { way, seconds: self.whole_frames(seconds) })
    }
}
