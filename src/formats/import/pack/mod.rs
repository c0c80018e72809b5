//! A folder of images as a stack of layers: which they are, in what order, and where each lies.

mod arrangement;
mod folders;
mod names;
mod order;
mod outline;
mod place;
mod preview;
mod samples;
mod select;
mod sets;
mod strips;
mod twins;
mod words;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::{
    arrangement::PlacedLayer, folders::Folder, names::Token, outline::Outline, preview::Preview, select::Selection,
};
pub(super) use self::{
    names::Name,
    samples::{FAINT_ALPHA, SampledImage, is_pixel_art},
};
use super::{Importer, listed, stack::Stack};
use crate::{
    art::Image,
    base::{Color, Diagnostic},
    files::unread,
    formats::table::FileFormat,
};

/// More images than this in one folder are no pack of layers.
const MAX_IMAGES: usize = 128;
/// The images of at most this many folders are decoded.
const MAX_TRIED: usize = 32;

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
}

/// The folder that holds the layers.
struct Found<'a> {
    folder: &'a Folder,
    selection: Selection,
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
        }
    }

    /// If it is nearly all black.
    fn take_black_as_clear(&mut self) {
        let black = self.sampled.share(|_, color| color == Color::BLACK.to_vec4());
        if self.sampled.is_opaque && (0.85..1.0).contains(&black) {
            let image = &self.sampled.image;
            self.sampled = SampledImage::new(image.keyed(image, Color::BLACK));
            self.is_light = true;
        }
    }
}

impl Importer<'_> {
    /// What we wrote into a pack is no part of it. A folder that holds nothing else was made of our pictures on purpose.
    pub(super) fn folder(&mut self, top: &Path) -> Result<Stack, Diagnostic> {
        let folders = Folder::all_in(self.files, top).map_err(|fault| fault.diagnostic("folder"))?;
        let found = match self.search(&folders, OwnPictures::Skip)? {
            Some(found) => Some(found),
            None => self.search(&folders, OwnPictures::Take)?,
        };
        for crowded in folders.iter().filter(|folder| folder.images.len() > MAX_IMAGES) {
            let crowded = crowded.path.display();
            self.notes.push(format!("{crowded} has more than {MAX_IMAGES} images, so it was passed over"));
        }
        let Some(Found { folder, mut selection }) = found else { return Err(no_layers(top, &folders)) };

        let shown = |path: &Path| path.strip_prefix(top).unwrap_or(path).display().to_string();
        if folder.depth > 0 {
            self.notes.push(format!("the layers are those in {}/", shown(&folder.path)));
        }
        let size = selection.layers[0].sampled.image.size();
        let further: Vec<_> =
            folders.iter().filter(|other| other.path != folder.path && other.is_further_set(size)).collect();
        self.sets = std::mem::take(&mut selection.sets);
        let as_set = |folder: &Folder| {
            let name = if folder.depth == 0 { Name::of_folder(top).stem } else { shown(&folder.path) };
            LayerSet { name, paths: vec![folder.path.clone()] }
        };
        if self.sets.is_empty() && !further.is_empty() {
            self.sets.push(as_set(folder));
        }
        self.sets.extend(further.iter().copied().map(as_set));
        if let [first, others @ ..] = &self.sets[..] {
            let others: Vec<_> = others.iter().map(|set| &set.name).collect();
            self.notes.push(format!("this is the set {}; the pack also has: {}", first.name, listed(&others)));
        }

        let is_used = |other: &&Folder| further.iter().chain([&folder]).any(|set| set.path.starts_with(&other.path));
        let unused = folders.iter().filter(|other| other.depth == 1 && !is_used(other));
        let mut others: Vec<_> = folders[0].others.iter().map(|file| shown(file)).collect();
        if folder.depth > 0 {
            others.extend(folders[0].images.iter().chain(&folder.others).map(|file| shown(file)));
        }
        others.extend(unused.map(|folder| shown(&folder.path) + "/"));
        let preview = self.find_preview(&selection, &folder.path);
        self.arrange(selection, preview, others)
    }

    /// Takes the first folder that holds a whole pack, or else the one with the most scenery.
    fn search<'a>(&self, folders: &'a [Folder], own_pictures: OwnPictures) -> Result<Option<Found<'a>>, Diagnostic> {
        let mut likeliest: Vec<_> = folders.iter().filter(|folder| folder.images.len() <= MAX_IMAGES).collect();
        likeliest.sort_by_key(|folder| (folder.depth > 0, !folder.is_promising(), folder.images.is_empty()));
        let mut best: Option<Found<'_>> = None;
        for folder in likeliest.into_iter().take(MAX_TRIED) {
            self.files.note(&folder.path);
            let (ours, images): (Vec<_>, Vec<_>) = (folder.images.iter().cloned())
                .partition(|image| own_pictures == OwnPictures::Skip && self.files.is_own_picture(image));
            let (candidates, no_images) = self.candidates(&images, Strays::PassOver)?;
            let mut selection = Selection::of_folder(candidates);
            selection.left_out.extend(no_images.into_iter().map(|file| (file, "no image")));
            selection.own_pictures = ours;

            let worth =
                |selection: &Selection| (selection.is_whole(), selection.scenery_count(), selection.layers.len());
            // Two square images may as well be tiles.
            let is_square =
                selection.layers.first().is_some_and(|first| first.sampled.size().x == first.sampled.size().y);
            let is_sure = selection.is_whole() && (selection.scenery_count() > 2 || !is_square);
            if is_sure || worth(&selection) > best.as_ref().map(|best| worth(&best.selection)).unwrap_or_default() {
                best = Some(Found { folder, selection });
            }
            if is_sure {
                break;
            }
        }
        Ok(best)
    }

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
        self.arrange(selection, preview, others.iter().map(|path| path.display().to_string()).collect())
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

    /// Among the layers, or else near their `folder`. Only a picture that shows them becomes one of the scene's files.
    fn find_preview(&self, selection: &Selection, folder: &Path) -> Option<Preview> {
        if selection.layers.len() < 2 {
            return None;
        }
        let unwatched = self.files.unwatched();
        let size = selection.layers[0].sampled.image.size();
        let nearby = |path: PathBuf| {
            let image = self.cache.image(&unwatched, &path, self.color_profiles).ok()?;
            let picture = Some(SampledImage::new(image)).filter(|picture| picture.is_opaque)?;
            Preview::best(&[picture], &selection.layers).inspect(|_| self.files.note(&path))
        };
        Preview::best(&selection.pictures, &selection.layers)
            .or_else(|| folders::pictures_near(self.files, folder, size).into_iter().find_map(nearby))
    }

    /// `others` are what else is to be named as left out.
    fn arrange(
        &mut self,
        selection: Selection,
        preview: Option<Preview>,
        others: Vec<String>,
    ) -> Result<Stack, Diagnostic> {
        let Selection { layers, has_backdrop, mut left_out, own_pictures, .. } = selection;
        let mut arrangement = place::place(layers, has_backdrop, preview);
        let adverts = arrangement.layers.extract_if(1.., |placed| is_advert(placed));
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

/// What becomes of the renders, screenshots and recordings that we wrote.
#[derive(Clone, Copy, PartialEq)]
enum OwnPictures {
    Skip,
    Take,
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

fn no_layers(top: &Path, folders: &[Folder]) -> Diagnostic {
    let others = || folders.iter().flat_map(|folder| &folder.others);
    let message = format!("found no layers in the folder `{}`", top.display());
    if let Some(file) = others().find(|path| FileFormat::of(path).is_some_and(FileFormat::reads)) {
        return Diagnostic::error(message).hint(format!("did you mean to open `{}`?", file.display()));
    }
    match others().find_map(|path| unread::refusal(path)).map(|refusal| refusal.diagnostic("file")) {
        Some(refusal) => Diagnostic { message: format!("{message}, and {}", refusal.message), ..refusal },
        None => Diagnostic::error(message)
            .hint(format!("a pack is a folder of up to {MAX_IMAGES} PNG, JPEG or WebP images, one for each layer")),
    }
}
