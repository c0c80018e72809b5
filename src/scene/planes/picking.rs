//! What lies where in the window, with repeats, perspective, zoom and dolly counted.

use glam::DVec2;

use super::{Budget, Frustum, Quad, Seen, Sight};
use crate::{Content, NodeId, Rect, Scene};

impl Scene {
    /// The topmost drawn node whose box shows at a pixel position, counted from the window's top left.
    pub fn hit_test(&mut self, pixel: DVec2) -> Option<NodeId> {
        self.topmost(pixel, |_, _, _| true)
    }

    /// As [`Self::hit_test`], but it looks through the transparent pixels of images and fills.
    pub fn pick(&mut self, pixel: DVec2) -> Option<NodeId> {
        self.topmost(pixel, |scene, seen, at| {
            let node = scene.node_at(seen.slot);
            let alpha = match node.content() {
                Content::Image(image) => {
                    let region = node
                        .region()
                        .map_or(image.whole(), |first| first.cell(scene.planes.item(seen.slot).frame, image));
                    let texel = region.origin.saturating_add((at.fract_gl() * region.size.as_dvec2()).as_uvec2());
                    image.pixel(texel)[3]
                }
                Content::Fill(color) => color.0[3],
                Content::Gradient(gradient) => gradient.top.0[3].max(gradient.bottom.0[3]),
                Content::None | Content::Text(_) => u8::MAX,
            };
            alpha > 0
        })
    }

    /// The boxes of all copies of all drawn nodes in view, in screen space and from the back to the front.
    pub(crate) fn boxes_in_view(&mut self) -> Vec<(NodeId, Quad)> {
        self.update();
        let sight = Sight::new(self);
        let seen = sight.all(&Frustum::new(self.viewport.stage(), 0.0));
        seen.iter().map(|seen| (self.tree.id(seen.slot), sight.node_box(seen))).collect()
    }

    /// `is_solid` is asked with the place in the node's box, in fractions from its top left.
    fn topmost(&mut self, pixel: DVec2, is_solid: impl Fn(&Self, &Seen, DVec2) -> bool) -> Option<NodeId> {
        self.update();
        let (sight, frustum) = (Sight::new(self), Frustum::new(Rect { min: pixel, max: pixel + 1e-6 }, 0.0));
        let is_hit = |seen: &Seen| {
            let place = frustum.visible_range(&sight.node_box(seen), seen.endless);
            place.is_some_and(|place| is_solid(self, seen, place.point(DVec2::splat(0.5))))
        };
        let hit = sight.all(&frustum).into_iter().rfind(is_hit)?;
        (self.viewport.stage().clamp(pixel) == pixel).then(|| self.tree.id(hit.slot))
    }
}

impl Sight<'_> {
    fn all(&self, frustum: &Frustum) -> Vec<Seen> {
        let budget = &mut Budget::new(Budget::COPIES);
        let mut seen = self.still(frustum, budget);
        self.loose(frustum, budget, &mut seen);
        seen.sort_by_key(|seen| seen.rank);
        seen
    }

    fn node_box(&self, seen: &Seen) -> Quad {
        match self.scene.node_at(seen.slot).content() {
            Content::Text(text) => self.quad(seen).part(text.box_in_reach()),
            _ => self.quad(seen),
        }
    }
}
