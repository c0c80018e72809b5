//! The objects that have something to draw: tiles and text.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use foldhash::HashMap;
use glam::{DVec2, UVec2};

use super::{Importer, model, read, tilesets::Tilesets};
use crate::{
    art::{Align, Cell, Grid, Image, Painting, TileSet},
    base::{Color, Diagnostic},
    document::TextSpec,
    formats::import::level::flipped,
    formats::import::outline::{Art, ImportedNode},
    scene::{Filter, Node},
};

const TEXT_SIZE: f64 = 16.0;
const UNKNOWN_TILE: &str = "objects whose tile no tileset has are left out, on the layers";

/// What the objects of one map share.
pub(super) struct Objects<'a> {
    map: &'a Path,
    tilesets: &'a Tilesets,
    /// By the path that the map gives.
    templates: HashMap<String, Rc<Template>>,
    images: HashMap<PathBuf, Image>,
}

/// An object in a file of its own, which gives others the fields that they lack.
struct Template {
    object: model::Object,
    tilesets: Tilesets,
}

impl<'a> Objects<'a> {
    pub fn new(map: &'a Path, tilesets: &'a Tilesets) -> Self {
        Self { map, tilesets, templates: HashMap::default(), images: HashMap::default() }
    }

    /// In the order of drawing.
    pub fn import_layer(
        &mut self,
        importer: &mut Importer<'_>,
        layer: &model::Layer,
    ) -> Result<Vec<ImportedNode>, Diagnostic> {
        let mut objects: Vec<_> = layer.objects.iter().collect();
        if layer.draworder != "index" {
            objects.sort_by(|a, b| a.y.total_cmp(&b.y));
        }
        let mut nodes = Vec::new();
        for object in objects {
            if let Some(node) = self.import_object(importer, object, &layer.name)? {
                nodes.push(node);
            }
        }
        Ok(nodes)
    }

    /// `None` if it is left out.
    fn import_object(
        &mut self,
        importer: &mut Importer<'_>,
        object: &model::Object,
        layer_name: &str,
    ) -> Result<Option<ImportedNode>, Diagnostic> {
        let template = object.template.as_ref().map(|file| self.template(importer, file)).transpose()?;
        let blank = model::Object::default();
        let base = template.as_ref().map_or(&blank, |template| &template.object);
        let tilesets = match &template {
            Some(template) if object.gid.is_none() => &template.tilesets,
            _ => self.tilesets,
        };
        let size = DVec2::new(object.width.or(base.width).unwrap_or(0.0), object.height.or(base.height).unwrap_or(0.0));
        let cell = Cell(object.gid.or(base.gid).unwrap_or(0));
        let mut imported = if cell.number() != 0 {
            let Some(tile) = self.tile(importer, cell, tilesets, size, layer_name)? else { return Ok(None) };
            tile
        } else if let Some(text) = object.text.as_ref().or(base.text.as_ref()) {
            text_box(text, size)
        } else {
            importer.omitted.add("shapes and points are left out, on the layers", layer_name);
            return Ok(None);
        };
        let angle = object.rotation.or(base.rotation).unwrap_or(0.0);
        let node = &mut imported.node;
        node.set_name(object.name.as_ref().or(base.name.as_ref()).map_or("", String::as_str));
        node.set_position(flipped(DVec2::new(object.x, object.y)));
        node.set_rotation(angle);
        node.set_opacity(object.opacity.or(base.opacity).unwrap_or(1.0).clamp(0.0, 1.0));
        node.set_visible(object.visible.or(base.visible).unwrap_or(true));
        if angle % 90.0 != 0.0 {
            node.set_filter(Filter::Linear);
        }
        Ok(Some(imported))
    }

    fn template(&mut self, importer: &Importer<'_>, path: &str) -> Result<Rc<Template>, Diagnostic> {
        if !self.templates.contains_key(path) {
            let file = self.map.with_file_name(path);
            let model::Template { tileset, object } = read(importer, &file, "template")?;
            let tilesets = Tilesets::load(importer, &file, Vec::from_iter(tileset))?;
            self.templates.insert(path.to_owned(), Rc::new(Template { object, tilesets }));
        }
        Ok(self.templates[path].clone())
    }

    /// `None` if no tileset has the tile, or its image is missing.
    fn tile(
        &mut self,
        importer: &mut Importer<'_>,
        cell: Cell,
        tilesets: &Tilesets,
        room: DVec2,
        layer_name: &str,
    ) -> Result<Option<ImportedNode>, Diagnostic> {
        let number = cell.number();
        let known = tilesets.of(number).and_then(|tileset| Some((tileset, tileset.set(number, room)?)));
        let Some((tileset, TileSet { image: Some(file), first, cut, color_key, .. })) = known else {
            importer.omitted.add(UNKNOWN_TILE, layer_name);
            return Ok(None);
        };
        let Some(path) = importer.found_image(&file, layer_name) else { return Ok(None) };
        if !self.images.contains_key(&file) {
            self.images.insert(file.clone(), importer.image(&file)?);
        }
        let image = &self.images[&file];
        let Some(region) = cut.region(number - first, image) else {
            importer.omitted.add(UNKNOWN_TILE, layer_name);
            return Ok(None);
        };
        let natural = region.size.as_dvec2();
        let room = DVec2::select(room.cmpgt(DVec2::ZERO), room, natural);
        let size = tileset.fitted(natural, room);

        // A tile is flipped in its place, and turns about the point that its box is aligned by.
        let aligned = 0.5 + (alignment(&tileset.data.objectalignment) - 0.5) * room / size;
        let anchor = aligned - tileset.offset() / natural;
        let flips = glam::BVec2::new(cell.has(Cell::HORIZONTAL), cell.has(Cell::VERTICAL));
        let mut node = Node::new().with_size(size).with_anchor(DVec2::select(flips, 1.0 - anchor, anchor));
        node.set_scale(DVec2::select(flips, DVec2::NEG_ONE, DVec2::ONE));
        if size != natural {
            node.set_filter(Filter::Linear);
        }
        if tileset.frames(number).is_none() && !Painting::has_known_extension(&file) {
            if region != image.whole() {
                node.set_region(region);
            }
            return Ok(Some(ImportedNode { art: Art::Image(path, color_key), ..node.into() }));
        }
        // Only a tile layer plays a tile's frames, and holds a paint file at its first.
        let mut grid = Grid::default();
        grid.put([0, 0], &[Cell(number)]).expect("one cell is within the limits");
        let Some(mut map) = tilesets.tile_map(importer, grid, natural, layer_name) else { return Ok(None) };
        map.extent = UVec2::ONE;
        for set in &mut map.sets {
            set.size = Some(natural);
            set.offset = DVec2::ZERO;
        }
        Ok(Some(ImportedNode { art: Art::Tiles(Box::new(map)), ..node.into() }))
    }
}

fn alignment(name: &str) -> DVec2 {
    match name {
        "topleft" => (0.0, 1.0),
        "top" => (0.5, 1.0),
        "topright" => (1.0, 1.0),
        "left" => (0.0, 0.5),
        "center" => (0.5, 0.5),
        "right" => (1.0, 0.5),
        "bottom" => (0.5, 0.0),
        "bottomright" => (1.0, 0.0),
        _ => (0.0, 0.0),
    }
    .into()
}

/// A box that hangs from its top left corner, with the text in it.
fn text_box(text: &model::Text, size: DVec2) -> ImportedNode {
    let (across, align) = match &*text.halign {
        "center" => (0.5, Align::Center),
        "right" => (1.0, Align::Right),
        _ => (0.0, Align::Left),
    };
    let up = match &*text.valign {
        "center" => 0.5,
        "bottom" => 0.0,
        _ => 1.0,
    };
    let width = if text.wrap && size.x > 0.0 { Some(size.x) } else { None };
    let anchor = DVec2::new(across, up);
    let spec = TextSpec {
        string: Some(text.text.clone()),
        size: Some(text.pixelsize.unwrap_or(TEXT_SIZE).max(1.0)),
        width,
        align: Some(align).filter(|&align| align != Align::Left),
        ..TextSpec::default()
    };
    let node = Node::new()
        .with_anchor(anchor)
        .with_position(anchor * size)
        .with_color(model::color(&text.color).unwrap_or(Color::BLACK));
    let label = ImportedNode { art: Art::Text(Box::new(spec)), ..node.into() };
    ImportedNode { children: vec![label], ..Node::new().with_size(size.abs()).with_anchor(DVec2::Y).into() }
}
