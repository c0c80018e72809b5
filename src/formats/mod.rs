//! Other programs' files: paint files, packs of layers, and the maps and scenes of engines.

pub(crate) mod export;
pub(crate) mod import;
mod omissions;
pub(crate) mod paint;
mod round_trip;
mod xml;

pub use export::Exported;
