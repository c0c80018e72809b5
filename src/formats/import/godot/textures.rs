//! Reading Godot's kinds of texture.

use std::path::Path;

use foldhash::HashMap;
use glam::{DVec2, Vec4};

use super::{
    resources::{Resource, Resources},
    syntax::{Fields, ResourceId},
    texture::{ImageFile, Paint, Texture},
};
use crate::{
    art::{Image, has_extension},
    base::{Diagnostic, Rect},
    scene::Filter,
};

/// Textures within textures. Files that name each other would have no end.
const MAX_NESTING: usize = 16;
const MAX_STOPS: usize = 256;
/// The `interpolation_mode` of a gradient that has steps.
const CONSTANT: i32 = 1;

/// Those that have been read. `None` for one that is missing, or of a kind that we cannot draw.
#[derive(Default)]
pub(super) struct Textures(HashMap<ResourceId, Option<Texture>>);

impl Textures {
    pub fn get(&mut self, resources: &mut Resources<'_, '_>, id: ResourceId) -> Result<Option<Texture>, Diagnostic> {
        self.nested(resources, Some(id), 0)
    }

    fn nested(
        &mut self,
        resources: &mut Resources<'_, '_>,
        id: Option<ResourceId>,
        depth: usize,
    ) -> Result<Option<Texture>, Diagnostic> {
        let Some(id) = id.filter(|_| depth < MAX_NESTING) else { return Ok(None) };
        if !self.0.contains_key(&id) {
            let texture = match (resources.read(id)?, resources.existing_file(id)) {
                (Some(resource), _) => self.of_resource(resources, &resource, depth)?,
                (None, Some(file)) if Image::has_known_extension(&file) => Some(of_image(resources, &file)?),
                _ => None,
            };
            self.0.insert(id, texture);
        }
        Ok(self.0[&id].clone())
    }

    fn of_resource(
        &mut self,
        resources: &mut Resources<'_, '_>,
        Resource { class, fields }: &Resource,
        depth: usize,
    ) -> Result<Option<Texture>, Diagnostic> {
        let inner = match &**class {
            "AtlasTexture" => fields.resource("atlas"),
            "CanvasTexture" => fields.resource("diffuse_texture"),
            "AnimatedTexture" => fields.resource("frame_0/texture"),
            "CompressedTexture2D" | "StreamTexture" => fields.text("load_path").map(|copy| resources.source_of(copy)),
            "GradientTexture" | "GradientTexture1D" | "GradientTexture2D" => {
                let gradient = resources.linked(fields, "gradient")?;
                return Ok(gradient.and_then(|gradient| of_gradient(class, fields, &gradient.fields)));
            }
            _ => None,
        };
        let texture = self.nested(resources, inner, depth + 1)?;
        Ok(if class == "AtlasTexture" { texture.map(|atlas| of_atlas(&atlas, fields)) } else { texture })
    }
}

fn of_image(resources: &mut Resources<'_, '_>, file: &Path) -> Result<Texture, Diagnostic> {
    let image = resources.importer.image(file)?;
    let settings = resources.import_settings(file);
    let mut size = image.size().as_dvec2();
    if has_extension(file, &["svg"]) {
        size *= settings.number("svg/scale").unwrap_or(1.0);
    }
    let limit = settings.number("process/size_limit").or(settings.number("size_limit")).filter(|&limit| limit > 0.0);
    if let Some(limit) = limit {
        size *= (limit / size.max_element()).min(1.0);
    }
    let file = ImageFile {
        relative_path: resources.importer.relative_path(file),
        image,
        filter: settings.is_off("flags/filter").then_some(Filter::Nearest),
        repeats: settings.mode("flags/repeat", 0) > 0,
    };
    Ok(Texture::new(size.round().max(DVec2::ONE), Paint::Image(file)))
}

fn of_atlas(atlas: &Texture, fields: &Fields) -> Texture {
    let texture = atlas.cropped(fields.rect("region").unwrap_or(atlas.whole()));
    let Some(&[left, top, width, height]) = fields.numbers("margin").as_deref() else { return texture };
    let size = (texture.size + DVec2::new(width, height)).max(DVec2::ONE);
    Texture { size, ..texture.moved(DVec2::new(left, top)) }.cropped(Rect { min: DVec2::ZERO, max: size })
}

/// Only a linear gradient along an axis.
fn of_gradient(class: &str, fields: &Fields, gradient: &Fields) -> Option<Texture> {
    let is_linear = fields.mode("fill", 0) == 0;
    let from = fields.pair("fill_from").unwrap_or_default();
    let to = fields.pair("fill_to").unwrap_or(DVec2::X);
    let mut colors = gradient.colors("colors");
    if colors.is_empty() {
        colors = vec![Vec4::W, Vec4::ONE];
    }
    let is_plain = colors.iter().all(|&color| color == colors[0]);
    // Points that were dragged by hand are seldom quite in line.
    let axis = (to - from).abs().max_position();
    if !is_plain && (!is_linear || (to - from).abs().min_element() > (to - from).abs().max_element() * 0.05) {
        return None;
    }
    let offsets = gradient.numbers("offsets").unwrap_or_else(|| vec![0.0, 1.0]);
    let mut stops: Vec<_> = offsets.into_iter().zip(colors).take(MAX_STOPS).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    if gradient.mode("interpolation_mode", 0) == CONSTANT {
        let steps = stops.windows(2).flat_map(|pair| [pair[0], (pair[1].0, pair[0].1)]);
        stops = steps.chain(stops.last().copied()).collect();
    }
    for (at, _) in &mut stops {
        *at = from.lerp(to, *at)[axis];
    }
    if to[axis] < from[axis] {
        stops.reverse();
    }
    let default = match class {
        "GradientTexture2D" => DVec2::splat(64.0),
        "GradientTexture1D" => DVec2::new(256.0, 1.0),
        _ => DVec2::new(2048.0, 1.0),
    };
    let size = DVec2::new(fields.number("width").unwrap_or(default.x), fields.number("height").unwrap_or(default.y));
    (!stops.is_empty()).then(|| Texture::new(size.max(DVec2::ONE), Paint::Gradient { axis, stops }))
}
