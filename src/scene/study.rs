//! Ways to look into a scene that are no part of it, for the inspector, `check` and `record`.

use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::{NodeId, ROOT, Scene, Slot, lifecycle::Phase, pose::Motion};

#[derive(Default)]
pub(super) struct Study {
    /// Not drawn, whatever their properties say.
    pub concealed: HashSet<Slot>,
    /// Only the planes of these depths are drawn.
    pub pane: Option<RangeInclusive<f64>>,
    /// What shaders get in place of the clock.
    pub shader_time: Option<f64>,
}

impl Scene {
    /// The same nodes under the same ids, to work on elsewhere. It has no behaviours, and its window, view and clock are new.
    pub(crate) fn duplicate(&self) -> Self {
        let mut copy = Self::new(self.settings.clone());
        copy.tree = self.tree.clone();
        copy.tree.node_mut(ROOT).set_size(copy.viewport.design);
        for (slot, _) in self.tree.walk(ROOT) {
            let links = copy.tree.links_mut(slot);
            (links.phase, links.touched) = (Phase::Out, slot == ROOT);
            copy.animations.track(slot, self.tree.node(slot));
            self.tree.parent(slot).inspect(|&parent| copy.layouts.note_member(parent, self.tree.node(slot)));
        }
        copy
    }

    /// Every node under the root, parents first.
    pub(crate) fn slots(&self) -> impl Iterator<Item = Slot> {
        self.tree.walk(ROOT).skip(1).map(|(slot, _)| slot)
    }

    pub(crate) fn parent_of(&self, slot: Slot) -> Option<Slot> {
        self.tree.parent(slot)
    }

    /// The names from the root down, joined by `/`, with `#2` for an unnamed third child.
    pub(crate) fn path(&self, slot: Slot) -> String {
        let name = |slot| match (self.tree.node(slot).name(), self.tree.parent(slot)) {
            ("", Some(parent)) => format!("#{}", self.tree.children(parent).take_while(|&other| other != slot).count()),
            (name, _) => name.to_owned(),
        };
        self.descent(slot).skip(1).map(name).collect::<Vec<_>>().join("/")
    }

    /// What a message calls a node.
    pub(crate) fn label(&self, slot: Slot) -> String {
        match self.tree.node(slot).name() {
            "" => format!("`{}`", self.path(slot)),
            name => format!("`{name}`"),
        }
    }

    pub(crate) fn shader_time(&self) -> f64 {
        self.study.shader_time.unwrap_or(self.time)
    }

    pub(crate) fn set_shader_time(&mut self, seconds: f64) {
        self.study.shader_time = Some(seconds);
    }

    /// The node, then its parent, and so on.
    pub(crate) fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.tree.slot(node).into_iter().flat_map(|slot| self.tree.lineage(slot)).map(|slot| self.tree.id(slot))
    }

    pub(crate) fn id_at(&self, slot: Slot) -> NodeId {
        self.tree.id(slot)
    }

    /// Keeps these subtrees, and no others, from being drawn.
    pub(crate) fn conceal(&mut self, nodes: Vec<NodeId>) {
        let concealed: HashSet<_> = nodes.into_iter().filter_map(|node| self.tree.slot(node).ok()).collect();
        for slot in concealed.symmetric_difference(&std::mem::take(&mut self.study.concealed)) {
            self.touch(*slot);
        }
        self.study.concealed = concealed;
    }

    /// Draws only the planes whose X ratio lies in `depths`. The HUD's is infinite.
    pub(crate) fn show_pane(&mut self, depths: Option<RangeInclusive<f64>>) {
        self.study.pane = depths;
    }

    /// The X ratios of the planes that have something to draw, in rising order.
    pub(crate) fn depths(&mut self) -> Vec<f64> {
        self.update();
        let mut depths: Vec<_> = self.planes.motions_in_use().map(Motion::depth).collect();
        depths.sort_by(f64::total_cmp);
        depths.dedup();
        depths
    }

    /// How much zoom and dolly magnify a node. Valid after an update.
    pub(crate) fn magnification(&self, node: NodeId) -> f64 {
        self.displace(self.planes.motion_of(node.slot)).map_or(1.0, |transform| transform.matrix3.x_axis.x)
    }
}
