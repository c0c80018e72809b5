//! The `tiles` field: reading it and writing it.

use std::{collections::BTreeMap, fmt::Write, sync::Arc};

use glam::{DVec2, I64Vec2, UVec2};
use rayon::prelude::*;
use serde::{Deserialize, Deserializer, de};

use super::{
    syntax_error::HINT,
    values::{Hex, Pair, Positive, Seconds, Size, Str, require},
    write::{number, pair, quoted, region},
};
use crate::{
    art::{Cell, Cut, Grid, GridError, MAX_CELLS, Region, TileMap, TileOrder, TileSet},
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

pub(super) struct Checked(pub TileMap<String>);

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
    region: Option<[u32; 4]>,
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

impl<'de> Deserialize<'de> for Checked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        TilesFields::deserialize(deserializer)?.check().map(Self).map_err(de::Error::custom)
    }
}

impl TilesFields<'_> {
    fn check(self) -> Result<TileMap<String>, String> {
        let all_rows = || self.chunks.par_iter().flat_map(|chunk| &chunk.rows).map(|Str(text)| text.as_bytes());
        // A cell takes two bytes, unless it is in a run.
        let most = |row: &[u8]| if row.contains(&b'*') { count(row) } else { row.len().div_ceil(2) as u64 };
        if all_rows().map(most).sum::<u64>() > MAX_CELLS && all_rows().map(count).sum::<u64>() > MAX_CELLS {
            return Err(past_limit(GridError::Cells));
        }
        let (mut grid, mut end) = (Grid::default(), I64Vec2::ONE);
        for ChunkFields { at: (column, top), rows } in &self.chunks {
            for (rows, top) in rows.chunks(ROWS_AT_ONCE).zip((i64::from(*top)..).step_by(ROWS_AT_ONCE)) {
                let rows: Vec<_> = rows.par_iter().with_min_len(8).map(|Str(text)| read_row(text.as_bytes())).collect();
                for (row, stretches) in (top..).zip(rows) {
                    let row_end = put_row(&mut grid, [(*column).into(), row], stretches?).map_err(past_limit)?;
                    end = end.max(I64Vec2::new(row_end, row + 1));
                }
            }
        }
        let mut sets = self.sets.into_iter().map(SetFields::check).collect::<Result<Vec<_>, _>>()?;
        sets.sort_by_key(|set| set.first);
        require(
            sets.is_sorted_by(|a, b| a.first < b.first),
            (),
            "two sets have the same `first`",
            Some("give each its own numbers"),
        )?;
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
    fn check(self) -> Result<TileSet<String>, String> {
        let Self { first, image, color_key, region, tile, margin, spacing, size, offset, color } = self;
        let cut = match (tile, region) {
            (Some(_), Some(_)) => {
                return Err(format!(
                    "a set has both `tile` and `region`{HINT}`tile` cuts a sheet into many tiles, and `region` makes one"
                ));
            }
            (Some(tile), None) => Cut::Sheet { tile: tile.into(), margin, spacing },
            (None, region) => Cut::Single(region.map(|[x, y, width, height]| Region::new(x, y, width, height))),
        };
        let (color_key, color) = (color_key.map(|key| key.0), color.map_or(Color::WHITE, |color| color.0));
        let set = TileSet { first, image, color_key, cut, size: size.map(|size| size.0), offset: offset.0, color };
        require(
            (1..=Cell::MAX_NUMBER).contains(&first),
            set,
            "tiles are numbered from 1 to 268435455",
            Some("0 and `.` are an empty cell"),
        )
    }
}

fn past_limit(error: GridError) -> String {
    format!("{error}{HINT}split the map into scenes that open separately")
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

fn read_row(row: &[u8]) -> Result<Vec<Stretch>, String> {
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
                return Err(format!("`{}` is no tile{HINT}{forms}", String::from_utf8_lossy(word)));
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

/// The value of the field, whose lines after the first are indented by `indent`.
pub(super) fn write(text: &mut String, map: &TileMap<String>, indent: usize) {
    let line = |depth: usize| format!("\n{:1$}", "", indent + 4 * depth);
    let [outer, field, item, row_start] = [0, 1, 2, 3].map(line);
    let _ = write!(text, "({field}cell: {},{field}grid: ({}, {}),", pair(map.cell), map.extent.x, map.extent.y);
    if map.order != TileOrder::default() {
        let _ = write!(text, "{field}order: {:?},", map.order);
    }
    let sets: String = map.sets.iter().map(|set| format!("{item}({}),", set_fields(set))).collect();
    let _ = write!(text, "{field}sets: [{sets}{field}],");
    if !map.animations.is_empty() {
        let frames = |frames: &[(u32, f64)]| {
            frames.iter().map(|&(tile, seconds)| format!("({tile}, {})", number(seconds))).collect::<Vec<_>>()
        };
        let entries: String =
            map.animations.iter().map(|(tile, list)| format!("{item}{tile}: [{}],", frames(list).join(", "))).collect();
        let _ = write!(text, "{field}animations: {{{entries}{field}}},");
    }
    let _ = write!(text, "{field}chunks: [");
    for chunk in map.grid.chunks() {
        let rows: Vec<_> = chunk
            .rows
            .iter()
            .map(|row| &row[..row.iter().rposition(|cell| cell.0 != 0).map_or(0, |last| last + 1)])
            .collect();
        let has_tiles = |row: &&[Cell]| !row.is_empty();
        let (first, last) = rows.iter().position(has_tiles).zip(rows.iter().rposition(has_tiles)).unwrap_or_default();
        let _ = write!(text, "{item}(at: ({}, {}), rows: [", chunk.at.x, chunk.at.y + first as i32);
        for row in &rows[first..=last] {
            text.extend([&row_start, "\""]);
            write_row(text, row);
            text.push_str("\",");
        }
        let _ = write!(text, "{item}]),");
    }
    let _ = write!(text, "{field}],{outer})");
}

fn set_fields(set: &TileSet<String>) -> String {
    let cut = match set.cut {
        Cut::Single(part) => [part.map(|part| format!("region: {}", region(part))), None, None],
        Cut::Sheet { tile, margin, spacing } => [
            Some(format!("tile: ({}, {})", tile.x, tile.y)),
            (margin > 0).then(|| format!("margin: {margin}")),
            (spacing > 0).then(|| format!("spacing: {spacing}")),
        ],
    };
    let start =
        [Some(format!("first: {}", set.first)), set.image.as_ref().map(|path| format!("image: {}", quoted(path)))];
    let end = [
        set.color_key.map(|key| format!("color_key: \"{key}\"")),
        set.size.map(|size| format!("size: {}", pair(size))),
        (set.offset != DVec2::ZERO).then(|| format!("offset: {}", pair(set.offset))),
        (set.color != Color::WHITE).then(|| format!("color: \"{}\"", set.color)),
    ];
    start.into_iter().chain(cut).chain(end).flatten().collect::<Vec<_>>().join(", ")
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
