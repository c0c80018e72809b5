//! A tile layer's cells, from any of Tiled's encodings.

use std::{error::Error, io::Read};

use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};

use super::model::{Chunk, Data, Layer};
use crate::art::{Cell, Grid};

/// A rectangle of cells: a chunk of an infinite layer, or the whole of a finite one.
struct Block<'a> {
    x: i32,
    y: i32,
    width: u32,
    height: u32,
    data: &'a Data,
}

/// How many cells the tile layers among `layers` say that they have.
pub(super) fn count(layers: &[Layer]) -> u64 {
    let mut total = 0_u64;
    for layer in layers {
        for block in blocks(layer) {
            total = total.saturating_add(u64::from(block.width) * u64::from(block.height));
        }
        total = total.saturating_add(count(&layer.layers));
    }
    total
}

pub(super) fn grid(layer: &Layer) -> Result<Grid, Box<dyn Error + Send + Sync>> {
    let mut grid = Grid::default();
    for Block { x, y, width, height, data } in blocks(layer) {
        let count = width as usize * height as usize;
        let cells = match data {
            Data::Numbers(numbers) => numbers.iter().copied().map(Cell).collect(),
            Data::Text(text) if text.trim().is_empty() => continue,
            Data::Text(text) if layer.encoding == "base64" => unpack(text, &layer.compression, count)?,
            Data::Text(text) => {
                text.split([',']).map(|number| number.trim_ascii().parse().map(Cell)).collect::<Result<_, _>>()?
            }
        };
        if cells.len() != count {
            let found = if cells.len() < count { "fewer" } else { "more" };
            return Err(format!("it should have {width}×{height} cells, and has {found}").into());
        }
        for (row, cells) in (i64::from(y)..).zip(cells.chunks(width.max(1) as usize)) {
            grid.put([x.into(), row], cells)?;
        }
    }
    Ok(grid)
}

fn blocks(layer: &Layer) -> impl Iterator<Item = Block<'_>> {
    let chunks =
        layer.chunks.iter().map(|&Chunk { x, y, width, height, ref data }| Block { x, y, width, height, data });
    let whole = layer.data.iter().map(|data| Block { x: 0, y: 0, width: layer.width, height: layer.height, data });
    chunks.chain(whole)
}

/// It stops a cell after `count`, however much more the data would unpack to.
fn unpack(text: &str, compression: &str, count: usize) -> Result<Vec<Cell>, Box<dyn Error + Send + Sync>> {
    let packed = base64::prelude::BASE64_STANDARD.decode(text.split_ascii_whitespace().collect::<String>())?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&*packed),
        "zlib" => Box::new(ZlibDecoder::new(&*packed)),
        "gzip" => Box::new(GzDecoder::new(&*packed)),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&*packed)?),
        other => return Err(format!("its compression, {other}, is unknown").into()),
    };
    let mut bytes = Vec::new();
    reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().map(|&cell| Cell(u32::from_le_bytes(cell))).collect())
}
