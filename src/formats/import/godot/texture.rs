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
    Image { written: String, size: DVec2, part: Rect, filter: Option<Filter>, repeats: bool },
    /// Its colours at places from 0 to 1 along `axis`.
    Ramp { size: DVec2, axis: usize, stops: Vec<(f64, Vec4)> },
}

#[derive(Default)]
pub(super) struct Textures(HashMap<PathBuf, Texture>);

/// Some of an image's pixels on one axis, and the part of a region that they fill.
#[derive(Clone, Copy)]
struct Stretch {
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
            Resource::File(file) if Image::is_named(file) => {
                let (size, flags) = (importer.image(file)?.size().as_dvec2(), project.flags(importer, file));
                let texture = Texture::Image {
                    written: importer.relative_path(file)?,
                    size,
                    part: Rect { min: DVec2::ZERO, max: size },
                    filter: (flags.switch("flags/filter") == Some(false)).then_some(Filter::Nearest),
                    repeats: flags.number("flags/repeat") == Some(1.0),
                };
                Ok(Some(self.0.entry(file.clone()).or_insert(texture).clone()))
            }
            Resource::Inline { class, fields, links } if class == "AtlasTexture" => {
                let atlas = links.get("atlas").filter(|atlas| matches!(atlas, Resource::File(_)));
                let mut texture = atlas.map_or(Ok(None), |atlas| self.get(importer, project, atlas))?;
                if let Some((Texture::Image { part, .. }, region)) = texture.as_mut().zip(rect(fields, "region")) {
                    *part = region;
                }
                Ok(texture)
            }
            Resource::Inline { class, fields, links } if class.starts_with("GradientTexture") => {
                Ok(ramp(class, fields, links))
            }
            _ => Ok(None),
        }
    }
}

/// A `Rect2` that has an area.
pub(super) fn rect(fields: &Fields, key: &str) -> Option<Rect> {
    let [x, y, width, height] = fields.four(key).filter(|[.., width, height]| width.min(*height) > 0.0)?;
    Some(Rect { min: DVec2::new(x, y), max: DVec2::new(x + width, y + height) })
}

/// Only a linear gradient along an axis.
fn ramp(class: &str, fields: &Fields, links: &Links) -> Option<Texture> {
    let Resource::Inline { fields: gradient, .. } = links.get("gradient")? else { return None };
    let (from, to) = (fields.pair("fill_from").unwrap_or_default(), fields.pair("fill_to").unwrap_or(DVec2::X));
    let axis = [0, 1]
        .into_iter()
        .find(|&axis| (to - from)[1 - axis].abs() < 0.01 && fields.number("fill").unwrap_or(0.0) == 0.0)?;
    let colors = gradient.numbers("colors").unwrap_or_else(|| vec![0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0]);
    let colors = colors.as_chunks().0.iter().map(|&color| glam::DVec4::from_array(color).as_vec4());
    let places = gradient
        .numbers("offsets")
        .unwrap_or_else(|| vec![0.0, 1.0])
        .into_iter()
        .map(|offset| from.lerp(to, offset)[axis].clamp(0.0, 1.0));
    let mut stops: Vec<_> = places.zip(colors).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    let usual = if class.ends_with("2D") { DVec2::splat(64.0) } else { DVec2::new(256.0, 1.0) };
    let size = DVec2::new(fields.number("width").unwrap_or(usual.x), fields.number("height").unwrap_or(usual.y));
    Some(Texture::Ramp {
        size,
        axis,
        stops: [vec![(0.0, stops.first()?.1)], stops.clone(), vec![(1.0, stops.last()?.1)]].concat(),
    })
}

impl Texture {
    pub fn size(&self) -> DVec2 {
        match self {
            Self::Image { part, .. } => part.size(),
            Self::Ramp { size, .. } => *size,
        }
    }

    /// Whether [`Self::imported`] would stop short of filling `region`.
    pub fn has_too_many_copies(&self, region: Rect, is_repeated: bool) -> bool {
        self.grid(region, is_repeated).is_some_and(|[columns, rows]| columns.len() * rows.len() > MAX_COPIES)
    }

    fn grid(&self, region: Rect, is_repeated: bool) -> Option<[Vec<Stretch>; 2]> {
        let Self::Image { size, part, repeats, .. } = self else { return None };
        let span = |axis: usize| region.span(axis).map(|end| end + part.min[axis]);
        Some([0, 1].map(|axis| stretches(span(axis), size[axis], is_repeated || *repeats)))
    }

    /// A node of the size of `region` that shows it. Beyond the image, that repeats or else its edge is drawn out.
    pub fn imported(&self, region: Rect, is_repeated: bool) -> ImportedNode {
        let whole = region.size();
        let mut pieces: Vec<_> = match self {
            Self::Image { written, size, filter, .. } => {
                let [columns, rows] = self.grid(region, is_repeated).unwrap_or_default();
                let piece = |(x, y): (&Stretch, &Stretch)| {
                    let (pixels, place) =
                        (Rect::from_spans(0, x.pixels, y.pixels), Rect::from_spans(0, x.place, y.place));
                    let mut node = Node::new()
                        .with_position((place.min.x, whole.y - place.max.y))
                        .with_size(place.size())
                        .with_filter(*filter);
                    node.set_region(
                        (pixels.size() != *size)
                            .then(|| Region { origin: pixels.min.as_uvec2(), size: pixels.size().as_uvec2() }),
                    );
                    ImportedNode { art: Art::Image(written.clone(), None), ..node.into() }
                };
                rows.iter().flat_map(|y| columns.iter().map(move |x| (x, y))).take(MAX_COPIES).map(piece).collect()
            }
            Self::Ramp { axis, stops, .. } => {
                let band = |pair: &[(f64, Vec4)]| {
                    let ([start, end], [top, bottom]) =
                        ([0, 1].map(|end| pair[end].0 * whole[*axis]), [0, 1].map(|end| Color::from_vec4(pair[end].1)));
                    let node =
                        Node::new().with_content(Gradient { top, bottom }).with_size((whole[1 - axis], end - start));
                    ImportedNode::from(if *axis == 1 {
                        node.with_position((0.0, whole.y - end))
                    } else {
                        node.with_position((end, 0.0)).with_rotation(-90.0)
                    })
                };
                stops.windows(2).filter(|pair| pair[1].0 > pair[0].0).map(band).collect()
            }
        };
        let is_one = matches!(&pieces[..], [only] if only.node.position() == DVec2::ZERO);
        if is_one { pieces.remove(0) } else { ImportedNode { children: pieces, ..Node::new().with_size(whole).into() } }
    }
}

/// Covers `low` to `high` of an image that is `length` pixels long.
fn stretches([low, high]: [f64; 2], length: f64, repeats: bool) -> Vec<Stretch> {
    let (mut stretches, mut at) = (Vec::new(), low);
    while at < high && stretches.len() <= MAX_COPIES {
        let copy = (at / length).floor() * length;
        let (end, pixels) = match high.min(copy + length) {
            end if repeats || copy == 0.0 => {
                let first = (at - copy).round().min(length - 1.0);
                (end, [first, (end - copy).round().max(first + 1.0)])
            }
            _ if copy < 0.0 => (high.min(0.0), [0.0, 1.0]),
            _ => (high, [length - 1.0, length]),
        };
        stretches.push(Stretch { pixels, place: [at - low, end - low] });
        at = end;
    }
    stretches
}
