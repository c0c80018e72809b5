//! What `check` finds in a scene that opens.

use glam::{DVec2, UVec2};

use crate::{
    base::{Diagnostic, Rect},
    scene::{Copies, FindingKind, NodeId},
};

/// All that a check has to say.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Checked {
    /// By kind, and then in file order.
    pub findings: Vec<Finding>,
    /// Where the list may be incomplete, and why.
    pub notes: Vec<String>,
    /// Whether so much of the background shows at the start that it was taken for the sky.
    pub(crate) background_is_sky: bool,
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
    pub(crate) spot: Option<Spot>,
    /// The one that suits the art best comes first.
    pub(crate) remedies: Vec<Remedy>,
}

impl Finding {
    /// Whether `other`, from another check, tells of the same fault.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.path == other.path && self.diagnostic.message == other.diagnostic.message
    }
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

/// Where a fault shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    /// In the pixels of the finding's witness.
    pub area: Rect,
    /// Whether nearer layers cover much of it there.
    pub is_covered: bool,
}

/// A change to a finding's node that may mend it. Only a check of the changed scene tells whether it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Remedy {
    /// Gives the layer another ratio on one axis.
    Ratio {
        axis: usize,
        ratio: f64,
    },
    Repeat {
        axis: usize,
        mirrors: bool,
    },
    Mirror,
    /// Gives a repeat that is too short on an axis more copies.
    Copies {
        axis: usize,
        enough: Copies,
    },
    /// Moves it by points of the world.
    Shift(DVec2),
    /// Makes it reach `points` further on an axis, or in the falling direction if that is below 0.
    Extend {
        axis: usize,
        points: f64,
    },
    /// Crops its image to the paint on one axis, so that its copies meet.
    Trim {
        axis: usize,
    },
    LimitCamera {
        axis: usize,
        is_max: bool,
        limit: f64,
    },
    PutBehind(NodeId),
    PutInFront(NodeId),
    /// Hides the other node that covers it.
    Hide(NodeId),
    Remove,
}
