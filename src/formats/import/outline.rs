//! What an importer makes, and its way into a document.

use std::path::Path;

use crate::{
    art::{ColorProfiles, Grid, Polygon, TileMap},
    base::{Color, Diagnostic},
    document::{Document, ForeignPlace, Index, NodeSpec, SCENE, SceneSpec, TableBuilder, TextSpec, TilesSpec},
    scene::{Content, Node, Settings},
};

pub(crate) struct Outline {
    pub settings: Settings,
    pub children: Vec<ImportedNode>,
}

/// A node with all under it, in a form that an importer can rearrange. Every property of `node` reaches the document.
#[derive(Clone, Default)]
pub(crate) struct ImportedNode {
    pub node: Node,
    pub art: Art,
    pub children: Vec<ImportedNode>,
    /// A comment before the list of its children.
    pub remark: Option<&'static str>,
    /// Where it is written, for findings.
    pub place: Option<ForeignPlace>,
}

/// What a node draws that needs a file, or a font.
#[derive(Clone, Default)]
pub(crate) enum Art {
    #[default]
    None,
    /// The path that `Importer::relative_path` gives, and the colour that is to be transparent.
    Image(String, Option<Color>),
    /// With the path of the image that fills it, if one does.
    Polygon(Box<Polygon>, Option<String>),
    Tiles(Box<TileMap<String>>),
    Text(Box<TextSpec>),
}

/// The state of making a document.
struct Conversion<'a> {
    /// What was imported, for messages.
    file: &'a Path,
    builder: TableBuilder,
    tile_blocks: usize,
    foreign_places: Vec<(Index, ForeignPlace)>,
}

/// What a node's place in the tree decides.
#[derive(Clone, Copy)]
struct Place<'a> {
    parent: Index,
    depth: u16,
    is_layer: bool,
    /// Those of the nearest node around it that has one.
    outer_name: Option<&'a str>,
    outer_foreign_place: Option<&'a ForeignPlace>,
}

impl From<Node> for ImportedNode {
    fn from(node: Node) -> Self {
        Self { node, ..Self::default() }
    }
}

impl ImportedNode {
    pub fn draws(&self) -> bool {
        !matches!(self.art, Art::None) || self.node.draws()
    }
}

impl Outline {
    /// Rounds and checks its values as if they had been written and read. A fault names `file` and its node.
    pub fn into_document(self, file: &Path, color_profiles: ColorProfiles) -> Result<Document, Diagnostic> {
        let mut scene = NodeSpec::of_scene(SceneSpec { version: None, settings: self.settings, color_profiles });
        scene.tidy();
        scene.validate(true).map_err(|fault| fault.in_node(file, None))?;
        let mut conversion =
            Conversion { file, builder: TableBuilder::new(scene), tile_blocks: 0, foreign_places: Vec::new() };
        for child in self.children {
            conversion.add(
                child,
                Place { parent: SCENE, depth: 1, is_layer: false, outer_name: None, outer_foreign_place: None },
            )?;
        }
        Ok(Document::new(conversion.builder.finish(), None).with_foreign_places(conversion.foreign_places))
    }
}

impl Conversion<'_> {
    fn add(&mut self, imported: ImportedNode, place: Place<'_>) -> Result<(), Diagnostic> {
        let ImportedNode { node, art, children, remark, place: foreign_place } = imported;
        let own_name = node.name().to_owned();
        let name = if own_name.is_empty() { place.outer_name } else { Some(own_name.as_str()) };
        let are_layers = node.parallax().is_some();

        let mut spec = art.into_spec(node);
        if remark.is_some() {
            spec.extras_mut().remark = remark;
        }
        spec.become_layer(place.is_layer);
        spec.tidy();
        let index = self.add_spec(spec, !children.is_empty(), place).map_err(|fault| fault.in_node(self.file, name))?;
        let foreign_place = foreign_place.as_ref().or(place.outer_foreign_place);
        self.foreign_places.extend(foreign_place.map(|foreign_place| (index, foreign_place.clone())));
        for child in children {
            self.add(
                child,
                Place {
                    parent: index,
                    depth: place.depth + 1,
                    is_layer: are_layers,
                    outer_name: name,
                    outer_foreign_place: foreign_place,
                },
            )?;
        }
        Ok(())
    }

    fn add_spec(&mut self, spec: NodeSpec, has_children: bool, place: Place<'_>) -> Result<Index, Diagnostic> {
        spec.validate(has_children)?;
        self.tile_blocks += spec.extras().tiles.as_ref().map_or(0, |tiles| tiles.map().grid.block_count());
        Grid::check_blocks(self.tile_blocks)
            .map_err(|error| Diagnostic::error(error.to_string()).hint("split the map"))?;
        self.builder.add(place.parent, place.depth, spec)
    }
}

impl Art {
    fn into_spec(self, node: Node) -> NodeSpec {
        let mut spec = NodeSpec::from(node);
        if !matches!(self, Self::None) {
            spec.node.set_content(Content::None);
        }
        match self {
            Self::None => {}
            Self::Image(path, color_key) => {
                spec.image = Some(path.into());
                if color_key.is_some() {
                    spec.extras_mut().color_key = color_key;
                }
            }
            Self::Polygon(polygon, path) => {
                spec.image = path.map(Into::into);
                spec.extras_mut().polygon = Some(*polygon);
            }
            Self::Tiles(map) => spec.extras_mut().tiles = Some(TilesSpec::new(*map)),
            Self::Text(text) => spec.extras_mut().text = *text,
        }
        spec
    }
}
