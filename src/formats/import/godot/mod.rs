//! A Godot 3 or 4 scene. Each `Parallax2D` and `ParallaxLayer` is a layer, and so is each run of what lies between them.

mod items;
mod project;
mod syntax;
mod texture;
mod tree;

use std::path::Path;

use glam::{DVec2, Vec4};

use self::{
    items::{Inherited, Items},
    project::Project,
};
use super::{
    Importer, Outline, damaged,
    level::{self, Level, flipped},
};
use crate::{
    base::{Diagnostic, Rect},
    formats::import::outline::ImportedNode,
    formats::round_trip::{self, RoundTripMetadata},
    scene::{Layer, Node, Policy, Rotation, Settings},
};

/// `Parallax2D` has limits this far out unless it is given some.
const NO_LIMIT: f64 = 1e7;
const BACKGROUND_CANVAS: f64 = -100.0;
/// More than the whole range of `z_index`.
const Z_RANGE: f32 = 8200.0;

/// Gathers the layers of a scene.
struct Walk<'a, 'i> {
    items: Items<'a, 'i>,
    window: DVec2,
    /// Each with the number of its canvas, by which they are drawn.
    layers: Vec<(f64, ImportedNode, RoundTripMetadata)>,
    /// Whether the last of them holds plain nodes, and takes more.
    is_open: bool,
    /// What the view's edges are held within. Y is down, here and in [`Around`].
    limits: Rect,
}

/// What the nodes above a layer do to it.
#[derive(Clone, Copy)]
struct Around {
    canvas: f64,
    /// How plain nodes follow the camera: 1 in the world, and 0 on a canvas layer.
    ratio: f64,
    offset: DVec2,
    /// Those of a `ParallaxBackground`.
    base_scale: DVec2,
    base_offset: DVec2,
    tint: Vec4,
    visible: bool,
    inherited: Inherited,
}

pub(crate) fn import(importer: &mut Importer<'_>, path: &Path) -> Result<Outline, Diagnostic> {
    let project = Project::of(importer, path)?;
    let root = tree::Loader::new(importer, &project).scene(path)?;
    let kept = round_trip::read_settings(items::metadata(&root));
    let window = kept.as_ref().map_or(project.window(), |settings| settings.design_size);
    let mut walk = Walk {
        items: Items::new(importer, &project),
        window,
        layers: Vec::new(),
        is_open: false,
        limits: Rect::EVERYTHING,
    };
    let (offset, base_scale, inherited) = (DVec2::ZERO, DVec2::ONE, Inherited::in_window(window));
    walk.visit(
        &root,
        Around {
            canvas: 0.0,
            ratio: 1.0,
            offset,
            base_scale,
            base_offset: offset,
            tint: Vec4::ONE,
            visible: true,
            inherited,
        },
    )?;

    let Walk { mut layers, limits, .. } = walk;
    importer
        .notes
        .extend((limits != Rect::EVERYTHING).then(|| "the layers' limits have become the camera's bounds".to_owned()));
    layers.sort_by(|a, b| a.0.total_cmp(&b.0));
    if layers.iter().any(|(_, layer, _)| has_global_z(layer)) {
        layers
            .iter_mut()
            .filter(|layer| layer.0 != 0.0)
            .for_each(|(canvas, layer, _)| lift(layer, *canvas as f32 * Z_RANGE));
    }
    let layers = layers.into_iter().map(|(_, layer, kept)| (layer, kept)).collect();
    let level = Level { name: root.name.clone(), origin: window.with_x(0.0), reference: DVec2::Y, layers };
    let up = [window.y - limits.max.y, (window.y - limits.min.y).max(window.y - limits.max.y)];
    Ok(level.outline(kept.unwrap_or(Settings {
        design_size: window,
        policy: Policy::NoScale,
        background: project.background(),
        filter: project.filter(),
        camera_bounds: Rect::from_spans(0, [limits.min.x, limits.max.x.max(limits.min.x)], up),
        camera_holds_edges: limits != Rect::EVERYTHING,
        ..Settings::default()
    })))
}

impl Walk<'_, '_> {
    fn visit(&mut self, item: &tree::Node, outer: Around) -> Result<(), Diagnostic> {
        let fields = &item.fields;
        let mut around = Around { visible: outer.visible && fields.switch("visible") != Some(false), ..outer };
        match &*item.class {
            "Parallax2D" | "ParallaxLayer" => return self.parallax_layer(item, outer),
            "ParallaxBackground" | "CanvasLayer" => {
                let usual = if item.class == "CanvasLayer" { 1.0 } else { BACKGROUND_CANVAS };
                (around.canvas, around.ratio, around.tint) = (fields.number("layer").unwrap_or(usual), 0.0, Vec4::ONE);
                around.offset = fields.pair("offset").unwrap_or_default();
                around.base_scale = fields.pair("scroll_base_scale").unwrap_or(DVec2::ONE);
                around.base_offset = fields.pair("scroll_base_offset").unwrap_or_default();
                around.inherited = Inherited::in_window(self.window);
                if fields.get("scroll_limit_begin").or(fields.get("scroll_limit_end")).is_some() {
                    self.items.importer.omitted.add("scroll limits are left out", &item.name);
                }
            }
            _ if !holds_layers(item) => return self.plain(item, outer, &|_| true),
            _ => {
                self.plain(item, outer, &|_| false)?;
                around.offset += fields.pair("position").unwrap_or_default();
                around.tint *= fields.color("modulate").unwrap_or(Vec4::ONE);
                around.inherited = outer.inherited.under(item);
            }
        }
        if fields.pair("scale").is_some_and(|scale| scale != DVec2::ONE)
            || fields.number("rotation").is_some_and(|angle| angle != 0.0)
        {
            self.items.importer.omitted.add("scale and rotation above parallax layers are left out", &item.name);
        }
        self.is_open = false;
        item.children.iter().try_for_each(|child| self.visit(child, around))?;
        self.is_open = false;
        Ok(())
    }

    fn plain(
        &mut self,
        item: &tree::Node,
        around: Around,
        wanted: &dyn Fn(&tree::Node) -> bool,
    ) -> Result<(), Diagnostic> {
        let Some(imported) = self.items.imported(item, around.inherited, wanted)? else { return Ok(()) };
        match self.layers.last_mut().filter(|_| self.is_open) {
            Some((_, layer, _)) => layer.children.push(imported),
            None => {
                let node = level::layer("", DVec2::splat(around.ratio), flipped(around.offset), DVec2::ZERO);
                self.add(
                    ImportedNode { children: vec![imported], ..node.into() },
                    around,
                    RoundTripMetadata::default(),
                );
            }
        }
        self.is_open = true;
        Ok(())
    }

    fn parallax_layer(&mut self, item: &tree::Node, around: Around) -> Result<(), Diagnostic> {
        let pair = |key: &str, usual: f64| item.fields.pair(key).unwrap_or(DVec2::splat(usual));
        let (ratio, offset, period) = if item.class == "Parallax2D" {
            self.limit(pair("limit_begin", -NO_LIMIT), pair("limit_end", NO_LIMIT));
            let follows_view = f64::from(item.fields.switch("follow_viewport") != Some(false));
            let follows_camera = item.fields.switch("ignore_camera_scroll") != Some(true);
            (
                around.ratio + if follows_camera { pair("scroll_scale", 1.0) - follows_view } else { DVec2::ZERO },
                pair("scroll_offset", 0.0),
                pair("repeat_size", 0.0),
            )
        } else {
            let scale = pair("motion_scale", 1.0);
            (
                around.base_scale * scale,
                around.base_offset * scale + pair("motion_offset", 0.0) + pair("position", 0.0),
                pair("motion_mirroring", 0.0),
            )
        };
        if item.children.iter().any(|child| holds_layers(child)) {
            self.items.importer.omitted.add("layers within a parallax layer move with it, in", &item.name);
        }
        let mut imported = self.items.imported(item, around.inherited, &|_| true)?.unwrap_or_default();
        let own = level::layer(&item.name, ratio, flipped(offset + around.offset), period);
        let autoscroll = DVec2::select(period.cmpgt(DVec2::ZERO), flipped(pair("autoscroll", 0.0)), DVec2::ZERO);
        let placed: &Node = &imported.node;
        let name = if imported.children.is_empty() { &item.name } else { placed.name() };
        let node = own
            .clone()
            .with_name(name)
            .with_layer(own.layer().map(|layer| Layer { autoscroll, ..layer }))
            .with_scale(placed.scale());
        let node = node.with_color(placed.color()).with_opacity(placed.opacity()).with_visible(placed.visible());
        imported.node =
            if placed.rotation() == Rotation::Angle(0.0) { node } else { node.with_rotation(placed.rotation()) };
        self.add(imported, around, RoundTripMetadata::read(items::metadata(item)));
        self.is_open = false;
        Ok(())
    }

    fn add(&mut self, mut layer: ImportedNode, around: Around, kept: RoundTripMetadata) {
        items::tint(&mut layer.node, around.tint);
        layer.node.set_visible(layer.node.visible() && around.visible);
        self.layers.push((around.canvas, layer, kept));
    }

    /// A layer stops at its limits, and the camera goes on. Here the camera stops at the first.
    fn limit(&mut self, begin: DVec2, end: DVec2) {
        let applies = (end - self.window).cmpge(begin);
        self.limits.min =
            DVec2::select(applies & begin.cmpgt(DVec2::splat(-NO_LIMIT)), self.limits.min.max(begin), self.limits.min);
        self.limits.max =
            DVec2::select(applies & end.cmplt(DVec2::splat(NO_LIMIT)), self.limits.max.min(end), self.limits.max);
    }
}

fn holds_layers(item: &tree::Node) -> bool {
    item.class.starts_with("Parallax")
        || item.class == "CanvasLayer"
        || item.children.iter().any(|child| holds_layers(child))
}

fn has_global_z(imported: &ImportedNode) -> bool {
    imported.node.global_z() != 0.0 || imported.children.iter().any(has_global_z)
}

/// `z_index` counts only within a canvas.
fn lift(imported: &mut ImportedNode, by: f32) {
    imported.node.set_global_z(imported.node.global_z() + by);
    imported.children.iter_mut().for_each(|child| lift(child, by));
}
