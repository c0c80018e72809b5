//! A `.tmx` for Tiled 1.8 and later. Its parallax origin is the middle of our view at camera (0, 0).

use std::fmt::Write;

use foldhash::HashMap;
use glam::{DVec2, UVec2, Vec4};

use super::{
    copies::{CameraRange, Repeating},
    flat::{self, Band, Paint, Sprite},
    output::Output,
};
use crate::{
    art::{Cell, Chunk, Cut, Image, MAX_CELLS, Region, TileOrder, Tiles},
    base::{Blend, Color, Diagnostic, Rect},
    document::number,
    formats::round_trip::{self, RoundTripMetadata},
    scene::Scene,
};

const LARGEST_CELL: u32 = 32;

struct Writer<'a, 'o> {
    output: &'a mut Output<'o>,
    cell: UVec2,
    /// In cells. `None` for an infinite map, as it takes to hold tiles beyond its size.
    extent: Option<UVec2>,
    order: TileOrder,
    /// The top left of our view at camera (0, 0), in the map.
    corner: DVec2,
    /// The cameras that copies of a repeat are laid out for, and the view at camera (0, 0).
    cameras: CameraRange,
    view: Rect,
    white: Image,
    /// Each tileset's text after its first number, with that number.
    tilesets: Vec<(u32, String)>,
    firsts: HashMap<String, u32>,
    next_number: u32,
    layers: String,
    /// The ids that have been given to layers and to objects.
    ids: [u32; 2],
}

pub(crate) fn write(scene: &Scene, output: &mut Output<'_>) -> Result<String, Diagnostic> {
    let (bands, settings) = (flat::bands(scene, output), scene.settings());
    let (design, window) = (settings.design_size, settings.natural_window());
    let first_grid = bands.iter().flat_map(|band| &band.sprites).find_map(plain_grid);
    let divisor = (1..=LARGEST_CELL).rfind(|&side| window % side == UVec2::ZERO).unwrap_or(1);
    let cell = first_grid.map_or(UVec2::splat(divisor), |tiles| tiles.map().cell.as_uvec2());
    let extent =
        (design / cell.as_dvec2()).ceil().as_uvec2().max(first_grid.map_or(UVec2::ONE, |tiles| tiles.map().extent));
    let mut bounds =
        bands.iter().flat_map(|band| &band.sprites).filter_map(|sprite| plain_grid(sprite)?.map().grid.bounds);
    let is_finite = bounds.all(|[low, high]| {
        low.min_element() >= 0
            && high.as_uvec2().cmplt(extent).all()
            && extent.as_u64vec2().element_product() <= MAX_CELLS
    });
    let mut writer = Writer {
        output,
        cell,
        extent: is_finite.then_some(extent),
        order: first_grid.map_or(TileOrder::default(), |tiles| tiles.map().order),
        corner: DVec2::Y * (f64::from(extent.y) * f64::from(cell.y) - design.y),
        cameras: CameraRange::of(scene).with_y_down(),
        view: Rect { min: DVec2::ZERO, max: flat::widest(design).with_y(design.y) },
        white: Image::from_premultiplied(UVec2::ONE, vec![[255; 4]]),
        tilesets: Vec::new(),
        firsts: HashMap::default(),
        next_number: 1,
        layers: String::new(),
        ids: [0; 2],
    };
    bands.iter().try_for_each(|band| writer.band(band))?;

    let order = match writer.order {
        TileOrder::RightDown => "right-down",
        TileOrder::RightUp => "right-up",
        TileOrder::LeftDown => "left-down",
        TileOrder::LeftUp => "left-up",
    };
    let (origin, [layers, objects]) = (writer.corner + design / 2.0, writer.ids.map(|id| id + 1));
    let mut text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<map version=\"1.8\" orientation=\"orthogonal\" renderorder=\"{order}\" \
         width=\"{}\" height=\"{}\" tilewidth=\"{}\" tileheight=\"{}\" infinite=\"{}\" parallaxoriginx=\"{}\" parallaxoriginy=\"{}\" \
         backgroundcolor=\"{}\" nextlayerid=\"{layers}\" nextobjectid=\"{objects}\">\n {}\n",
        extent.x,
        extent.y,
        cell.x,
        cell.y,
        u8::from(!is_finite),
        number(origin.x),
        number(origin.y),
        color(settings.background),
        property(&round_trip::settings_text(settings)),
    );
    text.extend(
        writer.tilesets.iter().map(|(first, rest)| format!(" <tileset firstgid=\"{first}\" {rest}</tileset>\n")),
    );
    Ok(text + &writer.layers + "</map>\n")
}

/// The sprite's tiles, if Tiled can have them as they are: whole pixels, unscaled and untinted.
fn plain_grid(sprite: &Sprite) -> Option<&Tiles> {
    let Paint::Tiles(tiles) = &sprite.paint else { return None };
    let (map, sides) = (tiles.map(), DVec2::new(sprite.frame.x_axis.x, sprite.frame.y_axis.y));
    let are_plain = map.sets.iter().all(|set| {
        set.image.is_some() && set.size.is_none() && set.color == Color::WHITE && set.offset.fract() == DVec2::ZERO
    });
    (are_plain && sprite.is_upright() && sides.abs_diff_eq(tiles.size(), 1e-6) && map.cell.fract() == DVec2::ZERO)
        .then_some(tiles)
}

impl Writer<'_, '_> {
    fn band(&mut self, band: &Band) -> Result<(), Diagnostic> {
        let label = || &band.name;
        if band.autoscroll != DVec2::ZERO {
            self.output.omitted.add("Tiled does not play autoscroll", label());
        }
        if band.sprites.iter().any(|sprite| sprite.blend != Blend::Normal) {
            self.output.omitted.add("blend modes need Tiled 1.12", label());
        }
        if let [sprite @ Sprite { paint: Paint::Image(image, region), .. }] = &band.sprites[..]
            && let size = region.size.as_dvec2()
            && sprite.frame.matrix2.abs_diff_eq(glam::DMat2::from_diagonal(size), 1e-6)
            && (0..2).all(|axis| band.period[axis] == 0.0 || (band.period[axis] - size[axis]).abs() < 1e-6)
        {
            let repeats: String = ["x", "y"]
                .iter()
                .zip(band.period.to_array())
                .filter(|(_, period)| *period > 0.0)
                .map(|(axis, _)| format!(" repeat{axis}=\"1\""))
                .collect();
            let content = format!("  {}\n", self.image(image, *region, &band.name)?);
            self.layer(
                ("imagelayer", &repeats),
                band,
                sprite,
                (sprite.frame.translation, RoundTripMetadata::default()),
                &content,
            );
            return Ok(());
        }
        let mut loose = Vec::new();
        for sprite in &band.sprites {
            let fits = |tiles: &&Tiles| {
                tiles.map().cell.as_uvec2() == self.cell
                    && tiles.map().order == self.order
                    && band.period == DVec2::ZERO
            };
            match plain_grid(sprite).filter(fits) {
                Some(tiles) => {
                    self.objects(band, &std::mem::take(&mut loose))?;
                    self.tile_layers(band, sprite, tiles)?;
                }
                None => loose.extend(sprite.pieces(self.output)),
            }
        }
        self.objects(band, &loose)
    }

    /// Only a layer has a tint, so each run of sprites that look alike is one. Only an image layer repeats, so
    /// copies are laid out on a layer of their own.
    fn objects(&mut self, band: &Band, sprites: &[Sprite]) -> Result<(), Diagnostic> {
        for run in
            sprites.chunk_by(|a, b| (a.color, a.blend, a.filter, a.visible) == (b.color, b.blend, b.filter, b.visible))
        {
            let (order, period) =
                (("objectgroup", " draworder=\"index\""), (band.period != DVec2::ZERO).then_some(band.period.into()));
            let content = run.iter().map(|sprite| self.object(sprite, DVec2::ZERO)).collect::<Result<String, _>>()?;
            self.layer(
                order,
                band,
                &run[0],
                (DVec2::ZERO, RoundTripMetadata { period, ..RoundTripMetadata::default() }),
                &content,
            );
            let mut content = String::new();
            for sprite in run.iter().filter(|_| period.is_some()) {
                let layer =
                    Repeating { name: &band.name, ratio: band.ratio, period: band.period, sprites: sprites.len() };
                let [columns, rows] = self.cameras.copies(&layer, sprite.bounds(), self.view, self.output);
                for copy in rows
                    .flat_map(|y| columns.clone().map(move |x| DVec2::new(x as f64, y as f64)))
                    .filter(|&copy| copy != DVec2::ZERO)
                {
                    content += &self.object(sprite, copy * band.period)?;
                }
            }
            if period.is_some() {
                self.output.omitted.add("a repeat that is not one unscaled image becomes a row of copies", &band.name);
                self.layer(
                    order,
                    band,
                    &run[0],
                    (DVec2::ZERO, RoundTripMetadata { is_copies: true, ..RoundTripMetadata::default() }),
                    &content,
                );
            }
        }
        Ok(())
    }

    /// It is placed by its lower left corner, and turns about that.
    fn object(&mut self, sprite: &Sprite, shift: DVec2) -> Result<String, Diagnostic> {
        let (image, region) = match &sprite.paint {
            Paint::Image(image, region) => (image.clone(), *region),
            _ => (self.white.clone(), self.white.whole()),
        };
        let mut cell = self.single(&image, region, (&sprite.name, DVec2::ZERO))?;
        let (mut corner, mut across, mut down) =
            (sprite.frame.translation + shift, sprite.frame.x_axis, sprite.frame.y_axis);
        if sprite.is_upright() && across.x < 0.0 {
            (cell, corner, across) = (cell | Cell::HORIZONTAL, corner + across, -across);
        }
        if across.perp_dot(down) < 0.0 {
            (cell, corner, down) = (cell | Cell::VERTICAL, corner + down, -down);
        }
        if across.normalize().dot(down.normalize()).abs() > 1e-6 {
            self.output.omitted.add("skew is left out", &sprite.name);
        }
        self.ids[1] += 1;
        let [x, y, width, height, angle] =
            [(corner + down).x, (corner + down).y, across.length(), down.length(), across.to_angle().to_degrees()]
                .map(number);
        let name = if sprite.name.is_empty() { String::new() } else { format!(" name={}", quoted(&sprite.name)) };
        let rotation = if angle == "0" { String::new() } else { format!(" rotation=\"{angle}\"") };
        Ok(format!(
            "  <object id=\"{}\"{name} gid=\"{cell}\" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"{rotation}/>\n",
            self.ids[1]
        ))
    }

    /// One for each tile of the tallest stack.
    fn tile_layers(&mut self, band: &Band, sprite: &Sprite, tiles: &Tiles) -> Result<(), Diagnostic> {
        let (map, mut numbers) = (tiles.map(), HashMap::default());
        for set in &map.sets {
            let Some(image) = &set.image else { continue };
            let own = |number: u32| map.set_of(number).is_some_and(|other| other.first == set.first);
            let frames = |list: &[(u32, f64)]| {
                list.iter()
                    .map(|(tile, seconds)| {
                        format!("<frame tileid=\"{}\" duration=\"{}\"/>", tile - set.first, (seconds * 1000.0).round())
                    })
                    .collect::<String>()
            };
            let (playable, others): (Vec<_>, Vec<_>) = map
                .animations
                .iter()
                .filter(|(number, _)| own(**number))
                .partition(|(_, list)| list.iter().all(|frame| own(frame.0)));
            let first = match set.cut {
                Cut::Sheet { tile, margin, spacing } => {
                    let animations: String = playable
                        .iter()
                        .map(|(tile, list)| {
                            format!("<tile id=\"{}\"><animation>{}</animation></tile>", *tile - set.first, frames(list))
                        })
                        .collect();
                    let count = ((image.size() + spacing).saturating_sub(UVec2::splat(margin))
                        / (tile + spacing).max(UVec2::ONE))
                    .element_product();
                    let fields = format!(
                        "tilewidth=\"{}\" tileheight=\"{}\" spacing=\"{spacing}\" margin=\"{margin}\" tilecount=\"{count}\"",
                        tile.x, tile.y
                    );
                    let content = self.image(image, image.whole(), &sprite.name)? + &animations;
                    self.tileset(&fields, set.offset, &content, count)
                }
                Cut::Single(region) => {
                    self.single(image, region.unwrap_or(image.whole()), (&sprite.name, set.offset))?
                }
            };
            if !others.is_empty() {
                self.output.omitted.add("tiles that are animated across images stand still, in", &sprite.name);
            }
            let drawn = map
                .grid
                .numbers
                .iter()
                .filter(|&&number| own(number) && set.cut.region(number - set.first, image).is_some());
            numbers.extend(drawn.map(|&number| (number, first + number - set.first)));
        }
        let renumber =
            |cell: &Cell| numbers.get(&cell.number()).map_or(0, |number| number | cell.0 & !Cell::MAX_NUMBER);
        let chunks: Vec<_> = map.grid.chunks().collect();
        for level in chunks.chunk_by(|a, b| a.level == b.level) {
            let cells = match self.extent {
                Some(UVec2 { x: width, y: height }) => {
                    let mut rows = vec![vec![0; width as usize]; height as usize];
                    for Chunk { at, rows: part, .. } in level {
                        for (row, cells) in rows[at.y as usize..].iter_mut().zip(part) {
                            row[at.x as usize..].iter_mut().zip(cells).for_each(|(to, cell)| *to = renumber(cell));
                        }
                    }
                    csv(rows.into_iter())
                }
                None => {
                    let chunk = |Chunk { at, rows, .. }: &Chunk| {
                        let cells = csv(rows.iter().map(|row| row.iter().map(renumber)));
                        format!(
                            "<chunk x=\"{}\" y=\"{}\" width=\"{}\" height=\"{}\">{cells}</chunk>\n",
                            at.x,
                            at.y,
                            rows[0].len(),
                            rows.len()
                        )
                    };
                    level.iter().map(chunk).collect()
                }
            };
            let extent = self.extent.unwrap_or(map.extent);
            let (size, content) = (
                format!(" width=\"{}\" height=\"{}\"", extent.x, extent.y),
                format!("  <data encoding=\"csv\">{cells}</data>\n"),
            );
            self.layer(
                ("layer", &size),
                band,
                sprite,
                (sprite.frame.translation, RoundTripMetadata::default()),
                &content,
            );
        }
        Ok(())
    }

    /// `look` gives its tint, blend, filter and visibility.
    fn layer(
        &mut self,
        (tag, fields): (&str, &str),
        band: &Band,
        look: &Sprite,
        (offset, kept): (DVec2, RoundTripMetadata),
        content: &str,
    ) {
        let (offset, blend) = (self.corner + offset, Some(look.blend).filter(|&blend| blend != Blend::Normal));
        let autoscroll = (band.autoscroll != DVec2::ZERO).then_some([band.autoscroll.x, -band.autoscroll.y]);
        let kept = RoundTripMetadata { follows: Some(band.follows.into()), autoscroll, filter: look.filter, ..kept };
        let tint = color(Color::from_vec4(look.color.with_w(1.0)));
        let optional = [
            (look.color.truncate() != Vec4::ONE.truncate()).then(|| format!(" tintcolor=\"{tint}\"")),
            (look.color.w != 1.0).then(|| format!(" opacity=\"{}\"", look.color.w)),
            (!look.visible).then(|| " visible=\"0\"".to_owned()),
            blend.map(|blend| format!(" mode=\"{blend:?}\"").to_lowercase()),
        ];
        self.ids[0] += 1;
        let name = quoted(&format!("{}{}", band.name, if kept.is_copies { " (copies)" } else { "" }));
        let [x, y, factor_x, factor_y] = [offset.x, offset.y, band.ratio.x, band.ratio.y].map(number);
        let _ = write!(
            self.layers,
            " <{tag} id=\"{}\" name={name}{fields} offsetx=\"{x}\" offsety=\"{y}\" parallaxx=\"{factor_x}\" parallaxy=\"{factor_y}\"{}>\n  {}\n{content} </{tag}>\n",
            self.ids[0],
            optional.into_iter().flatten().collect::<String>(),
            property(&kept.text()),
        );
    }

    /// The number of a tile that is one image.
    fn single(&mut self, image: &Image, region: Region, (name, offset): (&str, DVec2)) -> Result<u32, Diagnostic> {
        let fields =
            format!("tilewidth=\"{}\" tileheight=\"{}\" tilecount=\"1\" columns=\"0\"", region.size.x, region.size.y);
        let content = format!("<tile id=\"0\">{}</tile>", self.image(image, region, name)?);
        Ok(self.tileset(&fields, offset, &content, 1))
    }

    /// Its first number. One that is there already is not added again.
    fn tileset(&mut self, fields: &str, offset: DVec2, content: &str, count: u32) -> u32 {
        let offset = if offset == DVec2::ZERO {
            String::new()
        } else {
            format!("<tileoffset x=\"{}\" y=\"{}\"/>", number(offset.x), number(-offset.y))
        };
        *self.firsts.entry(format!("{fields}>{offset}{content}")).or_insert_with_key(|text| {
            self.tilesets.push((self.next_number, format!("name=\"art {}\" {text}", self.tilesets.len() + 1)));
            self.next_number += count.max(1);
            self.next_number - count.max(1)
        })
    }

    fn image(&mut self, image: &Image, region: Region, name: &str) -> Result<String, Diagnostic> {
        let path = self.output.image(image, region, name)?;
        // Tiled takes what comes before a colon for the scheme of a URL.
        let path = if path.contains(':') && !path.starts_with('.') { format!("./{path}") } else { path };
        Ok(format!("<image source={} width=\"{}\" height=\"{}\"/>", quoted(&path), region.size.x, region.size.y))
    }
}

fn csv(rows: impl Iterator<Item = impl IntoIterator<Item = u32>>) -> String {
    let (mut text, mut digits) = (String::new(), itoa::Buffer::new());
    for row in rows {
        text.push('\n');
        row.into_iter().for_each(|cell| text.extend([digits.format(cell), ","]));
    }
    text.pop();
    text + "\n"
}

fn property(value: &str) -> String {
    format!("<properties><property name=\"{}\" value={}/></properties>", round_trip::KEY, quoted(value))
}

/// XML has no way to write most control characters.
fn quoted(text: &str) -> String {
    let escape = |c: char| match c {
        '&' | '<' | '>' | '"' | '\n' | '\r' | '\t' => format!("&#{};", u32::from(c)),
        _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => char::REPLACEMENT_CHARACTER.to_string(),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

fn color(color @ Color([red, green, blue, alpha]): Color) -> String {
    if color.is_opaque() { color.to_string() } else { format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}") }
}
