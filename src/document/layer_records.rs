//! The types of the fields that bound how a layer repeats and follows the camera.

use glam::DVec2;
use serde::Deserialize;

use super::{
    field_types::{Factor, FieldType, Invalid, Pair, field_types, finite, require},
    print::literals::{Record, tidy},
    records::{Corner, RECORD, bounds_of, check_bounds, with_bounds},
};
use crate::{base::Rect, scene::Copies};

field_types! {
    struct CopiesRecord(Copies) from CopiesFields, takes RECORD;
    read |CopiesFields { before, after, from, ratio }| {
        let usual = Copies::default();
        Ok(Copies { before, after, from: from.map_or(usual.from, |from| from.0), ratio: ratio.map_or(usual.ratio, |ratio| ratio.0) })
    };
    print |&Copies { before, after, from, ratio }| {
        let record = Record::default().number("before", before.into()).number("after", after.into());
        let from = (from != Copies::default().from).then(|| Pair::print(&from));
        record.optional("from", from).optional("ratio", (ratio != DVec2::ZERO).then(|| Pair::print(&ratio))).text()
    };
    check |copies| finite(copies.from.as_ref()).and(finite(copies.ratio.as_ref()));
    tidy |&copies| Copies { from: copies.from.map(tidy), ratio: copies.ratio.map(tidy), ..copies };

    struct LimitsRecord(Rect) from LimitsFields, takes RECORD;
    read |LimitsFields { min, max }| Ok(bounds_of(min, max));
    print |&limits| with_bounds(Record::default(), limits).text();
    check |&limits| {
        check_bounds(limits)?;
        require(limits.min.cmple(limits.max).all(), "the layer's `min` is above its `max`", Some("swap them"))
    };
    tidy |limits| Rect { min: limits.min.map(tidy), max: limits.max.map(tidy) };
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Copies")]
struct CopiesFields {
    before: u32,
    after: u32,
    from: Option<Pair>,
    ratio: Option<Factor>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Limits")]
struct LimitsFields {
    min: Option<Corner>,
    max: Option<Corner>,
}
