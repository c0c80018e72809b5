//! Where a node shows, and how it moves with the camera: Godot's formulas, in the terms of our layers.

use glam::{BVec2, DAffine2, DMat2, DVec2};

use super::{
    camera::{Camera, NO_LIMIT},
    items::set_axes,
    node::Node,
    syntax::Fields,
};
use crate::{
    base::Rect,
    document::tidy,
    formats::import::level::{self, flipped},
    scene::{self, Copies, Layer},
};

/// All lengths are in the view's pixels, with Y down.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Motion {
    /// From the node's space to the view, while the camera's corner is at 0.
    to_view: DAffine2,
    /// How far it moves against the camera.
    ratio: DVec2,
    /// How far it moves, and how much its scale changes, as the view grows.
    follows: DVec2,
    stretch: DVec2,
    autoscroll: DVec2,
    repetition: Option<Repetition>,
    /// As our layers have them.
    limits: Option<Rect>,
    ignores_zoom: bool,
}

/// Godot keeps the first copy within a period before a point, and draws so many `times` more around it.
#[derive(Clone, Copy, PartialEq)]
struct Repetition {
    /// 0 on an axis on which it does not repeat.
    period: DVec2,
    times: u32,
    /// That point while the camera's corner is at 0, and how far it moves against the camera and as the view grows.
    from: DVec2,
    ratio: DVec2,
    follows: DVec2,
}

impl Motion {
    /// Of what lies in the world.
    pub fn world(camera: &Camera<'_>) -> Self {
        Self {
            to_view: DAffine2::from_scale(camera.zoom),
            ratio: DVec2::ONE,
            follows: DVec2::ZERO,
            stretch: DVec2::ZERO,
            autoscroll: DVec2::ZERO,
            repetition: None,
            limits: None,
            ignores_zoom: false,
        }
    }

    /// Of what lies on a `CanvasLayer` or a `ParallaxBackground`.
    pub fn canvas(layer: &Node, camera: &Camera<'_>) -> Self {
        let fields = &layer.fields;
        let own = match fields.numbers("transform").and_then(|numbers| numbers.try_into().ok()) {
            Some(numbers) => DAffine2::from_cols_array(&numbers),
            None => DAffine2::from_mat2_translation(layer.axes(), fields.pair("offset").unwrap_or_default()),
        };
        let world = Self::world(camera);
        if !fields.is_on("follow_viewport_enabled") && !fields.is_on("follow_viewport_enable") {
            return Self { to_view: own, ratio: DVec2::ZERO, ignores_zoom: true, ..world };
        }
        let depth = DVec2::splat(fields.number("follow_viewport_scale").unwrap_or(1.0));
        let follows = (1.0 - depth) / 2.0;
        let about_centre = DAffine2::from_scale_angle_translation(depth, 0.0, follows * camera.view);
        Self { to_view: about_centre * world.to_view * own, ratio: depth, follows, ..world }
    }

    /// Of a child with this `transform`.
    pub fn child(self, transform: DAffine2) -> Self {
        let to_view = self.to_view * transform;
        // It has the copies that its parent has, wherever it lies in them.
        let lead = to_view.translation - self.to_view.translation;
        let repetition = self.repetition.map(|outer| Repetition { from: outer.from + lead, ..outer });
        Self { to_view, stretch: DVec2::ZERO, repetition, ..self }
    }

    /// Of the camera's own node, which goes along with the view.
    pub fn with_camera(self, camera: &Camera<'_>) -> Self {
        let to_view = DAffine2::from_translation(-camera.start * self.ratio) * self.to_view;
        Self { to_view, ratio: DVec2::ZERO, follows: camera.anchor, ..self }
    }

    /// Of a control of `size` whose corners keep to these fractions of the `view`.
    pub fn anchored(self, anchors: Rect, size: DVec2, view: DVec2) -> Self {
        let stretch = DVec2::select(size.cmpgt(DVec2::ZERO), anchors.size() * view / size, DVec2::ZERO);
        Self { follows: anchors.min, stretch, ..self }
    }

    /// Of a `Parallax2D` whose parent moves as this.
    pub fn parallax_2d(self, item: &Node, camera: &Camera<'_>) -> Self {
        let fields = &item.fields;
        let pair = |key: &str, default: f64| fields.pair(key).unwrap_or(DVec2::splat(default));
        // Godot gives it the corner that the view would have about the same centre without the zoom.
        let (corner, by_camera, by_growth) = if fields.is_on("ignore_camera_scroll") {
            (pair("screen_offset", 0.0), DVec2::ZERO, DVec2::ZERO)
        } else {
            let by_growth = (camera.zoom.recip() - 1.0) / 2.0;
            (by_growth * camera.view, camera.zoom.recip(), by_growth)
        };
        let following = if fields.is_off("follow_viewport") { 0.0 } else { 1.0 };
        let moved_by =
            |share: DVec2, offset: DVec2| self.moved(share * corner + offset, share * by_camera, share * by_growth);
        let mut motion = moved_by(following - pair("scroll_scale", 1.0), pair("scroll_offset", 0.0));
        motion.to_view.matrix2 *= item.axes();

        let [begin, end] = [pair("limit_begin", -NO_LIMIT), pair("limit_end", NO_LIMIT)];
        let counts = begin.cmple(end - camera.view) & by_camera.cmpne(DVec2::ZERO);
        let [min, max] = [begin, end - camera.view].map(|limit| (limit - corner) * camera.zoom);
        let is_set = [counts & begin.cmpgt(DVec2::splat(-NO_LIMIT)), counts & end.cmplt(DVec2::splat(NO_LIMIT))];
        motion.limit(Rect { min, max }, is_set, camera);

        let size = pair("repeat_size", 0.0).max(DVec2::ZERO);
        if size != DVec2::ZERO {
            let times = fields.number("repeat_times").unwrap_or(1.0).max(1.0) as u32;
            motion.repeat(size, &moved_by(DVec2::splat(following), DVec2::ZERO), times);
            let autoscroll = DVec2::select(size.cmpgt(DVec2::ZERO), pair("autoscroll", 0.0), DVec2::ZERO);
            motion.autoscroll += self.to_view.matrix2 * autoscroll;
        }
        motion
    }

    /// Of a `ParallaxLayer` on a `ParallaxBackground` that moves as this, and has the fields `background`.
    pub fn parallax_layer(self, item: &Node, background: &Fields, camera: &Camera<'_>) -> Self {
        let pair = |key: &str, default: f64| item.fields.pair(key).unwrap_or(DVec2::splat(default));
        let base_scale = background.pair("scroll_base_scale").unwrap_or(DVec2::ONE);
        let base_offset = background.pair("scroll_base_offset").unwrap_or_default();
        let speed = pair("motion_scale", 1.0);
        let ignores_zoom = background.is_on("scroll_ignore_camera_zoom");
        let zoom = camera.zoom.element_sum() / 2.0;
        let scale = if ignores_zoom { 1.0 } else { zoom };
        let shrink = if ignores_zoom && !camera.is_godot_3 { zoom.recip() } else { 1.0 };

        // Godot 4 takes a zoom that is ignored out about the camera's anchor. Godot 3 measures all from there.
        let mut by_growth = camera.anchor * (1.0 - shrink) * speed;
        if camera.is_godot_3 {
            by_growth += camera.anchor * (1.0 - speed);
        }
        let own_offset = (pair("motion_offset", 0.0) + pair("position", 0.0)) * scale;
        let position = base_offset * shrink * speed + by_growth * camera.view + own_offset;
        let mut motion = self.moved(position, -base_scale * shrink * speed, by_growth);
        motion.to_view.matrix2 *= item.axes() * scale;
        motion.ignores_zoom = ignores_zoom;

        let [begin, end] =
            ["scroll_limit_begin", "scroll_limit_end"].map(|key| background.pair(key).unwrap_or_default());
        let [a, b] = [begin, (end - camera.view).max(begin)].map(|limit| (limit + base_offset) / base_scale);
        let counts = begin.cmplt(end) & base_scale.cmpne(DVec2::ZERO);
        motion.limit(Rect { min: a.min(b), max: a.max(b) }, [counts; 2], camera);

        let size = pair("motion_mirroring", 0.0).max(DVec2::ZERO);
        if size != DVec2::ZERO {
            // Godot 4.6 counts the layer's own scale twice in the period, and no version at all in taking the layer back.
            let own_scale = if camera.is_godot_3 { DVec2::ONE } else { pair("scale", 1.0).abs() };
            motion.repeat(size * own_scale, &self, 1);
            motion.wrap_at_start(diagonal(self.to_view.matrix2) * size * scale, camera);
        }
        motion
    }

    /// Of a point at `position`, which moves so far for a step of the camera and of the view's size.
    fn moved(self, position: DVec2, by_camera: DVec2, by_growth: DVec2) -> Self {
        let scale = diagonal(self.to_view.matrix2);
        let motion = self.child(DAffine2::from_translation(position));
        let lag = scale * by_camera;
        let repetition = motion.repetition.map(|outer| Repetition { ratio: outer.ratio - lag, ..outer });
        Self { ratio: self.ratio - lag, follows: self.follows + scale * by_growth, repetition, ..motion }
    }

    /// Holds the camera's corner, as this sees it, to those sides of `corners` that are set.
    fn limit(&mut self, corners: Rect, [has_min, has_max]: [BVec2; 2], camera: &Camera<'_>) {
        if has_min.any() || has_max.any() {
            let min = DVec2::select(has_min, corners.min, DVec2::NEG_INFINITY);
            let max = DVec2::select(has_max, corners.max, DVec2::INFINITY);
            self.limits = Some(camera.bounds(Rect { min, max }));
        }
    }

    /// Repeats it every `size` of its own space, from the origin of `base`.
    fn repeat(&mut self, size: DVec2, base: &Self, times: u32) {
        let period = size * self.scale();
        self.repetition = Some(Repetition {
            period,
            times,
            from: base.to_view.translation,
            ratio: base.ratio,
            follows: base.follows,
        });
    }

    /// For a layer that Godot takes back by other `laps` than its period, so that it jumps. It is right at the start.
    fn wrap_at_start(&mut self, laps: DVec2, camera: &Camera<'_>) {
        let Some(Repetition { period, from, ratio, .. }) = &mut self.repetition else { return };
        let lead = self.to_view.translation - *from - (self.ratio - *ratio) * camera.start;
        for axis in (0..2).filter(|&axis| laps[axis] > 0.0 && (laps[axis] - period[axis]).abs() > 1e-6) {
            let back = (lead[axis] / laps[axis] - 1e-9).ceil() * laps[axis];
            self.to_view.translation[axis] -= back;
            if period[axis] < laps[axis] {
                from[axis] += lead[axis] - back;
            }
        }
    }

    fn scale(&self) -> DVec2 {
        DVec2::new(self.to_view.matrix2.x_axis.length(), self.to_view.matrix2.y_axis.length())
    }

    /// Whether its axes are not the view's, along which our layers move and repeat.
    pub fn is_turned(&self) -> bool {
        self.to_view.matrix2.x_axis.y.abs() + self.to_view.matrix2.y_axis.x.abs() > 1e-6
    }

    /// The point of the view that it is measured from, as a fraction from the top left. `None` where any would serve.
    pub fn reference(&self) -> [Option<f64>; 2] {
        let lag = 1.0 - self.ratio;
        [0, 1].map(|axis| (lag[axis].abs() > 1e-9).then(|| tidy(self.follows[axis] / lag[axis])))
    }

    /// A layer that moves so under a parallax node that is measured from its [`Self::reference`].
    pub fn layer(&self, name: &str, view: DVec2) -> scene::Node {
        let reference = DVec2::from(self.reference().map(Option::unwrap_or_default));
        let offset = self.to_view.translation - reference * view * (1.0 - self.ratio);
        let period = self.repetition.map_or(DVec2::ZERO, |repetition| repetition.period);
        let size = DVec2::select(self.scale().cmpgt(DVec2::ZERO), period / self.scale(), DVec2::ZERO);
        let mut node = level::layer(name, self.ratio, flipped(offset), size);
        set_axes(&mut node, self.to_view.matrix2);
        node.set_layer(node.layer().map(|layer| Layer { autoscroll: flipped(self.autoscroll), ..layer }));
        if let Some(Repetition { times, from, ratio, follows, .. }) = self.repetition.filter(|_| size != DVec2::ZERO) {
            let offset = flipped(from - follows * view);
            let from = DVec2::Y + flipped(follows);
            node.set_copies(Copies { before: times / 2, after: times - times / 2, from, offset, ratio });
        }
        node.set_limits(self.limits);
        node.set_stretch(self.stretch);
        node.set_ignore_zoom(self.ignores_zoom);
        node
    }
}

fn diagonal(axes: DMat2) -> DVec2 {
    DVec2::new(axes.x_axis.x, axes.y_axis.y)
}
