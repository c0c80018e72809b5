//! Puts a layer, or all in a group, into one image that is aligned with the canvas.
//!
//! The frames of an animation share a base, which is flattened without the small cels that change.
//! Each frame is then flattened only where it has such cels, so it costs their area and not the canvas's.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{
    Cel, Light, MAX_CANVAS_PIXELS, MAX_STORED_PIXELS, Paint, PaintLayer, Painting, Picture,
    compositor::Compositor,
    in_place::InPlace,
    layer::{CelId, cel_at, split_off_clipped},
    raster::Raster,
    width,
};
use crate::art::{
    Image, ImageError, Region,
    color_space::ColorSpace,
    frames::{Frame, Frames, Patch},
    pixels::Pixels,
};

/// A cel is small if its paint spans no more than the picture's area divided by this.
const SMALL_CEL_DIVISOR: u64 = 8;
/// A frame that needs more patches is flattened whole, since each patch costs a pass over the layers.
const MAX_PATCHES: usize = 256;

/// What is flattened. One layer's own opacity, blend mode and visibility are left to the node that shows it.
pub(super) enum Subject<'a> {
    /// All layers of a painting.
    Stack(&'a [PaintLayer]),
    /// One layer and those clipped to it.
    Layer(&'a [PaintLayer]),
    /// One layer, as it looks among the others.
    InPlace(InPlace<'a>),
}

/// For each frame, the cel of one layer.
type Track<'a> = &'a [Option<Cel>];

/// What shows in a picture, gathered from its layers.
#[derive(Default)]
struct Contents<'a> {
    tracks: Vec<Track<'a>>,
    /// Of what cannot be drawn.
    warnings: Vec<String>,
}

struct Flattener<'a> {
    subject: &'a Subject<'a>,
    tracks: &'a [Track<'a>],
    color_space: Option<&'a ColorSpace>,
    light: Light,
    /// The canvas's column at which the picture starts. It is below 0 if there is paint to the left of the canvas.
    left: i64,
    /// All of one frame.
    area: Region,
}

/// Layers are blended in their own colour space, as the paint program does, and the result is converted from that.
pub(super) fn picture(
    painting: &Painting,
    subject: &Subject<'_>,
    color_space: Option<&ColorSpace>,
) -> Result<Picture, ImageError> {
    let mut contents = Contents::default();
    let mut columns = 0..i64::from(painting.canvas.x);
    match subject {
        Subject::Stack(layers) => contents.add_visible(layers),
        Subject::Layer(layers) | Subject::InPlace(InPlace { layers, .. }) => {
            contents.add(&layers[0]);
            columns = width::columns(painting, &layers[0], contents.tracks.iter().copied().flatten().flatten());
            let (clipping_group, overlays) = split_off_clipped(layers);
            contents.add_visible(&clipping_group[1..]);
            // A hidden layer is often a sketch, and what it lacks is no loss.
            if !layers[0].visible {
                contents.warnings.clear();
            }
            contents.add_visible(overlays);
        }
    }
    let Contents { mut tracks, warnings } = contents;
    if let Subject::InPlace(in_place) = subject {
        let mut others = Contents::default();
        in_place.other_layers().for_each(|layers| others.add_visible(layers));
        tracks.extend(others.tracks);
    }
    let cell = painting.canvas.with_x((columns.end - columns.start) as u32);
    let area = Region::of_size(cell);
    let flattener =
        Flattener { subject, tracks: &tracks, color_space, light: painting.light, left: columns.start, area };

    // Frames in which every layer has the same cel share a cell of the image.
    let mut cell_numbers = HashMap::default();
    let mut distinct_frames = Vec::new();
    let mut frames = Vec::new();
    for (frame, &seconds) in painting.durations.iter().enumerate() {
        let number = *cell_numbers.entry(flattener.cel_ids(frame, None)).or_insert_with(|| {
            distinct_frames.push(frame);
            distinct_frames.len() - 1
        });
        frames.push((number as u16, seconds));
    }
    if let [frame] = distinct_frames[..] {
        let image = Image::from_pixels(cell, flattener.whole_frame(frame, None));
        return Ok(Picture { image, cell, frames: Vec::new(), warnings });
    }
    let image = Image::from_frames(Frames::new(cell, flattener.frames(&distinct_frames)?));
    Ok(Picture { image, cell, frames, warnings })
}

impl<'a> Contents<'a> {
    fn add(&mut self, layer: &'a PaintLayer) {
        for what in &layer.undrawn {
            self.warnings.push(format!("the layer `{}` has {what}, which cannot be drawn", layer.name));
        }
        match &layer.paint {
            Paint::Cels(cels) => self.tracks.push(cels),
            Paint::Group(children) => self.add_visible(children),
            Paint::Adjustment(_) => {}
        }
    }

    fn add_visible(&mut self, layers: &'a [PaintLayer]) {
        for layer in layers.iter().filter(|layer| layer.visible) {
            if let Some(warning) = layer.mix_warning() {
                self.warnings.push(warning);
            }
            self.add(layer);
        }
    }
}

impl<'a> Flattener<'a> {
    fn frames(&self, numbers: &[usize]) -> Result<Vec<Frame>, ImageError> {
        let paint_areas = numbers.iter().filter_map(|&frame| self.paint_area(frame));
        if paint_areas.map(Region::pixel_count).sum::<u64>() > MAX_CANVAS_PIXELS {
            return Err(ImageError::TooManyLayers);
        }
        let moving = self.small_moving_cels();
        let mut bases = HashMap::default();
        let mut stored_pixels = 0;
        let mut frames = Vec::new();
        for &frame in numbers {
            let patch_areas = self.patch_areas(frame, &moving);
            let left_out = if patch_areas.is_some() { Some(&moving) } else { None };
            let base = bases.entry(self.cel_ids(frame, left_out)).or_insert_with(|| {
                let pixels = self.whole_frame(frame, left_out);
                stored_pixels += pixels.count() as u64;
                Arc::new(pixels)
            });
            let patches: Vec<_> = patch_areas.into_iter().flatten().map(|area| self.patch(frame, area)).collect();
            stored_pixels += patches.iter().map(|patch| patch.pixels.count() as u64).sum::<u64>();
            if stored_pixels > MAX_STORED_PIXELS {
                return Err(ImageError::TooManyLayers);
            }
            frames.push(Frame { base: Arc::clone(base), patches });
        }
        Ok(frames)
    }

    /// The small cels of the layers that are not the same in every frame.
    fn small_moving_cels(&self) -> HashSet<CelId> {
        let id = |cel: &Option<Cel>| cel.as_ref().map(Cel::id);
        let changes = |track: &Track<'_>| track.windows(2).any(|pair| id(&pair[0]) != id(&pair[1]));
        let is_small =
            |cel: &&Cel| cel.image.paint_bounds().pixel_count() <= self.area.pixel_count() / SMALL_CEL_DIVISOR;
        self.tracks.iter().copied().filter(changes).flatten().flatten().filter(is_small).map(Cel::id).collect()
    }

    /// Which cel each layer has in `frame`. Equal lists flatten to equal pixels.
    fn cel_ids(&self, frame: usize, left_out: Option<&HashSet<CelId>>) -> Vec<Option<CelId>> {
        let compositor = self.compositor(frame, self.area, left_out);
        self.tracks.iter().map(|track| compositor.cel(track).map(Cel::id)).collect()
    }

    /// Regions that do not overlap and that hold the `moving` cels of `frame`. `None` if patches would save little.
    fn patch_areas(&self, frame: usize, moving: &HashSet<CelId>) -> Option<Vec<Region>> {
        let compositor = self.compositor(frame, self.area, None);
        let cels = self.tracks.iter().filter_map(|track| cel_at(track, frame)).filter(|cel| moving.contains(&cel.id()));
        let mut areas: Vec<Region> = Vec::new();
        for mut area in cels.filter_map(|cel| compositor.cel_area(cel)) {
            while let Some(index) = areas.iter().position(|other| other.intersection(area).is_some()) {
                area = area.union(areas.swap_remove(index));
            }
            areas.push(area);
            if areas.len() > MAX_PATCHES {
                return None;
            }
        }
        let patched: u64 = areas.iter().copied().map(Region::pixel_count).sum();
        if 2 * patched > self.paint_area(frame).map_or(0, Region::pixel_count) {
            return None;
        }
        // The two sides of the canvas's left edge go to opposite ends of the image.
        let sides = [self.left_of_canvas(), self.rest_of_picture()];
        Some(areas.iter().flat_map(|area| sides.iter().filter_map(|side| side.intersection(*area))).collect())
    }

    fn whole_frame(&self, frame: usize, left_out: Option<&HashSet<CelId>>) -> Pixels {
        let mut raster = self.flatten(frame, self.area, left_out);
        if self.left < 0 {
            let width = self.area.size.x;
            let mut rows = raster.part(Region::new(0, raster.area.origin.y, width, raster.area.size.y));
            for row in rows.pixels.chunks_mut(width as usize) {
                row.rotate_left(self.left_of_canvas().size.x as usize);
            }
            raster = rows;
        }
        Pixels::new(raster.area, raster.pixels)
    }

    fn patch(&self, frame: usize, area: Region) -> Patch {
        let raster = self.flatten(frame, area, None);
        Patch { area: self.wrapped(area), pixels: Pixels::new(self.wrapped(raster.area), raster.pixels) }
    }

    /// In sRGB.
    fn flatten(&self, frame: usize, window: Region, left_out: Option<&HashSet<CelId>>) -> Raster {
        let compositor = self.compositor(frame, window, left_out);
        match self.subject {
            Subject::Stack(layers) => compositor.stack(layers).into_srgb(self.color_space),
            Subject::Layer(layers) => compositor.layer(layers).into_srgb(self.color_space),
            Subject::InPlace(in_place) => in_place.flatten(&compositor, self.color_space),
        }
    }

    /// Where `frame` may have paint.
    fn paint_area(&self, frame: usize) -> Option<Region> {
        let compositor = self.compositor(frame, self.area, None);
        match self.subject {
            Subject::Stack(layers) => compositor.stack_area(layers),
            Subject::Layer(layers) => compositor.layer_area(&layers[0]),
            Subject::InPlace(in_place) => in_place.paint_area(&compositor),
        }
    }

    fn compositor<'b>(&'b self, frame: usize, window: Region, left_out: Option<&'b HashSet<CelId>>) -> Compositor<'b> {
        Compositor { frame, left: self.left, window, left_out, light: self.light }
    }

    /// This part goes to the image's right end, where a repeat shows it in place.
    /// So the image starts at the canvas's corner, however the layer is moved.
    fn left_of_canvas(&self) -> Region {
        Region::new(0, 0, -self.left as u32, self.area.size.y)
    }

    fn rest_of_picture(&self) -> Region {
        let edge = self.left_of_canvas().size.x;
        Region::new(edge, 0, self.area.size.x - edge, self.area.size.y)
    }

    /// The place in the image of `area`, which lies on one side of the canvas's left edge.
    fn wrapped(&self, area: Region) -> Region {
        let x = (i64::from(area.origin.x) + self.left).rem_euclid(self.area.size.x.into());
        Region { origin: area.origin.with_x(x as u32), ..area }
    }
}
