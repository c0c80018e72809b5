//! Shaped text, and its glyphs rasterised at whatever size the screen asks for.

use std::{collections::BTreeMap, sync::Arc};

use cosmic_text::{CacheKey, CacheKeyFlags, LayoutGlyph, LayoutRun};
use glam::{DVec2, UVec2};
use image::RgbaImage;
use serde::Deserialize;

use super::{
    Font, Image,
    font::{GlyphBitmap, SHAPING_EM},
};
use crate::base::Rect;

/// Glyphs are rasterised up to this many pixels to the em, and magnified beyond.
const MAX_EM: f64 = 2048.0;
/// Up to this many pixels to the em, glyphs may be rasterised at the very size that is asked for.
const MAX_EXACT_EM: f64 = 96.0;
/// Other sizes are rounded up to one of this many steps for each doubling.
const STEPS_PER_OCTAVE: f64 = 4.0;
/// The longest side of one of the pictures that a text is made into.
const PICTURE_SIDE: u32 = 4096;
/// The most pixels of all those pictures.
const MAX_PICTURE_PIXELS: f64 = (1 << 28) as f64;

/// How text is set.
#[derive(Clone, Debug, PartialEq)]
pub struct TextStyle {
    /// The typeface.
    pub font: Font,
    /// The em, in points.
    pub size: f64,
    /// The distance between lines, in ems.
    pub line_height: f64,
    /// Lines wrap at this width. Without it, the text is as wide as its longest line.
    pub width: Option<f64>,
    /// Where shorter lines sit.
    pub align: Align,
}

/// Where a line sits in the width of its text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[expect(missing_docs)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

/// A shaped string, drawn white so that the node's colour tints it.
#[derive(Clone, Debug)]
pub struct Text(Arc<Shaped>);

#[derive(Debug)]
struct Shaped {
    string: String,
    style: TextStyle,
    /// In ems, as are the pens.
    size: DVec2,
    /// Each glyph with its pen position, from the text's top left and with Y down.
    glyphs: Vec<(LayoutGlyph, DVec2)>,
    missing: Option<char>,
}

/// One glyph's picture and its rectangle, in fractions of the text's size from the top left.
pub(crate) struct Glyph {
    pub image: Image,
    pub origin: DVec2,
    pub size: DVec2,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self { font: Font::default(), size: 24.0, line_height: 1.25, width: None, align: Align::Left }
    }
}

impl Text {
    /// Shapes `string`, in which `\n` starts a new line.
    pub fn new(string: impl Into<String>, style: TextStyle) -> Self {
        let string = string.into();
        let wrap_width = style.width.map(|width| width / style.size);
        let buffer = style.font.lock().shape(&string, wrap_width);
        let width = wrap_width.unwrap_or_else(|| buffer.layout_runs().map(|line| ems(line.line_w)).fold(0.0, f64::max));
        // The fraction of a line's spare width that goes before it.
        let alignment = match style.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let mut glyphs = Vec::new();
        let mut height = 0.0;
        for line in buffer.layout_runs() {
            let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
            let start = DVec2::new(
                (width - ems(line.line_w)) * alignment - ems(left),
                height + (style.line_height - 1.0) / 2.0 + ems(line.line_y - line.line_top),
            );
            for glyph in line.glyphs {
                let offset = DVec2::new(glyph.x_offset.into(), (-glyph.y_offset).into());
                glyphs.push((glyph.clone(), start + DVec2::new(ems(glyph.x), ems(glyph.y)) + offset));
            }
            height += style.line_height;
        }
        let missing = buffer.layout_runs().find_map(|line| first_missing_character(&line));
        Self(Arc::new(Shaped { string, style, size: DVec2::new(width, height), glyphs, missing }))
    }

    /// The string that was shaped.
    pub fn string(&self) -> &str {
        &self.0.string
    }

    /// How it was set.
    pub fn style(&self) -> &TextStyle {
        &self.0.style
    }

    /// Width and height in points.
    pub fn size(&self) -> DVec2 {
        self.0.size * self.0.style.size
    }

    /// The first character that neither its font nor the bundled one has, and that shows as a box.
    pub fn missing_character(&self) -> Option<char> {
        self.0.missing
    }

    pub(crate) fn glyph_count(&self) -> usize {
        self.0.glyphs.len()
    }

    /// One em, in fractions of the text's size.
    pub(crate) fn em(&self) -> DVec2 {
        self.0.size.recip()
    }

    /// The range, in fractions of the text's size, that its glyphs may cover.
    pub(crate) fn bounds(&self) -> Rect {
        Rect { min: -self.em(), max: 1.0 + self.em() }
    }

    /// The glyphs whose pen `is_wanted`, for drawing the whole text `pixels` large.
    /// Where that is their own size, they lie a whole number of pixels from the text's top left.
    pub(crate) fn glyphs(&self, pixels: DVec2, is_exact: bool, is_wanted: impl Fn(DVec2) -> bool) -> Vec<Glyph> {
        let wanted_em = (pixels * self.em()).max_element();
        // Coarser steps keep a zoom, or copies in the distance, from rasterising at every size.
        let em = if is_exact && wanted_em <= MAX_EXACT_EM {
            wanted_em
        } else {
            ((wanted_em.log2() * STEPS_PER_OCTAVE).ceil() / STEPS_PER_OCTAVE).exp2()
        };
        let em = em.clamp(1.0, MAX_EM);
        // To an eighth of a pixel, so that sizes that are nearly equal share their glyphs.
        let raster_em = ((em * 8.0).round() / 8.0) as f32;
        let raster_size = self.0.size * em;
        let mut font = self.0.style.font.lock();
        let mut glyphs = Vec::new();
        for (glyph, pen) in self.0.glyphs.iter().filter(|(_, pen)| is_wanted(*pen * self.em())) {
            let pen = *pen * em;
            let flags = glyph.cache_key_flags | CacheKeyFlags::DISABLE_HINTING;
            let subpixel = (pen.x.fract() as f32, 0.0);
            // `carry` is a whole pixel, if the subpixel offset was rounded to one.
            let (key, carry, _) =
                CacheKey::new(glyph.font_id, glyph.glyph_id, raster_em, subpixel, glyph.font_weight, flags);
            let Some(GlyphBitmap { image, bearing }) = font.glyph(key) else { continue };
            let origin = DVec2::new(pen.x.trunc() + f64::from(carry), pen.y.round()) + bearing;
            glyphs.push(Glyph { origin: origin / raster_size, size: image.size().as_dvec2() / raster_size, image });
        }
        glyphs
    }

    /// Whether [`Self::pictures`] can draw it `pixels` large. If not, it draws it smaller.
    pub(crate) fn fits_in_pictures(&self, pixels: DVec2) -> bool {
        (pixels * self.em()).max_element() <= self.largest_picture_em()
    }

    fn largest_picture_em(&self) -> f64 {
        (MAX_PICTURE_PIXELS / (self.0.size + 2.0).element_product()).sqrt().min(MAX_EM)
    }

    /// Its glyphs in as few images as any engine can load, for drawing the text `pixels` large.
    /// Each comes with the range of the text that it spans.
    pub(crate) fn pictures(&self, pixels: DVec2) -> Vec<(Image, Rect)> {
        // Glyphs are rasterised with one scale, so a text that is stretched is drawn at the larger of its two scales.
        let em = (pixels * self.em()).max_element().min(self.largest_picture_em());
        let glyphs = self.glyphs(self.0.size * em, true, |_| true);
        let places = glyphs.iter().map(|glyph| Rect { min: glyph.origin, max: glyph.origin + glyph.size });
        let Some(range) = places.reduce(Rect::union) else { return Vec::new() };
        let scale = glyphs[0].image.size().as_dvec2() / glyphs[0].size;
        let size = (range.size() * scale).round().as_uvec2();

        // By row and column.
        let mut canvases = BTreeMap::new();
        for Glyph { image, origin, .. } in &glyphs {
            let at = ((origin - range.min) * scale).round().as_uvec2();
            let first = at / PICTURE_SIDE;
            let last = ((at + image.size()).min(size) - 1) / PICTURE_SIDE;
            for row in first.y..=last.y {
                for column in first.x..=last.x {
                    let corner = UVec2::new(column, row) * PICTURE_SIDE;
                    let sides = (size - corner).min(UVec2::splat(PICTURE_SIDE));
                    let canvas = canvases.entry((row, column)).or_insert_with(|| RgbaImage::new(sides.x, sides.y));
                    let within = at.as_i64vec2() - corner.as_i64vec2();
                    image::imageops::overlay(canvas, &image.to_rgba(image.whole()), within.x, within.y);
                }
            }
        }
        let mut pictures = Vec::new();
        for ((row, column), canvas) in canvases {
            let corner = UVec2::new(column, row) * PICTURE_SIDE;
            let image = Image::from_rgba(canvas);
            let min = range.min + corner.as_dvec2() / scale;
            let max = range.min + (corner + image.size()).as_dvec2() / scale;
            pictures.push((image, Rect { min, max }));
        }
        pictures
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.string() == other.string() && self.style() == other.style()
    }
}

/// A length of the shaper's, in ems.
fn ems(length: f32) -> f64 {
    f64::from(length / SHAPING_EM)
}

/// Glyph 0 is the box that stands for a character that no font has. Spaces and ASCII controls do not count.
fn first_missing_character(line: &LayoutRun<'_>) -> Option<char> {
    let boxes = line.glyphs.iter().filter(|glyph| glyph.glyph_id == 0);
    let mut characters =
        boxes.filter_map(|glyph| line.text.get(glyph.start..glyph.end)?.chars().find(|c| !c.is_ascii()));
    characters.find(|c| !c.is_whitespace())
}
