//! Changes a value in its text, and leaves the parts that are the same as they were typed.

use std::{borrow::Cow, ops::Range};

use super::{
    sequence::{Added, Piece, Sequence},
    style::Style,
};
use crate::document::{
    records::default_part,
    syntax::spans::{self, FieldSpan},
};

/// The value at `span` of `text`, which prints as `old`, changed to `new`. `None` if it must be replaced whole.
pub(super) fn merge(text: &str, span: Range<usize>, old: &str, new: &str, style: &Style<'_>) -> Option<String> {
    if old == new {
        return Some(text[span].to_owned());
    }
    let contents = spans::contents_start(text, span.clone())?;
    if !text[..contents].ends_with('(') || new == "None" {
        return None;
    }
    let typed = Sequence::read(text, contents);
    let old_parts = parts(old, typed.items.len());
    let new_parts = parts(new, typed.items.len());
    let style = style.with_gap_of(text, contents);
    let merge_part = |span: Range<usize>, old: Option<&str>, new: &str| {
        old.and_then(|old| merge(text, span, old, new, &style)).unwrap_or_else(|| new.to_owned())
    };
    let lines = style.lines_of_fields(text, &typed, typed.items.len().checked_sub(1));

    let mut pieces = Vec::new();
    if old_parts.iter().chain(&new_parts).any(|part| part.name.is_none()) {
        if typed.items.len() != old_parts.len() || typed.items.len() != new_parts.len() {
            return None;
        }
        for (number, item) in typed.items.iter().enumerate() {
            let merged = merge_part(item.span.clone(), Some(old_parts[number].value), new_parts[number].value);
            pieces.push(Piece::Kept(number, merged.into()));
        }
    } else {
        let mut typed_names = Vec::new();
        for (number, item) in typed.items.iter().enumerate() {
            let field = FieldSpan::of(text, item.span.clone())?;
            typed_names.push(Some(field.name()));
            let key = &text[item.span.start..field.value.start];
            let old = value_of(&old_parts, field.name());
            // One that is back at its default stays in the text, and so do its comments.
            let new = value_of(&new_parts, field.name()).or(old.map(|old| default_part(field.name(), old)));
            let kept: Cow<'_, str> = match new {
                Some(new) => format!("{key}{}", merge_part(field.value, old, new)).into(),
                None => text[item.span.clone()].into(),
            };
            pieces.push(Piece::Kept(number, kept));
        }
        for part in new_parts.iter().filter(|part| !typed_names.contains(&part.name)) {
            let text = format!("{}:{}{}", part.key, style.gap, part.value);
            pieces.push(Piece::Added(Added { space: lines.spacing().separator.to_owned(), text, ..Added::default() }));
        }
    }
    let merged = typed.write(pieces, &lines.spacing());
    Some([&text[span.start..contents], &merged, &text[typed.span.end..span.end]].concat())
}

/// An item of a tuple or a record that we printed.
#[derive(Clone)]
struct Part<'a> {
    name: Option<&'a str>,
    /// The name as it is printed.
    key: &'a str,
    value: &'a str,
}

/// One number stands for each of the `typed` ones, as in `ratio: 0.5`.
fn parts(printed: &str, typed: usize) -> Vec<Part<'_>> {
    if !printed.starts_with('(') {
        return vec![Part { name: None, key: "", value: printed }; typed];
    }
    let part = |item: Range<usize>| match FieldSpan::of(printed, item.clone()) {
        Some(field) => Part { name: Some(field.name()), key: field.key.text, value: &printed[field.value] },
        None => Part { name: None, key: "", value: &printed[item] },
    };
    spans::items(printed, 1).map(part).collect()
}

fn value_of<'a>(parts: &[Part<'a>], name: &str) -> Option<&'a str> {
    parts.iter().find(|part| part.name == Some(name)).map(|part| part.value)
}
