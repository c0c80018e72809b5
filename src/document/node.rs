//! From a node's fields to a [`Node`], and the rules on which fields go together.

use glam::DVec3;
use ron::value::RawValue;
use serde::de::MapAccess;

use super::{
    Field::{self, *},
    Place, Report, TextSpec, Want, actions,
    fields::FieldSet,
    parse::{Fields, Parser},
    tiles,
    values::{
        self, Factor, GradientFields, Hex, LayoutFields, LayoutInFields, MarginFields, MarkList, Number, Pair,
        Positive, Str,
    },
};
use crate::{
    base::Diagnostic,
    scene::{Layer, Node, Parallax, Placement, Slot},
};

const OF_LAYER: &[Field] = &[Ratio, Offset, Repeat, Mirror, Autoscroll];
const PLACEMENTS: &[Field] = &[Position, NormalizedPosition, Marks, Layout, LayoutIn];
/// A node has one of each group at most, for the reason given.
const CHOICES: [(&[Field], &str); 6] = [
    (&[NormalizedPosition, Marks, Layout, LayoutIn], "a node is placed by one rule"),
    (&[Rotation, RotationSkew, Rotation3d, RotationQuat], "a node has one rotation"),
    (&[Image, Fill, Gradient, Text, Tiles], "a node draws one thing, so move the other to a child"),
    (&[Tiles, Shader], "a shader works on an image or a fill"),
    (&[Text, Shader], "a shader works on an image or a fill"),
    (&[Children, Layers, Include], "a node has one list under it, so wrap it in a parent to add more"),
];
/// The first fields mean nothing without the last.
const NEEDS: [(&[Field], Field); 6] = [
    (&[Margin], Marks),
    (&[Region, ColorKey], Image),
    (&[Font, FontSize, LineHeight, TextWidth, TextAlign], Text),
    (&[Params], Shader),
    (&[Reference], Layers),
    (&[Mirror], Repeat),
];
/// No rule concerns a plain node that has only these, as nearly all of a large scene's do.
const PLAIN: FieldSet =
    FieldSet::of(&[Name, Position, Size, Anchor, Scale, Rotation, Z, GlobalZ, Color, Opacity, Image, Children]);

/// A node that is being read.
pub(super) struct Draft {
    slot: Slot,
    node: Node,
    is_layer: bool,
    /// What several fields make up together.
    parts: Option<Box<Parts>>,
}

#[derive(Default)]
struct Parts {
    layer: Layer,
    parallax: Parallax,
    marks: crate::scene::Marks,
    text: Option<String>,
    style: TextSpec,
    shader: Option<String>,
    params: Vec<(String, crate::art::Param)>,
    include: Option<String>,
}

impl Draft {
    pub fn new(slot: Slot, is_layer: bool) -> Self {
        Self { slot, node: Node::new(), is_layer, parts: None }
    }

    pub fn read<'de, A: MapAccess<'de>>(
        &mut self,
        parser: &mut Parser<'_, 'de>,
        map: &mut A,
        field: Field,
        fields: &mut Fields,
    ) -> Result<(), A::Error> {
        let Self { node, parts, slot, .. } = self;
        macro_rules! read {
            ($value:pat $(, $type:ty)? => $apply:expr) => {
                if let Some($value) = parser.value$(::<$type, _>)?(map, field, fields)? {
                    $apply;
                }
            };
        }
        macro_rules! parts {
            () => {
                parts.get_or_insert_default()
            };
        }
        match field {
            Name => read!(Str(name) => node.set_name(&name)),
            Tag => read!(tag, i64 => node.set_tag(tag)),
            Data => read!(data, &RawValue => node.set_data(Some(data.trim().get_ron()))),
            Allow => read!(kinds, Vec<crate::scene::FindingKind> => node.set_allow(kinds)),
            Position => read!(Pair(position) => node.set_position(position)),
            PositionZ => read!(Number(z) => node.set_position_z(z)),
            NormalizedPosition => read!(Pair(fraction) => node.set_placement(Placement::Normalized(fraction))),
            Marks => {
                read!(MarkList(marks) => parts!().marks = crate::scene::Marks { margin: parts!().marks.margin, ..marks })
            }
            Margin => read!(margin, MarginFields => parts!().marks.margin = margin.into()),
            Layout => read!(layout, LayoutFields => node.set_placement(Placement::Layout(layout.into()))),
            LayoutIn => read!(layout, LayoutInFields => node.set_placement(Placement::LayoutIn(layout.into()))),
            Size => read!(values::Size(size) => node.set_size(size)),
            Anchor => read!(Pair(anchor) => node.set_anchor(anchor)),
            IgnoreAnchor => read!(ignore, bool => node.set_ignore_anchor(ignore)),
            Scale => read!(Factor(scale) => node.set_scale(scale)),
            ScaleZ => read!(Number(scale) => node.set_scale_z(scale)),
            Rotation => read!(Number(angle) => node.set_rotation(angle)),
            RotationSkew => read!(Pair(angles) => node.set_rotation(crate::scene::Rotation::Skew(angles))),
            Rotation3d => {
                read!([x, y, z], [Number; 3] => node.set_rotation(crate::scene::Rotation::Euler(DVec3::new(x.0, y.0, z.0))))
            }
            RotationQuat => {
                read!(values::Quaternion(quat) => node.set_rotation(crate::scene::Rotation::Quaternion(quat)))
            }
            Skew => read!(Pair(skew) => node.set_skew(skew)),
            Z => read!(z, i32 => node.set_z(z)),
            GlobalZ => read!(Number(z) => node.set_global_z(z as f32)),
            Visible => read!(visible, bool => node.set_visible(visible)),
            Color => read!(Hex(color) => node.set_color(color)),
            Opacity => read!(values::Opacity(opacity) => node.set_opacity(opacity)),
            CascadeColor => read!(cascade, bool => node.set_cascade_color(cascade)),
            CascadeOpacity => read!(cascade, bool => node.set_cascade_opacity(cascade)),
            Filter => read!(filter, crate::scene::Filter => node.set_filter(filter)),
            Blend => read!(blend, crate::base::Blend => node.set_blend(blend)),
            Image => {
                read!(Str(path) => parser.document.entries[*slot as usize].image = Some(parser.image_number(&path, *slot)))
            }
            Region => {
                read!([x, y, width, height], [u32; 4] => node.set_region(crate::art::Region::new(x, y, width, height)))
            }
            ColorKey => read!(Hex(key) => parser.document.wants.push((*slot, Want::ColorKey(key)))),
            Tiles => read!(tiles::Checked(map) => parser.add_tiles(*slot, map, fields.at())?),
            Fill => read!(Hex(color) => node.set_content(color)),
            Gradient => read!(gradient, GradientFields => node.set_content(crate::scene::Gradient::from(gradient))),
            Text => read!(string => parts!().text = Some(string)),
            Font => read!(path => parts!().style.font = Some(path)),
            FontSize => read!(Positive(size) => parts!().style.size = Some(size)),
            LineHeight => read!(Positive(height) => parts!().style.line_height = Some(height)),
            TextWidth => read!(Positive(width) => parts!().style.width = Some(width)),
            TextAlign => read!(align => parts!().style.align = align),
            Shader => read!(path => parts!().shader = Some(path)),
            Params => read!(values::Params(params) => parts!().params = params),
            Actions => read!(list => node.set_actions(actions::unwrap_all(list))),
            Include => read!(path => parts!().include = Some(path)),
            Reference => read!(Pair(reference) => parts!().parallax.reference = reference),
            Ratio => read!(Factor(ratio) => parts!().layer.ratio = ratio),
            Offset => read!(Pair(offset) => parts!().layer.offset = offset),
            Repeat => read!(repeat => parts!().layer.repeat = repeat),
            Mirror => read!(mirror => parts!().layer.mirror = mirror),
            Autoscroll => read!(Pair(speed) => parts!().layer.autoscroll = speed),
            Children | Layers | Version | DesignSize | Policy | Projection | Background | ColorProfiles | Camera => {
                unreachable!("the parser reads lists and the scene's fields itself")
            }
        }
        Ok(())
    }

    pub fn finish(self, parser: &mut Parser<'_, '_>, fields: &Fields) {
        let (Self { slot, mut node, is_layer, parts }, has) = (self, fields.present);
        if is_layer || !has.is_within(PLAIN) {
            check_rules(parser.report, fields, is_layer);
            let Parts { layer, parallax, marks, text, style, shader, params, include } = *parts.unwrap_or_default();
            if is_layer {
                node.set_layer(layer);
                node.set_placement(Placement::Position);
            } else if has.contains(Marks) {
                node.set_placement(marks);
            }
            if has.contains(Layers) {
                node.set_parallax(parallax);
            }
            let wants = [
                text.map(|string| Want::Text(TextSpec { string, ..style })),
                shader.map(|path| Want::Shader { path, params }),
                include.map(|path| Want::Include {
                    path,
                    has_size: has.among(&[Size, Image, Text, Tiles]).next().is_some(),
                }),
            ];
            parser.document.wants.extend(wants.into_iter().flatten().map(|want| (slot, want)));
        }
        parser.document.nodes[slot as usize] = node;
    }
}

fn check_rules(report: &mut Report<'_>, fields: &Fields, is_layer: bool) {
    let has = fields.present;
    let mut refuse = |field: Field, message: &str, hint: &str| {
        let diagnostic = Diagnostic::error(format!("`{}` {message}", field.name())).hint(hint);
        report.add(Place::Name(fields.at(), field), diagnostic);
    };
    if is_layer {
        for field in has.among(PLACEMENTS) {
            refuse(field, "cannot place a layer, whose position follows the camera", "use `offset: (x, y)` instead");
        }
    } else {
        for field in has.among(OF_LAYER) {
            let hint = match field {
                Offset => "use `position`, or list this node in its parent's `layers`",
                _ => "list this node in its parent's `layers` instead of `children`",
            };
            refuse(field, "works only on a layer, and this node is not in `layers`", hint);
        }
        if let Some(rule) = has.among(&[NormalizedPosition, Layout, LayoutIn]).next().filter(|_| has.contains(Position))
        {
            let hint = "remove one of them; a layout has an `offset` of its own";
            refuse(rule, "cannot share a node with `position`", hint);
        }
    }
    for (group, reason) in CHOICES {
        let mut present = has.among(group);
        if let (Some(first), Some(second)) = (present.next(), present.next()) {
            refuse(second, &format!("cannot share a node with `{}`", first.name()), reason);
        }
    }
    for (dependents, needed) in NEEDS.into_iter().filter(|&(_, needed)| !has.contains(needed)) {
        for field in has.among(dependents).filter(|field| is_layer || !OF_LAYER.contains(field)) {
            let hint = format!("add `{}`, or remove `{}`", needed.example(), field.name());
            refuse(field, &format!("does nothing without `{}`", needed.name()), &hint);
        }
    }
}
