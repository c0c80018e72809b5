//! Gives a document's nodes the images, text, shaders and scenes that they ask for.

mod assemble;
mod checks;
mod images;
mod origins;

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use foldhash::HashMap;

pub(crate) use self::origins::{Origins, Unsaved};
use self::{assemble::Subtree, origins::SceneFile};
use crate::{
    art::{Font, Param, Shader, Text, TextStyle, Tiles},
    base::Diagnostic,
    document::{self, Document, Field, MAX_DEPTH, Place, Report, TextSpec, Want},
    files::{AssetCache, FileError, FileReader, beside},
    scene::Scene,
};

/// A shader's file, and the names and types of its parameters.
type ShaderKey = (String, Vec<(String, &'static str)>);

/// By the path of their scene file.
pub(crate) type Memories = HashMap<PathBuf, document::Memory>;

/// The state of one opening. Each file is read once, however often it is named.
pub(crate) struct Resolver<'a> {
    files: &'a FileReader,
    cache: &'a AssetCache,
    memories: Option<&'a mut Memories>,
    pub diagnostics: Vec<Diagnostic>,
    pub origins: Origins,
    /// By real path. `None` for a scene with errors.
    included: HashMap<PathBuf, Option<Rc<Subtree>>>,
    /// The real and the given path of each scene that is being read, outermost first.
    chain: Vec<(PathBuf, PathBuf)>,
}

/// What one file's nodes share. `None` stands for a fault that has been reported.
#[derive(Default)]
struct Known {
    fonts: HashMap<String, Option<Font>>,
    shaders: HashMap<ShaderKey, Option<Shader>>,
}

impl<'a> Resolver<'a> {
    pub fn new(files: &'a FileReader, cache: &'a AssetCache, memories: Option<&'a mut Memories>) -> Self {
        Self {
            files,
            cache,
            memories,
            diagnostics: Vec::new(),
            origins: Origins::default(),
            included: HashMap::default(),
            chain: Vec::new(),
        }
    }

    pub fn open(&mut self, path: &Path, text: String) -> Option<Scene> {
        let mut runs = Vec::new();
        let scene = self.read(path, text, |subtree, report| {
            let (mut scene, entries) = subtree.into_scene(&mut runs);
            checks::layouts(&mut scene, &entries, report);
            scene
        });
        self.origins.runs = runs;
        scene
    }

    /// Reads one scene file, and lets `then` finish it while faults can still be placed in its text.
    fn read<T>(&mut self, path: &Path, text: String, then: impl FnOnce(Subtree, &mut Report<'_>) -> T) -> Option<T> {
        let (mut report, first, file) = (Report::new(path, &text), self.diagnostics.len(), self.origins.files.len());
        self.origins.files.push(SceneFile::default());
        self.chain.push((real_path(path), path.to_owned()));
        let document = match &mut self.memories {
            Some(memories) => memories.entry(path.to_owned()).or_default().parse(&mut report),
            None => document::parse(&mut report),
        };
        let result = document.map(|document| {
            let subtree = self.resolve(file, document, &mut report);
            then(subtree, &mut report)
        });
        self.chain.pop();
        self.diagnostics.splice(first..first, report.finish());
        self.origins.files[file] = SceneFile { path: path.to_owned(), text };
        result
    }

    fn resolve(&mut self, file: usize, mut document: Document, report: &mut Report<'_>) -> Subtree {
        let mut images = images::load(&mut document, (self.files, self.cache), &mut self.origins.images, report);
        let (mut known, mut includes) = (Known::default(), Vec::new());
        for (slot, want) in std::mem::take(&mut document.wants) {
            let (node, entry) = (&mut document.nodes[slot as usize], &mut document.entries[slot as usize]);
            let met = match want {
                Want::Text(spec) => self.text(spec, &mut known, entry.at, report).map(|text| node.set_content(text)),
                Want::Tiles(map) => {
                    let map = map.with_images(|number, key| Some(images.get(number, key)?.first_frame()));
                    map.map(|map| node.set_content(Tiles::new(map)))
                }
                Want::ColorKey(key) => {
                    let keyed = entry.image.and_then(|number| images.get(number, Some(key)));
                    keyed.map(|picture| node.set_content(picture.image.clone()))
                }
                Want::Shader { path, params } => {
                    self.shader(path, params, &mut known, entry.at, report).map(|shader| node.set_shader(shader))
                }
                Want::Include { path, has_size } => self.include(&path, entry.at, report).map(|subtree| {
                    if !has_size {
                        node.set_size(subtree.design_size());
                    }
                    includes.push((slot, subtree));
                }),
            };
            entry.is_faulty |= met.is_none();
        }
        checks::nodes(&document, report);
        Subtree::new(file, document, includes, report)
    }

    fn text(&self, spec: TextSpec, known: &mut Known, at: u32, report: &mut Report<'_>) -> Option<Text> {
        let (TextSpec { string, font, size, line_height, width, align }, plain) = (spec, TextStyle::default());
        let load = |written: &String| {
            let font = beside(report.file, written).and_then(|path| self.cache.font(self.files, &path));
            font.map_err(|fault| refuse(report, at, Field::Font, "font", &fault)).ok()
        };
        let font = match font {
            Some(written) => known.fonts.entry(written).or_insert_with_key(load).clone()?,
            None => plain.font,
        };
        let (size, line_height) = (size.unwrap_or(plain.size), line_height.unwrap_or(plain.line_height));
        Some(Text::new(string, TextStyle { font, size, line_height, width, align }))
    }

    fn shader(
        &mut self,
        written: String,
        params: Vec<(String, Param)>,
        known: &mut Known,
        at: u32,
        report: &mut Report<'_>,
    ) -> Option<Shader> {
        let types = params.iter().map(|(name, value)| (name.clone(), value.wgsl_type())).collect();
        let compile = |(written, _): &ShaderKey| {
            let file = beside(report.file, written).and_then(|path| Ok((self.files.text(&path)?, path)));
            let (text, path) = file.map_err(|fault| refuse(report, at, Field::Shader, "shader", &fault)).ok()?;
            let error = match Shader::new(&text, params.clone()) {
                Ok(shader) => return Some(shader),
                Err(error) => error,
            };
            let names: String = params.iter().map(|(name, _)| format!(", `params.{name}`")).collect();
            let user = format!("{}:{}", report.file.display(), report.text[..at as usize].matches('\n').count() + 1);
            let hint = format!(
                "for the node at {user}, `fn shade(uv: vec2f) -> vec4f` can use `image(uv)`, `time`, `size`{names}"
            );
            let diagnostic = Diagnostic::error(error.message);
            match error.span {
                Some(span) => self.diagnostics.push(diagnostic.hint(hint).at(&path, &text, span)),
                None => report.add(Place::Value(at, Field::Params), diagnostic.hint("rename or remove a parameter")),
            }
            None
        };
        let mut shader = known.shaders.entry((written, types)).or_insert_with_key(compile).clone()?;
        for (name, value) in params {
            shader.set_param(&name, value);
        }
        Some(shader)
    }

    fn include(&mut self, written: &str, at: u32, report: &mut Report<'_>) -> Option<Rc<Subtree>> {
        let place = Place::Value(at, Field::Include);
        let path =
            beside(report.file, written).map_err(|fault| refuse(report, at, Field::Include, "scene", &fault)).ok()?;
        let real = real_path(&path);
        if let Some(first) = self.chain.iter().position(|(reading, _)| *reading == real) {
            let members = self.chain[first..].iter().chain([&self.chain[first]]);
            let members: Vec<_> = members.map(|(_, given)| format!("`{}`", given.display())).collect();
            let message = format!("scenes include each other in a cycle: {}", members.join(" → "));
            report.add(place, Diagnostic::error(message).hint("move what they share to a file of its own"));
            return None;
        } else if self.chain.len() > MAX_DEPTH.into() {
            report.add(place, document::too_deep());
            return None;
        } else if let Some(known) = self.included.get(&real) {
            return known.clone();
        }
        let text = self.files.text(&path).map_err(|fault| refuse(report, at, Field::Include, "scene", &fault)).ok();
        let subtree = text.and_then(|text| {
            self.read(&path, text, |subtree, report| {
                checks::layouts(&mut subtree.own_scene(), subtree.entries(), report);
                Rc::new(subtree)
            })
        });
        self.included.insert(real, subtree.clone());
        subtree
    }
}

pub(crate) fn refuse(report: &mut Report<'_>, at: u32, field: Field, kind: &str, fault: &FileError) {
    report.add_with(Place::Value(at, field), true, || fault.diagnostic(kind));
}

/// Resolves links in the folder only: the paths in a scene are relative to where it is named, not where it lies.
fn real_path(path: &Path) -> PathBuf {
    let folder = Path::new(".").join(path.parent().unwrap_or(path)).canonicalize();
    folder.ok().zip(path.file_name()).map_or_else(|| path.to_owned(), |(folder, name)| folder.join(name))
}
