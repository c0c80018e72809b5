//! Which fields may stand together.

use super::{
    Field::{self, *},
    NodeSpec,
    field_set::FieldSet,
    fields::Owner,
};
use crate::base::Diagnostic;

/// A node has one of each group at most, for the reason given.
const CHOICES: [(FieldSet, &str); 6] = [
    (FieldSet::of(&[NormalizedPosition, Marks, Layout, LayoutIn]), "a node is placed by one rule"),
    (FieldSet::of(&[Rotation, RotationSkew, Rotation3d, RotationQuat]), "a node has one rotation"),
    (FieldSet::of(&[Image, Fill, Gradient, Text, Tiles]), "a node draws one thing, so move the other to a child"),
    (FieldSet::of(&[Tiles, Shader]), "a shader works on an image or a fill"),
    (FieldSet::of(&[Text, Shader]), "a shader works on an image or a fill"),
    (FieldSet::of(&[Children, Layers, Include]), "a node has one list under it, so wrap it in a parent to add more"),
];
const UNLIKE_POLYGON: FieldSet = FieldSet::of(&[Region, Fill, Gradient, Text, Tiles]);
/// They leave nothing for `position` to do.
const FULL_PLACEMENTS: FieldSet = FieldSet::of(&[NormalizedPosition, Layout, LayoutIn]);

/// The fields for which `$test` holds, worked out as the program is compiled.
macro_rules! fields_where {
    (|$field:ident| $test:expr) => {{
        let mut set = FieldSet::EMPTY;
        let mut rest = Field::ALL.as_slice();
        while let [$field, later @ ..] = rest {
            if $test {
                set.insert(*$field);
            }
            rest = later;
        }
        set
    }};
}

const OF_LAYER: FieldSet = fields_where!(|field| matches!(field.owner(), Owner::Layer));
const OF_CHILD: FieldSet = fields_where!(|field| matches!(field.owner(), Owner::Child));
const DEPENDENT: FieldSet = fields_where!(|field| field.needs().is_some());

impl Field {
    pub(super) fn may_stand_in(self, is_scene: bool) -> bool {
        match self.owner() {
            Owner::Scene => is_scene,
            Owner::SceneOrNode => true,
            Owner::Node | Owner::Layer | Owner::Child => !is_scene,
        }
    }

    /// For a field that may not stand where it does.
    pub(super) fn misplaced(self) -> Diagnostic {
        let name = self.name();
        if self.owner() == Owner::Scene {
            Diagnostic::error(format!("unknown field `{name}` in a node"))
                .hint("it belongs to the scene: move it to the top, before `children`")
        } else {
            Diagnostic::error(format!("unknown field `{name}` in a scene"))
                .hint(format!("it belongs to a node: `children: [({})]`", self.example()))
        }
    }
}

/// Gives `refuse` each field that a node with the fields `has` may not have, and why.
#[inline]
pub(super) fn check(has: FieldSet, is_layer: bool, mut refuse: impl FnMut(Field, Diagnostic)) {
    let mut refuse = |field: Field, message: &str, hint: &str| {
        refuse(field, Diagnostic::error(format!("`{}` {message}", field.name())).hint(hint));
    };
    if is_layer {
        for field in has.intersection(OF_CHILD).iter() {
            refuse(field, "cannot place a layer, whose position follows the camera", "use `offset: (x, y)` instead");
        }
    } else {
        for field in has.intersection(OF_LAYER).iter() {
            let hint = match field {
                Offset => "use `position`, or list this node in its parent's `layers`",
                _ => "list this node in its parent's `layers` instead of `children`",
            };
            refuse(field, "works only on a layer, and this node is not in `layers`", hint);
        }
        if has.contains(Position)
            && let Some(rule) = has.intersection(FULL_PLACEMENTS).iter().next()
        {
            let hint = "remove one of them; a layout has an `offset` of its own";
            refuse(rule, "cannot share a node with `position`", hint);
        }
    }
    if has.contains(Polygon) {
        for field in has.intersection(UNLIKE_POLYGON).iter() {
            refuse(
                field,
                "cannot share a node with `polygon`",
                "a polygon is filled with its `colors`, or a whole image",
            );
        }
    }
    for (group, reason) in CHOICES {
        let mut present = has.intersection(group).iter();
        if let (Some(first), Some(second)) = (present.next(), present.next()) {
            refuse(second, &format!("cannot share a node with `{}`", first.name()), reason);
        }
    }
    for field in has.intersection(DEPENDENT).iter() {
        let is_refused = !is_layer && OF_LAYER.contains(field);
        if let Some(needed) = field.needs().filter(|&needed| !has.contains(needed) && !is_refused) {
            let hint = format!("add `{}`, or remove `{}`", needed.example(), field.name());
            refuse(field, &format!("does nothing without `{}`", needed.name()), &hint);
        }
    }
}

/// The first fault that [`check`] finds.
pub(super) fn require(has: FieldSet, is_layer: bool) -> Result<(), Diagnostic> {
    let mut first = None;
    check(has, is_layer, |_, fault| _ = first.get_or_insert(fault));
    first.map_or(Ok(()), Err)
}

impl NodeSpec {
    /// The fields that the rules count, which include its list of nodes.
    pub(super) fn fields(&self, has_children: bool) -> FieldSet {
        let mut fields = self.written_fields();
        if has_children || self.list_field() == Layers {
            fields.insert(self.list_field());
        }
        fields
    }

    /// Holds one that was not read from text to all that reading would.
    pub fn validate(&self, has_children: bool) -> Result<(), Diagnostic> {
        let fields = self.fields(has_children);
        for field in fields.iter() {
            field.check(self).map_err(|invalid| {
                let fault = Diagnostic::from(invalid);
                Diagnostic { message: format!("in `{}`, {}", field.name(), fault.message), ..fault }
            })?;
        }
        require(fields, self.is_layer())
    }

    /// Takes the noise of arithmetic from its numbers.
    pub fn tidy(&mut self) {
        for field in self.written_fields().iter() {
            field.tidy(self);
        }
    }
}
