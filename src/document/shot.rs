//! The keys of a shot, as they are written in `camera`.

use serde::Deserialize;

use super::{
    field_types::{FieldType, Invalid, Pair, Positive, Seconds, field_types, require},
    print::literals::{Record, exact},
    records::RECORD,
};
use crate::scene::{Easing, ShotKey};

const MAX_KEYS: usize = 10_000;

field_types! {
    struct KeyRecord(ShotKey) from KeyFields, takes RECORD;
    read |KeyFields { time, at, zoom, dolly, ease }| {
        let [zoom, dolly] = [zoom, dolly].map(|factor| factor.map(|factor| factor.0));
        Ok(ShotKey { time: time.0, at: at.map(|at| at.0), zoom, dolly, ease: ease.unwrap_or(Easing::Linear) })
    };
    print |&ShotKey { time, at, zoom, dolly, ease }| {
        let record = Record::default().add("time", exact(time)).optional("at", at.as_ref().map(Pair::print));
        let record = record.optional("zoom", zoom.map(exact)).optional("dolly", dolly.map(exact));
        record.optional("ease", (ease != Easing::Linear).then(|| format!("{ease:?}"))).text()
    };
    check |key| {
        Seconds::check(&key.time)?;
        key.at.iter().try_for_each(Pair::check)?;
        key.zoom.iter().chain(&key.dolly).try_for_each(Positive::check)
    };
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Key")]
struct KeyFields {
    time: Seconds,
    at: Option<Pair>,
    zoom: Option<Positive>,
    dolly: Option<Positive>,
    ease: Option<Easing>,
}

pub(super) fn check(keys: &[ShotKey]) -> Result<(), Invalid> {
    require(keys.len() <= MAX_KEYS, "a shot is past the limit of 10,000 keys", None)?;
    keys.iter().try_for_each(KeyRecord::check)?;
    let hint = "`time` counts from the shot's start, and not from the key before";
    require(
        keys.is_sorted_by_key(|key| key.time),
        "the keys of a shot must come in the order of their times",
        Some(hint),
    )
}
