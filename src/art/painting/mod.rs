//! A paint program's file: a stack of layers on a canvas. Each reader in `formats::paint` fills this one model.

mod flatten;

use std::{
    path::Path,
    sync::{Mutex, PoisonError},
};

use foldhash::{HashMap, HashSet};
use glam::{IVec2, UVec2};

use super::{ColorProfiles, Image, ImageError, color_space::ColorSpace};
use crate::base::{Blend, Diagnostic};

/// The pixels that all layers may hold, and that they may come to when each is laid on the canvas.
pub(crate) const MAX_STORED: u64 = 1 << 29;
pub(crate) const MAX_LAID: u64 = 1 << 33;

pub(crate) struct Painting {
    pub canvas: UVec2,
    /// From the back to the front.
    pub layers: Vec<PaintLayer>,
    /// The seconds of each frame. There is at least one.
    durations: Vec<f64>,
    /// `None` for sRGB.
    color_space: Option<ColorSpace>,
    /// By reference and by whether they are converted, so that an unchanged file gives the very same images.
    pictures: Mutex<HashMap<(String, bool), Picture>>,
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

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Mix {
    Blend(Blend),
    /// A group whose layers blend with what lies behind the group.
    PassThrough,
    /// A mode that we lack, by its name. The layer is drawn as `Normal`.
    Rare(String),
    /// The same for a mode that takes paint away. The layer is not drawn.
    Erasing(String),
}

pub(crate) enum Paint {
    /// One for each frame, or one for all.
    Cels(Vec<Option<Cel>>),
    Group(Vec<PaintLayer>),
}

pub(crate) struct Cel {
    pub image: Image,
    /// On the canvas, from its top left.
    pub origin: IVec2,
}

pub(crate) struct Mask {
    pub origin: IVec2,
    pub values: image::GrayImage,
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
    pub fn is_named(path: &Path) -> bool {
        super::has_extension(path, Self::EXTENSIONS)
    }

    pub fn new(
        canvas: UVec2,
        mut layers: Vec<PaintLayer>,
        durations: Vec<f64>,
        color_space: Option<ColorSpace>,
    ) -> Self {
        fn refer(layers: &mut [PaintLayer], parent: &str, taken: &mut HashSet<String>) {
            for layer in layers {
                let plain = format!("{parent}{}", layer.name);
                let mut candidates = (1..).map(|n| if n == 1 { plain.clone() } else { format!("{plain} ({n})") });
                layer.reference =
                    candidates.find(|name| !name.is_empty() && taken.insert(name.clone())).unwrap_or(plain);
                if let Paint::Group(children) = &mut layer.paint {
                    refer(children, &format!("{}/", layer.reference), taken);
                }
            }
        }
        refer(&mut layers, "", &mut HashSet::default());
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
        let layer = match reference {
            Some(wanted) => {
                let all = self.all_layers();
                let exact = all.iter().find(|layers| layers[0].reference == wanted);
                Some(*exact.or_else(|| all.iter().find(|layers| layers[0].name == wanted))?)
            }
            None => None,
        };
        let color_space = self.color_space.as_ref().filter(|_| profiles == ColorProfiles::Convert);
        let key = (layer.map_or("", |layers| &layers[0].reference).to_owned(), color_space.is_some());
        let pictures = || self.pictures.lock().unwrap_or_else(PoisonError::into_inner);
        let known = pictures().get(&key).cloned();
        let picture = known.map_or_else(|| flatten::picture(self, layer, color_space), Ok);
        Some(picture.inspect(|picture| drop(pictures().insert(key, picture.clone()))))
    }
}

impl PaintLayer {
    pub fn new(name: &str, paint: Paint) -> Self {
        let (name, reference, mix) = (name.to_owned(), String::new(), Mix::Blend(Blend::Normal));
        Self {
            name,
            reference,
            visible: true,
            opacity: 1.0,
            mix,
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
    pub fn reaches_behind(&self) -> bool {
        let blends =
            |child: &Self| matches!(child.mix, Mix::Blend(blend) if blend != Blend::Normal) || child.reaches_behind();
        let shown = || with_clipped(self.children()).map(|layers| &layers[0]).filter(|child| child.visible);
        self.mix == Mix::PassThrough && self.mask.is_none() && shown().any(blends)
    }

    /// What becomes of a blend mode that we lack.
    pub fn mix_warning(&self) -> Option<String> {
        let (mode, fate) = match &self.mix {
            Mix::Rare(mode) => (mode, "drawn as Normal"),
            Mix::Erasing(mode) => (mode, "left out"),
            Mix::Blend(_) | Mix::PassThrough => return None,
        };
        Some(format!("the blend mode {mode} cannot be drawn, so the layer `{}` is {fate}", self.name))
    }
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
        self.image.cut(super::Region { origin: UVec2::ZERO, size: self.cell }, self.cell)
    }
}

/// The warning for one of a picture's [`warnings`](Picture::warnings).
pub(crate) fn undrawn(file: &Path, what: &str) -> Diagnostic {
    Diagnostic::warning(format!("in `{}`, {what}", file.display())).hint("merge or rasterise it in the paint program")
}
