//! What every other module uses: colours, blend modes, rectangles and diagnostics.

mod blend;
pub(crate) mod color;
pub(crate) mod diagnostic;
mod excerpt;
pub(crate) mod panics;
mod rect;
mod tone;

pub use blend::Blend;
pub use color::{Color, ParseColorError};
pub use diagnostic::{Diagnostic, Diagnostics, Location, Severity, is_printable, printable};
pub use rect::Rect;
pub(crate) use tone::Tone;
pub use tone::{Grade, Haze};
