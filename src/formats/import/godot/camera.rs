//! The `Camera2D` that the game starts with.
//!
//! Our points are the view's pixels, so its zoom goes into the scale of what it sees. A *corner* is the view's top left
//! in the world, times that zoom, with Y down.

use glam::{DAffine2, DVec2};

use super::node::Node;
use crate::{base::Rect, scene::Settings};

/// Cameras and `Parallax2D`s have limits this far out unless they are given some.
pub(super) const NO_LIMIT: f64 = 1e7;
/// The `anchor_mode` of a camera whose position is the view's top left.
const FIXED_TOP_LEFT: i32 = 0;

#[derive(Clone, Copy)]
pub(super) struct Camera<'t> {
    /// `None` in a scene that has none.
    node: Option<&'t Node>,
    pub is_godot_3: bool,
    /// The view's size in pixels.
    pub view: DVec2,
    /// Pixels to a unit of the world.
    pub zoom: DVec2,
    /// The point of the view that it holds, as a fraction from the top left.
    pub anchor: DVec2,
    /// The corner that it starts at, and those that it may have.
    pub start: DVec2,
    corners: Rect,
}

impl<'t> Camera<'t> {
    pub fn of(root: &'t Node, view: DVec2, is_godot_3: bool) -> Self {
        let mut camera = Self {
            node: None,
            is_godot_3,
            view,
            zoom: DVec2::ONE,
            anchor: DVec2::ZERO,
            start: DVec2::ZERO,
            corners: Rect::EVERYTHING,
        };
        camera.search(root, DAffine2::IDENTITY, view);
        camera
    }

    pub fn exists(&self) -> bool {
        self.node.is_some()
    }

    pub fn is(&self, item: &Node) -> bool {
        self.node.is_some_and(|node| std::ptr::eq(node, item))
    }

    pub fn put(&self, settings: &mut Settings) {
        settings.camera_start = DVec2::new(self.start.x, -self.start.y);
        settings.camera_bounds = self.bounds(self.corners);
        settings.camera_holds_edges = self.corners != Rect::EVERYTHING;
        if settings.policy.follows_window() {
            settings.camera_anchor = self.anchor.with_y(1.0 - self.anchor.y);
        }
    }

    /// What the view stays within while it has these `corners`, with Y up as our camera has it.
    pub fn bounds(&self, corners: Rect) -> Rect {
        let Rect { min, max } = corners;
        Rect { min: DVec2::new(min.x, -max.y), max: DVec2::new(max.x, -min.y) + self.view }
    }

    /// In Godot 4 the first camera that is enabled takes the view. In Godot 3 each current one takes it from the last.
    fn search(&mut self, item: &'t Node, parent: DAffine2, anchor_size: DVec2) {
        let to_world = parent * item.transform(anchor_size);
        if item.class == "Camera2D" {
            let fields = &item.fields;
            if if self.is_godot_3 { fields.is_on("current") } else { !self.exists() && !fields.is_off("enabled") } {
                self.take(item, to_world.translation);
            }
        }
        let anchor_size = item.inner_anchor_size(anchor_size, self.view);
        for child in item.children.iter().filter(|child| !child.is_viewport()) {
            self.search(child, if item.carries(child) { to_world } else { DAffine2::IDENTITY }, anchor_size);
        }
    }

    fn take(&mut self, item: &'t Node, position: DVec2) {
        let fields = &item.fields;
        let zoom = fields.pair("zoom").unwrap_or(DVec2::ONE).abs().clamp(DVec2::splat(1e-3), DVec2::splat(1e3));
        self.node = Some(item);
        self.zoom = if self.is_godot_3 { zoom.recip() } else { zoom };
        self.anchor = DVec2::splat(if fields.mode("anchor_mode", 1) == FIXED_TOP_LEFT { 0.0 } else { 0.5 });

        let limit = |side: &str, open: f64| {
            let limit = fields.number(&format!("limit_{side}")).filter(|_| !fields.is_off("limit_enabled"));
            limit.filter(|limit| limit.abs() < NO_LIMIT).unwrap_or(open)
        };
        // Godot 4 takes the view to reach as far beyond its anchor as before it.
        let reach = if self.is_godot_3 { self.view } else { self.view * self.anchor * 2.0 };
        let mut min = DVec2::from(["left", "top"].map(|side| limit(side, f64::NEG_INFINITY))) * self.zoom;
        let mut max = DVec2::from(["right", "bottom"].map(|side| limit(side, f64::INFINITY))) * self.zoom - reach;
        // Where the view does not fit between its limits, Godot 4 centres it. Godot 3 keeps the right and the top one.
        let held = if self.is_godot_3 { min.with_x(max.x) } else { min.midpoint(max) };
        let is_cramped = min.cmpgt(max);
        min = DVec2::select(is_cramped, held, min);
        max = DVec2::select(is_cramped, held, max);

        let offset = fields.pair("offset").unwrap_or_default() * self.zoom;
        let wanted = (position + self.drag_lead(item)) * self.zoom - self.view * self.anchor;
        self.corners = Rect { min: min + offset, max: max + offset };
        self.start = self.corners.clamp(wanted + offset);
    }

    /// How far `drag_horizontal_offset` and its twin put the view ahead, in the world.
    fn drag_lead(&self, item: &Node) -> DVec2 {
        let lead = |axis: &str, [low, high]: [&str; 2]| {
            let share = item.fields.number(&format!("drag_{axis}_offset")).unwrap_or(0.0);
            let side = if share < 0.0 { high } else { low };
            share * item.fields.number(&format!("drag_{side}_margin")).unwrap_or(0.2)
        };
        DVec2::new(lead("horizontal", ["left", "right"]), lead("vertical", ["top", "bottom"])) * self.view * self.anchor
    }
}
