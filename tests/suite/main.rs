//! All integration tests, in one program because linking one takes longer than running most.

mod actions;
mod color_spaces;
mod commands;
mod conformance;
mod docs;
mod editing;
mod embedding;
mod engines;
mod errors;
mod findings;
mod imports;
mod lifecycle;
mod limits;
mod live_edits;
mod loops;
mod pictures;
mod reopening;
mod stored;
mod structure;
mod support;
mod tiles_in_code;
mod tree;
mod walls;
mod window;
mod writes;
