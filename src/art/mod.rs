//! What nodes draw with: images, text and shaders. Nothing here knows of files or a GPU.

mod coverage;
mod decode;
mod image;
mod shader;
mod text;

pub(crate) use coverage::Coverage;
pub use decode::ImageError;
pub(crate) use image::{Edge, WeakImage};
pub use image::{Image, Region};
pub use shader::{Param, Shader, ShaderError};
pub use text::{Align, Font, FontError, Text, TextStyle};
