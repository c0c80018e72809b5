//! Actions as they are written.

use serde::{Deserialize, Deserializer, de};

use super::{
    field_types::{
        Factor, FieldType, Hex, Invalid, Number, Opacity, Pair, Seconds, Single, field_types, finite, require,
    },
    print::literals::{exact, list, tuple},
};
use crate::scene::{Action, Easing};

/// Playing an action costs more than in proportion to its depth.
const MAX_NESTING: usize = 16;

field_types! {
    struct ActionList(Vec<Action>) from Vec<Checked>, takes "a list of actions in square brackets";
    read |actions| Ok(unwrap_all(actions));
    print |actions| list(actions.iter().map(print));
    check |actions| actions.iter().try_for_each(check_all);
}

/// An action that was checked as it was read, so that a fault points at it and not at the whole list.
struct Checked(Action);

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
        let action = Written::deserialize(deserializer)?.into();
        check(&action).map_err(de::Error::custom)?;
        Ok(Self(action))
    }
}

fn unwrap_all(actions: Vec<Checked>) -> Vec<Action> {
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

fn print(action: &Action) -> String {
    let timed = |name: &str, seconds: f64, value: String| format!("{name}({}, {value})", exact(seconds));
    match action {
        Action::MoveTo(seconds, to) => timed("MoveTo", *seconds, Pair::print(to)),
        Action::MoveBy(seconds, by) => timed("MoveBy", *seconds, Pair::print(by)),
        Action::ScaleTo(seconds, to) => timed("ScaleTo", *seconds, Factor::print(to)),
        Action::ScaleBy(seconds, by) => timed("ScaleBy", *seconds, Factor::print(by)),
        Action::RotateTo(seconds, to) => timed("RotateTo", *seconds, exact(*to)),
        Action::RotateBy(seconds, by) => timed("RotateBy", *seconds, exact(*by)),
        Action::FadeTo(seconds, to) => timed("FadeTo", *seconds, Single::print(&(*to as f32))),
        Action::FadeBy(seconds, by) => timed("FadeBy", *seconds, exact(*by)),
        Action::TintTo(seconds, to) => timed("TintTo", *seconds, Hex::print(to)),
        Action::TintBy(seconds, by) => timed("TintBy", *seconds, tuple(by)),
        Action::Frames(seconds, frames) => timed("Frames", *seconds, format!("{frames:?}")),
        Action::Delay(seconds) => format!("Delay({})", exact(*seconds)),
        Action::Ease(easing, inner) => format!("Ease({easing:?}, {})", print(inner)),
        Action::Sequence(steps) => format!("Sequence({})", list(steps.iter().map(print))),
        Action::Parallel(parts) => format!("Parallel({})", list(parts.iter().map(print))),
        Action::Repeat(times, inner) => format!("Repeat({times}, {})", print(inner)),
        Action::Forever(inner) => format!("Forever({})", print(inner)),
        Action::PingPong(inner) => format!("PingPong({})", print(inner)),
    }
}

/// The action, its numbers, and all within it.
fn check_all(action: &Action) -> Result<(), Invalid> {
    check(action)?;
    let (seconds, numbers): (f64, &[f64]) = match action {
        Action::MoveTo(seconds, pair)
        | Action::MoveBy(seconds, pair)
        | Action::ScaleTo(seconds, pair)
        | Action::ScaleBy(seconds, pair) => (*seconds, pair.as_ref()),
        Action::RotateTo(seconds, number) | Action::RotateBy(seconds, number) | Action::FadeBy(seconds, number) => {
            (*seconds, std::slice::from_ref(number))
        }
        Action::FadeTo(seconds, opacity) => return Seconds::check(seconds).and(Opacity::check(&(*opacity as f32))),
        Action::TintBy(seconds, channels) => (*seconds, channels),
        Action::TintTo(seconds, _) | Action::Frames(seconds, _) | Action::Delay(seconds) => (*seconds, &[]),
        _ => return action.parts().iter().try_for_each(check_all),
    };
    Seconds::check(&seconds).and(finite(numbers))
}

/// How the action puts its parts together.
fn check(action: &Action) -> Result<(), Invalid> {
    if nesting(action) > MAX_NESTING {
        let message = format!("actions are nested more than {MAX_NESTING} deep");
        return Err(Invalid::new(message, Some("list them side by side instead")));
    }
    match action {
        Action::Forever(inner) => require(
            inner.duration() > 0.0,
            "`Forever` repeats an action that takes no time",
            Some("give it a duration"),
        ),
        Action::Ease(_, inner) | Action::PingPong(inner) => require(
            inner.duration().is_finite(),
            "`Ease` and `PingPong` need an action that ends",
            Some("put `Forever` on the outside: `Forever(PingPong(…))`"),
        ),
        Action::Sequence(steps) => require(
            steps.iter().rev().skip(1).all(|step| step.duration().is_finite()),
            "the steps after `Forever` in this sequence would never play",
            Some("make it the last step, or use `Repeat(times, …)`"),
        ),
        _ => Ok(()),
    }
}

fn nesting(action: &Action) -> usize {
    1 + action.parts().iter().map(nesting).max().unwrap_or(0)
}
