//! The folder that exports of one name write their images to, and its manifest of what they wrote.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use foldhash::HashSet;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use crate::{
    art::{Image, Region, encode_png},
    base::Diagnostic,
    files::{
        Existing, Guard,
        paths::ART_MANIFEST,
        save::{ClosedDraft, cannot_write},
    },
};

const MAX_NAME_LENGTH: usize = 48;

/// `NAME-art`, for the export `NAME.tscn` and its siblings.
pub(super) struct ArtFolder<'a> {
    pub path: PathBuf,
    guard: &'a Guard,
    /// The file name of the export that is being made.
    export: String,
    /// As it was found, less the exports that are gone.
    manifest: Manifest,
    /// The file names that this export refers to.
    used: BTreeSet<String>,
    /// The names that have been tried, in lower case for the systems that do not tell the cases apart.
    tried: HashSet<String>,
    unwritten: Vec<Unwritten>,
    /// The files of others that have a name which this export wanted.
    pub spared: Vec<String>,
}

#[derive(Default, Deserialize, Serialize)]
struct Manifest {
    /// The checksum of each image as we wrote it, by its file name.
    images: BTreeMap<String, String>,
    /// The images that each export refers to, by its file name.
    exports: BTreeMap<String, BTreeSet<String>>,
}

struct Unwritten {
    name: String,
    image: Image,
    region: Region,
    /// Its file's content, if that has been needed already.
    png: Option<Vec<u8>>,
}

impl<'a> ArtFolder<'a> {
    pub fn beside(export: &Path, guard: &'a Guard) -> Self {
        let stem = export.file_stem().unwrap_or_default().to_string_lossy();
        let path = export.with_file_name(format!("{stem}-art"));
        // Without a sound manifest no file is known to be ours, so none is replaced or removed.
        let bytes = read_regular(&path.join(ART_MANIFEST)).unwrap_or_default();
        let mut manifest: Manifest = serde_json::from_slice(&bytes).unwrap_or_default();
        manifest.exports.retain(|name, _| export.with_file_name(name).exists());
        manifest.images.retain(|name, _| Path::new(name).file_name().is_some_and(|last| last == name.as_str()));
        Self {
            path,
            guard,
            export: export.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            manifest,
            used: BTreeSet::new(),
            tried: HashSet::default(),
            unwritten: Vec::new(),
            spared: Vec::new(),
        }
    }

    /// The file that will hold `region` of `image`, named after `label`. It is never one that holds someone else's art.
    pub fn add(&mut self, image: &Image, region: Region, label: &str) -> Result<PathBuf, Diagnostic> {
        let stem = plain_name(label);
        let mut name = format!("{stem}.png");
        let mut number = self.used.len().max(1);
        let mut png = None;
        loop {
            if self.tried.insert(name.to_lowercase()) {
                let file = self.path.join(&name);
                if file.symlink_metadata().is_err() {
                    break;
                }
                let wanted = encode_once(png.take(), image, region)?;
                if read_regular(&file).is_some_and(|found| found == wanted) {
                    self.manifest.images.insert(name.clone(), checksum(&wanted));
                    self.used.insert(name);
                    return Ok(file);
                }
                png = Some(wanted);
                if !self.is_unchanged(&name) {
                    self.spared.push(name);
                } else if self.is_free(&name) {
                    break;
                }
            }
            number += 1;
            name = format!("{stem}-{number}.png");
        }
        self.used.insert(name.clone());
        let file = self.path.join(&name);
        self.unwritten.push(Unwritten { name, image: image.clone(), region, png });
        Ok(file)
    }

    /// The export refers to a file that the scene reads. If an earlier export wrote that here, it must stay.
    pub fn note_reference(&mut self, file: &Path) {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let is_here = || same_file::is_same_file(file, self.path.join(&*name)).unwrap_or(false);
        if self.manifest.images.contains_key(&*name) && is_here() {
            self.used.insert(name.into_owned());
        }
    }

    /// The files in it that the export refers to.
    pub fn images(&self) -> Vec<PathBuf> {
        self.used.iter().map(|name| self.path.join(name)).collect()
    }

    /// Writes the new images beside their places.
    pub fn prepare(&mut self) -> Result<Vec<ClosedDraft>, Diagnostic> {
        let unwritten = std::mem::take(&mut self.unwritten);
        if !unwritten.is_empty() && !self.path.is_dir() {
            fs::create_dir(&self.path).map_err(|error| cannot_write(&self.path, &error))?;
        }
        let prepare = |Unwritten { name, image, region, png }| {
            let png = encode_once(png, &image, region)?;
            let draft = self.guard.prepare(&self.path.join(&name), &png, Existing::Replace)?;
            Ok((draft, (name, checksum(&png))))
        };
        let prepared: Result<(Vec<_>, Vec<_>), Diagnostic> = unwritten.into_par_iter().map(prepare).collect();
        let (drafts, checksums) = prepared?;
        self.manifest.images.extend(checksums);
        Ok(drafts)
    }

    /// Brings the folder and its manifest up to date, and returns the images that it removed.
    pub fn finish(mut self) -> Result<Vec<PathBuf>, Diagnostic> {
        let removed = self.remove_orphans();
        let file = self.path.join(ART_MANIFEST);
        if self.manifest.images.is_empty() {
            // The folder goes only if it was ours, and nothing else is in it.
            if fs::remove_file(&file).is_ok() {
                let _ = fs::remove_dir(&self.path);
            }
        } else {
            self.manifest.exports.insert(self.export, self.used);
            let text = serde_json::to_vec_pretty(&self.manifest).expect("it holds only text");
            self.guard.save(&file, &text, Existing::Replace)?;
        }
        Ok(removed)
    }

    /// Removes the images that we wrote and no export refers to any more, and returns them.
    fn remove_orphans(&mut self) -> Vec<PathBuf> {
        let unused: Vec<_> = self.manifest.images.keys().filter(|&name| !self.used.contains(name)).cloned().collect();
        let mut removed = Vec::new();
        for name in unused {
            let file = self.path.join(&name);
            if !self.is_unchanged(&name) {
                self.manifest.images.remove(&name);
            } else if self.is_free(&name) && fs::remove_file(&file).is_ok() {
                self.manifest.images.remove(&name);
                removed.push(file);
            }
        }
        removed
    }

    /// Whether the file is as we wrote it. A link in its place is someone's own doing.
    fn is_unchanged(&self, name: &str) -> bool {
        let file = self.path.join(name);
        let matches = |written: &String| read_regular(&file).is_some_and(|found| checksum(&found) == *written);
        !file.is_symlink() && self.manifest.images.get(name).is_some_and(matches)
    }

    /// Whether neither the scene nor another export needs the file as it is.
    fn is_free(&self, name: &str) -> bool {
        let mut others = self.manifest.exports.iter().filter(|(export, _)| **export != self.export);
        let is_shared = others.any(|(_, images)| images.contains(name));
        !is_shared && self.guard.check(&self.path.join(name), Existing::Replace).is_ok()
    }
}

/// The PNG of `region` of `image`, unless it has been `encoded` already.
fn encode_once(encoded: Option<Vec<u8>>, image: &Image, region: Region) -> Result<Vec<u8>, Diagnostic> {
    match encoded {
        Some(png) => Ok(png),
        None => encode_png(&image.to_rgba(region)),
    }
}

fn plain_name(label: &str) -> String {
    let letters = label.chars().take(MAX_NAME_LENGTH).map(|c| if c.is_alphanumeric() { c } else { '-' });
    match letters.collect::<String>().trim_matches('-') {
        "" => "image".to_owned(),
        plain => plain.to_owned(),
    }
}

fn checksum(bytes: &[u8]) -> String {
    format!("{:016x}", XxHash64::oneshot(0, bytes))
}

/// Reading a pipe might never end.
fn read_regular(file: &Path) -> Option<Vec<u8>> {
    if file.is_file() { fs::read(file).ok() } else { None }
}
