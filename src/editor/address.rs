//! Names a written node so that it can be found after someone has changed the text, or by another process.
//!
//! A node is known among its siblings by a name that only it has, or else by all that is written of it, or else by
//! being the only one like it. Where none of these holds, it is not found: a guess could edit another node.

use std::{hash::Hasher, sync::Arc};

use foldhash::HashMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use crate::document::{self, Document, Field, Index, SCENE};

/// What a node draws or holds.
const ART: [Field; 7] =
    [Field::Image, Field::Region, Field::Fill, Field::Gradient, Field::Text, Field::Shader, Field::Include];
/// A node that draws nothing is known by so many of its first children.
const CHILDREN: usize = 16;

/// One step down from a parent. An address is a list of these, from the scene.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(super) struct Step {
    pub name: String,
    has_own_name: bool,
    traits: Traits,
    /// Present if a sibling has the same checksum.
    twin: Option<Twin>,
    is_only_one_alike: bool,
}

/// Tells apart siblings that have the same traits.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
struct Twin {
    /// See [`subtree_checksum`].
    subtree: u64,
    /// Its place among the siblings that agree even in that, and their number.
    number: usize,
    count: usize,
}

/// Hashes of what is written of a node.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
struct Traits {
    /// Of all its fields, and of `children`.
    checksum: u64,
    /// `None` for one that draws nothing.
    art: Option<u64>,
    /// Of the name and the art of each.
    children: Vec<u64>,
}

/// Gives and finds the addresses of one document. It goes through each list of siblings once.
pub(super) struct AddressBook {
    document: Arc<Document>,
    /// By parent and name.
    names: HashMap<Index, HashMap<String, Vec<Index>>>,
    namesakes: HashMap<(Index, String), Namesakes>,
}

/// The siblings of one name, each list in their order.
#[derive(Default)]
struct Namesakes {
    count: usize,
    by_checksum: HashMap<u64, Vec<Index>>,
    /// By their art or, without any, by each of their children.
    by_likeness: HashMap<u64, Vec<Index>>,
    /// Only those that share their checksum, since this goes through all that is under them.
    by_subtree: HashMap<u64, Vec<Index>>,
    twins: HashMap<Index, Twin>,
}

impl AddressBook {
    pub fn new(document: Document) -> Self {
        Self { document: Arc::new(document), names: HashMap::default(), namesakes: HashMap::default() }
    }

    /// For a node that is part of the scene.
    pub fn address(&mut self, index: Index) -> Vec<Step> {
        let lineage: Vec<_> = self.document.lineage(index).collect();
        lineage.windows(2).rev().map(|pair| self.step(pair[1], pair[0])).collect()
    }

    pub fn find(&mut self, address: &[Step]) -> Option<Index> {
        let document = self.document.clone();
        address.iter().try_fold(SCENE, |parent, step| self.namesakes(parent, &step.name).find(&document, step))
    }

    fn step(&mut self, parent: Index, index: Index) -> Step {
        let name = self.document.name(index).to_owned();
        let traits = Traits::of(&self.document, index);
        let namesakes = self.namesakes(parent, &name);
        Step {
            has_own_name: !name.is_empty() && namesakes.count == 1,
            twin: namesakes.twins.get(&index).copied(),
            is_only_one_alike: namesakes.only_one_like(&traits) == Some(index),
            name,
            traits,
        }
    }

    fn namesakes(&mut self, parent: Index, name: &str) -> &Namesakes {
        let document = &self.document;
        let names = self.names.entry(parent).or_insert_with(|| {
            let mut names: HashMap<String, Vec<Index>> = HashMap::default();
            for &child in document.children(parent).iter() {
                names.entry(document.name(child).to_owned()).or_default().push(child);
            }
            names
        });
        let siblings = names.get(name).map_or(&[][..], Vec::as_slice);
        self.namesakes.entry((parent, name.to_owned())).or_insert_with(|| Namesakes::new(document, siblings))
    }
}

impl Namesakes {
    fn new(document: &Document, siblings: &[Index]) -> Self {
        let all_traits: Vec<_> =
            siblings.par_iter().with_min_len(256).map(|&index| Traits::of(document, index)).collect();
        let mut namesakes = Self { count: siblings.len(), ..Self::default() };
        for (&index, traits) in siblings.iter().zip(all_traits) {
            namesakes.by_checksum.entry(traits.checksum).or_default().push(index);
            for &likeness in traits.likenesses() {
                namesakes.by_likeness.entry(likeness).or_default().push(index);
            }
        }
        for &index in namesakes.by_checksum.values().filter(|twins| twins.len() > 1).flatten() {
            namesakes.by_subtree.entry(subtree_checksum(document, index)).or_default().push(index);
        }
        for (&subtree, twins) in &namesakes.by_subtree {
            for (number, &index) in twins.iter().enumerate() {
                namesakes.twins.insert(index, Twin { subtree, number, count: twins.len() });
            }
        }
        namesakes
    }

    fn find(&self, document: &Document, step: &Step) -> Option<Index> {
        if step.has_own_name && self.count == 1 {
            return self.by_checksum.values().flatten().next().copied();
        }
        match (self.by_checksum.get(&step.traits.checksum).map(Vec::as_slice), step.twin) {
            (None, _) if step.is_only_one_alike => self.only_one_like(&step.traits),
            (Some(&[only]), None) => Some(only),
            (Some(&[only]), Some(twin)) => {
                (twin.count == 1 && twin.subtree == subtree_checksum(document, only)).then_some(only)
            }
            (Some(_), Some(twin)) => {
                let twins = self.by_subtree.get(&twin.subtree).filter(|twins| twins.len() == twin.count)?;
                twins.get(twin.number).copied()
            }
            _ => None,
        }
    }

    fn only_one_like(&self, traits: &Traits) -> Option<Index> {
        let mut alike = traits.likenesses().iter().filter_map(|likeness| self.by_likeness.get(likeness)).flatten();
        let first = *alike.next()?;
        alike.all(|&other| other == first).then_some(first)
    }
}

impl Traits {
    fn of(document: &Document, index: Index) -> Self {
        let of_child = |&child: &Index| hash([document.name(child), &art(document, child), "child"]);
        let children: Vec<_> = document.first_children(index, CHILDREN).iter().map(of_child).collect();
        let art = art(document, index);
        Self {
            checksum: hash([&document::inline(&document.spec(index)), &format!("{children:?}")].map(String::as_str)),
            art: (!art.is_empty()).then(|| hash([art.as_str()])),
            children,
        }
    }

    /// Nodes that share one of these are alike.
    fn likenesses(&self) -> &[u64] {
        if self.art.is_some() { self.art.as_slice() } else { &self.children }
    }
}

/// Of every field of a node and of all under it.
pub(super) fn subtree_checksum(document: &Document, index: Index) -> u64 {
    let children = document.children(index);
    let of_children: Vec<_> =
        children.par_iter().with_min_len(256).map(|&child| subtree_checksum(document, child)).collect();
    hash([&document::inline(&document.spec(index)), &format!("{of_children:?}")].map(String::as_str))
}

/// Empty for a node that draws nothing.
fn art(document: &Document, index: Index) -> String {
    let spec = document.spec(index);
    let mut art: String = ART.iter().filter_map(|field| field.print(&spec)).collect();
    if let Some(tiles) = &spec.extras().tiles {
        art += &format!("{:?}", tiles.map().sets);
    }
    art
}

/// The same in every process.
fn hash<const N: usize>(parts: [&str; N]) -> u64 {
    let mut hasher = XxHash64::with_seed(0);
    for part in parts {
        hasher.write(part.as_bytes());
        hasher.write(&[0xff]);
    }
    hasher.finish()
}
