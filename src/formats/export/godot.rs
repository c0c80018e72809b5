//! A `.tscn` for Godot 4.3 and later, with a `Parallax2D` for each layer.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use glam::{DVec2, Vec4};

use super::{
    flat::{self, Band, Paint, Sprite},
    output::Output,
};
use crate::{
    base::{Blend, Diagnostic, Rect},
    document::number,
    files::paths,
    formats::round_trip::{self, RoundTripMetadata},
    scene::{Filter, Scene},
};

/// `CanvasItemMaterial.blend_mode`, where Godot has one.
const MATERIALS: [(Blend, u8); 2] = [(Blend::Add, 1), (Blend::Multiply, 3)];

struct Writer<'a, 'o> {
    output: &'a mut Output<'o>,
    /// The id of each texture, by its path.
    textures: HashMap<String, usize>,
    resources: String,
    blends: HashSet<Blend>,
    nodes: String,
    /// The paths of the nodes so far.
    paths: HashSet<String>,
}

pub(crate) fn write(scene: &Scene, output: &mut Output<'_>) -> Result<String, Diagnostic> {
    output.root = paths::godot_root(output.path);
    let (bands, settings, stem) = (flat::bands(scene, output), scene.settings(), output.stem());
    let (textures, resources, blends, nodes, paths) = Default::default();
    let mut writer = Writer { output, textures, resources, blends, nodes, paths };
    writer.nodes = format!("[node name={} type=\"Node2D\"]\n", quoted(&node_name(&stem, "Scene")));
    writer.filter(Some(settings.effective_filter()));
    writer.field(&format!("metadata/{}", round_trip::KEY), quoted(&round_trip::settings_text(settings)));
    bands.iter().try_for_each(|band| writer.band(band, settings.design_size))?;

    let material = |(blend, mode): &(Blend, u8)| {
        format!("[sub_resource type=\"CanvasItemMaterial\" id=\"{blend:?}\"]\nblend_mode = {mode}\n\n")
    };
    let materials: Vec<_> = MATERIALS.iter().filter(|(blend, _)| writer.blends.contains(blend)).map(material).collect();
    let steps = 1 + writer.textures.len() + materials.len();
    Ok(format!(
        "[gd_scene load_steps={steps} format=3]\n\n{}\n{}{}",
        writer.resources,
        materials.concat(),
        writer.nodes
    ))
}

impl Writer<'_, '_> {
    fn band(&mut self, band: &Band, design: DVec2) -> Result<(), Diagnostic> {
        let sprites: Vec<_> = band.sprites.iter().flat_map(|sprite| sprite.pieces(self.output)).collect();
        let Some(bounds) = sprites.iter().map(Sprite::bounds).reduce(Rect::union) else { return Ok(()) };
        let repeats = band.period.cmpgt(DVec2::ZERO);
        let is_stuck = (band.autoscroll.cmpne(DVec2::ZERO) & !repeats).any();
        if is_stuck {
            self.output.omitted.add("autoscroll works only on an axis that repeats", &band.name);
        }
        let autoscroll = is_stuck.then_some([band.autoscroll.x, -band.autoscroll.y]);
        let path = self.node(
            ".",
            (&band.name, "Layer"),
            "Parallax2D",
            RoundTripMetadata { follows: Some(band.follows.into()), autoscroll, ..RoundTripMetadata::default() },
        );
        self.field("scroll_scale", vector(band.ratio));
        self.field("scroll_offset", vector(bounds.min));
        if repeats.any() {
            self.field("repeat_size", vector(band.period));
            self.field("repeat_times", repeat_times(bounds.size(), band.period, design));
        }
        if band.autoscroll != DVec2::ZERO {
            self.field("autoscroll", vector(band.autoscroll));
        }
        sprites.iter().try_for_each(|sprite| self.sprite(sprite, &path, bounds.min))
    }

    fn sprite(&mut self, sprite: &Sprite, parent: &str, origin: DVec2) -> Result<(), Diagnostic> {
        let (frame, position) = (sprite.frame, sprite.frame.translation - origin);
        let has_material = MATERIALS.iter().any(|(blend, _)| *blend == sprite.blend);
        let kept = RoundTripMetadata {
            blend: (sprite.blend == Blend::Screen).then_some(Blend::Screen),
            ..RoundTripMetadata::default()
        };
        if kept.blend.is_some() {
            self.output.omitted.add("`Screen` is drawn as `Normal`", &sprite.name);
        }
        if let Paint::Image(image, region) = &sprite.paint {
            let texture = self.output.image(image, image.whole(), &sprite.name).map(|path| self.texture(path))?;
            self.node(parent, (&sprite.name, "Sprite"), "Sprite2D", kept);
            self.transform(sprite, position, region.size.as_dvec2());
            self.field("texture", format!("ExtResource(\"{texture}\")"));
            self.field("centered", false);
            if *region != image.whole() {
                self.field("region_enabled", true);
                self.field(
                    "region_rect",
                    format!("Rect2({}, {}, {}, {})", region.origin.x, region.origin.y, region.size.x, region.size.y),
                );
                self.field("region_filter_clip_enabled", true);
            }
            self.filter(sprite.filter);
            if sprite.color != Vec4::ONE {
                self.field("modulate", color(sprite.color));
            }
        } else {
            let place = if sprite.is_upright() {
                self.node(parent, (&sprite.name, "Fill"), "ColorRect", kept);
                sprite.bounds().corners().map(|corner| corner - origin)
            } else {
                // A control cannot be skewed.
                let size = DVec2::new(frame.x_axis.length(), frame.y_axis.length());
                let holder = self.node(parent, (&sprite.name, "Fill"), "Node2D", RoundTripMetadata::default());
                self.transform(sprite, position, size);
                self.node(&holder, ("", "Fill"), "ColorRect", kept);
                Rect { min: DVec2::ZERO, max: size }.corners()
            };
            for (side, at) in [("left", place[0].x), ("top", place[0].y), ("right", place[3].x), ("bottom", place[3].y)]
            {
                self.field(&format!("offset_{side}"), number(at));
            }
            self.field("mouse_filter", 2);
            self.field("color", color(sprite.color));
        }
        if has_material {
            self.blends.insert(sprite.blend);
            self.field("material", format!("SubResource(\"{:?}\")", sprite.blend));
        }
        if !sprite.visible {
            self.field("visible", false);
        }
        Ok(())
    }

    /// For something that is `size` large by itself.
    fn transform(&mut self, sprite: &Sprite, position: DVec2, size: DVec2) {
        let (across, down) = (sprite.frame.x_axis / size.x, sprite.frame.y_axis / size.y);
        let sign = across.perp_dot(down).signum();
        let (scale, rotation, skew) = match sprite.is_upright() {
            true => (DVec2::new(across.x, down.y), 0.0, 0.0),
            false => (
                DVec2::new(across.length(), down.length() * sign),
                across.to_angle(),
                across.perp().angle_to(down * sign),
            ),
        };
        let fields = [
            ("position", vector(position), "Vector2(0, 0)"),
            ("rotation", number(rotation), "0"),
            ("scale", vector(scale), "Vector2(1, 1)"),
            ("skew", number(skew), "0"),
        ];
        fields
            .into_iter()
            .filter(|(_, value, usual)| value != usual)
            .for_each(|(key, value, _)| self.field(key, value));
    }

    /// Starts a node, and returns its path. `usual` is its name if it has none.
    fn node(
        &mut self,
        parent: &str,
        (wanted, usual): (&str, &str),
        class: &str,
        mut kept: RoundTripMetadata,
    ) -> String {
        let (base, prefix) =
            (node_name(wanted, usual), if parent == "." { String::new() } else { format!("{parent}/") });
        let mut names =
            std::iter::once(base.clone()).chain((self.paths.len()..).map(|number| format!("{base}{number}")));
        let name = names.find(|name| self.paths.insert(format!("{prefix}{name}"))).unwrap_or_default();
        let _ = writeln!(self.nodes, "\n[node name={} type=\"{class}\" parent={}]", quoted(&name), quoted(parent));
        kept.name = (name != wanted && !wanted.is_empty()).then(|| wanted.to_owned());
        if kept != RoundTripMetadata::default() {
            self.field(&format!("metadata/{}", round_trip::KEY), quoted(&kept.text()));
        }
        prefix + &name
    }

    fn field(&mut self, key: &str, value: impl std::fmt::Display) {
        let _ = writeln!(self.nodes, "{key} = {value}");
    }

    fn filter(&mut self, filter: Option<Filter>) {
        filter
            .into_iter()
            .for_each(|filter| self.field("texture_filter", if filter == Filter::Nearest { 1 } else { 2 }));
    }

    /// Outside a project, the path is relative to the scene, which Godot takes too.
    fn texture(&mut self, path: String) -> usize {
        let (next, scheme) = (self.textures.len() + 1, if self.output.root.is_some() { "res://" } else { "" });
        *self.textures.entry(path).or_insert_with_key(|path| {
            let _ = writeln!(
                self.resources,
                "[ext_resource type=\"Texture2D\" path={} id=\"{next}\"]",
                quoted(&format!("{scheme}{path}"))
            );
            next
        })
    }
}

/// Godot puts the first copy up to a period before the view, and draws `n` more: `n / 2` before it, and the rest after.
fn repeat_times(size: DVec2, period: DVec2, design: DVec2) -> i64 {
    let times = |axis: usize| {
        let (before, after) =
            ((size[axis] / period[axis] - 1.0 - 1e-9).ceil(), (flat::widest(design)[axis] / period[axis]).ceil());
        (2.0 * before).max(2.0 * after - 1.0) as i64
    };
    (0..2).filter(|&axis| period[axis] > 0.0).map(times).fold(1, i64::max)
}

/// Without the signs that mean something in a node's path.
fn node_name(name: &str, usual: &str) -> String {
    let name = name.trim().replace(|c: char| ".:@/\"%".contains(c) || c.is_control(), "_");
    if name.is_empty() { usual.to_owned() } else { name }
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
