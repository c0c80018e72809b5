//! One plane, as rectangles of paint.

use std::sync::{Arc, OnceLock};

use super::{
    mask::{Mask, Span, merged},
    shape::{Shape, Shapes, can_hide},
};
use crate::{
    base::Rect,
    scene::{
        Content, Scene,
        planes::{NodeSnapshot, PlaneSnapshot},
    },
};

/// What a mask may take to make. Beyond it, the smallest members are left out, and count as see-through.
const MOST_RECTS: usize = 400_000;
const MOST_COST: usize = 4_000_000;

/// All is in pixels, at the start camera.
pub(super) struct PlaneCoverage {
    pub plane: PlaneSnapshot,
    /// From the largest to the smallest.
    pub members: Vec<NodeCoverage>,
    /// Around all their paint.
    pub bounds: Option<Rect>,
    /// The first and the last of their places in the draw order.
    pub ranks: [u32; 2],
    pub is_animated: bool,
    see_through: OnceLock<Mask>,
}

/// A node with paint.
pub(super) struct NodeCoverage {
    pub snapshot: NodeSnapshot,
    pub shape: Arc<Shape>,
    pub paint: Rect,
    /// Whether some of it hides what lies behind.
    pub hides: bool,
    pub is_tiles: bool,
}

impl PlaneCoverage {
    pub fn new(scene: &Scene, mut plane: PlaneSnapshot, shapes: &Shapes) -> Self {
        let snapshots = std::mem::take(&mut plane.snapshots);
        let ranks = snapshots
            .iter()
            .fold([u32::MAX, 0], |[first, last], snapshot| [first.min(snapshot.rank), last.max(snapshot.rank)]);
        let is_animated = snapshots.iter().any(|snapshot| snapshot.is_animated);
        let member = |snapshot: NodeSnapshot| {
            let node = scene.node_at(snapshot.slot);
            let shape = shapes.of(node, &snapshot);
            let hides = can_hide(node, &snapshot) && !shape.solid.is_empty();
            Some(NodeCoverage {
                paint: snapshot.place(shape.paint?),
                is_tiles: matches!(node.content(), Content::Tiles(_)),
                snapshot,
                shape,
                hides,
            })
        };
        let mut members: Vec<_> = snapshots.into_iter().filter_map(member).collect();
        members.sort_by(|a, b| b.area().total_cmp(&a.area()));
        let bounds = members.iter().map(|member| member.paint).reduce(Rect::union);
        Self { plane, members, bounds, ranks, is_animated, see_through: OnceLock::new() }
    }

    /// Where it is not known to hide what is behind it.
    pub fn see_through(&self) -> &Mask {
        self.see_through.get_or_init(|| {
            let solid = self.members.iter().filter(|member| member.hides);
            let solid = solid.flat_map(|member| member.shape.solid.iter().map(|&rect| member.snapshot.place(rect)));
            let mut rects: Vec<_> = solid.take(MOST_RECTS).collect();
            while Mask::cost(&rects) > MOST_COST {
                rects.truncate(rects.len() / 4);
            }
            Mask::outside(&rects, self.plane.period)
        })
    }

    /// All that it may paint.
    pub fn painted(&self) -> Mask {
        let rects: Vec<_> = self.members.iter().map(|member| member.paint).collect();
        let is_simple = Mask::cost(&rects) <= MOST_COST / 100;
        let rects = if is_simple { &rects } else { self.bounds.as_slice() };
        Mask::inside(rects, self.plane.period)
    }

    /// The stretches of `axis` that have paint, in order.
    pub fn extents(&self, axis: usize) -> Vec<Span> {
        merged(self.members.iter().map(|member| member.paint.span(axis)).collect())
    }

    /// A measure of how much it can hide.
    pub fn hiding_area(&self) -> f64 {
        let copies = if self.plane.period == [None; 2] { 1.0 } else { 16.0 };
        self.members.iter().filter(|member| member.hides).map(NodeCoverage::area).sum::<f64>() * copies
    }
}

impl NodeCoverage {
    fn area(&self) -> f64 {
        self.paint.size().element_product()
    }
}
