//! Writes a recording as an animated PNG, or as numbered ones.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use regex::Regex;

use super::{OutputFile, frames::FrameSource};
use crate::{
    art::{encode_png, own_mark},
    base::Diagnostic,
    files::{Existing, Guard, save::cannot_write},
};

const USUAL_DIGITS: usize = 4;

/// The names of numbered pictures.
pub(super) struct Numbering {
    folder: PathBuf,
    before: String,
    digits: usize,
    after: String,
}

pub(super) fn write_animated(source: &mut FrameSource<'_>, output: &OutputFile) -> Result<(), Diagnostic> {
    let mut draft = output.draft()?;
    let mut out = draft.attempt(|file| file.try_clone().map(BufWriter::new))?;
    let mut encoder = png::Encoder::new(&mut out, source.size().x, source.size().y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Balanced);
    let plays = if source.plan.loops() { 0 } else { 1 };
    let mut writer = draft.attempt(|_| {
        encoder.set_animated(source.frames(), plays)?;
        encoder.set_frame_delay(100, (source.plan.fps * 100.0).round() as u16)?;
        Ok(encoder.write_header()?)
    })?;
    let encoded = source.play(|picture| Ok(writer.write_image_data(&picture)?))?;
    draft.attempt(|_| encoded)?;
    draft.attempt(|_| Ok(writer.finish()?))?;
    draft.attempt(|_| out.flush())?;
    draft.commit()
}

pub(super) fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// No picture takes its place until all are written.
pub(super) fn write_numbered(
    source: &mut FrameSource<'_>,
    output: &OutputFile,
    names: &Numbering,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let paths: Vec<_> = (1..=source.frames()).map(|number| names.path(number)).collect();
    for path in &paths {
        output.guard.check(path, Existing::Replace)?;
    }
    let is_new_folder = !Path::new(".").join(&names.folder).is_dir();
    if is_new_folder {
        fs::create_dir(&names.folder).map_err(|error| cannot_write(&output.path, &error))?;
    }
    let written = write_all(source, &output.guard, &paths);
    if written.is_err() && is_new_folder {
        drop(fs::remove_dir(&names.folder));
    }
    written.map(|()| paths)
}

fn write_all(source: &mut FrameSource<'_>, guard: &Guard, paths: &[PathBuf]) -> Result<(), Diagnostic> {
    let mut drafts = Vec::new();
    let encoded = source.play(|picture| {
        let png = own_mark::add_to_png(encode_png(&picture).map_err(io::Error::other)?);
        let path = &paths[drafts.len()];
        drafts.push(guard.prepare(path, &png, Existing::Replace).map_err(io::Error::other)?);
        Ok(())
    })?;
    encoded.map_err(|error| error.downcast().unwrap_or_else(|error| cannot_write(&paths[0], &error)))?;
    drafts.into_iter().try_for_each(|draft| draft.commit())
}

impl Numbering {
    /// The number takes the place of `%d` or `%04d`, or else goes before the extension.
    pub fn new(path: &Path, count: u32) -> Self {
        let usual_digits = USUAL_DIGITS.max(count.to_string().len());
        if is_folder(path) {
            return Self { folder: path.to_owned(), before: String::new(), digits: usual_digits, after: ".png".into() };
        }
        let folder = path.with_file_name("");
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let pattern = Regex::new(r"(?s)^(.*?)%0?(\d?)d(.*)$").expect("it is well formed");
        if let Some(found) = pattern.captures(&name) {
            let (_, [before, digits, after]) = found.extract();
            return Self { folder, before: before.into(), digits: digits.parse().unwrap_or(0), after: after.into() };
        }
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        Self { folder, before: format!("{stem}-"), digits: usual_digits, after: format!(".{extension}") }
    }

    pub fn path(&self, number: u32) -> PathBuf {
        self.folder.join(format!("{}{number:0digits$}{}", self.before, self.after, digits = self.digits))
    }
}
