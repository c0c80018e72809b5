//! A scene's canvases: the world, and each `CanvasLayer`. One is drawn after another, wherever they are in the tree.

use glam::Vec4;

use super::node::Node;

pub(super) struct Canvas<'t> {
    /// `None` for the world.
    pub layer: Option<&'t Node>,
    /// They are drawn in this order.
    pub number: f64,
    /// The nodes on it that no other carries, in the order in which they are drawn.
    pub roots: Vec<&'t Node>,
    /// That of its `CanvasModulate`.
    pub tint: Vec4,
}

/// From the back to the front.
pub(super) fn split(root: &Node) -> Vec<Canvas<'_>> {
    let mut canvases = vec![Canvas { layer: None, number: 0.0, roots: Vec::new(), tint: Vec4::ONE }];
    gather(root, None, 0, true, &mut canvases);
    canvases.sort_by(|a, b| a.number.total_cmp(&b.number));
    canvases
}

/// `canvas` is the index of the one that `parent` lies on or is, and `is_shown` tells whether that node is.
fn gather<'t>(
    item: &'t Node,
    parent: Option<&Node>,
    mut canvas: usize,
    is_shown: bool,
    canvases: &mut Vec<Canvas<'t>>,
) {
    if item.is_viewport() {
        return;
    }
    let is_carried = parent.is_some_and(|parent| !parent.is_canvas_layer() && parent.carries(item));
    let is_shown = (is_shown || !is_carried) && !item.is_hidden();
    if item.is_canvas_layer() {
        let number = item.fields.number("layer").unwrap_or(if item.class == "CanvasLayer" { 1.0 } else { -100.0 });
        canvas = canvases.len();
        canvases.push(Canvas { layer: Some(item), number, roots: Vec::new(), tint: Vec4::ONE });
    } else if !is_carried && (item.is_canvas_item() || !item.children.is_empty()) {
        canvases[canvas].roots.push(item);
    }
    if item.class == "CanvasModulate" && is_shown {
        canvases[canvas].tint = item.fields.color("color");
    }
    for child in &item.children {
        gather(child, Some(item), canvas, is_shown, canvases);
    }
}
