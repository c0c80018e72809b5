//! Joins a scene file and those that it includes into one tree.

use std::rc::Rc;

use glam::DVec2;

use super::source_map::Run;
use crate::{
    document::{self, Field, Index, MAX_DEPTH, MAX_NODES, NodeTable, Place, Report, SCENE},
    scene::{Filter, Policy, Scene},
};

/// One file's nodes with their art. Includes are copied in only at the end, so that a few small
/// files that would multiply past the limits are refused before they cost anything.
pub(super) struct Subtree {
    /// Its number among the files that were read.
    file: usize,
    table: NodeTable,
    /// Each with the node that includes it.
    includes: Vec<(Index, Rc<Subtree>)>,
    /// Both with the includes, and without the root.
    nodes: usize,
    depth: u16,
}

/// An include that is yet to be copied in.
struct Waiting<'a> {
    /// The built node that it goes under.
    holder: u32,
    subtree: &'a Subtree,
    /// That of the nearest included scene around it that has one.
    outer_filter: Option<Filter>,
}

impl Subtree {
    /// Leaves out the includes, and reports one, if that goes past a limit.
    pub fn new(file: usize, table: NodeTable, includes: Vec<(Index, Rc<Self>)>, report: &mut Report) -> Self {
        let mut nodes = table.nodes.len() - 1;
        let mut depth = table.depth;
        for (holder, included) in &includes {
            nodes += included.nodes;
            depth = depth.max(table.depth_of(*holder) + included.depth);
            if depth > MAX_DEPTH || nodes > MAX_NODES {
                let fault = if depth > MAX_DEPTH { document::too_deep() } else { document::too_many() };
                report.add(Place::Value(*holder, Field::Include), fault);
                return Self { file, table, includes: Vec::new(), nodes: 0, depth: 0 };
            }
        }
        Self { file, table, includes, nodes, depth }
    }

    pub fn design_size(&self) -> DVec2 {
        self.table.scene().settings.design_size
    }

    /// The number of this file's own nodes, with the root. They come first in a scene.
    pub fn own_nodes(&self) -> u32 {
        self.table.len()
    }

    /// This file's own nodes alone.
    pub fn own_scene(&self) -> Scene {
        let table = &self.table;
        Scene::from_nodes(table.scene().settings.clone(), table.nodes.clone(), table.parents[1..].iter().copied())
    }

    /// The whole tree. Each file's nodes are added to `runs`.
    pub fn into_scene(self, runs: &mut Vec<Run>) -> Scene {
        let settings = self.table.scene().settings.clone();
        let NodeTable { mut nodes, mut parents, .. } = self.table;
        nodes.reserve_exact((self.nodes + 1).saturating_sub(nodes.len()));
        runs.push(Run { nodes: 1..nodes.len() as u32, file: self.file });
        let mut waiting: Vec<_> = self
            .includes
            .iter()
            .map(|(holder, subtree)| Waiting { holder: *holder, subtree, outer_filter: None })
            .collect();
        while let Some(Waiting { holder, subtree, outer_filter }) = waiting.pop() {
            let first = nodes.len() as u32;
            let built_index = |index: Index| if index == SCENE { holder } else { first + index - 1 };
            let filter = subtree.own_filter().or(outer_filter);
            nodes.extend(subtree.table.nodes[1..].iter().cloned().map(|node| match node.filter() {
                None if filter.is_some() => node.with_filter(filter),
                _ => node,
            }));
            runs.push(Run { nodes: first..nodes.len() as u32, file: subtree.file });
            parents.extend(subtree.table.parents[1..].iter().map(|&parent| built_index(parent)));
            for (index, subtree) in &subtree.includes {
                waiting.push(Waiting { holder: built_index(*index), subtree, outer_filter: filter });
            }
        }
        Scene::from_nodes(settings, nodes, parents.into_iter().skip(1))
    }

    /// An included scene keeps it, so that pixel art stays crisp in a smooth scene, and the other way round.
    fn own_filter(&self) -> Option<Filter> {
        let settings = &self.table.scene().settings;
        let has_filter = settings.filter.is_some() || settings.policy == Policy::PixelPerfect;
        has_filter.then(|| settings.effective_filter())
    }
}
