//! Changing the tree as one changes a paint program's layers. Each method is one undo step.

use std::path::Path;

use glam::DVec2;

use super::{Editor, batch::Batch};
use crate::{
    base::{Color, Diagnostic},
    document::{Edit, EditError, Field, Fragment, NodeSpec, SpecId, quoted},
    scene::{Layer, Layout, Node, NodeId, Placement, Repeat},
};

/// Where nodes go, as they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    InFrontOf(NodeId),
    Behind(NodeId),
    /// In front of its other children.
    Inside(NodeId),
}

/// The place in a file, and the `z`, that get a node drawn at a [`Destination`].
#[derive(Clone, Copy)]
pub(super) struct Berth {
    pub parent: SpecId,
    pub after: Option<SpecId>,
    pub z: i32,
}

impl Destination {
    fn node(self) -> NodeId {
        match self {
            Self::InFrontOf(node) | Self::Behind(node) | Self::Inside(node) => node,
        }
    }
}

impl Editor {
    /// From the back to the front.
    pub(crate) fn stacked_children(&self, parent: NodeId) -> Vec<NodeId> {
        let mut children: Vec<_> = self.scene.children(parent).into_iter().flatten().collect();
        children.sort_by_key(|&child| self.scene[child].z());
        children
    }

    /// With `node` itself, from the back to the front.
    pub(crate) fn siblings(&self, node: NodeId) -> Vec<NodeId> {
        self.parent_of(node).map(|parent| self.stacked_children(parent)).unwrap_or_default()
    }

    pub(crate) fn parent_of(&self, node: NodeId) -> Option<NodeId> {
        self.scene.parent(node).ok().flatten()
    }

    /// Lets the selection trade places with the sibling that is drawn next after it or before it. Its text moves.
    pub fn reorder(&mut self, to_front: bool) {
        self.restack(to_front, 1).ok();
    }

    /// Moves the selected nodes past `count` of the selection's other siblings, or as many as there are.
    pub(crate) fn restack(&mut self, to_front: bool, count: usize) -> Result<(), EditError> {
        let Some(&first) = self.selected_tops().first() else { return Ok(()) };
        let mut siblings = self.siblings(first);
        let moving: Vec<_> = siblings.iter().copied().filter(|&node| self.is_selected(node)).collect();
        if !to_front {
            siblings.reverse();
        }
        let ahead = siblings.into_iter().skip_while(|&node| !self.is_selected(node));
        let Some(passed) = ahead.filter(|&node| !self.is_selected(node)).take(count).last() else { return Ok(()) };
        self.move_to(&moving, if to_front { Destination::InFrontOf(passed) } else { Destination::Behind(passed) })
    }

    /// Under another parent too, each keeps its place in the present view.
    pub(crate) fn move_to(&mut self, nodes: &[NodeId], destination: Destination) -> Result<(), EditError> {
        if self.scene.lineage(destination.node()).any(|above| nodes.contains(&above)) {
            return Err(EditError::UnderItself);
        }
        let nodes = self.back_to_front(nodes);
        self.step(|editor| {
            editor.regrouping(&nodes, |batch, ids| {
                let berth = batch.berth(destination, ids)?;
                let neighbour = batch.editor.scene[destination.node()]
                    .layer()
                    .filter(|_| !matches!(destination, Destination::Inside(_)));
                let newcomers: Vec<_> =
                    ids.iter().copied().filter(|&id| batch.spec(id).is_ok_and(|spec| !spec.is_layer())).collect();
                batch.move_all(ids, berth)?;
                // What becomes a layer takes the depth of its place.
                let Some(Layer { ratio, .. }) = neighbour else { return Ok(()) };
                newcomers
                    .into_iter()
                    .try_for_each(|id| batch.change(id, |spec| spec.change_layer(|layer| layer.ratio = ratio)))
            })
        })
    }

    /// Puts the selected nodes under a new one. Layers keep their ratios.
    pub(crate) fn group(&mut self) -> Result<(), EditError> {
        let nodes = self.back_to_front(&self.selected_tops());
        let Some(&front) = nodes.last() else { return Ok(()) };
        let mut node = Node::new().with_name(&self.free_name(front, "group", &[]));
        if let Some(parallax) = self.parent_of(front).and_then(|parent| self.scene[parent].parallax()) {
            node.set_parallax(parallax);
            node.set_layer(Layer::default());
        }
        let group = self.step(|editor| {
            editor.regrouping(&nodes, |batch, ids| {
                let berth = batch.berth(Destination::InFrontOf(front), &[])?;
                let group = batch.insert_all(vec![NodeSpec::from(node).into()], berth)?[0];
                batch.move_all(ids, Berth { parent: group, after: None, z: 0 })?;
                Ok(group)
            })
        })?;
        self.select_written(&[group]);
        Ok(())
    }

    /// Takes the selection's children out of it, and removes it unless it draws something itself.
    pub(crate) fn ungroup(&mut self) -> Result<(), EditError> {
        let Some(group) = self.selection else { return Ok(()) };
        let children = self.stacked_children(group);
        let own = self.scene[group].clone();
        if own.layer().is_some_and(|layer| layer.repeat != Repeat::No) || own.has_actions() {
            let message = "what is in it repeats or moves with it, and would not on its own";
            return Err(Diagnostic::error(message).hint("drag the parts out one by one").into());
        }
        let moved = self.step(|editor| {
            editor.regrouping(&children, |batch, ids| {
                let berth = batch.berth(Destination::InFrontOf(group), &[])?;
                batch.move_all(ids, berth)?;
                for &id in ids {
                    batch.change(id, |spec| inherit(&own, spec))?;
                }
                if !own.draws() {
                    let node = batch.id(group)?;
                    batch.apply(&Edit::Remove { node })?;
                }
                Ok(ids.to_vec())
            })
        })?;
        self.select_written(&moved);
        Ok(())
    }

    pub(crate) fn remove(&mut self, nodes: &[NodeId]) -> Result<(), EditError> {
        let remove_all = |batch: &mut Batch<'_>| {
            batch.ids(nodes)?.into_iter().try_for_each(|node| batch.apply(&Edit::Remove { node }).map(drop))
        };
        self.step(|editor| editor.batch(remove_all))
    }

    /// Puts a copy in front of each selected node, and selects the copies.
    pub(crate) fn duplicate(&mut self) -> Result<(), EditError> {
        let nodes = self.back_to_front(&self.selected_tops());
        let copy_all = |batch: &mut Batch<'_>| {
            let mut copies = Vec::new();
            let mut names = Vec::new();
            for &node in &nodes {
                let id = batch.id(node)?;
                let mut copy = batch.fragment(id)?;
                names.push(batch.editor.free_name(node, copy.spec.node.name(), &names));
                copy.spec.node.set_name(&names[names.len() - 1]);
                let berth = batch.berth(Destination::InFrontOf(node), &[])?;
                copies.extend(batch.insert_all(vec![copy], berth)?);
            }
            Ok(copies)
        };
        let copies = self.step(|editor| editor.batch(copy_all))?;
        self.select_written(&copies);
        Ok(())
    }

    /// Siblings that are laid out against it follow.
    pub(crate) fn rename(&mut self, node: NodeId, name: &str) -> Result<(), EditError> {
        let old_name = self.scene.node(node).map_err(|_| EditError::NoSuchNode)?.name().to_owned();
        let siblings = self.siblings(node);
        let is_target = siblings.iter().find(|&&sibling| self.scene[sibling].name() == old_name) == Some(&node);
        let rename = |batch: &mut Batch<'_>| {
            let id = batch.id(node)?;
            batch.set(id, Field::Name, Some(quoted(name)).filter(|_| !name.is_empty()))?;
            for sibling in siblings.into_iter().filter(|_| is_target) {
                if let Placement::Layout(layout) = batch.editor.scene[sibling].placement().clone()
                    && layout.target == old_name
                {
                    let id = batch.id(sibling)?;
                    batch.change(id, |spec| spec.node.set_placement(Layout { target: name.to_owned(), ..layout }))?;
                }
            }
            Ok(())
        };
        self.step(|editor| editor.batch(rename))
    }

    /// The selected nodes as RON, for [`Self::paste`] in this scene or another. Their paths are absolute.
    pub(crate) fn copy(&mut self) -> String {
        let mut lines = Vec::new();
        for node in self.back_to_front(&self.selected_tops()) {
            let Some(id) = self.spec_id(node) else { continue };
            self.copied_from = self.spec_parent(id);
            let Some(open) = self.document(id) else { continue };
            let mut fragment = Fragment::of(open.current(), id.index);
            fragment.map_paths(&mut |written| self.absolute_path(id, written));
            lines.push(fragment.text() + ",\n");
        }
        lines.concat()
    }

    /// Layers go in front of the selected layer. Other nodes go into a selected layer, in front of the selection,
    /// or with none back to where they came from.
    pub(crate) fn paste(&mut self, text: &str) -> Result<(), EditError> {
        let mut fragments = Fragment::parse_all(text).unwrap_or_default();
        if fragments.is_empty() {
            return Err(Diagnostic::error("the clipboard holds no layers")
                .hint("copy a layer or an image file")
                .into());
        }
        let are_layers = fragments.iter().any(|fragment| fragment.spec.is_layer());
        let destination = match self.selection {
            _ if are_layers => None,
            Some(node) if self.scene[node].layer().is_some() => Some(Destination::Inside(node)),
            Some(node) => Some(Destination::InFrontOf(node)),
            None => {
                let home = self.copied_from.and_then(|id| self.first_instance(id));
                Some(Destination::Inside(home.or_else(|| self.front_layer()).unwrap_or(self.scene.root())))
            }
        };
        let paste_all = |batch: &mut Batch<'_>| {
            let berth = match destination {
                Some(destination) => batch.berth(destination, &[])?,
                None => batch.layer_berth()?,
            };
            let folder = batch.editor.folder_of(berth.parent);
            for fragment in &mut fragments {
                fragment.map_paths(&mut |written| {
                    batch.editor.written_path(berth.parent, &folder.join(Path::new(written)))
                });
            }
            batch.insert_named(fragments, berth)
        };
        let pasted = self.step(|editor| editor.batch(paste_all))?;
        self.select_written(&pasted);
        Ok(())
    }

    /// Gives `work` the ids of `nodes`. Those that it puts under another parent are then moved back to where they showed.
    fn regrouping<T>(
        &mut self,
        nodes: &[NodeId],
        work: impl FnOnce(&mut Batch<'_>, &[SpecId]) -> Result<T, EditError>,
    ) -> Result<T, EditError> {
        let mut before = Vec::new();
        for &node in nodes {
            let id = self.spec_id(node).ok_or(EditError::NoSuchNode)?;
            before.push((id, self.spec_parent(id), self.appearance(node)));
        }
        let outcome = self.batch(|batch| {
            let ids = batch.ids(nodes)?;
            work(batch, &ids)
        })?;
        for (id, parent, appearance) in before {
            if self.spec_parent(id) != parent
                && let Some((node, appearance)) = self.first_instance(id).zip(appearance)
            {
                self.restore_appearance(node, appearance);
            }
        }
        Ok(outcome)
    }

    fn back_to_front(&self, nodes: &[NodeId]) -> Vec<NodeId> {
        let mut ordered = Vec::new();
        let mut waiting = vec![self.scene.root()];
        let ancestors: foldhash::HashSet<_> = nodes.iter().flat_map(|&node| self.scene.lineage(node)).collect();
        while let Some(node) = waiting.pop() {
            if nodes.contains(&node) {
                ordered.push(node);
            } else {
                waiting.extend(self.stacked_children(node).into_iter().rev().filter(|child| ancestors.contains(child)));
            }
        }
        ordered
    }

    /// `name`, or that with a number, such that no sibling of `node` has it and it is not `taken`.
    fn free_name(&self, node: NodeId, name: &str, taken: &[String]) -> String {
        let siblings = self.siblings(node);
        let names = siblings.iter().map(|&sibling| self.scene[sibling].name());
        numbered(name, &names.chain(taken.iter().map(String::as_str)).collect())
    }
}

/// Gives `child` what it had from `group`, but for the place.
fn inherit(group: &Node, child: &mut NodeSpec) {
    let node = &mut child.node;
    node.set_visible(node.visible() && group.visible());
    if group.cascade_opacity() {
        node.set_opacity(node.opacity() * group.opacity());
    }
    if group.cascade_color() {
        node.set_color(Color::from_vec4(node.color().to_vec4() * group.color().to_vec4()));
    }
    if let Some((own, outer)) = node.layer().zip(group.layer()) {
        let autoscroll = own.autoscroll + outer.autoscroll * own.ratio;
        node.set_layer(Layer { ratio: (own.ratio * outer.ratio * 1e4).round() / 1e4, autoscroll, ..own });
    }
}

fn numbered(name: &str, taken: &foldhash::HashSet<&str>) -> String {
    if name.is_empty() || !taken.contains(name) {
        return name.to_owned();
    }
    let stem = name.rsplit_once(' ').filter(|(_, last)| last.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem);
    (2..).map(|number| format!("{stem} {number}")).find(|name| !taken.contains(name.as_str())).unwrap_or_default()
}

impl Batch<'_> {
    /// The nodes that are `leaving` their places cannot be followed.
    pub fn berth(&mut self, destination: Destination, leaving: &[SpecId]) -> Result<Berth, EditError> {
        let id = self.id(destination.node())?;
        let z = self.editor.scene[destination.node()].z();
        let parent = self.editor.spec_parent(id);
        let last_staying = |ids: &[SpecId]| ids.iter().copied().rfind(|id| !leaving.contains(id));
        Ok(match destination {
            Destination::InFrontOf(_) => Berth { parent: parent.ok_or(EditError::Root)?, after: Some(id), z },
            Destination::Behind(_) => {
                let parent = parent.ok_or(EditError::Root)?;
                let earlier: Vec<_> = self.children(parent).into_iter().take_while(|&sibling| sibling != id).collect();
                Berth { parent, after: last_staying(&earlier), z }
            }
            Destination::Inside(node) => {
                let scene = &self.editor.scene;
                let highest = scene.children(node).into_iter().flatten().map(|child| scene[child].z()).max();
                Berth { parent: id, after: last_staying(&self.children(id)), z: highest.unwrap_or(0).max(0) }
            }
        })
    }

    /// Where a new layer goes. A scene that has no parallax node gets one, behind all else.
    pub fn layer_berth(&mut self) -> Result<Berth, EditError> {
        if let Some(destination) = self.editor.layer_destination() {
            return self.berth(destination, &[]);
        }
        let root = self.id(self.editor.scene.root())?;
        let world = self.insert(NodeSpec::from(Node::new_parallax().with_name("world")).into(), root, None)?;
        Ok(Berth { parent: world, after: None, z: 0 })
    }

    /// From the back to the front, each with a name that no sibling has.
    pub fn insert_named(&mut self, mut fragments: Vec<Fragment>, berth: Berth) -> Result<Vec<SpecId>, EditError> {
        let document = self.editor.document(berth.parent).ok_or(EditError::NoSuchNode)?.current();
        let mut names: Vec<String> = Vec::new();
        for fragment in &mut fragments {
            let siblings = document.children(berth.parent.index);
            let taken = siblings.iter().map(|&sibling| document.name(sibling)).chain(names.iter().map(String::as_str));
            let name = numbered(fragment.spec.node.name(), &taken.collect());
            fragment.spec.node.set_name(&name);
            names.push(name);
        }
        self.insert_all(fragments, berth)
    }

    fn insert_all(&mut self, fragments: Vec<Fragment>, berth: Berth) -> Result<Vec<SpecId>, EditError> {
        let mut ids: Vec<SpecId> = Vec::new();
        for mut fragment in fragments {
            fragment.spec.node.set_z(berth.z);
            ids.push(self.insert(fragment, berth.parent, ids.last().copied().or(berth.after))?);
        }
        Ok(ids)
    }

    pub fn move_all(&mut self, ids: &[SpecId], berth: Berth) -> Result<(), EditError> {
        let are_layers = self.holds_layers(berth.parent)?;
        let mut after = berth.after;
        for &node in ids {
            let old = self.spec(node)?;
            let is_pinned = *old.node.placement() != Placement::Position;
            if is_pinned && !are_layers && self.editor.spec_parent(node) != Some(berth.parent) {
                let message = "it is placed by its parent's edges or by a neighbour, and would lose its place";
                return Err(Diagnostic::error(message).hint("reset that under More first").into());
            }
            if old.is_layer() != are_layers {
                let mut new = old.clone();
                new.become_layer(are_layers);
                // A field goes before the one that it needs.
                for field in Field::ALL.into_iter().rev().filter(|field| field.is_set(&old) && !field.is_set(&new)) {
                    self.set(node, field, None)?;
                }
            }
            self.apply(&Edit::Move { node, parent: berth.parent, after })?;
            self.change(node, |spec| spec.node.set_z(berth.z))?;
            after = Some(node);
        }
        Ok(())
    }
}

impl Editor {
    /// In front of the selected layer, or else of all the layers of the selected or the first parallax node.
    pub(super) fn layer_destination(&self) -> Option<Destination> {
        if let Some(layer) = self.selected_layer() {
            return Some(Destination::InFrontOf(layer));
        }
        let is_parallax = |node: &NodeId| self.scene[*node].parallax().is_some();
        let world = self.selection.filter(is_parallax).or_else(|| self.scene.node_ids().find(is_parallax))?;
        let front = self.stacked_children(world).pop();
        Some(front.map_or(Destination::Inside(world), Destination::InFrontOf))
    }

    pub(crate) fn front_layer(&self) -> Option<NodeId> {
        if let Destination::InFrontOf(layer) = self.layer_destination()? { Some(layer) } else { None }
    }

    /// Turns round the selected layers, or else all those of their parallax node. The ratios stay in their places.
    pub(crate) fn reverse_layers(&mut self) -> Result<(), EditError> {
        let Some(one) = self.front_layer() else { return Ok(()) };
        let all = self.siblings(one);
        let mut places: Vec<_> = (0..all.len()).filter(|&place| self.is_selected(all[place])).collect();
        if places.len() < 2 {
            places = (0..all.len()).collect();
        }
        let mut order = all.clone();
        for (&place, &other) in places.iter().zip(places.iter().rev()) {
            order[place] = all[other];
        }
        let reverse = |batch: &mut Batch<'_>| {
            let ids = batch.ids(&order)?;
            let berth = batch.berth(Destination::Behind(all[0]), &ids)?;
            batch.move_all(&ids, berth)?;
            for (&id, &predecessor) in ids.iter().zip(&all) {
                let ratio = batch.editor.scene[predecessor].layer().unwrap_or_default().ratio;
                batch.change(id, |spec| spec.change_layer(|layer| layer.ratio = ratio))?;
            }
            Ok(())
        };
        self.step(|editor| editor.batch(reverse))
    }

    /// The point of `parent`'s first copy that stands for `point` of any other.
    pub(super) fn within_period(&self, parent: NodeId, point: DVec2) -> DVec2 {
        let node = &self.scene[parent];
        let Some(layer) = node.layer() else { return point };
        let period = node.size() * if layer.mirror { 2.0 } else { 1.0 };
        DVec2::select(layer.repeat.axes().into(), point.rem_euclid(period), point)
    }
}
