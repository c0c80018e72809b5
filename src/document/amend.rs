//! Follows a text in which someone has changed one value, at the cost of that value.

use std::{ops::Range, sync::Arc};

use super::{
    Document, Field, Index, NodeTable, parse,
    syntax::spans::{self, FieldSpan},
};

impl Document {
    /// What parsing `new` would give, for a document that has no edits. `None` if all of it must be parsed.
    pub fn amended(&self, new: &Arc<String>) -> Option<Self> {
        let old = self.source.clone()?;
        if old == *new {
            return Some(self.clone());
        }
        if spans::has_attributes(&old) {
            return None;
        }
        let changed = changed_bytes(&old, new);
        let (index, span) = self.field_around(&old, &changed)?;
        let shifted = |at: usize| at + new.len() - old.len();
        let value = span.value.start..shifted(span.value.end);
        spans::fields(new, span.key.start).next().filter(|found| found.value == value)?;

        // The parser counts these across nodes, or holds them to more than their type.
        let is_special = |field: &Field| matches!(field, Field::Image | Field::Tiles | Field::Version);
        let field = Field::named(span.name()).filter(|field| !field.lists_nodes() && !is_special(field))?;
        // While the same fields are present, the rules on which go together still hold.
        let mut spec = self.spec(index);
        let was_present = old[span.value] != *"None";
        if !was_present || !parse::read_value(field, &new[value], &mut spec).ok()? {
            return None;
        }

        let mut table = NodeTable::clone(&self.original);
        table.put(index, spec);
        for start in Arc::make_mut(&mut table.starts).iter_mut().filter(|start| **start as usize > changed.start) {
            *start = shifted(*start as usize) as u32;
        }
        Some(Self::new(table, Some(new.clone())))
    }

    /// The field whose value holds all of `bytes`, in the innermost node that has one.
    fn field_around<'a>(&self, text: &'a str, bytes: &Range<usize>) -> Option<(Index, FieldSpan<'a>)> {
        let starts = &self.original.starts;
        let before = (0..).zip(starts.iter()).filter(|&(_, &start)| start as usize <= bytes.start);
        // A node that has no field shares the start of its parent, which comes first.
        let (nearest, _) = before.min_by_key(|&(_, &start)| bytes.start - start as usize)?;
        self.lineage(nearest).find_map(|index| {
            let holds = |field: &FieldSpan<'_>| field.value.start <= bytes.start && bytes.end <= field.value.end;
            let field = spans::fields(text, starts[index as usize] as usize).find(holds)?;
            Some((index, field))
        })
    }
}

/// The bytes of `old` between what the two texts start and end with alike.
fn changed_bytes(old: &str, new: &str) -> Range<usize> {
    let is_alike = |(a, b): &(u8, u8)| a == b;
    let start = old.bytes().zip(new.bytes()).take_while(is_alike).count();
    let backwards = old.bytes().rev().zip(new.bytes().rev());
    let tail = backwards.take(old.len().min(new.len()) - start).take_while(is_alike).count();
    start..old.len() - tail
}
