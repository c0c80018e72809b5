//! Finds things again in text that has been parsed, so that no positions need be kept for them.

use std::ops::Range;

/// The name and the value of the field called `name`, in the struct whose contents start at `from`.
pub(super) fn field(text: &str, from: usize, name: &str) -> Option<[Range<usize>; 2]> {
    fields(text, from).find(|[key, _]| text[key.clone()] == *name)
}

/// Each name and value in the struct whose contents start at `from`.
pub(super) fn fields(text: &str, from: usize) -> impl Iterator<Item = [Range<usize>; 2]> {
    items(text, from).map_while(|item| {
        let mut tokens = Tokens { text, at: item.start };
        Some([tokens.next()?, tokens.nth(1)?.start..item.end])
    })
}

/// The first field of the struct whose contents start at `from`. Of a list of nodes, only the name.
pub(crate) fn first_field(text: &str, from: usize) -> Range<usize> {
    match token(text, from) {
        Some(name) if lists_nodes(&text[name.clone()]) => name,
        _ => items(text, from).next().unwrap_or(from..from),
    }
}

/// Whether the field of this name holds nodes.
pub(super) fn lists_nodes(name: &str) -> bool {
    matches!(name, "children" | "layers")
}

/// The parts of `value`, if it is a plain tuple.
pub(super) fn tuple(text: &str, value: Range<usize>) -> Option<Vec<Range<usize>>> {
    text[value.clone()].starts_with('(').then(|| items(text, value.start + 1).collect())
}

/// Where the contents of the struct `value` start, inside any name or `Some`.
pub(super) fn struct_start(text: &str, value: Range<usize>) -> Option<usize> {
    let mut opened = Tokens { text: &text[..value.end], at: value.start }.filter(|token| text[token.clone()] == *"(");
    opened.nth(usize::from(text[value].starts_with("Some"))).map(|bracket| bracket.end)
}

/// Where the contents of the scene start, and those of each node, parents first.
pub(crate) fn node_starts(text: &str) -> impl Iterator<Item = usize> {
    #[derive(Clone, Copy, PartialEq)]
    enum Within {
        Node,
        SomeList,
        List,
        Value,
    }
    let (mut open, mut key, mut previous) = (Vec::new(), "", "");
    Tokens { text, at: 0 }.filter_map(move |token| {
        let word = &text[token.clone()];
        let starts_node = word == "(" && matches!(open.last(), None | Some(Within::List));
        match (word.as_bytes(), open.last()) {
            _ if starts_node => open.push(Within::Node),
            (b"(", Some(Within::Node)) if lists_nodes(key) => open.push(Within::SomeList),
            (b"[", Some(Within::Node | Within::SomeList)) if lists_nodes(key) => open.push(Within::List),
            (b"(" | b"[" | b"{", _) => open.push(Within::Value),
            (b")" | b"]" | b"}", _) => _ = open.pop(),
            (b":", Some(Within::Node)) => key = previous,
            _ => {}
        }
        previous = word;
        starts_node.then_some(token.end)
    })
}

/// Where the node after the first `most` starts, if one is found. It takes a fraction of the time of parsing them.
pub(super) fn node_past(text: &str, most: usize) -> Option<usize> {
    // Most texts are too short, or have too few brackets that are no field's value.
    let is_value = |at: &usize| text[..*at].trim_ascii_end().ends_with(':');
    let may_have = text.len() > 2 * most
        && text.match_indices('(').map(|(at, _)| at).filter(|at| !is_value(at)).nth(most).is_some();
    may_have.then(|| node_starts(text).nth(most + 1))?
}

/// What lies between the commas, from `from` to the closing bracket.
fn items(text: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    let (mut tokens, mut has_closed) = (Tokens { text, at: from }, false);
    std::iter::from_fn(move || {
        let (mut item, mut depth) = (None::<Range<usize>>, 0_usize);
        while let Some(token) = tokens.next().filter(|_| !has_closed) {
            match &text[token.clone()] {
                word @ ("," | ")" | "]" | "}") if depth == 0 => {
                    has_closed = word != ",";
                    break;
                }
                ")" | "]" | "}" => depth -= 1,
                "(" | "[" | "{" => depth += 1,
                _ => {}
            }
            item = Some(item.map_or(token.start, |item| item.start)..token.end);
        }
        item
    })
}

/// The first sign outside strings and comments that a word processor or a web page puts for a space or a quote.
pub(super) fn lookalike(text: &str) -> Option<(Range<usize>, char)> {
    let mut end = 0;
    Tokens { text, at: 0 }.find_map(|token| {
        let from = std::mem::replace(&mut end, token.end);
        let blank = text[from..].len() - text[from..].trim_ascii_start().len();
        let first = [from + blank, token.start].map(|at| Some((at, text[at..].chars().next()?)));
        let (at, sign) = first
            .into_iter()
            .flatten()
            .find(|(_, sign)| "\u{a0}\u{2007}\u{202f}\u{3000}\u{200b}“”„‘’−".contains(*sign))?;
        Some((at..at + sign.len_utf8(), sign))
    })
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
            let (length, is_comment) = match rest.chars().next()? {
                '(' | ')' | ',' | ':' => (1, false),
                'b' | 'r' if let Some(length) = raw_string(rest) => (length, false),
                '/' if rest.starts_with("//") => (rest.find('\n').unwrap_or(rest.len()), true),
                '/' if rest.starts_with("/*") => (block_comment(rest), true),
                quote @ ('"' | '\'') => (quoted(rest, quote), false),
                first if is_word(first) => (rest.find(|c| !is_word(c)).unwrap_or(rest.len()), false),
                sign => (sign.len_utf8(), false),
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
