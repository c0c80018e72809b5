//! The resources that scenes name. One in a file of its own is read when it is first needed.

use std::{
    cell::OnceCell,
    path::{Path, PathBuf},
    rc::Rc,
};

use foldhash::HashMap;

use super::{
    Importer, aliases, damaged,
    left_out::LeftOut,
    project::Project,
    syntax::{self, Fields, ResourceId, Section, Value},
};
use crate::{art::has_extension, base::Diagnostic};

pub(super) struct Resources<'a, 'i> {
    pub importer: &'a mut Importer<'i>,
    pub project: &'a Project,
    pub left_out: LeftOut,
    /// By id.
    entries: Vec<Entry>,
    files: HashMap<PathBuf, ResourceId>,
    aliases: OnceCell<HashMap<String, PathBuf>>,
}

/// A resource that is written as text.
pub(super) struct Resource {
    pub class: String,
    pub fields: Fields,
}

enum Entry {
    Read(Rc<Resource>),
    /// With its `uid://`, which finds it if it has been moved.
    File(PathBuf, Option<String>),
    Found(PathBuf),
    Missing,
}

impl<'a, 'i> Resources<'a, 'i> {
    pub fn new(importer: &'a mut Importer<'i>, project: &'a Project) -> Self {
        let left_out = LeftOut::default();
        Self { importer, project, left_out, entries: Vec::new(), files: HashMap::default(), aliases: OnceCell::new() }
    }

    /// Takes the resources out of the `sections` of the file `holder`, and links the other sections to them.
    pub fn take_from(&mut self, holder: &Path, sections: &mut [Section]) {
        // By whether they are external, and their id in that file.
        let mut known = HashMap::default();
        for Section { tag, head, body, .. } in sections {
            for (_, value) in head.0.iter_mut().chain(&mut body.0) {
                link(value, &known);
            }
            let id = match (&**tag, head.text("path")) {
                ("ext_resource", Some(written)) => {
                    let uid = head.text("uid").or(written.starts_with("uid://").then_some(written));
                    self.add_file(self.project.locate(holder, written), uid)
                }
                ("sub_resource", _) => {
                    let class = head.text("type").unwrap_or_default().to_owned();
                    self.add(Entry::Read(Rc::new(Resource { class, fields: std::mem::take(body) })))
                }
                _ => continue,
            };
            known.insert((tag == "ext_resource", head.get("id").and_then(Value::to_id).unwrap_or_default()), id);
        }
    }

    /// The file that an imported copy, such as `res://.godot/imported/…`, was made from.
    pub fn source_of(&mut self, imported: &str) -> ResourceId {
        self.add_file(self.project.locate(&self.project.root, imported), Some(imported))
    }

    fn add_file(&mut self, file: PathBuf, alias: Option<&str>) -> ResourceId {
        if let Some(&id) = self.files.get(&file) {
            return id;
        }
        let id = self.add(Entry::File(file.clone(), alias.map(str::to_owned)));
        self.files.insert(file, id);
        id
    }

    fn add(&mut self, entry: Entry) -> ResourceId {
        self.entries.push(entry);
        ResourceId(self.entries.len() - 1)
    }

    /// `None` for a resource that has been read, and for a missing file, which is noted.
    pub fn existing_file(&mut self, id: ResourceId) -> Option<PathBuf> {
        if let Entry::File(file, alias) = &self.entries[id.0] {
            let is_copy = alias.as_ref().is_some_and(|alias| alias.starts_with("res://"));
            let found = if is_copy || self.importer.files.is_missing(file) {
                alias.as_deref().and_then(|alias| self.find_alias(alias))
            } else {
                Some(file.clone())
            };
            if found.is_none() {
                self.left_out.add_missing(file);
            }
            self.entries[id.0] = found.map_or(Entry::Missing, Entry::Found);
        }
        if let Entry::Found(file) = &self.entries[id.0] { Some(file.clone()) } else { None }
    }

    fn find_alias(&self, alias: &str) -> Option<PathBuf> {
        // The folder of a scene that is in no project might be a whole disk.
        let gather = || {
            if self.project.has_file() {
                aliases::gather(self.importer.files, &self.project.root)
            } else {
                HashMap::default()
            }
        };
        self.aliases.get_or_init(gather).get(alias).cloned()
    }

    /// `None` if it is missing, or a file of another kind than `.tres`.
    pub fn read(&mut self, id: ResourceId) -> Result<Option<Rc<Resource>>, Diagnostic> {
        if let Some(file) = self.existing_file(id).filter(|file| has_extension(file, &["tres"])) {
            self.entries[id.0] = Entry::Read(Rc::new(self.read_file(&file)?));
        }
        Ok(if let Entry::Read(resource) = &self.entries[id.0] { Some(resource.clone()) } else { None })
    }

    /// As [`Self::read`], for the one that a property names.
    pub fn linked(&mut self, fields: &Fields, key: &str) -> Result<Option<Rc<Resource>>, Diagnostic> {
        fields.resource(key).map_or(Ok(None), |id| self.read(id))
    }

    /// What a resource that cannot be drawn is, in a word or two. `None` if it is missing, which is told apart.
    pub fn kind(&mut self, id: ResourceId) -> Option<String> {
        match &self.entries[id.0] {
            Entry::Read(resource) => Some(resource.class.clone()),
            _ => Some(format!("`.{}` file", self.existing_file(id)?.extension().unwrap_or_default().display())),
        }
    }

    fn read_file(&mut self, file: &Path) -> Result<Resource, Diagnostic> {
        let text = self.importer.read_text(file, "resource")?;
        let mut sections = syntax::parse(&text).map_err(|cause| damaged(file, "Godot", cause))?;
        self.take_from(file, &mut sections);
        let heading = sections.iter().find(|section| section.tag == "gd_resource");
        let class = heading.and_then(|section| section.head.text("type")).unwrap_or_default().to_owned();
        let own = sections.into_iter().find(|section| section.tag == "resource");
        Ok(Resource { class, fields: own.unwrap_or_default().body })
    }

    /// How Godot was told to import an image, from the file beside that.
    pub fn import_settings(&self, image: &Path) -> Fields {
        let text = self.importer.read_text(&image.with_added_extension("import"), "import settings");
        let sections = text.ok().and_then(|text| syntax::parse(&text).ok()).unwrap_or_default();
        sections.into_iter().find(|section| section.tag == "params").unwrap_or_default().body
    }
}

/// Replaces each `ExtResource(…)` and `SubResource(…)` in `value` that is `known`.
fn link(value: &mut Value, known: &HashMap<(bool, String), ResourceId>) {
    let Value::Call(name, items) = value else { return };
    if name != "ExtResource" && name != "SubResource" {
        for item in items {
            link(item, known);
        }
    } else if let Some(id) = items.first().and_then(Value::to_id)
        && let Some(&id) = known.get(&(name == "ExtResource", id))
    {
        *value = Value::Resource(id);
    }
}
