//! How much of each pixel a shape covers, and the ways in which effects grow and blur that.

use std::f32::consts::SQRT_2;

use glam::{IVec2, UVec2};
use image::GrayImage;

use super::{super::PixelBudget, Result, reader::Bounds};
use crate::art::{decode::check_size, painting::Mask};

/// Of a blur or a stroke, in pixels. Photoshop allows less.
const MAX_REACH: f32 = 2500.0;

#[derive(Clone)]
pub(super) struct Shape {
    pub bounds: Bounds,
    /// From 0 to 1, row by row.
    values: Vec<f32>,
}

impl Shape {
    /// With room for it to grow by `reach`.
    pub fn around(mask: &Mask, reach: f32, budget: &PixelBudget) -> Result<Self> {
        let margin = reach.clamp(0.0, MAX_REACH).ceil() as u32 + 1;
        let size = UVec2::from(mask.values.dimensions()) + 2 * margin;
        budget.spend(check_size(size.x, size.y)?)?;
        let bounds = Bounds { origin: mask.origin.saturating_sub(IVec2::splat(margin as i32)), size };
        let at = |x, y| bounds.origin.wrapping_add_unsigned(UVec2::new(x, y));
        let values = (0..size.y).flat_map(|y| (0..size.x).map(move |x| f32::from(mask.value(at(x, y))) / 255.0));
        Ok(Self { bounds, values: values.collect() })
    }

    pub fn into_mask(self, outside: u8) -> Mask {
        let bytes = self.values.iter().map(|value| (value * 255.0).round() as u8).collect();
        let values = GrayImage::from_raw(self.bounds.size.x, self.bounds.size.y, bytes).expect("it has that size");
        Mask { origin: self.bounds.origin, values: values.into(), outside }
    }

    /// Beyond its bounds it goes on as at their edge.
    pub fn value(&self, on_canvas: IVec2) -> f32 {
        let at = on_canvas.saturating_sub(self.bounds.origin).max(IVec2::ZERO).as_uvec2().min(self.bounds.size - 1);
        self.values[(at.y * self.bounds.size.x + at.x) as usize]
    }

    pub fn map(mut self, change: impl Fn(f32) -> f32) -> Self {
        self.values.iter_mut().for_each(|value| *value = change(*value));
        self
    }

    pub fn inverted(self) -> Self {
        self.map(|value| 1.0 - value)
    }

    pub fn moved(mut self, by: IVec2) -> Self {
        self.bounds.origin = self.bounds.origin.saturating_add(by);
        self
    }

    /// By `distance` pixels on all sides.
    pub fn grown(self, distance: f32) -> Self {
        if distance <= 0.0 {
            return self;
        }
        // A pixel that is partly covered counts as lying that far from the edge.
        let mut distances = self.map(|value| if value > 0.0 { 1.0 - value } else { f32::INFINITY });
        for _ in 0..2 {
            distances.spread_distances();
            distances.values.reverse();
        }
        distances.map(|from_edge| (distance + 1.0 - from_edge).clamp(0.0, 1.0))
    }

    /// So that an edge fades over `reach` pixels to either side.
    pub fn blurred(mut self, reach: f32) -> Self {
        if reach <= 0.0 {
            return self;
        }
        let radius = reach.min(MAX_REACH) / 2.0;
        for _ in 0..2 {
            for row in self.values.chunks_mut(self.bounds.size.x as usize) {
                average(row, radius);
                average(row, radius);
            }
            self.transpose();
        }
        self
    }

    /// Lowers each distance to that of a neighbour above or to the left, plus the way from there.
    fn spread_distances(&mut self) {
        const SQRT_5: f32 = 2.236_068;
        const STEPS: [(isize, usize, f32); 8] = [
            (-1, 0, 1.0),
            (0, 1, 1.0),
            (-1, 1, SQRT_2),
            (1, 1, SQRT_2),
            (-2, 1, SQRT_5),
            (2, 1, SQRT_5),
            (-1, 2, SQRT_5),
            (1, 2, SQRT_5),
        ];
        let width = self.bounds.size.x as usize;
        for index in 0..self.values.len() {
            let (x, y) = (index % width, index / width);
            if self.values[index] == 0.0 {
                continue;
            }
            for (sideways, up, length) in STEPS {
                let other_x = x.wrapping_add_signed(sideways);
                if other_x < width && up <= y {
                    self.values[index] = self.values[index].min(self.values[(y - up) * width + other_x] + length);
                }
            }
        }
    }

    fn transpose(&mut self) {
        let UVec2 { x: width, y: height } = self.bounds.size;
        let columns = (0..width as usize).flat_map(|x| self.values[x..].iter().step_by(width as usize));
        self.values = columns.copied().collect();
        self.bounds.size = UVec2::new(height, width);
    }
}

/// Each value becomes the mean of those within `radius`, which need not be whole. The ends go on as they are.
fn average(row: &mut [f32], radius: f32) {
    let before = row.to_vec();
    let at = |index: isize| f64::from(before[index.clamp(0, before.len() as isize - 1) as usize]);
    let whole = radius as isize;
    let mut sum: f64 = (-whole..=whole).map(at).sum();
    for (value, index) in row.iter_mut().zip(0..) {
        let next = at(index + whole + 1);
        let partly_within = (at(index - whole - 1) + next) * f64::from(radius.fract());
        *value = (sum + partly_within) as f32 / (2.0 * radius + 1.0);
        sum += next - at(index - whole);
    }
}
