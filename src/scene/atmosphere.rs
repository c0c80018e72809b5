//! The haze and the grade that reach a node from those above it.
//!
//! They are looked up as a node is painted, and not kept with it, so that a slider costs nothing for what is out of view.

use super::{Action, Node, Scene, Slot};
use crate::base::{Blend, Haze, Tone};

/// What haze and a grade make of one node.
#[derive(Clone, Copy)]
pub(crate) struct Atmosphere {
    pub tone: Option<Tone>,
    /// What its opacity is multiplied by.
    pub fade: f32,
    /// Whether actions change the colour that it is multiplied by before the tone.
    pub has_changing_tint: bool,
}

impl Node {
    /// Whether it may change the haze or the grade of what is under it.
    #[inline]
    pub(super) fn has_atmosphere(&self) -> bool {
        self.haze().amount != 0.0 || self.haze_amount().is_some() || self.grade().is_some()
    }
}

impl Scene {
    pub(crate) fn atmosphere(&self, slot: Slot) -> Atmosphere {
        let axis = self.settings.main_axis();
        let mut haze = None;
        let mut own_mix = None;
        let mut grade = None;
        let mut ratio = 1.0;
        let mut has_changing_tint = false;
        for node in self.tree.lineage(slot).map(|slot| self.tree.node(slot)) {
            // A parallax node's haze is for its layers, and not for what it draws itself.
            if node.parallax().is_some() && node.haze() != Haze::default() && !std::ptr::eq(node, self.tree.node(slot))
            {
                haze = haze.or(Some(node.haze()));
            }
            own_mix = own_mix.or(node.haze_amount());
            grade = grade.or(node.grade());
            ratio *= node.layer().map_or(1.0, |layer| layer.ratio[axis]);
            has_changing_tint |= node.all_actions().any(Action::tints);
        }
        let haze = haze.unwrap_or_default();
        let mix = own_mix.unwrap_or(haze.amount * (1.0 - ratio.clamp(0.0, 1.0)) as f32).clamp(0.0, 1.0);
        let blend = self.tree.node(slot).blend();
        Atmosphere {
            tone: Tone::new(Haze { amount: mix, ..haze }, grade.unwrap_or_default(), blend),
            fade: if blend == Blend::Normal { 1.0 } else { 1.0 - mix },
            has_changing_tint,
        }
    }
}
