//! A filled outline, drawn into an image.

use glam::{DVec2, Vec4};
use rayon::prelude::*;

use super::{Image, pixels::Pixel};
use crate::base::{Color, Rect, color::premultiply};

/// The most pixels to a point, which keep an outline sharp under a zoom.
const FINEST: f64 = 4.0;
/// The pixels that one file's polygons share.
const PIXELS: f64 = 32e6;
const LONGEST_SIDE: f64 = 16_384.0;

/// A closed outline with colours, and perhaps an image, within it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Polygon {
    /// With Y up.
    pub points: Vec<DVec2>,
    /// None for white, one for all, or one for each point.
    pub colors: Vec<Color>,
    /// The image's pixel at each point, from its top left. With none, that corner lies on the origin.
    pub uv: Vec<DVec2>,
}

/// A point of the outline, in the pixels that are being drawn, and what shows there.
#[derive(Clone, Copy)]
struct Vertex {
    at: DVec2,
    /// Premultiplied.
    color: Vec4,
    uv: DVec2,
}

impl Polygon {
    pub const MAX_POINTS: usize = 16_384;

    /// The pixels to a point at which all of `polygons` fit in memory together. Whole if it can be, for pixel art.
    pub fn resolution<'a>(polygons: impl Iterator<Item = &'a Self>) -> f64 {
        let area: f64 = polygons.map(|polygon| polygon.bounds().size().max(DVec2::ONE).element_product()).sum();
        let resolution = (PIXELS / area).sqrt().min(FINEST);
        if resolution >= 1.0 { resolution.floor() } else { resolution }
    }

    /// The box around its points.
    pub fn bounds(&self) -> Rect {
        let corners = self.points.iter().map(|&point| Rect { min: point, max: point });
        corners.reduce(Rect::union).unwrap_or(Rect { min: DVec2::ZERO, max: DVec2::ZERO })
    }

    /// An image of its [`Self::bounds`]. `texture` repeats without end.
    pub fn draw(&self, texture: Option<&Image>, resolution: f64) -> Image {
        let size = (self.bounds().size() * resolution).round().clamp(DVec2::ONE, DVec2::splat(LONGEST_SIDE));
        let vertices = self.vertices(size);
        let size = size.as_uvec2();
        let mut pixels = vec![Pixel::default(); size.x as usize * size.y as usize];
        pixels.par_chunks_mut(size.x as usize).enumerate().for_each(|(y, row)| {
            for [from, to] in crossings(&vertices, y as f64 + 0.5).as_chunks().0 {
                fill_span(row, from, to, texture);
            }
        });
        Image::from_premultiplied(size, pixels)
    }

    fn vertices(&self, size: DVec2) -> Vec<Vertex> {
        let bounds = self.bounds();
        let top_left = bounds.min.with_y(bounds.max.y);
        let down = DVec2::new(1.0, -1.0);
        let vertex = |(index, &point): (usize, &DVec2)| {
            let color = self.colors.get(index).or(self.colors.first()).unwrap_or(&Color::WHITE);
            Vertex {
                at: (point - top_left) * down / bounds.size() * size,
                color: premultiply(color.to_vec4()),
                uv: self.uv.get(index).copied().unwrap_or(point * down),
            }
        };
        self.points.iter().enumerate().map(vertex).collect()
    }
}

impl Vertex {
    fn lerp(&self, other: &Self, share: f64) -> Self {
        Self {
            at: self.at.lerp(other.at, share),
            color: self.color.lerp(other.color, share as f32),
            uv: self.uv.lerp(other.uv, share),
        }
    }
}

/// Where the outline crosses the height `y`, from left to right. Each two have the inside between them.
fn crossings(vertices: &[Vertex], y: f64) -> Vec<Vertex> {
    let sides = vertices.iter().zip(vertices.iter().cycle().skip(1));
    let crossed = sides.filter(|(from, to)| (from.at.y <= y) != (to.at.y <= y));
    let mut crossings: Vec<_> =
        crossed.map(|(from, to)| from.lerp(to, (y - from.at.y) / (to.at.y - from.at.y))).collect();
    crossings.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
    crossings
}

/// Paints the pixels whose centres lie between two crossings.
fn fill_span(row: &mut [Pixel], from: &Vertex, to: &Vertex, texture: Option<&Image>) {
    let [first, end] = [from, to].map(|vertex| (vertex.at.x - 0.5).ceil() as usize);
    for (x, pixel) in row.iter_mut().enumerate().take(end).skip(first) {
        let Vertex { color, uv, .. } = from.lerp(to, (x as f64 + 0.5 - from.at.x) / (to.at.x - from.at.x));
        let texel = |image: &Image| Color(image.pixel(uv.rem_euclid(image.size().as_dvec2()).as_uvec2())).to_vec4();
        *pixel = Color::from_vec4(color * texture.map_or(Vec4::ONE, texel)).0;
    }
}
