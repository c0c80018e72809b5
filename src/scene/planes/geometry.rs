//! The geometry of seeing: from the root's space to pixels, and what falls inside the view.
//!
//! *Screen space* is homogeneous: `(x·w, y·w, w)`, with pixels from the window's top left and `w`
//! the distance from the eye as a share of its distance from z = 0. Perspective is linear there,
//! so flat and 3D nodes take one path.

use glam::{DAffine3, DMat3, DVec2, DVec3, DVec4};

use crate::scene::{Rect, Scene};

/// Whatever has a smaller `w` is clipped. Twin of `MP_NEAR` in `quad.wgsl`.
const NEAR: f64 = 0.01;
/// A repeat that runs into the distance ends at this `w`.
const HORIZON: f64 = 64.0;

/// A parallelogram: the points `origin + u × s + v × t` for `s` and `t` from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quad {
    pub origin: DVec3,
    pub u: DVec3,
    pub v: DVec3,
}

/// A box along the axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

/// The points `p` with `side · (p, 1) ≥ 0` for every side.
#[derive(Clone, Debug)]
pub(crate) struct Frustum {
    sides: [DVec4; 5],
    /// Bounds only what would otherwise have no end.
    horizon: DVec4,
}

/// The pairs `(s, t)` with `limit · (s, t, 1) ≥ 0` for every limit.
pub(super) struct Limits(Vec<DVec3>);

/// From the root's space to screen space.
pub(super) fn projection(scene: &Scene) -> DAffine3 {
    let viewport = scene.viewport();
    let vanishing_point = viewport.to_pixel(viewport.design / 2.0).extend(1.0);
    let axes = DMat3::from_cols(
        DVec3::X * viewport.scale.x,
        DVec3::Y * -viewport.scale.y,
        vanishing_point * -viewport.toward_eye,
    );
    DAffine3::from_mat3_translation(axes, viewport.to_pixel(DVec2::ZERO).extend(1.0))
}

impl Quad {
    pub fn point(&self, s: f64, t: f64) -> DVec3 {
        self.origin + self.u * s + self.v * t
    }

    /// Whether, in screen space, its distance from the eye varies enough to show. A half turn about X or Y does not count.
    pub fn recedes(&self) -> bool {
        self.u.z.abs() + self.v.z.abs() > 1e-9
    }

    /// The part that spans `range` of `s` and `t`.
    pub fn part(&self, range: Rect) -> Self {
        Self { origin: self.point(range.min.x, range.min.y), u: self.u * range.size().x, v: self.v * range.size().y }
    }

    #[inline]
    pub(super) fn transformed(&self, transform: &DAffine3) -> Self {
        let axes = &transform.matrix3;
        Self { origin: transform.transform_point3(self.origin), u: *axes * self.u, v: *axes * self.v }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds {
            min: self.origin + self.u.min(DVec3::ZERO) + self.v.min(DVec3::ZERO),
            max: self.origin + self.u.max(DVec3::ZERO) + self.v.max(DVec3::ZERO),
        }
    }
}

impl Bounds {
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn transformed(&self, transform: &DAffine3) -> Self {
        let centre = transform.transform_point3((self.min + self.max) / 2.0);
        let half_size = transform.matrix3.abs() * (self.max - self.min) / 2.0;
        Self { min: centre - half_size, max: centre + half_size }
    }

    /// The highest value that `side` takes in the box.
    fn max_along(&self, side: DVec4) -> f64 {
        let normal = side.truncate();
        (normal * self.min).max(normal * self.max).element_sum() + side.w
    }
}

impl Frustum {
    /// In screen space, all that can show in `pixels` after a move that [`Self::allows`] with this `margin`.
    pub fn new(pixels: Rect, margin: f64) -> Self {
        // Weighted so that a margin of some pixels is a small step in w.
        const DEPTH_WEIGHT: f64 = 1e4;
        let sides = [
            DVec4::new(1.0, 0.0, -pixels.min.x, 0.0),
            DVec4::new(-1.0, 0.0, pixels.max.x, 0.0),
            DVec4::new(0.0, 1.0, -pixels.min.y, 0.0),
            DVec4::new(0.0, -1.0, pixels.max.y, 0.0),
            DVec4::new(0.0, 0.0, 1.0, -NEAR) * DEPTH_WEIGHT,
        ];
        Self { sides: sides.map(|side| side + DVec4::W * margin), horizon: DVec4::new(0.0, 0.0, -1.0, HORIZON) }
    }

    /// Whether what was culled with `margin` may move by `shift` and still be all that shows.
    pub fn allows(&self, shift: DVec3, margin: f64) -> bool {
        self.sides.iter().all(|side| side.truncate().dot(shift).abs() <= margin)
    }

    /// The points that `transform` takes into this frustum.
    pub(super) fn pulled_back(&self, transform: &DAffine3) -> Self {
        let pull = |side: DVec4| {
            let normal = side.truncate();
            (transform.matrix3.transpose() * normal).extend(normal.dot(transform.translation) + side.w)
        };
        Self { sides: self.sides.map(pull), horizon: pull(self.horizon) }
    }

    /// Whether a move by `step` changes nothing about what is inside.
    pub(super) fn ignores_step(&self, step: DVec3) -> bool {
        self.sides.iter().all(|side| side.truncate().dot(step) == 0.0)
    }

    pub fn sees(&self, quad: &Quad) -> bool {
        self.sides.iter().all(|side| {
            let normal = side.truncate();
            let at_origin = normal.dot(quad.origin) + side.w;
            at_origin >= 0.0 || at_origin + normal.dot(quad.u).max(0.0) + normal.dot(quad.v).max(0.0) >= 0.0
        })
    }

    pub(super) fn sees_box(&self, bounds: &Bounds) -> bool {
        self.sides.iter().all(|&side| bounds.max_along(side) >= 0.0)
    }

    /// The smallest range of `s` and `t` that holds all that is seen of `quad`, which has no end on the `endless` axes.
    pub fn visible_range(&self, quad: &Quad, endless: [bool; 2]) -> Option<Rect> {
        let point = Bounds { min: quad.origin, max: quad.origin };
        let limits = self.limits(&point, [quad.u, quad.v], endless.map(|endless| (!endless).then_some(1.0)));
        let transposed = Limits(limits.0.iter().map(|limit| DVec3::new(limit.y, limit.x, limit.z)).collect());
        let (left, right) = transposed.t_range()?;
        let (top, bottom) = limits.t_range()?;
        let range = Rect { min: DVec2::new(left, top), max: DVec2::new(right, bottom) };
        range.size().is_finite().then_some(range)
    }

    /// Where `bounds`, moved by `s` and `t` times the two `steps`, can be seen. Each runs from 0 to its end, if it has one.
    pub(super) fn limits(&self, bounds: &Bounds, steps: [DVec3; 2], ends: [Option<f64>; 2]) -> Limits {
        let recedes = (0..2).any(|axis| ends[axis].is_none() && self.horizon.truncate().dot(steps[axis]) != 0.0);
        let limit =
            |side: DVec4| DVec2::from(steps.map(|step| side.truncate().dot(step))).extend(bounds.max_along(side));
        let mut limits = Vec::with_capacity(10);
        limits.extend(self.sides.map(limit));
        if recedes {
            limits.push(limit(self.horizon));
        }
        let mut limits = Limits(limits);
        for (axis, end) in ends.into_iter().enumerate() {
            if let Some(end) = end {
                limits.hold(axis, [0.0, end]);
            }
        }
        limits
    }
}

impl Limits {
    /// Keeps `s`, which is axis 0, or `t` from `low` to `high`.
    pub fn hold(&mut self, axis: usize, [low, high]: [f64; 2]) {
        let along = DVec2::AXES[axis];
        self.0.extend([along.extend(-low), (-along).extend(high)]);
    }

    /// The range of `t` over all `s`, which each pair of a lower and an upper limit on `s` narrows.
    pub fn t_range(&self) -> Option<(f64, f64)> {
        let with_sign = |sign: f64| self.0.iter().filter(move |limit| limit.x * sign > 0.0);
        let pairs =
            with_sign(1.0).flat_map(|lower| with_sign(-1.0).map(move |upper| lower / lower.x - upper / upper.x));
        let without_s = self.0.iter().copied().filter(|limit| limit.x == 0.0);
        range(pairs.chain(without_s).map(|limit| (limit.y, limit.z)))
    }

    pub fn s_range(&self, t: f64) -> Option<(f64, f64)> {
        range(self.0.iter().map(|limit| (limit.x, limit.y * t + limit.z)))
    }
}

/// The `x` for which `slope × x + height ≥ 0` holds for all `lines`.
fn range(lines: impl Iterator<Item = (f64, f64)>) -> Option<(f64, f64)> {
    let mut low = f64::NEG_INFINITY;
    let mut high = f64::INFINITY;
    for (slope, height) in lines {
        if slope > 0.0 {
            low = low.max(-height / slope);
        } else if slope < 0.0 {
            high = high.min(-height / slope);
        } else if height < 0.0 || !(height + slope).is_finite() {
            return None;
        }
    }
    (low <= high).then_some((low, high))
}
