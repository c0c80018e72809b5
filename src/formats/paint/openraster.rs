//! Reads OpenRaster files, as Krita, GIMP and MyPaint write them: a ZIP archive of PNGs and a `stack.xml`.

use std::io::{Cursor, Read};

use glam::IVec2;
use rayon::prelude::*;
use roxmltree::Node;
use zip::ZipArchive;

use super::{Cel, Mix, Paint, PaintLayer, Painting, check_nesting, check_pixels, damaged};
use crate::{
    art::{ColorProfiles, Image, ImageError, color_space::ColorTags, decode::check_size},
    base::Blend,
};

/// Of `stack.xml`, unpacked.
const MAX_STACK_BYTES: u64 = 16 << 20;
/// Of one layer's file, unpacked.
const MAX_IMAGE_BYTES: u64 = 1 << 30;
/// Enough of a PNG to hold its colour profile.
const MAX_PNG_HEADER: u64 = 1 << 20;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn read(bytes: &[u8]) -> Result<Painting, ImageError> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let stack = String::from_utf8(read_member(&archive, "stack.xml", MAX_STACK_BYTES)?).map_err(damaged)?;
    let stack = crate::formats::xml::parse(&stack).map_err(|error| damaged(format!("stack.xml: {error}")))?;
    let image = stack.root_element();
    let canvas = check_size(number(image, "w", 0.0) as u32, number(image, "h", 0.0) as u32)?;
    let root = image.children().find(|node| node.has_tag_name("stack")).ok_or_else(|| damaged("it has no layers"))?;
    let sources: Vec<_> = root.descendants().filter_map(|layer| layer.attribute("src")).collect();
    let stored_pixels = sources.iter().map(|source| estimated_pixels(&archive, source)).fold(0, u64::saturating_add);
    check_pixels(stored_pixels, canvas, sources.len())?;
    // Each layer's PNG states the document's colour space.
    let first_layer = sources.iter().find(|source| source.ends_with(".png"));
    let header = first_layer.map(|source| read_start(&archive, source, MAX_PNG_HEADER)).unwrap_or_default();
    Ok(Painting::new(canvas, layers(&archive, root, 0)?, vec![1.0], ColorTags::of_png(&header).full))
}

fn layers(archive: &Archive<'_>, stack: Node<'_, '_>, depth: usize) -> Result<Vec<PaintLayer>, ImageError> {
    check_nesting(depth)?;
    // The file lists them from the front.
    let elements: Vec<_> = stack.children().filter(Node::is_element).rev().collect();
    elements.into_par_iter().map(|element| layer(archive, element, depth)).collect()
}

fn layer(archive: &Archive<'_>, element: Node<'_, '_>, depth: usize) -> Result<PaintLayer, ImageError> {
    let is_group = element.has_tag_name("stack");
    let raster_source = element.attribute("src").filter(|source| !source.ends_with(".svg"));
    let mut undrawn = Vec::new();
    let paint = if is_group {
        Paint::Group(layers(archive, element, depth + 1)?)
    } else if let Some(source) = raster_source {
        let image = Image::decode_with(&read_member(archive, source, MAX_IMAGE_BYTES)?, ColorProfiles::Ignore)?;
        let origin = IVec2::new(number(element, "x", 0.0) as i32, number(element, "y", 0.0) as i32);
        Paint::Cels(vec![Some(Cel { image, origin })])
    } else {
        undrawn.push("a filter, text or vectors without pixels");
        Paint::Cels(Vec::new())
    };
    let mode = element.attribute("composite-op").unwrap_or("svg:src-over");
    let opacity = number(element, "opacity", 1.0);
    let may_pass_through = is_group && element.attribute("isolation") == Some("auto") && opacity >= 1.0;
    let mix = match mode {
        "svg:src-over" if may_pass_through => Mix::PassThrough,
        "svg:src-over" | "svg:src-atop" => Mix::Blend(Blend::Normal),
        "svg:multiply" => Mix::Blend(Blend::Multiply),
        "svg:screen" => Mix::Blend(Blend::Screen),
        "svg:plus" => Mix::Blend(Blend::Add),
        "svg:dst-out" | "svg:dst-in" | "svg:dst-atop" => Mix::Erasing(mode.to_owned()),
        other => Mix::Unsupported(other.to_owned()),
    };
    Ok(PaintLayer {
        visible: element.attribute("visibility") != Some("hidden"),
        opacity: opacity.clamp(0.0, 1.0) as f32,
        mix,
        is_clipped: mode == "svg:src-atop" || element.attribute("alpha-preserve") == Some("true"),
        undrawn,
        ..PaintLayer::new(element.attribute("name").unwrap_or_default(), paint)
    })
}

/// The pixels of a layer, from its header alone; or as many as its unpacked bytes would hold, if that is more.
fn estimated_pixels(archive: &Archive<'_>, name: &str) -> u64 {
    let unpacked = archive.clone().by_name(name).map_or(0, |file| file.size());
    let size = png::Decoder::new(Cursor::new(read_start(archive, name, 64)))
        .read_header_info()
        .map(|info| u64::from(info.width) * u64::from(info.height));
    size.unwrap_or(0).max(unpacked / 4)
}

/// As much of the first `length` bytes of a member as can be read.
fn read_start(archive: &Archive<'_>, name: &str, length: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Ok(file) = archive.clone().by_name(name) {
        // A damaged member is reported when it is read in full.
        let _ = file.take(length).read_to_end(&mut bytes);
    }
    bytes
}

fn read_member(archive: &Archive<'_>, name: &str, limit: u64) -> Result<Vec<u8>, ImageError> {
    let mut archive = archive.clone();
    let file = archive.by_name(name).map_err(|error| damaged(format!("{name}: {error}")))?;
    if file.size() > limit {
        return Err(damaged(format!("{name} unpacks to more than {} MB", limit >> 20)));
    }
    let stated_size = file.size();
    let mut bytes = Vec::new();
    file.take(stated_size).read_to_end(&mut bytes).map_err(|error| damaged(format!("{name}: {error}")))?;
    Ok(bytes)
}

/// The attribute `name`, or `default` if it is missing or no finite number.
fn number(element: Node<'_, '_>, name: &str, default: f64) -> f64 {
    element
        .attribute(name)
        .and_then(|text| text.trim().parse().ok())
        .filter(|number: &f64| number.is_finite())
        .unwrap_or(default)
}
