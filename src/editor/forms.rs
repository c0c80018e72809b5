//! The fields of the selection or the scene, as rows of plain values.

use super::{Editor, batch::Batch};
use crate::{
    art::Region,
    document::{Control, EditError, Field, Group, NodeSpec, Plain, Row, SpecId},
    scene::{Content, NodeId, ShotKey},
};

/// One field, as the window shows it.
pub(crate) struct Entry {
    pub field: Field,
    pub label: &'static str,
    pub group: Group,
    pub control: Control,
    pub rows: Vec<Row>,
    pub presence: Presence,
    /// Whether it differs from the file.
    pub is_edited: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    /// It has no value. Its rows are those that it would start with.
    Absent,
    AtDefault,
    Set,
    /// It says what the node draws, and cannot be taken away.
    Required,
}

impl Editor {
    /// For the root, those of the scene.
    pub(crate) fn entries(&mut self, node: NodeId) -> Vec<Entry> {
        let Some(id) = self.spec_id(node) else { return Vec::new() };
        let (Some(open), Some(shown)) = (self.document(id), self.shown_spec(node, id)) else { return Vec::new() };
        let written = open.current().spec(id.index);
        let has_children = open.current().has_children(id.index);
        let entry = |field: Field| {
            let presentation = field.presentation().filter(|_| field.fits(&written, has_children))?;
            let presence = match field {
                _ if !field.applies_to(&shown) => Presence::Absent,
                _ if !field.is_set(&written) => Presence::AtDefault,
                Field::Name
                | Field::DesignSize
                | Field::Params
                | Field::Image
                | Field::Fill
                | Field::Gradient
                | Field::Text
                | Field::Include => Presence::Required,
                Field::Size if !matches!(self.scene[node].content(), Content::Image(_) | Content::Text(_)) => {
                    Presence::Required
                }
                _ => Presence::Set,
            };
            let rows =
                if presence == Presence::Absent { field.rows(&field.started(&shown)?) } else { field.rows(&shown) };
            Some(Entry {
                field,
                label: presentation.label,
                group: presentation.group,
                control: presentation.control,
                rows,
                presence,
                is_edited: open.has_saved(id.index) && open.is_edited(id.index, field),
            })
        };
        Field::ALL.into_iter().filter_map(entry).collect()
    }

    /// Changes one row from `old` to `new` in each of `nodes` that has it, as part of the current undo step.
    pub(crate) fn set_row(
        &mut self,
        nodes: &[NodeId],
        field: Field,
        row: usize,
        old: &Plain,
        new: &Plain,
    ) -> Result<(), EditError> {
        self.for_each_written(nodes, |batch, node, id| {
            let shown = batch.editor.shown_spec(node, id).ok_or(EditError::NoSuchNode)?;
            let Some(own) = field.rows(&shown).into_iter().nth(row) else { return Ok(()) };
            batch.set(id, field, field.with_row(&shown, row, own.value.following(old, new)))
        })
    }

    /// Gives a field that has no default the value that it starts with.
    pub(crate) fn add_field(&mut self, nodes: &[NodeId], field: Field) -> Result<(), EditError> {
        let start = field.presentation().and_then(|shown| shown.start).map(str::to_owned);
        self.step(|editor| editor.for_each_written(nodes, |batch, _, id| batch.set(id, field, start.clone())))
    }

    /// Takes a field away, and with it those that need it.
    pub(crate) fn reset_field(&mut self, nodes: &[NodeId], field: Field) -> Result<(), EditError> {
        let reset = |batch: &mut Batch<'_>, _, id| {
            let dependent = Field::ALL.into_iter().filter(|other| other.needs() == Some(field));
            dependent.chain([field]).try_for_each(|field| batch.set(id, field, None))
        };
        self.step(|editor| editor.for_each_written(nodes, reset))
    }

    /// Changes what is written of each of `nodes`, as one undo step. For the root, that is the scene.
    pub(crate) fn change(&mut self, nodes: &[NodeId], change: impl Fn(&mut NodeSpec)) -> Result<(), EditError> {
        self.step(|editor| editor.for_each_written(nodes, |batch, _, id| batch.change(id, &change)))
    }

    /// As part of the current undo step.
    pub(crate) fn set_shot(&mut self, keys: &[ShotKey]) -> Result<(), EditError> {
        let set = |spec: &mut NodeSpec| spec.scene_mut().settings.shot = keys.to_vec();
        self.for_each_written(&[self.scene.root()], |batch, _, id| batch.change(id, set))
    }

    fn for_each_written(
        &mut self,
        nodes: &[NodeId],
        mut work: impl FnMut(&mut Batch<'_>, NodeId, SpecId) -> Result<(), EditError>,
    ) -> Result<(), EditError> {
        self.batch(|batch| {
            for &node in nodes {
                let id = batch.id(node)?;
                work(batch, node, id)?;
            }
            Ok(())
        })
    }

    /// What is written, and for the fields that are left to the art or the scene, what those make of them.
    fn shown_spec(&self, node: NodeId, id: SpecId) -> Option<NodeSpec> {
        let mut spec = self.spec(id)?;
        let live = self.scene.node(node).ok()?;
        let filter = self.scene.settings().effective_filter();
        if spec.scene().is_some() {
            spec.scene_mut().settings.filter = Some(filter);
            return Some(spec);
        }
        spec.node.set_size(live.size());
        if live.parallax().is_some() {
            let inherited = self.scene.lineage(node).find_map(|above| self.scene[above].grade());
            spec.node.set_grade(inherited.unwrap_or_default());
        }
        match live.content() {
            Content::Image(image) => {
                spec.node.set_region(live.region().unwrap_or(Region::of_size(image.size())));
                spec.node.set_filter(live.filter().unwrap_or(filter));
            }
            Content::Tiles(_) => spec.node.set_filter(live.filter().unwrap_or(filter)),
            Content::Text(text) => {
                let written = &mut spec.extras_mut().text;
                written.size = Some(text.style().size);
                written.line_height = Some(text.style().line_height);
                written.align = Some(text.style().align);
            }
            Content::None | Content::Fill(_) | Content::Gradient(_) => {}
        }
        Some(spec)
    }
}
