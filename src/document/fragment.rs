//! Nodes apart from their document, on their way to another place: copied, duplicated or imported.

use std::{path::Path, sync::Arc};

use glam::DVec2;

use super::{Document, Field, Index, NodeSpec, Report, SCENE, TilesSpec, parse, print, syntax::spans};
use crate::{art::painting::split_reference, base::Diagnostics};

/// A node with all under it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fragment {
    pub spec: NodeSpec,
    pub children: Vec<Fragment>,
}

impl Fragment {
    pub fn of(document: &Document, index: Index) -> Self {
        let children = document.children(index).iter().map(|&child| Self::of(document, child)).collect();
        Self { spec: document.spec(index), children }
    }

    /// Reads nodes that are parted by commas. Each may be a layer or not.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, Diagnostics> {
        let parse = |item: &str| Self::parse(item, false).or_else(|_| Self::parse(item, true));
        spans::items(text, 0).map(|span| parse(&text[span])).collect()
    }

    fn parse(text: &str, is_layer: bool) -> Result<Self, Diagnostics> {
        let mut report = Report::of_text(Path::new("the pasted text"), Arc::new(text.to_owned()));
        match parse::parse_node(&mut report, is_layer).filter(|_| report.is_empty()) {
            Some(table) => Ok(Self::of(&Document::new(table, None), SCENE + 1)),
            None => Err(Diagnostics(report.finish())),
        }
    }

    /// As RON, on one line.
    pub fn text(&self) -> String {
        print::inline_with(&self.spec, self.children.iter().map(Self::text))
    }

    /// As [`NodeSpec::map_paths`], for all of its nodes.
    pub fn map_paths(&mut self, map: &mut impl FnMut(&str) -> String) {
        self.spec.map_paths(map);
        for child in &mut self.children {
            child.map_paths(map);
        }
    }

    /// Makes it fit a place in `layers`, or in `children`. Its offset and its position stand in for each other.
    pub fn become_layer(&mut self, is_layer: bool) {
        if self.spec.is_layer() != is_layer {
            let place = self.place();
            self.spec.become_layer(is_layer);
            self.set_place(place);
        }
    }

    /// Its offset or its position.
    pub fn place(&self) -> DVec2 {
        self.spec.node.layer().map_or(self.spec.node.position(), |layer| layer.offset)
    }

    pub fn set_place(&mut self, place: DVec2) {
        if self.spec.is_layer() {
            self.spec.change_layer(|layer| layer.offset = place);
        } else {
            self.spec.node.set_position(place);
        }
    }
}

impl From<NodeSpec> for Fragment {
    fn from(spec: NodeSpec) -> Self {
        Self { spec, children: Vec::new() }
    }
}

impl NodeSpec {
    /// Replaces the path of each file that it names. The layer of a paint file stays.
    pub fn map_paths(&mut self, map: &mut impl FnMut(&str) -> String) {
        let mut map_image = |written: &str| {
            let (file, _) = split_reference(written);
            map(file) + &written[file.len()..]
        };
        self.image = self.image.take().map(|image| map_image(&image).into());
        if self.extras.is_none() {
            return;
        }
        let extras = self.extras_mut();
        if let Some(tiles) = &extras.tiles {
            let mapped = tiles.map().clone().with_images(|image, _| Some(map_image(&image)));
            extras.tiles = mapped.map(TilesSpec::new);
        }
        for path in [&mut extras.text.font, &mut extras.shader, &mut extras.include].into_iter().flatten() {
            *path = map(path);
        }
    }
}

impl Field {
    /// The fields that [`NodeSpec::map_paths`] changes.
    pub(crate) const NAMING_FILES: [Self; 5] = [Self::Image, Self::Tiles, Self::Font, Self::Shader, Self::Include];

    /// As [`NodeSpec::map_paths`], for the RON of its value.
    pub(crate) fn map_paths(self, value: &str, map: &mut impl FnMut(&str) -> String) -> Option<String> {
        let mut spec = NodeSpec::default();
        parse::read_value(self, value, &mut spec).ok()?;
        spec.map_paths(map);
        self.print(&spec)
    }
}

impl Document {
    /// As [`NodeSpec::map_paths`], for every node. Removed ones count, since undo may bring them back.
    pub fn map_paths(&mut self, map: &mut impl FnMut(&str) -> String) {
        for index in self.indices() {
            let old = self.spec(index);
            let mut new = old.clone();
            new.map_paths(map);
            if new != old {
                self.specs.insert(index, new);
            }
        }
    }
}
