//! How much of a layer's paint beside the canvas its image keeps.

use std::ops::Range;

use super::{Cel, Light, PaintLayer, Painting, compositor::Compositor};
use crate::art::{Region, decode::check_size};

/// A layer is a band across the canvas if it meets itself there in at least this share of the rows that it has paint in.
const MIN_BAND_SHARE: f32 = 0.25;

/// The columns of the canvas that the image of `layer` has. `cels` are all that show in it.
///
/// A layer that is wider than the canvas was painted to be scrolled, so it is kept whole, unless that would spoil its repeat.
pub(super) fn columns<'a>(painting: &Painting, layer: &PaintLayer, cels: impl Iterator<Item = &'a Cel>) -> Range<i64> {
    let canvas = 0..i64::from(painting.canvas.x);
    let widened = widened_to_paint(canvas.clone(), cels);
    let fits =
        u32::try_from(widened.end - widened.start).is_ok_and(|width| check_size(width, painting.canvas.y).is_ok());
    // The node of a split group repeats at the canvas's width, so a wider child would overlap itself.
    if widened == canvas || !fits || is_in_split_group(&painting.layers, layer) {
        return canvas;
    }
    // Strokes that ran over the edge of a sky or a ground would open a gap between its copies.
    let whole_canvas = Compositor::of_first_frame(Region::of_size(painting.canvas), Light::AsStored);
    let painted_rows = whole_canvas.layer_area(layer).map_or(0, |area| area.size.y) as f32;
    let meeting_at_canvas = meeting_rows(painting, layer, &canvas);
    let is_band = meeting_at_canvas >= MIN_BAND_SHARE * painted_rows;
    if is_band && meeting_rows(painting, layer, &widened) < meeting_at_canvas / 2.0 { canvas } else { widened }
}

fn widened_to_paint<'a>(mut columns: Range<i64>, cels: impl Iterator<Item = &'a Cel>) -> Range<i64> {
    for cel in cels {
        let paint = cel.image.paint_bounds();
        if paint.size.x > 0 {
            let left = i64::from(cel.origin.x) + i64::from(paint.origin.x);
            columns.start = columns.start.min(left);
            columns.end = columns.end.max(left + i64::from(paint.size.x));
        }
    }
    columns
}

/// In how many rows `layer` has paint in both the first and the last of `columns`. Faint paint counts for less.
fn meeting_rows(painting: &Painting, layer: &PaintLayer, columns: &Range<i64>) -> f32 {
    let window = Region::of_size(painting.canvas.with_x(1));
    let [first, last] = [columns.start, columns.end - 1].map(|left| {
        let compositor = Compositor { left, ..Compositor::of_first_frame(window, Light::AsStored) };
        compositor.layer(std::slice::from_ref(layer)).part(window).pixels
    });
    first.iter().zip(last).map(|(first, last)| f32::from(first[3].min(last[3])) / 255.0).sum()
}

/// Whether `wanted` has a node within the node of one of `layers`.
fn is_in_split_group(layers: &[PaintLayer], wanted: &PaintLayer) -> bool {
    layers.iter().filter(|layer| layer.blends_with_backdrop()).map(PaintLayer::children).any(|children| {
        children.as_ptr_range().contains(&std::ptr::from_ref(wanted)) || is_in_split_group(children, wanted)
    })
}
