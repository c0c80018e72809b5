//! Reads OpenRaster files, as Krita, GIMP and MyPaint write them: a ZIP archive of PNGs and a `stack.xml`.

use std::io::Cursor;

use rayon::prelude::*;
use roxmltree::Node;

use super::{
    archive::{Archive, child, number, parse_xml, position},
    check_nesting, check_pixels, damaged, krita,
};
use crate::{
    art::{
        ColorProfiles, Image, ImageError, Painting,
        color_space::{ColorSpace, ColorTags},
        decode::check_size,
        painting::{Cel, Eraser, Mix, Paint, PaintLayer, PaintMode},
    },
    base::Blend,
};

/// Enough of a PNG to hold its colour profile.
const MAX_PNG_HEADER: u64 = 1 << 20;

/// What the layers are read from.
struct File<'a> {
    archive: &'a Archive<'a>,
    /// How each layer's PNG is read.
    profiles: ColorProfiles,
}

pub(super) fn read(archive: &Archive<'_>) -> Result<Painting, ImageError> {
    let stack = archive.read_text("stack.xml")?;
    let stack = parse_xml("stack.xml", &stack)?;
    let image = stack.root_element();
    let canvas = check_size(number(image, "w", 0.0) as u32, number(image, "h", 0.0) as u32)?;
    let root = child(image, "stack").ok_or_else(|| damaged("it has no layers"))?;
    let sources: Vec<_> = root.descendants().filter_map(|layer| layer.attribute("src")).collect();
    let stored_pixels = sources.iter().map(|source| estimated_pixels(archive, source)).fold(0, u64::saturating_add);
    check_pixels(stored_pixels, canvas, sources.len())?;
    // Each layer's PNG states the document's colour space.
    let first_layer = sources.iter().find(|source| source.ends_with(".png"));
    let header = first_layer.map(|source| archive.read_start(source, MAX_PNG_HEADER)).unwrap_or_default();
    let color_space = ColorTags::of_png(&header).full;
    if color_space.as_ref().is_some_and(ColorSpace::is_linear) {
        let layers = File { archive, profiles: ColorProfiles::Convert }.layers(root, 0)?;
        return Ok(Painting::in_linear_light(canvas, layers, vec![1.0]));
    }
    let layers = File { archive, profiles: ColorProfiles::Ignore }.layers(root, 0)?;
    Ok(Painting::new(canvas, layers, vec![1.0], color_space))
}

impl File<'_> {
    fn layers(&self, stack: Node<'_, '_>, depth: usize) -> Result<Vec<PaintLayer>, ImageError> {
        check_nesting(depth)?;
        // The file lists them from the front.
        let elements: Vec<_> = stack.children().filter(Node::is_element).rev().collect();
        elements.into_par_iter().map(|element| self.layer(element, depth)).collect()
    }

    fn layer(&self, element: Node<'_, '_>, depth: usize) -> Result<PaintLayer, ImageError> {
        let is_group = element.has_tag_name("stack");
        let raster_source = element.attribute("src").filter(|source| !source.ends_with(".svg"));
        let mut undrawn = Vec::new();
        let paint = if is_group {
            Paint::Group(self.layers(element, depth + 1)?)
        } else if let Some(source) = raster_source {
            let image = Image::decode_with(&self.archive.read(source)?, self.profiles)?;
            Paint::still(Some(Cel { image, origin: position(element) }))
        } else {
            undrawn.push("a filter, text or vectors without pixels");
            Paint::still(None)
        };
        let mode = element.attribute("composite-op").unwrap_or("svg:src-over");
        let opacity = number(element, "opacity", 1.0);
        let may_pass_through = is_group && element.attribute("isolation") == Some("auto") && opacity >= 1.0;
        Ok(PaintLayer {
            visible: element.attribute("visibility") != Some("hidden"),
            opacity: opacity.clamp(0.0, 1.0) as f32,
            mix: if may_pass_through && mode == "svg:src-over" { Mix::PassThrough } else { mix(mode) },
            inherits_alpha: mode == "svg:src-atop" || element.attribute("alpha-preserve") == Some("true"),
            undrawn,
            ..PaintLayer::new(element.attribute("name").unwrap_or_default(), paint)
        })
    }
}

/// For a `composite-op`.
fn mix(name: &str) -> Mix {
    if let Some(own_name) = name.strip_prefix("krita:") {
        return krita::modes::mix(own_name);
    }
    Mix::Paint(match name.strip_prefix("svg:").unwrap_or(name) {
        "src-over" | "src-atop" => return Mix::NORMAL,
        "multiply" => return Mix::Blend(Blend::Multiply),
        "screen" => return Mix::Blend(Blend::Screen),
        "plus" | "add" => return Mix::Blend(Blend::Add),
        "dst-out" => return Mix::Erasing(Eraser::UnderPaint),
        "dst-in" => return Mix::Erasing(Eraser::AroundPaint),
        "dst-over" => PaintMode::Behind,
        "overlay" => PaintMode::Overlay,
        "soft-light" => PaintMode::SoftLight,
        "hard-light" => PaintMode::HardLight,
        "darken" => PaintMode::Darken,
        "lighten" => PaintMode::Lighten,
        "color-dodge" => PaintMode::ColorDodge,
        "color-burn" => PaintMode::ColorBurn,
        "difference" => PaintMode::Difference,
        "exclusion" => PaintMode::Exclusion,
        "hue" => PaintMode::Hue,
        "saturation" => PaintMode::Saturation,
        "color" => PaintMode::Color,
        "luminosity" => PaintMode::Luminosity,
        _ => return Mix::Unsupported(name.to_owned()),
    })
}

/// The pixels of a layer, from its header alone; or as many as its unpacked bytes would hold, if that is more.
fn estimated_pixels(archive: &Archive<'_>, name: &str) -> u64 {
    let unpacked = archive.length(name).unwrap_or(0);
    let size = png::Decoder::new(Cursor::new(archive.read_start(name, 64)))
        .read_header_info()
        .map(|info| u64::from(info.width) * u64::from(info.height));
    size.unwrap_or(0).max(unpacked / 4)
}
