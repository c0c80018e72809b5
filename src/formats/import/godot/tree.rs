//! A Godot scene's nodes, with the scenes that it instances put in.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
    sync::Arc,
};

use foldhash::HashMap;

use super::{
    damaged,
    node::Node,
    resources::Resources,
    syntax::{self, Section},
};
use crate::{
    art::has_extension,
    base::Diagnostic,
    document::{ForeignFile, ForeignPlace, MAX_NODES, too_deep, too_many},
    files::paths,
};

/// It leaves room for the nodes that we put around and under these.
const MAX_DEPTH: usize = 240;

pub(super) struct Loader<'r, 'a, 'i> {
    resources: &'r mut Resources<'a, 'i>,
    /// By real path. `None` while it is being read.
    scenes: HashMap<PathBuf, Option<Rc<Node>>>,
    depth: usize,
}

impl<'r, 'a, 'i> Loader<'r, 'a, 'i> {
    pub fn new(resources: &'r mut Resources<'a, 'i>) -> Self {
        Self { resources, scenes: HashMap::default(), depth: 0 }
    }

    pub fn scene(&mut self, path: &Path) -> Result<Rc<Node>, Diagnostic> {
        let real = paths::real(path);
        if let Some(known) = self.scenes.get(&real) {
            return known
                .clone()
                .ok_or_else(|| damaged(path, "Godot", "it instances itself, directly or through others"));
        }
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.scenes.insert(real.clone(), None);
        self.depth += 1;
        let mut root = Rc::new(self.read(path)?);
        measure(&mut root)?;
        self.depth -= 1;
        self.scenes.insert(real, Some(root.clone()));
        Ok(root)
    }

    fn read(&mut self, path: &Path) -> Result<Node, Diagnostic> {
        let text = self.resources.importer.read_text(path, "scene")?;
        let mut sections = syntax::parse(&text).map_err(|cause| damaged(path, "Godot", cause))?;
        self.resources.take_from(path, &mut sections);
        let file = Arc::new(ForeignFile { path: path.to_owned(), text });
        let mut root: Option<Node> = None;
        // The index among its siblings of each node that this file adds, by its path, so that they need not be searched.
        let mut indices = HashMap::default();
        for Section { start, head, body, .. } in sections.into_iter().filter(|section| section.tag == "node") {
            let name = head.text("name").unwrap_or_default().to_owned();
            let new = match head.resource("instance") {
                Some(scene) => Some(self.instance(scene, &name)?),
                None => head.text("type").map(Node::of_class),
            };
            let node = match (&mut root, head.text("parent")) {
                (Some(root), Some(parent)) => add_or_find(root, &mut indices, parent, &name, new)?,
                (root, _) => Some(root.insert(new.unwrap_or_default())),
            };
            if let Some(node) = node {
                node.name = name;
                node.count = 0;
                node.fields.0.extend(body.0);
                node.place.get_or_insert_with(|| ForeignPlace { file: file.clone(), start, kind: "" });
            }
        }
        root.ok_or_else(|| damaged(path, "Godot", "it has no nodes"))
    }

    /// An empty node stands in for a scene that cannot be had, so that what is added under it stays.
    fn instance(&mut self, scene: syntax::ResourceId, name: &str) -> Result<Node, Diagnostic> {
        match self.resources.existing_file(scene) {
            Some(file) if has_extension(&file, &["tscn"]) => return Ok(Node::clone(&*self.scene(&file)?)),
            Some(file) if has_extension(&file, &["scn"]) => self.resources.left_out.add("binary scene", name),
            Some(_) | None => {}
        }
        Ok(Node::of_class("Node2D"))
    }
}

/// Adds `new` under `parent`, or else finds the node of an instance that is overridden. `None` if that is gone.
fn add_or_find<'a>(
    root: &'a mut Node,
    indices: &mut HashMap<String, usize>,
    parent: &str,
    name: &str,
    new: Option<Node>,
) -> Result<Option<&'a mut Node>, Diagnostic> {
    let mut parts: Vec<_> = parent.split('/').filter(|part| *part != ".").collect();
    if new.is_none() {
        parts.push(name);
    }
    let mut node = root;
    let mut path = String::new();
    for (depth, part) in parts.into_iter().enumerate() {
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        path.extend([part, "/"]);
        let index = indices.get(&path).copied().or_else(|| node.children.iter().position(|child| child.name == part));
        let Some(child) = index.and_then(|index| node.children.get_mut(index)) else { return Ok(None) };
        node = Rc::make_mut(child);
        node.count = 0;
    }
    let Some(new) = new else { return Ok(Some(node)) };
    indices.insert(format!("{path}{name}/"), node.children.len());
    node.children.push(Rc::new(new));
    Ok(node.children.last_mut().map(Rc::make_mut))
}

/// Counts the nodes that have changed, and so refuses a few small files that multiply past the limits.
fn measure(node: &mut Rc<Node>) -> Result<(), Diagnostic> {
    if node.count == 0 {
        let node = Rc::make_mut(node);
        for child in &mut node.children {
            measure(child)?;
        }
        node.count = 1 + node.children.iter().map(|child| child.count).sum::<usize>();
        node.height = 1 + node.children.iter().map(|child| child.height).max().unwrap_or(0);
    }
    if node.height > MAX_DEPTH {
        return Err(too_deep());
    }
    if node.count > MAX_NODES {
        return Err(too_many());
    }
    Ok(())
}
