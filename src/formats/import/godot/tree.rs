//! A Godot scene's nodes, with the scenes that it instances put in.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use foldhash::HashMap;

use super::{
    Importer, damaged,
    project::Project,
    syntax::{self, Fields, Section, Value},
};
use crate::{
    art::has_extension,
    base::Diagnostic,
    document::{MAX_NODES, too_deep, too_many},
    files::paths,
};

/// It leaves room for the nodes that we put around and under these.
const MAX_DEPTH: usize = 250;
/// The properties that name a resource which we read.
const LINKS: [&str; 4] = ["texture", "material", "atlas", "gradient"];

#[derive(Clone, Default)]
pub(super) struct Node {
    pub name: String,
    pub class: String,
    pub fields: Fields,
    pub links: Links,
    /// Instances of one scene share these, until one overrides something.
    pub children: Vec<Rc<Node>>,
    /// Of its subtree, with itself. 0 from when the subtree changes until [`measure`] counts it again.
    count: usize,
    height: usize,
}

/// The resources that a node's or a resource's properties name.
#[derive(Clone, Default)]
pub(super) struct Links(Vec<(&'static str, Option<Rc<Resource>>)>);

pub(super) enum Resource {
    File(PathBuf),
    Inline { class: String, fields: Fields, links: Links },
}

pub(super) struct Loader<'a, 'i> {
    importer: &'a mut Importer<'i>,
    project: &'a Project,
    /// By real path. `None` while it is being read.
    scenes: HashMap<PathBuf, Option<Rc<Node>>>,
    depth: usize,
}

/// One file's resources, by whether they are external and their id.
#[derive(Default)]
struct Resources(HashMap<(bool, String), Rc<Resource>>);

impl Links {
    pub fn get(&self, key: &str) -> Option<&Resource> {
        self.0.iter().rfind(|(name, _)| *name == key)?.1.as_deref()
    }
}

impl<'a, 'i> Loader<'a, 'i> {
    pub fn new(importer: &'a mut Importer<'i>, project: &'a Project) -> Self {
        Self { importer, project, scenes: HashMap::default(), depth: 0 }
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
        let text = self.importer.read_text(path, "scene")?;
        let sections = syntax::parse(&text).map_err(|cause| damaged(path, "Godot", cause))?;
        let resources = self.resources(path, &sections);
        let mut root: Option<Node> = None;
        // The index among its siblings of each node that this file adds, by its path, so that they need not be searched.
        let mut indices = HashMap::default();
        for Section { head, body, .. } in sections.into_iter().filter(|section| section.tag == "node") {
            let name = head.text("name").unwrap_or_default().to_owned();
            let new = match (resources.lookup(head.get("instance")).as_deref(), head.text("type")) {
                (Some(Resource::File(file)), _) if has_extension(file, &["tscn"]) => {
                    Some(Node::clone(&*self.scene(file)?))
                }
                (Some(_), _) => {
                    Some(Node { class: "instance of a binary or imported scene".to_owned(), ..Node::default() })
                }
                (None, class) => class.map(|class| Node { class: class.to_owned(), ..Node::default() }),
            };
            let node = match (&mut root, head.text("parent")) {
                (Some(root), Some(parent)) => add_or_find(root, &mut indices, parent, &name, new)?,
                (root, _) => Some(root.insert(new.unwrap_or_default())),
            };
            if let Some(node) = node {
                node.name = name;
                node.count = 0;
                node.links.0.extend(resources.links(&body).0);
                node.fields.0.extend(body.0);
            }
        }
        root.ok_or_else(|| damaged(path, "Godot", "it has no nodes"))
    }

    fn resources(&self, path: &Path, sections: &[Section]) -> Resources {
        let mut resources = Resources::default();
        for Section { tag, head, body } in sections {
            let resource = match (&**tag, head.text("path")) {
                ("ext_resource", Some(written)) => Resource::File(self.project.locate(path, written)),
                ("sub_resource", _) => {
                    let class = head.text("type").unwrap_or_default().to_owned();
                    Resource::Inline { class, fields: body.clone(), links: resources.links(body) }
                }
                _ => continue,
            };
            let id = head.get("id").and_then(Value::to_id).unwrap_or_default();
            resources.0.insert((tag == "ext_resource", id), Rc::new(resource));
        }
        resources
    }
}

impl Resources {
    /// The one that an `ExtResource(…)` or a `SubResource(…)` names.
    fn lookup(&self, value: Option<&Value>) -> Option<Rc<Resource>> {
        let Value::Call(kind, id) = value? else { return None };
        self.0.get(&(kind == "ExtResource", id.first()?.to_id()?)).cloned()
    }

    fn links(&self, fields: &Fields) -> Links {
        Links(LINKS.into_iter().filter_map(|key| Some((key, self.lookup(Some(fields.get(key)?))))).collect())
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
