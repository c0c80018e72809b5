//! What lies between two brackets, cut up so that items can come and go with their own comments.
//!
//! An item owns the comments on the lines just above it, and those after it on its line. A comment that a blank line
//! parts from it is a *heading*, and stays where it is.

use std::{borrow::Cow, ops::Range};

use crate::document::syntax::{
    lexer::{self, Kind},
    spans,
};

/// The items of a list, a tuple or a struct.
#[derive(Default)]
pub(super) struct Sequence<'a> {
    pub items: Vec<Item<'a>>,
    /// From the last item to the closing bracket.
    pub closing: &'a str,
    /// All between the brackets.
    pub span: Range<usize>,
}

/// Its parts are in the order of the text, with nothing between them but the comma.
#[derive(Clone)]
pub(super) struct Item<'a> {
    heading: &'a str,
    pub space: &'a str,
    pub comments: &'a str,
    pub span: Range<usize>,
    before_comma: &'a str,
    has_comma: bool,
    trailing_comments: &'a str,
    /// Whether nothing else follows on its line.
    pub ends_line: bool,
}

/// An item of the sequence that is to be written.
pub(super) enum Piece<'a> {
    /// The old item of this number, with this text. These come in their old order.
    Kept(usize, Cow<'a, str>),
    Added(Added),
}

#[derive(Default)]
pub(super) struct Added {
    pub space: String,
    pub comments: String,
    pub text: String,
    pub trailing_comments: [String; 2],
}

/// How a sequence is laid out where its text does not say.
pub(super) struct Spacing<'a> {
    /// Between two items.
    pub separator: &'a str,
    /// What ends a line comment that would swallow the next item.
    pub line_break: &'a str,
    /// For a sequence that was empty: before its first item, and before its closing bracket.
    pub first: &'a str,
    pub last: &'a str,
}

impl<'a> Sequence<'a> {
    /// Reads the contents that start at `from`.
    pub fn read(text: &'a str, from: usize) -> Self {
        let mut items = Vec::new();
        let mut end = from;
        for span in spans::items(text, from) {
            let (item, item_end) = Item::read(text, end, span);
            items.push(item);
            end = item_end;
        }
        let bracket = spans::token(text, end).map_or(text.len(), |bracket| bracket.start);
        Self { items, closing: &text[end..bracket], span: from..bracket }
    }

    /// The text between the brackets, with `pieces` for its items.
    pub fn write(&self, pieces: Vec<Piece<'_>>, spacing: &Spacing<'_>) -> String {
        let mut out = Output { text: String::new(), is_in_comment: false, line_break: spacing.line_break };
        let ends_in_comma = self.items.last().map_or(spacing.last.contains('\n'), |last| last.has_comma);
        // The space after the bracket or a heading goes to whichever item comes next.
        let mut inherited_space = Some(self.items.first().map_or(spacing.first, |first| first.space));
        out.push_trivia(self.items.first().map_or("", |first| first.heading));
        let mut next_heading = 1;
        let count = pieces.len();
        for (number, piece) in pieces.into_iter().enumerate() {
            let comma = if number + 1 < count || ends_in_comma { "," } else { "" };
            match piece {
                Piece::Kept(old_number, text) => {
                    for passed in self.items[..=old_number].iter().skip(next_heading) {
                        if !passed.heading.is_empty() {
                            out.push_trivia(passed.heading);
                            inherited_space = Some(passed.space);
                        }
                    }
                    next_heading = old_number + 1;
                    let item = &self.items[old_number];
                    let own_space = if old_number == 0 { spacing.separator } else { item.space };
                    out.push_item(inherited_space.take().unwrap_or(own_space), item.comments, &text);
                    out.push_trivia(item.before_comma);
                    out.push(comma);
                    out.push_trivia(item.trailing_comments);
                }
                Piece::Added(added) => {
                    out.push_item(inherited_space.take().unwrap_or(&added.space), &added.comments, &added.text);
                    out.push(comma);
                    for comments in &added.trailing_comments {
                        out.push_trivia(comments);
                    }
                }
            }
        }
        for passed in self.items.iter().skip(next_heading) {
            out.push_trivia(passed.heading);
        }
        let is_blank = self.closing.trim().is_empty();
        match (self.items.is_empty(), count == 0) {
            (true, false) if is_blank => out.push(spacing.last),
            (false, true) if is_blank && out.text.is_empty() => {}
            _ => out.push(self.closing),
        }
        out.end_comment();
        out.text
    }
}

impl<'a> Item<'a> {
    /// Reads what surrounds `span`, from the end of the item before. Also returns where that ends.
    fn read(text: &'a str, from: usize, span: Range<usize>) -> (Self, usize) {
        let heading_end = heading_end(&text[..span.start], from);
        let first = lexer::all_tokens(text, heading_end).next().filter(|first| first.kind == Kind::Space);
        let space_end = first.map_or(heading_end, |space| space.end());
        let comma = lexer::tokens(text, span.end).next().filter(|next| next.kind == Kind::Comma);
        let after_comma = comma.map_or(span.end, |comma| comma.end());
        let line_end = end_of_trailing_comments(text, after_comma);
        let end = line_end.unwrap_or(after_comma);
        let item = Self {
            heading: &text[from..heading_end],
            space: &text[heading_end..space_end],
            comments: &text[space_end..span.start],
            before_comma: &text[span.end..comma.map_or(span.end, |comma| comma.start)],
            has_comma: comma.is_some(),
            trailing_comments: &text[after_comma..end],
            ends_line: line_end.is_some(),
            span,
        };
        (item, end)
    }

    pub fn starts_line(&self) -> bool {
        self.space.contains('\n')
    }

    /// The comments before its comma, and those after it.
    pub fn trailing_comments(&self) -> [&'a str; 2] {
        [self.before_comma.trim_end(), self.trailing_comments]
    }
}

/// Where the last comment ends that is not the next item's own. From `from` on, `text` has only space and comments.
fn heading_end(text: &str, from: usize) -> usize {
    let mut end = from;
    let mut is_on_first_line = true;
    let mut last_comment_end = None;
    for token in lexer::all_tokens(text, from) {
        if token.is_comment() {
            last_comment_end = Some(token.end());
            continue;
        }
        let line_ends = token.text.matches('\n').count();
        if line_ends > 1 || line_ends == 1 && is_on_first_line {
            end = last_comment_end.unwrap_or(end);
        }
        is_on_first_line &= line_ends == 0;
    }
    end
}

/// Where the comments end that follow `from` on its line. `None` if something else does too.
fn end_of_trailing_comments(text: &str, from: usize) -> Option<usize> {
    let mut end = from;
    for token in lexer::all_tokens(text, from) {
        match (token.kind, token.text.contains('\n')) {
            (Kind::Space, true) => return Some(end),
            (Kind::Space, false) => {}
            (Kind::LineComment | Kind::BlockComment, false) => end = token.end(),
            _ => return None,
        }
    }
    None
}

/// Text in which nothing ever lands inside a line comment.
struct Output<'a> {
    text: String,
    is_in_comment: bool,
    line_break: &'a str,
}

impl Output<'_> {
    fn push(&mut self, mut text: &str) {
        if text.is_empty() {
            return;
        }
        if self.is_in_comment && !text.trim_start_matches([' ', '\t', '\r']).starts_with('\n') {
            self.end_comment();
            text = text.trim_start_matches([' ', '\t']);
        }
        self.is_in_comment = false;
        self.text += text;
    }

    fn push_trivia(&mut self, trivia: &str) {
        if let Some(last) = lexer::all_tokens(trivia, 0).last() {
            self.push(trivia);
            self.is_in_comment = last.kind == Kind::LineComment;
        }
    }

    fn push_item(&mut self, space: &str, comments: &str, text: &str) {
        self.push(space);
        self.push(comments);
        self.push(text);
    }

    fn end_comment(&mut self) {
        if std::mem::take(&mut self.is_in_comment) {
            self.text += self.line_break;
        }
    }
}
