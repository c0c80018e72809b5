//! Writing a file so that a failure leaves the old one whole, and so that no input is replaced.

use std::{
    fs,
    hash::BuildHasher,
    io::{self, Write},
    path::{Path, PathBuf},
};

use foldhash::{HashMap, quality::FixedState};
use image::RgbaImage;
use tempfile::{NamedTempFile, TempPath};

use crate::{
    art::{encode_png, own_mark},
    base::Diagnostic,
    files::paths,
};

const NOT_REGULAR: &str = "it is not a regular file";
/// A loop of links must end.
const MAX_LINKS: usize = 40;

/// What becomes of a file that is in the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    /// It stays, and the write fails.
    Keep,
    /// It is replaced in one step. Its permissions, and any link to it, stay.
    Replace,
}

/// The files that a scene reads, which a write through this never replaces, by whatever path or link it names them.
///
/// [`Opened::guard`](crate::Opened::guard) makes one. The default one has no such files.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    /// By [`identity`].
    inputs: HashMap<u64, PathBuf>,
}

/// A file that is being written, and takes the place of its destination only once it is whole.
pub(crate) struct Draft {
    destination: Destination,
    file: NamedTempFile,
}

/// A draft that is whole and closed, so that any number of them can wait to be committed together.
pub(crate) struct ClosedDraft {
    destination: Destination,
    file: TempPath,
}

/// A place that may be written to.
struct Destination {
    /// As it was named, for messages.
    path: PathBuf,
    /// With links followed.
    target: PathBuf,
    existing: Existing,
}

/// Writes `bytes` to `path` atomically. To spare a scene's own files, use [`Guard::save`].
pub fn save(path: &Path, bytes: &[u8], existing: Existing) -> Result<(), Diagnostic> {
    Guard::default().save(path, bytes, existing)
}

impl Guard {
    pub(crate) fn new<'a>(inputs: impl IntoIterator<Item = &'a Path>) -> Self {
        let identified = inputs.into_iter().filter_map(|path| Some((identity(path)?, path.to_owned())));
        Self { inputs: identified.collect() }
    }

    /// Writes `bytes` to `path` atomically, unless the scene reads that file.
    pub fn save(&self, path: &Path, bytes: &[u8], existing: Existing) -> Result<(), Diagnostic> {
        // Such as /dev/stdout, which must not be replaced.
        if existing == Existing::Replace && path.exists() && !path.is_file() {
            return write_to_stream(path, bytes).map_err(|error| cannot_write(path, &error));
        }
        self.prepare(path, bytes, existing)?.commit()
    }

    /// Saves a picture of the scene as a PNG. A folder of layers that it is saved in does not take it for a layer.
    pub fn save_picture(&self, path: &Path, picture: &RgbaImage, existing: Existing) -> Result<(), Diagnostic> {
        self.save(path, &own_mark::add_to_png(encode_png(picture)?), existing)
    }

    /// Fails if a write to `path` would be refused, so that no work is spent on it.
    pub fn check(&self, path: &Path, existing: Existing) -> Result<(), Diagnostic> {
        self.destination(path, existing).map(drop)
    }

    pub(crate) fn draft(&self, path: &Path, existing: Existing) -> Result<Draft, Diagnostic> {
        let destination = self.destination(path, existing)?;
        let folder = destination.target.parent().unwrap_or(&destination.target);
        // Unlike the usual temporary file, this one gets the permissions of any new file.
        let file = tempfile::Builder::new().make_in(folder, |temporary| fs::File::create_new(temporary));
        let file = file.map_err(|error| cannot_write(path, &error))?;
        Ok(Draft { destination, file })
    }

    /// Writes `bytes` beside `path`, ready to take its place.
    pub(crate) fn prepare(&self, path: &Path, bytes: &[u8], existing: Existing) -> Result<ClosedDraft, Diagnostic> {
        let mut draft = self.draft(path, existing)?;
        draft.attempt(|file| file.write_all(bytes))?;
        draft.close()
    }

    fn destination(&self, path: &Path, existing: Existing) -> Result<Destination, Diagnostic> {
        if let Some(input) = identity(path).and_then(|identity| self.inputs.get(&identity)) {
            return Err(is_input(path, input));
        }
        let target = writable_target(path, existing).map_err(|error| cannot_write(path, &error))?;
        Ok(Destination { path: path.to_owned(), target, existing })
    }
}

impl Draft {
    /// The temporary file.
    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Runs `work` on the temporary file. An error names the destination.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut fs::File) -> io::Result<T>) -> Result<T, Diagnostic> {
        work(self.file.as_file_mut()).map_err(|error| cannot_write(&self.destination.path, &error))
    }

    pub fn commit(self) -> Result<(), Diagnostic> {
        self.close()?.commit()
    }

    fn close(mut self) -> Result<ClosedDraft, Diagnostic> {
        if let Ok(old) = fs::metadata(&self.destination.target) {
            self.attempt(|file| file.set_permissions(old.permissions()))?;
            self.attempt(|file| file.sync_data())?;
        }
        Ok(ClosedDraft { destination: self.destination, file: self.file.into_temp_path() })
    }
}

impl ClosedDraft {
    pub fn commit(self) -> Result<(), Diagnostic> {
        let Destination { path, target, existing } = self.destination;
        let persisted = match existing {
            Existing::Keep => self.file.persist_noclobber(target),
            Existing::Replace => self.file.persist(target),
        };
        persisted.map_err(|failure| cannot_write(&path, &failure.error))
    }
}

/// The same number for every path and link to one regular file. Handles themselves would keep the files open.
fn identity(path: &Path) -> Option<u64> {
    // Opening a pipe might never end.
    if !path.is_file() {
        return None;
    }
    let handle = same_file::Handle::from_path(path).ok()?;
    Some(FixedState::default().hash_one(handle))
}

/// Where a write to `path` goes, at the end of any links, even if nothing is there yet.
fn writable_target(path: &Path, existing: Existing) -> io::Result<PathBuf> {
    if existing == Existing::Keep && path.symlink_metadata().is_ok() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    match fs::metadata(path) {
        Ok(old) if !old.is_file() => Err(io::Error::other(NOT_REGULAR)),
        // Renaming over it would work, and is not what its owner wants.
        Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(_) => Ok(paths::real(path)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let follow = |link: &PathBuf| Some(link.with_file_name(link.read_link().ok()?));
            let chain = std::iter::successors(Some(path.to_owned()), follow);
            std::path::absolute(chain.take(MAX_LINKS).last().unwrap_or_default())
        }
        Err(error) => Err(error),
    }
}

/// Fails on a pipe that no one reads, where a plain write would block for ever.
fn write_to_stream(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Held until the write is done, since a reader stops when a pipe has no writers.
    #[cfg(unix)]
    let _open_pipe = {
        use std::os::unix::fs::OpenOptionsExt;
        let opened = fs::File::options().write(true).custom_flags(libc::O_NONBLOCK).open(path);
        opened.map_err(|_| io::Error::other(NOT_REGULAR))?
    };
    fs::write(path, bytes)
}

fn is_input(path: &Path, input: &Path) -> Diagnostic {
    let alias = if path == input { String::new() } else { format!(", as `{}`", input.display()) };
    Diagnostic::error(format!("will not replace `{}`: the scene reads that file{alias}", path.display()))
        .hint("name another file")
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    match error.kind() {
        io::ErrorKind::AlreadyExists => Diagnostic::error(format!("`{}` already exists", path.display()))
            .hint("name another file, or move that one away"),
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
