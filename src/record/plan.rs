//! What each frame of a recording shows, so that the last leads into the first.
//!
//! All that comes round looks the same one loop earlier. So mixing the last frames with those from just before the
//! beginning dissolves only what does not, each thing into its own beginning, while the clock runs on.

use glam::DVec2;

use super::{
    Options, brief, cycles, movers,
    route::{Kind, Planner, Route},
};
use crate::scene::{Scene, Slot};

/// The nodes that the notes name, of those that are nudged and of those that dissolve.
const MAX_NAMED: usize = 12;

pub(super) struct Plan {
    pub frames: u32,
    pub fps: f64,
    /// How many of the last frames are mixed with those before the first.
    pub dissolve_frames: u32,
    pub notes: Vec<String>,
    route: Route,
    /// The clock at the first frame.
    start: f64,
}

impl Plan {
    /// Makes the nudges in `scene`.
    pub fn new(scene: &mut Scene, options: &Options, fps: f64) -> Self {
        scene.set_time(cycles::settling_time(scene));
        let movers = movers::survey(scene);
        let planner = Planner::new(scene, &movers, options, fps);
        let route = planner.choose();
        let frames = (route.trip.seconds * fps).round() as u32;
        let mut plan = Self { frames, fps, dissolve_frames: 0, notes: Vec::new(), route, start: 0.0 };
        if route.kind == Kind::NoLoop {
            plan.notes.push(plan.summary());
            return plan;
        }

        let closing = planner.close(&route);
        let mut nudged = Vec::new();
        for (mover, &distance) in movers.iter().zip(&closing.distances) {
            let changes = movers::describe_nudge(scene, mover, route.net_trip(), distance);
            nudged.extend((!changes.is_empty()).then(|| (mover.slot, changes.join(", "))));
        }
        movers::nudge(scene, &movers, route.net_trip(), &closing.distances);
        let fitted = cycles::fit(scene, route.trip.seconds, options.max_change());
        nudged.extend(fitted.nudged);
        let mut open: Vec<_> = closing.open.iter().map(|&index| movers[index].slot).chain(fitted.open).collect();
        open.sort_unstable();
        open.dedup();

        if !open.is_empty() {
            plan.dissolve_frames = (route.dissolve_seconds() * fps) as u32;
        }
        let lead = if fitted.needs_lead { plan.dissolve_seconds() } else { 0.0 };
        plan.start = cycles::settling_time(scene) + lead;

        plan.notes.push(plan.summary());
        if route.kind == Kind::Sweep {
            plan.notes.push(match planner.obstacle(route.trip.way) {
                Some(mover) => format!("no one-way loop closes, since {} does not repeat", scene.label(mover.slot)),
                None => "no one-way loop closes with these ratios at this speed".to_owned(),
            });
        }
        plan.tell_nudges(scene, &nudged);
        plan.tell_dissolves(scene, &open);
        plan
    }

    pub fn loops(&self) -> bool {
        self.route.kind != Kind::NoLoop
    }

    /// Sets `scene` to a frame. Below 0 are those before the beginning.
    pub fn pose(&self, scene: &mut Scene, frame: i64) {
        // A loop's end is its first frame again, but a plain move arrives in its last.
        let steps = if self.loops() { self.frames } else { (self.frames - 1).max(1) };
        scene.view_mut().camera = self.route.camera(frame as f64 / f64::from(steps));
        scene.set_time(self.start + frame as f64 / self.fps);
    }

    /// How much of the frame one loop earlier is mixed into `frame`, from 0 to 1.
    pub fn dissolved(&self, frame: u32) -> f32 {
        let frames_in = (frame + 1 + self.dissolve_frames).saturating_sub(self.frames);
        let progress = frames_in as f32 / (self.dissolve_frames + 1) as f32;
        progress * progress * (3.0 - 2.0 * progress)
    }

    fn dissolve_seconds(&self) -> f64 {
        f64::from(self.dissolve_frames) / self.fps
    }

    fn summary(&self) -> String {
        let Route { kind, from, trip } = self.route;
        let [from, to] = [from, from + trip.way].map(|at| format!("{},{}", brief(at.x), brief(at.y)));
        let travel = match kind {
            _ if trip.way == DVec2::ZERO => format!("rests at {from}"),
            Kind::Sweep => format!("sweeps from {from} to {to} and back"),
            Kind::OneWay | Kind::NoLoop => format!("goes from {from} to {to}"),
        };
        let start =
            if self.start > 0.0 { format!(", from {} s on the clock", brief(self.start)) } else { String::new() };
        format!("the camera {travel} in {} s{start}", brief(trip.seconds))
    }

    fn tell_nudges(&mut self, scene: &Scene, nudged: &[(Slot, String)]) {
        for (slot, changes) in nudged.iter().take(MAX_NAMED) {
            self.notes.push(format!("nudged {}: {changes}", scene.label(*slot)));
        }
        if nudged.len() > MAX_NAMED {
            self.notes.push(format!("nudged {} more", nudged.len() - MAX_NAMED));
        }
    }

    fn tell_dissolves(&mut self, scene: &Scene, open: &[Slot]) {
        if self.dissolve_frames == 0 {
            return;
        }
        let mut names: Vec<_> = open.iter().take(MAX_NAMED).map(|&slot| scene.label(slot)).collect();
        if open.len() > MAX_NAMED {
            names.push(format!("{} more", open.len() - MAX_NAMED));
        }
        let seconds = brief(self.dissolve_seconds());
        self.notes.push(format!("what cannot come round dissolves in the last {seconds} s: {}", names.join(", ")));
    }
}
