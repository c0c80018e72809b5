//! `multiplane render`.

use std::path::Path;

use multiplane::{Diagnostic, image::codecs::png::PngEncoder};

use super::{
    Outcome,
    arguments::Shot,
    output::{self, Existing},
};

pub fn run(shot: &Shot, path: &Path) -> Outcome {
    let (mut scene, _, mut offscreen) = shot.open_with_gpu()?;
    let mut png = Vec::new();
    let encoded = offscreen.picture(&mut scene)?.write_with_encoder(PngEncoder::new(&mut png));
    encoded.map_err(|error| Diagnostic::error(format!("cannot encode the picture: {error}")))?;
    output::save(path, &png, Existing::Replace)
}
