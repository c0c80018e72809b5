//! The objects that have something to draw: tiles and text.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use foldhash::HashMap;
use glam::{DVec2, UVec2};

use super::{Importer, model, read, tilesets::Tilesets};
use crate::{
    art::{Align, Cell, Grid, Image, TileMap},
    base::{Color, Diagnostic},
    document::TextSpec,
    formats::import::level::flipped,
    formats::import::outline::{Art, ImportedNode},
    scene::{Filter, Node},
};

const TEXT_SIZE: f64 = 16.0;

/// What the objects of one map share.
pub(super) struct Objects<'a> {
    map: &'a Path,
    tilesets: &'a Tilesets,
    templates: HashMap<String, Rc<(model::Object, Tilesets)>>,
    images: HashMap<PathBuf, Image>,
}

impl<'a> Objects<'a> {
    pub fn new(map: &'a Path, tilesets: &'a Tilesets) -> Self {
        Self { map, tilesets, templates: HashMap::default(), images: HashMap::default() }
    }

    /// In the order of drawing.
    pub fn of(&mut self, importer: &mut Importer<'_>, layer: &model::Layer) -> Result<Vec<ImportedNode>, Diagnostic> {
        let mut objects: Vec<_> = layer.objects.iter().collect();
        if layer.draworder != "index" {
            objects.sort_by(|a, b| a.y.total_cmp(&b.y));
        }
        objects.into_iter().filter_map(|object| self.imported(importer, object, &layer.name).transpose()).collect()
    }

    fn imported(
        &mut self,
        importer: &mut Importer<'_>,
        own: &model::Object,
        layer: &str,
    ) -> Result<Option<ImportedNode>, Diagnostic> {
        let template = own.template.as_ref().map(|file| self.template(importer, file)).transpose()?;
        let plain = model::Object::default();
        let (base, base_tilesets) =
            template.as_deref().map_or((&plain, self.tilesets), |(object, tilesets)| (object, tilesets));
        let size = DVec2::new(own.width.or(base.width).unwrap_or(0.0), own.height.or(base.height).unwrap_or(0.0));
        let tile = own.gid.map(|gid| (Cell(gid), self.tilesets)).or(base.gid.map(|gid| (Cell(gid), base_tilesets)));
        let imported = match (tile.filter(|(cell, _)| cell.number() != 0), own.text.as_ref().or(base.text.as_ref())) {
            (Some((cell, tilesets)), _) => self
                .tile(importer, cell, tilesets, size)?
                .ok_or("objects whose tile no tileset has are left out, on the layers"),
            (None, Some(text)) => Ok(self::text(text, size)),
            (None, None) => Err("shapes and points are left out, on the layers"),
        };
        let Ok(mut imported) = imported.inspect_err(|what| importer.omitted.add(*what, layer)) else { return Ok(None) };
        let node = &mut imported.node;
        node.set_name(own.name.as_ref().or(base.name.as_ref()).map_or("", String::as_str));
        node.set_position(flipped(DVec2::new(own.x, own.y)));
        node.set_rotation(own.rotation.or(base.rotation).unwrap_or(0.0));
        node.set_opacity(own.opacity.or(base.opacity).unwrap_or(1.0).clamp(0.0, 1.0));
        node.set_visible(own.visible.or(base.visible).unwrap_or(true));
        if own.rotation.or(base.rotation).is_some_and(|angle| angle % 90.0 != 0.0) {
            node.set_filter(Filter::Linear);
        }
        Ok(Some(imported))
    }

    fn template(
        &mut self,
        importer: &Importer<'_>,
        written: &str,
    ) -> Result<Rc<(model::Object, Tilesets)>, Diagnostic> {
        if !self.templates.contains_key(written) {
            let file = self.map.with_file_name(written);
            let model::Template { tileset, object } = read(importer, &file, "template")?;
            self.templates.insert(
                written.to_owned(),
                Rc::new((object, Tilesets::load(importer, &file, Vec::from_iter(tileset))?)),
            );
        }
        Ok(self.templates[written].clone())
    }

    fn tile(
        &mut self,
        importer: &mut Importer<'_>,
        cell: Cell,
        tilesets: &Tilesets,
        size: DVec2,
    ) -> Result<Option<ImportedNode>, Diagnostic> {
        let number = cell.number();
        let Some((tileset, set)) = tilesets.of(number).and_then(|tileset| Some((tileset, tileset.set(number, size)?)))
        else {
            return Ok(None);
        };
        let Some(file) = set.image else { return Ok(None) };
        if !self.images.contains_key(&file) {
            self.images.insert(file.clone(), importer.image(&file)?);
        }
        let image = &self.images[&file];
        let Some(region) = set.cut.region(number - set.first, image) else { return Ok(None) };
        let natural = region.size.as_dvec2();
        let size = DVec2::select(size.cmpgt(DVec2::ZERO), size, natural);

        // A tile is flipped within its box, and turns about the point that it is aligned by.
        let anchor = alignment(&tileset.data.objectalignment) - tileset.offset() / natural;
        let flips = glam::BVec2::new(cell.has(Cell::HORIZONTAL), cell.has(Cell::VERTICAL));
        let mut node = Node::new().with_size(size).with_anchor(DVec2::select(flips, 1.0 - anchor, anchor));
        node.set_scale(DVec2::select(flips, DVec2::NEG_ONE, DVec2::ONE));
        node.set_filter((size != natural).then_some(Filter::Linear));
        if tileset.frames(number).is_none() {
            node.set_region(Some(region).filter(|&region| region != image.whole()));
            return Ok(Some(ImportedNode {
                art: Art::Image(importer.relative_path(&file)?, set.color_key),
                ..node.into()
            }));
        }
        let mut grid = Grid::default();
        grid.put([0, 0], &[Cell(number)]).expect("one cell is within the limits");
        let mut map = TileMap { extent: UVec2::ONE, ..tilesets.dress(importer, grid, natural)? };
        map.sets.iter_mut().for_each(|set| (set.size, set.offset) = (Some(natural), DVec2::ZERO));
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
fn text(text: &model::Text, size: DVec2) -> ImportedNode {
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
    let (width, anchor) = (Some(size.x).filter(|&width| text.wrap && width > 0.0), DVec2::new(across, up));
    let spec = TextSpec {
        string: text.text.clone(),
        size: Some(text.pixelsize.unwrap_or(TEXT_SIZE).max(1.0)),
        width,
        align,
        ..TextSpec::default()
    };
    let node = Node::new()
        .with_anchor(anchor)
        .with_position(anchor * size)
        .with_color(model::color(&text.color).unwrap_or(Color::BLACK));
    let label = ImportedNode { art: Art::Text(Box::new(spec)), ..node.into() };
    ImportedNode { children: vec![label], ..Node::new().with_size(size.abs()).with_anchor(DVec2::Y).into() }
}
