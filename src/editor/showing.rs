//! Makes the scene follow its documents.

use std::{collections::BTreeMap, path::Path};

use foldhash::{HashMap, HashSet};

use super::{Editor, selection::Picks};
use crate::{
    base::{Diagnostic, Diagnostics},
    build::{self, Reading},
    document::{Edit, EditError, Field, NodeSpec, SpecId},
    scene::{Node, NodeId, Placement, Settings},
};

/// A node of the scene, named so that it can be found in the next one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Instance {
    id: SpecId,
    /// Among those that are built from it.
    number: usize,
}

/// The selection and the other picks, on their way to the next scene.
pub(super) struct CarriedPicks {
    selection: Option<Instance>,
    others: Picks<Instance>,
}

/// What edits change in a scene that need not be built anew.
#[derive(Default)]
struct Patch {
    nodes: BTreeMap<NodeId, Node>,
    /// The children of each parent, in their new order.
    orders: BTreeMap<NodeId, Vec<NodeId>>,
    settings: Option<Settings>,
}

impl Editor {
    /// For documents that have been changed by the edits whose inverses these are.
    pub(super) fn show_or_take_back(&mut self, inverses: &[Edit]) -> Result<(), EditError> {
        self.show(inverses).map_err(|faults| {
            self.take_back(inverses);
            EditError::Invalid(faults)
        })
    }

    /// Undoes edits that the scene has not followed.
    pub(super) fn take_back(&mut self, inverses: &[Edit]) {
        for inverse in inverses.iter().rev() {
            self.apply_to_document(inverse).expect("an inverse applies to what its edit has left");
        }
    }

    /// Brings the scene up to documents in which `edits` name all that has changed. On failure, the scene is as it was.
    pub(super) fn show(&mut self, edits: &[Edit]) -> Result<(), Diagnostics> {
        match self.patch(edits) {
            Some(patch) => self.apply_patch(patch),
            None => self.rebuild()?,
        }
        self.drop_settled_clashes();
        self.revision += 1;
        Ok(())
    }

    /// `None` if the scene must be built anew.
    fn patch(&self, edits: &[Edit]) -> Option<Patch> {
        let mut patch = Patch::default();
        for edit in edits {
            match *edit {
                Edit::Set { node, field, .. } => self.patch_field(&mut patch, node, field)?,
                Edit::Move { node, .. } => self.patch_order(&mut patch, node)?,
                Edit::Insert { .. } | Edit::Remove { .. } => return None,
            }
        }
        // A build tells why such a node is refused.
        patch.nodes.values().all(|node| node.axis_without_period().is_none()).then_some(patch)
    }

    fn patch_field(&self, patch: &mut Patch, id: SpecId, field: Field) -> Option<()> {
        let written = self.spec(id)?;
        if let Some(scene) = written.scene() {
            let is_own_setting = self.first_instance(id).is_some() && field != Field::ColorProfiles;
            patch.settings = Some(scene.settings.clone());
            return is_own_setting.then_some(());
        }
        for instance in self.instances(id) {
            let mut live =
                NodeSpec::from(patch.nodes.remove(&instance).unwrap_or_else(|| self.scene[instance].clone()));
            if field == Field::Params {
                copy_params(&written, &mut live.node)?;
            } else if is_tuned_in_place(field, &written, &live) {
                field.copy(&written, &mut live);
            } else {
                return None;
            }
            patch.nodes.insert(instance, live.node);
        }
        Some(())
    }

    /// For a node that has stayed among the same siblings.
    fn patch_order(&self, patch: &mut Patch, id: SpecId) -> Option<()> {
        let parent = self.spec_parent(id)?;
        let parents = self.instances(parent);
        if parents.is_empty() {
            return None;
        }
        let written = self.document(id)?.current().children(parent.index);
        for parent in parents {
            if patch.orders.contains_key(&parent) {
                continue;
            }
            let children = self.scene.children(parent).ok()?;
            let by_index: HashMap<_, _> =
                children.map(|child| Some((self.origin(child)?.index, child))).collect::<Option<_>>()?;
            let order = written.iter().map(|index| by_index.get(index).copied()).collect::<Option<Vec<_>>>()?;
            // Which of two namesakes a layout takes for its target is for a build to check.
            let has_layouts = order.iter().any(|&child| matches!(self.scene[child].placement(), Placement::Layout(_)));
            if order.len() != by_index.len() || has_layouts {
                return None;
            }
            patch.orders.insert(parent, order);
        }
        Some(())
    }

    fn apply_patch(&mut self, Patch { nodes, orders, settings }: Patch) {
        if !orders.is_empty() || nodes.iter().any(|(&id, node)| self.scene[id].z() != node.z()) {
            self.tree_revision += 1;
        }
        for (id, new) in nodes {
            self.scene.edit_in_place(id, |node| *node = new).expect("a property changes no node's kind");
        }
        for order in orders.values() {
            self.scene.set_arrival_order(order);
        }
        if let Some(settings) = settings {
            self.scene.set_settings(settings);
        }
    }

    fn rebuild(&mut self) -> Result<(), Diagnostics> {
        let reader = self.origins.assets.reader();
        let main = self.open_document(&None).map(|open| (open.path.clone(), open.current().clone()));
        let (path, document) = main.ok_or_else(|| Diagnostic::error("there is no scene"))?;
        let first = Reading::of_document(&path, self.origins.named_path(), &document);
        let mut read_include = |path: &Path| {
            let key = Some(reader.real_path(path));
            if let Some(open) = self.documents.iter().find(|open| open.key == key) {
                return Ok(Reading::of_document(path, path, open.current()));
            }
            // As it was opened, even if the file has changed since.
            let text = self.file_of_key(&key).and_then(|file| self.origins.map.files[file].text.clone());
            Ok(Reading::parse(path, text.map_or_else(|| reader.text(path).map(Into::into), Ok)?))
        };
        let assets = &self.origins.assets;
        let mut built = build::build(first, &reader, &assets.cache, assets.missing_art, &mut read_include);
        let Some(scene) = built.scene.take() else {
            return Err(Diagnostics(built.diagnostics.into_iter().filter(Diagnostic::is_error).collect()));
        };

        let picks = self.take_picks();
        self.scene.reload(scene);
        self.origins.follow(&mut built);
        self.tree_revision += 1;
        let opened: HashSet<_> = self.files.iter().map(|file| &file.path).collect();
        self.added_files = reader.into_stamps().into_iter().filter(|file| !opened.contains(&file.path)).collect();
        self.put_picks(picks, |_, id| Some(id));
        Ok(())
    }

    pub(super) fn take_picks(&mut self) -> CarriedPicks {
        let selection = self.selection.take().and_then(|node| self.instance(node));
        let others = std::mem::take(&mut self.picks).renamed(|node| self.instance(node));
        CarriedPicks { selection, others }
    }

    /// `rename` gives the id that a written node has by now.
    pub(super) fn put_picks(
        &mut self,
        picks: CarriedPicks,
        mut rename: impl FnMut(&mut Self, SpecId) -> Option<SpecId>,
    ) {
        let mut find = |editor: &mut Self, instance: Instance| {
            let id = rename(editor, instance.id)?;
            editor.instances(id).get(instance.number).copied()
        };
        self.selection = picks.selection.and_then(|instance| find(self, instance));
        self.picks = picks.others.renamed(|instance| find(self, instance));
        self.conceal();
    }

    fn instance(&mut self, node: NodeId) -> Option<Instance> {
        let id = self.spec_id(node)?;
        Some(Instance { id, number: self.instances(id).iter().position(|&other| other == node)? })
    }
}

/// Not if the field needs a file, or comes or goes, or a layout gets another target, which a build must check.
fn is_tuned_in_place(field: Field, written: &NodeSpec, live: &NodeSpec) -> bool {
    use Field::*;
    let is_held_by_node = field.property().is_some()
        || matches!(field, Size | Fill | Gradient | Mirror | Allow | Haze | HazeAmount | Grade);
    let keeps_target = match (written.node.placement(), live.node.placement()) {
        (Placement::Layout(new), Placement::Layout(old)) => new.target == old.target,
        _ => true,
    };
    is_held_by_node && field.applies_to(written) && field.applies_to(live) && keeps_target
}

/// `None` unless the shader has been compiled for just these names and types.
fn copy_params(written: &NodeSpec, live: &mut Node) -> Option<()> {
    let params = written.extras().params.as_ref()?;
    let mut shader = live.shader()?.clone();
    let fits =
        params.len() == shader.params().len() && params.iter().all(|(name, value)| shader.set_param(name, *value));
    live.set_shader(shader);
    fits.then_some(())
}
