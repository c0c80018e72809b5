//! The files of one export, and the list of what it leaves out.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{Exported, Inputs, art_folder::ArtFolder};
use crate::{
    art::{Image, Region, has_extension},
    base::{Diagnostic, Diagnostics},
    files::{Existing, paths},
    formats::omissions::{Omissions, listed},
};

pub(crate) struct Output<'a> {
    pub path: &'a Path,
    inputs: Inputs<'a>,
    /// The target can use only the files in this folder, which its paths are then relative to.
    pub root: Option<PathBuf>,
    /// The path given out for each image's id and region. The image is held so that its id is not reused.
    image_paths: HashMap<(usize, Region), (String, Image)>,
    art: ArtFolder<'a>,
    /// What the target cannot express.
    pub omitted: Omissions,
}

impl<'a> Output<'a> {
    pub fn new(path: &'a Path, inputs: Inputs<'a>) -> Self {
        Self {
            path,
            inputs,
            root: None,
            image_paths: HashMap::default(),
            art: ArtFolder::beside(path, inputs.guard),
            omitted: Omissions::default(),
        }
    }

    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The path of a file that holds just `region` of `image`. If there is none, one will be written, named after `name`.
    pub fn image(&mut self, image: &Image, region: Region, name: &str) -> Result<String, Diagnostic> {
        if let Some((known, _)) = self.image_paths.get(&(image.id(), region)) {
            return Ok(known.clone());
        }
        let folder = self.root.clone().unwrap_or_else(|| self.path.with_file_name(""));
        let relative = match self.refer_to_source(image, region, &folder)? {
            Some(relative) => relative,
            None => paths::relative(&self.art.add(image, region, name)?, &folder)?,
        };
        self.image_paths.insert((image.id(), region), (relative.clone(), image.clone()));
        Ok(relative)
    }

    /// How many images lie in the export's own folder.
    pub fn image_count(&self) -> usize {
        self.art.images().len()
    }

    pub fn images_elsewhere(&self) -> usize {
        self.image_paths.values().filter(|(path, _)| path.starts_with("../")).count()
    }

    /// No file is replaced until all have been written.
    pub fn finish(mut self, text: &str, existing: Existing) -> Result<Exported, Diagnostic> {
        let main = self.inputs.guard.prepare(self.path, text.as_bytes(), existing)?;
        for image in self.art.prepare()? {
            image.commit()?;
        }
        main.commit()?;

        let mut warnings = self.omitted.warnings(self.path);
        if !self.art.spared.is_empty() {
            let folder = self.art.path.display();
            let message = format!("in `{folder}`, someone else made or changed {}", listed(&self.art.spared));
            let hint = "they are left as they are, and the export's own images have other names";
            warnings.push(Diagnostic::warning(message).hint(hint));
        }
        let images = self.art.images();
        let removed_images = self.art.finish()?;
        Ok(Exported { images, removed_images, warnings: Diagnostics(warnings) })
    }

    /// The path from `folder` to the image's own file, if the target can use that.
    fn refer_to_source(&mut self, image: &Image, region: Region, folder: &Path) -> Result<Option<String>, Diagnostic> {
        let shows_as_its_file = region == image.whole() && !image.is_color_tagged();
        if !shows_as_its_file {
            return Ok(None);
        }
        let Some(file) = self.inputs.image_files.get(&image.id()) else { return Ok(None) };
        // No other program could read a file in an archive, or one whose path cannot be written.
        let Some(relative) = paths::relative(file, folder).ok().filter(|_| file.is_file()) else { return Ok(None) };
        // Few engines draw an SVG, and no two alike.
        if has_extension(file, &["svg"]) {
            return Ok(None);
        }
        let is_outside = self.root.is_some() && relative.starts_with("../");
        // XML has no way to write most control characters.
        if is_outside || relative.contains(char::is_control) {
            return Ok(None);
        }
        self.art.note_reference(file);
        Ok(Some(relative))
    }
}
