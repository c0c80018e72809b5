//! A tile layer's cells, from any of Tiled's encodings.

use std::{error::Error, io::Read};

use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};

use super::model::{Data, Layer};
use crate::art::{Cell, Grid};

/// How many cells the tile layers among `layers` say that they have.
pub(super) fn count(layers: &[Layer]) -> u64 {
    let own = |layer: &Layer| {
        chunks(layer).map(|(_, [width, height], _)| u64::from(width) * u64::from(height)).fold(0, u64::saturating_add)
    };
    layers.iter().map(|layer| own(layer).saturating_add(count(&layer.layers))).fold(0, u64::saturating_add)
}

pub(super) fn grid(layer: &Layer) -> Result<Grid, Box<dyn Error + Send + Sync>> {
    let mut grid = Grid::default();
    for ([x, y], [width, height], data) in chunks(layer) {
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
            return Err(format!(
                "it should have {width}×{height} cells, and has {}",
                if cells.len() < count { "fewer" } else { "more" }
            )
            .into());
        }
        (i64::from(y)..)
            .zip(cells.chunks(width.max(1) as usize))
            .try_for_each(|(row, cells)| grid.put([x.into(), row], cells))?;
    }
    Ok(grid)
}

/// Each with its place and its size.
fn chunks(layer: &Layer) -> impl Iterator<Item = ([i32; 2], [u32; 2], &Data)> {
    let whole = layer.data.as_ref().map(|data| ([0, 0], [layer.width, layer.height], data));
    layer.chunks.iter().map(|chunk| ([chunk.x, chunk.y], [chunk.width, chunk.height], &chunk.data)).chain(whole)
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
