//! What tells two versions of one document apart.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::{Document, Edit, Field, Index, NodeSpec};

/// Where a node is.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Scene,
    Removed,
}

impl Document {
    /// The edits that make its scene that of `target`, which is an earlier or later version of it.
    ///
    /// A node that only `target` knows arrives by a `Move`, and has no `Set`.
    pub fn edits_to(&self, target: &Self) -> Vec<Edit> {
        self.edits_within(target, Part::Scene)
    }

    /// The same for the nodes that `target` has removed. Undo relies on how they were left.
    pub fn edits_to_removed_nodes(&self, target: &Self) -> Vec<Edit> {
        self.edits_within(target, Part::Removed)
    }

    /// Whether a node that is in both scenes has some field set otherwise in `other`.
    pub fn has_value_unlike(&self, other: &Self) -> bool {
        other.specs.iter().any(|(&index, new)| {
            let differs = |old: NodeSpec| old != *new && Field::ALL.iter().any(|field| field.differs(&old, new));
            self.is_attached(index) && other.is_attached(index) && differs(self.spec(index))
        })
    }

    fn part_of(&self, index: Index) -> Part {
        if self.is_attached(index) { Part::Scene } else { Part::Removed }
    }

    fn edits_within(&self, target: &Self, part: Part) -> Vec<Edit> {
        let (resets, sets) = self.sets_to(target, part);
        let mut parents: Vec<_> = either_keys(&self.children, &target.children);
        parents.retain(|&parent| target.part_of(parent) == part);
        // From the top down, so that no node is moved under itself on the way.
        parents.sort_by_cached_key(|&parent| target.lineage(parent).count());

        let mut removals = Vec::new();
        let mut moves = Vec::new();
        for parent in parents {
            let old = self.children(parent);
            let new = target.children(parent);
            if old == new {
                continue;
            }
            let removed = old.iter().filter(|&&child| target.parent(child).is_none() || target.part_of(child) != part);
            removals.extend(removed.map(|&child| Edit::Remove { node: self.id(child) }));
            let unmoved = unmoved(&old, &new);
            for (place, &child) in new.iter().enumerate().filter(|(_, child)| !unmoved.contains(child)) {
                let after = new[..place].last().map(|&after| self.id(after));
                moves.push(Edit::Move { node: self.id(child), parent: self.id(parent), after });
            }
        }
        // Each step leaves fields that may stand together: what is in the way goes before what needs its place.
        [removals, resets, moves, sets].concat()
    }

    /// Those that give a default, and the others.
    fn sets_to(&self, target: &Self, part: Part) -> (Vec<Edit>, Vec<Edit>) {
        let mut resets = Vec::new();
        let mut sets = Vec::new();
        for index in either_keys(&self.specs, &target.specs) {
            let node = self.id(index);
            if !self.knows(node) || target.part_of(index) != part {
                continue;
            }
            let old = self.spec(index);
            let new = target.spec(index);
            if old == new {
                continue;
            }
            for field in Field::ALL.into_iter().filter(|field| field.differs(&old, &new)) {
                match field.print_if_set(&new) {
                    None => resets.push(Edit::Set { node, field, value: None }),
                    value => sets.push(Edit::Set { node, field, value }),
                }
            }
        }
        // A field goes before the one that it needs.
        resets.reverse();
        (resets, sets)
    }
}

fn either_keys<T>(one: &BTreeMap<Index, T>, other: &BTreeMap<Index, T>) -> Vec<Index> {
    let keys: BTreeSet<_> = one.keys().chain(other.keys()).copied().collect();
    keys.into_iter().collect()
}

/// The most nodes that are in the same order in both lists.
pub(super) fn unmoved(old: &[Index], new: &[Index]) -> HashSet<Index> {
    let old_places: HashMap<Index, usize> = old.iter().copied().zip(0..).collect();
    // A longest rising run of old places. For each length, the lowest place that such a run ends on.
    let mut run_ends: Vec<usize> = Vec::new();
    let mut predecessors = vec![None; old.len()];
    for &place in new.iter().filter_map(|index| old_places.get(index)) {
        let length = run_ends.partition_point(|&end| end < place);
        predecessors[place] = run_ends[..length].last().copied();
        if length == run_ends.len() {
            run_ends.push(place);
        } else {
            run_ends[length] = place;
        }
    }
    let run = std::iter::successors(run_ends.last().copied(), |&place| predecessors[place]);
    run.map(|place| old[place]).collect()
}
