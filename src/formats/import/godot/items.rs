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

/// They draw nothing, so nothing is lost with them.
const SILENT: [&str; 8] = ["Node", "Node2D", "Control", "Marker2D", "Position2D", "Camera2D", "Timer", "Area2D"];
const SILENT_PARTS: [&str; 5] = ["Body2D", "Collision", "Audio", "Notifier", "Parallax"];

pub(super) struct Items<'a, 'i> {
    pub importer: &'a mut Importer<'i>,
    project: &'a Project,
    textures: Textures,
}

/// What an item takes from those above it, besides what our own nodes do.
#[derive(Clone, Copy, Default)]
pub(super) struct Inherited {
    z: f32,
    filter: Option<Filter>,
    repeats: bool,
    /// What a control's anchors are fractions of.
    pub frame: DVec2,
}

impl Inherited {
    pub fn in_window(frame: DVec2) -> Self {
        Self { frame, ..Self::default() }
    }

    pub fn under(self, item: &tree::Node) -> Self {
        let fields = &item.fields;
        let z = fields.number("z_index").unwrap_or(0.0) as f32;
        Self {
            z: if fields.switch("z_as_relative") == Some(false) { z } else { self.z + z },
            filter: match fields.number("texture_filter") {
                Some(1.0 | 3.0 | 5.0) => Some(Filter::Nearest),
                Some(2.0 | 4.0 | 6.0) => Some(Filter::Linear),
                _ => self.filter,
            },
            repeats: fields.number("texture_repeat").filter(|&mode| mode > 0.0).map_or(self.repeats, |mode| mode > 1.0),
            frame: if is_control(item) { control_box(item, self.frame).size() } else { DVec2::ZERO },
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

    /// `item` with those of its children that are `wanted`. `None` if none of that draws.
    pub fn imported(
        &mut self,
        item: &tree::Node,
        outer: Inherited,
        wanted: &dyn Fn(&tree::Node) -> bool,
    ) -> Result<Option<ImportedNode>, Diagnostic> {
        let (inherited, mut children) = (outer.under(item), Vec::new());
        for child in item.children.iter().filter(|child| wanted(child)) {
            children.extend(self.imported(child, inherited, wanted)?);
        }
        if item.fields.switch("top_level") == Some(true) {
            self.importer.omitted.add("`top_level` is left out", &item.name);
        }
        let own_tint = item.fields.color("self_modulate").unwrap_or(Vec4::ONE);
        let mut imported = match self.drawing(item, inherited)? {
            None if children.is_empty() => return Ok(None),
            None => ImportedNode { children, ..ImportedNode::default() },
            Some(mut drawing) => {
                tint(&mut drawing.node, own_tint);
                if children.is_empty() && !is_control(item) || children.is_empty() && pivot(item) == DVec2::ZERO {
                    drawing
                } else {
                    children.insert(0, drawing);
                    ImportedNode { children, ..ImportedNode::default() }
                }
            }
        };
        place(&mut imported.node, item, outer.frame);
        Ok(Some(imported))
    }

    /// What the item itself draws, about its origin.
    fn drawing(&mut self, item: &tree::Node, inherited: Inherited) -> Result<Option<ImportedNode>, Diagnostic> {
        let fields = &item.fields;
        let (mut imported, corner) = match &*item.class {
            "ColorRect" => {
                let color = Color::from_vec4(fields.color("color").unwrap_or(Vec4::ONE));
                (Node::new().with_content(color).with_size(inherited.frame).into(), DVec2::ZERO)
            }
            "Sprite" | "Sprite2D" => {
                let Some(texture) = self.texture(item)? else { return Ok(None) };
                let region = rect(fields, "region_rect").filter(|_| fields.switch("region_enabled") == Some(true));
                let region = frame(item, region.unwrap_or(Rect { min: DVec2::ZERO, max: texture.size() }));
                let centring = if fields.switch("centered") == Some(false) { DVec2::ZERO } else { region.size() / 2.0 };
                (
                    self.filled(item, &texture, region, inherited.repeats),
                    fields.pair("offset").unwrap_or_default() - centring,
                )
            }
            "TextureRect" => {
                let Some(texture) = self.texture(item)? else { return Ok(None) };
                self.texture_rect(item, &texture, inherited.frame)
            }
            class => {
                let is_silent = SILENT.contains(&class) || SILENT_PARTS.iter().any(|part| class.contains(part));
                if !is_silent {
                    self.importer.omitted.add(format!("each {class} is left out"), &item.name);
                }
                return Ok(None);
            }
        };
        let (size, flips) =
            (imported.node.size(), BVec2::from(["flip_h", "flip_v"].map(|key| fields.switch(key) == Some(true))));
        if size.min_element() <= 0.0 {
            return Ok(None);
        }
        let anchor = DVec2::new(-corner.x, corner.y + size.y) / size;
        imported.node.set_anchor(DVec2::select(flips, 1.0 - anchor, anchor));
        imported.node.set_scale(imported.node.scale() * DVec2::select(flips, DVec2::NEG_ONE, DVec2::ONE));
        let blend = self.blend(item);
        paint(&mut imported, inherited, blend);
        Ok(Some(imported))
    }

    /// With the top left corner of what it draws in a control of `size`.
    fn texture_rect(&mut self, item: &tree::Node, texture: &Texture, size: DVec2) -> (ImportedNode, DVec2) {
        let (fields, own) = (&item.fields, texture.size());
        let expands = fields.switch("expand").unwrap_or(fields.number("expand_mode").is_some_and(|mode| mode > 0.0));
        let size = if expands { size } else { size.max(own) };
        // Godot 3 has one more mode at the start of the list.
        let mode = fields.number("stretch_mode").unwrap_or(0.0) - f64::from(self.project.is_godot_3);
        let (shown, is_centred, region) = match mode {
            1.0 => (size, false, Rect { min: DVec2::ZERO, max: size }),
            2.0 | 3.0 => (own, mode == 3.0, Rect { min: DVec2::ZERO, max: own }),
            4.0 | 5.0 => (own * (size / own).min_element(), mode == 5.0, Rect { min: DVec2::ZERO, max: own }),
            6.0 => {
                let cropped = size / (size / own).max_element();
                (size, false, Rect { min: (own - cropped) / 2.0, max: (own + cropped) / 2.0 })
            }
            _ => (size, false, Rect { min: DVec2::ZERO, max: own }),
        };
        let mut imported = self.filled(item, texture, region, mode == 1.0);
        imported.node.set_scale(shown / region.size());
        (imported, if is_centred { (size - shown) / 2.0 * region.size() / shown } else { DVec2::ZERO })
    }

    fn filled(&mut self, item: &tree::Node, texture: &Texture, region: Rect, is_repeated: bool) -> ImportedNode {
        if texture.has_too_many_copies(region, is_repeated) {
            self.importer.omitted.add(format!("a repeated texture ends after {MAX_COPIES} copies, in"), &item.name);
        }
        texture.imported(region, is_repeated)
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
        let mode = item.links.get("material").map(|material| match material {
            Resource::Inline { class, fields, .. } if class == "CanvasItemMaterial" => {
                fields.number("blend_mode").or(Some(0.0))
            }
            _ => None,
        });
        RoundTripMetadata::read(metadata(item)).blend.unwrap_or_else(|| match mode {
            None | Some(Some(0.0)) => Blend::Normal,
            Some(Some(1.0)) => Blend::Add,
            Some(Some(3.0)) => Blend::Multiply,
            Some(_) => {
                self.importer.omitted.add("materials other than Add and Multiply are left out", &item.name);
                Blend::Normal
            }
        })
    }
}

/// Gives `node` the item's name, transform, colour and visibility, on top of what it has.
pub(super) fn place(node: &mut Node, item: &tree::Node, frame: DVec2) {
    let fields = &item.fields;
    let scale = fields.pair("scale").or(fields.pair("rect_scale")).unwrap_or(DVec2::ONE);
    let angle = fields
        .number("rotation")
        .map(f64::to_degrees)
        .or(fields.number("rect_rotation"))
        .or(fields.number("rotation_degrees"));
    // Radians in six digits would leave a quarter turn a little short.
    let [angle, skew] = [angle, fields.number("skew").map(f64::to_degrees)]
        .map(|angle| (angle.unwrap_or(0.0) * 1000.0).round() / 1000.0);
    let mut position = fields.pair("position").unwrap_or_default();
    if is_control(item) {
        position = control_box(item, frame).min + pivot(item)
            - DVec2::from_angle(angle.to_radians()).rotate(pivot(item) * scale);
    }
    node.set_name(&RoundTripMetadata::read(metadata(item)).name.unwrap_or_else(|| item.name.clone()));
    node.set_position(flipped(position));
    node.set_scale(node.scale() * scale);
    node.set_rotation(if skew == 0.0 {
        Rotation::Angle(angle)
    } else {
        Rotation::Skew(DVec2::new(angle + skew, angle))
    });
    node.set_z(-i32::from(fields.switch("show_behind_parent") == Some(true)));
    node.set_visible(fields.switch("visible") != Some(false));
    tint(node, fields.color("modulate").unwrap_or(Vec4::ONE));
}

pub(super) fn tint(node: &mut Node, color: Vec4) {
    node.set_color(Color::from_vec4((node.color().to_vec4() * color).with_w(1.0)));
    node.set_opacity((node.opacity() * color.w).clamp(0.0, 1.0));
}

/// Our nodes inherit none of these, so each that draws gets its own.
fn paint(imported: &mut ImportedNode, inherited: Inherited, blend: Blend) {
    if !matches!((&imported.art, imported.node.content()), (Art::None, Content::None)) {
        imported.node.set_global_z(inherited.z);
        imported.node.set_blend(blend);
        imported.node.set_filter(imported.node.filter().or(inherited.filter));
    }
    imported.children.iter_mut().for_each(|child| paint(child, inherited, blend));
}

/// The cell of `region` that a sprite shows.
fn frame(item: &tree::Node, region: Rect) -> Rect {
    let [columns, rows, frame] = [("hframes", 1.0), ("vframes", 1.0), ("frame", 0.0)]
        .map(|(key, least)| item.fields.number(key).unwrap_or(least).max(least));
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

/// In the space of a parent whose own box is `frame`.
fn control_box(item: &tree::Node, frame: DVec2) -> Rect {
    let number = |kind: &str, side: &str| item.fields.number(&format!("{kind}_{side}"));
    let edge = |side: &str, length: f64| {
        number("anchor", side).unwrap_or(0.0) * length
            + number("offset", side).or(number("margin", side)).unwrap_or(0.0)
    };
    let (min, max) = (
        DVec2::new(edge("left", frame.x), edge("top", frame.y)),
        DVec2::new(edge("right", frame.x), edge("bottom", frame.y)),
    );
    let least = item.fields.pair("custom_minimum_size").or(item.fields.pair("rect_min_size")).unwrap_or_default();
    Rect { min, max: max.max(min + least.max(DVec2::ZERO)) }
}
