//! One of Godot's nodes, and what its class and its properties say of it. Y is down.

use std::rc::Rc;

use glam::{DAffine2, DMat2, DVec2};

use super::{control, syntax::Fields};
use crate::{document::ForeignPlace, formats::round_trip};

/// Canvas items of Godot 3 and 4 that are neither controls nor named with `2D`.
const OTHER_ITEMS: [&str; 9] = [
    "AnimatedSprite",
    "BackBufferCopy",
    "CanvasGroup",
    "CanvasModulate",
    "ParallaxLayer",
    "Sprite",
    "TileMap",
    "TileMapLayer",
    "YSort",
];
/// What the classes of controls end with.
const CONTROL_ENDINGS: [&str; 15] = [
    "Bar",
    "Box",
    "Button",
    "Container",
    "Control",
    "Edit",
    "Label",
    "List",
    "Panel",
    "Progress",
    "Rect",
    "Separator",
    "Slider",
    "VideoPlayer",
    "VideoStreamPlayer",
];

#[derive(Clone, Default)]
pub(super) struct Node {
    pub name: String,
    pub class: String,
    pub fields: Fields,
    /// Instances of one scene share these, until one overrides something.
    pub children: Vec<Rc<Node>>,
    /// Where it is first written.
    pub place: Option<ForeignPlace>,
    /// Of its subtree, with itself. 0 from when the subtree changes until it is counted again.
    pub count: usize,
    pub height: usize,
}

impl Node {
    pub fn of_class(class: &str) -> Self {
        Self { class: class.to_owned(), ..Self::default() }
    }

    pub fn is_control(&self) -> bool {
        self.class == "Tree" || CONTROL_ENDINGS.iter().any(|ending| self.class.ends_with(ending))
    }

    /// Only such a node hands its transform, colour and visibility on to its children.
    pub fn is_canvas_item(&self) -> bool {
        self.class.ends_with("2D") || OTHER_ITEMS.contains(&&*self.class) || self.is_control()
    }

    pub fn is_canvas_layer(&self) -> bool {
        matches!(&*self.class, "CanvasLayer" | "ParallaxBackground")
    }

    /// Whether all under it is drawn into another picture than the game's.
    pub fn is_viewport(&self) -> bool {
        let class = &self.class;
        class.ends_with("Viewport") || class.ends_with("Dialog") || class.starts_with("Popup") || class == "Window"
    }

    pub fn is_hidden(&self) -> bool {
        self.fields.is_off("visible")
    }

    /// Whether `child` takes its place from this node, and is drawn with it.
    pub fn carries(&self, child: &Self) -> bool {
        if child.is_canvas_item() {
            !child.fields.is_on("top_level")
        } else {
            !self.is_canvas_item() && !child.is_canvas_layer() && !child.is_viewport()
        }
    }

    /// The children that it carries, in the order in which they are drawn.
    pub fn carried(&self) -> Vec<&Self> {
        let mut children: Vec<_> = self.children.iter().map(Rc::as_ref).filter(|child| self.carries(child)).collect();
        if self.fields.is_on("y_sort_enabled") || self.class == "YSort" && !self.fields.is_off("sort_enabled") {
            let height = |child: &Self| child.fields.pair("position").unwrap_or_default().y;
            children.sort_by(|a, b| height(a).total_cmp(&height(b)));
        }
        children
    }

    /// What an export of ours has left in it.
    pub fn metadata(&self) -> Option<&str> {
        let is_ours = |key: &str| key.strip_prefix("metadata/") == Some(round_trip::KEY);
        self.fields.text(&self.fields.0.iter().find(|(key, _)| is_ours(key))?.0)
    }

    /// Its scale, skew and rotation.
    pub fn axes(&self) -> DMat2 {
        let fields = &self.fields;
        let scale = fields.pair("scale").or(fields.pair("rect_scale")).unwrap_or(DVec2::ONE);
        let degrees = fields.number("rotation").map(f64::to_degrees);
        let degrees = degrees.or(fields.number("rect_rotation")).or(fields.number("rotation_degrees")).unwrap_or(0.0);
        let skew = fields.number("skew").unwrap_or(0.0).to_degrees();
        // Radians in six digits would leave a quarter turn a little short.
        let direction = |degrees: f64| DVec2::from_angle(((degrees * 1000.0).round() / 1000.0).to_radians());
        DMat2::from_cols(direction(degrees) * scale.x, direction(degrees + skew).perp() * scale.y)
    }

    /// From its space to its parent's. A control's anchors are fractions of `anchor_size`.
    pub fn transform(&self, anchor_size: DVec2) -> DAffine2 {
        if !self.is_canvas_item() {
            return DAffine2::IDENTITY;
        }
        let axes = self.axes();
        let position = if self.is_control() {
            let pivot = self.fields.pair("pivot_offset").or(self.fields.pair("rect_pivot_offset")).unwrap_or_default();
            control::rect(self, anchor_size).min + pivot - axes * pivot
        } else {
            self.fields.pair("position").unwrap_or_default()
        };
        DAffine2::from_mat2_translation(axes, position)
    }

    /// What the anchors of the controls under it are fractions of, in a view of the size `view`.
    pub fn inner_anchor_size(&self, anchor_size: DVec2, view: DVec2) -> DVec2 {
        if self.is_control() {
            control::rect(self, anchor_size).size()
        } else if self.is_canvas_item() {
            DVec2::ZERO
        } else {
            view
        }
    }
}
