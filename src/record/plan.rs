//! What each frame of a recording shows, so that the last leads into the first.
//!
//! All that comes round looks the same one loop earlier. So mixing the last frames with those from just before the
//! beginning dissolves only what does not, each thing into its own beginning, while the clock runs on.

use glam::DVec2;

use super::{
    Options, Travel, cycles, movers,
    planner::Planner,
    round_for_note,
    route::{Kind, Route},
};
use crate::scene::{NodeId, Scene};

/// The nodes that the notes name, of those that are nudged and of those that dissolve.
const MAX_NAMED: usize = 12;
const SHORTENED: &str =
    "that is as much of its range as a pleasant pace allows; give an end point, a speed or a longer duration for more";

pub(super) struct Plan {
    pub frames: u32,
    pub fps: f64,
    /// How many of the last frames are mixed with those before the first.
    pub dissolve_frames: u32,
    pub notes: Vec<String>,
    /// `None` for the scene's own shot.
    route: Option<Route>,
    /// The clock at the first frame.
    start: f64,
}

/// The changes to one node's speeds, in words.
pub(super) struct Nudge {
    pub node: NodeId,
    pub changes: Vec<String>,
}

impl Plan {
    /// Makes the nudges in `scene`.
    pub fn new(scene: &mut Scene, options: &Options, fps: f64) -> Self {
        if options.travel == Travel::Shot {
            return Self::of_shot(scene.shot_duration().unwrap_or_default(), fps);
        }
        scene.set_time(cycles::settling_time(scene));
        let survey = movers::survey(scene);
        let movers = &survey.movers;
        let planner = Planner::new(scene, &survey, options, fps);
        let route = planner.choose();
        let frames = route.frames(fps);
        let mut plan = Self { frames, fps, dissolve_frames: 0, notes: Vec::new(), route: Some(route), start: 0.0 };
        if route.kind == Kind::NoLoop {
            plan.note_route(route);
            return plan;
        }

        let closing = planner.close(&route);
        let mut nudged = Vec::new();
        for (mover, &distance) in movers.iter().zip(&closing.distances) {
            let changes = movers::describe_nudge(scene, mover, route.net_trip(), distance);
            if !changes.is_empty() {
                nudged.push(Nudge { node: mover.node, changes });
            }
        }
        movers::nudge(scene, movers, route.net_trip(), &closing.distances);
        let fitted = cycles::fit(scene, route.trip.seconds, options.max_change());
        nudged.extend(fitted.nudged);
        let mut dissolving: Vec<_> = closing.dissolving.iter().map(|&index| movers[index].node).collect();
        dissolving.extend(fitted.dissolving);
        dissolving.sort_unstable();
        dissolving.dedup();

        if !dissolving.is_empty() {
            plan.dissolve_frames = route.dissolve_frames(fps);
        }
        let lead = if fitted.needs_lead { plan.dissolve_seconds() } else { 0.0 };
        plan.start = cycles::settling_time(scene) + lead;

        plan.note_route(route);
        if route.kind == Kind::Sweep {
            plan.notes.push(match planner.layer_left_behind(route.trip.offset) {
                Some(mover) => {
                    format!("no one-way loop closes, since {} does not repeat", scene.node_label(mover.node))
                }
                None => "no one-way loop closes with these ratios at this speed".to_owned(),
            });
        }
        plan.note_nudges(scene, &nudged);
        plan.note_dissolves(scene, &dissolving);
        plan
    }

    /// Its last frame shows the last key.
    fn of_shot(seconds: f64, fps: f64) -> Self {
        let frames = ((seconds * fps - 1e-9).ceil() as u32).saturating_add(1);
        let notes = vec![format!("the camera plays the scene's shot, of {} s", round_for_note(seconds))];
        Self { frames, fps, dissolve_frames: 0, notes, route: None, start: 0.0 }
    }

    pub fn loops(&self) -> bool {
        self.route.is_some_and(|route| route.kind != Kind::NoLoop)
    }

    /// Sets `scene` to a frame. Below 0 are those before the beginning.
    pub fn pose(&self, scene: &mut Scene, frame: i64) {
        // A loop's end is its first frame again, but a plain move arrives in its last.
        let steps = if self.loops() { self.frames } else { (self.frames - 1).max(1) };
        scene.set_time(self.start + frame as f64 / self.fps);
        match self.route {
            Some(route) => scene.view_mut().camera = route.camera(frame as f64 / f64::from(steps)),
            None => *scene.view_mut() = scene.shot_view(scene.time()),
        }
    }

    /// How much of the frame one loop earlier is mixed into `frame`, from 0 to 1.
    pub fn dissolve_share(&self, frame: u32) -> f32 {
        let frames_in = (frame + 1 + self.dissolve_frames).saturating_sub(self.frames);
        let progress = frames_in as f32 / (self.dissolve_frames + 1) as f32;
        // Smoothstep.
        progress * progress * (3.0 - 2.0 * progress)
    }

    fn dissolve_seconds(&self) -> f64 {
        f64::from(self.dissolve_frames) / self.fps
    }

    fn note_route(&mut self, Route { kind, from, trip, is_shortened }: Route) {
        let [from, to] =
            [from, from + trip.offset].map(|at| format!("{},{}", round_for_note(at.x), round_for_note(at.y)));
        let travel = match kind {
            _ if trip.offset == DVec2::ZERO => format!("rests at {from}"),
            Kind::Sweep => format!("sweeps from {from} to {to} and back"),
            Kind::OneWay | Kind::NoLoop => format!("goes from {from} to {to}"),
        };
        let start = if self.start > 0.0 {
            format!(", from {} s on the clock", round_for_note(self.start))
        } else {
            String::new()
        };
        self.notes.push(format!("the camera {travel} in {} s{start}", round_for_note(trip.seconds)));
        if is_shortened {
            self.notes.push(SHORTENED.to_owned());
        }
    }

    fn note_nudges(&mut self, scene: &Scene, nudged: &[Nudge]) {
        for Nudge { node, changes } in nudged.iter().take(MAX_NAMED) {
            self.notes.push(format!("nudged {}: {}", scene.node_label(*node), changes.join(", ")));
        }
        if nudged.len() > MAX_NAMED {
            self.notes.push(format!("nudged {} more", nudged.len() - MAX_NAMED));
        }
    }

    fn note_dissolves(&mut self, scene: &Scene, dissolving: &[NodeId]) {
        if self.dissolve_frames == 0 {
            return;
        }
        let mut names: Vec<_> = dissolving.iter().take(MAX_NAMED).map(|&node| scene.node_label(node)).collect();
        if dissolving.len() > MAX_NAMED {
            names.push(format!("{} more", dissolving.len() - MAX_NAMED));
        }
        let seconds = round_for_note(self.dissolve_seconds());
        self.notes.push(format!("what cannot come round dissolves in the last {seconds} s: {}", names.join(", ")));
    }
}
