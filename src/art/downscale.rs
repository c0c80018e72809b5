//! Shrinks an image with a box filter.
//!
//! Each pixel counts in exactly one box. A resizing library finds the boxes in floats, which at
//! some odd sizes loses or doubles a column.

use std::ops::Range;

use glam::{UVec2, UVec4, Vec4};
use rayon::prelude::*;

use super::{
    Image, Region,
    pixels::{Pixel, Pixels},
};

/// The fewest rows of the result that one thread takes.
const ROWS_PER_TASK: usize = 64;

/// On one axis, the source pixels that are averaged into one pixel of the result.
struct Span {
    target: u32,
    source: Range<u32>,
}

/// `region` of `image`, averaged down to `size`. `paint` holds all its paint, and counts from its top left.
pub(super) fn downscale(image: &Image, region: Region, paint: Region, size: UVec2) -> Pixels {
    let columns = spans(region.size.x, size.x, paint.columns());
    let rows = spans(region.size.y, size.y, paint.rows());
    let area = Region::new(columns[0].target, rows[0].target, columns.len() as u32, rows.len() as u32);
    let mut pixels = vec![[0; 4]; columns.len() * rows.len()];
    let new_column_sums = || vec![[0_u32; 4]; region.size.x as usize];
    let tasks = pixels.par_chunks_mut(columns.len()).zip(rows).with_min_len(ROWS_PER_TASK);
    tasks.for_each_init(new_column_sums, |column_sums, (averages, row)| {
        sum_columns(image, region, row.source.clone(), column_sums);
        for (average, column) in averages.iter_mut().zip(&columns) {
            let sums = &column_sums[column.source.start as usize..column.source.end as usize];
            *average = mean(sums, column.source.len() * row.source.len());
        }
    });
    Pixels::new(area, pixels)
}

/// Divides `source_length` pixels into `target_length` spans, and keeps those that overlap `painted`.
fn spans(source_length: u32, target_length: u32, painted: Range<u32>) -> Vec<Span> {
    let start_of = |target: u32| {
        // Rounded to the nearest pixel.
        let doubled = 2 * u64::from(target) * u64::from(source_length) + u64::from(target_length);
        (doubled / (2 * u64::from(target_length))) as u32
    };
    let all = (0..target_length).map(|target| Span { target, source: start_of(target)..start_of(target + 1) });
    all.filter(|span| span.source.end > painted.start && span.source.start < painted.end).collect()
}

/// Sets `sums` to the sum of each column of `region` over these `rows` of it.
fn sum_columns(image: &Image, region: Region, rows: Range<u32>, sums: &mut [[u32; 4]]) {
    sums.fill([0; 4]);
    for y in rows {
        let whole_row = image.row(region.origin.y + y);
        let row = whole_row.part(region.columns());
        let channel_sums = sums[row.start as usize..].as_flattened_mut();
        for (sum, &channel) in channel_sums.iter_mut().zip(row.pixels.as_flattened()) {
            *sum += u32::from(channel);
        }
    }
}

#[inline]
fn mean(sums: &[[u32; 4]], pixel_count: usize) -> Pixel {
    let total: Vec4 = sums.iter().map(|&sum| UVec4::from(sum).as_ivec4().as_vec4()).sum();
    (total / pixel_count as f32 + 0.5).to_array().map(|channel| channel as u8)
}
