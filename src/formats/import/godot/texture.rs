//! A texture, or a part of one, as nodes that fill a box.

use std::sync::Arc;

use glam::{DVec2, UVec2, Vec4};

use crate::{
    art::{Cell, Cut, Grid, Image, Region, TileMap, TileSet},
    base::{Color, Rect},
    formats::import::outline::{Art, ImportedNode},
    scene::{Filter, Gradient, Node},
};

/// The most times that a region repeats its image on one axis.
pub(super) const MAX_COPIES: f64 = 2048.0;
/// Up to this many whole copies are sprites. More are tiles.
const FEW_COPIES: u32 = 8;

#[derive(Clone)]
pub(super) struct Texture {
    pub size: DVec2,
    pub paint: Paint,
    /// Where the whole of `paint` lies, and the part of the texture that shows it. An atlas shows only a part.
    pub place: Rect,
    pub window: Option<Rect>,
}

#[derive(Clone)]
pub(super) enum Paint {
    Image(ImageFile),
    /// Its colours at places from 0 to 1 along `axis`.
    Gradient {
        axis: usize,
        stops: Vec<(f64, Vec4)>,
    },
}

#[derive(Clone)]
pub(super) struct ImageFile {
    pub relative_path: String,
    pub image: Image,
    /// Godot 3 keeps these with the image.
    pub filter: Option<Filter>,
    pub repeats: bool,
}

/// A region of a texture, which may go beyond it, and the box of an item that this is stretched over.
#[derive(Clone, Copy)]
pub(super) struct Cutout {
    pub region: Rect,
    pub is_repeated: bool,
    pub place: Rect,
}

/// Some of the paint on one axis, `count` times in a row, and the part of a region that this fills.
#[derive(Clone, Copy)]
struct Segment {
    /// Fractions of the paint.
    part: [f64; 2],
    place: [f64; 2],
    count: u32,
}

impl Texture {
    pub fn new(size: DVec2, paint: Paint) -> Self {
        Self { size, paint, place: Rect { min: DVec2::ZERO, max: size }, window: None }
    }

    pub fn whole(&self) -> Rect {
        Rect { min: DVec2::ZERO, max: self.size }
    }

    pub fn file(&self) -> Option<&ImageFile> {
        if let Paint::Image(file) = &self.paint { Some(file) } else { None }
    }

    /// `region` as a texture of its own.
    pub fn cropped(&self, region: Rect) -> Self {
        let shown = self.shown();
        let window = Rect { min: region.clamp(shown.min), max: region.clamp(shown.max) };
        Self { size: region.size(), window: Some(window), ..self.clone() }.moved(-region.min)
    }

    /// With its paint `offset` further along.
    pub fn moved(self, offset: DVec2) -> Self {
        let moved = |rect: Rect| Rect { min: rect.min + offset, max: rect.max + offset };
        Self { place: moved(self.place), window: self.window.map(moved), ..self }
    }

    /// Whether it would hide all that lies behind it.
    pub fn is_opaque(&self) -> bool {
        match &self.paint {
            Paint::Image(ImageFile { image, .. }) => image.is_opaque(self.pixels(image, self.shown_part())),
            Paint::Gradient { stops, .. } => stops.iter().all(|(_, color)| color.w >= 1.0),
        }
    }

    /// Whether nearly all of it is black, as a field of stars or sparks is.
    pub fn is_dark(&self) -> bool {
        const SAMPLES: u32 = 256;
        let Some(ImageFile { image, .. }) = self.file() else { return false };
        let region = self.pixels(image, self.shown_part());
        let place = |number: u32| (UVec2::new(number % 16, number / 16).as_dvec2() + 0.5) / 16.0;
        let is_dark = |&number: &u32| image.color_at(region, place(number)).truncate().max_element() < 0.12;
        (0..SAMPLES).filter(is_dark).count() as u32 >= SAMPLES * 9 / 10
    }

    /// As the one tile of a set, whose box has its lower left corner `offset` from its cell's, with Y up.
    pub fn tile_set(&self, first: u32, offset: DVec2) -> Option<TileSet<String>> {
        let file = self.file()?;
        let shown = self.shown();
        if shown.size().min_element() <= 0.0 {
            return None;
        }
        let region = self.pixels(&file.image, self.shown_part());
        let cut = Cut::Single((region != file.image.whole()).then_some(region));
        Some(TileSet {
            size: (shown.size() != region.size.as_dvec2()).then(|| shown.size()),
            offset: offset + DVec2::new(shown.min.x, self.size.y - shown.max.y),
            ..TileSet::new(first, Some(file.relative_path.clone()), cut)
        })
    }

    /// Whether [`Self::draw`] would stop short of filling a `region` that repeats.
    pub fn has_too_many_copies(&self, region: Rect) -> bool {
        (region.size() / self.size).max_element() > MAX_COPIES
    }

    /// A node of `size` that shows `region`. Beyond the texture, that repeats or else its edge is drawn out.
    pub fn draw(&self, region: Rect, is_repeated: bool, size: DVec2) -> ImportedNode {
        let repeats = is_repeated || self.window.is_none() && self.file().is_some_and(|file| file.repeats);
        let [columns, rows] = [0, 1].map(|axis| self.segments(axis, region.span(axis), repeats));
        let scale = size / region.size();
        let mut pieces = Vec::new();
        for (row, column) in rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column))) {
            let place = Rect::from_spans(0, column.place, row.place);
            let corner = DVec2::new(place.min.x, region.size().y - place.max.y) * scale;
            let part = Rect::from_spans(0, column.part, row.part);
            for mut piece in self.block(part, UVec2::new(column.count, row.count), place.size() * scale) {
                piece.node.set_position(piece.node.position() + corner);
                pieces.push(piece);
            }
        }
        let is_one = matches!(&pieces[..], [only] if only.node.position() == DVec2::ZERO && only.node.size() == size);
        if is_one { pieces.remove(0) } else { ImportedNode { children: pieces, ..Node::new().with_size(size).into() } }
    }

    /// The part of the texture that has paint.
    fn shown(&self) -> Rect {
        self.window.unwrap_or(self.place)
    }

    /// In fractions of the paint.
    fn shown_part(&self) -> Rect {
        self.place.inverse().part(self.shown())
    }

    fn pixels(&self, image: &Image, part: Rect) -> Region {
        let size = image.size().as_dvec2();
        let first = (part.min * size).round().clamp(DVec2::ZERO, size - 1.0);
        let end = (part.max * size).round().clamp(first + 1.0, size);
        Region { origin: first.as_uvec2(), size: (end - first).as_uvec2() }
    }

    /// Nodes that fill `size` with so many `copies` of a `part` of the paint.
    fn block(&self, part: Rect, copies: UVec2, size: DVec2) -> Vec<ImportedNode> {
        let file = match &self.paint {
            Paint::Image(file) => file,
            Paint::Gradient { axis, stops } => return gradient(stops, *axis, part.span(*axis), copies[*axis], size),
        };
        let region = Some(self.pixels(&file.image, part)).filter(|&region| region != file.image.whole());
        let cell = size / copies.as_dvec2();
        let node = Node::new().with_filter(file.filter);
        if copies.element_product() > FEW_COPIES {
            let set = TileSet::new(1, Some(file.relative_path.clone()), Cut::Single(region));
            let art = Art::Tiles(Box::new(filled_grid(TileSet { size: Some(cell), ..set }, copies, cell)));
            return vec![ImportedNode { art, ..node.with_size(size).into() }];
        }
        let sprite = |number: u32| {
            let position = UVec2::new(number % copies.x, number / copies.x).as_dvec2() * cell;
            let node = node.clone().with_position(position).with_size(cell).with_region(region);
            ImportedNode { art: Art::Image(file.relative_path.clone(), None), ..node.into() }
        };
        (0..copies.element_product()).map(sprite).collect()
    }

    /// Covers `low` to `high` of the texture on `axis`.
    fn segments(&self, axis: usize, [low, high]: [f64; 2], repeats: bool) -> Vec<Segment> {
        let [first, last] = self.shown().span(axis);
        let fraction = |at: f64| (at - self.place.min[axis]) / self.place.size()[axis];
        // `lap` is where the copy of the texture starts.
        let plain = |lap: f64, from: f64, to: f64| {
            let [from, to] = [from.max(lap + first), to.min(lap + last)];
            Segment { part: [from - lap, to - lap].map(fraction), place: [from - low, to - low], count: 1 }
        };
        let length = self.size[axis];
        let mut segments = if repeats {
            let start = (low / length).ceil() * length;
            let count = ((high - start) / length).floor().clamp(0.0, MAX_COPIES);
            let end = start + count * length;
            let whole = Segment { place: [start - low, end - low], count: count as u32, ..plain(0.0, first, last) };
            vec![plain(start - length, low, high), whole, plain(end, low, high)]
        } else if self.window.is_some() {
            vec![plain(0.0, low, high)]
        } else {
            let edge =
                |part: f64, from: f64, to: f64| Segment { part: [part; 2], place: [from - low, to - low], count: 1 };
            vec![edge(0.0, low, high.min(0.0)), plain(0.0, low, high), edge(1.0, low.max(length), high)]
        };
        segments.retain(|segment| segment.count > 0 && segment.place[1] - segment.place[0] > 1e-9);
        segments
    }
}

/// A grid of `extent` with the first tile of `set` in every cell.
pub(super) fn filled_grid(set: TileSet<String>, extent: UVec2, cell: DVec2) -> TileMap<String> {
    let mut grid = Grid::default();
    for row in 0..extent.y {
        grid.put_run([0, row.into()], Cell(set.first), extent.x).expect("a grid holds `MAX_COPIES` on each side");
    }
    TileMap { cell, extent, sets: vec![set], grid: Arc::new(grid), ..TileMap::default() }
}

/// Nodes that fill `size` with the span `part` of a gradient that runs along `axis`, so many times in a row.
fn gradient(stops: &[(f64, Vec4)], axis: usize, part: [f64; 2], laps: u32, size: DVec2) -> Vec<ImportedNode> {
    let [low, high] = part;
    let inner =
        stops.iter().filter(|(at, _)| low < *at && *at < high).map(|&(at, color)| ((at - low) / (high - low), color));
    let ends = [(0.0, color_at(stops, low)), (1.0, color_at(stops, high))];
    let shown: Vec<_> = [ends[0]].into_iter().chain(inner).chain([ends[1]]).collect();
    let band = |lap: u32, pair: &[(f64, Vec4)]| {
        let [start, end] = [pair[0].0, pair[1].0].map(|at| (f64::from(lap) + at) / f64::from(laps) * size[axis]);
        let gradient = Gradient { top: Color::from_vec4(pair[0].1), bottom: Color::from_vec4(pair[1].1) };
        let node = Node::new().with_content(gradient).with_size((size[1 - axis], end - start));
        if axis == 1 {
            node.with_position((0.0, size.y - end))
        } else {
            node.with_position((end, 0.0)).with_rotation(-90.0)
        }
    };
    let pairs = || shown.windows(2).filter(|pair| pair[1].0 > pair[0].0);
    (0..laps).flat_map(|lap| pairs().map(move |pair| band(lap, pair).into())).collect()
}

/// The colours at the ends go on beyond them. `stops` are in order, and there is one at least.
fn color_at(stops: &[(f64, Vec4)], at: f64) -> Vec4 {
    let next = stops.partition_point(|(place, _)| *place <= at);
    match (next.checked_sub(1).map(|last| stops[last]), stops.get(next)) {
        (Some(from), Some(to)) => from.1.lerp(to.1, ((at - from.0) / (to.0 - from.0)) as f32),
        (Some(last), None) => last.1,
        (None, _) => stops[0].1,
    }
}
