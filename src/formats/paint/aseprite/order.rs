//! The order of layers, where a cel's z-index takes it out of its layer's place.
//!
//! The cels of a layer that share a z-index are put where Aseprite draws them, as a layer of their own.

use std::collections::BTreeSet;

use super::{super::check_nesting, chunks::File};
use crate::art::ImageError;

/// A layer of the file, or those of its cels that have one of some z-indices.
pub(super) struct Entry {
    pub layer: usize,
    pub z_indices: Vec<i16>,
    pub children: Vec<Entry>,
}

/// Aseprite draws cels in this order: by the place that they move to, and then by z-index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    place: i64,
    z_index: i16,
    layer: usize,
}

struct Sorter<'a> {
    file: &'a File<'a>,
    /// For each layer, the z-indices of its cels.
    z_indices: Vec<BTreeSet<i16>>,
}

/// The entries at the top level, from the back to the front.
pub(super) fn entries(file: &File<'_>) -> Result<Vec<Entry>, ImageError> {
    let mut z_indices = vec![BTreeSet::new(); file.layers.len()];
    for (&layer, cel) in file.frames.iter().flat_map(|frame| &frame.cels) {
        z_indices[layer].insert(cel.z_index);
    }
    let sorter = Sorter { file, z_indices };
    let mut entries = sorter.unsorted(&mut 0, 0)?;
    if file.groups_are_composed {
        sorter.sort_among_siblings(&mut entries);
    } else {
        let mut moves = BTreeSet::new();
        sorter.take_all_moves(&mut entries, &mut moves);
        sorter.place_anywhere(&mut entries, &mut moves);
        for moved in moves {
            push(&mut entries, moved.into());
        }
    }
    Ok(entries)
}

impl Sorter<'_> {
    /// Takes the layers from `next` on that lie in at least `level` groups.
    fn unsorted(&self, next: &mut usize, level: u16) -> Result<Vec<Entry>, ImageError> {
        check_nesting(level.into())?;
        let mut entries = Vec::new();
        while let Some(found) = self.file.layers.get(*next).filter(|layer| layer.level >= level) {
            let layer = *next;
            *next += 1;
            let children = if found.is_group { self.unsorted(next, level + 1)? } else { Vec::new() };
            entries.push(Entry { layer, z_indices: self.z_indices[layer].iter().copied().collect(), children });
        }
        Ok(entries)
    }

    /// Takes the cels that move out of `entry`, which is at `place`. Returns whether anything is left of it.
    fn take_moves(&self, entry: &mut Entry, place: usize, moves: &mut BTreeSet<Move>) -> bool {
        let layer = &self.file.layers[entry.layer];
        if !layer.is_visible || layer.is_group || entry.z_indices.is_empty() {
            return true;
        }
        for z_index in entry.z_indices.extract_if(.., |z_index| *z_index != 0) {
            moves.insert(Move { place: place as i64 + i64::from(z_index), z_index, layer: entry.layer });
        }
        !entry.z_indices.is_empty()
    }

    /// Where groups are composed, a cel stays in its group, and a group beside it counts as one place.
    fn sort_among_siblings(&self, entries: &mut Vec<Entry>) {
        let mut moves = BTreeSet::new();
        let mut staying = Vec::new();
        for (place, mut entry) in entries.drain(..).enumerate() {
            self.sort_among_siblings(&mut entry.children);
            if self.take_moves(&mut entry, place, &mut moves) {
                staying.push((place, entry));
            }
        }
        for (place, entry) in staying {
            push_moves_before(place, &mut moves, entries);
            push(entries, entry);
        }
        for moved in moves {
            push(entries, moved.into());
        }
    }

    /// Otherwise the places are the layers' numbers in the file.
    fn take_all_moves(&self, entries: &mut Vec<Entry>, moves: &mut BTreeSet<Move>) {
        entries.retain_mut(|entry| {
            if self.file.layers[entry.layer].is_visible {
                self.take_all_moves(&mut entry.children, moves);
            }
            self.take_moves(entry, entry.layer, moves)
        });
    }

    /// Leaves the `moves` that come after all `entries`. A cel that lands in a hidden group goes after it.
    fn place_anywhere(&self, entries: &mut Vec<Entry>, moves: &mut BTreeSet<Move>) {
        for mut entry in std::mem::take(entries) {
            push_moves_before(entry.layer, moves, entries);
            let layer = &self.file.layers[entry.layer];
            if layer.is_group && layer.is_visible {
                self.place_anywhere(&mut entry.children, moves);
                self.keep_own_moves(&mut entry, moves);
            }
            push(entries, entry);
        }
    }

    /// A cel that lands just in front of its own group can stay in it.
    fn keep_own_moves(&self, group: &mut Entry, moves: &mut BTreeSet<Move>) {
        let layers = &self.file.layers;
        let level = layers[group.layer].level;
        let end = (group.layer + 1..layers.len()).find(|&next| layers[next].level <= level).unwrap_or(layers.len());
        while let Some(&moved) = moves.first()
            && (group.layer..end).contains(&moved.layer)
            && (moved.is_before(end) || end == layers.len())
        {
            moves.pop_first();
            push(&mut group.children, moved.into());
        }
    }
}

impl Move {
    /// Whether it is drawn before a cel that stays at `place`.
    fn is_before(self, place: usize) -> bool {
        (self.place, self.z_index) < (place as i64, 0)
    }
}

impl From<Move> for Entry {
    fn from(moved: Move) -> Self {
        Self { layer: moved.layer, z_indices: vec![moved.z_index], children: Vec::new() }
    }
}

fn push_moves_before(place: usize, moves: &mut BTreeSet<Move>, entries: &mut Vec<Entry>) {
    while let Some(&moved) = moves.first().filter(|moved| moved.is_before(place)) {
        moves.pop_first();
        push(entries, moved.into());
    }
}

/// Parts of a layer that end up side by side are one again.
fn push(entries: &mut Vec<Entry>, entry: Entry) {
    match entries.last_mut() {
        Some(last) if last.layer == entry.layer => last.z_indices.extend(entry.z_indices),
        _ => entries.push(entry),
    }
}
