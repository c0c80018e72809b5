//! Finding the layers of a pack among its folders, with its preview and its further sets.

use std::path::{Path, PathBuf};

use glam::UVec2;

use super::{
    super::{Importer, listed, stack::Stack},
    LayerSet, MAX_IMAGES, Name, SampledImage, Strays,
    folders::{self, Folder},
    preview::Preview,
    select::Selection,
    words,
};
use crate::{
    base::Diagnostic,
    files::{FileReader, paths, unread},
    formats::table::FileFormat,
};

/// The images of at most this many folders are decoded.
const MAX_TRIED: usize = 32;
/// Of all the images that are decoded. A small archive can hold far more than fit in memory.
const MAX_PIXELS: u64 = 1 << 30;
/// The start of what a repository has in place of an image that was not fetched.
const LFS_POINTER: &[u8] = b"version https://git-lfs";

/// The folder that holds the layers.
struct Found<'a> {
    folder: &'a Folder,
    selection: Selection,
}

/// What becomes of the renders, screenshots and recordings that we wrote.
#[derive(Clone, Copy, PartialEq)]
enum OwnPictures {
    Skip,
    Take,
}

impl Importer<'_> {
    /// What we wrote into a pack is no part of it. A folder that holds nothing else was made of our pictures on purpose.
    pub(in crate::formats::import) fn folder(&mut self, top: &Path) -> Result<Stack, Diagnostic> {
        let folders = Folder::all_in(self.files, top).map_err(|fault| fault.diagnostic("folder"))?;
        let found = match self.search(&folders, OwnPictures::Skip)? {
            Some(found) => Some(found),
            None => self.search(&folders, OwnPictures::Take)?,
        };
        let Some(Found { folder, mut selection }) = found else {
            return Err(no_layers(self.files, top, &folders, &self.notes));
        };

        if folder.depth > 0 {
            self.notes.push(format!("the layers are those in {}/", shown(top, &folder.path)));
        }
        let (preview, preview_file) = self.find_preview(&selection, &folder.path);
        let further = further_sets(&folders, folder, selection.layers[0].sampled.image.size(), preview_file.as_deref());
        self.list_sets(top, folder, std::mem::take(&mut selection.sets), &further);

        let is_used = |other: &&Folder| further.iter().chain([&folder]).any(|set| set.path.starts_with(&other.path));
        let unused = folders.iter().filter(|other| other.depth == 1 && !is_used(other));
        let mut others: Vec<_> = folders[0].others.iter().map(|file| shown(top, file)).collect();
        if folder.depth > 0 {
            others.extend(folders[0].images.iter().chain(&folder.others).map(|file| shown(top, file)));
        }
        others.extend(unused.map(|folder| shown(top, &folder.path) + "/"));
        Ok(self.arrange(selection, preview, others))
    }

    /// Takes the first folder that holds a whole pack, or else the one with the most scenery.
    fn search<'a>(
        &mut self,
        folders: &'a [Folder],
        own_pictures: OwnPictures,
    ) -> Result<Option<Found<'a>>, Diagnostic> {
        let mut likeliest: Vec<_> = folders.iter().collect();
        likeliest.sort_by_key(|folder| (folder.depth > 0, !folder.is_promising(), folder.images.is_empty()));
        let mut best: Option<Found<'_>> = None;
        let mut pixels_left = MAX_PIXELS;
        for folder in likeliest.into_iter().take(MAX_TRIED) {
            self.files.note(&folder.path);
            let is_skipped = |image: &PathBuf| own_pictures == OwnPictures::Skip && self.files.is_own_picture(image);
            let (ours, images): (Vec<_>, Vec<_>) = folder.images.iter().cloned().partition(is_skipped);
            if images.len() > MAX_IMAGES {
                self.pass_over(folder, &format!("more than {MAX_IMAGES} images"));
                continue;
            }
            let Some(rest) = pixels_left.checked_sub(folders::pixel_count(self.files, &images)) else {
                self.pass_over(folder, "images past the limit of a billion pixels in all");
                continue;
            };
            pixels_left = rest;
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

    fn pass_over(&mut self, folder: &Folder, what_it_has: &str) {
        let note = format!("{} has {what_it_has}, so it was passed over", folder.path.display());
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// `own_sets` are those within the `chosen` folder, and each of the `further` folders is one more.
    fn list_sets(&mut self, top: &Path, chosen: &Folder, own_sets: Vec<LayerSet>, further: &[&Folder]) {
        let as_set = |folder: &Folder| {
            let name = if folder.depth == 0 { Name::of_folder(top).stem } else { shown(top, &folder.path) };
            LayerSet { name, paths: vec![folder.path.clone()] }
        };
        self.sets = own_sets;
        if self.sets.is_empty() && !further.is_empty() {
            self.sets.push(as_set(chosen));
        }
        self.sets.extend(further.iter().copied().map(as_set));
        if let [first, others @ ..] = &self.sets[..] {
            let others: Vec<_> = others.iter().map(|set| &set.name).collect();
            self.notes.push(format!("this is the set {}; the pack also has: {}", first.name, listed(&others)));
        }
    }

    /// Among the layers, or else near their `folder`, and then with its file. Only that one becomes one of the scene's files.
    fn find_preview(&self, selection: &Selection, folder: &Path) -> (Option<Preview>, Option<PathBuf>) {
        if selection.layers.len() < 2 {
            return (None, None);
        }
        if let Some(preview) = Preview::best(&selection.pictures, &selection.layers) {
            return (Some(preview), None);
        }
        let unwatched = self.files.unwatched();
        let size = selection.layers[0].sampled.image.size();
        let nearby = |path: PathBuf| {
            let image = self.cache.image(&unwatched, &path, self.color_profiles).ok()?;
            let picture = Some(SampledImage::new(image)).filter(|picture| picture.is_opaque)?;
            let preview = Preview::best(&[picture], &selection.layers)?;
            self.files.note(&path);
            Some((preview, path))
        };
        folders::pictures_near(self.files, folder, size).into_iter().find_map(nearby).unzip()
    }
}

/// Beside the `chosen` one, whose layers are of `size`. Previews are as large, and lie with the `preview` or above a set.
fn further_sets<'a>(folders: &'a [Folder], chosen: &Folder, size: UVec2, preview: Option<&Path>) -> Vec<&'a Folder> {
    let has_preview = |folder: &Folder| preview.and_then(Path::parent) == Some(&paths::real(&folder.path));
    let sets: Vec<_> =
        folders.iter().filter(|folder| folder.path == chosen.path || folder.is_further_set(size)).collect();
    let is_above_layers = |folder: &Folder| {
        let mut inner = sets.iter().filter(|set| set.path.parent() == Some(&folder.path));
        inner.any(|set| set.path == chosen.path || Name::of_folder(&set.path).says(words::LAYERS))
    };
    let is_further = |folder: &&Folder| folder.path != chosen.path && !is_above_layers(folder) && !has_preview(folder);
    sets.iter().copied().filter(is_further).collect()
}

/// As the notes name it.
fn shown(top: &Path, path: &Path) -> String {
    path.strip_prefix(top).unwrap_or(path).display().to_string()
}

/// `passed_over` are the notes on folders past a limit. No note is shown beside an error.
fn no_layers(files: &FileReader, top: &Path, folders: &[Folder], passed_over: &[String]) -> Diagnostic {
    let others = || folders.iter().flat_map(|folder| &folder.others);
    let message = format!("found no layers in the folder `{}`", top.display());
    if let Some(note) = passed_over.first() {
        return Diagnostic::error(format!("{message}: {note}")).hint("name the images that are its layers");
    }
    let first_image = folders.iter().find_map(|folder| folder.images.first());
    if first_image.and_then(|image| files.start(image, LFS_POINTER.len() as u64)).as_deref() == Some(LFS_POINTER) {
        return Diagnostic::error(format!("{message}: its images are Git LFS pointers"))
            .hint("fetch them with `git lfs pull`");
    }
    if let Some(file) = others().find(|path| FileFormat::of(path).is_some_and(FileFormat::reads)) {
        return Diagnostic::error(message).hint(format!("did you mean to open `{}`?", file.display()));
    }
    match others().find_map(|path| unread::refusal(path)).map(|refusal| refusal.diagnostic("file")) {
        Some(refusal) => Diagnostic { message: format!("{message}, and {}", refusal.message), ..refusal },
        None => Diagnostic::error(message)
            .hint(format!("a pack is a folder of up to {MAX_IMAGES} PNG, JPEG or WebP images, one for each layer")),
    }
}
