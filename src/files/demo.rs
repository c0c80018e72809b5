//! The scene that is built into the program.

use std::{
    borrow::Cow,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use super::AssetSource;
use crate::base::Diagnostic;

/// The scene file's name.
pub(crate) const SCENE: &str = "demo.ron";
/// Made by `build.rs`.
const ART: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/demo_art.rs"));

pub(crate) struct DemoFiles;

impl AssetSource for DemoFiles {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let found = files().find(|(name, _)| Path::new(name) == path);
        found.map(|(_, bytes)| bytes.into_owned()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// Each file's path and content, laid out as a folder of its own.
fn files() -> impl Iterator<Item = (&'static str, Cow<'static, [u8]>)> {
    let scene = include_str!("../../scenes/demo.ron").replace("../assets/demo/", "art/");
    ART.iter().map(|&(path, bytes)| (path, bytes.into())).chain([(SCENE, scene.into_bytes().into())])
}

/// Writes the demo and its art into `folder`, and returns the scene file's path.
/// If any of the files is there already, it writes nothing.
pub fn write_demo(folder: &Path) -> Result<PathBuf, Diagnostic> {
    if let Some(taken) =
        files().map(|(name, _)| folder.join(name)).filter(|path| path.symlink_metadata().is_ok()).last()
    {
        let message = format!("`{}` already exists, so nothing was written", taken.display());
        return Err(Diagnostic::error(message).hint("name a new or empty folder"));
    }
    let mut written = Vec::new();
    for (name, bytes) in files() {
        let path = folder.join(name);
        let mut write = || -> io::Result<()> {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            let mut file = fs::File::create_new(&path)?;
            written.push(path.clone());
            file.write_all(&bytes)
        };
        if let Err(error) = write() {
            // Half a demo would make the next attempt refuse.
            for path in &written {
                drop(fs::remove_file(path));
            }
            return Err(Diagnostic::error(format!("cannot write `{}`: {error}", path.display())));
        }
    }
    Ok(folder.join(SCENE))
}
