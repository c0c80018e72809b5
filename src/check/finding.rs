//! What `check` finds in a scene that opens.

use glam::{DVec2, UVec2};

use crate::{
    base::Diagnostic,
    scene::{FindingKind, NodeId},
};

/// All that a check has to say.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Checked {
    /// By kind, and then in file order.
    pub findings: Vec<Finding>,
    /// Where the list may be incomplete, and why.
    pub notes: Vec<String>,
}

/// Something that a player would notice.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// What a node's `allow` names to keep it quiet.
    pub kind: FindingKind,
    /// The node to mend.
    pub node: NodeId,
    /// The names from the root down to that node, joined by `/`.
    pub path: String,
    /// A warning, with the remedy as its hint.
    pub diagnostic: Diagnostic,
    /// A view that shows it, if one does.
    pub witness: Option<Witness>,
}

/// A view of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Witness {
    /// The window, in pixels.
    pub size: UVec2,
    /// Within the scene's bounds.
    pub camera: DVec2,
    /// The clock, in seconds.
    pub time: f64,
}
