//! The camera's controller: input and elapsed time in, a view out.
//!
//! Every easing is an exponential decay, integrated exactly, so the path is the same at any frame rate.

use std::collections::VecDeque;

use glam::{DMat2, DVec2};

use crate::{
    base::Rect,
    scene::{Magnification, Scene, View, Viewport},
};

/// Speeds and steps are in heights of the view, so that they feel the same in any scene.
const KEY_SPEED: f64 = 0.8;
const SHIFT_FACTOR: f64 = 3.0;
const DRIFT_SPEED: f64 = 0.08;
const WHEEL_STEP: f64 = 0.15;
const FASTEST_FLICK: f64 = 8.0;
/// A speed or a distance that no one could see, at which motion ends.
const IMPERCEPTIBLE: f64 = 1e-4;
/// The seconds in which each kind of motion closes all but 1/e of its gap.
const KEY_EASE: f64 = 0.08;
const GLIDE_EASE: f64 = 0.05;
const COAST_EASE: f64 = 0.3;
/// A flick's speed is that of the drag over this many last seconds.
const FLICK_SPAN: f64 = 0.1;
/// For one notch of the wheel, or one key press.
const MAGNIFY_STEP: f64 = 1.15;

/// What the camera moves in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    viewport: Viewport,
    start: DVec2,
    bounds: Rect,
    main_axis: DVec2,
    /// From a move of ratio-1 layers in the root's space to the camera's move that causes it.
    to_camera: DMat2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lens {
    Zoom,
    Dolly,
}

#[derive(Debug)]
pub(super) struct Camera {
    pub view: View,
    stage: Stage,
    clock: f64,
    /// From the keys, in heights a second.
    wanted: DVec2,
    /// Along the main axis: 1, -1, or 0 for no drift.
    drift: f64,
    velocity: DVec2,
    coast: DVec2,
    /// The way that the wheel or Home has yet to go.
    glide: DVec2,
    /// For zoom and dolly, the factor to reach and the point to keep.
    goals: [Option<Magnification>; 2],
    drag: Option<Drag>,
}

#[derive(Debug)]
struct Drag {
    /// The pointer and the camera when the scene was grabbed.
    grip: (DVec2, DVec2),
    /// Recent steps of the camera, each with its time.
    steps: VecDeque<(f64, DVec2)>,
}

impl Stage {
    /// `scene` must be up to date.
    pub fn of(scene: &Scene) -> Self {
        let by_camera = scene.planes().by_camera().filter(|by_camera| by_camera.determinant().abs() > 1e-12);
        Self {
            viewport: *scene.viewport(),
            start: scene.settings().camera_start,
            bounds: scene.camera_range(),
            main_axis: DVec2::AXES[scene.settings().main_axis()],
            to_camera: by_camera.map_or(-DMat2::IDENTITY, |by_camera| by_camera.inverse()),
        }
    }
}

impl Camera {
    pub fn new(stage: Stage) -> Self {
        Self {
            view: View { camera: stage.bounds.clamp(stage.start), ..View::default() },
            stage,
            clock: 0.0,
            wanted: DVec2::ZERO,
            drift: 0.0,
            velocity: DVec2::ZERO,
            coast: DVec2::ZERO,
            glide: DVec2::ZERO,
            goals: [None; 2],
            drag: None,
        }
    }

    pub fn set_stage(&mut self, stage: Stage) {
        self.stage = stage;
        self.view.camera = stage.bounds.clamp(self.view.camera);
    }

    pub fn is_moving(&self) -> bool {
        let motions = [self.target_velocity(), self.velocity, self.coast, self.glide];
        motions != [DVec2::ZERO; 4] || self.goals != [None; 2]
    }

    pub fn advance(&mut self, seconds: f64) {
        self.clock += seconds;
        let (target, closed) = (self.target_velocity(), |ease: f64| 1.0 - (-seconds / ease).exp());
        let lag = (self.velocity - target) * closed(KEY_EASE);
        let (slowing, mut glided) = (self.coast * closed(COAST_EASE), self.glide * closed(GLIDE_EASE));
        let least = IMPERCEPTIBLE * self.height();
        if (self.glide - glided).length() < least {
            glided = self.glide;
        }
        let unbounded = self.view.camera + target * seconds + lag * KEY_EASE + slowing * COAST_EASE + glided;
        self.view.camera = self.stage.bounds.clamp(unbounded);

        let blocked = self.view.camera.cmpne(unbounded);
        let go_on = |motion: DVec2| {
            if motion.length() < least { DVec2::ZERO } else { DVec2::select(blocked, DVec2::ZERO, motion) }
        };
        self.velocity = if target == DVec2::ZERO { go_on(self.velocity - lag) } else { self.velocity - lag };
        (self.coast, self.glide) = (go_on(self.coast - slowing), go_on(self.glide - glided));
        let overshoot = (unbounded - self.view.camera).dot(self.stage.main_axis);
        if overshoot * self.drift > 0.0 {
            // Turn back at the end, unless there is no room to drift at all.
            self.drift *= if self.stage.bounds.size().max_element() > 0.0 { -1.0 } else { 0.0 };
        }

        for (goal, now) in self.goals.iter_mut().zip([&mut self.view.zoom, &mut self.view.dolly]) {
            let Some(Magnification { factor, focus }) = *goal else { continue };
            let left = (factor / now.factor).ln() * (1.0 - closed(GLIDE_EASE));
            goal.take_if(|_| left.abs() < IMPERCEPTIBLE);
            *now = now.about(focus, if goal.is_some() { factor / left.exp() } else { factor });
        }
    }

    /// `direction` is that of the keys that are held.
    pub fn steer(&mut self, direction: DVec2, is_fast: bool) {
        self.wanted = direction.normalize_or_zero() * KEY_SPEED * if is_fast { SHIFT_FACTOR } else { 1.0 };
        if direction != DVec2::ZERO {
            (self.drift, self.coast) = (0.0, DVec2::ZERO);
        }
    }

    pub fn toggle_drift(&mut self) {
        self.drift = if self.drift == 0.0 { 1.0 } else { 0.0 };
    }

    pub fn go_home(&mut self) {
        self.halt();
        self.drag = None;
        self.glide = self.stage.bounds.clamp(self.stage.start) - self.view.camera;
        self.goals = [self.view.zoom, self.view.dolly].map(|now| Some(Magnification { factor: 1.0, ..now }));
    }

    /// At once, and without zoom or dolly.
    pub fn jump(&mut self, camera: DVec2) {
        *self = Self::new(self.stage);
        self.view.camera = self.stage.bounds.clamp(camera);
    }

    /// As in winit, `notches` is positive to the left and upwards.
    pub fn turn_wheel(&mut self, notches: DVec2, across: bool) {
        if self.drag.is_some() {
            return;
        }
        let is_level = (self.stage.main_axis == DVec2::X) != across;
        let steps = if is_level { DVec2::new(-notches.x - notches.y, 0.0) } else { DVec2::new(-notches.x, notches.y) };
        self.drift = 0.0;
        self.glide += steps * WHEEL_STEP * self.height();
    }

    /// Moves ratio-1 layers by `pixels`, at once.
    pub fn pan(&mut self, pixels: DVec2) {
        self.halt();
        self.view.camera = self.stage.bounds.clamp(self.view.camera + self.travel(pixels));
    }

    pub fn grab(&mut self, pointer: DVec2) {
        self.halt();
        self.drag = Some(Drag { grip: (pointer, self.view.camera), steps: VecDeque::new() });
    }

    pub fn move_pointer(&mut self, pointer: DVec2) {
        let Some(mut drag) = self.drag.take() else { return };
        let camera = self.stage.bounds.clamp(drag.grip.1 + self.travel(pointer - drag.grip.0));
        drag.steps.retain(|(time, _)| self.clock - time < FLICK_SPAN);
        drag.steps.push_back((self.clock, camera - self.view.camera));
        (self.view.camera, self.drag) = (camera, Some(drag));
    }

    pub fn release(&mut self) {
        let Some(Drag { steps, .. }) = self.drag.take() else { return };
        let recent: Vec<_> = steps.into_iter().filter(|(time, _)| self.clock - time < FLICK_SPAN).collect();
        // One step alone is a jump of the pointer, and tells no speed.
        if recent.len() > 1 {
            let velocity = recent.iter().map(|(_, step)| step).sum::<DVec2>() / FLICK_SPAN;
            self.coast = velocity.clamp_length_max(FASTEST_FLICK * self.height());
        }
    }

    /// Zooms or dollies by `steps` about the pointer, or else about the view's centre.
    pub fn magnify(&mut self, lens: Lens, steps: f64, pointer: Option<DVec2>) {
        if self.drag.is_some() || !steps.is_finite() {
            return;
        }
        let (now, [least, most]) = match lens {
            Lens::Zoom => (self.view.zoom, [0.05, 64.0]),
            Lens::Dolly => (self.view.dolly, [0.25, 16.0]),
        };
        let (goal, viewport) = (&mut self.goals[lens as usize], &self.stage.viewport);
        let factor = (goal.unwrap_or(now).factor * MAGNIFY_STEP.powf(steps)).clamp(least, most);
        let fraction = |pointer| (viewport.to_world(pointer) - viewport.visible.min) / viewport.visible.size();
        let mut focus = pointer.map_or(DVec2::splat(0.5), fraction);
        if lens == Lens::Dolly {
            // The zoom magnifies what the dolly has made, so the dolly's point is one from before the zoom.
            focus = self.view.zoom.focus.lerp(focus, self.view.zoom.factor.recip());
        }
        *goal = Some(Magnification { factor: if (factor - 1.0).abs() < 1e-9 { 1.0 } else { factor }, focus });
    }

    /// The number of steps of [`Self::magnify`] that make up `factor`.
    pub fn steps_for(factor: f64) -> f64 {
        factor.log(MAGNIFY_STEP)
    }

    fn halt(&mut self) {
        (self.drift, self.velocity, self.coast, self.glide) = (0.0, DVec2::ZERO, DVec2::ZERO, DVec2::ZERO);
    }

    fn target_velocity(&self) -> DVec2 {
        let wanted = self.wanted + self.stage.main_axis * self.drift * DRIFT_SPEED;
        if self.drag.is_some() { DVec2::ZERO } else { wanted * self.height() }
    }

    /// The camera's move that takes ratio-1 layers `pixels` across the window.
    fn travel(&self, pixels: DVec2) -> DVec2 {
        self.stage.to_camera * (pixels * DVec2::new(1.0, -1.0) / self.stage.viewport.scale / self.magnification())
    }

    /// Of the view, in the camera's units.
    fn height(&self) -> f64 {
        self.stage.viewport.visible.size().y / self.magnification()
    }

    fn magnification(&self) -> f64 {
        self.view.zoom.factor * self.view.dolly.factor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn camera(text: &str) -> Camera {
        let mut scene: Scene = text.parse().unwrap();
        scene.update();
        Camera::new(Stage::of(&scene))
    }

    fn run(camera: &mut Camera, seconds: f64, rate: f64) {
        (0..(seconds * rate).round() as usize).for_each(|_| camera.advance(1.0 / rate));
    }

    #[test]
    fn a_held_key_goes_as_far_at_any_frame_rate() {
        for (is_fast, distance) in [(false, 576.0), (true, 1728.0)] {
            let midway = [5.0, 30.0, 240.0].map(|rate| {
                let mut camera = camera("()");
                camera.steer(DVec2::X, is_fast);
                run(&mut camera, 1.0, rate);
                let midway = camera.view.camera.x;
                camera.steer(DVec2::ZERO, false);
                run(&mut camera, 2.0, rate);
                assert!(!camera.is_moving());
                assert!((camera.view.camera.x - distance).abs() < 0.02, "{rate} Hz: {}", camera.view.camera);
                midway
            });
            assert!(midway.iter().all(|x| (x - midway[0]).abs() < 1e-6 && *x < distance), "{midway:?}");
        }
    }

    #[test]
    fn a_flick_coasts_and_a_drag_that_rested_does_not() {
        for (rest, coasts) in [(0.0, true), (0.2, false)] {
            let mut camera = camera("()");
            camera.grab(DVec2::new(500.0, 0.0));
            for step in 1..=10 {
                camera.advance(0.01);
                camera.move_pointer(DVec2::new(500.0 - 10.0 * f64::from(step), 0.0));
            }
            camera.advance(rest);
            camera.release();
            run(&mut camera, 5.0, 60.0);
            assert_eq!(camera.view.camera.x > 300.0, coasts);
            assert!(camera.view.camera.x >= 100.0 && !camera.is_moving());
        }
    }

    #[test]
    fn a_drag_keeps_its_layer_under_the_pointer_below_a_scaled_parent() {
        let mut camera = camera("(children: [(scale: 2, children: [(layers: [])])])");
        camera.grab(DVec2::ZERO);
        camera.move_pointer(DVec2::new(-100.0, 40.0));
        assert_eq!(camera.view.camera, DVec2::new(50.0, 20.0));
    }

    #[test]
    fn drift_turns_back_at_the_bounds() {
        let mut camera = camera("(camera: (min: (0, 0), max: (0, 100)))");
        camera.toggle_drift();
        run(&mut camera, 1.0, 60.0);
        assert!(camera.view.camera.y > 40.0 && camera.view.camera.x == 0.0);
        run(&mut camera, 2.0, 60.0);
        assert!(camera.view.camera.y < 60.0 && camera.is_moving());
    }

    #[test]
    fn a_touchpad_pans_both_ways_within_the_bounds() {
        let mut camera = camera("(camera: (max: (None, 30)))");
        camera.pan(DVec2::new(-70.0, 50.0));
        assert_eq!(camera.view.camera, DVec2::new(70.0, 30.0));
    }
}
