//! One node's quad at rest.

use glam::DVec3;

use super::lens::Quad;
use crate::{
    base::{Color, color::premultiply},
    scene::{Node, Repeat, pose::Pose},
};

/// What is kept of each node for drawing it.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// All that the node may paint, from its top left, in the root's space at rest.
    pub(super) quad: Quad,
    /// The displayed colour, premultiplied.
    pub tint: Color,
    pub plane: u32,
    pub frame: u16,
    pub(super) home: Home,
    pub(super) activity: Activity,
}

/// Where culling finds an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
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
        plane: u32::MAX,
        frame: 0,
        home: Home::Nowhere,
        activity: Activity::Hidden,
    };

    /// Of a node in `pose`.
    #[inline(always)]
    pub(super) fn new(node: &Node, pose: &Pose, plane: u32) -> Self {
        let (size, axes) = (node.size(), pose.transform.matrix3);
        let top_left = pose.transform.translation + axes.y_axis * size.y;
        let quad = Quad { origin: top_left, u: axes.x_axis * size.x, v: axes.y_axis * -size.y };
        let Quad { origin, u, v } = node.content().reach().map_or(quad, |reach| quad.part(reach));
        let has_area = size.x != 0.0 && size.y != 0.0 && (origin + u + v).is_finite();
        let repeats = node.layer().is_some_and(|layer| layer.repeat != Repeat::No);
        let activity = match pose.visible && node.draws() && pose.color.w > 0.0 && has_area {
            false => Activity::Hidden,
            true if pose.animated => Activity::Animated,
            true if repeats || node.shader().is_some() || node.has_animated_tiles() => Activity::Live,
            true => Activity::Resting,
        };
        Self {
            quad: Quad { origin, u, v },
            tint: Color::from_vec4(premultiply(pose.color)),
            plane,
            frame: pose.frame,
            home: Home::Nowhere,
            activity,
        }
    }

    pub(super) fn looks_like(&self, other: &Self) -> bool {
        let looks = |item: &Self| (item.quad, item.tint, item.plane, item.frame, item.activity);
        looks(self) == looks(other)
    }

    /// An index keeps listing an item that has left it until it is built again.
    pub(super) fn is_indexed_in(&self, plane: usize) -> bool {
        self.home == Home::Index && self.plane as usize == plane
    }
}
