//! From pictures to a GIF's frames, each written as its difference from what a player shows by then.

use gif::{DisposalMethod, Frame};
use image::RgbaImage;

use super::{
    lzw::{Choice, Compressor, Entries},
    palette::{ENTRIES, Palette, TRANSPARENT},
};

pub(super) struct FrameEncoder<'a> {
    pub palette: &'a mut Palette,
    substitutes: Substitutes,
    compressor: Compressor,
    /// The entries that the last picture had, and those that a player shows for it.
    wanted: Vec<u8>,
    shown: Vec<u8>,
}

/// Which entries may stand in for a pixel's own. An error shows on a smooth sky and not among leaves, so a pixel may be
/// off by no more than its contrast with its neighbours.
struct Substitutes {
    /// The most that any pixel may be off, in levels. At 0 nothing is lost beyond the palette.
    tolerance: u8,
    /// The palette's length that the tables are for.
    palette_length: usize,
    distances: Vec<[u8; ENTRIES]>,
    /// For each tolerance up to that one, and each entry, the entries within it.
    near: Vec<Vec<Entries>>,
}

pub(super) struct Encoded {
    /// With its pixels compressed.
    pub frame: Frame<'static>,
    /// Whether the frame before it must be wiped, since paint has gone from somewhere.
    pub needs_wipe: bool,
    pub has_transparent_pixels: bool,
}

impl<'a> FrameEncoder<'a> {
    pub fn new(palette: &'a mut Palette, tolerance: u8) -> Self {
        let substitutes = Substitutes::new(palette, tolerance);
        Self { palette, substitutes, compressor: Compressor::new(), wanted: Vec::new(), shown: Vec::new() }
    }

    pub fn encode(&mut self, picture: &RgbaImage) -> Encoded {
        let wanted = self.palette.map(picture);
        let has_transparent = self.palette.has_transparent();
        let is_first = self.shown.is_empty();
        let has_transparent_pixels = has_transparent && wanted.contains(&TRANSPARENT);
        let loses_paint = |(&wanted, &shown): (&u8, &u8)| wanted == TRANSPARENT && shown != TRANSPARENT;
        let needs_wipe = has_transparent_pixels && wanted.iter().zip(&self.shown).any(loses_paint);
        if is_first || needs_wipe {
            self.shown = vec![TRANSPARENT; wanted.len()];
        }
        if is_first {
            // So that what never moves is exact.
            self.wanted.clone_from(&wanted);
        }

        if self.substitutes.palette_length != self.palette.len() {
            self.substitutes = Substitutes::new(self.palette, self.substitutes.tolerance);
        }
        let tolerances = self.substitutes.pixel_tolerances(&wanted, picture.width() as usize);
        // A transparent pixel leaves what is shown.
        let choice = |at: usize| {
            let entry = wanted[at];
            let near = &self.substitutes.near[usize::from(tolerances[at])][usize::from(entry)];
            // A pixel that has not changed must not flicker.
            let mut allowed = if entry == self.wanted[at] { Entries::from_iter([entry]) } else { *near };
            let may_stay = has_transparent && near.contains(self.shown[at]);
            if may_stay {
                allowed.insert(TRANSPARENT);
            }
            Choice { allowed, preferred: [if may_stay { TRANSPARENT } else { entry }, entry] }
        };
        let mut written = vec![0; wanted.len()];
        let codes = self.compressor.compress(choice, &mut written);
        for (shown, written) in self.shown.iter_mut().zip(written) {
            if !has_transparent || written != TRANSPARENT {
                *shown = written;
            }
        }
        self.wanted = wanted;

        let uses_transparent = has_transparent_pixels || (has_transparent && !is_first);
        let frame = Frame {
            dispose: DisposalMethod::Keep,
            transparent: if uses_transparent { Some(TRANSPARENT) } else { None },
            width: picture.width() as u16,
            height: picture.height() as u16,
            buffer: codes.into(),
            ..Frame::default()
        };
        Encoded { frame, needs_wipe, has_transparent_pixels }
    }
}

impl Substitutes {
    fn new(palette: &Palette, tolerance: u8) -> Self {
        let distances = palette.distances();
        let within = |tolerance: u8| {
            let near =
                |row: &[u8; ENTRIES]| (0..=u8::MAX).filter(|&other| row[usize::from(other)] <= tolerance).collect();
            distances.iter().map(near).collect()
        };
        let near = (0..=tolerance).map(within).collect();
        Self { tolerance, palette_length: palette.len(), distances, near }
    }

    /// The tolerance of each of `entries`, which are rows of `width`.
    fn pixel_tolerances(&self, entries: &[u8], width: usize) -> Vec<u8> {
        if self.tolerance == 0 {
            return vec![0; entries.len()];
        }
        let tolerance = |(at, &entry): (usize, &u8)| {
            let distances = &self.distances[usize::from(entry)];
            let neighbours = [at.wrapping_sub(width), at.wrapping_sub(1), at + 1, at + width];
            let contrasts = neighbours.map(|at| entries.get(at).map_or(0, |&other| distances[usize::from(other)]));
            contrasts.into_iter().max().unwrap_or(0).min(self.tolerance)
        };
        entries.iter().enumerate().map(tolerance).collect()
    }
}
