//! From a document and a source of assets to a scene: gives nodes their images, text, shaders and included scenes.

mod assemble;
mod checks;
mod images;
mod scene_file;
mod source_map;

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use foldhash::HashMap;

use self::{assemble::Subtree, images::Images};
pub(crate) use self::{
    scene_file::{Reading, SceneFile},
    source_map::{Origin, SourceMap},
};
use crate::{
    art::{Font, Param, Polygon, Shader, Text, TextStyle},
    base::{Diagnostic, Severity},
    document::{self, Extras, Field, Index, MAX_DEPTH, NodeTable, Place, Report, TextSpec},
    files::{AssetCache, FileError, FileReader, beside},
    scene::{Content, Node, Scene},
};

/// Gives the scene file at a path.
pub(crate) type ReadInclude<'a> = &'a mut dyn FnMut(&Path) -> Result<Reading, FileError>;

/// The outcome of a build.
#[derive(Default)]
pub(crate) struct Built {
    /// `None` if there are errors.
    pub scene: Option<Scene>,
    pub diagnostics: Vec<Diagnostic>,
    pub map: SourceMap,
    /// The file of each image that is one, by the image's id.
    pub image_files: HashMap<usize, PathBuf>,
    /// The images and paint files that could not be found.
    pub missing_art: Vec<PathBuf>,
}

/// What becomes of a node whose image cannot be found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum MissingArt {
    #[default]
    Refuse,
    /// It gets a chequered image, so that the scene opens and can be mended.
    StandIn,
}

/// Each file is read once, however often it is named.
pub(crate) fn build(
    first: Reading,
    files: &FileReader,
    cache: &AssetCache,
    missing_art: MissingArt,
    read_include: ReadInclude<'_>,
) -> Built {
    let mut builder = Builder {
        files,
        cache,
        missing_art,
        read_include,
        built: Built::default(),
        included: HashMap::default(),
        chain: Vec::new(),
    };
    let mut runs = Vec::new();
    let scene = builder.add_file(first, |subtree, report| {
        let own_nodes = subtree.own_nodes();
        let mut scene = subtree.into_scene(&mut runs);
        checks::layouts(&mut scene, own_nodes, report);
        scene
    });
    let mut built = builder.built;
    built.map.runs = runs;
    built.missing_art.sort();
    built.missing_art.dedup();
    built.scene = scene.filter(|_| !built.diagnostics.iter().any(Diagnostic::is_error));
    built
}

struct Builder<'a, 'r> {
    files: &'a FileReader,
    cache: &'a AssetCache,
    missing_art: MissingArt,
    read_include: ReadInclude<'r>,
    built: Built,
    /// By real path. `None` for a scene with errors.
    included: HashMap<PathBuf, Option<Rc<Subtree>>>,
    /// The numbers of the files that are being read, outermost first.
    chain: Vec<usize>,
}

/// The state of one file's build. In its maps, `None` stands for a fault that has been reported.
struct FileBuild<'a> {
    /// What its paths are relative to.
    path: &'a Path,
    report: &'a mut Report,
    images: Images,
    /// The pixels to a point that its polygons are drawn at.
    polygon_resolution: f64,
    fonts: HashMap<String, Option<Font>>,
    shaders: HashMap<ShaderKey, Option<Shader>>,
    includes: Vec<(Index, Rc<Subtree>)>,
}

/// A shader's file, and the names and types of its parameters.
type ShaderKey = (String, Vec<(String, &'static str)>);

/// A node could not be given what it names. Its file's report says why.
struct Reported;

impl Builder<'_, '_> {
    /// Builds one file's nodes, and lets `finish` work on them while faults can still be placed in that file.
    fn add_file<T>(&mut self, reading: Reading, finish: impl FnOnce(Subtree, &mut Report) -> T) -> Option<T> {
        let Reading { mut file, table, mut report } = reading;
        let path = file.path.clone();
        let number = self.built.map.files.len();
        let first_diagnostic = self.built.diagnostics.len();
        file.real_path = self.files.real_path(&path);
        self.built.map.files.push(file);
        self.chain.push(number);
        let result = table.map(|table| {
            let subtree = self.resolve(number, &path, table, &mut report);
            finish(subtree, &mut report)
        });
        self.chain.pop();
        // A file's own faults come before those of the files that it includes.
        self.built.diagnostics.splice(first_diagnostic..first_diagnostic, report.finish());
        result
    }

    fn resolve(&mut self, number: usize, path: &Path, mut table: NodeTable, report: &mut Report) -> Subtree {
        let images = Images::load(&table, path, self.files, self.cache, self.missing_art, report);
        self.built.missing_art.extend(images.missing.iter().cloned());
        self.built.image_files.extend(images.files());
        images.show_in(&mut table);
        let mut file = FileBuild {
            path,
            report,
            images,
            polygon_resolution: Polygon::resolution(table.extras.values().filter_map(|extras| extras.polygon.as_ref())),
            fonts: HashMap::default(),
            shaders: HashMap::default(),
            includes: Vec::new(),
        };
        for (index, extras) in table.extras.clone() {
            let content = self.give_content(&mut file, &mut table, index, &extras);
            let shader = self.give_shader(&mut file, &mut table, index, &extras);
            let include = self.give_include(&mut file, &mut table, index, &extras);
            if content.and(shader).and(include).is_err() {
                table.faulty.insert(index);
            }
        }
        checks::nodes(&table, file.report);
        Subtree::new(number, table, file.includes, file.report)
    }

    fn give_content(
        &self,
        file: &mut FileBuild<'_>,
        table: &mut NodeTable,
        index: Index,
        extras: &Extras,
    ) -> Result<(), Reported> {
        let image = table.image_number(index);
        let node = &mut table.nodes[index as usize];
        if let Some(string) = &extras.text.string {
            node.set_content(self.text(file, index, string, &extras.text)?);
        }
        if let Some(tiles) = &extras.tiles {
            node.set_content(file.images.tiles(tiles).ok_or(Reported)?);
        }
        if let Some((number, key)) = image.zip(extras.color_key) {
            node.set_content(file.images.get(number, Some(key)).ok_or(Reported)?.image.clone());
        }
        if let Some(polygon) = &extras.polygon {
            fill_polygon(node, polygon, file.polygon_resolution);
        }
        Ok(())
    }

    fn text(&self, file: &mut FileBuild<'_>, index: Index, string: &str, spec: &TextSpec) -> Result<Text, Reported> {
        let usual = TextStyle::default();
        let load = |written: &String| {
            let font = beside(file.path, written).and_then(|path| self.cache.font(self.files, &path));
            font.map_err(|fault| refuse(file.report, index, Field::Font, "font", &fault)).ok()
        };
        let font = match &spec.font {
            Some(written) => file.fonts.entry(written.clone()).or_insert_with_key(load).clone().ok_or(Reported)?,
            None => usual.font,
        };
        let style = TextStyle {
            font,
            size: spec.size.unwrap_or(usual.size),
            line_height: spec.line_height.unwrap_or(usual.line_height),
            width: spec.width,
            align: spec.align.unwrap_or(usual.align),
        };
        Ok(Text::new(string, style))
    }

    fn give_shader(
        &mut self,
        file: &mut FileBuild<'_>,
        table: &mut NodeTable,
        index: Index,
        extras: &Extras,
    ) -> Result<(), Reported> {
        let Some(written) = &extras.shader else { return Ok(()) };
        let params = extras.params.as_deref().unwrap_or_default();
        let types = params.iter().map(|(name, value)| (name.clone(), value.wgsl_type())).collect();
        let key = (written.clone(), types);
        if !file.shaders.contains_key(&key) {
            let shader = self.compile(file, index, written, params).ok();
            file.shaders.insert(key.clone(), shader);
        }
        let mut shader = file.shaders[&key].clone().ok_or(Reported)?;
        for (name, value) in params {
            shader.set_param(name, *value);
        }
        table.nodes[index as usize].set_shader(shader);
        Ok(())
    }

    fn compile(
        &mut self,
        file: &mut FileBuild<'_>,
        index: Index,
        written: &str,
        params: &[(String, Param)],
    ) -> Result<Shader, Reported> {
        let mut unusable = |fault| refuse(file.report, index, Field::Shader, "shader", &fault);
        let path = beside(file.path, written).map_err(&mut unusable)?;
        let text = self.files.text(&path).map_err(unusable)?;
        Shader::new(&text, params.to_vec()).map_err(|error| {
            let diagnostic = Diagnostic::error(error.message);
            let Some(span) = error.span else {
                file.report.add(Place::Value(index, Field::Params), diagnostic.hint("rename or remove a parameter"));
                return Reported;
            };
            let names: String = params.iter().map(|(name, _)| format!(", `params.{name}`")).collect();
            let user = file.report.describe(index);
            let hint = format!(
                "for the node at {user}, `fn shade(uv: vec2f) -> vec4f` can use `image(uv)`, `time`, `size`{names}"
            );
            self.built.diagnostics.push(diagnostic.hint(hint).at(&path, &text, span));
            Reported
        })
    }

    fn give_include(
        &mut self,
        file: &mut FileBuild<'_>,
        table: &mut NodeTable,
        index: Index,
        extras: &Extras,
    ) -> Result<(), Reported> {
        let Some(written) = &extras.include else { return Ok(()) };
        let subtree = self.include(file, index, written)?;
        let has_sized_content =
            table.image_number(index).is_some() || extras.text.string.is_some() || extras.tiles.is_some();
        let node = &mut table.nodes[index as usize];
        if node.own_size().is_none() && !has_sized_content {
            node.set_size(subtree.design_size());
        }
        file.includes.push((index, subtree));
        Ok(())
    }

    fn include(&mut self, file: &mut FileBuild<'_>, index: Index, written: &str) -> Result<Rc<Subtree>, Reported> {
        let path =
            beside(file.path, written).map_err(|fault| refuse(file.report, index, Field::Include, "scene", &fault))?;
        let real_path = self.files.real_path(&path);
        if let Err(fault) = self.check_chain(&real_path) {
            file.report.add(Place::Value(index, Field::Include), fault);
            return Err(Reported);
        }
        if !self.included.contains_key(&real_path) {
            let reading = (self.read_include)(&path);
            let reading = reading.map_err(|fault| refuse(file.report, index, Field::Include, "scene", &fault));
            let subtree = reading.ok().and_then(|reading| {
                self.add_file(reading, |subtree, report| {
                    checks::layouts(&mut subtree.own_scene(), subtree.own_nodes(), report);
                    Rc::new(subtree)
                })
            });
            self.included.insert(real_path.clone(), subtree);
        }
        self.included[&real_path].clone().ok_or(Reported)
    }

    /// Fails if the files that are being read may not include the one at `real_path`.
    fn check_chain(&self, real_path: &Path) -> Result<(), Diagnostic> {
        let files = &self.built.map.files;
        if let Some(first) = self.chain.iter().position(|&number| files[number].real_path == real_path) {
            let members = self.chain[first..].iter().chain([&self.chain[first]]);
            let members: Vec<_> = members.map(|&number| format!("`{}`", files[number].path.display())).collect();
            let message = format!("scenes include each other in a cycle: {}", members.join(" → "));
            return Err(Diagnostic::error(message).hint("move what they share to a file of its own"));
        }
        if self.chain.len() > MAX_DEPTH.into() { Err(document::too_deep()) } else { Ok(()) }
    }
}

/// Of an animated image, the first frame fills it.
fn fill_polygon(node: &mut Node, polygon: &Polygon, resolution: f64) {
    let texture = match (node.content(), node.region()) {
        (Content::Image(image), Some(frame)) => Some(image.cut(frame, frame.size)),
        (Content::Image(image), None) => Some(image.clone()),
        _ => None,
    };
    node.set_content(polygon.draw(texture.as_ref(), resolution));
    node.set_region(None);
    node.set_size(node.own_size().unwrap_or(polygon.bounds().size()));
}

/// `kind` is what the file that `field` names was wanted as.
fn refuse(report: &mut Report, node: Index, field: Field, kind: &str, fault: &FileError) -> Reported {
    report.add_with(Place::Value(node, field), Severity::Error, || fault.diagnostic(kind));
    Reported
}
