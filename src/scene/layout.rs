//! Rules that place a node against its parent or a sibling.

use foldhash::{HashMap, HashSet};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Node, NodeId, Rect, Scene, Slot};

/// The rule that places a node. It counts scale, and not rotation or skew.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Placement {
    /// At the node's own position.
    #[default]
    Position,
    /// At a fraction of the parent's size.
    Normalized(DVec2),
    /// Against the edges of the parent's frame.
    Marks(Marks),
    /// Against a sibling.
    Layout(Layout),
    /// Against a point of the parent.
    LayoutIn(LayoutIn),
}

/// Puts an edge or the centre of a node's scaled box on the same one of its parent's frame.
///
/// The frame is the parent's box or, if that has the effective design size, the visible rectangle.
/// An axis without a mark is left to the node's position.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs)]
pub struct Marks {
    pub horizontal: Option<HorizontalMark>,
    pub vertical: Option<VerticalMark>,
    pub margin: Margin,
}

/// A mark on the X axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[expect(missing_docs)]
pub enum HorizontalMark {
    Left,
    Center,
    Right,
}

/// A mark on the Y axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[expect(missing_docs)]
pub enum VerticalMark {
    Bottom,
    Center,
    Top,
}

/// Insets the frame of [`Marks`], in points.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[expect(missing_docs)]
pub struct Margin {
    pub top: f64,
    pub bottom: f64,
    pub left: f64,
    pub right: f64,
}

/// Puts a point of the node on a point of a sibling. Points are fractions of a size, from the lower left.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// Of this node.
    pub point: DVec2,
    /// The first sibling of this name is the target.
    pub target: String,
    /// Of the target.
    pub target_point: DVec2,
    /// Added last.
    pub offset: DVec2,
}

/// Puts a point of the node on a point of its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LayoutIn {
    /// Of this node.
    pub point: DVec2,
    /// Of the parent.
    pub parent_point: DVec2,
    /// Added last.
    pub offset: DVec2,
}

/// A [`Layout`] that cannot be solved. Its node stays at its own position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LayoutFault {
    /// No sibling of this node has the target's name.
    NoTarget(NodeId),
    /// Each of these nodes is laid out against the next, and the last against the first.
    Cycle(Vec<NodeId>),
}

/// The state of solving, by parent. Parents with no laid-out child have none.
#[derive(Default)]
pub(super) struct Layouts {
    plans: HashMap<Slot, Plan>,
    positions: HashMap<Slot, DVec2>,
    /// Parents whose children came, went, or changed their names or rules.
    to_plan: HashSet<Slot>,
    to_solve: HashSet<Slot>,
}

#[derive(Default)]
struct Plan {
    /// One for each laid-out child, after that of its target.
    steps: Vec<Step>,
    faults: Vec<LayoutFault>,
}

#[derive(Clone, Copy)]
struct Step {
    slot: Slot,
    /// The sibling that it is placed against, if it has one that can be solved.
    target: Option<Slot>,
}

impl Layouts {
    /// `child` joined or left `parent`, or changed its name or rule.
    pub fn note_member(&mut self, parent: Slot, child: &Node) {
        if *child.placement() != Placement::Position || self.plans.contains_key(&parent) {
            self.to_plan.insert(parent);
        }
    }

    /// The node's size, scale, anchor or position may have changed.
    pub fn note_change(&mut self, slot: Slot, parent: Option<Slot>) {
        if self.plans.contains_key(&slot) {
            self.to_solve.insert(slot);
        }
        if let Some(parent) = parent
            && self.plans.contains_key(&parent)
        {
            self.to_solve.insert(parent);
        }
    }

    pub fn note_window(&mut self) {
        self.to_solve.extend(self.plans.keys());
    }

    pub fn forget(&mut self, slot: Slot) {
        self.plans.remove(&slot);
        self.positions.remove(&slot);
    }
}

impl Scene {
    /// The layouts that cannot be solved.
    pub fn layout_faults(&mut self) -> Vec<LayoutFault> {
        self.solve();
        let mut plans: Vec<_> = self.layouts.plans.iter().collect();
        plans.sort_by_key(|(parent, _)| **parent);
        plans.into_iter().flat_map(|(_, plan)| plan.faults.clone()).collect()
    }

    /// Each laid-out node, with the sibling or else the parent that it is placed against.
    pub(crate) fn layout_links(&mut self) -> Vec<(NodeId, NodeId)> {
        self.solve();
        let mut links = Vec::new();
        for (&parent, plan) in &self.layouts.plans {
            for step in &plan.steps {
                links.push((self.tree.id(step.slot), self.tree.id(step.target.unwrap_or(parent))));
            }
        }
        links
    }

    /// A node's position after layout and before actions. For a layer, its offset.
    #[inline]
    pub(super) fn laid_out_position(&self, slot: Slot) -> DVec2 {
        let node = self.tree.node(slot);
        match node.placement() {
            Placement::Position => node.position_or_offset(),
            _ if self.tree.parent(slot).is_none() => node.position(),
            _ => self.layouts.positions.get(&slot).copied().unwrap_or(node.position()),
        }
    }

    pub(super) fn solve_layouts(&mut self) {
        for parent in std::mem::take(&mut self.layouts.to_plan) {
            let plan = self.plan(parent);
            self.layouts.plans.insert(parent, plan);
            self.layouts.to_solve.insert(parent);
        }
        // A layout changes only positions, and depends on none outside its siblings: any order will do.
        for parent in std::mem::take(&mut self.layouts.to_solve) {
            let Some(plan) = self.layouts.plans.remove(&parent) else { continue };
            if plan.steps.is_empty() {
                continue;
            }
            for &Step { slot, target } in &plan.steps {
                let position = self.place(slot, parent, target);
                if self.layouts.positions.insert(slot, position) != Some(position) {
                    self.touch(slot);
                }
            }
            self.layouts.plans.insert(parent, plan);
        }
    }

    /// Orders the laid-out children of `parent` so that each comes after its target.
    fn plan(&self, parent: Slot) -> Plan {
        let tree = &self.tree;
        let mut by_name = HashMap::default();
        for child in tree.children(parent).filter(|&child| !tree.node(child).name().is_empty()) {
            by_name.entry(tree.node(child).name()).or_insert(child);
        }
        let mut plan = Plan::default();
        let mut seen = HashSet::default();
        for child in tree.children(parent) {
            // Follow the targets until one needs no solving or has been met, then solve backwards.
            let start = plan.steps.len();
            let mut next = Some(child);
            while let Some(slot) = next
                && *tree.node(slot).placement() != Placement::Position
            {
                if !seen.insert(slot) {
                    let chain = &mut plan.steps[start..];
                    if let Some(first) = chain.iter().position(|step| step.slot == slot) {
                        let cycle = &mut chain[first..];
                        plan.faults.push(LayoutFault::Cycle(cycle.iter().map(|step| tree.id(step.slot)).collect()));
                        for step in cycle {
                            step.target = None;
                        }
                    }
                    break;
                }
                next = None;
                if let Placement::Layout(layout) = tree.node(slot).placement() {
                    next = by_name.get(layout.target.as_str()).copied();
                    if next.is_none() {
                        plan.faults.push(LayoutFault::NoTarget(tree.id(slot)));
                    }
                }
                plan.steps.push(Step { slot, target: next });
            }
            plan.steps[start..].reverse();
        }
        plan
    }

    fn place(&self, slot: Slot, parent: Slot, target: Option<Slot>) -> DVec2 {
        let node = self.tree.node(slot);
        let parent_size = self.tree.node(parent).size();
        match (node.placement(), target) {
            (Placement::Normalized(fraction), _) => fraction * parent_size,
            (Placement::Marks(marks), _) => self.place_by_marks(slot, marks, parent_size),
            (Placement::LayoutIn(rule), _) => {
                rule.parent_point * parent_size + rule.offset - self.offset_to(slot, rule.point)
            }
            (Placement::Layout(rule), Some(target)) => {
                let mut position = self.laid_out_position(target);
                if let Some(effect) = self.tree.node(target).effect(self.moment()) {
                    position = effect.position(position);
                }
                position + self.offset_to(target, rule.target_point) + rule.offset - self.offset_to(slot, rule.point)
            }
            (Placement::Layout(_), None) | (Placement::Position, _) => node.position(),
        }
    }

    fn place_by_marks(&self, slot: Slot, marks: &Marks, parent_size: DVec2) -> DVec2 {
        let Marks { horizontal, vertical, margin } = *marks;
        let fills_design = parent_size == self.viewport.design;
        let frame = if fills_design { self.viewport.visible } else { Rect { min: DVec2::ZERO, max: parent_size } };
        let frame = Rect {
            min: frame.min + DVec2::new(margin.left, margin.bottom),
            max: frame.max - DVec2::new(margin.right, margin.top),
        };
        let a = self.offset_to(slot, DVec2::ZERO);
        let b = self.offset_to(slot, DVec2::ONE);
        let own = Rect { min: a.min(b), max: a.max(b) };
        // Each axis's marks are declared from its low end to its high one.
        let align = |mark: u8| {
            let fraction = DVec2::splat(f64::from(mark) / 2.0);
            frame.point(fraction) - own.point(fraction)
        };
        let position = self.tree.node(slot).position();
        DVec2::new(
            horizontal.map_or(position.x, |mark| align(mark as u8).x),
            vertical.map_or(position.y, |mark| align(mark as u8).y),
        )
    }

    /// The vector from a node's position to its `point`, in the parent's space.
    fn offset_to(&self, slot: Slot, point: DVec2) -> DVec2 {
        let node = self.tree.node(slot);
        let shift = if node.ignore_anchor() { node.anchor_in_points() } else { DVec2::ZERO };
        let scale = node.effect(self.moment()).map_or(node.scale(), |effect| effect.scale(node.scale()));
        scale * (point - node.anchor()) * node.size() + shift
    }
}
