//! Finding nodes by patterns of names.

use std::str::FromStr;

use regex::Regex;

use super::{NodeId, Scene, TreeError};

/// Names joined by `/`, each a regular expression that must match a whole name.
///
/// A leading `//` searches at every depth. A trailing `/..` starts from the parent of the node that is searched.
#[derive(Clone, Debug)]
pub struct Pattern {
    names: Vec<Regex>,
    any_depth: bool,
    from_parent: bool,
}

/// A part of a pattern is not a regular expression.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct PatternError(#[from] regex::Error);

impl FromStr for Pattern {
    type Err = PatternError;

    fn from_str(text: &str) -> Result<Self, PatternError> {
        let any_depth = text.starts_with("//");
        let text = text.strip_prefix("//").unwrap_or(text);
        let from_parent = text.ends_with("/..");
        let text = text.strip_suffix("/..").unwrap_or(text);
        // Alone first, so that `a)|(b` is refused rather than closing our group.
        let whole = |name| Regex::new(name).and_then(|_| Regex::new(&format!(r"\A(?:{name})\z")));
        Ok(Self { names: text.split('/').map(whole).collect::<Result<_, _>>()?, any_depth, from_parent })
    }
}

impl Scene {
    /// The nodes under `from` that match, parents first and siblings in order of arrival.
    /// The search goes no further than the iterator is read.
    ///
    /// ```
    /// use multiplane::{Node, Scene};
    /// let mut scene = Scene::default();
    /// let forest = scene.spawn(scene.root(), Node::new().with_name("forest"))?;
    /// let tree = scene.spawn(forest, Node::new().with_name("tree7"))?;
    /// assert_eq!(scene.find(scene.root(), &r"//tree\d".parse()?)?.next(), Some(tree));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find(&self, from: NodeId, pattern: &Pattern) -> Result<impl Iterator<Item = NodeId>, TreeError> {
        let tree = &self.tree;
        let length = pattern.names.len();
        let from = tree.slot(from)?;
        let start = if pattern.from_parent { tree.parent(from) } else { Some(from) };
        let max_depth = if pattern.any_depth { usize::MAX } else { length };
        let matches = move |slot| {
            let mut pairs = pattern.names.iter().rev().zip(tree.lineage(slot));
            pairs.all(|(name, slot)| name.is_match(tree.node(slot).name()))
        };
        let candidates = start.into_iter().flat_map(move |start| tree.walk_to(start, max_depth));
        Ok(candidates.filter(move |&(slot, depth)| depth >= length && matches(slot)).map(|(slot, _)| tree.id(slot)))
    }
}
