//! One palette for all frames of a GIF. A colour always gets the same entry, so nothing flickers.

use foldhash::HashSet;
use image::RgbaImage;
use quantette::{
    PaletteSize,
    deps::palette::Srgb,
    kmeans::{Kmeans, KmeansOptions},
    wu::{BinnerU8x3, WuU8x3},
};

pub(super) const ENTRIES: usize = 256;
/// Stands for a transparent pixel, for as long as no colour needs it.
pub(super) const TRANSPARENT: u8 = u8::MAX;
/// The pixels that the palette is fitted to.
const MAX_SAMPLES: usize = 1 << 20;
/// A GIF's pixel is either there or not.
const SOLID: u8 = 128;

type Rgb = [u8; 3];

pub(super) struct Palette {
    /// While there is room, a colour that the samples lacked is added.
    colors: Vec<Rgb>,
    /// All the entries, or all but [`TRANSPARENT`].
    capacity: usize,
    /// For each of the 2²⁴ colours, 1 more than its entry once it has been met.
    entry_cache: Vec<u16>,
}

impl Palette {
    /// If the `samples` have few colours, it is exact. The colours of `dissolving` frames get what room that leaves.
    pub fn new(samples: &[RgbaImage], dissolving: &[RgbaImage], may_be_clear: bool) -> Self {
        let mut distinct = HashSet::default();
        for color in solid_pixels(samples) {
            if distinct.insert(color) && distinct.len() > ENTRIES {
                break;
            }
        }
        let are_few = distinct.len() <= ENTRIES;
        // A clear background that no sample shows may still show later, but is not worth an exact colour.
        let is_clear = |sample: &RgbaImage| sample.pixels().any(|pixel| pixel[3] < SOLID);
        let needs_transparent = may_be_clear && (distinct.len() != ENTRIES || samples.iter().any(is_clear));
        let capacity = if needs_transparent || !are_few { ENTRIES - 1 } else { ENTRIES };

        let colors = if distinct.len() > capacity {
            quantize(solid_pixels(samples).chain(solid_pixels(dissolving)), capacity)
        } else if dissolving.is_empty() {
            Vec::new()
        } else {
            let mixtures = solid_pixels(dissolving).filter(|color| !distinct.contains(color));
            // Some room stays for the art's own colours that no sample has.
            let mut colors = quantize(mixtures, (capacity - distinct.len()) * 3 / 4);
            colors.extend(distinct);
            colors.sort_unstable();
            colors
        };
        Self { colors, capacity, entry_cache: vec![0; 1 << 24] }
    }

    /// The entry of each pixel.
    pub fn map(&mut self, picture: &RgbaImage) -> Vec<u8> {
        let entry = |&[r, g, b, alpha]: &[u8; 4]| {
            if alpha < SOLID && self.capacity < ENTRIES {
                return TRANSPARENT;
            }
            let key = u32::from_be_bytes([0, r, g, b]) as usize;
            if self.entry_cache[key] == 0 {
                self.entry_cache[key] = 1 + self.nearest_or_new_entry([r, g, b]) as u16;
            }
            (self.entry_cache[key] - 1) as u8
        };
        picture.as_chunks().0.iter().map(entry).collect()
    }

    pub fn has_transparent(&self) -> bool {
        self.colors.len() < ENTRIES
    }

    pub fn len(&self) -> usize {
        self.colors.len()
    }

    /// How far the colour of each entry is from that of each other, in levels. One that has no colour is far from all.
    pub fn distances(&self) -> Vec<[u8; ENTRIES]> {
        let distance = |a: usize, b: usize| match (self.colors.get(a), self.colors.get(b)) {
            (Some(&a), Some(&b)) => (squared_distance(a, b) as f32).sqrt().ceil() as u8,
            _ if a == b => 0,
            _ => u8::MAX,
        };
        (0..ENTRIES).map(|a| std::array::from_fn(|b| distance(a, b))).collect()
    }

    /// Red, green and blue of all 256 entries.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.colors.as_flattened().to_vec();
        bytes.resize(3 * ENTRIES, 0);
        bytes
    }

    #[cold]
    fn nearest_or_new_entry(&mut self, color: Rgb) -> usize {
        match self.colors.iter().map(|&other| squared_distance(color, other)).zip(0..).min() {
            Some((distance, entry)) if distance == 0 || self.colors.len() == self.capacity => entry,
            _ => {
                self.colors.push(color);
                self.colors.len() - 1
            }
        }
    }
}

fn squared_distance(a: Rgb, b: Rgb) -> u32 {
    (0..3).map(|channel| u32::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}

fn solid_pixels(pictures: &[RgbaImage]) -> impl Iterator<Item = Rgb> + Clone {
    let pixels = pictures.iter().flat_map(|picture| picture.as_chunks::<4>().0);
    pixels.filter(|pixel| pixel[3] >= SOLID).map(|&[r, g, b, _]| [r, g, b])
}

fn quantize(pixels: impl Iterator<Item = Rgb> + Clone, count: usize) -> Vec<Rgb> {
    // The step is odd, so that it does not keep to a few columns.
    let step = (pixels.clone().count() / MAX_SAMPLES) | 1;
    let chosen: Vec<_> = pixels.step_by(step).map(Srgb::from).collect();
    if chosen.is_empty() || count == 0 {
        return Vec::new();
    }
    let Ok(bins) = WuU8x3::run_slice(&chosen, BinnerU8x3::<64, 64, 64>::new()) else { return Vec::new() };
    let first_guess = bins.palette(PaletteSize::from_u16_clamped(count as u16));
    let Ok(clusters) = Kmeans::run_slice(&chosen, first_guess, KmeansOptions::new()) else { return Vec::new() };
    clusters.into_palette().into_iter().map(Into::into).collect()
}
