//! Blend modes.

use serde::{Deserialize, Serialize};

/// How what a node draws combines with what lies behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize)]
pub enum Blend {
    /// Source over.
    #[default]
    Normal,
    /// Adds light.
    Add,
    /// Darkens.
    Multiply,
    /// Lightens, and never past white.
    Screen,
}
