//! Writing a file so that a failure leaves the old one whole.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::Diagnostic;

/// What becomes of a file that is in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// It stays, and the write fails.
    Keep,
    /// It is replaced in one step. Its permissions, and any link to it, stay.
    Replace,
}

/// Writes `bytes` to `path` atomically.
pub fn save(path: &Path, bytes: &[u8], existing: Existing) -> Result<(), Diagnostic> {
    let write = || -> io::Result<()> {
        let old = fs::metadata(path).ok().filter(|_| existing == Existing::Replace);
        match &old {
            // Such as /dev/stdout, which must not be replaced.
            Some(old) if !old.is_file() => return fs::write(path, bytes),
            // Renaming over it would work, and is not what its owner wants.
            Some(old) if old.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
            _ => {}
        }
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let create = |temporary: &Path| fs::File::create_new(temporary);
        let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
            file.write_all(bytes)?;
            file.as_file().sync_data()?;
        } else {
            file.write_all(bytes)?;
        }
        Ok(if existing == Existing::Keep { file.persist_noclobber(&path) } else { file.persist(&path) }.map(drop)?)
    };
    write().map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => Diagnostic::error(format!("`{}` already exists", path.display()))
            .hint("name another file, or add `--force` to overwrite it"),
        _ => Diagnostic::error(format!("cannot write `{}`: {error}", path.display()))
            .hint("check that its folder exists, has room and may be written to"),
    })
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
