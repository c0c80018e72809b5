//! A paint program's file: a stack of layers on a canvas. Each reader in `formats::paint` fills this one model.

mod compositor;
mod flatten;

use std::{
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use foldhash::{HashMap, HashSet};
use glam::{IVec2, UVec2};

use self::compositor::Subject;
use super::{ColorProfiles, Image, ImageError, Region, color_space::ColorSpace};
use crate::base::{Blend, Diagnostic};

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
    /// Those flattened so far, so that an unchanged file gives the very same images.
    pictures: Mutex<HashMap<PictureKey, Picture>>,
}

#[derive(PartialEq, Eq, Hash)]
struct PictureKey {
    /// Empty for the whole painting.
    reference: String,
    is_converted: bool,
}

pub(crate) struct PaintLayer {
    pub name: String,
    /// What follows `#` in a scene: the names from the top down, joined by `/` and made unique.
    pub reference: String,
    pub visible: bool,
    pub opacity: f32,
    pub mix: Mix,
    /// Whether it shows only on the layer below, and so is part of that one.
    pub is_clipped: bool,
    pub mask: Option<Mask>,
    /// What it has that cannot be drawn, such as "layer effects".
    pub undrawn: Vec<&'static str>,
    pub paint: Paint,
}

/// A layer's blend mode, as its file has it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mix {
    Blend(Blend),
    /// A group whose layers blend with what lies behind the group.
    PassThrough,
    /// A mode that we lack, by its name. The layer is drawn as `Normal`.
    Unsupported(String),
    /// The same for a mode that takes paint away. The layer is not drawn.
    Erasing(String),
}

pub(crate) enum Paint {
    /// One for each frame, or one for all.
    Cels(Vec<Option<Cel>>),
    Group(Vec<PaintLayer>),
}

/// The pixels of one layer in one frame.
pub(crate) struct Cel {
    pub image: Image,
    /// On the canvas, from its top left.
    pub origin: IVec2,
}

/// Equal for cels that put the same pixels in the same place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct CelId {
    image: usize,
    origin: IVec2,
}

/// Multiplied into a layer's alpha.
pub(crate) struct Mask {
    /// On the canvas, from its top left.
    pub origin: IVec2,
    pub values: image::GrayImage,
    /// The value beyond `values`.
    pub outside: u8,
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
    pub const EXTENSIONS: &[&str] = &["aseprite", "ase", "psd", "psb", "ora"];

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
        Self { canvas, layers, durations, color_space, pictures: Mutex::default() }
    }

    /// Every layer and group, each with the layers that are clipped to it.
    pub fn all_layers(&self) -> Vec<&[PaintLayer]> {
        let mut all: Vec<_> = with_clipped(&self.layers).collect();
        let mut next = 0;
        while let Some(&layers) = all.get(next) {
            all.extend(layers.iter().flat_map(|layer| with_clipped(layer.children())));
            next += 1;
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

    /// With the layers that are clipped to it.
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
        let subject = layers.map_or(Subject::Stack(&self.layers), Subject::Layer);
        let picture = flatten::picture(self, subject, color_space)?;
        self.pictures().insert(key, picture.clone());
        Ok(picture)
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

impl PaintLayer {
    pub fn new(name: &str, paint: Paint) -> Self {
        Self {
            name: name.to_owned(),
            reference: String::new(),
            visible: true,
            opacity: 1.0,
            mix: Mix::Blend(Blend::Normal),
            is_clipped: false,
            mask: None,
            undrawn: Vec::new(),
            paint,
        }
    }

    pub fn children(&self) -> &[Self] {
        match &self.paint {
            Paint::Group(children) => children,
            Paint::Cels(_) => &[],
        }
    }

    /// Whether this group's layers blend with what is behind it, so that it cannot be flattened by itself.
    pub fn blends_with_backdrop(&self) -> bool {
        let blends = |child: &Self| {
            matches!(child.mix, Mix::Blend(blend) if blend != Blend::Normal) || child.blends_with_backdrop()
        };
        let shown = || with_clipped(self.children()).map(|layers| &layers[0]).filter(|child| child.visible);
        self.mix == Mix::PassThrough && self.mask.is_none() && shown().any(blends)
    }

    /// What becomes of a blend mode that we lack.
    pub fn mix_warning(&self) -> Option<String> {
        let (mode, outcome) = match &self.mix {
            Mix::Unsupported(mode) => (mode, "drawn as Normal"),
            Mix::Erasing(mode) => (mode, "left out"),
            Mix::Blend(_) | Mix::PassThrough => return None,
        };
        Some(format!("the blend mode {mode} cannot be drawn, so the layer `{}` is {outcome}", self.name))
    }
}

impl Cel {
    fn id(&self) -> CelId {
        CelId { image: self.image.id(), origin: self.origin }
    }
}

/// The one of a layer's [`Paint::Cels`] that is in `frame`.
fn cel_at(cels: &[Option<Cel>], frame: usize) -> Option<&Cel> {
    cels.get(frame).or(cels.first())?.as_ref()
}

impl From<Image> for Picture {
    fn from(image: Image) -> Self {
        Self { cell: image.size(), image, frames: Vec::new(), warnings: Vec::new() }
    }
}

impl Mix {
    pub fn blend(&self) -> Blend {
        if let Self::Blend(blend) = self { *blend } else { Blend::Normal }
    }
}

/// Each layer, followed by those that are clipped to it.
pub(crate) fn with_clipped(layers: &[PaintLayer]) -> impl Iterator<Item = &[PaintLayer]> {
    layers.chunk_by(|_, above| above.is_clipped)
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
