//! Prints a document. What has a text and was not edited is copied from that, byte for byte.
//!
//! The result depends only on the first text and on the document as it is now. So edits that are taken back leave no
//! trace, however often the document was saved between them.

pub(super) mod literals;
mod merge;
mod sequence;
mod style;

use std::{borrow::Cow, ops::Range};

use foldhash::{HashMap, HashSet};

use self::{
    literals::Record,
    sequence::{Added, Item, Piece, Sequence},
    style::{Style, indent_at, reindent},
};
use super::{
    Document, Field, Index, NodeSpec, SCENE,
    difference::unmoved,
    syntax::spans::{self, FieldSpan},
};

/// People look for these, so a new node has them even at their defaults.
const ALWAYS_PRINTED: [Field; 2] = [Field::DesignSize, Field::Ratio];

impl Document {
    pub fn print(&self) -> String {
        let text = self.source.as_ref().map_or("", |source| source.as_str());
        let mut printer = Printer::new(self, text);
        let style = Style::of_file(text);
        match spans::scene(text) {
            Some(scene) => {
                [&text[..scene.start], &printer.old_node(SCENE, scene.clone(), style), &text[scene.end..]].concat()
            }
            None => printer.new_node(SCENE, style, "") + "\n",
        }
    }

    /// Whether its text starts with attributes, under which ron may want a value written otherwise than we print it.
    pub fn has_attributes(&self) -> bool {
        self.source.as_ref().is_some_and(|text| spans::has_attributes(text))
    }
}

/// The fields of a scene or a node, without the nodes under it.
pub(crate) fn inline(spec: &NodeSpec) -> String {
    inline_with(spec, std::iter::empty())
}

/// The same, with the texts of the nodes under it.
pub(super) fn inline_with(spec: &NodeSpec, children: impl ExactSizeIterator<Item = String>) -> String {
    let fields = printed_fields(spec).fold(Record::default(), |record, (field, value)| record.add(field.name(), value));
    let has_list = spec.list_field() == Field::Layers || children.len() > 0;
    fields.optional(spec.list_field().name(), has_list.then(|| literals::list(children))).text()
}

fn printed_fields(spec: &NodeSpec) -> impl Iterator<Item = (Field, String)> {
    let mut fields = spec.written_fields();
    for field in ALWAYS_PRINTED {
        fields.insert(field);
    }
    fields.iter().filter_map(|field| Some((field, field.print(spec)?)))
}

struct Printer<'a> {
    document: &'a Document,
    /// Empty if the document has none.
    text: &'a str,
    /// The nodes whose text cannot be copied whole: those that were edited, and all that lay around them.
    changed: HashSet<Index>,
    /// The old lists that nodes have been moved out of, with the nodes of their items.
    lists: HashMap<Index, (Sequence<'a>, Vec<Index>)>,
}

impl<'a> Printer<'a> {
    fn new(document: &'a Document, text: &'a str) -> Self {
        let edited =
            document.specs.keys().chain(document.children.keys()).filter(|&&index| document.is_original(index));
        let lineage = |&index: &Index| std::iter::successors(Some(index), |&index| document.original.parent(index));
        Self { document, text, changed: edited.flat_map(lineage).collect(), lists: HashMap::default() }
    }

    fn has_text(&self, index: Index) -> bool {
        !self.text.is_empty() && self.document.is_original(index)
    }

    /// A node that has no text, on a line that is indented by `indent`.
    fn new_node(&mut self, index: Index, style: Style<'a>, indent: &str) -> String {
        let spec = self.document.spec(index);
        let list_field = spec.list_field();
        let has_list = index == SCENE || list_field == Field::Layers;
        let is_tall = style.is_tall.unwrap_or(has_list);
        let inner = if is_tall { format!("{indent}{}", style.step) } else { indent.to_owned() };
        let lines = style.lines(is_tall, &inner, indent);
        let spacing = lines.spacing();
        let piece = |comments: String, text: String| {
            Piece::Added(Added { space: spacing.separator.to_owned(), comments, text, ..Added::default() })
        };

        let mut pieces = Vec::new();
        for (field, value) in printed_fields(&spec) {
            pieces.push(piece(String::new(), style.field(field, &value, &inner)));
        }
        if has_list || self.document.has_children(index) {
            let remark = spec.extras().remark.map(|remark| format!("// {remark}{}", spacing.line_break));
            pieces.push(piece(remark.unwrap_or_default(), self.new_list(index, list_field, style, &inner)));
        }
        let name = if index == SCENE { "Scene" } else { style.node_name };
        format!("{name}({})", Sequence::default().write(pieces, &spacing))
    }

    /// The whole field, for a node whose text has no list.
    fn new_list(&mut self, parent: Index, field: Field, style: Style<'a>, indent: &str) -> String {
        let nodes = self.list(parent, &Sequence::default(), style, indent);
        format!("{}:{}[{nodes}]", field.name(), style.gap)
    }

    /// The node whose old text is at `span`, at its old indentation.
    fn old_node(&mut self, index: Index, span: Range<usize>, style: Style<'a>) -> Cow<'a, str> {
        let text = self.text;
        if !self.changed.contains(&index) {
            return text[span].into();
        }
        let contents = spans::contents_start(text, span.clone()).expect("ron has read a struct there");
        let style = style.with_gap_of(text, contents);
        let typed = Sequence::read(text, contents);
        let old = self.document.original.spec(index);
        let new = self.document.spec(index);
        let mut missing = new.fields(self.document.has_children(index));

        let mut pieces = Vec::new();
        // New fields follow the last one that is no list of nodes.
        let mut model = None;
        let mut new_fields_at = 0;
        for (number, item) in typed.items.iter().enumerate() {
            let span = FieldSpan::of(text, item.span.clone()).expect("ron has read a field there");
            let field = Field::named(span.name()).expect("a document's text has no unknown field");
            let is_needed = missing.contains(field);
            missing.remove(field);
            let value = if field.lists_nodes() {
                self.list_value(index, field, &span, is_needed, style)
            } else {
                field_value(text, field, &span, [&old, &new], is_needed, style)
            };
            let Some(value) = value else { continue };
            pieces.push(Piece::Kept(number, format!("{}{value}", &text[item.span.start..span.value.start]).into()));
            if !field.lists_nodes() {
                model = Some(number);
                new_fields_at = pieces.len();
            }
        }

        let lines = style.lines_of_fields(text, &typed, model);
        let spacing = lines.spacing();
        let indent = spacing.line_break.trim_start_matches(['\r', '\n']);
        for field in missing.iter() {
            let text = match field.print(&new) {
                Some(value) => style.field(field, &value, indent),
                None => self.new_list(index, field, style, indent),
            };
            let added = Added { space: spacing.separator.to_owned(), text, ..Added::default() };
            pieces.insert(new_fields_at, Piece::Added(added));
            new_fields_at += 1;
        }
        [&text[span.start..contents], &typed.write(pieces, &spacing), &text[typed.span.end..span.end]].concat().into()
    }

    /// What becomes of the value of `children` or `layers`. `None` if the field must go.
    fn list_value(
        &mut self,
        parent: Index,
        field: Field,
        span: &FieldSpan<'a>,
        is_needed: bool,
        style: Style<'a>,
    ) -> Option<Cow<'a, str>> {
        let text = self.text;
        let indent = indent_at(text, span.key.start);
        let Some(contents) = spans::contents_start(text, span.value.clone()) else {
            let nodes = || format!("[{}]", self.list(parent, &Sequence::default(), style, indent)).into();
            return Some(is_needed.then(nodes).unwrap_or(text[span.value.clone()].into()));
        };
        if field == Field::Children && self.document.spec(parent).extras().include.is_some() {
            return None;
        }
        let typed = Sequence::read(text, contents);
        let nodes = self.list(parent, &typed, style, indent);
        Some([&text[span.value.start..contents], &nodes, &text[typed.span.end..span.value.end]].concat().into())
    }

    /// The children of `parent`, in place of those of `typed`. The list's field is on a line indented by `outer`.
    fn list(&mut self, parent: Index, typed: &Sequence<'a>, mut style: Style<'a>, outer: &str) -> String {
        let text = self.text;
        let old = if typed.items.is_empty() { Vec::new() } else { self.document.original_children(parent) };
        let new = self.document.children(parent);
        let unmoved = (old != *new).then(|| unmoved(&old, &new));

        let first_on_a_line = typed.items.iter().find(|item| item.starts_line());
        let inner = match first_on_a_line {
            Some(item) => indent_at(text, item.span.start).to_owned(),
            None if typed.items.is_empty() && style.has_node_lines => format!("{outer}{}", style.step),
            None => outer.to_owned(),
        };
        if let Some(first) = typed.items.first() {
            style = style.like_node(text, first.span.clone());
            style.has_node_lines = first_on_a_line.is_some();
        }
        let lines = style.lines(style.has_node_lines, &inner, outer);
        let spacing = lines.spacing();

        let mut pieces = Vec::new();
        let mut neighbour = None;
        for &child in new.iter() {
            let is_unmoved = unmoved.as_ref().is_none_or(|unmoved| unmoved.contains(&child));
            if let Some(number) = old.binary_search(&child).ok().filter(|_| is_unmoved) {
                let span = typed.items[number].span.clone();
                neighbour = Some(span.clone());
                pieces.push(Piece::Kept(number, self.old_node(child, span, style)));
                continue;
            }
            let mut added = if self.has_text(child) {
                self.moved_node(child, style, &inner)
            } else {
                let style = neighbour.clone().map_or(style, |span| style.like_node(text, span));
                Added { text: self.new_node(child, style, &inner), ..Added::default() }
            };
            // After another node on the same line, its comments would read as that one's.
            let space = if added.comments.contains('\n') { spacing.line_break } else { spacing.separator };
            space.clone_into(&mut added.space);
            pieces.push(Piece::Added(added));
        }
        typed.write(pieces, &spacing)
    }

    /// A node from elsewhere in the text, with its own comments, for a line that is indented by `indent`.
    fn moved_node(&mut self, index: Index, style: Style<'a>, indent: &str) -> Added {
        let item = self.old_item(index);
        let old_indent = indent_at(self.text, item.span.start);
        let moved = |text: &str| reindent(text, old_indent, indent);
        Added {
            space: String::new(),
            comments: moved(item.comments),
            text: moved(&self.old_node(index, item.span.clone(), style)),
            trailing_comments: item.trailing_comments().map(moved),
        }
    }

    /// Where a node stood in its old parent's list.
    fn old_item(&mut self, index: Index) -> Item<'a> {
        let parent = self.document.original.parents[index as usize];
        if !self.lists.contains_key(&parent) {
            let start = self.document.original.starts[parent as usize] as usize;
            let field = spans::field(self.text, start, self.document.original.spec(parent).list_field().name());
            let contents = field.and_then(|field| spans::contents_start(self.text, field.value));
            let typed = Sequence::read(self.text, contents.expect("a node's parent has a list"));
            self.lists.insert(parent, (typed, self.document.original_children(parent)));
        }
        let (typed, children) = &self.lists[&parent];
        typed.items[children.partition_point(|&child| child < index)].clone()
    }
}

/// What becomes of a value in the text of a node that was `old` and is `new`. `None` if the field must go.
fn field_value<'a>(
    text: &'a str,
    field: Field,
    span: &FieldSpan<'a>,
    [old, new]: [&NodeSpec; 2],
    is_needed: bool,
    style: Style<'a>,
) -> Option<Cow<'a, str>> {
    let typed = &text[span.value.clone()];
    let is_right = if typed == "None" { !is_needed } else { field.is_equal(old, new) };
    if is_right {
        return Some(typed.into());
    }
    let printed = field.print(new)?;
    // `data` is kept as it is given, a shader's parameters have an order, and tiles have a layout of their own.
    let may_merge = !matches!(field, Field::Data | Field::Params | Field::Tiles) && typed != "None";
    let old_printed = field.print(old).filter(|_| may_merge);
    let merged = old_printed.and_then(|old| merge::merge(text, span.value.clone(), &old, &printed, &style));
    Some(merged.unwrap_or_else(|| style.value(field, &printed, indent_at(text, span.key.start))).into())
}
