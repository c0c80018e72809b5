//! Finds a field again in text that has been parsed, so that no positions need be kept for it.

use std::ops::Range;

/// The name and the value of the field called `name`, in the struct whose first field starts at `from`.
pub(super) fn field(text: &str, from: usize, name: &str) -> Option<[Range<usize>; 2]> {
    let mut tokens = Tokens { text, at: from };
    loop {
        let (key, _colon) = (tokens.next()?, tokens.next()?);
        let (mut value, mut depth) = (None::<Range<usize>>, 0_usize);
        let is_last = loop {
            let Some(token) = tokens.next() else { break true };
            match &text[token.clone()] {
                "," if depth == 0 => break false,
                ")" | "]" | "}" if depth == 0 => break true,
                ")" | "]" | "}" => depth -= 1,
                "(" | "[" | "{" => depth += 1,
                _ => {}
            }
            value = Some(value.map_or(token.start, |value| value.start)..token.end);
        };
        if text[key.clone()] == *name {
            return Some([key, value?]);
        } else if is_last {
            return None;
        }
    }
}

/// The first word, literal or sign at or after `from`.
pub(super) fn token(text: &str, from: usize) -> Option<Range<usize>> {
    Tokens { text, at: from }.next()
}

/// Words, literals and signs, without white space and comments.
struct Tokens<'a> {
    text: &'a str,
    at: usize,
}

impl Iterator for Tokens<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        loop {
            let rest = self.text.get(self.at..)?.trim_start();
            let start = self.text.len() - rest.len();
            let is_word = |c: char| c.is_alphanumeric() || "_.+-".contains(c);
            let (length, is_comment) = match (rest.chars().next()?, raw_string(rest)) {
                (_, Some(length)) => (length, false),
                _ if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), true),
                _ if rest.starts_with("/*") => (block_comment(rest), true),
                (quote @ ('"' | '\''), _) => (quoted(rest, quote), false),
                (first, _) if is_word(first) => (rest.find(|c| !is_word(c)).unwrap_or(rest.len()), false),
                (sign, _) => (sign.len_utf8(), false),
            };
            self.at = start + length;
            if !is_comment {
                return Some(start..self.at);
            }
        }
    }
}

fn quoted(text: &str, quote: char) -> usize {
    let mut escaped = false;
    let end = text[1..].find(|c| {
        let closes = c == quote && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    });
    end.map_or(text.len(), |end| end + 2)
}

fn raw_string(text: &str) -> Option<usize> {
    let hashes = text.strip_prefix('b').unwrap_or(text).strip_prefix('r')?;
    let body = hashes.trim_start_matches('#').strip_prefix('"')?;
    let close = format!("\"{}", &hashes[..hashes.len() - body.len() - 1]);
    Some(body.find(&close).map_or(text.len(), |end| text.len() - body.len() + end + close.len()))
}

/// They nest.
fn block_comment(text: &str) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        match text.as_bytes().get(at..at + 2) {
            Some(b"/*") => (at, depth) = (at + 2, depth + 1),
            Some(b"*/") => (at, depth) = (at + 2, depth - 1),
            _ => at += 1,
        }
    }
    at
}
