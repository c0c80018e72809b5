//! Writes nodes as the text that a person would type. It knows the fields that importers set.

use std::fmt::Write;

use glam::DVec2;

use super::{TextSpec, tiles};
use crate::{
    art::{Align, ColorProfiles, Region, TileMap},
    base::{Blend, Color},
    scene::{Content, Node, Placement, Repeat, Rotation, Settings},
};

/// A node, and the files that it names.
#[derive(Clone, Default)]
pub(crate) struct Sketch {
    pub node: Node,
    pub art: Art,
    pub children: Vec<Sketch>,
    /// A comment before the list of its children.
    pub remark: Option<&'static str>,
}

#[derive(Clone, Default)]
pub(crate) enum Art {
    #[default]
    None,
    /// The path as it is written, and the colour that is to be transparent.
    Image(String, Option<Color>),
    Tiles(Box<TileMap<String>>),
    Text(Box<TextSpec>),
}

impl From<Node> for Sketch {
    fn from(node: Node) -> Self {
        Self { node, ..Self::default() }
    }
}

pub(crate) fn write(settings: &Settings, color_profiles: ColorProfiles, children: &[Sketch]) -> String {
    let mut text = "Scene(\n".to_owned();
    text.extend(settings_fields(settings).map(|field| format!("    {field},\n")));
    if color_profiles != ColorProfiles::default() {
        let _ = writeln!(text, "    color_profiles: {color_profiles:?},");
    }
    text += "    children: [\n";
    children.iter().for_each(|child| write_node(&mut text, child, 8));
    text + "    ],\n)\n"
}

/// The design size, and those others that differ from their defaults.
pub(crate) fn settings_fields(settings: &Settings) -> impl Iterator<Item = String> {
    let (
        Settings {
            design_size,
            policy,
            projection,
            background,
            filter,
            camera_start,
            camera_bounds,
            camera_holds_edges,
        },
        usual,
    ) = (settings, Settings::default());
    let bound = |name: &str, corner: DVec2| {
        let [x, y] = corner.to_array().map(|side| if side.is_finite() { number(side) } else { "None".to_owned() });
        (corner.x.is_finite() || corner.y.is_finite()).then(|| format!("{name}: ({x}, {y})"))
    };
    let camera = [
        (*camera_start != DVec2::ZERO).then(|| format!("start: {}", pair(*camera_start))),
        bound("min", camera_bounds.min),
        bound("max", camera_bounds.max),
        camera_holds_edges.then(|| "edges: true".to_owned()),
    ];
    let camera = camera.into_iter().flatten().collect::<Vec<_>>().join(", ");
    let fields = [
        Some(format!("design_size: {}", pair(*design_size))),
        (*policy != usual.policy).then(|| format!("policy: {policy:?}")),
        (*projection != usual.projection).then(|| format!("projection: {projection:?}")),
        filter.map(|filter| format!("filter: {filter:?}")),
        (*background != usual.background).then(|| format!("background: \"{background}\"")),
        (!camera.is_empty()).then(|| format!("camera: ({camera})")),
    ];
    fields.into_iter().flatten()
}

/// A parallax node has a line for each field, and any other node one for all.
fn write_node(text: &mut String, Sketch { node, art, children, remark }: &Sketch, indent: usize) {
    let (mut fields, outer) = (fields(node, art), " ".repeat(indent));
    if node.parallax().is_some() {
        let _ = writeln!(text, "{outer}(");
        text.extend(fields.iter().map(|field| format!("{outer}    {field},\n")));
        text.extend(remark.map(|remark| format!("{outer}    // {remark}\n")));
        let _ = writeln!(text, "{outer}    layers: [");
        children.iter().for_each(|child| write_node(text, child, indent + 8));
        let _ = writeln!(text, "{outer}    ],\n{outer}),");
        return;
    }
    if let Art::Tiles(map) = art {
        fields.push("tiles: ".to_owned());
        let _ = write!(text, "{outer}({}", fields.join(", "));
        tiles::write(text, map, indent);
    } else {
        let _ = write!(text, "{outer}({}", fields.join(", "));
    }
    if !children.is_empty() {
        *text += if fields.is_empty() { "children: [\n" } else { ", children: [\n" };
        children.iter().for_each(|child| write_node(text, child, indent + 4));
        let _ = write!(text, "{outer}]");
    }
    *text += "),\n";
}

fn fields(node: &Node, art: &Art) -> Vec<String> {
    let mut fields = Vec::new();
    macro_rules! field {
        ($is_needed:expr, $($text:tt)*) => {
            if $is_needed {
                fields.push(format!($($text)*));
            }
        };
    }
    field!(!node.name().is_empty(), "name: {}", quoted(node.name()));
    match (art, node.content()) {
        (Art::Image(path, key), _) => {
            fields.push(format!("image: {}", quoted(path)));
            fields.extend(node.region().map(|part| format!("region: {}", region(part))));
            fields.extend(key.map(|key| format!("color_key: \"{key}\"")));
        }
        (Art::Text(text), _) => {
            fields.push(format!("text: {}", quoted(&text.string)));
            fields.extend(text.size.map(|size| format!("font_size: {}", number(size))));
            fields.extend(text.width.map(|width| format!("text_width: {}", number(width))));
            field!(text.align != Align::Left, "text_align: {:?}", text.align);
        }
        (_, Content::Fill(color)) => fields.push(format!("fill: \"{color}\"")),
        (_, Content::Gradient(ends)) => {
            fields.push(format!("gradient: (top: \"{}\", bottom: \"{}\")", ends.top, ends.bottom))
        }
        _ => {}
    }
    fields.extend(node.own_size().map(|size| format!("size: {}", pair(size))));
    match (node.layer(), node.placement()) {
        (Some(layer), _) => {
            fields.push(format!("ratio: {}", factor(layer.ratio)));
            field!(layer.offset != DVec2::ZERO, "offset: {}", pair(layer.offset));
            field!(layer.repeat != Repeat::No, "repeat: {:?}", layer.repeat);
            field!(layer.autoscroll != DVec2::ZERO, "autoscroll: {}", pair(layer.autoscroll));
        }
        (None, Placement::Normalized(fraction)) => fields.push(format!("normalized_position: {}", pair(*fraction))),
        (None, _) => field!(node.position() != DVec2::ZERO, "position: {}", pair(node.position())),
    }
    let reference = node.parallax().unwrap_or_default().reference;
    field!(reference != DVec2::ZERO, "reference: {}", pair(reference));
    field!(node.anchor() != DVec2::ZERO, "anchor: {}", pair(node.anchor()));
    field!(node.scale() != DVec2::ONE, "scale: {}", factor(node.scale()));
    match node.rotation() {
        Rotation::Angle(angle) => field!(angle != 0.0, "rotation: {}", number(angle)),
        Rotation::Skew(angles) => fields.push(format!("rotation_skew: {}", pair(angles))),
        Rotation::Euler(_) | Rotation::Quaternion(_) => unreachable!("no importer turns a node out of its plane"),
    }
    field!(node.z() != 0, "z: {}", node.z());
    field!(node.global_z() != 0.0, "global_z: {}", node.global_z());
    field!(node.color() != Color::WHITE, "color: \"{}\"", node.color());
    field!(node.opacity() != 1.0, "opacity: {}", (node.opacity() * 1000.0).round() / 1000.0);
    field!(node.blend() != Blend::Normal, "blend: {:?}", node.blend());
    fields.extend(node.filter().map(|filter| format!("filter: {filter:?}")));
    field!(!node.visible(), "visible: false");
    fields
}

/// Without the noise of arithmetic in its last digits.
pub(crate) fn number(number: f64) -> String {
    (if number.abs() < 1e6 { (number * 1e9).round() / 1e9 + 0.0 } else { number }).to_string()
}

pub(super) fn pair(pair: DVec2) -> String {
    format!("({}, {})", number(pair.x), number(pair.y))
}

pub(super) fn region(Region { origin, size }: Region) -> String {
    format!("({}, {}, {}, {})", origin.x, origin.y, size.x, size.y)
}

pub(super) fn quoted(text: &str) -> String {
    ron::to_string(text).expect("any string can be written").replace("\\'", "'")
}

fn factor(factor: DVec2) -> String {
    if factor.x == factor.y { number(factor.x) } else { pair(factor) }
}
