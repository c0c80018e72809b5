//! Decoded art, kept by the content of its file.
//!
//! A file's time can stay the same across two quick saves, and changes when the same picture is
//! exported again. Its content does neither, and hashing that is cheap beside decoding it.

use std::{
    hash::{BuildHasher, Hash},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use foldhash::{HashMap, HashSet, quality::RandomState};

use super::{FileError, FileReader};
use crate::art::{ColorProfiles, Font, Image, ImageError, Painting};

/// The readers of paint files lie in `formats`, which a build may lack.
pub(crate) type DecodePainting = fn(&[u8]) -> Result<Painting, ImageError>;

pub(crate) struct AssetCache {
    decode_painting: DecodePainting,
    images: ByContent<Image>,
    paintings: ByContent<Arc<Painting>>,
    fonts: ByContent<Font>,
    /// The files that have ever been decoded as images.
    image_files: Mutex<HashSet<PathBuf>>,
}

struct ByContent<T> {
    hasher: RandomState,
    /// Each with whether the latest opening used it.
    kept: Mutex<HashMap<u64, (T, bool)>>,
}

impl AssetCache {
    pub fn new(decode_painting: DecodePainting) -> Self {
        Self {
            decode_painting,
            images: ByContent::default(),
            paintings: ByContent::default(),
            fonts: ByContent::default(),
            image_files: Mutex::default(),
        }
    }

    /// Two files with the same content give two images, so that an export can name each by its own path.
    pub fn image(&self, files: &FileReader, path: &Path, profiles: ColorProfiles) -> Result<Image, FileError> {
        let bytes = files.bytes(path)?;
        let key = (&bytes, files.real_path(path), profiles);
        let image = self.images.get(key, || Image::decode_with(&bytes, profiles));
        let image = image.map_err(|error| FileError::image(path, error))?;
        self.image_files.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
        Ok(image)
    }

    /// Whether the file was an image at an earlier reading. If it is none now, it is most likely being saved.
    pub fn was_image(&self, path: &Path) -> bool {
        self.image_files.lock().unwrap_or_else(PoisonError::into_inner).contains(path)
    }

    pub fn painting(&self, files: &FileReader, path: &Path) -> Result<Arc<Painting>, FileError> {
        let bytes = files.bytes(path)?;
        let painting = self.paintings.get(&bytes, || (self.decode_painting)(&bytes).map(Arc::new));
        painting.map_err(|error| FileError::image(path, error))
    }

    pub fn font(&self, files: &FileReader, path: &Path) -> Result<Font, FileError> {
        let bytes = files.bytes(path)?;
        let font = self.fonts.get(&bytes, || Font::decode(bytes.clone()));
        font.map_err(|error| FileError::content(path, error, "use a `.ttf` or `.otf` file"))
    }

    /// Drops the art that has not been asked for since the last call.
    pub fn drop_unused(&self) {
        self.images.drop_unused();
        self.paintings.drop_unused();
        self.fonts.drop_unused();
    }
}

impl<T: Clone> ByContent<T> {
    /// It is not locked while it decodes, so that several threads can.
    fn get<E>(&self, key: impl Hash, decode: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let key = self.hasher.hash_one(key);
        let known = self.kept().get(&key).map(|(art, _)| art.clone());
        let art = known.map_or_else(decode, Ok)?;
        self.kept().insert(key, (art.clone(), true));
        Ok(art)
    }

    fn drop_unused(&self) {
        self.kept().retain(|_, (_, is_used)| std::mem::take(is_used));
    }

    fn kept(&self) -> MutexGuard<'_, HashMap<u64, (T, bool)>> {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Default for ByContent<T> {
    fn default() -> Self {
        Self { hasher: RandomState::default(), kept: Mutex::default() }
    }
}
