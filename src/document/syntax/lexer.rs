//! Cuts RON text into tokens, where ron does. It takes any text, valid or not.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Space,
    /// Without its line end.
    LineComment,
    BlockComment,
    /// A name or a number.
    Word,
    /// A string or a character.
    Quoted,
    Open,
    Close,
    Comma,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub start: usize,
    pub text: &'a str,
}

/// Every token of `text` from the byte `from` on, white space and comments too.
pub fn all_tokens(text: &str, from: usize) -> impl Iterator<Item = Token<'_>> {
    let mut start = from;
    std::iter::from_fn(move || {
        let rest = text.get(start..)?;
        let (kind, length) = first_token(rest)?;
        let token = Token { kind, start, text: &rest[..length] };
        start += length;
        Some(token)
    })
}

/// The tokens that have a meaning.
pub fn tokens(text: &str, from: usize) -> impl Iterator<Item = Token<'_>> {
    all_tokens(text, from).filter(|token| !token.is_trivia())
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_comment(&self) -> bool {
        matches!(self.kind, Kind::LineComment | Kind::BlockComment)
    }

    pub fn is_trivia(&self) -> bool {
        self.kind == Kind::Space || self.is_comment()
    }

    /// The name that a word stands for: `r#ratio` is `ratio`.
    pub fn name(&self) -> &'a str {
        self.text.strip_prefix("r#").unwrap_or(self.text)
    }
}

/// Its kind, and its length in bytes.
fn first_token(text: &str) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    Some(match first {
        '(' | '[' | '{' => (Kind::Open, 1),
        ')' | ']' | '}' => (Kind::Close, 1),
        ',' => (Kind::Comma, 1),
        '"' => (Kind::Quoted, string_length(text)),
        '\'' => (Kind::Quoted, character_length(text)),
        'b' | 'r' if let Some(length) = raw_string_length(text) => (Kind::Quoted, length),
        'r' if text.starts_with("r#") => (Kind::Word, 2 + run_length(&text[2..], is_in_word)),
        '/' if text.starts_with("//") => (Kind::LineComment, text.lines().next()?.len()),
        '/' if text.starts_with("/*") => (Kind::BlockComment, block_comment_length(text)),
        _ if is_space(first) => (Kind::Space, run_length(text, is_space)),
        _ if is_in_word(first) => (Kind::Word, run_length(text, is_in_word)),
        _ => (Kind::Sign, first.len_utf8()),
    })
}

/// RON has Rust's white space, which is not that of [`char::is_whitespace`].
fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t'..='\r' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}')
}

/// In valid text, what is beyond ASCII and no space can only be part of a name.
fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '+' | '-') || !c.is_ascii() && !is_space(c)
}

fn run_length(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn string_length(text: &str) -> usize {
    let mut bytes = text.bytes().enumerate().skip(1);
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => return at + 1,
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    text.len()
}

/// Any character may follow the opening quote, another quote too.
fn character_length(text: &str) -> usize {
    let unconditional = if text[1..].starts_with('\\') { 3 } else { 2 };
    let closing = text.char_indices().skip(unconditional).find(|&(_, c)| c == '\'');
    closing.map_or(text.len(), |(at, _)| at + 1)
}

fn raw_string_length(text: &str) -> Option<usize> {
    let after_r = text.strip_prefix('b').unwrap_or(text).strip_prefix('r')?;
    let hashes = &after_r[..run_length(after_r, |c| c == '#')];
    let body = after_r[hashes.len()..].strip_prefix('"')?;
    let body_start = text.len() - body.len();
    let closing = format!("\"{hashes}");
    Some(body.find(&closing).map_or(text.len(), |at| body_start + at + closing.len()))
}

/// Block comments nest.
fn block_comment_length(text: &str) -> usize {
    let mut length = 2;
    let mut depth = 1;
    while depth > 0 && length < text.len() {
        match text.as_bytes().get(length..length + 2) {
            Some(b"/*") => {
                depth += 1;
                length += 2;
            }
            Some(b"*/") => {
                depth -= 1;
                length += 2;
            }
            _ => length += 1,
        }
    }
    length
}
