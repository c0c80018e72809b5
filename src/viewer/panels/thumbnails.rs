//! Small pictures of nodes, and of the figure's sprite.

use egui::{Align2, Color32, ColorImage, FontId, Rect, TextureHandle, TextureId, TextureOptions, Ui, Vec2, pos2};
use foldhash::HashMap;
use glam::{DVec2, UVec2, Vec4};

use super::{
    icons::Icon,
    widgets::{checkerboard, shaded_rect, to_gui},
};
use crate::{
    art::{Image, Region, WeakImage},
    base::Color,
    scene::{Content, Node},
    viewer::style::{SMALL_SIZE, SUNKEN, TEXT, WEAK_TEXT},
};

/// In pixels: sharp at a display scale of 2.
const THUMBNAIL: UVec2 = UVec2::new(88, 48);
/// A longer strip is cut down to this many times the thumbnail's shape, or it would be a thin line.
const LONGEST: f64 = 1.4;
const MOST_KEPT: usize = 512;
pub(super) const WHOLE: Rect = Rect { min: pos2(0.0, 0.0), max: pos2(1.0, 1.0) };

#[derive(Default)]
pub(super) struct Thumbnails {
    /// By the image's id, which the weak image keeps from being reused.
    kept: HashMap<(usize, Region, UVec2), (TextureHandle, WeakImage)>,
}

impl Thumbnails {
    pub fn paint(&mut self, ui: &Ui, node: &Node, place: Rect) {
        let painter = ui.painter();
        let label = |text: &str| {
            painter.rect_filled(place, 2.0, SUNKEN);
            painter.text(place.center(), Align2::CENTER_CENTER, text, FontId::proportional(SMALL_SIZE), TEXT);
        };
        let swatch = |top: Color, bottom: Color| {
            checkerboard(painter, place);
            shaded_rect(painter, place, [top, top, bottom, bottom].map(to_gui));
        };
        match node.content() {
            Content::Image(image) => {
                checkerboard(painter, place);
                let region = telling_part(image, node.region());
                let fit = THUMBNAIL.as_dvec2() / region.size.as_dvec2();
                // A sliver of sky that repeats across is seen as a whole sky.
                let is_sliver = node.layer().is_some_and(|layer| layer.repeat.axes()[0]) && fit.x > fit.y * 4.0;
                let fit = if is_sliver { fit } else { DVec2::splat(fit.min_element()) };
                let size = (region.size.as_dvec2() * fit).round().max(DVec2::ONE).as_uvec2();
                let shown =
                    place.size() * Vec2::new(size.x as f32 / THUMBNAIL.x as f32, size.y as f32 / THUMBNAIL.y as f32);
                let texture = self.texture(ui, image, region, size, TextureOptions::LINEAR);
                painter.image(texture, Rect::from_center_size(place.center(), shown), WHOLE, to_gui(node.color()));
            }
            &Content::Fill(fill) => swatch(fill, fill),
            Content::Gradient(gradient) => swatch(gradient.top, gradient.bottom),
            Content::Text(_) => label("Aa"),
            Content::Tiles(_) => label("Tiles"),
            Content::None if node.draws() => label("Shader"),
            Content::None if node.parallax().is_some() => Icon::Depth.paint(painter, place.center(), WEAK_TEXT),
            Content::None => Icon::Folder.paint(painter, place.center(), WEAK_TEXT),
        }
    }

    /// `region` of `image`, at `size`.
    pub fn texture(
        &mut self,
        ui: &Ui,
        image: &Image,
        region: Region,
        size: UVec2,
        options: TextureOptions,
    ) -> TextureId {
        if self.kept.len() > MOST_KEPT {
            self.kept.clear();
        }
        let load = || (ui.ctx().load_texture("thumbnail", resample(image, region, size), options), image.downgrade());
        self.kept.entry((image.id(), region, size)).or_insert_with(load).0.id()
    }
}

/// The paint, without the empty space around it, and of a long strip only the start.
fn telling_part(image: &Image, own: Option<Region>) -> Region {
    let mut region = own.unwrap_or(image.paint_bounds());
    region.size = region.size.max(UVec2::ONE);
    let longest = f64::from(region.size.y) * f64::from(THUMBNAIL.x) / f64::from(THUMBNAIL.y) * LONGEST;
    region.size.x = region.size.x.min(longest.ceil() as u32);
    region
}

/// From four samples a pixel, so that its cost does not grow with the image.
fn resample(image: &Image, region: Region, size: UVec2) -> ColorImage {
    let sample = |at: UVec2| {
        let texel = region.origin + ((at.as_dvec2() + 0.5) / (size * 2).as_dvec2() * region.size.as_dvec2()).as_uvec2();
        Color(image.pixel(texel)).to_vec4()
    };
    let pixel = |at: UVec2| {
        let sum: Vec4 =
            [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].into_iter().map(|corner| sample(at * 2 + corner)).sum();
        let Color([r, g, b, a]) = Color::from_vec4(sum / 4.0);
        Color32::from_rgba_premultiplied(r, g, b, a)
    };
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y))).map(pixel).collect();
    ColorImage::new([size.x as usize, size.y as usize], pixels)
}
