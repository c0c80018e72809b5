//! Godot's canvas items as our nodes. Godot's Y is down, and its children hang from their parent's origin.

use foldhash::HashMap;
use glam::{DMat2, DVec2, Vec4};

use super::{
    canvas::Canvas,
    control,
    material::{Effect, Material},
    node::Node,
    resources::Resources,
    syntax::ResourceId,
    texture::Texture,
    textures::Textures,
    tile_set::TileSets,
};
use crate::{
    base::{Blend, Color, Diagnostic},
    formats::{
        import::{level::flipped, outline::ImportedNode},
        round_trip::RoundTripMetadata,
    },
    scene::{self, Filter, Rotation},
};

/// Containers that give each child all their room, near enough.
const FILLING_CONTAINERS: [&str; 3] = ["MarginContainer", "PanelContainer", "TabContainer"];
/// The `clip_children` of an item that is only a mask.
const CLIP_ONLY: i32 = 1;

pub(super) struct Items<'a, 'i> {
    pub resources: Resources<'a, 'i>,
    pub(super) textures: Textures,
    pub(super) tile_sets: TileSets,
    materials: HashMap<ResourceId, Material>,
    view: DVec2,
    /// Whether anything that shows has been imported, and so lies behind what comes next.
    has_drawn: bool,
}

/// What an item takes from those above it, besides what our own nodes do.
#[derive(Clone, Copy)]
pub(super) struct Inherited {
    z: f32,
    filter: Option<Filter>,
    material: Option<ResourceId>,
    canvas_tint: Vec4,
    pub repeats: bool,
    pub is_shown: bool,
    /// What a control's anchors are fractions of.
    pub anchor_size: DVec2,
}

/// What an item itself draws, about its origin.
pub(super) struct Drawing {
    pub imported: ImportedNode,
    pub kind: DrawingKind,
}

pub(super) enum DrawingKind {
    /// A plain colour, which under a shader is only a surface to draw on.
    Fill,
    Texture(Texture),
    Other,
}

impl Inherited {
    pub fn on_canvas(canvas: &Canvas<'_>, view: DVec2) -> Self {
        let is_shown = !canvas.layer.is_some_and(Node::is_hidden);
        Self {
            z: 0.0,
            filter: None,
            material: None,
            canvas_tint: canvas.tint,
            repeats: false,
            is_shown,
            anchor_size: view,
        }
    }

    pub fn under(self, item: &Node, view: DVec2) -> Self {
        let fields = &item.fields;
        let z = fields.number("z_index").unwrap_or(0.0) as f32;
        Self {
            z: if fields.is_off("z_as_relative") { z } else { self.z + z },
            filter: match fields.mode("texture_filter", 0) {
                1 | 3 | 5 => Some(Filter::Nearest),
                2 | 4 | 6 => Some(Filter::Linear),
                _ => self.filter,
            },
            material: if fields.is_on("use_parent_material") { self.material } else { fields.resource("material") },
            canvas_tint: self.canvas_tint,
            // 0 inherits, 1 is off, and the higher ones repeat.
            repeats: match fields.mode("texture_repeat", 0) {
                0 => self.repeats,
                mode => mode > 1,
            },
            is_shown: self.is_shown && !item.is_hidden() && fields.color("modulate").w > 0.0,
            anchor_size: item.inner_anchor_size(self.anchor_size, view),
        }
    }
}

impl<'a, 'i> Items<'a, 'i> {
    pub fn new(resources: Resources<'a, 'i>, view: DVec2) -> Self {
        let (textures, tile_sets, materials) = Default::default();
        Self { resources, textures, tile_sets, materials, view, has_drawn: false }
    }

    /// With all that it carries. `None` if nothing in it draws.
    pub fn import(&mut self, item: &Node, outer: Inherited) -> Result<Option<ImportedNode>, Diagnostic> {
        let mut children = self.contents(item, outer.under(item, self.view))?;
        let is_own_drawing = |only: &ImportedNode| only.node.name().is_empty() && only.node.position() == DVec2::ZERO;
        let mut imported = match &children[..] {
            [] => return Ok(None),
            [only] if is_own_drawing(only) && only.node.rotation() == Rotation::Angle(0.0) => children.remove(0),
            _ => ImportedNode { children, ..ImportedNode::default() },
        };
        let transform = item.transform(outer.anchor_size);
        let node = &mut imported.node;
        node.set_name(&name(item));
        node.set_position(flipped(transform.translation));
        set_axes(node, transform.matrix2);
        set_look(node, item);
        Ok(Some(ImportedNode { place: item.place.clone(), ..imported }))
    }

    /// What it draws, without a name, and what it carries, in its own space and from the back to the front.
    pub fn contents(&mut self, item: &Node, inherited: Inherited) -> Result<Vec<ImportedNode>, Diagnostic> {
        let mut behind = Vec::new();
        let mut in_front = Vec::from_iter(self.drawing(item, inherited)?);
        for child in item.carried() {
            if !self.is_lost_in_container(item, child, inherited) {
                let list = if child.fields.is_on("show_behind_parent") { &mut behind } else { &mut in_front };
                list.extend(self.import(child, inherited)?);
            }
        }
        behind.append(&mut in_front);
        self.note_script(item, !behind.is_empty() && inherited.is_shown);
        Ok(behind)
    }

    /// Whether only Godot knows where `container` puts `child`. If so, that is noted.
    pub fn is_lost_in_container(&mut self, container: &Node, child: &Node, inherited: Inherited) -> bool {
        let is_lost = control::is_in_container(child) && !FILLING_CONTAINERS.contains(&&*container.class);
        if is_lost && !child.is_hidden() {
            self.leave_out("interface", child, inherited);
        }
        is_lost
    }

    /// `matters` tells whether anything that the item holds can be seen.
    pub fn note_script(&mut self, item: &Node, matters: bool) {
        let is_playing = |child: &Node| child.class == "AnimationPlayer" && child.fields.get("autoplay").is_some();
        if matters && (item.fields.resource("script").is_some() || item.children.iter().any(|child| is_playing(child)))
        {
            self.resources.left_out.add_driven(&item.name, item.class.starts_with("Parallax"));
        }
    }

    /// Notes that `what` is left out of `item`, if that would have shown.
    pub(super) fn leave_out(&mut self, what: &str, item: &Node, inherited: Inherited) {
        if inherited.is_shown {
            self.resources.left_out.add(what, &item.name);
        }
    }

    /// What the item itself draws, about its origin.
    pub fn drawing(&mut self, item: &Node, inherited: Inherited) -> Result<Option<ImportedNode>, Diagnostic> {
        let Some(Drawing { mut imported, kind }) = self.draw_class(item, inherited)? else { return Ok(None) };
        let material = self.material(inherited.material)?;
        let clips = item.fields.mode("clip_children", 0);
        if clips != 0 {
            self.leave_out("clipping", item, inherited);
        }
        if material.effect != Effect::None {
            self.leave_out("shader or material", item, inherited);
        }
        // Without its shader, an item must not hide what the game shows.
        let blend = match (material.effect, &kind) {
            _ if clips == CLIP_ONLY => return Ok(None),
            (Effect::None, _) => material.blend,
            (Effect::Replaces, _) | (_, DrawingKind::Fill) => return Ok(None),
            (Effect::Cuts, DrawingKind::Texture(texture)) if self.has_drawn && texture.is_opaque() => {
                if !texture.is_dark() {
                    return Ok(None);
                }
                // What such a shader cuts away is the black.
                Blend::Screen
            }
            _ => material.blend,
        };
        self.has_drawn |= inherited.is_shown;
        let canvas_tint = if material.is_unshaded { Vec4::ONE } else { inherited.canvas_tint };
        tint(&mut imported.node, item.fields.color("self_modulate") * canvas_tint);
        let blend = RoundTripMetadata::read(item.metadata()).blend.unwrap_or(blend);
        set_uninherited(&mut imported, inherited, blend);
        Ok(Some(ImportedNode { place: item.place.clone(), ..imported }))
    }

    fn material(&mut self, id: Option<ResourceId>) -> Result<Material, Diagnostic> {
        let Some(id) = id else { return Ok(Material::default()) };
        if !self.materials.contains_key(&id) {
            self.materials.insert(id, Material::read(&mut self.resources, id)?);
        }
        Ok(self.materials[&id])
    }
}

/// Its own, or the one that an export of ours could not give it.
pub(super) fn name(item: &Node) -> String {
    RoundTripMetadata::read(item.metadata()).name.unwrap_or_else(|| item.name.clone())
}

/// Gives `node` the item's colour and visibility, on top of what it has.
pub(super) fn set_look(node: &mut scene::Node, item: &Node) {
    if item.is_canvas_item() {
        node.set_visible(node.visible() && !item.is_hidden());
        tint(node, item.fields.color("modulate"));
    }
}

/// Gives `node` the scale and the rotation that make these `axes`, on top of the scale that it has.
pub(super) fn set_axes(node: &mut scene::Node, axes: DMat2) {
    let is_upright = axes.x_axis.y == 0.0 && axes.y_axis.x == 0.0;
    if is_upright {
        return node.set_scale(node.scale() * DVec2::new(axes.x_axis.x, axes.y_axis.y));
    }
    let flip = if axes.determinant() < 0.0 { -1.0 } else { 1.0 };
    let degrees = |axis: DVec2| (axis.to_angle().to_degrees() * 1e6).round() / 1e6;
    let [across, down] = [axes.x_axis, -(axes.y_axis * flip).perp()].map(degrees);
    node.set_scale(node.scale() * DVec2::new(axes.x_axis.length(), axes.y_axis.length() * flip));
    node.set_rotation(if across == down { Rotation::Angle(across) } else { Rotation::Skew(DVec2::new(down, across)) });
}

pub(super) fn tint(node: &mut scene::Node, color: Vec4) {
    node.set_color(Color::from_vec4((node.color().to_vec4() * color).with_w(1.0)));
    node.set_opacity((node.opacity() * color.w).clamp(0.0, 1.0));
}

/// Our nodes inherit no `global_z`, blend or filter, so each that draws gets its own.
fn set_uninherited(imported: &mut ImportedNode, inherited: Inherited, blend: Blend) {
    if imported.draws() {
        imported.node.set_global_z(imported.node.global_z() + inherited.z);
        imported.node.set_blend(blend);
        imported.node.set_filter(imported.node.filter().or(inherited.filter));
    }
    for child in &mut imported.children {
        set_uninherited(child, inherited, blend);
    }
}
