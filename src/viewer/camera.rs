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
const ZOOM_RANGE: [f64; 2] = [0.05, 64.0];
const DOLLY_RANGE: [f64; 2] = [0.25, 16.0];

/// What the camera moves in.
#[derive(Clone, Copy, Debug)]
pub(super) struct CameraSpace {
    viewport: Viewport,
    start: DVec2,
    /// The point of the view that stays put as the window changes its shape.
    anchor: DVec2,
    bounds: Rect,
    main_axis: DVec2,
    /// From a move of ratio-1 layers in the root's space to the camera's move that causes it.
    to_camera: DMat2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Magnifier {
    Zoom,
    Dolly,
}

#[derive(Debug)]
pub(super) struct Camera {
    pub view: View,
    space: CameraSpace,
    clock: f64,
    /// From the keys, in heights a second.
    key_velocity: DVec2,
    /// Along the main axis: 1, -1, or 0 for no drift.
    drift: f64,
    velocity: DVec2,
    /// The velocity that is left of a flick.
    coast: DVec2,
    /// The way that the wheel or Home has yet to go.
    glide: DVec2,
    /// The factor to reach and the point to keep, while each is easing.
    zoom_goal: Option<Magnification>,
    dolly_goal: Option<Magnification>,
    drag: Option<Drag>,
}

#[derive(Debug)]
struct Drag {
    /// The pointer and the camera when the scene was grabbed.
    start_pointer: DVec2,
    start_camera: DVec2,
    /// Recent steps of the camera, each with its time.
    steps: VecDeque<(f64, DVec2)>,
}

impl CameraSpace {
    /// `scene` must be up to date.
    pub fn of(scene: &Scene) -> Self {
        let by_camera = scene.planes().by_camera().filter(|by_camera| by_camera.determinant().abs() > 1e-12);
        Self {
            viewport: *scene.viewport(),
            start: scene.start_camera(),
            anchor: scene.settings().camera_anchor,
            bounds: scene.camera_range(),
            main_axis: DVec2::AXES[scene.settings().main_axis()],
            to_camera: by_camera.map_or(-DMat2::IDENTITY, |by_camera| by_camera.inverse()),
        }
    }
}

impl Camera {
    pub fn new(space: CameraSpace) -> Self {
        Self {
            view: View { camera: space.bounds.clamp(space.start), ..View::default() },
            space,
            clock: 0.0,
            key_velocity: DVec2::ZERO,
            drift: 0.0,
            velocity: DVec2::ZERO,
            coast: DVec2::ZERO,
            glide: DVec2::ZERO,
            zoom_goal: None,
            dolly_goal: None,
            drag: None,
        }
    }

    pub fn set_space(&mut self, space: CameraSpace) {
        let old = std::mem::replace(&mut self.space, space);
        let lead = space.anchor * (space.viewport.design - old.viewport.design);
        // The bounds may have held it off its anchor, and at the start that must not add up.
        let stays_at_start = lead != DVec2::ZERO && self.view.camera == old.bounds.clamp(old.start);
        self.follow(if stays_at_start { space.start } else { self.view.camera - lead });
    }

    pub fn is_moving(&self) -> bool {
        let motions = [self.target_velocity(), self.velocity, self.coast, self.glide];
        motions != [DVec2::ZERO; 4] || self.zoom_goal.is_some() || self.dolly_goal.is_some()
    }

    pub fn advance(&mut self, seconds: f64) {
        self.clock += seconds;
        let target = self.target_velocity();
        // The share of its gap that a motion closes in this step.
        let closed = |ease: f64| 1.0 - (-seconds / ease).exp();
        let lag = (self.velocity - target) * closed(KEY_EASE);
        let slowing = self.coast * closed(COAST_EASE);
        let mut glided = self.glide * closed(GLIDE_EASE);
        let least = IMPERCEPTIBLE * self.height();
        if (self.glide - glided).length() < least {
            glided = self.glide;
        }
        let unbounded = self.view.camera + target * seconds + lag * KEY_EASE + slowing * COAST_EASE + glided;
        self.view.camera = self.space.bounds.clamp(unbounded);

        let blocked = self.view.camera.cmpne(unbounded);
        let remaining = |motion: DVec2| {
            if motion.length() < least { DVec2::ZERO } else { DVec2::select(blocked, DVec2::ZERO, motion) }
        };
        self.velocity = if target == DVec2::ZERO { remaining(self.velocity - lag) } else { self.velocity - lag };
        self.coast = remaining(self.coast - slowing);
        self.glide = remaining(self.glide - glided);
        let overshoot = (unbounded - self.view.camera).dot(self.space.main_axis);
        if overshoot * self.drift > 0.0 {
            // Turn back at the end, unless there is no room to drift at all.
            let has_room = self.space.bounds.size().max_element() > 0.0;
            self.drift = if has_room { -self.drift } else { 0.0 };
        }

        ease_magnification(&mut self.view.zoom, &mut self.zoom_goal, closed(GLIDE_EASE));
        ease_magnification(&mut self.view.dolly, &mut self.dolly_goal, closed(GLIDE_EASE));
    }

    /// `direction` is that of the keys that are held.
    pub fn steer(&mut self, direction: DVec2, is_fast: bool) {
        self.key_velocity = direction.normalize_or_zero() * KEY_SPEED * if is_fast { SHIFT_FACTOR } else { 1.0 };
        if direction != DVec2::ZERO {
            self.drift = 0.0;
            self.coast = DVec2::ZERO;
        }
    }

    pub fn toggle_drift(&mut self) {
        self.drift = if self.drift == 0.0 { 1.0 } else { 0.0 };
    }

    pub fn go_home(&mut self) {
        self.halt();
        self.drag = None;
        self.glide = self.space.bounds.clamp(self.space.start) - self.view.camera;
        self.zoom_goal = Some(Magnification { factor: 1.0, ..self.view.zoom });
        self.dolly_goal = Some(Magnification { factor: 1.0, ..self.view.dolly });
    }

    pub fn is_drifting(&self) -> bool {
        self.drift != 0.0
    }

    /// At once, and without zoom or dolly. `scene` must be up to date.
    pub fn jump(&mut self, scene: &Scene, camera: DVec2) {
        *self = Self::new(CameraSpace::of(scene));
        self.follow(camera);
    }

    /// At once, whatever the bounds are.
    pub fn show(&mut self, view: View) {
        *self = Self { view, clock: self.clock, ..Self::new(self.space) };
    }

    /// Goes as near to `camera` as the bounds allow.
    pub fn follow(&mut self, camera: DVec2) {
        self.view.camera = self.space.bounds.clamp(camera);
    }

    /// As in winit, `notches` is positive to the left and upwards.
    pub fn turn_wheel(&mut self, notches: DVec2, across: bool) {
        if self.drag.is_some() {
            return;
        }
        let is_horizontal = (self.space.main_axis == DVec2::X) != across;
        let steps =
            if is_horizontal { DVec2::new(-notches.x - notches.y, 0.0) } else { DVec2::new(-notches.x, notches.y) };
        self.drift = 0.0;
        self.glide += steps * WHEEL_STEP * self.height();
    }

    /// Moves ratio-1 layers by `pixels`, at once.
    pub fn pan(&mut self, pixels: DVec2) {
        self.halt();
        self.view.camera = self.space.bounds.clamp(self.view.camera + self.travel(pixels));
    }

    pub fn grab(&mut self, pointer: DVec2) {
        self.halt();
        self.drag = Some(Drag { start_pointer: pointer, start_camera: self.view.camera, steps: VecDeque::new() });
    }

    pub fn move_pointer(&mut self, pointer: DVec2) {
        let Some(mut drag) = self.drag.take() else { return };
        let camera = self.space.bounds.clamp(drag.start_camera + self.travel(pointer - drag.start_pointer));
        drag.steps.retain(|(time, _)| self.clock - time < FLICK_SPAN);
        drag.steps.push_back((self.clock, camera - self.view.camera));
        self.view.camera = camera;
        self.drag = Some(drag);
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
    pub fn magnify(&mut self, magnifier: Magnifier, steps: f64, pointer: Option<DVec2>) {
        if self.drag.is_some() || !steps.is_finite() {
            return;
        }
        let viewport = &self.space.viewport;
        let focus = match pointer {
            Some(pointer) => (viewport.to_world(pointer) - viewport.visible.min) / viewport.visible.size(),
            None => DVec2::splat(0.5),
        };
        let stepped = |from: Magnification, [least, most]: [f64; 2]| {
            let factor = (from.factor * MAGNIFY_STEP.powf(steps)).clamp(least, most);
            if (factor - 1.0).abs() < 1e-9 { 1.0 } else { factor }
        };
        match magnifier {
            Magnifier::Zoom => {
                let factor = stepped(self.zoom_goal.unwrap_or(self.view.zoom), ZOOM_RANGE);
                self.zoom_goal = Some(Magnification { factor, focus });
            }
            Magnifier::Dolly => {
                let factor = stepped(self.dolly_goal.unwrap_or(self.view.dolly), DOLLY_RANGE);
                // The zoom magnifies what the dolly has made, so the dolly's point is one from before the zoom.
                let focus = self.view.zoom.focus.lerp(focus, self.view.zoom.factor.recip());
                self.dolly_goal = Some(Magnification { factor, focus });
            }
        }
    }

    /// The number of steps of [`Self::magnify`] that make up `factor`.
    pub fn steps_for(factor: f64) -> f64 {
        factor.log(MAGNIFY_STEP)
    }

    pub fn halt(&mut self) {
        self.drift = 0.0;
        self.velocity = DVec2::ZERO;
        self.coast = DVec2::ZERO;
        self.glide = DVec2::ZERO;
    }

    fn target_velocity(&self) -> DVec2 {
        let in_heights = self.key_velocity + self.space.main_axis * self.drift * DRIFT_SPEED;
        if self.drag.is_some() { DVec2::ZERO } else { in_heights * self.height() }
    }

    /// The camera's move that takes ratio-1 layers `pixels` across the window.
    fn travel(&self, pixels: DVec2) -> DVec2 {
        self.space.to_camera * (pixels * DVec2::new(1.0, -1.0) / self.space.viewport.scale / self.magnification())
    }

    /// Of the view, in the camera's units.
    fn height(&self) -> f64 {
        self.space.viewport.visible.size().y / self.magnification()
    }

    fn magnification(&self) -> f64 {
        self.view.zoom.factor * self.view.dolly.factor
    }
}

/// Closes `share` of the gap from `current` to `goal`, and clears the goal once it is reached.
fn ease_magnification(current: &mut Magnification, goal: &mut Option<Magnification>, share: f64) {
    let Some(Magnification { factor, focus }) = *goal else { return };
    let log_gap = (factor / current.factor).ln() * (1.0 - share);
    if log_gap.abs() < IMPERCEPTIBLE {
        *goal = None;
        *current = current.about(focus, factor);
    } else {
        *current = current.about(focus, factor / log_gap.exp());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn camera(text: &str) -> Camera {
        let mut scene: Scene = text.parse().unwrap();
        scene.update();
        Camera::new(CameraSpace::of(&scene))
    }

    fn run(camera: &mut Camera, seconds: f64, rate: f64) {
        for _ in 0..(seconds * rate).round() as usize {
            camera.advance(1.0 / rate);
        }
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
