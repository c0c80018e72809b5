//! A Godot 3 or 4 scene. Each `Parallax2D` and `ParallaxLayer` is a layer, and so is each run of what lies between them.

mod items;
mod project;
mod syntax;
mod texture;
mod tree;

use std::path::Path;

use glam::{DVec2, Vec4};

use self::{
    items::{Children, Inherited, Items},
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
    scene::{Layer, Policy, Rotation, Settings},
};

/// `Parallax2D` has limits this far out unless it is given some.
const NO_LIMIT: f64 = 1e7;
const BACKGROUND_CANVAS: f64 = -100.0;
/// More than the whole range of `z_index`.
const Z_RANGE: f32 = 8200.0;

/// Gathers the layers of a scene.
struct LayerCollector<'a, 'i> {
    items: Items<'a, 'i>,
    window: DVec2,
    layers: Vec<CollectedLayer>,
    /// Whether the last of them holds plain nodes, and takes more.
    is_last_open: bool,
    /// What the view's edges are held within. Y is down, here and in [`Ancestors`].
    limits: Rect,
}

struct CollectedLayer {
    /// The number of its canvas. Canvases are drawn in that order.
    canvas: f64,
    imported: ImportedNode,
    metadata: RoundTripMetadata,
}

/// What the nodes above a layer do to it.
#[derive(Clone, Copy)]
struct Ancestors {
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
    let exported_settings = round_trip::read_settings(items::metadata(&root));
    let window = exported_settings.as_ref().map_or(project.window(), |settings| settings.design_size);
    let mut collector = LayerCollector {
        items: Items::new(importer, &project),
        window,
        layers: Vec::new(),
        is_last_open: false,
        limits: Rect::EVERYTHING,
    };
    collector.visit(&root, Ancestors::of_root(window))?;

    let LayerCollector { mut layers, limits, .. } = collector;
    if limits != Rect::EVERYTHING {
        importer.notes.push("the layers' limits have become the camera's bounds".to_owned());
    }
    order_by_canvas(&mut layers);
    let layers = layers.into_iter().map(|layer| (layer.imported, layer.metadata)).collect();
    let level = Level { name: root.name.clone(), origin: window.with_x(0.0), reference: DVec2::Y, layers };
    Ok(level.outline(exported_settings.unwrap_or_else(|| project_settings(&project, limits))))
}

fn project_settings(project: &Project, limits: Rect) -> Settings {
    let window = project.window();
    let left = limits.min.x;
    let right = limits.max.x.max(left);
    let bottom = window.y - limits.max.y;
    let top = (window.y - limits.min.y).max(bottom);
    Settings {
        design_size: window,
        policy: Policy::NoScale,
        background: project.background(),
        filter: project.filter(),
        camera_bounds: Rect::from_spans(0, [left, right], [bottom, top]),
        camera_holds_edges: limits != Rect::EVERYTHING,
        ..Settings::default()
    }
}

/// `z_index` counts only within a canvas, so each canvas gets a range of `global_z` of its own.
fn order_by_canvas(layers: &mut [CollectedLayer]) {
    layers.sort_by(|a, b| a.canvas.total_cmp(&b.canvas));
    if layers.iter().any(|layer| has_global_z(&layer.imported)) {
        for layer in layers.iter_mut().filter(|layer| layer.canvas != 0.0) {
            add_global_z(&mut layer.imported, layer.canvas as f32 * Z_RANGE);
        }
    }
}

impl Ancestors {
    fn of_root(window: DVec2) -> Self {
        Self {
            canvas: 0.0,
            ratio: 1.0,
            offset: DVec2::ZERO,
            base_scale: DVec2::ONE,
            base_offset: DVec2::ZERO,
            tint: Vec4::ONE,
            visible: true,
            inherited: Inherited::in_window(window),
        }
    }
}

impl LayerCollector<'_, '_> {
    fn visit(&mut self, item: &tree::Node, outer: Ancestors) -> Result<(), Diagnostic> {
        let fields = &item.fields;
        let mut inner = Ancestors { visible: outer.visible && fields.boolean("visible") != Some(false), ..outer };
        match &*item.class {
            "Parallax2D" | "ParallaxLayer" => return self.parallax_layer(item, outer),
            "ParallaxBackground" | "CanvasLayer" => {
                let default_canvas = if item.class == "CanvasLayer" { 1.0 } else { BACKGROUND_CANVAS };
                inner.canvas = fields.number("layer").unwrap_or(default_canvas);
                inner.ratio = 0.0;
                inner.tint = Vec4::ONE;
                inner.offset = fields.pair("offset").unwrap_or_default();
                inner.base_scale = fields.pair("scroll_base_scale").unwrap_or(DVec2::ONE);
                inner.base_offset = fields.pair("scroll_base_offset").unwrap_or_default();
                inner.inherited = Inherited::in_window(self.window);
                if fields.get("scroll_limit_begin").or(fields.get("scroll_limit_end")).is_some() {
                    self.items.importer.omitted.add("scroll limits are left out", &item.name);
                }
            }
            _ if !holds_layers(item) => return self.plain_item(item, outer, Children::Include),
            _ => {
                self.plain_item(item, outer, Children::Skip)?;
                inner.offset += fields.pair("position").unwrap_or_default();
                inner.tint *= fields.color("modulate").unwrap_or(Vec4::ONE);
                inner.inherited = outer.inherited.under(item);
            }
        }
        let is_scaled = fields.pair("scale").is_some_and(|scale| scale != DVec2::ONE);
        let is_rotated = fields.number("rotation").is_some_and(|angle| angle != 0.0);
        if is_scaled || is_rotated {
            self.items.importer.omitted.add("scale and rotation above parallax layers are left out", &item.name);
        }
        self.is_last_open = false;
        for child in &item.children {
            self.visit(child, inner)?;
        }
        self.is_last_open = false;
        Ok(())
    }

    /// An item outside any parallax layer joins its plain neighbours in a nameless layer.
    fn plain_item(&mut self, item: &tree::Node, ancestors: Ancestors, children: Children) -> Result<(), Diagnostic> {
        let Some(imported) = self.items.import(item, ancestors.inherited, children)? else { return Ok(()) };
        match self.layers.last_mut() {
            Some(last) if self.is_last_open => last.imported.children.push(imported),
            _ => {
                let node = level::layer("", DVec2::splat(ancestors.ratio), flipped(ancestors.offset), DVec2::ZERO);
                let layer = ImportedNode { children: vec![imported], ..node.into() };
                self.add(layer, ancestors, RoundTripMetadata::default());
            }
        }
        self.is_last_open = true;
        Ok(())
    }

    fn parallax_layer(&mut self, item: &tree::Node, ancestors: Ancestors) -> Result<(), Diagnostic> {
        let pair = |key: &str, default: f64| item.fields.pair(key).unwrap_or(DVec2::splat(default));
        let ratio;
        let offset;
        let period;
        if item.class == "Parallax2D" {
            self.narrow_limits(pair("limit_begin", -NO_LIMIT), pair("limit_end", NO_LIMIT));
            let follows_view = if item.fields.boolean("follow_viewport") == Some(false) { 0.0 } else { 1.0 };
            let ignores_camera = item.fields.boolean("ignore_camera_scroll") == Some(true);
            let own_ratio = if ignores_camera { DVec2::ZERO } else { pair("scroll_scale", 1.0) - follows_view };
            ratio = ancestors.ratio + own_ratio;
            offset = pair("scroll_offset", 0.0);
            period = pair("repeat_size", 0.0);
        } else {
            let scale = pair("motion_scale", 1.0);
            ratio = ancestors.base_scale * scale;
            offset = ancestors.base_offset * scale + pair("motion_offset", 0.0) + pair("position", 0.0);
            period = pair("motion_mirroring", 0.0);
        }
        if item.children.iter().any(|child| holds_layers(child)) {
            self.items.importer.omitted.add("layers within a parallax layer move with it, in", &item.name);
        }

        let mut imported = self.items.import(item, ancestors.inherited, Children::Include)?.unwrap_or_default();
        let placed = &imported.node;
        let name = if imported.children.is_empty() { &item.name } else { placed.name() };
        let mut node = level::layer(name, ratio, flipped(offset + ancestors.offset), period)
            .with_scale(placed.scale())
            .with_color(placed.color())
            .with_opacity(placed.opacity())
            .with_visible(placed.visible());
        let autoscroll = DVec2::select(period.cmpgt(DVec2::ZERO), flipped(pair("autoscroll", 0.0)), DVec2::ZERO);
        node.set_layer(node.layer().map(|layer| Layer { autoscroll, ..layer }));
        if placed.rotation() != Rotation::Angle(0.0) {
            node.set_rotation(placed.rotation());
        }
        imported.node = node;
        self.add(imported, ancestors, RoundTripMetadata::read(items::metadata(item)));
        self.is_last_open = false;
        Ok(())
    }

    fn add(&mut self, mut imported: ImportedNode, ancestors: Ancestors, metadata: RoundTripMetadata) {
        items::tint(&mut imported.node, ancestors.tint);
        imported.node.set_visible(imported.node.visible() && ancestors.visible);
        self.layers.push(CollectedLayer { canvas: ancestors.canvas, imported, metadata });
    }

    /// In Godot a layer stops at its limits, and the camera goes on. Here the camera stops at the first.
    fn narrow_limits(&mut self, begin: DVec2, end: DVec2) {
        for axis in 0..2 {
            // Godot ignores limits that the window does not fit within.
            if end[axis] - self.window[axis] < begin[axis] {
                continue;
            }
            if begin[axis] > -NO_LIMIT {
                self.limits.min[axis] = self.limits.min[axis].max(begin[axis]);
            }
            if end[axis] < NO_LIMIT {
                self.limits.max[axis] = self.limits.max[axis].min(end[axis]);
            }
        }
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

fn add_global_z(imported: &mut ImportedNode, amount: f32) {
    imported.node.set_global_z(imported.node.global_z() + amount);
    for child in &mut imported.children {
        add_global_z(child, amount);
    }
}
