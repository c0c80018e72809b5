//! Reads a scene's text with ron.
//!
//! A sound file is read once. At the first fault that stops ron, the file is read again *with care*:
//! each value is cut out and read by itself, so that one bad value does not hide the next.

mod visitors;

use std::{
    ops::Range,
    sync::{Arc, LazyLock},
};

use ron::{Options, error::SpannedError, extensions::Extensions, value::RawValue};
use serde::{
    Deserialize,
    de::{self, DeserializeOwned, IgnoredAny, MapAccess},
};

use self::visitors::{List, NodeSeed, SceneSeed};
use super::{
    Field, Index, MAX_DEPTH, MAX_NODES, NodeSpec, NodeTable, Place, Report, SCENE, SceneSpec, TableBuilder,
    field_set::FieldSet,
    field_types::{Str, ValueSource},
    syntax::{errors, spans},
    too_many,
};
use crate::{art::Grid, base::Diagnostic};

const VERSION: u64 = 1;
/// ron recurses, and the deepest file that we take needs more stack than some threads have.
const STACK: usize = 32 << 20;
/// A value of up to this many bytes cannot be deep enough to need that.
const SHALLOW: usize = 128;

pub(crate) static OPTIONS: LazyLock<Options> = LazyLock::new(|| {
    let limit = 6 * usize::from(MAX_DEPTH) + 200;
    Options::default().with_default_extension(Extensions::IMPLICIT_SOME).with_recursion_limit(limit)
});

/// What a text is to hold.
#[derive(Clone, Copy)]
enum Expected {
    Scene,
    Node { is_layer: bool },
}

/// Why a pass over the text gave no table.
enum Failure {
    /// The report has all that there is to say.
    Reported,
    NeedsCare,
}

/// Reads the text of `report`, and adds its faults there. Returns `None` if they leave no tree to speak of.
pub(crate) fn parse(report: &mut Report) -> Option<NodeTable> {
    parse_as(Expected::Scene, report)
}

/// As [`parse`], for the text of one node. That becomes the only child of an empty scene.
pub(super) fn parse_node(report: &mut Report, is_layer: bool) -> Option<NodeTable> {
    parse_as(Expected::Node { is_layer }, report)
}

/// Reads `text` into `field` of `spec`, and tells whether it is a value other than `None`.
pub(super) fn read_value(field: Field, text: &str, spec: &mut NodeSpec) -> Result<bool, Diagnostic> {
    let mut read = || field.read(text, spec).map_err(|error| errors::in_value(field, text, &error).1);
    if text.len() <= SHALLOW { read() } else { with_large_stack(read) }
}

fn parse_as(expected: Expected, report: &mut Report) -> Option<NodeTable> {
    if let Some(bracket) = spans::node_past(&report.text, MAX_NODES) {
        report.add(Place::Bytes(bracket), too_many());
        return None;
    }
    with_large_stack(|| match Parser::run(expected, report, false) {
        Err(Failure::NeedsCare) => Parser::run(expected, report, true).ok(),
        outcome => outcome.ok(),
    })
}

fn with_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, work);
        worker.expect("a thread can be started").join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

struct Parser<'r, 'de> {
    text: &'de str,
    report: &'r mut Report,
    builder: TableBuilder,
    starts: Vec<u32>,
    tile_blocks: usize,
    with_care: bool,
    /// The field whose value is being read.
    reading: Option<Field>,
    /// Where the latest value that was refused ends.
    refused_until: Option<usize>,
    /// A fault after which nothing else is worth saying.
    fatal: Option<(Range<usize>, Diagnostic)>,
}

/// The scene or node that is being read.
struct Current {
    index: Index,
    depth: u16,
    spec: NodeSpec,
    present: FieldSet,
    /// Where its first field starts.
    start: Option<u32>,
    /// The names that are like none of a scene's.
    strangers: usize,
}

impl<'de> Parser<'_, 'de> {
    fn run(expected: Expected, report: &mut Report, with_care: bool) -> Result<NodeTable, Failure> {
        report.clear();
        let text = report.text.clone();
        let mut parser = Parser {
            text: &text,
            report,
            builder: TableBuilder::new(NodeSpec::of_scene(SceneSpec::default())),
            starts: vec![0],
            tile_blocks: 0,
            with_care,
            reading: None,
            refused_until: None,
            fatal: None,
        };
        let outcome = match expected {
            Expected::Scene => OPTIONS.from_str_seed(&text, SceneSeed(&mut parser)),
            Expected::Node { is_layer } => {
                let list = List { parent: SCENE, depth: 1, are_layers: is_layer, parent_start: 0 };
                OPTIONS.from_str_seed(&text, NodeSeed { parser: &mut parser, list })
            }
        };
        if let Err(error) = outcome {
            return Err(parser.explain(&error));
        }
        let mut table = parser.builder.finish();
        table.starts = Arc::new(parser.starts);
        parser.report.starts = table.starts.clone();
        Ok(table)
    }

    fn explain(self, error: &SpannedError) -> Failure {
        let lookalike = || spans::lookalike(self.text).map(|(span, sign)| (span, errors::lookalike(sign)));
        if let Some((span, diagnostic)) = self.fatal.or_else(lookalike) {
            self.report.clear();
            self.report.add(Place::Bytes(span), diagnostic);
            return Failure::Reported;
        }
        if !self.with_care {
            return Failure::NeedsCare;
        }
        let (span, diagnostic) = errors::in_file(self.text, error, self.reading);
        // `image: sky.png` is refused as a value, and what is left of it is no second fault.
        if self.refused_until != Some(span.start) {
            self.report.add(Place::Bytes(span), diagnostic);
        }
        Failure::Reported
    }

    /// The next field that `current` may have. Those that it may not have are reported and skipped.
    fn next_field<A: MapAccess<'de>>(&mut self, map: &mut A, current: &mut Current) -> Result<Option<Field>, A::Error> {
        // A name arrives as a slice of the text, so its address gives its place.
        while let Some(name) = map.next_key::<&str>()? {
            let span = self.span_of(name);
            if current.start.is_none() {
                let raw_prefix = if self.text[..span.start].ends_with("r#") { 2 } else { 0 };
                current.start = Some((span.start - raw_prefix) as u32);
            }
            let is_scene = current.index == SCENE;
            let diagnostic = match Field::named(name) {
                Some(field) if !field.may_stand_in(is_scene) => field.misplaced(),
                Some(field) if current.present.contains(field) => errors::twice(name),
                Some(field) => {
                    current.present.insert(field);
                    return Ok(Some(field));
                }
                None => {
                    let allowed = Field::ALL.into_iter().filter(|field| field.may_stand_in(is_scene));
                    let known: Vec<_> = allowed.map(Field::name).collect();
                    if is_scene && is_like_none(name, &known) {
                        current.strangers += 1;
                    }
                    errors::unknown(&format!("unknown field `{name}`"), name, &known)
                }
            };
            self.report.add(Place::Bytes(span), diagnostic);
            map.next_value::<IgnoredAny>()?;
        }
        Ok(None)
    }

    /// Reads the value of any field but a list of nodes.
    #[inline]
    fn read_field<A: MapAccess<'de>>(
        &mut self,
        map: &mut A,
        field: Field,
        current: &mut Current,
    ) -> Result<(), A::Error> {
        let mut source = NextValue { parser: self, map, field, is_absent: false };
        if field == Field::Image {
            // Its path is looked up as a slice of the text, which saves a million copies of it.
            if let Some(Str(path)) = source.read()? {
                source.parser.builder.set_image(current.index, &path);
            }
        } else {
            field.read(&mut source, &mut current.spec)?;
        }
        if source.is_absent {
            current.present.remove(field);
        }
        match field {
            Field::Version => self.check_version(current),
            Field::Tiles => self.count_tile_blocks(current),
            _ => Ok(()),
        }
    }

    /// A newer file's other faults are likely to be features of its version, so they are not reported.
    fn check_version<E: de::Error>(&mut self, scene: &Current) -> Result<(), E> {
        let diagnostic = match scene.spec.scene().and_then(|scene| scene.version) {
            None | Some(VERSION) => return Ok(()),
            Some(0) => {
                Diagnostic::error("there is no version 0").hint(format!("write `version: {VERSION}`, or leave it out"))
            }
            Some(version) => {
                let message = format!("this scene is in format version {version}, and this multiplane reads {VERSION}");
                Diagnostic::error(message).hint("upgrade multiplane to open it")
            }
        };
        Err(self.give_up(scene.start(), Some(Field::Version), diagnostic))
    }

    fn count_tile_blocks<E: de::Error>(&mut self, current: &Current) -> Result<(), E> {
        self.tile_blocks += current.spec.extras().tiles.as_ref().map_or(0, |tiles| tiles.map().grid.block_count());
        Grid::check_blocks(self.tile_blocks).map_err(|error| {
            self.give_up(current.start(), None, Diagnostic::error(error.to_string()).hint("split the map"))
        })
    }

    /// Ends the reading with a fault in the node that starts at `start`.
    fn give_up<E: de::Error>(&mut self, start: u32, field: Option<Field>, diagnostic: Diagnostic) -> E {
        let start = start as usize;
        let value = field.and_then(|field| spans::field(self.text, start, field.name())).map(|field| field.value);
        let span = value.or_else(|| spans::token(self.text, start)).unwrap_or(start..start);
        self.fatal = Some((span, diagnostic));
        E::custom("see `fatal`")
    }

    /// The bytes of `part`, which must be a slice of the text.
    fn span_of(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }
}

impl Current {
    fn new(index: Index, depth: u16, spec: NodeSpec) -> Self {
        Self { index, depth, spec, present: FieldSet::EMPTY, start: None, strangers: 0 }
    }

    fn start(&self) -> u32 {
        self.start.unwrap_or(0)
    }
}

fn is_like_none(name: &str, known: &[&str]) -> bool {
    name.len() > 64 || known.iter().all(|known| strsim::damerau_levenshtein(name, known) > 2)
}

/// The value that follows a field's name.
struct NextValue<'a, 'r, 'de, A> {
    parser: &'a mut Parser<'r, 'de>,
    map: &'a mut A,
    field: Field,
    /// Set if the text says `None`. A faulty value gives none either, but its field still counts as present.
    is_absent: bool,
}

impl<'de, A: MapAccess<'de>> NextValue<'_, '_, 'de, A> {
    #[inline]
    fn read<T: Deserialize<'de>>(&mut self) -> Result<Option<T>, A::Error> {
        if self.parser.with_care {
            return self.read_with_care();
        }
        let value = self.map.next_value::<Option<T>>()?;
        self.is_absent = value.is_none();
        Ok(value)
    }

    #[cold]
    fn read_with_care<T: Deserialize<'de>>(&mut self) -> Result<Option<T>, A::Error> {
        self.parser.reading = Some(self.field);
        let text = self.map.next_value::<&RawValue>()?.trim().get_ron();
        self.parser.reading = None;
        match OPTIONS.from_str::<Option<T>>(text) {
            Ok(value) => {
                self.is_absent = value.is_none();
                Ok(value)
            }
            Err(error) => {
                let (span, diagnostic) = errors::in_value(self.field, text, &error);
                let whole = self.parser.span_of(text);
                self.parser.report.add(Place::Bytes(whole.start + span.start..whole.start + span.end), diagnostic);
                self.parser.refused_until = Some(whole.end);
                Ok(None)
            }
        }
    }
}

impl<'de, A: MapAccess<'de>> ValueSource for &mut NextValue<'_, '_, 'de, A> {
    type Error = A::Error;

    #[inline]
    fn value<T: DeserializeOwned>(self) -> Result<Option<T>, A::Error> {
        self.read()
    }
}

impl ValueSource for &str {
    type Error = SpannedError;

    fn value<T: DeserializeOwned>(self) -> Result<Option<T>, SpannedError> {
        OPTIONS.from_str(self)
    }
}
