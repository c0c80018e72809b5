//! How the text around a new field or node is laid out.

use std::ops::Range;

use super::sequence::{Sequence, Spacing};
use crate::document::{
    Field,
    syntax::{
        lexer::{self, Kind},
        spans::{self, FieldSpan},
    },
};

const LONGEST_LINE: usize = 4096;
const USUAL_STEP: &str = "    ";

/// The habits of a file, and of the node that is taken as a model.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    pub newline: &'static str,
    /// One level of indentation.
    pub step: &'a str,
    /// After a colon or a comma: one space, or nothing.
    pub gap: &'static str,
    /// What stands before a node's bracket: `Node`, or nothing.
    pub node_name: &'static str,
    /// Whether each field has a line of its own. Without a model, those of the scene and of a parallax node have.
    pub is_tall: Option<bool>,
    /// Whether each node has.
    pub has_node_lines: bool,
}

/// The spacing of a sequence, for a [`Spacing`] to borrow.
pub(super) struct Lines {
    separator: String,
    line_break: String,
    first: String,
    last: String,
}

impl<'a> Style<'a> {
    pub fn of_file(text: &'a str) -> Self {
        let first_indent = text.lines().skip(1).map(indent_of).find(|indent| !indent.is_empty());
        Self {
            newline: if text.contains("\r\n") { "\r\n" } else { "\n" },
            step: first_indent.unwrap_or(USUAL_STEP),
            gap: " ",
            node_name: "",
            is_tall: None,
            has_node_lines: text.is_empty() || text.trim().contains('\n'),
        }
    }

    /// Takes its gap from the struct whose contents start at `contents`.
    pub fn with_gap_of(self, text: &str, contents: usize) -> Self {
        let mut tokens = lexer::tokens(text, contents);
        match tokens.nth(1).filter(|colon| colon.text == ":").zip(tokens.next()) {
            Some((colon, value)) => Self { gap: if colon.end() == value.start { "" } else { " " }, ..self },
            None => self,
        }
    }

    /// For a new node beside the one at `span`.
    pub fn like_node(self, text: &str, span: Range<usize>) -> Self {
        let Some(contents) = spans::contents_start(text, span.clone()) else { return self };
        let first_field = spans::token(text, contents).map_or(contents, |first| first.start);
        Self {
            node_name: if text[span.clone()].starts_with('(') { "" } else { "Node" },
            is_tall: Some(text[contents..first_field].contains('\n')),
            ..self.with_gap_of(text, contents)
        }
    }

    /// `name: value`, for a field on a line that is indented by `indent`.
    pub fn field(&self, field: Field, value: &str, indent: &str) -> String {
        format!("{}:{}{}", field.name(), self.gap, self.value(field, value, indent))
    }

    /// A value as its type printed it, fitted to this style.
    pub fn value(&self, field: Field, value: &str, indent: &str) -> String {
        if field == Field::Data {
            // Its spaces are part of it.
            value.to_owned()
        } else if value.contains('\n') {
            value.replace('\n', &format!("{}{indent}", self.newline))
        } else if self.gap.is_empty() {
            lexer::tokens(value, 0).map(|token| token.text).collect()
        } else {
            value.to_owned()
        }
    }

    /// For items indented by `inner`, between brackets on lines indented by `outer`.
    pub fn lines(&self, has_lines: bool, inner: &str, outer: &str) -> Lines {
        let line_break = format!("{}{inner}", self.newline);
        if has_lines {
            let last = format!("{}{outer}", self.newline);
            Lines { separator: line_break.clone(), first: line_break.clone(), line_break, last }
        } else {
            Lines { separator: self.gap.to_owned(), line_break, first: String::new(), last: String::new() }
        }
    }

    /// For the fields of a struct, where a new one follows `model`, or without a model comes first.
    pub fn lines_of_fields(&self, text: &str, fields: &Sequence<'_>, model: Option<usize>) -> Lines {
        let item = fields.items.get(model.unwrap_or(0));
        let indent = indent_at(text, item.map_or(fields.span.start, |item| item.span.start));
        let has_lines = item.is_some_and(|item| item.starts_line() && (item.ends_line || model.is_none()));
        self.lines(has_lines, indent, indent)
    }
}

impl Lines {
    pub fn spacing(&self) -> Spacing<'_> {
        Spacing { separator: &self.separator, line_break: &self.line_break, first: &self.first, last: &self.last }
    }
}

/// Of the line that holds the byte `at`. Far into a line it gives none, or a file of one line would take quadratic time.
pub(super) fn indent_at(text: &str, at: usize) -> &str {
    let from = text.floor_char_boundary(at.saturating_sub(LONGEST_LINE));
    match text[from..at].rfind('\n') {
        Some(newline) => indent_of(&text[from + newline + 1..at]),
        None if from == 0 => indent_of(&text[..at]),
        None => "",
    }
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Moves the lines of `text`, after its first, from the indentation `from` to `to`. Strings and `data` stay as they are.
pub(super) fn reindent(text: &str, from: &str, to: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut data_end = 0;
    for token in lexer::all_tokens(text, 0) {
        if token.start >= data_end && token.kind == Kind::Word && token.name() == Field::Data.name() {
            let data = spans::items(text, token.start).next().and_then(|item| FieldSpan::of(text, item));
            data_end = data.map_or(0, |data| data.value.end);
        }
        let last_line = token.text.rsplit_once('\n').filter(|_| token.kind == Kind::Space && token.start >= data_end);
        match last_line.and_then(|(before, indent)| Some((before, indent.strip_prefix(from)?))) {
            Some((before, deeper)) => out.extend([before, "\n", to, deeper]),
            None => out += token.text,
        }
    }
    out
}
