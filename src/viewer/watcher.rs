//! Asks the system to report changes to a scene's files.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::files::{FileStamp, paths};

/// So that a loop of links ends.
const MAX_LINKS: usize = 40;

/// Watches folders and not files, since a save by renaming replaces the file that a watch would follow.
pub(super) fn watch(files: &[FileStamp], on_change: impl Fn() + Send + 'static) -> notify::Result<RecommendedWatcher> {
    let linked_folders = files.iter().flat_map(|file| file.path.ancestors().skip(1)).filter(|path| path.is_symlink());
    let watched = files.iter().map(|file| &*file.path).chain(linked_folders);
    let targets: BTreeSet<PathBuf> = watched.flat_map(aliases).collect();
    // Whatever comes or goes in a folder of layers concerns it.
    let listed: BTreeSet<PathBuf> =
        files.iter().filter(|file| file.path.is_dir()).map(|file| paths::real(&file.path)).collect();
    let mut folders = listed.clone();
    folders.extend(targets.iter().filter_map(|target| Some(existing_folder(target)?.to_owned())));
    let handler = move |event: notify::Result<notify::Event>| {
        // An event for a folder on the way to a file concerns that file too.
        let concerns = |path: &PathBuf| {
            targets.range(path.clone()..).next().is_some_and(|target| target.starts_with(path))
                || path.parent().is_some_and(|folder| listed.contains(folder))
        };
        if event.is_ok_and(|event| event.need_rescan() || event.paths.iter().any(concerns)) {
            on_change();
        }
    };
    // Without the mask, our own reading would count as an event.
    let mut watcher = RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE))?;
    for folder in &folders {
        watcher.watch(folder, RecursiveMode::NonRecursive)?;
    }
    Ok(watcher)
}

/// Whether a file can change with no event in its folder: through a hard link elsewhere, or from another machine.
#[cfg(unix)]
pub(super) fn changes_silently(path: &Path) -> bool {
    let has_hard_link =
        path.metadata().is_ok_and(|file| file.is_file() && std::os::unix::fs::MetadataExt::nlink(&file) > 1);
    has_hard_link || rustix::fs::statfs(path).is_ok_and(|drive| is_remote(&drive))
}

/// Windows reports changes on network drives.
#[cfg(not(unix))]
pub(super) fn changes_silently(_: &Path) -> bool {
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
    let target_of = |link: &PathBuf| {
        let target = link.read_link().ok()?;
        Some(paths::real_folder(&link.with_file_name(target)))
    };
    std::iter::successors(Some(paths::real_folder(path)), target_of).take(MAX_LINKS)
}

fn existing_folder(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).find(|folder| folder.is_dir())
}
