//! The `tiles` field: reading it and writing it.

use std::{collections::BTreeMap, sync::Arc};

use glam::{DVec2, I64Vec2, UVec2};
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, de};

use super::{
    field_types::{FieldType, Hex, Invalid, Pair, PixelRegion, Positive, Seconds, Size, Str, field_types, require},
    print::literals::{Record, exact, list, quoted, tidy, tuple},
    records::RECORD,
};
use crate::{
    art::{Cell, Cut, Grid, GridError, MAX_CELLS, TileMap, TileOrder, TileSet},
    base::Color,
};

const ROWS_AT_ONCE: usize = 64;

/// A longer run is never spelled out, so that a few bytes of text cannot take much memory.
const LONG_RUN: u32 = 256;

/// A part of a row.
enum Stretch {
    Cells(Vec<Cell>),
    Run(Cell, u32),
}

/// A tile layer with its images by path. Clones share it, and are then quick to compare.
#[derive(Clone, Debug)]
pub(crate) struct TilesSpec(Arc<TileMap<String>>);

impl TilesSpec {
    pub fn new(mut map: TileMap<String>) -> Self {
        map.sets.sort_by_key(|set| set.first);
        Self(Arc::new(map))
    }

    pub fn map(&self) -> &TileMap<String> {
        &self.0
    }
}

impl PartialEq for TilesSpec {
    fn eq(&self, other: &Self) -> bool {
        // By their texts, since equal cells may lie in blocks of another order.
        Arc::ptr_eq(&self.0, &other.0) || self.0.sets == other.0.sets && print(&self.0) == print(&other.0)
    }
}

field_types! {
    struct TilesRecord(TilesSpec) from ReadMap, takes RECORD;
    read |ReadMap(map)| Ok(TilesSpec::new(map));
    print |tiles| print(tiles.map());
    check |tiles| check(tiles.map());
    tidy |tiles| TilesSpec::new(tidied(tiles.map().clone()));
}

/// It owns what [`TilesFields`] borrows from the text.
struct ReadMap(TileMap<String>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Tiles")]
struct TilesFields<'a> {
    cell: (Positive, Positive),
    grid: Option<(u32, u32)>,
    #[serde(default)]
    order: TileOrder,
    #[serde(default)]
    sets: Vec<SetFields>,
    #[serde(default)]
    animations: BTreeMap<u32, Vec<(u32, Seconds)>>,
    #[serde(default, borrow)]
    chunks: Vec<ChunkFields<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "TileSet")]
struct SetFields {
    first: u32,
    image: Option<String>,
    color_key: Option<Hex>,
    region: Option<PixelRegion>,
    tile: Option<(u32, u32)>,
    #[serde(default)]
    margin: u32,
    #[serde(default)]
    spacing: u32,
    size: Option<Size>,
    #[serde(default)]
    offset: Pair,
    color: Option<Hex>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename = "Chunk")]
struct ChunkFields<'a> {
    #[serde(default)]
    at: (i32, i32),
    #[serde(borrow)]
    rows: Vec<Str<'a>>,
}

impl<'de> Deserialize<'de> for ReadMap {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        TilesFields::deserialize(deserializer)?.into_map().map(Self).map_err(de::Error::custom)
    }
}

impl TilesFields<'_> {
    fn into_map(self) -> Result<TileMap<String>, Invalid> {
        let all_rows = || self.chunks.par_iter().flat_map(|chunk| &chunk.rows).map(|Str(text)| text.as_bytes());
        // A cell takes two bytes, unless it is in a run.
        let most = |row: &[u8]| if row.contains(&b'*') { count(row) } else { row.len().div_ceil(2) as u64 };
        if all_rows().map(most).sum::<u64>() > MAX_CELLS && all_rows().map(count).sum::<u64>() > MAX_CELLS {
            return Err(past_limit(GridError::Cells));
        }
        let mut grid = Grid::default();
        let mut end = I64Vec2::ONE;
        for ChunkFields { at: (column, top), rows } in &self.chunks {
            for (rows, top) in rows.chunks(ROWS_AT_ONCE).zip((i64::from(*top)..).step_by(ROWS_AT_ONCE)) {
                let rows: Vec<_> = rows.par_iter().with_min_len(8).map(|Str(text)| read_row(text.as_bytes())).collect();
                for (row, stretches) in (top..).zip(rows) {
                    let row_end = put_row(&mut grid, [(*column).into(), row], stretches?).map_err(past_limit)?;
                    end = end.max(I64Vec2::new(row_end, row + 1));
                }
            }
        }
        let sets = self.sets.into_iter().map(SetFields::into_set).collect::<Result<_, _>>()?;
        let frames =
            |frames: Vec<(u32, Seconds)>| frames.into_iter().map(|(number, seconds)| (number, seconds.0)).collect();
        Ok(TileMap {
            cell: DVec2::new(self.cell.0.0, self.cell.1.0),
            extent: self.grid.map_or(end.as_uvec2(), UVec2::from),
            order: self.order,
            sets,
            animations: self.animations.into_iter().map(|(number, list)| (number, frames(list))).collect(),
            grid: Arc::new(grid),
        })
    }
}

impl SetFields {
    fn into_set(self) -> Result<TileSet<String>, Invalid> {
        let Self { first, image, color_key, region, tile, margin, spacing, size, offset, color } = self;
        let cut = match (tile, region) {
            (Some(_), Some(_)) => {
                let hint = "`tile` cuts a sheet into many tiles, and `region` makes one";
                return Err(Invalid::new("a set has both `tile` and `region`", Some(hint)));
            }
            (Some(tile), None) => Cut::Sheet { tile: tile.into(), margin, spacing },
            (None, region) => Cut::Single(region.map(|region| region.0)),
        };
        Ok(TileSet {
            first,
            image,
            color_key: color_key.map(|key| key.0),
            cut,
            size: size.map(|size| size.0),
            offset: offset.0,
            color: color.map_or(Color::WHITE, |color| color.0),
        })
    }
}

fn check(map: &TileMap<String>) -> Result<(), Invalid> {
    map.cell.to_array().iter().try_for_each(Positive::check)?;
    for set in &map.sets {
        let is_numbered = (1..=Cell::MAX_NUMBER).contains(&set.first);
        require(is_numbered, "tiles are numbered from 1 to 268435455", Some("0 and `.` are an empty cell"))?;
        set.size.iter().try_for_each(Size::check)?;
        Pair::check(&set.offset)?;
    }
    map.animations.values().flatten().try_for_each(|(_, seconds)| Seconds::check(seconds))?;
    let are_distinct = map.sets.is_sorted_by(|a, b| a.first < b.first);
    require(are_distinct, "two sets have the same `first`", Some("give each its own numbers"))
}

fn tidied(mut map: TileMap<String>) -> TileMap<String> {
    map.cell = map.cell.map(tidy);
    for set in &mut map.sets {
        set.size = set.size.map(|size| size.map(tidy));
        set.offset = set.offset.map(tidy);
    }
    for (_, seconds) in map.animations.values_mut().flatten() {
        *seconds = tidy(*seconds);
    }
    map
}

fn past_limit(error: GridError) -> Invalid {
    Invalid::new(error.to_string(), Some("split the map into scenes that open separately"))
}

fn words(row: &[u8]) -> impl Iterator<Item = &[u8]> {
    row.split(|byte| byte.is_ascii_whitespace() || *byte == b',').filter(|word| !word.is_empty())
}

fn count(row: &[u8]) -> u64 {
    words(row)
        .map(|word| if word.contains(&b'*') { read_word(word).map_or(0, |(_, times)| times.into()) } else { 1 })
        .sum()
}

/// Returns the column after its last.
fn put_row(grid: &mut Grid, [mut column, row]: [i64; 2], stretches: Vec<Stretch>) -> Result<i64, GridError> {
    for stretch in stretches {
        column += match stretch {
            Stretch::Cells(cells) => grid.put([column, row], &cells).map(|()| cells.len() as i64)?,
            Stretch::Run(cell, count) => grid.put_run([column, row], cell, count).map(|()| i64::from(count))?,
        };
    }
    Ok(column)
}

fn read_row(row: &[u8]) -> Result<Vec<Stretch>, Invalid> {
    let mut stretches = Vec::new();
    let mut cells = Vec::with_capacity(row.len() / 2);
    for word in words(row) {
        match read_word(word) {
            Some((cell, 1)) => cells.push(cell),
            Some((cell, times @ LONG_RUN..)) => {
                stretches.extend([Stretch::Cells(std::mem::take(&mut cells)), Stretch::Run(cell, times)]);
            }
            Some((cell, times)) => cells.extend(std::iter::repeat_n(cell, times as usize)),
            None => {
                let forms = "write a number, `.` for none, `7hvd` for flips, or `7*12` for a run";
                return Err(Invalid::new(format!("`{}` is no tile", String::from_utf8_lossy(word)), Some(forms)));
            }
        }
    }
    stretches.push(Stretch::Cells(cells));
    Ok(stretches)
}

fn read_word(word: &[u8]) -> Option<(Cell, u32)> {
    fn digits(word: &[u8]) -> Option<(u32, &[u8])> {
        let (digits, rest) = word.split_at(word.iter().take_while(|byte| byte.is_ascii_digit()).count());
        let add = |number: u32, digit: &u8| number.checked_mul(10)?.checked_add((digit - b'0').into());
        Some((digits.iter().try_fold(0, add).filter(|_| !digits.is_empty())?, rest))
    }
    let (number, mut rest) = word.strip_prefix(b".").map(|rest| (0, rest)).or_else(|| digits(word))?;
    let mut cell = Some(Cell(number)).filter(|_| number <= Cell::MAX_NUMBER)?;
    while let Some((&letter, after)) = rest.split_first() {
        if letter == b'*' {
            return digits(after).filter(|(_, rest)| rest.is_empty()).map(|(times, _)| (cell, times));
        }
        cell.0 |= Cell::FLIPS.iter().find(|(_, known)| *known == char::from(letter))?.0;
        rest = after;
    }
    Some((cell, 1))
}

/// Over several lines, as for a field that is not indented.
fn print(map: &TileMap<String>) -> String {
    const FIELD: &str = "\n    ";
    const ITEM: &str = "\n        ";
    const ROW: &str = "\n            ";
    let mut text = format!("({FIELD}cell: {},", Pair::print(&map.cell));
    text += &format!("{FIELD}grid: {},", Pair::print(&map.extent.as_dvec2()));
    if map.order != TileOrder::default() {
        text += &format!("{FIELD}order: {:?},", map.order);
    }
    let sets: String = map.sets.iter().map(|set| format!("{ITEM}{},", print_set(set))).collect();
    text += &format!("{FIELD}sets: [{sets}{FIELD}],");
    if !map.animations.is_empty() {
        text += &format!("{FIELD}animations: {{");
        for (tile, frames) in &map.animations {
            let frames = list(frames.iter().map(|&(tile, seconds)| format!("({tile}, {})", exact(seconds))));
            text += &format!("{ITEM}{tile}: {frames},");
        }
        text += &format!("{FIELD}}},");
    }
    text += &format!("{FIELD}chunks: [");
    for chunk in map.grid.chunks() {
        let rows: Vec<_> = chunk.rows.iter().map(|row| without_empty_end(row)).collect();
        let first = rows.iter().position(|row| !row.is_empty()).unwrap_or(0);
        let last = rows.iter().rposition(|row| !row.is_empty()).unwrap_or(0);
        text += &format!("{ITEM}(at: ({}, {}), rows: [", chunk.at.x, chunk.at.y + first as i32);
        for row in &rows[first..=last] {
            text.extend([ROW, "\""]);
            write_row(&mut text, row);
            text += "\",";
        }
        text += &format!("{ITEM}]),");
    }
    text + FIELD + "],\n)"
}

fn without_empty_end(row: &[Cell]) -> &[Cell] {
    &row[..row.iter().rposition(|cell| cell.0 != 0).map_or(0, |last| last + 1)]
}

fn print_set(set: &TileSet<String>) -> String {
    let record = Record::default().add("first", set.first).optional("image", set.image.as_deref().map(quoted));
    let record = match set.cut {
        Cut::Single(region) => record.optional("region", region.as_ref().map(PixelRegion::print)),
        Cut::Sheet { tile, margin, spacing } => record
            .add("tile", tuple(tile.as_dvec2().as_ref()))
            .number("margin", margin.into())
            .number("spacing", spacing.into()),
    };
    record
        .optional("color_key", set.color_key.as_ref().map(Hex::print))
        .optional("size", set.size.as_ref().map(Size::print))
        .pair("offset", set.offset)
        .optional("color", (set.color != Color::WHITE).then(|| Hex::print(&set.color)))
        .text()
}

fn write_row(text: &mut String, row: &[Cell]) {
    const SHORTEST_RUN: usize = 4;
    let mut digits = itoa::Buffer::new();
    for run in row.chunk_by(Cell::eq) {
        for cell in if run.len() < SHORTEST_RUN { run } else { &run[..1] } {
            text.push_str(if cell.0 == 0 { "." } else { digits.format(cell.number()) });
            text.extend(Cell::FLIPS.iter().filter(|(flip, _)| cell.has(*flip)).map(|(_, letter)| letter));
            if run.len() >= SHORTEST_RUN {
                text.extend(["*", digits.format(run.len())]);
            }
            text.push(' ');
        }
    }
    text.truncate(text.trim_end().len());
}
