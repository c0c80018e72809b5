//! Where a node's content has paint, where that is opaque, and where it is cut off.

use std::ops::ControlFlow;
use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use glam::{DVec2, UVec2};
use rayon::prelude::*;

use super::{edges::Side, mask::Span};
use crate::{
    art::{Image, Region, Tiles},
    base::{Blend, Color, Rect},
    scene::{
        Content, Node, Scene, Slot,
        planes::{NodeSnapshot, PlaneSnapshot},
    },
};

/// Alphas from which a pixel hides what is behind it, and from which it can be told from nothing.
const OPAQUE: u8 = 243;
const PAINTED: u8 = 32;
/// How many pixels in from an edge it is compared with the paint there.
const DEPTH: u32 = 3;

/// All is in fractions of the node's box, from its top left.
pub(super) struct Shape {
    /// Around all that it may paint. `None` if that is nothing.
    pub paint: Option<Rect>,
    pub solid: Vec<Rect>,
    /// For each axis and each end of `paint`, the stretches along which the paint stops short, as if cut with a knife.
    pub cuts: [[Vec<Span>; 2]; 2],
}

/// The shapes of images and tile layers, each worked out once.
#[derive(Default)]
pub(super) struct Shapes {
    images: HashMap<(usize, Region), Arc<Shape>>,
    tiles: HashMap<Slot, Arc<Shape>>,
}

impl Shapes {
    /// Works out the shapes in `planes` that are not known yet.
    pub fn add_planes(&mut self, scene: &Scene, planes: &[PlaneSnapshot]) {
        let mut new = HashMap::default();
        for snapshot in planes.iter().flat_map(|plane| &plane.snapshots) {
            let node = scene.node_at(snapshot.slot);
            if let Content::Image(image) = node.content() {
                let key = (image.id(), node.shown_region(image, snapshot.frame));
                if !self.images.contains_key(&key) {
                    new.insert(key, image);
                }
            } else if let Content::Tiles(tiles) = node.content() {
                self.tiles.entry(snapshot.slot).or_insert_with(|| Arc::new(Shape::of_tiles(tiles)));
            }
        }
        let shapes = Vec::from_iter(new).into_par_iter().map(|(key, image)| (key, Arc::new(Shape::of(image, key.1))));
        self.images.extend(shapes.collect::<Vec<_>>());
    }

    /// The node's plane must have been passed to [`Self::add_planes`].
    pub fn of(&self, node: &Node, snapshot: &NodeSnapshot) -> Arc<Shape> {
        static UNKNOWN: LazyLock<Arc<Shape>> = LazyLock::new(|| Shape::rectangle(false, false));
        static TRANSLUCENT: LazyLock<Arc<Shape>> = LazyLock::new(|| Shape::rectangle(false, true));
        static SOLID: LazyLock<Arc<Shape>> = LazyLock::new(|| Shape::rectangle(true, true));
        let plain =
            |colors: &[Color]| if colors.iter().all(|color| color.0[3] >= OPAQUE) { &SOLID } else { &TRANSLUCENT };
        Arc::clone(match node.content() {
            _ if node.shader().is_some() => &UNKNOWN,
            Content::Image(image) => &self.images[&(image.id(), node.shown_region(image, snapshot.frame))],
            Content::Tiles(_) => &self.tiles[&snapshot.slot],
            Content::Fill(color) => plain(&[*color]),
            Content::Gradient(gradient) => plain(&[gradient.top, gradient.bottom]),
            Content::None | Content::Text(_) => &UNKNOWN,
        })
    }
}

/// Whether the opaque pixels of a node's content stay so on screen.
pub(super) fn can_hide(node: &Node, snapshot: &NodeSnapshot) -> bool {
    snapshot.is_opaque && snapshot.is_upright() && node.blend() == Blend::Normal
}

impl Shape {
    fn rectangle(is_solid: bool, is_cut: bool) -> Arc<Self> {
        let cut = || if is_cut { vec![[0.0, 1.0]] } else { Vec::new() };
        let solid = if is_solid { vec![Rect::UNIT] } else { Vec::new() };
        let cuts = [[cut(), cut()], [cut(), cut()]];
        Arc::new(Self { paint: Some(Rect::UNIT), solid, cuts })
    }

    /// Only wholly opaque tiles count as solid, and a layer is cut where those end.
    fn of_tiles(tiles: &Tiles) -> Self {
        let mut paint: Option<Rect> = None;
        let mut solid: Vec<Rect> = Vec::new();
        let epsilon = 1e-6 / tiles.size().max_element();
        _ = tiles.try_for_each(tiles.bounds(), 0.0, |tile, place| {
            let rect = Rect::around(Rect::UNIT.corners().map(|corner| place.transform_point2(corner)));
            paint = Some(paint.map_or(rect, |paint| paint.union(rect)));
            if tile.is_opaque {
                let adjoins = |last: &Rect| {
                    last.min.with_x(last.max.x).abs_diff_eq(rect.min, epsilon)
                        && (last.max.y - rect.max.y).abs() < epsilon
                };
                match solid.last_mut() {
                    Some(last) if adjoins(last) => last.max.x = rect.max.x,
                    _ => solid.push(rect),
                }
            }
            ControlFlow::Continue(())
        });
        let cuts = |axis: usize, end: usize| {
            let reaches = |rect: &&Rect| {
                paint.is_some_and(|paint| (paint.span(axis)[end] - rect.span(axis)[end]).abs() < epsilon)
            };
            solid.iter().filter(reaches).map(|rect| rect.span(1 - axis)).collect()
        };
        Self { paint, cuts: [0, 1].map(|axis| [0, 1].map(|end| cuts(axis, end))), solid }
    }

    fn of(source: &Image, region: Region) -> Self {
        if !region.fits(source) {
            return Self { paint: None, solid: Vec::new(), cuts: Default::default() };
        }
        let image = source.cut(region, region.size);
        let size = image.size().as_dvec2();
        let bounds = image.paint_bounds();
        let paint = Rect { min: bounds.origin.as_dvec2() / size, max: bounds.end().as_dvec2() / size };

        // A run that the row above has too makes that one's rectangle taller.
        let mut solid: Vec<Rect> = Vec::new();
        let mut above: Vec<usize> = Vec::new();
        for y in bounds.rows() {
            let row = image.row(y);
            let [top, bottom] = [y, y + 1].map(f64::from);
            let mut candidates = above.iter().copied().peekable();
            let mut here = Vec::new();
            for run in runs(row.pixels.iter().map(|pixel| pixel[3] >= OPAQUE)) {
                let [left, right] = run.map(|end| end + f64::from(row.start));
                while candidates.next_if(|&index| solid[index].min.x < left).is_some() {}
                let index = candidates.next_if(|&index| solid[index].span(0) == [left, right]).unwrap_or_else(|| {
                    solid.push(Rect { min: DVec2::new(left, top), max: DVec2::new(right, top) });
                    solid.len() - 1
                });
                solid[index].max.y = bottom;
                here.push(index);
            }
            above = here;
        }
        for rect in &mut solid {
            *rect = Rect { min: rect.min / size, max: rect.max / size };
        }
        let has_paint = bounds.size.min_element() > 0;
        let cuts = [0, 1].map(|axis| [Side::Low, Side::High].map(|side| cuts(&image, axis, side)));
        Self { paint: has_paint.then_some(paint), solid, cuts }
    }
}

/// The stretches along which an image's paint is cut off at one side.
fn cuts(image: &Image, axis: usize, side: Side) -> Vec<Span> {
    let bounds = image.paint_bounds();
    let length = image.size()[1 - axis];
    let line = |inset: u32| {
        let inset = inset.min(bounds.size[axis].saturating_sub(1));
        let at = match side {
            Side::Low => bounds.origin[axis] + inset,
            Side::High => bounds.end()[axis].saturating_sub(1 + inset),
        };
        (0..length).map(move |along| image.pixel(UVec2::AXES[axis] * at + UVec2::AXES[1 - axis] * along)[3] >= PAINTED)
    };
    let [edge, inside] = [0, DEPTH].map(|inset| line(inset).filter(|&is_painted| is_painted).count());
    // A hill's top also touches the edge of its paint, but is much wider a little further in.
    if edge * 10 < inside * 9 {
        return Vec::new();
    }
    runs(line(0)).map(|run| run.map(|end| end / f64::from(length))).collect()
}

/// The start and the end of each run of set flags.
fn runs(flags: impl Iterator<Item = bool>) -> impl Iterator<Item = Span> {
    let mut flags = flags.chain([false]).enumerate();
    std::iter::from_fn(move || {
        let (start, _) = flags.find(|&(_, is_set)| is_set)?;
        let (end, _) = flags.find(|&(_, is_set)| !is_set)?;
        Some([start as f64, end as f64])
    })
}
