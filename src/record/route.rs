//! The camera's path through a recording.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::movers::Trip;

/// The share of a loop that a dissolve takes, up to so many seconds.
const DISSOLVE_SHARE: f64 = 1.0 / 6.0;
const LONGEST_DISSOLVE: f64 = 1.5;

#[derive(Clone, Copy)]
pub(super) struct Route {
    pub kind: Kind,
    pub from: DVec2,
    /// A sweep covers its offset there and back.
    pub trip: Trip,
    /// Whether it leaves out some of the camera's range, which would take too fast a pace.
    pub is_shortened: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    OneWay,
    Sweep,
    NoLoop,
}

impl Kind {
    /// How many times the camera covers the trip's offset.
    pub fn passes(self) -> f64 {
        if self == Self::Sweep { 2.0 } else { 1.0 }
    }

    /// The camera's top speed, in offsets for each duration. A sweep is eased, so it is fastest halfway along.
    pub fn top_speed(self) -> f64 {
        if self == Self::Sweep { PI } else { 1.0 }
    }
}

impl Route {
    /// `progress` runs from 0 to 1, and is below 0 for what a dissolve shows from before the beginning.
    pub fn camera(&self, progress: f64) -> DVec2 {
        let share = if self.kind == Kind::Sweep { (1.0 - (progress * TAU).cos()) / 2.0 } else { progress };
        self.from + self.trip.offset * share
    }

    /// How far the camera has got once it is over.
    pub fn net_trip(&self) -> Trip {
        if self.kind == Kind::Sweep { Trip { offset: DVec2::ZERO, ..self.trip } } else { self.trip }
    }

    pub fn frames(&self, fps: f64) -> u32 {
        (self.trip.seconds * fps).round() as u32
    }

    /// At least one, unless the loop is a single frame, which cannot jump.
    pub fn dissolve_frames(&self, fps: f64) -> u32 {
        if self.frames(fps) < 2 {
            return 0;
        }
        let seconds = (self.trip.seconds * DISSOLVE_SHARE).min(LONGEST_DISSOLVE);
        ((seconds * fps) as u32).max(1)
    }
}
