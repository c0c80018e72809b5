//! Reads a text that differs from an earlier one in a single value, at the cost of one node.

use std::ops::Range;

use super::{Document, Field, Report, parse, scan};
use crate::scene::ROOT;

/// The latest text of one file that had no fault, and what it holds.
#[derive(Default)]
pub(crate) struct Memory(Option<(String, Document)>);

impl Memory {
    /// Gives what [`parse`] would.
    pub fn parse(&mut self, report: &mut Report<'_>) -> Option<Document> {
        if let Some((text, document)) = &mut self.0
            && (*text == report.text || amend(document, text, report).is_some())
        {
            report.text.clone_into(text);
            return Some(document.clone());
        }
        let document = parse(report)?;
        if report.is_empty() {
            self.0 = Some((report.text.to_owned(), document.clone()));
        }
        Some(document)
    }
}

/// Brings the document of `old` up to the text of `report`. With `None` it is untouched, and all must be read.
fn amend(document: &mut Document, old: &str, report: &Report<'_>) -> Option<()> {
    let (new, changed) = (report.text, difference(old, report.text));
    let shifted = |at: usize| at + new.len() - old.len();
    let (slot, fields) = owner(document, old, &changed)?;
    let [key, value] = fields.iter().find(|[_, value]| holds(value, &changed))?;
    let is_list = |key: &Range<usize>| scan::lists_nodes(&old[key.clone()]);
    Field::named(&old[key.clone()]).filter(|_| !is_list(key))?;
    scan::fields(new, key.start).next().filter(|[_, found]| *found == (value.start..shifted(value.end)))?;

    let without_children = |[name, value]: &[Range<usize>; 2]| match () {
        () if name == key => new[name.start..shifted(value.end)].to_owned(),
        () if is_list(name) && old[value.clone()] != *"None" => format!("{}: []", &old[name.clone()]),
        () => old[name.start..value.end].to_owned(),
    };
    let node = fields.iter().map(without_children).collect::<Vec<_>>().join(",");
    let list = if document.nodes[slot].layer().is_some() { "layers" } else { "children" };
    let text = format!("(children: [({list}: [({node})])])");
    let mut own_report = Report::new(report.file, &text);
    let mut alone = parse(&mut own_report).filter(|alone| own_report.is_empty() && alone.nodes.len() == 3)?;

    let old_image = document.entries[slot].image.map(|image| &document.images[image as usize].0);
    let has_wants = !alone.wants.is_empty() || document.wants.iter().any(|(user, _)| *user as usize == slot);
    if has_wants || old_image != alone.images.first().map(|(path, _)| path) {
        return None;
    }
    document.nodes[slot] = alone.nodes.pop()?;
    for entry in document.entries.iter_mut().filter(|entry| entry.at as usize > changed.start) {
        entry.at = shifted(entry.at as usize) as u32;
    }
    Some(())
}

/// The innermost node whose fields hold `changed`, and those fields.
fn owner(document: &Document, text: &str, changed: &Range<usize>) -> Option<(usize, Vec<[Range<usize>; 2]>)> {
    // An attribute changes how ron reads what follows.
    scan::token(text, 0).filter(|first| text[first.clone()] != *"#")?;
    // A node without fields has the place of its parent's, or the scene's.
    let scene = scan::token(text, scan::struct_start(text, 0..text.len())?)?.start;
    let starts = document.entries.iter().map(|entry| entry.at as usize).enumerate();
    let before = starts.filter(|&(_, at)| scene < at && at <= changed.start);
    let (nearest, _) = before.min_by_key(|&(_, at)| changed.start - at)?;
    let parent = |&slot: &usize| Some(document.entries[slot].parent).filter(|&up| up != ROOT).map(|up| up as usize);
    std::iter::successors(Some(nearest), parent)
        .map(|slot| (slot, scan::fields(text, document.entries[slot].at as usize).collect::<Vec<_>>()))
        .find(|(_, fields)| fields.last().is_some_and(|[_, last]| changed.end <= last.end))
}

/// The bytes of `old` between what the two texts start and end with alike.
fn difference(old: &str, new: &str) -> Range<usize> {
    let is_alike = |(a, b): &(u8, u8)| a == b;
    let start = old.bytes().zip(new.bytes()).take_while(is_alike).count();
    let end = old.bytes().rev().zip(new.bytes().rev()).take(old.len().min(new.len()) - start).take_while(is_alike);
    start..old.len() - end.count()
}

fn holds(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}
