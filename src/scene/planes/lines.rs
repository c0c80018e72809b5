//! Line scroll: a layer's image whose rows each slide by a ratio of their own.

use glam::{DAffine3, DVec2, DVec3};

use super::{Budget, Culler, Frustum, Quad, Slot, VisibleItem};
use crate::{
    base::Rect,
    scene::{Content, Filter},
};

/// Which rows of its image a visible item stands for, and how they slide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lines {
    /// All, together.
    Rigid,
    /// All, each point by its height.
    Sheared,
    /// One row of pixel art, counted from the top. It slides as its middle does.
    Row { number: u16, count: u16 },
}

impl Lines {
    /// The part of `range` that is drawn. Both are in fractions of the image, from its top left.
    #[inline]
    pub fn part_of(self, range: Rect) -> Option<Rect> {
        let Self::Row { .. } = self else { return Some(range) };
        range.intersect(Rect::from_spans(1, self.span(), range.span(0)))
    }

    /// `quad`, when its top has slid by `slide` from its bottom.
    pub(super) fn slid(self, quad: Quad, slide: DVec3) -> Quad {
        match self {
            Self::Rigid => quad,
            Self::Sheared => Quad { origin: quad.origin + slide, v: quad.v - slide, ..quad },
            Self::Row { .. } => Quad { origin: quad.origin + slide * self.height(), ..quad },
        }
    }

    fn span(self) -> [f64; 2] {
        let Self::Row { number, count } = self else { return [0.0, 1.0] };
        [number, number + 1].map(|edge| f64::from(edge) / f64::from(count))
    }

    /// Of their middle, from 0 at the image's bottom to 1 at its top.
    fn height(self) -> f64 {
        let [top, bottom] = self.span();
        1.0 - (top + bottom) / 2.0
    }
}

impl Culler<'_> {
    /// Adds what `frustum`, which is in the plane's space at rest, sees of a layer whose top has slid by `slide`.
    pub(super) fn lines(
        &self,
        slot: Slot,
        slide: DVec3,
        frustum: &Frustum,
        budget: &mut Budget,
        seen: &mut Vec<VisibleItem>,
    ) {
        let item = self.scene.planes().item(slot);
        let mut add = |lines: Lines| {
            let mut bounds = item.quad.part(Rect::from_spans(1, lines.span(), [0.0, 1.0])).bounds();
            if lines == Lines::Sheared {
                bounds.min -= slide.abs() / 2.0;
                bounds.max += slide.abs() / 2.0;
            }
            // The view is moved instead of the bounds, which a mirror flips about the layer's own middle.
            let frustum = frustum.pulled_back(&DAffine3::from_translation(slide * lines.height()));
            self.copies(VisibleItem { lines, ..self.copy(slot, DVec2::ZERO) }, &bounds, &frustum, budget, seen);
        };
        let node = self.scene.node_at(slot);
        let is_pixel_art = self.scene.filter_of(node) == Filter::Nearest;
        match node.content() {
            Content::Image(image) if is_pixel_art => {
                let count = u16::try_from(node.shown_region(image, item.frame).size.y).unwrap_or(u16::MAX);
                (0..count).for_each(|number| add(Lines::Row { number, count }));
            }
            _ => add(Lines::Sheared),
        }
    }
}
