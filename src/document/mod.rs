//! A scene as it is written: its nodes, their values, and their assets by path. It reads no files.
//!
//! [`parse`] makes a [`NodeTable`] from RON text, and a [`TableBuilder`] makes one for an importer. A [`Document`] is a
//! table with the [`Edit`]s that were applied to it, and prints itself. All of them follow the table in `fields`.

mod actions;
mod amend;
mod difference;
mod edit;
mod field_set;
mod field_types;
mod fields;
mod foreign;
mod form;
mod fragment;
mod from_scene;
mod layer_records;
mod model;
mod parse;
mod polygon;
mod print;
mod property;
mod records;
mod report;
mod rules;
mod shot;
mod spec;
mod syntax;
mod table;
mod tiles;
mod tone;

pub use edit::{Edit, EditError};
pub use fields::{Field, Property};
pub use from_scene::Asset;
pub use model::SpecId;
pub use property::Value;

pub(crate) use fields::Export;
pub(crate) use foreign::{ForeignFile, ForeignPlace};
pub(crate) use form::{Control, Group, Plain, Row};
pub(crate) use fragment::Fragment;
pub(crate) use model::Document;
pub(crate) use parse::{OPTIONS, parse};
pub(crate) use print::{
    inline,
    literals::{number, quoted, tidy},
};
pub(crate) use report::{Place, Report};
pub(crate) use spec::{Extras, NodeSpec, SceneSpec, TextSpec};
pub(crate) use syntax::spans::first_field;
pub(crate) use table::{ImageUse, Index, MAX_DEPTH, MAX_NODES, NodeTable, SCENE, TableBuilder, too_deep, too_many};
pub(crate) use tiles::TilesSpec;
