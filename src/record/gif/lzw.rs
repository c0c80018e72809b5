//! GIF's LZW compression, for pixels that may each be written as one of several entries.
//!
//! It takes the longest phrase of the dictionary that all its pixels allow. Libraries compress only given entries,
//! which for painted art takes far more bytes.

const CLEAR: u16 = 256;
const END: u16 = 257;
const FIRST_PHRASE: u16 = 258;
const MAX_CODES: usize = 4096;
/// The search for one phrase gives up after this many steps that do not lengthen it.
const MAX_IDLE_STEPS: usize = 48;

/// A set of palette entries.
#[derive(Clone, Copy, Default)]
pub(super) struct Entries([u64; 4]);

/// What one pixel may be written as.
pub(super) struct Choice {
    pub allowed: Entries,
    /// Two of those, which win in this order between phrases of one length.
    pub preferred: [u8; 2],
}

pub(super) struct Compressor {
    /// For each code, the entries that lengthen its phrase to another, and the codes of those.
    branches: Vec<Entries>,
    longer: Vec<[u16; 256]>,
    /// For each code, the code of all but its last entry, and that entry.
    parts: Vec<(u16, u8)>,
    /// The phrases that a search has yet to follow, each with its length.
    pending: Vec<(u16, usize)>,
}

struct BitWriter {
    bytes: Vec<u8>,
    bits: u64,
    count: u32,
}

impl Compressor {
    pub fn new() -> Self {
        Self {
            branches: vec![Entries::default(); MAX_CODES],
            longer: vec![[0; 256]; MAX_CODES],
            parts: (0..FIRST_PHRASE).map(|code| (CLEAR, code as u8)).collect(),
            pending: Vec::new(),
        }
    }

    /// Fills `written` with the entries that were chosen. Returns the code size and the codes, as a GIF frame has them.
    pub fn compress(&mut self, choice: impl Fn(usize) -> Choice, written: &mut [u8]) -> Vec<u8> {
        let mut out = BitWriter { bytes: vec![8], bits: 0, count: 0 };
        self.forget_phrases();
        out.write(CLEAR, 9);
        let mut previous = None;
        let mut at = 0;
        while at < written.len() {
            let (code, length) = self.longest_phrase(|offset| choice(at + offset), written.len() - at);
            self.spell(code, &mut written[at..at + length]);
            if let Some(previous) = previous {
                self.add_phrase(previous, written[at]);
            }
            out.write(code, self.code_width(0));
            previous = Some(code);
            at += length;
            if self.parts.len() + 1 == MAX_CODES {
                out.write(CLEAR, self.code_width(1));
                self.forget_phrases();
                previous = None;
            }
        }
        out.write(END, self.code_width(1));
        out.finish()
    }

    /// In bits, once `more` phrases have been added. A reader expects a new one with each code.
    fn code_width(&self, more: usize) -> u32 {
        (self.parts.len() + more - 1).ilog2() + 1
    }

    /// Its code and its length, which is at most `pixels`.
    fn longest_phrase(&mut self, choice: impl Fn(usize) -> Choice, pixels: usize) -> (u16, usize) {
        let mut best = (CLEAR, 0);
        let mut idle_steps = 0;
        self.pending.clear();
        // `CLEAR` stands for the empty phrase.
        self.pending.push(best);
        while let Some((code, length)) = self.pending.pop() {
            if length > best.1 {
                best = (code, length);
            } else {
                idle_steps += 1;
            }
            if length == pixels || idle_steps > MAX_IDLE_STEPS {
                break;
            }
            let Choice { allowed, preferred } = choice(length);
            let mut others = allowed.intersection(self.branches[usize::from(code)]);
            let [first, second] = preferred;
            let has_first = others.remove(first);
            let has_second = others.remove(second);
            let longer = &self.longer[usize::from(code)];
            // The last one pushed is followed first.
            let mut push = |entry: u8| self.pending.push((longer[usize::from(entry)], length + 1));
            others.for_each(&mut push);
            if has_second {
                push(second);
            }
            if has_first {
                push(first);
            }
        }
        best
    }

    fn spell(&self, mut code: u16, phrase: &mut [u8]) {
        for entry in phrase.iter_mut().rev() {
            let (prefix, last) = self.parts[usize::from(code)];
            *entry = last;
            code = prefix;
        }
    }

    fn add_phrase(&mut self, start: u16, last: u8) {
        // A search that gave up early may lead to a phrase that is known. A reader gives that a code all the same.
        if !self.branches[usize::from(start)].contains(last) {
            self.branches[usize::from(start)].insert(last);
            self.longer[usize::from(start)][usize::from(last)] = self.parts.len() as u16;
        }
        self.parts.push((start, last));
    }

    fn forget_phrases(&mut self) {
        self.branches[..self.parts.len()].fill(Entries::default());
        self.parts.truncate(FIRST_PHRASE.into());
        self.branches[usize::from(CLEAR)] = Entries([u64::MAX; 4]);
        self.longer[usize::from(CLEAR)] = std::array::from_fn(|entry| entry as u16);
    }
}

impl Entries {
    pub fn contains(&self, entry: u8) -> bool {
        self.0[usize::from(entry / 64)] >> (entry % 64) & 1 == 1
    }

    pub fn insert(&mut self, entry: u8) {
        self.0[usize::from(entry / 64)] |= 1 << (entry % 64);
    }

    /// Tells whether it was there.
    fn remove(&mut self, entry: u8) -> bool {
        let was_there = self.contains(entry);
        self.0[usize::from(entry / 64)] &= !(1 << (entry % 64));
        was_there
    }

    fn intersection(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    fn for_each(self, mut visit: impl FnMut(u8)) {
        for (word, mut bits) in (0..).zip(self.0) {
            while bits != 0 {
                visit(word * 64 + bits.trailing_zeros() as u8);
                bits &= bits - 1;
            }
        }
    }
}

impl FromIterator<u8> for Entries {
    fn from_iter<I: IntoIterator<Item = u8>>(entries: I) -> Self {
        let mut set = Self::default();
        for entry in entries {
            set.insert(entry);
        }
        set
    }
}

impl BitWriter {
    fn write(&mut self, code: u16, width: u32) {
        self.bits |= u64::from(code) << self.count;
        self.count += width;
        while self.count >= 8 {
            self.bytes.push(self.bits as u8);
            self.bits >>= 8;
            self.count -= 8;
        }
    }

    fn finish(mut self) -> Vec<u8> {
        self.write(0, 7);
        self.bytes
    }
}
