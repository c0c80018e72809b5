//! The folders in which layers may lie, and what the sizes of their images promise. Nothing is decoded here.

use std::{
    io::Cursor,
    path::{Path, PathBuf},
};

use glam::UVec2;

use super::{MAX_IMAGES, most_common, names::Name, words};
use crate::{
    art::{Image, has_extension},
    files::{
        FileError, FileReader,
        paths::{self, ART_MANIFEST},
    },
};

/// At most this many folders are looked into, down to this depth.
const MAX_FOLDERS: usize = 128;
const MAX_DEPTH: usize = 4;
/// The sizes of this many of a folder's images are read.
const MAX_MEASURED: usize = 24;
/// Scenery has at least this many pixels on its longer side.
const SMALLEST_SCENERY: u32 = 128;
/// A folder with more images than this, such as that of one's downloads, is no pack's own.
const MAX_PICTURES_NEARBY: usize = 6;
/// The bytes in which the size of a PNG lies, and that of other images, which may follow a thumbnail.
const PNG_HEADER: u64 = 64;
const OTHER_HEADER: u64 = 128 << 10;
/// What engines and systems keep beside each image or folder.
const SIDE_FILES: &[&str] =
    &["meta", "import", "uid", "remap", "uasset", "xnb", "db", "ini", "bak", "tmp", "png~", "kra~"];

pub(super) struct Folder {
    pub path: PathBuf,
    /// Below the one that was named.
    pub depth: usize,
    pub images: Vec<PathBuf>,
    /// The files that are no images, less the side files.
    pub others: Vec<PathBuf>,
    inner: Vec<PathBuf>,
    /// Of some of its images.
    sizes: Vec<UVec2>,
}

impl Folder {
    /// `top` and the folders in it, nearest first.
    pub fn all_in(files: &FileReader, top: &Path) -> Result<Vec<Self>, FileError> {
        let unwatched = files.unwatched();
        let mut folders = vec![Self::read(files, top, 0)?];
        let mut next = 0;
        while let Some(folder) = folders.get(next) {
            let room = if folder.depth < MAX_DEPTH { MAX_FOLDERS - folders.len() } else { 0 };
            let inner = folder.inner.iter().filter(|inner| unwatched.is_missing(&inner.join(ART_MANIFEST)));
            // One that cannot be read is no reason to refuse the others.
            let read = inner.take(room).filter_map(|inner| Self::read(&unwatched, inner, folder.depth + 1).ok());
            let read: Vec<_> = read.collect();
            folders.extend(read);
            next += 1;
        }
        for folder in folders.iter_mut().filter(|folder| folder.images.len() <= MAX_IMAGES) {
            folder.sizes = folder.images.iter().take(MAX_MEASURED).filter_map(|image| measure(files, image)).collect();
        }
        Ok(folders)
    }

    fn read(files: &FileReader, path: &Path, depth: usize) -> Result<Self, FileError> {
        let (mut inner, rest): (Vec<_>, Vec<_>) =
            files.list(path)?.into_iter().partition(|entry| files.is_folder(entry));
        inner.sort_by_cached_key(|folder| {
            let name = Name::of_folder(folder);
            (!name.says(words::LAYERS), name.tokens)
        });
        let (images, mut others): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|file| Image::has_known_extension(file));
        others.retain(|file| !has_extension(file, SIDE_FILES));
        Ok(Self { path: path.to_owned(), depth, images, others, inner, sizes: Vec::new() })
    }

    /// Whether it has several large images, and no name that speaks against them.
    pub fn is_promising(&self) -> bool {
        let name = Name::of_folder(&self.path);
        let is_named_otherwise = name.says(words::PREVIEWS) || name.says(words::SPRITES) && !name.says(words::LAYERS);
        self.large_sizes().count() > 1 && !is_named_otherwise
    }

    /// Whether it seems to hold layers too, of a pack whose first set is of `size`.
    pub fn is_further_set(&self, size: UVec2) -> bool {
        let height = most_common(self.large_sizes().map(|size| size.y));
        let as_high = self.large_sizes().filter(|size| Some(size.y) == height).count();
        let is_like_the_first = self.large_sizes().filter(|&other| are_alike(size, other)).count() > 1;
        let is_named_so = Name::of_folder(&self.path).says(words::LAYERS);
        self.is_promising() && (is_like_the_first || is_named_so && as_high > 1)
    }

    fn large_sizes(&self) -> impl Iterator<Item = UVec2> {
        self.sizes.iter().copied().filter(|size| size.max_element() >= SMALLEST_SCENERY)
    }
}

/// The images that may be previews of the layers of `size` in `folder`: those one or two folders up, and in a folder of previews.
pub(super) fn pictures_near(files: &FileReader, folder: &Path, size: UVec2) -> Vec<PathBuf> {
    let files = files.unwatched();
    let says_preview = |name: Name| name.says(words::PREVIEWS) || name.says(words::COMPOSITES);
    let mut pictures = Vec::new();
    // The second step up is for the likes of `PNG/Layers`. Above a pack with a name of its own lie other things.
    let steps = if Name::of_folder(folder).says(words::LAYERS) { 3 } else { 2 };
    for (steps_up, path) in paths::real(folder).ancestors().take(steps).enumerate() {
        let Ok(above) = Folder::read(&files, path, 0) else { break };
        let has_few = steps_up == 1 && above.images.len() <= MAX_PICTURES_NEARBY;
        let has_pack_shape = |image: &Path| measure(&files, image).is_some_and(|other| are_alike(size, other));
        let is_likely =
            |image: &PathBuf| steps_up > 0 && says_preview(Name::of_file(image)) || has_few && has_pack_shape(image);
        pictures.extend(above.images.into_iter().filter(is_likely));
        for previews in above.inner.iter().filter(|inner| says_preview(Name::of_folder(inner))) {
            pictures.extend(Folder::read(&files, previews, 0).map(|previews| previews.images).unwrap_or_default());
        }
    }
    pictures.retain(|picture| !files.is_own_picture(picture));
    pictures.truncate(MAX_PICTURES_NEARBY);
    pictures
}

/// Of those whose size can be told without decoding them.
pub(super) fn pixel_count(files: &FileReader, images: &[PathBuf]) -> u64 {
    let sizes = images.iter().filter_map(|image| measure(files, image));
    sizes.map(|size| size.as_u64vec2().element_product()).fold(0, u64::saturating_add)
}

/// Of one height, or of one shape.
fn are_alike(a: UVec2, b: UVec2) -> bool {
    let scale = a.as_dvec2() / b.as_dvec2();
    a.y == b.y || (scale.x / scale.y - 1.0).abs() < 0.01
}

/// From the start of its file.
fn measure(files: &FileReader, image: &Path) -> Option<UVec2> {
    if has_extension(image, &["png"]) {
        let mut decoder = png::Decoder::new(Cursor::new(files.start(image, PNG_HEADER)?));
        return Some(decoder.read_header_info().ok()?.size().into());
    }
    let reader = image::ImageReader::new(Cursor::new(files.start(image, OTHER_HEADER)?));
    Some(reader.with_guessed_format().ok()?.into_dimensions().ok()?.into())
}
