//! Finds fields and items again in text that has been parsed, so that a node need keep only one position.

use std::ops::Range;

use super::lexer::{Kind, Token, tokens};

/// A field of a struct.
#[derive(Clone)]
pub struct FieldSpan<'a> {
    pub key: Token<'a>,
    pub value: Range<usize>,
}

impl<'a> FieldSpan<'a> {
    /// `None` if `item` does not start with a name and a colon.
    pub fn of(text: &'a str, item: Range<usize>) -> Option<Self> {
        let mut tokens = tokens(&text[..item.end], item.start);
        let key = tokens.next()?;
        tokens.next().filter(|colon| colon.text == ":")?;
        Some(Self { key, value: tokens.next()?.start..item.end })
    }

    pub fn name(&self) -> &'a str {
        self.key.name()
    }
}

/// Whether the field of this name holds nodes.
pub fn lists_nodes(name: &str) -> bool {
    matches!(name, "children" | "layers")
}

/// What lies between the commas, from `from` to the closing bracket, without the comments around it.
pub fn items(text: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
    let mut tokens = tokens(text, from);
    let mut has_closed = false;
    std::iter::from_fn(move || {
        let mut item: Option<Range<usize>> = None;
        let mut depth = 0_usize;
        while !has_closed && let Some(token) = tokens.next() {
            match token.kind {
                Kind::Comma | Kind::Close if depth == 0 => {
                    has_closed = token.kind == Kind::Close;
                    break;
                }
                Kind::Close => depth -= 1,
                Kind::Open => depth += 1,
                _ => {}
            }
            item = Some(item.map_or(token.start, |item| item.start)..token.end());
        }
        item
    })
}

/// Each field of the struct whose contents start at `from`.
pub fn fields(text: &str, from: usize) -> impl Iterator<Item = FieldSpan<'_>> {
    items(text, from).map_while(|item| FieldSpan::of(text, item))
}

pub fn field<'a>(text: &'a str, from: usize, name: &str) -> Option<FieldSpan<'a>> {
    fields(text, from).find(|field| field.name() == name)
}

/// The first field of the struct whose contents start at `from`. Of a list of nodes, only the name.
pub fn first_field(text: &str, from: usize) -> Range<usize> {
    match tokens(text, from).next() {
        Some(key) if lists_nodes(key.name()) => key.span(),
        _ => items(text, from).next().unwrap_or(from..from),
    }
}

/// The first word, literal or sign at or after `from`.
pub fn token(text: &str, from: usize) -> Option<Range<usize>> {
    tokens(text, from).next().map(|token| token.span())
}

/// Where the contents of the struct, tuple or list `value` start, inside any name or `Some`.
pub fn contents_start(text: &str, value: Range<usize>) -> Option<usize> {
    let mut tokens = tokens(&text[..value.end], value.start);
    loop {
        let token = tokens.next()?;
        match token.kind {
            Kind::Open => return Some(token.end()),
            Kind::Word if token.text == "Some" => drop(tokens.next()),
            Kind::Word => {}
            _ => return None,
        }
    }
}

/// Whether the text starts with attributes, such as `#![enable(…)]`. They change how ron reads what follows.
pub fn has_attributes(text: &str) -> bool {
    tokens(text, 0).next().is_some_and(|first| first.text == "#")
}

/// The scene itself, without the attributes and comments around it.
pub fn scene(text: &str) -> Option<Range<usize>> {
    let mut tokens = tokens(text, 0);
    let mut first = tokens.next()?;
    while first.text == "#" {
        tokens.find(|token| token.text == "]")?;
        first = tokens.next()?;
    }
    items(text, first.start).next()
}

/// The bracket that opens the node after the first `most`, if there is one. It takes a fraction of the time of parsing.
pub fn node_past(text: &str, most: usize) -> Option<Range<usize>> {
    // Most texts are too short, or have too few brackets that are no field's value.
    let is_value = |at: usize| text[..at].trim_ascii_end().ends_with(':');
    if text.len() <= 2 * most || text.match_indices('(').filter(|&(at, _)| !is_value(at)).nth(most).is_none() {
        return None;
    }
    node_brackets(text).nth(most + 1)
}

/// The bracket that opens the scene, and that of each node.
fn node_brackets(text: &str) -> impl Iterator<Item = Range<usize>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Within {
        Node,
        SomeList,
        List,
        Value,
    }
    let mut open = Vec::new();
    let mut key = "";
    let mut previous = "";
    tokens(text, 0).filter_map(move |token| {
        let starts_node = token.text == "(" && matches!(open.last(), None | Some(Within::List));
        match (token.text, open.last()) {
            _ if starts_node => open.push(Within::Node),
            ("(", Some(Within::Node)) if lists_nodes(key) => open.push(Within::SomeList),
            ("[", Some(Within::Node | Within::SomeList)) if lists_nodes(key) => open.push(Within::List),
            (":", Some(Within::Node)) => key = previous,
            _ if token.kind == Kind::Open => open.push(Within::Value),
            _ if token.kind == Kind::Close => drop(open.pop()),
            _ => {}
        }
        previous = token.name();
        starts_node.then(|| token.span())
    })
}

/// The first sign outside strings and comments that a word processor or a web page puts for a space or a quote.
pub fn lookalike(text: &str) -> Option<(Range<usize>, char)> {
    const LOOKALIKES: &str = "\u{a0}\u{2007}\u{202f}\u{3000}\u{200b}“”„‘’−";
    tokens(text, 0).filter(|token| token.kind == Kind::Word).find_map(|word| {
        let (offset, sign) = word.text.char_indices().find(|&(_, sign)| LOOKALIKES.contains(sign))?;
        let start = word.start + offset;
        Some((start..start + sign.len_utf8(), sign))
    })
}
