//! What lies where in the window, with repeats, perspective, zoom and dolly counted.

use glam::{DVec2, Vec4};

use super::{Budget, Culler, Frustum, Quad, Slot, VisibleItem};
use crate::{
    base::{Color, Rect, color::premultiply},
    scene::{Atmosphere, Content, NodeId, Scene},
};

/// What one node puts on one pixel.
#[derive(Clone, Copy)]
pub(crate) struct PixelHit {
    pub slot: Slot,
    /// Of the node's plane.
    pub owner: Slot,
    /// Premultiplied and unfiltered. `None` for a shader or text, which only the GPU knows.
    pub color: Option<Vec4>,
}

impl Scene {
    /// The topmost drawn node whose box shows at a pixel position, counted from the window's top left.
    pub fn hit_test(&mut self, pixel: DVec2) -> Option<NodeId> {
        self.pixel_hits(pixel).last().map(|hit| self.tree.id(hit.slot))
    }

    /// As [`Self::hit_test`], but it looks through the transparent pixels of images and fills.
    pub fn pick(&mut self, pixel: DVec2) -> Option<NodeId> {
        self.painted_nodes(pixel, 0.0).first().copied()
    }

    /// The nodes that have more alpha than `least` at `pixel`, from the front to the back.
    pub(crate) fn painted_nodes(&mut self, pixel: DVec2, least: f32) -> Vec<NodeId> {
        let painted =
            self.pixel_hits(pixel).into_iter().rev().filter(|hit| hit.color.is_none_or(|color| color.w > least));
        painted.map(|hit| self.tree.id(hit.slot)).collect()
    }

    /// Premultiplied and unfiltered, and without what shaders and text draw.
    pub(crate) fn blended<'a>(&self, hits: impl Iterator<Item = &'a PixelHit>) -> Vec4 {
        let over =
            |behind: Vec4, hit: &PixelHit| self.node_at(hit.slot).blend().draw(hit.color.unwrap_or_default(), behind);
        hits.fold(premultiply(self.settings.background.to_vec4()), over)
    }

    /// The boxes of all copies of all drawn nodes in view, in screen space and from the back to the front.
    pub(crate) fn boxes_in_view(&mut self) -> Vec<(NodeId, Quad)> {
        self.update();
        let mut culler = Culler::new(self);
        // A layer's box goes with its bottom row.
        culler.slides.clear();
        let seen = culler.all(&Frustum::new(self.viewport.content_area(), 0.0));
        seen.iter().map(|seen| (self.tree.id(seen.slot), culler.node_box(seen))).collect()
    }

    /// One for each node whose box shows at `pixel`, from the back to the front.
    pub(crate) fn pixel_hits(&mut self, pixel: DVec2) -> Vec<PixelHit> {
        if self.viewport.content_area().clamp(pixel) != pixel {
            return Vec::new();
        }
        self.update();
        let culler = Culler::new(self);
        let frustum = Frustum::new(Rect { min: pixel, max: pixel + 1e-6 }, 0.0);
        let hit = |seen: &VisibleItem| {
            // Tiles may lie far outside their node's box.
            let at = match self.node_at(seen.slot).content() {
                Content::Tiles(tiles) => {
                    tiles.bounds().point(frustum.visible_range(&culler.quad(seen), seen.endless)?.min)
                }
                _ => {
                    let range = frustum.visible_range(&culler.node_box(seen), seen.endless)?;
                    seen.lines.part_of(range)?.point(DVec2::splat(0.5))
                }
            };
            let color = self.color_at(seen.slot, at).map(|color| self.displayed(seen.slot, color));
            Some(PixelHit { slot: seen.slot, owner: self.planes.plane_of(seen.slot).owner, color })
        };
        culler.all(&frustum).iter().filter_map(hit).collect()
    }

    /// A premultiplied colour of what a node draws, after its tint, haze and grade.
    fn displayed(&self, slot: Slot, color: Vec4) -> Vec4 {
        let item = self.planes.item(slot);
        let tinted = color * item.tint.to_vec4();
        if item.tint_before_tone.is_none() {
            return tinted;
        }
        let Atmosphere { tone, fade, .. } = self.atmosphere(slot);
        tone.map_or(tinted, |tone| tone.apply(tinted)) * fade
    }

    /// `at` is in fractions of the node's box, from its top left.
    fn color_at(&self, slot: Slot, at: DVec2) -> Option<Vec4> {
        let node = self.node_at(slot);
        let plain = |color: &Color| premultiply(color.to_vec4());
        match node.content() {
            _ if node.shader().is_some() => None,
            Content::Image(image) => {
                Some(image.color_at(node.shown_region(image, self.planes.item(slot).frame), at.fract_gl()))
            }
            Content::Fill(color) => Some(plain(color)),
            Content::Gradient(gradient) => Some(plain(&gradient.top).lerp(plain(&gradient.bottom), at.y as f32)),
            Content::Tiles(tiles) => Some(tiles.color_at(at, self.time)),
            Content::None | Content::Text(_) => None,
        }
    }
}

impl Culler<'_> {
    /// The indexed and the loose items that `frustum` sees, in draw order.
    fn all(&self, frustum: &Frustum) -> Vec<VisibleItem> {
        let budget = &mut Budget::new(Budget::COPIES);
        let mut seen = self.still(frustum, budget);
        self.loose(frustum, budget, &mut seen);
        seen.sort_by_key(|seen| seen.rank);
        seen
    }

    /// The node's own box in screen space, without what text or tiles paint beyond it.
    pub(super) fn node_box(&self, seen: &VisibleItem) -> Quad {
        let quad = self.quad(seen);
        self.scene.node_at(seen.slot).content().paint_extent().map_or(quad, |extent| quad.part(extent.inverse()))
    }
}
