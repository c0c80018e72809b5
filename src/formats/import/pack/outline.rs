//! Places along the outline of an image's paint, by which it is known again in a picture.
//!
//! Its colour alone would not do: a flat silhouette matches wherever the picture has that colour.

use glam::{DVec2, Vec4};

use super::samples::{SOLID_ALPHA, SampledImage};

const EDGES: usize = 96;
/// Scenery has most of its outline at the top.
const DIRECTIONS: [DVec2; 6] = [DVec2::Y, DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y];

#[derive(Clone)]
pub(super) struct Outline(Vec<Edge>);

/// The middle of the last solid pixel on the way `outward`.
#[derive(Clone, Copy, PartialEq)]
struct Edge {
    at: DVec2,
    outward: DVec2,
}

/// A picture that shows the image has `color` at `inside`, and another one at `outside`.
pub(super) struct Probe {
    pub inside: DVec2,
    pub outside: DVec2,
    pub color: Vec4,
}

impl Outline {
    /// Any few of its first edges are spread over the whole image.
    pub fn of(sampled: &SampledImage) -> Self {
        let solid: Vec<_> = sampled.paint.iter().filter(|(_, color)| color.w > SOLID_ALPHA).collect();
        let starts = (0..EDGES * 4).filter_map(|step| {
            let fraction = (step as f64 * std::f64::consts::SQRT_2).fract();
            solid.get((fraction * solid.len() as f64) as usize)
        });
        let mut edges = Vec::new();
        for (&&(start, _), &outward) in starts.zip(DIRECTIONS.iter().cycle()) {
            if let Some(edge) = find_edge(sampled, start, outward).filter(|edge| !edges.contains(edge)) {
                edges.push(edge);
            }
            if edges.len() == EDGES {
                break;
            }
        }
        Self(edges)
    }

    /// Those that still hold when the image is `margin` pixels out of place, or as blurred.
    pub fn probes(&self, sampled: &SampledImage, margin: f64) -> Vec<Probe> {
        let probe = |&Edge { at, outward }: &Edge| {
            let within = Some(at - outward * margin).filter(|&within| sampled.color(within).w > SOLID_ALPHA);
            let inside = within.unwrap_or(at);
            let mut beyond = [1.0, 2.0, 4.0].into_iter().map(|more| at + outward * (margin + more));
            let outside = beyond.find(|&outside| sampled.color(outside).w < 0.5)?;
            Some(Probe { inside, outside, color: sampled.color(inside) })
        };
        self.0.iter().filter_map(probe).collect()
    }
}

/// `None` if the paint goes on to the image's border. Only the top of an opaque strip counts as an edge.
fn find_edge(sampled: &SampledImage, start: DVec2, outward: DVec2) -> Option<Edge> {
    let is_solid = |steps: f64| sampled.color(start + outward * steps).w > SOLID_ALPHA;
    let border = (outward.max(DVec2::ZERO) * sampled.size() - start * outward).element_sum().floor();
    if sampled.is_opaque {
        return (outward == DVec2::Y).then_some(Edge { at: start + outward * border, outward });
    }
    let mut solid = 0.0;
    let mut clear = border.min(1.0);
    while is_solid(clear) {
        if clear >= border {
            return None;
        }
        solid = clear;
        clear = border.min(clear * 2.0);
    }
    while clear - solid > 1.0 {
        let middle = f64::midpoint(solid, clear).floor();
        if is_solid(middle) {
            solid = middle;
        } else {
            clear = middle;
        }
    }
    Some(Edge { at: start + outward * solid, outward })
}
