//! Changes values in a scene's text, and leaves every other byte as it is.

use super::{Field, scan};
use crate::scene::Slot;

/// A new value for one field of one node.
pub(crate) struct Change {
    /// Counted in this file alone.
    pub slot: Slot,
    pub field: Field,
    /// A field within that field's value, as `top` is in `margin`.
    pub inner: Option<&'static str>,
    pub value: String,
    /// For a tuple of numbers, each that changed. They are replaced alone where the text has such a tuple.
    pub parts: Vec<Option<String>>,
    /// Whether a value that the text has already is good enough.
    pub only_if_absent: bool,
}

/// `text` must be a scene that opens.
pub(crate) fn patch(text: &str, mut changes: Vec<Change>) -> String {
    let (starts, mut text) = (scan::node_starts(text).collect::<Vec<_>>(), text.to_owned());
    // From the last node to the first, so that no change moves the start of a node that is still to come.
    changes.sort_by_key(|change| std::cmp::Reverse(change.slot));
    for change in changes {
        let (start, name) = (starts[change.slot as usize], change.field.name());
        let Some(inner) = change.inner else {
            set(&mut text, start, name, &change);
            continue;
        };
        let outer = scan::field(&text, start, name).map(|[_, value]| value);
        match outer.and_then(|value| scan::struct_start(&text, value)) {
            Some(start) => set(&mut text, start, inner, &change),
            None => set(&mut text, start, name, &Change { value: format!("({inner}: {})", change.value), ..change }),
        }
    }
    text
}

/// Sets a field of the struct whose contents begin at `start`.
fn set(text: &mut String, start: usize, name: &str, change: &Change) {
    let Some([_, old]) = scan::field(text, start, name) else { return insert(text, start, name, &change.value) };
    if change.only_if_absent && text[old.clone()] != *"None" {
        return;
    }
    match scan::tuple(text, old.clone()).filter(|numbers| numbers.len() == change.parts.len()) {
        Some(numbers) => {
            for (old, new) in numbers.into_iter().zip(&change.parts).rev() {
                new.as_ref().inspect(|new| text.replace_range(old, new));
            }
        }
        None => text.replace_range(old, &change.value),
    }
}

/// Adds a field after the last one that is no list of nodes, laid out as that one is.
fn insert(text: &mut String, start: usize, name: &str, value: &str) {
    let fields: Vec<_> = scan::fields(text, start).collect();
    let after = fields.iter().rfind(|[key, _]| !scan::lists_nodes(&text[key.clone()]));
    let Some([key, old]) = after.or(fields.first()) else { return text.insert_str(start, &format!("{name}: {value}")) };

    let space = if text[key.end..old.start].ends_with(':') { "" } else { " " };
    let field = format!("{name}:{space}{value}");
    let line_start = text[..key.start].rfind('\n').map_or(0, |newline| newline + 1);
    let indent = Some(&text[line_start..key.start]).filter(|indent| indent.trim().is_empty());
    let newline = if text[..line_start].ends_with("\r\n") { "\r\n" } else { "\n" };
    let line_break = indent.map(|indent| format!("{newline}{indent}"));
    if after.is_none() {
        return text.insert_str(key.start, &format!("{field},{}", line_break.as_deref().unwrap_or(space)));
    }

    // A line of its own goes after the comma, and after any comment at the end of the line.
    let comma = scan::token(text, old.end).filter(|token| text[token.clone()] == *",");
    let rest = comma.as_ref().map_or(old.end, |comma| comma.end);
    let gap = &text[rest..scan::token(text, rest).map_or(rest, |next| next.start)];
    let line_end = gap.find(newline).filter(|&end| !gap[..end].contains("/*"));
    match line_break.zip(line_end) {
        Some((line_break, end)) if comma.is_some() => text.insert_str(rest + end, &format!("{line_break}{field},")),
        Some((line_break, end)) => {
            text.insert_str(rest + end, &format!("{line_break}{field}"));
            text.insert(rest, ',');
        }
        None => text.insert_str(old.end, &format!(",{space}{field}")),
    }
}
