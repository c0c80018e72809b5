//! The tones that pieces have in their pixels, each by a number.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use foldhash::{HashMap, HashSet};

use crate::base::Tone;

/// Never 0, and never used for two tones.
pub(in crate::render) type ToneNumber = u32;

#[derive(Default)]
pub(super) struct Tones {
    /// By the bits of each tone. With whether it has been asked for since the scene last changed.
    numbers: HashMap<Bits, (ToneNumber, AtomicBool)>,
    tones: HashMap<ToneNumber, Tone>,
    last: ToneNumber,
}

type Bits = [u32; 20];

impl Tones {
    /// Forgets, and returns, those that were not asked for between the last two changes of the scene.
    pub fn begin_frame(&mut self, scene_changed: bool) -> HashSet<ToneNumber> {
        if !scene_changed {
            return HashSet::default();
        }
        let unused = self.numbers.extract_if(|_, (_, is_used)| !std::mem::take(is_used.get_mut()));
        let unused: HashSet<_> = unused.map(|(_, (number, _))| number).collect();
        self.tones.retain(|number, _| !unused.contains(number));
        unused
    }

    pub fn get(&self, tone: &Tone) -> Option<ToneNumber> {
        let (number, is_used) = self.numbers.get(&bits(tone))?;
        // Several threads come here for each quad, and a store would take the cache line from the others.
        if !is_used.load(Relaxed) {
            is_used.store(true, Relaxed);
        }
        Some(*number)
    }

    pub fn require(&mut self, tone: &Tone) -> ToneNumber {
        self.get(tone).unwrap_or_else(|| {
            self.last += 1;
            self.numbers.insert(bits(tone), (self.last, AtomicBool::new(true)));
            self.tones.insert(self.last, *tone);
            self.last
        })
    }

    pub fn tone(&self, number: ToneNumber) -> Option<&Tone> {
        self.tones.get(&number)
    }
}

fn bits(tone: &Tone) -> Bits {
    bytemuck::cast(tone.uniforms())
}
