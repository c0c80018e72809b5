//! A set of fields.

use super::Field;

const WORDS: usize = Field::ALL.len().div_ceil(64);

#[derive(Clone, Copy, Default)]
pub(super) struct FieldSet([u64; WORDS]);

impl FieldSet {
    pub const EMPTY: Self = Self([0; WORDS]);

    pub const fn of(fields: &[Field]) -> Self {
        let [first, rest @ ..] = fields else { return Self::EMPTY };
        let mut set = Self::of(rest);
        set.insert(*first);
        set
    }

    pub const fn contains(self, field: Field) -> bool {
        self.0[field as usize / 64] >> (field as usize % 64) & 1 == 1
    }

    pub const fn insert(&mut self, field: Field) {
        self.0[field as usize / 64] |= 1 << (field as usize % 64);
    }

    pub fn remove(&mut self, field: Field) {
        self.0[field as usize / 64] &= !(1 << (field as usize % 64));
    }

    pub fn intersection(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }

    /// In the order of the table.
    pub fn iter(mut self) -> impl Iterator<Item = Field> {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|&bits| bits != 0)?;
            let field = Field::ALL[64 * word + self.0[word].trailing_zeros() as usize];
            self.remove(field);
            Some(field)
        })
    }
}
