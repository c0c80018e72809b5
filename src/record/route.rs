//! Chooses how the camera travels in a recording.

use std::f64::consts::TAU;

use glam::DVec2;

use super::{
    Options, Travel,
    closing::{self, Closing},
    cycles,
    movers::{Mover, STILL, Trip},
};
use crate::scene::Scene;

/// The seconds that a recording takes unless it is told, and the most with only a speed given.
const SHORTEST: f64 = 4.0;
const LONGEST: f64 = 8.0;
const LONGEST_AT_A_SPEED: f64 = 20.0;
/// Of the fastest layer, in views a second: what is easy on the eye, and the most that is still pleasant.
const PLEASANT_PACE: f64 = 0.3;
const FASTEST_PACE: f64 = 0.75;
/// Someone who gives a duration has asked for some haste.
const FASTEST_PACE_IN_A_DURATION: f64 = 1.0;
/// Bounds on the search for a way that closes: the layers that are tried, and the ways for each.
const MAX_ANCHORS: usize = 8;
const MAX_WAYS: usize = 128;
/// The share of a loop that a dissolve takes, up to so many seconds.
const DISSOLVE_SHARE: f64 = 1.0 / 6.0;
const LONGEST_DISSOLVE: f64 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Route {
    pub kind: Kind,
    pub from: DVec2,
    /// A sweep covers its way there and back.
    pub trip: Trip,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    OneWay,
    Sweep,
    NoLoop,
}

/// What a route is chosen for.
pub(super) struct Planner<'a> {
    options: &'a Options,
    fps: f64,
    movers: &'a [Mover],
    cycles: Vec<f64>,
    start: DVec2,
    axis: usize,
    /// The camera's bounds on that axis, and 1 or -1 for the way that it sets out.
    bounds: [f64; 2],
    heading: f64,
    /// The camera's travel that takes the fastest layer across the view.
    view: f64,
    /// Whether the camera has somewhere to go, and something follows it.
    travels: bool,
}

impl Route {
    /// `progress` runs from 0 to 1, and is below 0 for what a dissolve shows from before the beginning.
    pub fn camera(&self, progress: f64) -> DVec2 {
        let share = if self.kind == Kind::Sweep { (1.0 - (progress * TAU).cos()) / 2.0 } else { progress };
        self.from + self.trip.way * share
    }

    /// How far the camera has got once it is over.
    pub fn net_trip(&self) -> Trip {
        if self.kind == Kind::Sweep { Trip { way: DVec2::ZERO, ..self.trip } } else { self.trip }
    }

    pub fn dissolve_seconds(&self) -> f64 {
        (self.trip.seconds * DISSOLVE_SHARE).min(LONGEST_DISSOLVE)
    }
}

impl<'a> Planner<'a> {
    pub fn new(scene: &Scene, movers: &'a [Mover], options: &'a Options, fps: f64) -> Self {
        let range = scene.camera_range();
        let drifts_upright = |mover: &Mover| mover.period[1].is_some() && mover.by_time.y.abs() > mover.by_time.x.abs();
        let repeats_only_upright = |mover: &Mover| mover.period[1].is_some() && mover.period[0].is_none();
        let all_drift_upright = !movers.is_empty() && movers.iter().all(drifts_upright);
        let all_repeat_upright = range.size().y > 0.0 && !movers.is_empty() && movers.iter().all(repeats_only_upright);
        let axis = if all_drift_upright || all_repeat_upright { 1 } else { scene.settings().main_axis() };

        // Against the drift, the camera would slow it or turn it round.
        let with_drift: f64 = movers.iter().map(|mover| mover.by_camera.y * mover.by_time.y).sum();
        let usual_heading = if all_drift_upright && with_drift < 0.0 { -1.0 } else { 1.0 };
        let rate = movers.iter().map(|mover| mover.by_camera[axis].abs()).fold(0.0, f64::max);
        Self {
            options,
            fps,
            movers,
            cycles: cycles::lengths(scene),
            start: options.from.unwrap_or(range.clamp(scene.settings().camera_start)),
            axis,
            bounds: range.span(axis),
            heading: options.speed.map_or(usual_heading, f64::signum),
            view: scene.viewport().stage().size()[axis] / rate.max(1e-9),
            travels: rate > 0.0 && options.speed.map_or(range.size()[axis] > 0.0, |speed| speed != 0.0),
        }
    }

    pub fn choose(&self) -> Route {
        match self.options.travel {
            Travel::NoLoop => self.across_bounds(Kind::NoLoop),
            Travel::Automatic => self.one_way().unwrap_or_else(|| self.across_bounds(Kind::Sweep)),
            Travel::OneWay => self.one_way().unwrap_or_else(|| self.with_room_to_dissolve()),
        }
    }

    /// A layer that the camera would leave behind, since it does not repeat that way.
    pub fn obstacle(&self, way: DVec2) -> Option<&Mover> {
        let ends = |mover: &Mover, axis: usize| mover.follows_camera(axis) && mover.period[axis].is_none();
        self.movers.iter().find(|mover| (0..2).any(|axis| way[axis] != 0.0 && ends(mover, axis)))
    }

    pub fn close(&self, route: &Route) -> Closing {
        closing::close(self.movers, route.net_trip(), self.options.max_change())
    }

    /// Unless slow layers may dissolve, only those that drift do. They would have to in a sweep too.
    fn one_way(&self) -> Option<Route> {
        let trips = self.one_way_trips().into_iter().filter(|trip| self.obstacle(trip.way).is_none());
        let routes = trips.map(|trip| Route { kind: Kind::OneWay, from: self.start, trip });
        let may_dissolve = |&index: &usize| self.options.travel == Travel::OneWay || self.movers[index].drifts();
        self.cheapest(routes, |closing| closing.open.iter().all(may_dissolve))
    }

    fn one_way_trips(&self) -> Vec<Trip> {
        let Options { duration, speed, to, .. } = *self.options;
        let along = |length: f64| DVec2::AXES[self.axis] * self.heading * length;
        if let Some(to) = to {
            return self.timed(to - self.start, 1.0);
        }
        if !self.travels {
            return self.timed(DVec2::ZERO, 1.0);
        }
        match (duration, speed.map(f64::abs)) {
            (Some(seconds), Some(speed)) => self.timed(along(speed * self.whole_frames(seconds)), 1.0),
            (None, Some(speed)) => {
                let lengths = self.closing_lengths(0.0, speed * LONGEST_AT_A_SPEED, speed * SHORTEST);
                lengths.into_iter().flat_map(|length| self.timed(along(length), 1.0)).collect()
            }
            (_, None) => {
                let pace = if duration.is_some() { FASTEST_PACE_IN_A_DURATION } else { FASTEST_PACE };
                let trips_in = |seconds: f64| {
                    let view_seconds = self.view * seconds;
                    let lengths = self.closing_lengths(seconds, pace * view_seconds, PLEASANT_PACE * view_seconds);
                    lengths.into_iter().map(move |length| Trip { way: along(length), seconds })
                };
                self.durations().into_iter().flat_map(trips_in).collect()
            }
        }
    }

    /// Lengths of travel up to `longest` after which some layer has come round exactly, and the `usual` one.
    fn closing_lengths(&self, seconds: f64, longest: f64, usual: f64) -> Vec<f64> {
        // For each layer, the travel for one period, and the travel that its drift is worth.
        let lap = |mover: &Mover| {
            let rate = mover.by_camera[self.axis] * self.heading;
            Some((mover.period[self.axis]? / rate.abs(), mover.by_time[self.axis] * seconds / rate))
        };
        let followers = self.movers.iter().filter(|mover| mover.follows_camera(self.axis));
        let mut laps: Vec<_> = followers.filter_map(lap).filter(|(lap, drift)| lap - drift <= longest * 1.1).collect();
        // A long lap is the hardest to fit.
        laps.sort_by(|a, b| b.0.total_cmp(&a.0));
        laps.dedup();
        let mut lengths = vec![usual];
        for &(lap, drift) in laps.iter().step_by(laps.len() / MAX_ANCHORS + 1) {
            let first = (drift / lap).floor() + 1.0;
            let count = ((longest + drift) / lap + 1e-9 - first + 1.0) as usize;
            let times = (0..count).step_by(count / MAX_WAYS + 1).map(|more| first + more as f64);
            lengths.extend(times.map(|times| times * lap - drift));
        }
        lengths.sort_by(f64::total_cmp);
        lengths.dedup();
        lengths
    }

    /// Where a bound is open, a pleasant way from the start stands in for it.
    fn across_bounds(&self, kind: Kind) -> Route {
        let Options { duration, speed, from, to, .. } = *self.options;
        let passes = if kind == Kind::Sweep { 2.0 } else { 1.0 };
        let allowed = duration.zip(speed).map(|(seconds, speed)| speed.abs() * seconds / passes);
        let open_length = allowed.unwrap_or(PLEASANT_PACE * self.view * duration.unwrap_or(SHORTEST) / passes);

        // Measured along the heading, from the start.
        let [behind, ahead] = self.bounds.map(|bound| (bound - self.start[self.axis]) * self.heading);
        let [behind, ahead] = [behind.min(ahead), behind.max(ahead)];
        let last = if ahead.is_finite() { ahead } else { open_length };
        let first = if behind.is_finite() { behind } else { (last - open_length).min(0.0) };
        let along = |length: f64| DVec2::AXES[self.axis] * self.heading * if self.travels { length } else { 0.0 };
        let from = if from.or(to).is_some() { self.start } else { self.start + along(first) };
        let way = match to {
            Some(to) => to - from,
            None => (self.start + along(last) - from).clamp_length_max(allowed.unwrap_or(f64::INFINITY)),
        };
        let routes = self.timed(way, passes).into_iter().map(|trip| Route { kind, from, trip });
        self.cheapest(routes, |_| true).expect("any way has a duration")
    }

    /// A dissolve shows a stretch from before the beginning, which must lie within the bounds too.
    fn with_room_to_dissolve(&self) -> Route {
        let mut route = self.across_bounds(Kind::OneWay);
        if self.options.from.or(self.options.to).is_none() {
            let seconds = route.trip.seconds;
            let lead = route.dissolve_seconds() / (seconds + route.dissolve_seconds());
            route.from += route.trip.way * lead;
            route.trip.way *= 1.0 - lead;
            if self.options.speed.is_some() && self.options.duration.is_none() {
                route.trip.seconds = self.whole_frames(seconds * (1.0 - lead));
            }
        }
        route
    }

    /// The trips that cover `way` so many times, in each of the durations that the options leave.
    fn timed(&self, way: DVec2, passes: f64) -> Vec<Trip> {
        match (self.options.duration, self.options.speed) {
            (None, Some(speed)) if speed != 0.0 && way != DVec2::ZERO => {
                vec![Trip { way, seconds: self.whole_frames(passes * way.length() / speed.abs()) }]
            }
            _ => self.durations().into_iter().map(|seconds| Trip { way, seconds }).collect(),
        }
    }

    /// Whole seconds, and those in which a cycle or a drift comes round.
    fn durations(&self) -> Vec<f64> {
        if let Some(seconds) = self.options.duration {
            return vec![self.whole_frames(seconds)];
        }
        let drift_cycle = |mover: &Mover, axis: usize| Some(mover.period[axis]? / mover.by_time[axis].abs());
        let drifts = self.movers.iter().flat_map(|mover| [0, 1].map(|axis| drift_cycle(mover, axis))).flatten();
        let is_usual = |seconds: &f64| (SHORTEST * 0.75..=LONGEST * 1.1).contains(seconds);
        let mut cycles: Vec<_> =
            drifts.chain(self.cycles.iter().copied()).filter(|&cycle| cycle <= LONGEST * 1.1).collect();
        cycles.sort_by(|a, b| b.total_cmp(a));
        cycles.dedup();
        let whole_cycles = |cycle: &f64| [SHORTEST, LONGEST].map(|seconds| (seconds / cycle).round() * cycle);
        let of_cycles = cycles.iter().take(4).flat_map(whole_cycles).filter(is_usual);
        let whole_seconds = (SHORTEST as u8..=LONGEST as u8).map(f64::from);
        whole_seconds.chain(of_cycles).map(|seconds| self.whole_frames(seconds)).collect()
    }

    fn whole_frames(&self, seconds: f64) -> f64 {
        (seconds * self.fps).round().max(1.0) / self.fps
    }

    fn cheapest(&self, routes: impl Iterator<Item = Route>, is_allowed: impl Fn(&Closing) -> bool) -> Option<Route> {
        let priced = routes.filter_map(|route| {
            let closing = Some(self.close(&route)).filter(&is_allowed)?;
            let changes = if route.kind == Kind::NoLoop { 0.0 } else { self.cost_of_changes(&route, &closing) };
            Some((self.cost_of_pace(&route) + changes, route))
        });
        priced.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, route)| route)
    }

    /// A pleasant pace and a short recording cost least.
    fn cost_of_pace(&self, route: &Route) -> f64 {
        let Trip { way, seconds } = route.trip;
        let passes = if route.kind == Kind::Sweep { 2.0 } else { 1.0 };
        let haste = passes * way.length() / self.view / seconds / PLEASANT_PACE;
        let unease = if haste > 0.0 && self.options.speed.is_none() { haste.ln().powi(2) } else { 0.0 };
        let abruptness = (SHORTEST / 2.0 / seconds).ln().max(0.0);
        0.03 * unease + 0.03 * abruptness + 0.003 * seconds
    }

    /// A nudge costs by its size, and a dissolve more than any nudge, the more the faster its layer is.
    fn cost_of_changes(&self, route: &Route, closing: &Closing) -> f64 {
        const ANY_NUDGE: f64 = 0.01;
        const ANY_DISSOLVE: f64 = 0.06;
        let nudge_cost =
            |factor: f64| if (factor - 1.0).abs() > 1e-9 { ANY_NUDGE + factor.ln().abs() / 2.0 } else { 0.0 };
        let longest = closing.distances.iter().map(|distance| distance.length()).fold(STILL, f64::max);
        let mut costs = Vec::new();
        for (mover, distance) in self.movers.iter().zip(&closing.distances) {
            let own_length = mover.distance(route.net_trip()).length();
            if own_length <= STILL && mover.drifts() {
                // The camera keeps pace with its drift, so that it seems to stand.
                return f64::INFINITY;
            }
            costs.push(match mover.comes_round(*distance) {
                true if own_length <= STILL => 0.0,
                true => nudge_cost(distance.length() / own_length),
                false => ANY_DISSOLVE + 0.2 * distance.length() / longest,
            });
        }
        let cycle_cost = |&length: &f64| {
            cycles::stretch_factor(length, route.trip.seconds, self.options.max_change())
                .map_or(ANY_DISSOLVE, nudge_cost)
        };
        let cycle_costs: Vec<_> = self.cycles.iter().step_by(self.cycles.len() / 256 + 1).map(cycle_cost).collect();
        let typical = |costs: &[f64]| costs.iter().sum::<f64>() / (costs.len().max(1) as f64).sqrt();
        typical(&costs) + typical(&cycle_costs)
    }
}
