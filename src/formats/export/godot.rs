//! A `.tscn` for Godot 4.3 and later, with a `Parallax2D` for each layer.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use glam::{DVec2, Vec4};

use super::{
    copies::largest_view,
    flatten::{self, FlatLayer},
    output::Output,
    sprite::{Paint, Sprite},
};
use crate::{
    art::{Image, Region},
    base::{Blend, Diagnostic, Rect},
    document::number,
    files::paths,
    formats::round_trip::{self, RoundTripMetadata},
    scene::{Filter, Scene},
};

/// The `Control.mouse_filter` that lets clicks through.
const MOUSE_FILTER_IGNORE: u8 = 2;
/// `CanvasItemMaterial.blend_mode`, where Godot has one.
const MATERIALS: [(Blend, u8); 2] = [(Blend::Add, 1), (Blend::Multiply, 3)];

struct Writer<'a, 'o> {
    output: &'a mut Output<'o>,
    /// The id of each texture, by its path.
    textures: HashMap<String, usize>,
    /// The text of the `[ext_resource]` sections so far.
    resources: String,
    used_blends: HashSet<Blend>,
    /// The text of the `[node]` sections so far.
    nodes: String,
    /// The paths of the nodes so far.
    paths: HashSet<String>,
}

pub(crate) fn write(scene: &Scene, output: &mut Output<'_>) -> Result<String, Diagnostic> {
    output.root = paths::godot_root(output.path);
    let layers = flatten::layers(scene, output);
    let settings = scene.settings();
    let root_name = node_name(&output.stem(), "Scene");
    let mut writer = Writer {
        output,
        textures: HashMap::default(),
        resources: String::new(),
        used_blends: HashSet::default(),
        nodes: format!("[node name={} type=\"Node2D\"]\n", quoted(&root_name)),
        paths: HashSet::default(),
    };
    writer.filter(settings.effective_filter());
    writer.metadata(&round_trip::settings_text(settings));
    for layer in &layers {
        writer.layer(layer, settings.design_size)?;
    }
    Ok(writer.finish())
}

impl Writer<'_, '_> {
    fn finish(self) -> String {
        let mut materials = Vec::new();
        for (blend, mode) in MATERIALS {
            if self.used_blends.contains(&blend) {
                materials.push(format!(
                    "[sub_resource type=\"CanvasItemMaterial\" id=\"{blend:?}\"]\nblend_mode = {mode}\n\n"
                ));
            }
        }
        let steps = 1 + self.textures.len() + materials.len();
        format!("[gd_scene load_steps={steps} format=3]\n\n{}\n{}{}", self.resources, materials.concat(), self.nodes)
    }

    fn layer(&mut self, layer: &FlatLayer, design_size: DVec2) -> Result<(), Diagnostic> {
        let sprites: Vec<_> = layer.sprites.iter().flat_map(|sprite| sprite.split_tiles(self.output)).collect();
        let Some(bounds) = sprites.iter().map(Sprite::bounds).reduce(Rect::union) else { return Ok(()) };
        let repeats = layer.period.cmpgt(DVec2::ZERO);
        let mut metadata = RoundTripMetadata { follows: Some(layer.follows.into()), ..Default::default() };
        if (layer.autoscroll.cmpne(DVec2::ZERO) & !repeats).any() {
            self.output.omitted.add("autoscroll works only on an axis that repeats", &layer.name);
            metadata.autoscroll = Some([layer.autoscroll.x, -layer.autoscroll.y]);
        }
        let path = self.node(".", "Parallax2D", &layer.name, "Layer", metadata);
        self.field("scroll_scale", vector(layer.ratio));
        self.field("scroll_offset", vector(bounds.min));
        if repeats.any() {
            self.field("repeat_size", vector(layer.period));
            self.field("repeat_times", repeat_times(bounds.size(), layer.period, design_size));
        }
        if layer.autoscroll != DVec2::ZERO {
            self.field("autoscroll", vector(layer.autoscroll));
        }
        for sprite in &sprites {
            self.sprite(sprite, &path, bounds.min)?;
        }
        Ok(())
    }

    /// `origin` is where the node `parent` lies.
    fn sprite(&mut self, sprite: &Sprite, parent: &str, origin: DVec2) -> Result<(), Diagnostic> {
        let mut metadata = RoundTripMetadata::default();
        if sprite.blend == Blend::Screen {
            self.output.omitted.add("`Screen` is drawn as `Normal`", &sprite.name);
            metadata.blend = Some(Blend::Screen);
        }
        if let Paint::Image(image, region) = &sprite.paint {
            self.node(parent, "Sprite2D", &sprite.name, "Sprite", metadata);
            self.transform(sprite, origin, region.size.as_dvec2());
            self.image_fields(sprite, image, *region)?;
        } else if sprite.is_axis_aligned() {
            self.node(parent, "ColorRect", &sprite.name, "Fill", metadata);
            let bounds = sprite.bounds();
            self.fill_fields(Rect { min: bounds.min - origin, max: bounds.max - origin }, sprite.color);
        } else {
            // A control cannot be skewed, so a node above it takes the transform.
            let size = DVec2::new(sprite.frame.x_axis.length(), sprite.frame.y_axis.length());
            let holder = self.node(parent, "Node2D", &sprite.name, "Fill", RoundTripMetadata::default());
            self.transform(sprite, origin, size);
            self.node(&holder, "ColorRect", "", "Fill", metadata);
            self.fill_fields(Rect { min: DVec2::ZERO, max: size }, sprite.color);
        }
        if MATERIALS.iter().any(|(blend, _)| *blend == sprite.blend) {
            self.used_blends.insert(sprite.blend);
            self.field("material", format!("SubResource(\"{:?}\")", sprite.blend));
        }
        if !sprite.visible {
            self.field("visible", false);
        }
        Ok(())
    }

    fn image_fields(&mut self, sprite: &Sprite, image: &Image, region: Region) -> Result<(), Diagnostic> {
        let path = self.output.image(image, image.whole(), &sprite.name)?;
        let texture = self.texture(path);
        self.field("texture", format!("ExtResource(\"{texture}\")"));
        self.field("centered", false);
        if region != image.whole() {
            let Region { origin, size } = region;
            self.field("region_enabled", true);
            self.field("region_rect", format!("Rect2({}, {}, {}, {})", origin.x, origin.y, size.x, size.y));
            self.field("region_filter_clip_enabled", true);
        }
        if let Some(filter) = sprite.filter {
            self.filter(filter);
        }
        if sprite.color != Vec4::ONE {
            self.field("modulate", color(sprite.color));
        }
        Ok(())
    }

    fn fill_fields(&mut self, bounds: Rect, fill: Vec4) {
        self.field("offset_left", number(bounds.min.x));
        self.field("offset_top", number(bounds.min.y));
        self.field("offset_right", number(bounds.max.x));
        self.field("offset_bottom", number(bounds.max.y));
        self.field("mouse_filter", MOUSE_FILTER_IGNORE);
        self.field("color", color(fill));
    }

    /// For something that is `size` large by itself, under a parent at `origin`.
    fn transform(&mut self, sprite: &Sprite, origin: DVec2, size: DVec2) {
        let across = sprite.frame.x_axis / size.x;
        let down = sprite.frame.y_axis / size.y;
        self.field_unless_default("position", vector(sprite.frame.translation - origin), "Vector2(0, 0)");
        if sprite.is_axis_aligned() {
            self.field_unless_default("scale", vector(DVec2::new(across.x, down.y)), "Vector2(1, 1)");
        } else {
            let sign = across.perp_dot(down).signum();
            let scale = DVec2::new(across.length(), down.length() * sign);
            self.field_unless_default("rotation", number(across.to_angle()), "0");
            self.field_unless_default("scale", vector(scale), "Vector2(1, 1)");
            self.field_unless_default("skew", number(across.perp().angle_to(down * sign)), "0");
        }
    }

    /// Starts a node, and returns its path. Its name is as near to `wanted_name` as Godot allows.
    fn node(
        &mut self,
        parent: &str,
        class: &str,
        wanted_name: &str,
        default_name: &str,
        mut metadata: RoundTripMetadata,
    ) -> String {
        let prefix = if parent == "." { String::new() } else { format!("{parent}/") };
        let stem = node_name(wanted_name, default_name);
        let mut name = stem.clone();
        // Counting from 2 would take quadratic time for many nodes of one name.
        let mut suffix = self.paths.len();
        while !self.paths.insert(format!("{prefix}{name}")) {
            name = format!("{stem}{suffix}");
            suffix += 1;
        }
        let _ = writeln!(self.nodes, "\n[node name={} type=\"{class}\" parent={}]", quoted(&name), quoted(parent));
        if name != wanted_name && !wanted_name.is_empty() {
            metadata.name = Some(wanted_name.to_owned());
        }
        if metadata != RoundTripMetadata::default() {
            self.metadata(&metadata.text());
        }
        prefix + &name
    }

    fn field(&mut self, key: &str, value: impl std::fmt::Display) {
        let _ = writeln!(self.nodes, "{key} = {value}");
    }

    fn field_unless_default(&mut self, key: &str, value: String, default: &str) {
        if value != default {
            self.field(key, value);
        }
    }

    fn metadata(&mut self, text: &str) {
        self.field(&format!("metadata/{}", round_trip::KEY), quoted(text));
    }

    fn filter(&mut self, filter: Filter) {
        self.field("texture_filter", if filter == Filter::Nearest { 1 } else { 2 });
    }

    /// Returns its id. Outside a project, the path is relative to the scene, which Godot takes too.
    fn texture(&mut self, path: String) -> usize {
        if let Some(&id) = self.textures.get(&path) {
            return id;
        }
        let id = self.textures.len() + 1;
        let scheme = if self.output.root.is_some() { "res://" } else { "" };
        let url = quoted(&format!("{scheme}{path}"));
        let _ = writeln!(self.resources, "[ext_resource type=\"Texture2D\" path={url} id=\"{id}\"]");
        self.textures.insert(path, id);
        id
    }
}

/// Godot puts the first copy up to a period before the view, and draws `n` more: `n / 2` before it, and the rest after.
fn repeat_times(size: DVec2, period: DVec2, design_size: DVec2) -> i64 {
    let times = |axis: usize| {
        let before = (size[axis] / period[axis] - 1.0 - 1e-9).ceil();
        let after = (largest_view(design_size)[axis] / period[axis]).ceil();
        (2.0 * before).max(2.0 * after - 1.0) as i64
    };
    (0..2).filter(|&axis| period[axis] > 0.0).map(times).fold(1, i64::max)
}

/// Without the signs that mean something in a node's path.
fn node_name(name: &str, default: &str) -> String {
    let name = name.trim().replace(|c: char| ".:@/\"%".contains(c) || c.is_control(), "_");
    if name.is_empty() { default.to_owned() } else { name }
}

fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn vector(vector: DVec2) -> String {
    format!("Vector2({}, {})", number(vector.x), number(vector.y))
}

fn color(color: Vec4) -> String {
    format!("Color({}, {}, {}, {})", color.x, color.y, color.z, color.w)
}
