//! The type of the field `polygon`.

use glam::DVec2;
use serde::Deserialize;

use super::{
    field_types::{FieldType, Hex, Invalid, Pair, field_types, require},
    print::literals::{Record, list, tidy},
    records::RECORD,
};
use crate::art::Polygon;

field_types! {
    struct PolygonRecord(Polygon) from PolygonFields, takes RECORD;
    read |PolygonFields { points, colors, uv }| {
        let pairs = |pairs: Vec<Pair>| pairs.into_iter().map(|pair| pair.0).collect();
        Ok(Polygon { points: pairs(points), colors: colors.into_iter().map(|color| color.0).collect(), uv: pairs(uv) })
    };
    print |Polygon { points, colors, uv }| {
        let record = Record::default().add("points", list(points.iter().map(Pair::print)));
        let record = record.optional("colors", (!colors.is_empty()).then(|| list(colors.iter().map(Hex::print))));
        record.optional("uv", (!uv.is_empty()).then(|| list(uv.iter().map(Pair::print)))).text()
    };
    check check;
    tidy |Polygon { points, colors, uv }| {
        let tidied = |pairs: &[DVec2]| pairs.iter().map(|pair| pair.map(tidy)).collect();
        Polygon { points: tidied(points), colors: colors.clone(), uv: tidied(uv) }
    };
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Polygon")]
struct PolygonFields {
    points: Vec<Pair>,
    #[serde(default)]
    colors: Vec<Hex>,
    #[serde(default)]
    uv: Vec<Pair>,
}

fn check(Polygon { points, colors, uv }: &Polygon) -> Result<(), Invalid> {
    let count = points.len();
    require((3..=Polygon::MAX_POINTS).contains(&count), "a polygon has from 3 to 16,384 points", None)?;
    require(colors.len() <= 1 || colors.len() == count, "a polygon has one colour, or one for each point", None)?;
    require(uv.is_empty() || uv.len() == count, "`uv` has one pair for each point", None)?;
    points.iter().chain(uv).try_for_each(Pair::check)
}
