//! Where a control lies, and what those that hold a texture draw.

use glam::DVec2;

use super::{
    node::Node,
    syntax::Fields,
    texture::{Cutout, Texture},
};
use crate::{base::Rect, formats::import::outline::ImportedNode, scene};

/// The values of `TextureRect.stretch_mode` in Godot 4.
const STRETCH_SCALE: i32 = 0;
const STRETCH_TILE: i32 = 1;
const STRETCH_KEEP: i32 = 2;
const STRETCH_KEEP_CENTERED: i32 = 3;
const STRETCH_KEEP_ASPECT: i32 = 4;
const STRETCH_KEEP_ASPECT_CENTERED: i32 = 5;
const STRETCH_KEEP_ASPECT_COVERED: i32 = 6;
/// The values of `NinePatchRect.axis_stretch_horizontal`.
const PATCH_TILE: i32 = 1;
const PATCH_TILE_FIT: i32 = 2;
/// The `layout_mode` of a control that a container places. Its place is not saved.
const IN_CONTAINER: i32 = 2;

/// One of a nine-patch's three parts on an axis.
struct Band {
    pixels: [f64; 2],
    place: [f64; 2],
    laps: f64,
}

/// The fractions of its parent that its corners keep to. One in a container is taken to fill that.
pub(super) fn anchors(item: &Node) -> Rect {
    if is_in_container(item) { Rect::UNIT } else { sides(&item.fields, "anchor") }
}

pub(super) fn is_in_container(item: &Node) -> bool {
    item.fields.mode("layout_mode", 0) == IN_CONTAINER
}

/// In the space of a parent whose own box is `anchor_size`.
pub(super) fn rect(item: &Node, anchor_size: DVec2) -> Rect {
    let fields = &item.fields;
    let anchors = anchors(item);
    // Godot 3 calls the offsets margins.
    let [offsets, margins] = ["offset", "margin"].map(|kind| sides(fields, kind));
    let rect = Rect {
        min: anchors.min * anchor_size + offsets.min + margins.min,
        max: anchors.max * anchor_size + offsets.max + margins.max,
    };
    let least = fields.pair("custom_minimum_size").or(fields.pair("rect_min_size")).unwrap_or_default();
    let patches = sides(fields, "patch_margin");
    grown(rect, least.max(patches.min + patches.max), fields)
}

/// The four properties that start with `kind`, such as `anchor_left`.
fn sides(fields: &Fields, kind: &str) -> Rect {
    let side = |name: &str| fields.number(&format!("{kind}_{name}")).unwrap_or(0.0);
    Rect { min: DVec2::new(side("left"), side("top")), max: DVec2::new(side("right"), side("bottom")) }
}

/// `rect` at the size `least` or more, grown in the directions that the control asks for.
fn grown(rect: Rect, least: DVec2, fields: &Fields) -> Rect {
    let share_before = ["grow_horizontal", "grow_vertical"].map(|key| match fields.mode(key, 1) {
        0 => 1.0,
        2 => 0.5,
        _ => 0.0,
    });
    let size = rect.size().max(least);
    let min = rect.min - (size - rect.size()) * DVec2::from(share_before);
    Rect { min, max: min + size }
}

/// What a `TextureRect` of `size` shows of a texture of the size `natural`.
pub(super) fn texture_rect(fields: &Fields, natural: DVec2, size: DVec2, is_godot_3: bool) -> Cutout {
    let expands = fields.is_on("expand") || fields.is_on("ignore_texture_size");
    let least = match fields.mode("expand_mode", expands.into()) {
        0 => natural,
        2 => DVec2::X * size.y,
        3 => DVec2::X * size.y * natural.x / natural.y,
        4 => DVec2::Y * size.x,
        5 => DVec2::Y * size.x * natural.y / natural.x,
        _ => DVec2::ZERO,
    };
    let frame = grown(Rect { min: DVec2::ZERO, max: size }, least, fields);
    let size = frame.size();
    let mode = match (is_godot_3, fields.mode("stretch_mode", 0)) {
        (false, mode) => mode,
        (true, 0) if expands => STRETCH_SCALE,
        (true, 0) => STRETCH_KEEP,
        (true, mode) => mode - 1,
    };
    let shown_size = match mode {
        STRETCH_KEEP | STRETCH_KEEP_CENTERED => natural,
        STRETCH_KEEP_ASPECT | STRETCH_KEEP_ASPECT_CENTERED => (natural * (size / natural).min_element() + 1e-6).floor(),
        _ => size,
    };
    let region = match mode {
        STRETCH_TILE => Rect { min: DVec2::ZERO, max: size },
        STRETCH_KEEP_ASPECT_COVERED => {
            let cropped = size / (size / natural).max_element();
            Rect { min: (natural - cropped) / 2.0, max: (natural + cropped) / 2.0 }
        }
        _ => Rect { min: DVec2::ZERO, max: natural },
    };
    let is_centred = matches!(mode, STRETCH_KEEP_CENTERED | STRETCH_KEEP_ASPECT_CENTERED);
    let min = frame.min + if is_centred { (size - shown_size) / 2.0 } else { DVec2::ZERO };
    Cutout { region, is_repeated: mode == STRETCH_TILE, place: Rect { min, max: min + shown_size } }
}

/// The nine parts of a `NinePatchRect` of `size`, under a node whose origin is its top left.
pub(super) fn nine_patch(fields: &Fields, texture: &Texture, size: DVec2) -> ImportedNode {
    let source = fields.rect("region_rect").unwrap_or(texture.whole());
    let margins = sides(fields, "patch_margin");
    let [columns, rows] = [(0, "axis_stretch_horizontal"), (1, "axis_stretch_vertical")]
        .map(|(axis, key)| bands(source.span(axis), margins.span(axis), size[axis], fields.mode(key, 0)));
    let mut children = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        for (x, column) in columns.iter().enumerate() {
            let pixels = Rect::from_spans(0, column.pixels, row.pixels);
            let place = Rect::from_spans(0, column.place, row.place);
            let has_area = pixels.size().min(place.size()).min_element() > 0.0;
            if has_area && !([x, y] == [1, 1] && fields.is_off("draw_center")) {
                let region = Rect { min: DVec2::ZERO, max: pixels.size() * DVec2::new(column.laps, row.laps) };
                let mut part = texture.cropped(pixels).draw(region, true, place.size());
                part.node.set_position((place.min.x, -place.max.y));
                children.push(part);
            }
        }
    }
    ImportedNode { children, ..scene::Node::new().into() }
}

fn bands([low, high]: [f64; 2], [first, last]: [f64; 2], length: f64, mode: i32) -> [Band; 3] {
    let laps = (length - first - last) / (high - low - first - last);
    let laps = match mode {
        PATCH_TILE => laps,
        PATCH_TILE_FIT => laps.round().max(1.0),
        _ => 1.0,
    };
    [
        Band { pixels: [low, low + first], place: [0.0, first], laps: 1.0 },
        Band { pixels: [low + first, high - last], place: [first, length - last], laps },
        Band { pixels: [high - last, high], place: [length - last, length], laps: 1.0 },
    ]
}
