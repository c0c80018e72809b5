//! The files of one export, and the list of what it leaves out.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::Exported;
use crate::{
    Diagnostic, Diagnostics, Existing, Image, Region, encode_png,
    omissions::Omissions,
    open::{Origins, Unsaved},
    paths,
    save::{cannot_write, save},
};

pub(super) struct Output<'a> {
    pub path: &'a Path,
    origins: &'a Origins,
    /// The target can use only the files in this folder, which its paths are then relative to.
    pub root: Option<PathBuf>,
    /// How each picture is named. The image keeps its id from being used again.
    names: HashMap<(usize, Region), (String, Image)>,
    to_write: Vec<(PathBuf, Image, Region)>,
    /// In lower case, for the systems that do not tell the cases apart.
    taken: HashSet<String>,
    /// What the target cannot express.
    pub omitted: Omissions,
}

impl<'a> Output<'a> {
    pub fn new(path: &'a Path, origins: &'a Origins) -> Self {
        let (names, to_write, taken, omitted) = Default::default();
        Self { path, origins, root: None, names, to_write, taken, omitted }
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The path of a file that holds just `region` of `image`. If there is none, one will be written, named after `name`.
    pub fn image(&mut self, image: &Image, region: Region, name: &str) -> Result<String, Diagnostic> {
        if let Some((known, _)) = self.names.get(&(image.id(), region)) {
            return Ok(known.clone());
        }
        let folder = self.root.clone().unwrap_or_else(|| self.path.with_file_name(""));
        let is_on_disk = region == image.whole() && !matches!(self.origins.unsaved_name, Some(Unsaved::Demo));
        let own =
            self.origins.images.get(&image.id()).filter(|_| is_on_disk).map(|file| paths::relative(file, &folder));
        let written = match own.transpose()?.filter(|written| self.root.is_none() || !written.starts_with("../")) {
            Some(written) => written,
            None => {
                let file = self.free_name(name);
                self.to_write.push((file.clone(), image.clone(), region));
                paths::relative(&file, &folder)?
            }
        };
        self.names.insert((image.id(), region), (written.clone(), image.clone()));
        Ok(written)
    }

    /// If any of the files is in the way, it writes none.
    pub fn finish(self, text: &str, existing: Existing) -> Result<Exported, Diagnostic> {
        let images: Vec<_> = self.to_write.iter().map(|(file, ..)| file.clone()).collect();
        let mut files = std::iter::once(self.path).chain(images.iter().map(PathBuf::as_path));
        if let Some(taken) = files.find(|file| existing == Existing::Keep && file.symlink_metadata().is_ok()) {
            return Err(cannot_write(taken, &io::ErrorKind::AlreadyExists.into()));
        }
        if let Some(folder) = images.first().and_then(|file| file.parent()).filter(|folder| !folder.is_dir()) {
            fs::create_dir(folder).map_err(|error| cannot_write(self.path, &error))?;
        }
        self.to_write
            .par_iter()
            .try_for_each(|(file, image, region)| save(file, &encode_png(&image.to_rgba(*region))?, existing))?;
        save(self.path, text.as_bytes(), existing)?;
        Ok(Exported { images, warnings: Diagnostics(self.omitted.warnings(self.path)) })
    }

    /// Never a file that the scene itself uses, as it may if it was opened from an earlier export.
    fn free_name(&mut self, name: &str) -> PathBuf {
        let plain: String = name.chars().take(48).map(|c| if c.is_alphanumeric() { c } else { '-' }).collect();
        let plain = Some(plain.trim_matches('-')).filter(|plain| !plain.is_empty()).unwrap_or("image");
        let folder = self.path.with_file_name(format!("{}-art", self.stem()));
        let is_source = |file: &Path| {
            file.canonicalize().is_ok_and(|real| {
                self.origins.images.values().any(|source| source.canonicalize().is_ok_and(|source| source == real))
            })
        };
        let names = std::iter::once(format!("{plain}.png"))
            .chain((self.to_write.len() + 1..).map(|number| format!("{plain}-{number}.png")));
        let mut free = names.filter(|name| self.taken.insert(name.to_lowercase())).map(|name| folder.join(name));
        free.find(|file| !is_source(file)).unwrap_or_default()
    }
}
