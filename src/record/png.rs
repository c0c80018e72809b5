//! Writes a loop as an animated PNG, or as numbered ones.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use regex::Regex;

use super::film::Film;
use crate::{
    Diagnostic, encode_png,
    save::{Draft, cannot_write},
};

const DIGITS: usize = 4;

pub(super) fn write_animated(film: &mut Film<'_>, path: &Path) -> Result<(), Diagnostic> {
    let mut draft = Draft::new(path)?;
    let mut out = draft.attempt(|file| file.try_clone().map(BufWriter::new))?;
    let mut encoder = png::Encoder::new(&mut out, film.size().x, film.size().y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Balanced);
    let mut writer = draft.attempt(|_| {
        encoder.set_animated(film.frames(), 0)?;
        encoder.set_frame_delay(100, (film.fps * 100.0).round() as u16)?;
        Ok(encoder.write_header()?)
    })?;
    film.play(path, |picture| Ok(writer.write_image_data(&picture)?))?;
    draft.attempt(|_| Ok(writer.finish()?))?;
    draft.attempt(|_| out.flush())?;
    draft.commit()
}

pub(super) fn is_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

/// The pictures wait in a folder of their own until all are written.
pub(super) fn write_numbered(film: &mut Film<'_>, path: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let failed = |error: io::Error| cannot_write(path, &error);
    let pattern = std::path::absolute(numbered(path, 1, 1)).map_err(failed)?;
    let existing = pattern.ancestors().skip(1).take(2).find(|folder| folder.is_dir());
    let waiting = tempfile::tempdir_in(existing.unwrap_or(&pattern)).map_err(failed)?;
    let mut files = (1..).map(|number: u32| waiting.path().join(number.to_string()));
    film.play(path, |picture| {
        fs::write(files.next().unwrap_or_default(), encode_png(&picture).map_err(io::Error::other)?)
    })?;

    fs::create_dir_all(pattern.with_file_name("")).map_err(failed)?;

    let place = |number: u32| {
        let file = numbered(path, number, film.frames());
        fs::rename(waiting.path().join(number.to_string()), &file).map(|()| file).map_err(failed)
    };
    (1..=film.frames()).map(place).collect()
}

/// The number takes the place of `%d` or `%04d`, or else goes before the extension.
pub(super) fn numbered(path: &Path, number: u32, count: u32) -> PathBuf {
    let pattern = if is_folder(path) { &path.join("%04d.png") } else { path };
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let found = Regex::new(r"%0?(\d?)d").expect("it is well formed").captures(&name);
    pattern.with_file_name(match found {
        Some(found) => {
            name.replacen(&found[0], &format!("{number:0digits$}", digits = found[1].parse().unwrap_or(0)), 1)
        }
        None => {
            let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
            format!("{stem}-{number:0digits$}.{extension}", digits = DIGITS.max(count.to_string().len()))
        }
    })
}
