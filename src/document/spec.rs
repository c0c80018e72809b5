//! One node as it is written.

use std::sync::{Arc, LazyLock};

use super::{Field, TilesSpec, field_set::FieldSet};
use crate::{
    art::{Align, ColorProfiles, Param, Polygon},
    base::Color,
    scene::{Layer, Node, Parallax, Settings},
};

/// The fields of a node or of the scene, without the nodes under it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct NodeSpec {
    /// The properties that need no file. A scene takes it over as it is.
    pub node: Node,
    pub image: Option<Arc<str>>,
    /// Out of line, since most nodes have none.
    pub(super) extras: Option<Arc<Extras>>,
}

/// The rarer fields that a [`Node`] cannot hold until their files are read. Paths are as written.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Extras {
    pub color_key: Option<Color>,
    pub tiles: Option<TilesSpec>,
    pub polygon: Option<Polygon>,
    pub text: TextSpec,
    pub shader: Option<String>,
    pub params: Option<Vec<(String, Param)>>,
    pub include: Option<String>,
    /// Present on the scene alone.
    pub scene: Option<Box<SceneSpec>>,
    /// A comment to print before the list of its nodes.
    pub remark: Option<&'static str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TextSpec {
    pub string: Option<String>,
    pub font: Option<String>,
    pub size: Option<f64>,
    pub line_height: Option<f64>,
    pub width: Option<f64>,
    pub align: Option<Align>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SceneSpec {
    pub version: Option<u64>,
    pub settings: Settings,
    /// For the images that this file names.
    pub color_profiles: ColorProfiles,
}

impl NodeSpec {
    pub fn of_scene(scene: SceneSpec) -> Self {
        let mut spec = Self::default();
        *spec.scene_mut() = scene;
        spec
    }

    pub fn extras(&self) -> &Extras {
        static NONE: LazyLock<Extras> = LazyLock::new(Extras::default);
        self.extras.as_deref().unwrap_or_else(|| &NONE)
    }

    pub fn extras_mut(&mut self) -> &mut Extras {
        Arc::make_mut(self.extras.get_or_insert_default())
    }

    pub fn scene(&self) -> Option<&SceneSpec> {
        self.extras().scene.as_deref()
    }

    pub fn scene_mut(&mut self) -> &mut SceneSpec {
        self.extras_mut().scene.get_or_insert_default()
    }

    pub fn is_layer(&self) -> bool {
        self.node.layer().is_some()
    }

    pub fn change_layer(&mut self, change: impl FnOnce(&mut Layer)) {
        let mut layer = self.node.layer().unwrap_or_default();
        change(&mut layer);
        self.node.set_layer(layer);
    }

    /// The field that lists the nodes under it.
    pub fn list_field(&self) -> Field {
        if self.node.parallax().is_some() { Field::Layers } else { Field::Children }
    }

    /// The fields that its text must have: those that are not at their defaults, and those that these need.
    pub(super) fn written_fields(&self) -> FieldSet {
        let mut written = FieldSet::default();
        for field in Field::ALL.into_iter().filter(|field| field.is_set(self)) {
            written.insert(field);
            if let Some(needed) = field.needs().filter(|needed| needed.applies_to(self)) {
                written.insert(needed);
            }
        }
        written
    }

    /// The same with `field` at its default.
    pub(super) fn without(&self, field: Field) -> Self {
        let mut spec = Self::default();
        if self.is_layer() {
            spec.node.set_layer(Layer::default());
        }
        if self.node.parallax().is_some() {
            spec.node.set_parallax(Parallax::default());
        }
        if self.scene().is_some() {
            spec.scene_mut();
        }
        if let Some(remark) = self.extras().remark {
            spec.extras_mut().remark = Some(remark);
        }
        for other in Field::ALL.into_iter().filter(|&other| other != field && other.is_set(self)) {
            other.copy(self, &mut spec);
        }
        spec
    }

    /// Has each field that has a default, at that default.
    pub(super) fn defaults(&self) -> &'static Self {
        static SCENE: LazyLock<NodeSpec> = LazyLock::new(|| NodeSpec::of_scene(SceneSpec::default()));
        static LAYER: LazyLock<NodeSpec> = LazyLock::new(|| Node::new_parallax().with_layer(Layer::default()).into());
        static CHILD: LazyLock<NodeSpec> = LazyLock::new(|| Node::new_parallax().into());
        if self.scene().is_some() {
            &SCENE
        } else if self.is_layer() {
            &LAYER
        } else {
            &CHILD
        }
    }
}

impl Field {
    /// Whether `spec` has a value for it other than the default.
    pub(crate) fn is_set(self, spec: &NodeSpec) -> bool {
        self.applies_to(spec) && !self.is_equal(spec, spec.defaults())
    }

    /// Its value in `spec` as RON, unless that is the default.
    pub(crate) fn print_if_set(self, spec: &NodeSpec) -> Option<String> {
        if self.is_set(spec) { self.print(spec) } else { None }
    }

    /// Whether either sets it to something that the other does not.
    pub(crate) fn differs(self, one: &NodeSpec, other: &NodeSpec) -> bool {
        !self.is_equal(one, other) && (self.is_set(one) || self.is_set(other))
    }

    pub(super) fn lists_nodes(self) -> bool {
        matches!(self, Self::Children | Self::Layers)
    }
}

impl From<Node> for NodeSpec {
    fn from(node: Node) -> Self {
        Self { node, image: None, extras: None }
    }
}
