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

use super::files::{Files, Unusable};
use crate::{
    Font, Image,
    art::{ColorProfiles, Painting},
};

#[derive(Default)]
pub(super) struct Library {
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

impl Library {
    pub fn image(&self, files: &Files, path: &Path, profiles: ColorProfiles) -> Result<Image, Unusable> {
        let image =
            self.images[profiles as usize].get(&files.bytes(path)?, |bytes| Image::decode_with(bytes, profiles));
        image.map_err(|error| Unusable::image(path, error))
    }

    pub fn painting(&self, files: &Files, path: &Path) -> Result<Arc<Painting>, Unusable> {
        let painting = self.paintings.get(&files.bytes(path)?, |bytes| Painting::decode(bytes).map(Arc::new));
        painting.map_err(|error| Unusable::image(path, error))
    }

    pub fn font(&self, files: &Files, path: &Path) -> Result<Font, Unusable> {
        let font = self.fonts.get(&files.bytes(path)?, |bytes| Font::decode(bytes.to_vec()));
        font.map_err(|error| Unusable::content(path, error, "use a `.ttf` or `.otf` file"))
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
