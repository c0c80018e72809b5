//! What stands in for zip archives, in a build that lacks the feature `formats`.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use super::FileError;

/// None can be opened.
pub(super) enum Archive {}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        Err(FileError::content(path, "multiplane was built without its feature `formats`", "unpack the archive"))
    }

    pub fn has_file(&self, _: &Path) -> bool {
        match *self {}
    }

    pub fn list(&self, _: &Path) -> Option<&BTreeSet<PathBuf>> {
        match *self {}
    }

    pub fn read(&self, _: &Path, _: u64) -> Result<Vec<u8>, FileError> {
        match *self {}
    }
}
