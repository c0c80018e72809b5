//! What serde calls for the scene, for a list of nodes, and for each node.

use std::fmt;

use serde::{
    Deserializer,
    de::{DeserializeSeed, MapAccess, SeqAccess, Visitor},
};

use super::{Current, Parser};
use crate::{
    document::{Field, Index, NodeSpec, Place, SCENE, SceneSpec, rules, syntax::errors},
    scene::Parallax,
};

pub(super) struct SceneSeed<'p, 'r, 'de>(pub &'p mut Parser<'r, 'de>);

/// Gives `false` for `None`.
struct ListSeed<'p, 'r, 'de> {
    parser: &'p mut Parser<'r, 'de>,
    list: List,
}

pub(super) struct NodeSeed<'p, 'r, 'de> {
    pub parser: &'p mut Parser<'r, 'de>,
    pub list: List,
}

/// What the nodes of one list share.
#[derive(Clone, Copy)]
pub(super) struct List {
    pub parent: Index,
    pub depth: u16,
    pub are_layers: bool,
    /// It stands in for the start of a node that has no field.
    pub parent_start: u32,
}

impl<'de> Parser<'_, 'de> {
    /// Reads all the fields of `current`, and returns the number of errors in the nodes under it.
    #[inline]
    fn read_fields<A: MapAccess<'de>>(&mut self, mut map: A, current: &mut Current) -> Result<usize, A::Error> {
        let mut errors_below = 0;
        while let Some(field) = self.next_field(&mut map, current)? {
            if field.lists_nodes() {
                let errors_before = self.report.errors();
                self.read_list(&mut map, field, current)?;
                errors_below += self.report.errors() - errors_before;
            } else {
                self.read_field(&mut map, field, current)?;
            }
        }
        Ok(errors_below)
    }

    fn read_list<A: MapAccess<'de>>(
        &mut self,
        map: &mut A,
        field: Field,
        parent: &mut Current,
    ) -> Result<(), A::Error> {
        let list = List {
            parent: parent.index,
            depth: parent.depth + 1,
            are_layers: field == Field::Layers,
            parent_start: parent.start(),
        };
        self.reading = Some(field);
        if !map.next_value_seed(ListSeed { parser: self, list })? {
            parent.present.remove(field);
        }
        self.reading = None;
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for SceneSeed<'_, '_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct("Scene", &[], self)
    }
}

impl<'de> Visitor<'de> for SceneSeed<'_, '_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a scene")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        let Self(parser) = self;
        let mut scene = Current::new(SCENE, 0, NodeSpec::of_scene(SceneSpec::default()));
        parser.read_fields(map, &mut scene)?;
        if scene.strangers > scene.present.iter().count() && !errors::is_named_scene(parser.text) {
            return Err(parser.give_up(scene.start(), None, errors::no_scene()));
        }
        parser.starts[SCENE as usize] = scene.start();
        parser.builder.table.put(SCENE, scene.spec);
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for ListSeed<'_, '_, 'de> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for ListSeed<'_, '_, 'de> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of nodes")
    }

    fn visit_none<E>(self) -> Result<bool, E> {
        Ok(false)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_seq(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<bool, A::Error> {
        self.parser.reading = None;
        while seq.next_element_seed(NodeSeed { parser: self.parser, list: self.list })?.is_some() {}
        Ok(true)
    }
}

impl<'de> DeserializeSeed<'de> for NodeSeed<'_, '_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct("Node", &[], self)
    }
}

impl<'de> Visitor<'de> for NodeSeed<'_, '_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node")
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        let Self { parser, list } = self;
        let index = match parser.builder.add_blank(list.parent, list.depth) {
            Ok(index) => index,
            Err(past_limit) => return Err(parser.give_up(list.parent_start, None, past_limit)),
        };
        parser.starts.push(list.parent_start);
        let errors_before = parser.report.errors();
        let mut current = Current::new(index, list.depth, NodeSpec::default());
        let errors_below = parser.read_fields(map, &mut current)?;

        let start = current.start.unwrap_or(list.parent_start);
        let Current { mut spec, present, .. } = current;
        rules::check(present, list.are_layers, |field, fault| parser.report.add(Place::Key(start, field), fault));
        spec.become_layer(list.are_layers);
        // A `reference` without `layers` has been refused, and must not make a parallax node.
        if present.contains(Field::Layers) != spec.node.parallax().is_some() {
            spec.node.set_parallax(present.contains(Field::Layers).then(Parallax::default));
        }

        if parser.report.errors() > errors_before + errors_below {
            parser.builder.table.faulty.insert(index);
        }
        parser.starts[index as usize] = start;
        parser.builder.table.put(index, spec);
        Ok(())
    }
}
