//! Which written node each node of a built scene came from.

use std::{ops::Range, sync::Arc};

use super::SceneFile;
use crate::{
    base::Diagnostic,
    document::{self, ForeignPlace, Index, SCENE},
    scene::{NodeId, Scene},
};

#[derive(Clone, Debug, Default)]
pub(crate) struct SourceMap {
    /// The scene's own file comes first.
    pub files: Vec<SceneFile>,
    /// In the order of their nodes. A file that is included twice has two.
    pub(super) runs: Vec<Run>,
}

/// All the nodes of one file, by their [`Scene::built_index`].
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub nodes: Range<u32>,
    pub file: usize,
}

/// A node of one of the files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Origin {
    pub file: usize,
    pub index: Index,
}

impl SourceMap {
    /// `None` for a node that is in no file, since a program has added it.
    pub fn origin(&self, scene: &Scene, node: NodeId) -> Option<Origin> {
        let (file, place) = self.place(scene, node)?;
        let index = self.files[file].order.as_ref().map_or(place, |order| order[place as usize]);
        Some(Origin { file, index })
    }

    /// The nodes that were built from one written node, in order.
    pub fn instances(&self, scene: &Scene, Origin { file, index }: Origin) -> Vec<NodeId> {
        let place = match &self.files[file].order {
            Some(order) => order.iter().position(|&other| other == index).map(|place| place as Index),
            None => Some(index),
        };
        match place {
            None => Vec::new(),
            // The scene of an included file has no node of its own.
            Some(SCENE) => scene.built_node(0).filter(|_| file == 0).into_iter().collect(),
            Some(place) => {
                let runs = self.runs.iter().filter(|run| run.file == file && place as usize <= run.nodes.len());
                runs.filter_map(|run| scene.built_node(run.nodes.start + place - 1)).collect()
            }
        }
    }

    /// Takes a file to have been built from a document in this order, since that prints as the file's text.
    pub fn set_order(&mut self, file: usize, order: Option<Vec<Index>>) {
        self.files[file].order = order.map(Arc::new);
    }

    /// Points `diagnostic` at the text of `node`, if that has any.
    pub fn locate(&self, scene: &Scene, node: NodeId, diagnostic: Diagnostic) -> Diagnostic {
        let Some((file, place)) = self.place(scene, node) else { return diagnostic };
        let file = &self.files[file];
        match file.text.as_ref().zip(file.starts.get(place as usize)) {
            Some((text, &start)) => diagnostic.at(&file.path, text, document::first_field(text, start as usize)),
            None => diagnostic,
        }
    }

    /// Where an imported node is written in the other tool's file, if that is known.
    pub fn foreign_place(&self, scene: &Scene, node: NodeId) -> Option<&ForeignPlace> {
        let Origin { file, index } = self.origin(scene, node)?;
        self.files[file].document.as_ref()?.foreign_place(index)
    }

    /// A node's file, and its index in the table that was built.
    fn place(&self, scene: &Scene, node: NodeId) -> Option<(usize, Index)> {
        let built = scene.built_index(node)?;
        if built == 0 {
            return (!self.files.is_empty()).then_some((0, SCENE));
        }
        let run = self.runs.get(self.runs.partition_point(|run| run.nodes.end <= built))?;
        Some((run.file, built.checked_sub(run.nodes.start)? + 1))
    }
}
