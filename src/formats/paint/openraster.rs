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

/// Of one member of the archive, unpacked.
const MAX_STACK: u64 = 16 << 20;
const MAX_IMAGE: u64 = 1 << 30;
/// Enough of a PNG to hold its colour profile.
const MAX_PNG_HEADER: u64 = 1 << 20;

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn read(bytes: &[u8]) -> Result<Painting, ImageError> {
    let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let stack = String::from_utf8(member(&archive, "stack.xml", MAX_STACK)?).map_err(damaged)?;
    let stack = crate::formats::xml::parse(&stack).map_err(|error| damaged(format!("stack.xml: {error}")))?;
    let image = stack.root_element();
    let canvas = check_size(number(image, "w", 0.0) as u32, number(image, "h", 0.0) as u32)?;
    let root = image.children().find(|node| node.has_tag_name("stack")).ok_or_else(|| damaged("it has no layers"))?;
    let sources: Vec<_> = root.descendants().filter_map(|layer| layer.attribute("src")).collect();
    check_pixels(
        sources.iter().map(|source| cost(&archive, source)).fold(0, u64::saturating_add),
        canvas,
        sources.len(),
    )?;
    // Each layer's PNG states the document's colour space.
    let first_layer = sources.iter().find(|source| source.ends_with(".png"));
    let header = first_layer.map(|source| start_of(&archive, source, MAX_PNG_HEADER)).unwrap_or_default();
    Ok(Painting::new(canvas, layers(&archive, root, 0)?, vec![1.0], ColorTags::of_png(&header).in_full))
}

fn layers(archive: &Archive<'_>, stack: Node<'_, '_>, depth: usize) -> Result<Vec<PaintLayer>, ImageError> {
    check_nesting(depth)?;
    // The file lists them from the front.
    let elements: Vec<_> = stack.children().filter(Node::is_element).rev().collect();
    elements.into_par_iter().map(|element| layer(archive, element, depth)).collect()
}

fn layer(archive: &Archive<'_>, element: Node<'_, '_>, depth: usize) -> Result<PaintLayer, ImageError> {
    let (is_group, source) = (element.has_tag_name("stack"), element.attribute("src"));
    let is_drawable = is_group || source.is_some_and(|source| !source.ends_with(".svg"));
    let paint = match source.filter(|_| is_drawable) {
        _ if is_group => Paint::Group(layers(archive, element, depth + 1)?),
        Some(source) => {
            let image = Image::decode_with(&member(archive, source, MAX_IMAGE)?, ColorProfiles::Ignore)?;
            let origin = IVec2::new(number(element, "x", 0.0) as i32, number(element, "y", 0.0) as i32);
            Paint::Cels(vec![Some(Cel { image, origin })])
        }
        None => Paint::Cels(Vec::new()),
    };
    let (mode, opacity) =
        (element.attribute("composite-op").unwrap_or("svg:src-over"), number(element, "opacity", 1.0));
    Ok(PaintLayer {
        visible: element.attribute("visibility") != Some("hidden"),
        opacity: opacity.clamp(0.0, 1.0) as f32,
        mix: match mode {
            "svg:src-over" if is_group && element.attribute("isolation") == Some("auto") && opacity >= 1.0 => {
                Mix::PassThrough
            }
            "svg:src-over" | "svg:src-atop" => Mix::Blend(Blend::Normal),
            "svg:multiply" => Mix::Blend(Blend::Multiply),
            "svg:screen" => Mix::Blend(Blend::Screen),
            "svg:plus" => Mix::Blend(Blend::Add),
            "svg:dst-out" | "svg:dst-in" | "svg:dst-atop" => Mix::Erasing(mode.to_owned()),
            other => Mix::Unsupported(other.to_owned()),
        },
        is_clipped: mode == "svg:src-atop" || element.attribute("alpha-preserve") == Some("true"),
        undrawn: Vec::from_iter((!is_drawable).then_some("a filter, text or vectors without pixels")),
        ..PaintLayer::new(element.attribute("name").unwrap_or_default(), paint)
    })
}

/// The pixels of a layer, from its header alone; or as many as its unpacked bytes would hold, if that is more.
fn cost(archive: &Archive<'_>, name: &str) -> u64 {
    let unpacked = archive.clone().by_name(name).map_or(0, |file| file.size());
    let size = png::Decoder::new(Cursor::new(start_of(archive, name, 64)))
        .read_header_info()
        .map(|info| u64::from(info.width) * u64::from(info.height));
    size.unwrap_or(0).max(unpacked / 4)
}

/// As much of the first `length` bytes of a member as can be read.
fn start_of(archive: &Archive<'_>, name: &str, length: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    drop(archive.clone().by_name(name).map(|file| file.take(length).read_to_end(&mut bytes)));
    bytes
}

fn member(archive: &Archive<'_>, name: &str, limit: u64) -> Result<Vec<u8>, ImageError> {
    let (mut archive, mut bytes) = (archive.clone(), Vec::new());
    let file = archive.by_name(name).map_err(|error| damaged(format!("{name}: {error}")))?;
    if file.size() > limit {
        return Err(damaged(format!("{name} unpacks to more than {} MB", limit >> 20)));
    }
    let stated = file.size();
    file.take(stated).read_to_end(&mut bytes).map_err(|error| damaged(format!("{name}: {error}")))?;
    Ok(bytes)
}

fn number(element: Node<'_, '_>, name: &str, default: f64) -> f64 {
    element
        .attribute(name)
        .and_then(|text| text.trim().parse().ok())
        .filter(|number: &f64| number.is_finite())
        .unwrap_or(default)
}
