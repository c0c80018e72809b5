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
/// The pixels that the palette is fitted to.
const MOST_SAMPLES: usize = 1 << 20;
/// A GIF's pixel is either there or not.
const SOLID: u8 = 128;

pub(super) struct Palette {
    /// While there is room, a colour that the samples lacked is added.
    colors: Vec<[u8; 3]>,
    /// Whether entry 0 stands for a transparent pixel.
    pub has_clear: bool,
    /// For each of the 2²⁴ colours, 1 more than its entry once it has been met.
    known: Vec<u16>,
}

impl Palette {
    pub fn new(samples: &[RgbaImage], may_be_clear: bool) -> Self {
        let pixels = || samples.iter().flat_map(|sample| sample.as_chunks::<4>().0);
        let solid = || pixels().filter(|pixel| pixel[3] >= SOLID).map(|&[r, g, b, _]| [r, g, b]);
        let mut distinct = HashSet::default();
        let are_few = solid().all(|color| !distinct.insert(color) || distinct.len() <= ENTRIES);
        // A clear background that no sample shows may still show later, but is not worth an exact colour.
        let has_clear = may_be_clear && (distinct.len() != ENTRIES || pixels().any(|pixel| pixel[3] < SOLID));
        let mut colors = vec![[0; 3]; usize::from(has_clear)];
        if !are_few || colors.len() + distinct.len() > ENTRIES {
            // The step is odd, so that it does not keep to a few columns.
            let chosen: Vec<_> = solid().step_by((pixels().count() / MOST_SAMPLES) | 1).map(Srgb::from).collect();
            colors.extend(quantize(&chosen, ENTRIES - colors.len()));
        }
        Self { colors, has_clear, known: vec![0; 1 << 24] }
    }

    /// The entry of each pixel.
    pub fn map(&mut self, picture: &RgbaImage) -> Vec<u8> {
        let entry = |&[r, g, b, alpha]: &[u8; 4]| {
            if self.has_clear && alpha < SOLID {
                return 0;
            }
            let key = u32::from_be_bytes([0, r, g, b]) as usize;
            if self.known[key] == 0 {
                self.known[key] = 1 + self.learn([r, g, b]) as u16;
            }
            (self.known[key] - 1) as u8
        };
        picture.as_chunks().0.iter().map(entry).collect()
    }

    /// Red, green and blue of all 256 entries.
    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = self.colors.as_flattened().to_vec();
        bytes.resize(3 * ENTRIES, 0);
        bytes
    }

    #[cold]
    fn learn(&mut self, color: [u8; 3]) -> usize {
        let distance = |other: &[u8; 3]| {
            (0..3).map(|channel| u32::from(other[channel].abs_diff(color[channel])).pow(2)).sum::<u32>()
        };
        match self.colors.iter().map(distance).zip(0..).skip(self.has_clear.into()).min() {
            Some((distance, entry)) if distance == 0 || self.colors.len() == ENTRIES => entry,
            _ => {
                self.colors.push(color);
                self.colors.len() - 1
            }
        }
    }
}

fn quantize(pixels: &[Srgb<u8>], count: usize) -> Vec<[u8; 3]> {
    let fitted = || {
        let first_guess = WuU8x3::run_slice(pixels, BinnerU8x3::<64, 64, 64>::new())
            .ok()?
            .palette(PaletteSize::from_u16_clamped(count as u16));
        Some(Kmeans::run_slice(pixels, first_guess, KmeansOptions::new()).ok()?.into_palette())
    };
    fitted().into_iter().flatten().map(Into::into).collect()
}
