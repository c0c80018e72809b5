//! A tile layer's cells, as CSV.

use std::fmt::Write;

use glam::UVec2;

use super::tilesets::Gids;
use crate::art::Chunk;

/// For a finite map, all of whose `chunks` lie within `extent`.
pub(super) fn whole(chunks: &[Chunk], extent: UVec2, gids: &Gids) -> String {
    let mut rows = vec![vec![0; extent.x as usize]; extent.y as usize];
    for chunk in chunks {
        for (row, cells) in rows[chunk.at.y as usize..].iter_mut().zip(&chunk.rows) {
            for (gid, &cell) in row[chunk.at.x as usize..].iter_mut().zip(cells) {
                *gid = gids.of(cell);
            }
        }
    }
    csv(rows)
}

/// For an infinite map.
pub(super) fn in_chunks(chunks: &[Chunk], gids: &Gids) -> String {
    let mut text = String::new();
    for Chunk { at, rows, .. } in chunks {
        let cells = csv(rows.iter().map(|row| row.iter().map(|&cell| gids.of(cell))));
        let width = rows[0].len();
        let height = rows.len();
        let _ = writeln!(
            text,
            "<chunk x=\"{}\" y=\"{}\" width=\"{width}\" height=\"{height}\">{cells}</chunk>",
            at.x, at.y
        );
    }
    text
}

fn csv(rows: impl IntoIterator<Item = impl IntoIterator<Item = u32>>) -> String {
    let mut text = String::new();
    let mut digits = itoa::Buffer::new();
    for row in rows {
        text.push('\n');
        for gid in row {
            text.push_str(digits.format(gid));
            text.push(',');
        }
    }
    // No comma follows the last cell.
    text.pop();
    text + "\n"
}
