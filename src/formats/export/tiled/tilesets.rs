//! The tilesets of an exported map. A gid is a tile's number among all of them.

use std::fmt::Write;

use foldhash::HashMap;
use glam::{DVec2, UVec2};

use super::xml;
use crate::{
    art::{Cell, Cut, Image, Region, TileMap},
    base::Diagnostic,
    document::number,
    formats::export::output::Output,
};

pub(super) struct Tilesets {
    xml: String,
    /// By each tileset's XML, less its name and its first gid.
    first_gids: HashMap<String, u32>,
    next_gid: u32,
}

/// The gid of each tile number of one of our tile layers.
#[derive(Default)]
pub(super) struct Gids(HashMap<u32, u32>);

impl Gids {
    /// With the cell's flips. 0 if it draws nothing.
    pub fn of(&self, cell: Cell) -> u32 {
        let flips = cell.0 & !Cell::MAX_NUMBER;
        self.0.get(&cell.number()).map_or(0, |gid| gid | flips)
    }
}

impl Tilesets {
    pub fn new() -> Self {
        Self { xml: String::new(), first_gids: HashMap::default(), next_gid: 1 }
    }

    pub fn into_xml(self) -> String {
        self.xml
    }

    /// Adds a tileset for each set of `map`, which is the layer `name`.
    pub fn add_sets_of(
        &mut self,
        output: &mut Output<'_>,
        map: &TileMap<Image>,
        name: &str,
    ) -> Result<Gids, Diagnostic> {
        let mut gids = Gids::default();
        for set in &map.sets {
            let Some(image) = &set.image else { continue };
            let is_in_set = |number: u32| map.set_of(number).is_some_and(|other| other.first == set.first);
            let mut animations = String::new();
            for (&number, frames) in map.animations.iter().filter(|(number, _)| is_in_set(**number)) {
                if frames.iter().all(|&(frame, _)| is_in_set(frame)) {
                    animations += &animation(number, frames, set.first);
                } else {
                    output.omitted.add("tiles that are animated across images stand still, in", name);
                }
            }
            let first_gid = match set.cut {
                Cut::Sheet { tile, margin, spacing } => {
                    let room = (image.size() + spacing).saturating_sub(UVec2::splat(margin));
                    let count = (room / (tile + spacing).max(UVec2::ONE)).element_product();
                    let attributes = format!(
                        "tilewidth=\"{}\" tileheight=\"{}\" spacing=\"{spacing}\" margin=\"{margin}\" tilecount=\"{count}\"",
                        tile.x, tile.y
                    );
                    let content = xml::image(output, image, image.whole(), name)? + &animations;
                    self.add(&attributes, set.offset, &content, count)
                }
                Cut::Single(region) => {
                    self.add_single(output, image, region.unwrap_or(image.whole()), name, set.offset)?
                }
            };
            for &number in &map.grid.numbers {
                if is_in_set(number) && set.cut.region(number - set.first, image).is_some() {
                    gids.0.insert(number, first_gid + number - set.first);
                }
            }
        }
        Ok(gids)
    }

    /// Adds a tileset whose one tile is `region` of `image`, and returns its gid.
    pub fn add_single(
        &mut self,
        output: &mut Output<'_>,
        image: &Image,
        region: Region,
        name: &str,
        offset: DVec2,
    ) -> Result<u32, Diagnostic> {
        let attributes =
            format!("tilewidth=\"{}\" tileheight=\"{}\" tilecount=\"1\" columns=\"0\"", region.size.x, region.size.y);
        let content = format!("<tile id=\"0\">{}</tile>", xml::image(output, image, region, name)?);
        Ok(self.add(&attributes, offset, &content, 1))
    }

    /// Returns its first gid. One that is there already is not added again.
    fn add(&mut self, attributes: &str, offset: DVec2, content: &str, tile_count: u32) -> u32 {
        let offset = if offset == DVec2::ZERO {
            String::new()
        } else {
            format!("<tileoffset x=\"{}\" y=\"{}\"/>", number(offset.x), number(-offset.y))
        };
        let body = format!("{attributes}>{offset}{content}");
        if let Some(&known) = self.first_gids.get(&body) {
            return known;
        }
        let first_gid = self.next_gid;
        self.next_gid += tile_count.max(1);
        let ordinal = self.first_gids.len() + 1;
        let _ = writeln!(self.xml, " <tileset firstgid=\"{first_gid}\" name=\"art {ordinal}\" {body}</tileset>");
        self.first_gids.insert(body, first_gid);
        first_gid
    }
}

/// For the tile `number` of a set that starts at `first`. Each frame is a tile number with its seconds.
fn animation(number: u32, frames: &[(u32, f64)], first: u32) -> String {
    let frame = |&(tile, seconds): &(u32, f64)| {
        format!("<frame tileid=\"{}\" duration=\"{}\"/>", tile - first, (seconds * 1000.0).round())
    };
    let frames: String = frames.iter().map(frame).collect();
    format!("<tile id=\"{}\"><animation>{frames}</animation></tile>", number - first)
}
