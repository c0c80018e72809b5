//! A folder of images as a stack of layers: which they are, in what order, and where each lies.

mod arrangement;
mod folders;
mod names;
mod order;
mod outline;
mod place;
mod preview;
mod samples;
mod search;
mod select;
mod sets;
mod strips;
mod twins;
mod words;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::{arrangement::PlacedLayer, names::Token, outline::Outline, preview::Preview, select::Selection};
pub(super) use self::{
    names::Name,
    samples::{FAINT_ALPHA, SampledImage, is_pixel_art},
};
use super::{Importer, listed, stack::Stack};
use crate::{
    art::Image,
    base::{Color, Diagnostic},
    files::unread,
};

/// More images than this in one folder are no pack of layers.
const MAX_IMAGES: usize = 128;

/// One of several sets of layers in a pack.
pub(crate) struct LayerSet {
    pub name: String,
    /// A folder, or images.
    pub paths: Vec<PathBuf>,
}

/// An image that may be a layer.
#[derive(Clone)]
struct Candidate {
    path: PathBuf,
    name: Name,
    /// See [`Name::original`].
    original_name: Vec<Token>,
    /// Of a strip, the first frame.
    sampled: SampledImage,
    outline: Outline,
    frames: u16,
    /// Whether it is specks of light on black, such as stars, which `sampled` has without the black.
    is_light: bool,
    /// Whether `sampled` is smaller than its file's image.
    is_shrunk: bool,
}

impl Candidate {
    fn new(path: PathBuf, image: Image) -> Self {
        let name = Name::of_file(&path);
        let sampled = SampledImage::new(image);
        Self {
            path,
            original_name: name.original(),
            name,
            outline: Outline::of(&sampled),
            sampled,
            frames: 1,
            is_light: false,
            is_shrunk: false,
        }
    }

    /// If it is nearly all black.
    fn take_black_as_clear(&mut self) {
        if self.sampled.is_light_on_black() {
            let image = &self.sampled.image;
            self.sampled = SampledImage::new(image.keyed(image, Color::BLACK));
            self.is_light = true;
        }
    }
}

impl Importer<'_> {
    pub(super) fn images(&mut self, paths: &[PathBuf]) -> Result<Stack, Diagnostic> {
        // What is missing is kept, so that it is reported.
        let is_missing = |path| self.files.unwatched().is_missing(path);
        let (images, others): (Vec<_>, Vec<_>) =
            paths.iter().partition(|path| Image::has_known_extension(path) || is_missing(path));
        if images.is_empty()
            && let Some(refusal) = others.iter().find_map(|path| unread::refusal(path))
        {
            return Err(refusal.diagnostic("file"));
        }
        if images.is_empty() || images.len() > MAX_IMAGES {
            return Err(Diagnostic::error(format!("a stack of layers takes from 1 to {MAX_IMAGES} images"))
                .hint("name one scene, folder or paint file, or several images; only art without a scene file can be reversed"));
        }
        let images: Vec<_> = images.into_iter().cloned().collect();
        let selection = Selection::of_named(self.candidates(&images, Strays::Refuse)?.0);
        let preview = Preview::best(&selection.pictures, &selection.layers);
        Ok(self.arrange(selection, preview, others.iter().map(|path| path.display().to_string()).collect()))
    }

    /// In the order of their names, and then the files that are no images.
    fn candidates(&self, paths: &[PathBuf], strays: Strays) -> Result<(Vec<Candidate>, Vec<PathBuf>), Diagnostic> {
        let load = |path: &PathBuf| {
            self.cache.image(self.files, path, self.color_profiles).map(|image| Candidate::new(path.clone(), image))
        };
        let mut candidates = Vec::new();
        let mut no_images = Vec::new();
        for loaded in paths.par_iter().with_max_len(1).map(load).collect::<Vec<_>>() {
            match loaded {
                Ok(candidate) => candidates.push(candidate),
                Err(fault)
                    if strays == Strays::PassOver && fault.is_no_image() && !self.cache.was_image(&fault.path) =>
                {
                    no_images.push(fault.path);
                }
                Err(fault) => return Err(fault.diagnostic("image")),
            }
        }
        candidates.sort_by(|a, b| a.name.tokens.cmp(&b.name.tokens));
        Ok((candidates, no_images))
    }

    /// `others` are what else is to be named as left out.
    fn arrange(&mut self, selection: Selection, preview: Option<Preview>, others: Vec<String>) -> Stack {
        let Selection { layers, has_backdrop, mut left_out, own_pictures, .. } = selection;
        let mut arrangement = place::place(layers, has_backdrop, preview);
        let adverts = arrangement.layers.extract_if(usize::from(has_backdrop).., |placed| is_advert(placed));
        left_out.extend(adverts.map(|placed| (placed.layer.path, "not in the preview")));
        let evidence = order::sort(&mut arrangement);
        place::lift_hidden(&mut arrangement);
        place::reveal_hidden(&mut arrangement);
        place::fit_backdrop(&mut arrangement);

        let file_name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let mut names = match &own_pictures[..] {
            [] => Vec::new(),
            [picture] => vec![format!("{} (written by multiplane)", file_name(picture))],
            pictures => vec![format!("{} pictures written by multiplane", pictures.len())],
        };
        names.extend(left_out.iter().map(|(path, reason)| format!("{} ({reason})", file_name(path))));
        names.extend(others);
        self.notes.insert(0, format!("the order was guessed from {evidence}; `--reverse` flips it"));
        if !names.is_empty() {
            self.notes.push(format!("left out: {}", listed(&names)));
        }
        self.notes.extend(arrangement.notes());
        arrangement.into_stack(self)
    }
}

/// What becomes of a file that is named like an image and is none.
#[derive(Clone, Copy, PartialEq)]
enum Strays {
    PassOver,
    Refuse,
}

/// The preview lacks it, and neither its name nor its shape is that of a layer.
fn is_advert(placed: &PlacedLayer) -> bool {
    let Candidate { name, sampled, .. } = &placed.layer;
    placed.is_absent && name.numbers().is_empty() && name.depth().is_none() && !sampled.spans
}

fn tallest(all: &[Candidate]) -> f64 {
    all.iter().map(|layer| layer.sampled.size().y).fold(0.0, f64::max)
}

/// The largest of those that come most often.
fn most_common(values: impl Iterator<Item = u32>) -> Option<u32> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}
