//! A texture, or a part of one, as nodes that fill a box.

use std::path::PathBuf;

use foldhash::HashMap;
use glam::{DVec2, Vec4};

use super::{
    Importer,
    project::Project,
    syntax::Fields,
    tree::{Links, Resource},
};
use crate::{
    art::{Image, Region},
    base::{Color, Diagnostic, Rect},
    formats::import::outline::{Art, ImportedNode},
    scene::{Filter, Gradient, Node},
};

/// The most times that a region repeats its image.
pub(super) const MAX_COPIES: usize = 16_384;

#[derive(Clone)]
pub(super) enum Texture {
    /// With the part of it that is the texture, in pixels from its top left.
    Image { relative_path: String, size: DVec2, part: Rect, filter: Option<Filter>, repeats: bool },
    /// Its colours at places from 0 to 1 along `axis`.
    Gradient { size: DVec2, axis: usize, stops: Vec<(f64, Vec4)> },
}

#[derive(Default)]
pub(super) struct Textures(HashMap<PathBuf, Texture>);

/// Some of an image's pixels on one axis, and the part of a region that they fill.
#[derive(Clone, Copy)]
struct Segment {
    pixels: [f64; 2],
    place: [f64; 2],
}

impl Textures {
    /// `None` if it is of a kind that we cannot read.
    pub fn get(
        &mut self,
        importer: &mut Importer<'_>,
        project: &Project,
        resource: &Resource,
    ) -> Result<Option<Texture>, Diagnostic> {
        match resource {
            Resource::File(file) if self.0.contains_key(file) => Ok(self.0.get(file).cloned()),
            Resource::File(file) if Image::has_known_extension(file) => {
                let size = importer.image(file)?.size().as_dvec2();
                let flags = project.flags(importer, file);
                let texture = Texture::Image {
                    relative_path: importer.relative_path(file)?,
                    size,
                    part: Rect { min: DVec2::ZERO, max: size },
                    filter: (flags.boolean("flags/filter") == Some(false)).then_some(Filter::Nearest),
                    repeats: flags.number("flags/repeat") == Some(1.0),
                };
                self.0.insert(file.clone(), texture.clone());
                Ok(Some(texture))
            }
            Resource::Inline { class, fields, links } if class == "AtlasTexture" => {
                let Some(atlas @ Resource::File(_)) = links.get("atlas") else { return Ok(None) };
                let mut texture = self.get(importer, project, atlas)?;
                if let Some(Texture::Image { part, .. }) = &mut texture
                    && let Some(region) = rect(fields, "region")
                {
                    *part = region;
                }
                Ok(texture)
            }
            Resource::Inline { class, fields, links } if class.starts_with("GradientTexture") => {
                Ok(gradient_texture(class, fields, links))
            }
            _ => Ok(None),
        }
    }
}

/// A `Rect2` that has an area.
pub(super) fn rect(fields: &Fields, key: &str) -> Option<Rect> {
    let [x, y, width, height] = fields.four_numbers(key).filter(|[.., width, height]| width.min(*height) > 0.0)?;
    Some(Rect { min: DVec2::new(x, y), max: DVec2::new(x + width, y + height) })
}

/// Only a linear gradient along an axis.
fn gradient_texture(class: &str, fields: &Fields, links: &Links) -> Option<Texture> {
    let Resource::Inline { fields: gradient, .. } = links.get("gradient")? else { return None };
    let is_linear = fields.number("fill").unwrap_or(0.0) == 0.0;
    if !is_linear {
        return None;
    }
    let from = fields.pair("fill_from").unwrap_or_default();
    let to = fields.pair("fill_to").unwrap_or(DVec2::X);
    let axis = (0..2).find(|&axis| (to - from)[1 - axis].abs() < 0.01)?;
    let colors = gradient.numbers("colors").unwrap_or_else(|| vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
    let colors = colors.as_chunks().0.iter().map(|&color| glam::DVec4::from_array(color).as_vec4());
    let offsets = gradient.numbers("offsets").unwrap_or_else(|| vec![0.0, 1.0]);
    let places = offsets.into_iter().map(|offset| from.lerp(to, offset)[axis].clamp(0.0, 1.0));
    let mut stops: Vec<_> = places.zip(colors).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    // The colours at the ends go on to the texture's edges.
    stops.insert(0, (0.0, stops.first()?.1));
    stops.push((1.0, stops.last()?.1));
    let default = if class.ends_with("2D") { DVec2::splat(64.0) } else { DVec2::new(256.0, 1.0) };
    let size = DVec2::new(fields.number("width").unwrap_or(default.x), fields.number("height").unwrap_or(default.y));
    Some(Texture::Gradient { size, axis, stops })
}

impl Texture {
    pub fn size(&self) -> DVec2 {
        match self {
            Self::Image { part, .. } => part.size(),
            Self::Gradient { size, .. } => *size,
        }
    }

    /// Whether [`Self::import`] would stop short of filling `region`.
    pub fn has_too_many_copies(&self, region: Rect, is_repeated: bool) -> bool {
        self.grid(region, is_repeated).is_some_and(|[columns, rows]| columns.len() * rows.len() > MAX_COPIES)
    }

    fn grid(&self, region: Rect, is_repeated: bool) -> Option<[Vec<Segment>; 2]> {
        let Self::Image { size, part, repeats, .. } = self else { return None };
        let span = |axis: usize| region.span(axis).map(|end| end + part.min[axis]);
        Some([0, 1].map(|axis| segments(span(axis), size[axis], is_repeated || *repeats)))
    }

    /// A node of the size of `region` that shows it. Beyond the image, that repeats or else its edge is drawn out.
    pub fn import(&self, region: Rect, is_repeated: bool) -> ImportedNode {
        let whole = region.size();
        let mut pieces: Vec<_> = match self {
            Self::Image { relative_path, size, filter, .. } => {
                let [columns, rows] = self.grid(region, is_repeated).unwrap_or_default();
                let piece = |(column, row): (&Segment, &Segment)| {
                    let pixels = Rect::from_spans(0, column.pixels, row.pixels);
                    let place = Rect::from_spans(0, column.place, row.place);
                    let mut node = Node::new()
                        .with_position((place.min.x, whole.y - place.max.y))
                        .with_size(place.size())
                        .with_filter(*filter);
                    if pixels.size() != *size {
                        node.set_region(Region { origin: pixels.min.as_uvec2(), size: pixels.size().as_uvec2() });
                    }
                    ImportedNode { art: Art::Image(relative_path.clone(), None), ..node.into() }
                };
                let cells = rows.iter().flat_map(|row| columns.iter().map(move |column| (column, row)));
                cells.take(MAX_COPIES).map(piece).collect()
            }
            Self::Gradient { axis, stops, .. } => {
                let pairs = stops.windows(2).filter(|pair| pair[1].0 > pair[0].0);
                pairs.map(|pair| gradient_between(pair[0], pair[1], *axis, whole).into()).collect()
            }
        };
        let is_one = matches!(&pieces[..], [only] if only.node.position() == DVec2::ZERO);
        if is_one { pieces.remove(0) } else { ImportedNode { children: pieces, ..Node::new().with_size(whole).into() } }
    }
}

/// The part between two stops of a gradient that runs along `axis` of a box of `size`.
fn gradient_between(from: (f64, Vec4), to: (f64, Vec4), axis: usize, size: DVec2) -> Node {
    let start = from.0 * size[axis];
    let end = to.0 * size[axis];
    let gradient = Gradient { top: Color::from_vec4(from.1), bottom: Color::from_vec4(to.1) };
    let node = Node::new().with_content(gradient).with_size((size[1 - axis], end - start));
    if axis == 1 {
        node.with_position((0.0, size.y - end))
    } else {
        node.with_position((end, 0.0)).with_rotation(-90.0)
    }
}

/// Covers `low` to `high` of an image that is `length` pixels long.
fn segments([low, high]: [f64; 2], length: f64, repeats: bool) -> Vec<Segment> {
    let mut segments = Vec::new();
    let mut at = low;
    while at < high && segments.len() <= MAX_COPIES {
        let copy_start = (at / length).floor() * length;
        let end;
        let pixels;
        if repeats || copy_start == 0.0 {
            end = high.min(copy_start + length);
            let first = (at - copy_start).round().min(length - 1.0);
            pixels = [first, (end - copy_start).round().max(first + 1.0)];
        } else if copy_start < 0.0 {
            end = high.min(0.0);
            pixels = [0.0, 1.0];
        } else {
            end = high;
            pixels = [length - 1.0, length];
        }
        segments.push(Segment { pixels, place: [at - low, end - low] });
        at = end;
    }
    segments
}
