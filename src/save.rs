//! Writing a file so that a failure leaves the old one whole.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::Diagnostic;

const NOT_REGULAR: &str = "it is not a regular file";

/// What becomes of a file that is in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// It stays, and the write fails.
    Keep,
    /// It is replaced in one step. Its permissions, and any link to it, stay.
    Replace,
}

/// A file that is being written, and takes the place of `path` only once it is whole.
pub(crate) struct Draft {
    path: PathBuf,
    /// With links followed.
    target: PathBuf,
    file: NamedTempFile,
    existing: Existing,
}

/// Writes `bytes` to `path` atomically.
pub fn save(path: &Path, bytes: &[u8], existing: Existing) -> Result<(), Diagnostic> {
    // Such as /dev/stdout, which must not be replaced.
    if existing == Existing::Replace && path.exists() && !path.is_file() {
        return write_to_stream(path, bytes).map_err(|error| cannot_write(path, &error));
    }
    let mut draft = Draft { existing, ..Draft::new(path)? };
    draft.attempt(|file| file.write_all(bytes))?;
    draft.commit()
}

/// Opening a pipe that no one reads would wait for ever, unless it is told not to.
fn write_to_stream(path: &Path, bytes: &[u8]) -> io::Result<()> {
    #[cfg(unix)]
    let _is_read = std::os::unix::fs::OpenOptionsExt::custom_flags(fs::File::options().write(true), libc::O_NONBLOCK)
        .open(path)
        .map_err(|_| io::Error::other(NOT_REGULAR))?;
    fs::write(path, bytes)
}

impl Draft {
    /// One that replaces what is there.
    pub fn new(path: &Path) -> Result<Self, Diagnostic> {
        let create = || {
            let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
            if target.exists() && !target.is_file() {
                return Err(io::Error::other(NOT_REGULAR));
            }
            let folder = target.parent().unwrap_or(&target);
            let file = tempfile::Builder::new().make_in(folder, |temporary| fs::File::create_new(temporary))?;
            Ok(Self { path: path.to_owned(), target, file, existing: Existing::Replace })
        };
        create().map_err(|error| cannot_write(path, &error))
    }

    /// Where it lies meanwhile.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Words a failure of `work` as one to write the file.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut fs::File) -> io::Result<T>) -> Result<T, Diagnostic> {
        work(self.file.as_file_mut()).map_err(|error| cannot_write(&self.path, &error))
    }

    pub fn commit(self) -> Result<(), Diagnostic> {
        let Self { path, target, file, existing } = self;
        let persist = || match fs::metadata(&target) {
            _ if existing == Existing::Keep => Ok(file.persist_noclobber(&target)?),
            // Renaming over it would work, and is not what its owner wants.
            Ok(old) if old.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
            Ok(old) => {
                file.as_file().set_permissions(old.permissions())?;
                file.as_file().sync_data()?;
                Ok(file.persist(&target)?)
            }
            Err(_) => Ok(file.persist(&target)?),
        };
        persist().map(drop).map_err(|error| cannot_write(&path, &error))
    }
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::AlreadyExists => Diagnostic::error(format!("`{}` already exists", path.display()))
            .hint("name another file, or add `--force` to overwrite it"),
        _ => Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))
            .hint("check that its folder exists, has room and may be written to"),
    }
}

/// The first of `base.extension`, `base-2.extension` and so on that is not taken.
pub(crate) fn free_name(base: &Path, extension: &str) -> PathBuf {
    let numbered = |number: u32| {
        let mut name = base.as_os_str().to_owned();
        name.push(if number == 1 { extension.to_owned() } else { format!("-{number}{extension}") });
        PathBuf::from(name)
    };
    (1..u32::MAX).map(numbered).find(|path| path.symlink_metadata().is_err()).unwrap_or_default()
}
