//! What a material does to an item, as far as that can be told without running a shader.

use super::{resources::Resources, syntax::ResourceId};
use crate::{
    art::has_extension,
    base::{Blend, Diagnostic},
};

/// The values of `CanvasItemMaterial.light_mode`.
const UNSHADED: i32 = 1;
const LIGHT_ONLY: i32 = 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Material {
    pub blend: Blend,
    /// Whether a `CanvasModulate` leaves it alone.
    pub is_unshaded: bool,
    pub effect: Effect,
}

/// How far an item without its material is from the item with it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Effect {
    #[default]
    None,
    /// A shader moves or recolours the texture, which is still the better part of the picture.
    Adorns,
    /// As `Adorns`, but it may also make an opaque texture see-through.
    Cuts,
    /// What shows has little to do with the texture.
    Replaces,
}

impl Material {
    pub fn read(resources: &mut Resources<'_, '_>, id: ResourceId) -> Result<Self, Diagnostic> {
        let Some(material) = resources.read(id)? else { return Ok(Self::default()) };
        let fields = &material.fields;
        if material.class != "CanvasItemMaterial" {
            let Some(shader) = fields.resource("shader") else { return Ok(Self::default()) };
            return Ok(code(resources, shader)?
                .map_or(Self { effect: Effect::Cuts, ..Self::default() }, |code| of_code(&code)));
        }
        let light_mode = fields.mode("light_mode", 0);
        let blend = match fields.mode("blend_mode", 0) {
            1 => Some(Blend::Add),
            2 => None,
            3 => Some(Blend::Multiply),
            _ => Some(Blend::Normal),
        };
        let effect = if blend.is_none() || light_mode == LIGHT_ONLY { Effect::Replaces } else { Effect::None };
        Ok(Self { blend: blend.unwrap_or_default(), is_unshaded: light_mode == UNSHADED, effect })
    }
}

fn code(resources: &mut Resources<'_, '_>, shader: ResourceId) -> Result<Option<String>, Diagnostic> {
    if let Some(shader) = resources.read(shader)? {
        return Ok(shader.fields.text("code").map(str::to_owned));
    }
    let file = resources.existing_file(shader).filter(|file| has_extension(file, &["gdshader", "shader"]));
    Ok(file.and_then(|file| resources.importer.read_text(&file, "shader").ok()))
}

fn of_code(code: &str) -> Material {
    let lines = code.lines().map(|line| line.split("//").next().unwrap_or_default());
    let words: Vec<_> = lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
    let blend = [("blend_add", Blend::Add), ("blend_mul", Blend::Multiply)].into_iter().find(|(word, _)| has(&[word]));
    let effect = if has(&["hint_screen_texture", "SCREEN_TEXTURE", "blend_sub"]) {
        Effect::Replaces
    } else if !has(&["COLOR", "discard"]) {
        Effect::Adorns
    } else if has(&["discard"]) || code.contains(".a") || code.contains("vec4(") {
        Effect::Cuts
    } else {
        Effect::Adorns
    };
    Material { blend: blend.map_or(Blend::Normal, |(_, blend)| blend), is_unshaded: has(&["unshaded"]), effect }
}
