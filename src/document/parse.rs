//! Reads a scene's text with ron.
//!
//! A sound file is read once. At the first fault that stops ron, the file is read again *with care*:
//! each value is cut out and read by itself, so that one bad value does not hide the next.

use std::{fmt, ops::Range, sync::LazyLock};

use foldhash::HashMap;
use ron::{Options, extensions::Extensions, value::RawValue};
use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::{
    Document, Entry, Field, Place, Report, Want,
    fields::FieldSet,
    node::Draft,
    scan, syntax_error,
    values::{CameraValue, DesignSize, Hex},
};
use crate::{
    art::{Grid, TileMap},
    base::Diagnostic,
    scene::{Node, ROOT, Settings, Slot},
};

pub(crate) const MAX_DEPTH: u16 = 256;
pub(crate) const MAX_NODES: usize = 4_000_000;
const VERSION: u64 = 1;
/// ron recurses, and the deepest file that we take needs more stack than some threads have.
const STACK: usize = 32 << 20;

pub(crate) static OPTIONS: LazyLock<Options> = LazyLock::new(|| {
    let limit = 6 * usize::from(MAX_DEPTH) + 200;
    Options::default().with_default_extension(Extensions::IMPLICIT_SOME).with_recursion_limit(limit)
});

/// Reads the text of `report`, and adds its faults there. Returns `None` if they leave no tree to speak of.
pub(crate) fn parse(report: &mut Report<'_>) -> Option<Document> {
    if let Some(at) = scan::node_past(report.text, MAX_NODES) {
        report.add(Place::Bytes(at - 1..at), too_many());
        return None;
    }
    std::thread::scope(|scope| {
        let reader = std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || {
            Parser::run(report, false).or_else(|is_final| if is_final { Err(true) } else { Parser::run(report, true) })
        });
        let outcome = reader.expect("a thread can be started").join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).ok()
    })
}

pub(crate) fn too_deep() -> Diagnostic {
    Diagnostic::error(format!("nodes are nested past the limit of {MAX_DEPTH} levels")).hint("flatten the tree")
}

pub(crate) fn too_many() -> Diagnostic {
    Diagnostic::error("the scene is past the limit of 4 million nodes")
        .hint("split it into scenes that open separately")
}

pub(super) struct Parser<'r, 'de> {
    pub report: &'r mut Report<'de>,
    pub document: Document,
    image_numbers: HashMap<String, u32>,
    tile_blocks: usize,
    with_care: bool,
    /// The field whose value is being read.
    reading: Option<Field>,
    /// Where the latest value that was refused ends.
    refused_until: Option<usize>,
    /// A fault after which nothing else is worth saying.
    fatal: Option<(Range<usize>, Diagnostic)>,
}

impl<'r, 'de> Parser<'r, 'de> {
    /// On failure, tells whether reading again would find no more.
    fn run(report: &'r mut Report<'de>, with_care: bool) -> Result<Document, bool> {
        report.clear();
        let root = Entry { parent: ROOT, at: 0, image: None, depth: 0, is_faulty: false };
        let (nodes, entries) = (vec![Node::new()], vec![root]);
        let document = Document {
            settings: Settings::default(),
            color_profiles: Default::default(),
            nodes,
            entries,
            images: Vec::new(),
            wants: Vec::new(),
        };
        let (text, image_numbers) = (report.text, HashMap::default());
        let mut parser = Self {
            report,
            document,
            image_numbers,
            tile_blocks: 0,
            with_care,
            reading: None,
            refused_until: None,
            fatal: None,
        };
        let Err(error) = OPTIONS.from_str_seed(text, SceneSeed(&mut parser)) else { return Ok(parser.document) };
        if let Some((span, diagnostic)) = parser.fatal {
            parser.report.clear();
            parser.report.add(Place::Bytes(span), diagnostic);
            return Err(true);
        }
        if let Some((span, sign)) = scan::lookalike(text).filter(|_| !with_care) {
            parser.report.clear();
            parser.report.add(Place::Bytes(span), syntax_error::lookalike(sign));
            return Err(true);
        }
        if with_care {
            let (span, diagnostic) = syntax_error::in_file(text, &error, parser.reading);
            // `image: sky.png` is refused as a value, and what is left of it is no second fault.
            if parser.refused_until != Some(span.start) {
                parser.report.add(Place::Bytes(span), diagnostic);
            }
        }
        Err(with_care)
    }

    /// The next field of a struct that may have `known` ones. Those that it may not have are reported and skipped.
    fn next_field<A: MapAccess<'de>>(&mut self, map: &mut A, owner: &mut Fields) -> Result<Option<Field>, A::Error> {
        // A name arrives as a slice of the text, so its address gives its place.
        while let Some(name) = map.next_key::<&str>()? {
            let span = self.report.span_of(name);
            owner.at.get_or_insert(span.start as u32);
            let diagnostic = match Field::named(name).filter(|&field| owner.allows(field)) {
                Some(field) if owner.present.insert(field) => return Ok(Some(field)),
                Some(_) => syntax_error::twice(name),
                None => {
                    owner.strangers += usize::from(owner.is_scene && owner.is_stranger(name));
                    owner.unknown(name)
                }
            };
            self.report.add(Place::Bytes(span), diagnostic);
            map.next_value::<IgnoredAny>()?;
        }
        Ok(None)
    }

    /// The value of `field`. It is `None` if it is faulty, or if the text says `None`, which means absent.
    pub fn value<T: Deserialize<'de>, A: MapAccess<'de>>(
        &mut self,
        map: &mut A,
        field: Field,
        owner: &mut Fields,
    ) -> Result<Option<T>, A::Error> {
        let value = if self.with_care {
            self.reading = Some(field);
            let text = map.next_value::<&RawValue>()?.trim().get_ron();
            self.reading = None;
            match OPTIONS.from_str(text) {
                Ok(value) => value,
                Err(error) => {
                    let ((span, diagnostic), whole) =
                        (syntax_error::in_value(field, text, &error), self.report.span_of(text));
                    self.report.add(Place::Bytes(whole.start + span.start..whole.start + span.end), diagnostic);
                    self.refused_until = Some(whole.end);
                    return Ok(None);
                }
            }
        } else {
            map.next_value::<Option<T>>()?
        };
        if value.is_none() {
            owner.present.remove(field);
        }
        Ok(value)
    }

    /// Reads the value of `children` or `layers`.
    pub fn nodes<A: MapAccess<'de>>(
        &mut self,
        map: &mut A,
        field: Field,
        parent: Slot,
        owner: &mut Fields,
    ) -> Result<(), A::Error> {
        self.reading = Some(field);
        if !map.next_value_seed(ListSeed {
            parser: self,
            parent,
            are_layers: field == Field::Layers,
            at: owner.at(),
        })? {
            owner.present.remove(field);
        }
        self.reading = None;
        Ok(())
    }

    pub fn image_number(&mut self, path: &str, user: Slot) -> u32 {
        self.image_numbers.get(path).copied().unwrap_or_else(|| {
            let number = self.document.images.len() as u32;
            self.document.images.push((path.to_owned(), user));
            self.image_numbers.insert(path.to_owned(), number);
            number
        })
    }

    pub fn add_tiles<E: de::Error>(&mut self, slot: Slot, map: TileMap<String>, at: u32) -> Result<(), E> {
        self.tile_blocks += map.grid.blocks();
        if let Err(error) = Grid::check_blocks(self.tile_blocks) {
            return Err(self.give_up(at, None, Diagnostic::error(error.to_string()).hint("split the map")));
        }
        let map = map.with_images(|path, _| Some(self.image_number(&path, slot)));
        self.document.wants.extend(map.map(|map| (slot, Want::Tiles(Box::new(map)))));
        Ok(())
    }

    fn give_up<E: de::Error>(&mut self, at: u32, field: Option<Field>, diagnostic: Diagnostic) -> E {
        let (text, at) = (self.report.text, at as usize);
        let value = field.and_then(|field| scan::field(text, at, field.name())).map(|[_, value]| value);
        self.fatal = Some((value.or_else(|| scan::token(text, at)).unwrap_or(at..at), diagnostic));
        E::custom("see `fatal`")
    }
}

/// The fields of the scene or node that is being read.
pub(super) struct Fields {
    pub present: FieldSet,
    at: Option<u32>,
    is_scene: bool,
    /// The names that are like none of ours.
    strangers: usize,
}

impl Fields {
    fn new(is_scene: bool) -> Self {
        Self { present: FieldSet::default(), at: None, is_scene, strangers: 0 }
    }

    /// Where the first of them starts.
    pub fn at(&self) -> u32 {
        self.at.unwrap_or(0)
    }

    fn allows(&self, field: Field) -> bool {
        const { FieldSet::of(Field::OF_SCENE) }.contains(field) == self.is_scene || Field::SHARED.contains(&field)
    }

    fn is_stranger(&self, name: &str) -> bool {
        let mut ours = Field::OF_SCENE.iter().chain(&Field::SHARED).map(|field| field.name());
        Field::named(name).is_none()
            && (name.len() > 64 || ours.all(|ours| strsim::damerau_levenshtein(name, ours) > 2))
    }

    fn unknown(&self, name: &str) -> Diagnostic {
        let message = format!("unknown field `{name}`");
        match (Field::named(name), self.is_scene) {
            (Some(field), true) => Diagnostic::error(format!("{message} in a scene"))
                .hint(format!("it belongs to a node: `children: [({})]`", field.example())),
            (Some(_), false) => Diagnostic::error(format!("{message} in a node"))
                .hint("it belongs to the scene: move it to the top, before `children`"),
            (None, _) => {
                let known = Field::OF_SCENE.iter().chain(Field::OF_NODE).filter(|&&field| self.allows(field));
                syntax_error::unknown(&message, name, &known.map(|field| field.name()).collect::<Vec<_>>())
            }
        }
    }
}

struct SceneSeed<'p, 'r, 'de>(&'p mut Parser<'r, 'de>);

impl<'de> DeserializeSeed<'de> for SceneSeed<'_, '_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct("Scene", &[], self)
    }
}

impl<'de> Visitor<'de> for SceneSeed<'_, '_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a scene")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let (Self(parser), mut fields, mut settings) = (self, Fields::new(true), Settings::default());
        macro_rules! read {
            ($field:ident, $value:pat => $apply:expr) => {
                if let Some($value) = parser.value(&mut map, $field, &mut fields)? {
                    $apply;
                }
            };
        }
        while let Some(field) = parser.next_field(&mut map, &mut fields)? {
            match field {
                Field::Version => read!(field, version => check_version::<A::Error>(parser, version, &fields)?),
                Field::DesignSize => read!(field, DesignSize(size) => settings.design_size = size),
                Field::Policy => read!(field, policy => settings.policy = policy),
                Field::Projection => read!(field, projection => settings.projection = projection),
                Field::Background => read!(field, Hex(color) => settings.background = color),
                Field::ColorProfiles => read!(field, profiles => parser.document.color_profiles = profiles),
                Field::Filter => read!(field, filter => settings.filter = Some(filter)),
                Field::Camera => {
                    read!(field, CameraValue(camera) => (settings.camera_start, settings.camera_bounds, settings.camera_holds_edges) = camera)
                }
                _ => parser.nodes(&mut map, field, ROOT, &mut fields)?,
            }
        }
        let known = fields.present.among(Field::OF_SCENE).chain(fields.present.among(&Field::SHARED)).count();
        if fields.strangers > known && !syntax_error::is_named_scene(parser.report.text) {
            return Err(parser.give_up(fields.at(), None, syntax_error::no_scene()));
        }
        parser.document.settings = settings;
        Ok(())
    }
}

/// A newer file's other faults are likely to be features of its version, so they are not reported.
fn check_version<E: de::Error>(parser: &mut Parser<'_, '_>, version: u64, fields: &Fields) -> Result<(), E> {
    let diagnostic = match version {
        VERSION => return Ok(()),
        0 => Diagnostic::error("there is no version 0").hint(format!("write `version: {VERSION}`, or leave it out")),
        _ => {
            Diagnostic::error(format!("this scene is in format version {version}, and this multiplane reads {VERSION}"))
                .hint("upgrade multiplane to open it")
        }
    };
    Err(parser.give_up(fields.at(), Some(Field::Version), diagnostic))
}

/// Gives `false` for `None`.
struct ListSeed<'p, 'r, 'de> {
    parser: &'p mut Parser<'r, 'de>,
    parent: Slot,
    are_layers: bool,
    /// Of the parent, which stands in for a node that has no field.
    at: u32,
}

impl<'de> DeserializeSeed<'de> for ListSeed<'_, '_, 'de> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for ListSeed<'_, '_, 'de> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of nodes")
    }

    fn visit_none<E>(self) -> Result<bool, E> {
        Ok(false)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_seq(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut seq: A) -> Result<bool, A::Error> {
        self.parser.reading = None;
        while seq.next_element_seed(NodeSeed(&mut self))?.is_some() {}
        Ok(true)
    }
}

struct NodeSeed<'l, 'p, 'r, 'de>(&'l mut ListSeed<'p, 'r, 'de>);

impl<'de> DeserializeSeed<'de> for NodeSeed<'_, '_, '_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct("Node", &[], self)
    }
}

impl<'de> Visitor<'de> for NodeSeed<'_, '_, '_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a node")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let &mut ListSeed { ref mut parser, parent, are_layers, at } = self.0;
        let (slot, depth) = (parser.document.nodes.len(), parser.document.entries[parent as usize].depth + 1);
        if depth > MAX_DEPTH {
            return Err(parser.give_up(at, None, too_deep()));
        } else if slot > MAX_NODES {
            return Err(parser.give_up(at, None, too_many()));
        }
        parser.document.nodes.push(Node::new());
        parser.document.entries.push(Entry { parent, at, image: None, depth, is_faulty: false });
        let (mut draft, mut fields) = (Draft::new(slot as Slot, are_layers), Fields::new(false));
        let mut errors = parser.report.errors();
        while let Some(field) = parser.next_field(&mut map, &mut fields)? {
            if let Field::Children | Field::Layers = field {
                let before = parser.report.errors();
                parser.nodes(&mut map, field, slot as Slot, &mut fields)?;
                errors += parser.report.errors() - before;
            } else {
                draft.read(parser, &mut map, field, &mut fields)?;
            }
        }
        draft.finish(parser, &fields);
        let entry = &mut parser.document.entries[slot];
        (entry.at, entry.is_faulty) = (fields.at.unwrap_or(at), parser.report.errors() > errors);
        Ok(())
    }
}
