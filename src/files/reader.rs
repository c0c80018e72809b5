//! Reading files, and remembering which were asked for.

use std::{
    fs,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use foldhash::HashMap;

use super::{AssetSource, archive, escapes, paths, source::normalize, unread, zip_reader::Archive};
use crate::{
    art::{ImageError, Painting, own_mark},
    base::{Diagnostic, diagnostic::nearest},
};

const MAX_TEXT: u64 = 512 << 20;
const MAX_BINARY: u64 = 2 << 30;

/// A file or folder that a scene uses, as it was just before it was read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileStamp {
    /// The file, which may be missing.
    pub path: PathBuf,
    state: Option<(u64, Option<SystemTime>)>,
}

impl FileStamp {
    fn take(path: &Path) -> Self {
        let state = fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok()));
        Self { path: path.to_owned(), state }
    }

    /// Whether the file has come, gone, or changed its length or time since.
    pub fn is_outdated(&self) -> bool {
        *self != self.renewed()
    }

    /// The same file as it is now.
    pub(crate) fn renewed(&self) -> Self {
        Self::take(&self.path)
    }

    pub(crate) fn length(&self) -> u64 {
        self.state.map_or(0, |(length, _)| length)
    }
}

pub(crate) struct FileReader {
    /// `None` for the file system.
    source: Option<Arc<dyn AssetSource>>,
    /// Whether absolute paths lead to the file system in spite of `source`.
    pub reads_absolute_paths: bool,
    asked_for: Mutex<Vec<FileStamp>>,
    /// Each is opened once, so that all its files are of one version.
    archives: Arc<Mutex<HashMap<PathBuf, Arc<Archive>>>>,
}

/// Why a file could not be used. It is worded only if it is shown, since the hint may list a folder.
pub(crate) struct FileError {
    pub path: PathBuf,
    pub cause: Cause,
}

pub(crate) enum Cause {
    Io(io::Error),
    /// It is in no format of images at all.
    NoImage,
    /// What is wrong, and the remedy.
    Content(String, String),
}

impl FileReader {
    pub fn new(source: Option<Arc<dyn AssetSource>>) -> Self {
        Self { source, reads_absolute_paths: false, asked_for: Mutex::default(), archives: Arc::default() }
    }

    /// A reader of the same files. What it reads does not become one of the scene's files.
    pub fn unwatched(&self) -> Self {
        Self {
            source: self.source.clone(),
            reads_absolute_paths: self.reads_absolute_paths,
            asked_for: Mutex::default(),
            archives: self.archives.clone(),
        }
    }

    /// The same for every way to name a file. A link to it counts as another, since its relative paths differ.
    pub fn real_path(&self, path: &Path) -> PathBuf {
        if self.source_of(path).is_some() { normalize(path) } else { paths::real_folder(path) }
    }

    /// `None` for the file system.
    fn source_of(&self, path: &Path) -> Option<&dyn AssetSource> {
        self.source.as_deref().filter(|_| !(self.reads_absolute_paths && path.is_absolute()))
    }

    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.read(path, MAX_BINARY)
    }

    /// Without a byte order mark.
    pub fn text(&self, path: &Path) -> Result<String, FileError> {
        let mut text = String::from_utf8(self.read(path, MAX_TEXT)?).map_err(|error| {
            let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = before.split(|&byte| byte == b'\n').count();
            FileError::content(path, format!("line {line} is not UTF-8 text"), NOT_UTF8)
        })?;
        // Latin letters in UTF-16 with no byte order mark pass for UTF-8.
        if text.bytes().take(2).any(|byte| byte == 0) {
            return Err(FileError::content(path, "it is not UTF-8 text", NOT_UTF8));
        }
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Ok(text)
    }

    /// Whether nothing has this path. Its arrival then counts as a change.
    pub fn is_missing(&self, path: &Path) -> bool {
        self.note(path);
        match self.member(path) {
            Some(found) => {
                found.is_ok_and(|(archive, member)| !archive.has_file(&member) && archive.list(&member).is_none())
            }
            None => matches!(path.try_exists(), Ok(false)),
        }
    }

    /// On the disk or in an archive. An archive itself is none.
    pub fn is_folder(&self, path: &Path) -> bool {
        match archive::around(path).and_then(|_| self.member(path)) {
            Some(found) => found.is_ok_and(|(archive, member)| archive.list(&member).is_some()),
            None => path.is_dir(),
        }
    }

    /// The first `length` bytes of a regular file. Looking does not make it one of the scene's files.
    pub fn start(&self, path: &Path, length: u64) -> Option<Vec<u8>> {
        if let Some(found) = self.member(path) {
            return found.and_then(|(archive, member)| archive.read(&member, length)).ok();
        }
        let mut bytes = Vec::new();
        open_regular(path)?.take(length).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    /// Whether we wrote the file as a picture of a scene. Looking does not make it one of the scene's files.
    pub fn is_own_picture(&self, path: &Path) -> bool {
        let read_tail = || {
            if archive::around(path).is_some() {
                return self.start(path, MAX_BINARY)?.last_chunk().copied();
            }
            let mut tail = [0; own_mark::TAIL];
            let mut file = open_regular(path)?;
            file.seek(SeekFrom::End(-(tail.len() as i64))).ok()?;
            file.read_exact(&mut tail).ok().map(|()| tail)
        };
        read_tail().is_some_and(|tail| own_mark::is_in(&tail))
    }

    /// The files and folders in a folder or an archive, without hidden ones.
    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>, FileError> {
        self.note(folder);
        let failed = |error| FileError { path: folder.to_owned(), cause: Cause::Io(error) };
        let mut paths: Vec<PathBuf> = if let Some(found) = self.member(folder) {
            let (archive, member) = found?;
            let entries = archive.list(&member).ok_or_else(|| failed(io::ErrorKind::NotFound.into()))?;
            entries.iter().filter_map(|entry| Some(folder.join(entry.file_name()?))).collect()
        } else {
            let entries = fs::read_dir(folder).map_err(failed)?;
            entries.map(|entry| entry.map(|entry| entry.path()).map_err(failed)).collect::<Result<_, _>>()?
        };
        // Archives from a Mac bring `__MACOSX`, full of files that are named like images and are none.
        paths.retain(|path| {
            path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b".") && name != "__MACOSX")
        });
        paths.sort();
        Ok(paths)
    }

    /// The archive that `path` is or leads through, and the rest of the path. `None` if there is no archive.
    fn member(&self, path: &Path) -> Option<Result<(Arc<Archive>, PathBuf), FileError>> {
        let (file, member) = archive::split(path)?;
        let mut archives = self.archives.lock().unwrap_or_else(PoisonError::into_inner);
        if !archives.contains_key(file) {
            match Archive::open(file) {
                Ok(archive) => archives.insert(file.to_owned(), Arc::new(archive)),
                Err(fault) => return Some(Err(fault)),
            };
        }
        Some(Ok((archives[file].clone(), member)))
    }

    /// Makes `path` one of the scene's files, or the archive that holds it.
    pub fn note(&self, path: &Path) {
        let path = archive::around(path).unwrap_or(path);
        self.asked_for.lock().unwrap_or_else(PoisonError::into_inner).push(FileStamp::take(path));
    }

    pub fn into_stamps(self) -> Vec<FileStamp> {
        let mut stamps = self.asked_for.into_inner().unwrap_or_else(PoisonError::into_inner);
        stamps.sort();
        stamps.dedup();
        stamps
    }

    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
        let failed = |error| FileError { path: path.to_owned(), cause: Cause::Io(error) };
        if let Some(source) = self.source_of(path) {
            return source.read(&normalize(path)).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => FileError::content(path, "the asset source has no such file", RELATIVE),
                _ => failed(error),
            });
        }
        let path = &*escapes::resolve(path);
        self.note(path);
        if let Some(found) = archive::around(path).and_then(|_| self.member(path)) {
            let (archive, member) = found?;
            let bytes = archive.read(&member, limit + 1)?;
            return if bytes.len() as u64 > limit { Err(too_large(path, limit)) } else { Ok(bytes) };
        }
        let file = fs::metadata(path).map_err(failed)?;
        if file.is_dir() {
            Err(FileError::content(path, "it is a folder", "name a file in it"))
        } else if !file.is_file() {
            // Reading a pipe or a device might never end.
            Err(FileError::content(path, "it is not a regular file", "save its content to a file"))
        } else if file.len() > limit {
            Err(too_large(path, limit))
        } else {
            fs::read(path).map_err(failed)
        }
    }
}

const RELATIVE: &str = "check the path; in a scene, paths are relative to the file that holds them";
const EXPORT_AGAIN: &str = "export it again, as PNG";
const NOT_UTF8: &str = "if it is text, save it as UTF-8 rather than UTF-16 (\"Unicode\") or a legacy encoding";

/// The file that `written` names in the file `holder`.
pub(crate) fn beside(holder: &Path, written: &str) -> Result<PathBuf, FileError> {
    let path = holder.with_file_name(written);
    let refuse =
        |cause: &str, remedy| Err(FileError::content(written.escape_debug().to_string().as_ref(), cause, remedy));
    if written.is_empty() {
        return refuse("its path is empty", "name a file, or remove the field");
    }
    if written.contains('\\') {
        return refuse("its path has a backslash", "write paths with forward slashes");
    }
    match written.chars().find(|c| c.is_control()) {
        None => Ok(path),
        Some(_) if path.exists() => Ok(path),
        // `"art\new.png"` holds a newline.
        Some(control) => refuse(
            &format!(
                "there is no such file, and a backslash and a letter in a scene mean a control character, here {control:?}"
            ),
            "write paths with forward slashes",
        ),
    }
}

/// Opening a pipe might never end.
fn open_regular(path: &Path) -> Option<fs::File> {
    if path.is_file() { fs::File::open(path).ok() } else { None }
}

fn too_large(path: &Path, limit: u64) -> FileError {
    FileError::content(path, format!("it is larger than the limit of {} MB", limit >> 20), "split it up")
}

impl FileError {
    pub fn content(path: &Path, what: impl ToString, remedy: impl Into<String>) -> Self {
        Self { path: path.to_owned(), cause: Cause::Content(what.to_string(), remedy.into()) }
    }

    pub fn image(path: &Path, error: ImageError) -> Self {
        if error == ImageError::UnknownFormat {
            return unread::refusal(path).unwrap_or_else(|| Self { path: path.to_owned(), cause: Cause::NoImage });
        }
        let remedy = match error {
            ImageError::TooLarge(..) => "cut it into parts",
            ImageError::TooManyLayers => "merge or delete some layers",
            _ if Painting::has_known_extension(path) => "save it again from its paint program",
            _ => EXPORT_AGAIN,
        };
        Self::content(path, error, remedy)
    }

    pub fn is_not_found(&self) -> bool {
        matches!(&self.cause, Cause::Io(error) if error.kind() == io::ErrorKind::NotFound)
    }

    pub fn is_no_image(&self) -> bool {
        matches!(self.cause, Cause::NoImage)
    }

    /// `kind` is what the file was wanted as.
    pub fn diagnostic(&self, kind: &str) -> Diagnostic {
        let file = format!("the {kind} `{}`", self.path.display());
        match &self.cause {
            Cause::Io(_) if self.is_not_found() => {
                Diagnostic::error(format!("cannot find {file}")).hint(suggest(&self.path))
            }
            Cause::Io(error) => {
                Diagnostic::error(format!("cannot read {file}: {error}")).hint("check the path and its permissions")
            }
            Cause::NoImage => Self::content(&self.path, ImageError::UnknownFormat, EXPORT_AGAIN).diagnostic(kind),
            Cause::Content(what, remedy) => Diagnostic::error(format!("cannot use {file}: {what}")).hint(remedy),
        }
    }
}

/// Looks for a slip in the first part of `path` that is missing.
pub(crate) fn suggest(path: &Path) -> String {
    if path.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b'\\')) {
        return "write paths with forward slashes, not backslashes".to_owned();
    }
    if let Some(archive) = archive::around(path) {
        return format!("the archive `{}` has nothing of that name; letter case counts", archive.display());
    }
    let near_miss = || {
        let missing = path.ancestors().take_while(|part| !part.as_os_str().is_empty() && !part.exists()).last()?;
        let entries = fs::read_dir(Path::new(".").join(missing.parent()?)).ok()?;
        let names: Vec<_> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
        let written = missing.file_name()?.to_str()?;
        // Extensions are alike in most names, and would make any two look near.
        let others = || names.iter().filter(|&name| name != written);
        if let Some(name) = others().find(|name| name.to_lowercase() == written.to_lowercase()) {
            return Some(format!("did you mean `{name}`? Letter case counts."));
        }
        let nearest = nearest(stem(written), others().map(|name| stem(name)))?;
        let name =
            others().filter(|name| stem(name) == nearest).min_by_key(|name| strsim::levenshtein(name, written))?;
        Some(format!("did you mean `{name}`?"))
    };
    near_miss().unwrap_or_else(|| RELATIVE.to_owned())
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
