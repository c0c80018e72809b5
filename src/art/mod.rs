//! What nodes draw with: images, the layers of paint files, tiles, text and shaders. Nothing here reads files or knows of a GPU.

pub(crate) mod color_space;
mod coverage;
pub(crate) mod decode;
mod downscale;
mod font;
mod frames;
mod grid;
mod image;
pub(crate) mod own_mark;
pub(crate) mod painting;
mod pixels;
mod polygon;
mod region;
mod shader;
#[cfg(feature = "formats")]
mod svg;
mod text;
mod tiles;
mod tiles_builder;

pub(crate) use color_space::ColorProfiles;
pub(crate) use coverage::Coverage;
pub use decode::{ImageError, encode_png};
pub use font::{Font, FontError};
pub(crate) use grid::{Cell, Chunk, Grid, GridError, MAX_CELLS};
pub use image::Image;
pub(crate) use image::{Edge, WeakImage};
pub(crate) use painting::{Mix, PaintLayer, Painting, Picture, node_layers};
pub(crate) use polygon::Polygon;
pub use region::Region;
pub use shader::{Param, Shader, ShaderError};
pub use text::{Align, Text, TextStyle};
pub(crate) use tiles::{Cut, TileMap, TileSet};
pub use tiles::{TileOrder, Tiles};
pub use tiles_builder::{TileArt, TileCell, TilesBuilder, TilesError};

/// Whether `path` has one of `extensions`, in either letter case.
pub(crate) fn has_extension(path: &std::path::Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}
