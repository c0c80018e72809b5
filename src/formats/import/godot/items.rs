//! Godot's canvas items as our nodes. Godot's Y is down, and its children hang from their parent's pivot.

use glam::{BVec2, DVec2, Vec4};

use super::{
    Importer,
    project::Project,
    texture::{MAX_COPIES, Texture, Textures, rect},
    tree::{self, Resource},
};
use crate::{
    base::{Blend, Color, Diagnostic, Rect},
    formats::import::outline::{Art, ImportedNode},
    formats::{
        import::level::flipped,
        round_trip::{self, RoundTripMetadata},
    },
    scene::{Content, Filter, Node, Rotation},
};

/// Classes that draw nothing, so that nothing is lost with them, and parts of the names of more.
const UNDRAWN_CLASSES: [&str; 8] =
    ["Node", "Node2D", "Control", "Marker2D", "Position2D", "Camera2D", "Timer", "Area2D"];
const UNDRAWN_CLASS_PARTS: [&str; 5] = ["Body2D", "Collision", "Audio", "Notifier", "Parallax"];

/// The values of `TextureRect.stretch_mode` in Godot 4.
const STRETCH_TILE: f64 = 1.0;
const STRETCH_KEEP: f64 = 2.0;
const STRETCH_KEEP_CENTERED: f64 = 3.0;
const STRETCH_KEEP_ASPECT: f64 = 4.0;
const STRETCH_KEEP_ASPECT_CENTERED: f64 = 5.0;
const STRETCH_KEEP_ASPECT_COVERED: f64 = 6.0;

pub(super) struct Items<'a, 'i> {
    pub importer: &'a mut Importer<'i>,
    project: &'a Project,
    textures: Textures,
}

/// Whether an item's children are imported with it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Children {
    Include,
    Skip,
}

/// What an item itself draws.
struct Drawing {
    imported: ImportedNode,
    /// From the item's origin, before its node's scale.
    top_left: DVec2,
}

/// What an item takes from those above it, besides what our own nodes do.
#[derive(Clone, Copy, Default)]
pub(super) struct Inherited {
    z: f32,
    filter: Option<Filter>,
    repeats: bool,
    /// What a control's anchors are fractions of.
    anchor_size: DVec2,
}

impl Inherited {
    pub fn in_window(window: DVec2) -> Self {
        Self { anchor_size: window, ..Self::default() }
    }

    pub fn under(self, item: &tree::Node) -> Self {
        let fields = &item.fields;
        let z = fields.number("z_index").unwrap_or(0.0) as f32;
        Self {
            z: if fields.boolean("z_as_relative") == Some(false) { z } else { self.z + z },
            filter: match fields.number("texture_filter") {
                Some(1.0 | 3.0 | 5.0) => Some(Filter::Nearest),
                Some(2.0 | 4.0 | 6.0) => Some(Filter::Linear),
                _ => self.filter,
            },
            // 0 inherits, 1 is off, and the higher ones repeat.
            repeats: match fields.number("texture_repeat") {
                Some(mode) if mode > 0.0 => mode > 1.0,
                _ => self.repeats,
            },
            anchor_size: if is_control(item) { control_box(item, self.anchor_size).size() } else { DVec2::ZERO },
        }
    }
}

pub(super) fn metadata(item: &tree::Node) -> Option<&str> {
    item.fields.text(&format!("metadata/{}", round_trip::KEY))
}

impl<'a, 'i> Items<'a, 'i> {
    pub fn new(importer: &'a mut Importer<'i>, project: &'a Project) -> Self {
        Self { importer, project, textures: Textures::default() }
    }

    /// `None` if nothing in it draws.
    pub fn import(
        &mut self,
        item: &tree::Node,
        outer: Inherited,
        wanted: Children,
    ) -> Result<Option<ImportedNode>, Diagnostic> {
        let inherited = outer.under(item);
        let mut children = Vec::new();
        if wanted == Children::Include {
            for child in &item.children {
                if let Some(imported) = self.import(child, inherited, wanted)? {
                    children.push(imported);
                }
            }
        }
        if item.fields.boolean("top_level") == Some(true) {
            self.importer.omitted.add("`top_level` is left out", &item.name);
        }
        let own_tint = item.fields.color("self_modulate").unwrap_or(Vec4::ONE);
        let mut imported = match self.drawing(item, inherited)? {
            None if children.is_empty() => return Ok(None),
            None => ImportedNode { children, ..ImportedNode::default() },
            Some(mut drawing) => {
                tint(&mut drawing.node, own_tint);
                let has_pivot = is_control(item) && pivot(item) != DVec2::ZERO;
                if children.is_empty() && !has_pivot {
                    drawing
                } else {
                    children.insert(0, drawing);
                    ImportedNode { children, ..ImportedNode::default() }
                }
            }
        };
        place(&mut imported.node, item, outer.anchor_size);
        Ok(Some(imported))
    }

    /// What the item itself draws, about its origin.
    fn drawing(&mut self, item: &tree::Node, inherited: Inherited) -> Result<Option<ImportedNode>, Diagnostic> {
        let fields = &item.fields;
        let Drawing { mut imported, top_left } = match &*item.class {
            "ColorRect" => {
                let color = Color::from_vec4(fields.color("color").unwrap_or(Vec4::ONE));
                let node = Node::new().with_content(color).with_size(inherited.anchor_size);
                Drawing { imported: node.into(), top_left: DVec2::ZERO }
            }
            "Sprite" | "Sprite2D" => {
                let Some(texture) = self.texture(item)? else { return Ok(None) };
                self.sprite(item, &texture, inherited.repeats)
            }
            "TextureRect" => {
                let Some(texture) = self.texture(item)? else { return Ok(None) };
                self.texture_rect(item, &texture, inherited.anchor_size)
            }
            class => {
                let draws_nothing =
                    UNDRAWN_CLASSES.contains(&class) || UNDRAWN_CLASS_PARTS.iter().any(|part| class.contains(part));
                if !draws_nothing {
                    self.importer.omitted.add(format!("each {class} is left out"), &item.name);
                }
                return Ok(None);
            }
        };
        let size = imported.node.size();
        if size.min_element() <= 0.0 {
            return Ok(None);
        }
        let flips = BVec2::new(fields.boolean("flip_h") == Some(true), fields.boolean("flip_v") == Some(true));
        let anchor = DVec2::new(-top_left.x, top_left.y + size.y) / size;
        imported.node.set_anchor(DVec2::select(flips, 1.0 - anchor, anchor));
        imported.node.set_scale(imported.node.scale() * DVec2::select(flips, DVec2::NEG_ONE, DVec2::ONE));
        let blend = self.blend(item);
        set_uninherited(&mut imported, inherited, blend);
        Ok(Some(imported))
    }

    fn sprite(&mut self, item: &tree::Node, texture: &Texture, is_repeated: bool) -> Drawing {
        let fields = &item.fields;
        let sheet = match rect(fields, "region_rect") {
            Some(region) if fields.boolean("region_enabled") == Some(true) => region,
            _ => Rect { min: DVec2::ZERO, max: texture.size() },
        };
        let region = shown_frame(item, sheet);
        let mut top_left = fields.pair("offset").unwrap_or_default();
        if fields.boolean("centered") != Some(false) {
            top_left -= region.size() / 2.0;
        }
        Drawing { imported: self.filled(item, texture, region, is_repeated), top_left }
    }

    /// In a control of `size`.
    fn texture_rect(&mut self, item: &tree::Node, texture: &Texture, size: DVec2) -> Drawing {
        let fields = &item.fields;
        let natural = texture.size();
        let expands = fields.boolean("expand").unwrap_or(fields.number("expand_mode").is_some_and(|mode| mode > 0.0));
        let size = if expands { size } else { size.max(natural) };
        let mut mode = fields.number("stretch_mode").unwrap_or(0.0);
        if self.project.is_godot_3 {
            // It has one more mode at the start of the list.
            mode -= 1.0;
        }
        let shown_size = match mode {
            STRETCH_KEEP | STRETCH_KEEP_CENTERED => natural,
            STRETCH_KEEP_ASPECT | STRETCH_KEEP_ASPECT_CENTERED => natural * (size / natural).min_element(),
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
        let top_left = match mode {
            STRETCH_KEEP_CENTERED | STRETCH_KEEP_ASPECT_CENTERED => {
                (size - shown_size) / 2.0 * region.size() / shown_size
            }
            _ => DVec2::ZERO,
        };
        let mut imported = self.filled(item, texture, region, mode == STRETCH_TILE);
        imported.node.set_scale(shown_size / region.size());
        Drawing { imported, top_left }
    }

    fn filled(&mut self, item: &tree::Node, texture: &Texture, region: Rect, is_repeated: bool) -> ImportedNode {
        if texture.has_too_many_copies(region, is_repeated) {
            self.importer.omitted.add(format!("a repeated texture ends after {MAX_COPIES} copies, in"), &item.name);
        }
        texture.import(region, is_repeated)
    }

    fn texture(&mut self, item: &tree::Node) -> Result<Option<Texture>, Diagnostic> {
        let Some(resource) = item.links.get("texture") else { return Ok(None) };
        let texture = self.textures.get(self.importer, self.project, resource)?;
        if texture.is_none() {
            self.importer
                .omitted
                .add("textures that are no PNG, JPEG, WebP, atlas or straight gradient are left out", &item.name);
        }
        Ok(texture)
    }

    fn blend(&mut self, item: &tree::Node) -> Blend {
        if let Some(exported) = RoundTripMetadata::read(metadata(item)).blend {
            return exported;
        }
        let Some(material) = item.links.get("material") else { return Blend::Normal };
        if let Resource::Inline { class, fields, .. } = material
            && class == "CanvasItemMaterial"
        {
            match fields.number("blend_mode").unwrap_or(0.0) {
                0.0 => return Blend::Normal,
                1.0 => return Blend::Add,
                3.0 => return Blend::Multiply,
                _ => {}
            }
        }
        self.importer.omitted.add("materials other than Add and Multiply are left out", &item.name);
        Blend::Normal
    }
}

/// Gives `node` the item's name, transform, colour and visibility, on top of what it has.
fn place(node: &mut Node, item: &tree::Node, anchor_size: DVec2) {
    let fields = &item.fields;
    let scale = fields.pair("scale").or(fields.pair("rect_scale")).unwrap_or(DVec2::ONE);
    let angle = fields
        .number("rotation")
        .map(f64::to_degrees)
        .or(fields.number("rect_rotation"))
        .or(fields.number("rotation_degrees"));
    // Radians in six digits would leave a quarter turn a little short.
    let rounded = |degrees: f64| (degrees * 1000.0).round() / 1000.0;
    let angle = rounded(angle.unwrap_or(0.0));
    let skew = rounded(fields.number("skew").unwrap_or(0.0).to_degrees());
    let position = if is_control(item) {
        let turned_pivot = DVec2::from_angle(angle.to_radians()).rotate(pivot(item) * scale);
        control_box(item, anchor_size).min + pivot(item) - turned_pivot
    } else {
        fields.pair("position").unwrap_or_default()
    };
    let rotation = if skew == 0.0 { Rotation::Angle(angle) } else { Rotation::Skew(DVec2::new(angle + skew, angle)) };
    node.set_name(&RoundTripMetadata::read(metadata(item)).name.unwrap_or_else(|| item.name.clone()));
    node.set_position(flipped(position));
    node.set_scale(node.scale() * scale);
    node.set_rotation(rotation);
    node.set_z(if fields.boolean("show_behind_parent") == Some(true) { -1 } else { 0 });
    node.set_visible(fields.boolean("visible") != Some(false));
    tint(node, fields.color("modulate").unwrap_or(Vec4::ONE));
}

pub(super) fn tint(node: &mut Node, color: Vec4) {
    node.set_color(Color::from_vec4((node.color().to_vec4() * color).with_w(1.0)));
    node.set_opacity((node.opacity() * color.w).clamp(0.0, 1.0));
}

/// Our nodes inherit no `global_z`, blend or filter, so each that draws gets its own.
fn set_uninherited(imported: &mut ImportedNode, inherited: Inherited, blend: Blend) {
    if !matches!((&imported.art, imported.node.content()), (Art::None, Content::None)) {
        imported.node.set_global_z(inherited.z);
        imported.node.set_blend(blend);
        imported.node.set_filter(imported.node.filter().or(inherited.filter));
    }
    for child in &mut imported.children {
        set_uninherited(child, inherited, blend);
    }
}

/// The cell of `region` that a sprite shows.
fn shown_frame(item: &tree::Node, region: Rect) -> Rect {
    let at_least = |key: &str, least: f64| item.fields.number(key).unwrap_or(least).max(least);
    let columns = at_least("hframes", 1.0);
    let rows = at_least("vframes", 1.0);
    let frame = at_least("frame", 0.0);
    let size = region.size() / DVec2::new(columns, rows);
    let min = region.min + size * DVec2::new(frame % columns, (frame / columns).floor());
    Rect { min, max: min + size }
}

fn is_control(item: &tree::Node) -> bool {
    matches!(&*item.class, "Control" | "ColorRect" | "TextureRect")
}

fn pivot(item: &tree::Node) -> DVec2 {
    item.fields.pair("pivot_offset").or(item.fields.pair("rect_pivot_offset")).unwrap_or_default()
}

/// In the space of a parent whose own box is `anchor_size`.
fn control_box(item: &tree::Node, anchor_size: DVec2) -> Rect {
    let number = |kind: &str, side: &str| item.fields.number(&format!("{kind}_{side}"));
    let edge = |side: &str, length: f64| {
        number("anchor", side).unwrap_or(0.0) * length
            + number("offset", side).or(number("margin", side)).unwrap_or(0.0)
    };
    let min = DVec2::new(edge("left", anchor_size.x), edge("top", anchor_size.y));
    let max = DVec2::new(edge("right", anchor_size.x), edge("bottom", anchor_size.y));
    let least = item.fields.pair("custom_minimum_size").or(item.fields.pair("rect_min_size")).unwrap_or_default();
    Rect { min, max: max.max(min + least.max(DVec2::ZERO)) }
}
