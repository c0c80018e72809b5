//! `multiplane render`.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use multiplane::{Diagnostic, image::codecs::png::PngEncoder};

use super::{Outcome, arguments::Shot};

pub fn run(shot: &Shot, output: &Path) -> Outcome {
    let (mut scene, _, mut offscreen) = shot.open_with_gpu()?;
    let mut png = Vec::new();
    let encoded = offscreen.picture(&mut scene)?.write_with_encoder(PngEncoder::new(&mut png));
    encoded.map_err(io::Error::other).and_then(|()| save(output, &png)).map_err(|error| {
        let message = format!("cannot write `{}`: {error}", output.display());
        Diagnostic::error(message).hint("check that its folder exists, has room and may be written to").into()
    })
}

/// A write that fails leaves an older file whole.
fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // Such as /dev/stdout, which must not be replaced.
        return fs::write(path, bytes);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let create = |temporary: &Path| fs::File::create_new(temporary);
    let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), create)?;
    file.write_all(bytes)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file.persist(&path).map(drop)?)
}
