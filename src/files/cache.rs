//! Decoded art, kept by the content of its file.
//!
//! A file's time can stay the same across two quick saves, and changes when the same picture is
//! exported again. Its content does neither, and hashing that is cheap beside decoding it.

use std::{
    hash::BuildHasher,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use foldhash::{HashMap, quality::RandomState};

use super::{FileError, FileReader};
use crate::art::{ColorProfiles, Font, Image, ImageError, Painting};

/// The readers of paint files lie in `formats`, which a build may lack.
pub(crate) type DecodePainting = fn(&[u8]) -> Result<Painting, ImageError>;

pub(crate) struct AssetCache {
    decode_painting: DecodePainting,
    /// For each kind of [`ColorProfiles`].
    images: [Shelf<Image>; 3],
    paintings: Shelf<Arc<Painting>>,
    fonts: Shelf<Font>,
}

struct Shelf<T> {
    hasher: RandomState,
    /// Each with whether the latest opening used it.
    kept: Mutex<HashMap<u64, (T, bool)>>,
}

impl AssetCache {
    pub fn new(decode_painting: DecodePainting) -> Self {
        Self { decode_painting, images: Default::default(), paintings: Shelf::default(), fonts: Shelf::default() }
    }

    pub fn image(&self, files: &FileReader, path: &Path, profiles: ColorProfiles) -> Result<Image, FileError> {
        let image =
            self.images[profiles as usize].get(&files.bytes(path)?, |bytes| Image::decode_with(bytes, profiles));
        image.map_err(|error| FileError::image(path, error))
    }

    pub fn painting(&self, files: &FileReader, path: &Path) -> Result<Arc<Painting>, FileError> {
        let painting = self.paintings.get(&files.bytes(path)?, |bytes| (self.decode_painting)(bytes).map(Arc::new));
        painting.map_err(|error| FileError::image(path, error))
    }

    pub fn font(&self, files: &FileReader, path: &Path) -> Result<Font, FileError> {
        let font = self.fonts.get(&files.bytes(path)?, |bytes| Font::decode(bytes.to_vec()));
        font.map_err(|error| FileError::content(path, error, "use a `.ttf` or `.otf` file"))
    }

    /// Call after an opening that succeeded. One that failed may not have got as far as all its art.
    pub fn drop_unused(&mut self) {
        self.images.iter_mut().for_each(Shelf::drop_unused);
        self.paintings.drop_unused();
        self.fonts.drop_unused();
    }
}

impl<T: Clone> Shelf<T> {
    fn get<E>(&self, bytes: &[u8], decode: impl FnOnce(&[u8]) -> Result<T, E>) -> Result<T, E> {
        let (key, kept) = (self.hasher.hash_one(bytes), || self.kept.lock().unwrap_or_else(PoisonError::into_inner));
        let known = kept().get(&key).map(|(art, _)| art.clone());
        let art = known.map_or_else(|| decode(bytes), Ok)?;
        kept().insert(key, (art.clone(), true));
        Ok(art)
    }

    fn drop_unused(&mut self) {
        let kept = self.kept.get_mut().unwrap_or_else(PoisonError::into_inner);
        kept.retain(|_, (_, used)| std::mem::take(used));
    }
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { hasher: RandomState::default(), kept: Mutex::default() }
    }
}
