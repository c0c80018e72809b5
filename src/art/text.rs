//! Shaped text, and its glyphs rasterised at whatever size the screen asks for.

use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use cosmic_text::{
    Attrs, Buffer, CacheKey, CacheKeyFlags, Family, FontSystem, LayoutGlyph, Metrics, Shaping, SwashCache,
    SwashContent, fontdb,
};
use foldhash::HashMap;
use glam::{DVec2, UVec2};
use image::RgbaImage;
use serde::Deserialize;

use super::Image;
use crate::base::Rect;

/// After rasterising this many pixels, a font forgets the glyphs that it has not used meanwhile.
const CACHED_PIXELS: usize = 8 << 20;
/// Glyphs are rasterised up to this many pixels to the em, and magnified beyond.
const MAX_EM: f64 = 2048.0;
/// The longest side of one of the pictures that a text is made into, and the most pixels of them all.
const PICTURE_SIDE: u32 = 4096;
const MAX_PICTURE_PIXELS: f64 = (1 << 28) as f64;
/// Text is shaped at this size and scaled, so that its measures are in proportion at any other.
const SHAPING_EM: f32 = 64.0;

/// A TrueType or OpenType font. The default is the bundled Ubuntu Light, which also supplies
/// the characters that another font lacks.
#[derive(Clone)]
pub struct Font(Arc<Mutex<Typesetter>>);

struct Typesetter {
    system: FontSystem,
    face: fontdb::FaceInfo,
    rasteriser: SwashCache,
    /// Those used since the cache was last turned over, and those used only before.
    glyphs: [HashMap<CacheKey, Option<(Image, DVec2)>>; 2],
    cached_pixels: usize,
}

/// The bytes were not a font.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is not a whole TrueType or OpenType font")]
pub struct FontError;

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

impl Font {
    /// Reads a `.ttf` or `.otf` file's content.
    pub fn decode(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, FontError> {
        let mut fonts = fontdb::Database::new();
        let id = *fonts.load_font_source(fontdb::Source::Binary(Arc::new(bytes))).first().ok_or(FontError)?;
        let face = fonts.face(id).ok_or(FontError)?.clone();
        fonts.load_font_source(fontdb::Source::Binary(Arc::new(epaint_default_fonts::UBUNTU_LIGHT)));
        // The system's fonts stay out, so that a scene looks the same on every machine.
        let mut system = FontSystem::new_with_locale_and_db("en-US".to_owned(), fonts);
        system.get_font(id, face.weight).ok_or(FontError)?;
        let (rasteriser, glyphs) = (SwashCache::new(), Default::default());
        Ok(Self(Arc::new(Mutex::new(Typesetter { system, face, rasteriser, glyphs, cached_pixels: 0 }))))
    }

    fn lock(&self) -> MutexGuard<'_, Typesetter> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Font {
    fn default() -> Self {
        static BUNDLED: LazyLock<Font> =
            LazyLock::new(|| Font::decode(epaint_default_fonts::UBUNTU_LIGHT).expect("the bundled font is sound"));
        BUNDLED.clone()
    }
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Font({})", self.lock().face.post_script_name)
    }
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
        let width = style.width.map(|width| width / style.size);
        let mut buffer = Buffer::new_empty(Metrics::new(SHAPING_EM, SHAPING_EM));
        {
            let Typesetter { system, face, .. } = &mut *style.font.lock();
            let family = face.families.first().map_or(Family::SansSerif, |(name, _)| Family::Name(name));
            let attrs = Attrs::new().family(family).weight(face.weight).style(face.style).stretch(face.stretch);
            buffer.set_size(width.map(|width| width as f32 * SHAPING_EM), None);
            // The shaper asserts that a line is one paragraph.
            let lines = string.replace(['\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2029}'], "\n");
            buffer.set_text(&lines, &attrs, Shaping::Advanced, Some(cosmic_text::Align::Left));
            buffer.shape_until_scroll(system, false);
        }
        let ems = |length: f32| f64::from(length / SHAPING_EM);
        let width = width.unwrap_or_else(|| buffer.layout_runs().map(|line| ems(line.line_w)).fold(0.0, f64::max));
        let slack_before = match style.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let (mut glyphs, mut height, mut missing) = (Vec::new(), 0.0, None);
        for line in buffer.layout_runs() {
            let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
            let start = DVec2::new(
                (width - ems(line.line_w)) * slack_before - ems(left),
                height + (style.line_height - 1.0) / 2.0 + ems(line.line_y - line.line_top),
            );
            glyphs.extend(line.glyphs.iter().map(|glyph| {
                let offset = DVec2::new(glyph.x_offset.into(), (-glyph.y_offset).into());
                (glyph.clone(), start + DVec2::new(ems(glyph.x), ems(glyph.y)) + offset)
            }));
            let blank = line.glyphs.iter().filter(|glyph| glyph.glyph_id == 0);
            missing = missing.or(blank
                .filter_map(|glyph| line.text.get(glyph.start..glyph.end)?.chars().find(|c| !c.is_ascii()))
                .find(|c| !c.is_whitespace()));
            height += style.line_height;
        }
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

    /// The range, in fractions of the text's size, that its glyphs may reach.
    pub(crate) fn reach(&self) -> Rect {
        Rect { min: -self.em(), max: 1.0 + self.em() }
    }

    /// The glyphs whose pen `is_wanted`, for drawing the whole text `pixels` large.
    /// Where that is their own size, they lie a whole number of pixels from the text's top left.
    pub(crate) fn glyphs(&self, pixels: DVec2, is_exact: bool, is_wanted: impl Fn(DVec2) -> bool) -> Vec<Glyph> {
        let wanted_em = (pixels * self.em()).max_element();
        // Coarser steps keep a zoom, or copies in the distance, from rasterising at every size.
        let em = if wanted_em <= 96.0 && is_exact { wanted_em } else { ((wanted_em.log2() * 4.0).ceil() / 4.0).exp2() };
        let em = em.clamp(1.0, MAX_EM);
        let raster_em = ((em * 8.0).round() / 8.0) as f32;
        let raster_size = self.0.size * em;
        let mut typesetter = self.0.style.font.lock();
        let wanted = self.0.glyphs.iter().filter(|(_, pen)| is_wanted(*pen * self.em()));
        wanted
            .filter_map(|(glyph, pen)| {
                let pen = *pen * em;
                let flags = glyph.cache_key_flags | CacheKeyFlags::DISABLE_HINTING;
                let fraction = (pen.x.fract() as f32, 0.0);
                let (key, carry, _) =
                    CacheKey::new(glyph.font_id, glyph.glyph_id, raster_em, fraction, glyph.font_weight, flags);
                let (image, bearing) = typesetter.glyph(key)?;
                let origin = DVec2::new(pen.x.trunc() + f64::from(carry), pen.y.round()) + bearing;
                Some(Glyph { origin: origin / raster_size, size: image.size().as_dvec2() / raster_size, image })
            })
            .collect()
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
        // Glyphs are square, so a text that is stretched is drawn at the larger of its two scales.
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
            for place in (first.y..=last.y).flat_map(|row| (first.x..=last.x).map(move |column| (row, column))) {
                let corner = UVec2::new(place.1, place.0) * PICTURE_SIDE;
                let sides = (size - corner).min(UVec2::splat(PICTURE_SIDE));
                let (_, canvas) = canvases.entry(place).or_insert_with(|| (corner, RgbaImage::new(sides.x, sides.y)));
                let within = at.as_i64vec2() - corner.as_i64vec2();
                image::imageops::overlay(canvas, &image.to_rgba(image.whole()), within.x, within.y);
            }
        }
        let placed = |(corner, canvas): (UVec2, RgbaImage)| {
            let image = Image::from_rgba(canvas);
            let [min, max] = [corner, corner + image.size()].map(|pixel| range.min + pixel.as_dvec2() / scale);
            (image, Rect { min, max })
        };
        canvases.into_values().map(placed).collect()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.string() == other.string() && self.style() == other.style()
    }
}

impl Typesetter {
    /// A glyph's picture, and the way from the pen to its top left.
    fn glyph(&mut self, key: CacheKey) -> Option<(Image, DVec2)> {
        let [recent, older] = &mut self.glyphs;
        if self.cached_pixels > CACHED_PIXELS {
            *older = std::mem::take(recent);
            self.cached_pixels = 0;
        }
        let rasterise = || {
            let raster = self.rasteriser.get_image_uncached(&mut self.system, key)?;
            let (place, colored) = (raster.placement, raster.content != SwashContent::Mask);
            // A transparent border lets the edge of a stroke filter like its inside.
            let size = UVec2::new(place.width, place.height) + 2;
            let image = RgbaImage::from_fn(size.x, size.y, |x, y| {
                let inside = (1..=place.width).contains(&x) && (1..=place.height).contains(&y);
                let index = inside.then(|| ((y - 1) * place.width + x - 1) as usize);
                let pixel = index.and_then(|index| match colored {
                    true => raster.data.as_chunks().0.get(index).copied(),
                    false => raster.data.get(index).map(|&alpha| [255, 255, 255, alpha]),
                });
                image::Rgba(pixel.unwrap_or_default())
            });
            self.cached_pixels += image.pixels().len();
            Some((Image::from_rgba(image), DVec2::new(place.left.into(), (-place.top).into()) - 1.0))
        };
        recent.entry(key).or_insert_with(|| older.remove(&key).unwrap_or_else(rasterise)).clone()
    }
}
