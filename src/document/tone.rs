//! The types of the fields `haze` and `grade`.

use serde::Deserialize;

use super::{
    field_types::{FieldType, Hex, Invalid, Single, field_types, finite, require},
    print::literals::Record,
    records::RECORD,
};
use crate::base::{Grade, Haze};

/// A larger factor would leave nothing but black and white.
const MAX_FACTOR: f32 = 100.0;

field_types! {
    /// From 0 to 1.
    struct Mix(f32) from Single, takes "a number";
    read |Single(mix)| Ok(mix);
    print Single::print;
    check |mix| require((0.0..=1.0).contains(mix), "an amount of haze lies between 0 and 1", Some("1 leaves only its colour"));

    struct HazeRecord(Haze) from HazeFields, takes RECORD;
    read |HazeFields { color, amount }| {
        Ok(Haze { color: color.map_or(Haze::default().color, |color| color.0), amount: amount.map_or(0.0, |amount| amount.0) })
    };
    print |haze| Record::default().add("color", Hex::print(&haze.color)).add("amount", Mix::print(&haze.amount)).text();
    check |haze| Mix::check(&haze.amount);

    struct GradeRecord(Grade) from GradeFields, takes RECORD;
    read |GradeFields { hue, saturation, brightness, contrast }| {
        let [saturation, brightness, contrast] = [saturation, brightness, contrast].map(|factor| factor.map_or(1.0, |factor| factor.0));
        Ok(Grade { hue: hue.map_or(0.0, |hue| hue.0), saturation, brightness, contrast })
    };
    print |&Grade { hue, saturation, brightness, contrast }| {
        let parts = [("hue", hue, 0.0), ("saturation", saturation, 1.0), ("brightness", brightness, 1.0), ("contrast", contrast, 1.0)];
        let add = |record: Record, (name, value, usual): (&str, f32, f32)| record.optional(name, (value != usual).then(|| Single::print(&value)));
        parts.into_iter().fold(Record::default(), add).text()
    };
    check |&Grade { hue, saturation, brightness, contrast }| {
        finite(&[hue.into()])?;
        let are_factors = [saturation, brightness, contrast].iter().all(|factor| (0.0..=MAX_FACTOR).contains(factor));
        require(are_factors, "saturation, brightness and contrast lie between 0 and 100", Some("1 changes nothing"))
    };
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Haze")]
struct HazeFields {
    color: Option<Hex>,
    amount: Option<Mix>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Grade")]
struct GradeFields {
    hue: Option<Single>,
    saturation: Option<Single>,
    brightness: Option<Single>,
    contrast: Option<Single>,
}
