//! Chooses how the camera travels in a recording.

use glam::DVec2;

use super::{
    Options, Travel,
    closing::{self, Closing},
    cycles,
    movers::{Mover, STILL, Survey, Trip},
    route::{Kind, Route},
};
use crate::scene::Scene;

/// The seconds that a recording takes unless it is told, and the most with only a speed given.
const SHORTEST: f64 = 4.0;
const LONGEST: f64 = 8.0;
const LONGEST_AT_A_SPEED: f64 = 20.0;
/// Of the fastest layer, in views a second: what is easy on the eye, and the most that is still pleasant.
const PLEASANT_PACE: f64 = 0.3;
const FASTEST_PACE: f64 = 0.75;
/// A short duration that was asked for is worth a faster pace.
const FASTEST_PACE_IN_A_DURATION: f64 = 1.0;
/// Bounds on the search for a length that closes: the layers that are tried, and the lengths for each.
const MAX_LAYERS_TRIED: usize = 8;
const MAX_LENGTHS_TRIED: usize = 128;
/// The most cycles whose cost is counted for one route.
const MAX_CYCLES_COSTED: usize = 256;

/// What a route is chosen for.
pub(super) struct Planner<'a> {
    options: &'a Options,
    fps: f64,
    movers: &'a [Mover],
    cycles: Vec<f64>,
    start: DVec2,
    axis: usize,
    /// The camera's bounds on that axis.
    bounds: [f64; 2],
    /// 1 or -1, for the direction in which the camera sets out if it has room.
    heading: f64,
    /// The camera's travel that takes the fastest layer across the view.
    view_length: f64,
    /// Whether the camera has somewhere to go, and something follows it.
    travels: bool,
}

/// A straight stretch on the planner's axis.
struct Stretch {
    from: DVec2,
    offset: DVec2,
    is_shortened: bool,
}

/// When a repeating layer comes round, in points of the camera's travel.
#[derive(PartialEq)]
struct Lap {
    /// The travel that moves the layer by one period.
    length: f64,
    /// The travel that would move it as far as its autoscroll does.
    drift: f64,
}

/// Y where the layers or the bounds call for it, and otherwise X.
fn choose_axis(scene: &Scene, survey: &Survey) -> usize {
    let repeats_only_on_y = |mover: &Mover| mover.period[1].is_some() && mover.period[0].is_none();
    // Layers that drift may be only the weather over a still picture, so they do not make a scene a vertical one.
    let is_vertical = scene.camera_range().size().y > 0.0
        && survey.movers.iter().all(repeats_only_on_y)
        && survey.movers.iter().any(|mover| !mover.drifts());
    if survey.all_drift_on_y || is_vertical { 1 } else { scene.settings().main_axis() }
}

impl<'a> Planner<'a> {
    pub fn new(scene: &Scene, survey: &'a Survey, options: &'a Options, fps: f64) -> Self {
        let movers = &survey.movers;
        let range = scene.camera_range();
        let axis = choose_axis(scene, survey);

        // Against the drift, the camera would slow it or turn it round.
        let with_drift: f64 = movers.iter().map(|mover| mover.by_camera.y * mover.by_time.y).sum();
        let usual_heading = if survey.all_drift_on_y && with_drift < 0.0 { -1.0 } else { 1.0 };
        let fastest_rate = movers.iter().map(|mover| mover.by_camera[axis].abs()).fold(0.0, f64::max);
        let may_move = match options.speed {
            Some(speed) => speed != 0.0,
            None => range.size()[axis] > 0.0,
        };
        Self {
            options,
            fps,
            movers,
            cycles: cycles::lengths(scene),
            start: options.from.unwrap_or(range.clamp(scene.start_camera())),
            axis,
            bounds: range.span(axis),
            heading: options.speed.map_or(usual_heading, f64::signum),
            view_length: scene.viewport().content_area().size()[axis] / fastest_rate.max(1e-9),
            travels: fastest_rate > 0.0 && may_move,
        }
    }

    pub fn choose(&self) -> Route {
        match self.options.travel {
            Travel::NoLoop | Travel::Shot => self.within_bounds(Kind::NoLoop),
            Travel::Automatic => self.one_way().unwrap_or_else(|| self.within_bounds(Kind::Sweep)),
            Travel::OneWay => self.one_way().unwrap_or_else(|| self.with_room_to_dissolve()),
        }
    }

    /// A layer that the camera would leave behind, since it does not repeat along `offset`.
    pub fn layer_left_behind(&self, offset: DVec2) -> Option<&Mover> {
        let ends = |mover: &Mover, axis: usize| mover.follows_camera(axis) && mover.period[axis].is_none();
        self.movers.iter().find(|mover| (0..2).any(|axis| offset[axis] != 0.0 && ends(mover, axis)))
    }

    pub fn close(&self, route: &Route) -> Closing {
        closing::close(self.movers, route.net_trip(), self.options.max_change())
    }

    /// Unless slow layers may dissolve, only those that drift do. They would have to in a sweep too.
    fn one_way(&self) -> Option<Route> {
        let trips = self.one_way_trips().into_iter().filter(|trip| self.layer_left_behind(trip.offset).is_none());
        let routes = trips.map(|trip| Route { kind: Kind::OneWay, from: self.start, trip, is_shortened: false });
        let may_dissolve = |&index: &usize| self.options.travel == Travel::OneWay || self.movers[index].drifts();
        self.cheapest(routes, |closing| closing.dissolving.iter().all(may_dissolve))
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
                let mut trips = Vec::new();
                for seconds in self.durations() {
                    let usual = PLEASANT_PACE * (self.view_length * seconds);
                    let lengths = self.closing_lengths(seconds, self.longest_length(Kind::OneWay, seconds), usual);
                    trips.extend(lengths.into_iter().map(|length| Trip { offset: along(length), seconds }));
                }
                trips
            }
        }
    }

    /// The most that the camera can cover in `seconds` without going too fast.
    fn longest_length(&self, kind: Kind, seconds: f64) -> f64 {
        let pace = if self.options.duration.is_some() { FASTEST_PACE_IN_A_DURATION } else { FASTEST_PACE };
        pace * (self.view_length * seconds) / kind.top_speed()
    }

    /// Lengths of travel up to `longest` after which some layer has come round exactly, and the `usual` one.
    fn closing_lengths(&self, seconds: f64, longest: f64, usual: f64) -> Vec<f64> {
        let lap_of = |mover: &Mover| {
            let rate = mover.by_camera[self.axis] * self.heading;
            let period = mover.period[self.axis]?;
            Some(Lap { length: period / rate.abs(), drift: mover.by_time[self.axis] * seconds / rate })
        };
        let followers = self.movers.iter().filter(|mover| mover.follows_camera(self.axis));
        let mut laps: Vec<_> = followers.filter_map(lap_of).collect();
        laps.retain(|lap| lap.length - lap.drift <= longest * 1.1);
        // A long lap is the hardest to fit.
        laps.sort_by(|a, b| b.length.total_cmp(&a.length));
        laps.dedup();

        let mut lengths = vec![usual];
        for lap in laps.iter().step_by(laps.len() / MAX_LAYERS_TRIED + 1) {
            let fewest_laps = (lap.drift / lap.length).floor() + 1.0;
            let choices = ((longest + lap.drift) / lap.length + 1e-9 - fewest_laps + 1.0) as usize;
            for more_laps in (0..choices).step_by(choices / MAX_LENGTHS_TRIED + 1) {
                lengths.push((fewest_laps + more_laps as f64) * lap.length - lap.drift);
            }
        }
        lengths.sort_by(f64::total_cmp);
        lengths.dedup();
        lengths
    }

    /// A route that ends where it is told to, or else keeps within the camera's bounds.
    fn within_bounds(&self, kind: Kind) -> Route {
        let Stretch { from, offset, is_shortened } = match self.options.to {
            Some(to) => Stretch { from: self.start, offset: to - self.start, is_shortened: false },
            None if self.travels => self.stretch_within_bounds(kind),
            None => Stretch { from: self.start, offset: DVec2::ZERO, is_shortened: false },
        };
        let mut trips = self.timed(offset, kind.passes());
        if self.options.to.is_none() && self.options.speed.is_none() {
            // The longest of the durations always stays, since the stretch was cut to fit it.
            trips.retain(|trip| offset.length() <= self.longest_length(kind, trip.seconds) * (1.0 + 1e-6));
        }
        let routes = trips.into_iter().map(|trip| Route { kind, from, trip, is_shortened });
        self.cheapest(routes, |_| true).expect("any stretch has a duration")
    }

    /// From bound to bound if the options and the pace allow that, and otherwise from the start camera.
    fn stretch_within_bounds(&self, kind: Kind) -> Stretch {
        let Options { duration, speed, from, .. } = *self.options;
        let asked_length = duration.zip(speed).map(|(seconds, speed)| speed.abs() * seconds / kind.passes());
        let pleasant_length = PLEASANT_PACE * self.view_length * duration.unwrap_or(SHORTEST) / kind.passes();
        // This stands in for a bound that is open.
        let open_length = asked_length.unwrap_or(pleasant_length);
        let max_length = match speed {
            Some(_) => asked_length.unwrap_or(f64::INFINITY),
            None => self.longest_length(kind, self.whole_frames(duration.unwrap_or(LONGEST))),
        };
        let stretch = |heading: f64, first: f64, last: f64| {
            let direction = DVec2::AXES[self.axis] * heading;
            Stretch {
                from: self.start + direction * first,
                offset: direction * (last - first).min(max_length),
                is_shortened: speed.is_none() && last - first > max_length,
            }
        };

        // `first` and `last` count along the heading, from the start camera.
        let ahead = self.room(self.heading);
        let behind = self.room(-self.heading);
        let last = if ahead.is_finite() { ahead } else { open_length };
        let first = if behind.is_finite() { -behind } else { (last - open_length).min(0.0) };
        let whole = stretch(self.heading, first, last);
        if from.is_none() && !whole.is_shortened {
            return whole;
        }

        // A speed gives the direction too, and that is kept while there is any room at all.
        let is_cramped = if speed.is_some() { ahead <= 0.0 } else { ahead < open_length };
        let heading = if is_cramped && behind > ahead { -self.heading } else { self.heading };
        let room = self.room(heading);
        let mut part = stretch(heading, 0.0, if room.is_finite() { room } else { open_length });
        part.is_shortened |= from.is_none();
        part
    }

    /// From the start camera to the bound that lies towards `heading`. It is below 0 if the start is beyond that.
    fn room(&self, heading: f64) -> f64 {
        let [min, max] = self.bounds;
        let start = self.start[self.axis];
        if heading > 0.0 { max - start } else { start - min }
    }

    /// A dissolve shows a stretch from before the beginning, which must lie within the bounds too.
    fn with_room_to_dissolve(&self) -> Route {
        let mut route = self.within_bounds(Kind::OneWay);
        if self.options.from.is_none() && self.options.to.is_none() {
            let seconds = route.trip.seconds;
            let dissolve_seconds = f64::from(route.dissolve_frames(self.fps)) / self.fps;
            let lead_share = dissolve_seconds / (seconds + dissolve_seconds);
            route.from += route.trip.offset * lead_share;
            route.trip.offset *= 1.0 - lead_share;
            if self.options.speed.is_some() && self.options.duration.is_none() {
                route.trip.seconds = self.whole_frames(seconds * (1.0 - lead_share));
            }
        }
        route
    }

    /// The trips that cover `offset` so many times, in each of the durations that the options leave.
    fn timed(&self, offset: DVec2, passes: f64) -> Vec<Trip> {
        match (self.options.duration, self.options.speed) {
            (None, Some(speed)) if speed != 0.0 && offset != DVec2::ZERO => {
                vec![Trip { offset, seconds: self.whole_frames(passes * offset.length() / speed.abs()) }]
            }
            _ => self.durations().into_iter().map(|seconds| Trip { offset, seconds }).collect(),
        }
    }

    /// Whole seconds, and those in which a cycle or a drift comes round.
    fn durations(&self) -> Vec<f64> {
        if let Some(seconds) = self.options.duration {
            return vec![self.whole_frames(seconds)];
        }
        let mut cycles = self.cycles.clone();
        for mover in self.movers {
            for axis in 0..2 {
                if let Some(period) = mover.period[axis] {
                    cycles.push(period / mover.by_time[axis].abs());
                }
            }
        }
        cycles.retain(|&cycle| cycle <= LONGEST * 1.1);
        cycles.sort_by(|a, b| b.total_cmp(a));
        cycles.dedup();

        let mut durations: Vec<_> = (SHORTEST as u8..=LONGEST as u8).map(f64::from).collect();
        for cycle in cycles.iter().take(4) {
            for target in [SHORTEST, LONGEST] {
                let seconds = (target / cycle).round() * cycle;
                if (SHORTEST * 0.75..=LONGEST * 1.1).contains(&seconds) {
                    durations.push(seconds);
                }
            }
        }
        durations.into_iter().map(|seconds| self.whole_frames(seconds)).collect()
    }

    fn whole_frames(&self, seconds: f64) -> f64 {
        (seconds * self.fps).round().max(1.0) / self.fps
    }

    fn cheapest(&self, routes: impl Iterator<Item = Route>, is_allowed: impl Fn(&Closing) -> bool) -> Option<Route> {
        let with_costs = routes.filter_map(|route| {
            let closing = self.close(&route);
            if !is_allowed(&closing) {
                return None;
            }
            let changes = if route.kind == Kind::NoLoop { 0.0 } else { self.cost_of_changes(&route, &closing) };
            Some((self.cost_of_pace(&route) + changes, route))
        });
        with_costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, route)| route)
    }

    /// A pleasant pace and a short recording cost least.
    fn cost_of_pace(&self, route: &Route) -> f64 {
        let Trip { offset, seconds } = route.trip;
        let pace = route.kind.passes() * offset.length() / self.view_length / seconds;
        let is_pace_chosen = pace > 0.0 && self.options.speed.is_none();
        let pace_error = if is_pace_chosen { (pace / PLEASANT_PACE).ln().powi(2) } else { 0.0 };
        let shortness = (SHORTEST / 2.0 / seconds).ln().max(0.0);
        0.03 * pace_error + 0.03 * shortness + 0.003 * seconds
    }

    /// A nudge costs by its size, and a dissolve more than any nudge, the more the faster its layer is.
    fn cost_of_changes(&self, route: &Route, closing: &Closing) -> f64 {
        const ANY_NUDGE: f64 = 0.01;
        const ANY_DISSOLVE: f64 = 0.06;
        let nudge_cost =
            |factor: f64| if (factor - 1.0).abs() > 1e-9 { ANY_NUDGE + factor.ln().abs() / 2.0 } else { 0.0 };
        let longest = closing.distances.iter().map(|distance| distance.length()).fold(STILL, f64::max);
        let mut layer_costs = Vec::new();
        for (mover, distance) in self.movers.iter().zip(&closing.distances) {
            let own_length = mover.distance(route.net_trip()).length();
            if own_length <= STILL && mover.drifts() {
                // The camera keeps pace with its drift, so that it seems to stand.
                return f64::INFINITY;
            }
            let cost = if !mover.comes_round(*distance) {
                ANY_DISSOLVE + 0.2 * distance.length() / longest
            } else if own_length > STILL {
                nudge_cost(distance.length() / own_length)
            } else {
                0.0
            };
            layer_costs.push(cost);
        }

        let cycle_cost = |&length: &f64| {
            let factor = cycles::stretch_factor(length, route.trip.seconds, self.options.max_change());
            factor.map_or(ANY_DISSOLVE, nudge_cost)
        };
        let sampled_cycles = self.cycles.iter().step_by(self.cycles.len() / MAX_CYCLES_COSTED + 1);
        let cycle_costs: Vec<_> = sampled_cycles.map(cycle_cost).collect();
        // Between the sum and the mean, so that many small costs count for more than one but do not swamp the pace's.
        let combined = |costs: &[f64]| costs.iter().sum::<f64>() / (costs.len().max(1) as f64).sqrt();
        combined(&layer_costs) + combined(&cycle_costs)
    }
}
