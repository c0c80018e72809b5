//! What a node inherits from its ancestors: its transform, its colour and its motion.
//!
//! The parallax formula is linear in the camera and the clock, and changes only positions. So a
//! node's transform is its [`Pose`], taken with both at 0, plus one vector that its [`Motion`] gives.

use glam::{DAffine3, DMat2, DMat3, DVec2, DVec3, Vec4};

use super::{Content, Node, Rect, Rotation, Scene, Slot};

/// A node at rest, with the camera and the clock at 0.
#[derive(Clone, Debug)]
pub(super) struct Pose {
    /// From the node's space to the root's.
    pub transform: DAffine3,
    /// In the parent's space.
    pub position: DVec2,
    pub scale: DVec2,
    /// Displayed, with straight alpha.
    pub color: Vec4,
    pub visible: bool,
    /// Whether the node or an ancestor has actions.
    pub animated: bool,
    /// Whether the node or an ancestor has haze or a grade.
    pub has_atmosphere: bool,
    pub frame: u16,
    /// The `P` of the parallax formula.
    position_sum: DVec2,
    /// What the children's colours are multiplied by.
    cascade: Vec4,
}

/// How a node follows the camera and the clock. All nodes of one plane share it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motion {
    /// From (camera x, camera y, time) to a vector in the root's space.
    shift: DMat3,
    /// The change to the position of the node that starts the plane.
    own: Drift,
    /// The change to `P`.
    sum: Drift,
    /// The product of the X ratios from the outermost parallax node down. `None` outside any.
    depth: Option<f64>,
    /// Those of the nearest layer that has any.
    limits: Rect,
    ignores_zoom: bool,
}

/// A change of position for each point of camera travel on the same axis, and for each second.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Drift {
    by_camera: DVec2,
    by_time: DVec2,
}

impl Pose {
    /// What a node without a parent inherits.
    pub const NONE: Self = Self {
        transform: DAffine3::IDENTITY,
        position: DVec2::ZERO,
        scale: DVec2::ONE,
        color: Vec4::ONE,
        visible: true,
        animated: false,
        has_atmosphere: false,
        frame: 0,
        position_sum: DVec2::ZERO,
        cascade: Vec4::ONE,
    };
}

impl Scene {
    /// The pose of the node in `slot`, given its parent's. Layouts must be solved.
    #[inline(always)]
    pub(super) fn pose(&self, slot: Slot, parent: &Pose) -> Pose {
        let node = self.tree.node(slot);
        let mut position = self.laid_out_position(slot);
        let mut scale = node.scale();
        let mut rotation = node.rotation();
        let tint = node.color().to_vec4();
        let mut color = tint.with_w(node.opacity());
        let effect = node.effect(self.moment());
        if let Some(effect) = &effect {
            position = effect.position(position);
            scale = effect.scale(scale);
            rotation = effect.rotation(rotation);
            color = effect.color(color);
        }
        if let Some(layer) = node.layer() {
            position += (parent.position_sum - self.parallax_reference(slot)) * (layer.ratio - 1.0);
            scale *= 1.0 + node.stretch() * (self.viewport.design / self.settings.design_size - 1.0);
        }
        let color = color.clamp(Vec4::ZERO, Vec4::ONE) * parent.cascade * Vec4::ONE.with_w(tint.w);
        let cascade = if node.cascade_color() { color } else { Vec4::ONE };
        Pose {
            transform: transform(&parent.transform, node, position, scale, rotation),
            position,
            scale,
            color,
            visible: parent.visible && node.visible() && !self.concealed.contains(&slot),
            animated: parent.animated || effect.is_some(),
            has_atmosphere: parent.has_atmosphere || node.has_atmosphere(),
            frame: effect.and_then(|effect| effect.frame).unwrap_or(0),
            position_sum: parent.position_sum + position,
            cascade: cascade.with_w(if node.cascade_opacity() { color.w } else { 1.0 }),
        }
    }

    /// As [`Self::pose`], by way of all the node's ancestors.
    pub(super) fn pose_from_root(&self, slot: Slot) -> Pose {
        self.descent(slot).fold(Pose::NONE, |parent, slot| self.pose(slot, &parent))
    }

    /// The value of `P` at which a layer lies at its offset.
    #[inline]
    fn parallax_reference(&self, layer: Slot) -> DVec2 {
        let parallax = self.tree.parent(layer).and_then(|parent| self.tree.node(parent).parallax());
        parallax.unwrap_or_default().reference * self.viewport.design
    }

    /// For a layer with an image and a `ratio_top`: how far that ratio moves it from where it is, in the root's space.
    pub(super) fn slide_of_top(&self, slot: Slot) -> Option<DVec3> {
        let node = self.tree.node(slot);
        let lead = node.ratio_top()? - node.layer()?.ratio.x;
        let Content::Image(_) = node.content() else { return None };
        let parent = self.tree.parent(slot)?;
        let pose = self.pose_from_root(parent);
        let sum = self.planes.motion_of(parent).sum;
        let drift = sum.by_camera * self.planes.motion_of(slot).followed_camera(self) + sum.by_time * self.time;
        let distance = pose.position_sum + drift - self.parallax_reference(slot);
        Some(pose.transform.matrix3.x_axis * distance.x * lead)
    }

    /// The node and its ancestors, from the top down.
    pub(super) fn descent(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        self.tree.lineage(slot).collect::<Vec<_>>().into_iter().rev()
    }

    /// From a plane at rest to where the view and the clock put it. `None` if the dolly has passed it.
    pub(super) fn plane_transform(&self, motion: &Motion) -> Option<DAffine3> {
        let shift = motion.shift(self);
        match motion.depth {
            Some(depth) if !motion.ignores_zoom => Some(self.view.magnify(depth, &self.viewport)? * shift),
            _ => Some(shift),
        }
    }
}

/// `parent · T(position) · R · S · K · T(-anchor)`, as in cocos2d-x 3.17. Most nodes have no `R` or `K`.
#[inline(always)]
fn transform(parent: &DAffine3, node: &Node, position: DVec2, scale: DVec2, rotation: Rotation) -> DAffine3 {
    let turned =
        if matches!(rotation, Rotation::Angle(0.0)) { parent.matrix3 } else { parent.matrix3 * rotation.matrix() };
    let mut axes = DMat3::from_cols(turned.x_axis * scale.x, turned.y_axis * scale.y, turned.z_axis * node.scale_z());
    if node.skew() != DVec2::ZERO {
        let shear = node.skew().map(|degrees| degrees.to_radians().tan());
        axes *= DMat3::from_cols(DVec3::new(1.0, shear.y, 0.0), DVec3::new(shear.x, 1.0, 0.0), DVec3::Z);
    }
    let anchor = node.anchor_in_points();
    let pivot = if node.ignore_anchor() { position + anchor } else { position };
    let pivot = parent.transform_point3(pivot.extend(node.position_z()));
    DAffine3::from_mat3_translation(axes, pivot - axes.x_axis * anchor.x - axes.y_axis * anchor.y)
}

impl Rotation {
    fn matrix(self) -> DMat3 {
        let axes = |(sin_x, cos_x): (f64, f64), (sin_y, cos_y): (f64, f64)| {
            DMat3::from_cols(DVec3::new(cos_y, -sin_y, 0.0), DVec3::new(sin_x, cos_x, 0.0), DVec3::Z)
        };
        match self {
            Self::Angle(angle) => {
                let angle = sin_cos(angle);
                axes(angle, angle)
            }
            Self::Skew(angles) => axes(sin_cos(angles.x), sin_cos(angles.y)),
            Self::Euler(angles) => {
                let [(sin_x, cos_x), (sin_y, cos_y), z] = angles.to_array().map(sin_cos);
                let about_x = DMat3::from_cols(DVec3::X, DVec3::new(0.0, cos_x, sin_x), DVec3::new(0.0, -sin_x, cos_x));
                let about_y = DMat3::from_cols(DVec3::new(cos_y, 0.0, -sin_y), DVec3::Y, DVec3::new(sin_y, 0.0, cos_y));
                axes(z, z) * about_y * about_x
            }
            Self::Quaternion(quat) if quat.length() > 0.0 => DMat3::from_quat(quat.normalize()),
            Self::Quaternion(_) => DMat3::IDENTITY,
        }
    }
}

/// Exact at quarter turns, so that a node turned by 180° is upright and one seen edge-on has no area.
fn sin_cos(degrees: f64) -> (f64, f64) {
    let (sin, cos) = degrees.to_radians().sin_cos();
    if (degrees / 90.0).fract() == 0.0 { (sin.round(), cos.round()) } else { (sin, cos) }
}

impl Motion {
    pub(super) const STILL: Self = Self {
        shift: DMat3::ZERO,
        own: Drift::NONE,
        sum: Drift::NONE,
        depth: None,
        limits: Rect::EVERYTHING,
        ignores_zoom: false,
    };

    /// The motion of a child, if it starts a plane of its own: a layer, or an outermost parallax node.
    pub(super) fn of_child(&self, child: &Node, parent: &Pose) -> Option<Self> {
        let own;
        let depth;
        if let Some(layer) = child.layer()
            && let Some(outer_depth) = self.depth
        {
            let lag = layer.ratio - 1.0;
            own = Drift { by_camera: self.sum.by_camera * lag, by_time: self.sum.by_time * lag + layer.autoscroll };
            depth = outer_depth * layer.ratio.x;
        } else if self.is_hud() && child.parallax().is_some() {
            own = Drift { by_camera: DVec2::NEG_ONE, ..Drift::NONE };
            depth = 1.0;
        } else {
            return None;
        }
        let axes = parent.transform.matrix3;
        let by_x = axes.x_axis * own.by_camera.x;
        let by_y = axes.y_axis * own.by_camera.y;
        let shift = self.shift + DMat3::from_cols(by_x, by_y, axes * own.by_time.extend(0.0));
        let sum = Drift { by_camera: self.sum.by_camera + own.by_camera, by_time: self.sum.by_time + own.by_time };
        let limits = child.limits().unwrap_or(self.limits);
        let ignores_zoom = self.ignores_zoom || child.ignore_zoom();
        Some(Self { shift, own, sum, depth: Some(depth), limits, ignores_zoom })
    }

    /// The scene's camera, as far as the plane follows it. Limits that the view does not fit within do not count.
    pub(super) fn followed_camera(&self, scene: &Scene) -> DVec2 {
        let camera = scene.view.camera;
        let range = Rect { min: self.limits.min, max: self.limits.max - scene.viewport.visible.size() };
        DVec2::select(range.min.cmple(range.max + 1e-9), range.clamp(camera), camera)
    }

    /// The change to the position of the node that starts the plane, inside a plane that moves as `outer` does.
    pub(super) fn own_shift(&self, outer: &Self, scene: &Scene) -> DVec2 {
        let camera = self.followed_camera(scene);
        let outer_lead = outer.sum.by_camera * (outer.followed_camera(scene) - camera);
        self.own.by_camera * camera + self.own.by_time * scene.time - outer_lead
    }

    /// Whether it stops following the camera somewhere on each axis.
    pub(super) fn limited_axes(&self) -> [bool; 2] {
        [0, 1].map(|axis| self.limits.span(axis).iter().any(|end| end.is_finite()))
    }

    /// The plane's move for the scene's camera and clock, without zoom or dolly.
    pub(super) fn shift(&self, scene: &Scene) -> DAffine3 {
        DAffine3::from_translation(self.shift * self.followed_camera(scene).extend(scene.time))
    }

    /// How far the plane moves in the root's space for a step of the camera.
    pub(super) fn by_camera(&self) -> DMat2 {
        DMat2::from_mat3(self.shift)
    }

    /// From (camera x, camera y, time) to the plane's move in the root's space.
    pub(super) fn by_camera_and_clock(&self) -> DMat3 {
        self.shift
    }

    pub(super) fn follows_clock(&self) -> bool {
        self.shift.z_axis != DVec3::ZERO
    }

    /// Its X ratio. The HUD's is infinite, as it lies before all else.
    pub(super) fn depth(&self) -> f64 {
        self.depth.unwrap_or(f64::INFINITY)
    }

    /// Whether the plane lies outside all parallax nodes.
    pub(crate) fn is_hud(&self) -> bool {
        self.depth.is_none()
    }
}

impl Drift {
    const NONE: Self = Self { by_camera: DVec2::ZERO, by_time: DVec2::ZERO };
}
