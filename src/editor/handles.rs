//! Dragging the selected nodes by their handles. All places are in the pixels of the scene's window.

use glam::DVec2;

use super::{
    Editor, Frame,
    frames::painted_part,
    gestures::{Extent, FINE, Pin},
    snapping::{Guide, Snapper},
};
use crate::{
    base::Rect,
    document::{Property, Value},
    scene::{Filter, NodeId, Placement, Rotation},
};

const MIDDLE: DVec2 = DVec2::splat(0.5);
/// No drag makes a node smaller than this share of what it was.
const SMALLEST: f64 = 0.02;
const COARSE_ANGLE: f64 = 15.0;
/// In reaches of the pointer: how far a handle keeps from the view's border, and the turning one from its frame.
const INSET: f64 = 1.0;
const STALK: f64 = 3.5;
/// A frame of fewer reaches than this a side has handles only on its corners.
const ROOMY: f64 = 6.0;
/// A frame must be this many reaches long for a handle to cover its middle.
const LARGE: f64 = 30.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Handle {
    Move,
    /// At these fractions of the frame.
    Stretch(DVec2),
    Turn,
}

/// The keys that are held during a drag.
#[derive(Clone, Copy, Default)]
pub(crate) struct Restraint {
    /// Moves along one axis, stretches freely, and turns in coarse steps.
    pub is_shifted: bool,
    pub snaps: bool,
}

/// A drag that is under way. It is one undo step.
pub(crate) struct Grip {
    start: DVec2,
    kind: Kind,
    snapper: Snapper,
    /// What it has snapped to.
    pub guides: Vec<Guide>,
}

enum Kind {
    Move {
        movers: Vec<Mover>,
        bounds: Option<Rect>,
    },
    Stretch {
        node: NodeId,
        frame: Frame,
        handle: DVec2,
        from: Extent,
        pin: Pin,
    },
    /// `way` is -1 where the node shows flipped by what it is under.
    Turn {
        node: NodeId,
        middle: DVec2,
        from: f64,
        way: f64,
        pin: Pin,
    },
}

struct Mover {
    node: NodeId,
    /// Of its lower left corner in its parent, if that can be put on a whole point.
    corner: DVec2,
    /// The points that it has gone so far.
    moved: DVec2,
    /// That of the copy which is in view.
    mirroring: DVec2,
}

impl Editor {
    /// Those of the selection, each with its place. `reach` is how near the pointer must be to count as on something.
    pub(crate) fn handles(&mut self, reach: f64) -> Vec<(Handle, DVec2)> {
        let [node] = self.movable()[..] else { return Vec::new() };
        let Some(frame) = self.frame(node) else { return Vec::new() };
        let view = self.scene.viewport().content_area();
        let inner = Rect { min: view.min + reach * INSET, max: view.max - reach * INSET };
        let Some(shown) = frame.bounds().intersect(view) else { return Vec::new() };
        let middle = frame.fraction(shown.point(MIDDLE));
        let repeats = self.scene[node].layer().map_or([false; 2], |layer| layer.repeat.axes());
        let is_roomy = frame.u.length().min(frame.v.length()) >= reach * ROOMY;

        let mut handles = Vec::new();
        for (x, y) in [0.0, 0.5, 1.0].into_iter().flat_map(|x| [0.0, 0.5, 1.0].map(|y| (x, y))) {
            let handle = DVec2::new(x, y);
            let is_along = handle.cmpeq(MIDDLE);
            let is_on_joint = (repeats[0] && !is_along.x) || (repeats[1] && !is_along.y);
            let pixel = frame.point(DVec2::select(is_along, middle, handle));
            let has_room = is_roomy || !is_along.any() || repeats != [false; 2];
            if handle != MIDDLE && !is_on_joint && has_room && view.clamp(pixel).distance(pixel) < 2.0 {
                handles.push((Handle::Stretch(handle), inner.clamp(pixel)));
            }
        }
        if repeats == [false; 2] && matches!(self.scene[node].rotation(), Rotation::Angle(_)) {
            let above = frame.point(middle.with_y(0.0)) - frame.v.normalize_or_zero() * reach * STALK;
            let below = frame.point(middle.with_y(1.0)) + frame.v.normalize_or_zero() * reach * STALK;
            let place = [above, below].into_iter().find(|&place| inner.clamp(place) == place);
            handles.extend(place.map(|place| (Handle::Turn, place)));
        }
        if frame.u.length().max(frame.v.length()) >= reach * LARGE {
            handles.push((Handle::Move, shown.point(MIDDLE)));
        }
        handles
    }

    /// The paint of a selected node counts as its handle to move.
    pub(crate) fn handle_at(&mut self, pixel: DVec2, reach: f64) -> Option<Handle> {
        let near = self.handles(reach).into_iter().filter(|(_, place)| place.distance(pixel) <= reach);
        if let Some((handle, _)) = near.min_by(|a, b| a.1.distance(pixel).total_cmp(&b.1.distance(pixel))) {
            return Some(handle);
        }
        let picked = self.pick(pixel)?;
        self.scene.lineage(picked).any(|node| self.is_selected(node)).then_some(Handle::Move)
    }

    /// Starts a drag at `pixel`.
    pub(crate) fn grip(&mut self, handle: Handle, pixel: DVec2, reach: f64) -> Option<Grip> {
        let nodes = self.movable();
        let &node = nodes.first()?;
        self.end_step();
        let frames = self.frames_in_view();
        let frame = self.frame_among(node, &frames);
        let kind = match handle {
            Handle::Move => {
                let bounds = nodes
                    .iter()
                    .filter_map(|&node| Some(self.frame_among(node, &frames)?.bounds()))
                    .reduce(Rect::union);
                let mover = |&node: &NodeId| {
                    let mirroring =
                        self.frame_among(node, &frames).map_or(DVec2::ONE, |frame| self.mirroring(node, &frame));
                    Mover { mirroring, ..self.mover(node) }
                };
                Kind::Move { movers: nodes.iter().map(mover).collect(), bounds }
            }
            Handle::Stretch(handle) => {
                let frame = frame?;
                let fixed = DVec2::select(
                    handle.cmpeq(MIDDLE),
                    frame.fraction(pixel).clamp(DVec2::ZERO, DVec2::ONE),
                    1.0 - handle,
                );
                let is_long = self.scene[node].layer().is_some_and(|layer| layer.repeat.axes() != [false; 2]);
                let fixed = if is_long { fixed } else { 1.0 - handle };
                Kind::Stretch {
                    node,
                    frame,
                    handle,
                    from: self.extent(node),
                    pin: self.pin_in_view(node, &frame, fixed)?,
                }
            }
            Handle::Turn => {
                let Rotation::Angle(from) = self.scene[node].rotation() else { return None };
                let frame = frame?;
                let way =
                    self.step_to_world(node)?.determinant().signum() * self.mirroring(node, &frame).element_product();
                Kind::Turn {
                    node,
                    middle: frame.point(MIDDLE),
                    from,
                    way,
                    pin: self.pin_in_view(node, &frame, MIDDLE)?,
                }
            }
        };
        Some(Grip { start: pixel, kind, snapper: Snapper::new(self, &nodes, &frames, reach), guides: Vec::new() })
    }

    /// The pointer has gone to `pixel`.
    pub(crate) fn pull(&mut self, grip: &mut Grip, pixel: DVec2, restraint: Restraint) {
        let Grip { start, kind, snapper, guides } = grip;
        let mut travel = pixel - *start;
        self.attention = Some(pixel);
        guides.clear();
        match kind {
            Kind::Move { movers, bounds } => {
                let free_axis = usize::from(travel.y.abs() > travel.x.abs());
                if restraint.is_shifted {
                    travel[1 - free_axis] = 0.0;
                }
                if let Some(bounds) = bounds.filter(|_| restraint.snaps) {
                    *guides = snapper.snap_bounds(self, bounds, travel);
                    guides.retain(|guide| travel[guide.axis] != 0.0);
                }
                for guide in guides.iter() {
                    travel[guide.axis] += guide.correction;
                }
                let is_snapped = [0, 1].map(|axis| guides.iter().any(|guide| guide.axis == axis && guide.is_exact));
                for mover in movers {
                    self.pull_mover(mover, travel, is_snapped);
                }
            }
            &mut Kind::Stretch { node, frame, handle, from, pin } if self.scene.contains(node) => {
                let mut place = frame.point(handle) + travel;
                if restraint.snaps {
                    *guides = snapper.snap_point(place);
                    guides.retain(|guide| handle[guide.axis] != 0.5);
                }
                for guide in guides.iter() {
                    place[guide.axis] += guide.correction;
                }
                let keeps_shape = matches!(from, Extent::Scale(_)) != restraint.is_shifted;
                let mut factor = stretch_factor(&frame, handle, place, keeps_shape, guides.first());
                if guides.is_empty() && restraint.snaps {
                    factor =
                        self.whole_factor(node, from, factor, snapper.reach / frame.u.length().max(frame.v.length()));
                }
                self.stretch(node, from, factor, pin);
                self.keep_pixel_art_on_grid(node);
            }
            &mut Kind::Turn { node, middle, from, way, pin } => {
                // With Y down, this angle is clockwise, as a node's is.
                let turned = (*start - middle).angle_to(pixel - middle).to_degrees() * way;
                let step = if restraint.is_shifted { COARSE_ANGLE } else { 1.0 };
                let angle = (((from + turned) / step).round() * step + 180.0).rem_euclid(360.0) - 180.0;
                self.set(node, Property::Rotation, Value::Numbers(vec![angle]));
                self.hold(node, pin, FINE);
                self.keep_pixel_art_on_grid(node);
            }
            Kind::Stretch { .. } => {}
        }
    }

    fn keep_pixel_art_on_grid(&mut self, node: NodeId) {
        if self.scene.contains(node) && self.is_crisp(node) {
            let corner = self.mover(node).corner;
            self.move_by(node, corner.round() - corner);
        }
    }

    pub(super) fn is_crisp(&self, node: NodeId) -> bool {
        self.scene.filter_of(&self.scene[node]) == Filter::Nearest
    }

    fn mover(&self, node: NodeId) -> Mover {
        let own = &self.scene[node];
        let place = own.layer().map_or(own.position(), |layer| layer.offset);
        let is_on_grid = *own.placement() == Placement::Position && own.scale().abs().fract() == DVec2::ZERO;
        let corner = if is_on_grid { place - own.anchor_in_points() * own.scale() } else { place };
        Mover { node, corner, moved: DVec2::ZERO, mirroring: DVec2::ONE }
    }

    /// It goes to whole points, but on an axis that has snapped to an edge or has not moved.
    fn pull_mover(&mut self, mover: &mut Mover, travel: DVec2, is_snapped: [bool; 2]) {
        let Some(to_pixels) = self.step_to_pixels(mover.node) else { return };
        let exact = to_pixels.inverse_or_zero() * (travel * mover.mirroring);
        let is_exact = glam::BVec2::from(is_snapped) | exact.cmpeq(DVec2::ZERO);
        let step =
            DVec2::select(is_exact, (exact / FINE).round() * FINE, (mover.corner + exact).round() - mover.corner);
        self.move_by(mover.node, step - mover.moved);
        mover.moved = step;
    }

    /// Pixel art is drawn to a whole scale from within `tolerance`. Other scales get two decimals.
    fn whole_factor(&self, node: NodeId, from: Extent, factor: DVec2, tolerance: f64) -> DVec2 {
        let Extent::Scale(scale) = from else { return factor };
        let wanted = scale * factor;
        let is_near_whole = ((wanted.round() - wanted) / scale).abs().max_element() < tolerance;
        let is_whole = is_near_whole && wanted.round().abs().min_element() >= 1.0 && self.is_crisp(node);
        let rounded = if is_whole { wanted.round() } else { (wanted * 100.0).round() / 100.0 };
        DVec2::select(rounded.cmpeq(DVec2::ZERO) | factor.cmpeq(DVec2::ONE), factor, rounded / scale)
    }

    /// Pins the point of the node that is at `fraction` of its `frame`, whichever copy that is of.
    fn pin_in_view(&mut self, node: NodeId, frame: &Frame, fraction: DVec2) -> Option<Pin> {
        let own = &self.scene[node];
        // These frames lie around several copies or nodes, so there the point of the view is held.
        if !own.draws() || own.layer().is_some_and(|layer| layer.repeat.axes() != [false; 2]) {
            return self.pin_at(node, self.scene.viewport().to_world(frame.point(fraction)));
        }
        let in_box = painted_part(own).point(fraction);
        let placed = self.scene.placed(node).ok()?;
        let local = placed.size * in_box.with_y(1.0 - in_box.y);
        Some(Pin { local, world: placed.to_world(local) })
    }
}

/// How many times as large `frame` is with its `handle` at `place`. A `guide` decides which axis leads.
fn stretch_factor(frame: &Frame, handle: DVec2, place: DVec2, keeps_shape: bool, guide: Option<&Guide>) -> DVec2 {
    let is_along = handle.cmpeq(MIDDLE);
    let fixed = 1.0 - handle;
    let free = DVec2::select(is_along, DVec2::ONE, (frame.fraction(place) - fixed) / (handle - fixed));
    let lengths = DVec2::new(frame.u.length_squared(), frame.v.length_squared());
    let factor = match guide {
        _ if !keeps_shape => free,
        _ if is_along.any() => DVec2::splat(free.element_product()),
        Some(guide) => DVec2::splat(free[guide.axis]),
        None => DVec2::splat(free.dot(lengths) / lengths.element_sum()),
    };
    factor.max(DVec2::splat(SMALLEST))
}
