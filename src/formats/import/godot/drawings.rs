//! What an item of each class draws.

use glam::{BVec2, DAffine2, DVec2, UVec2};

use super::{
    control,
    items::{Drawing, DrawingKind, Inherited, Items},
    node::Node,
    syntax::{Fields, ResourceId, Value},
    texture::{Cutout, Texture, filled_grid},
};
use crate::{
    art::Polygon,
    base::{Color, Diagnostic, Rect},
    formats::import::{
        level::flipped,
        outline::{Art, ImportedNode},
    },
    scene,
};

/// Classes that draw what we cannot, by how their names end. Controls are not among them.
const UNDRAWN_ENDINGS: [&str; 5] = ["Light2D", "Particles2D", "Line2D", "MeshInstance2D", "ViewportContainer"];
/// The seconds for which an animation that does not loop holds its last frame.
const FOR_GOOD: f64 = 1e9;

type Drawn = Result<Option<Drawing>, Diagnostic>;

impl Items<'_, '_> {
    pub(super) fn draw_class(&mut self, item: &Node, inherited: Inherited) -> Drawn {
        let fields = &item.fields;
        let size = inherited.anchor_size;
        match &*item.class {
            "ColorRect" => Ok(fill(Color::from_vec4(fields.color("color")), Rect { min: DVec2::ZERO, max: size })),
            "Sprite" | "Sprite2D" => self.sprite(item, inherited),
            "AnimatedSprite" | "AnimatedSprite2D" => self.animated_sprite(item, inherited),
            "TextureRect" => {
                let Some(texture) = self.texture(fields.resource("texture"), item, inherited)? else { return Ok(None) };
                let is_godot_3 = self.resources.project.is_godot_3;
                let cutout = control::texture_rect(fields, texture.size, size, is_godot_3);
                Ok(self.textured(item, texture, cutout, inherited))
            }
            "NinePatchRect" => {
                let Some(texture) = self.texture(fields.resource("texture"), item, inherited)? else { return Ok(None) };
                Ok(Some(Drawing { imported: control::nine_patch(fields, &texture, size), kind: DrawingKind::Other }))
            }
            "Polygon2D" => self.polygon(item, inherited),
            "TileMap" | "TileMapLayer" => {
                Ok(self.tile_map(item, inherited)?.map(|imported| Drawing { imported, kind: DrawingKind::Other }))
            }
            _ => {
                if let Some(what) = undrawn_kind(item) {
                    self.leave_out(what, item, inherited);
                }
                Ok(None)
            }
        }
    }

    /// `None` if there is none that we can draw, which is noted.
    pub(super) fn texture(
        &mut self,
        id: Option<ResourceId>,
        item: &Node,
        inherited: Inherited,
    ) -> Result<Option<Texture>, Diagnostic> {
        let Some(id) = id else { return Ok(None) };
        let texture = self.textures.get(&mut self.resources, id)?;
        if texture.is_none()
            && let Some(kind) = self.resources.kind(id)
        {
            self.leave_out(&kind, item, inherited);
        }
        Ok(texture)
    }

    fn sprite(&mut self, item: &Node, inherited: Inherited) -> Drawn {
        let fields = &item.fields;
        let Some(texture) = self.texture(fields.resource("texture"), item, inherited)? else { return Ok(None) };
        let sheet = if fields.is_on("region_enabled") { fields.rect("region_rect") } else { Some(texture.whole()) };
        let Some(region) = sheet.map(|sheet| shown_frame(fields, sheet)) else { return Ok(None) };
        let is_repeated = inherited.repeats && texture.window.is_none();
        let cutout = Cutout { region, is_repeated, place: sprite_place(fields, region.size()) };
        Ok(self.textured(item, texture, cutout, inherited))
    }

    fn textured(&mut self, item: &Node, texture: Texture, cutout: Cutout, inherited: Inherited) -> Option<Drawing> {
        let Cutout { region, is_repeated, place } = cutout;
        if place.size().min_element() <= 0.0 {
            return None;
        }
        if texture.has_too_many_copies(region) {
            self.leave_out("far end of a repeated texture", item, inherited);
        }
        let mut imported = texture.draw(region, is_repeated, place.size());
        put(&mut imported.node, place, flips(&item.fields));
        Some(Drawing { imported, kind: DrawingKind::Texture(texture) })
    }

    /// One that plays is a single animated tile, since its frames may be any images.
    fn animated_sprite(&mut self, item: &Node, inherited: Inherited) -> Drawn {
        let fields = &item.fields;
        let key = if fields.get("frames").is_some() { "frames" } else { "sprite_frames" };
        let Some(library) = self.resources.linked(fields, key)? else { return Ok(None) };
        let animations: Vec<_> = library.fields.items("animations").iter().map(Value::to_fields).collect();
        let named = |name: &str| animations.iter().find(|animation| animation.text("name") == Some(name));
        let chosen_name = fields.text("animation").unwrap_or("default");
        let autoplay = fields.text("autoplay").and_then(named);
        let Some(animation) = autoplay.or(named(chosen_name)).or(animations.first()) else { return Ok(None) };
        let is_chosen = animation.text("name") == Some(chosen_name);
        let first = if is_chosen { fields.number("frame").unwrap_or(0.0) as usize } else { 0 };
        let speed = animation.number("speed").unwrap_or(5.0) * fields.number("speed_scale").unwrap_or(1.0);
        let plays = (autoplay.is_some() || fields.is_on("playing")) && speed > 0.0;

        let all = animation.items("frames");
        let (earlier, later) = all.split_at(first.min(all.len().saturating_sub(1)));
        let loops = !animation.is_off("loop");
        let played = later.iter().chain(if loops { earlier } else { &[] }).take(if plays { all.len() } else { 1 });
        let mut frames = Vec::new();
        for frame in played {
            // Godot 3 lists the textures themselves.
            let entry = frame.to_fields();
            let seconds = entry.number("duration").unwrap_or(1.0).max(0.01) / speed;
            frames.push((self.texture(frame.resource().or(entry.resource("texture")), item, inherited)?, seconds));
        }
        if let [(texture, _)] = &mut frames[..] {
            let Some(texture) = texture.take() else { return Ok(None) };
            let cutout =
                Cutout { region: texture.whole(), is_repeated: false, place: sprite_place(fields, texture.size) };
            return Ok(self.textured(item, texture, cutout, inherited));
        }
        if let Some((_, seconds)) = frames.last_mut().filter(|_| !loops) {
            *seconds = FOR_GOOD;
        }
        Ok(animated_tile(fields, &frames).map(|imported| Drawing { imported, kind: DrawingKind::Other }))
    }

    fn polygon(&mut self, item: &Node, inherited: Inherited) -> Drawn {
        let fields = &item.fields;
        let mut points = fields.pairs("polygon");
        let all = points.len();
        points.truncate(all.saturating_sub(fields.number("internal_vertex_count").unwrap_or(0.0) as usize));
        if points.len() < 3 {
            return Ok(None);
        }
        if fields.is_on("invert_enabled") || fields.is_on("invert_enable") || points.len() > Polygon::MAX_POINTS {
            self.leave_out("inverted or huge Polygon2D", item, inherited);
            return Ok(None);
        }
        let offset = fields.pair("offset").unwrap_or_default();
        for point in &mut points {
            *point += offset;
        }
        let colors = Some(fields.colors("vertex_colors")).filter(|colors| colors.len() == all);
        let colors = colors.unwrap_or_else(|| vec![fields.color("color")]);
        let mut polygon = Polygon {
            points: points.iter().copied().map(flipped).collect(),
            colors: colors.into_iter().take(points.len()).map(Color::from_vec4).collect(),
            uv: Vec::new(),
        };
        let Rect { min, max } = polygon.bounds();
        let place = Rect { min: DVec2::new(min.x, -max.y), max: DVec2::new(max.x, -min.y) };
        let texture = self.texture(fields.resource("texture"), item, inherited)?;
        let file = texture.as_ref().and_then(Texture::file);
        let is_box = points.len() == 4 && place.corners().iter().all(|corner| points.contains(corner));
        if place.size().min_element() <= 0.0 || is_box && file.is_none() && polygon.colors.len() == 1 {
            return Ok(fill(polygon.colors[0], place));
        }
        if let Some((texture, file)) = texture.as_ref().zip(file) {
            let uv = Some(fields.pairs("uv")).filter(|uv| uv.len() == all).unwrap_or_else(|| points.clone());
            let to_texture = texture_transform(fields);
            let to_pixels = |at| (at - texture.place.min) / texture.place.size() * file.image.size().as_dvec2();
            polygon.uv =
                uv.into_iter().take(points.len()).map(|at| to_pixels(to_texture.transform_point2(at))).collect();
        }
        let mut node = scene::Node::new().with_size(place.size()).with_filter(file.and_then(|file| file.filter));
        put(&mut node, place, BVec2::FALSE);
        let art = Art::Polygon(Box::new(polygon), file.map(|file| file.relative_path.clone()));
        let kind = texture.map_or(DrawingKind::Fill, DrawingKind::Texture);
        Ok(Some(Drawing { imported: ImportedNode { art, ..node.into() }, kind }))
    }
}

/// What to call an item that would draw something, if it is one.
fn undrawn_kind(item: &Node) -> Option<&str> {
    let fields = &item.fields;
    let class = &*item.class;
    if UNDRAWN_ENDINGS.iter().any(|ending| class.ends_with(ending)) {
        let is_idle = fields.is_off("enabled")
            || fields.is_off("emitting")
            || class == "Line2D" && fields.items("points").is_empty();
        return (!is_idle).then_some(class);
    }
    let is_blank = match class {
        "Control" | "ReferenceRect" => true,
        "Label" | "RichTextLabel" => fields.text("text").is_none_or(str::is_empty),
        _ => class.ends_with("Container") && class != "PanelContainer",
    };
    (item.is_control() && !is_blank).then_some("interface")
}

fn fill(color: Color, place: Rect) -> Option<Drawing> {
    let mut node = scene::Node::new().with_content(color).with_size(place.size());
    put(&mut node, place, BVec2::FALSE);
    (place.size().min_element() > 0.0).then(|| Drawing { imported: node.into(), kind: DrawingKind::Fill })
}

/// Puts a node's box on `place` by its anchor, so that its position is free to be the item's.
pub(super) fn put(node: &mut scene::Node, place: Rect, flips: BVec2) {
    let anchor = DVec2::new(-place.min.x, place.max.y) / place.size();
    node.set_anchor(DVec2::select(flips, 1.0 - anchor, anchor));
    node.set_scale(DVec2::select(flips, DVec2::NEG_ONE, DVec2::ONE));
}

fn flips(fields: &Fields) -> BVec2 {
    BVec2::new(fields.is_on("flip_h"), fields.is_on("flip_v"))
}

fn sprite_place(fields: &Fields, size: DVec2) -> Rect {
    let min =
        fields.pair("offset").unwrap_or_default() - if fields.is_off("centered") { DVec2::ZERO } else { size / 2.0 };
    Rect { min, max: min + size }
}

/// The cell of `region` that a sprite shows.
fn shown_frame(fields: &Fields, region: Rect) -> Rect {
    let at_least = |key: &str, least: f64| fields.number(key).unwrap_or(least).max(least);
    let columns = at_least("hframes", 1.0);
    let rows = at_least("vframes", 1.0);
    let frame = Some(at_least("frame", 0.0)).filter(|&frame| frame < columns * rows).unwrap_or(0.0);
    let size = region.size() / DVec2::new(columns, rows);
    let min = region.min + size * DVec2::new(frame % columns, (frame / columns).floor());
    Rect { min, max: min + size }
}

/// Each of `frames` has its texture, unless it is empty, and its seconds.
fn animated_tile(fields: &Fields, frames: &[(Option<Texture>, f64)]) -> Option<ImportedNode> {
    let first = frames.iter().find_map(|(texture, _)| texture.as_ref())?;
    let cell = sprite_place(fields, first.size);
    let set = |(number, (texture, _)): (u32, &(Option<Texture>, f64))| {
        let set = texture.as_ref().and_then(|texture| {
            let place = sprite_place(fields, texture.size);
            texture.tile_set(number, DVec2::new(place.min.x - cell.min.x, cell.max.y - place.max.y))
        });
        set.unwrap_or_else(|| super::tile_set::blank(number))
    };
    let sets: Vec<_> = (1..).zip(frames).map(set).collect();
    let mut map = filled_grid(sets[0].clone(), UVec2::ONE, cell.size());
    map.sets = sets;
    map.animations.insert(1, (1..).zip(frames).map(|(number, (_, seconds))| (number, *seconds)).collect());
    let mut node = scene::Node::new().with_filter(first.file().and_then(|file| file.filter));
    put(&mut node, cell, flips(fields));
    Some(ImportedNode { art: Art::Tiles(Box::new(map)), ..node.into() })
}

/// From a polygon's points or `uv` to its texture.
fn texture_transform(fields: &Fields) -> DAffine2 {
    let degrees = fields.number("texture_rotation_degrees");
    let angle = fields.number("texture_rotation").or(degrees.map(f64::to_radians)).unwrap_or(0.0);
    let turned = DAffine2::from_angle_translation(angle, fields.pair("texture_offset").unwrap_or_default());
    DAffine2::from_scale(fields.pair("texture_scale").unwrap_or(DVec2::ONE)) * turned
}
