//! The thread that opens a scene, and opens it again whenever one of its files is saved.

use std::{
    collections::BTreeSet,
    env,
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    thread,
    time::{Duration, Instant},
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::{
    files::FileStamp,
    open::{Loader, Opened, Source},
    scene::Scene,
};

/// A save is several events. They count as over after this silence, or at the latest after the ceiling.
const QUIET: Duration = Duration::from_millis(5);
const CEILING: Duration = Duration::from_millis(50);
/// Both grow with the files, because reading half of a large one wastes far more time than waiting.
const MEGABYTES_PER_QUIET: u32 = 4;
/// A file is often missing or half written for a moment. An error shows only if it lasts this long.
const GRACE: Duration = Duration::from_millis(80);
/// How often files are looked at where the system cannot watch them.
const POLL: Duration = Duration::from_millis(250);
/// Includes recurse, and a loop of links must end.
const STACK: usize = 16 << 20;
const MAX_LINKS: usize = 40;

/// The outcome of one opening.
pub(super) struct Loaded {
    pub source: Source,
    /// Its scene is ready to draw.
    pub opened: Opened,
    pub took: Duration,
}

/// The thread ends when this is dropped.
pub(super) struct Reloader {
    orders: Sender<Order>,
    source: Source,
}

enum Order {
    Open(Source),
    Reload,
    Discard(Box<Scene>),
    Quit,
}

impl Reloader {
    pub fn start(source: Source, deliver: impl FnMut(Loaded) + Send + 'static) -> Self {
        let (sender, orders) = channel();
        let worker = Worker {
            source: source.clone(),
            orders,
            own_orders: sender.clone(),
            has_quit: false,
            home: env::current_dir().unwrap_or_default(),
        };
        thread::Builder::new()
            .name("reloader".into())
            .stack_size(STACK)
            .spawn(|| worker.run(deliver))
            .expect("a thread can be started");
        Self { orders: sender, source }
    }

    /// What it was last told to open. An opening of anything else was under way by then.
    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn open(&mut self, source: Source) {
        self.source = source.clone();
        self.send(Order::Open(source));
    }

    /// Freeing a large scene takes longer than a frame.
    pub fn discard(&self, scene: Scene) {
        self.send(Order::Discard(Box::new(scene)));
    }

    fn send(&self, order: Order) {
        // If the thread is gone, the window carries on with what it has.
        let _ = self.orders.send(order);
    }
}

impl Drop for Reloader {
    fn drop(&mut self) {
        self.send(Order::Quit);
    }
}

struct Worker {
    source: Source,
    orders: Receiver<Order>,
    own_orders: Sender<Order>,
    has_quit: bool,
    /// The working directory at the start, which relative paths count from.
    home: PathBuf,
}

impl Worker {
    fn run(mut self, mut deliver: impl FnMut(Loaded)) {
        let (mut loader, mut _watcher, mut failing_since) = (Loader::remembering(), None, None);
        while !self.has_quit {
            let started = Instant::now();
            self.return_home();
            let mut opened = loader.open(&self.source);
            let (files, is_sound) =
                (std::mem::take(&mut opened.files), opened.scene.as_mut().map(Scene::update).is_some());
            let (loaded, mut failure) = (Loaded { source: self.source.clone(), opened, took: started.elapsed() }, None);
            if is_sound {
                deliver(loaded);
                failing_since = None;
            } else {
                failure = Some((loaded, *failing_since.get_or_insert_with(Instant::now) + GRACE));
            }
            // Watching anew each time also covers a folder that was deleted and made again.
            let watch = watch(&files, self.own_orders.clone());
            let needs_polling =
                watch.is_err() || env::current_dir().is_err() || files.iter().any(|file| changes_silently(&file.path));
            let patience = needs_polling.then_some(POLL);
            let is_current = || !files.iter().any(FileStamp::is_outdated);
            _watcher = watch.ok();

            let mut has_changed = !is_current();
            if let Some((failure, due)) = failure {
                has_changed = has_changed || self.wait(Some(due.saturating_duration_since(Instant::now())));
                if !has_changed || Instant::now() >= due {
                    deliver(failure);
                    failing_since = None;
                }
            }
            while !has_changed {
                has_changed = self.wait(patience);
                self.return_home();
                has_changed = has_changed || !is_current();
            }
            self.wait_for_end_of_save(&files);
        }
    }

    /// If that folder was deleted and made again, the process is still in the old one.
    fn return_home(&self) {
        drop(env::set_current_dir(&self.home));
    }

    /// One long write makes no event until it is done, so the files are looked at too.
    fn wait_for_end_of_save(&mut self, before: &[FileStamp]) {
        let saved: Vec<_> = before.iter().filter(|file| file.is_outdated()).collect();
        let megabytes = saved.iter().map(|file| file.length()).sum::<u64>() >> 20;
        let (started, leeway) = (Instant::now(), 1 + megabytes.min(400) as u32 / MEGABYTES_PER_QUIET);
        while !self.has_quit && started.elapsed() < CEILING * leeway {
            let seen: Vec<_> = saved.iter().map(|file| file.renewed()).collect();
            if !self.wait(Some(QUIET * leeway)) && !seen.iter().any(FileStamp::is_outdated) {
                return;
            }
        }
    }

    /// Tells whether there is cause to open again before `patience` runs out.
    fn wait(&mut self, patience: Option<Duration>) -> bool {
        loop {
            match self.orders.recv_timeout(patience.unwrap_or(Duration::MAX)) {
                Ok(Order::Discard(scene)) => drop(scene),
                Ok(Order::Reload) => return true,
                Ok(Order::Open(source)) => {
                    self.source = source;
                    return true;
                }
                Ok(Order::Quit) | Err(RecvTimeoutError::Disconnected) => {
                    self.has_quit = true;
                    return true;
                }
                Err(RecvTimeoutError::Timeout) => return false,
            }
        }
    }
}

/// Watches folders and not files, since a save by renaming replaces the file that a watch would follow.
fn watch(files: &[FileStamp], orders: Sender<Order>) -> notify::Result<RecommendedWatcher> {
    let linked_folders = files.iter().flat_map(|file| file.path.ancestors().skip(1)).filter(|path| path.is_symlink());
    let paths = files.iter().map(|file| &*file.path).chain(linked_folders);
    let targets: BTreeSet<PathBuf> = paths.flat_map(aliases).collect();
    // Whatever comes or goes in a folder of layers concerns it.
    let listed: BTreeSet<PathBuf> =
        files.iter().filter(|file| file.path.is_dir()).filter_map(|file| file.path.canonicalize().ok()).collect();
    let mut folders = listed.clone();
    folders.extend(targets.iter().filter_map(|target| Some(existing_folder(target)?.to_owned())));
    let handler = move |event: notify::Result<notify::Event>| {
        // An event for a folder on the way to a file concerns that file too.
        let concerns = |path: &PathBuf| {
            targets.range(path.clone()..).next().is_some_and(|target| target.starts_with(path))
                || path.parent().is_some_and(|folder| listed.contains(folder))
        };
        if event.is_ok_and(|event| event.need_rescan() || event.paths.iter().any(concerns)) {
            let _ = orders.send(Order::Reload);
        }
    };
    // Without the mask, our own reading would count as an event.
    let mut watcher = RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE))?;
    folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
    Ok(watcher)
}

/// Whether a file can change with no event in its folder: through a hard link elsewhere, or from another machine.
#[cfg(unix)]
fn changes_silently(path: &Path) -> bool {
    let has_hard_link =
        path.metadata().is_ok_and(|file| file.is_file() && std::os::unix::fs::MetadataExt::nlink(&file) > 1);
    has_hard_link || rustix::fs::statfs(path).is_ok_and(|drive| is_remote(&drive))
}

/// Windows reports changes on network drives.
#[cfg(not(unix))]
fn changes_silently(_: &Path) -> bool {
    false
}

#[cfg(target_os = "linux")]
fn is_remote(drive: &rustix::fs::StatFs) -> bool {
    // NFS, SMB, SMB 2, CIFS, Ceph, AFS, 9P (as in WSL), FUSE (sshfs, virtiofs), and VirtualBox's shared folders.
    const KINDS: [u32; 9] =
        [0x6969, 0x517b, 0xfe53_4d42, 0xff53_4d42, 0x00c3_6400, 0x5346_414f, 0x0102_1997, 0x6573_5546, 0x786f_4256];
    KINDS.contains(&(drive.f_type as u32))
}

#[cfg(all(unix, not(target_os = "linux")))]
fn is_remote(drive: &rustix::fs::StatFs) -> bool {
    drive.f_flags as u64 & libc::MNT_LOCAL as u64 == 0
}

/// A file and each link that it leads through, named as events will name them.
fn aliases(path: &Path) -> impl Iterator<Item = PathBuf> {
    let real = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        let folder = existing_folder(&path)?;
        Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?))
    };
    std::iter::successors(real(path), move |link| real(&link.with_file_name(link.read_link().ok()?))).take(MAX_LINKS)
}

fn existing_folder(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|folder| folder.is_dir())
}
