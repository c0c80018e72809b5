//! Reads Krita's own files: a ZIP archive with a `maindoc.xml`, and a file of tiles for each layer and mask.

mod animation;
mod layers;
pub(super) mod modes;
mod pixel_format;
mod tiles;

use base64::Engine;
use foldhash::HashMap;
use glam::UVec2;
use roxmltree::Node;

use self::{animation::Timeline, pixel_format::PixelFormat};
use super::{
    PixelBudget,
    archive::{Archive, child, number, parse_xml},
    check_pixels,
    colors::{Converter, Model},
    damaged, filled,
};
use crate::art::{
    ImageError, Painting,
    color_space::ColorSpace,
    decode::check_size,
    painting::{Paint, PaintLayer},
};

const MAIN_DOCUMENT: &str = "maindoc.xml";
/// Of one ICC profile.
const MAX_PROFILE_BYTES: u64 = 4 << 20;

/// What the layers are read from.
struct File<'a> {
    archive: &'a Archive<'a>,
    /// The folder in the archive that has the layers' files, with its `/`.
    layer_folder: String,
    canvas: UVec2,
    timeline: Timeline,
    /// By the `filename` of each paint layer whose colour model we know.
    formats: HashMap<&'a str, PixelFormat>,
    /// That of the image's profile.
    profile_name: &'a str,
    /// For colours in the image's own space.
    image_converter: Converter,
    budget: PixelBudget,
}

/// The name of a colour model with its depth, and a profile.
type Space<'a> = (&'a str, Vec<u8>);

pub(super) fn is_krita(archive: &Archive<'_>) -> bool {
    archive.length(MAIN_DOCUMENT).is_some() || archive.read_start("mimetype", 16) == b"application/x-kr"
}

pub(super) fn read(archive: &Archive<'_>) -> Result<Painting, ImageError> {
    if archive.length(MAIN_DOCUMENT).is_none() {
        return Err(damaged(format!("it lacks {MAIN_DOCUMENT}, in which a Krita file lists its layers")));
    }
    let text = archive.read_text(MAIN_DOCUMENT)?;
    let document = parse_xml(MAIN_DOCUMENT, &text)?;
    let image = child(document.root_element(), "IMAGE").ok_or_else(|| damaged("it has no image"))?;
    let canvas = check_size(number(image, "width", 0.0) as u32, number(image, "height", 0.0) as u32)?;
    let elements: Vec<_> = image.descendants().filter(|node| node.has_tag_name("layer")).collect();
    check_pixels(0, canvas, elements.len())?;

    let folder = image_folder(archive);
    let image_model = image.attribute("colorspacename").unwrap_or("RGBA");
    let image_space = (image_model, archive.read_start(&format!("{folder}/annotations/icc"), MAX_PROFILE_BYTES));
    let layer_folder = format!("{folder}/layers/");
    let layers_by_space = layers_by_space(archive, &layer_folder, &elements, &image_space);
    let model = PixelFormat::model_of(image_model).unwrap_or(Model::Rgb);
    let color_space = ColorSpace::from_icc(&image_space.1);
    let is_linear = color_space.as_ref().is_some_and(ColorSpace::is_linear);
    // Layers are blended in the image's own space if they are all in it, and if 8 bits can hold it.
    let is_kept = matches!(model, Model::Rgb | Model::Grey)
        && !is_linear
        && layers_by_space.keys().all(|space| *space == image_space);
    let converter = |model, icc: &[u8]| {
        if is_kept { Converter::without_profile(model) } else { Converter::from_profile(model, icc) }
    };
    let mut formats = HashMap::default();
    for ((name, icc), filenames) in &layers_by_space {
        if let Some(format) = PixelFormat::new(name, |model| converter(model, icc)) {
            formats.extend(filenames.iter().map(|&filename| (filename, format.clone())));
        }
    }
    let file = File {
        archive,
        layer_folder,
        canvas,
        timeline: Timeline::of(image),
        formats,
        profile_name: image.attribute("profile").unwrap_or_default(),
        image_converter: converter(model, &image_space.1),
        budget: PixelBudget::default(),
    };

    let mut layers = file.layers(image, 0)?;
    if let Some(format) = PixelFormat::new(image_model, |_| file.image_converter.clone())
        && let Some(color) = background_color(image, &format)
    {
        layers.insert(0, PaintLayer::new("Background color", Paint::still(Some(filled(canvas, color)))));
    }
    let durations = file.timeline.durations();
    Ok(if is_linear {
        Painting::in_linear_light(canvas, layers, durations)
    } else {
        Painting::new(canvas, layers, durations, color_space.filter(|_| is_kept))
    })
}

/// It is named after the image, but not in the same encoding on every system.
fn image_folder(archive: &Archive<'_>) -> String {
    let folder = |name: String| {
        let (folder, _) = name.rsplit_once("/layers/").or_else(|| name.rsplit_once("/annotations/"))?;
        Some(folder.to_owned())
    };
    archive.names().find_map(folder).unwrap_or_default()
}

/// The `filename`s of the paint layers among `elements`.
fn layers_by_space<'a>(
    archive: &Archive<'_>,
    layer_folder: &str,
    elements: &[Node<'a, '_>],
    (image_model, image_profile): &Space<'a>,
) -> HashMap<Space<'a>, Vec<&'a str>> {
    let mut found: HashMap<_, Vec<_>> = HashMap::default();
    for element in elements.iter().filter(|element| element.attribute("nodetype") == Some("paintlayer")) {
        let filename = element.attribute("filename").unwrap_or_default();
        let model = element.attribute("colorspacename").unwrap_or(image_model);
        let own_profile = archive.read_start(&format!("{layer_folder}{filename}.icc"), MAX_PROFILE_BYTES);
        let profile = if own_profile.is_empty() { image_profile.clone() } else { own_profile };
        found.entry((model, profile)).or_default().push(filename);
    }
    found
}

/// The colour behind all layers, unless it is transparent.
fn background_color(image: Node<'_, '_>, format: &PixelFormat) -> Option<[u8; 4]> {
    let encoded = child(image, "ProjectionBackgroundColor")?.attribute("ColorData")?;
    let stored = base64::engine::general_purpose::STANDARD.decode(encoded).ok()?;
    format.pixel(&stored).filter(|color| color[3] > 0)
}
