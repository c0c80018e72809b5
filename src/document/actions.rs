//! Actions as they are written.

use serde::{Deserialize, Deserializer, de};

use super::values::{Factor, Hex, Number, Opacity, Pair, Seconds, require};
use crate::scene::{Action, Easing};

/// Playing an action costs more than in proportion to its depth.
const MAX_NESTING: usize = 16;

/// An action that has been checked.
pub(super) struct Checked(pub Action);

#[derive(Deserialize)]
enum Written {
    MoveTo(Seconds, Pair),
    MoveBy(Seconds, Pair),
    ScaleTo(Seconds, Factor),
    ScaleBy(Seconds, Factor),
    RotateTo(Seconds, Number),
    RotateBy(Seconds, Number),
    FadeTo(Seconds, Opacity),
    FadeBy(Seconds, Number),
    TintTo(Seconds, Hex),
    TintBy(Seconds, [Number; 3]),
    Frames(Seconds, Vec<u16>),
    Delay(Seconds),
    Ease(Easing, Checked),
    Sequence(Vec<Checked>),
    Parallel(Vec<Checked>),
    Repeat(u32, Checked),
    Forever(Checked),
    PingPong(Checked),
}

impl<'de> Deserialize<'de> for Checked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        check(Written::deserialize(deserializer)?.into()).map(Self).map_err(de::Error::custom)
    }
}

pub(super) fn unwrap_all(actions: Vec<Checked>) -> Vec<Action> {
    actions.into_iter().map(|Checked(action)| action).collect()
}

impl From<Written> for Action {
    fn from(written: Written) -> Self {
        match written {
            Written::MoveTo(time, to) => Self::MoveTo(time.0, to.0),
            Written::MoveBy(time, by) => Self::MoveBy(time.0, by.0),
            Written::ScaleTo(time, to) => Self::ScaleTo(time.0, to.0),
            Written::ScaleBy(time, by) => Self::ScaleBy(time.0, by.0),
            Written::RotateTo(time, to) => Self::RotateTo(time.0, to.0),
            Written::RotateBy(time, by) => Self::RotateBy(time.0, by.0),
            Written::FadeTo(time, to) => Self::FadeTo(time.0, to.0.into()),
            Written::FadeBy(time, by) => Self::FadeBy(time.0, by.0),
            Written::TintTo(time, to) => Self::TintTo(time.0, to.0),
            Written::TintBy(time, by) => Self::TintBy(time.0, by.map(|channel| channel.0)),
            Written::Frames(time, frames) => Self::Frames(time.0, frames),
            Written::Delay(time) => Self::Delay(time.0),
            Written::Ease(easing, action) => action.0.ease(easing),
            Written::Sequence(actions) => Self::Sequence(unwrap_all(actions)),
            Written::Parallel(actions) => Self::Parallel(unwrap_all(actions)),
            Written::Repeat(times, action) => action.0.repeat(times),
            Written::Forever(action) => action.0.forever(),
            Written::PingPong(action) => action.0.ping_pong(),
        }
    }
}

fn check(action: Action) -> Result<Action, String> {
    let (holds, message, hint) = match &action {
        _ if nesting(&action) > MAX_NESTING => {
            (false, &*format!("actions are nested more than {MAX_NESTING} deep"), "list them side by side instead")
        }
        Action::Forever(inner) => {
            (inner.duration() > 0.0, "`Forever` repeats an action that takes no time", "give it a duration")
        }
        Action::Ease(_, inner) | Action::PingPong(inner) => (
            inner.duration().is_finite(),
            "`Ease` and `PingPong` need an action that ends",
            "put `Forever` on the outside: `Forever(PingPong(…))`",
        ),
        Action::Sequence(steps) => (
            steps.iter().rev().skip(1).all(|step| step.duration().is_finite()),
            "the steps after `Forever` in this sequence would never play",
            "make it the last step, or use `Repeat(times, …)`",
        ),
        _ => return Ok(action),
    };
    require(holds, action, message, Some(hint))
}

fn nesting(action: &Action) -> usize {
    1 + action.parts().iter().map(nesting).max().unwrap_or(0)
}
