//! What nodes draw with: images, the layers of paint files, tiles, text and shaders. Nothing here reads files or knows of a GPU.

pub(crate) mod color_space;
mod coverage;
pub(crate) mod decode;
mod grid;
mod image;
pub(crate) mod own_mark;
pub(crate) mod painting;
mod pixels;
mod shader;
mod text;
mod tiles;

pub(crate) use color_space::ColorProfiles;
pub(crate) use coverage::Coverage;
pub use decode::{ImageError, encode_png};
pub(crate) use grid::{Cell, Chunk, Grid, GridError, MAX_CELLS};
pub(crate) use image::{Edge, WeakImage};
pub use image::{Image, Region};
pub(crate) use painting::{Mix, PaintLayer, Painting, Picture, with_clipped};
pub use shader::{Param, Shader, ShaderError};
pub use text::{Align, Font, FontError, Text, TextStyle};
pub use tiles::Tiles;
pub(crate) use tiles::{Cut, TileMap, TileOrder, TileSet};

/// In either letter case.
pub(crate) fn has_extension(path: &std::path::Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}
