//! Which text each node of an opened scene came from.

use std::{ops::Range, path::PathBuf};

use foldhash::HashMap;

use crate::{check::Finding, document, scene::Slot};

#[derive(Debug, Default)]
pub(crate) struct Origins {
    /// The scene's own file comes first.
    pub files: Vec<SceneFile>,
    /// Each run of nodes with its file. A file that is included twice has two.
    pub runs: Vec<(Range<Slot>, usize)>,
    /// The file of each image that is one, by the image's id.
    pub images: HashMap<usize, PathBuf>,
    /// Set if the first text is in no file.
    pub unsaved_name: Option<Unsaved>,
}

#[derive(Debug, Default)]
pub(crate) struct SceneFile {
    pub path: PathBuf,
    /// Without a byte order mark.
    pub text: String,
}

#[derive(Debug)]
pub(crate) enum Unsaved {
    Demo,
    /// Art that was imported. Its scene file would have this path, with `.ron` added.
    Beside(PathBuf),
}

impl Origins {
    /// The file of a node, and its number there, counted from 1.
    pub fn place(&self, slot: Slot) -> Option<(usize, Slot)> {
        let (run, file) = self.runs.get(self.runs.partition_point(|(run, _)| run.end <= slot))?;
        run.contains(&slot).then(|| (*file, slot - run.start + 1))
    }

    /// Points each finding at its node. No one has seen the text of imported art, so that gets no places.
    pub fn locate(&self, findings: &mut [Finding]) {
        let mut starts = HashMap::default();
        for finding in findings.iter_mut().filter(|_| !matches!(self.unsaved_name, Some(Unsaved::Beside(_)))) {
            let Some((file, number)) = self.place(finding.node.slot) else { continue };
            let SceneFile { path, text } = &self.files[file];
            let start =
                starts.entry(file).or_insert_with(|| document::node_starts(text).collect::<Vec<_>>())[number as usize];
            finding.diagnostic = finding.diagnostic.clone().at(path, text, document::first_field(text, start));
        }
    }

    /// The nodes that came from the same piece of text, in order.
    pub fn instances(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        self.place(slot).into_iter().flat_map(|(file, number)| {
            self.runs.iter().filter(move |(_, other)| *other == file).map(move |(run, _)| run.start + number - 1)
        })
    }
}
