//! What a dragged node is drawn to: the view's edges and middle, other nodes' edges, and the ground under it.

use glam::DVec2;

use super::{Editor, Frame};
use crate::{base::Rect, scene::NodeId};

/// The frontmost nodes whose edges count. With more, there would be an edge everywhere.
const MOST_NEIGHBOURS: usize = 48;
/// Paint of more alpha than this can be stood on.
const SOLID: f32 = 0.5;

/// A line that a drag has snapped to, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Guide {
    pub axis: usize,
    pub at: f64,
    /// How much further the drag must go to lie on it.
    pub(super) correction: f64,
    /// Whether two edges meet there, which matters more than whole points do.
    pub(super) is_exact: bool,
}

pub(super) struct Snapper {
    pub reach: f64,
    /// On each axis.
    lines: [Vec<f64>; 2],
    /// The axes on which the dragged node has no ends.
    endless: [bool; 2],
    moving: Vec<NodeId>,
}

impl Snapper {
    pub fn new(editor: &Editor, moving: &[NodeId], frames: &[(NodeId, Frame)], reach: f64) -> Self {
        let scene = editor.scene();
        let repeats = |node: NodeId| scene[node].layer().map_or([false; 2], |layer| layer.repeat.axes());
        let view = scene.viewport().content_area();
        let mut lines =
            [0, 1].map(|axis| vec![view.min[axis], view.max[axis], view.min[axis].midpoint(view.max[axis])]);
        let others = frames.iter().rev().filter(|(node, _)| !scene.lineage(*node).any(|above| moving.contains(&above)));
        for (node, frame) in others.take(MOST_NEIGHBOURS) {
            for axis in (0..2).filter(|&axis| !repeats(*node)[axis]) {
                lines[axis].extend(frame.bounds().span(axis));
            }
        }
        let endless = [0, 1].map(|axis| moving.iter().all(|&node| repeats(node)[axis]));
        Self { reach, lines, endless, moving: moving.to_vec() }
    }

    /// For `bounds` that have gone by `travel`. The ground comes before any other line.
    pub fn snap_bounds(&self, editor: &mut Editor, bounds: Rect, travel: DVec2) -> Vec<Guide> {
        let moved = Rect { min: bounds.min + travel, max: bounds.max + travel };
        let on = |axis: usize| {
            let [low, high] = moved.span(axis);
            let by_middle = || Some(Guide { is_exact: false, ..self.nearest(axis, &[low.midpoint(high)])? });
            self.nearest(axis, &[low, high]).or_else(by_middle).filter(|_| !self.endless[axis])
        };
        let across = on(0);
        let foot = moved.point(DVec2::new(0.5, 1.0)) + DVec2::X * across.map_or(0.0, |guide| guide.correction);
        let ground = if self.endless[0] { None } else { self.ground(editor, foot) };
        [across, ground.or_else(|| on(1))].into_iter().flatten().collect()
    }

    pub fn snap_point(&self, point: DVec2) -> Vec<Guide> {
        (0..2).filter_map(|axis| self.nearest(axis, &[point[axis]])).collect()
    }

    fn nearest(&self, axis: usize, places: &[f64]) -> Option<Guide> {
        let pairs = self.lines[axis]
            .iter()
            .flat_map(|&at| places.iter().map(move |place| Guide { axis, at, correction: at - place, is_exact: true }));
        pairs
            .filter(|guide| guide.correction.abs() <= self.reach)
            .min_by(|a, b| a.correction.abs().total_cmp(&b.correction.abs()))
    }

    /// The top of the paint near `foot`, of a node that keeps pace with the dragged one.
    fn ground(&self, editor: &mut Editor, foot: DVec2) -> Option<Guide> {
        let scene = editor.scene_mut();
        let depth = scene.depth_of(*self.moving.first()?)?;
        let mut is_ground = |y: f64| {
            let painted = scene.painted_nodes(DVec2::new(foot.x, y + 0.5), SOLID);
            painted.into_iter().any(|node| {
                scene.depth_of(node) == Some(depth) && !scene.lineage(node).any(|above| self.moving.contains(&above))
            })
        };
        let top = (foot.y - self.reach * 1.5).floor();
        let rows = (0..=(self.reach * 3.0) as u32).map(|row| top + f64::from(row));
        let at = rows
            .map(|y| (y, is_ground(y)))
            .skip_while(|&(_, is_ground)| is_ground)
            .find(|&(_, is_ground)| is_ground)?
            .0;
        Some(Guide { axis: 1, at, correction: at - foot.y, is_exact: false })
    }
}
