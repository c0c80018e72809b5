//! Each plane as the window shows it now, and how it moves from there: what `check` and `record` reason about.

use glam::{DAffine2, DVec2, DVec3};

use super::{Culler, Quad, Slot, item::Activity};
use crate::{
    base::Rect,
    scene::{Content, NodeId, Scene},
};

/// Colours that differ by no more than this look alike.
const UNSEEN_LEVELS: u8 = 2;

/// One plane. All lengths are in pixels, from the window's top left.
pub(crate) struct PlaneSnapshot {
    /// A layer, an outermost parallax node, or the root.
    pub owner: Slot,
    pub owner_id: NodeId,
    pub is_hud: bool,
    /// Its move for a point of the camera's travel on the same axis, and for a second.
    pub by_camera: DVec2,
    pub by_time: DVec2,
    /// The distance after which it looks the same again, which spans two copies if they are mirrored.
    pub period: [Option<f64>; 2],
    pub is_mirrored: bool,
    /// Whether it stops following the camera somewhere on each axis, which `by_camera` does not tell.
    pub is_limited: [bool; 2],
    /// Whether it moves and repeats along the window's axes. If not, the numbers above do not describe it.
    pub is_square: bool,
    /// Whether its owner has a `ratio_top`. The numbers above then hold only for the bottom of its image.
    has_line_scroll: bool,
    /// Whether `snapshots` has all that it draws. What lies at another depth than the first moves otherwise.
    pub is_whole: bool,
    /// Those of one period.
    pub snapshots: Vec<NodeSnapshot>,
}

/// One copy of one node.
pub(crate) struct NodeSnapshot {
    pub slot: Slot,
    pub rank: u32,
    pub frame: u16,
    pub is_opaque: bool,
    pub is_animated: bool,
    /// Its top left, and the ways from there to the top right and the bottom left.
    origin: DVec2,
    sides: [DVec2; 2],
}

impl Scene {
    /// The planes that draw something.
    pub(crate) fn survey(&mut self) -> Vec<PlaneSnapshot> {
        self.update();
        let culler = Culler::new(self);
        let planes = &self.planes;
        let mut members = vec![Vec::new(); planes.planes.len()];
        for (slot, item) in (0..).zip(&planes.items) {
            if item.activity != Activity::Hidden {
                members[item.plane as usize].push(slot);
            }
        }
        (0..).zip(members).filter_map(|(number, slots)| culler.survey(number, &slots)).collect()
    }

    /// For a layer with `copies`: how many pixels its first and its last copy on `axis` lie from the one at rest.
    pub(crate) fn drawn_copies(&mut self, layer: Slot, axis: usize) -> Option<[f64; 2]> {
        self.update();
        let plane = self.planes.plane_of(layer);
        let lattice = plane.lattice.at_present(&plane.motion, self)?;
        let step = self.to_pixels(lattice.steps()[axis])[axis];
        let [a, b] = lattice.drawn_cells(axis)?.map(|cell| self.layer_shift(layer)[axis] + cell * step);
        Some([a.min(b), a.max(b)])
    }

    /// How many pixels the camera and the clock have moved a layer from where it is at rest. Valid after an update.
    pub(crate) fn layer_shift(&self, layer: Slot) -> DVec2 {
        self.to_pixels(self.planes.plane_of(layer).motion.shift(self).translation)
    }

    fn to_pixels(&self, vector: DVec3) -> DVec2 {
        vector.truncate() * self.viewport.scale * DVec2::new(1.0, -1.0)
    }
}

impl Culler<'_> {
    fn survey(&self, number: u32, slots: &[Slot]) -> Option<PlaneSnapshot> {
        let planes = self.scene.planes();
        let to_screen = self.to_screen[number as usize]?;
        let plane = planes.plane(number);
        let distance = planes.item(*slots.first()?).quad.transformed(&to_screen).origin.z;
        let moves = to_screen.matrix3 * plane.motion.by_camera_and_clock() / distance;
        let steps = plane.lattice.steps().map(|step| to_screen.matrix3 * step / distance);
        let is_along = |vector: DVec3, axis: usize| vector[1 - axis].abs() + vector.z.abs() < 1e-9;
        let copies = plane.lattice.mirrors().map(|mirrors| if mirrors { 2_u8 } else { 1 });

        let cells = (0..copies[1]).flat_map(|y| (0..copies[0]).map(move |x| DVec2::new(x.into(), y.into())));
        let snapshot = |slot: Slot, cell| {
            let item = planes.item(slot);
            let quad = self.node_box(&self.copy(slot, cell));
            let Quad { origin, u, v } = quad;
            if quad.recedes() || (origin.z - distance).abs() >= 1e-9 {
                return None;
            }
            Some(NodeSnapshot {
                slot,
                rank: planes.ranks[slot as usize],
                frame: item.frame,
                is_opaque: item.tint.is_opaque(),
                is_animated: item.activity == Activity::Animated,
                origin: origin.truncate() / distance,
                sides: [u, v].map(|side| side.truncate() / distance),
            })
        };
        let snapshots: Vec<_> =
            cells.flat_map(|cell| slots.iter().filter_map(move |&slot| snapshot(slot, cell))).collect();
        let period = |axis: usize| {
            let length = steps[axis][axis].abs() * f64::from(copies[axis]);
            (length > 0.0).then_some(length)
        };
        Some(PlaneSnapshot {
            owner: plane.owner,
            owner_id: self.scene.id_at(plane.owner),
            is_hud: plane.motion.is_hud(),
            by_camera: DVec2::new(moves.x_axis.x, moves.y_axis.y),
            by_time: moves.z_axis.truncate(),
            period: [0, 1].map(period),
            is_mirrored: copies != [1, 1],
            is_limited: plane.motion.limited_axes(),
            is_square: (0..2).all(|axis| is_along(moves.col(axis), axis) && is_along(steps[axis], axis))
                && distance > 0.01
                && !plane.lattice.has_drifting_mirror(&plane.motion),
            has_line_scroll: self.slides.contains_key(&number),
            is_whole: snapshots.len() == slots.len() * usize::from(copies[0] * copies[1]),
            snapshots,
        })
    }
}

impl PlaneSnapshot {
    /// Whether its numbers tell how all of its picture moves.
    pub fn is_regular(&self) -> bool {
        self.is_square && !self.has_line_scroll
    }
}

impl NodeSnapshot {
    /// The node that this is a copy of.
    pub fn node(&self, scene: &Scene) -> NodeId {
        scene.id_at(self.slot)
    }

    /// From fractions of the node's box, from its top left, to pixels.
    pub fn frame(&self) -> DAffine2 {
        DAffine2::from_cols(self.sides[0], self.sides[1], self.origin)
    }

    /// Flipped or not.
    pub fn is_upright(&self) -> bool {
        self.sides[0].y == 0.0 && self.sides[1].x == 0.0
    }

    /// Whether it fills `period` on `axis` and is all alike along it, so that a move that way does not show.
    pub fn is_uniform(&self, scene: &Scene, period: Option<f64>, axis: usize) -> bool {
        let node = scene.node_at(self.slot);
        let fills = period.is_some_and(|period| self.sides[axis][axis].abs() > period - 1e-4);
        let is_alike = || match node.content() {
            Content::Fill(_) => true,
            Content::Gradient(_) => axis == 0,
            Content::Image(image) if axis == 0 => image.paint_bounds().rows().all(|y| {
                let row = image.row(y).to_vec(image.size().x);
                row.iter().all(|pixel| (0..4).all(|channel| pixel[channel].abs_diff(row[0][channel]) <= UNSEEN_LEVELS))
            }),
            _ => false,
        };
        fills && self.is_upright() && node.shader().is_none() && is_alike()
    }

    /// Whether an upright one runs against the window on `axis`.
    pub fn is_flipped(&self, axis: usize) -> bool {
        self.sides[axis][axis] < 0.0
    }

    /// The box around `part`, which is in fractions from the node's top left.
    pub fn place(&self, part: Rect) -> Rect {
        Rect::around(part.corners().map(|at| self.origin + self.sides[0] * at.x + self.sides[1] * at.y))
    }
}
