//! The types of the fields that bound how a layer repeats and follows the camera.

use glam::DVec2;
use serde::Deserialize;

use super::{
    field_types::{Factor, FieldType, Invalid, Pair, field_types, require},
    print::literals::{Record, tidy},
    records::{Corner, RECORD, bounds_of, check_bounds, with_bounds},
};
use crate::{base::Rect, scene::Copies};

field_types! {
    struct CopiesRecord(Copies) from CopiesFields, takes RECORD;
    read |CopiesFields { before, after, from, offset, ratio }| {
        let from = from.map_or(Copies::default().from, |from| from.0);
        Ok(Copies { before, after, from, offset: offset.0, ratio: ratio.map_or(DVec2::ZERO, |ratio| ratio.0) })
    };
    print |&Copies { before, after, from, offset, ratio }| {
        let record = Record::default().number("before", before.into()).number("after", after.into());
        let from = (from != Copies::default().from).then(|| Pair::print(&from));
        record.optional("from", from).pair("offset", offset).pair("ratio", ratio).text()
    };
    check |copies| [copies.from, copies.offset, copies.ratio].iter().try_for_each(Pair::check);
    tidy |&copies| {
        let [from, offset, ratio] = [copies.from, copies.offset, copies.ratio].map(|pair| pair.map(tidy));
        Copies { from, offset, ratio, ..copies }
    };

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
    offset: Pair,
    ratio: Option<Factor>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Limits")]
struct LimitsFields {
    min: Option<Corner>,
    max: Option<Corner>,
}
