//! Fonts, which shape strings and keep the glyphs that they have rasterised.

use std::{
    fmt,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use cosmic_text::{
    Attrs, Buffer, CacheKey, Family, FontSystem, Metrics, Shaping, SwashCache, SwashContent, SwashImage, fontdb,
};
use foldhash::HashMap;
use glam::DVec2;
use image::{Rgba, RgbaImage};

use super::Image;

/// After rasterising this many pixels, a font forgets the glyphs that it has not used meanwhile.
const CACHED_PIXELS: usize = 8 << 20;
/// Text is shaped at this size and scaled, so that its measures are in proportion at any other.
pub(super) const SHAPING_EM: f32 = 64.0;

/// A TrueType or OpenType font. The default is the bundled Ubuntu Light, which also supplies
/// the characters that another font lacks.
#[derive(Clone)]
pub struct Font(Arc<Mutex<FontState>>);

pub(super) struct FontState {
    system: FontSystem,
    face: fontdb::FaceInfo,
    rasteriser: SwashCache,
    /// The glyphs used since the cache last filled up. `None` for one that cannot be rasterised.
    recent_glyphs: HashMap<CacheKey, Option<GlyphBitmap>>,
    /// Those used only before that.
    older_glyphs: HashMap<CacheKey, Option<GlyphBitmap>>,
    /// Rasterised since the cache last filled up.
    cached_pixels: usize,
}

#[derive(Clone)]
pub(super) struct GlyphBitmap {
    pub image: Image,
    /// From the pen to the image's top left, in pixels and with Y down.
    pub bearing: DVec2,
}

/// The bytes were not a font.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("it is not a whole TrueType or OpenType font")]
pub struct FontError;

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
        let state = FontState {
            system,
            face,
            rasteriser: SwashCache::new(),
            recent_glyphs: HashMap::default(),
            older_glyphs: HashMap::default(),
            cached_pixels: 0,
        };
        Ok(Self(Arc::new(Mutex::new(state))))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, FontState> {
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

impl FontState {
    /// Lays `string` out at [`SHAPING_EM`], aligned left. Lines wrap at `wrap_width`, which is in ems.
    pub fn shape(&mut self, string: &str, wrap_width: Option<f64>) -> Buffer {
        let face = &self.face;
        let family = face.families.first().map_or(Family::SansSerif, |(name, _)| Family::Name(name));
        let attrs = Attrs::new().family(family).weight(face.weight).style(face.style).stretch(face.stretch);
        let mut buffer = Buffer::new_empty(Metrics::new(SHAPING_EM, SHAPING_EM));
        buffer.set_size(wrap_width.map(|width| width as f32 * SHAPING_EM), None);
        // The shaper panics on a line that holds one of these separators of paragraphs.
        let lines = string.replace(['\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2029}'], "\n");
        buffer.set_text(&lines, &attrs, Shaping::Advanced, Some(cosmic_text::Align::Left));
        buffer.shape_until_scroll(&mut self.system, false);
        buffer
    }

    pub fn glyph(&mut self, key: CacheKey) -> Option<GlyphBitmap> {
        if self.cached_pixels > CACHED_PIXELS {
            self.older_glyphs = std::mem::take(&mut self.recent_glyphs);
            self.cached_pixels = 0;
        }
        if let Some(glyph) = self.recent_glyphs.get(&key) {
            return glyph.clone();
        }
        let glyph = self.older_glyphs.remove(&key).unwrap_or_else(|| self.rasterise(key));
        self.recent_glyphs.insert(key, glyph.clone());
        glyph
    }

    fn rasterise(&mut self, key: CacheKey) -> Option<GlyphBitmap> {
        let raster = self.rasteriser.get_image_uncached(&mut self.system, key)?;
        let place = raster.placement;
        // A transparent border of one pixel lets the edge of a stroke filter like its inside.
        let image = RgbaImage::from_fn(place.width + 2, place.height + 2, |x, y| {
            if !(1..=place.width).contains(&x) || !(1..=place.height).contains(&y) {
                return Rgba([0; 4]);
            }
            let index = (y - 1) * place.width + (x - 1);
            Rgba(raster_pixel(&raster, index as usize).unwrap_or_default())
        });
        self.cached_pixels += image.pixels().len();
        let bearing = DVec2::new(place.left.into(), (-place.top).into()) - 1.0;
        Some(GlyphBitmap { image: Image::from_rgba(image), bearing })
    }
}

/// With straight alpha. A glyph that has no colours of its own is white.
fn raster_pixel(raster: &SwashImage, index: usize) -> Option<[u8; 4]> {
    if raster.content == SwashContent::Mask {
        raster.data.get(index).map(|&alpha| [255, 255, 255, alpha])
    } else {
        raster.data.as_chunks().0.get(index).copied()
    }
}
