//! Keeps unsaved edits in the user's state folder, so that they outlive the process.
//!
//! Each change appends one line with all the edits, and the last whole line counts. A process holds a lock on its own
//! file, so one that can be locked was left by a process that has ended.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use twox_hash::XxHash64;

use super::{Editor, detached::DetachedEdit};
use crate::{files::paths, open::Source};

/// A file that has grown past this is started anew.
const MAX_BYTES: u64 = 1 << 20;
const LOCK_PATIENCE: Duration = Duration::from_millis(400);

/// That of one scene. Dropping it leaves its file.
pub(crate) struct Journal {
    /// What the names of this scene's files start with.
    prefix: String,
    own: Option<Locked>,
    /// Files whose edits are in the editor. They go once a newer file has those.
    outdated: Vec<Locked>,
}

struct Locked {
    path: PathBuf,
    file: File,
}

impl Journal {
    pub fn new(source: &Source) -> Self {
        Self { prefix: prefix(source), own: None, outdated: Vec::new() }
    }

    /// From the next write on, it is that of `source`.
    pub fn rename(&mut self, source: &Source) {
        self.prefix = prefix(source);
        self.outdated.extend(self.own.take());
    }

    /// Gives `editor` the edits that ended processes have left, and tells how many still differ from the text.
    pub fn recover(&mut self, editor: &mut Editor) -> usize {
        let entries = folder().and_then(fs::read_dir).into_iter().flatten().flatten();
        let mut left: Vec<_> =
            entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(&self.prefix)).collect();
        left.sort_by_cached_key(|entry| entry.metadata().and_then(|file| file.modified()).ok());
        for entry in left {
            if let Some((locked, edits)) = read_abandoned(entry.path()) {
                let step = editor.restore(&edits).inverses;
                editor.history.add_step(step);
                self.outdated.push(locked);
            }
        }
        editor.unsaved_count()
    }

    /// Makes it hold the editor's unsaved edits. With none, it leaves no file.
    pub fn write(&mut self, editor: &Editor) -> io::Result<()> {
        let is_full = |own: &mut Locked| own.file.metadata().is_ok_and(|file| file.len() > MAX_BYTES);
        self.outdated.extend(self.own.take_if(|own| !editor.is_unsaved() || is_full(own)));
        if editor.is_unsaved() {
            // The line end comes first, so that a write which was cut short does not spoil the next.
            let line = format!("\n{}", ron::to_string(&editor.detach_all()).map_err(io::Error::other)?);
            let own = match self.own.take() {
                Some(own) => own,
                None => self.create()?,
            };
            self.own.insert(own).file.write_all(line.as_bytes())?;
        }
        for Locked { path, .. } in &self.outdated {
            drop(fs::remove_file(path));
        }
        self.outdated.clear();
        Ok(())
    }

    fn create(&self) -> io::Result<Locked> {
        let folder = folder()?;
        fs::create_dir_all(&folder)?;
        let (file, path) = tempfile::Builder::new().prefix(&self.prefix).suffix(".ron").tempfile_in(folder)?.keep()?;
        // Where locks do not work, the edits are still worth keeping.
        drop(file.lock());
        Ok(Locked { path, file })
    }
}

/// `None` if its process still runs, or it has no line that can be read. Such a file is left alone.
fn read_abandoned(path: PathBuf) -> Option<(Locked, Vec<DetachedEdit>)> {
    let mut file = File::options().read(true).write(true).open(&path).ok()?;
    // A process that has just been told to end may hold its lock for a moment more.
    let started = Instant::now();
    while matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        if started.elapsed() > LOCK_PATIENCE {
            return None;
        }
        thread::sleep(LOCK_PATIENCE / 20);
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).ok()?;
    let edits = bytes.rsplit(|&byte| byte == b'\n').find_map(|line| ron::de::from_bytes(line).ok())?;
    Some((Locked { path, file }, edits))
}

fn prefix(source: &Source) -> String {
    // By real paths, since a scene may be named in many ways.
    let paths: Vec<_> = source.paths().iter().map(|path| paths::real(path)).collect();
    let part = match source {
        Source::Level { level, .. } => level.clone(),
        Source::Text { path, .. } => path.display().to_string(),
        Source::Art { reversed: true, .. } => "reversed".to_owned(),
        Source::Empty => "empty".to_owned(),
        Source::Art { .. } | Source::File(_) | Source::Demo => String::new(),
    };
    let identity = format!("{paths:?} {part}");
    format!("{:016x}-", XxHash64::oneshot(0, identity.as_bytes()))
}

fn folder() -> io::Result<PathBuf> {
    Ok(paths::state_folder()?.join("journal"))
}
