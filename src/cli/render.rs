//! `multiplane render`.

use std::path::Path;

use multiplane::{Existing, encode_png, save};

use super::{Outcome, arguments::Shot};

pub fn run(shot: &Shot, path: &Path) -> Outcome {
    let (mut scene, _, mut offscreen) = shot.open_with_gpu()?;
    Ok(save(path, &encode_png(&offscreen.picture(&mut scene)?)?, Existing::Replace)?)
}
