//! Krita's kinds of layers and masks.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{IVec2, UVec2};
use image::{GrayImage, RgbaImage};
use rayon::prelude::*;
use roxmltree::Node;

use super::{
    super::{
        archive::{child, number, parse_xml, position},
        check_nesting,
        colors::{Converter, Model, Samples, sample_of},
        filled,
    },
    File, animation, modes,
    pixel_format::PixelFormat,
    tiles::{Tiles, Unpacked},
};
use crate::{
    art::{
        ColorProfiles, Image, ImageError,
        painting::{Cel, Mask, Mix, Paint, PaintLayer},
    },
    base::Color,
};

/// The most that Krita's dialog allows, in pixels.
const MAX_BLUR_RADIUS: f32 = 1000.0;

type Result<T> = std::result::Result<T, ImageError>;

impl File<'_> {
    /// Those in the image or group `parent`, from the back to the front.
    pub(super) fn layers(&self, parent: Node<'_, '_>, depth: usize) -> Result<Vec<PaintLayer>> {
        check_nesting(depth)?;
        let listed = child(parent, "layers").into_iter().flat_map(|list| list.children().rev());
        // The selection and the reference images are listed too, and are no part of the picture.
        let is_layer = |node: &Node<'_, '_>| node.has_tag_name("layer") && kind(*node) != "referenceimages";
        let elements: Vec<_> = listed.filter(is_layer).collect();
        elements.into_par_iter().map(|element| self.layer(element, depth)).collect()
    }

    fn layer(&self, element: Node<'_, '_>, depth: usize) -> Result<PaintLayer> {
        let mut layer = PaintLayer::new(element.attribute("name").unwrap_or_default(), Paint::still(None));
        layer.visible = is_visible(element);
        layer.opacity = (number(element, "opacity", 255.0) / 255.0).clamp(0.0, 1.0) as f32;
        layer.mix = modes::mix(element.attribute("compositeop").unwrap_or("normal"));
        // A digit for each channel that the layer may change, with alpha last.
        let channels = element.attribute("channelflags").unwrap_or_default();
        layer.inherits_alpha = channels.ends_with('0');
        if channels.chars().rev().skip(1).any(|flag| flag == '0') {
            layer.undrawn.push("a channel that is switched off");
        }
        if element.has_attribute("layerstyle") {
            layer.undrawn.push("a layer style");
        }
        match kind(element) {
            "paintlayer" => self.read_pixels(element, IVec2::ZERO, &mut layer)?,
            "grouplayer" => layer.paint = Paint::Group(self.layers(element, depth + 1)?),
            "generatorlayer" => self.read_fill(element, &mut layer)?,
            "shapelayer" => self.read_shapes(element, &mut layer)?,
            "clonelayer" => self.read_clone(element, &mut layer)?,
            "adjustmentlayer" => layer.undrawn.push("a filter"),
            "filelayer" => layer.undrawn.push("a picture from another file"),
            _ => layer.undrawn.push("content of an unknown kind"),
        }
        if element.attribute("passthrough") == Some("1") {
            pass_through(&mut layer);
        } else {
            self.read_masks(element, IVec2::ZERO, &mut layer)?;
        }
        Ok(layer)
    }

    /// Of a paint layer, moved by `shift`.
    fn read_pixels(&self, element: Node<'_, '_>, shift: IVec2, layer: &mut PaintLayer) -> Result<()> {
        let Some(format) = self.formats.get(filename(element)) else {
            layer.undrawn.push("a colour model other than RGB, grey, CMYK and Lab");
            return Ok(());
        };
        let still = || self.cel(filename(element), position(element).saturating_add(shift), format).map(Paint::still);
        let Some(name) = element.attribute("keyframes") else {
            layer.paint = still()?;
            return Ok(());
        };
        let text = self.archive.read_text(&self.path(name))?;
        let document = parse_xml(name, &text)?;
        if animation::has_curves(document.root_element()) {
            layer.undrawn.push("an animated opacity");
        }
        let keyframes = animation::keyframes(document.root_element());
        if keyframes.is_empty() {
            layer.paint = still()?;
            return Ok(());
        }
        // Its place in each frame takes as much memory as a few pixels.
        self.budget.spend(UVec2::new(self.timeline.times.len() as u32, 4))?;
        let mut drawings = HashMap::default();
        let mut cels = Vec::new();
        for &time in &self.timeline.times {
            // Before its first keyframe, a layer shows that one.
            let index = keyframes.partition_point(|keyframe| keyframe.time <= time).saturating_sub(1);
            let keyframe = &keyframes[index];
            if !drawings.contains_key(keyframe.filename) {
                let cel = self.cel(keyframe.filename, keyframe.offset.saturating_add(shift), format)?;
                drawings.insert(keyframe.filename, cel);
            }
            cels.push(drawings[keyframe.filename].clone());
        }
        layer.paint = Paint::Cels(cels);
        Ok(())
    }

    fn cel(&self, filename: &str, offset: IVec2, format: &PixelFormat) -> Result<Option<Cel>> {
        let path = self.path(filename);
        let default = format.pixel(&self.default_pixel(&path)).unwrap_or_default();
        let bytes = self.archive.read(&path)?;
        let tiles = Tiles::read(&bytes, offset, format.length())?;
        let Unpacked { origin, size, pixels } =
            tiles.unpack(self.canvas, default[3] > 0, default, &self.budget, |stored| format.pixels(stored))?;
        let picture = RgbaImage::from_raw(size.x, size.y, pixels.into_flattened()).filter(|_| size.min_element() > 0);
        Ok(picture.map(|picture| Cel { image: Image::from_rgba(picture), origin }))
    }

    fn read_fill(&self, element: Node<'_, '_>, layer: &mut PaintLayer) -> Result<()> {
        let is_plain = element.attribute("generatorname") == Some("color");
        let Some([r, g, b]) = self.settings(element).filter(|_| is_plain).and_then(|text| self.fill_color(&text))
        else {
            layer.undrawn.push("a fill other than a plain colour");
            return Ok(());
        };
        self.budget.spend(self.canvas)?;
        layer.paint = Paint::still(Some(filled(self.canvas, [r, g, b, u8::MAX])));
        self.read_selection(element, IVec2::ZERO, layer)
    }

    /// The setting is XML again, with an element that is named after the colour's model. Old files have `#rrggbb`.
    fn fill_color(&self, settings: &str) -> Option<[u8; 3]> {
        let text = setting(settings, "color")?;
        if let Ok(Color([r, g, b, _])) = text.parse() {
            return Some([r, g, b]);
        }
        let color = parse_xml("", &text).ok()?;
        let color = color.root_element().first_element_child()?;
        let (model, channels) = match color.tag_name().name() {
            "RGB" | "sRGB" => (Model::Rgb, &["r", "g", "b"][..]),
            "Gray" => (Model::Grey, &["g"][..]),
            "CMYK" => (Model::Cmyk, &["c", "m", "y", "k"][..]),
            _ => return None,
        };
        let mut samples = Samples::default();
        for (sample, channel) in samples.iter_mut().zip(channels) {
            *sample = sample_of(number(color, channel, 0.0) as f32);
        }
        // Its profile is only named. Krita's own have their curve in their names.
        let profile = color.attribute("space").unwrap_or_default();
        let converter = if profile == self.profile_name && model == self.image_converter.model {
            self.image_converter.clone()
        } else if profile.contains("-g10") {
            Converter::from_linear_light(model)
        } else {
            Converter::without_profile(model)
        };
        Some(converter.convert_one(samples))
    }

    fn read_shapes(&self, element: Node<'_, '_>, layer: &mut PaintLayer) -> Result<()> {
        self.budget.spend(self.canvas)?;
        let svg = self.archive.read_text(&self.path(&format!("{}.shapelayer/content.svg", filename(element))));
        let svg = svg.unwrap_or_default();
        if svg.contains("<text") {
            layer.undrawn.push("text");
        }
        if svg.contains("<image") {
            layer.undrawn.push("a picture among its shapes");
        }
        match self.draw_svg(&svg) {
            Some(image) => layer.paint = Paint::still(Some(Cel { image, origin: IVec2::ZERO })),
            None => layer.undrawn.push("shapes in an old or damaged form"),
        }
        Ok(())
    }

    /// The drawing gives the canvas's size in points.
    fn draw_svg(&self, svg: &str) -> Option<Image> {
        let document = parse_xml("", svg).ok()?;
        let value = |name| Some(document.root_element().attribute_node(name)?.range_value());
        let mut sizes = [(value("width")?, self.canvas.x), (value("height")?, self.canvas.y)];
        sizes.sort_by_key(|(range, _)| range.start);
        let mut resized = svg.to_owned();
        for (range, pixels) in sizes.into_iter().rev() {
            resized.replace_range(range, &pixels.to_string());
        }
        Image::decode_with(resized.as_bytes(), ColorProfiles::Ignore).ok()
    }

    fn read_clone(&self, element: Node<'_, '_>, layer: &mut PaintLayer) -> Result<()> {
        let id = element.attribute("clonefromuuid");
        let source = element.document().descendants().find(|node| id.is_some() && node.attribute("uuid") == id);
        let Some(source) = source.filter(|source| kind(*source) == "paintlayer") else {
            layer.undrawn.push("a clone of what is no paint layer");
            return Ok(());
        };
        self.read_pixels(source, position(element), layer)?;
        self.read_masks(source, position(element), layer)
    }

    fn read_masks(&self, element: Node<'_, '_>, shift: IVec2, layer: &mut PaintLayer) -> Result<()> {
        let masks = child(element, "masks").into_iter().flat_map(|list| list.children().rev());
        for mask in masks.filter(|mask| is_visible(*mask)) {
            match kind(mask) {
                "transparencymask" => self.read_selection(mask, shift, layer)?,
                "filtermask" => self.apply_filter(mask, layer)?,
                "transformmask" => layer.undrawn.push("a transform mask"),
                "colorizemask" => layer.undrawn.push("a colorize mask"),
                _ => {}
            }
        }
        Ok(())
    }

    /// Only an even blur of a whole still layer is drawn, which is what gives a background its depth.
    fn apply_filter(&self, mask: Node<'_, '_>, layer: &mut PaintLayer) -> Result<()> {
        match (self.blur_deviation(mask), &mut layer.paint) {
            (Some(deviation), Paint::Cels(cels)) if cels.len() == 1 && layer.masks.is_empty() => {
                if let Some(cel) = cels[0].as_mut().filter(|cel| cel.image.paint_bounds().pixel_count() > 0) {
                    self.budget.spend(cel.blurred_bounds(deviation, self.canvas).1)?;
                    *cel = cel.blurred(deviation, self.canvas);
                }
            }
            _ => layer.undrawn.push("a filter mask"),
        }
        Ok(())
    }

    /// `None` unless the filter `mask` is such a blur.
    fn blur_deviation(&self, mask: Node<'_, '_>) -> Option<f32> {
        let selection = self.path(&format!("{}.pixelselection", filename(mask)));
        let has_no_tiles = self.archive.read_start(&selection, 256).ends_with(b"DATA 0\n");
        let is_everywhere = has_no_tiles && self.default_pixel(&selection) == [u8::MAX];
        let settings = self.settings(mask)?;
        let radius = |name| setting(&settings, name)?.parse::<f32>().ok();
        let radius = radius("horizRadius").filter(|&across| radius("vertRadius") == Some(across))?;
        let is_blur =
            mask.attribute("filtername") == Some("gaussian blur") && radius > 0.0 && radius <= MAX_BLUR_RADIUS;
        if is_blur && is_everywhere { Some(0.3 * radius + 0.3) } else { None }
    }

    /// The XML that configures a fill or a filter.
    fn settings(&self, element: Node<'_, '_>) -> Option<String> {
        self.archive.read_text(&self.path(&format!("{}.filterconfig", filename(element)))).ok()
    }

    /// Adds the selection of a mask or a fill layer to the masks of `layer`.
    fn read_selection(&self, element: Node<'_, '_>, shift: IVec2, layer: &mut PaintLayer) -> Result<()> {
        let path = self.path(&format!("{}.pixelselection", filename(element)));
        if self.archive.length(&path).is_none() {
            if self.archive.length(&self.path(&format!("{}.shapeselection/content.svg", filename(element)))).is_some() {
                layer.undrawn.push("a mask made of shapes");
            } else {
                // Krita writes no file for an empty selection.
                layer.masks.push(Mask::uniform(0.0));
            }
            return Ok(());
        }
        let outside = self.default_pixel(&path).first().copied().unwrap_or(0);
        let bytes = self.archive.read(&path)?;
        let tiles = Tiles::read(&bytes, position(element).saturating_add(shift), 1)?;
        let Unpacked { origin, size, pixels } =
            tiles.unpack(self.canvas, false, outside, &self.budget, <[u8]>::to_vec)?;
        let values = GrayImage::from_raw(size.x, size.y, pixels).expect("it has that size");
        layer.masks.push(Mask { origin, values: Arc::new(values), outside });
        Ok(())
    }

    /// What a layer or mask has where it has no tiles, as it is stored.
    fn default_pixel(&self, path: &str) -> Vec<u8> {
        self.archive.read_start(&format!("{path}.defaultpixel"), 64)
    }

    fn path(&self, filename: &str) -> String {
        format!("{}{filename}", self.layer_folder)
    }
}

/// Krita draws the layers of such a group as if they were not in it, each with the group's opacity too.
fn pass_through(group: &mut PaintLayer) {
    fade(group, 1.0);
    group.mix = Mix::PassThrough;
}

fn fade(group: &mut PaintLayer, outer_opacity: f32) {
    let opacity = outer_opacity * std::mem::replace(&mut group.opacity, 1.0);
    if let Paint::Group(children) = &mut group.paint {
        for child in children {
            if child.mix == Mix::PassThrough {
                fade(child, opacity);
            } else {
                child.opacity *= opacity;
            }
        }
    }
}

fn setting(settings: &str, name: &str) -> Option<String> {
    let settings = parse_xml("", settings).ok()?;
    Some(settings.descendants().find(|node| node.attribute("name") == Some(name))?.text()?.to_owned())
}

fn kind<'a>(element: Node<'a, '_>) -> &'a str {
    element.attribute("nodetype").unwrap_or_default()
}

fn filename<'a>(element: Node<'a, '_>) -> &'a str {
    element.attribute("filename").unwrap_or_default()
}

fn is_visible(element: Node<'_, '_>) -> bool {
    element.attribute("visible") != Some("0")
}
