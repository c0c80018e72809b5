//! One node's quad at rest.

use glam::DVec3;

use super::geometry::Quad;
use crate::{
    base::{Color, color::premultiply},
    scene::{Node, Repeat, pose::Pose},
};

/// What is kept of each node for drawing it.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// All that the node may paint, from its top left, in the root's space at rest.
    ///
    /// It is the node's box too, so its corner and the directions of its sides count: `Lattice::edges`, picking, the
    /// survey and the window's marks rely on them.
    pub(super) quad: Quad,
    /// The displayed colour, premultiplied.
    pub tint: Color,
    /// If haze or a grade may reach it: the red, green and blue of that colour, not premultiplied.
    pub tint_before_tone: Option<[u8; 3]>,
    /// The number of its plane.
    pub plane: u32,
    /// The cell of a sprite sheet that its actions show.
    pub frame: u16,
    pub(super) storage: Storage,
    pub(super) activity: Activity,
}

/// Where culling finds an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Storage {
    Nowhere,
    Index,
    Loose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Activity {
    /// Not drawn.
    Hidden,
    /// Changed once, so it may go into an index.
    Resting,
    /// Changed again in this update.
    Moving,
    /// It or an ancestor has actions, so it stays loose.
    Animated,
    /// Its quads are worked out for each frame, so it stays loose.
    Live,
}

impl Item {
    pub(super) const NONE: Self = Self {
        quad: Quad { origin: DVec3::ZERO, u: DVec3::ZERO, v: DVec3::ZERO },
        tint: Color::WHITE,
        tint_before_tone: None,
        plane: u32::MAX,
        frame: 0,
        storage: Storage::Nowhere,
        activity: Activity::Hidden,
    };

    /// Of a node in `pose`.
    #[inline(always)]
    pub(super) fn new(node: &Node, pose: &Pose, plane: u32) -> Self {
        let size = node.size();
        let axes = pose.transform.matrix3;
        let top_left = pose.transform.translation + axes.y_axis * size.y;
        let quad = Quad { origin: top_left, u: axes.x_axis * size.x, v: axes.y_axis * -size.y };
        let Quad { origin, u, v } = node.content().paint_extent().map_or(quad, |extent| quad.part(extent));
        let has_area = size.x != 0.0 && size.y != 0.0 && (origin + u + v).is_finite();
        let repeats = node.layer().is_some_and(|layer| layer.repeat != Repeat::No);
        let is_drawn = pose.visible && node.draws() && pose.color.w > 0.0 && has_area;
        let activity = if !is_drawn {
            Activity::Hidden
        } else if pose.animated {
            Activity::Animated
        } else if repeats || node.ratio_top().is_some() || node.shader().is_some() || node.has_animated_tiles() {
            Activity::Live
        } else {
            Activity::Resting
        };
        Self {
            quad: Quad { origin, u, v },
            tint: Color::from_vec4(premultiply(pose.color)),
            tint_before_tone: pose
                .has_atmosphere
                .then(|| *Color::from_vec4(pose.color).0.first_chunk().expect("it has four")),
            plane,
            frame: pose.frame,
            storage: Storage::Nowhere,
            activity,
        }
    }

    pub(super) fn looks_like(&self, other: &Self) -> bool {
        self.quad == other.quad
            && self.tint == other.tint
            && self.tint_before_tone == other.tint_before_tone
            && self.plane == other.plane
            && self.frame == other.frame
            && self.activity == other.activity
    }

    /// An index keeps listing an item that has left it until it is built again.
    pub(super) fn is_indexed_in(&self, plane: usize) -> bool {
        self.storage == Storage::Index && self.plane as usize == plane
    }
}
