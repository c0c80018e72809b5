//! Actions, each a pure function of the time since it began.

use std::ops::Range;

use glam::{DQuat, DVec2, Vec4};
use serde::Deserialize;

use super::Rotation;
use crate::base::Color;

/// A change over time. The first number of a variant is its duration in seconds.
///
/// ```
/// use multiplane::{Action, Easing};
/// let bob = Action::MoveBy(2.0, (0.0, 10.0).into()).ease(Easing::SineInOut).ping_pong();
/// assert_eq!(bob.duration(), 4.0);
/// assert_eq!(bob.forever().duration(), f64::INFINITY);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// Moves to a position. On a layer it moves the offset.
    MoveTo(f64, DVec2),
    /// Adds to the position.
    MoveBy(f64, DVec2),
    /// Changes the scale to this.
    ScaleTo(f64, DVec2),
    /// Multiplies the scale.
    ScaleBy(f64, DVec2),
    /// Turns to this many degrees, through all the numbers in between.
    RotateTo(f64, f64),
    /// Adds degrees, clockwise.
    RotateBy(f64, f64),
    /// Changes the opacity to this.
    FadeTo(f64, f64),
    /// Adds to the opacity.
    FadeBy(f64, f64),
    /// Changes red, green and blue to this colour's.
    TintTo(f64, Color),
    /// Adds to red, green and blue, each on a scale of 0 to 1.
    TintBy(f64, [f64; 3]),
    /// Shows these cells of a sprite sheet, each for the time given. The node's region is cell 0.
    Frames(f64, Vec<u16>),
    /// Waits.
    Delay(f64),
    /// Plays an action at an uneven pace.
    Ease(Easing, Box<Action>),
    /// One after another.
    Sequence(Vec<Action>),
    /// All at once, for as long as the longest.
    Parallel(Vec<Action>),
    /// A number of times, each going on from where the last ended.
    Repeat(u32, Box<Action>),
    /// Again and again.
    Forever(Box<Action>),
    /// Forwards, then backwards.
    PingPong(Box<Action>),
}

macro_rules! easings {
    ($($name:ident $function:ident)*) => {
        /// Robert Penner's easing curves.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
        #[expect(missing_docs)]
        pub enum Easing { $($name),* }

        impl Easing {
            pub(super) fn apply(self, progress: f64) -> f64 {
                match self { $(Self::$name => simple_easing::$function(progress as f32).into()),* }
            }
        }
    };
}

easings! {
    Linear linear
    SineIn sine_in  SineOut sine_out  SineInOut sine_in_out
    QuadIn quad_in  QuadOut quad_out  QuadInOut quad_in_out
    CubicIn cubic_in  CubicOut cubic_out  CubicInOut cubic_in_out
    QuartIn quart_in  QuartOut quart_out  QuartInOut quart_in_out
    QuintIn quint_in  QuintOut quint_out  QuintInOut quint_in_out
    ExpoIn expo_in  ExpoOut expo_out  ExpoInOut expo_in_out
    CircIn circ_in  CircOut circ_out  CircInOut circ_in_out
    BackIn back_in  BackOut back_out  BackInOut back_in_out
    ElasticIn elastic_in  ElasticOut elastic_out  ElasticInOut elastic_in_out
    BounceIn bounce_in  BounceOut bounce_out  BounceInOut bounce_in_out
}

/// Lets a time such as 0.3 reach the step at 3 × 0.1, which in binary lies slightly later.
const EPSILON: f64 = 1e-9;

impl Action {
    /// Wraps this in [`Action::Ease`].
    #[must_use]
    pub fn ease(self, easing: Easing) -> Self {
        Self::Ease(easing, Box::new(self))
    }

    /// Wraps this in [`Action::Repeat`].
    #[must_use]
    pub fn repeat(self, times: u32) -> Self {
        Self::Repeat(times, Box::new(self))
    }

    /// Wraps this in [`Action::Forever`].
    #[must_use]
    pub fn forever(self) -> Self {
        Self::Forever(Box::new(self))
    }

    /// Wraps this in [`Action::PingPong`].
    #[must_use]
    pub fn ping_pong(self) -> Self {
        Self::PingPong(Box::new(self))
    }

    /// In seconds, and infinite if the action never ends.
    pub fn duration(&self) -> f64 {
        use Action::*;
        match self {
            MoveTo(seconds, _) | MoveBy(seconds, _) | ScaleTo(seconds, _) | ScaleBy(seconds, _) => *seconds,
            RotateTo(seconds, _) | RotateBy(seconds, _) | FadeTo(seconds, _) | FadeBy(seconds, _) => *seconds,
            TintTo(seconds, _) | TintBy(seconds, _) | Delay(seconds) => *seconds,
            Frames(seconds, frames) => seconds * frames.len() as f64,
            Ease(_, action) => action.duration(),
            Sequence(actions) => actions.iter().map(Self::duration).sum(),
            Parallel(actions) => actions.iter().map(Self::duration).fold(0.0, f64::max),
            Repeat(0, _) => 0.0,
            Repeat(times, action) => f64::from(*times) * action.duration(),
            Forever(_) => f64::INFINITY,
            PingPong(action) => 2.0 * action.duration(),
        }
    }

    /// The actions directly inside this one.
    pub(crate) fn parts(&self) -> &[Self] {
        match self {
            Self::Sequence(actions) | Self::Parallel(actions) => actions,
            Self::Ease(_, action) | Self::Repeat(_, action) | Self::Forever(action) | Self::PingPong(action) => {
                std::slice::from_ref(action)
            }
            _ => &[],
        }
    }

    pub(crate) fn parts_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Sequence(actions) | Self::Parallel(actions) => actions,
            Self::Ease(_, action) | Self::Repeat(_, action) | Self::Forever(action) | Self::PingPong(action) => {
                std::slice::from_mut(action)
            }
            _ => &mut [],
        }
    }

    /// Whether it changes red, green or blue.
    pub(super) fn tints(&self) -> bool {
        matches!(self, Self::TintTo(..) | Self::TintBy(..)) || self.parts().iter().any(Self::tints)
    }

    /// Makes it take `factor` times as long.
    pub(crate) fn stretch(&mut self, factor: f64) {
        use Action::*;
        match self {
            MoveTo(seconds, _) | MoveBy(seconds, _) | ScaleTo(seconds, _) | ScaleBy(seconds, _) => *seconds *= factor,
            RotateTo(seconds, _) | RotateBy(seconds, _) | FadeTo(seconds, _) | FadeBy(seconds, _) => *seconds *= factor,
            TintTo(seconds, _) | TintBy(seconds, _) | Frames(seconds, _) | Delay(seconds) => *seconds *= factor,
            _ => {
                for part in self.parts_mut() {
                    part.stretch(factor);
                }
            }
        }
    }

    /// After how many laps a node looks as it did, once they are under way. `None` if it never does.
    pub(crate) fn laps_to_return(&self) -> Option<u32> {
        let lap = self.whole_effect();
        let returns = |&laps: &u32| {
            lap.channels.iter().enumerate().all(|(channel, &[factor, term])| {
                let gain = term * f64::from(laps);
                let gain = if channel == ANGLE.start { gain - (gain / 360.0).round() * 360.0 } else { gain };
                factor == 0.0 || (factor.powi(laps as i32) - 1.0).abs() < 1e-6 && gain.abs() < 1e-6
            })
        };
        (1..=360).find(returns)
    }

    /// Whether a lap sets a value, so that the second starts from another one than the first.
    pub(crate) fn first_lap_differs(&self) -> bool {
        let mut start = Effect::NONE;
        let lap = self.whole_effect();
        self.play(0.0, &mut start);
        let sets_frame = lap.frame.is_some() && start.frame.is_none();
        // A factor of 0 discards the value that the channel had.
        let sets_channel = lap.channels.iter().zip(start.channels).any(|(lap, start)| lap[0] == 0.0 && start[0] != 0.0);
        sets_frame || sets_channel
    }

    fn whole_effect(&self) -> Effect {
        let mut effect = Effect::NONE;
        self.play(self.duration(), &mut effect);
        effect
    }

    /// Adds to `effect` what the action has done after `time`.
    #[inline]
    pub(super) fn play(&self, time: f64, effect: &mut Effect) {
        self.seek(time.max(0.0).min(self.duration()), effect);
    }

    /// As `play`, but an easing may overshoot either end.
    fn seek(&self, time: f64, effect: &mut Effect) {
        let progress = |seconds: f64| if seconds > 0.0 { time / seconds } else { 1.0 };
        match *self {
            Self::MoveTo(seconds, to) => effect.approach(POSITION, &to.to_array(), progress(seconds)),
            Self::MoveBy(seconds, by) => effect.add(POSITION, &by.to_array(), progress(seconds)),
            Self::ScaleTo(seconds, to) => effect.approach(SCALE, &to.to_array(), progress(seconds)),
            Self::ScaleBy(seconds, by) => effect.multiply(SCALE, &by.to_array(), progress(seconds)),
            Self::RotateTo(seconds, to) => effect.approach(ANGLE, &[to], progress(seconds)),
            Self::RotateBy(seconds, by) => effect.add(ANGLE, &[by], progress(seconds)),
            Self::FadeTo(seconds, to) => effect.approach(OPACITY, &[to], progress(seconds)),
            Self::FadeBy(seconds, by) => effect.add(OPACITY, &[by], progress(seconds)),
            Self::TintTo(seconds, to) => effect.approach(TINT, &to.to_vec4().as_dvec4().to_array(), progress(seconds)),
            Self::TintBy(seconds, by) => effect.add(TINT, &by, progress(seconds)),
            Self::Frames(seconds, ref frames) => {
                let shown = frames.get((progress(seconds) + EPSILON) as usize).or(frames.last());
                effect.frame = shown.copied().or(effect.frame);
            }
            Self::Delay(_) => {}
            Self::Ease(easing, ref action) => {
                let whole = action.duration();
                let is_under_way = 0.0 < time && time < whole && whole.is_finite();
                let eased = if is_under_way { whole * easing.apply(time / whole) } else { time };
                action.seek(eased, effect);
            }
            Self::Sequence(ref actions) => {
                let mut left = time;
                for (index, action) in actions.iter().enumerate() {
                    let duration = action.duration();
                    if left + EPSILON < duration || index + 1 == actions.len() {
                        return action.seek(left, effect);
                    }
                    action.seek(duration, effect);
                    left -= duration;
                }
            }
            Self::Parallel(ref actions) => {
                let whole = self.duration();
                for action in actions {
                    let duration = action.duration();
                    action.seek(if duration < whole { time.min(duration) } else { time }, effect);
                }
            }
            Self::Repeat(times, ref action) => action.seek_laps(times.into(), time, effect),
            Self::Forever(ref action) => action.seek_laps(f64::INFINITY, time, effect),
            Self::PingPong(ref action) => action.seek(time.min(2.0 * action.duration() - time), effect),
        }
    }

    /// Any number of whole laps costs as much as one, so a late time is as cheap and exact as an early one.
    fn seek_laps(&self, laps: f64, time: f64, effect: &mut Effect) {
        let lap = self.duration();
        let whole = if lap > 0.0 { (time / lap + EPSILON).floor().clamp(0.0, laps) } else { laps.min(u32::MAX.into()) };
        // There and back changes nothing.
        if whole >= 1.0 && !matches!(self, Self::PingPong(_)) {
            let mut once = Effect::NONE;
            self.seek(lap, &mut once);
            effect.repeat(&once, whole);
        }
        if whole < laps && lap > 0.0 {
            let in_last_lap = if whole >= 1.0 { (time - whole * lap).max(0.0) } else { time };
            self.seek(in_last_lap, effect);
        }
    }
}

/// Where each animated property lies among an [`Effect`]'s channels.
const POSITION: Range<usize> = 0..2;
const SCALE: Range<usize> = 2..4;
const ANGLE: Range<usize> = 4..5;
const TINT: Range<usize> = 5..8;
const OPACITY: Range<usize> = 8..9;

/// What actions do to a node: each channel's value `v` becomes `v × factor + term`.
///
/// Every action has this form, whatever the value that it starts from, and so has any run of them.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Effect {
    /// Each is `[factor, term]`.
    channels: [[f64; 2]; OPACITY.end],
    pub frame: Option<u16>,
}

impl Effect {
    pub const NONE: Self = Self { channels: [[1.0, 0.0]; OPACITY.end], frame: None };

    pub fn position(&self, position: DVec2) -> DVec2 {
        self.pair(POSITION, position)
    }

    pub fn scale(&self, scale: DVec2) -> DVec2 {
        self.pair(SCALE, scale)
    }

    #[inline(always)]
    pub fn rotation(&self, rotation: Rotation) -> Rotation {
        let turn = |angle| self.value(ANGLE.start, angle);
        match rotation {
            Rotation::Angle(angle) => Rotation::Angle(turn(angle)),
            Rotation::Skew(angles) => Rotation::Skew(angles.map(turn)),
            Rotation::Euler(angles) => Rotation::Euler(angles.with_z(turn(angles.z))),
            Rotation::Quaternion(quat) => Rotation::Quaternion(DQuat::from_rotation_z(-turn(0.0).to_radians()) * quat),
        }
    }

    /// Takes and gives red, green, blue and opacity.
    pub fn color(&self, color: Vec4) -> Vec4 {
        let channel = |index: usize| self.value(TINT.start + index, color[index].into()) as f32;
        Vec4::new(channel(0), channel(1), channel(2), channel(3))
    }

    fn pair(&self, channels: Range<usize>, pair: DVec2) -> DVec2 {
        DVec2::new(self.value(channels.start, pair.x), self.value(channels.start + 1, pair.y))
    }

    fn value(&self, channel: usize, value: f64) -> f64 {
        let [factor, term] = self.channels[channel];
        value * factor + term
    }

    fn approach(&mut self, channels: Range<usize>, to: &[f64], progress: f64) {
        self.then(channels, to, |to| (1.0 - progress, to * progress));
    }

    fn add(&mut self, channels: Range<usize>, by: &[f64], progress: f64) {
        self.then(channels, by, |by| (1.0, by * progress));
    }

    fn multiply(&mut self, channels: Range<usize>, by: &[f64], progress: f64) {
        self.then(channels, by, |by| (1.0 + (by - 1.0) * progress, 0.0));
    }

    fn repeat(&mut self, lap: &Self, times: f64) {
        self.frame = lap.frame.or(self.frame);
        self.then(0..OPACITY.end, &lap.channels, |[factor, term]| match factor {
            1.0 => (1.0, term * times),
            _ => (factor.powf(times), term * (1.0 - factor.powf(times)) / (1.0 - factor)),
        });
    }

    /// Follows each of `channels` with the factor and term that `step` makes of its value.
    #[inline(always)]
    fn then<T: Copy>(&mut self, channels: Range<usize>, values: &[T], step: impl Fn(T) -> (f64, f64)) {
        for (channel, &value) in self.channels[channels].iter_mut().zip(values) {
            let (factor, term) = step(value);
            *channel = [channel[0] * factor, channel[1] * factor + term];
        }
    }
}
