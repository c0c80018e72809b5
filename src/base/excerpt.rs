//! Draws a diagnostic with the line that it points at, through `codespan-reporting`.

use std::ops::Range;

use codespan_reporting::{
    diagnostic as codespan,
    files::{Error, Files},
    term::{self, Chars, Config},
};

use super::{Diagnostic, Location, Severity, diagnostic::shorten, printable};

/// How many characters of a long line are quoted before the fault, of it, and after it.
const MAX_QUOTED: usize = 60;
/// How many characters of a message or a hint are shown.
const MAX_SENTENCE: usize = 1000;

/// The line of a fault, shortened and safe to print.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Excerpt {
    text: String,
    /// The fault's bytes in `text`.
    fault_start: usize,
    fault_end: usize,
}

/// Shows the library an excerpt as a file of one line, which has the line and column of the real file.
struct ExcerptFile<'a>(Option<&'a Location>);

impl Excerpt {
    /// From the three parts of the line.
    pub fn new(before: &str, fault: &str, after: &str) -> Self {
        let mut text = match before.char_indices().nth_back(MAX_QUOTED) {
            Some((index, last_cut)) => format!("…{}", printable(&before[index + last_cut.len_utf8()..])),
            None => printable(before),
        };
        let fault_start = text.len();
        text += &printable(&shorten(fault, MAX_QUOTED));
        let fault_end = text.len();
        text += &printable(&shorten(after, MAX_QUOTED));
        Self { text, fault_start, fault_end }
    }
}

/// With no line break at the end.
pub(super) fn render(diagnostic: &Diagnostic) -> Result<String, Error> {
    let sentence = |text| printable(&shorten(text, MAX_SENTENCE));
    let severity = match diagnostic.severity {
        Severity::Error => codespan::Severity::Error,
        Severity::Warning => codespan::Severity::Warning,
    };
    let mut report = codespan::Diagnostic::new(severity).with_message(sentence(&diagnostic.message));
    let location = diagnostic.location.as_deref();
    if let Some(Location { excerpt, .. }) = location {
        report.labels.push(codespan::Label::primary((), excerpt.fault_start..excerpt.fault_end));
    }
    if let Some(hint) = &diagnostic.hint {
        report.notes.push(format!("hint: {}", sentence(hint)));
    }
    let config = Config { chars: Chars::ascii(), ..Config::default() };
    let text = term::emit_into_string(&config, &ExcerptFile(location), &report)?;
    // The library's spacer lines are dropped, since the window's bar has room for few lines.
    let lines: Vec<_> = text.lines().filter(|line| !matches!(line.trim(), "" | "|")).collect();
    // Without a line number the library draws no gutter. One of a single column keeps all hints in line.
    Ok(lines.join(if location.is_some() { "\n" } else { "\n " }))
}

impl ExcerptFile<'_> {
    fn location_of_fault(&self) -> Result<&Location, Error> {
        self.0.ok_or(Error::FileMissing)
    }
}

impl<'a> Files<'a> for ExcerptFile<'_> {
    type FileId = ();
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<String, Error> {
        Ok(printable(&self.location_of_fault()?.file.to_string_lossy()))
    }

    fn source(&'a self, (): ()) -> Result<&'a str, Error> {
        Ok(&self.location_of_fault()?.excerpt.text)
    }

    fn line_index(&'a self, (): (), _byte_index: usize) -> Result<usize, Error> {
        Ok(0)
    }

    fn line_range(&'a self, (): (), line_index: usize) -> Result<Range<usize>, Error> {
        if line_index > 0 {
            return Err(Error::LineTooLarge { given: line_index, max: 0 });
        }
        Ok(0..self.location_of_fault()?.excerpt.text.len())
    }

    fn line_number(&'a self, (): (), _line_index: usize) -> Result<usize, Error> {
        Ok(self.location_of_fault()?.line)
    }

    fn column_number(&'a self, (): (), _line_index: usize, _byte_index: usize) -> Result<usize, Error> {
        Ok(self.location_of_fault()?.column)
    }
}
