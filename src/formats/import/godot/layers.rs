//! Godot's tree as layers. Each node that moves otherwise than its parent is one, and so is each run of nodes between.
//!
//! A node with layers under it becomes a group: a layer that keeps pace with the camera, and has layers of its own.

use glam::DVec2;

use super::{
    camera::Camera,
    canvas::Canvas,
    control,
    items::{self, Inherited, Items},
    motion::Motion,
    node::Node,
    syntax::Fields,
};
use crate::{
    base::{Diagnostic, Rect},
    document::ForeignPlace,
    formats::{import::outline::ImportedNode, round_trip::RoundTripMetadata},
    scene::{self, Layer, Parallax},
};

pub(super) struct Layers<'t, 'a, 'i> {
    pub items: Items<'a, 'i>,
    pub camera: Camera<'t>,
    /// Whether the view can have another size than the project's.
    pub is_view_free: bool,
}

/// The layers of one parallax node.
#[derive(Default)]
pub(super) struct Group {
    /// What they are measured from, as a fraction from the view's top left. `None` while any point would serve.
    reference: [Option<f64>; 2],
    pub layers: Vec<(ImportedNode, RoundTripMetadata)>,
    /// The motion of the last of them, if that holds a run of plain nodes.
    open_run: Option<Motion>,
}

/// What a node hands on to those that it carries.
#[derive(Clone, Copy)]
struct Context<'t> {
    motion: Motion,
    /// Under the camera, the motion that the node would have if that stood still. Only then does parallax work there.
    resting: Option<Motion>,
    inherited: Inherited,
    /// Those of the `ParallaxBackground`, for the nodes right under it.
    background: Option<&'t Fields>,
    /// The fractions of the view that the node's corners keep to, if it is the view or is anchored to it.
    anchors: Option<Rect>,
}

impl Group {
    /// As a parallax node has it.
    pub fn reference(&self) -> DVec2 {
        let [x, y] = self.reference.map(Option::unwrap_or_default);
        DVec2::new(x, 1.0 - y)
    }

    /// Adds a `layer` that has this `motion`. One that is measured from another point gets a nameless group of its own.
    fn add(&mut self, layer: ImportedNode, motion: &Motion, metadata: RoundTripMetadata) {
        let wanted = motion.reference();
        let shared = [0, 1].map(|axis| self.reference[axis].or(wanted[axis]));
        if (0..2).all(|axis| wanted[axis].is_none() || wanted[axis] == shared[axis]) {
            self.reference = shared;
            return self.push(layer, metadata);
        }
        let own = Self { reference: wanted, layers: vec![(layer, metadata)], open_run: None };
        self.push(own.into_layer("").expect("it has a layer"), RoundTripMetadata::default());
    }

    fn push(&mut self, layer: ImportedNode, metadata: RoundTripMetadata) {
        self.layers.push((layer, metadata));
        self.open_run = None;
    }

    /// As a layer that adds no motion to its own layers. `None` if it has none.
    fn into_layer(self, name: &str) -> Option<ImportedNode> {
        let parallax = Parallax { reference: self.reference() };
        let node = scene::Node::new().with_name(name).with_layer(Layer::default()).with_parallax(parallax);
        let children: Vec<_> = self.layers.into_iter().map(|(layer, _)| layer).collect();
        (!children.is_empty()).then(|| ImportedNode { children, ..node.into() })
    }
}

impl<'t> Layers<'t, '_, '_> {
    /// Adds a canvas to the `top` group, which stands for the scene's `root`.
    pub fn add_canvas(&mut self, canvas: &Canvas<'t>, root: &Node, top: &mut Group) -> Result<(), Diagnostic> {
        // A layer that is a scene of its own is meant for a background.
        static USUAL_BACKGROUND: Fields = Fields(Vec::new());
        let is_lone_layer = root.class == "ParallaxLayer" && canvas.layer.is_none();
        let mut context = Context {
            motion: Motion::world(&self.camera),
            resting: None,
            inherited: Inherited::on_canvas(canvas, self.camera.view),
            background: None,
            anchors: self.is_view_free.then_some(Rect::UNIT),
        };
        top.open_run = None;
        let Some(layer) = canvas.layer else {
            for &item in &canvas.roots {
                if !std::ptr::eq(item, root) {
                    self.visit(item, &context, top)?;
                } else if is_lone_layer {
                    let motion = Motion::canvas(&Node::default(), &self.camera);
                    self.visit(item, &Context { motion, background: Some(&USUAL_BACKGROUND), ..context }, top)?;
                } else {
                    self.add_root(item, &context, top)?;
                }
            }
            return Ok(());
        };
        context.motion = Motion::canvas(layer, &self.camera);
        context.background = (layer.class == "ParallaxBackground").then_some(&layer.fields);
        let mut own = Group::default();
        let is_top = std::ptr::eq(layer, root) && !layer.is_hidden();
        let group = if is_top { &mut *top } else { &mut own };
        for item in &canvas.roots {
            self.visit(item, &context, group)?;
        }
        self.items.note_script(layer, !group.layers.is_empty() && !layer.is_hidden());
        if let Some(mut imported) = own.into_layer(&layer.name) {
            imported.node.set_visible(!layer.is_hidden());
            top.push(imported, RoundTripMetadata::default());
        }
        Ok(())
    }

    /// The group is there already, and also holds other canvases. So its colour and visibility go to each layer.
    fn add_root(&mut self, root: &'t Node, outer: &Context<'t>, top: &mut Group) -> Result<(), Diagnostic> {
        if root.class == "Parallax2D" && !self.holds_layers(root, outer) {
            return self.visit(root, outer, top);
        }
        let first = top.layers.len();
        self.add_contents(root, &self.enter(root, outer), top)?;
        for (layer, _) in &mut top.layers[first..] {
            items::set_look(&mut layer.node, root);
        }
        top.open_run = None;
        Ok(())
    }

    fn visit(&mut self, item: &'t Node, outer: &Context<'t>, group: &mut Group) -> Result<(), Diagnostic> {
        let holds_layers = self.holds_layers(item, outer);
        if !holds_layers && !self.is_layer(item, outer) {
            if let Some(imported) = self.items.import(item, outer.inherited)? {
                self.add_plain(imported, outer.motion.child(glam::DAffine2::IDENTITY), group);
            }
            return Ok(());
        }
        let inner = self.enter(item, outer);
        if item.class.starts_with("Parallax") && inner.motion.is_turned() && inner.inherited.is_shown {
            self.items.resources.left_out.add("turn of a layer's motion", &item.name);
        }
        let name = items::name(item);
        // A stretch is for the control itself, and not for what it carries.
        if holds_layers || item.is_control() && !item.carried().is_empty() {
            let mut own = Group::default();
            self.add_contents(item, &inner, &mut own)?;
            if let Some(mut imported) = own.into_layer(&name) {
                items::set_look(&mut imported.node, item);
                group.push(ImportedNode { place: item.place.clone(), ..imported }, RoundTripMetadata::default());
            }
            return Ok(());
        }
        let children = self.items.contents(item, inner.inherited)?;
        if children.is_empty() && !item.class.starts_with("Parallax") {
            return Ok(());
        }
        let mut node = inner.motion.layer(&name, self.camera.view);
        items::set_look(&mut node, item);
        let kind = ["Parallax2D", "ParallaxLayer"].into_iter().find(|class| item.class == *class).unwrap_or_default();
        let place = item.place.clone().map(|place| ForeignPlace { kind, ..place });
        let layer = ImportedNode { children, place, ..node.into() };
        group.add(layer, &inner.motion, RoundTripMetadata::read(item.metadata()));
        Ok(())
    }

    /// Adds what `item` draws and carries to the group that stands for it.
    fn add_contents(&mut self, item: &'t Node, inner: &Context<'t>, group: &mut Group) -> Result<(), Diagnostic> {
        let count = group.layers.len();
        let (behind, in_front): (Vec<_>, Vec<_>) =
            item.carried().into_iter().partition(|child| child.fields.is_on("show_behind_parent"));
        for child in behind {
            self.visit(child, inner, group)?;
        }
        if let Some(mut drawing) = self.items.drawing(item, inner.inherited)? {
            drawing.node.set_name(&items::name(item));
            self.add_plain(drawing, inner.motion, group);
        }
        for child in in_front {
            if !self.items.is_lost_in_container(item, child, inner.inherited) {
                self.visit(child, inner, group)?;
            }
        }
        self.items.note_script(item, group.layers.len() > count && inner.inherited.is_shown);
        Ok(())
    }

    /// It joins its plain neighbours in a nameless layer.
    fn add_plain(&self, imported: ImportedNode, motion: Motion, group: &mut Group) {
        match group.layers.last_mut() {
            Some((last, _)) if group.open_run == Some(motion) => last.children.push(imported),
            _ => {
                let node = motion.layer("", self.camera.view);
                let layer = ImportedNode { place: imported.place.clone(), children: vec![imported], ..node.into() };
                group.add(layer, &motion, RoundTripMetadata::default());
                let is_wrapped = group.layers.last().is_some_and(|(last, _)| last.node.parallax().is_some());
                group.open_run = (!is_wrapped).then_some(motion);
            }
        }
    }

    fn enter(&self, item: &'t Node, outer: &Context<'t>) -> Context<'t> {
        let inherited = outer.inherited.under(item, self.camera.view);
        let anchors = view_anchors(item, outer.anchors);
        let transform = item.transform(outer.inherited.anchor_size);
        let plain = outer.motion.child(transform);
        let resting = match &*item.class {
            "Parallax2D" => None,
            _ if self.camera.is(item) => Some(plain),
            _ => outer.resting.map(|resting| resting.child(transform)),
        };
        let motion = match (self.parallax_motion(item, outer), anchors) {
            (Some(motion), _) => motion,
            _ if self.camera.is(item) => plain.with_camera(&self.camera),
            (None, Some(anchors)) if item.is_control() => {
                plain.anchored(anchors, inherited.anchor_size, self.camera.view)
            }
            _ => plain,
        };
        Context { motion, resting, inherited, background: None, anchors }
    }

    fn parallax_motion(&self, item: &Node, outer: &Context<'t>) -> Option<Motion> {
        match (&*item.class, outer.background) {
            ("Parallax2D", _) => Some(outer.resting.unwrap_or(outer.motion).parallax_2d(item, &self.camera)),
            ("ParallaxLayer", Some(background)) => Some(outer.motion.parallax_layer(item, background, &self.camera)),
            _ => None,
        }
    }

    /// Whether it moves otherwise than its parent.
    fn is_layer(&self, item: &Node, outer: &Context<'t>) -> bool {
        item.class == "Parallax2D"
            || item.class == "ParallaxLayer" && outer.background.is_some()
            || self.camera.is(item) && !item.children.is_empty()
            || item.is_control() && view_anchors(item, outer.anchors).is_some()
    }

    fn holds_layers(&self, item: &Node, outer: &Context<'t>) -> bool {
        let inner = Context { background: None, anchors: view_anchors(item, outer.anchors), ..*outer };
        let mut carried = item.children.iter().filter(|child| item.carries(child));
        carried
            .any(|child| self.is_layer(child, &inner) || !child.children.is_empty() && self.holds_layers(child, &inner))
    }
}

/// As [`Context::anchors`], for an item under one that has `outer`. `None` if the view's size does not change it.
fn view_anchors(item: &Node, outer: Option<Rect>) -> Option<Rect> {
    let outer = outer?;
    if !item.is_canvas_item() {
        return Some(Rect::UNIT);
    }
    let anchors = item.is_control().then(|| outer.part(control::anchors(item)))?;
    (anchors.min != outer.min || anchors.max != outer.min).then_some(anchors)
}
