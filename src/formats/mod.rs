//! Other programs' files: paint files, packs of layers, and the maps and scenes of engines.

pub(crate) mod export;
pub(crate) mod import;
mod omissions;
pub(crate) mod paint;
mod round_trip;
mod table;
mod xml;

pub use export::Exported;
pub(crate) use import::godot::reword;
pub use table::FileFormat;
