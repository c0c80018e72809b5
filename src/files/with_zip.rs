//! Reading zip archives, in a build that has the feature `formats`.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    io::{self, BufReader, Read},
    path::{Component, Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use zip::{ZipArchive, result::ZipError};

use super::{FileError, reader::Cause, source::normalize};

const MAX_MEMBERS: usize = 65_536;
const MAX_NESTING: usize = 64;
/// In bytes, unpacked.
const MAX_MEMBER: u64 = 1 << 30;
const MAX_TOTAL: u64 = 8 << 30;
const UNPACK: &str = "unpack it with another program, and open the folder";

pub(super) struct Archive {
    path: PathBuf,
    zip: Mutex<ZipArchive<BufReader<File>>>,
    /// The number of each file in the archive.
    files: BTreeMap<PathBuf, usize>,
    /// What each folder holds. An archive need not list its folders.
    folders: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let refuse = |cause: String| FileError::content(path, cause, UNPACK);
        let file = File::open(path).map_err(|error| FileError { path: path.to_owned(), cause: Cause::Io(error) })?;
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(|error| refuse(describe(error)))?;
        if zip.len() > MAX_MEMBERS {
            return Err(refuse(format!("it has more than the limit of {MAX_MEMBERS} files")));
        }
        let mut files = BTreeMap::new();
        let mut total = 0_u64;
        for number in 0..zip.len() {
            let member = zip.by_index_raw(number).map_err(|error| refuse(describe(error)))?;
            total = total.saturating_add(member.size());
            let name = member.name().map_err(|error| refuse(describe(error)))?;
            if member.is_file()
                && let Some(name) = member_path(&name)
            {
                files.insert(name, number);
            }
        }
        if total > MAX_TOTAL {
            return Err(refuse(format!("it unpacks to more than the limit of {} GB", MAX_TOTAL >> 30)));
        }
        Ok(Self { path: path.to_owned(), zip: Mutex::new(zip), folders: folders_of(&files), files })
    }

    pub fn has_file(&self, member: &Path) -> bool {
        self.files.contains_key(member)
    }

    /// The paths in the archive of what `folder` holds. `None` if there is no such folder.
    pub fn list(&self, folder: &Path) -> Option<&BTreeSet<PathBuf>> {
        self.folders.get(folder)
    }

    /// The first `length` bytes of `member`, or all that it has.
    pub fn read(&self, member: &Path, length: u64) -> Result<Vec<u8>, FileError> {
        let path = self.path.join(member);
        let Some(&number) = self.files.get(member) else {
            return Err(FileError { path, cause: Cause::Io(io::ErrorKind::NotFound.into()) });
        };
        let refuse = |cause: String| FileError::content(&path, cause, UNPACK);
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let file = zip.by_index(number).map_err(|error| refuse(describe(error)))?;
        let size = file.size();
        if size.min(length) > MAX_MEMBER {
            return Err(refuse(format!("it unpacks to more than the limit of {} GB", MAX_MEMBER >> 30)));
        }
        // One byte more reaches the end, where the checksum is tested, or shows that the stated size is false.
        let mut bytes = Vec::new();
        let read = file.take(length.min(size + 1)).read_to_end(&mut bytes);
        read.map_err(|error| refuse(describe(error.into())))?;
        if bytes.len() as u64 > size {
            return Err(refuse("it is larger than its archive says".to_owned()));
        }
        Ok(bytes)
    }
}

/// `None` for a name that leads out of the archive, or absurdly deep.
fn member_path(name: &str) -> Option<PathBuf> {
    // Some programs for Windows write backslashes.
    let path = normalize(name.replace('\\', "/").trim_start_matches('/').as_ref());
    let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
    let is_sound = stays_inside && (1..=MAX_NESTING).contains(&path.iter().count()) && !name.ends_with('\\');
    is_sound.then_some(path)
}

fn folders_of(files: &BTreeMap<PathBuf, usize>) -> BTreeMap<PathBuf, BTreeSet<PathBuf>> {
    let mut folders = BTreeMap::from([(PathBuf::new(), BTreeSet::new())]);
    for file in files.keys() {
        for (entry, folder) in file.ancestors().zip(file.ancestors().skip(1)) {
            let is_new = folders.entry(folder.to_owned()).or_default().insert(entry.to_owned());
            if !is_new {
                break;
            }
        }
    }
    folders
}

fn describe(error: ZipError) -> String {
    let is_unsupported = match &error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => return "it needs a password".to_owned(),
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => true,
        ZipError::Io(error) => error.kind() == io::ErrorKind::Unsupported,
        _ => false,
    };
    let what = if is_unsupported { "packed in a way that cannot be read" } else { "damaged or only partly written" };
    format!("it is {what} ({error})")
}
