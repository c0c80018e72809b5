//! A paint program's file: a stack of layers on a canvas. Each reader in `formats::paint` fills this one model.

mod compositor;
mod flatten;
mod in_place;
mod layer;
mod modes;
mod overlays;
mod raster;
mod width;

use std::{
    collections::VecDeque,
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use foldhash::{HashMap, HashSet};
use glam::UVec2;

use self::{
    flatten::Subject,
    in_place::InPlace,
    layer::{clipping_groups, split_off_clipped},
    overlays::Arrangement,
};
pub(crate) use self::{
    layer::{Adjustment, Cel, Mask, Paint, PaintLayer, node_layers},
    modes::{Eraser, Light, Mix, PaintMode, from_linear, luma, to_linear, with_luma},
};
use super::{ColorProfiles, Image, ImageError, Region, color_space::ColorSpace};
use crate::base::Diagnostic;

/// The pixels that all layers may hold.
pub(crate) const MAX_STORED_PIXELS: u64 = 1 << 29;
/// The pixels that all layers may come to if each is as large as the canvas.
pub(crate) const MAX_CANVAS_PIXELS: u64 = 1 << 33;

pub(crate) struct Painting {
    pub canvas: UVec2,
    /// From the back to the front.
    pub layers: Vec<PaintLayer>,
    /// The seconds of each frame. There is at least one.
    durations: Vec<f64>,
    /// `None` for sRGB.
    color_space: Option<ColorSpace>,
    light: Light,
    /// See [`Arrangement::hindmost_nodes`].
    hindmost_nodes: Vec<usize>,
    /// Those flattened so far, so that an unchanged file gives the very same images.
    pictures: Mutex<HashMap<PictureKey, Picture>>,
}

#[derive(PartialEq, Eq, Hash)]
struct PictureKey {
    /// Empty for the whole painting.
    reference: String,
    is_converted: bool,
}

/// A layer or group, flattened.
#[derive(Clone)]
pub(crate) struct Picture {
    /// As high as the canvas, or one such cell under another if it is animated.
    pub image: Image,
    pub cell: UVec2,
    /// The cell and the seconds of each frame. Empty if it is not animated.
    pub frames: Vec<(u16, f64)>,
    /// What is drawn otherwise than the paint program does.
    pub warnings: Vec<String>,
}

impl Painting {
    pub const EXTENSIONS: &[&str] = &["aseprite", "ase", "psd", "psb", "kra", "ora"];

    /// Whether `path` is named like a paint file.
    pub fn has_known_extension(path: &Path) -> bool {
        super::has_extension(path, Self::EXTENSIONS)
    }

    pub fn new(
        canvas: UVec2,
        mut layers: Vec<PaintLayer>,
        durations: Vec<f64>,
        color_space: Option<ColorSpace>,
    ) -> Self {
        assign_references(&mut layers, "", &mut HashSet::default());
        assign_roles(&mut layers);
        let arrangement = Arrangement::of(&layers);
        let hindmost_nodes = arrangement.hindmost_nodes(canvas);
        // An overlay may make a layer look more opaque than its node's opacity would allow.
        let overlaid = arrangement.overlaid_references(&hindmost_nodes);
        move_opacity_into_images(&mut layers, &|layer| overlaid.contains(&layer.reference));
        Self {
            canvas,
            layers,
            durations,
            color_space,
            light: Light::AsStored,
            hindmost_nodes,
            pictures: Mutex::default(),
        }
    }

    /// For sRGB layers that the paint program blends in linear light.
    pub fn in_linear_light(canvas: UVec2, mut layers: Vec<PaintLayer>, durations: Vec<f64>) -> Self {
        // A node's opacity acts on sRGB values.
        move_opacity_into_images(&mut layers, &|_| true);
        Self { light: Light::Linear, ..Self::new(canvas, layers, durations, None) }
    }

    /// Every layer and group that a scene can name, each with the layers that its image takes in.
    pub fn all_layers(&self) -> Vec<&[PaintLayer]> {
        let mut all = Vec::new();
        let mut stacks = VecDeque::from([&self.layers[..]]);
        while let Some(stack) = stacks.pop_front() {
            for layers in node_layers(stack) {
                all.push(layers);
                all.extend(clipping_groups(split_off_clipped(layers).1));
            }
            stacks.extend(stack.iter().map(PaintLayer::children));
        }
        all
    }

    /// The layer of this reference or, failing that, name; without one, the whole painting. `None` if there is no such layer.
    pub fn picture(&self, reference: Option<&str>, profiles: ColorProfiles) -> Option<Result<Picture, ImageError>> {
        let layers = match reference {
            Some(reference) => Some(self.find_layer(reference)?),
            None => None,
        };
        let color_space = match profiles {
            ColorProfiles::Convert => self.color_space.as_ref(),
            ColorProfiles::GammaOnly | ColorProfiles::Ignore => None,
        };
        Some(self.cached_picture(layers, color_space))
    }

    /// With the layers that its image takes in.
    fn find_layer(&self, reference: &str) -> Option<&[PaintLayer]> {
        let all = self.all_layers();
        let by_reference = all.iter().find(|layers| layers[0].reference == reference);
        by_reference.or_else(|| all.iter().find(|layers| layers[0].name == reference)).copied()
    }

    fn cached_picture(
        &self,
        layers: Option<&[PaintLayer]>,
        color_space: Option<&ColorSpace>,
    ) -> Result<Picture, ImageError> {
        let reference = layers.map_or_else(String::new, |layers| layers[0].reference.clone());
        let key = PictureKey { reference, is_converted: color_space.is_some() };
        if let Some(picture) = self.pictures().get(&key) {
            return Ok(picture.clone());
        }
        // The lock is not held meanwhile, so that layers are flattened in parallel.
        let subject = layers.map_or(Subject::Stack(&self.layers), |layers| self.subject(layers));
        let picture = flatten::picture(self, &subject, color_space)?;
        self.pictures().insert(key, picture.clone());
        Ok(picture)
    }

    fn subject<'a>(&'a self, layers: &'a [PaintLayer]) -> Subject<'a> {
        match InPlace::find(layers, &Arrangement::of(&self.layers), &self.hindmost_nodes, self.light) {
            Some(in_place) => Subject::InPlace(in_place),
            None => Subject::Layer(split_off_clipped(layers).0),
        }
    }

    fn pictures(&self) -> MutexGuard<'_, HashMap<PictureKey, Picture>> {
        self.pictures.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// `prefix` is the reference of the group that holds `layers`, with its `/`.
fn assign_references(layers: &mut [PaintLayer], prefix: &str, taken: &mut HashSet<String>) {
    for layer in layers {
        let path = format!("{prefix}{}", layer.name);
        let mut reference = path.clone();
        let mut number = 1;
        while reference.is_empty() || taken.contains(&reference) {
            number += 1;
            reference = format!("{path} ({number})");
        }
        taken.insert(reference.clone());
        if let Paint::Group(children) = &mut layer.paint {
            assign_references(children, &format!("{reference}/"), taken);
        }
        layer.reference = reference;
    }
}

fn assign_roles(layers: &mut [PaintLayer]) {
    for layer in layers {
        if let Paint::Group(children) = &mut layer.paint {
            assign_roles(children);
        }
        layer.role = layer.find_role();
    }
}

fn move_opacity_into_images(layers: &mut [PaintLayer], is_chosen: &impl Fn(&PaintLayer) -> bool) {
    for layer in layers {
        if let Paint::Group(children) = &mut layer.paint {
            move_opacity_into_images(children, is_chosen);
        }
        if layer.opacity < 1.0 && is_chosen(layer) {
            layer.masks.push(Mask::uniform(layer.opacity));
            layer.opacity = 1.0;
        }
    }
}

impl From<Image> for Picture {
    fn from(image: Image) -> Self {
        Self { cell: image.size(), image, frames: Vec::new(), warnings: Vec::new() }
    }
}

impl Picture {
    pub fn first_frame(&self) -> Image {
        self.image.cut(Region::of_size(self.cell), self.cell)
    }
}

/// The warning for one of a picture's [`warnings`](Picture::warnings).
pub(crate) fn undrawn_warning(file: &Path, what: &str) -> Diagnostic {
    Diagnostic::warning(format!("in `{}`, {what}", file.display())).hint("merge or rasterise it in the paint program")
}

/// The file, and the layer after the `#` that follows a paint file's name. Any other `#` is part of a name.
pub(crate) fn split_reference(written: &str) -> (&str, Option<&str>) {
    let mut splits = written.match_indices('#').map(|(at, _)| (&written[..at], Some(&written[at + 1..])));
    splits.find(|(file, _)| Painting::has_known_extension(file.as_ref())).unwrap_or((written, None))
}
