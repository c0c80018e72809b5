//! What we tell users about a fault in their files.

use std::{
    fmt,
    ops::Range,
    path::{Path, PathBuf},
};

use serde::Serialize;

use super::excerpt::{Excerpt, render};

/// How many characters of a word are compared when a likely slip is sought.
const MAX_COMPARED: usize = 100;
/// The least sum of the two measures of similarity, each from 0 to 1, for a word to count as a slip for another.
const MIN_SIMILARITY: f64 = 1.15;

/// One fault: its cause, its place and its remedy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    /// Whether the scene could still be opened.
    pub severity: Severity,
    /// The cause, as a short lower-case statement.
    pub message: String,
    /// The remedy, often the very text to type.
    pub hint: Option<String>,
    /// The place in a text file, if the fault has one.
    #[serde(flatten)]
    pub location: Option<Box<Location>>,
}

/// Whether a fault stops a scene from opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The scene does not open.
    Error,
    /// The scene opens, but probably not as it was meant.
    Warning,
}

/// A place in a text file, with enough of its line to quote it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Location {
    /// The file, as it was named to us.
    #[serde(serialize_with = "serialize_path")]
    pub file: PathBuf,
    /// Counted from 1.
    pub line: usize,
    /// Counted in characters from 1.
    pub column: usize,
    #[serde(skip)]
    pub(super) excerpt: Excerpt,
}

impl Diagnostic {
    /// An error that has no place or hint yet.
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), hint: None, location: None }
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// Adds the remedy.
    #[must_use]
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Points at the bytes `span` of `text`, which came from `file`.
    pub(crate) fn at(self, file: &Path, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let before = &text[line_start..start];
        let rest = text[start..].lines().next().unwrap_or_default();
        let (fault, after) = rest.split_at(rest.floor_char_boundary(span.len()));
        let location = Location {
            file: file.to_owned(),
            line: text[..start].matches('\n').count() + 1,
            column: before.chars().count() + 1,
            excerpt: Excerpt::new(before, fault, after),
        };
        Self { location: Some(Box::new(location)), ..self }
    }

    /// Whether this fault stops the scene from opening.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render(self).map_err(|_| fmt::Error)?)
    }
}

impl std::error::Error for Diagnostic {}

/// All the faults that one attempt to open a scene found, in file order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<_> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&texts.join("\n\n"))
    }
}

impl std::error::Error for Diagnostics {}

impl<T: Into<Diagnostic>> From<T> for Diagnostics {
    fn from(fault: T) -> Self {
        Self(vec![fault.into()])
    }
}

/// Replaces what a terminal would obey rather than show.
pub fn printable(text: &str) -> String {
    text.replace('\t', "    ").replace(|c| !is_printable(c), "\u{fffd}")
}

/// Whether a terminal shows `c`, rather than obeying it or reordering the text around it.
pub fn is_printable(c: char) -> bool {
    // Marks of direction, and separators of lines and paragraphs.
    let reorders_text =
        matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    !c.is_control() && !reorders_text
}

/// The known word that `word` is most likely a slip for.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = shorten(word, MAX_COMPARED).to_lowercase();
    let similarity = |known: &str| {
        let known = shorten(known, MAX_COMPARED).to_lowercase();
        strsim::jaro_winkler(&word, &known) + strsim::normalized_damerau_levenshtein(&word, &known)
    };
    let scored = known.into_iter().map(|known| (similarity(known), known));
    let (score, best) = scored.max_by(|(a, _), (b, _)| a.total_cmp(b))?;
    if score > MIN_SIMILARITY { Some(best) } else { None }
}

/// With an ellipsis in place of all after the first `chars` characters.
pub(super) fn shorten(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// serde refuses a path that is not Unicode.
fn serialize_path<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}
