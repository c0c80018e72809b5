//! `multiplane render`.

use std::path::Path;

use multiplane::Existing;

use super::{Drawable, Outcome, arguments::Shot};

pub fn run(shot: &Shot, path: &Path) -> Outcome {
    let Drawable { mut scene, guard, mut offscreen, .. } = shot.open_with_gpu()?;
    let picture = offscreen.picture(&mut scene)?;
    Ok(guard.save_picture(path, &picture, Existing::Replace)?)
}
