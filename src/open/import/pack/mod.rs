//! A folder of images as a stack of layers: which they are, in what order, and where each lies.

mod look;
mod names;
mod order;
mod place;
mod select;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

pub(super) use self::look::is_pixel_art;
use self::{look::Look, names::Name, select::Selection};
use super::{Importer, listed, stack::Stack};
use crate::{Diagnostic, Image, art::Painting};

/// More images than this in one folder are no pack of layers.
const MAX_IMAGES: usize = 128;
/// At most this many folders are tried, down to this depth.
const MAX_FOLDERS: usize = 32;
const MAX_DEPTH: usize = 2;

/// An image that may be a layer.
struct Candidate {
    path: PathBuf,
    name: Name,
    look: Look,
}

impl Importer<'_> {
    /// Takes the first folder that holds a whole pack, nearest first, or else the one with the most layers.
    pub(super) fn folder(&mut self, top: &Path) -> Result<Stack, Diagnostic> {
        let (mut folders, mut others) = (vec![(top.to_owned(), 0)], Vec::new());
        let (mut best, mut tried): (Option<(usize, Selection)>, _) = (None, 0);
        while tried < folders.len().min(MAX_FOLDERS) && !best.as_ref().is_some_and(|(_, best)| best.is_whole()) {
            let (folder, depth) = folders[tried].clone();
            let entries = self.files.list(&folder).map_err(|fault| fault.diagnostic("folder"))?;
            let (mut inner, files): (Vec<_>, Vec<_>) = entries.into_iter().partition(|entry| entry.is_dir());
            inner.sort_by_cached_key(|folder| (!names::promises_layers(folder), Name::new(folder).natural));
            folders.extend(inner.into_iter().filter(|_| depth < MAX_DEPTH).map(|inner| (inner, depth + 1)));
            let (images, rest): (Vec<_>, Vec<_>) = files.into_iter().partition(|file| Image::is_named(file));
            others.extend(rest);
            if images.len() <= MAX_IMAGES {
                let selection = select::select(self.candidates(&images)?);
                if selection.layers.len() > best.as_ref().map_or(0, |(_, best)| best.layers.len())
                    || selection.is_whole()
                {
                    best = Some((tried, selection));
                }
            }
            others.extend(images.into_iter().filter(|_| depth == 0));
            tried += 1;
        }
        let Some((chosen, selection)) = best else { return Err(no_layers(top, &others)) };

        let folder = folders[chosen].0.clone();
        let shown = |path: &PathBuf| path.strip_prefix(top).unwrap_or(path).display().to_string();
        self.notes.extend((chosen > 0).then(|| format!("the layers are those in {}/", shown(&folder))));
        let files = others.iter().filter(|file| !Image::is_named(file) || chosen > 0).map(shown);
        let unused = folders.iter().filter(|(other, depth)| *depth == 1 && !folder.starts_with(other));
        let others = files.chain(unused.map(|(folder, _)| shown(folder) + "/")).collect();
        self.arrange(selection, others)
    }

    pub(super) fn images(&mut self, paths: &[PathBuf]) -> Result<Stack, Diagnostic> {
        // What is missing is kept, so that it is reported.
        let (images, others): (Vec<_>, Vec<_>) =
            paths.iter().cloned().partition(|path| Image::is_named(path) || !path.exists());
        if images.is_empty() || images.len() > MAX_IMAGES {
            return Err(Diagnostic::error(format!("a stack of layers takes from 1 to {MAX_IMAGES} images"))
                .hint("name one scene, folder or paint file, or several images; `--reverse` is not for scene files"));
        }
        let selection = select::select(self.candidates(&images)?);
        self.arrange(selection, others.iter().map(|path| path.display().to_string()).collect())
    }

    fn candidates(&self, paths: &[PathBuf]) -> Result<Vec<Candidate>, Diagnostic> {
        let load = |path: &PathBuf| {
            let image = self.library.image(self.files, path).map_err(|fault| fault.diagnostic("image"))?;
            Ok(Candidate { path: path.clone(), name: Name::new(path), look: Look::new(image) })
        };
        let mut candidates = paths.par_iter().with_max_len(1).map(load).collect::<Result<Vec<_>, Diagnostic>>()?;
        candidates.sort_by(|a, b| a.name.natural.cmp(&b.name.natural));
        Ok(candidates)
    }

    fn arrange(&mut self, mut selection: Selection, others: Vec<String>) -> Result<Stack, Diagnostic> {
        let file_name = |path: &Path| path.file_name().unwrap_or_default().display().to_string();
        let reasoned = selection.left_out.iter().map(|(path, reason)| format!("{} ({reason})", file_name(path)));
        let left_out: Vec<_> = reasoned.chain(others).collect();
        self.notes.extend((!left_out.is_empty()).then(|| format!("left out: {}", listed(&left_out))));

        let mut stack = place::place(&mut selection);
        let evidence = order::sort(&mut stack);
        self.notes.insert(0, format!("the order was guessed from {evidence}; `--reverse` flips it"));
        place::lift_hidden(&mut stack);
        self.notes.extend(stack.describe_crops());
        stack.into_stack(self)
    }
}

fn no_layers(folder: &Path, others: &[PathBuf]) -> Diagnostic {
    let is_openable = |path: &&PathBuf| {
        Painting::is_named(path) || super::tool(path).is_some() || crate::art::has_extension(path, &["ron"])
    };
    Diagnostic::error(format!("found no layers in the folder `{}`", folder.display())).hint(
        match others.iter().find(is_openable) {
            Some(file) => format!("did you mean to open `{}`?", file.display()),
            None => format!("a pack is a folder of up to {MAX_IMAGES} PNG, JPEG or WebP images, one for each layer"),
        },
    )
}
