//! A folder of images as a stack of layers: which they are, in what order, and where each lies.

mod names;
mod order;
mod place;
mod samples;
mod select;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub(super) use self::samples::is_pixel_art;
use self::{names::Name, samples::SampledImage, select::Selection};
use super::{Importer, listed, stack::Stack};
use crate::{
    art::Image,
    base::Diagnostic,
    files::{is_own_picture, paths::ART_MANIFEST},
    formats::table::FileFormat,
};

/// More images than this in one folder are no pack of layers.
const MAX_IMAGES: usize = 128;
/// At most this many folders are tried, down to this depth.
const MAX_FOLDERS: usize = 32;
const MAX_DEPTH: usize = 2;

/// An image that may be a layer.
struct Candidate {
    path: PathBuf,
    name: Name,
    sampled: SampledImage,
}

/// What was found in looking for the folder that holds the layers.
#[derive(Default)]
struct Search {
    /// Each with its depth, nearest first.
    folders: Vec<(PathBuf, usize)>,
    /// With the index of its folder.
    best: Option<(usize, Selection)>,
    /// The files that are no images, and the images of the top folder.
    others: Vec<PathBuf>,
    own_pictures: Vec<PathBuf>,
    /// The folders that have too many images.
    crowded: Vec<PathBuf>,
}

/// What becomes of the renders, screenshots and recordings that we wrote.
#[derive(Clone, Copy, PartialEq)]
enum OwnPictures {
    Skip,
    Take,
}

impl Importer<'_> {
    /// What we wrote into a pack is no part of it. A folder that holds nothing else was made of our pictures on purpose.
    pub(super) fn folder(&mut self, top: &Path) -> Result<Stack, Diagnostic> {
        let mut search = self.search(top, OwnPictures::Skip)?;
        if search.best.is_none() && !search.own_pictures.is_empty() {
            search = self.search(top, OwnPictures::Take)?;
        }
        let Search { folders, best, others, own_pictures, crowded } = search;
        let Some((chosen, selection)) = best else { return Err(no_layers(top, &others)) };

        let folder = &folders[chosen].0;
        let shown = |path: &PathBuf| path.strip_prefix(top).unwrap_or(path).display().to_string();
        if chosen > 0 {
            self.notes.push(format!("the layers are those in {}/", shown(folder)));
        }
        let files = others.iter().filter(|file| !Image::has_known_extension(file) || chosen > 0).map(shown);
        let unused = folders.iter().filter(|(other, depth)| *depth == 1 && !folder.starts_with(other));
        let mut left_out: Vec<_> = files.chain(unused.map(|(folder, _)| shown(folder) + "/")).collect();
        match &own_pictures[..] {
            [] => {}
            [picture] => left_out.insert(0, format!("{} (written by multiplane)", shown(picture))),
            pictures => left_out.insert(0, format!("{} pictures written by multiplane", pictures.len())),
        }
        for folder in crowded {
            self.notes.push(format!("{} has more than {MAX_IMAGES} images, so it was passed over", folder.display()));
        }
        self.arrange(selection, left_out)
    }

    /// Takes the first folder that holds a whole pack, nearest first, or else the one with the most layers.
    fn search(&self, top: &Path, own_pictures: OwnPictures) -> Result<Search, Diagnostic> {
        let mut search = Search { folders: vec![(top.to_owned(), 0)], ..Search::default() };
        for index in 0..MAX_FOLDERS {
            let Some((folder, depth)) = search.folders.get(index).cloned() else { break };
            let entries = self.files.list(&folder).map_err(|fault| fault.diagnostic("folder"))?;
            let (mut inner, files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.is_dir());
            inner.retain(|folder| depth < MAX_DEPTH && !folder.join(ART_MANIFEST).exists());
            inner.sort_by_cached_key(|folder| (!names::suggests_layers(folder), Name::new(folder).sort_key));
            search.folders.extend(inner.into_iter().map(|inner| (inner, depth + 1)));

            let (mut images, rest): (Vec<_>, Vec<_>) =
                files.into_iter().partition(|file| Image::has_known_extension(file));
            if own_pictures == OwnPictures::Skip {
                search.own_pictures.extend(images.extract_if(.., |image| is_own_picture(image)));
            }
            search.others.extend(rest);
            if depth == 0 {
                search.others.extend_from_slice(&images);
            }
            if images.len() > MAX_IMAGES {
                search.crowded.push(folder);
                continue;
            }
            let selection = select::select(self.candidates(&images)?);
            let most_layers = search.best.as_ref().map_or(0, |(_, best)| best.layers.len());
            let is_whole = selection.is_whole();
            if is_whole || selection.layers.len() > most_layers {
                search.best = Some((index, selection));
            }
            if is_whole {
                break;
            }
        }
        Ok(search)
    }

    pub(super) fn images(&mut self, paths: &[PathBuf]) -> Result<Stack, Diagnostic> {
        // What is missing is kept, so that it is reported.
        let (images, others): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|path| Image::has_known_extension(path) || !path.exists());
        if images.is_empty() || images.len() > MAX_IMAGES {
            return Err(Diagnostic::error(format!("a stack of layers takes from 1 to {MAX_IMAGES} images"))
                .hint("name one scene, folder or paint file, or several images; only art without a scene file can be reversed"));
        }
        let selection = select::select(self.candidates(&images)?);
        self.arrange(selection, others.iter().map(|path| path.display().to_string()).collect())
    }

    fn candidates(&self, paths: &[PathBuf]) -> Result<Vec<Candidate>, Diagnostic> {
        let load = |path: &PathBuf| {
            let image = self.image(path)?;
            Ok(Candidate { path: path.clone(), name: Name::new(path), sampled: SampledImage::new(image) })
        };
        let mut candidates = paths.par_iter().with_max_len(1).map(load).collect::<Result<Vec<_>, Diagnostic>>()?;
        candidates.sort_by(|a, b| a.name.sort_key.cmp(&b.name.sort_key));
        Ok(candidates)
    }

    fn arrange(&mut self, mut selection: Selection, others: Vec<String>) -> Result<Stack, Diagnostic> {
        let file_name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let reasoned = selection.left_out.iter().map(|(path, reason)| format!("{} ({reason})", file_name(path)));
        let left_out: Vec<_> = reasoned.chain(others).collect();
        if !left_out.is_empty() {
            self.notes.push(format!("left out: {}", listed(&left_out)));
        }

        let mut arrangement = place::place(&mut selection);
        let evidence = order::sort(&mut arrangement);
        self.notes.insert(0, format!("the order was guessed from {evidence}; `--reverse` flips it"));
        place::lift_hidden(&mut arrangement);
        if let Some(note) = arrangement.describe_crops() {
            self.notes.push(note);
        }
        arrangement.into_stack(self)
    }
}

fn no_layers(folder: &Path, others: &[PathBuf]) -> Diagnostic {
    let is_openable =
        |path: &Path| FileFormat::of(path).is_some_and(FileFormat::reads) && !Image::has_known_extension(path);
    let hint = match others.iter().find(|path| is_openable(path)) {
        Some(file) => format!("did you mean to open `{}`?", file.display()),
        None => format!("a pack is a folder of up to {MAX_IMAGES} PNG, JPEG or WebP images, one for each layer"),
    };
    Diagnostic::error(format!("found no layers in the folder `{}`", folder.display())).hint(hint)
}
