//! Words ron's errors in the user's terms.

use std::ops::Range;

use ron::{Error, error::Position};

use super::spans;
use crate::base::{Diagnostic, diagnostic::nearest};
use crate::document::Field;

/// Separates the message from the hint in an error that passes through serde as text.
pub const HINT: char = '\u{1}';

const STRUCTURE: &str = "a scene looks like `Scene(children: [(image: \"sky.png\")])`";

/// For an error in `text`, which is the value of `field`.
pub fn in_value(field: Field, text: &str, error: &ron::error::SpannedError) -> (Range<usize>, Diagnostic) {
    let name = field.name();
    let span = span(text, error);
    let example = format!("write it like `{}`", field.example());
    let is_compound = text.starts_with(['(', '[']) && text[1..].contains([':', '(']);
    match &error.code {
        Error::Message(message) => {
            let (message, hint) = message.split_once(HINT).unwrap_or((message, &example));
            (if is_compound { span } else { 0..text.len() }, Diagnostic::error(message).hint(hint))
        }
        Error::NoSuchEnumVariant { expected, found, .. } if !["true", "false"].contains(&found.as_str()) => {
            (span, unknown(&format!("`{name}` has no choice `{found}`"), found, expected))
        }
        Error::NoSuchStructField { expected, found, .. } => {
            (span, unknown(&format!("unknown field `{found}` in `{name}`"), found, expected))
        }
        Error::MissingStructField { field, .. } => {
            (0..text.len(), Diagnostic::error(format!("`{name}` needs `{field}`")).hint(example))
        }
        Error::DuplicateStructField { field, .. } => (span, twice(field)),
        Error::IntegerOutOfBounds => {
            (span, Diagnostic::error(format!("this number is out of range for `{name}`")).hint(example))
        }
        Error::ExpectedArray if field.takes().contains("list") && span.start == 0 && text.len() < 60 => {
            (0..text.len(), wrong_type(field).hint(format!("write `{name}: [{text}]`")))
        }
        code if is_compound && span.start > 0 => {
            (span, Diagnostic::error(format!("in `{name}`: {}", lower_case(code))).hint(example))
        }
        _ => (0..text.len(), wrong_type(field).hint(example)),
    }
}

/// For an error that ended the reading of the whole `text`, perhaps in the value of `field`.
pub fn in_file(text: &str, error: &ron::error::SpannedError, field: Option<Field>) -> (Range<usize>, Diagnostic) {
    let span = span(text, error);
    let next = spans::token(text, span.end);
    let end = text.trim_end().len();
    let Some(first) = spans::token(text, 0) else {
        let hint = if text.contains('\r') && !text.contains('\n') {
            "a comment runs on to the end: save it with LF or CRLF line ends, not CR"
        } else {
            STRUCTURE
        };
        return (0..0, Diagnostic::error("the file holds no scene").hint(hint));
    };
    let diagnostic = |message: &str, hint: &str| Diagnostic::error(message).hint(hint);
    match (&error.code, next, field) {
        (
            Error::ExpectedNamedStructLike("Scene") | Error::ExpectedDifferentStructName { expected: "Scene", .. },
            ..,
        ) => (first, no_scene()),
        (Error::InvalidEscape(_), ..) => {
            let hint = "write paths with forward slashes, and a backslash in other text as `\\\\`";
            (span, diagnostic("a backslash in a string starts an escape, and this is none", hint))
        }
        (Error::ExpectedStringEnd, ..) => (span, diagnostic("this string is never closed", "add the closing `\"`")),
        (Error::UnclosedBlockComment, ..) => (span, diagnostic("this comment is never closed", "add `*/`")),
        (Error::ExceededRecursionLimit, ..) => (span, diagnostic("this value is nested too deeply", "flatten it")),
        (Error::Eof, ..) | (_, None, _) => {
            (end..end, diagnostic("the file ends in the middle of the scene", "close every `(` and `[`"))
        }
        (Error::TrailingCharacters, Some(next), _) => {
            (next, diagnostic("there is more text after the end of the scene", "look for a `)` too many above"))
        }
        (Error::ExpectedComma, Some(next), _) => {
            let message = format!("expected a comma or a closing bracket before `{}`", &text[next.clone()]);
            (next, diagnostic(&message, "put a comma after each field and each node, and close every `(` and `[`"))
        }
        (Error::ExpectedMapColon, Some(next), _) => {
            (next, diagnostic("expected a colon after the field's name", "fields look like `ratio: 0.5`"))
        }
        (Error::ExpectedDifferentStructName { found, .. }, ..) => {
            let hint = "a node is `(…)` or `Node(…)`, and its fields say what it is";
            (span, diagnostic(&format!("expected a node, found `{found}`"), hint))
        }
        (Error::ExpectedNamedStructLike(_), Some(next), _) => (
            next,
            diagnostic("expected a node", "a node looks like `(image: \"sky.png\")`; look for a missing `]` too"),
        ),
        (_, Some(next), Some(field)) => (next, wrong_type(field).hint(format!("write it like `{}`", field.example()))),
        (Error::ExpectedIdentifier, Some(next), _) => {
            let message = format!("expected a field's name, found `{}`", &text[next.clone()]);
            (
                next,
                diagnostic(&message, "names have no quotes, and comments start with `//`; look for a missing `)` too"),
            )
        }
        (code, Some(next), _) => (next, diagnostic(&lower_case(code), STRUCTURE)),
    }
}

/// `word` is none of the `known` ones.
pub fn unknown(message: &str, word: &str, known: &[&str]) -> Diagnostic {
    Diagnostic::error(message).hint(match nearest(word, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("use one of `{}`", known.join("`, `")),
    })
}

pub fn no_scene() -> Diagnostic {
    Diagnostic::error("this is not a multiplane scene").hint(STRUCTURE)
}

pub fn is_named_scene(text: &str) -> bool {
    spans::token(text, 0).is_some_and(|first| text[first] == *"Scene")
}

pub fn lookalike(sign: char) -> Diagnostic {
    let plain = match sign {
        '“' | '”' | '„' | '‘' | '’' => "a straight `\"`",
        '−' => "a plain `-`",
        _ => "a plain space",
    };
    Diagnostic::error(format!("this is U+{:04X}, which only looks like {plain}", u32::from(sign)))
        .hint("type it again; word processors and web pages put these in")
}

pub fn twice(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` is given twice")).hint("remove one of them")
}

fn wrong_type(field: Field) -> Diagnostic {
    Diagnostic::error(format!("`{}` takes {}", field.name(), field.takes()))
}

fn lower_case(error: &Error) -> String {
    let text = error.to_string();
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    (first.to_lowercase() + rest).replace("expected float", "expected a number")
}

fn span(text: &str, error: &ron::error::SpannedError) -> Range<usize> {
    let byte = |Position { line, col }: Position| {
        let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        text[start..].char_indices().nth(col.saturating_sub(1)).map_or(text.len(), |(at, _)| start + at)
    };
    byte(error.span.start)..byte(error.span.end)
}
