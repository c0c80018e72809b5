//! A `.tmx` for Tiled 1.8 and later. Its parallax origin is the middle of our view at camera (0, 0).

mod cells;
mod tilesets;
mod xml;

use std::fmt::Write;

use glam::{DMat2, DVec2, UVec2, Vec3};

use self::tilesets::Tilesets;
use super::{
    copies::{CameraRange, Repeating, largest_view},
    flatten::{self, FlatLayer},
    output::Output,
    sprite::{Paint, Sprite},
};
use crate::{
    art::{Cell, Image, MAX_CELLS, Region, TileOrder, Tiles},
    base::{Blend, Color, Diagnostic, Rect},
    document::number,
    formats::round_trip::{self, RoundTripMetadata},
    scene::{Scene, Settings},
};

/// In pixels, for a map that has no tile layer to take its cell from.
const LARGEST_CELL: u32 = 32;
const EPSILON: f64 = 1e-6;

/// The one grid that all of a map's tile layers share.
struct MapGrid {
    cell: UVec2,
    /// In cells.
    extent: UVec2,
    /// Only an infinite map holds tiles beyond its extent.
    is_infinite: bool,
    order: TileOrder,
}

struct Writer<'a, 'o> {
    output: &'a mut Output<'o>,
    grid: MapGrid,
    /// The top left of our view at camera (0, 0), in the map.
    corner: DVec2,
    /// The cameras that copies of a repeat are laid out for, and the view at camera (0, 0).
    cameras: CameraRange,
    view: Rect,
    /// The tile of a fill.
    white: Image,
    tilesets: Tilesets,
    /// The XML of the layers so far.
    layers: String,
    layer_count: u32,
    object_count: u32,
}

/// One of Tiled's layers, to be written.
struct Element<'a> {
    tag: &'a str,
    /// Those that only this kind of layer has, each after a space.
    attributes: &'a str,
    /// Gives the tint, blend, filter and visibility.
    style: &'a Sprite,
    offset: DVec2,
    metadata: RoundTripMetadata,
    content: &'a str,
}

pub(crate) fn write(scene: &Scene, output: &mut Output<'_>) -> Result<String, Diagnostic> {
    let layers = flatten::layers(scene, output);
    let settings = scene.settings();
    let design_size = settings.design_size;
    let grid = MapGrid::of(&layers, settings);
    let map_height = f64::from(grid.extent.y) * f64::from(grid.cell.y);
    let mut writer = Writer {
        output,
        grid,
        corner: DVec2::Y * (map_height - design_size.y),
        cameras: CameraRange::of(scene).with_y_down(),
        view: Rect { min: DVec2::ZERO, max: largest_view(design_size).with_y(design_size.y) },
        white: Image::from_premultiplied(UVec2::ONE, vec![[255; 4]]),
        tilesets: Tilesets::new(),
        layers: String::new(),
        layer_count: 0,
        object_count: 0,
    };
    for layer in &layers {
        writer.layer(layer)?;
    }
    Ok(writer.finish(settings))
}

impl MapGrid {
    /// That of the first tile layer, if there is one.
    fn of(layers: &[FlatLayer], settings: &Settings) -> Self {
        let sprites = layers.iter().flat_map(|layer| &layer.sprites);
        let maps: Vec<_> = sprites.filter_map(native_tiles).map(Tiles::map).collect();
        let (cell, least_extent, order) = match maps.first() {
            Some(map) => (map.cell.as_uvec2(), map.extent, map.order),
            None => {
                let window = settings.natural_window();
                let side = (1..=LARGEST_CELL).rfind(|&side| window % side == UVec2::ZERO).unwrap_or(1);
                (UVec2::splat(side), UVec2::ONE, TileOrder::default())
            }
        };
        let extent = (settings.design_size / cell.as_dvec2()).ceil().as_uvec2().max(least_extent);
        let is_too_large = extent.as_u64vec2().element_product() > MAX_CELLS;
        let is_infinite = maps
            .iter()
            .filter_map(|map| map.grid.bounds)
            .any(|[low, high]| is_too_large || low.min_element() < 0 || high.as_uvec2().cmpge(extent).any());
        Self { cell, extent, is_infinite, order }
    }

    fn can_hold(&self, tiles: &Tiles) -> bool {
        tiles.map().cell.as_uvec2() == self.cell && tiles.map().order == self.order
    }
}

/// The sprite's tiles, if Tiled can have them as they are: whole pixels, unscaled and untinted.
fn native_tiles(sprite: &Sprite) -> Option<&Tiles> {
    let Paint::Tiles(tiles) = &sprite.paint else { return None };
    let map = tiles.map();
    let has_plain_sets = map.sets.iter().all(|set| {
        set.image.is_some() && set.size.is_none() && set.color == Color::WHITE && set.offset.fract() == DVec2::ZERO
    });
    let sides = DVec2::new(sprite.frame.x_axis.x, sprite.frame.y_axis.y);
    let is_unscaled = sprite.is_axis_aligned() && sides.abs_diff_eq(tiles.size(), EPSILON);
    (has_plain_sets && is_unscaled && map.cell.fract() == DVec2::ZERO).then_some(tiles)
}

/// The layer's art, if an image layer can show it: one unscaled image that repeats edge to edge, or not at all.
fn native_image(layer: &FlatLayer) -> Option<(&Image, Region)> {
    let [Sprite { paint: Paint::Image(image, region), frame, .. }] = &layer.sprites[..] else { return None };
    let size = region.size.as_dvec2();
    let is_unscaled = frame.matrix2.abs_diff_eq(DMat2::from_diagonal(size), EPSILON);
    let fits_period = |axis: usize| layer.period[axis] == 0.0 || (layer.period[axis] - size[axis]).abs() < EPSILON;
    (is_unscaled && fits_period(0) && fits_period(1)).then_some((image, *region))
}

fn have_same_style(a: &Sprite, b: &Sprite) -> bool {
    a.color == b.color && a.blend == b.blend && a.filter == b.filter && a.visible == b.visible
}

impl Writer<'_, '_> {
    fn finish(self, settings: &Settings) -> String {
        let MapGrid { cell, extent, is_infinite, order } = self.grid;
        let order = match order {
            TileOrder::RightDown => "right-down",
            TileOrder::RightUp => "right-up",
            TileOrder::LeftDown => "left-down",
            TileOrder::LeftUp => "left-up",
        };
        let origin = self.corner + settings.design_size / 2.0;
        let attributes = [
            ("version", "1.8".to_owned()),
            ("orientation", "orthogonal".to_owned()),
            ("renderorder", order.to_owned()),
            ("width", extent.x.to_string()),
            ("height", extent.y.to_string()),
            ("tilewidth", cell.x.to_string()),
            ("tileheight", cell.y.to_string()),
            ("infinite", u8::from(is_infinite).to_string()),
            ("parallaxoriginx", number(origin.x)),
            ("parallaxoriginy", number(origin.y)),
            ("backgroundcolor", xml::color(settings.background)),
            ("nextlayerid", (self.layer_count + 1).to_string()),
            ("nextobjectid", (self.object_count + 1).to_string()),
        ];
        let attributes = attributes.map(|(name, value)| xml::attribute(name, &value)).concat();
        let metadata = xml::metadata(&round_trip::settings_text(settings));
        let tilesets = self.tilesets.into_xml();
        let layers = self.layers;
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map{attributes}>\n {metadata}\n{tilesets}{layers}</map>\n"
        )
    }

    /// As one of Tiled's layers or several.
    fn layer(&mut self, layer: &FlatLayer) -> Result<(), Diagnostic> {
        if layer.autoscroll != DVec2::ZERO {
            self.output.omitted.add("Tiled does not play autoscroll", &layer.name);
        }
        if layer.sprites.iter().any(|sprite| sprite.blend != Blend::Normal) {
            self.output.omitted.add("blend modes need Tiled 1.12", &layer.name);
        }
        if let Some((image, region)) = native_image(layer) {
            return self.image_layer(layer, image, region);
        }
        let mut objects = Vec::new();
        for sprite in &layer.sprites {
            match native_tiles(sprite) {
                Some(tiles) if self.grid.can_hold(tiles) && layer.period == DVec2::ZERO => {
                    self.object_layers(layer, &objects)?;
                    objects.clear();
                    self.tile_layers(layer, sprite, tiles)?;
                }
                _ => objects.extend(sprite.split_tiles(self.output)),
            }
        }
        self.object_layers(layer, &objects)
    }

    fn image_layer(&mut self, layer: &FlatLayer, image: &Image, region: Region) -> Result<(), Diagnostic> {
        let sprite = &layer.sprites[0];
        let mut attributes = String::new();
        if layer.period.x > 0.0 {
            attributes += &xml::attribute("repeatx", "1");
        }
        if layer.period.y > 0.0 {
            attributes += &xml::attribute("repeaty", "1");
        }
        let image = xml::image(self.output, image, region, &layer.name)?;
        let element = Element {
            tag: "imagelayer",
            attributes: &attributes,
            style: sprite,
            offset: sprite.frame.translation,
            metadata: RoundTripMetadata::default(),
            content: &format!("  {image}\n"),
        };
        self.element(layer, element);
        Ok(())
    }

    /// Only a layer has a tint, so each run of sprites that look alike is one. Only an image layer repeats, so
    /// copies are laid out on a layer of their own.
    fn object_layers(&mut self, layer: &FlatLayer, sprites: &[Sprite]) -> Result<(), Diagnostic> {
        let period = (layer.period != DVec2::ZERO).then_some(layer.period.into());
        let repeating = Repeating { ratio: layer.ratio, period: layer.period, sprites: sprites.len() };
        for run in sprites.chunk_by(have_same_style) {
            let mut originals = String::new();
            for sprite in run {
                originals += &self.object(sprite, DVec2::ZERO)?;
            }
            self.object_group(layer, &run[0], RoundTripMetadata { period, ..Default::default() }, &originals);
            if period.is_some() {
                self.output.omitted.add("a repeat that is not one unscaled image becomes a row of copies", &layer.name);
                let mut copies = String::new();
                for sprite in run {
                    copies += &self.copies(sprite, &repeating, &layer.name)?;
                }
                self.object_group(layer, &run[0], RoundTripMetadata { is_copies: true, ..Default::default() }, &copies);
            }
        }
        Ok(())
    }

    fn object_group(&mut self, layer: &FlatLayer, style: &Sprite, metadata: RoundTripMetadata, content: &str) {
        let attributes = &xml::attribute("draworder", "index");
        self.element(layer, Element { tag: "objectgroup", attributes, style, offset: DVec2::ZERO, metadata, content });
    }

    /// The objects that repeat `sprite`, less the original.
    fn copies(&mut self, sprite: &Sprite, repeating: &Repeating, layer_name: &str) -> Result<String, Diagnostic> {
        let copies = self.cameras.copies(repeating, sprite.bounds(), self.view);
        if let Some(shortfall) = copies.shortfall {
            self.output.omitted.add(shortfall, layer_name);
        }
        let mut objects = String::new();
        for row in copies.rows {
            for column in copies.columns.clone() {
                if column != 0 || row != 0 {
                    objects += &self.object(sprite, DVec2::new(column as f64, row as f64) * repeating.period)?;
                }
            }
        }
        Ok(objects)
    }

    /// It is placed by its lower left corner, and turns about that.
    fn object(&mut self, sprite: &Sprite, shift: DVec2) -> Result<String, Diagnostic> {
        let (image, region) = match &sprite.paint {
            Paint::Image(image, region) => (image, *region),
            _ => (&self.white, self.white.whole()),
        };
        let mut gid = self.tilesets.add_single(self.output, image, region, &sprite.name, DVec2::ZERO)?;
        let mut top_left = sprite.frame.translation + shift;
        let mut across = sprite.frame.x_axis;
        let mut down = sprite.frame.y_axis;
        if sprite.is_axis_aligned() && across.x < 0.0 {
            gid |= Cell::HORIZONTAL;
            top_left += across;
            across = -across;
        }
        if across.perp_dot(down) < 0.0 {
            gid |= Cell::VERTICAL;
            top_left += down;
            down = -down;
        }
        if across.normalize().dot(down.normalize()).abs() > EPSILON {
            self.output.omitted.add("skew is left out", &sprite.name);
        }
        self.object_count += 1;
        let id = self.object_count;
        let name = if sprite.name.is_empty() { String::new() } else { xml::attribute("name", &sprite.name) };
        let [x, y] = (top_left + down).to_array().map(number);
        let width = number(across.length());
        let height = number(down.length());
        let angle = number(across.to_angle().to_degrees());
        let rotation = if angle == "0" { String::new() } else { xml::attribute("rotation", &angle) };
        Ok(format!(
            "  <object id=\"{id}\"{name} gid=\"{gid}\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"{rotation}/>\n"
        ))
    }

    /// One for each tile of the tallest stack.
    fn tile_layers(&mut self, layer: &FlatLayer, sprite: &Sprite, tiles: &Tiles) -> Result<(), Diagnostic> {
        let map = tiles.map();
        let gids = self.tilesets.add_sets_of(self.output, map, &sprite.name)?;
        let extent = if self.grid.is_infinite { map.extent } else { self.grid.extent };
        let attributes = format!(" width=\"{}\" height=\"{}\"", extent.x, extent.y);
        let chunks: Vec<_> = map.grid.chunks().collect();
        for level in chunks.chunk_by(|a, b| a.level == b.level) {
            let cells =
                if self.grid.is_infinite { cells::in_chunks(level, &gids) } else { cells::whole(level, extent, &gids) };
            let element = Element {
                tag: "layer",
                attributes: &attributes,
                style: sprite,
                offset: sprite.frame.translation,
                metadata: RoundTripMetadata::default(),
                content: &format!("  <data encoding=\"csv\">{cells}</data>\n"),
            };
            self.element(layer, element);
        }
        Ok(())
    }

    fn element(&mut self, layer: &FlatLayer, element: Element<'_>) {
        let Element { tag, attributes, style, offset, mut metadata, content } = element;
        metadata.follows = Some(layer.follows.into());
        metadata.filter = style.filter;
        if layer.autoscroll != DVec2::ZERO {
            metadata.autoscroll = Some([layer.autoscroll.x, -layer.autoscroll.y]);
        }
        self.layer_count += 1;
        let id = self.layer_count;
        let suffix = if metadata.is_copies { " (copies)" } else { "" };
        let name = xml::attribute("name", &format!("{}{suffix}", layer.name));
        let [x, y] = (self.corner + offset).to_array().map(number);
        let [ratio_x, ratio_y] = layer.ratio.to_array().map(number);
        let style = style_attributes(style);
        let metadata = xml::metadata(&metadata.text());
        let _ = write!(
            self.layers,
            " <{tag} id=\"{id}\"{name}{attributes} offsetx=\"{x}\" offsety=\"{y}\" \
             parallaxx=\"{ratio_x}\" parallaxy=\"{ratio_y}\"{style}>\n  {metadata}\n{content} </{tag}>\n",
        );
    }
}

/// Those that differ from Tiled's defaults.
fn style_attributes(sprite: &Sprite) -> String {
    let mut attributes = String::new();
    if sprite.color.truncate() != Vec3::ONE {
        attributes += &xml::attribute("tintcolor", &xml::color(Color::from_vec4(sprite.color.with_w(1.0))));
    }
    if sprite.color.w != 1.0 {
        attributes += &xml::attribute("opacity", &sprite.color.w.to_string());
    }
    if !sprite.visible {
        attributes += &xml::attribute("visible", "0");
    }
    if sprite.blend != Blend::Normal {
        attributes += &xml::attribute("mode", &format!("{:?}", sprite.blend).to_lowercase());
    }
    attributes
}
